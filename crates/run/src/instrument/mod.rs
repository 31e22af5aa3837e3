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
use std::iter::zip;
use std::path::Path;
use std::time::Duration;

pub use arithmetic::{Arithmetic, Direction, Precision};
use engine::spec::languages::Hook;
use engine::spec::{InputPlace, Limits};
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
use super::calls::{self, Caller};
use super::sources::{Code, driver, files_of, java};
use super::{BuildFailure, Builder, Ending, OwnProgram, Program, Run, io};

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
/// With these, the harness can give `main` a command line.
const ARGUMENT_FLAGS: [&str; 2] = ["-Wl,--wrap=main", "-DGABARITO_WRAPS_MAIN"];
/// What a harness needs for itself and its requests.
const HARNESS_MEMORY: u64 = 256 << 20;

/// With no probes to count its steps, a process gets so much time, and a batch so many time-outs.
const UNWATCHED_TIME: Duration = Duration::from_secs(3);
const MAX_TIME_OUTS: usize = 2;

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
    /// The language of a copy that has a harness of its own. Any other is a function or a class, with
    /// no probes, whose tests are run together.
    pub hook: Option<Hook>,
    pub probes: IndexVec<ProbeId, Probe>,
    program: Program,
    arguments: Vec<OsString>,
    /// What speaks with the harness of a function or a class, inside the copy's own.
    caller: Option<Caller>,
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
            None if solution.builder(limits).caller(&code.language).is_some() => {
                let built = solution
                    .builder(limits)
                    .build_code(Scratch::new()?, &[code])?;
                built
                    .ok()
                    .map(|program| Self::without_probes(None, program))
            }
            Some(Hook::Java) | None => return Ok(Err(Obstacle::Language)),
        };
        Ok(built.ok_or(Obstacle::DoesNotBuild))
    }

    fn without_probes(hook: Option<Hook>, program: Program) -> Self {
        Self {
            hook: hook.filter(|_| program.caller.is_none()),
            probes: IndexVec::new(),
            program,
            arguments: Vec::new(),
            caller: None,
        }
    }

    fn batched(
        kind: CopyKind,
        solution: &OwnProgram,
        code: &Code,
        limits: Limits,
    ) -> Result<Option<Self>> {
        let mut text = files::read_source(&code.main)?.text;
        if solution.is_function {
            text = java::as_callable(&text);
        }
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
            let mut copy = Code::single(&code.language, folder.store(&name, &source[..])?);
            if !solution.is_function {
                let harness = &include_bytes!("harness.java")[..];
                copy.main = folder.store("GabaritoHarness.java", harness)?;
                copy.files.push(copy.main.clone());
            }
            let known = excluded.len();
            match solution.builder(limits).build_code(folder, &[copy])? {
                Ok(program) => return Ok(Some(Self::without_probes(Some(Hook::Java), program))),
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
        driver::store_loader(&folder, Path::new(""))?;
        let caller = solution.builder(limits).caller(&code.language);
        let driver = match &caller {
            Some(_) => Some(calls::store_for_probes(&folder)?),
            None => solution.driver.clone(),
        };
        // The harness calls any driver itself.
        let builder = Builder {
            is_function: false,
            ..solution.builder(limits)
        };
        let Ok(program) = builder.build_code(folder, &[harness])? else {
            return Ok(None);
        };
        let mut arguments = vec![OsString::from(&code.main)];
        if let Some(driver) = driver {
            let driver = std::path::absolute(driver).unwrap_or_default();
            arguments.extend([driver.into(), solution.toolchains.solution_stem().into()]);
        }
        let probes: Option<Vec<Probe>> = match kind {
            CopyKind::Probes => {
                let listing = program.run(None, &[&arguments[..], &["--list".into()]].concat())?;
                serde_json::from_slice(&listing.stdout).ok()
            }
            CopyKind::Arithmetics => Some(Vec::new()),
        };
        Ok(probes.map(|probes| Self {
            hook: Some(Hook::Python),
            probes: probes.into(),
            caller,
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
            let text = io::with_harness_part(include_str!("harness.c"));
            copy.files.push(folder.store(harness, &text[..])?);
            let mut header = folder.store("probes.h", &include_bytes!("probes.h")[..])?;
            if kind == CopyKind::Arithmetics {
                header = folder.store("reals.h", &include_bytes!("reals.h")[..])?;
                let reals = code.language.file_name("reals");
                copy.files
                    .push(folder.store(reals, &include_bytes!("reals.c")[..])?);
            }

            let mut flags: Vec<OsString> = FLAGS.iter().chain(optional).map(Into::into).collect();
            flags.push(format!("-DGABARITO_PROBES={}", rewritten.probes.len()).into());
            if solution.toolchains.io.input == InputPlace::Arguments {
                flags.extend(ARGUMENT_FLAGS.map(Into::into));
            }
            flags.extend(["-include".into(), header.into()]);
            flags.extend(["-iquote".into(), code.main.with_file_name("").into()]);
            let builder = Builder {
                flags: &flags,
                ..solution.builder(limits)
            };
            let said = match builder.build_code(folder, &[copy])? {
                Ok(program) => {
                    return Ok(Some(Self {
                        hook: Some(hook),
                        probes: rewritten.probes,
                        caller: program.caller.clone(),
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
        if self.hook.is_none() {
            return self.run_together(requests);
        }
        let Some(caller) = &self.caller else {
            return self.run_in_harness(requests);
        };
        let tests = requests.iter().map(|own| Ok([caller.calls(own.input)?]));
        let tests = Result::<Vec<_>>::from_iter(tests)?;
        let inputs = Vec::from_iter(tests.iter().map(|test| caller.request(test)));
        let translated = zip(requests, &inputs).map(|(own, input)| Request { input, ..*own });
        let mut responses = self.run_in_harness(&Vec::from_iter(translated))?;
        for (response, [calls]) in zip(&mut responses, &tests) {
            if response.status == Status::Exit(0) {
                let mut run = Run::ended(Ending::Exit(0));
                run.stdout = std::mem::take(&mut response.output);
                response.take_from(caller.finish(calls, run));
            }
        }
        Ok(responses)
    }

    /// Runs a function or a class with no probes. Its harness takes the arithmetic as an argument.
    fn run_together(&self, requests: &[Request<'_>]) -> Result<Vec<Response>> {
        let code = |at: usize| requests[at].arithmetic.map_or(0, Arithmetic::code);
        let mut responses = Vec::from_iter(
            requests
                .iter()
                .map(|_| Response::bare(Status::Unfinished, 0)),
        );
        let mut order = Vec::from_iter(0..requests.len());
        order.sort_by_key(|&at| code(at));
        let limits = Limits {
            cpu: UNWATCHED_TIME,
            ..self.program.limits()
        };
        let mut time_outs = 0;
        for mut alike in order.chunk_by(|&one, &other| code(one) == code(other)) {
            while let (Some(&first), true) = (alike.first(), time_outs < MAX_TIME_OUTS) {
                let arguments = [code(first).to_string().into()];
                let inputs = Vec::from_iter(alike.iter().map(|&at| requests[at].input));
                let mut runs = self.program.run_together(&inputs, &arguments, limits)?;
                if runs.is_empty() {
                    let folder = Scratch::new()?;
                    let input = folder.store("input", inputs[0])?;
                    runs.push(self.program.run_within(Some(&input), &arguments, limits)?);
                    time_outs += usize::from(matches!(
                        runs[0].ending,
                        Ending::CpuLimit | Ending::WallLimit
                    ));
                }
                for (run, &at) in zip(runs, alike) {
                    responses[at].take_from(run);
                    alike = &alike[1..];
                }
            }
        }
        Ok(responses)
    }

    fn run_in_harness(&self, requests: &[Request<'_>]) -> Result<Vec<Response>> {
        let (places, mut responses) = (&self.program.io, Vec::new());
        while responses.len() < requests.len() {
            let [input_name, answer_name] = io::harness_names(places);
            let mut batch = format!("{input_name}\n{answer_name}\n").into_bytes();
            for request in &requests[responses.len()..] {
                let input = &io::for_harness(places, request.input)?;
                Request { input, ..*request }.write(&mut batch);
            }
            let run = self
                .program
                .run_on(&batch, &self.arguments, self.program.limits())?;
            let mut rest = &run.stdout[..];
            while let Some(request) = requests.get(responses.len()) {
                let is_first = rest.len() == run.stdout.len();
                let Some(mut response) = Response::read(&mut rest, self.probes.len()) else {
                    // Java's harness responds to the request that ends it.
                    if self.hook == Some(Hook::Java) && !is_first {
                        break;
                    }
                    let status = match run.ending {
                        Ending::Exit(_) | Ending::MemoryLimit => Status::Crashed,
                        _ => Status::Unfinished,
                    };
                    responses.push(Response::bare(status, request.step_limit));
                    break;
                };
                if places.output.is_some() {
                    response.output = io::as_text(response.output);
                }
                responses.push(response);
            }
        }
        Ok(responses)
    }
}

/// Finds the one source file of the `program`.
fn only_source(program: &OwnProgram) -> Result<Result<Code, Obstacle>> {
    let in_place = |file: &Path| Code::in_place(file, &program.toolchains.languages);
    let files = files_of(program.source()?)?;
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
