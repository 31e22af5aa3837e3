//! Gives a program its input where the spec's `[io]` says, and takes its answer from there.
//!
//! Only the run itself knows of files and arguments. It ends as a [`Run`] whose `stdout` is the answer,
//! so the rest of Gabarito sees an ordinary program. A harness that runs many inputs in one process
//! does the same for each of them. `harness.h` is that part of the harnesses in C.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use engine::spec::{InputPlace, Io, Limits};
use support::diagnostic::Diagnostic;
use support::error::{Attempt, Error, ErrorKind, Result};
use support::files;
use support::text::{counted, quote};

use crate::job::Job;
use crate::sources::{self, files_of, prints};
use crate::{Program, Run};

const MAX_WORDS: usize = 1000;
const MAX_COMMAND_BYTES: usize = 32 << 10;
/// The room that a run's disk has for an input, on top of the limit on its output.
pub(crate) const MAX_FILE_BYTES: u64 = 256 << 20;

/// What is special about one run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RunMode {
    #[default]
    Plain,
    /// What a function prints is kept apart from what its driver prints.
    PrintsApart,
    /// Standard input has the input too, although the spec puts it elsewhere.
    InputOnStdin,
}

/// Why there is no file to take the answer from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileFault {
    /// Nothing has its name. The program `made` files with these names.
    Missing { made: Vec<String> },
    /// Its name is that of a folder, a link or a pipe.
    NotPlain,
}

impl Program {
    /// Runs it on the file `input`, which it is given as its `[io]` says.
    pub(crate) fn run_placed(
        &self,
        input: &Path,
        arguments: &[OsString],
        mut limits: Limits,
        mode: RunMode,
    ) -> Result<Run> {
        let (mut arguments, mut given) = (arguments.to_vec(), Vec::new());
        match &self.io.input {
            InputPlace::Stdin => {}
            InputPlace::File(name) => {
                limits = with_room_for(input, limits)?;
                given.push((name.as_str(), Some(input)));
            }
            InputPlace::Arguments => {
                let words = command_line(&files::read(input)?)?;
                arguments.extend(words.into_iter().map(OsString::from));
            }
        }
        // A solution that reads standard input would otherwise answer an empty one, and seem right.
        let is_on_stdin =
            self.io.input == InputPlace::Stdin || self.is_own || mode == RunMode::InputOnStdin;
        let is_apart = mode == RunMode::PrintsApart && self.io.output.is_none();
        given.extend(is_apart.then_some((prints::FILE, None)));
        let mut run = self.run_job(Job {
            arguments: &arguments,
            given: &given,
            answer_file: self
                .io
                .output
                .as_deref()
                .or(is_apart.then_some(prints::FILE)),
            ..Job::reading(is_on_stdin.then_some(input), limits)
        })?;
        if is_apart {
            std::mem::swap(&mut run.stdout, &mut run.printed);
            run.file_fault = None;
        } else if self.io.output.is_some() {
            run.stdout = as_text(run.stdout);
        }
        Ok(run)
    }
}

/// The file `input` lies on the run's own disk, and must not count as its output.
fn with_room_for(input: &Path, limits: Limits) -> Result<Limits> {
    let bytes = input.metadata().trying_to("read the input")?.len();
    let room = bytes.next_multiple_of(64 << 10);
    if room > MAX_FILE_BYTES {
        let most = MAX_FILE_BYTES >> 20;
        return Err(too_large(format!(
            "an input file may have at most {most} MiB"
        )));
    }
    Ok(Limits {
        output: limits.output + room,
        ..limits
    })
}

fn too_large(limit: String) -> Error {
    let fault = Diagnostic::error(format!("this input is too large: {limit}"));
    let advice = "narrow the `count` or the `length` in `[rules]`";
    Error::new(ErrorKind::InvalidInput, [fault.note(advice)])
}

/// The content of an answer's file in UTF-8 and with plain line ends, however it was written.
pub(crate) fn as_text(content: Vec<u8>) -> Vec<u8> {
    let text = String::from_utf8(content).unwrap_or_else(|other| files::decode(other.as_bytes()));
    files::with_plain_line_ends(text.into_bytes())
}

/// The arguments that an `input` stands for. White space parts them, but what lies between two like
/// quotation marks is one, if the first begins a word and the second ends one on the same line.
fn command_line(input: &[u8]) -> Result<Vec<String>> {
    if input.len() > MAX_COMMAND_BYTES {
        let most = MAX_COMMAND_BYTES >> 10;
        return Err(too_large(format!(
            "a command line may have at most {most} KiB"
        )));
    }
    let Some(text) = str::from_utf8(input).ok().filter(|own| !own.contains('\0')) else {
        let fault = Diagnostic::error("a command line must be in UTF-8, and have no NUL byte");
        return Err(Error::new(ErrorKind::InvalidInput, [fault.quoting(input)]));
    };
    let is_gap = |own: char| own.is_ascii_whitespace();
    let mut words = Vec::new();
    for mut rest in text.lines().map(str::trim_ascii) {
        while !rest.is_empty() && words.len() <= MAX_WORDS {
            let quoted = ['"', '\''].into_iter().find_map(|mark| {
                let inside = rest.strip_prefix(mark)?;
                let parts = inside.match_indices(mark);
                let mut parts = parts.map(|(at, _)| (&inside[..at], &inside[at + 1..]));
                parts.find(|(_, after)| after.is_empty() || after.starts_with(is_gap))
            });
            let (word, after) = quoted.or(rest.split_once(is_gap)).unwrap_or((rest, ""));
            words.push(word.to_owned());
            rest = after.trim_ascii_start();
        }
    }
    if words.len() > MAX_WORDS {
        let most = counted(MAX_WORDS, "word");
        return Err(too_large(format!("a command line may have at most {most}")));
    }
    Ok(words)
}

/// Takes from a `build` every file with the name of the input or of the answer, so that none can stand
/// in for the run's own. On Linux that name then leads from beside the `main` file to the run's.
pub(crate) fn clear_namesakes(io: &Io, build: &Path, main: &Path) -> Result<()> {
    let folder = build.join(sources::FOLDER);
    for name in io.input_file().into_iter().chain(io.output.as_deref()) {
        for file in files_of(&folder).unwrap_or_default() {
            if file.ends_with(name) && file != build.join(main) {
                fs::remove_file(file).trying_to("prepare the program")?;
            }
        }
        #[cfg(target_os = "linux")]
        if build.join(main).starts_with(&folder) {
            let link = build.join(main).with_file_name(name);
            // The name may be taken, and the program can do without it.
            let _ = std::os::unix::fs::symlink(Path::new("/proc/self/cwd").join(name), link);
        }
    }
    Ok(())
}

/// Says what is wrong with the file of a solution's `run`. One that did nothing at all has given an
/// empty answer.
pub(crate) fn complaint(io: &Io, run: &Run) -> Option<String> {
    let is_idle = |fault: &&FileFault| {
        run.printed.is_empty() && **fault == FileFault::Missing { made: Vec::new() }
    };
    run.file_fault.as_ref().filter(|fault| !is_idle(fault))?;
    let name = quote(io.output.as_ref()?);
    Some(format!(
        "did not write the file {name}, which `[io]` says is the answer"
    ))
}

/// How a harness is told of an `io`: the input's file, or `/` for arguments, and the answer's file.
/// A standard stream has an empty name.
pub(crate) fn harness_names(io: &Io) -> [&str; 2] {
    let input = match &io.input {
        InputPlace::Stdin => "",
        InputPlace::File(name) => name,
        InputPlace::Arguments => "/",
    };
    [input, io.output.as_deref().unwrap_or_default()]
}

/// An `input` as a harness takes it. Each argument is ended by a NUL.
#[cfg(feature = "instrument")]
pub(crate) fn for_harness(io: &Io, input: &[u8]) -> Result<Vec<u8>> {
    if io.input != InputPlace::Arguments {
        return Ok(input.to_vec());
    }
    let words = command_line(input)?.into_iter().map(|word| word + "\0");
    Ok(String::from_iter(words).into_bytes())
}

/// The `source` of a harness in C, with the functions that it needs for this.
pub(crate) fn with_harness_part(source: &str) -> Vec<u8> {
    [include_str!("harness.h"), source].concat().into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_quotation_marks_around_whole_words_join_them() {
        let cases: [(&str, &[&str]); 6] = [
            ("", &[]),
            (
                " -3\t* $HOME\r\n\nb\\ c\n",
                &["-3", "*", "$HOME", "b\\", "c"],
            ),
            ("\"Ana Lima\" '' 'a \"b\"'\n", &["Ana Lima", "", "a \"b\""]),
            ("it's Ana's\n", &["it's", "Ana's"]),
            ("'d'água fria' \"\n", &["d'água fria", "\""]),
            ("\"a\nb\"\n", &["\"a", "b\""]),
        ];
        for (input, words) in cases {
            assert_eq!(command_line(input.as_bytes()).unwrap(), words, "{input}");
        }
    }

    #[test]
    fn what_no_command_line_can_hold_is_refused() {
        assert_eq!(command_line(&b"a ".repeat(1000)).unwrap().len(), 1000);
        let inputs = [b"a ".repeat(1001), vec![b'a'; 32769], vec![0], vec![0xE9]];
        for input in inputs {
            assert_eq!(
                command_line(&input).unwrap_err().kind(),
                ErrorKind::InvalidInput
            );
        }
    }

    #[test]
    fn a_file_is_read_however_it_was_saved() {
        let wide = "\u{feff}Média: 7\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes);
        for content in [
            b"M\xE9dia: 7\r\n".to_vec(),
            "\u{feff}Média: 7\n".into(),
            wide.collect(),
        ] {
            assert_eq!(as_text(content), "Média: 7\n".as_bytes());
        }
    }
}
