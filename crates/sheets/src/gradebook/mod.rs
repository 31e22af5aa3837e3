//! Final grades of a real class: a policy and sheets in, exact results out.
//!
//! 1. `policy_file` reads the course's rules into a [`Policy`].
//! 2. `bind` joins the sheets, and finds the policy's items among their columns.
//! 3. That gives a [`Course`], which works out each [`StudentOutcome`] with no I/O.
//!
//! `draft` guesses a first policy for a teacher who has none.

mod bind;
mod course;
mod draft;
mod outcome;
mod policy;
mod policy_file;

pub use bind::Binding;
pub use course::{Course, CourseStudent};
pub use draft::starting_policy;
pub use outcome::{FailReason, GradeDoubt, GradeStanding, GroupResult, PassStatus, StudentOutcome};
pub use policy::{ItemGroup, Policy, RESULT_COLUMNS, ResitRule, STUDENT_COLUMNS};
