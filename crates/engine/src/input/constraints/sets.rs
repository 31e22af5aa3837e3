//! Two hash sets whose newest member can be taken back.
//!
//! Each was timed against the general set that could take its place, on a whole `validate`:
//!
//! - [`WordSet`] loads its slots ahead, which hashbrown's `HashSet` cannot. With that set, a simple
//!   graph of a million edges takes half as long again.
//! - [`Interner`] keeps all its strings in one allocation. With indexmap's `IndexSet`, half a
//!   million `unique` words take a quarter longer, and half as much memory again.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

/// The golden ratio, in 64 bits.
const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
const FEWEST_SLOTS: usize = 16;
const MOST_PREFETCHED: usize = 128;

/// A set of machine words. It cannot hold zero, which marks a free slot.
#[derive(Default)]
pub(super) struct WordSet {
    /// The slots, of which there are a power of two, with less than half in use.
    slots: Vec<i64>,
    /// The words in the order of their coming.
    words: Vec<i64>,
}

impl WordSet {
    #[inline(always)]
    fn home(&self, word: i64) -> usize {
        let product = u128::from(word as u64) * u128::from(MULTIPLIER);
        let mixed = ((product >> 64) as u64 ^ product as u64).wrapping_mul(MULTIPLIER);
        (mixed >> 32) as usize & self.slots.len().wrapping_sub(1)
    }

    /// The slot that has `word`, or else the free one where it would go.
    #[inline(always)]
    fn slot(&self, word: i64) -> usize {
        let mut slot = self.home(word);
        while self.slots[slot] != word && self.slots[slot] != 0 {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    pub(super) fn contains(&self, word: i64) -> bool {
        !self.slots.is_empty() && self.slots[self.slot(word)] != 0
    }

    /// Adds `word`, and says whether it is new.
    #[inline(always)]
    pub(super) fn insert(&mut self, word: i64) -> bool {
        if 2 * self.words.len() >= self.slots.len() {
            self.reserve(2 * self.words.len());
        }
        let slot = self.slot(word);
        let is_new = std::mem::replace(&mut self.slots[slot], word) == 0;
        if is_new {
            self.words.push(word);
        }
        is_new
    }

    /// Takes back the newest word. No later one has passed over its slot, so none is hidden.
    pub(super) fn pop(&mut self) {
        if let Some(word) = self.words.pop() {
            let slot = self.slot(word);
            self.slots[slot] = 0;
        }
    }

    /// Makes room for so many words in all.
    pub(super) fn reserve(&mut self, words: usize) {
        let size = (2 * words).next_power_of_two().max(FEWEST_SLOTS);
        if size <= self.slots.len() {
            return;
        }
        self.slots.clear();
        self.slots.resize(size, 0);
        for &word in &self.words {
            let slot = self.slot(word);
            self.slots[slot] = word;
        }
    }

    /// Loads the slots of the first few `words` into the cache.
    #[inline]
    pub(super) fn prefetch(&self, words: impl Iterator<Item = i64>) {
        let mut homes = [0; MOST_PREFETCHED];
        for (home, word) in homes.iter_mut().zip(words) {
            *home = self.home(word);
        }
        // With so little work between the loads, many are under way at once.
        let loaded = homes.iter().filter_map(|&home| self.slots.get(home));
        std::hint::black_box(loaded.fold(0, |all, word| all ^ word));
    }
}

/// A set of byte strings, numbered in the order in which they came.
#[derive(Default)]
pub(super) struct Interner {
    bytes: Vec<u8>,
    /// Where each string ends in `bytes`.
    ends: Vec<usize>,
    /// Each string's number, with its hash so that growing need not read it again.
    table: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
}

/// Repeats `hash` in both halves of a word, since the table looks at both ends.
#[inline]
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Interner {
    #[inline]
    fn start(&self, number: usize) -> usize {
        number.checked_sub(1).map_or(0, |before| self.ends[before])
    }

    #[inline]
    fn get(&self, number: usize) -> &[u8] {
        &self.bytes[self.start(number)..self.ends[number]]
    }

    #[inline]
    fn hash(&self, string: &[u8]) -> u32 {
        self.hasher.hash_one(string) as u32
    }

    #[inline(always)]
    fn find_hashed(&self, string: &[u8], hash: u32) -> Option<usize> {
        let is_it =
            |&(number, own): &(u32, u32)| own == hash && self.get(number as usize) == string;
        let (number, _) = self.table.find(widened(hash), is_it)?;
        Some(*number as usize)
    }

    #[inline]
    pub(super) fn find(&self, string: &[u8]) -> Option<usize> {
        self.find_hashed(string, self.hash(string))
    }

    /// Adds `string`, and says whether it is new.
    #[inline(always)]
    pub(super) fn insert(&mut self, string: &[u8]) -> bool {
        let hash = self.hash(string);
        if self.find_hashed(string, hash).is_some() {
            return false;
        }
        let entry = (self.ends.len() as u32, hash);
        self.table
            .insert_unique(widened(hash), entry, |&(_, hash)| widened(hash));
        self.bytes.extend_from_slice(string);
        self.ends.push(self.bytes.len());
        true
    }

    /// Takes back the string that came last.
    pub(super) fn pop(&mut self) {
        let last = self.ends.len() - 1;
        let hash = widened(self.hash(self.get(last)));
        let is_last = |&(number, _): &(u32, u32)| number as usize == last;
        if let Ok(entry) = self.table.find_entry(hash, is_last) {
            entry.remove();
        }
        self.bytes.truncate(self.start(last));
        self.ends.pop();
    }
}
