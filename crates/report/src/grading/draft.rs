//! The policy that `grade --init` prints, with comments that say what to check.

use sheets::gradebook::{Draft, Guess};
use sheets::sheet::{Sheet, list_line};
use support::text::{escape, listed, toml_string};

pub fn starting_policy(draft: &Draft, sheets: &[Sheet], guesses: &[Guess]) -> String {
    let files: Vec<String> = sheets.iter().map(|sheet| escape(&sheet.file)).collect();
    let files = files.join(", ");
    let groups: String = draft
        .groups
        .iter()
        .map(|(name, items)| group(name, items, guesses))
        .collect();
    let mut doubts = String::new();
    for (setting, values) in &sheets[0].options.settings {
        doubts += &to_confirm(
            &setting.line(values),
            "a guess; `--inspect` without a policy shows the doubt",
        );
        doubts.push('\n');
    }
    if !draft.left_out.is_empty() {
        let titles = listed(draft.left_out.iter().map(|title| toml_string(title)), "and");
        doubts +=
            &format!("# No group has these, which are empty or may be no graded work: {titles}.\n");
    }
    let first_group = toml_string(&draft.groups[0].0);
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

fn group(name: &str, items: &[String], guesses: &[Guess]) -> String {
    let mut lines = vec![
        "[[group]]".to_owned(),
        format!("name = {}", toml_string(name)),
        "weight = 1          # relative to the other groups".to_owned(),
        list_line("items", items),
    ];
    let guesses = guesses.iter().filter(|guess| guess.group == name);
    lines.extend(guesses.map(|guess| to_confirm(&guess.line, &guess.reason)));
    if items.len() > 1 {
        lines.push("# drop_lowest = 1".to_owned());
    }
    format!("\n{}\n", lines.join("\n"))
}

fn to_confirm(line: &str, reason: &str) -> String {
    format!("{line:<19} # CONFIRM: {reason}")
}
