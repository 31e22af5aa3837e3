//! A message about one place in a file, and how it is drawn.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::text::{clipped_lines, escape, first_few, is_continuation};

/// How many bytes of a line are shown on each side of the fault.
pub const EXCERPT_BYTES: usize = 72;

/// What is wrong, and where. `Display` draws it with the offending line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<DiagnosticParts>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct DiagnosticParts {
    is_warning: bool,
    message: String,
    file: Option<String>,
    line_and_column: Option<(u64, u64)>,
    snippet: Option<Snippet>,
    notes: Vec<String>,
}

impl Diagnostic {
    /// The cause, in one line, with control characters escaped.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The line, from 1. A message about a whole file is at line 1.
    pub fn line(&self) -> u64 {
        self.0.line_and_column.map_or(1, |(line, _)| line)
    }

    /// The column, in characters from 1.
    pub fn column(&self) -> u64 {
        self.0.line_and_column.map_or(1, |(_, column)| column)
    }

    /// Context and advice, such as "in row 3 of 3".
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// The name of the file that it is about, if that is known.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }
}

/// The crates of the workspace make diagnostics, and a user of the library only reads them.
#[doc(hidden)]
impl Diagnostic {
    pub fn has_place(&self) -> bool {
        self.0.line_and_column.is_some()
    }

    pub fn error(message: impl AsRef<str>) -> Self {
        Self(Box::new(DiagnosticParts {
            message: escape(message.as_ref()),
            ..DiagnosticParts::default()
        }))
    }

    pub fn warning(message: impl AsRef<str>) -> Self {
        let mut warning = Self::error(message);
        warning.0.is_warning = true;
        warning
    }

    /// A warning that lists the `names`, or `None` if there are none.
    pub fn warning_of(message: &str, names: &[String]) -> Option<Self> {
        (!names.is_empty()).then(|| Self::warning(format!("{message}: {}", first_few(names))))
    }

    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| escape(file.to_string()));
        self
    }

    pub fn at(mut self, line: u64, column: u64, snippet: Option<Snippet>) -> Self {
        self.0.line_and_column = Some((line, column));
        self.0.snippet = snippet;
        self
    }

    /// Adds what a program said as notes: the first and last lines, if there are many.
    pub fn quoting(self, said: &[u8]) -> Self {
        let lines = clipped_lines(said.trim_ascii_end(), 16);
        lines.iter().fold(self, Self::note)
    }

    pub fn note(mut self, note: impl AsRef<str>) -> Self {
        if !note.as_ref().is_empty() {
            self.0.notes.push(escape(note.as_ref()));
        }
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = &*self.0;
        let severity = if parts.is_warning { "warning" } else { "error" };
        write!(out, "{severity}: {}", parts.message)?;

        let margin = " ".repeat(self.line().to_string().len());
        if let Some(place) = parts.place() {
            write!(out, "\n{margin}--> {place}")?;
        }
        if let Some(snippet) = &parts.snippet {
            let Snippet {
                before,
                marked,
                after,
            } = snippet;
            let line = format!("{} | {before}{marked}{after}", self.line());
            let indent = " ".repeat(before.width());
            let carets = "^".repeat(marked.width().max(1));
            write!(out, "\n{margin} |")?;
            write!(out, "\n{}", line.trim_end())?;
            write!(out, "\n{margin} | {indent}{carets}")?;
        }
        for note in &parts.notes {
            write!(out, "\n{margin} = {note}")?;
        }
        Ok(())
    }
}

impl DiagnosticParts {
    fn place(&self) -> Option<String> {
        let Some((line, column)) = self.line_and_column else {
            return self.file.clone();
        };
        Some(match &self.file {
            Some(file) => format!("{file}:{line}:{column}"),
            None => format!("line {line}, column {column}"),
        })
    }
}

/// An escaped excerpt of one line, in three parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snippet {
    before: String,
    marked: String,
    after: String,
}

impl Snippet {
    /// The line of `bytes` on which `span` starts, with `…` wherever it is cut short.
    pub fn new(bytes: &[u8], span: Range<usize>) -> Self {
        let line = line_around(bytes, span.start);
        let earliest = line.start.max(span.start.saturating_sub(EXCERPT_BYTES));
        let start = next_boundary(bytes, earliest).min(span.start);
        let excerpt_end = |from: usize| {
            let latest = line.end.min(from + EXCERPT_BYTES);
            next_boundary(bytes, latest).min(line.end)
        };
        let marked_end = span.end.clamp(span.start, excerpt_end(span.start));
        let end = excerpt_end(marked_end);

        let mut before = escape(&bytes[start..span.start]);
        if start > line.start {
            before.insert(0, '…');
        }
        let marked = escape(&bytes[span.start..marked_end]);
        let mut after = escape(&bytes[marked_end..end]);
        if end < line.end {
            after.push('…');
        }
        Self {
            before,
            marked,
            after,
        }
    }
}

/// The line that holds the offset `at`, but only to a byte beyond what a snippet can show of it.
fn line_around(bytes: &[u8], at: usize) -> Range<usize> {
    let mut start = at.saturating_sub(EXCERPT_BYTES + 1);
    if let Some(newline) = memchr::memrchr(b'\n', &bytes[start..at]) {
        start += newline + 1;
    }
    let mut end = bytes.len().min(at + 2 * EXCERPT_BYTES + 1);
    if let Some(newline) = memchr::memchr(b'\n', &bytes[at..end]) {
        end = at + newline;
    }
    start..end
}

/// Where the next character starts, at or just after `at`. In broken UTF-8, `at` itself.
fn next_boundary(bytes: &[u8], at: usize) -> usize {
    let mut nearby = at..bytes.len().min(at + 4);
    nearby.find(|&at| !is_continuation(bytes[at])).unwrap_or(at)
}

/// A small file held whole, such as a grammar, so that a message can point into it.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl fmt::Display, text: &str) -> Self {
        Self {
            name: name.to_string(),
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
        }
    }

    pub fn error(&self, span: &Range<usize>, message: impl AsRef<str>) -> Diagnostic {
        self.locate(span, Diagnostic::error(message))
    }

    pub fn locate(&self, span: &Range<usize>, diagnostic: Diagnostic) -> Diagnostic {
        let bytes = self.text.as_bytes();
        let start = span.start.min(bytes.len());
        let before = &bytes[..start];
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        let on_line = before.iter().rev().take_while(|&&byte| byte != b'\n');
        let column = on_line.filter(|&&byte| !is_continuation(byte)).count() + 1;

        let snippet = Snippet::new(bytes, start..span.end);
        let diagnostic = diagnostic.in_file(&self.name);
        diagnostic.at(line as u64, column as u64, Some(snippet))
    }
}
