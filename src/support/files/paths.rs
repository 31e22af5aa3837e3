//! Names of files, and what a folder holds.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::error::{Attempt, Result};

/// `text` as the name of a file that stays in its folder and is not hidden.
pub(crate) fn safe_name(text: &str) -> String {
    const MOST_CHARS: usize = 60;
    let mut name = String::new();
    for character in text.chars().take(MOST_CHARS) {
        let is_first = name.is_empty();
        let is_safe = character.is_alphanumeric() || (!is_first && " .-_@,+".contains(character));
        name.push(if is_safe { character } else { '_' });
    }
    if name.is_empty() {
        name.push('_');
    }
    name
}

pub(crate) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).trying_to(format_args!("create the folder {}", path.display()))
}

/// What `folder` holds, by name, less hidden entries.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let action = format!("read the folder {}", folder.display());
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).trying_to(&action)? {
        let path = entry.trying_to(&action)?.path();
        if !name_of(&path).starts_with('.') {
            paths.push(path);
        }
    }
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
                visit(&path, above, found)?;
            } else {
                found.push(path);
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
    match (identity(a), identity(b)) {
        (Some(a), Some(b)) => a == b,
        _ => false,
    }
}

/// What every path to one file has in common.
#[cfg(unix)]
fn identity(path: &Path) -> Option<impl PartialEq> {
    use std::os::unix::fs::MetadataExt;
    let file = fs::metadata(path).ok()?;
    Some((file.dev(), file.ino()))
}

#[cfg(not(unix))]
fn identity(path: &Path) -> Option<impl PartialEq> {
    path.canonicalize().ok()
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
