//! What goes back to a Moodle assignment: the grading worksheet, and the zip of feedback files.

mod comment;
mod feedback;
mod fill;
mod handout;
mod rows;
mod worksheet;

pub(crate) use feedback::feedback_files;
pub(crate) use fill::{Entry, fill};
pub(crate) use handout::{Handout, handouts};
pub(crate) use rows::{Rows, join, leave_out_drafts};
pub(crate) use worksheet::Worksheet;
