//! The exception that ended a program, read from its standard error by its language's patterns.

use std::sync::{LazyLock, OnceLock};

use regex::{Captures, Regex, RegexBuilder};
use run::{OwnCode, SourceLine};
use serde::{Deserialize, Serialize};
use support::lang::Lang;
use support::text::{escape, quote};

use super::{generalised, regex};

/// What stands for the middle of a long standard error.
const GAP: &str = "\n…\n";
/// The most characters of a message that a reason quotes.
const MESSAGE_CHARACTERS: usize = 160;

/// How Python says that a driver asked for a name which the student's file lacks.
static MISSING_NAME: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(?:cannot import name|module '\w+' has no attribute|name) '(\w+)'"));

support::phrases! {
    pub(crate) trait ExceptionPhrases;
    ended_with(error) => "ended with {error}", "terminou com {error}";
    an_error() => "an error", "um erro";
    at_line(what, line) => "{what} at {line}", "{what} em {line}";
    call_failed_with(error) =>
        "calling the program's function, or using its result, failed with {error}",
        "a chamada da função do programa, ou o uso do seu resultado, falhou com {error}";
    lacks_called_name(name) =>
        "the tests call {name}, but the program defines nothing of that name",
        "os testes chamam {name}, mas o programa não define nada com esse nome";
}

/// An exception that nothing caught.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Exception {
    /// Its type, such as `NameError`. This is empty in a language whose errors have none.
    pub name: String,
    /// What it says, which may be nothing.
    pub message: String,
    /// The innermost of the student's own lines that it passed through.
    pub line: Option<SourceLine>,
    /// Whether it came up in the driver, and in none of the student's code.
    is_drivers: bool,
}

impl Exception {
    /// Says it in one line, as in "the program ended with NameError at ana.py:2: name 'x' is not defined".
    pub fn describe(&self, lang: Lang) -> String {
        self.describe_at(lang, self.line.as_ref())
    }

    pub(crate) fn describe_at(&self, lang: Lang, line: Option<&SourceLine>) -> String {
        if let Some(name) = self.missing_name() {
            return lang.lacks_called_name(quote(name));
        }
        let mut error = match self.name.is_empty() {
            true => lang.an_error(),
            false => self.name.clone(),
        };
        if let Some(line) = line {
            error = lang.at_line(error, line.describe(lang));
        }
        if !self.message.is_empty() {
            let end = self.message.char_indices().nth(MESSAGE_CHARACTERS);
            error += &match end {
                Some((end, _)) => format!(": {}…", &self.message[..end]),
                None => format!(": {}", self.message),
            };
        }
        match self.is_drivers {
            true => lang.call_failed_with(escape(error)),
            false => lang.the_program(lang.ended_with(escape(error))),
        }
    }

    /// What it has in common with the same exception in another program, or on another input.
    pub(crate) fn kind(&self) -> (String, String) {
        match self.missing_name() {
            Some(name) => (String::new(), name.to_owned()),
            None => (self.name.clone(), generalised(&self.message)),
        }
    }

    fn missing_name(&self) -> Option<&str> {
        let found = self
            .is_drivers
            .then(|| MISSING_NAME.captures(&self.message));
        Some(found??.get(1)?.as_str())
    }
}

/// Reads the stack traces of one program.
pub(crate) struct Traces<'a> {
    code: &'a OwnCode,
    has_driver: bool,
    /// The language's `exception` and `frame`, which most programs never need.
    patterns: OnceLock<[Option<Regex>; 2]>,
}

impl<'a> Traces<'a> {
    pub(crate) fn new(code: &'a OwnCode, has_driver: bool) -> Self {
        Self {
            code,
            has_driver,
            patterns: OnceLock::new(),
        }
    }

    fn patterns(&self, stderr: &[u8]) -> Option<&[Option<Regex>; 2]> {
        let language = self.code.language.as_ref().filter(|_| !stderr.is_empty())?;
        let compiled = |pattern: &Option<String>| {
            let mut builder = RegexBuilder::new(pattern.as_ref()?);
            builder.multi_line(true).build().ok()
        };
        let patterns = || [&language.exception, &language.frame].map(compiled);
        Some(self.patterns.get_or_init(patterns))
    }

    /// The last exception that `stderr` reports.
    pub(crate) fn exception(&self, stderr: &[u8]) -> Option<Exception> {
        let [pattern, frame] = self.patterns(stderr)?;
        let text = String::from_utf8_lossy(stderr);
        let found = pattern.as_ref()?.captures_iter(&text).last()?;
        let group = |name| found.name(name).map_or("", |own| own.as_str().trim());
        // Some runtimes list the frames inwards and then name the exception, and others name it
        // and then list them outwards. Either way the innermost is the nearest.
        let lines = self.code.lines_in(&text);
        let after = lines
            .iter()
            .find(|(at, _)| *at >= found.get_match().start());
        let line = after.or(lines.last()).map(|(_, line)| line.clone());
        Some(Exception {
            name: group("name").to_owned(),
            message: group("message").to_owned(),
            is_drivers: self.has_driver && frame.is_some() && line.is_none(),
            line,
        })
    }

    /// Takes from `stderr` every frame that is not in the student's own code.
    pub(crate) fn with_own_frames(&self, stderr: Vec<u8>) -> Vec<u8> {
        let (Some([_, Some(frame)]), Ok(text)) = (self.patterns(&stderr), str::from_utf8(&stderr))
        else {
            return stderr;
        };
        let text = match text.split_once(GAP) {
            // The lines that the gap cuts may be pieces of frames.
            Some((head, tail)) => {
                let head = head.rsplit_once('\n').map_or(head, |(whole, _)| whole);
                let tail = tail.split_once('\n').map_or(tail, |(_, whole)| whole);
                [head, GAP, tail].concat()
            }
            None => text.to_owned(),
        };
        let if_own = |frame: &Captures<'_>| match self.code.lines_in(&frame[0]).is_empty() {
            true => String::new(),
            false => self.code.with_cells(&frame[0]).replace('\t', "    "),
        };
        frame.replace_all(&text, if_own).into_owned().into_bytes()
    }
}
