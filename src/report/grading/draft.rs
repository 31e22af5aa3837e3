//! The policy that `grade --init` prints, with comments that say what to check.

use crate::grading::gradebook::{Draft, DraftGroup};
use crate::support::text::{escape, is_invisible};

pub(crate) fn starting_policy(draft: &Draft) -> String {
    let files: Vec<String> = draft.files.iter().map(escape).collect();
    let files = files.join(", ");
    let groups: String = draft.groups.iter().map(group).collect();
    let first_group = quoted(&draft.groups[0].name);
    let resit = quoted(draft.resit.as_deref().unwrap_or("Resit"));
    let absences = quoted(draft.absences.as_deref().unwrap_or("Absences"));
    format!(
        "# A starting policy for {files}. The weights, maxima and marks are guesses: check each.
version = 1
scale = 10          # a perfect grade
pass = 6
# round = 0.5       # the course's own rounding, half up
{groups}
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
    let name = quoted(&group.name);
    let items: Vec<String> = group.items.iter().map(|item| quoted(item)).collect();
    let items = items.join(", ");
    let max = match &group.highest_unbounded {
        None => "# the maxima come from the sheet".to_owned(),
        // With no `max`, the scale stands in for it with a warning, which is wrong only above 10.
        Some(highest) => format!(
            "{}max = {}          # the sheet does not say; its highest score is {highest}",
            if group.likely_max() > 10 { "" } else { "# " },
            group.likely_max()
        ),
    };
    let mut text = format!(
        "
[[group]]
name = {name}
weight = 1          # relative to the other groups
items = [{items}]
{max}
"
    );
    if group.items.len() > 1 {
        text += "# drop_lowest = 1\n";
    }
    text
}

/// A column's name as a TOML string.
fn quoted(name: &str) -> String {
    // A column is found by its letters and digits alone, so any other character may go.
    let is_troublesome = |character: char| is_invisible(character) || character == '*';
    serde_json::Value::from(name.replace(is_troublesome, " ")).to_string()
}
