//! What the answers of one exercise are made of: values, and a few fixed phrases.
//!
//! A value is a number, a symbol, or a word that comes from the input. A phrase is a run of the
//! solution's own words, such as `not prime`. A text says a phrase if it has the words that tell
//! that phrase from the others, so `Normal` says `normal weight` beside `low weight`.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use support::files;
use support::text::folded;

use super::tokens::{NumberStyle, ProseToken, TokenKind, tokens};
use crate::compare::common_length;

/// The vocabulary is learnt from so many bytes of each input and answer.
const MAX_BYTES: usize = 4 << 10;
/// Answers with no more different words, or phrases, than these are taken from a fixed list.
const FEW: usize = 24;
/// A negation denies a word that comes within so many others, not counting fillers.
const NEGATION_REACH: usize = 3;

pub(super) const FILLERS: &str = "a an the is are was be of to it and or e eh o os as um uma de do da dos das em no na que foi esta ha ou";
const NEGATIONS: &str =
    "no not non never none neither nor cannot cant isnt without nao nem nunca sem nenhum nenhuma";
const CONJUNCTIONS: &str = "and but so because e mas entao portanto logo pois porque";
/// Where one of these is printed, `no` means "in the".
const PORTUGUESE: &str = "de da que voce nao um uma esta eh seu sua foi digite";
/// These say what a number counts, and no more.
const UNITS: &str = "$ € £ % °";

/// One part of an answer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Meaning<'a> {
    /// A value, in its plain form.
    Value(Cow<'a, str>),
    /// A phrase, by its place in the vocabulary.
    Phrase(usize),
}

/// One part of a right answer, as the solution writes it.
pub(super) struct AnswerPart<'a> {
    pub meaning: Meaning<'a>,
    pub text: &'a str,
}

/// A word of the vocabulary, and whether it is denied.
type Term = (String, bool);

#[derive(Default)]
pub(super) struct Phrase {
    pub text: String,
    pub terms: Vec<Term>,
    /// Its terms that no other phrase has, or all of them if it has only one.
    marks: Vec<Term>,
    /// Whether every answer has it equally often, so that it tells nothing.
    pub is_label: bool,
}

/// A run of the vocabulary's words in a text.
pub(super) struct Mention {
    /// Its tokens, by their places in the row.
    pub span: Range<usize>,
    pub terms: Vec<Term>,
}

#[derive(Default)]
pub(crate) struct Vocabulary {
    pub(super) style: NumberStyle,
    pub(super) phrases: Vec<Phrase>,
    /// The solution's own words, and whether each is surely no word worked out from an input.
    pub(super) fixed: BTreeMap<String, bool>,
    /// Those of them that phrases are made of.
    words: BTreeSet<String>,
    /// The symbols that are values, as the dots of a grid are.
    symbols: BTreeSet<String>,
    pub(super) has_values: bool,
    /// Whether some values are words.
    pub(super) has_text: bool,
    /// Whether the order between values and phrases counts, as in `1 2 Fizz 4`.
    pub(super) is_interleaved: bool,
    /// The number of different answers.
    pub(super) answers: usize,
    is_portuguese: bool,
    /// Whether case or layout may be what the exercise is about, so that `lenient` must not be advised.
    pub minds_form: bool,
}

impl Vocabulary {
    /// Learns from some `tests`, each an input and an answer, and from the solution's `strings`.
    pub(crate) fn new(tests: &[[Vec<u8>; 2]], strings: &[String], is_portuguese: bool) -> Self {
        let start = |text: &Vec<u8>| files::decode(Self::start_of(text));
        let tests = Vec::from_iter(tests.iter().map(|test| test.each_ref().map(start)));
        let answers = BTreeSet::from_iter(tests.iter().map(|[_, answer]| answer.as_str()));
        let answers = Vec::from_iter(answers);
        let mut own = Self {
            style: NumberStyle::of_answers(&answers),
            fixed: fixed_words(&tests, strings),
            answers: answers.len(),
            is_portuguese,
            ..Self::default()
        };
        let all = Vec::from_iter(answers.iter().map(|answer| tokens(answer, own.style)));
        for row in all.iter().flat_map(|answer| rows(answer)) {
            own.add_words(row);
        }
        own.add_phrases(&all);
        own.minds_form = own.is_about_form(&tests);

        let parts = Vec::from_iter(answers.iter().map(|answer| own.meanings(answer)));
        for (number, phrase) in own.phrases.iter_mut().enumerate() {
            let count = |parts: &Vec<_>| {
                parts
                    .iter()
                    .filter(|&own| *own == Meaning::Phrase(number))
                    .count()
            };
            let counts = Vec::from_iter(parts.iter().map(count));
            phrase.is_label = parts.len() > 1 && counts.iter().all(|&count| count == counts[0]);
            // A unit, such as `R$` or `km`, may be left out.
            if phrase.is_label && phrase.terms.iter().all(|(word, _)| word.len() < 3) {
                phrase.marks.clear();
            }
            let is_scattered = |(parts, &count): (&Vec<_>, &usize)| {
                let phrases = parts
                    .iter()
                    .filter(|own| matches!(own, Meaning::Phrase(_)))
                    .count();
                count > 1 && parts.len() % phrases != 0
            };
            own.is_interleaved |= !phrase.is_label && parts.iter().zip(&counts).any(is_scattered);
        }
        own
    }

    /// As much of an input or an answer as is learnt from. It ends with a whole word.
    pub(crate) fn start_of(text: &[u8]) -> &[u8] {
        let rest = text.iter().skip(MAX_BYTES).take(MAX_BYTES);
        let end = MAX_BYTES + rest.take_while(|byte| !byte.is_ascii_whitespace()).count();
        &text[..end.min(text.len())]
    }

    fn add_words(&mut self, row: &[ProseToken<'_>]) {
        let is_drawing = row.iter().all(|token| token.kind == TokenKind::Symbol);
        for (position, token) in row.iter().enumerate() {
            let is_word_at = |position: usize| row.get(position).is_some_and(ProseToken::is_word);
            let is_last = !is_word_at(position + 1);
            let is_letter = token.text.len() == 1 && token.text != token.plain;
            if token.kind == TokenKind::Symbol {
                if is_drawing || !(is_punctuation(row, position) || token.is_in(UNITS)) {
                    self.symbols.insert(token.text.to_owned());
                    self.has_values = true;
                }
            } else if !self.fixed.contains_key(&*token.plain) {
                self.has_values = true;
                self.has_text |= token.is_word();
            } else if !(token.is_in(FILLERS) || token.is_in(NEGATIONS))
                || (is_last && (is_letter || !is_word_at(position.wrapping_sub(1))))
            {
                self.words.insert(token.plain.to_string());
            }
        }
    }

    /// A run with no word of its own, such as `even positive`, is taken word by word. So are the runs
    /// of an exercise that has only one answer, or very many runs.
    fn add_phrases(&mut self, answers: &[Vec<ProseToken<'_>>]) {
        let mut runs: BTreeMap<Vec<Term>, String> = BTreeMap::new();
        for row in answers.iter().flat_map(|answer| rows(answer)) {
            for Mention { span, terms } in self.mentions(row) {
                let before = row[..span.start]
                    .iter()
                    .rev()
                    .take_while(|token| token.is_word());
                let start = span.start - if terms[0].1 { before.count() } else { 0 };
                runs.entry(terms).or_insert(spelt(&row[start..span.end]));
            }
        }
        let mut phrases = BTreeMap::new();
        for (terms, text) in &runs {
            let is_own = |term: &&Term| runs.keys().filter(|run| run.contains(term)).count() == 1;
            let is_whole = self.answers > 1
                && runs.len() <= FEW
                && terms.iter().all(|(word, _)| self.fixed[word]);
            let marks = Vec::from_iter(
                terms
                    .iter()
                    .filter(|term| is_whole && is_own(term))
                    .cloned(),
            );
            if terms.len() > 1 && marks.is_empty() {
                for term in terms {
                    phrases
                        .entry(vec![term.clone()])
                        .or_insert((term.0.clone(), vec![term.clone()]));
                }
            } else {
                let marks = if terms.len() == 1 {
                    terms.clone()
                } else {
                    marks
                };
                phrases.insert(terms.clone(), (text.clone(), marks));
            }
        }
        let phrase = |(terms, (text, marks))| Phrase {
            text,
            terms,
            marks,
            is_label: false,
        };
        self.phrases = phrases.into_iter().map(phrase).collect();
    }

    /// Looks for a drawing, for a table of several rows, for a word of text with a capital letter or in
    /// another case than the input's, and for an answer that is its input with other spacing.
    fn is_about_form(&self, tests: &[[String; 2]]) -> bool {
        let is_about_form = |[input, answer]: &[String; 2]| {
            let [given, all] = [input, answer].map(|text| tokens(text, self.style));
            let is_laid_out =
                |row: &&[ProseToken<'_>]| row.iter().all(|token| !token.is_word()) && row.len() > 1;
            let is_drawing =
                |row: &[ProseToken<'_>]| row.iter().all(|token| token.kind == TokenKind::Symbol);
            let is_cased = |token: &ProseToken<'_>| {
                let is_changed =
                    |own: &ProseToken<'_>| own.plain == token.plain && own.text != token.text;
                token.is_word()
                    && self.may_be_value(token)
                    && (token.text != token.plain || given.iter().any(is_changed))
            };
            let is_indented = answer
                .lines()
                .any(|line| line.starts_with(' ') && !line.trim().is_empty());
            is_indented
                || rows(&all).any(is_drawing)
                || rows(&all).filter(is_laid_out).nth(1).is_some()
                || all.iter().any(is_cased)
        };
        let is_respaced = |[input, answer]: &[String; 2]| folded(input).ends_with(&folded(answer));
        tests.iter().any(is_about_form) || tests.iter().all(is_respaced)
    }

    /// The vocabulary's word for a `token`, which may be another form of it, as `passed` is of `pass`.
    fn word_for(&self, token: &ProseToken<'_>) -> Option<&String> {
        let is_free = !self.has_text && !self.fixed.contains_key(&*token.plain);
        let is_form =
            |word: &&String| is_free && self.fixed[*word] && are_forms(word, &token.plain);
        let mut forms = self.words.iter().filter(is_form);
        let only_form = || forms.next().filter(|_| forms.next().is_none());
        self.words.get(&*token.plain).or_else(only_form)
    }

    /// Whether a word of this `row` is a negation.
    pub(super) fn negates(&self, token: &ProseToken<'_>, row: &[ProseToken<'_>]) -> bool {
        let is_portuguese =
            || self.is_portuguese || row.iter().take(64).any(|other| other.is_in(PORTUGUESE));
        token.is_in(NEGATIONS) && (token.plain != "no" || !is_portuguese())
    }

    pub(super) fn mentions(&self, row: &[ProseToken<'_>]) -> Vec<Mention> {
        let mut mentions: Vec<Mention> = Vec::new();
        let (mut reach, mut is_open) = (0, false);
        for (position, token) in row.iter().enumerate() {
            if !token.is_word() {
                let is_inside = token.gap.is_empty() && token.is_in("' ’ -");
                (reach, is_open) = if is_inside {
                    (reach, is_open)
                } else {
                    (0, false)
                };
                continue;
            }
            let is_filler = token.is_in(FILLERS);
            match (self.word_for(token), mentions.last_mut()) {
                (Some(word), Some(last)) if is_open && !is_filler => {
                    last.terms.push((word.clone(), last.terms[0].1));
                    last.span.end = position + 1;
                }
                (Some(word), _) => {
                    let (span, terms) = (position..position + 1, vec![(word.clone(), reach > 0)]);
                    mentions.push(Mention { span, terms });
                    (reach, is_open) = (if is_filler { reach } else { 0 }, !is_filler);
                }
                // As in "Is it prime? No".
                (None, Some(last))
                    if token.is_in("no nao false falso")
                        && row[position - 1].is_in("? : = >")
                        && !row[position + 1..].iter().any(ProseToken::is_word) =>
                {
                    last.terms.iter_mut().for_each(|term| term.1 = true);
                }
                _ if self.negates(token, row) => (reach, is_open) = (NEGATION_REACH, false),
                _ if is_filler && (is_open || row[position.saturating_sub(1)].is_in(NEGATIONS)) => {
                }
                _ if token.is_in(CONJUNCTIONS) => (reach, is_open) = (0, false),
                _ => (reach, is_open) = (reach.saturating_sub(usize::from(!is_filler)), false),
            }
        }
        mentions
    }

    /// The phrases that a run of `terms` says. It must have half of the marks of each.
    pub(super) fn phrases_in(&self, terms: &[Term]) -> Vec<usize> {
        let first_mark = |phrase: &Phrase| {
            let mut present = phrase.marks.iter().filter(|mark| terms.contains(mark));
            let is_said = 2 * present.clone().count() >= phrase.marks.len();
            present.next().filter(|_| is_said).cloned()
        };
        let said = self.phrases.iter().enumerate();
        let said =
            Vec::from_iter(said.filter_map(|(number, own)| Some((number, own, first_mark(own)?))));
        let phrase_at = |term: &Term| {
            let having = said
                .iter()
                .filter(|(_, phrase, _)| phrase.terms.contains(term));
            let (number, _, mark) = having.max_by_key(|(_, phrase, _)| phrase.terms.len())?;
            (mark == term).then_some(*number)
        };
        terms.iter().filter_map(phrase_at).collect()
    }

    /// Whether a `token` could be a value. If it is a word, it may also be a program's own.
    pub(super) fn may_be_value(&self, token: &ProseToken<'_>) -> bool {
        match token.kind {
            TokenKind::Number => true,
            TokenKind::Word => !self.fixed.contains_key(&*token.plain),
            TokenKind::Symbol => self.symbols.contains(token.text),
        }
    }

    /// All that a right `answer` says, in order.
    pub(super) fn parts<'a>(&'a self, answer: &'a str) -> Vec<AnswerPart<'a>> {
        let mut parts = Vec::new();
        for row in rows(&tokens(answer, self.style)) {
            let mut mentions = self.mentions(row).into_iter().peekable();
            for (position, token) in row.iter().enumerate() {
                if let Some(mention) = mentions.next_if(|mention| mention.span.start == position) {
                    parts.extend(self.phrases_in(&mention.terms).into_iter().map(|number| {
                        AnswerPart {
                            meaning: Meaning::Phrase(number),
                            text: &self.phrases[number].text,
                        }
                    }));
                } else if self.may_be_value(token) {
                    let (meaning, text) = (Meaning::Value(token.plain.clone()), token.text);
                    parts.push(AnswerPart { meaning, text });
                }
            }
        }
        parts
    }

    fn meanings(&self, answer: &str) -> Vec<Meaning<'static>> {
        let parts = self.parts(answer).into_iter();
        parts.map(|part| part.meaning.owned()).collect()
    }

    /// Whether a `meaning` is a phrase that some answers have more often than others.
    pub(super) fn tells(&self, meaning: &Meaning<'_>) -> bool {
        matches!(meaning, Meaning::Phrase(number) if !self.phrases[*number].is_label)
    }
}

impl Meaning<'_> {
    pub(super) fn owned(&self) -> Meaning<'static> {
        match self {
            Self::Value(value) => Meaning::Value(value.to_string().into()),
            Self::Phrase(number) => Meaning::Phrase(*number),
        }
    }

    pub(super) fn is_phrase(&self) -> bool {
        matches!(self, Self::Phrase(_))
    }
}

/// The words of the answers that are the solution's own, and whether that is sure of each.
fn fixed_words(tests: &[[String; 2]], strings: &[String]) -> BTreeMap<String, bool> {
    let words = |text: &str| {
        let words = tokens(text, NumberStyle::Point)
            .into_iter()
            .filter(ProseToken::is_word);
        BTreeSet::from_iter(words.map(|word| word.plain.into_owned()))
    };
    let mut quoted = words(&strings.join(" ").replace("\\n", " "));
    // A format, such as `%d`, is no word.
    quoted.retain(|word| folded(word).len() > 1);
    let mut counts: BTreeMap<String, (usize, bool)> = BTreeMap::new();
    for [input, answer] in BTreeSet::from_iter(tests) {
        let given = words(input);
        for word in words(answer) {
            let is_given = given.contains(&word);
            let (count, was_given) = counts.entry(word).or_default();
            (*count, *was_given) = (*count + 1, *was_given || is_given);
        }
    }
    let (are_few, all) = (counts.len() <= FEW, BTreeSet::from_iter(tests).len().max(2));
    let fixed = counts.into_iter().filter_map(|(word, (count, was_given))| {
        let is_sure = quoted.contains(&word) || count == all;
        (is_sure || (are_few && !was_given)).then_some((word, is_sure || count > 1))
    });
    fixed.collect()
}

/// Whether two words differ only in their endings.
pub(super) fn are_forms(one: &str, other: &str) -> bool {
    let common = common_length(one.as_bytes(), other.as_bytes());
    common >= 4
        && one.len().min(other.len()) <= common + 1
        && one.len().max(other.len()) <= common + 5
}

/// Whether the symbol at a `position` of a `row` only parts or ends what stands beside it.
pub(super) fn is_punctuation(row: &[ProseToken<'_>], position: usize) -> bool {
    let token = &row[position];
    let is_in_list =
        token.is_in(", ;") && position > 0 && row[position - 1].kind != TokenKind::Symbol;
    let is_end = !token.gap.is_empty() || position + 1 == row.len();
    is_in_list || token.is_in(": = \" '") || (is_end && token.is_in(", ; . ! ?"))
}

pub(super) fn rows<'t, 'a>(
    tokens: &'t [ProseToken<'a>],
) -> impl Iterator<Item = &'t [ProseToken<'a>]> {
    tokens.chunk_by(|one, other| one.row == other.row)
}

/// Some `tokens` of one row as they were printed, but for the width of the gaps.
pub(super) fn spelt(tokens: &[ProseToken<'_>]) -> String {
    let parts = tokens
        .iter()
        .flat_map(|token| [token.text, if token.gap.is_empty() { "" } else { " " }]);
    String::from_iter(parts).trim_end().to_owned()
}
