//! Final grades of a real class: a policy and sheets in, exact results out.
//!
//! 1. `policy` reads the course's rules.
//! 2. `join` finds each student's row in each sheet, and `bind` finds the policy's items among the
//!    columns, which gives a [`Course`].
//! 3. `solver` works out one student's [`Outcome`], with no I/O.
//! 4. `class` solves every student, and says whose result the teacher should look at.
//!
//! `draft` guesses a first policy for a teacher who has none.

mod bind;
mod class;
mod course;
mod draft;
mod outcome;
mod policy;
mod solver;

pub use bind::Binding;
pub use class::Doubt;
pub use course::{Course, Item, Student};
pub use draft::starting_policy;
pub use outcome::{GroupResult, Outcome, Reason, Standing, Status};
pub use policy::{Group, Policy, RESULT_COLUMNS, ResitRule, STUDENT_COLUMNS};
