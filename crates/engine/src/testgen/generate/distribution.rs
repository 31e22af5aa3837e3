//! Random numbers, and how the values at one place are spread.
//!
//! Uniform values miss most bugs, so each place of each input has a [`Distribution`] of its own:
//! near its bounds, all one value, sorted, and so on.

use std::rc::Rc;

use hashbrown::HashMap;
use num_bigint::BigInt;

use super::Spread;
use super::units::push_units;

/// Random numbers that are the same on every machine and with every version of every dependency.
/// This is SplitMix64, by Steele, Lea and Flood.
#[derive(Clone, Debug)]
pub struct Rng(u64);

impl Rng {
    /// The stream numbered `stream` of those that `seed` gives.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(Self(Self(seed).next() ^ stream).next())
    }

    /// Any 64 bits.
    #[inline]
    #[expect(clippy::should_implement_trait, reason = "the stream never ends")]
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// A number from 0 to `most`.
    #[inline]
    pub fn up_to(&mut self, most: u64) -> u64 {
        ((u128::from(self.next()) * (u128::from(most) + 1)) >> 64) as u64
    }

    /// A position among `count` things, unless there are none.
    pub(crate) fn position(&mut self, count: usize) -> Option<usize> {
        Some(self.up_to(count.checked_sub(1)? as u64) as usize)
    }

    #[inline]
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        low.wrapping_add_unsigned(self.up_to(high.abs_diff(low)))
    }

    #[inline]
    pub fn one_in(&mut self, times: u64) -> bool {
        self.up_to(times - 1) == 0
    }

    #[inline]
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.up_to(items.len() as u64 - 1) as usize]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.up_to(last as u64) as usize);
        }
    }
}

/// Deals the numbers below some size in random order, with memory only for those dealt.
#[derive(Clone)]
pub(super) struct Deck {
    left: u64,
    moved: HashMap<u64, u64>,
}

impl Deck {
    pub(super) fn new(size: u64) -> Self {
        Self {
            left: size,
            moved: HashMap::new(),
        }
    }

    pub(super) fn deal(&mut self, rng: &mut Rng) -> Option<u64> {
        self.left = self.left.checked_sub(1)?;
        let place = rng.up_to(self.left);
        let last = self.moved.remove(&self.left).unwrap_or(self.left);
        if place == self.left {
            return Some(last);
        }
        Some(self.moved.insert(place, last).unwrap_or(place))
    }
}

/// Which values a distribution favours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tendency {
    Uniform,
    /// Each value is `Uniform`, or has one of the four tendencies below.
    Mixed,
    /// The bounds, the `interesting` values, zero, and their neighbours.
    Edges,
    /// Every number of digits is as likely as another.
    AnyMagnitude,
    NearZero,
    /// Whole numbers, halves and quarters.
    Round,
    Low,
    High,
    AllEqual,
    FewValues,
    MostlyOne,
    /// So many quarters of the values are one at an edge, and the rest are this near to zero.
    Sprinkled {
        quarters: u8,
        reach: u32,
    },
    Ascending,
    Descending,
    /// The values that are no further than this from zero.
    Within(u32),
    /// Any value of a narrow span, and of a wide one those that are about this near to zero.
    Modest(u32),
    Least,
    Greatest,
    Widest,
}

/// The tendencies of a varied input. One that is here twice is twice as likely.
const TENDENCIES: [Tendency; 18] = {
    use Tendency::*;
    [
        Uniform,
        Uniform,
        Uniform,
        Mixed,
        Mixed,
        Mixed,
        Edges,
        Edges,
        AnyMagnitude,
        NearZero,
        Round,
        Low,
        High,
        AllEqual,
        FewValues,
        MostlyOne,
        Ascending,
        Descending,
    ]
};

/// The values to pick from, in units of the last decimal place.
#[derive(Clone, Debug)]
pub(super) struct ValueSpan {
    pub low: i64,
    pub high: i64,
    /// How many units make 1.
    pub one: i64,
    pub interesting: Option<Rc<[i64]>>,
}

impl ValueSpan {
    /// The positions in a slice of `length` things.
    pub(super) fn positions(length: usize) -> Self {
        Self {
            low: 0,
            high: length as i64 - 1,
            one: 1,
            interesting: None,
        }
    }

    #[inline]
    pub(super) fn between(&self, low: i64, high: i64) -> Self {
        Self {
            low,
            high,
            ..self.clone()
        }
    }

    /// How many values the span has, or `u64::MAX` for every machine word.
    pub(super) fn size(&self) -> u64 {
        self.high.abs_diff(self.low).saturating_add(1)
    }

    /// The whole span if it ends within ten times `reach` of zero, or else its part within `reach`.
    /// A span that starts far from zero keeps the values of up to one digit more than its first.
    fn modest(&self, reach: u32) -> Self {
        let reach = self.one.saturating_mul(reach.into());
        let furthest = self.low.saturating_abs().max(self.high.saturating_abs());
        if furthest <= reach.saturating_mul(10) {
            return self.clone();
        }
        let centre = self.clamp(0);
        let reach = reach.max(centre.saturating_abs().saturating_mul(9));
        let ends = [centre.saturating_sub(reach), centre.saturating_add(reach)];
        self.between(self.clamp(ends[0]), self.clamp(ends[1]))
    }

    #[inline]
    fn clamp(&self, value: i64) -> i64 {
        value.clamp(self.low, self.high)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Distribution {
    tendency: Tendency,
    /// The few values that the distribution keeps to, or the last one of a sorted run.
    anchors: [Option<i64>; 3],
    draws: u64,
    samples: Option<Presampled>,
}

/// Values that were drawn from a small span. To pick one of them is far quicker than to draw anew.
#[derive(Clone, Debug)]
struct Presampled {
    ends: [i64; 2],
    values: Vec<i64>,
}

const MAX_SAMPLED_SPAN: u64 = 128;
const SAMPLES_PER_VALUE: u64 = 24;
/// Samples are taken only for a place that has had so many values, and twice as many as they are.
const DRAWS_BEFORE_SAMPLES: u64 = 200;

impl Distribution {
    pub(super) const MIXED: Self = Self::new(Tendency::Mixed);
    pub(super) const UNIFORM: Self = Self::new(Tendency::Uniform);

    const fn new(tendency: Tendency) -> Self {
        Self {
            tendency,
            anchors: [None; 3],
            draws: 0,
            samples: None,
        }
    }

    pub(super) fn random(rng: &mut Rng, spread: Spread) -> Self {
        use Tendency::{Greatest, High, Least, Uniform, Widest};
        let tendency = match spread {
            Spread::Within(reach) if !rng.one_in(6) => Tendency::Within(reach),
            Spread::Within(reach) if rng.one_in(2) => Tendency::Within(reach.saturating_mul(6)),
            Spread::Varied | Spread::Within(_) => *rng.choose(&TENDENCIES),
            Spread::Walk(_) if rng.one_in(4) => Uniform,
            Spread::Walk(reach) => Tendency::Within(reach * rng.choose(&[1, 1, 1, 3])),
            Spread::Sprinkled => Tendency::Sprinkled {
                quarters: *rng.choose(&[1, 2, 2, 3]),
                reach: *rng.choose(&[2, 5, 30, u32::MAX]),
            },
            Spread::Uniform => Uniform,
            Spread::Ordinary(reach) => Tendency::Modest(reach),
            Spread::Least => Least,
            Spread::Greatest | Spread::Network(_) => Greatest,
            Spread::Zero => Tendency::Within(0),
            Spread::Ascending => Tendency::Ascending,
            Spread::Descending => Tendency::Descending,
            Spread::Widest => Widest,
            Spread::Corners => {
                *rng.choose(&[Least, Greatest, Greatest, High, High, Uniform, Uniform])
            }
        };
        Self::new(tendency)
    }

    /// A value, when `later` more will be picked for the same list.
    #[inline(always)]
    pub(super) fn pick(&mut self, rng: &mut Rng, span: &ValueSpan, later: u64) -> i64 {
        match &self.samples {
            Some(samples) if samples.ends == [span.low, span.high] => *rng.choose(&samples.values),
            _ => self.pick_anew(rng, span, later),
        }
    }

    fn pick_anew(&mut self, rng: &mut Rng, span: &ValueSpan, later: u64) -> i64 {
        self.draws += 1;
        let is_sorted = matches!(self.tendency, Tendency::Ascending | Tendency::Descending);
        if span.size() <= MAX_SAMPLED_SPAN && self.samples.is_none() && !is_sorted {
            let count = SAMPLES_PER_VALUE * span.size();
            if self.draws > DRAWS_BEFORE_SAMPLES.max(2 * count) {
                let values = (0..count).map(|_| self.draw(rng, span, later)).collect();
                self.samples = Some(Presampled {
                    ends: [span.low, span.high],
                    values,
                });
            }
        }
        self.draw(rng, span, later)
    }

    #[inline(always)]
    fn draw(&mut self, rng: &mut Rng, span: &ValueSpan, later: u64) -> i64 {
        if let Tendency::Sprinkled { quarters, reach } = self.tendency {
            return match rng.up_to(3) < quarters.into() {
                true => span.clamp(*self.anchors[0].get_or_insert_with(|| sprinkle(rng, span))),
                false => fresh(Tendency::Within(reach), rng, span),
            };
        }
        let mut anchor = |position: usize, rng: &mut Rng| {
            span.clamp(
                *self.anchors[position].get_or_insert_with(|| fresh(Tendency::Mixed, rng, span)),
            )
        };
        match self.tendency {
            Tendency::AllEqual => anchor(0, rng),
            Tendency::FewValues => anchor(rng.up_to(2) as usize, rng),
            Tendency::MostlyOne if !rng.one_in(5) => anchor(0, rng),
            Tendency::Ascending => self.next_in_run(rng, span, [span.low, span.high], later),
            Tendency::Descending => self.next_in_run(rng, span, [span.high, span.low], later),
            tendency => fresh(tendency, rng, span),
        }
    }

    /// The next value of a sorted run from `start` to `goal`.
    #[inline]
    fn next_in_run(
        &mut self,
        rng: &mut Rng,
        span: &ValueSpan,
        [start, goal]: [i64; 2],
        later: u64,
    ) -> i64 {
        let last = self.anchors[0].map_or(start, |last| span.clamp(last));
        *self.anchors[0].insert(stride(rng, last, goal, later))
    }

    /// A step from `from` towards `goal` in a list that must be in order.
    pub(super) fn pick_in_order(&self, rng: &mut Rng, from: i64, goal: i64, later: u64) -> i64 {
        match self.tendency {
            Tendency::Low | Tendency::AllEqual | Tendency::Least => from,
            Tendency::High | Tendency::Greatest => goal,
            Tendency::Within(reach) if from < goal => {
                let near = from.max(-i64::from(reach)).min(goal);
                let far = goal.min(near.saturating_add(reach.into()));
                stride(rng, near, far, later)
            }
            Tendency::Modest(reach) => {
                let span = ValueSpan {
                    low: from.min(goal),
                    high: from.max(goal),
                    one: 1,
                    interesting: None,
                };
                let span = span.modest(reach);
                stride(rng, span.clamp(from), span.clamp(goal), later)
            }
            Tendency::Edges | Tendency::MostlyOne | Tendency::FewValues if !rng.one_in(4) => from,
            Tendency::Edges if later == 0 => goal,
            _ => stride(rng, from, goal, later),
        }
    }

    /// A value from a span too wide for machine words.
    pub(super) fn pick_big(
        &self,
        rng: &mut Rng,
        low: &BigInt,
        high: &BigInt,
        interesting: &[BigInt],
    ) -> BigInt {
        let width = high - low;
        let words = 0..=width.bits() / 64 + 1;
        let bits = words.fold(BigInt::ZERO, |bits, _| (bits << 64) + rng.next());
        let random = bits % (&width + 1);
        let nudge = BigInt::from(rng.between(-1, 1));
        let centre = || BigInt::ZERO.clamp(low.clone(), high.clone());
        let value: BigInt = match (self.tendency, rng.up_to(5)) {
            (Tendency::Least, _) => low.clone(),
            (Tendency::Widest, _) if low.magnitude() >= high.magnitude() => low.clone(),
            (Tendency::Greatest | Tendency::Widest, _) => high.clone(),
            (Tendency::Within(reach), _) => centre() + rng.between(-i64::from(reach), reach.into()),
            (Tendency::Modest(reach), _) => {
                let reach = BigInt::from(reach).max(BigInt::from(centre().magnitude() * 9u8));
                let least = low.clone().max(centre() - &reach);
                let most = high.clone().min(centre() + &reach);
                &least + random % (most - &least + 1)
            }
            (Tendency::Uniform, _) | (_, 0) => low + random,
            (Tendency::Low, _) | (_, 1) => low + nudge,
            (Tendency::High, _) | (_, 2) => high + nudge,
            (_, 3) if !interesting.is_empty() => rng.choose(interesting) + nudge,
            (_, 4) => (BigInt::from(1) << *rng.choose(&[0, 4, 31, 32, 53, 63, 64])) + nudge,
            _ => centre() + (random >> rng.up_to(width.bits())),
        };
        value.clamp(low.clone(), high.clone())
    }
}

/// The value to strew among others: mostly an `interesting` one or else zero, and now and then any edge.
fn sprinkle(rng: &mut Rng, span: &ValueSpan) -> i64 {
    match span.interesting.as_deref() {
        _ if rng.one_in(3) => fresh(Tendency::Edges, rng, span),
        Some(values @ [_, ..]) => *rng.choose(values),
        _ => 0,
    }
}

/// An end of the span, or the value beside it if that has more decimal places to write.
fn widest(span: &ValueSpan) -> i64 {
    let characters = |units: &i64| {
        let mut text = Vec::new();
        push_units(&mut text, *units, span.one.ilog10(), 0);
        text.len()
    };
    let inner =
        [span.low.saturating_add(1), span.high.saturating_sub(1)].map(|units| span.clamp(units));
    let candidates = inner.into_iter().chain([span.low, span.high]);
    candidates.max_by_key(characters).unwrap_or(span.high)
}

/// A step from `from` that is on average an even share of the way, so that the list ends near
/// `goal`.
#[inline]
fn stride(rng: &mut Rng, from: i64, goal: i64, later: u64) -> i64 {
    let way = from.abs_diff(goal);
    let share = way.saturating_mul(2).saturating_add(rng.up_to(later + 1)) / (later + 2);
    let step = rng.up_to(share.min(way));
    if goal >= from {
        from.wrapping_add_unsigned(step)
    } else {
        from.wrapping_sub_unsigned(step)
    }
}

#[inline]
fn fresh(tendency: Tendency, rng: &mut Rng, span: &ValueSpan) -> i64 {
    use Tendency::{AnyMagnitude, Edges, NearZero, Round, Uniform};
    let tendency = if tendency == Tendency::Mixed {
        *rng.choose(&[
            Uniform,
            Uniform,
            Uniform,
            Edges,
            Edges,
            AnyMagnitude,
            NearZero,
            Round,
        ])
    } else {
        tendency
    };
    let width = span.high.abs_diff(span.low);
    let around_zero = |rng: &mut Rng, reach: i64| {
        let centre = span.clamp(0);
        rng.between(
            span.clamp(centre.saturating_sub(reach)),
            span.clamp(centre.saturating_add(reach)),
        )
    };
    match tendency {
        Edges => {
            let interesting = span.interesting.as_deref().unwrap_or_default();
            let edge = match rng.up_to(if interesting.is_empty() { 4 } else { 9 }) {
                0 | 1 => span.low,
                2 | 3 => span.high,
                4 => 0,
                _ => *rng.choose(interesting),
            };
            span.clamp(edge.saturating_add(*rng.choose(&[0, 0, 0, 0, 1, -1])))
        }
        AnyMagnitude => {
            let digits = rng.up_to(width.max(1).ilog2().into());
            around_zero(rng, (width >> digits).min(i64::MAX as u64) as i64)
        }
        NearZero => around_zero(rng, span.one.saturating_mul(4)),
        Round => {
            let value = rng.between(span.low, span.high);
            let step = (span.one >> rng.up_to(2)).max(1);
            span.clamp(value.saturating_add(step / 2) / step * step)
        }
        Tendency::Within(reach) => around_zero(rng, span.one.saturating_mul(reach.into())),
        Tendency::Modest(reach) => {
            let span = span.modest(reach);
            rng.between(span.low, span.high)
        }
        Tendency::Least => span.low,
        Tendency::Greatest => span.high,
        Tendency::Widest => widest(span),
        Tendency::Low => span.low.wrapping_add_unsigned(rng.up_to(width / 8)),
        Tendency::High => span.high.wrapping_sub_unsigned(rng.up_to(width / 8)),
        _ => rng.between(span.low, span.high),
    }
}
