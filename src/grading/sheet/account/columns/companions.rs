//! Columns that only say more about another: `HW1 Max`, `HW1 (Letter)`, `HW1 - Lateness`.

use std::collections::HashMap;

use super::Table;
use crate::grading::sheet::account::{Column, ColumnRole};
use crate::grading::sheet::title::{Display, Phrases};

/// After an item's name, or alone, these say that the column has the item's maximum.
const MAXIMA: Phrases = Phrases(
    "max, max points, max score, max grade, maximum, maximum grade, maximum points, maximo, \
     maxima, nota maxima, pontuacao maxima, out of, points possible, possible points, valor",
);
/// After an item's name, these are details of it whatever they hold.
const ITEM_DETAILS: Phrases = Phrases(
    "submission time, lateness, lateness h m s, late days, atraso, dias de atraso, weight, peso",
);
/// After an item's name, these are details of it unless they hold scores.
const REMARKS: Phrases =
    Phrases("feedback, comment, comments, comentario, comentarios, notes, obs, status, date, data");
const TWINS: Phrases = Phrases("percentage, percent, porcentagem, percentual, letter, conceito");

impl Table<'_> {
    pub(super) fn find_companions(&mut self) {
        // Of an item's twins, the one that is displayed best stands for it.
        let display = |column: &Column| column.title.decoration.display.unwrap_or(Display::Points);
        let mut by_name: HashMap<String, usize> = HashMap::new();
        for index in self.open() {
            let column = &self.columns[index];
            let best = by_name.entry(column.title.name_words.key().to_owned());
            let best = best.or_insert(index);
            if display(column) < display(&self.columns[*best]) {
                *best = index;
            }
        }

        let mut last_scores = None;
        for index in self.open() {
            let words = &self.columns[index].title.name_words;
            let content = &self.contents[index];
            let item_before = |ending: Phrases| {
                let name = ending.strip_end(words)?.trim_end_matches('.');
                by_name.get(name).copied().filter(|&item| item != index)
            };
            let maximum_of = match MAXIMA.has(words.key()) {
                true if content.is_constant() => last_scores,
                true => None,
                false => item_before(MAXIMA),
            };
            let namesake = by_name[words.key()];
            let twin_of = (display(&self.columns[index]) > display(&self.columns[namesake]))
                .then_some(namesake);

            let (role, evidence) = if let Some(of) = maximum_of {
                if content.is_constant() || words.key().ends_with("maxpoints") {
                    let evidence = format!("the maximum of {}", self.name(of));
                    (ColumnRole::Maximum { of }, evidence)
                } else {
                    let evidence = "it is titled as a maximum, but is not one number";
                    (ColumnRole::Doubtful, evidence.to_owned())
                }
            } else if let Some(item) = twin_of.or(item_before(TWINS)) {
                (
                    ColumnRole::Twin { of: item },
                    format!("{} again", self.name(item)),
                )
            } else if let Some(item) = item_before(ITEM_DETAILS) {
                (ColumnRole::Detail, format!("about {}", self.name(item)))
            } else if let Some(item) = item_before(REMARKS)
                && content.numbers <= content.texts
            {
                (ColumnRole::Detail, format!("about {}", self.name(item)))
            } else {
                if content.texts <= content.numbers {
                    last_scores = Some(index);
                }
                continue;
            };
            self.columns[index].settle(role, evidence);
        }
    }
}
