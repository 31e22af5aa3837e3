//! Copies of a spec's solution that tell more than its answers.
//!
//! An [`Instrumented`] copy has probes in its code, holds all its mutants at once, and runs many
//! inputs for one start. It may instead compute in each [`Arithmetic`] that a student might use. A
//! [`Sanitized`] copy stops at undefined behaviour. None ever gives the answer that a student is held
//! to. A [`Widened`] copy is of a student's program.

mod arithmetic;
mod probe;
mod reals;
mod rewrite;
mod sanitized;
mod widened;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

pub use arithmetic::{Arithmetic, Direction, Precision};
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
pub use widened::Widened;

use self::rewrite::Rewritten;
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

/// What a copy is made for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CopyKind {
    Probes,
    Arithmetics,
}

impl Instrumented {
    /// Builds a copy with probes of the `solution` of a spec whose students get `limits`.
    pub fn build(solution: &OwnProgram, limits: Limits) -> Result<Result<Self, Obstacle>> {
        Self::build_for(CopyKind::Probes, solution, limits)
    }

    /// Builds a copy that computes in the [`Arithmetic`] of each request, unless the `solution` has
    /// no real numbers or cannot be rewritten. It has no probes.
    pub fn with_arithmetics(solution: &OwnProgram, limits: Limits) -> Result<Option<Self>> {
        if !arithmetic::may_have_reals(solution) {
            return Ok(None);
        }
        Ok(Self::build_for(CopyKind::Arithmetics, solution, limits)?.ok())
    }

    fn build_for(
        kind: CopyKind,
        solution: &OwnProgram,
        limits: Limits,
    ) -> Result<Result<Self, Obstacle>> {
        let code = match only_source(solution)? {
            Ok(code) => code,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        let limits = Limits {
            memory: limits.memory.saturating_add(HARNESS_MEMORY),
            ..limits.relaxed()
        };
        let built = match code.language.hook {
            Some(hook @ (Hook::C | Hook::Cpp)) => {
                Self::compiled(kind, solution, &code, hook, limits)?
            }
            Some(Hook::Python) => Self::interpreted(kind, solution, &code, limits)?,
            Some(Hook::Java) if solution.driver.is_none() => {
                Self::batched(kind, solution, &code, limits)?
            }
            Some(Hook::Java) | None => return Ok(Err(Obstacle::Language)),
        };
        Ok(built.ok_or(Obstacle::DoesNotBuild))
    }

    fn batched(
        kind: CopyKind,
        solution: &OwnProgram,
        code: &Code,
        limits: Limits,
    ) -> Result<Option<Self>> {
        let text = files::read_source(&code.main)?.text;
        let name = java::required_name(&text).unwrap_or(files::name_of(&code.main));
        let mut excluded = BTreeSet::new();
        for _ in 0..BUILD_TRIES {
            let mut source = text.clone().into_bytes();
            if kind == CopyKind::Arithmetics {
                source = reals::rewrite(&source, Hook::Java, &excluded).unwrap_or(source);
                // In the same file, it is in the solution's package.
                source.extend([b"\n", &include_bytes!("reals.java")[..]].concat());
            }
            let folder = Scratch::new()?;
            let harness = &include_bytes!("harness.java")[..];
            let harness = folder.store("GabaritoHarness.java", harness)?;
            let mut both = Code::single(&code.language, harness);
            both.files.push(folder.store(&name, &source[..])?);
            let known = excluded.len();
            match solution.builder(limits).build_code(folder, &[both])? {
                Ok(program) => {
                    return Ok(Some(Self {
                        hook: Hook::Java,
                        probes: IndexVec::new(),
                        program,
                        arguments: Vec::new(),
                    }));
                }
                Err(BuildFailure::Rejected { said }) => excluded.extend(lines_named(&said, &name)),
                Err(_) => {}
            }
            if excluded.len() == known || kind == CopyKind::Probes {
                break;
            }
        }
        Ok(None)
    }

    fn interpreted(
        kind: CopyKind,
        solution: &OwnProgram,
        code: &Code,
        limits: Limits,
    ) -> Result<Option<Self>> {
        let folder = Scratch::new()?;
        let mut main = folder.store("harness.py", &include_bytes!("harness.py")[..])?;
        if kind == CopyKind::Arithmetics {
            main = folder.store("reals.py", &include_bytes!("reals.py")[..])?;
        }
        let harness = Code::single(&code.language, main);
        // The harness calls any driver itself.
        let builder = Builder::for_own(&solution.toolchains, limits, false);
        let Ok(program) = builder.build_code(folder, &[harness])? else {
            return Ok(None);
        };
        let path = OsString::from(&code.main);
        let probes: Option<Vec<Probe>> = match kind {
            CopyKind::Probes => {
                let listing = program.run(None, &[path.clone(), "--list".into()])?;
                serde_json::from_slice(&listing.stdout).ok()
            }
            CopyKind::Arithmetics => Some(Vec::new()),
        };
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
        kind: CopyKind,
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
            let rewritten = match kind {
                CopyKind::Probes => rewrite::rewrite(&source, hook, &excluded),
                CopyKind::Arithmetics => {
                    let probes = IndexVec::new();
                    let source = reals::rewrite(&source, hook, &excluded);
                    source.map(|source| Rewritten { source, probes })
                }
            };
            let Some(rewritten) = rewritten else {
                break;
            };
            let folder = Scratch::new()?;
            let mut copy = Code::single(&code.language, folder.store(name, &rewritten.source[..])?);
            let harness = code.language.file_name("harness");
            copy.files
                .push(folder.store(harness, &include_bytes!("harness.c")[..])?);
            let mut header = folder.store("probes.h", &include_bytes!("probes.h")[..])?;
            if kind == CopyKind::Arithmetics {
                header = folder.store("reals.h", &include_bytes!("reals.h")[..])?;
                let reals = code.language.file_name("reals");
                copy.files
                    .push(folder.store(reals, &include_bytes!("reals.c")[..])?);
            }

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
