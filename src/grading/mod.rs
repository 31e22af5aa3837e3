//! A real class's grades: its spreadsheets, its course's policy, and its answer sheets.

pub(crate) mod gradebook;
pub(crate) mod marking;
pub(crate) mod sheet;
