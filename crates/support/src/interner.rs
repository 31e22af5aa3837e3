//! A set of byte strings, numbered in the order in which they came, with no allocation for each.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

#[derive(Default)]
pub struct Interner {
    strings: Strings,
    /// Each string's number, with its hash so that growing need not read it again.
    table: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
}

#[derive(Default)]
struct Strings {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Strings {
    #[inline]
    fn start(&self, number: usize) -> usize {
        number.checked_sub(1).map_or(0, |before| self.ends[before])
    }

    #[inline]
    fn get(&self, number: usize) -> &[u8] {
        &self.bytes[self.start(number)..self.ends[number]]
    }
}

/// The table looks at both ends of a hash.
#[inline]
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Interner {
    pub fn len(&self) -> usize {
        self.strings.ends.len()
    }

    #[inline]
    fn hash(&self, string: &[u8]) -> u32 {
        self.hasher.hash_one(string) as u32
    }

    #[inline(always)]
    fn find_hashed(&self, string: &[u8], hash: u32) -> Option<usize> {
        let is_it = |&(number, own): &(u32, u32)| {
            own == hash && self.strings.get(number as usize) == string
        };
        let (number, _) = self.table.find(widened(hash), is_it)?;
        Some(*number as usize)
    }

    #[inline]
    pub fn find(&self, string: &[u8]) -> Option<usize> {
        self.find_hashed(string, self.hash(string))
    }

    /// False if it was there already.
    #[inline(always)]
    pub fn insert(&mut self, string: &[u8]) -> bool {
        let hash = self.hash(string);
        if self.find_hashed(string, hash).is_some() {
            return false;
        }
        let entry = (self.len() as u32, hash);
        self.table
            .insert_unique(widened(hash), entry, |&(_, hash)| widened(hash));
        self.strings.bytes.extend_from_slice(string);
        self.strings.ends.push(self.strings.bytes.len());
        true
    }

    /// Takes back the string that came last.
    pub fn pop(&mut self) {
        let last = self.len() - 1;
        let hash = widened(self.hash(self.strings.get(last)));
        if let Ok(entry) = self
            .table
            .find_entry(hash, |&(number, _)| number as usize == last)
        {
            entry.remove();
        }
        self.strings.bytes.truncate(self.strings.start(last));
        self.strings.ends.pop();
    }
}
