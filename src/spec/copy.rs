//! Starting a spec: a copy of the starter, of a built-in, or of another folder.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::embedded::{STARTER, files_in};
use super::manifest::DEFAULT_GRAMMAR;
use super::{Home, MANIFEST, Package};
use crate::support::cleanup::{Scratch, folder_of};
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Attempt, Error, Result};
use crate::support::files;

/// A file of the new spec, by its path inside the folder.
type Entry = (PathBuf, Content);

enum Content {
    Bytes(Vec<u8>),
    CopyOf(PathBuf),
}

/// Writes a copy of `model`, or else of the starter, to `folder`, and says how many files that is.
pub(crate) fn create(folder: &Path, model: Option<&Package>) -> Result<usize> {
    if folder.exists() && fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_some())
    {
        return Err(Error::usage(
            Diagnostic::error(format!("{} already exists", folder.display()))
                .note("name a new or empty folder"),
        ));
    }
    let entries = model.map_or_else(|| Ok(embedded(files_in(&STARTER))), entries_of)?;
    files::create_folder(folder_of(folder))?;
    let draft = Scratch::beside(folder)?;
    for (path, content) in &entries {
        match content {
            Content::Bytes(bytes) => drop(draft.store(path, &bytes[..])?),
            Content::CopyOf(original) => drop(draft.store(path, files::open(original)?)?),
        }
    }
    let publish = || match folder.exists() {
        // It may be the current folder, which cannot be replaced.
        true => fs::read_dir(draft.path())?.try_for_each(|entry| {
            entry.and_then(|entry| fs::rename(entry.path(), folder.join(entry.file_name())))
        }),
        false => fs::rename(draft.path(), folder),
    };
    publish().trying_to(format_args!("create {}", folder.display()))?;
    Ok(entries.len())
}

fn embedded(files: Vec<(&Path, &[u8])>) -> Vec<Entry> {
    files
        .into_iter()
        .map(|(path, bytes)| (path.to_owned(), Content::Bytes(bytes.to_vec())))
        .collect()
}

fn copies(from: &Path, to: &Path) -> Result<Vec<Entry>> {
    if from.is_file() {
        return Ok(vec![(to.to_owned(), Content::CopyOf(from.to_owned()))]);
    }
    let entry = |file: PathBuf| {
        (
            to.join(file.strip_prefix(from).unwrap_or(&file)),
            Content::CopyOf(file),
        )
    };
    Ok(files::files_under(from)?.into_iter().map(entry).collect())
}

/// The files of `model`. Those that it names outside its folder are brought in, so that the copy stands alone.
fn entries_of(model: &Package) -> Result<Vec<Entry>> {
    let mut entries = match &model.home {
        Home::BuiltIn(built_in) => embedded(built_in.files()),
        Home::Folder(folder) => copies(&folder.join("."), Path::new(""))?,
    };
    let mut manifest = model.manifest.format.manifest.text.clone();
    let mut outside: Vec<_> = model.manifest.references.iter().collect();
    outside.retain(|reference| {
        !reference
            .path
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    });
    // From the end, so that each edit leaves the other places where they were.
    outside.sort_by_key(|reference| std::cmp::Reverse(reference.span.start));
    for reference in outside {
        let mut name = if reference.key == "grammar" {
            DEFAULT_GRAMMAR.to_owned()
        } else {
            files::name_of(&reference.path)
        };
        while entries.iter().any(|(path, _)| path.starts_with(&name)) {
            name = format!("{}-{name}", reference.key);
        }
        manifest.replace_range(
            reference.span.clone(),
            &serde_json::Value::from(name.as_str()).to_string(),
        );
        entries.extend(match &model.home {
            Home::BuiltIn(built_in) => {
                embedded(vec![(Path::new(&name), built_in.grammar.as_bytes())])
            }
            Home::Folder(folder) => copies(&folder.join(&reference.path), Path::new(&name))?,
        });
    }
    entries.retain(|(path, _)| path != Path::new(MANIFEST));
    entries.push((MANIFEST.into(), Content::Bytes(manifest.into_bytes())));
    Ok(entries)
}
