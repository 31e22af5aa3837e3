//! Runs the solution on many inputs as cheaply as can be, prices each run, and notes its features.
//!
//! A price is in nominal nanoseconds: about what the run takes on an ordinary machine, but worked
//! out from counts alone. A budget of them therefore buys the same runs under any load.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use engine::spec::Limits;
use engine::spec::interface::Family;
use engine::spec::languages::Language;
use engine::testgen::generate::Generator;
use run::instrument::{Instrumented, Obstacle, Probe, Request, Response, Status};
use run::{OwnProgram, Solved};
use support::error::Result;

use super::corpus::Observation;
use super::feature::{self, AnswerFeatures, Aspect, Feature};
use super::shape::{self, Landmarks};
use crate::problem::Problem;

/// A longer input is only ever run as it is, and has no shape.
pub(super) const MAX_SMALL_BYTES: usize = 4 << 10;
/// An input that is longer, or takes more than so many hundredths of a small one's allowance, is
/// heavy: every student pays for it.
const MAX_LIGHT_BYTES: usize = 256 << 10;
const LIGHT_ALLOWANCE: u64 = 800;
/// The rest of a batch is not run after so many time-outs in it.
const MAX_TIME_OUTS: usize = 2;

/// What a run costs. The figures below are rounded timings of the exercises of `benches/strength.rs`.
#[derive(Clone, Copy)]
pub(super) struct Prices {
    /// The price of a run, with the making of its input.
    pub run: u64,
    /// The price of a step, if probes count them.
    step: Option<u64>,
    /// The price of each byte of the input.
    byte: u64,
    /// How many runs are worth starting a process for.
    pub batch: usize,
}

const COMPILED: Prices = Prices {
    run: 450_000,
    step: Some(5),
    byte: 500,
    batch: 100,
};
const INTERPRETED: Prices = Prices {
    run: 400_000,
    step: Some(500),
    byte: 700,
    batch: 300,
};
const BUILT_IN: Prices = Prices {
    run: 400_000,
    step: None,
    byte: 500,
    batch: 25,
};
/// Java loads the solution's classes for each run, and has no time to compile them.
const VIRTUAL_MACHINE: Prices = Prices {
    run: 800_000,
    step: Some(25),
    byte: 1000,
    batch: 100,
};
const SCRIPTED: Prices = Prices {
    run: 600_000,
    step: Some(15),
    ..COMPILED
};
/// What one run of a small input may cost at first.
const RUN_ALLOWANCE: u64 = 10_000_000;
/// What the smallest inputs may cost, for probes to be of use. A solution that needs more is taken
/// to cost this much without them.
const CALIBRATION_ALLOWANCE: u64 = 50_000_000;

/// Runs the solution, or an instrumented copy of it.
pub(super) struct SolutionRunner<'a> {
    problem: &'a Problem,
    copy: Option<Instrumented>,
    /// Why there are no probes, in a solution that is a program.
    pub obstacle: Option<Obstacle>,
    pub prices: Prices,
    /// What the solution takes whatever the input, as for a sieve.
    least_steps: u64,
}

impl<'a> SolutionRunner<'a> {
    /// An instrumented copy is used only if it agrees with the solution on the small `samples`.
    pub(super) fn new(problem: &'a Problem, samples: &[Vec<u8>]) -> Result<Self> {
        let mut runner = Self {
            problem,
            copy: None,
            obstacle: None,
            prices: BUILT_IN,
            least_steps: 0,
        };
        let Some(solution) = problem.spec.solution_program() else {
            return Ok(runner);
        };
        runner.prices.run = start_price(solution);
        runner.prices.batch = 2;
        if let Some(interactor) = &problem.spec.interactor {
            runner.prices.run += start_price(&interactor.program);
            runner.obstacle = Some(Obstacle::Interactive);
            return Ok(runner);
        }
        runner.obstacle = match Instrumented::build(solution, problem.spec.manifest().limits)? {
            Ok(copy) => runner.adopt(copy, samples)?,
            Err(obstacle) => Some(obstacle),
        };
        if runner.obstacle == Some(Obstacle::TooSlow) {
            runner.prices.run = CALIBRATION_ALLOWANCE;
        }
        Ok(runner)
    }

    /// Takes the `copy` on if it passes the `samples`. Returns why the search has no probes, if so.
    fn adopt(&mut self, copy: Instrumented, samples: &[Vec<u8>]) -> Result<Option<Obstacle>> {
        let prices = match copy.family {
            Family::Python => INTERPRETED,
            Family::Java => VIRTUAL_MACHINE,
            Family::C | Family::Cpp => COMPILED,
            Family::JavaScript => SCRIPTED,
        };
        let step = prices.step.unwrap_or(1);
        let mut least_steps = None;
        let mut obstacle = Obstacle::GivesOtherAnswers;
        for input in samples {
            let step_limit = least_steps.unwrap_or(CALIBRATION_ALLOWANCE / step);
            let request = Request::new(input, step_limit + RUN_ALLOWANCE / step);
            let probed = self.accepting(copy.run(request)?);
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
            let protocol = &self.problem.protocol;
            let agrees = || protocol.agrees(input, &plain.output, &probed.output);
            if plain.status == Status::Exit(0) && (self.is_discarded(&probed) || !agrees()?) {
                return Ok(Some(Obstacle::GivesOtherAnswers));
            }
            least_steps = Some(probed.steps.min(step_limit));
        }
        let Some(least_steps) = least_steps else {
            return Ok(Some(obstacle));
        };
        self.least_steps = least_steps;
        self.prices = prices;
        self.copy = Some(copy);
        Ok(None)
    }

    /// Whether it runs the solution itself, so that its outputs are the answers.
    pub(super) fn is_plain(&self) -> bool {
        self.copy.is_none() && self.obstacle.is_some()
    }

    pub(super) fn is_discarded(&self, response: &Response) -> bool {
        self.discard_status() == Some(response.status)
    }

    fn discard_status(&self) -> Option<Status> {
        self.problem.spec.manifest().discard.map(Status::Exit)
    }

    pub(super) fn probes(&self) -> &[Probe] {
        self.copy.as_ref().map_or(&[], |copy| &copy.probes.raw)
    }

    /// The steps of a run that may cost this many hundredths of the usual allowance.
    pub(super) fn step_limit(&self, hundredths: u64) -> u64 {
        2 * self.least_steps + RUN_ALLOWANCE * hundredths / 100 / self.prices.step.unwrap_or(1)
    }

    pub(super) fn price(&self, input: &[u8], response: &Response) -> u64 {
        let Prices {
            run, step, byte, ..
        } = self.prices;
        if step.is_none() && response.status == Status::Unfinished {
            return self.plain_limits().cpu.as_nanos() as u64;
        }
        run + step.unwrap_or(0) * response.steps + byte * input.len() as u64
    }

    /// Runs the `requests` on this thread. There may be fewer responses than requests, if several timed out.
    pub(super) fn run(&self, requests: &[Request<'_>]) -> Result<Vec<Response>> {
        if let Some(copy) = &self.copy {
            let run = |&request| Ok(self.accepting(copy.run(request)?));
            return requests.iter().map(run).collect();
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

    /// Runs the `requests` for mutants on every worker.
    pub(super) fn run_mutants(&self, requests: &[Request<'_>]) -> Result<Vec<Response>> {
        let batches: Vec<_> = requests.chunks(self.prices.batch).collect();
        let responses = self.problem.map(&batches, |batch| self.run(batch))?;
        Ok(responses.into_iter().flatten().collect())
    }

    /// Turns an exit code that the spec accepts into 0.
    fn accepting(&self, mut response: Response) -> Response {
        if self.problem.spec.manifest().ignores_exit_code
            && matches!(response.status, Status::Exit(_))
            && !self.is_discarded(&response)
        {
            response.status = Status::Exit(0);
        }
        response
    }

    fn run_plain(&self, input: &[u8]) -> Result<Response> {
        let (status, output) = match self.problem.solve(input, self.plain_limits())? {
            Solved::Answer(output, _) => (Status::Exit(0), output),
            Solved::Discarded(error) => (self.discard_status().ok_or(error)?, Vec::new()),
            Solved::Overran(_) => (Status::Unfinished, Vec::new()),
            Solved::Crashed(_) => (Status::Crashed, Vec::new()),
        };
        Ok(Response {
            output,
            ..Response::bare(status, 0)
        })
    }

    fn plain_limits(&self) -> Limits {
        let limits = self.problem.spec.manifest().limits;
        Limits {
            cpu: limits.cpu.max(Limits::DEFAULT.cpu) * 2,
            ..limits.relaxed()
        }
    }
}

/// The price of one run of one of the spec's own programs, in a process of its own.
pub(super) fn start_price(program: &OwnProgram) -> u64 {
    start_of(program.language()).as_nanos() as u64
}

/// About how long a program in this `language`, or an executable, takes to start.
pub(crate) fn start_of(language: Option<&Arc<Language>>) -> Duration {
    language.map_or(Duration::from_millis(5), |language| language.start)
}

/// What every part of the search shares, and none changes.
pub(super) struct Subject<'a> {
    pub problem: &'a Problem,
    pub generator: Generator<'a>,
    pub runner: SolutionRunner<'a>,
    pub landmarks: Landmarks,
}

impl Subject<'_> {
    /// Runs the `inputs` on this thread, in order. Those after a few time-outs may be missing.
    pub(super) fn observe(
        &self,
        inputs: Vec<Vec<u8>>,
        step_limit: u64,
    ) -> Result<Vec<Observation>> {
        let requests: Vec<_> = inputs
            .iter()
            .map(|input| Request::new(input, step_limit))
            .collect();
        let responses = self.runner.run(&requests)?;
        let runs = inputs.into_iter().zip(responses);
        Ok(runs
            .map(|(input, response)| self.observation(input, response))
            .collect())
    }

    /// Like [`observe`](Self::observe), for inputs of any size and in any order. A heavy one is
    /// taken to be unfinished.
    pub(super) fn observe_any(&self, inputs: &[&[u8]]) -> Result<Vec<Observation>> {
        let owned = inputs.iter().map(|input| input.to_vec());
        let (light, heavy): (Vec<_>, _) = owned.partition(|input| input.len() <= MAX_LIGHT_BYTES);
        let mut observations = self.observe(light, self.runner.step_limit(LIGHT_ALLOWANCE))?;
        for input in heavy {
            observations.push(self.observation(input, Response::bare(Status::Unfinished, 0)));
        }
        Ok(observations)
    }

    fn observation(&self, input: Vec<u8>, response: Response) -> Observation {
        let mut observation = Observation {
            is_discarded: self.runner.is_discarded(&response),
            input,
            response,
            kind: 0,
            features: Vec::new(),
        };
        let (input, response) = (&observation.input, &observation.response);
        let (kind, mut features) = match response.status {
            Status::Exit(0) => self.answered(input, response),
            Status::Unfinished => (0, self.unfinished(input)),
            _ => return observation,
        };
        let mut seen = HashSet::new();
        features.retain(|feature| seen.insert(feature.identity()));
        observation.kind = kind;
        observation.features = features;
        observation
    }

    /// The kind of the answer, and the features.
    fn answered(&self, input: &[u8], response: &Response) -> (u64, Vec<Feature>) {
        let AnswerFeatures { kind, mut features } =
            feature::of_answer(&response.output, &self.landmarks.dictionary);
        features.extend(feature::of_run(response, self.runner.probes(), kind));
        features.extend(self.shape(input, kind));
        (kind, features)
    }

    fn unfinished(&self, input: &[u8]) -> Vec<Feature> {
        let mut features = self.shape(input, 0);
        for feature in &mut features {
            feature.aspect = Aspect::Slow;
        }
        features
    }

    fn shape(&self, input: &[u8], kind: u64) -> Vec<Feature> {
        if input.len() > MAX_SMALL_BYTES {
            return Vec::new();
        }
        let tree = self.generator.tree(input);
        tree.map_or(Vec::new(), |tree| {
            shape::features(&tree, &self.landmarks, kind)
        })
    }
}
