//! The table of example programs against groups of tests, which `test` ends with.

use judge::{Timing, Timings, Verdict};
use support::text::aligned;

use super::path;

/// With more groups than these, a row only counts those that the program passes.
const MAX_COLUMNS: usize = 8;

pub(super) fn lines(timings: &Timings) -> Vec<String> {
    if timings.rows.is_empty() {
        return Vec::new();
    }
    let is_wide = timings.groups.len() > MAX_COLUMNS;
    let groups = match is_wide {
        true => vec!["groups passed".to_owned()],
        false => timings.groups.clone(),
    };
    let mut rows = vec![
        [
            vec!["program".to_owned()],
            groups,
            vec!["longest".to_owned()],
        ]
        .concat(),
    ];
    for row in &timings.rows {
        let cells = match is_wide {
            true => vec![share_passed(row)],
            false => row.verdicts.iter().copied().map(cell).collect(),
        };
        rows.push(
            [
                vec![row.program.display().to_string()],
                cells,
                vec![longest(row)],
            ]
            .concat(),
        );
    }
    let table = aligned(&rows);
    let mut lines = Vec::from_iter([""].into_iter().chain(table.lines()).map(str::to_owned));
    if let Some((seconds, slowest)) = timings.proposal() {
        lines.push(format!(
            "`seconds = {}` would leave {} twice its time; the limit is {} s",
            seconds.as_secs_f64(),
            path(&slowest.program),
            timings.limit.as_secs_f64(),
        ));
    }
    lines.push(String::new());
    lines
}

fn cell(verdict: Option<Verdict>) -> String {
    verdict.map_or("not run", Verdict::name).to_owned()
}

fn share_passed(row: &Timing) -> String {
    let passed = row
        .verdicts
        .iter()
        .filter(|&&own| own == Some(Verdict::Accepted));
    format!("{} of {}", passed.count(), row.verdicts.len())
}

fn longest(row: &Timing) -> String {
    match row.is_stopped {
        true => "stopped".to_owned(),
        false => format!("{:.2} s", row.longest.as_secs_f64()),
    }
}
