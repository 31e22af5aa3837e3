//! Reading small text files however they were saved, and writing files whole or not at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use tempfile::NamedTempFile;

use crate::support::cleanup::{Leftover, Scratch, Tracked, folder_of, unless_interrupted};
use crate::support::diagnostic::{Diagnostic, Source};
use crate::support::error::{Attempt, Error, ErrorKind, Result};

/// The largest spec, grammar, policy or key.
pub(crate) const MAX_SOURCE_BYTES: u64 = 1 << 20;

pub(crate) fn open(path: &Path) -> Result<File> {
    let file = File::open(path).and_then(|file| match file.metadata()?.is_dir() {
        true => Err(io::Error::other("it is a folder")),
        false => Ok(file),
    });
    file.trying_to(format_args!("read {}", path.display()))
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).trying_to(format_args!("read {}", path.display()))
}

/// All of `reader`, which is called `name`; an error if that is more than `limit` bytes.
pub(crate) fn read_at_most(reader: impl Read, name: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .trying_to(format_args!("read {}", name.display()))?;
    if bytes.len() as u64 > limit {
        let message = format!("the file is larger than the limit of {} MiB", limit >> 20);
        return Err(Error::new(
            ErrorKind::Io,
            [Diagnostic::error(message).in_file(name.display())],
        ));
    }
    Ok(bytes)
}

pub(crate) fn read_source(path: &Path) -> Result<Source> {
    let bytes = read_at_most(open(path)?, path, MAX_SOURCE_BYTES)?;
    Ok(Source::new(path.display(), &decode(&bytes)))
}

/// The encoding that the first bytes of a file announce, and the length of its byte order mark.
pub(crate) fn announced_encoding(head: &[u8]) -> Option<(&'static Encoding, usize)> {
    // With no mark, UTF-16 shows in the zero halves of its ASCII characters.
    Encoding::for_bom(head).or(match head {
        [1..=127, 0, 1..=255, 0, ..] | [1..=127, 0] => Some((UTF_16LE, 0)),
        [0, 1..=127, 0, 1..=255, ..] | [0, 1..=127] => Some((UTF_16BE, 0)),
        _ => None,
    })
}

/// Text in the encoding it announces, or else UTF-8, or else Windows-1252.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let unannounced = || {
        (
            if str::from_utf8(bytes).is_ok() {
                UTF_8
            } else {
                WINDOWS_1252
            },
            0,
        )
    };
    let (encoding, mark) = announced_encoding(bytes).unwrap_or_else(unannounced);
    encoding
        .decode_without_bom_handling(&bytes[mark..])
        .0
        .into_owned()
}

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
            let existing = fs::metadata(&target).ok();
            if existing
                .as_ref()
                .is_some_and(|existing| !existing.is_file())
            {
                return Err(io::Error::other("it is not a regular file"));
            }

            let temporary = tempfile::Builder::new()
                .prefix(".gabarito-")
                .make_in(folder_of(&target), |path| File::create_new(path))?;
            if let Some(existing) = existing {
                temporary
                    .as_file()
                    .set_permissions(existing.permissions())?;
            }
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
        pending
            .file()
            .write_all(bytes)
            .trying_to(format_args!("write {}", path.display()))?;
        Ok(pending)
    }

    pub(crate) fn file(&mut self) -> &mut File {
        self.temporary.as_file_mut()
    }

    pub(crate) fn commit(self) -> Result<()> {
        let action = format!("write {}", self.path.display());
        self.temporary.as_file().sync_data().trying_to(&action)?;
        self.temporary
            .persist(&self.path)
            .map(drop)
            .map_err(|failure| failure.error)
            .trying_to(action)
    }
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
        if path.exists() && fs::read(&path).map_or(true, |existing| existing != bytes) {
            return Err(Error::usage(
                Diagnostic::error(format!("{} already exists", path.display()))
                    .note("remove it, or name another folder"),
            ));
        }
        self.add(name.to_owned(), bytes)
    }

    /// A page of text for the student `id`, which replaces that of an earlier run.
    pub(crate) fn add_page(&mut self, id: &str, text: &str) -> Result<()> {
        let stem = safe_name(id);
        let names = (1..).map(|copy| {
            if copy == 1 {
                format!("{stem}.txt")
            } else {
                format!("{stem}~{copy}.txt")
            }
        });
        let name = names
            .into_iter()
            .find(|name| self.taken.insert(name.to_lowercase()))
            .unwrap_or_default();
        self.add(name, text.as_bytes())
    }

    pub(crate) fn commit(self) -> Result<()> {
        create_folder(&self.folder)?;
        let publish = || {
            self.names.iter().try_for_each(|name| {
                fs::rename(self.draft.path().join(name), self.folder.join(name))
            })
        };
        unless_interrupted(publish).trying_to(format_args!("write to {}", self.folder.display()))
    }
}

/// `text` as the name of a file that stays in its folder and is not hidden.
pub(crate) fn safe_name(text: &str) -> String {
    let is_safe = |position: usize, character: char| {
        character.is_alphanumeric() || (position > 0 && " .-_@,+".contains(character))
    };
    let name: String = text
        .chars()
        .take(60)
        .enumerate()
        .map(|(position, character)| {
            if is_safe(position, character) {
                character
            } else {
                '_'
            }
        })
        .collect();
    if name.is_empty() {
        "_".to_owned()
    } else {
        name
    }
}

pub(crate) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).trying_to(format_args!("create the folder {}", path.display()))
}

/// What `folder` holds, by name, less hidden entries.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let list = || {
        fs::read_dir(folder)?
            .map(|entry| Ok(entry?.path()))
            .collect::<io::Result<Vec<_>>>()
    };
    let mut paths = list().trying_to(format_args!("read the folder {}", folder.display()))?;
    paths.retain(|path| !name_of(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

/// Every file at any depth of `folder`, by name, less hidden ones.
pub(crate) fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    fn visit(folder: &Path, above: &mut Vec<PathBuf>, found: &mut Vec<PathBuf>) -> Result<()> {
        let real = fs::canonicalize(folder)
            .trying_to(format_args!("read the folder {}", folder.display()))?;
        if above.contains(&real) {
            // A link back to a folder that is being listed.
            return Ok(());
        }
        above.push(real);
        for path in entries(folder)? {
            if path.is_dir() {
                visit(&path, above, found)?
            } else {
                found.push(path)
            }
        }
        above.pop();
        Ok(())
    }
    let mut found = Vec::new();
    visit(folder, &mut Vec::new(), &mut found)?;
    Ok(found)
}

/// Whether two paths lead to one file.
pub(crate) fn is_same(a: &Path, b: &Path) -> bool {
    #[cfg(unix)]
    let identity = |path: &Path| {
        fs::metadata(path)
            .map(|file| {
                (
                    std::os::unix::fs::MetadataExt::dev(&file),
                    std::os::unix::fs::MetadataExt::ino(&file),
                )
            })
            .ok()
    };
    #[cfg(not(unix))]
    let identity = |path: &Path| path.canonicalize().ok();
    identity(a).is_some() && identity(a) == identity(b)
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
