//! Finding the header among a sheet's first rows, which may be titles.

use super::columns::{Column, IDS, LOGINS, NAMES, Pattern};
use super::row::{Row, is_figure};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::folded;

/// How many rows may come before the header.
pub(super) const SEARCHED_ROWS: usize = 50;

/// The position of the header: the fullest of the first rows that name an id or a student.
pub(super) fn find(rows: &[Row], id: Option<&str>) -> Option<usize> {
    let width = |position: usize| rows[position].filled().count();
    let mut candidates: Vec<usize> = (0..rows.len().min(SEARCHED_ROWS))
        .filter(|&position| could_be_header(&rows[position], id))
        .collect();
    // A student may be called `Aluno`, but then has scores in the row.
    if let Some(&first) = candidates.iter().find(|&&position| width(position) > 2) {
        candidates
            .retain(|&position| position <= first || count_titles(&rows[position]) > width(first));
    }
    // Reversed, so that a tie goes to the earlier row.
    candidates
        .into_iter()
        .rev()
        .max_by_key(|&position| width(position))
}

fn could_be_header(row: &Row, id: Option<&str>) -> bool {
    for (column, title) in row.filled().take(1000) {
        if id.is_some_and(|id| Pattern::new(id).matches(&Column::new(column, title, None))) {
            return true;
        }
        let title = folded(title);
        if IDS
            .iter()
            .chain(&LOGINS)
            .chain(&NAMES)
            .any(|known| *known == title)
        {
            return true;
        }
    }
    false
}

fn count_titles(row: &Row) -> usize {
    row.filled().filter(|(_, text)| !is_figure(text)).count()
}

/// The fault of a sheet in which [`find`] finds nothing.
pub(super) fn missing(rows: &[Row]) -> Diagnostic {
    if rows.is_empty() {
        return Diagnostic::error("the sheet is empty");
    }
    let fault = Diagnostic::error(
        "found no header: no column has a title such as `id`, `RA`, `Matrícula`, `email` or `name`",
    );
    fault.note(
        "give the ids' column one of those titles, or name it in the policy, as in `id = \"Code\"`",
    )
}
