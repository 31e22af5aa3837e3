//! Writing a number that meets its keys.

use num_bigint::BigInt;

use super::Pick;
use super::analysis::{Role, graph_end};
use super::builder::{Builder, Written};
use super::distribution::Span;
use super::narrow::Window;
use super::rng::Deck;
use super::window::{ENOUGH_PLACES, FAR, USUAL_PLACES};
use crate::input::constraints::{Broken, Occurrence, Slot};
use crate::spec::expr::{Comparison, Value};
use crate::spec::format::{Check, MemoryId, NodeId, NumberKind};
use crate::support::number::{Number, POWERS_OF_TEN};
use crate::support::text::quote;

/// How many fresh draws are tried for a value that some goal refuses.
const DRAWS: i64 = 64;

impl Builder<'_> {
    pub(super) fn number(
        &mut self,
        node: NodeId,
        kind: NumberKind,
        followed: Option<usize>,
    ) -> Written {
        let location = self.location();
        let old = self.followed_text(followed).and_then(|(text, is_forced)| {
            Some((text, Number::parse(str::from_utf8(text).ok()?)?, is_forced))
        });
        let old_places = old.as_ref().map(|(text, ..)| {
            text.iter()
                .rev()
                .position(|&byte| byte == b'.')
                .unwrap_or(0) as u32
        });
        let (least_places, most_places) = self.quantity(node, |rule| &rule.decimals);
        let is_old_spelling_fine = old_places.is_some_and(|places| {
            least_places <= places.into() && most_places.is_none_or(|most| most >= places.into())
        });

        let value = match &old {
            Some((_, value, true)) => value.clone(),
            Some((_, value, false)) => self.repaired(node, kind, value, old_places.unwrap_or(0))?,
            None if self.guide.is_some()
                && self.failures == 0
                && !(self.is_flawed() && self.unique_memory(node).is_some()) =>
            {
                self.repaired(node, kind, &Number::ZERO, 0)?
            }
            None => self.fresh(node, kind)?,
        };
        let width = self.quantity(node, |rule| &rule.length).0 as usize;
        match old {
            Some((text, _, true)) => {
                self.out.extend_from_slice(text);
                if !is_old_spelling_fine {
                    let broken = if old_places < Some(least_places as u32) {
                        Broken::Below("decimals")
                    } else {
                        Broken::Above("decimals")
                    };
                    self.admit(
                        self.rules_of(node)
                            .find(|rule| rule.decimals.is_some())
                            .map_or(node, |rule| rule.node),
                        broken,
                        "",
                    )?;
                }
            }
            Some((text, old, _)) if old == value && is_old_spelling_fine && width == 0 => {
                self.out.extend_from_slice(text)
            }
            _ => {
                let padded = if self.guide.is_none() && self.rng.one_in(3) {
                    most_places.unwrap_or(0).min(ENOUGH_PLACES.into())
                } else {
                    0
                };
                let places = value
                    .places()
                    .unwrap_or(ENOUGH_PLACES)
                    .max(least_places.max(padded) as u32);
                match value.units(places).filter(|_| width == 0) {
                    Some(units) => push_units(&mut self.out, units, places, places),
                    None => self
                        .out
                        .extend(format!("{:0>width$}", value.with_places(places)).bytes()),
                }
            }
        }
        self.number = Occurrence {
            location,
            value: Slot::Value(Value::Number(value)),
            ..Occurrence::default()
        };
        Ok(())
    }

    /// The value that `equals`, `among` or a graph leaves no choice about.
    pub(super) fn dictated(&mut self, node: NodeId, old: Option<&Value>) -> Written<Option<Value>> {
        if let Some((list, end)) = graph_end(self.analysis, node)
            && let (Some(graph), Some(ends)) = (
                &self.format.lists[list].graph,
                self.lists[list]
                    .edges
                    .get(self.constraints.items(list) as usize - 1),
            )
            && self.failures < 6
        {
            // An assert such as `a < b` may hold only the other way round.
            let is_swapped = self.failures % 2 == 1 && !graph.shape.directed;
            return Ok(Some(self.constraints.node_value(
                list,
                graph,
                ends[end ^ usize::from(is_swapped)],
            )));
        }
        for check in self.rules_of(node).flat_map(|rule| &rule.checks) {
            match *check {
                Check::Equals(ref formula) => {
                    return formula
                        .value
                        .value(&self.constraints)
                        .map(Some)
                        .map_err(|_| format!("`{formula}` has no value"));
                }
                Check::Among(pool) => {
                    let values = self.constraints.pool(pool);
                    if values.is_empty() {
                        return Err(format!(
                            "there is no {} to be among",
                            quote(&self.format.rules[self.format.pools[pool]])
                        ));
                    }
                    let position = match self.guide {
                        Some(_) => values
                            .iter()
                            .position(|value| Some(value) == old)
                            .unwrap_or(0),
                        None => self.pick(node, &Span::positions(values.len())) as usize,
                    };
                    return Ok(Some(self.constraints.pool(pool)[position].clone()));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn repaired(
        &mut self,
        node: NodeId,
        kind: NumberKind,
        old: &Number,
        old_places: u32,
    ) -> Written<Number> {
        if let Some(Value::Number(value)) =
            self.dictated(node, Some(&Value::Number(old.clone())))?
        {
            return Ok(value);
        }
        let most_places = self
            .quantity(node, |rule| &rule.decimals)
            .1
            .map(|most| most.min(old_places.max(ENOUGH_PLACES).into()) as u32);
        let mut window = self.window(
            node,
            kind,
            if kind == NumberKind::Decimal {
                most_places.unwrap_or(old_places.max(USUAL_PLACES))
            } else {
                0
            },
        )?;
        if window.high == Number::int(FAR) || window.low == Number::int(-FAR) {
            // An open end is no limit on a value that is already there.
            let is_allowed = self
                .intervals(node, |rule| &rule.range)
                .all(|range| range.contains(old));
            (window.low, window.high) = if is_allowed && old.abs() > Number::int(FAR) {
                (old.clone(), old.clone())
            } else {
                (window.low, window.high)
            };
        }
        self.near(node, &window, old)
            .ok_or_else(|| self.no_value(node))
    }

    fn interesting(&self, node: NodeId) -> impl Iterator<Item = Number> {
        self.rules_of(node)
            .flat_map(|rule| &rule.interesting)
            .filter_map(|formula| formula.value.number(&self.constraints).ok())
    }

    /// The window in machine words, if it fits them.
    pub(super) fn span(&self, node: NodeId, window: &Window) -> Option<Span> {
        let interesting = self
            .interesting(node)
            .filter_map(|value| value.units(window.scale))
            .collect();
        Some(Span {
            low: window.low.units(window.scale)?,
            high: window.high.units(window.scale)?,
            one: *POWERS_OF_TEN.get(window.scale as usize)?,
            interesting,
        })
    }

    fn fresh(&mut self, node: NodeId, kind: NumberKind) -> Written<Number> {
        if let Some(Value::Number(value)) = self.dictated(node, None)? {
            return Ok(value);
        }
        let (mut window, _) = self.free_window(node, kind)?;
        let role = self.analysis.role(node);
        if role == Role::Size
            || (role == Role::Scale && (self.plan.pick != Pick::Random || self.rng.one_in(2)))
        {
            let (bound, least) = (window.high.clone(), window.low.clone());
            window.keep_where(|value| {
                *value == least || self.weight_if(node, value, false) <= self.plan.values
            });
            self.was_capped |= window.high < bound;
            let width = (&window.high - &window.low)
                .to_i64()
                .map_or(u64::MAX, i64::unsigned_abs);
            let interesting: Vec<Number> = self
                .interesting(node)
                .filter(|value| value - &window.low <= self.plan.reach.into())
                .collect();
            let wanted = match self.pick_size(0, width) {
                _ if !interesting.is_empty()
                    && self.plan.pick == Pick::Random
                    && self.rng.one_in(3) =>
                {
                    self.rng.choose(&interesting).clone()
                }
                offset if offset == width => window.high.clone(),
                offset => &window.low + &offset.into(),
            };
            return self
                .near(node, &window, &wanted)
                .ok_or_else(|| self.no_value(node));
        }

        let (span, failures) = (self.span(node, &window), self.failures);
        let mut found = None;
        for draw in 0..DRAWS {
            let Some(value) = self.draw(node, &window, span.as_ref(), draw) else {
                break;
            };
            found = Some(value).filter(|value| self.is_acceptable(node, value));
            if found.is_some() {
                break;
            }
            self.failures += 1;
        }
        self.failures = failures;
        found.ok_or_else(|| self.no_value(node))
    }

    fn draw(
        &mut self,
        node: NodeId,
        window: &Window,
        span: Option<&Span>,
        draw: i64,
    ) -> Option<Number> {
        let scale = window.scale;
        let Some(span) = span else {
            let interesting: Vec<BigInt> = self
                .interesting(node)
                .map(|value| value.floor_units(scale))
                .collect();
            let units = self.distributions[node].pick_big(
                &mut self.rng,
                &window.low.floor_units(scale),
                &window.high.floor_units(scale),
                &interesting,
            );
            return Some(Number::scaled(units, scale));
        };
        let units = match (
            self.order(node),
            self.unique_memory(node).filter(|_| draw >= 2 && scale == 0),
        ) {
            (_, Some(memory)) => self.deal(memory, span)?,
            (Some((Comparison::Greater | Comparison::AtLeast, _, later)), _) if draw == 0 => {
                self.distributions[node].pick_in_order(&mut self.rng, span.low, span.high, later)
            }
            (Some((_, _, later)), _) if draw == 0 => {
                self.distributions[node].pick_in_order(&mut self.rng, span.high, span.low, later)
            }
            _ => self.pick(node, span),
        };
        Some(Number::Word { units, scale })
    }

    /// A member of `span` that `memory` has not seen, however few are left.
    fn deal(&mut self, memory: MemoryId, span: &Span) -> Option<i64> {
        let size = span.high.abs_diff(span.low).saturating_add(1);
        for is_fresh in [false, true] {
            let ends = [span.low, span.high];
            if is_fresh && self.constraints.seen(memory) as u64 >= size {
                break;
            }
            // A retry may have dealt values that were then taken back.
            let (deck, _) = match &mut self.decks[memory] {
                Some(known) if known.1 == ends && !is_fresh => known,
                slot => slot.insert((Deck::new(size), ends)),
            };
            let mut dealt = std::iter::from_fn(|| deck.deal(&mut self.rng))
                .map(|offset| span.low.wrapping_add_unsigned(offset));
            if let Some(units) = dealt.find(|&units| {
                !self
                    .constraints
                    .has_seen(memory, &Value::Number(Number::int(units)))
            }) {
                return Some(units);
            }
        }
        None
    }
}

/// Writes `units / 10^scale`, without the trailing zeros that `least_places` does not ask for.
#[inline]
pub(super) fn push_units(out: &mut Vec<u8>, units: i64, mut scale: u32, least_places: u32) {
    let mut rest = units.unsigned_abs();
    while scale > least_places && rest.is_multiple_of(10) {
        (rest, scale) = (rest / 10, scale - 1);
    }
    let mut digits = itoa::Buffer::new();
    let digits = digits.format(rest).as_bytes();
    if units < 0 {
        out.push(b'-');
    }
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(scale as usize));
    out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
    if scale > 0 {
        out.push(b'.');
        out.resize(out.len() + scale as usize - fraction.len(), b'0');
        out.extend_from_slice(fraction);
    }
}
