//! Zip, 7z and tar archives. Without the `archives` feature one is still known by its name, and is
//! refused.

#[cfg(feature = "archives")]
mod seven_zip;
#[cfg(feature = "archives")]
mod unpack;

use std::path::{Path, PathBuf};

#[cfg(feature = "archives")]
pub use seven_zip::repack_if_asked;
#[cfg(feature = "archives")]
pub use unpack::{open_folder, unpack, zip_listing};

use crate::error::Error;
use crate::files;

const EXTENSIONS: [&str; 5] = ["zip", "7z", "tar", "tgz", "gz"];
const UNREAD_EXTENSIONS: [&str; 3] = ["rar", "xz", "bz2"];

/// What an archive, or several together, may still unpack to.
pub struct Room {
    pub bytes: u64,
    pub entries: u64,
    /// The limits that it began with, as they are stated.
    pub stated: &'static str,
}

impl Room {
    /// The room for an archive that the teacher names.
    pub const LARGE: Self = Self {
        bytes: 4 << 30,
        entries: 1_000_000,
        stated: "4 GiB and a million files",
    };
}

/// An entry that was not unpacked.
pub struct Refusal {
    /// The part of its path that stays inside the folder.
    pub path: PathBuf,
    pub error: Error,
}

pub fn is_archive(path: &Path) -> bool {
    let mut extensions = EXTENSIONS.iter().chain(&UNREAD_EXTENSIONS);
    extensions.any(|extension| files::has_extension(path, extension)) && path.is_file()
}

#[cfg(not(feature = "archives"))]
pub fn unpack(
    archive: &Path,
    _: &crate::cleanup::Scratch,
    _: &mut Room,
) -> Result<Vec<Refusal>, Error> {
    let fault = crate::diagnostic::Diagnostic::error("this build of the library reads no archives");
    Err(Error::usage(
        fault
            .in_file(archive.display())
            .note("unpack it, or turn on the `judge` feature"),
    ))
}
