//! The fixed phrases of an exercise's answers, and how a text says or denies one.
//!
//! A phrase is a run of the solution's own words, such as `not prime`. A text says it if it has the
//! words that tell it from the others, so `Normal` says `normal weight` beside `low weight`.

use std::collections::BTreeMap;
use std::ops::Range;

use super::tokens::ProseToken;
use super::vocabulary::{FEW, Vocabulary, rows, spelt};
use crate::compare::common_length;

/// A negation denies a word that comes within so many others, not counting fillers.
const NEGATION_REACH: usize = 3;

pub(super) const FILLERS: &str = "a an the is are was be of to it and or e eh o os as um uma de do da dos das em no na que foi esta ha ou";
pub(super) const NEGATIONS: &str =
    "no not non never none neither nor cannot cant isnt without nao nem nunca sem nenhum nenhuma";
const CONJUNCTIONS: &str = "and but so because e mas entao portanto logo pois porque";
/// Where one of these is printed, `no` means "in the".
const PORTUGUESE: &str = "de da que voce nao um uma esta eh seu sua foi digite";

/// A word of the vocabulary, and whether it is denied.
pub(super) type Term = (String, bool);

#[derive(Default)]
pub(super) struct Phrase {
    pub text: String,
    pub terms: Vec<Term>,
    /// Its terms that no other phrase has, or all of them if it has only one.
    pub marks: Vec<Term>,
    /// Whether it comes with the values of every answer alike, and so tells nothing.
    pub is_label: bool,
}

/// A run of the vocabulary's words in a text.
#[derive(Clone)]
pub(super) struct Mention {
    /// Its tokens, by their places in the row.
    pub span: Range<usize>,
    pub terms: Vec<Term>,
}

/// A phrase that a [`Mention`] says.
pub(super) struct Saying {
    pub phrase: usize,
    /// The place of that mention among those of its row.
    pub mention: usize,
    /// Whether the text has all of the phrase's marks, and not only half.
    pub is_whole: bool,
}

impl Vocabulary {
    /// A run with no word of its own, such as `even positive`, is taken word by word. So are the runs
    /// of an exercise that has only one answer, or very many runs.
    pub(super) fn add_phrases(&mut self, answers: &[Vec<ProseToken<'_>>]) {
        let mut runs: BTreeMap<Vec<Term>, String> = BTreeMap::new();
        for row in answers.iter().flat_map(|answer| rows(answer)) {
            let is_end = |token: &ProseToken<'_>| token.is_in(", ;") || self.may_be_value(token);
            for run in sentences(row, &self.mentions(row), is_end) {
                let (first, end) = (run[0].span.start, run[run.len() - 1].span.end);
                let before = row[..first]
                    .iter()
                    .rev()
                    .take_while(|token| token.is_word());
                let start = first - if run[0].terms[0].1 { before.count() } else { 0 };
                let terms = run.iter().flat_map(|mention| mention.terms.clone());
                runs.entry(terms.collect())
                    .or_insert(spelt(&row[start..end]));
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
                let mut marks = if terms.len() == 1 {
                    terms.clone()
                } else {
                    marks
                };
                // A word that comes twice would say the phrase twice.
                let is_single =
                    |mark: &Term| terms.iter().filter(|term| *term == mark).count() == 1;
                marks.sort_by_key(|mark| !is_single(mark));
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
            let is_filler =
                token.is_in(FILLERS) && !(token.plain == "no" && self.words.contains("no"));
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

    /// The phrases that the `mentions` of a `row` say. Those of one sentence may do so together.
    pub(super) fn sayings(&self, row: &[ProseToken<'_>], mentions: &[Mention]) -> Vec<Saying> {
        let (mut sayings, mut first) = (Vec::new(), 0);
        for sentence in sentences(row, mentions, |token| token.is_in(", ; . ! ?")) {
            let terms = (first..)
                .zip(sentence)
                .flat_map(|(at, own)| own.terms.iter().map(move |term| (at, term)));
            let mut said = Vec::new();
            for (number, phrase) in self.phrases.iter().enumerate() {
                let has = |mark: &&Term| terms.clone().any(|(_, term)| term == *mark);
                let marks = Vec::from_iter(phrase.marks.iter().filter(has));
                if !marks.is_empty() && 2 * marks.len() >= phrase.marks.len() {
                    said.push((number, phrase, marks));
                }
            }
            for (mention, term) in terms {
                let having = said
                    .iter()
                    .filter(|(_, phrase, _)| phrase.terms.contains(term));
                if let Some((number, phrase, marks)) =
                    having.max_by_key(|(_, phrase, _)| phrase.terms.len())
                    && marks[0] == term
                {
                    let is_whole = marks.len() == phrase.marks.len();
                    sayings.push(Saying {
                        phrase: *number,
                        mention,
                        is_whole,
                    });
                }
            }
            first += sentence.len();
        }
        sayings
    }

    /// The phrases that these `mentions` of a `row` would say, were they not denied.
    pub(super) fn denied(&self, row: &[ProseToken<'_>], mut mentions: Vec<Mention>) -> Vec<usize> {
        mentions.retain(|mention| mention.terms[0].1);
        mentions
            .iter_mut()
            .flat_map(|mention| &mut mention.terms)
            .for_each(|term| term.1 = false);
        self.sayings(row, &mentions)
            .iter()
            .map(|saying| saying.phrase)
            .collect()
    }
}

/// The `mentions` of a `row`, parted wherever a token between two of them `is_end`.
fn sentences<'m>(
    row: &[ProseToken<'_>],
    mentions: &'m [Mention],
    is_end: impl Fn(&ProseToken<'_>) -> bool,
) -> impl Iterator<Item = &'m [Mention]> {
    mentions.chunk_by(move |one, other| !row[one.span.end..other.span.start].iter().any(&is_end))
}

/// Whether two words differ only in their endings.
pub(super) fn are_forms(one: &str, other: &str) -> bool {
    let common = common_length(one.as_bytes(), other.as_bytes());
    common >= 4
        && one.len().min(other.len()) <= common + 1
        && one.len().max(other.len()) <= common + 5
}
