//! What is a student's own in a program: which of its lines a tool's report names, which words it
//! prints of its own accord, and whether it is a copy of another.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use engine::spec::languages::{Hook, Language, Lexicon};
use serde::{Deserialize, Serialize};
use support::digest::digest;
use support::files;
use support::lang::Lang;
use support::text::folded;

use super::scan::{Token, tokens};
use super::{Candidate, FOLDER, Sources};

/// What tools put between a file's name and a line's number.
const BEFORE_NUMBER: [&str; 6] = ["\", line ", ":line ", " on line ", " line ", ":", "("];
/// Two shorter programs may well be alike in all but their names by chance.
const LEAST_TELLING_TOKENS: usize = 80;

support::phrases! {
    trait LinePhrases;
    line_of_cell(file, cell, line) =>
        "{file}, code cell {cell}, line {line}", "{file}, célula de código {cell}, linha {line}";
}

/// A line of a file that was handed in. It is written as `main.c:4`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLine {
    /// The file, by its name as it was handed in.
    pub file: String,
    /// The line's number, counted from 1. A notebook's cells count as one file.
    pub number: usize,
    /// In a notebook, which of the cells of code has the line, and its number there.
    pub cell: Option<(usize, usize)>,
}

impl SourceLine {
    /// The line with this `number` of a `file`, whose cells follow the lines at these `headings`.
    pub(super) fn new(file: String, number: usize, headings: &[usize]) -> Self {
        let cells = headings.partition_point(|&heading| heading <= number);
        let cell = headings[..cells]
            .last()
            .map(|heading| (cells, (number - heading).max(1)));
        Self { file, number, cell }
    }

    /// Words it for a student, as `main.c:4` or "work.ipynb, code cell 2, line 4".
    pub fn describe(&self, lang: Lang) -> String {
        match self.cell {
            Some((cell, line)) => lang.line_of_cell(&self.file, cell, line),
            None => format!("{}:{}", self.file, self.number),
        }
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.describe(Lang::En))
    }
}

/// The code of one program, without a driver or a library. By default nothing is known of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct OwnCode {
    /// Its language, or `None` if it is an executable.
    #[serde(skip)]
    pub language: Option<Arc<Language>>,
    /// A digest that it shares with its copies, whatever their comments and layout.
    pub outline: Option<u64>,
    /// What tools call each file, with what its author called it.
    files: Vec<(String, String)>,
    /// The lines that the cells of each notebook follow, by its name.
    headings: HashMap<String, Vec<usize>>,
    /// The words of its strings, folded.
    words: HashSet<String>,
}

impl OwnCode {
    /// The code of the `candidate` among these `sources`.
    pub fn of(sources: &Sources, candidate: &Candidate) -> Self {
        let text = sources.text_of(candidate);
        let mut code = Self::lone(candidate.language(), &candidate.name, &text);
        code.files.clear();
        let is_java = candidate.language().and_then(|its| its.hook) == Some(Hook::Java);
        for file in &sources.files {
            let name = file.name.display().to_string();
            code.headings.insert(name.clone(), file.headings());
            code.files.push((in_sources(&file.path), name.clone()));
            // Java's frames name no folder.
            code.files
                .extend(is_java.then(|| (files::name_of(&file.path), name)));
        }
        code
    }

    /// The code of a program that is one file, with this `text`, which tools call `path`.
    pub fn lone(language: Option<&Arc<Language>>, path: &Path, text: &str) -> Self {
        let unknown = Lexicon::unknown();
        let tokens = tokens(text, language.map_or(&unknown, |its| &its.lexicon));
        let strings = tokens.iter().filter(|token| token.text != token.written);
        let strings = strings.map(|string| string.text.replace("\\n", " ").replace("\\t", " "));
        let mut words = HashSet::new();
        for string in strings {
            words.extend(string.split(|own: char| !own.is_alphabetic()).map(folded));
        }
        Self {
            language: language.cloned(),
            outline: (!tokens.is_empty()).then(|| outline(&tokens)),
            files: vec![(path.display().to_string(), files::name_of(path))],
            headings: HashMap::new(),
            words,
        }
    }

    /// Whether one of its strings has this folded `word`.
    pub fn spells(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// Its own lines that a tool's `report` names, in order, each with where it is named.
    pub fn lines_in(&self, report: &str) -> Vec<(usize, SourceLine)> {
        let mut lines = Vec::new();
        for (path, name) in &self.files {
            for (at, _) in report.match_indices(path.as_str()) {
                let (before, after) = (&report[..at], &report[at + path.len()..]);
                // The library may have a file of the same name, and so may the driver.
                let before = before.trim_end_matches("./").trim_end_matches("file://");
                if before.ends_with(|last: char| last.is_alphanumeric() || "/_-.".contains(last)) {
                    continue;
                }
                let number = BEFORE_NUMBER.iter().find_map(|mark| {
                    let mut digits = after
                        .strip_prefix(mark)?
                        .split(|own: char| !own.is_ascii_digit());
                    digits.next()?.parse().ok()
                });
                lines.extend(number.map(|number| (at, self.line(name.clone(), number))));
            }
        }
        lines.sort_by_key(|&(at, _)| at);
        lines
    }

    /// The line with this `number` of the file at `path` in the build.
    #[cfg(feature = "instrument")]
    pub(crate) fn line_of(&self, path: &Path, number: usize) -> SourceLine {
        let path = in_sources(path);
        let known = self.files.iter().find(|(own, _)| *own == path);
        let file = known.map_or(path, |(_, name)| name.clone());
        self.line(file, number)
    }

    fn line(&self, file: String, number: usize) -> SourceLine {
        let headings = self.headings.get(&file).map_or(&[][..], |own| own);
        SourceLine::new(file, number, headings)
    }

    /// Makes a Python traceback name a notebook's cells, and not the file that was made of them.
    pub fn with_cells(&self, traceback: &str) -> String {
        let placed = |text: &str| {
            let (at, line) = self
                .lines_in(text)
                .pop()
                .filter(|own| own.1.cell.is_some())?;
            let (_, rest) = text[at..].split_once(&format!("\", line {}", line.number))?;
            Some(format!("{}{line}{rest}", text[..at].trim_end_matches('"')))
        };
        let lines = traceback.split_inclusive('\n');
        lines
            .map(|text| placed(text).unwrap_or(text.to_owned()))
            .collect()
    }
}

fn in_sources(path: &Path) -> String {
    path.strip_prefix(FOLDER)
        .unwrap_or(path)
        .display()
        .to_string()
}

/// In a long program, strings do not count, and a name counts only by where it first appears.
fn outline(tokens: &[Token<'_>]) -> u64 {
    let mut names = HashMap::new();
    let is_long = tokens.len() >= LEAST_TELLING_TOKENS;
    digest(Vec::from_iter(tokens.iter().map(|token| {
        let is_name = token
            .written
            .starts_with(|first: char| first.is_alphabetic() || first == '_');
        let next = names.len();
        match (is_long, is_name) {
            (true, true) => ("", *names.entry(token.text).or_insert(next)),
            (true, false) if token.text != token.written => ("\"", 0),
            _ => (token.written, 0),
        }
    })))
}
