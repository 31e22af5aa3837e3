//! Runs the solution on many inputs as cheaply as can be, and prices each run.
//!
//! A price is in nominal nanoseconds: about what the run takes on an ordinary machine, but worked
//! out from counts alone. A budget of them therefore buys the same runs under any load.

use engine::spec::Limits;
use engine::spec::language::Language;
use run::Solver;
use run::instrument::{Instrumented, Obstacle, Probe, Request, Response, Status};
use run::{Ending, OwnProgram, files_of};
use support::cleanup::Scratch;
use support::error::{ErrorKind, Result};
use support::parallel;

use crate::answers::Judge;

/// After so many in one batch, the rest of it is not run.
const MAX_TIME_OUTS: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct Prices {
    /// With making the input.
    pub run: u64,
    pub step: u64,
    /// Of the input.
    pub byte: u64,
    /// How many runs are worth starting a process for.
    pub batch: usize,
}

const COMPILED: Prices = Prices {
    run: 450_000,
    step: 5,
    byte: 500,
    batch: 100,
};
const INTERPRETED: Prices = Prices {
    run: 400_000,
    step: 500,
    byte: 700,
    batch: 300,
};
const BUILT_IN: Prices = Prices {
    run: 400_000,
    step: 0,
    byte: 500,
    batch: 25,
};
/// Java has no probes, but starts once for many runs.
const VIRTUAL_MACHINE: Prices = Prices {
    run: 2_500_000,
    step: 0,
    byte: 700,
    batch: 300,
};
/// What one run of a small input may cost at first.
const RUN_ALLOWANCE: u64 = 10_000_000;
/// What the smallest inputs may cost, for probes to be of use. A solution that needs more is taken
/// to cost this much without them.
const CALIBRATION_ALLOWANCE: u64 = 50_000_000;

pub(super) struct Runner<'a> {
    judge: &'a Judge<'a>,
    copy: Option<Instrumented>,
    /// Why there is no copy, of a solution that is a program.
    pub obstacle: Option<Obstacle>,
    pub prices: Prices,
    /// What the solution takes whatever the input, as for a sieve.
    least_steps: u64,
}

impl<'a> Runner<'a> {
    /// An instrumented copy is used only if it agrees with the solution on the small `samples`.
    pub(super) fn new(judge: &'a Judge<'a>, samples: &[&[u8]]) -> Result<Self> {
        let mut runner = Self {
            judge,
            copy: None,
            obstacle: None,
            prices: BUILT_IN,
            least_steps: 0,
        };
        let Solver::Program(solution) = judge.spec.require_solver()? else {
            return Ok(runner);
        };
        runner.prices.run = start_price(solution);
        runner.prices.batch = 2;
        if let Some(interactor) = &judge.spec.interactor {
            // A program that does not compile is no fault of one input.
            solution.built()?;
            interactor.program.built()?;
            runner.prices.run += start_price(&interactor.program);
            runner.obstacle = Some(Obstacle::Interactive);
            return Ok(runner);
        }
        let outcome = match Instrumented::build(solution, judge.spec.manifest().limits)? {
            Ok(copy) => runner.adopt(copy, samples)?,
            Err(obstacle) => Err(obstacle),
        };
        runner.obstacle = outcome.err();
        match runner.obstacle {
            Some(Obstacle::TooSlow) => runner.prices.run = CALIBRATION_ALLOWANCE,
            None if runner.prices.step == 0 => runner.obstacle = Some(Obstacle::Language),
            _ => {}
        }
        Ok(runner)
    }

    fn adopt(&mut self, copy: Instrumented, samples: &[&[u8]]) -> Result<Result<(), Obstacle>> {
        let prices = match copy.language {
            Language::Python => INTERPRETED,
            Language::Java => VIRTUAL_MACHINE,
            _ => COMPILED,
        };
        let step = prices.step.max(1);
        let mut least_steps = None;
        let mut obstacle = Obstacle::GivesOtherAnswers;
        for &input in samples {
            let step_limit = least_steps.unwrap_or(CALIBRATION_ALLOWANCE / step);
            let request = Request::new(input, step_limit + RUN_ALLOWANCE / step);
            let probed = self.accepting(copy.run(&[request])?).remove(0);
            if probed.status == Status::Unfinished && least_steps.is_none() {
                // One endless loop does not make a slow solution, but two in a row are dear.
                if std::mem::replace(&mut obstacle, Obstacle::TooSlow) == Obstacle::TooSlow {
                    break;
                }
            }
            if probed.status != Status::Exit(0) && !self.is_discarded(&probed) {
                continue;
            }
            let plain = self.run_plain(input)?;
            if plain.status == Status::Exit(0)
                && (self.is_discarded(&probed)
                    || !self.judge.agrees(input, &plain.output, &probed.output)?)
            {
                return Ok(Err(Obstacle::GivesOtherAnswers));
            }
            least_steps = Some(probed.steps.min(step_limit));
        }
        let Some(least_steps) = least_steps else {
            return Ok(Err(obstacle));
        };
        self.least_steps = least_steps;
        self.prices = prices;
        self.copy = Some(copy);
        Ok(Ok(()))
    }

    /// Whether it runs the solution itself, so that its outputs are the answers.
    pub(super) fn is_plain(&self) -> bool {
        self.copy.is_none() && self.obstacle.is_some()
    }

    pub(super) fn is_discarded(&self, response: &Response) -> bool {
        self.discard_status() == Some(response.status)
    }

    fn discard_status(&self) -> Option<Status> {
        self.judge.spec.manifest().discard.map(Status::Exit)
    }

    pub(super) fn probes(&self) -> &[Probe] {
        self.copy.as_ref().map_or(&[], |copy| &copy.probes.raw)
    }

    /// The steps of a run that may cost this many hundredths of the usual allowance.
    pub(super) fn step_limit(&self, hundredths: u64) -> u64 {
        2 * self.least_steps + RUN_ALLOWANCE * hundredths / 100 / self.prices.step.max(1)
    }

    pub(super) fn price(&self, input: &[u8], response: &Response) -> u64 {
        let Prices {
            run, step, byte, ..
        } = self.prices;
        if step == 0 && response.status == Status::Unfinished {
            return self.plain_limits().cpu.as_nanos() as u64;
        }
        run + step * response.steps + byte * input.len() as u64
    }

    /// On this thread. There may be fewer responses than requests, if several timed out.
    pub(super) fn run(&self, requests: &[Request<'_>]) -> Result<Vec<Response>> {
        if let Some(copy) = &self.copy {
            return Ok(self.accepting(copy.run(requests)?));
        }
        let mut responses = Vec::new();
        let mut time_outs = 0;
        for request in requests {
            let response = self.run_plain(request.input)?;
            time_outs += usize::from(response.status == Status::Unfinished);
            responses.push(response);
            if time_outs == MAX_TIME_OUTS {
                break;
            }
        }
        Ok(responses)
    }

    /// Runs the `requests` for mutants on every core.
    pub(super) fn run_mutants(&self, requests: &[Request<'_>]) -> Result<Vec<Response>> {
        let batches: Vec<_> = requests.chunks(self.prices.batch).collect();
        let responses = parallel::map(&batches, |batch| self.run(batch))?;
        Ok(responses.into_iter().flatten().collect())
    }

    /// With each exit code that the spec accepts turned into 0.
    fn accepting(&self, mut responses: Vec<Response>) -> Vec<Response> {
        for response in &mut responses {
            if self.judge.spec.manifest().ignores_exit_code
                && matches!(response.status, Status::Exit(_))
                && !self.is_discarded(response)
            {
                response.status = Status::Exit(0);
            }
        }
        responses
    }

    fn run_plain(&self, input: &[u8]) -> Result<Response> {
        let spec = self.judge.spec;
        let answer = match spec.require_solver()? {
            Solver::BuiltIn(_) => spec.output_for_valid(input),
            Solver::Program(solution) => {
                let folder = Scratch::new()?;
                match spec.run_solution(
                    solution,
                    &folder.store("input", input)?,
                    self.plain_limits(),
                ) {
                    Ok(run) if matches!(run.ending, Ending::CpuLimit | Ending::WallLimit) => {
                        return Ok(Response::bare(Status::Unfinished, 0));
                    }
                    Ok(run) => spec.output_of(solution, run),
                    Err(error) if self.judge.is_interactive() => Err(error),
                    Err(error) => return Err(error),
                }
            }
        };
        match answer {
            Ok(output) => Ok(Response {
                output,
                ..Response::bare(Status::Exit(0), 0)
            }),
            Err(error) if error.kind() == ErrorKind::Spec => Ok(Response::bare(Status::Crashed, 0)),
            Err(error) => match self.discard_status() {
                Some(status) if error.kind() == ErrorKind::InvalidInput => {
                    Ok(Response::bare(status, 0))
                }
                _ => Err(error),
            },
        }
    }

    fn plain_limits(&self) -> Limits {
        let limits = self.judge.spec.manifest().limits;
        Limits {
            cpu: limits.cpu.max(Limits::DEFAULT.cpu) * 2,
            ..limits.relaxed()
        }
    }
}

/// Of one run of one of the spec's own programs, in a process of its own.
pub(super) fn start_price(program: &OwnProgram) -> u64 {
    let files = files_of(&program.file.path).unwrap_or_default();
    match files.iter().find_map(|file| Language::of(file)) {
        Some(Language::Java) => 80_000_000,
        Some(Language::Python) => 20_000_000,
        Some(Language::C | Language::Cpp | Language::Rust) => 2_500_000,
        None => 5_000_000,
    }
}
