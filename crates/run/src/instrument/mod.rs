//! Copies of a spec's solution that tell more than its answers.
//!
//! An [`Instrumented`] copy has probes in its code, holds all its mutants at once, and runs many
//! inputs for one start. A [`Sanitized`] copy stops at undefined behaviour. Neither ever gives the
//! answer that a student is held to.

mod probe;
mod rewrite;
mod sanitized;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

use engine::spec::Limits;
use engine::spec::languages::Hook;
use index_vec::IndexVec;
pub use probe::{
    Change, EQUAL, GREATER, LESS, Mutant, Probe, ProbeId, ProbeKind, Request, Response, Status,
};
pub use sanitized::{Defect, Sanitized};
use serde::{Deserialize, Serialize};
use support::cleanup::Scratch;
use support::error::Result;
use support::files;

use super::sources::{Code, files_of, java};
use super::{BuildFailure, Builder, Ending, OwnProgram, Program};

/// How often a build is tried again, without the lines or the flags that the compiler refused.
const BUILD_TRIES: usize = 5;
const FLAGS: [&str; 3] = ["-w", "-Wno-narrowing", "-O1"];
/// These are undefined by the letter, but the same everywhere: an array of no items, `1 << 31`, and sorting
/// nothing through a null pointer. Leaving such inputs out would lose the best tests.
const HARMLESS: &str = "-fno-sanitize=vla-bound,shift-base,nonnull-attribute";
/// What not every toolchain has. A static program forks faster, and with its variables set to zero
/// a mutant does the same in each run.
const OPTIONAL_FLAGS: [&str; 7] = [
    "-static",
    "-fsanitize=undefined",
    HARMLESS,
    "-fsanitize-undefined-trap-on-error",
    "-ftrivial-auto-var-init=zero",
    "-Wl,--wrap=memset",
    "-DGABARITO_WRAPS_MEMSET",
];
/// What a harness needs for itself and its requests.
const HARNESS_MEMORY: u64 = 256 << 20;

/// Why a solution is not instrumented.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Obstacle {
    /// It is not in C, C++ or Python.
    Language,
    SeveralFiles,
    DoesNotBuild,
    GivesOtherAnswers,
    TooSlow,
    Interactive,
}

pub struct Instrumented {
    pub hook: Hook,
    pub probes: IndexVec<ProbeId, Probe>,
    program: Program,
    arguments: Vec<OsString>,
}

impl Instrumented {
    /// Builds a copy of the `solution` of a spec whose students get `limits`.
    pub fn build(solution: &OwnProgram, limits: Limits) -> Result<Result<Self, Obstacle>> {
        let code = match only_source(solution)? {
            Ok(code) => code,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        let limits = Limits {
            memory: limits.memory.saturating_add(HARNESS_MEMORY),
            ..limits.relaxed()
        };
        let built = match code.language.hook {
            Some(hook @ (Hook::C | Hook::Cpp)) => Self::compiled(solution, &code, hook, limits)?,
            Some(Hook::Python) => Self::interpreted(solution, &code, limits)?,
            Some(Hook::Java) if solution.driver.is_none() => {
                Self::batched(solution, &code, limits)?
            }
            Some(Hook::Java) | None => return Ok(Err(Obstacle::Language)),
        };
        Ok(built.ok_or(Obstacle::DoesNotBuild))
    }

    fn batched(solution: &OwnProgram, code: &Code, limits: Limits) -> Result<Option<Self>> {
        let folder = Scratch::new()?;
        let text = files::read_source(&code.main)?.text;
        let name = java::required_name(&text).unwrap_or(files::name_of(&code.main));
        let harness = folder.store("GabaritoHarness.java", &include_bytes!("harness.java")[..])?;
        let mut both = Code::single(&code.language, harness);
        both.files.push(folder.store(name, text.as_bytes())?);
        let built = solution.builder(limits).build_code(folder, &[both])?;
        Ok(built.ok().map(|program| Self {
            hook: Hook::Java,
            probes: IndexVec::new(),
            program,
            arguments: Vec::new(),
        }))
    }

    fn interpreted(solution: &OwnProgram, code: &Code, limits: Limits) -> Result<Option<Self>> {
        let folder = Scratch::new()?;
        let harness = folder.store("harness.py", &include_bytes!("harness.py")[..])?;
        let harness = Code::single(&code.language, harness);
        // The harness calls any driver itself.
        let builder = Builder::for_own(&solution.toolchains, limits, false);
        let Ok(program) = builder.build_code(folder, &[harness])? else {
            return Ok(None);
        };
        let path = OsString::from(&code.main);
        let listing = program.run(None, &[path.clone(), "--list".into()])?;
        let probes: Option<Vec<Probe>> = serde_json::from_slice(&listing.stdout).ok();
        let mut arguments = vec![path];
        if let Some(driver) = &solution.driver {
            let driver = std::path::absolute(driver).unwrap_or_default();
            arguments.extend([driver.into(), solution.toolchains.solution_stem().into()]);
        }
        Ok(probes.map(|probes| Self {
            hook: Hook::Python,
            probes: probes.into(),
            program,
            arguments,
        }))
    }

    fn compiled(
        solution: &OwnProgram,
        code: &Code,
        hook: Hook,
        limits: Limits,
    ) -> Result<Option<Self>> {
        let source = files::read(&code.main)?;
        let name = &code.language.file_name("main");
        let mut excluded = BTreeSet::new();
        let mut optional = &OPTIONAL_FLAGS[..];
        for _ in 0..BUILD_TRIES {
            let Some(rewritten) = rewrite::rewrite(&source, hook, &excluded) else {
                break;
            };
            let folder = Scratch::new()?;
            let mut copy = Code::single(&code.language, folder.store(name, &rewritten.source[..])?);
            let harness = code.language.file_name("harness");
            copy.files
                .push(folder.store(harness, &include_bytes!("harness.c")[..])?);
            let header = folder.store("probes.h", &include_bytes!("probes.h")[..])?;

            let mut flags: Vec<OsString> = FLAGS.iter().chain(optional).map(Into::into).collect();
            flags.push(format!("-DGABARITO_PROBES={}", rewritten.probes.len()).into());
            flags.extend(["-include".into(), header.into()]);
            flags.extend(["-iquote".into(), code.main.with_file_name("").into()]);
            let builder = Builder {
                flags: &flags,
                ..solution.builder(limits)
            };
            let said = match builder.build_code(folder, &[copy])? {
                Ok(program) => {
                    return Ok(Some(Self {
                        hook,
                        probes: rewritten.probes,
                        program,
                        arguments: Vec::new(),
                    }));
                }
                Err(BuildFailure::Rejected { said }) => said,
                Err(_) => break,
            };

            let known = excluded.len();
            excluded.extend(lines_named(&said, name));
            if excluded.len() == known {
                if optional.is_empty() {
                    break;
                }
                optional = &[];
            }
        }
        Ok(None)
    }

    /// Gives one response for each request. After a request that ends the harness, it is started again.
    pub fn run(&self, requests: &[Request<'_>]) -> Result<Vec<Response>> {
        let folder = Scratch::new()?;
        let mut responses = Vec::new();
        while responses.len() < requests.len() {
            let mut batch = Vec::new();
            for request in &requests[responses.len()..] {
                request.write(&mut batch);
            }
            let file = folder.store("requests", &batch[..])?;
            let run = self.program.run(Some(&file), &self.arguments)?;
            let mut rest = &run.stdout[..];
            while let Some(request) = requests.get(responses.len()) {
                let is_first = rest.len() == run.stdout.len();
                let Some(response) = Response::read(&mut rest, self.probes.len()) else {
                    // Java's harness responds to the request that ends it.
                    if self.hook == Hook::Java && !is_first {
                        break;
                    }
                    let status = match run.ending {
                        Ending::Exit(_) | Ending::MemoryLimit => Status::Crashed,
                        _ => Status::Unfinished,
                    };
                    responses.push(Response::bare(status, request.step_limit));
                    break;
                };
                responses.push(response);
            }
        }
        Ok(responses)
    }
}

/// Finds the one source file of the `program`.
fn only_source(program: &OwnProgram) -> Result<Result<Code, Obstacle>> {
    let in_place = |file: &Path| Code::in_place(file, &program.toolchains.languages);
    let files = files_of(&program.file.path)?;
    let mut sources = Vec::from_iter(files.iter().filter_map(|file| in_place(file)));
    sources.retain(|code| !code.language.commands.is_empty());
    Ok(match sources.len() {
        0 => Err(Obstacle::Language),
        1 => Ok(sources.remove(0)),
        _ => Err(Obstacle::SeveralFiles),
    })
}

/// The lines of `file` that a compiler's messages point at.
fn lines_named(said: &[u8], file: &str) -> Vec<usize> {
    let said = String::from_utf8_lossy(said);
    let line_of = |message: &str| {
        let place = message.strip_prefix(file)?.strip_prefix(':')?;
        place.split(':').next()?.parse().ok()
    };
    said.lines().filter_map(line_of).collect()
}
