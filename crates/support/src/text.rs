//! What every message is made with: plain wording, aligned tables, and the escaping that keeps
//! users' text from acting on a terminal.

mod escape;
mod table;

use std::fmt::Display;

pub(crate) use escape::clipped_lines_with;
pub use escape::{
    Cut, brief, clipped_lines, escape, escape_lines, escape_markup, first_char, is_continuation,
    is_invisible, quote, shell_word, toml_string,
};
pub use table::aligned;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Words a count: "1 row", "2 rows", "2 queries".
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

/// Words a list: "a", "a or b", "a, b or c".
pub fn listed(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
    }
}

/// Words a list as "a, b and c", or as its first ten items "and 5 more".
pub fn first_few(items: &[impl Display]) -> String {
    const MOST_NAMED: usize = 10;
    if items.len() <= MOST_NAMED {
        return listed(items, "and");
    }
    let named = items[..MOST_NAMED].iter().map(ToString::to_string);
    let more = format!("{} more", items.len() - MOST_NAMED);
    listed(named.chain([more]), "and")
}

/// Keeps only the letters and digits of `text`, in lower case and with no accents.
pub fn folded(text: &str) -> String {
    text.nfkd()
        .filter(|&character| character.is_alphanumeric() && !is_combining_mark(character))
        .flat_map(char::to_lowercase)
        .collect()
}

/// The known name that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing is quadratic, and nobody mistypes a name into something this long.
    let word: String = word.to_lowercase().chars().take(200).collect();
    let distance = |name: &str| strsim::damerau_levenshtein(&word, &name.to_lowercase());
    let name = known.into_iter().min_by_key(|name| distance(name))?;

    let edits = distance(name);
    let length = word.chars().count();
    let most_edits = length.div_ceil(3).min(3);
    (edits <= most_edits && edits < length).then_some(name)
}

/// Asks "did you mean …?" if a known name is near `word`, or else lists the names that there are.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 16;
    let known: Vec<&str> = known.into_iter().collect();
    if let Some(name) = nearest(word, known.iter().copied()) {
        return format!("did you mean {}?", quote(name));
    }
    let mut names: Vec<String> = known.iter().take(MOST_LISTED).map(quote).collect();
    if known.len() > MOST_LISTED {
        names.push(format!("{} more", known.len() - MOST_LISTED));
    }
    if names.is_empty() {
        "there is none to choose from".to_owned()
    } else {
        format!("expected {}", listed(names, "or"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nouns_agree_with_their_count() {
        let phrases = [(1, "row"), (0, "row"), (2, "query"), (2, "day"), (3, "box")]
            .map(|(n, noun)| counted(n, noun));
        assert_eq!(
            phrases,
            ["1 row", "0 rows", "2 queries", "2 days", "3 boxes"]
        );
    }

    #[test]
    fn only_a_near_name_is_suggested() {
        assert_eq!(
            suggest("rnage", ["count", "range"]),
            "did you mean `range`?"
        );
        assert_eq!(
            suggest("colour", ["length", "range"]),
            "expected `length` or `range`"
        );
    }
}
