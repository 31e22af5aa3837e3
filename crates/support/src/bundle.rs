//! A set of files that is put together in memory, to be written as a folder or as a zip.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::cleanup::Scratch;
use super::error::{Attempt, Result};
use super::files;
use super::output::Writer;

/// Files, by their paths inside the bundle. A file that is added again replaces the earlier one.
#[derive(Default)]
pub struct Bundle(BTreeMap<PathBuf, BundledFile>);

enum BundledFile {
    Bytes(Vec<u8>),
    /// A script is written so that it can be run.
    Script(Vec<u8>),
    CopyOf(PathBuf),
}

impl BundledFile {
    fn open(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Bytes(bytes) | Self::Script(bytes) => Box::new(&bytes[..]),
            Self::CopyOf(original) => Box::new(files::open(original)?),
        })
    }

    fn write(&self, path: &Path, writer: &mut Writer) -> Result<()> {
        let mut bytes = self.open()?;
        writer.add_with(path, |file| {
            io::copy(&mut bytes, file)?;
            if self.is_executable() {
                let_run(file)?;
            }
            Ok(())
        })
    }

    /// A copy can be run if it is a script, since unpacking an archive may have lost that.
    fn is_executable(&self) -> bool {
        match self {
            Self::Bytes(_) => false,
            Self::Script(_) => true,
            Self::CopyOf(original) => files::head(original, 2).is_some_and(|head| head == b"#!"),
        }
    }
}

impl Bundle {
    pub fn add(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), BundledFile::Bytes(bytes.into()));
    }

    pub fn add_script(&mut self, path: impl Into<PathBuf>, text: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), BundledFile::Script(text.into()));
    }

    /// Adds a copy of a file, or of every file under a folder. They are read only when the bundle
    /// is written.
    pub fn add_copy(&mut self, path: impl Into<PathBuf>, original: &Path) -> Result<()> {
        let path = path.into();
        if !original.is_dir() {
            let copy = BundledFile::CopyOf(original.to_owned());
            self.0.insert(path, copy);
            return Ok(());
        }
        for file in files::files_under(original)? {
            let inside = path.join(file.strip_prefix(original).unwrap_or(&file));
            self.0.insert(inside, BundledFile::CopyOf(file));
        }
        Ok(())
    }

    /// Puts the files of `other` in this `folder`.
    pub fn add_all(&mut self, folder: impl AsRef<Path>, other: Self) {
        for (path, content) in other.0 {
            self.0.insert(folder.as_ref().join(path), content);
        }
    }

    /// Whether there is such a file or folder.
    pub fn has(&self, path: impl AsRef<Path>) -> bool {
        self.0.keys().any(|own| own.starts_with(&path))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn store_in(&self, folder: &Scratch) -> Result<()> {
        for (path, content) in &self.0 {
            let file = folder.store(path, content.open()?)?;
            if content.is_executable() {
                let made_runnable = File::open(file).and_then(|file| let_run(&file));
                made_runnable.trying_to("write a temporary file")?;
            }
        }
        Ok(())
    }

    /// Hands its files to `writer`, for this `folder`.
    pub fn write_folder(&self, folder: &Path, writer: &mut Writer) -> Result<()> {
        let mut files = self.0.iter();
        files.try_for_each(|(path, content)| content.write(&folder.join(path), writer))
    }

    /// Hands only its file `name` to `writer`, for this `path`.
    pub fn write_one(&self, name: &str, path: &Path, writer: &mut Writer) -> Result<()> {
        self.0[Path::new(name)].write(path, writer)
    }

    /// Hands `writer` a zip of its files, whose bytes depend on nothing else.
    #[cfg(feature = "archives")]
    pub fn write_zip(&self, path: &Path, writer: &mut Writer) -> Result<()> {
        use zip::write::SimpleFileOptions;
        use zip::{DateTime, ZipWriter};

        use super::error::Error;

        writer.add_with(path, |file| {
            let mut zip = ZipWriter::new(file);
            for (path, content) in &self.0 {
                let is_executable = content.is_executable();
                let options = SimpleFileOptions::default()
                    .last_modified_time(DateTime::default())
                    .unix_permissions(if is_executable { 0o755 } else { 0o644 });
                let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
                zip.start_file(parts.join("/"), options)?;
                let unread = |error: Error| io::Error::other(error.diagnostics()[0].message());
                io::copy(&mut content.open().map_err(unread)?, &mut zip)?;
            }
            zip.finish()?;
            Ok(())
        })
    }
}

#[cfg(unix)]
fn let_run(file: &File) -> io::Result<()> {
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

#[cfg(not(unix))]
fn let_run(_file: &File) -> io::Result<()> {
    Ok(())
}
