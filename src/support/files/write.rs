//! Writing files whole or not at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::paths::{create_folder, safe_name};
use crate::support::cleanup::{Leftover, Scratch, Tracked, folder_of, unless_interrupted};
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Attempt, Error, Result};

/// A file that appears at its path only once it is complete. Dropping it leaves nothing behind.
pub(crate) struct PendingFile {
    temporary: NamedTempFile,
    path: PathBuf,
    _tracked: Tracked,
}

impl PendingFile {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        // A link keeps pointing at the file, which keeps its permissions.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let create = || {
            let temporary = stand_in_for(&target)?;
            let leftover = Leftover::Path(temporary.path().to_owned());
            Ok((temporary, leftover))
        };
        let (temporary, _tracked) =
            Tracked::new(create).trying_to(format_args!("write {}", path.display()))?;
        Ok(Self {
            temporary,
            path: target,
            _tracked,
        })
    }

    pub(crate) fn holding(path: &Path, bytes: &[u8]) -> Result<Self> {
        let mut pending = Self::new(path)?;
        pending.write(bytes)?;
        Ok(pending)
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let written = self.file().write_all(bytes);
        written.trying_to(format_args!("write {}", self.path.display()))
    }

    pub(crate) fn file(&mut self) -> &mut File {
        self.temporary.as_file_mut()
    }

    pub(crate) fn commit(self) -> Result<()> {
        let action = format!("write {}", self.path.display());
        self.temporary.as_file().sync_data().trying_to(&action)?;
        let persisted = self.temporary.persist(&self.path);
        persisted.map_err(io::Error::from).trying_to(action)?;
        Ok(())
    }
}

/// A hidden file beside `target`, with its permissions if it exists.
fn stand_in_for(target: &Path) -> io::Result<NamedTempFile> {
    let existing = fs::metadata(target).ok();
    if existing
        .as_ref()
        .is_some_and(|existing| !existing.is_file())
    {
        return Err(io::Error::other("it is not a regular file"));
    }
    let temporary = tempfile::Builder::new()
        .prefix(".gabarito-")
        .make_in(folder_of(target), |path| File::create_new(path))?;
    if let Some(existing) = existing {
        temporary
            .as_file()
            .set_permissions(existing.permissions())?;
    }
    Ok(temporary)
}

pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    PendingFile::holding(path, bytes.as_ref())?.commit()
}

/// Files for one folder, none of which appears until all are written.
pub(crate) struct Batch {
    folder: PathBuf,
    draft: Scratch,
    names: Vec<String>,
    /// In lower case, since some file systems cannot tell the cases apart.
    taken: HashSet<String>,
}

impl Batch {
    pub(crate) fn new(folder: &Path) -> Result<Self> {
        // The draft must be on the folder's file system, which may not exist yet.
        let existing = folder
            .ancestors()
            .find(|above| above.is_dir())
            .unwrap_or(Path::new("."));
        if let Some(file) = folder
            .ancestors()
            .find(|above| above.exists() && !above.is_dir())
        {
            let cause = io::Error::other(format!("{} is a file", file.display()));
            return Err(Error::io(
                format_args!("create the folder {}", folder.display()),
                &cause,
            ));
        }
        Ok(Self {
            folder: folder.to_owned(),
            draft: Scratch::beside(&existing.join("draft"))?,
            names: Vec::new(),
            taken: HashSet::new(),
        })
    }

    fn add(&mut self, name: String, bytes: &[u8]) -> Result<()> {
        self.draft.store(&name, bytes)?;
        self.names.push(name);
        Ok(())
    }

    /// A file that must not take the place of a different one.
    pub(crate) fn add_new(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.folder.join(name);
        let is_unchanged = || fs::read(&path).is_ok_and(|existing| existing == bytes);
        if path.exists() && !is_unchanged() {
            let fault = Diagnostic::error(format!("{} already exists", path.display()));
            return Err(Error::usage(
                fault.note("remove it, or name another folder"),
            ));
        }
        self.add(name.to_owned(), bytes)
    }

    /// A page of text for the student `id`, which replaces that of an earlier run.
    pub(crate) fn add_page(&mut self, id: &str, text: &str) -> Result<()> {
        let stem = safe_name(id);
        let mut name = format!("{stem}.txt");
        let mut copy = 1;
        while !self.taken.insert(name.to_lowercase()) {
            copy += 1;
            name = format!("{stem}~{copy}.txt");
        }
        self.add(name, text.as_bytes())
    }

    pub(crate) fn commit(self) -> Result<()> {
        create_folder(&self.folder)?;
        let publish = || {
            for name in &self.names {
                fs::rename(self.draft.path().join(name), self.folder.join(name))?;
            }
            Ok(())
        };
        unless_interrupted(publish).trying_to(format_args!("write to {}", self.folder.display()))
    }
}
