//! The table `[io]`, which says where a program finds its input and leaves its answer.

use serde::{Deserialize, Serialize};
use support::config::{Entry, Table};

use super::Result;

const MAX_NAME_BYTES: usize = 100;
/// The keys that cannot go with `[io]`, each with the reason.
const RIVALS: [(&str, &str); 3] = [
    (
        "interactor",
        "a program talks with that over its standard input and output",
    ),
    (
        "function",
        "a function is given arguments, and returns its answer",
    ),
    (
        "class",
        "a method is given arguments, and returns its answer",
    ),
];

/// Where a program finds its input, and where it leaves its answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Io {
    pub input: InputPlace,
    /// The name of the file that is the answer, unless standard output is.
    pub output: Option<String>,
}

/// Where a program finds its input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum InputPlace {
    Stdin,
    /// It is the file of this name, in the folder in which the program runs.
    File(String),
    /// Its words are the program's command line.
    Arguments,
}

impl Io {
    /// A program reads standard input, and prints its answer.
    pub const STANDARD: Self = Self {
        input: InputPlace::Stdin,
        output: None,
    };

    /// The name of the file that is the input, if one is.
    pub fn input_file(&self) -> Option<&str> {
        match &self.input {
            InputPlace::File(name) => Some(name),
            InputPlace::Stdin | InputPlace::Arguments => None,
        }
    }

    /// Whether `name` may be that of an input or an answer. It names no folder and no hidden file.
    pub fn is_file_name(name: &str) -> bool {
        let is_plain = |own: char| own.is_alphanumeric() || "_-. ".contains(own);
        let is_end = |own: char| own.is_alphanumeric() || own == '_';
        name.len() <= MAX_NAME_BYTES
            && name.chars().all(is_plain)
            && name.starts_with(is_end)
            && name.ends_with(is_end)
    }

    /// Reads the table, in the spec with this `root`.
    pub(super) fn parse(entry: Entry<'_>, root: Table<'_>) -> Result<Self> {
        let table = entry.table(&["input", "output"])?;
        let input = table.read("input", |entry| match entry.string()? {
            "stdin" => Ok(InputPlace::Stdin),
            "arguments" => Ok(InputPlace::Arguments),
            _ => file_name(entry).map(InputPlace::File),
        })?;
        let output = table.read("output", |entry| match entry.string()? {
            "stdout" => Ok(None),
            _ => file_name(entry).map(Some),
        })?;
        let io = Self {
            input: input.unwrap_or(InputPlace::Stdin),
            output: output.flatten(),
        };
        let rival = RIVALS.iter().find(|(key, _)| root.get(key).is_some());
        if let Some((key, reason)) = rival.filter(|_| io != Self::STANDARD) {
            return Err(entry.key_error(format!("`[io]` cannot go with `{key}`: {reason}")));
        }
        if let (Some(other), InputPlace::Arguments) = (root.get("final_newline"), &io.input) {
            let message = "`final_newline` would do nothing: a command line has no line end";
            return Err(other.key_error(message));
        }
        Ok(io)
    }
}

fn file_name(entry: Entry<'_>) -> Result<String> {
    /// These are far likelier to be slips than the names of files.
    const SLIPS: [&str; 6] = ["stdin", "stdout", "arguments", "argument", "args", "argv"];
    let name = entry.string()?;
    if Io::is_file_name(name) && !SLIPS.contains(&name.to_lowercase().as_str()) {
        return Ok(name.to_owned());
    }
    let wanted = match entry.key() {
        "input" => "\"arguments\", \"stdin\" or the plain name of a file, such as \"grades.txt\"",
        _ => "\"stdout\" or the plain name of a file, such as \"report.txt\"",
    };
    Err(entry.must_be(wanted).note(format!(
        "a name has no folder, and at most {MAX_NAME_BYTES} bytes: \
         letters, digits and `_`, with any `.`, `-` or spaces between them"
    )))
}
