//! Writing text that matches a pattern and has a given length.

use super::builder::{Builder, Built, MAX_EARLIER, Model};
use super::context::Quantity;
use super::distribution::Span;
use super::plan::Pick;
use crate::input::read;
use crate::spec::expr::Value;
use crate::spec::format::{Format, Kind, NodeId, UNBOUNDED};
use crate::support::text::quote;

/// The longest text with no `length`. Programs are seldom written for longer.
const USUAL_LENGTH: u64 = 20;
const TRIES: usize = 24;

/// The fewest and most characters that a pattern matches.
#[derive(Clone, Copy)]
struct Lengths {
    least: u64,
    most: u64,
}

impl Lengths {
    fn of(format: &Format, node: NodeId) -> Self {
        let parts = || format.parts(node).map(|part| Self::of(format, part));
        match &format.nodes[node].kind {
            Kind::Literal(bytes) => {
                Self::exactly(String::from_utf8_lossy(bytes).chars().count() as u64)
            }
            Kind::Class(_) => Self::exactly(1),
            Kind::Choice(_) => Self {
                least: parts().map(|part| part.least).min().unwrap_or(0),
                most: parts().map(|part| part.most).max().unwrap_or(0),
            },
            &Kind::Repeat { pattern, min, max } => {
                let each = Self::of(format, pattern);
                Self {
                    least: each.least.saturating_mul(min),
                    most: each.most.saturating_mul(max),
                }
            }
            _ => parts().fold(Self::exactly(0), |all, part| Self {
                least: all.least.saturating_add(part.least),
                most: all.most.saturating_add(part.most),
            }),
        }
    }

    fn exactly(length: u64) -> Self {
        Self {
            least: length,
            most: length,
        }
    }
}

impl Builder<'_> {
    pub(super) fn text(&mut self, node: NodeId, pattern: NodeId, model: Model<'_>) -> Built {
        let allowed = self.context.length(node);
        if let Some(text) = self.kept_text(node, allowed, model)? {
            self.out.extend(text);
            return Ok(());
        }
        let format = self.format;
        let possible = Lengths::of(format, pattern);
        let least = allowed.least.max(possible.least);
        let most = allowed.most.unwrap_or(UNBOUNDED).min(possible.most);
        // With no key to meet, each of a few keywords is as likely as another.
        let is_any_length_fine = allowed.most.is_none()
            && least == possible.least
            && matches!(format.nodes[pattern].kind, Kind::Choice(_));
        // A run of one class always matches; anything else may be read back differently.
        let is_sure = format.subtree(pattern).nth(2).is_none();

        if let Some(earlier) = self.choices.repeated(&self.earlier_texts)
            && (least..=most).contains(&(String::from_utf8_lossy(earlier).chars().count() as u64))
            && read::matched_length(format, pattern, earlier) == Some(earlier.len())
        {
            self.out.extend(earlier);
            return Ok(());
        }

        let start = self.out.len();
        let tries = if least <= most { TRIES } else { 0 };
        for _ in 0..tries {
            let length = match allowed.most {
                Some(_) => self.size_within_budget(node, least, most),
                None => self.usual_length(least, most),
            };
            let length = if is_any_length_fine {
                None
            } else {
                Some(length)
            };
            if self.spell(pattern, length).is_some() {
                let text = &self.out[start..];
                if is_sure || read::matched_length(format, pattern, text) == Some(text.len()) {
                    if self.choices.repeats && self.earlier_texts.len() < MAX_EARLIER {
                        self.earlier_texts.push(text.to_vec());
                    }
                    return Ok(());
                }
            }
            self.out.truncate(start);
            if self.choices.is_plain() {
                self.choices.failures = 1;
            }
        }
        Err(format!(
            "no text of a fitting length matches {}",
            quote(format.written(node))
        ))
    }

    /// The text that the model or a key gives, if one does.
    fn kept_text(
        &mut self,
        node: NodeId,
        allowed: Quantity,
        model: Model<'_>,
    ) -> Built<Option<Vec<u8>>> {
        let old = model.map(|model| model.text());
        if model.is_some_and(|model| self.is_forced(model)) {
            return Ok(old.map(Vec::from));
        }
        let old_value = old.as_deref().map(|text| Value::Text(text.into()));
        if let Some(Value::Text(text)) = self.dictated(node, old_value.as_ref())? {
            return Ok(Some(text.to_vec()));
        }
        Ok(old.and_then(|text| resized(&text, allowed)))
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
        match &self.format.nodes[node].kind {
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
        let Lengths { least, most } = Lengths::of(self.format, node);
        least + self.choices.up_to((most - least).min(USUAL_LENGTH))
    }

    fn spell_choice(
        &mut self,
        node: NodeId,
        alternatives: &[NodeId],
        length: Option<u64>,
    ) -> Option<()> {
        let fits = |alternative: &NodeId| {
            let Lengths { least, most } = Lengths::of(self.format, *alternative);
            length.is_none_or(|length| (least..=most).contains(&length))
        };
        let fitting: Vec<NodeId> = alternatives.iter().copied().filter(fits).collect();
        let chosen = self
            .choices
            .alternative(node, fitting.len(), self.context.later_items(node));
        self.spell(*fitting.get(chosen)?, length)
    }

    /// Shares `left` characters out, so that each part leaves the later ones a length they can have.
    fn spell_sequence(&mut self, parts: &[NodeId], mut left: u64) -> Option<()> {
        let lengths: Vec<Lengths> = parts
            .iter()
            .map(|&part| Lengths::of(self.format, part))
            .collect();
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
        if matches!(self.format.nodes[pattern].kind, Kind::Class(_)) {
            return self.spell_run(pattern, left);
        }
        let each = Lengths::of(self.format, pattern);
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
        let alphabet = &self.context.analysis.places[class].alphabet;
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
            self.out
                .extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
        Some(())
    }
}

/// `text`, cut short or lengthened with its own last character to fit. `None` if it is empty.
fn resized(text: &[u8], allowed: Quantity) -> Option<Vec<u8>> {
    let mut characters: Vec<char> = str::from_utf8(text).ok()?.chars().collect();
    let last = *characters.last()?;
    let length = (characters.len() as u64).min(allowed.most.unwrap_or(UNBOUNDED));
    characters.resize(length.max(allowed.least) as usize, last);
    Some(String::from_iter(characters).into_bytes())
}
