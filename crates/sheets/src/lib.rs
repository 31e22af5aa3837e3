//! A real class's grades: its spreadsheets, its people, its course's policy, and its answer sheets.
//!
//! `sheet` reads a file into rows of students and columns with roles. `people` says whose each row
//! or submission is. `gradebook` works out final grades, and `marking` scores answer sheets.
//!
//! Results leave here as data, which `report::grading` words. Only what is wrong or suspect in a
//! sheet, a policy or a key is worded here, where its place is known.

pub mod gradebook;
pub mod marking;
pub mod people;
pub mod sheet;
