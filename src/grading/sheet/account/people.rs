//! The columns that say who a student is.

use std::collections::HashSet;

use super::roles::ColumnRole;
use crate::grading::sheet::header::{IDS, LAST_NAMES, LOGINS, NAMES, RARE_IDS};
use crate::grading::sheet::row::Row;
use crate::grading::sheet::title::{Pattern, Phrases};
use crate::grading::sheet::{Options, Sheet};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{quote, suggest};

/// Titles of a column that numbers the rows. `#`, or no title, has no word at all.
const ROW_NUMBERS: Phrases = Phrases(
    "numero, no, n, nr, num, number, ord, ordem, seq, row, linha, index, chamada, no chamada, \
     no de chamada, numero de chamada,",
);
const FULL_NAMES: Phrases = Phrases("full name, nome completo");
const PARTICIPANTS: Phrases = Phrases("identifier, identificador");

impl Sheet {
    /// Finds the names, the ids, and whatever else tells apart those in `rows`.
    pub(super) fn find_people(
        &mut self,
        rows: &[Row],
        options: &Options,
        header_row: u64,
    ) -> Result<(), Diagnostic> {
        self.name.extend(self.titled(NAMES).first());
        let is_full = |&name: &usize| self.columns[name].title.is(FULL_NAMES);
        if !self.name.iter().any(is_full) {
            self.name.extend(self.titled(LAST_NAMES).first());
        }
        for column in [self.titled(NAMES), self.titled(LAST_NAMES)].concat() {
            self.columns[column].settle(ColumnRole::Name, "its title");
        }

        let mut candidates = [IDS, LOGINS, RARE_IDS].map(|ids| self.titled(ids)).concat();
        for &column in &candidates {
            self.columns[column].settle(ColumnRole::Identifier, "its title");
        }
        for column in self.titled(PARTICIPANTS) {
            self.columns[column].settle(ColumnRole::Detail, "it differs by assignment");
        }
        let leftmost = self.name.iter().chain(&candidates).min().copied();
        for column in &mut self.columns {
            let index = column.index;
            let cells = || numbers_in(rows, index);
            let is_in_place = Some(index) < leftmost || candidates.contains(&index);
            if is_in_place && column.title.is(ROW_NUMBERS) && column.role != ColumnRole::Excluded {
                let is_small = |number: usize| number <= 2 * rows.len() + 10;
                if cells().next().is_some() && cells().all(|id| id.parse().is_ok_and(is_small)) {
                    column.settle(ColumnRole::RowNumber, "it numbers the rows");
                    // Such numbers start again in each section.
                    if cells().count() != cells().collect::<HashSet<_>>().len() {
                        candidates.retain(|&candidate| candidate != column.index);
                    }
                }
            }
            if column.is_open() && holds_addresses(rows, column.index) {
                column.settle(ColumnRole::Identifier, "it holds e-mail addresses");
            }
        }

        if let Some(column) = self.named_id(options, header_row)? {
            self.id = column;
            self.has_named_id = true;
            self.columns[column].settle(ColumnRole::Id, "the policy's `id`");
        } else {
            self.choose_id(&candidates, rows, header_row)?;
        }
        Ok(())
    }

    /// The columns with one of these titles, in their order.
    fn titled(&self, titles: Phrases) -> Vec<usize> {
        let mut ranked = Vec::new();
        for column in &self.columns {
            if let Some(rank) = titles.rank(column.title.words.key())
                && column.role != ColumnRole::Excluded
            {
                ranked.push((rank, column.index));
            }
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, column)| column).collect()
    }

    fn named_id(&self, options: &Options, header_row: u64) -> Result<Option<usize>, Diagnostic> {
        let Some(name) = &options.id else {
            return Ok(None);
        };
        let titles = self
            .columns
            .iter()
            .map(|column| (column.index, &column.title));
        if let Some((_, columns)) = Pattern::new(name).best(titles) {
            return Ok(Some(columns[0]));
        }
        if options.is_one_of_several || self.is_gabaritos_own() {
            return Ok(None);
        }
        Err(self.missing_id_column(name, header_row))
    }

    /// The sheets that `mark` and `judge` write have their own title for the ids.
    pub(in crate::grading::sheet) fn is_gabaritos_own(&self) -> bool {
        self.columns[0].title.words.key() == "id"
    }

    pub(in crate::grading::sheet) fn missing_id_column(&self, name: &str, row: u64) -> Diagnostic {
        let titles = self.columns.iter().map(|column| column.title.text.as_str());
        let advice = suggest(name, titles.filter(|title| !title.is_empty()));
        let name = quote(name);
        let message = format!("the header in row {row} has no column {name} for the id");
        Diagnostic::error(message).note(advice)
    }

    fn choose_id(
        &mut self,
        candidates: &[usize],
        rows: &[Row],
        header_row: u64,
    ) -> Result<(), Diagnostic> {
        let filled = candidates
            .iter()
            .find(|&&column| self.holds_ids(rows, column));
        self.id = match (filled, &self.name[..], candidates) {
            (Some(&column), _, _) => column,
            (None, &[name, ..], _) => {
                let warning = Diagnostic::warning("no column holds ids, so names stand for them");
                self.warnings.push(self.at(header_row, name, warning));
                name
            }
            (None, _, &[first, ..]) => first,
            (None, _, []) => {
                return Err(Diagnostic::error("no column holds ids")
                    .note("name one in the policy, as in `id = \"Code\"`"));
            }
        };
        let column = &mut self.columns[self.id];
        if column.role == ColumnRole::Identifier {
            column.role = ColumnRole::Id;
        }
        Ok(())
    }

    /// A platform's optional id may be missing for some students, who all have a login.
    pub(super) fn prefer_complete_ids(&mut self) {
        let is_complete = |column: usize| self.rows.iter().all(|row| !row.text(column).is_empty());
        if self.has_named_id || self.columns[self.id].role != ColumnRole::Id || is_complete(self.id)
        {
            return;
        }
        let mut others = self
            .columns
            .iter()
            .filter(|column| column.role == ColumnRole::Identifier);
        if let Some(complete) = others.find(|column| is_complete(column.index)) {
            let complete = complete.index;
            self.columns[self.id].settle(ColumnRole::Identifier, "its title, but some have none");
            self.columns[complete].role = ColumnRole::Id;
            self.id = complete;
        }
    }

    /// Moodle exports an `ID number` even where nobody has one. In the first column, a few words
    /// with no name beside them are only the labels of other rows.
    fn holds_ids(&self, rows: &[Row], column: usize) -> bool {
        let is_nameless = rows.iter().all(|row| self.name(row).is_empty());
        let is_id = |row: &Row| {
            let has_name = is_nameless || !self.name(row).is_empty();
            column > 0 || has_name || row.text(column).contains(char::is_numeric)
        };
        rows.iter()
            .any(|row| !row.text(column).is_empty() && is_id(row))
    }
}

/// The cells of `column` that begin with a digit, as no label does.
fn numbers_in(rows: &[Row], column: usize) -> impl Iterator<Item = &str> {
    let cells = rows.iter().map(move |row| row.text(column));
    cells.filter(|text| text.starts_with(char::is_numeric))
}

fn holds_addresses(rows: &[Row], column: usize) -> bool {
    const SAMPLE: usize = 20;
    let cells = rows.iter().take(SAMPLE).map(|row| row.text(column));
    let cells: Vec<&str> = cells.filter(|text| !text.is_empty()).collect();
    let addresses: HashSet<&&str> = cells.iter().filter(|text| text.contains('@')).collect();
    !cells.is_empty() && addresses.len() == cells.len()
}
