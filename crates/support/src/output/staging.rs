//! The files for one folder, which wait in a hidden folder inside it until all are written.
//!
//! They are then published in one step, by a [`swap`]. Where that cannot be done they go in one by
//! one, after the draft is marked as ready: if that is cut short, the next command finishes it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::install::{DRAFT, KeptCopy, have_same_bytes, install};
use super::swap;
use crate::cleanup::{Leftover, Tracked, folder_of, unless_interrupted};
use crate::error::{Attempt, Result};
use crate::files::{self, create_private_folder, is_own_folder};

const LOCK: &str = ".gabarito-lock";
/// The draft's folder for the files while they are written.
const UNFINISHED: &str = "unfinished";
/// The name of that folder once the files are all to be installed whatever happens.
const READY: &str = "ready";
/// Waiting for the disk takes too long to do it for each file of a large set.
const MOST_SYNCED: usize = 4;

/// A locked folder, and the hidden draft in it.
pub(super) struct Staging {
    folder: PathBuf,
    /// How many of its files differ from the folder's.
    changes: usize,
    /// Removes the draft. It is declared first, so that this happens under the lock.
    _draft: Tracked,
    _lock: Lock,
}

impl Staging {
    /// Locks `folder`, and deals with whatever a killed command left there.
    pub(super) fn open(folder: &Path) -> io::Result<Self> {
        let _lock = Lock::wait_for(folder)?;
        let draft = folder.join(DRAFT);
        let ((), _draft) = Tracked::new(|| {
            if is_ready(folder) {
                install(&draft.join(READY), folder)?;
            }
            if draft.symlink_metadata().is_ok() {
                fs::remove_dir_all(&draft)?;
            }
            create_private_folder(&draft)?;
            fs::create_dir(draft.join(UNFINISHED))?;
            swap::recover(folder);
            Ok(((), Leftover::Path(draft)))
        })?;
        Ok(Self {
            folder: folder.to_owned(),
            changes: 0,
            _draft,
            _lock,
        })
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Writes the file that is to be at `target`, which is under the folder.
    pub(super) fn add(
        &mut self,
        target: &Path,
        fill: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> io::Result<()> {
        let inside = target
            .strip_prefix(&self.folder)
            .map_err(io::Error::other)?;
        let staged = self.folder.join(DRAFT).join(UNFINISHED).join(inside);
        let mut file = unless_interrupted(|| {
            fs::create_dir_all(folder_of(&staged))?;
            File::create(&staged)
        })?;
        fill(&mut file)?;
        if let Ok(existing) = fs::metadata(target) {
            if have_same_bytes(&staged, target) {
                return fs::remove_file(&staged);
            }
            file.set_permissions(existing.permissions())?;
        }
        self.changes += 1;
        if self.changes <= MOST_SYNCED {
            file.sync_data()?;
        }
        Ok(())
    }

    /// Puts the files in the folder. Those of a set must appear together.
    pub(super) fn publish(&self, is_set: bool) -> io::Result<Vec<KeptCopy>> {
        let staged = Path::new(DRAFT).join(UNFINISHED);
        if is_set
            && self.changes > 1
            && let Some(kept) = swap::publish(&self.folder, &staged, self.changes)
        {
            return Ok(kept);
        }
        let ready = self.folder.join(DRAFT).join(READY);
        fs::rename(self.folder.join(staged), &ready)?;
        install(&ready, &self.folder)
    }
}

/// Completes the set of files that a killed command had begun to put in `folder`, if there is one.
pub fn finish_pending(folder: &Path) -> Result<()> {
    if is_ready(folder) {
        let opened = folder.canonicalize().and_then(|real| Staging::open(&real));
        opened.trying_to(writing_to(folder))?;
    }
    Ok(())
}

pub(super) fn writing_to(folder: &Path) -> String {
    format!("write to the folder {}", files::relative(folder).display())
}

fn is_ready(folder: &Path) -> bool {
    let draft = folder.join(DRAFT);
    is_own_folder(&draft) && is_own_folder(&draft.join(READY))
}

/// A lock on a hidden file in the folder. The system releases it if its holder is killed.
struct Lock {
    /// Removes the file. It is declared first, so that this happens while the lock is still held.
    _name: Tracked,
    _file: File,
}

impl Lock {
    fn wait_for(folder: &Path) -> io::Result<Self> {
        let path = folder.join(LOCK);
        loop {
            let opened = File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(&path);
            // The file may be another user's.
            let file = opened.or_else(|cause| File::open(&path).map_err(|_| cause))?;
            match file.lock() {
                Err(cause) if cause.kind() != io::ErrorKind::Unsupported => return Err(cause),
                _ => {}
            }
            // A lock on a file that its last holder has removed keeps nobody out.
            if files::leads_to(&path, &file) {
                let ((), _name) = Tracked::new(|| Ok(((), Leftover::Path(path))))?;
                return Ok(Self { _name, _file: file });
            }
        }
    }
}
