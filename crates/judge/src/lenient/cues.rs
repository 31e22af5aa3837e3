//! Finds all that an output may be saying, and the slot in which it says each thing.
//!
//! A slot stands for one place in one of the program's `print` statements. It is a digest of the
//! program's own words around that place, and so is the same whatever the input.

use std::collections::HashSet;
use std::ops::Range;

use support::digest::digest;

use super::phrases::{Mention, Saying};
use super::tokens::{ProseToken, TokenKind};
use super::vocabulary::{Meaning, Vocabulary, is_drawing, is_punctuation, rows};

pub(super) type SlotId = u64;

/// The slot of the values that stand on a line with no word before them or beside them.
pub(super) const BARE: SlotId = 0;
/// A slot is known by so many words before it, and so many at the start of its row.
const CONTEXT: usize = 3;
/// A row with more values than these, and wide gaps between them, is a list and no row of a table.
const MAX_COLUMNS: usize = 5;

/// A value, a mention of a phrase, or a whole clause.
pub(super) struct Cue<'a> {
    pub slot: SlotId,
    /// What it says as it stands. A clause says nothing, unless it is learnt to.
    pub meaning: Option<Meaning<'a>>,
    /// Its tokens, by their places in the output.
    pub span: Range<usize>,
    /// Whether it may as well be the program's own word or punctuation.
    pub is_optional: bool,
}

/// What is known of the words of one run.
pub(super) struct CueFinder<'f> {
    pub vocabulary: &'f Vocabulary,
    /// The words that the program prints of itself.
    pub own_words: &'f HashSet<String>,
    /// The words of the input, and the words that are values of the answer.
    pub given: HashSet<&'f str>,
    pub wanted: HashSet<&'f str>,
}

impl CueFinder<'_> {
    pub(super) fn cues<'a>(&self, output: &[ProseToken<'a>]) -> Vec<Cue<'a>> {
        let (mut cues, mut start, mut heading) = (Vec::new(), 0, BARE);
        for row in rows(output) {
            let is_own = self.own_words_in(row);
            let mut found = self.clauses(row, &is_own);
            found.extend(self.values(row, &is_own, &mut heading));
            found.sort_by_key(|cue| cue.span.start);
            cues.extend(found.into_iter().map(|cue| Cue {
                span: start + cue.span.start..start + cue.span.end,
                slot: if row[0].is_prompt {
                    !cue.slot
                } else {
                    cue.slot
                },
                ..cue
            }));
            start += row.len();
        }
        cues
    }

    /// Says of each token of a `row` whether it is one of the program's own words.
    fn own_words_in(&self, row: &[ProseToken<'_>]) -> Vec<bool> {
        let is_data = |token: &&ProseToken<'_>| {
            self.given.contains(&*token.plain) || self.wanted.contains(&*token.plain)
        };
        let is_known = |token: &ProseToken<'_>| {
            self.own_words.contains(&*token.plain) || !self.vocabulary.may_be_value(token)
        };
        // A word that was never seen may be a wrong answer, but a whole line of them is a remark.
        let mut new = row
            .iter()
            .filter(|token| token.is_word() && !is_known(token));
        let is_remark = new.clone().count() > 1 && !new.any(|token| is_data(&token));
        let is_own = |token: &ProseToken<'_>| {
            is_known(token) || ((is_remark || !self.vocabulary.has_text) && !is_data(&token))
        };
        row.iter()
            .map(|token| token.is_word() && is_own(token))
            .collect()
    }

    /// The clauses of a `row` that have words of the program's own, and the phrases in them.
    fn clauses<'a>(&self, row: &[ProseToken<'a>], is_own: &[bool]) -> Vec<Cue<'a>> {
        let cue = |slot, meaning, span| Cue {
            slot,
            meaning,
            span,
            is_optional: false,
        };
        let (mut cues, mut start) = (Vec::new(), 0);
        let mentions = self.vocabulary.mentions(row);
        let mut sayings = self.vocabulary.sayings(row, &mentions);
        // A label is no less a label in "no vowels".
        if sayings.is_empty() {
            let denied = self.vocabulary.denied(row, mentions.clone()).into_iter();
            let labels = denied.filter(|&phrase| self.vocabulary.phrases[phrase].is_label);
            sayings.extend(labels.map(|phrase| Saying {
                phrase,
                mention: 0,
                is_whole: false,
            }));
        }
        let mut sayings = sayings.into_iter().peekable();
        for clause in row.split_inclusive(|token| token.is_in(". ! ? ; , ( )")) {
            let end = start + clause.len();
            if is_own[start..end].contains(&true) {
                cues.push(cue(
                    digest(words(row, is_own, start..end).collect::<Vec<_>>()),
                    None,
                    start..end,
                ));
            }
            while let Some(saying) = sayings.next_if(|own| mentions[own.mention].span.start < end) {
                let Mention { span, terms } = &mentions[saying.mention];
                let before =
                    Vec::from_iter(words(row, is_own, start..span.start).rev().take(CONTEXT));
                // The article in "a B" is told from the grade by its case, and by what follows.
                let after = row[span.end..end]
                    .iter()
                    .map(|token| token.kind)
                    .find(|&kind| kind != TokenKind::Symbol);
                // Two phrases side by side are one statement, but half of one may be there by chance.
                let half = (!saying.is_whole).then_some(saying.phrase);
                let slot = digest((before, row[span.start].text, terms, after, half));
                cues.push(cue(
                    slot,
                    Some(Meaning::Phrase(saying.phrase)),
                    span.clone(),
                ));
            }
            start = end;
        }
        cues
    }

    /// The values of a `row`. The items of a list share a slot. A row with no words takes its slot
    /// from the `heading` above it, and any other row sets that.
    fn values<'a>(
        &self,
        row: &[ProseToken<'a>],
        is_own: &[bool],
        heading: &mut SlotId,
    ) -> Vec<Cue<'a>> {
        let is_value = |&at: &usize| {
            let token = &row[at];
            // The value in "not 5" or "more than 0" is no answer.
            let is_denied = !self.vocabulary.has_text
                && at > 0
                && row[at - 1].is_in("not nao than que")
                && !self.vocabulary.fixed.contains_key(&*row[at - 1].plain);
            let is_text =
                self.wanted.contains(&*token.plain) || (self.vocabulary.has_text && !is_own[at]);
            self.vocabulary.may_be_value(token) && !is_denied && (!token.is_word() || is_text)
        };
        let is_drawing = is_drawing(row);
        let is_optional = |&at: &usize| is_own[at] || (!is_drawing && is_punctuation(row, at));
        let (optional, values): (Vec<_>, Vec<_>) =
            (0..row.len()).filter(is_value).partition(is_optional);

        let is_table = values.len() <= MAX_COLUMNS && !is_drawing;
        let is_one_list = |&one: &usize, &other: &usize| {
            let is_parting = |at: usize| match row[at].kind {
                // With no accent, `e` may be "is", unless it ends a list.
                TokenKind::Word if row[at].text == "e" => one == 0 || !row[one - 1].is_in(","),
                TokenKind::Word => is_own[at] && !row[at].is_in("and or ou"),
                _ if row[at].is_in(", ;") => false,
                _ if row[at].is_in(": =") => !row[at].gap.is_empty() || row[at].plain == "=",
                _ => row
                    .iter()
                    .filter(|token| token.text == row[at].text)
                    .nth(1)
                    .is_none(),
            };
            let is_wide = row[one].gap.len() > 1 || row[one].gap == "\t";
            !((one + 1..other).any(is_parting) || (is_table && is_wide))
        };
        let lists = Vec::from_iter(values.chunk_by(is_one_list));
        let head = Vec::from_iter(
            words(
                row,
                is_own,
                0..values.first().map_or(row.len(), |&first| first),
            )
            .take(CONTEXT),
        );
        let has_words = is_own.contains(&true);
        let mut cues = Vec::new();
        let (mut start, mut column) = (0, 0);
        for (number, list) in lists.iter().enumerate() {
            let end = list[list.len() - 1] + 1;
            let next = lists.get(number + 1).map_or(row.len(), |next| next[0]);
            let before = Vec::from_iter(words(row, is_own, start..list[0]).rev().take(CONTEXT));
            let mark = row[start..list[0]]
                .last()
                .filter(|token| !token.is_word())
                .map(|token| token.text);
            column = if before.is_empty() { column + 1 } else { 0 };
            let next_mark = row
                .get(end)
                .filter(|token| token.kind == TokenKind::Symbol && !token.is_in(". , ; !"));
            let next_mark = next_mark.map(|token| token.text);
            let slot = match (has_words, lists.len(), mark, next_mark) {
                (true, ..) => digest((
                    &head,
                    before,
                    words(row, is_own, end..next).next(),
                    column,
                    next_mark,
                )),
                (false, 1, None, None) if !is_drawing => *heading,
                (false, ..) => digest((*heading, number, mark, next_mark)),
            };
            cues.extend(list.iter().map(|&at| (at, slot, false)));
            start = end;
        }
        cues.extend(optional.into_iter().map(|at| (at, BARE, true)));
        if has_words || row[0].is_prompt {
            let is_heading =
                !row[0].is_prompt && (values.is_empty() || row[row.len() - 1].is_in(":"));
            *heading = if is_heading {
                digest(("heading", head))
            } else {
                BARE
            };
        }
        let cue = |(at, slot, is_optional): (usize, _, _)| Cue {
            slot,
            meaning: Some(Meaning::Value(row[at].plain.clone())),
            span: at..at + 1,
            is_optional,
        };
        cues.into_iter().map(cue).collect()
    }
}

/// The program's own words in a `span` of a `row`.
fn words<'r>(
    row: &'r [ProseToken<'_>],
    is_own: &'r [bool],
    span: Range<usize>,
) -> impl DoubleEndedIterator<Item = &'r str> {
    span.filter(|&at| is_own[at]).map(|at| &*row[at].plain)
}
