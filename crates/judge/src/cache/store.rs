//! The cache's files.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use support::digest::fingerprint;
use support::files;

/// Beyond this size of the folder, the oldest files go.
const MAX_BYTES: u64 = 1 << 30;

/// What an entry holds.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Suite,
    Result,
}

impl Kind {
    const ALL: [Self; 2] = [Self::Suite, Self::Result];

    fn extension(self) -> &'static str {
        match self {
            Self::Suite => "suite",
            Self::Result => "result",
        }
    }

    /// The file of the entry with this `key`.
    pub(super) fn path(self, folder: &Path, key: u128) -> PathBuf {
        folder.join(format!("{key:032x}.{}", self.extension()))
    }
}

/// A file is a fingerprint of its name and of the rest, and then the entry.
fn checksum(path: &Path, body: &[u8]) -> [u8; 16] {
    fingerprint((path.file_name(), body)).to_le_bytes()
}

pub(super) fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    // Reading a pipe would wait for ever.
    let content = path.is_file().then(|| fs::read(path))?.ok()?;
    let (sum, body) = content.split_first_chunk()?;
    (*sum == checksum(path, body)).then(|| postcard::from_bytes(body).ok())?
}

pub(super) fn save(path: &Path, entry: &impl Serialize) -> Option<()> {
    let (folder, body) = (path.parent()?, postcard::to_stdvec(entry).ok()?);
    // It holds answers, and students may have accounts on the same machine.
    if !folder.is_dir() {
        files::create_folder(folder.parent()?).ok()?;
        // Another command may have made it meanwhile.
        let _ = files::create_private_folder(folder);
    }
    files::write(path, [&checksum(path, &body)[..], &body].concat()).ok()?;
    Some(())
}

/// Removes the oldest entries of a `folder` that has grown too large.
pub(super) fn prune(folder: &Path) {
    let mut entries = Vec::new();
    for path in files::entries(folder).unwrap_or_default() {
        if let Ok(file) = path.metadata()
            && let Ok(written) = file.modified()
            && Kind::ALL
                .iter()
                .any(|kind| files::has_extension(&path, kind.extension()))
        {
            entries.push((written, file.len(), path));
        }
    }
    entries.sort();
    let mut total = 0;
    for (_, length, path) in entries.iter().rev() {
        if total > MAX_BYTES {
            // Another command may have removed it already.
            let _ = fs::remove_file(path);
        }
        total += length;
    }
}
