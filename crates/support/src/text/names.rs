//! Matching the name that a user typed with the one that they meant.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::escape::quote;
use super::words::listed;

/// Only the letters and digits of `text`, in lower case and with no accents.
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

/// "did you mean …?" if a known name is near `word`, or else the names there are.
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
