//! People on a roster, and whether two spellings of a name mean one person.
//!
//! `grade` and `judge --roster` both compare names here, so that they cannot disagree.

use super::folded;

/// One system may have these words in a name, and another leave them out.
const PARTICLES: [&str; 6] = ["de", "da", "do", "das", "dos", "e"];
/// A shorter word with one letter changed is another name, not a slip.
const SHORTEST_WITH_SLIP: usize = 5;

/// One row of a roster.
#[derive(Clone, Debug)]
pub struct Person {
    pub id: String,
    /// The name is empty if the roster has none.
    pub name: String,
    /// These are user names and e-mail addresses.
    pub logins: Vec<String>,
    /// This is the number in a Moodle worksheet's `Participant 123`, or empty.
    pub participant: String,
}

/// How alike two names are, the weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Different,
    /// One is the other with words left out, cut to initials, run together or slightly mistyped.
    /// That can bear out a match by id, but makes no match by itself.
    Close,
    /// They differ only in particles, such as `de`.
    Same,
    /// They differ only in case, accents, punctuation and order.
    Exact,
}

/// A person's name, in the form in which it is compared.
#[derive(Clone, Debug)]
pub struct PersonName {
    /// The folded words are in the order in which they were written.
    words: Vec<String>,
    key: String,
}

impl PersonName {
    pub fn new(name: &str) -> Self {
        // Chinese and Japanese names are written with a space or without.
        let is_ideograph = |character: char| ('\u{3040}'..='\u{9fff}').contains(&character);
        let is_separator =
            |character: char| character.is_whitespace() || ",_.-".contains(character);
        let words = name.split(is_separator);
        let words = words.flat_map(|word| word.split_inclusive(is_ideograph));
        let words: Vec<String> = words.map(folded).filter(|word| !word.is_empty()).collect();
        let key = sorted(without_particles(&words)).join(" ");
        Self { words, key }
    }

    /// Names that are at least [`Likeness::Same`] have one key.
    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn is_empty(&self) -> bool {
        self.key.is_empty()
    }

    /// A missing name is close to any, since it speaks against none.
    pub fn likeness(&self, other: &Self) -> Likeness {
        let all_words = |name: &Self| sorted(name.words.iter().map(String::as_str)).join(" ");
        if self.is_empty() || other.is_empty() {
            Likeness::Close
        } else if self.key == other.key && all_words(self) == all_words(other) {
            Likeness::Exact
        } else if self.key == other.key {
            Likeness::Same
        } else if is_within(&self.key, &other.key) || is_within(&other.key, &self.key) {
            Likeness::Close
        } else {
            Likeness::Different
        }
    }

    /// How like a name that has no spaces this is. Canvas writes `limaana` for Ana Lima.
    pub fn likeness_to_joined(&self, joined: &str) -> Likeness {
        let joined = folded(joined);
        let spells_it = |words: Vec<&str>| {
            (0..words.len()).any(|at| [&words[at..], &words[..at]].concat().concat() == joined)
        };
        let is_in_it = |word: &str| word.len() > 2 && joined.contains(word);
        if spells_it(self.words.iter().map(String::as_str).collect()) {
            Likeness::Exact
        } else if spells_it(without_particles(&self.words).collect()) {
            Likeness::Same
        } else if self.is_empty() || without_particles(&self.words).any(is_in_it) {
            Likeness::Close
        } else {
            Likeness::Different
        }
    }
}

fn without_particles(words: &[String]) -> impl Iterator<Item = &str> {
    let words = words.iter().map(String::as_str);
    words.filter(|word| !PARTICLES.contains(word))
}

fn sorted<'w>(words: impl Iterator<Item = &'w str>) -> Vec<&'w str> {
    let mut words: Vec<&str> = words.collect();
    words.sort_unstable();
    words
}

/// Initials alone are not enough: a group called `A` is not Ana.
fn is_within(short: &str, long: &str) -> bool {
    let is_among = |word: &str| long.split(' ').any(|other| is_same_word(word, other));
    let has_whole_word = short.split(' ').any(|word| word.len() > 1);
    let is_run_together = !short.contains(' ') && long.split(' ').all(|word| short.contains(word));
    has_whole_word && (short.split(' ').all(is_among) || is_run_together && long.len() > 1)
}

fn is_same_word(first: &str, second: &str) -> bool {
    match first.len().min(second.len()) {
        _ if first.starts_with(char::is_numeric) => first == second,
        1 => first.bytes().next() == second.bytes().next(),
        length if length < SHORTEST_WITH_SLIP => first == second,
        _ => strsim::damerau_levenshtein(first, second) <= 1,
    }
}

#[cfg(test)]
mod tests {
    use super::Likeness::{Close, Different, Exact, Same};
    use super::PersonName;

    #[test]
    fn names_are_as_alike_either_way() {
        let cases = [
            ("Davi D'Ávila", "DAVILA, Davi", Exact),
            ("山田 太郎", "山田太郎", Exact),
            ("Ana de Lima", "Lima, Ana", Same),
            ("Ana Souza Lima", "A. Lima", Close),
            ("Tobias Quell", "Tobais Quell", Close),
            ("Ana Lima", "Ada Lima", Different),
            ("Ana Lima", "A", Different),
            ("Group 1", "Group 12", Different),
        ];
        for (first, second, likeness) in cases {
            let [first, second] = [first, second].map(PersonName::new);
            assert_eq!(first.likeness(&second), likeness, "{first:?}");
            assert_eq!(second.likeness(&first), likeness, "{first:?}");
        }
    }
}
