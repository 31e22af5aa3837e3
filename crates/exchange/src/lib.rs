//! Exercises to and from other platforms, and results back to Moodle.
//!
//! A platform's module has the facts of its format. Its importer fills in an `exercise`, for which
//! `infer` drafts a grammar, and keeps a `ledger` of the files that it took. Its exporter adds files
//! to an `export`. The table in `platform` says what each platform lacks, and so which exports are
//! refused and which get a warning. `source` drafts the spec of a function from its solution.

mod boca;
mod coderunner;
mod cross_check;
mod exercise;
mod export;
mod gradescope;
mod icpc;
mod import;
mod infer;
mod jury;
mod ledger;
pub mod moodle;
mod pairs;
mod platform;
mod polygon;
mod program;
mod scripts;
mod source;
mod statement;
mod target;
mod vpl;
mod xml;

use std::path::{Path, PathBuf};

pub use coderunner::question_types;
pub use exercise::NewSpec;
pub use export::Export;
pub use gradescope::Autograder;
pub use import::{from_samples, import};
pub use platform::ExportPlatform;
pub use source::from_source;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::files;
use support::number::{Number, Spelling};
pub use target::ExportTarget;

/// The error for something that cannot be imported or exported.
fn refusal(message: impl AsRef<str>) -> Error {
    Error::usage(Diagnostic::error(message))
}

/// The entries of a `folder` that a package need not have.
fn entries_in(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    files::entries(folder)
}

/// The files with this `extension` at any depth of a `folder` that a package need not have.
fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut found = files::files_under(folder)?;
    found.retain(|file| files::has_extension(file, extension));
    Ok(found)
}

fn has_extension_among(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|own| files::has_extension(path, own))
}

/// Writes a relative `path` as every platform reads it, whatever this system's separator is.
fn with_slashes(path: &Path) -> String {
    Vec::from_iter(path.iter().map(|part| part.to_string_lossy())).join("/")
}

/// The folder of `data/` that a test belongs in.
fn case_folder(is_sample: bool) -> &'static str {
    if is_sample { "sample" } else { "secret" }
}

/// Puts a backslash before each of the `special` characters of `text`.
fn backslashed(text: &str, special: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if special.contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Reads a file of up to `most_bytes` as text, in whichever encoding it is.
fn read_text(path: &Path, most_bytes: u64) -> Result<String> {
    let bytes = files::read_at_most(files::open(path)?, path, most_bytes)?;
    Ok(files::decode(&bytes))
}

/// The number in `text`, if it is one that points or a limit can be: 0 or more.
fn non_negative(text: &str) -> Option<Number> {
    Number::parse(text).filter(|number| !number.is_negative())
}

/// Whether `word` is a number that is not written as an integer, so that a tolerance applies to it.
fn is_real(word: &str) -> bool {
    Spelling::of(word).is_some_and(|number| !number.is_plain_integer())
}

/// Whether `word` is a number that is written as an integer.
fn is_integer(word: &str) -> bool {
    Spelling::of(word).is_some_and(|number| number.is_plain_integer())
}
