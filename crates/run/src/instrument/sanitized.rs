//! A C or C++ program, built to stop at undefined behaviour.

use std::ffi::OsString;
use std::path::Path;

use engine::spec::Limits;
use support::cleanup::Scratch;
use support::error::Result;
use support::files;
use support::lang::Lang;

use super::{HARMLESS, only_source};
use crate::sources::{Candidate, CandidateKind, Code, Sources};
use crate::{Builder, OwnProgram, Program};

/// The program has a fixed address, since older sanitizers fail at random on newer kernels.
const FLAGS: [&str; 5] = [
    "-fsanitize=address,undefined",
    HARMLESS,
    "-fno-sanitize-recover=all",
    "-no-pie",
    "-g1",
];
const QUICK_FLAGS: [&str; 2] = ["-w", "-O0"];
/// No sanitizer of gcc's sees a variable with no value, and it warns of one only as it optimises.
const WARNING_FLAGS: [&str; 4] = ["-Og", "-Wuninitialized", "-Wreturn-type", "-Wformat"];
/// The ends of the warnings that those flags ask for.
const TELLING_WARNINGS: [&str; 3] = ["uninitialized]", "[-Wreturn-type]", "[-Wformat=]"];
/// A leak does no harm here, and looking for leaks is slow.
const OPTIONS: &str = r#"
#ifdef __cplusplus
extern "C"
#endif
const char *__asan_default_options(void) { return "detect_leaks=0"; }
"#;

pub struct Sanitized {
    program: Program,
    file_names: Vec<String>,
}

impl Sanitized {
    /// Gives `None` for a solution in another language, or a toolchain with no sanitizers.
    pub fn of_solution(solution: &OwnProgram, limits: Limits) -> Result<Option<Self>> {
        let Ok(code) = only_source(solution)? else {
            return Ok(None);
        };
        Self::build(
            solution.builder(limits),
            Scratch::new()?,
            &[code],
            &QUICK_FLAGS,
        )
    }

    /// Gives `None` for a student's program in another language, or a toolchain with no sanitizers.
    pub fn of_candidate(
        builder: Builder<'_>,
        sources: &Sources,
        candidate: &Candidate,
    ) -> Result<Option<Self>> {
        let CandidateKind::Code(ways) = &candidate.kind else {
            return Ok(None);
        };
        let folder = Scratch::new()?;
        sources.write(&folder)?;
        // The sanitizers need time and memory of their own.
        let limits = Limits {
            cpu: builder.limits.cpu * 3,
            memory: builder.limits.memory * 3,
            ..builder.limits
        };
        Self::build(Builder { limits, ..builder }, folder, ways, &WARNING_FLAGS)
    }

    fn build(
        builder: Builder<'_>,
        folder: Scratch,
        ways: &[Code],
        flags: &[&str],
    ) -> Result<Option<Self>> {
        let language = &ways[0].language;
        if !language.is_like_c() {
            return Ok(None);
        }
        let options = folder.store(language.file_name("options-main"), OPTIONS.as_bytes())?;
        let mut flags: Vec<OsString> = FLAGS.iter().chain(flags).map(Into::into).collect();
        flags.push(options.into());
        let built = Builder {
            flags: &flags,
            ..builder
        }
        .build_code(folder, ways)?;
        let paths = ways.iter().flat_map(|code| &code.files);
        let file_names = paths.map(|path| files::name_of(path)).collect();
        Ok(built.ok().map(|program| Self {
            program,
            file_names,
        }))
    }

    /// What the sanitizers say of a run on the file `input`, if they object.
    pub fn objection(&self, input: &Path) -> Result<Option<Defect>> {
        let run = self.program.run(Some(input), &[])?;
        let said = String::from_utf8_lossy(&run.stderr);
        if let Some((place, fault)) = said
            .lines()
            .find_map(|line| line.split_once(": runtime error: "))
        {
            return Ok(Some(self.placed(place, fault)));
        }
        let Some((_, report)) = said.split_once("ERROR: AddressSanitizer: ") else {
            return Ok(None);
        };
        let fault = match report.split([' ', ':', '\n']).next().unwrap_or_default() {
            kind if kind.ends_with("flow") && kind.contains("buffer") => {
                format!("{} ({kind})", Lang::En.bad_index())
            }
            "SEGV" => Lang::En.bad_access(),
            "stack-overflow" => Lang::En.stack_overflow(),
            kind => kind.to_owned(),
        };
        Ok(Some(self.placed(report, &fault)))
    }

    /// The compiler's first warning of something that makes a program erratic.
    pub fn warning(&self) -> Option<Defect> {
        let said = String::from_utf8_lossy(&self.program.warnings);
        let is_telling = |line: &&str| TELLING_WARNINGS.iter().any(|end| line.ends_with(end));
        let (place, warning) = said.lines().find(is_telling)?.split_once(": warning: ")?;
        let (fault, _flag) = warning.rsplit_once(" [")?;
        Some(self.placed(place, fault))
    }

    /// Puts the `fault` after the first of the program's own lines that `text` names. It has no folders
    /// and no addresses, which differ from run to run.
    fn placed(&self, text: &str, fault: &str) -> Defect {
        let place = |line: &str| {
            let (name, after) = self
                .file_names
                .iter()
                .find_map(|name| Some((name, line.split_once(&format!("{name}:"))?.1)))?;
            let number: usize = after.split([':', ' ']).next()?.parse().ok()?;
            Some(format!("{name}:{number}: "))
        };
        let words: Vec<&str> = fault
            .split(' ')
            .filter(|word| !word.contains("0x"))
            .collect();
        Defect {
            place: text.lines().find_map(place).unwrap_or_default(),
            said: words.join(" "),
        }
    }
}

type Phrase = fn(Lang) -> String;

/// What the tools' words mean. They speak only English.
const MEANINGS: [(&str, Phrase); 12] = [
    ("stack overflow", Lang::stack_overflow),
    ("out of bounds", Lang::bad_index),
    ("insufficient space", Lang::bad_index),
    ("cannot be represented", Lang::overflow),
    ("too large for", Lang::overflow),
    ("division by zero", Lang::division_by_zero),
    ("uninitialized", Lang::no_value),
    ("return", Lang::no_return),
    ("format", Lang::bad_format),
    ("memory access", Lang::bad_access),
    ("null pointer", Lang::bad_access),
    ("use-after", Lang::bad_access),
];

/// What a sanitizer or a compiler found wrong with a program.
#[derive(Debug)]
pub struct Defect {
    /// Its place, such as `main.c:4: `, or nothing.
    place: String,
    said: String,
}

impl Defect {
    pub fn describe(&self, lang: Lang) -> String {
        let Self { place, said } = self;
        if lang == Lang::En {
            return format!("{place}{said}");
        }
        let known = MEANINGS.iter().find(|(words, _)| said.contains(words));
        let meaning = known.map_or(Lang::undefined_behaviour as Phrase, |&(_, meaning)| meaning);
        match place.trim_end_matches([':', ' ']) {
            "" => meaning(lang),
            place => lang.in_place(meaning(lang), place),
        }
    }
}
