//! `compare = "lenient"`: the right values and words, in order, amid a program's own text.
//!
//! An output is cut into `tokens`. The exercise's [`Vocabulary`] says which of them could be part of
//! an answer. The program's `decoration` says which of those it prints whatever the answer is, by
//! their place in the `layout`. They are taken out, and all that is left must be the answer.

mod decoration;
mod layout;
#[cfg(test)]
mod tests;
mod tokens;

pub(super) use decoration::Decoration;
use engine::spec::Output;
use layout::TokenPlace;
use support::files;
use support::number::Notation;
pub(super) use tokens::Vocabulary;
use tokens::{Meaning, ProseToken, is_negation, tokens};

use super::compare::{is_close, token_difference};
use super::verdict::Difference;

/// No prompts take more than this, so what follows is a flood, and is cut off.
const MAX_EXTRA_BYTES: usize = 16 << 20;
/// How many tokens before a word a negation still denies it.
const NEGATION_REACH: usize = 4;
const ALTERNATIVES: [&str; 2] = ["ou", "or"];

/// A way in which a program says one kind of answer. In both texts, `…` stands for any value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Wording {
    /// What the solution prints.
    pub expected: String,
    /// What the program prints in its place.
    pub said: String,
}

/// One run of a program.
#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    pub input: &'a [u8],
    pub answer: &'a [u8],
    /// Other answers with as many tokens, any token of which is also right in its place.
    pub variants: &'a [Vec<u8>],
    pub output: &'a [u8],
}

/// How much of an output is taken for decoration. Each takes more than the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Leniency {
    /// Nothing but punctuation is decoration.
    Bare,
    /// The program's own words, and the constants and counters among them.
    Decorated,
    /// The values that it repeats from the input.
    Echoing,
    /// What looks like a prompt or a menu, in a place where the program was never seen to print.
    Guessing,
}

/// What is wrong with an output that is to have no text of its own, if anything is.
pub(super) fn compare_bare(rules: &Output, sample: &Sample<'_>) -> Option<Difference> {
    let decoration = Decoration::unknown(Vocabulary::new(&[sample.answer], &[]));
    read(&decoration, rules, sample, &[Leniency::Bare])
}

/// The difference under the reading that gets furthest, unless one finds none.
fn read(
    decoration: &Decoration,
    rules: &Output,
    sample: &Sample<'_>,
    readings: &[Leniency],
) -> Option<Difference> {
    if sample.answer == sample.output {
        return None;
    }
    let kept = sample
        .output
        .len()
        .min(4 * sample.answer.len() + MAX_EXTRA_BYTES);
    let [input, answer, output] =
        [sample.input, sample.answer, &sample.output[..kept]].map(files::decode);
    let variants: Vec<String> = sample
        .variants
        .iter()
        .map(|variant| files::decode(variant))
        .collect();
    let mut matcher = AnswerMatcher {
        rules,
        decoration,
        input: tokens(&input, Notation::Prose),
        answer: decoration.vocabulary.required(&answer),
        variants: variants
            .iter()
            .map(|variant| decoration.vocabulary.required(variant))
            .collect(),
    };
    matcher.input.retain(|token| token.word().is_some());
    matcher
        .input
        .sort_by(|one, other| one.value.cmp(&other.value));

    let mut furthest: Option<(usize, Difference)> = None;
    let notations = [Notation::Prose, Notation::ProseWithComma];
    for &notation in &notations[usize::from(!output.contains(','))..] {
        let output = tokens(&output, notation);
        let places = decoration.places(&output);
        for &reading in readings {
            let (matched, difference) = matcher.mismatch(&output, &places, reading)?;
            if furthest.as_ref().is_none_or(|(most, _)| matched >= *most) {
                furthest = Some((matched, difference));
            }
        }
    }
    furthest.map(|(_, difference)| difference)
}

struct AnswerMatcher<'a> {
    rules: &'a Output,
    decoration: &'a Decoration,
    /// The words of the input, sorted.
    input: Vec<ProseToken<'a>>,
    answer: Vec<ProseToken<'a>>,
    variants: Vec<Vec<ProseToken<'a>>>,
}

impl AnswerMatcher<'_> {
    /// How many of the answer's tokens were found before the first difference, if there is one.
    fn mismatch(
        &self,
        output: &[ProseToken<'_>],
        places: &[TokenPlace],
        reading: Leniency,
    ) -> Option<(usize, Difference)> {
        let mut matched = 0;
        let mut last_match = None;
        let differs = |matched: usize, found: Option<&ProseToken<'_>>| {
            let wanted = self.answer.get(matched).map_or("", |token| token.text);
            let line = found.or(output.last()).map_or(1, |token| token.line);
            Some((
                matched,
                token_difference(
                    line,
                    wanted.as_bytes(),
                    found.map_or("", |token| token.text).as_bytes(),
                ),
            ))
        };
        for (position, (token, place)) in output.iter().zip(places).enumerate() {
            if self.is_decoration(token, place, reading, matched) {
                continue;
            }
            if self.is_next(matched, token) {
                let unmatched = last_match.map_or(0, |last| last + 1);
                if !place.is_in_prompt
                    && let Some(qualifier) = self.qualifier(
                        &output[unmatched..=position],
                        output.get(position + 1),
                        matched,
                    )
                {
                    return differs(matched, Some(qualifier));
                }
                matched += 1;
                last_match = Some(position);
            } else if !self.is_harmless(token, place, reading, matched) {
                return differs(matched, Some(token));
            }
        }
        if matched < self.answer.len() {
            differs(matched, None)
        } else {
            None
        }
    }

    fn is_decoration(
        &self,
        token: &ProseToken<'_>,
        place: &TokenPlace,
        reading: Leniency,
        matched: usize,
    ) -> bool {
        let decoration = self.decoration;
        let Some(slot) = place.slot.as_ref().filter(|_| reading > Leniency::Bare) else {
            return false;
        };
        let is_constant = place.is_in_text
            && decoration
                .constants
                .contains(&(slot.clone(), token.value.clone()));
        if is_constant || (token.is_number() && decoration.counters.contains(slot)) {
            return true;
        }
        if reading >= Leniency::Echoing && decoration.echoes.contains(&slot.in_list()) {
            return true;
        }
        // In `Case 1:`, the answer's own word comes just before.
        let last_matched = matched.checked_sub(1).map(|last| &self.answer[last].value);
        let continues_answer = last_matched.is_some() && last_matched == slot.label.words.last();
        let is_new_word = token.word().is_some()
            && !decoration.vocabulary.tells(token)
            && !self.is_next(matched, token);
        let is_unknown = is_new_word || !decoration.seen.contains(slot);
        reading == Leniency::Guessing
            && is_unknown
            && !continues_answer
            && (place.is_in_prompt || place.is_in_menu)
    }

    fn is_harmless(
        &self,
        token: &ProseToken<'_>,
        place: &TokenPlace,
        reading: Leniency,
        matched: usize,
    ) -> bool {
        if token.is_symbol() {
            return self.decoration.is_own(token);
        }
        // After "not prime", one more "prime" is a second answer.
        if self.decoration.vocabulary.is_label(&token.value) && !place.is_in_prompt {
            let is_spare = match self.decoration.own_words {
                Some(_) => self.decoration.spare_labels.contains(&token.value),
                None => matched < self.answer.len(),
            };
            return reading > Leniency::Bare && is_spare;
        }
        let is_from_input = || {
            self.input
                .binary_search_by(|own| own.value.cmp(&token.value))
                .is_ok()
        };
        // With no runs to learn from, a word of the input may be a second answer.
        let is_doubtful = self.decoration.own_words.is_none() && is_from_input();
        reading > Leniency::Bare && self.decoration.is_own(token) && !is_doubtful
    }

    fn is_next(&self, matched: usize, found: &ProseToken<'_>) -> bool {
        let answers = std::iter::once(&self.answer).chain(&self.variants);
        matched < self.answer.len()
            && answers
                .filter_map(|answer| answer.get(matched))
                .any(|wanted| self.fits(wanted, found))
    }

    fn fits(&self, wanted: &ProseToken<'_>, found: &ProseToken<'_>) -> bool {
        let (Meaning::Number(value), Meaning::Number(other)) = (&wanted.value, &found.value) else {
            return wanted.value == found.value;
        };
        // In a time or a code such as `007`, the zeros are part of the answer.
        let is_code = wanted.text.len() > 1
            && wanted.text.starts_with('0')
            && wanted.text.bytes().all(|byte| byte.is_ascii_digit());
        if is_code {
            return wanted.text == found.text;
        }
        value == other
            || is_close(
                self.rules,
                wanted.text.replace(',', ".").as_bytes(),
                other.as_bytes(),
            ) == Some(true)
    }

    /// The word that denies or doubts the last of these `tokens`, as in "not prime" or "7 or 8".
    fn qualifier<'t>(
        &self,
        tokens: &'t [ProseToken<'t>],
        next: Option<&'t ProseToken<'t>>,
        matched: usize,
    ) -> Option<&'t ProseToken<'t>> {
        let (token, earlier) = tokens.split_last()?;
        let is_near = |other: &&ProseToken<'_>| {
            other.line == token.line && (other.word().is_some() || other.is_one_of("'’"))
        };
        let reach = if token.is_number() { 2 } else { NEGATION_REACH };
        let before: Vec<&ProseToken<'_>> = earlier
            .iter()
            .rev()
            .take_while(is_near)
            .take(reach)
            .collect();
        let is_alternative = |other: &&ProseToken<'_>| {
            other
                .word()
                .is_some_and(|word| ALTERNATIVES.contains(&word))
        };
        let after = next
            .filter(is_near)
            .filter(|next| !self.is_next(matched + 1, next));
        let alternative = before
            .first()
            .copied()
            .into_iter()
            .chain(after)
            .find(is_alternative);
        // In Portuguese, "no" means "in the", and so comes before labels and numbers.
        let denies = |&(distance, other): &(usize, &&ProseToken<'_>)| {
            is_negation(other)
                && (other.word() != Some("no") || (distance == 0 && !token.is_number()))
        };
        alternative.or(before
            .iter()
            .enumerate()
            .find(denies)
            .map(|(_, &negation)| negation))
    }
}
