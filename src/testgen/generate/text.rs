//! Writing text that matches a pattern and has a given length.

use super::Pick;
use super::builder::{Builder, Written};
use super::distribution::Span;
use super::narrow::Window;
use crate::input::read;
use crate::spec::expr::{Comparison, Value};
use crate::spec::format::{Format, Kind, NodeId, UNBOUNDED};
use crate::support::text::quote;

/// The longest text with no `length`. Programs are seldom written for longer.
const USUAL_LENGTH: u64 = 20;
const TRIES: usize = 24;

/// The fewest and most characters that a pattern matches.
fn lengths(format: &Format, node: NodeId) -> (u64, u64) {
    let parts = || format.parts(node).map(|part| lengths(format, part));
    match &format.nodes[node].kind {
        Kind::Literal(bytes) => [String::from_utf8_lossy(bytes).chars().count() as u64; 2].into(),
        Kind::Class(_) => (1, 1),
        Kind::Choice(_) => parts().fold((UNBOUNDED, 0), |all, part| {
            (all.0.min(part.0), all.1.max(part.1))
        }),
        &Kind::Repeat { pattern, min, max } => {
            let (least, most) = lengths(format, pattern);
            (least.saturating_mul(min), most.saturating_mul(max))
        }
        _ => parts().fold((0, 0), |all, part| {
            (all.0.saturating_add(part.0), all.1.saturating_add(part.1))
        }),
    }
}

impl Builder<'_> {
    /// Keeps the lengths that the `length` keys around `node` allow.
    pub(super) fn narrow_by_length(&self, node: NodeId, window: &mut Window) {
        let (least, most) = self.quantity(node, |rule| &rule.length);
        window.keep(Comparison::AtLeast, &least.into());
        window.keep(Comparison::AtMost, &most.unwrap_or(UNBOUNDED).into());
    }

    pub(super) fn text(
        &mut self,
        node: NodeId,
        pattern: NodeId,
        followed: Option<usize>,
    ) -> Written {
        let old = self.followed_text(followed);
        let (least, most) = self.quantity(node, |rule| &rule.length);
        let kept = match old {
            Some((text, true)) => Some(text.to_vec()),
            _ => {
                match self.dictated(node, old.map(|(text, _)| Value::Text(text.into())).as_ref())? {
                    Some(Value::Text(text)) => Some(text.to_vec()),
                    _ => old
                        .filter(|(text, _)| !text.is_empty())
                        .and_then(|(text, _)| resized(text, least, most)),
                }
            }
        };
        if let Some(text) = kept {
            self.out.extend(text);
            return Ok(());
        }

        let (shortest, longest) = lengths(self.format, pattern);
        let least = least.max(shortest);
        let usual = least.saturating_add(USUAL_LENGTH);
        let start = self.out.len();
        // A run of one class always matches; anything else may be read back differently.
        let is_sure = self.format.subtree(pattern).len() <= 2;
        for _ in 0..TRIES {
            let length = match most {
                _ if least > most.unwrap_or(UNBOUNDED).min(longest) => break,
                Some(most) => self.pick_within_budget(node, least, most.min(longest)),
                None if longest <= usual && self.guide.is_none() => {
                    least + self.rng.up_to(longest - least)
                }
                None if self.plan.pick == Pick::Greatest => least + self.rng.up_to(USUAL_LENGTH),
                None => self.pick_size(least, longest.min(usual)),
            };
            // With no key to meet, each of a few keywords is as likely as another.
            let length = Some(length).filter(|_| {
                most.is_some()
                    || least > shortest
                    || !matches!(self.format.nodes[pattern].kind, Kind::Choice(_))
            });
            if self.spell(pattern, length).is_some()
                && (is_sure
                    || read::matched_length(self.format, pattern, &self.out[start..])
                        == Some(self.out.len() - start))
            {
                return Ok(());
            }
            self.out.truncate(start);
            self.failures += u64::from(self.failures == 0 && self.guide.is_some());
        }
        Err(format!(
            "no text of a fitting length matches {}",
            quote(self.format.written(node))
        ))
    }

    /// Writes a match of `length` characters, or of any small length.
    fn spell(&mut self, node: NodeId, length: Option<u64>) -> Option<()> {
        let format = self.format;
        let (least, most) = lengths(format, node);
        match &format.nodes[node].kind {
            Kind::Literal(bytes) => self.out.extend_from_slice(bytes),
            Kind::Class(_) => self.spell_run(node, 1)?,
            Kind::Choice(alternatives) => {
                let fits = |alternative: &NodeId| {
                    let (least, most) = lengths(format, *alternative);
                    length.is_none_or(|length| (least..=most).contains(&length))
                };
                let fitting: Vec<NodeId> = alternatives.iter().copied().filter(fits).collect();
                let chosen = if fitting.is_empty() || self.guide.is_some() {
                    0
                } else {
                    self.pick(node, &Span::positions(fitting.len()))
                };
                self.spell(*fitting.get(chosen as usize)?, length)?;
            }
            Kind::Sequence(parts) => {
                let mut left = length
                    .unwrap_or_else(|| least + self.rng.up_to((most - least).min(USUAL_LENGTH)));
                let (mut later_least, mut later_most) = (
                    least,
                    parts
                        .iter()
                        .map(|&part| u128::from(lengths(format, part).1))
                        .sum::<u128>(),
                );
                for &part in parts {
                    let (own_least, own_most) = lengths(format, part);
                    (later_least, later_most) =
                        (later_least - own_least, later_most - u128::from(own_most));
                    let fewest = own_least.max(u128::from(left).saturating_sub(later_most) as u64);
                    let own = fewest
                        + self.rng.up_to(
                            own_most
                                .min(left.checked_sub(later_least)?)
                                .checked_sub(fewest)?,
                        );
                    self.spell(part, Some(own))?;
                    left -= own;
                }
            }
            &Kind::Repeat { pattern, min, max } => {
                let mut left = length
                    .unwrap_or_else(|| least + self.rng.up_to((most - least).min(USUAL_LENGTH)));
                if matches!(format.nodes[pattern].kind, Kind::Class(_)) {
                    return self.spell_run(pattern, left);
                }
                let (each_least, each_most) = lengths(format, pattern);
                for done in 0..max {
                    if left == 0 && done >= min {
                        break;
                    }
                    let room =
                        left.checked_sub(each_least.saturating_mul(min.saturating_sub(done + 1)))?;
                    let own = each_least
                        + self
                            .rng
                            .up_to(each_most.min(room).checked_sub(each_least)?.min(8));
                    // What is left must be nothing, or enough for one more.
                    let own = if (left - own < each_least || done + 1 == max) && left <= each_most {
                        left
                    } else {
                        own
                    };
                    self.spell(pattern, Some(own))?;
                    left -= own;
                }
                (left == 0).then_some(())?;
            }
            _ => {}
        }
        Some(())
    }

    fn spell_run(&mut self, class: NodeId, length: u64) -> Option<()> {
        let alphabet = &self.analysis.places[class].alphabet;
        let usable = if self.allows_accents || alphabet.ascii == 0 {
            alphabet.characters.len()
        } else {
            alphabet.ascii
        };
        let span = Span::positions(Some(usable).filter(|&usable| usable > 0)?);
        for later in (0..length).rev() {
            let position = match self.failures {
                0 if self.guide.is_some() => 0,
                0 => self.distributions[class].pick(&mut self.rng, &span, later),
                _ => self.rng.between(span.low, span.high),
            };
            self.out.extend_from_slice(
                alphabet.characters[position as usize]
                    .encode_utf8(&mut [0; 4])
                    .as_bytes(),
            );
        }
        Some(())
    }
}

/// `text`, cut short or lengthened with its own last character to fit.
fn resized(text: &[u8], least: u64, most: Option<u64>) -> Option<Vec<u8>> {
    let mut characters: Vec<char> = str::from_utf8(text).ok()?.chars().collect();
    let length = (characters.len() as u64)
        .min(most.unwrap_or(UNBOUNDED))
        .max(least) as usize;
    if length != characters.len() {
        characters.resize(length, *characters.last()?);
    }
    Some(String::from_iter(characters).into_bytes())
}
