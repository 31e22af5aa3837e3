//! Columns of text, aligned for a terminal.

use unicode_width::UnicodeWidthStr;

use super::escape;

/// The rows as lines, with each cell escaped. A column of nothing but numbers is aligned to the right.
pub(crate) fn aligned(rows: &[Vec<String>]) -> String {
    let rows: Vec<Vec<String>> = rows
        .iter()
        .map(|row| row.iter().map(escape).collect())
        .collect();
    let is_figure = |cell: &String| {
        cell.bytes()
            .all(|byte| byte.is_ascii_digit() || b"-./%".contains(&byte))
    };
    let columns: Vec<(usize, bool)> = (0..rows.iter().map(Vec::len).max().unwrap_or(0))
        .map(|column| {
            let cells = || rows.iter().filter_map(|row| row.get(column));
            // The first row may be a heading, and the first column holds names or ids.
            (
                cells().map(|cell| cell.width()).max().unwrap_or(0),
                column > 0
                    && cells().skip(1).all(is_figure)
                    && cells().skip(1).any(|cell| !cell.is_empty()),
            )
        })
        .collect();
    let mut text = String::new();
    for row in &rows {
        let cells = row.iter().zip(&columns).map(|(cell, &(width, is_right))| {
            let padding = " ".repeat(width - cell.width());
            if is_right {
                padding + cell
            } else {
                format!("{cell}{padding}")
            }
        });
        text += cells.collect::<Vec<_>>().join("  ").trim_end();
        text.push('\n');
    }
    text
}
