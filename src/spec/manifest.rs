//! Reading `spec.toml`.

use super::{BuiltIn, Home};
use crate::config::{Document, Entry};
use crate::diagnostic::{Diagnostic, Source};
use crate::files;
use crate::format::Format;
use crate::text::{quote, suggest};

type Result<T> = std::result::Result<T, Diagnostic>;

const VERSION: u64 = 1;
const DEFAULT_GRAMMAR: &str = "input.pest";

#[derive(Debug)]
pub(crate) struct Manifest {
    pub title: Option<String>,
    pub format: Format,
    pub solution: Option<Solution>,
}

#[derive(Debug)]
pub(crate) enum Solution {
    BuiltIn(&'static BuiltIn),
}

impl Manifest {
    pub(super) fn parse(source: &Source, home: &Home) -> Result<Self> {
        let document = Document::parse(source)?;
        let root = document.root(VERSION, &["version", "title", "grammar", "solution", "rules"])?;
        let grammar = grammar(root.get("grammar"), source, home)?;
        Ok(Self {
            title: root.read("title", Entry::string)?.map(str::to_owned),
            solution: root.read("solution", solution)?,
            format: Format::compile(grammar, source, root.read("rules", Entry::any_table)?)?,
        })
    }
}

fn grammar(entry: Option<Entry<'_>>, manifest: &Source, home: &Home) -> Result<Source> {
    let folder = match home {
        Home::BuiltIn(built_in) => return Ok(Source::new(format!("{}.pest", built_in.name), built_in.grammar)),
        Home::Folder(folder) => folder,
    };
    let path = folder.join(entry.map_or(Ok(DEFAULT_GRAMMAR), Entry::string)?);
    files::read_source(&path).map_err(|error| match entry {
        Some(entry) if !path.is_file() => entry.error(error.diagnostics()[0].message()),
        _ => error.diagnostics()[0].clone().in_file(&manifest.name),
    })
}

fn solution(entry: Entry<'_>) -> Result<Solution> {
    let name = entry.string()?.strip_prefix("built-in:").unwrap_or_default();
    BuiltIn::named(name).map(Solution::BuiltIn).ok_or_else(|| {
        entry.error(format!("there is no built-in solver named {}", quote(name))).note(suggest(name, BuiltIn::names()))
    })
}
