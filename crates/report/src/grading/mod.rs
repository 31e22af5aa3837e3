//! What `grade` and `mark` found, in words and tables.

mod account;
mod explain;
mod figures;
mod grades;
mod marks;
mod table;

pub use account::Account;
pub use explain::explain;
pub use grades::GradeReport;
pub use marks::MarkReport;
pub use table::Table;
