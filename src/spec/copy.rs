//! Starting a spec: a copy of the starter, of a built-in, or of another folder.

use std::cmp::Reverse;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use include_dir::Dir;

use super::embedded::{STARTER, files_in};
use super::manifest::{DEFAULT_GRAMMAR, Reference};
use super::{Home, MANIFEST, Package};
use crate::support::cleanup::{Scratch, folder_of};
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Attempt, Error, Result};
use crate::support::files;

/// A file of the new spec.
struct NewFile {
    /// Inside the spec's folder.
    path: PathBuf,
    content: Content,
}

enum Content {
    Bytes(Vec<u8>),
    CopyOf(PathBuf),
}

impl NewFile {
    fn with_bytes(path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            path: path.into(),
            content: Content::Bytes(bytes.into()),
        }
    }

    fn copy(path: impl Into<PathBuf>, original: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            content: Content::CopyOf(original.into()),
        }
    }
}

/// Writes a copy of `model`, or else of the starter, to `folder`, and says how many files that is.
pub(crate) fn create(folder: &Path, model: Option<&Package>) -> Result<usize> {
    if folder.exists() && !is_empty_folder(folder) {
        let fault = Diagnostic::error(format!("{} already exists", folder.display()));
        return Err(Error::usage(fault.note("name a new or empty folder")));
    }
    let new_files = match model {
        Some(model) => files_of(model)?,
        None => embedded_files(&STARTER),
    };
    files::create_folder(folder_of(folder))?;
    // They are written elsewhere first, so that a failure leaves no half of a spec.
    let draft = Scratch::beside(folder)?;
    for NewFile { path, content } in &new_files {
        match content {
            Content::Bytes(bytes) => draft.store(path, &bytes[..])?,
            Content::CopyOf(original) => draft.store(path, files::open(original)?)?,
        };
    }
    move_into_place(draft.path(), folder).trying_to(format_args!("create {}", folder.display()))?;
    Ok(new_files.len())
}

fn is_empty_folder(path: &Path) -> bool {
    fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none())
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

fn embedded_files(folder: &Dir<'_>) -> Vec<NewFile> {
    let all = files_in(folder).into_iter();
    all.map(|file| NewFile::with_bytes(file.path(), file.contents()))
        .collect()
}

/// A copy of the file `from`, or of every file under the folder `from`.
fn copies(from: &Path, to: &Path) -> Result<Vec<NewFile>> {
    if from.is_file() {
        return Ok(vec![NewFile::copy(to, from)]);
    }
    let mut copies = Vec::new();
    for file in files::files_under(from)? {
        let inside = file.strip_prefix(from).unwrap_or(&file);
        copies.push(NewFile::copy(to.join(inside), &file));
    }
    Ok(copies)
}

/// The files of `model`. Those that it names outside its folder are brought in, so that the copy
/// stands alone.
fn files_of(model: &Package) -> Result<Vec<NewFile>> {
    let mut new_files = match &model.home {
        Home::BuiltIn(built_in) => embedded_files(&built_in.folder),
        Home::Folder(folder) => copies(&folder.join("."), Path::new(""))?,
    };
    let mut manifest = model.manifest.format.manifest.text.clone();
    let mut outside: Vec<&Reference> = model.manifest.references.iter().collect();
    outside.retain(|reference| !stays_inside(&reference.path));
    // From the end, so that each edit leaves the other places where they were.
    outside.sort_by_key(|reference| Reverse(reference.span.start));
    for reference in outside {
        let name = free_name(reference, &new_files);
        let quoted = serde_json::Value::from(name.as_str()).to_string();
        manifest.replace_range(reference.span.clone(), &quoted);
        match &model.home {
            // The grammar is all that a built-in keeps outside its folder.
            Home::BuiltIn(built_in) => new_files.push(NewFile::with_bytes(name, built_in.grammar)),
            Home::Folder(folder) => {
                let original = folder.join(&reference.path);
                new_files.extend(copies(&original, Path::new(&name))?);
            }
        }
    }
    new_files.retain(|file| file.path != Path::new(MANIFEST));
    new_files.push(NewFile::with_bytes(MANIFEST, manifest));
    Ok(new_files)
}

fn stays_inside(path: &Path) -> bool {
    let mut parts = path.components();
    parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// A name for the copy of `reference` that none of the files `taken` has.
fn free_name(reference: &Reference, taken: &[NewFile]) -> String {
    let mut name = if reference.key == "grammar" {
        DEFAULT_GRAMMAR.to_owned()
    } else {
        files::name_of(&reference.path)
    };
    while taken.iter().any(|file| file.path.starts_with(&name)) {
        name = format!("{}-{name}", reference.key);
    }
    name
}
