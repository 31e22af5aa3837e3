//! Random numbers that are the same on every machine and with every version of every dependency.

use hashbrown::HashMap;

/// SplitMix64, by Steele, Lea and Flood.
#[derive(Clone, Debug)]
pub struct Rng(u64);

impl Rng {
    /// The stream numbered `stream` of those that `seed` gives.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(Self(Self(seed).next() ^ stream).next())
    }

    #[inline]
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// From 0 to `most`.
    #[inline]
    pub fn up_to(&mut self, most: u64) -> u64 {
        ((u128::from(self.next()) * (u128::from(most) + 1)) >> 64) as u64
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
