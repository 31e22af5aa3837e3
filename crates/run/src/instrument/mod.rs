//! Copies of a spec's solution that tell more than its answers.
//!
//! An [`Instrumented`] copy has probes in its code, holds all its mutants at once, and runs many
//! inputs for one start. It may instead compute in each [`Arithmetic`] that a student might use. A
//! [`Sanitized`] copy stops at undefined behaviour. None ever gives the answer that a student is held
//! to. A [`Widened`] copy is of a student's program.

mod arithmetic;
mod copy;
mod probe;
mod reals;
mod rewrite;
mod sanitized;
mod widened;

use std::path::Path;
use std::time::Duration;

pub use arithmetic::{Arithmetic, Direction, Precision};
use engine::spec::Limits;
use engine::spec::interface::Family;
use index_vec::IndexVec;
pub use probe::{
    Change, EQUAL, GREATER, LESS, Mutant, Probe, ProbeId, ProbeKind, ProbeReading, Request,
    Response, Status,
};
pub use sanitized::{Defect, Sanitized};
use serde::{Deserialize, Serialize};
use support::error::Result;
pub use widened::Widened;

use self::copy::{BuiltCopy, Copier, CopyKind};
use super::harness::Harness;
use super::sources::{Code, files_of};
use super::{Ending, OwnProgram, Program, Run, io};

/// These are undefined by the letter, but the same everywhere: an array of no items, `1 << 31`, and sorting
/// nothing through a null pointer. Leaving such inputs out would lose the best tests.
const HARMLESS: &str = "-fno-sanitize=vla-bound,shift-base,nonnull-attribute";
/// What a harness needs for itself and its requests.
const HARNESS_MEMORY: u64 = 256 << 20;
/// A harness may live as long as it is needed.
const HARNESS_TIME: Duration = Duration::from_secs(24 * 3600);
/// The clock stops a run that passes no probe. It has this long, and then far more for each of its
/// steps than one takes.
const LEAST_TIME: Duration = Duration::from_secs(1);
const TIME_PER_STEP: Duration = Duration::from_nanos(100);
const TIME_PER_PYTHON_STEP: Duration = Duration::from_micros(5);

/// Why a solution is not instrumented.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Obstacle {
    /// It is in no language that has a harness.
    Language,
    SeveralFiles,
    DoesNotBuild,
    GivesOtherAnswers,
    TooSlow,
    Interactive,
}

pub struct Instrumented {
    pub family: Family,
    pub probes: IndexVec<ProbeId, Probe>,
    harness: Harness,
    program: Program,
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
        let Some(family) = Family::of(&code.language) else {
            return Ok(Err(Obstacle::Language));
        };
        let copier = Copier {
            kind,
            solution,
            code: &code,
            family,
            limits,
        };
        let Some(BuiltCopy {
            program,
            harness,
            probes,
        }) = copier.build()?
        else {
            return Ok(Err(Obstacle::DoesNotBuild));
        };
        let limits = Limits {
            cpu: HARNESS_TIME,
            ..limits
        };
        Ok(Ok(Self {
            family,
            probes,
            harness: Harness::new(&program, harness, limits, false),
            program,
        }))
    }

    pub fn run(&self, request: Request<'_>) -> Result<Response> {
        let Some(caller) = &self.program.caller else {
            let input = &io::for_harness(&self.program.io, request.input)?;
            let mut response = self.ask(Request { input, ..request })?;
            if self.program.io.output.is_some() {
                response.output = io::as_text(response.output);
            }
            return Ok(response);
        };
        let tests = [caller.calls(request.input)?];
        let input = &caller.request(&tests);
        let mut response = self.ask(Request { input, ..request })?;
        if response.status == Status::Exit(0) {
            let mut run = Run::ended(Ending::Exit(0));
            run.stdout = std::mem::take(&mut response.output);
            response.take_from(caller.finish(&tests[0], run));
        }
        Ok(response)
    }

    fn ask(&self, request: Request<'_>) -> Result<Response> {
        let (settings, step_limit) = (request.settings(self.probes.len()), request.step_limit);
        let per_step = match self.family {
            Family::Python => TIME_PER_PYTHON_STEP,
            _ => TIME_PER_STEP,
        };
        let time = LEAST_TIME + self.program.runtime_time() + per_step.mul_f64(step_limit as f64);
        let time = time.min(self.program.limits.cpu);
        loop {
            let mut resident = self.harness.take()?;
            let most_bytes = self.program.limits.output;
            if let Some(reply) = resident.ask(request.input, &settings, time, most_bytes)? {
                self.harness.give_back(resident);
                let response = Response::of(reply, step_limit, self.probes.len());
                return Ok(response.unwrap_or(Response::bare(Status::Crashed, step_limit)));
            }
            let status = match resident.close()? {
                Ending::CpuLimit => Status::Unfinished,
                // It may have waited too long for this request, or earlier ones may have filled it.
                _ if resident.replied > 0 => continue,
                Ending::WallLimit => Status::Unfinished,
                _ => Status::Crashed,
            };
            return Ok(Response::bare(status, step_limit));
        }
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
