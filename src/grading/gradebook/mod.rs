//! Final grades of a real class: a policy and sheets in, exact results out.
//!
//! 1. `policy` reads the course's rules.
//! 2. `join` finds each student's row in each sheet, and `bind` finds the policy's items among the
//!    columns, which gives a [`Course`].
//! 3. `solver` works out one student's [`Outcome`], with no I/O.
//! 4. `class` solves every student and counts the outcomes; `calculation` lists the steps for one.
//!
//! `draft` guesses a first policy for a teacher who has none.

mod bind;
pub(crate) mod calculation;
mod class;
mod course;
mod draft;
mod join;
mod outcome;
mod policy;
mod solver;

pub(crate) use bind::{Binding, Guess};
pub(crate) use class::{ClassResults, Doubt, Summary};
pub(crate) use course::{Course, Student};
pub(crate) use draft::Draft;
pub(crate) use join::Roster;
pub(crate) use outcome::{Outcome, Reason, Status};
pub(crate) use policy::{Group, Policy, RESULT_COLUMNS, STUDENT_COLUMNS};
