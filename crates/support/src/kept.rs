//! Bytes that are needed again only at the end, and wait on disk if they are many.

use std::borrow::Cow;
use std::fs;

use super::cleanup::Scratch;
use super::error::Result;

const IN_MEMORY: usize = 16 << 10;
const FILE: &str = "kept";

pub struct Kept {
    head: Vec<u8>,
    length: usize,
    whole: Option<Scratch>,
}

impl Kept {
    pub fn new(bytes: &[u8]) -> Result<Self> {
        let mut whole = None;
        if bytes.len() > IN_MEMORY {
            whole.insert(Scratch::new()?).store(FILE, bytes)?;
        }
        Ok(Self {
            head: bytes[..bytes.len().min(IN_MEMORY)].to_vec(),
            length: bytes.len(),
            whole,
        })
    }

    pub fn len(&self) -> usize {
        self.length
    }

    /// Only the first of them, should someone have removed the temporary file.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        let folder = self.whole.as_ref();
        let whole = folder.and_then(|folder| fs::read(folder.path().join(FILE)).ok());
        whole.map_or(Cow::Borrowed(&self.head), Cow::Owned)
    }
}
