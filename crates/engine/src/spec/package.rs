//! A spec's files, in a folder or in the binary, and what they say.

use std::path::{Path, PathBuf};
use std::slice;

use support::diagnostic::Source;
use support::error::{Error, Result};
use support::files;

use super::{BuiltIn, Manifest};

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

    /// Unless it has none, or is a built-in.
    pub fn statement_file(&self) -> Option<PathBuf> {
        let default = self.folder()?.join(STATEMENT);
        let path = self.manifest.statement.clone().unwrap_or(default);
        path.exists().then_some(path)
    }

    /// As text, which a PDF is not.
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
