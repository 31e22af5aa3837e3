//! Writing what only Gabarito reads. What a user asked for goes through `support::output`.

use std::fs::{DirBuilder, File};
use std::io::{self, Write};
use std::path::Path;

use crate::cleanup::{Leftover, Tracked, folder_of};
use crate::error::{Attempt, Result};

/// Replaces the file at `path` in one step, and keeps no copy of it.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let replace = || {
        let (mut temporary, _tracked) = Tracked::new(|| {
            let temporary = tempfile::Builder::new()
                .prefix(".gabarito-")
                .make_in(folder_of(path), |name| File::create_new(name))?;
            let leftover = Leftover::Path(temporary.path().to_owned());
            Ok((temporary, leftover))
        })?;
        temporary.write_all(bytes.as_ref())?;
        temporary.persist(path)?;
        io::Result::Ok(())
    };
    replace().trying_to(format_args!("write {}", path.display()))
}

/// Creates a folder that only its owner can enter.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    let builder = &mut DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
    builder.create(path)
}
