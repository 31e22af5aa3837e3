//! A table with a row for each student, which can be written for a terminal or a spreadsheet.

use rust_xlsxwriter::XlsxError;
use sheets::sheet::{self, ColumnKind, CsvStyle};
use support::text::aligned;

pub struct Table {
    /// The header, and then the students.
    rows: Vec<Vec<String>>,
    kinds: Vec<ColumnKind>,
}

impl Table {
    pub(super) fn new(
        header: Vec<String>,
        kinds: Vec<ColumnKind>,
        students: Vec<Vec<String>>,
    ) -> Self {
        let mut rows = students;
        rows.insert(0, header);
        Self { rows, kinds }
    }

    pub(super) fn header(&self) -> &[String] {
        &self.rows[0]
    }

    pub(super) fn students(&self) -> &[Vec<String>] {
        &self.rows[1..]
    }

    pub(super) fn retitle(&mut self, column: usize, title: &str) {
        self.rows[0][column] = title.to_owned();
    }

    /// Aligned, and less the columns in which no student has anything.
    pub(super) fn to_text(&self) -> String {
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
