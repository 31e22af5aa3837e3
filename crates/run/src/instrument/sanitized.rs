//! A C or C++ program, built to stop at undefined behaviour.

use std::ffi::OsString;
use std::path::Path;

use engine::spec::Limits;
use serde::{Deserialize, Serialize};
use support::cleanup::Scratch;
use support::error::Result;
use support::lang::Lang;

use super::{HARMLESS, only_source};
use crate::sources::driver::OWN_MAIN;
use crate::sources::{Candidate, CandidateKind, Code, Sources};
use crate::{Builder, Ending, OwnCode, OwnProgram, Program, SourceLine};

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
/// A leak does no harm here, and looking for leaks is slow. Short frames let the program's own be
/// among those that are kept of standard error. The harness is loaded before the sanitizer.
const OPTIONS: &str = "detect_leaks=0:verify_asan_link_order=0:stack_trace_format='%s:%l'";
/// This gives the line of an exception or an assertion. A solution may fail one on purpose.
const TRACING_ABORTS: &str = ":handle_abort=1";

pub struct Sanitized {
    program: Program,
    code: OwnCode,
}

impl Sanitized {
    /// Gives `None` for a solution in another language, or a toolchain with no sanitizers.
    pub fn of_solution(solution: &OwnProgram, limits: Limits) -> Result<Option<Self>> {
        let Ok(code) = only_source(solution)? else {
            return Ok(None);
        };
        let own = OwnCode::lone(Some(&code.language), &code.main, "");
        let (builder, folder) = (solution.builder(limits), Scratch::new()?);
        let built = build(builder, folder, &[code], &QUICK_FLAGS, OPTIONS)?;
        Ok(built.map(|program| Self { program, code: own }))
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
        if !ways[0].language.is_like_c() {
            return Ok(None);
        }
        let folder = Scratch::new()?;
        sources.write(&folder)?;
        let builder = builder.with_room_for_sanitizers();
        let options = [OPTIONS, TRACING_ABORTS].concat();
        let built = build(builder, folder, ways, &WARNING_FLAGS, &options)?;
        let code = OwnCode::of(sources, candidate);
        Ok(built.map(|program| Self { program, code }))
    }

    /// What the sanitizers say of a run on the file `input`, if they object.
    pub fn objection(&self, input: &Path) -> Result<Option<Defect>> {
        let mut run = self.program.run_shared(input)?;
        // A shared run keeps only the end of what was said.
        if run.is_shared && run.ending != Ending::Exit(0) {
            run = self.program.run(Some(input), &[])?;
        }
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
            "ABRT" => ABORT.to_owned(),
            "stack-overflow" => Lang::En.stack_overflow(),
            kind => kind.to_owned(),
        };
        Ok(Some(self.placed(report, &fault)))
    }

    /// The compiler's first warning of something that makes a program erratic.
    pub fn warning(&self) -> Option<Defect> {
        let said = String::from_utf8_lossy(&self.program.warnings);
        let is_telling = |line: &&str| TELLING_WARNINGS.iter().any(|end| line.ends_with(end));
        // A `main` that is not called has another name, under which it would need a `return`.
        let mut is_in_main = false;
        let mut lines = said.lines().filter(|line| {
            if line.contains(": In ") {
                is_in_main = line.contains(OWN_MAIN);
            }
            !is_in_main
        });
        let (place, warning) = lines.find(is_telling)?.split_once(": warning: ")?;
        let (fault, _flag) = warning.rsplit_once(" [")?;
        Some(self.placed(place, fault))
    }

    /// Puts the `fault` after the first of the program's own lines that `text` names. It has no folders
    /// and no addresses, which differ from run to run.
    fn placed(&self, text: &str, fault: &str) -> Defect {
        let words: Vec<&str> = fault
            .split(' ')
            .filter(|word| !word.contains("0x"))
            .collect();
        Defect {
            line: self
                .code
                .lines_in(text)
                .into_iter()
                .next()
                .map(|(_, line)| line),
            said: words.join(" "),
        }
    }
}

fn build(
    builder: Builder<'_>,
    folder: Scratch,
    ways: &[Code],
    flags: &[&str],
    options: &str,
) -> Result<Option<Program>> {
    let language = &ways[0].language;
    if !language.is_like_c() {
        return Ok(None);
    }
    let source = format!(
        "#ifdef __cplusplus\nextern \"C\"\n#endif\n\
         const char *__asan_default_options(void) {{ return \"{options}\"; }}\n"
    );
    let source = folder.store(language.file_name("options-main"), source.as_bytes())?;
    let mut flags: Vec<OsString> = FLAGS.iter().chain(flags).map(Into::into).collect();
    flags.push(source.into());
    let builder = Builder {
        flags: &flags,
        ..builder
    };
    Ok(builder.build_code(folder, ways)?.ok())
}

/// What is said of a run that was aborted, as by an exception or an assertion.
const ABORT: &str = "an abort";

support::phrases! {
    trait AbortPhrases;
    aborted() => "an abort", "uma interrupção forçada, como a de um assert que falha";
}

type Phrase = fn(Lang) -> String;

/// What the tools' words mean. They speak only English.
const MEANINGS: [(&str, Phrase); 13] = [
    (ABORT, Lang::aborted),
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
#[derive(Debug, Serialize, Deserialize)]
pub struct Defect {
    /// The program's own line, if the tool names one.
    pub line: Option<SourceLine>,
    said: String,
}

impl Defect {
    /// Whether it only tells where the program was aborted.
    pub fn is_abort(&self) -> bool {
        self.said == ABORT
    }

    /// Whether it is an access past the bounds of an array.
    pub fn is_out_of_bounds(&self) -> bool {
        self.meaning(Lang::En) == Lang::En.bad_index()
    }

    pub fn describe(&self, lang: Lang) -> String {
        match (lang, &self.line) {
            (Lang::En, Some(line)) => format!("{line}: {}", self.said),
            (Lang::En, None) => self.said.clone(),
            (_, Some(line)) => lang.in_place(self.meaning(lang), line),
            (_, None) => self.meaning(lang),
        }
    }

    fn meaning(&self, lang: Lang) -> String {
        let known = MEANINGS.iter().find(|(words, _)| self.said.contains(words));
        known.map_or(lang.undefined_behaviour(), |(_, meaning)| meaning(lang))
    }
}
