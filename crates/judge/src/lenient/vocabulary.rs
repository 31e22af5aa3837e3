//! What the answers of one exercise are made of: values, and a few fixed phrases.
//!
//! A value is a number, a symbol, or a word that comes from the input. All other words are the
//! solution's own, and make up its `phrases`.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use support::files;
use support::text::folded;

use super::cues::SlotId;
use super::phrases::{FILLERS, NEGATIONS, Phrase};
use super::tokens::{NumberStyle, ProseToken, TokenKind, tokens, words_of};

/// The vocabulary is learnt from so many bytes of each input and answer.
const MAX_BYTES: usize = 4 << 10;
/// Answers with no more different words, or phrases, than these are taken from a fixed list.
pub(super) const FEW: usize = 24;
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

#[derive(Default)]
pub(crate) struct Vocabulary {
    pub(super) style: NumberStyle,
    pub(super) phrases: Vec<Phrase>,
    /// The solution's own words, and whether each is surely no word worked out from an input.
    pub(super) fixed: BTreeMap<String, bool>,
    /// Those of them that phrases are made of.
    pub(super) words: BTreeSet<String>,
    /// The symbols that are values, as the dots of a grid are.
    symbols: BTreeSet<String>,
    pub(super) has_values: bool,
    /// Whether some values are words.
    pub(super) has_text: bool,
    /// Whether the order between values and phrases counts, as in `1 2 Fizz 4`.
    pub(super) is_interleaved: bool,
    /// The number of different answers.
    pub(super) answers: usize,
    pub(super) is_portuguese: bool,
    /// The slots in which the solution only echoes or numbers what it answers.
    pub(super) decoration: BTreeSet<SlotId>,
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
        own.find_decoration(&tests);
        own
    }

    /// As much of an input or an answer as is learnt from. It ends with a whole word.
    pub(crate) fn start_of(text: &[u8]) -> &[u8] {
        let rest = text.iter().skip(MAX_BYTES).take(MAX_BYTES);
        let end = MAX_BYTES + rest.take_while(|byte| !byte.is_ascii_whitespace()).count();
        &text[..end.min(text.len())]
    }

    fn add_words(&mut self, row: &[ProseToken<'_>]) {
        let is_drawing = is_drawing(row);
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

    /// Looks for a drawing, for a table of several rows, for a word of text with a capital letter or in
    /// another case than the input's, and for an answer that is its input with other spacing.
    fn is_about_form(&self, tests: &[[String; 2]]) -> bool {
        let is_about_form = |[input, answer]: &[String; 2]| {
            let [given, all] = [input, answer].map(|text| tokens(text, self.style));
            let is_laid_out =
                |row: &&[ProseToken<'_>]| row.iter().all(|token| !token.is_word()) && row.len() > 1;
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

    /// Whether a `token` could be a value. If it is a word, it may also be a program's own.
    pub(super) fn may_be_value(&self, token: &ProseToken<'_>) -> bool {
        match token.kind {
            TokenKind::Number => true,
            TokenKind::Word => !self.fixed.contains_key(&*token.plain),
            TokenKind::Symbol => self.symbols.contains(token.text),
        }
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
    let words = |text: &str| BTreeSet::from_iter(words_of(text).into_iter().map(Cow::into_owned));
    let mut quoted = words(&strings.join(" ").replace("\\n", " "));
    // A format, such as `%d`, is no word.
    quoted.retain(|word| folded(word).len() > 1);
    let mut counts: BTreeMap<String, (usize, usize)> = BTreeMap::new();
    for [input, answer] in BTreeSet::from_iter(tests) {
        let given = words(input);
        for word in words(answer) {
            let is_given = given.contains(&word);
            let (count, echoes) = counts.entry(word).or_default();
            (*count, *echoes) = (*count + 1, *echoes + usize::from(is_given));
        }
    }
    let all = BTreeSet::from_iter(tests).len();
    // With no solution to quote it, a special answer is known by coming for several inputs.
    for (at, [input, answer]) in tests.iter().enumerate().filter(|_| strings.is_empty()) {
        if tests[..at]
            .iter()
            .any(|[other, same]| same == answer && other != input)
        {
            quoted.extend(
                words(answer)
                    .into_iter()
                    .filter(|word| word.len() > 3 && counts[word].1 == 0),
            );
        }
    }
    let is_plain = |word: &String, count: usize| quoted.contains(word) || (count == all && all > 1);
    let others = counts
        .iter()
        .filter(|(word, (count, _))| !is_plain(word, *count));
    let uses: usize = others.clone().map(|(_, (count, _))| count).sum();
    // Words from a list come again and again. Two or three answers cannot show that.
    let are_listed = others.clone().count() <= FEW.min(uses / 2);
    let fixed = counts.iter().filter_map(|(word, &(count, echoes))| {
        let is_own = 2 * echoes < count && (are_listed || all <= 3);
        let is_plain = is_plain(word, count);
        (is_plain || is_own).then(|| (word.clone(), is_plain || are_listed))
    });
    fixed.collect()
}

/// Whether a `row` has nothing but symbols.
pub(super) fn is_drawing(row: &[ProseToken<'_>]) -> bool {
    row.iter().all(|token| token.kind == TokenKind::Symbol)
}

/// Whether the symbol at a `position` of a `row` only parts or ends what stands beside it.
pub(super) fn is_punctuation(row: &[ProseToken<'_>], position: usize) -> bool {
    let before = position.checked_sub(1).map(|at| row[at].kind);
    parts_or_ends(&row[position], before, position + 1 == row.len())
}

/// Whether a `token` is punctuation, by the kind of the one `before` it in its row.
pub(super) fn parts_or_ends(
    token: &ProseToken<'_>,
    before: Option<TokenKind>,
    is_last: bool,
) -> bool {
    let is_in_list = token.is_in(", ;") && before.is_some_and(|kind| kind != TokenKind::Symbol);
    let is_end = !token.gap.is_empty() || is_last;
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
