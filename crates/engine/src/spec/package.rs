//! A spec's files, in a folder, in the binary or given as text, and what they say.

use std::cmp::Reverse;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::slice;
use std::sync::Arc;

use include_dir::{Dir, DirEntry, File};
use support::bundle::Bundle;
use support::diagnostic::Source;
use support::error::{Error, Result};
use support::files;
use support::text::toml_string;

use super::format::Format;
use super::manifest::{DEFAULT_GRAMMAR, Manifest, Reference};

pub const MANIFEST: &str = "spec.toml";
const STATEMENT: &str = "statement.md";

/// The extension of a golden case's answer file: `ans`, then `alt.ans`, `alt2.ans` and so on.
pub fn answer_extension(position: usize) -> String {
    match position {
        0 => "ans".to_owned(),
        1 => "alt.ans".to_owned(),
        _ => format!("alt{position}.ans"),
    }
}

/// The input that the file at `path` is a further answer to, if its name says that it is one.
pub fn case_of_alternative(path: &Path) -> Option<PathBuf> {
    let marked = path.with_extension("");
    let number = marked.extension()?.to_str()?.strip_prefix("alt")?;
    (files::has_extension(path, "ans") && number.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| marked.with_extension("in"))
}

#[derive(Debug)]
pub struct Package {
    /// The built-in's name, or the folder's.
    pub name: String,
    pub home: Home,
    pub manifest: Manifest,
}

/// Where a spec's files are.
#[derive(Clone, Debug)]
pub enum Home {
    BuiltIn(&'static BuiltIn),
    Folder(PathBuf),
    /// It has no files: it was given as text, and this is its grammar.
    Text(String),
}

impl Package {
    /// The spec in `folder`. Its `solution` may name one of the built-in `solvers`.
    pub fn load(folder: &Path, solvers: &'static [BuiltIn]) -> Result<Self> {
        let manifest = files::read_source(&folder.join(MANIFEST))?;
        let real_folder = folder.join(".").canonicalize();
        let name = files::name_of(real_folder.as_deref().unwrap_or(folder));
        Self::new(name, Home::Folder(folder.to_owned()), &manifest, solvers)
    }

    pub fn built_in(files: &'static BuiltIn) -> Result<Self> {
        let name = files.name;
        let manifest = Source::new(format!("{name}/{MANIFEST}"), files.manifest);
        Self::new(
            name.to_owned(),
            Home::BuiltIn(files),
            &manifest,
            slice::from_ref(files),
        )
    }

    /// The spec with this `grammar`, whose `spec.toml` would hold the `manifest`.
    pub fn from_text(grammar: &str, manifest: &str, solvers: &'static [BuiltIn]) -> Result<Self> {
        let (home, manifest) = (
            Home::Text(grammar.to_owned()),
            Source::new(MANIFEST, manifest),
        );
        Self::new("spec".to_owned(), home, &manifest, solvers)
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.home, Home::BuiltIn(_))
    }

    fn new(
        name: String,
        home: Home,
        manifest: &Source,
        solvers: &'static [BuiltIn],
    ) -> Result<Self> {
        let manifest = Manifest::parse(manifest, &home, solvers).map_err(Error::spec)?;
        Ok(Self {
            name,
            home,
            manifest,
        })
    }

    /// The folder of its files, which a built-in or a spec given as text does not have.
    pub fn folder(&self) -> Option<&Path> {
        match &self.home {
            Home::Folder(folder) => Some(folder),
            Home::BuiltIn(_) | Home::Text(_) => None,
        }
    }

    /// The file of its statement, if it has one on disk.
    pub fn statement_file(&self) -> Option<PathBuf> {
        let default = self.folder()?.join(STATEMENT);
        let path = self.manifest.statement.clone().unwrap_or(default);
        path.exists().then_some(path)
    }

    /// The text of its statement, unless it has none or that is a PDF.
    pub fn statement(&self) -> Result<Option<String>> {
        if let Home::BuiltIn(built_in) = &self.home {
            return Ok(Some(built_in.statement.to_owned()));
        }
        match self.statement_file() {
            Some(path) if !files::has_extension(&path, "pdf") => {
                Ok(Some(files::read_source(&path)?.text))
            }
            _ => Ok(None),
        }
    }
}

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
fn files_in<'a>(folder: &Dir<'a>) -> Vec<&'a File<'a>> {
    let mut files = Vec::new();
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => files.extend(files_in(inner)),
            DirEntry::File(file) => files.push(file),
        }
    }
    files
}

/// The files of a `folder` that is compiled into the binary.
pub fn embedded_files(folder: &Dir<'_>) -> Bundle {
    let mut bundle = Bundle::default();
    for file in files_in(folder) {
        bundle.add(file.path(), file.contents());
    }
    bundle
}

/// The files of `model`. Those that it names outside its folder are brought in, so that the copy
/// stands alone.
pub fn files_of(model: &Package) -> Result<Bundle> {
    let mut bundle = Bundle::default();
    match &model.home {
        Home::BuiltIn(built_in) => bundle = embedded_files(&built_in.folder),
        Home::Folder(folder) => bundle.add_copy("", &folder.join("."))?,
        Home::Text(grammar) => bundle.add(DEFAULT_GRAMMAR, grammar.as_str()),
    }
    let mut manifest = model.manifest.format.manifest.text.clone();
    let mut outside: Vec<&Reference> = model.manifest.references.iter().collect();
    outside.retain(|reference| !stays_inside(&reference.path));
    // From the end, so that each edit leaves the other places where they were.
    outside.sort_by_key(|reference| Reverse(reference.span.start));
    for reference in outside {
        let name = free_name(reference, &bundle);
        let quoted = toml_string(&name);
        manifest.replace_range(reference.span.clone(), &quoted);
        match &model.home {
            // The grammar is all that a built-in keeps outside its folder.
            Home::BuiltIn(built_in) => bundle.add(name, built_in.grammar),
            Home::Folder(folder) => bundle.add_copy(name, &folder.join(&reference.path))?,
            Home::Text(_) => bundle.add_copy(name, &reference.path)?,
        }
    }
    bundle.add(MANIFEST, manifest);
    Ok(bundle)
}

fn stays_inside(path: &Path) -> bool {
    let mut parts = path.components();
    parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// A name for the copy of `reference` that none of the files `taken` has.
fn free_name(reference: &Reference, taken: &Bundle) -> String {
    let mut name = if reference.key == "grammar" {
        DEFAULT_GRAMMAR.to_owned()
    } else {
        files::name_of(&reference.path)
    };
    while taken.has(&name) {
        name = format!("{}-{name}", reference.key);
    }
    name
}
