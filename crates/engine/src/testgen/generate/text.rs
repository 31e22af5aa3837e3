//! Writing a text that meets its keys.
//!
//! The [`Speller`] makes up a match of a pattern that has a given length. The [`TextWriter`] asks it
//! for one unless a draft or a key gives the text, and then changes characters until the clauses
//! that look inside the text hold, as they must for a palindrome.

use std::ops::Range;

use support::text::{is_continuation, quote};

use super::Spread;
use super::analysis::Analysis;
use super::asserts::as_element;
use super::choices::{Choices, TRIES};
use super::context::{Context, Forecast};
use super::decisions::forced_value;
use super::distribution::ValueSpan;
use super::growth::NestRoom;
use super::steering::{for_each_case, open_conditions};
use super::window::Quantity;
use super::{DeadEnd, Pick, budget};
use crate::input::read;
use crate::spec::expr::{Comparison, Expr, Operator, Value};
use crate::spec::format::{Format, Kind, NodeId, Variable};
use crate::testgen::characters;

/// The longest text with no `length`. Programs are seldom written for longer.
const USUAL_LENGTH: u64 = 20;
/// How many of the `words` are tried for one that fits.
const WORD_DRAWS: u64 = 8;
/// How often the clauses are gone through, since one edit may break another case.
const CLAUSE_PASSES: usize = 40;

pub(super) fn characters_in(text: &[u8]) -> u64 {
    text.iter().filter(|&&byte| !is_continuation(byte)).count() as u64
}

/// Whether all of `text` matches the pattern of the text at `node`.
fn is_match(format: &Format, node: NodeId, text: &[u8]) -> bool {
    read::matched_length(format, node + 1, text) == Some(text.len())
}

/// Writes the text at `node`.
pub(super) struct TextWriter<'w> {
    pub context: &'w Context<'w>,
    pub node: NodeId,
    pub choices: &'w mut Choices,
    pub out: &'w mut Vec<u8>,
    /// The room in the nest that is being made up around the text, if one is.
    pub room: Option<NestRoom<'w>>,
}

impl TextWriter<'_> {
    /// Writes the allowed text that is nearest to the `old` one, or a new one.
    pub(super) fn write(&mut self, old: Option<&[u8]>) -> Result<(), DeadEnd> {
        let start = self.out.len();
        let allowed = self.context.length(self.node);
        let old_value = old.map(|text| Value::Text(text.into()));
        let forced = forced_value(self.context, self.choices, self.node, old_value.as_ref())?;
        if let Some(Value::Text(text)) = forced {
            self.out.extend_from_slice(&text);
        } else if let Some(text) = old.and_then(|text| resized(text, allowed)) {
            self.out.extend(text);
        } else {
            self.write_new(allowed)?;
        }
        if !self.context.facts(self.node).clauses.is_empty() {
            self.satisfy_clauses(start);
        }
        Ok(())
    }

    fn write_new(&mut self, allowed: Quantity) -> Result<(), DeadEnd> {
        let Self { context, node, .. } = *self;
        if let Some(earlier) = self.choices.repeated_text()
            && allowed.allows(characters_in(&earlier))
            && is_match(context.format, node, &earlier)
        {
            self.out.extend_from_slice(&earlier);
            return Ok(());
        }
        let start = self.out.len();
        let mut affordable = budget::affordable_text(context, self.choices, node);
        if let Some(room) = &self.room {
            room.narrow_text(node, &mut affordable);
        }
        let memory = context.unique_memory(node);
        let is_new = |word: &[u8]| context.is_new(memory, || Value::Text(word.into()));
        let mut speller = Speller {
            analysis: context.analysis,
            choices: self.choices,
            out: self.out,
            later: context.later_items(node),
        };
        if speller.text(node, affordable, is_new).is_none() {
            let pattern = quote(context.format.written(node));
            return Err(DeadEnd(format!(
                "no text of a fitting length matches {pattern}"
            )));
        }
        self.choices.offer_text_to_repeat(&self.out[start..]);
        Ok(())
    }

    /// Edits the text that has just been written from `start`, until its clauses hold.
    fn satisfy_clauses(&mut self, start: usize) {
        let Self { context, node, .. } = *self;
        let alphabet = context.analysis.characters_in(node);
        let alphabet: Vec<char> = alphabet.filter(char::is_ascii).collect();
        let mut text = String::from_utf8_lossy(&self.out[start..]).into_owned();
        for _ in 0..CLAUSE_PASSES {
            let edits = edits_for_clauses(context, node, &Value::Text(text.as_bytes().into()));
            if edits.is_empty() {
                break;
            }
            let mut characters: Vec<char> = text.chars().collect();
            for edit in edits {
                self.apply(edit, &mut characters, &alphabet);
            }
            let edited = String::from_iter(characters);
            if is_match(context.format, node, edited.as_bytes()) {
                text = edited;
            }
        }
        self.out.truncate(start);
        self.out.extend(text.bytes());
    }

    fn apply(&mut self, edit: CharacterEdit, text: &mut [char], alphabet: &[char]) -> Option<()> {
        let mut below = |count: usize| self.choices.position(count);
        match edit {
            CharacterEdit::Set(piece, wanted) => text.get_mut(piece)?.copy_from_slice(&wanted),
            CharacterEdit::Redraw(pieces) => {
                let piece = &pieces[below(pieces.len())?];
                *text.get_mut(piece.start + below(piece.len())?)? =
                    alphabet[below(alphabet.len())?];
            }
        }
        Some(())
    }
}

/// `text`, cut short or lengthened with its own last character to fit, or `None` if it is empty.
fn resized(text: &[u8], allowed: Quantity) -> Option<Vec<u8>> {
    let mut characters: Vec<char> = str::from_utf8(text).ok()?.chars().collect();
    let last = *characters.last()?;
    let length = (characters.len() as u64).min(allowed.most);
    characters.resize(length.max(allowed.least) as usize, last);
    Some(String::from_iter(characters).into_bytes())
}

/// An edit of a text, at positions that count from 0.
enum CharacterEdit {
    Set(Range<usize>, Vec<char>),
    /// One character of one of these pieces is drawn again.
    Redraw(Vec<Range<usize>>),
}

/// An edit for each case of a clause that `text` breaks.
fn edits_for_clauses(context: &Context<'_>, here: NodeId, text: &Value) -> Vec<CharacterEdit> {
    let mut edits = Vec::new();
    for clause in &context.facts(here).clauses {
        let mut forecast = context.forecast_of(clause, here);
        forecast.text = Some(text);
        for_each_case(clause, &forecast, &mut || {
            if open_conditions(clause, &forecast).next().is_none() {
                let copy = clause
                    .conditions
                    .last()
                    .and_then(|last| copy(last, &forecast));
                let pieces = clause.parts().filter_map(|part| piece(part, &forecast));
                edits.push(copy.unwrap_or_else(|| CharacterEdit::Redraw(pieces.collect())));
            }
        });
    }
    edits
}

/// The edit that makes `piece == other` hold. Of two pieces, the later takes after the earlier.
fn copy(condition: &Expr<Variable>, forecast: &Forecast<'_>) -> Option<CharacterEdit> {
    if condition.operator() != Some(Operator::Compare(Comparison::Equal)) {
        return None;
    }
    let sides = condition.operands();
    let pieces = (0..2).filter_map(|side| Some((side, piece(&sides[side], forecast)?)));
    let (side, piece) = pieces.max_by_key(|(_, piece)| piece.start)?;
    let Value::Text(wanted) = sides[1 - side].value(forecast).ok()? else {
        return None;
    };
    let wanted = characters(&wanted);
    (wanted.len() == piece.len()).then_some(CharacterEdit::Set(piece, wanted))
}

/// Where `expr` lies in the text that is being written, if it is a character or a slice of it.
fn piece(expr: &Expr<Variable>, forecast: &Forecast<'_>) -> Option<Range<usize>> {
    let Forecast { context, here, .. } = *forecast;
    if !context.analysis.is_piece_of(here, expr) {
        return None;
    }
    let operands = expr.operands();
    if let Some((series, indices)) = as_element(&operands[0]) {
        let indices: Result<Vec<i64>, _> =
            indices.iter().map(|index| index.index(forecast)).collect();
        if !context.is_next(here, series, &indices.ok()?) {
            return None;
        }
    }
    let position = operands[1].index(forecast).ok()?;
    let start = usize::try_from(position).ok()?.checked_sub(1)?;
    let Value::Text(piece) = expr.value(forecast).ok()? else {
        return None;
    };
    Some(start..start + String::from_utf8_lossy(&piece).chars().count())
}

/// Makes up texts that match a pattern and have a given length.
pub(super) struct Speller<'s> {
    pub analysis: &'s Analysis<'s>,
    pub choices: &'s mut Choices,
    pub out: &'s mut Vec<u8>,
    /// How many items of the text's list come after this one.
    pub later: u64,
}

impl<'s> Speller<'s> {
    /// Writes the text at `node`. A word of the spec's is taken only if it `is_new`.
    pub(super) fn text(
        &mut self,
        node: NodeId,
        allowed: Quantity,
        is_new: impl Fn(&[u8]) -> bool,
    ) -> Option<()> {
        let facts = &self.analysis.facts[node];
        let fits = |word: &[u8]| allowed.allows(characters_in(word)) && is_new(word);
        let interesting = self.choices.interesting_text(&facts.interesting_texts);
        let whole = interesting
            .copied()
            .filter(|word| fits(word) && is_match(self.analysis.format, node, word));
        if let Some(word) = whole.or_else(|| self.word(node, fits)) {
            self.out.extend_from_slice(word);
            return Some(());
        }
        let start = self.out.len();
        self.made_up(node, allowed)?;
        if let Some(piece) = interesting {
            self.overlay(node, start, piece);
        }
        Some(())
    }

    fn lengths(&self, node: NodeId) -> Quantity {
        self.analysis.facts[node].lengths
    }

    /// One of the text's `words` that `fits`. They are no constraint, so they give way to those
    /// that are.
    fn word(&mut self, node: NodeId, fits: impl Fn(&[u8]) -> bool) -> Option<&'s [u8]> {
        let words = self.analysis.facts[node].words;
        if words.is_empty() || self.choices.failures >= TRIES / 2 {
            return None;
        }
        let liked = &words[self.choices.alternative(node, words.len(), self.later)];
        let others = (1..WORD_DRAWS).map(|_| self.choices.choose(words));
        let drawn = [liked].into_iter().chain(others);
        drawn
            .map(|word| word.value.as_bytes())
            .find(|word| fits(word))
    }

    /// Writes `piece` over a part of the text that begins at `start`, if that leaves it a match.
    fn overlay(&mut self, node: NodeId, start: usize, piece: &[u8]) {
        let mut text = self.out[start..].to_vec();
        let Some(spare) = text.len().checked_sub(piece.len()) else {
            return;
        };
        let anywhere = self.choices.up_to(spare as u64) as usize;
        let at = *self.choices.choose(&[0, spare, anywhere, anywhere]);
        text[at..at + piece.len()].copy_from_slice(piece);
        let is_as_long = characters_in(&text) == characters_in(&self.out[start..]);
        if is_as_long
            && str::from_utf8(&text).is_ok()
            && is_match(self.analysis.format, node, &text)
        {
            self.out[start..].copy_from_slice(&text);
        }
    }

    fn made_up(&mut self, node: NodeId, allowed: Quantity) -> Option<()> {
        let format = self.analysis.format;
        let pattern = node + 1;
        let possible = self.lengths(pattern);
        let Quantity { least, most } = allowed.intersection(possible);
        // With no key to meet, each of a few keywords is as likely as another.
        let is_any_length_fine = allowed.limit().is_none()
            && least == possible.least
            && matches!(format.nodes[pattern].kind, Kind::Choice(_));

        let start = self.out.len();
        let tries = if least <= most { TRIES } else { 0 };
        for _ in 0..tries {
            let length = match allowed.limit() {
                Some(_) => self.choices.size(least, most),
                None => self.usual_length(least, most),
            };
            let length = (!is_any_length_fine).then_some(length);
            if self.spell(pattern, length).is_some()
                && (self.analysis.facts[node].is_plain_text
                    || is_match(self.analysis.format, node, &self.out[start..]))
            {
                return Some(());
            }
            self.out.truncate(start);
            if self.choices.is_plain() {
                self.choices.failures = 1;
            }
        }
        None
    }

    /// A length for a text that no `length` bounds from above.
    fn usual_length(&mut self, least: u64, most: u64) -> u64 {
        let usual = least.saturating_add(USUAL_LENGTH);
        if most <= usual && self.choices.is_random {
            least + self.choices.up_to(most - least)
        } else if self.choices.plan.pick == Pick::Greatest {
            least + self.choices.up_to(USUAL_LENGTH)
        } else {
            self.choices.size(least, most.min(usual))
        }
    }

    /// Writes a match of `length` characters, or of any small length.
    fn spell(&mut self, node: NodeId, length: Option<u64>) -> Option<()> {
        match &self.analysis.format.nodes[node].kind {
            Kind::Literal(bytes) => {
                self.out.extend_from_slice(bytes);
                Some(())
            }
            Kind::Class(_) => self.spell_run(node, 1),
            Kind::Choice(alternatives) => self.spell_choice(node, alternatives, length),
            Kind::Sequence(parts) => {
                let length = length.unwrap_or_else(|| self.small_length(node));
                self.spell_sequence(parts, length)
            }
            &Kind::Repeat { pattern, min, max } => {
                let length = length.unwrap_or_else(|| self.small_length(node));
                self.spell_repeat(pattern, min, max, length)
            }
            _ => Some(()),
        }
    }

    fn small_length(&mut self, node: NodeId) -> u64 {
        let Quantity { least, most } = self.lengths(node);
        least + self.choices.up_to((most - least).min(USUAL_LENGTH))
    }

    fn spell_choice(
        &mut self,
        node: NodeId,
        alternatives: &[NodeId],
        length: Option<u64>,
    ) -> Option<()> {
        let fits = |&part: &NodeId| length.is_none_or(|length| self.lengths(part).allows(length));
        let fitting: Vec<NodeId> = alternatives.iter().copied().filter(fits).collect();
        let chosen = self.choices.alternative(node, fitting.len(), self.later);
        self.spell(*fitting.get(chosen)?, length)
    }

    /// Shares `left` characters out, so that each part leaves the later ones a length they can have.
    fn spell_sequence(&mut self, parts: &[NodeId], mut left: u64) -> Option<()> {
        let lengths: Vec<Quantity> = parts.iter().map(|&part| self.lengths(part)).collect();
        let mut later_least: u128 = lengths.iter().map(|own| u128::from(own.least)).sum();
        let mut later_most: u128 = lengths.iter().map(|own| u128::from(own.most)).sum();
        for (&part, own) in parts.iter().zip(&lengths) {
            later_least -= u128::from(own.least);
            later_most -= u128::from(own.most);
            let must_take = u128::from(left).saturating_sub(later_most) as u64;
            let may_take = u128::from(left).checked_sub(later_least)? as u64;
            let Quantity { least, most } = own.intersection(Quantity::new(must_take, may_take));
            let length = least + self.choices.up_to(most.checked_sub(least)?);
            self.spell(part, Some(length))?;
            left -= length;
        }
        Some(())
    }

    fn spell_repeat(&mut self, pattern: NodeId, min: u64, max: u64, mut left: u64) -> Option<()> {
        if matches!(self.analysis.format.nodes[pattern].kind, Kind::Class(_)) {
            return self.spell_run(pattern, left);
        }
        let each = self.lengths(pattern);
        for done in 0..max {
            if left == 0 && done >= min {
                break;
            }
            let still_due = min.saturating_sub(done + 1);
            let room = left.checked_sub(each.least.saturating_mul(still_due))?;
            let slack = each.most.min(room).checked_sub(each.least)?;
            let mut length = each.least + self.choices.up_to(slack.min(8));
            // What is left must be nothing, or enough for one more.
            let must_be_last = left - length < each.least || done + 1 == max;
            if must_be_last && left <= each.most {
                length = left;
            }
            self.spell(pattern, Some(length))?;
            left -= length;
        }
        (left == 0).then_some(())
    }

    fn spell_run(&mut self, class: NodeId, length: u64) -> Option<()> {
        let alphabet = &self.analysis.facts[class].alphabet;
        let characters = if self.choices.allows_accents || alphabet.ascii == 0 {
            &alphabet.characters[..]
        } else {
            &alphabet.characters[..alphabet.ascii]
        };
        if characters.is_empty() {
            return None;
        }
        let mut span = ValueSpan::positions(characters.len());
        if self.choices.plan.spread == Spread::Sprinkled {
            let space = characters.iter().position(|&own| own == ' ');
            span.interesting = space.map(|position| [position as i64].into());
        }
        // A piece that comes again and again is what trips a search for one text in another.
        let periods = [1, 2, 2, 3, 4, 7];
        let period = match self.choices.repeated(periods.len()) {
            Some(position) if length > 3 => periods[position],
            _ => 0,
        };
        let piece: Vec<usize> = (0..period)
            .map(|_| self.choices.character(class, &span, length))
            .collect();
        for later in (0..length).rev() {
            let position = if piece.is_empty() || self.choices.one_in(length) {
                self.choices.character(class, &span, later)
            } else {
                piece[later as usize % piece.len()]
            };
            let character = characters[position];
            match u8::try_from(character) {
                Ok(byte) if byte.is_ascii() => self.out.push(byte),
                _ => self.out.extend(character.encode_utf8(&mut [0; 4]).bytes()),
            }
        }
        Some(())
    }
}
