//! What each row and column of the sheets was taken for: in brief on every run, and in full for
//! `--inspect`.

use std::collections::HashMap;

use sheets::sheet::{Column, ColumnRole, ColumnUse, RowAccount, RowRole, Sheet, column_letters};
use support::text::{aligned, brief, counted, escape, first_few, listed, quote};

pub struct Account<'a> {
    sheets: &'a [Sheet],
    uses: &'a [ColumnUse],
    /// The use of each column, by its sheet and its position.
    by_column: HashMap<(usize, usize), &'a ColumnUse>,
    /// Each sheet and column by which that sheet was joined to earlier ones.
    joins: &'a [(usize, usize)],
}

impl<'a> Account<'a> {
    pub fn new(sheets: &'a [Sheet], uses: &'a [ColumnUse], joins: &'a [(usize, usize)]) -> Self {
        let by_column = uses.iter().map(|used| ((used.sheet, used.column), used));
        Self {
            sheets,
            uses,
            by_column: by_column.collect(),
            joins,
        }
    }

    /// Which columns were used for what, and which rows and columns of numbers were not.
    pub fn in_brief(&self) -> String {
        let mut text = String::new();
        for (position, sheet) in self.sheets.iter().enumerate() {
            text += &self.heading(position);
            let uses = Vec::from_iter(self.uses.iter().filter(|used| used.sheet == position));
            for uses in uses.chunk_by(|a, b| a.purpose == b.purpose) {
                let titles = uses.iter().map(|used| with_maximum(sheet, used));
                text += &line(&uses[0].purpose, titles);
            }

            let is_left_out = |column: &&Column| {
                let is_used = self.by_column.contains_key(&(position, column.index));
                let is_maximum = matches!(column.role, ColumnRole::Maximum { .. });
                let is_identity = column.is_personal() && column.role != ColumnRole::RowNumber;
                let could_count = column.content.numbers > 0 || column.role == ColumnRole::Text;
                could_count && !is_used && !is_maximum && !is_identity && column.index != sheet.id
            };
            let columns = sheet.columns.iter().filter(is_left_out);
            text += &line("columns left out", columns.map(left_out_column));

            let rows = sheet.row_accounts.iter().filter(|row| {
                use RowRole::{Header, Heading, Student, Subtitles};
                !matches!(row.role, Heading | Header | Subtitles | Student)
            });
            text += &line("rows that are no students", rows.map(left_out_row));
        }
        text
    }

    pub fn in_full(&self) -> String {
        let mut parts = Vec::new();
        for (position, sheet) in self.sheets.iter().enumerate() {
            let mut columns = vec![cells(["column", "title", "role", "used for", "evidence"])];
            for column in &sheet.columns {
                if column.role != ColumnRole::Unused || column.content.numbers > 0 {
                    columns.push(self.column_cells(position, column));
                }
            }
            let mut rows = vec![cells(["row", "label", "role", "evidence"])];
            rows.extend(sheet.row_accounts.iter().map(row_cells));
            parts.extend([self.heading(position), aligned(&columns), aligned(&rows)]);
        }
        parts.join("\n")
    }

    fn heading(&self, position: usize) -> String {
        let sheet = &self.sheets[position];
        let title = |column: usize| quote(&sheet.columns[column].title.text);
        let students = counted(sheet.rows.len(), "student");
        let mut joined_by = Vec::new();
        for &(_, column) in self.joins.iter().filter(|(sheet, _)| *sheet == position) {
            if !joined_by.contains(&title(column)) {
                joined_by.push(title(column));
            }
        }
        let by = if joined_by.is_empty() {
            format!("by {}", title(sheet.id))
        } else {
            format!("joined by {}", listed(joined_by, "and"))
        };
        let from = sheet
            .platform
            .map_or(String::new(), |platform| format!(" from {}", platform.name));
        format!("{}: {students}{from}, {by}\n", escape(&sheet.file))
    }

    fn column_cells(&self, sheet: usize, column: &Column) -> Vec<String> {
        let used = self.by_column.get(&(sheet, column.index));
        let used_for = used.map_or(String::new(), |used| match &used.maximum {
            Some(maximum) => format!("{}, out of {maximum}", used.purpose),
            None => used.purpose.clone(),
        });
        cells([
            &column_letters(column.index),
            &column.title.text,
            column_role(column.role),
            &used_for,
            &column.evidence,
        ])
    }
}

fn cells<const N: usize>(texts: [&str; N]) -> Vec<String> {
    texts.map(str::to_owned).to_vec()
}

/// A line that lists `things` after a `heading`, or nothing if there are none.
fn line(heading: &str, things: impl Iterator<Item = String>) -> String {
    let things = Vec::from_iter(things);
    if things.is_empty() {
        return String::new();
    }
    format!("  {}: {}\n", escape(heading), first_few(&things))
}

fn with_maximum(sheet: &Sheet, used: &ColumnUse) -> String {
    let name = quote(&sheet.columns[used.column].title.name);
    match &used.maximum {
        Some(maximum) => format!("{name} (out of {maximum})"),
        None => name,
    }
}

fn left_out_column(column: &Column) -> String {
    let title = quote(&column.title.text);
    match column.role {
        _ if column.title.text.is_empty() => format!("{} (no title)", column_letters(column.index)),
        ColumnRole::Item | ColumnRole::Doubtful | ColumnRole::Detail => title,
        role => format!("{title} ({})", column_role(role)),
    }
}

fn left_out_row(row: &RowAccount) -> String {
    let (label, role) = (quote(&row.label), row_role(row.role));
    format!("{} {label} ({role})", row.first)
}

fn row_cells(row: &RowAccount) -> Vec<String> {
    let mut numbers = row.first.to_string();
    if row.last > row.first {
        numbers += &format!("-{}", row.last);
    }
    let label = brief(&row.label);
    cells([&numbers, &label, row_role(row.role), row.evidence])
}

fn column_role(role: ColumnRole) -> &'static str {
    match role {
        ColumnRole::Id => "id",
        ColumnRole::Identifier => "other id",
        ColumnRole::Name => "name",
        ColumnRole::RowNumber => "row number",
        ColumnRole::Detail => "detail",
        ColumnRole::Item => "item",
        ColumnRole::Part { .. } => "part",
        ColumnRole::Total => "total",
        ColumnRole::Maximum { .. } => "maximum",
        ColumnRole::Twin { .. } => "twin",
        ColumnRole::Text => "text",
        ColumnRole::Doubtful => "doubtful",
        ColumnRole::Excluded => "excluded",
        ColumnRole::Unused => "unused",
    }
}

fn row_role(role: RowRole) -> &'static str {
    match role {
        RowRole::Heading => "heading",
        RowRole::Header => "header",
        RowRole::Subtitles => "subtitles",
        RowRole::Student => "student",
        RowRole::Maxima => "maxima",
        RowRole::Setting => "setting",
        RowRole::Key => "key",
        RowRole::Summary => "summary",
        RowRole::Note => "note",
        RowRole::TestStudent => "test student",
        RowRole::Doubtful => "doubtful",
        RowRole::Ignored => "ignored",
    }
}
