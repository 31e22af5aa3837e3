//! Putting finished files into a folder one by one, and keeping those that they replace.
//!
//! Each step is atomic and can be repeated, so an installation that was cut short can be run again.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::files;
use crate::text::escape;

/// The hidden folder in which files wait to be installed in the folder above it.
pub(super) const DRAFT: &str = ".gabarito-draft";

/// Whether `path` is one of the hidden entries that the writer makes for itself.
pub(super) fn is_bookkeeping(path: &Path) -> bool {
    files::name_of(path).starts_with(".gabarito-")
}

/// What a file held before it was replaced, under another name in the same folder.
pub struct KeptCopy {
    pub(super) path: PathBuf,
}

impl fmt::Display for KeptCopy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let copy = files::relative(&self.path);
        let shown = |path: &Path| escape(path.display().to_string());
        let original = shown(&copy.with_extension(""));
        write!(out, "kept the earlier {original} as {}", shown(&copy))
    }
}

/// Installs the files under `staged` in `folder`, which has a draft. A folder that is new there is
/// moved in whole.
pub(super) fn install(staged: &Path, folder: &Path) -> io::Result<Vec<KeptCopy>> {
    Installer::beside(folder).install(staged, folder, NewFolders::Move)
}

/// What becomes of a staged folder whose name is free in the place that it goes to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NewFolders {
    Move,
    /// It stays, to be installed elsewhere too.
    #[cfg_attr(
        not(any(target_os = "linux", target_os = "macos")),
        allow(dead_code, reason = "no folders are swapped there")
    )]
    Copy,
}

pub(super) struct Installer {
    /// The name that a file has on its way into place.
    spare: PathBuf,
}

impl Installer {
    /// An installer that works in the draft of `folder`.
    pub(super) fn beside(folder: &Path) -> Self {
        Self {
            spare: folder.join(DRAFT).join("spare"),
        }
    }

    pub(super) fn install(
        &self,
        staged: &Path,
        folder: &Path,
        new_folders: NewFolders,
    ) -> io::Result<Vec<KeptCopy>> {
        let mut entries = fs::read_dir(staged)?.collect::<io::Result<Vec<_>>>()?;
        // In this order an answer is there before its input, which is what makes a test.
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        let mut kept = Vec::new();
        for entry in entries {
            let target = folder.join(entry.file_name());
            if !entry.file_type()?.is_dir() {
                kept.extend(self.place(&entry.path(), &target)?);
            } else if new_folders == NewFolders::Move && !target.exists() {
                fs::rename(entry.path(), target)?;
            } else {
                fs::create_dir_all(&target)?;
                kept.extend(self.install(&entry.path(), &target, new_folders)?);
            }
        }
        Ok(kept)
    }

    /// Gives `target` the content of `file`, and keeps any other that it had.
    pub(super) fn place(&self, file: &Path, target: &Path) -> io::Result<Option<KeptCopy>> {
        if target.symlink_metadata().is_err() {
            self.duplicate(file, target)?;
            return Ok(None);
        }
        if have_same_bytes(file, target) {
            return Ok(None);
        }
        let kept = self.keep(target)?;
        self.duplicate(file, target)?;
        Ok(Some(kept))
    }

    /// Copies `file` to the first free name for a kept copy, unless an earlier copy has its bytes.
    fn keep(&self, file: &Path) -> io::Result<KeptCopy> {
        let mut number = 1;
        loop {
            let path = files::kept_copy_of(file, number);
            if path.symlink_metadata().is_err() {
                self.duplicate(file, &path)?;
            } else if !have_same_bytes(file, &path) {
                number += 1;
                continue;
            }
            return Ok(KeptCopy { path });
        }
    }

    /// Makes `copy` a second name of `file`, or a copy of it on a disk that has no hard links.
    fn duplicate(&self, file: &Path, copy: &Path) -> io::Result<()> {
        if fs::hard_link(file, copy).is_ok() {
            return Ok(());
        }
        // A killed command may have left this name on a file that must not be written through.
        let _ = fs::remove_file(&self.spare);
        if fs::hard_link(file, &self.spare).is_err() {
            fs::copy(file, &self.spare)?;
        }
        fs::rename(&self.spare, copy)
    }
}

/// Whether both are regular files that can be read, with one content.
pub(super) fn have_same_bytes(one: &Path, other: &Path) -> bool {
    let length = |path: &Path| Some(path.metadata().ok().filter(fs::Metadata::is_file)?.len());
    let compare = || {
        let mut one = BufReader::new(File::open(one)?);
        let mut other = BufReader::new(File::open(other)?);
        loop {
            let (left, right) = (one.fill_buf()?, other.fill_buf()?);
            let common = left.len().min(right.len());
            if common == 0 || left[..common] != right[..common] {
                return io::Result::Ok(left == right);
            }
            one.consume(common);
            other.consume(common);
        }
    };
    length(one).is_some() && length(one) == length(other) && compare().unwrap_or(false)
}
