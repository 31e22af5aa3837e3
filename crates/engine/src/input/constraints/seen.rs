//! The keys that must not repeat, with the line of each. The latest can be taken back.

use support::interner::Interner;
use support::word_set::WordSet;

use super::ValueRef;

/// Whole numbers from 0 up to this get a bit each, which is far quicker than hashing.
const MAX_SMALL: u64 = 1 << 22;
/// Stands for a key that is no whole number.
const OTHER: i64 = i64::MIN;

#[derive(Default)]
pub(super) struct Seen {
    /// In the order they came: each key or [`OTHER`], and its line.
    entries: Vec<(i64, u64)>,
    small: Vec<u64>,
    large: WordSet,
    others: Interner,
}

/// One whole number that stands for `key`, if it is one or two that are short enough.
#[inline(always)]
fn as_whole(key: &[ValueRef<'_>]) -> Option<i64> {
    let short = |value: &ValueRef<'_>| i32::try_from(value.whole()?).ok();
    let whole = match key {
        [only] => only.whole()?,
        [first, second] => i64::from(short(first)?) << 32 | i64::from(short(second)? as u32),
        _ => return None,
    };
    (whole != OTHER).then_some(whole)
}

#[inline]
fn with_bytes<T>(key: &[ValueRef<'_>], work: impl FnOnce(&[u8]) -> T) -> T {
    if let [only] = key {
        return only.with_bytes(work);
    }
    let mut joined = Vec::with_capacity(64);
    for value in key {
        value.with_bytes(|bytes| {
            joined.extend((bytes.len() as u32).to_le_bytes());
            joined.extend(bytes);
        });
    }
    work(&joined)
}

/// The word of `small` that has the bit of `key`, and that bit.
#[inline]
fn bit_of(key: i64) -> Option<(usize, u64)> {
    ((key as u64) < MAX_SMALL).then(|| (key as usize / 64, 1 << (key % 64)))
}

impl Seen {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Makes room at once for so many large keys.
    pub(super) fn reserve(&mut self, keys: usize) {
        self.entries.reserve(keys);
        self.large.reserve(keys);
    }

    /// Gets ready for these keys, so that their cache misses overlap.
    #[inline]
    pub(super) fn prefetch<'k>(&self, keys: impl Iterator<Item = [ValueRef<'k>; 2]>) {
        self.large.prefetch(keys.filter_map(|key| as_whole(&key)));
    }

    /// False if `key` has been seen before.
    #[inline(always)]
    pub(super) fn insert(&mut self, key: &[ValueRef<'_>], line: u64) -> bool {
        let whole = as_whole(key);
        let is_new = match whole {
            Some(whole) => self.insert_whole(whole),
            None => with_bytes(key, |bytes| self.others.insert(bytes)),
        };
        if is_new {
            self.entries.push((whole.unwrap_or(OTHER), line));
        }
        is_new
    }

    #[inline(always)]
    fn insert_whole(&mut self, key: i64) -> bool {
        let Some((word, bit)) = bit_of(key) else {
            return self.large.insert(key);
        };
        if word >= self.small.len() {
            self.small.resize(word + 1, 0);
        }
        let is_new = self.small[word] & bit == 0;
        self.small[word] |= bit;
        is_new
    }

    pub(super) fn has(&self, key: &[ValueRef<'_>]) -> bool {
        let Some(whole) = as_whole(key) else {
            return with_bytes(key, |bytes| self.others.find(bytes).is_some());
        };
        match bit_of(whole) {
            Some((word, bit)) => self.small.get(word).is_some_and(|word| word & bit != 0),
            None => self.large.contains(whole),
        }
    }

    /// Where `key` was seen. This is slow, and only for a message.
    pub(super) fn line_of(&self, key: &[ValueRef<'_>]) -> Option<u64> {
        let (wanted, skipped) = match as_whole(key) {
            Some(whole) => (whole, 0),
            None => (OTHER, with_bytes(key, |bytes| self.others.find(bytes))?),
        };
        let mut entries = self.entries.iter().filter(|(key, _)| *key == wanted);
        entries.nth(skipped).map(|&(_, line)| line)
    }

    pub(super) fn truncate(&mut self, size: usize) {
        for (key, _) in self.entries.drain(size.min(self.entries.len())..) {
            match bit_of(key) {
                Some((word, bit)) => self.small[word] &= !bit,
                None if key == OTHER => self.others.pop(),
                None => self.large.pop(),
            }
        }
    }
}
