//! Files that are written together or not at all, as a new folder or as a zip.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::cleanup::{Scratch, folder_of};
use super::diagnostic::Diagnostic;
use super::error::{Attempt, Error, Result};
use super::files::{self, PendingFile};

/// By their paths inside it. A file that is added again replaces the earlier one.
#[derive(Default)]
pub(crate) struct Bundle(BTreeMap<PathBuf, Content>);

enum Content {
    Bytes(Vec<u8>),
    /// It can be run.
    Script(Vec<u8>),
    CopyOf(PathBuf),
}

impl Content {
    fn open(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Bytes(bytes) | Self::Script(bytes) => Box::new(&bytes[..]),
            Self::CopyOf(original) => Box::new(files::open(original)?),
        })
    }

    /// A copy can be run if it is a script, since unpacking an archive may have lost that.
    fn is_executable(&self) -> bool {
        let mut start = [0; 2];
        match self {
            Self::Bytes(_) => false,
            Self::Script(_) => true,
            Self::CopyOf(_) => {
                self.open()
                    .is_ok_and(|mut file| file.read_exact(&mut start).is_ok())
                    && start == *b"#!"
            }
        }
    }
}

impl Bundle {
    pub(crate) fn add(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), Content::Bytes(bytes.into()));
    }

    pub(crate) fn add_script(&mut self, path: impl Into<PathBuf>, text: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), Content::Script(text.into()));
    }

    /// Of a file, or of every file under a folder. They are read only when it is written.
    pub(crate) fn add_copy(&mut self, path: impl Into<PathBuf>, original: &Path) -> Result<()> {
        let path = path.into();
        if !original.is_dir() {
            self.0.insert(path, Content::CopyOf(original.to_owned()));
            return Ok(());
        }
        for file in files::files_under(original)? {
            let inside = file.strip_prefix(original).unwrap_or(&file);
            self.0
                .insert(path.join(inside), Content::CopyOf(file.clone()));
        }
        Ok(())
    }

    /// Puts the files of `other` in this `folder`.
    pub(crate) fn add_all(&mut self, folder: impl AsRef<Path>, other: Self) {
        for (path, content) in other.0 {
            self.0.insert(folder.as_ref().join(path), content);
        }
    }

    /// Whether there is such a file or folder.
    pub(crate) fn has(&self, path: impl AsRef<Path>) -> bool {
        self.0.keys().any(|own| own.starts_with(&path))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// So that a command can fail before its work, and not after it.
    pub(crate) fn require_room(folder: &Path) -> Result<()> {
        let is_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
        if folder.exists() && !is_empty {
            let fault = Diagnostic::error(format!("{} already exists", folder.display()));
            return Err(Error::usage(fault.note("name a new or empty folder")));
        }
        Ok(())
    }

    pub(crate) fn store_in(&self, folder: &Scratch) -> Result<()> {
        for (path, content) in &self.0 {
            let file = folder.store(path, content.open()?)?;
            if content.is_executable() {
                let_run(&file).trying_to("write a temporary file")?;
            }
        }
        Ok(())
    }

    /// To a `folder` that is new or empty.
    pub(crate) fn write_folder(&self, folder: &Path) -> Result<()> {
        Self::require_room(folder)?;
        files::create_folder(folder_of(folder))?;
        let draft = Scratch::beside(folder)?;
        self.store_in(&draft)?;
        move_into_place(draft.path(), folder).trying_to(format_args!("create {}", folder.display()))
    }

    /// Only the file at `path`.
    pub(crate) fn write_one(&self, path: &str, mut file: PendingFile) -> Result<()> {
        if let Some(content) = self.0.get(Path::new(path)) {
            io::copy(&mut content.open()?, file.file()).trying_to("write the file")?;
        }
        file.commit()
    }

    pub(crate) fn write_zip(&self, mut file: PendingFile) -> Result<()> {
        const ACTION: &str = "write the zip";
        let mut zip = ZipWriter::new(file.file());
        for (path, content) in &self.0 {
            let mode = if content.is_executable() {
                0o755
            } else {
                0o644
            };
            let options = SimpleFileOptions::default().unix_permissions(mode);
            let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
            let started = zip.start_file(parts.join("/"), options);
            started.map_err(io::Error::other).trying_to(ACTION)?;
            io::copy(&mut content.open()?, &mut zip).trying_to(ACTION)?;
        }
        zip.finish().map_err(io::Error::other).trying_to(ACTION)?;
        file.commit()
    }
}

#[cfg(unix)]
fn let_run(file: &Path) -> io::Result<()> {
    fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

#[cfg(not(unix))]
fn let_run(_file: &Path) -> io::Result<()> {
    Ok(())
}

fn move_into_place(draft: &Path, folder: &Path) -> io::Result<()> {
    if !folder.exists() {
        return fs::rename(draft, folder);
    }
    // It may be the current folder, which cannot be replaced.
    for entry in fs::read_dir(draft)? {
        let entry = entry?;
        fs::rename(entry.path(), folder.join(entry.file_name()))?;
    }
    Ok(())
}
