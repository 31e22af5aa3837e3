//! An exercise whose files and solver are compiled into the binary.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use include_dir::{Dir, DirEntry, File};
use support::error::Result;

use super::format::Format;

/// An exercise that ships with its solver.
#[derive(Debug)]
pub struct BuiltIn {
    pub name: &'static str,
    pub manifest: &'static str,
    pub grammar: &'static str,
    pub statement: &'static str,
    pub folder: Dir<'static>,
    pub answer: BuiltInSolver,
}

/// Reads an input strictly, with the exercise's own format, and gives what is wanted of it.
type BuiltInSolver = fn(&Arc<Format>, &mut dyn Read, Wanted) -> Result<Vec<u8>>;

/// What a built-in solver is asked to print.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Output,
    /// The output with the other neighbour at every tie.
    Variant,
    Explanation,
}

impl BuiltIn {
    /// Every file of its folder, by its path inside that.
    pub fn files(&'static self) -> Vec<(&'static Path, &'static [u8])> {
        let files = files_in(&self.folder).into_iter();
        files.map(|file| (file.path(), file.contents())).collect()
    }
}

/// Every file under `folder`, at any depth.
pub(super) fn files_in<'a>(folder: &Dir<'a>) -> Vec<&'a File<'a>> {
    let mut files = Vec::new();
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => files.extend(files_in(inner)),
            DirEntry::File(file) => files.push(file),
        }
    }
    files
}
