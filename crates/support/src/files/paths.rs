//! Names of files, and what a folder holds.

use std::collections::HashSet;
use std::path::{self, Component, Path, PathBuf};
use std::{env, fs, io};

use crate::error::{Attempt, Result};

/// With a number after it, this is the extension of a kept copy.
const KEPT: &str = "kept-";

/// `text` as the name of a file that stays in its folder and is not hidden.
pub fn safe_name(text: &str) -> String {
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

/// A different name for the page of each student with one of these `ids`.
pub(crate) fn page_names<'a>(ids: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    // Some file systems cannot tell the cases apart.
    let mut taken = HashSet::new();
    let name_page = |id| {
        let stem = safe_name(id);
        let mut name = format!("{stem}.txt");
        let mut copy = 1;
        while !taken.insert(name.to_lowercase()) {
            copy += 1;
            name = format!("{stem}~{copy}.txt");
        }
        name
    };
    ids.into_iter().map(name_page).collect()
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).trying_to(format_args!("create the folder {}", path.display()))
}

/// What `folder` holds, by name, less hidden entries, kept copies and what macOS adds to a zip.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let action = format!("read the folder {}", folder.display());
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).trying_to(&action)? {
        let path = entry.trying_to(&action)?.path();
        let name = name_of(&path);
        if !name.starts_with('.') && name != "__MACOSX" && !is_kept_copy(&path) {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

/// Every file at any depth of `folder`, by name, less those that [`entries`] leaves out.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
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

/// The name under which the `number`th replaced version of `file` is kept.
pub(crate) fn kept_copy_of(file: &Path, number: u64) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(format!(".{KEPT}{number}"));
    name.into()
}

pub fn is_kept_copy(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let number = extension.strip_prefix(KEPT);
    number.is_some_and(|number| number.parse::<u64>().is_ok()) && !path.is_dir()
}

/// The absolute form of `path` with every link followed, though its last parts may be missing.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in path::absolute(path)?.components() {
        if part == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(part);
        if real.is_symlink() {
            real = real.canonicalize().unwrap_or(real);
        }
    }
    Ok(real)
}

/// An absolute `path` as seen from the current folder, if it is in there.
pub fn relative(path: &Path) -> PathBuf {
    let current = env::current_dir().unwrap_or_default();
    match path.strip_prefix(current) {
        Ok(inside) if inside.as_os_str().is_empty() => ".".into(),
        inside => inside.unwrap_or(path).to_owned(),
    }
}

pub fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
