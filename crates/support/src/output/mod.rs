//! The one writer of everything that a command leaves on disk.
//!
//! - It never writes over one of the run's [`InputFiles`].
//! - Any other file that it replaces with different bytes is kept, as `NAME.kept-1`.
//! - A file appears whole or not at all, and so does the set of files for one folder.
//!
//! A command names its [`Outputs`] before its work, so that a refusal costs no time. When the work
//! is done it opens them, adds the files to the [`Writer`], and commits:
//!
//! ```text
//! let mut outputs = Outputs::sparing(inputs);
//! outputs.file(report)?;
//! let page = judge_the_class()?;
//! let mut writer = outputs.open()?;
//! writer.add(report, page)?;
//! let kept = writer.commit()?;
//! ```

mod inputs;
mod install;
mod staging;
#[cfg_attr(
    not(any(target_os = "linux", target_os = "macos")),
    path = "no_swap.rs"
)]
mod swap;

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

pub use inputs::{InputFiles, is_earlier_output};
pub use install::KeptCopy;
use install::is_bookkeeping;
pub use staging::finish_pending;
use staging::{Staging, writing_to};

use super::cleanup::{folder_of, unless_interrupted};
use super::diagnostic::Diagnostic;
use super::error::{Attempt, Error, Result};
use super::files::{self, real_path};

/// The places that a command will write to. All are held as real paths, with no link or `..`.
#[derive(Default)]
pub struct Outputs {
    inputs: InputFiles,
    files: HashSet<PathBuf>,
    /// The folders of the files that belong to no set.
    homes: BTreeSet<PathBuf>,
    /// The folders that each get a set of files.
    sets: Vec<PathBuf>,
    /// The sets that must find their folder empty, as the user named them.
    fresh: Vec<PathBuf>,
}

impl Outputs {
    pub fn sparing(inputs: InputFiles) -> Self {
        Self {
            inputs,
            ..Self::default()
        }
    }

    /// Names a folder for a set of files. It is created if it is missing.
    pub fn folder(&mut self, path: &Path) -> Result<()> {
        let action = format!("write to the folder {}", path.display());
        let real = real_path(path).trying_to(&action)?;
        let existing = nearest_existing(&real);
        if !existing.is_dir() {
            let cause = format!("{} is a file", files::relative(existing).display());
            return Err(Error::io(action, &io::Error::other(cause)));
        }
        Staging::open(existing).trying_to(action)?;
        self.sets.push(real);
        Ok(())
    }

    /// Names a folder that must be missing or empty.
    pub fn new_folder(&mut self, path: &Path) -> Result<()> {
        finish_pending(path)?;
        require_empty(path)?;
        self.fresh.push(path.to_owned());
        self.folder(path)
    }

    /// Names a file. If it is in a folder that was named earlier, it belongs to that folder's set.
    pub fn file(&mut self, path: &Path) -> Result<()> {
        let action = format!("write {}", path.display());
        let real = self.replaceable(path)?;
        if self.sets.iter().any(|set| set.starts_with(&real)) || !self.files.insert(real.clone()) {
            return Err(refusal(path, "another output goes there too"));
        }
        let home = folder_of(&real);
        if !self.sets.iter().any(|set| home.starts_with(set)) && !self.homes.contains(home) {
            Staging::open(home).trying_to(action)?;
            self.homes.insert(home.to_owned());
        }
        Ok(())
    }

    /// Names a page in `folder` for each student with one of these `ids`, and returns their paths.
    pub fn pages<'a>(
        &mut self,
        folder: &Path,
        ids: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<PathBuf>> {
        let pages = Vec::from_iter(files::page_names(ids).iter().map(|name| folder.join(name)));
        pages.iter().try_for_each(|page| self.file(page))?;
        Ok(pages)
    }

    /// The real path of `path`, if a file may be written there.
    fn replaceable(&self, path: &Path) -> Result<PathBuf> {
        let action = format!("write {}", path.display());
        let real = real_path(path).trying_to(&action)?;
        let names_folder = path.to_string_lossy().ends_with(path::is_separator);
        if names_folder || fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            let cause = io::Error::other("it is not a regular file");
            return Err(Error::io(action, &cause));
        }
        match self.inputs.find(&real) {
            None => Ok(real),
            Some(input) if input == path => Err(refusal(path, "it is one of the inputs")
                .note("name another file, or move this one away if it is an old result")),
            Some(input) => Err(refusal(
                path,
                &format!("it is the input {}", input.display()),
            )),
        }
    }

    /// Waits until no other command is writing to these places.
    pub fn open(self) -> Result<Writer> {
        let mut drafts = Vec::new();
        let mut locked = BTreeSet::new();
        // The command that was waited for may have created one of the folders.
        while locked != self.existing_folders() {
            drafts.clear();
            locked = self.existing_folders();
            // Every command takes its locks in this order, so no two wait for each other.
            for folder in &locked {
                drafts.push(Staging::open(folder).trying_to(writing_to(folder))?);
            }
        }
        for folder in &self.fresh {
            require_empty(folder)?;
        }
        Ok(Writer {
            outputs: self,
            drafts,
        })
    }

    fn existing_folders(&self) -> BTreeSet<PathBuf> {
        let folders = self.homes.iter().chain(&self.sets);
        folders
            .map(|own| nearest_existing(own).to_owned())
            .collect()
    }
}

/// Takes the files of a command. None appears before [`Self::commit`], and dropping it leaves
/// nothing behind.
pub struct Writer {
    outputs: Outputs,
    /// A folder's draft comes before those of the folders in it.
    drafts: Vec<Staging>,
}

impl Writer {
    /// Adds a file that was named among the outputs, or is in a folder that was.
    pub fn add(&mut self, path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.add_with(path, |file| file.write_all(bytes.as_ref()))
    }

    /// Adds a file that must not take the place of a different one.
    pub fn add_new(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        if !path.exists() {
            return self.add(path, bytes);
        }
        if fs::read(path).is_ok_and(|existing| existing == bytes) {
            return Ok(());
        }
        Err(already_exists(path, "remove it, or name another folder"))
    }

    /// Adds a file whose content `fill` writes.
    pub fn add_with(
        &mut self,
        path: &Path,
        fill: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<()> {
        let real = self.outputs.replaceable(path)?;
        let mut drafts = self.drafts.iter_mut();
        let Some(draft) = drafts.rfind(|draft| real.starts_with(draft.folder())) else {
            return Err(refusal(path, "a link leads out of its folder"));
        };
        let mark = self.outputs.inputs.mark_for(&real);
        let marked = mark.map_or(Ok(()), |mark| draft.add(&mark, |_| Ok(())));
        let added = marked.and_then(|()| draft.add(&real, fill));
        added.trying_to(format_args!("write {}", path.display()))
    }

    /// Puts every file in its place, and returns the copies of those that it replaced.
    pub fn commit(self) -> Result<Vec<KeptCopy>> {
        unless_interrupted(|| {
            let mut kept = Vec::new();
            for draft in &self.drafts {
                let is_set = self.outputs.sets.iter().any(|set| set == draft.folder());
                let published = draft.publish(is_set);
                kept.extend(published.trying_to(writing_to(draft.folder()))?);
            }
            Ok(kept)
        })
    }
}

fn nearest_existing(path: &Path) -> &Path {
    let mut ancestors = path.ancestors();
    ancestors
        .find(|above| above.symlink_metadata().is_ok())
        .unwrap_or(path)
}

fn require_empty(folder: &Path) -> Result<()> {
    let is_own = |entry: fs::DirEntry| is_bookkeeping(&entry.path());
    let is_empty = fs::read_dir(folder).is_ok_and(|entries| entries.flatten().all(is_own));
    if folder.exists() && !is_empty {
        return Err(already_exists(folder, "name a new or empty folder"));
    }
    Ok(())
}

fn refusal(path: &Path, reason: &str) -> Error {
    let message = format!("cannot write {}: {reason}", path.display());
    Error::usage(Diagnostic::error(message))
}

fn already_exists(path: &Path, advice: &str) -> Error {
    let message = format!("{} already exists", path.display());
    Error::usage(Diagnostic::error(message).note(advice))
}
