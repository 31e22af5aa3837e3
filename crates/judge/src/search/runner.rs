//! Runs the solution on many inputs as cheaply as can be, prices each run, and notes its features.
//!
//! A price is in nominal nanoseconds: about what the run takes on an ordinary machine, but worked
//! out from counts alone. A budget of them therefore buys the same runs under any load.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use engine::input::tree::Tree;
use engine::spec::Limits;
use engine::spec::interface::Family;
use engine::spec::languages::{Hook, Language};
use engine::testgen::generate::Generator;
use run::instrument::{Instrumented, Obstacle, Probe, Request, Response, Status};
use run::{OwnProgram, Solved};
use support::error::Result;

use super::corpus::Observation;
use super::feature::{self, AnswerFeatures, Aspect, Feature, magnitude};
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
const SHARED_RUN: u64 = 250_000;
/// The prices of what a generator does besides making the inputs that are run. An assert's steps are
/// taken again each time that the input is read.
const WASTED_BYTE: u64 = 150;
const LOOP_STEP: u64 = 400;
const VALIDATED_BYTE: u64 = 100;
/// The clock stops a solution whose slowness no step shows. With so much of an effort of 1, no ordinary
/// search comes near either its CPU time or its time by the clock.
const LONGEST_CPU_TIME: Duration = Duration::from_secs(40);
const LONGEST_TIME: Duration = Duration::from_secs(120);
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
        runner.prices.run = start_of(solution.language()).as_nanos() as u64;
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
        } else if runner.obstacle.is_some() {
            // A few runs show whether they can share a process.
            runner.run(&Vec::from_iter(
                samples.iter().map(|input| Request::new(input, 0)),
            ))?;
            runner.prices.run = run_price(solution) + BUILT_IN.run;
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
        let mut responses = Vec::new();
        let mut time_outs = 0;
        for request in requests {
            let response = match &self.copy {
                Some(copy) => self.accepting(copy.run(*request)?),
                None => self.run_plain(request.input)?,
            };
            time_outs += usize::from(response.status == Status::Unfinished && self.copy.is_none());
            responses.push(response);
            if time_outs == MAX_TIME_OUTS {
                break;
            }
        }
        Ok(responses)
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
    let is_forked = program
        .language()
        .is_some_and(|own| own.hook == Some(Hook::Python));
    start_of(program.language()).as_nanos() as u64 / if is_forked { 5 } else { 1 }
}

/// The price of one run of a solution or a validator, which may share a process.
fn run_price(program: &OwnProgram) -> u64 {
    match program.may_share() {
        true => SHARED_RUN,
        false => start_price(program),
    }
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
    /// When the search began, by the clock and by the CPU time of the session's programs.
    start: (Instant, Duration),
    effort: f64,
}

impl<'a> Subject<'a> {
    pub(super) fn new(
        problem: &'a Problem,
        generator: Generator<'a>,
        runner: SolutionRunner<'a>,
        landmarks: Landmarks,
    ) -> Self {
        Self {
            problem,
            generator,
            runner,
            landmarks,
            start: (Instant::now(), problem.spec.context().cpu_time()),
            effort: problem.options.generation.effort.max(1.0),
        }
    }

    /// Whether its programs have taken far longer than any price says.
    pub(super) fn is_late(&self) -> bool {
        let cpu = self.problem.spec.context().cpu_time() - self.start.1;
        cpu > LONGEST_CPU_TIME.mul_f64(self.effort)
    }

    /// Whether it must stop, with however few inputs.
    pub(super) fn is_very_late(&self) -> bool {
        self.start.0.elapsed() > LONGEST_TIME.mul_f64(self.effort)
    }

    /// What making and checking inputs has cost so far, beyond the price of their runs.
    pub(super) fn making_price(&self) -> u64 {
        let (spec, work) = (&self.problem.spec, &self.generator.work);
        let validation = spec.validator.as_ref().map_or(0, |own| run_price(&own.0));
        let program = spec
            .input_generator
            .as_ref()
            .map_or(0, |own| start_price(&own.0));
        work.wasted_bytes.get() * WASTED_BYTE
            + work.loop_steps.get() * LOOP_STEP
            + work.validations.get() * validation
            + work.validated_bytes.get() * VALIDATED_BYTE
            + work.program_runs.get() * program
    }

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

    /// Runs an `input` only for the kind of its answer, if it has one. It also gives the price of that.
    pub(super) fn glimpse(&self, input: &[u8], step_limit: u64) -> Result<(Option<u64>, u64)> {
        let response = self
            .runner
            .run(&[Request::new(input, step_limit)])?
            .remove(0);
        let kind = || feature::of_answer(&response.output, &self.landmarks).kind;
        let price = self.runner.price(input, &response);
        Ok(((response.status == Status::Exit(0)).then(kind), price))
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
            feature::of_answer(&response.output, &self.landmarks);
        let probes = self.runner.probes();
        features.extend(feature::of_run(response, probes, kind));
        let sizes = [input.len() as u64, response.steps].map(magnitude);
        features.push(Feature::new(Aspect::Reach, (kind, sizes[0], sizes[1] / 2)));
        features.push(Feature::shortest(input.len()));
        if let Some(tree) = self.small_tree(input) {
            features.extend(shape::features(&tree, &self.landmarks, kind));
            let categories = shape::categories(&tree, &self.landmarks);
            features.extend(feature::of_categories(&categories, response, probes, kind));
        }
        (kind, features)
    }

    fn unfinished(&self, input: &[u8]) -> Vec<Feature> {
        let shape = |tree| shape::features(&tree, &self.landmarks, 0);
        let mut features = self.small_tree(input).map_or(Vec::new(), shape);
        for feature in &mut features {
            feature.aspect = Aspect::Slow;
        }
        features
    }

    fn small_tree(&self, input: &[u8]) -> Option<Tree> {
        (input.len() <= MAX_SMALL_BYTES).then(|| self.generator.tree(input))?
    }
}
