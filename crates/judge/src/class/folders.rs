//! What a folder or a zip is, going by what it holds: one student's work, or a class.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use engine::spec::languages::Languages;
use run::may_be_program;
use support::{archive, files};

use super::platforms::{self, Label};

pub(super) fn labels(entries: &[PathBuf]) -> Vec<Option<Label>> {
    platforms::labels(&Vec::from_iter(
        entries.iter().map(|entry| files::name_of(entry)),
    ))
}

/// Whether it is not a link, a pipe or a device. Nothing else in a class is opened or listed.
pub(super) fn is_ordinary(entry: &Path) -> bool {
    // What is missing gets its error where it is opened.
    let found = entry.symlink_metadata();
    found.map_or(true, |found| found.is_file() || found.is_dir())
}

/// No student is called `main` or `src`, and none hands in only a header.
pub(super) fn is_part_of_project(name: &str, languages: &Languages) -> bool {
    let name = name.to_lowercase();
    let is_part =
        name == "src" || name.starts_with("main.") || languages.is_header(Path::new(&name));
    is_part && platforms::label(&name).is_none()
}

/// Whether a platform has named it for its owner.
pub(super) fn is_labelled(entry: &Path, languages: &Languages) -> bool {
    platforms::label(&files::name_of(entry)).is_some() || is_from_vpl(entry, languages)
}

fn is_from_vpl(entry: &Path, languages: &Languages) -> bool {
    !platforms::vpl(&files::name_of(entry)).name.is_empty() && attempts(entry, languages).is_some()
}

/// The first name of each path in a zip, inside any one folder that holds them all.
pub(super) fn top_of_zip(path: &Path) -> BTreeSet<String> {
    let mut listing = archive::zip_listing(path);
    listing.retain(|path| !path.starts_with("__MACOSX") && !path.starts_with('.'));
    let level = |depth| {
        let names = listing.iter().filter_map(|path| path.split('/').nth(depth));
        BTreeSet::from_iter(names.filter(|name| !name.is_empty()).map(str::to_owned))
    };
    if level(0).len() == 1 && !level(1).is_empty() {
        level(1)
    } else {
        level(0)
    }
}

pub(super) fn is_class_archive(path: &Path, languages: &Languages) -> bool {
    let is_part = |name: &String| is_part_of_project(name, languages);
    archive::is_archive(path) && !top_of_zip(path).iter().any(is_part)
}

pub(super) fn holds_several_programs(zip: &Path, languages: &Languages) -> bool {
    let may_be_work = |name: &&String| {
        let name = Path::new(name);
        let is_other_work = ["sh", "zip", "7z"]
            .iter()
            .any(|extension| files::has_extension(name, extension));
        languages.recognise(name).is_some() || name.extension().is_none() || is_other_work
    };
    top_of_zip(zip).iter().filter(may_be_work).count() > 2
}

/// Whether it is not one student's work, but a folder or a zip with a platform's download inside.
pub(super) fn holds_download(entry: &Path, wrappers: usize, languages: &Languages) -> bool {
    if wrappers == 0 || !is_ordinary(entry) || is_labelled(entry, languages) {
        return false;
    }
    if entry.is_file() {
        let is_from_platform = |path: &String| {
            let parts: Vec<&str> = path.split('/').take(wrappers).collect();
            let is_attempt = |pair: &[&str]| {
                !platforms::vpl(pair[0]).name.is_empty() && platforms::time_of(pair[1]).is_some()
            };
            parts.iter().any(|part| platforms::label(part).is_some())
                || parts.windows(2).any(is_attempt)
        };
        let listing = archive::zip_listing(entry);
        return 2 * listing.iter().filter(|path| is_from_platform(path)).count() > listing.len();
    }
    match &files::entries(entry).unwrap_or_default()[..] {
        [only] if !is_labelled(only, languages) => holds_download(only, wrappers - 1, languages),
        inner => {
            let labelled = labels(inner).iter().flatten().count();
            let from_vpl = inner.iter().filter(|entry| is_from_vpl(entry, languages));
            2 * (labelled + from_vpl.count()) >= inner.len().max(1)
        }
    }
}

type Attempts = Vec<(Vec<u64>, PathBuf)>;

/// VPL keeps a folder for each attempt, named by its time, and its own logs in `<time>.ceg`.
/// A folder with any other work in it is not from VPL. The latest comes last.
pub(super) fn attempts(folder: &Path, languages: &Languages) -> Option<Attempts> {
    if !is_ordinary(folder) {
        return None;
    }
    let entries = files::entries(folder).ok()?;
    let mut attempts = Vec::new();
    for entry in entries.into_iter().filter(|entry| {
        !files::has_extension(entry, "ceg")
            && (!is_ordinary(entry) || entry.is_dir() || may_be_program(entry, languages))
    }) {
        match platforms::time_of(&files::name_of(&entry)) {
            Some(time) if entry.is_dir() || entry.is_symlink() => attempts.push((time, entry)),
            _ => return None,
        }
    }
    attempts.sort();
    (!attempts.is_empty()).then_some(attempts)
}
