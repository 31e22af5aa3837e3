//! Keeps the results of slow work on a spec, under a key made of all that they depend on.
//!
//! The cache can only save time: a file that is missing, damaged or cannot be written is passed
//! over. A file is a digest of the rest, and then blobs, each after its length.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use support::digest::digest;
use support::files;

/// Names the folder, or is `off`.
const VARIABLE: &str = "GABARITO_CACHE";
const EXTENSION: &str = "suite";
/// Beyond this, the oldest files go.
const MAX_BYTES: u64 = 1 << 30;

/// Where the cache is or would be, unless it is off.
pub(super) fn folder() -> Option<PathBuf> {
    let set = |name| {
        env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    match set(VARIABLE) {
        Some(word) if word == Path::new("off") => None,
        Some(folder) => Some(folder),
        None => {
            let base = set("XDG_CACHE_HOME").or_else(|| Some(set("HOME")?.join(".cache")))?;
            Some(base.join("gabarito"))
        }
    }
}

/// The place of one result.
pub(super) struct Slot {
    path: PathBuf,
    key: u64,
}

impl Slot {
    pub(super) fn new(key: impl Hash) -> Option<Self> {
        let key = digest(key);
        let path = folder()?.join(format!("{key:016x}.{EXTENSION}"));
        Some(Self { path, key })
    }

    pub(super) fn load(&self) -> Option<Vec<Vec<u8>>> {
        // Reading a pipe would wait for ever.
        if !self.path.is_file() {
            return None;
        }
        let content = fs::read(&self.path).ok()?;
        let mut rest = &content[..];
        if take_number(&mut rest)? != digest((self.key, rest)) {
            return None;
        }
        let mut blobs = Vec::new();
        while !rest.is_empty() {
            let length = usize::try_from(take_number(&mut rest)?).ok()?;
            blobs.push(rest.split_off(..length)?.to_vec());
        }
        Some(blobs)
    }

    pub(super) fn store(&self, blobs: &[&[u8]]) {
        let mut content = vec![0; size_of::<u64>()];
        for blob in blobs {
            content.extend((blob.len() as u64).to_le_bytes());
            content.extend(*blob);
        }
        let (head, rest) = content.split_at_mut(size_of::<u64>());
        head.copy_from_slice(&digest((self.key, &*rest)).to_le_bytes());

        let folder = self.path.with_file_name("");
        if create_private(&folder).is_ok() && files::write(&self.path, content).is_ok() {
            prune(&folder);
        }
    }
}

fn take_number(rest: &mut &[u8]) -> Option<u64> {
    let bytes = rest.split_off(..size_of::<u64>())?;
    Some(u64::from_le_bytes(bytes.try_into().ok()?))
}

/// It holds answers, and students may have accounts on the same machine.
fn create_private(folder: &Path) -> std::io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

fn prune(folder: &Path) {
    let mut kept: Vec<(SystemTime, u64, PathBuf)> = Vec::new();
    for path in files::entries(folder).unwrap_or_default() {
        if let Ok(file) = path.metadata()
            && let Ok(written) = file.modified()
            && files::has_extension(&path, EXTENSION)
        {
            kept.push((written, file.len(), path));
        }
    }
    kept.sort();
    let mut total = 0;
    for (_, length, path) in kept.iter().rev() {
        if total > MAX_BYTES {
            // Another command may have removed it already.
            let _ = fs::remove_file(path);
        }
        total += length;
    }
}
