//! A set of machine words whose slots can be loaded ahead, which a general hash table's cannot.

/// The golden ratio, in 64 bits.
const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
const FEWEST_SLOTS: usize = 16;
const MOST_PREFETCHED: usize = 128;

/// It cannot hold zero, which marks a free slot. Only the newest word can be taken back.
#[derive(Default)]
pub struct WordSet {
    /// A power of two of them, less than half in use.
    slots: Vec<i64>,
    /// In the order they came.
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

    pub fn contains(&self, word: i64) -> bool {
        !self.slots.is_empty() && self.slots[self.slot(word)] != 0
    }

    /// False if it was there already.
    #[inline(always)]
    pub fn insert(&mut self, word: i64) -> bool {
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

    /// No later word has passed over its slot, so freeing that hides none.
    pub fn pop(&mut self) {
        if let Some(word) = self.words.pop() {
            let slot = self.slot(word);
            self.slots[slot] = 0;
        }
    }

    /// Makes room for so many words in all.
    pub fn reserve(&mut self, words: usize) {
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
    pub fn prefetch(&self, words: impl Iterator<Item = i64>) {
        let mut homes = [0; MOST_PREFETCHED];
        for (home, word) in homes.iter_mut().zip(words) {
            *home = self.home(word);
        }
        // With so little work between the loads, many are under way at once.
        let loaded = homes.iter().filter_map(|&home| self.slots.get(home));
        std::hint::black_box(loaded.fold(0, |all, word| all ^ word));
    }
}
