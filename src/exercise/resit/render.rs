//! Each student's outlook as a line of the output, and as its working.

use std::fmt;

use super::solver::{Outlook, RESIT_WORTH, Standing};
use crate::exercise::grade::Fixed;
use crate::exercise::write_line;

impl fmt::Display for Outlook {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Needs(score) => score.fmt(out),
            Self::Hopeless => out.write_str("REPROVADO"),
        }
    }
}

pub(super) fn output(standings: &[Standing], out: &mut Vec<u8>) {
    for standing in standings {
        write_line(&standing.outlook.to_string(), out);
    }
}

pub(super) fn variant(standings: &[Standing], out: &mut Vec<u8>) {
    for standing in standings {
        write_line(&standing.other_outlook.to_string(), out);
    }
}

pub(super) fn explanation(standings: &[Standing]) -> Vec<String> {
    let mut lines = Vec::new();
    for (standing, row) in standings.iter().zip(1..) {
        if row > 1 {
            lines.push(String::new());
        }
        let sum = standing.best.sum();
        lines.push(format!("row {row}"));
        lines.extend(standing.best.explain("A"));
        lines.push(format!(
            "  needs    (5.75 - 0.2 * {sum} / 9) / 0.4 = {}",
            exact_score(standing)
        ));
        lines.push(format!("  prints   {}", standing.outlook));
        lines.push(format!("  passes   {}", what_passes(standing)));
    }
    lines
}

/// To four places, and marked if it was cut there.
fn exact_score(standing: &Standing) -> String {
    let shortfall = standing.shortfall * 100;
    let ellipsis = if shortfall.is_multiple_of(RESIT_WORTH) {
        ""
    } else {
        "…"
    };
    format!("{}{ellipsis}", Fixed::<4>(shortfall / RESIT_WORTH))
}

fn what_passes(standing: &Standing) -> String {
    let printed = standing.outlook;
    match standing.exact_outlook() {
        Outlook::Hopeless => "no score passes, since the resit is out of 10".to_owned(),
        exact if exact == printed => format!("{exact} is the least score that passes"),
        exact => format!(
            "{exact} is the least score that really passes: {printed} is rounded down, and falls short"
        ),
    }
}
