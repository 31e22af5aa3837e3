//! A spec: an exercise's input format, and what else its `spec.toml` says.

mod built_in;
mod copy;
mod manifest;
mod own_program;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use built_in::BuiltIn;
pub(crate) use copy::create;
pub(crate) use manifest::{Output, Solution};
pub(crate) use own_program::{ICPC_ACCEPTED, ICPC_REJECTED, OwnProgram};

use crate::diagnostic::{Diagnostic, Source};
use crate::error::{Error, Result};
use crate::files;
use crate::format::Format;
use crate::text::{quote, suggest};

pub(crate) const MANIFEST: &str = "spec.toml";
pub(crate) const STATEMENT: &str = "statement.md";

/// An exercise's specification, loaded and checked. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Spec {
    name: String,
    pub(crate) home: Home,
    pub(crate) manifest: Arc<manifest::Manifest>,
}

/// Where a spec's files are.
#[derive(Clone, Debug)]
pub(crate) enum Home {
    BuiltIn(&'static BuiltIn),
    Folder(PathBuf),
}

impl Spec {
    /// One of the exercises that the crate ships: `final-grade`, `optical-mark` or `resit`.
    pub fn built_in(name: &str) -> Result<Self, Error> {
        let built_in = BuiltIn::named(name).ok_or_else(|| {
            Error::usage(
                Diagnostic::error(format!("there is no built-in exercise named {}", quote(name)))
                    .note(suggest(name, BuiltIn::names())),
            )
        })?;
        Self::new(
            name.to_owned(),
            Home::BuiltIn(built_in),
            &Source::new(format!("{name}/{MANIFEST}"), built_in.manifest),
        )
    }

    /// The spec in `folder`, which holds a `spec.toml` and its grammar.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let manifest = files::read_source(&folder.join(MANIFEST))?;
        let name = files::name_of(&folder.join(".").canonicalize().unwrap_or_else(|_| folder.to_owned()));
        Self::new(name, Home::Folder(folder.to_owned()), &manifest)
    }

    fn new(name: String, home: Home, manifest: &Source) -> Result<Self> {
        let manifest = manifest::Manifest::parse(manifest, &home).map_err(Error::spec)?;
        Ok(Self { name, home, manifest: Arc::new(manifest) })
    }

    /// The built-in's name, or the folder's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The `title` in `spec.toml`.
    pub fn title(&self) -> Option<&str> {
        self.manifest.title.as_deref()
    }

    /// Where its files are, unless it is a built-in.
    pub(crate) fn folder(&self) -> Option<&Path> {
        if let Home::Folder(folder) = &self.home { Some(folder) } else { None }
    }

    pub(crate) fn format(&self) -> &Format {
        &self.manifest.format
    }

    pub(crate) fn statement(&self) -> Result<Option<String>> {
        match &self.home {
            Home::BuiltIn(built_in) => Ok(Some(built_in.statement.to_owned())),
            Home::Folder(folder) => {
                let path = folder.join(STATEMENT);
                path.exists().then(|| files::read_source(&path).map(|source| source.text)).transpose()
            }
        }
    }
}
