//! Counts and lists, in English.

use std::fmt::Display;

/// "1 row", "2 rows", "2 queries".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    if count == "1" {
        format!("1 {noun}")
    } else {
        format!("{count} {}", plural(noun))
    }
}

pub fn plural(noun: &str) -> String {
    if noun == "child" {
        return "children".to_owned();
    }
    if let Some(stem) = noun.strip_suffix('y')
        && !stem.ends_with(['a', 'e', 'o', 'u'])
    {
        return format!("{stem}ies");
    }
    if ["s", "x", "ch", "sh"].iter().any(|end| noun.ends_with(end)) {
        return format!("{noun}es");
    }
    format!("{noun}s")
}

/// "a", "a or b", "a, b or c".
pub fn listed(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
    }
}

/// "a, b and c", or the first ten "and 5 more".
pub fn first_few(items: &[impl Display]) -> String {
    const MOST_NAMED: usize = 10;
    if items.len() <= MOST_NAMED {
        return listed(items, "and");
    }
    let named = items[..MOST_NAMED].iter().map(ToString::to_string);
    let more = format!("{} more", items.len() - MOST_NAMED);
    listed(named.chain([more]), "and")
}
