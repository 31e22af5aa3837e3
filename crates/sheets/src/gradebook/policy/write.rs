//! Writing the lines of a policy, for advice and for `--init`.

use support::number::Number;
use support::text::{is_invisible, toml_string};

use crate::sheet::{Column, ColumnRole, Pattern, Sheet};

/// A line such as `max = { "P1" = 10, "P2" = 20 }`. If the amounts are one number, and there is one
/// for every item of the group, it is like `max = 10`.
pub(crate) fn amounts_line(key: &str, amounts: &[(String, Number)], is_for_all: bool) -> String {
    if is_for_all
        && let Some((_, first)) = amounts.first()
        && *first > Number::ZERO
        && amounts.iter().all(|(_, amount)| amount == first)
    {
        return format!("{key} = {first}");
    }
    let entry = |(name, amount): &(String, Number)| format!("{} = {amount}", toml_string(name));
    let entries: Vec<String> = amounts.iter().map(entry).collect();
    format!("{key} = {{ {} }}", entries.join(", "))
}

/// What a policy should call a `column` of `sheet`: its bare name, if that finds no other.
pub(crate) fn name_for(sheets: &[Sheet], sheet: &Sheet, column: &Column) -> String {
    let title = &column.title;
    let rivals = sheets.iter().flat_map(|other| {
        let is_rival = move |rival: &&Column| {
            let is_same_item = rival.title.key() == title.key()
                && (other.file != sheet.file || rival.index == column.index);
            !is_same_item && !matches!(rival.role, ColumnRole::Twin { .. })
        };
        other.columns.iter().filter(is_rival)
    });
    let titles = rivals
        .map(|rival| (false, &rival.title))
        .chain([(true, title)]);
    let name = match Pattern::new(&title.name).best(titles) {
        Some((_, best)) if best == [true] => &title.name,
        _ => &title.text,
    };
    // A column is found by its letters and digits alone, so any other character may go.
    name.replace(|character| is_invisible(character) || character == '*', " ")
}
