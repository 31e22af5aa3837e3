//! A real class's grades: its spreadsheets, its course's policy, and its answer sheets.
//!
//! Results leave here as data, which `report::grading` words. Only what is wrong or suspect in a
//! sheet, a policy or a key is worded here, where its place is known.

pub mod gradebook;
pub mod marking;
pub mod people;
pub mod sheet;
