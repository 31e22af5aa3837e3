//! Standard output, for results, and standard error, for everything else.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use support::error::{Attempt, Result};
use support::output::KeptCopy;
use support::text::{counted, escape_lines, is_invisible};

pub(super) struct Console {
    out: BufWriter<Stdout>,
}

impl Console {
    pub(super) fn new() -> Self {
        Self {
            out: BufWriter::new(io::stdout()),
        }
    }

    pub(super) fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        quiet_if_closed(self.out.write_all(bytes.as_ref()))
    }

    /// Exact bytes for a file or a pipe. A terminal gets them escaped, since a program wrote them.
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

    /// One object on a line.
    pub(super) fn json(&mut self, object: &serde_json::Value) -> Result<()> {
        self.json_piece(&object.to_string())?;
        self.write("\n")
    }

    /// Some of a line of JSON, with nothing in it that could act on a terminal.
    pub(super) fn json_piece(&mut self, json: &str) -> Result<()> {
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

    /// One line on standard error.
    pub(super) fn tell(&mut self, message: impl Display) {
        // Results come first on a terminal. If this fails, so does the last flush, which reports
        // it.
        let _ = self.out.flush();
        // With standard error gone there is nowhere left to complain.
        let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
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

    /// A bar on a terminal, which goes away once `done` reaches `total`.
    pub(super) fn progress_bar(&mut self, label: &str, done: usize, total: usize) {
        const WIDTH: usize = 30;
        const CLEAR_LINE: &str = "\r\x1b[K";
        if !io::stderr().is_terminal() {
            return;
        }
        let mut line = CLEAR_LINE.to_owned();
        if done < total && total > 1 {
            let bar = "#".repeat(done * WIDTH / total);
            line += &format!("{label} [{bar:<WIDTH$}] {done}/{total}");
        }
        let _ = io::stderr().write_all(line.as_bytes());
    }

    /// A diagnostic or an error, with an empty line to set it apart.
    pub(super) fn report(&mut self, diagnostic: &impl Display) {
        self.tell(format_args!("{diagnostic}\n"));
    }
}

/// A reader that has seen enough is no error, and must not change the exit code.
fn quiet_if_closed(outcome: io::Result<()>) -> Result<()> {
    match outcome {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.trying_to("write the output"),
    }
}
