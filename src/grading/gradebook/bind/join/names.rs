//! Whether two sheets could mean one person by two spellings of a name.

use crate::grading::sheet::Words;

/// Words that one sheet may have and another leave out.
const PARTICLES: [&str; 6] = ["de", "da", "do", "das", "dos", "e"];
/// A shorter word with one letter changed is another name, not a slip.
const SHORTEST_WITH_SLIP: usize = 5;

/// Folded and sorted, so that `Lima, Ana` is `ANA LIMA`.
fn words(name: &str) -> Vec<String> {
    let words = Words::new(name);
    let proper = words.each().filter(|word| !PARTICLES.contains(word));
    let mut proper: Vec<String> = proper.map(str::to_owned).collect();
    proper.sort_unstable();
    proper
}

/// The same for names that differ only in case, accents and order.
pub(super) fn key(name: &str) -> String {
    words(name).join(" ")
}

/// Whether one [`key`] is the other with words left out, cut to initials, run together or slightly
/// mistyped. A missing name agrees with any.
pub(super) fn agree(first: &str, second: &str) -> bool {
    first == second || is_within(first, second) || is_within(second, first)
}

fn is_within(short: &str, long: &str) -> bool {
    if short.is_empty() {
        return true;
    }
    let is_among = |word: &str| long.split(' ').any(|other| is_same_word(word, other));
    let is_run_together = !short.contains(' ') && long.split(' ').all(|word| short.contains(word));
    short.split(' ').all(is_among) || is_run_together
}

fn is_same_word(first: &str, second: &str) -> bool {
    match first.len().min(second.len()) {
        1 => first.bytes().next() == second.bytes().next(),
        length if length < SHORTEST_WITH_SLIP => first == second,
        _ => strsim::damerau_levenshtein(first, second) <= 1,
    }
}
