//! Verdicts: on one output, on one program, on a class, and on a spec's own files.
//!
//! A [`Judge`] knows a spec's right answers and how to compare with them. A [`Suite`] is the tests
//! that every program gets, most of them chosen by the `search`. Running a program on it gives an
//! [`Examination`], which holds the smallest input found to break it.
//!
//! Every result is data, and `report` words it. The only English here is in the notes added to an
//! error about the spec's own solution or checker.

mod answers;
mod audit;
mod cache;
mod check;
mod choice;
mod class;
mod compare;
mod counterexample;
mod error;
mod examination;
mod examine;
mod examples;
mod golden;
mod golden_files;
mod hunt;
mod lenient;
mod observer;
mod provenance;
mod remembered;
mod save;
mod score;
mod search;
mod soundness;
pub mod spec_test;
mod strength;
mod submissions;
mod suite;
mod tally;
mod test;
mod trial;
mod verdict;

pub use answers::Judge;
pub use check::{AnswerSource, Case};
pub use choice::Choice;
pub use class::{
    ClassResults, Doubt, Download, FailureGroup, LeftOut, NotJudged, Reason, Sign, Student,
    StudentResult, examine_class, identify,
};
pub use counterexample::Counterexample;
pub use error::JudgeError;
pub use examination::{Examination, Outcome};
pub use golden_files::as_test_data;
pub use hunt::{Hunt, hunt};
pub use observer::{Observer, Stage, Warning};
pub use provenance::with_neighbours;
pub use save::SavedCases;
pub use score::{Scheme, Score};
pub use search::{DEFAULT_EFFORT, DEFAULT_SEED, DEFAULT_TESTS, Generation};
pub use strength::{Answers, Cause, Evidence, SolutionFault, Survivor};
pub use submissions::{Expectation, Submission};
pub use suite::Suite;
pub use test::TestName;
pub use verdict::{Difference, TestResult, Verdict};
