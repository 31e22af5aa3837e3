//! Final grades of a real class: a policy and sheets in, exact results out.
//!
//! `policy` reads the rules, `course` ties them to the sheets' columns, `solver` works out one
//! student with no I/O, and `report` and `explain` put that into words.

mod course;
mod drops;
mod explain;
mod init;
mod items;
mod policy;
mod report;
mod solver;
mod students;

pub(crate) use course::{Course, Student};
pub(crate) use explain::explain;
pub(crate) use init::starting_policy;
pub(crate) use policy::Policy;
pub(crate) use report::Report;
