//! Whether two spellings of a name mean one person.

use std::collections::HashMap;

use support::text::folded;

/// One system may have these words in a name, and another leave them out.
const PARTICLES: [&str; 6] = ["de", "da", "do", "das", "dos", "e"];
/// A shorter word with one letter changed is another name, not a slip.
const SHORTEST_WITH_SLIP: usize = 5;

/// How alike two names are, the weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NameLikeness {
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
#[derive(Clone, Debug, Default)]
pub(super) struct PersonName {
    /// The folded words, in the order in which they were written.
    words: Vec<String>,
    /// The words less the particles, sorted. Names that are the same share it.
    pub key: String,
    /// Whether the name has lost its spaces. Canvas writes `limaana` for Ana Lima.
    is_joined: bool,
}

impl PersonName {
    pub(super) fn new(name: &str) -> Self {
        // Chinese and Japanese names are written with a space or without.
        let is_ideograph = |character: char| ('\u{3040}'..='\u{9fff}').contains(&character);
        let is_separator =
            |character: char| character.is_whitespace() || ",_.-".contains(character);
        let words = name.split(is_separator);
        let words = words.flat_map(|word| word.split_inclusive(is_ideograph));
        let words: Vec<String> = words.map(folded).filter(|word| !word.is_empty()).collect();
        Self {
            key: sorted(without_particles(&words)),
            words,
            is_joined: false,
        }
    }

    /// Reads a name whose words are run together, beginning with any of them.
    pub(super) fn joined(name: &str) -> Self {
        Self {
            words: Vec::new(),
            key: folded(name),
            is_joined: true,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.key.is_empty()
    }

    pub(super) fn has_particle(&self) -> bool {
        self.words.iter().any(|word| PARTICLES.contains(&&**word))
    }

    /// Compares this name with one that has its spaces. A missing name is close to any, since it
    /// speaks against none.
    pub(super) fn likeness(&self, other: &Self) -> NameLikeness {
        use NameLikeness::{Close, Different, Exact, Same};
        if self.is_empty() || other.is_empty() {
            Close
        } else if self.is_joined {
            let spells = |words: &[&str]| rotations(words).any(|joined| joined == self.key);
            let is_in_it = |word: &&str| word.len() > 2 && self.key.contains(word);
            match without_particles(&other.words) {
                _ if spells(&other.all_words()) => Exact,
                words if spells(&words) => Same,
                words if words.iter().any(is_in_it) => Close,
                _ => Different,
            }
        } else if self.key == other.key {
            let is_exact =
                self.words == other.words || sorted(self.all_words()) == sorted(other.all_words());
            if is_exact { Exact } else { Same }
        } else if self.is_short_for(other) || other.is_short_for(self) {
            Close
        } else {
            Different
        }
    }

    /// Whether `long` has every word of this name. Initials alone are not enough: a group called
    /// `A` is not Ana.
    pub(super) fn is_short_for(&self, long: &Self) -> bool {
        let (short, long) = (&self.key, &long.key);
        let is_among = |word: &str| long.split(' ').any(|other| is_same_word(word, other));
        let has_whole_word = short.split(' ').any(|word| word.len() > 1);
        let is_run_together =
            || !short.contains(' ') && long.len() > 1 && long.split(' ').all(|w| short.contains(w));
        has_whole_word && (short.split(' ').all(is_among) || is_run_together())
    }

    fn all_words(&self) -> Vec<&str> {
        self.words.iter().map(String::as_str).collect()
    }
}

/// The names of a list of people, which can be looked up.
pub(super) struct NameIndex {
    pub names: Vec<PersonName>,
    by_key: HashMap<String, Vec<usize>>,
}

impl NameIndex {
    pub(super) fn new(names: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let names = Vec::from_iter(names.map(|name| PersonName::new(name.as_ref())));
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
        for (person, name) in names.iter().enumerate() {
            if !name.is_empty() {
                by_key.entry(name.key.clone()).or_default().push(person);
            }
        }
        Self { names, by_key }
    }

    /// The people whose name is the same as `name`, or exactly it.
    pub(super) fn find(&self, name: &PersonName) -> Vec<usize> {
        if !name.is_joined {
            return self.by_key.get(&name.key).cloned().unwrap_or_default();
        }
        let has_it = |&person: &usize| {
            let own = &self.names[person];
            // The first test only spares most of the comparisons.
            own.key.split(' ').all(|word| name.key.contains(word))
                && name.likeness(own) >= NameLikeness::Same
        };
        (0..self.names.len()).filter(has_it).collect()
    }
}

fn without_particles(words: &[String]) -> Vec<&str> {
    let words = words.iter().map(String::as_str);
    words.filter(|word| !PARTICLES.contains(word)).collect()
}

fn sorted(mut words: Vec<&str>) -> String {
    words.sort_unstable();
    words.join(" ")
}

/// The `words` run together, starting from each in turn.
fn rotations(words: &[&str]) -> impl Iterator<Item = String> {
    (0..words.len()).map(move |at| [&words[at..], &words[..at]].concat().concat())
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
    use super::NameLikeness::{Close, Different, Exact, Same};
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

    #[test]
    fn a_name_with_no_spaces_may_begin_with_any_word() {
        let name = PersonName::new("Ana de Lima");
        let joined = ["delimaana", "limaana", "souzaana", "souzabia"].map(PersonName::joined);
        let likenesses = joined.map(|joined| joined.likeness(&name));
        assert_eq!(likenesses, [Exact, Same, Close, Different]);
    }
}
