//! What goes back to a Moodle assignment: the grading worksheet, and the zip of feedback files.

mod comment;
mod feedback;
mod fill;
mod handout;
mod rows;
mod worksheet;

pub use feedback::feedback_files;
pub use fill::{Entry, fill};
pub use handout::{Handout, handouts};
pub use rows::{Rows, join, leave_out_drafts};
pub use worksheet::Worksheet;
