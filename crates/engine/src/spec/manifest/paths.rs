//! The keys of `spec.toml` that name files.

use std::path::{Path, PathBuf};

use support::config::Entry;
use support::diagnostic::Source;
use support::files;
use support::text::{quote, suggest};

use super::{DEFAULT_GRAMMAR, ProgramFile, Reference, Result, Solution};
use crate::spec::languages::Hook;
use crate::spec::{BuiltIn, Home};

pub(super) struct Paths<'a> {
    pub home: &'a Home,
    pub references: Vec<Reference>,
}

impl Paths<'_> {
    /// The folder that paths are relative to.
    pub(super) fn folder(&self) -> &Path {
        match self.home {
            Home::Folder(folder) => folder,
            Home::BuiltIn(_) | Home::Text(_) => Path::new("."),
        }
    }

    pub(super) fn path(&mut self, entry: Entry<'_>) -> Result<PathBuf> {
        let written = entry.string()?;
        self.references.push(Reference {
            key: entry.key().to_owned(),
            path: written.into(),
            span: entry.span(),
        });
        let base = match self.home {
            Home::BuiltIn(_) => return Ok(written.into()),
            Home::Folder(_) => "this file",
            Home::Text(_) => "the current folder",
        };
        let path = self.folder().join(written);
        if written.is_empty() || !path.exists() {
            let error = entry.error(format!("there is no file {}", quote(written)));
            return Err(error.note(format!("paths are relative to {base}")));
        }
        Ok(path)
    }

    /// Gives the grammar, or `None` if the spec has none and none `is_needed`.
    pub(super) fn grammar(
        &mut self,
        entry: Option<Entry<'_>>,
        manifest: &Source,
        is_needed: bool,
    ) -> Result<Option<Source>> {
        let named = entry.map(|entry| self.path(entry)).transpose()?;
        match self.home {
            Home::BuiltIn(built_in) => {
                let name = format!("{}.pest", built_in.name);
                Ok(Some(Source::new(name, built_in.grammar)))
            }
            Home::Text(grammar) => match entry {
                Some(entry) => Err(entry.key_error("this spec's grammar is given as text")),
                None => Ok(Some(Source::new(DEFAULT_GRAMMAR, grammar))),
            },
            Home::Folder(folder) => {
                let path = named.unwrap_or_else(|| folder.join(DEFAULT_GRAMMAR));
                if !is_needed && path.symlink_metadata().is_err() {
                    return Ok(None);
                }
                files::read_source(&path).map(Some).map_err(|error| {
                    let fault = error.diagnostics()[0].clone();
                    fault.in_file(&manifest.name)
                })
            }
        }
    }

    /// Gives the lines of the file that `entry` names, without blank ones.
    pub(super) fn lines(&mut self, entry: Entry<'_>) -> Result<Vec<String>> {
        let source = files::read_source(&self.path(entry)?);
        let source = source.map_err(|error| entry.error(error.diagnostics()[0].message()))?;
        let lines = source
            .text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty());
        let lines: Vec<String> = lines.map(str::to_owned).collect();
        if lines.is_empty() {
            return Err(entry.error("this file has no words"));
        }
        Ok(lines)
    }

    pub(super) fn program(&mut self, entry: Entry<'_>) -> Result<ProgramFile> {
        let title = format!("the {} {}", entry.key(), quote(entry.string()?));
        Ok(ProgramFile {
            title,
            path: self.path(entry)?,
        })
    }

    pub(super) fn solution(
        &mut self,
        entry: Entry<'_>,
        solvers: &'static [BuiltIn],
    ) -> Result<Solution> {
        let Some(name) = entry.string()?.strip_prefix("built-in:") else {
            return self.program(entry).map(Solution::Program);
        };
        if let Some(solver) = solvers.iter().find(|solver| solver.name == name) {
            return Ok(Solution::BuiltIn(solver));
        }
        let message = format!("there is no built-in solver named {}", quote(name));
        let advice = suggest(name, solvers.iter().map(|solver| solver.name));
        Err(entry.error(message).note(advice))
    }

    /// Reads a table such as `{ python = "driver.py" }`. Joining a driver to a function takes code,
    /// so only a language with a hook can have one.
    pub(super) fn drivers(&mut self, entry: Entry<'_>) -> Result<Vec<(Hook, PathBuf)>> {
        let table = entry.table(&Hook::BY_KEY.map(|(key, _)| key))?;
        let mut drivers = Vec::new();
        for (key, hook) in Hook::BY_KEY {
            if let Some(path) = table.read(key, |entry| self.path(entry))? {
                drivers.push((hook, path));
            }
        }
        if drivers.is_empty() {
            return Err(entry.must_be("a file for at least one language"));
        }
        Ok(drivers)
    }
}
