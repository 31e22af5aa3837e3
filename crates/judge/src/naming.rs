//! What a file's name says about the exercise that it is for.
//!
//! A name is read as words, without regard to case or accents, and as numbers that count something.
//! `Lista1_Questão2_fatorial.py` is list 1, exercise 2, and the word `fatorial`. It is compared with the
//! spec's folder and its title, read in the same way.

use std::path::Path;

use run::LoadedSpec;
use support::text::folded;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The words for an exercise, and so for whatever a bare number counts. A `*` ends a start of one.
const EXERCISE_WORDS: &str = "e ex exe exc exer* q quest* p prob* task tarefa ativ* item";
/// The words that tell no exercise from another.
const EMPTY_WORDS: &str = "a o as os an the de da do das dos of and em in um uma com para to por";
/// The words that mark a file as a test of a program, and not the program.
const TEST_WORDS: &str = "test tests teste testes";
/// The fewest letters that make an abbreviation, as `fat` is of `fatorial`.
const ABBREVIATION: usize = 3;
/// A number with more digits is somebody's id or a year, and counts nothing.
const MAX_DIGITS: usize = 3;

/// How far a name speaks for a file. More is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Naming {
    /// It has another exercise's number.
    Other,
    Neutral,
    /// It has a part of the exercise's name.
    Related,
    /// It is `main`, which says that it is the program but not for which exercise.
    Main,
    /// It has the exercise's name or number.
    Own,
}

/// A name, taken apart.
#[derive(Clone, Default)]
pub(crate) struct Name {
    /// The words that mean something, folded.
    pub words: Vec<String>,
    /// Each number, with the word for what it counts. That is empty for an exercise.
    numbers: Vec<(String, String)>,
}

impl Name {
    pub(crate) fn of(text: &str) -> Self {
        let pieces = pieces(text);
        let mut name = Self::default();
        for (position, piece) in pieces.iter().enumerate() {
            let before = position.checked_sub(1).map(|before| &*pieces[before]);
            let counts_exercises = before.is_none_or(|word| is_among(EXERCISE_WORDS, word));
            let is_number = piece.starts_with(char::is_numeric);
            let is_letter = piece.len() == 1 && position + 1 == pieces.len();
            let value = piece.trim_start_matches('0').to_owned();
            let is_id = is_number && piece.len() > MAX_DIGITS;
            if is_id && counts_exercises {
                name.words.push(value);
            } else if counts_exercises && (is_number || is_letter) {
                name.numbers.push((String::new(), value));
            } else if is_number {
                name.numbers
                    .extend(before.map(|word| (word.to_owned(), value)));
            } else if !is_among(EXERCISE_WORDS, piece) && !is_among(EMPTY_WORDS, piece) {
                name.words.push(piece.clone());
            }
        }
        name
    }

    /// The name of a file with those of the folders that it is in.
    fn of_path(path: &Path) -> Self {
        let mut whole = Self::default();
        for part in path {
            let part = part.to_string_lossy();
            // `02. Sum` has no extension, and `sum.c.txt` has two.
            let mut stem = &*part;
            while let Some((rest, end)) = stem.rsplit_once('.')
                && end.len() <= "ipynb".len()
                && end.starts_with(char::is_alphabetic)
            {
                stem = rest;
            }
            let name = Self::of(stem);
            whole.words.extend(name.words);
            whole.numbers.extend(name.numbers);
        }
        whole
    }

    fn has(&self, word: &str) -> bool {
        let singular = |word: &str| word.trim_end_matches('s').to_owned();
        self.words.iter().any(|own| singular(own) == singular(word))
    }

    fn is_counted(&self, word: &str) -> bool {
        self.numbers.iter().any(|(counted, _)| counted == word)
    }

    /// The words that say what the exercise is about. `lista` in `lista1_soma` does not.
    fn subject(&self) -> Vec<&str> {
        let words = self.words.iter().map(String::as_str);
        let is_all_there_is = self.words.len() == 1 && self.numbers.len() == 1;
        Vec::from_iter(words.filter(|word| is_all_there_is || !self.is_counted(word)))
    }
}

/// The names by which students know one exercise: its folder's and its title.
#[derive(Clone, Default)]
pub(crate) struct ExerciseNames(Vec<Name>);

impl ExerciseNames {
    pub(crate) fn of(spec: &LoadedSpec) -> Self {
        Self::new([spec.name()].into_iter().chain(spec.title()))
    }

    fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().map(Name::of).collect())
    }

    /// What the `path` of a file says of it.
    pub(crate) fn naming(&self, path: &Path) -> Naming {
        let file = Name::of_path(path);
        let numbers = || self.0.iter().flat_map(|own| &own.numbers);
        let differs = |(counted, value): &&(String, String)| {
            // `a.c` is no other exercise than `ex2`.
            let is_letter = |value: &str| value.starts_with(char::is_alphabetic);
            let is_alike = |own: &&(String, String)| {
                own.0 == *counted && is_letter(&own.1) == is_letter(value)
            };
            let alike = Vec::from_iter(numbers().filter(is_alike));
            !alike.is_empty() && !alike.iter().any(|own| file.numbers.contains(own))
        };
        let differing = Vec::from_iter(file.numbers.iter().filter(differs).map(|(word, _)| word));
        let has_subject = self.0.iter().map(Name::subject).any(|subject| {
            let has_all = subject.iter().all(|word| file.has(word)) || file.has(&subject.concat());
            // The `lab` of `lab1` is no sign of `lab2`.
            let is_counted = differing
                .iter()
                .any(|word| subject.contains(&word.as_str()));
            !subject.is_empty() && has_all && !is_counted
        });
        let has_number = numbers().any(|own| own.0.is_empty() && file.numbers.contains(own));
        let is_test = file
            .words
            .iter()
            .any(|word| is_among(TEST_WORDS, word) && !self.0.iter().any(|own| own.has(word)));
        match (has_subject, &differing[..]) {
            (true, [_, ..]) => Naming::Related,
            (false, [_, ..]) => Naming::Other,
            _ if is_test => Naming::Neutral,
            _ if has_subject || has_number => Naming::Own,
            _ if Name::of_path(path.file_name().unwrap_or_default().as_ref()).has("main") => {
                Naming::Main
            }
            _ if file.words.iter().any(|word| self.has_part(word)) => Naming::Related,
            _ => Naming::Neutral,
        }
    }

    /// Whether a `word` begins one of the exercise's, or holds one.
    fn has_part(&self, word: &str) -> bool {
        let mut known = self.0.iter().flat_map(Name::subject);
        known.any(|own| {
            own.len().min(word.len()) >= ABBREVIATION
                && (own.starts_with(word) || word.contains(own))
        })
    }

    /// The words of a `name` that are no part of the exercise's, such as its author's.
    pub(crate) fn rest_of(&self, name: &str) -> Vec<String> {
        let mut words = Name::of(name).words;
        words.retain(|word| !self.has_part(word) && !self.0.iter().any(|own| own.has(word)));
        words
    }

    /// Whether a `name` has nothing in it but what names an exercise, so that it is no person's.
    pub(crate) fn is_all_of(&self, name: &str) -> bool {
        let name = Name::of(name);
        let is_known = |word: &String| self.0.iter().any(|own| own.has(word));
        name.words.iter().all(is_known)
    }
}

/// Cuts `text` into folded words and numbers, also where a capital follows a small letter.
fn pieces(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut last = ' ';
    for character in text.nfd().filter(|&own| !is_combining_mark(own)) {
        let is_new = last.is_numeric() != character.is_numeric()
            || (last.is_lowercase() && character.is_uppercase());
        if is_new {
            spaced.push(' ');
        }
        spaced.push(character);
        last = character;
    }
    let pieces = spaced.split(|own: char| !own.is_alphanumeric());
    pieces.map(folded).filter(|own| !own.is_empty()).collect()
}

/// Whether a `word` is in a `list` with spaces between its words, of which one may end in `*`.
pub(crate) fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| match own.strip_suffix('*') {
        Some(start) => word.starts_with(start),
        None => own == word,
    })
}

#[cfg(test)]
mod tests {
    use super::Naming::{Main, Neutral, Other, Own, Related};
    use super::*;

    #[test]
    fn a_name_speaks_for_its_exercise_and_against_another_number() {
        type Files<'a> = &'a [(&'a str, Naming)];
        let cases: [(&[&str], Files<'_>); 7] = [
            (
                &["spec", "Média final"],
                &[
                    ("MEDIA_FINAL.c", Own),
                    ("CalculaMe\u{301}diaFinal.java", Own),
                    ("mediafinal.py.txt", Own),
                    ("media.py", Related),
                    ("ex1.py", Neutral),
                    ("test_media_final.py", Neutral),
                    ("src/Main.java", Main),
                ],
            ),
            (&["media"], &[("mediana.c", Related), ("medias2.c", Own)]),
            (
                &["ex2", "Fatorial"],
                &[
                    ("Questão 02.py", Own),
                    ("2.c", Own),
                    ("ana_q2.c", Own),
                    ("ex2/main.c", Own),
                    ("fat.c", Related),
                    ("ex1_fatorial.c", Related),
                    ("exercicio1.py", Other),
                    ("ex12.py", Other),
                    ("ex3/main.c", Other),
                    ("2026001.c", Neutral),
                    ("a.c", Neutral),
                    ("lista1.c", Neutral),
                ],
            ),
            (
                &["lista1-ex2"],
                &[
                    ("Lista1_Ex2.c", Own),
                    ("lista1_ex3.c", Other),
                    ("lista2_ex2.c", Other),
                    ("lista1.c", Neutral),
                ],
            ),
            (
                &["lab2"],
                &[("lab2.c", Own), ("lab1.c", Other), ("ex1.c", Neutral)],
            ),
            (&["b"], &[("B.cpp", Own), ("problem_a.cpp", Other)]),
            (&["1001"], &[("ex1001.c", Own), ("1002.c", Neutral)]),
        ];
        for (names, files) in cases {
            let names = ExerciseNames::new(names.iter().copied());
            for &(file, naming) in files {
                assert_eq!(names.naming(Path::new(file)), naming, "{file}");
            }
        }
    }
}
