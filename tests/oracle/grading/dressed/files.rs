//! A table of text, and the kinds of file that it can be saved as.

use fastrand::Rng;
use rust_xlsxwriter::{Format, Workbook};

use super::{one_in, pick};
use crate::grading::workbooks::{ods, ods_row};

pub(super) struct Table {
    pub header: Vec<String>,
    /// One for each student.
    pub students: Vec<Vec<String>>,
    /// Other rows, right under the header and under the students.
    pub above: Vec<Vec<String>>,
    pub below: Vec<Vec<String>>,
    /// Where such rows have their labels.
    pub label_column: usize,
}

impl Table {
    pub(super) fn new(students: usize) -> Self {
        Self {
            header: Vec::new(),
            students: vec![Vec::new(); students],
            above: Vec::new(),
            below: Vec::new(),
            label_column: 0,
        }
    }

    pub(super) fn width(&self) -> usize {
        self.header.len()
    }

    /// Adds a column, and gives its position.
    pub(super) fn add(&mut self, title: &str, cells: impl IntoIterator<Item = String>) -> usize {
        self.header.push(title.to_owned());
        for (row, cell) in self.students.iter_mut().zip(cells) {
            row.push(cell);
        }
        self.width() - 1
    }

    pub(super) fn fill(&mut self, title: &str, text: &str) -> usize {
        self.add(title, std::iter::repeat(text.to_owned()))
    }

    /// A row that is no student's.
    pub(super) fn labelled(
        &self,
        label: &str,
        cells: impl IntoIterator<Item = (usize, String)>,
    ) -> Vec<String> {
        let mut row = vec![String::new(); self.width()];
        row[self.label_column] = label.to_owned();
        for (column, cell) in cells {
            row[column] = cell;
        }
        row
    }

    /// All its rows, perhaps with headings, sections, a second header and a footnote.
    fn rows(&self, rng: &mut Rng) -> Vec<Vec<String>> {
        let mut rows = Vec::new();
        if one_in(rng, 4) {
            rows.push(vec!["Algoritmos I - 2026.1".to_owned()]);
            rows.push(vec!["Nome".to_owned(), "Prof. Exemplo".to_owned()]);
        }
        rows.push(self.header.clone());
        rows.extend(self.above.clone());
        let (first, second) = self.students.split_at(self.students.len() / 2);
        let sections = pick(
            rng,
            &[
                ["Turma A", "Turma B"],
                ["Section 1", "Section 2"],
                ["Manhã", "Noite"],
            ],
        );
        let has_sections = one_in(rng, 5);
        for (position, students) in [first, second].into_iter().enumerate() {
            if has_sections {
                rows.push(self.labelled(sections[position], []));
            }
            if position > 0 && one_in(rng, 8) {
                rows.push(self.header.clone());
            }
            rows.extend_from_slice(students);
        }
        rows.extend(self.below.clone());
        if one_in(rng, 6) {
            rows.push(self.labelled("Obs: notas sujeitas a revisão", []));
        }
        for row in &mut rows {
            row.resize(self.width().max(2), String::new());
        }
        rows
    }

    /// The file, and its rows as text.
    pub(super) fn save(&self, rng: &mut Rng) -> (Vec<u8>, String) {
        let rows = self.rows(rng);
        let kind = rng.usize(..6);
        let bytes = match kind {
            0 => xlsx(&rows),
            1 => ods(&rows.iter().map(|row| ods_row(row)).collect::<String>()),
            2 => {
                let text = format!("\u{feff}{}", delimited(&rows, b'\t', "."));
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            3 => delimited(&rows, b';', ",").into_bytes(),
            _ => delimited(&rows, b',', ".").into_bytes(),
        };
        (
            bytes,
            format!("kind {kind}\n{}", delimited(&rows, b',', ".")),
        )
    }
}

fn delimited(rows: &[Vec<String>], delimiter: u8, decimal_mark: &str) -> String {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .from_writer(Vec::new());
    for row in rows {
        let cells = row.iter().map(|cell| match cell.parse::<f64>() {
            Ok(_) => cell.replace('.', decimal_mark),
            Err(_) => cell.clone(),
        });
        writer.write_record(cells).unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

/// Percentages and zeros in front are left to number formats, as a spreadsheet leaves them.
fn xlsx(rows: &[Vec<String>]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let tab = workbook.add_worksheet();
    for (cells, row) in rows.iter().zip(0..) {
        for (text, column) in cells.iter().zip(0..) {
            let (number, format) = match text.strip_suffix('%') {
                Some(percent) => (
                    percent.parse().map(|percent: f64| percent / 100.0),
                    "0.0%".to_owned(),
                ),
                None if text.starts_with("00") => (text.parse(), "0".repeat(text.len())),
                None => (text.parse(), "General".to_owned()),
            };
            match number {
                Ok(number) => tab.write_with_format(
                    row,
                    column,
                    number,
                    &Format::new().set_num_format(format),
                ),
                Err(_) => tab.write(row, column, text),
            }
            .unwrap();
        }
    }
    workbook.save_to_buffer().unwrap()
}
