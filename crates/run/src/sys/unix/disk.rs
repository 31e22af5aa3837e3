//! The folder that a run writes in: how much it holds, and whether its disk has room.
#![deny(unsafe_code)]

use std::fs::{self, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use engine::spec::Limits;
use rustix::fs::statvfs;

use crate::job::{Ending, Launch, MAX_FILES};

/// A disk with less room than this counts as full. A compiler that runs out of room removes what
/// it wrote before we can look.
const LEAST_FREE_BYTES: u64 = 4 << 20;
/// A build holds all that a student handed in, so it may have far more files than a run.
const MAX_OTHER_FILES: u64 = 200_000;

pub(in crate::sys) struct Folder<'a> {
    pub(super) path: &'a Path,
    has_own_disk: bool,
    max_files: u64,
    was_disk_full: bool,
}

impl<'a> Folder<'a> {
    /// A folder on the disk that all temporary files share.
    pub(in crate::sys) fn shared(path: &'a Path, launch: &Launch) -> Self {
        let is_students_run = !launch.is_own() && launch.build.is_none();
        Self {
            path,
            has_own_disk: false,
            max_files: if is_students_run {
                MAX_FILES
            } else {
                MAX_OTHER_FILES
            },
            was_disk_full: false,
        }
    }

    /// A folder on a disk that holds nothing else.
    #[cfg(target_os = "linux")]
    pub(in crate::sys) fn on_own_disk(path: &'a Path) -> Self {
        Self {
            path,
            has_own_disk: true,
            max_files: MAX_FILES,
            was_disk_full: false,
        }
    }

    /// The limit that the folder is past, given the bytes of the run's files that have no name.
    pub(super) fn broken_limit(&mut self, limits: &Limits, nameless_bytes: u64) -> Option<Ending> {
        let (bytes, files) = if self.has_own_disk {
            let disk = statvfs(self.path).ok()?;
            // The disk's root and the folder itself are not the program's files.
            let files = (disk.f_files - disk.f_ffree).saturating_sub(2);
            ((disk.f_blocks - disk.f_bfree) * disk.f_frsize, files)
        } else {
            self.was_disk_full |= free_bytes(self.path).is_some_and(|free| free < LEAST_FREE_BYTES);
            let (bytes, files) = self.contents();
            (bytes.saturating_add(nameless_bytes), files)
        };
        if files > self.max_files {
            Some(Ending::FileLimit)
        } else {
            (bytes > limits.output).then_some(Ending::OutputLimit)
        }
    }

    /// Whether the shared disk was full at any time that the folder was looked at.
    pub(super) fn was_disk_full(&self) -> bool {
        self.was_disk_full
    }

    /// Gives its bytes and its number of files. Counting stops once there are too many.
    fn contents(&self) -> (u64, u64) {
        let (mut bytes, mut files) = (0, 0);
        let mut folders = vec![self.path.to_owned()];
        while let Some(folder) = folders.pop() {
            let entries = match fs::read_dir(&folder) {
                Ok(entries) => entries,
                // A folder that cannot be listed could hide anything.
                Err(cause) if may_hide_files(&folder, &cause) => return (u64::MAX, files),
                Err(_) => continue,
            };
            for entry in entries.flatten() {
                files += 1;
                if files > self.max_files {
                    return (bytes, files);
                }
                match entry.metadata() {
                    Ok(file) if file.is_dir() => folders.push(entry.path()),
                    Ok(file) => bytes += bytes_of(&file),
                    Err(_) => {}
                }
            }
        }
        (bytes, files)
    }
}

/// Whether it is the program's doing that `folder` cannot be listed, and files can be made in it.
fn may_hide_files(folder: &Path, cause: &io::Error) -> bool {
    const WRITE_AND_ENTER: u32 = 0o300;
    match cause.kind() {
        io::ErrorKind::PermissionDenied => fs::symlink_metadata(folder)
            .is_ok_and(|folder| folder.mode() & WRITE_AND_ENTER == WRITE_AND_ENTER),
        // Its path is too long.
        kind => kind == io::ErrorKind::InvalidFilename,
    }
}

/// The room that a `file` takes on its disk.
pub(super) fn bytes_of(file: &Metadata) -> u64 {
    file.blocks() * 512
}

/// The room for new files on the disk of `folder`, if the system tells.
pub(crate) fn free_bytes(folder: &Path) -> Option<u64> {
    let disk = statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    let has_names_left = disk.f_files == 0 || disk.f_favail > 0;
    Some(if has_names_left {
        disk.f_bavail.saturating_mul(disk.f_frsize)
    } else {
        0
    })
}

/// Lets the owner run the file at `path`, or every file under it. No link is followed.
pub(crate) fn make_executable(path: &Path) -> io::Result<()> {
    let kind = fs::symlink_metadata(path)?.file_type();
    if kind.is_dir() {
        fs::read_dir(path)?.try_for_each(|entry| make_executable(&entry?.path()))?;
    } else if kind.is_file() {
        fs::set_permissions(path, Permissions::from_mode(0o700))?;
    }
    Ok(())
}
