//! Columns of text, aligned for a terminal.

use unicode_width::UnicodeWidthStr;

use super::escape::escape;

struct Alignment {
    width: usize,
    is_numeric: bool,
}

/// The rows as lines, with each cell escaped. A column of nothing but numbers is aligned to the
/// right.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let rows: Vec<Vec<String>> = rows
        .iter()
        .map(|row| row.iter().map(escape).collect())
        .collect();
    let count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let columns: Vec<Alignment> = (0..count).map(|index| measure(&rows, index)).collect();

    let mut text = String::new();
    for row in &rows {
        let mut line = String::new();
        for (cell, column) in row.iter().zip(&columns) {
            let padding = " ".repeat(column.width - cell.width());
            if column.is_numeric {
                line += &padding;
                line += cell;
            } else {
                line += cell;
                line += &padding;
            }
            line += "  ";
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}

fn measure(rows: &[Vec<String>], index: usize) -> Alignment {
    let cells = || rows.iter().filter_map(|row| row.get(index));
    // The first row may be a heading, and the first column holds names or ids.
    let is_numeric = index > 0
        && cells().skip(1).all(|cell| is_figure(cell))
        && cells().skip(1).any(|cell| !cell.is_empty());
    Alignment {
        width: cells().map(|cell| cell.width()).max().unwrap_or(0),
        is_numeric,
    }
}

fn is_figure(cell: &str) -> bool {
    cell.bytes()
        .all(|byte| byte.is_ascii_digit() || b"-./%".contains(&byte))
}
