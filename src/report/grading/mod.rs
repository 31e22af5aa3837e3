//! What `grade` and `mark` found, in words and tables.

mod account;
mod draft;
mod explain;
mod figures;
mod grades;
mod marks;
mod table;

pub(crate) use account::Account;
pub(crate) use draft::starting_policy;
pub(crate) use explain::explain;
pub(crate) use grades::GradeReport;
pub(crate) use marks::MarkReport;
pub(crate) use table::Table;
