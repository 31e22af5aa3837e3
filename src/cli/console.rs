//! Standard output, for results, and standard error, for everything else.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::Arc;

use judge::{Observer, Stage};
use serde::Serialize;
use support::diagnostic::Diagnostic;
use support::error::{Attempt, Result};
use support::output::KeptCopy;
use support::text::{counted, escape_lines, is_invisible};

use super::interrupt::Interrupt;

pub(super) struct Console {
    out: BufWriter<Stdout>,
    pub interrupt: Arc<Interrupt>,
    pub is_verbose: bool,
}

impl Console {
    pub(super) fn new(interrupt: Arc<Interrupt>) -> Self {
        Self {
            out: BufWriter::new(io::stdout()),
            interrupt,
            is_verbose: false,
        }
    }

    /// An observer that writes to standard error.
    pub(super) fn observer(&self) -> Arc<dyn Observer> {
        Arc::new(StandardError {
            is_verbose: self.is_verbose,
        })
    }

    pub(super) fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        quiet_if_closed(self.out.write_all(bytes.as_ref()))
    }

    /// Writes exact bytes to a file or a pipe. A terminal gets them escaped, since a program wrote them.
    pub(super) fn data(&mut self, bytes: &[u8]) -> Result<()> {
        if io::stdout().is_terminal() {
            self.write(escape_lines(bytes))
        } else {
            self.write(bytes)
        }
    }

    pub(super) fn line(&mut self, line: impl Display) -> Result<()> {
        self.write(format!("{line}\n"))
    }

    /// Writes one object on a line.
    pub(super) fn json(&mut self, object: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string(object).map_err(io::Error::from);
        self.json_piece(&json.trying_to("write JSON")?)?;
        self.write("\n")
    }

    /// Writes some of a line of JSON, with nothing in it that could act on a terminal.
    pub(super) fn json_piece(&mut self, json: &str) -> Result<()> {
        // With no early exit, this looks at many bytes at a time.
        if json.bytes().fold(true, |is_plain, byte| {
            is_plain & matches!(byte, b' '..=b'~')
        }) {
            return self.write(json);
        }
        let mut escaped = String::new();
        for character in json.chars() {
            if is_invisible(character) {
                escaped += &format!("\\u{:04x}", u32::from(character));
            } else {
                escaped.push(character);
            }
        }
        self.write(escaped)
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        quiet_if_closed(self.out.flush())
    }

    /// Writes one line to standard error.
    pub(super) fn tell(&mut self, message: impl Display) {
        // Results come first on a terminal. If this fails, so does the last flush, which reports
        // it.
        let _ = self.out.flush();
        complain(format_args!("{message}\n"));
    }

    /// Says where the first few replaced files are kept, and counts the rest.
    pub(super) fn tell_kept(&mut self, copies: &[KeptCopy]) {
        const MOST_NAMED: usize = 10;
        for copy in copies.iter().take(MOST_NAMED) {
            self.tell(copy);
        }
        if copies.len() > MOST_NAMED {
            let more = counted(copies.len() - MOST_NAMED, "more file");
            self.tell(format_args!("… and kept {more} in the same way"));
        }
    }

    /// Shows a diagnostic or an error, with an empty line to set it apart.
    pub(super) fn report(&mut self, diagnostic: &impl Display) {
        self.tell(format_args!("{diagnostic}\n"));
    }
}

struct StandardError {
    is_verbose: bool,
}

impl Observer for StandardError {
    fn warn(&self, warning: Diagnostic) {
        complain(format_args!("{warning}\n\n"));
    }

    /// Draws a bar on a terminal, which goes away once `done` reaches `total`.
    fn progress(&self, stage: Stage, done: usize, total: usize) {
        const WIDTH: usize = 30;
        const CLEAR_LINE: &str = "\r\x1b[K";
        if self.is_verbose || !io::stderr().is_terminal() {
            return;
        }
        let label = match stage {
            Stage::Searching => "searching",
            Stage::Answering => "answering",
            _ => "judging",
        };
        let mut line = CLEAR_LINE.to_owned();
        if done < total && total > 1 {
            let bar = "#".repeat(done * WIDTH / total);
            line += &format!("{label} [{bar:<WIDTH$}] {done}/{total}");
        }
        complain(line);
    }

    fn log(&self, line: &dyn Display) {
        if self.is_verbose {
            complain(format_args!("{line}\n"));
        }
    }
}

/// Writes `text` to standard error in one piece. With that gone, there is nowhere left to say so.
fn complain(text: impl Display) {
    let _ = io::stderr().write_all(text.to_string().as_bytes());
}

/// A reader that has seen enough is no error, and must not change the exit code.
fn quiet_if_closed(outcome: io::Result<()>) -> Result<()> {
    match outcome {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.trying_to("write the output"),
    }
}
