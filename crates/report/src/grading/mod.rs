//! What `grade` and `mark` found, in words and tables, and how their numbers are written.

mod account;
mod explain;
mod grades;
mod marks;

pub use account::Account;
pub use explain::explain;
pub use grades::GradeReport;
pub use marks::MarkReport;
use rust_xlsxwriter::XlsxError;
use sheets::gradebook::{ItemGroup, Policy};
use sheets::sheet::{self, ColumnKind, CsvStyle};
use support::number::Number;
use support::text::aligned;

pub struct ResultTable {
    /// The header, and then the students.
    rows: Vec<Vec<String>>,
    kinds: Vec<ColumnKind>,
}

impl ResultTable {
    fn new(header: Vec<String>, kinds: Vec<ColumnKind>, mut rows: Vec<Vec<String>>) -> Self {
        rows.insert(0, header);
        Self { rows, kinds }
    }

    fn header(&self) -> &[String] {
        &self.rows[0]
    }

    fn students(&self) -> &[Vec<String>] {
        &self.rows[1..]
    }

    /// Aligns the table, less the columns in which no student has anything.
    fn to_text(&self) -> String {
        let is_used = |&column: &usize| self.students().iter().any(|row| !row[column].is_empty());
        let used: Vec<usize> = (0..self.header().len()).filter(is_used).collect();
        let mut rows = Vec::with_capacity(self.rows.len());
        for row in &self.rows {
            rows.push(used.iter().map(|&column| row[column].clone()).collect());
        }
        aligned(&rows)
    }

    pub fn to_csv(&self, style: CsvStyle) -> Vec<u8> {
        sheet::to_csv(&self.rows, &self.kinds, style)
    }

    pub fn to_xlsx(&self) -> Result<Vec<u8>, XlsxError> {
        sheet::to_xlsx(&self.rows, &self.kinds)
    }
}

/// Writes a number exactly, with as few places as that takes.
fn plain(number: &Number) -> String {
    number.with_places(number.places().unwrap_or_default())
}

/// Writes a number exactly if four places are enough, and otherwise cuts it there and marks the
/// cut.
fn figure(number: &Number) -> String {
    const MOST_PLACES: u32 = 4;
    match number.places() {
        Some(places) if places <= MOST_PLACES => number.with_places(places),
        _ => format!("{}…", number.with_places(MOST_PLACES)),
    }
}

/// Writes a share as a percentage with one decimal, rounded half up.
fn percentage(part: usize, whole: usize) -> String {
    let tenths = (2000 * part + whole) / (2 * whole.max(1));
    format!("{}.{}%", tenths / 10, tenths % 10)
}

/// A final grade, which never seems to contradict its letter or its status.
fn final_grade(policy: &Policy, mean: &Number) -> String {
    faithful(mean, policy.decimals, policy.cut_offs())
}

/// A group's grade, which never seems to be on the wrong side of the group's minimum.
fn group_grade(policy: &Policy, group: &ItemGroup, grade: &Number) -> String {
    faithful(grade, policy.decimals, group.minimum.iter())
}

/// `value` to `decimals` places, half up, but never on the other side of a cut-off: with a pass
/// mark of 6, a mean of 5.999 is written 5.99.
fn faithful<'c>(
    value: &Number,
    decimals: u32,
    cut_offs: impl Iterator<Item = &'c Number> + Clone,
) -> String {
    let is_faithful = |shown: &Number| {
        let mut cut_offs = cut_offs.clone();
        cut_offs.all(|cut_off| (shown >= cut_off) == (value >= cut_off))
    };
    let mut places = decimals;
    loop {
        let half_up = (value + &Number::scaled(5, places + 1)).floor(places);
        if is_faithful(&half_up) {
            return half_up.with_places(places);
        }
        for shown in [value.floor(places), value.ceil(places)] {
            if is_faithful(&shown) {
                return shown.with_places(places);
            }
        }
        // Two cut-offs lie closer than the last place.
        places += 1;
    }
}
