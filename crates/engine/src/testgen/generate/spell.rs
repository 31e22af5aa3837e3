//! Making up a text that matches a pattern and has a given length.

use support::text::is_continuation;

use super::analysis::{Analysis, Lengths};
use super::choices::{Choices, TRIES};
use super::context::Quantity;
use super::distribution::Span;
use super::plan::Pick;
use crate::input::read;
use crate::spec::format::{Kind, NodeId, UNBOUNDED};

/// The longest text with no `length`. Programs are seldom written for longer.
const USUAL_LENGTH: u64 = 20;
/// How many of the `words` are tried for one that fits.
const WORD_DRAWS: u64 = 8;

pub(super) struct Speller<'s> {
    pub analysis: &'s Analysis<'s>,
    pub choices: &'s mut Choices,
    pub out: &'s mut Vec<u8>,
    /// How many items of its list come after this one.
    pub later: u64,
}

pub(super) fn characters_in(text: &[u8]) -> u64 {
    text.iter().filter(|&&byte| !is_continuation(byte)).count() as u64
}

impl<'s> Speller<'s> {
    /// Writes the text at `node`. A word of the spec's is taken only if it `is_new`.
    pub(super) fn text(
        &mut self,
        node: NodeId,
        allowed: Quantity,
        is_new: impl Fn(&[u8]) -> bool,
    ) -> Option<()> {
        let place = &self.analysis.places[node];
        let fits = |word: &[u8]| allowed.allows(characters_in(word)) && is_new(word);
        let interesting = self.choices.interesting_text(&place.interesting_texts);
        let whole = interesting
            .copied()
            .filter(|word| fits(word) && self.matches(node, word));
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

    pub(super) fn matches(&self, node: NodeId, text: &[u8]) -> bool {
        read::matched_length(self.analysis.format, node + 1, text) == Some(text.len())
    }

    fn lengths(&self, node: NodeId) -> Lengths {
        self.analysis.places[node].lengths
    }

    /// One of its `words` that `fits`. They are no constraint, so they give way to those that are.
    fn word(&mut self, node: NodeId, fits: impl Fn(&[u8]) -> bool) -> Option<&'s [u8]> {
        let words = self.analysis.places[node].words;
        if words.is_empty() || self.choices.failures >= TRIES / 2 {
            return None;
        }
        let liked = self.choices.alternative(node, words.len(), self.later);
        let others = (1..WORD_DRAWS).map(|_| self.choices.up_to(words.len() as u64 - 1) as usize);
        let mut drawn = [liked]
            .into_iter()
            .chain(others)
            .map(|at| words[at].value.as_bytes());
        drawn.find(|word| fits(word))
    }

    /// Writes `piece` over a part of the text that begins at `start`, if that leaves it a match.
    fn overlay(&mut self, node: NodeId, start: usize, piece: &[u8]) {
        let mut text = self.out[start..].to_vec();
        let Some(spare) = text.len().checked_sub(piece.len()) else {
            return;
        };
        let anywhere = self.choices.up_to(spare as u64) as usize;
        let at = [0, spare, anywhere, anywhere][self.choices.up_to(3) as usize];
        text[at..at + piece.len()].copy_from_slice(piece);
        let is_as_long = characters_in(&text) == characters_in(&self.out[start..]);
        if is_as_long && str::from_utf8(&text).is_ok() && self.matches(node, &text) {
            self.out[start..].copy_from_slice(&text);
        }
    }

    fn made_up(&mut self, node: NodeId, allowed: Quantity) -> Option<()> {
        let format = self.analysis.format;
        let pattern = node + 1;
        let possible = self.lengths(pattern);
        let least = allowed.least.max(possible.least);
        let most = allowed.most.unwrap_or(UNBOUNDED).min(possible.most);
        // With no key to meet, each of a few keywords is as likely as another.
        let is_any_length_fine = allowed.most.is_none()
            && least == possible.least
            && matches!(format.nodes[pattern].kind, Kind::Choice(_));

        let start = self.out.len();
        let tries = if least <= most { TRIES } else { 0 };
        for _ in 0..tries {
            let length = match allowed.most {
                Some(_) => self.choices.size(least, most),
                None => self.usual_length(least, most),
            };
            if self
                .spell(pattern, Some(length).filter(|_| !is_any_length_fine))
                .is_some()
                && (self.analysis.places[node].is_plain_text
                    || self.matches(node, &self.out[start..]))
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
        if most <= usual && self.choices.is_random() {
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
        let Lengths { least, most } = self.lengths(node);
        least + self.choices.up_to((most - least).min(USUAL_LENGTH))
    }

    fn spell_choice(
        &mut self,
        node: NodeId,
        alternatives: &[NodeId],
        length: Option<u64>,
    ) -> Option<()> {
        let fits = |alternative: &NodeId| {
            let Lengths { least, most } = self.lengths(*alternative);
            length.is_none_or(|length| (least..=most).contains(&length))
        };
        let fitting: Vec<NodeId> = alternatives.iter().copied().filter(fits).collect();
        let chosen = self.choices.alternative(node, fitting.len(), self.later);
        self.spell(*fitting.get(chosen)?, length)
    }

    /// Shares `left` characters out, so that each part leaves the later ones a length they can have.
    fn spell_sequence(&mut self, parts: &[NodeId], mut left: u64) -> Option<()> {
        let lengths: Vec<Lengths> = parts.iter().map(|&part| self.lengths(part)).collect();
        let mut later_least: u128 = lengths.iter().map(|own| u128::from(own.least)).sum();
        let mut later_most: u128 = lengths.iter().map(|own| u128::from(own.most)).sum();
        for (&part, own) in parts.iter().zip(&lengths) {
            later_least -= u128::from(own.least);
            later_most -= u128::from(own.most);
            let least = own
                .least
                .max(u128::from(left).saturating_sub(later_most) as u64);
            let most = own
                .most
                .min(u128::from(left).checked_sub(later_least)? as u64);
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
        let alphabet = &self.analysis.places[class].alphabet;
        let characters = if self.choices.allows_accents || alphabet.ascii == 0 {
            &alphabet.characters[..]
        } else {
            &alphabet.characters[..alphabet.ascii]
        };
        if characters.is_empty() {
            return None;
        }
        let span = Span::positions(characters.len());
        // A piece that comes again and again is what trips a search for one text in another.
        let period = self
            .choices
            .repeated(&[1, 2, 2, 3, 4, 7])
            .filter(|_| length > 3);
        let piece = period.map_or(0..0, |&period| 0..period);
        let piece: Vec<usize> = piece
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
