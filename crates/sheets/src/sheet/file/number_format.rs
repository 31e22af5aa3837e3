//! The number formats that change what a workbook's cell means: `85%` and `000101`.

use std::sync::LazyLock;

use calamine::Data;
use regex::Regex;

use crate::sheet::row::{Cell, CellKind};

/// No id has more digits.
const MAX_DIGITS: usize = 40;

/// This matches a code's literal text, its colours, and its parts for numbers that are not positive.
static NO_SYMBOLS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""[^"]*"|\[[^\]]*\]|[\\_*].|;.*"#).expect("it is valid"));

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NumberFormat {
    Plain,
    Percent,
    /// Zeros in front make up this many digits.
    Padded(usize),
}

impl NumberFormat {
    /// From a code such as `0.0%` or `000000`.
    pub(super) fn of_code(code: &str) -> Self {
        let symbols = NO_SYMBOLS.replace_all(code, "");
        if symbols.contains('%') {
            return Self::Percent;
        }
        let zeros = symbols.matches('0').count();
        if zeros > 1 && symbols.chars().all(|symbol| "0- ".contains(symbol)) {
            return Self::Padded(zeros.min(MAX_DIGITS));
        }
        Self::Plain
    }

    pub(super) fn cell(self, column: u32, value: &Data) -> Cell {
        let (text, kind) = match value {
            Data::Float(float) => (self.show(*float), CellKind::Number),
            Data::Int(integer) => (self.show(*integer as f64), CellKind::Number),
            Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => {
                (value.to_string(), CellKind::Date)
            }
            // Unlike an empty text, which a formula may well give.
            Data::Empty => (String::new(), CellKind::Number),
            _ => (value.to_string(), CellKind::Text),
        };
        Cell::new(column, &text, kind)
    }

    fn show(self, number: f64) -> String {
        match self {
            Self::Percent => format!("{}%", to_15_digits(100.0 * number)),
            Self::Padded(digits) => format!("{:0digits$}", to_15_digits(number)),
            Self::Plain => to_15_digits(number).to_string(),
        }
    }
}

/// A spreadsheet shows 15 digits, so a sum stored as 5.999999999999999… is the 6 that the teacher
/// sees.
fn to_15_digits(float: f64) -> f64 {
    format!("{float:.14e}").parse().unwrap_or(float)
}
