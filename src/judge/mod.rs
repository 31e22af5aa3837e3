//! Verdicts: on one output, on one program, on a class, and on a spec's own files.
//!
//! A [`Judge`] knows a spec's right answers and how to compare with them. A [`Suite`] is the tests
//! that every program gets. Running a program on it gives an [`Examination`], which holds the
//! smallest input found to break it.
//!
//! Every result is data, and `report` words it. The only English here is in the notes added to an
//! error about the spec's own solution or checker.

mod answers;
mod check;
mod checker;
mod class;
mod compare;
mod counterexample;
mod error;
mod examine;
mod golden;
mod observer;
mod save;
pub(crate) mod spec_test;
mod submissions;
mod suite;
mod trial;
mod verdict;

pub(crate) use answers::Judge;
pub(crate) use check::{AnswerSource, Case};
pub(crate) use class::{
    ClassResults, FailureGroup, Person, RosterDoubt, RosterFinding, StudentResult, examine_class,
    identify, students,
};
pub(crate) use counterexample::Counterexample;
pub(crate) use error::JudgeError;
pub(crate) use examine::{Examination, Outcome, TestResult};
pub(crate) use observer::{Observer, Warning};
pub(crate) use save::SavedCases;
pub(crate) use suite::{DEFAULT_SEED, DEFAULT_TESTS, Generation, Suite, TestName};
pub(crate) use verdict::{Difference, Verdict};
