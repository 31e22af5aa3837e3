//! Lets one command at a time write to a folder.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::cleanup::{Leftover, Tracked};
use crate::files;

const NAME: &str = ".gabarito-lock";

/// A lock on a hidden file in the folder. The system releases it if its holder is killed.
pub(super) struct Lock {
    /// Removes the file. It is declared first, so that this happens while the lock is still held.
    _name: Tracked,
    _file: File,
}

impl Lock {
    pub(super) fn wait_for(folder: &Path) -> io::Result<Self> {
        let path = folder.join(NAME);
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
