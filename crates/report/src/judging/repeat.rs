//! The shell commands that repeat a failure, and show a test.

use std::path::Path;

use judge::{DEFAULT_EFFORT, DEFAULT_SEED, DEFAULT_TESTS, Generation, Student};
use support::text::{is_invisible, shell_word};

/// The longest input that goes into a command.
const MAX_INPUT_BYTES: usize = 200;

/// The arguments of `judge` that chose the tests.
pub struct JudgeCommand<'a> {
    pub spec: &'a Path,
    /// The only input, if one was named.
    pub input: Option<&'a Path>,
    pub generation: Generation,
    pub hunts: bool,
}

impl JudgeCommand<'_> {
    /// Judges the `student` on `input` if that fits in a command, or else on the same tests.
    pub(super) fn repeating(&self, student: &Student, input: &[u8]) -> String {
        // A command cannot name a folder, which would be taken for a class.
        let program = match student.only_file() {
            Some(file) => shell_word(&file),
            None => format!(
                "{} --only {}",
                shell_word(&student.origin),
                shell_word(Path::new(&student.identity.id))
            ),
        };
        let judge = format!("gabarito judge {} {program}", shell_word(self.spec));
        if let Some(printf) = printing(input) {
            return format!("{printf} | {judge} --input -");
        }
        if let Some(file) = self.input {
            return format!("{judge} --input {}", shell_word(file));
        }
        let hunt = if self.hunts { " --hunt" } else { "" };
        format!("{judge}{}{hunt}", self.flags())
    }

    /// Prints the input of the generated test with this `number`.
    pub(super) fn showing(&self, number: u64) -> String {
        format!(
            "gabarito suite {}{} --show {number}",
            shell_word(self.spec),
            self.flags()
        )
    }

    /// Those that are not the defaults, each after a space.
    fn flags(&self) -> String {
        let Generation {
            count,
            seed,
            effort,
        } = self.generation;
        let mut flags = String::new();
        if count != DEFAULT_TESTS {
            flags += &format!(" --tests {count}");
        }
        if seed != DEFAULT_SEED {
            flags += &format!(" --seed {seed}");
        }
        if effort != DEFAULT_EFFORT {
            flags += &format!(" --effort {effort}");
        }
        flags
    }
}

/// A shell command that prints `input`, if a short and plain one does.
fn printing(input: &[u8]) -> Option<String> {
    let text = str::from_utf8(input).ok()?;
    let is_plain = |character: char| character == '\n' || !is_invisible(character);
    if text.len() > MAX_INPUT_BYTES || !text.chars().all(is_plain) {
        return None;
    }
    let format = text
        .replace('\\', "\\\\")
        .replace('%', "%%")
        .replace('\n', "\\n")
        .replace('\'', r"'\''");
    let end_of_options = if text.starts_with('-') { "-- " } else { "" };
    Some(format!("printf {end_of_options}'{format}'"))
}
