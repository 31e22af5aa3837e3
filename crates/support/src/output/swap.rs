//! Makes many files appear in an existing folder in one step.
//!
//! 1. A *twin* of the folder is built beside it, of hard links, and the files are installed there.
//! 2. The two change places, which is atomic. From now on the folder's path shows the whole set.
//! 3. The files are installed in the original too, and the two change places again.
//!
//! The last step leaves the folder the one that it was, for any shell that is in it. If the command
//! is killed, whichever of the two is out of place stays hidden until [`recover`] removes it.

use std::ffi::OsString;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs, io};

use rustix::fs::{CWD, RenameFlags, renameat_with};

use super::install::{DRAFT, Installer, KeptCopy, NewFolders, install};
use crate::files::{create_private_folder, is_own_folder};

/// A folder with this many more entries than the set has files is too large to be given a twin.
const MOST_BYSTANDERS: usize = 50_000;

/// The hidden folder that holds the twin.
struct Shelter(PathBuf);

impl Shelter {
    fn of(folder: &Path) -> Option<Self> {
        let mut name = OsString::from(".gabarito-twin-of-");
        name.push(folder.file_name()?);
        Some(Self(folder.with_file_name(name)))
    }

    fn twin(&self) -> PathBuf {
        self.0.join("twin")
    }

    /// An empty file whose time says when the twin was begun.
    fn stamp(&self) -> PathBuf {
        self.0.join("begun")
    }

    fn begun(&self) -> io::Result<SystemTime> {
        self.stamp().metadata()?.modified()
    }

    /// Removes it, once any file that someone else has saved in it `since` then is in `folder`.
    fn clear(&self, folder: &Path, since: SystemTime) -> io::Result<()> {
        if self.twin().exists() {
            rescue(&self.twin(), folder, since, &Installer::beside(folder))?;
        }
        fs::remove_dir_all(&self.0)
    }
}

/// Publishes the `count` files that are at the path `staged` inside `folder`. Returns `None`, with
/// nothing changed, if the folder cannot be swapped.
pub(super) fn publish(folder: &Path, staged: &Path, count: usize) -> Option<Vec<KeptCopy>> {
    // A kill would leave the shell that started the command in a hidden folder.
    if env::current_dir().is_ok_and(|current| current.starts_with(folder)) {
        return None;
    }
    let shelter = Shelter::of(folder)?;
    create_private_folder(&shelter.0).ok()?;
    let twin = shelter.twin();
    let exchange = || renameat_with(CWD, folder, CWD, &twin, RenameFlags::EXCHANGE);
    let swap_in = || {
        fs::write(shelter.stamp(), "")?;
        let begun = shelter.begun()?;
        link_all(folder, &twin, &mut (MOST_BYSTANDERS + count))?;
        let installer = Installer::beside(folder);
        let kept = installer.install(&folder.join(staged), &twin, NewFolders::Copy)?;
        exchange()?;
        io::Result::Ok((begun, kept))
    };
    let Ok((begun, mut kept)) = swap_in() else {
        let _ = fs::remove_dir_all(&shelter.0);
        return None;
    };

    // The set is published. Should the rest fail, the twin stays in the original's place.
    if install(&twin.join(staged), &twin).is_ok() {
        let _ = exchange();
    }
    let _ = shelter.clear(folder, begun);
    for copy in &mut kept {
        copy.path = folder.join(copy.path.strip_prefix(&twin).unwrap_or(&copy.path));
    }
    Some(kept)
}

/// Removes the twin that a killed command left beside `folder`, if there is one.
pub(super) fn recover(folder: &Path) {
    if let Some(shelter) = Shelter::of(folder).filter(|shelter| is_own_folder(&shelter.0)) {
        // The killed command's own files may be exactly as old as its stamp.
        let since = shelter.begun().map(|time| time + Duration::from_nanos(1));
        // While it stays, sets for this folder are installed one by one.
        let _ = shelter.clear(folder, since.unwrap_or_else(|_| SystemTime::now()));
    }
}

/// Makes `twin` a folder with all that `folder` has but its draft, if there is `room` for that many.
fn link_all(folder: &Path, twin: &Path, room: &mut usize) -> io::Result<()> {
    let original = folder.metadata()?;
    fs::create_dir(twin)?;
    chown(twin, Some(original.uid()), Some(original.gid()))?;
    fs::set_permissions(twin, fs::Permissions::from_mode(original.mode() | 0o700))?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        *room = room.checked_sub(1).ok_or(io::ErrorKind::QuotaExceeded)?;
        let copy = twin.join(entry.file_name());
        if !entry.file_type()?.is_dir() {
            fs::hard_link(entry.path(), copy)?;
        } else if entry.file_name() != DRAFT {
            link_all(&entry.path(), &copy, room)?;
        }
    }
    Ok(())
}

/// Installs in `folder` each file that was written `since` that time and that only `twin` has.
fn rescue(twin: &Path, folder: &Path, since: SystemTime, installer: &Installer) -> io::Result<()> {
    for entry in fs::read_dir(twin)? {
        let entry = entry?;
        let (file, target) = (entry.metadata()?, folder.join(entry.file_name()));
        if file.is_dir() && entry.file_name() != DRAFT {
            rescue(&entry.path(), &target, since, installer)?;
        } else if file.is_file() && file.nlink() == 1 && file.modified()? >= since {
            fs::create_dir_all(folder)?;
            installer.place(&entry.path(), &target)?;
        }
    }
    Ok(())
}
