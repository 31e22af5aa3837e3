//! A message about one place in a file, and how it is drawn.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::support::text::{clipped_lines, escape, is_continuation};

/// How many bytes of a line are shown on each side of the fault.
pub(crate) const EXCERPT_BYTES: usize = 72;

/// What is wrong, and where. `Display` draws it with the offending line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Parts {
    is_warning: bool,
    message: String,
    file: Option<String>,
    position: Option<(u64, u64)>,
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
        self.0.position.map_or(1, |(line, _)| line)
    }

    /// The column, in characters from 1.
    pub fn column(&self) -> u64 {
        self.0.position.map_or(1, |(_, column)| column)
    }

    /// Context and advice, such as "in row 3 of 3".
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    pub(crate) fn has_place(&self) -> bool {
        self.0.position.is_some()
    }

    pub(crate) fn error(message: impl AsRef<str>) -> Self {
        Self(Box::new(Parts {
            message: escape(message.as_ref()),
            ..Parts::default()
        }))
    }

    pub(crate) fn warning(message: impl AsRef<str>) -> Self {
        let mut warning = Self::error(message);
        warning.0.is_warning = true;
        warning
    }

    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| escape(file.to_string()));
        self
    }

    pub(crate) fn at(mut self, line: u64, column: u64, snippet: Option<Snippet>) -> Self {
        self.0.position = Some((line, column));
        self.0.snippet = snippet;
        self
    }

    /// Adds what a program said as notes: the first and last lines, if there are many.
    pub(crate) fn quoting(self, said: &[u8]) -> Self {
        clipped_lines(said.trim_ascii_end(), 16)
            .iter()
            .fold(self, Self::note)
    }

    pub(crate) fn note(mut self, note: impl AsRef<str>) -> Self {
        if !note.as_ref().is_empty() {
            self.0.notes.push(escape(note.as_ref()));
        }
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Parts {
            is_warning,
            message,
            file,
            position,
            snippet,
            notes,
        } = &*self.0;
        write!(
            out,
            "{}: {message}",
            if *is_warning { "warning" } else { "error" }
        )?;
        let margin = " ".repeat(self.line().to_string().len());
        match (file, position) {
            (Some(file), Some((line, column))) => {
                write!(out, "\n{margin}--> {file}:{line}:{column}")?
            }
            (None, Some((line, column))) => {
                write!(out, "\n{margin}--> line {line}, column {column}")?
            }
            (Some(file), None) => write!(out, "\n{margin}--> {file}")?,
            (None, None) => {}
        }
        if let Some(Snippet {
            before,
            marked,
            after,
        }) = snippet
        {
            let line = format!("{} | {before}{marked}{after}", self.line());
            let (indent, carets) = (
                " ".repeat(before.width()),
                "^".repeat(marked.width().max(1)),
            );
            write!(
                out,
                "\n{margin} |\n{}\n{margin} | {indent}{carets}",
                line.trim_end()
            )?;
        }
        notes
            .iter()
            .try_for_each(|note| write!(out, "\n{margin} = {note}"))
    }
}

/// An escaped excerpt of one line, in three parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Snippet {
    before: String,
    marked: String,
    after: String,
}

impl Snippet {
    /// The line of `bytes` on which `span` starts, with `…` wherever it is cut short.
    pub(crate) fn new(bytes: &[u8], span: Range<usize>) -> Self {
        let boundary = |at: usize| {
            (at..bytes.len().min(at + 4))
                .find(|&at| !is_continuation(bytes[at]))
                .unwrap_or(at)
        };
        let reach = span.start.saturating_sub(EXCERPT_BYTES + 1)
            ..bytes.len().min(span.start + 2 * EXCERPT_BYTES + 1);
        let line_start = memchr::memrchr(b'\n', &bytes[reach.start..span.start])
            .map_or(reach.start, |at| reach.start + at + 1);
        let line_end = memchr::memchr(b'\n', &bytes[span.start..reach.end])
            .map_or(reach.end, |at| span.start + at);

        let start =
            boundary(line_start.max(span.start.saturating_sub(EXCERPT_BYTES))).min(span.start);
        let marked_end = span.end.clamp(
            span.start,
            boundary(line_end.min(span.start + EXCERPT_BYTES)).min(line_end),
        );
        let end = boundary(line_end.min(marked_end + EXCERPT_BYTES)).min(line_end);
        let cut = |is_cut: bool| if is_cut { "…" } else { "" };
        Self {
            before: format!(
                "{}{}",
                cut(start > line_start),
                escape(&bytes[start..span.start])
            ),
            marked: escape(&bytes[span.start..marked_end]),
            after: format!("{}{}", escape(&bytes[marked_end..end]), cut(end < line_end)),
        }
    }
}

/// A small file held whole, such as a grammar, so that a message can point into it.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub(crate) fn new(name: impl fmt::Display, text: &str) -> Self {
        Self {
            name: name.to_string(),
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
        }
    }

    pub(crate) fn error(&self, span: &Range<usize>, message: impl AsRef<str>) -> Diagnostic {
        self.locate(span, Diagnostic::error(message))
    }

    pub(crate) fn locate(&self, span: &Range<usize>, diagnostic: Diagnostic) -> Diagnostic {
        let bytes = self.text.as_bytes();
        let start = span.start.min(bytes.len());
        let line = memchr::memchr_iter(b'\n', &bytes[..start]).count() + 1;
        let on_line = bytes[..start]
            .iter()
            .rev()
            .take_while(|&&byte| byte != b'\n');
        let column = on_line.filter(|&&byte| !is_continuation(byte)).count() + 1;
        diagnostic.in_file(&self.name).at(
            line as u64,
            column as u64,
            Some(Snippet::new(bytes, start..span.end)),
        )
    }
}
