//! The policy that `grade --init` prints, with comments that say what to check.

use crate::grading::gradebook::{Draft, DraftGroup, amounts_line};
use crate::grading::sheet::list_line;
use crate::support::number::Number;
use crate::support::text::{escape, listed, toml_string};

pub(crate) fn starting_policy(draft: &Draft) -> String {
    let files: Vec<String> = draft.files.iter().map(escape).collect();
    let files = files.join(", ");
    let groups: String = draft.groups.iter().map(group).collect();
    let mut doubts = String::new();
    for line in &draft.settings {
        doubts += &to_confirm(
            line,
            "a guess; `--inspect` without a policy shows the doubt",
        );
        doubts.push('\n');
    }
    if !draft.left_out.is_empty() {
        let titles = listed(draft.left_out.iter().map(|title| toml_string(title)), "and");
        doubts += &format!(
            "# These columns are empty, are out of 0 or may be no graded work, so no group has them: {titles}.\n"
        );
    }
    let first_group = toml_string(&draft.groups[0].name);
    let resit = toml_string(draft.resit.as_deref().unwrap_or("Resit"));
    let absences = toml_string(draft.absences.as_deref().unwrap_or("Absences"));
    format!(
        "# A starting policy for {files}. Set the weights and marks, and check each line marked CONFIRM.
version = 1
scale = 10          # a perfect grade
pass = 6
# round = 0.5       # the course's own rounding, half up
{doubts}{groups}
# [resit]
# column = {resit}
# replaces = {first_group}   # its lowest item; or `average = true`, with the final grade
# from = 3          # below this there is no resit

# [attendance]
# column = {absences}
# max_absences = 6
# letter = \"O\"

# [letters]         # inclusive lower bounds
# A = 8.5
# B = 7
# C = 5.5
# D = 4.5
# F = 0
"
    )
}

fn group(group: &DraftGroup) -> String {
    let mut lines = vec![
        "[[group]]".to_owned(),
        format!("name = {}", toml_string(&group.name)),
        "weight = 1          # relative to the other groups".to_owned(),
        list_line("items", &group.items),
    ];
    if group.maxima.is_empty() {
        lines.push("# The maxima come from the sheet.".to_owned());
    } else {
        let line = amounts_line(
            "max",
            &group.maxima,
            group.maxima.len() == group.items.len(),
        );
        let highest = group.highest.clone().unwrap_or(Number::ZERO);
        lines.push(to_confirm(
            &line,
            &format!("the sheet does not say; its highest score is {highest}"),
        ));
    }
    if !group.extra_credit.is_empty() {
        let line = amounts_line("extra_credit", &group.extra_credit, false);
        lines.push(to_confirm(
            &line,
            "a score is this far above its maximum, perhaps by a slip",
        ));
    }
    if group.has_empty_column {
        lines.push(to_confirm(
            "blank = \"zero\"",
            "a column is still empty; \"skip\" leaves blanks out",
        ));
    }
    if group.items.len() > 1 {
        lines.push("# drop_lowest = 1".to_owned());
    }
    format!("\n{}\n", lines.join("\n"))
}

fn to_confirm(line: &str, reason: &str) -> String {
    format!("{line:<19} # CONFIRM: {reason}")
}
