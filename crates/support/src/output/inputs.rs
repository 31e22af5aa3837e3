//! The files that a run reads, and so must not write over.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::install::is_bookkeeping;
use crate::files::{self, FileId};

/// The hidden folder that has an empty file for each entry beside it that the writer created among
/// a run's inputs. Without that mark, the next run would take a report for a submission.
const MARKS: &str = ".gabarito-outputs";

/// Files and folders that a run reads. A file is known by its identity, and so under any name.
#[derive(Default)]
pub struct InputFiles {
    places: Vec<InputPath>,
    /// The folders are listed only once some output turns out to exist.
    files: OnceCell<HashMap<FileId, PathBuf>>,
}

struct InputPath {
    path: PathBuf,
    /// The extensions of the files in it that are not inputs.
    except: Vec<&'static str>,
}

impl InputFiles {
    /// Adds a file, or all that a folder holds. `-` is the file that standard input comes from.
    pub fn add(&mut self, path: &Path) {
        match path.to_str() {
            Some("-") => self.add_except(Path::new("/dev/stdin"), &[]),
            _ => self.add_except(path, &[]),
        }
    }

    /// Adds what a folder holds, less the files with these `extensions`.
    pub fn add_except(&mut self, folder: &Path, extensions: &[&'static str]) {
        self.places.push(InputPath {
            path: folder.to_owned(),
            except: extensions.to_vec(),
        });
    }

    /// The name of the input that `path` leads to, if it leads to one.
    pub(super) fn find(&self, path: &Path) -> Option<&Path> {
        let id = files::identity(path)?;
        let known = self.files.get_or_init(|| {
            let mut known = HashMap::new();
            for place in &self.places {
                list(&place.path, &place.except, &mut known);
            }
            known
        });
        known.get(&id).map(PathBuf::as_path)
    }

    /// The mark that a new file at the `real` path needs, if the next run would take it for an input.
    pub(super) fn mark_for(&self, real: &Path) -> Option<PathBuf> {
        let holds_it = |place: &InputPath| {
            let folder = files::real_path(&place.path);
            place.except.is_empty() && folder.is_ok_and(|folder| real.starts_with(folder))
        };
        if !self.places.iter().any(holds_it) || real.ancestors().any(is_earlier_output) {
            return None;
        }
        let created = real.ancestors().take_while(|own| !own.exists()).last()?;
        mark_of(created)
    }
}

impl<P: AsRef<Path>> Extend<P> for InputFiles {
    fn extend<I: IntoIterator<Item = P>>(&mut self, paths: I) {
        paths.into_iter().for_each(|path| self.add(path.as_ref()));
    }
}

impl<P: AsRef<Path>> FromIterator<P> for InputFiles {
    fn from_iter<I: IntoIterator<Item = P>>(paths: I) -> Self {
        let mut inputs = Self::default();
        inputs.extend(paths);
        inputs
    }
}

/// Whether the writer created this file or folder among the inputs of an earlier run.
pub fn is_earlier_output(path: &Path) -> bool {
    mark_of(path).is_some_and(|mark| mark.exists())
}

fn mark_of(path: &Path) -> Option<PathBuf> {
    Some(path.with_file_name(MARKS).join(path.file_name()?))
}

/// Adds the file at `path` to `known`, or every file under it, hidden or not.
fn list(path: &Path, except: &[&str], known: &mut HashMap<FileId, PathBuf>) {
    let Ok(entries) = fs::read_dir(path) else {
        if !files::has_any_extension(path, except) {
            known.extend(files::identity(path).map(|id| (id, path.to_owned())));
        }
        return;
    };
    let has_marks = path.join(MARKS).exists();
    for entry in entries.flatten() {
        let inner = entry.path();
        // A link to a folder may lead anywhere, or back here.
        let leads_away = inner.is_symlink() && inner.is_dir();
        let is_written = is_bookkeeping(&inner)
            || files::is_kept_copy(&inner)
            || (has_marks && is_earlier_output(&inner));
        if !leads_away && !is_written {
            list(&inner, except, known);
        }
    }
}
