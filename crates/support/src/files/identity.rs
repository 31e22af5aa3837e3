//! Which file a path leads to, and whose it is.

use std::path::Path;

pub use system::identity;
pub(crate) use system::{FileId, leads_to};

/// Whether two paths lead to one file.
pub fn is_same(a: &Path, b: &Path) -> bool {
    identity(a).is_some_and(|a| Some(a) == identity(b))
}

/// Whether `path` is a folder, and no link to one, that belongs to this user.
pub(crate) fn is_own_folder(path: &Path) -> bool {
    let found = path.symlink_metadata();
    found.is_ok_and(|found| found.is_dir() && system::is_own(&found))
}

#[cfg(unix)]
mod system {
    use std::fs::{File, Metadata};
    use std::os::unix::fs::MetadataExt;
    use std::path::Path;

    /// What every path to one file has in common.
    pub(crate) type FileId = (u64, u64);

    pub fn identity(path: &Path) -> Option<FileId> {
        path.metadata().ok().map(|file| (file.dev(), file.ino()))
    }

    /// Whether `path` is still a name of the open `file`.
    pub(crate) fn leads_to(path: &Path, file: &File) -> bool {
        let open = file.metadata();
        open.is_ok_and(|open| identity(path) == Some((open.dev(), open.ino())))
    }

    pub(super) fn is_own(file: &Metadata) -> bool {
        file.uid() == rustix::process::geteuid().as_raw()
    }
}

#[cfg(not(unix))]
mod system {
    use std::fs::{File, Metadata};
    use std::path::{Path, PathBuf};

    /// What every path to one file has in common, hard links aside.
    pub(crate) type FileId = PathBuf;

    pub fn identity(path: &Path) -> Option<FileId> {
        path.canonicalize().ok()
    }

    /// Whether `path` is still a name of the open `file`.
    pub(crate) fn leads_to(path: &Path, file: &File) -> bool {
        let open = file.try_clone().and_then(same_file::Handle::from_file);
        open.is_ok_and(|open| same_file::Handle::from_path(path).is_ok_and(|named| named == open))
    }

    pub(super) fn is_own(_file: &Metadata) -> bool {
        true
    }
}
