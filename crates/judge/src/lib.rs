//! Verdicts: on one output, on one program, on a class, and on a spec's own files.
//!
//! A [`Session`] is the way in. It holds a `problem`, which knows a spec's right answers, and whose
//! `protocol` tries a program on one input. It builds one [`Suite`], most of whose tests the `search`
//! chooses and the `cache` keeps. The `grader` runs a program on that suite and has `shrink` find its
//! smallest failing input, which gives an [`Examination`].
//!
//! Results are data. Warnings and errors are for the teacher, and are worded where they are found.

mod audit;
mod bug;
mod cache;
mod calls;
mod check;
mod choice;
mod class;
mod compare;
mod examination;
mod golden;
mod grader;
mod lenient;
mod naming;
mod prints;
mod problem;
mod prompts;
mod protocol;
mod question;
mod rounding;
mod save;
mod score;
mod search;
mod session;
mod shrink;
pub mod spec_test;
mod submissions;
mod suite;
mod tested;
#[cfg(test)]
mod tests;
mod timing;
mod verdict;
mod why;

pub use audit::{Cause, DISCARD_ADVICE, SolutionFault};
pub use bug::{Bug, BugId};
pub use calls::CallDifference;
pub use check::{AnswerSource, OutputCheck};
pub use choice::Choice;
pub use class::{
    ClassResults, Decision, Decisions, Doubt, Download, FailureGroup, FinalScore, GradeChange,
    GradeHistory, Hunt, LeftOut, NotJudged, Reason, Standing, StandingPhrases, Student,
    StudentResult, Subject, Suspect, identify,
};
pub use compare::Expected;
pub use examination::{Counterexample, Examination, Outcome, Spooled};
pub use golden::as_test_data;
pub use grader::schedule::{MAX_STOPS, MAX_STOPS_IN_A_ROW};
pub use lenient::Wording;
pub use question::{Contender, Question, QuestionKind};
pub use save::SavedCases;
pub use score::{Division, GroupName, Groups, Part, PartScore, Parts, Scheme, Score};
pub use search::{Evidence, Generation, Survivor};
pub use session::{Observer, Options, Session, Stage};
pub use submissions::{Expectation, Submission};
pub use suite::{AnswerCounts, Suite, Test, TestName};
pub use timing::{Timing, Timings};
pub use verdict::{Difference, TestResult, Verdict};
pub use why::Exception;
