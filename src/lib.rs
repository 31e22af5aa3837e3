//! A specification engine for programming exercises.
//!
//! A [`Spec`] is a pest grammar and a few bounds. It validates inputs, and solves them if it has a solution:
//!
//! ```
//! let spec = gabarito::Spec::built_in("optical-mark")?;
//! assert_eq!(spec.solve("1\n255 0 255 255 255\n0\n".as_bytes())?, b"B\n");
//!
//! let report = spec.validate("1\n255 256 255 255 255\n0\n".as_bytes())?;
//! let fault = &report.faults()[0];
//! assert_eq!(fault.message(), "`gray` is 256, above its maximum of 255");
//! assert_eq!((fault.line(), fault.column()), (2, 5));
//! # Ok::<(), gabarito::Error>(())
//! ```

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod exercise;
mod spec;
#[cfg(feature = "cli")]
mod workflow;

pub use engine::input::tree::{Draft, Node, Tree};
pub use engine::testgen::generate::Size;
#[cfg(feature = "proptest")]
pub use engine::testgen::strategy::{InputTree, Inputs};
/// ```no_run
/// use gabarito::judging::Options;
/// use gabarito::{Session, Spec};
///
/// let session = Session::new(Spec::built_in("optical-mark")?, Options::default());
/// let examination = session.judge("ana.c")?;
/// if let Some(found) = examination.counterexample() {
///     println!("{} on\n{}", examination.verdict().name(), found.input.text());
/// }
/// # Ok::<(), gabarito::Error>(())
/// ```
///
/// An output that was made elsewhere can be checked too:
///
/// ```
/// use gabarito::judging::{Options, Verdict};
/// use gabarito::{Session, Spec};
///
/// let session = Session::new(Spec::built_in("optical-mark")?, Options::default());
/// let input = b"1\n255 0 255 255 255\n0\n";
/// assert!(session.check(input, b"B\n")?.is_none());
/// assert_eq!(session.check(input, b"C\n")?.unwrap().verdict(), Verdict::WrongAnswer);
/// # Ok::<(), gabarito::Error>(())
/// ```
///
#[cfg(feature = "judge")]
pub use judge::Session;
pub use spec::{Report, Spec};
pub use support::diagnostic::Diagnostic;
pub use support::error::{Error, ErrorKind};

/// What a [`Session`] takes, and the results that it gives.
#[cfg(feature = "judge")]
pub mod judging {
    pub use judge::{
        AnswerCounts, Bug, BugId, Cause, Choice, ClassResults, Contender, Counterexample, Decision,
        Decisions, Difference, Doubt, Evidence, Examination, Exception, Expected, FailureGroup,
        FinalScore, Generation, GroupName, Hunt, NotJudged, Observer, Options, Outcome, Part,
        PartScore, Question, QuestionKind, Score, SolutionFault, Spooled, Stage, Standing, Student,
        StudentResult, Subject, Suite, Survivor, Suspect, Test, TestName, TestResult, Verdict,
    };
    pub use run::constructs::{Breach, BreachKind};
    pub use run::{Cancel, Ending, Pool, SourceLine};
    pub use support::lang::Lang;
}
