//! Whether an input's answer hangs on rounding, so that a right program could fail on it.
//!
//! The solution is run again in other [`Arithmetic`]s, and the spec's own comparison says whether it
//! still gives its answer. The input's decimals are spelt anew for each, which works in any language.
//! A solution in C, C++, Java or Python also has its own operations changed.
//!
//! The nudged arithmetics move only what a `float` would have to round. So 37.5 against a cut-off of
//! 37.5 is [`Firm`](Firmness::Firm), and 0.1 + 0.2 against 0.3 is not. An input that is not firm is
//! then tried in the arithmetics that real programs have, to tell whether it is fit for a last resort.
//!
//! Two things are settled by accepting both outcomes: the sign of a printed zero, and a tie on a
//! boundary that has no other test.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use engine::spec::format::Kind;
use engine::testgen::generate::{Plan, Rng, Spread};
use run::Solved;
use run::instrument::Direction::{Down, Up};
use run::instrument::{Arithmetic, Instrumented, Precision, Request, Status};
use support::digest::fingerprint;
use support::error::Result;
use support::number::Spelling;

use crate::compare::Expected;
use crate::problem::Problem;

/// How many ordinary inputs show what the exercise asks of a program, and from which seed.
const SAMPLES: u64 = 24;
const SAMPLE_SEED: u64 = 0xF10A7;
/// A precision is too low for an exercise if it gets under one ordinary input in so many right.
const HOPELESS: usize = 4;
/// An input that is longer, or takes more steps, is tried in only a few arithmetics.
const MAX_LIGHT_BYTES: usize = 4 << 10;
const MAX_LIGHT_STEPS: u64 = 20_000;
/// The steps that a run is given, besides some for each byte of its input.
const STEP_LIMIT: u64 = 1_000_000;
const STEPS_PER_BYTE: u64 = 4;
/// How many inputs are tried for one start of a copy.
const BATCH: usize = 100;
/// Past this, a `float` does not hold every whole number, and a program that uses one is wrong.
const GREATEST_WHOLE_FLOAT: f64 = (1 << f32::MANTISSA_DIGITS) as f64;

/// The arithmetics that real programs have, besides the solution's own and `float`.
const OF_ANY_PROGRAM: [Arithmetic; 3] = [
    Arithmetic::Exact(Up),
    Arithmetic::Exact(Down),
    Arithmetic::MultipliedOut,
];
const OF_FLOAT_PROGRAMS: [Arithmetic; 3] = [
    Arithmetic::MultipliedOutInFloat,
    Arithmetic::FloatVariables,
    Arithmetic::FloatInputs,
];

/// How well an answer stands up to rounding, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Firmness {
    /// No rounding changes it.
    Firm,
    /// Each arithmetic that was tried gives it, but another order of the operations might not.
    Lucky,
    /// A right program may give another.
    Hanging,
}

/// A valid input, and the solution's output for it.
pub(crate) type SolvedInput<'a> = (&'a [u8], &'a [u8]);

/// What a solution makes of more decimal places than an input has.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ExtraPlaces {
    Used,
    /// They were not seen to matter, so it may round them off, as in `round(price * 100)`.
    MaybeDropped,
    /// They upset it, as when it takes the point out and reads an integer.
    Misread,
}

/// The means to try one spec's answers in other arithmetics.
pub(crate) struct RoundingCheck {
    copy: Option<Instrumented>,
    extra_places: ExtraPlaces,
    /// The least that a right program can do with.
    pub precision: Precision,
    /// Whether ordinary answers have real numbers below zero.
    has_negatives: bool,
    known: Mutex<HashMap<u128, Firmness>>,
}

impl RoundingCheck {
    /// Gives `None` for a spec with no real numbers. A built-in is exact, and accepts either side of a tie.
    pub(crate) fn of(problem: &Problem) -> Result<Option<Self>> {
        if !problem.can_solve()
            || problem.has_built_in_solver()
            || problem.protocol.is_interactive()
        {
            return Ok(None);
        }
        let copy = match problem.spec.solution_program() {
            Some(own) => Instrumented::with_arithmetics(own, problem.spec.manifest().limits)?,
            None => None,
        };
        if copy.is_none() && !has_decimals(problem) {
            return Ok(None);
        }
        let mut check = Self {
            copy,
            extra_places: ExtraPlaces::Used,
            precision: Precision::Float,
            has_negatives: false,
            known: Mutex::default(),
        };
        if problem.can_generate() {
            check.calibrate(problem)?;
        }
        Ok(Some(check))
    }

    /// Learns from ordinary inputs how the solution reads them, and what precision they take.
    fn calibrate(&mut self, problem: &Problem) -> Result<()> {
        let (generator, plan) = (
            problem.spec.generator(),
            Plan::within(10).with_spread(Spread::Uniform),
        );
        let draw = |number| generator.generate(Rng::new(SAMPLE_SEED, number), plan).ok();
        let drawn = Vec::from_iter((0..SAMPLES).filter_map(draw).map(|drawn| drawn.input));
        let inputs = drawn.iter().filter(|input| input.len() <= MAX_LIGHT_BYTES);
        let mut cases =
            Vec::from_iter(inputs.map(|input| Case::new(problem, input, b"", self.precision)));

        let mut answers = self.run(problem, cases.iter().map(Case::as_it_is))?;
        if self.copy.is_some() && !gives_an_answer_of(problem, &cases, &answers) {
            self.copy = None;
            answers = self.run(problem, cases.iter().map(Case::as_it_is))?;
        }
        let mut answers = answers.iter().map(|run| run.output.as_deref());
        cases.retain_mut(|case| {
            answers
                .next()
                .flatten()
                .map(|own| case.answer = own)
                .is_some()
        });

        let mut printed = cases.iter().flat_map(|case| printed_reals(case.answer));
        self.has_negatives = printed.any(|real| real.is_negative);

        let kept = |check: &Self, attempt: &dyn Fn(&Case<'_>) -> Attempt| -> Result<usize> {
            let runs = check.run(problem, cases.iter().map(attempt))?;
            Ok(cases
                .iter()
                .zip(&runs)
                .filter(|(case, run)| case.accepts(problem, run))
                .count())
        };
        if cases.iter().any(|case| case.inexact().next().is_some()) {
            if kept(self, &|case| case.moved(usize::MAX, 0.0))? < cases.len() {
                self.extra_places = ExtraPlaces::Misread;
            } else if kept(self, &|case| case.moved(usize::MAX, 0.4))? == cases.len() {
                self.extra_places = ExtraPlaces::MaybeDropped;
            }
        }
        let is_hopeless = |arithmetic| -> Result<bool> {
            Ok(HOPELESS * kept(self, &|case| self.attempt(case, arithmetic))? < cases.len())
        };
        if is_hopeless(Arithmetic::Float)? {
            let [nudged, _] = nudged(Precision::Double, 1);
            self.precision = if is_hopeless(nudged)? {
                Precision::Full
            } else {
                Precision::Double
            };
        }
        Ok(())
    }

    /// The firmness of each answer, for programs of the precision that the exercise takes.
    pub(crate) fn firmness(
        &self,
        problem: &Problem,
        solved: &[SolvedInput<'_>],
    ) -> Result<Vec<Firmness>> {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let mut unknown = solved.to_vec();
        unknown.retain(|one| !known().contains_key(&fingerprint(one)));
        let found = self.firmness_at(self.precision, problem, &unknown)?;
        let mut known = known();
        known.extend(unknown.iter().map(fingerprint).zip(found));
        Ok(solved.iter().map(|one| known[&fingerprint(one)]).collect())
    }

    /// The firmness of each answer, for programs that have this `precision` or more.
    pub(crate) fn firmness_at(
        &self,
        precision: Precision,
        problem: &Problem,
        solved: &[SolvedInput<'_>],
    ) -> Result<Vec<Firmness>> {
        let share = solved
            .len()
            .div_ceil(problem.threads())
            .clamp(BATCH / 4, BATCH);
        let is_light = |(input, _): &SolvedInput<'_>| input.len() <= MAX_LIGHT_BYTES;
        let alike = solved.chunk_by(|one, other| is_light(one) && is_light(other));
        let batches = Vec::from_iter(alike.flat_map(|alike| alike.chunks(share)));
        let found = problem.map(&batches, |batch| {
            let case = |&(input, answer)| Case::new(problem, input, answer, precision);
            let mut cases = Vec::from_iter(batch.iter().map(case));
            self.settle(problem, &mut cases)?;
            Result::Ok(Vec::from_iter(cases.iter().map(|case| case.firmness)))
        })?;
        Ok(found.concat())
    }

    /// The `answer` with the other sign on each real zero, if a right program may print that. In C,
    /// `-b` is `-0.00` for a `double` of 0. Where no answer is negative, nothing leads to such a sign.
    pub(crate) fn with_zeros_negated(&self, answer: &[u8]) -> Option<Vec<u8>> {
        let (mut new, mut copied_to) = (Vec::new(), 0);
        for zero in printed_reals(answer).filter(|real| real.is_zero) {
            if zero.is_negative {
                new.extend(&answer[copied_to..zero.start - 1]);
            } else if self.has_negatives {
                new.extend(&answer[copied_to..zero.start]);
                new.push(b'-');
            } else {
                continue;
            }
            copied_to = zero.start;
        }
        new.extend(&answer[copied_to..]);
        (new != answer).then_some(new)
    }

    /// What is right for an input whose answer has a tie, if accepting both roundings makes it fair.
    pub(crate) fn with_both_roundings(
        &self,
        problem: &Problem,
        (input, answer): SolvedInput<'_>,
    ) -> Result<Option<Expected>> {
        // A checker is told of one answer only.
        if self.copy.is_none() || problem.spec.checker.is_some() {
            return Ok(None);
        }
        let case = Case::new(problem, input, answer, self.precision);
        let arithmetics = OF_ANY_PROGRAM.into_iter().chain(OF_FLOAT_PROGRAMS);
        let arithmetics = arithmetics.chain([Arithmetic::Float]);
        let runs = self.run(problem, arithmetics.map(|it| self.attempt(&case, it)))?;
        let outputs = Option::<Vec<_>>::from_iter(runs.into_iter().map(|run| run.output));
        let Some([up, down, in_double, in_float @ ..]) = outputs.as_deref() else {
            return Ok(None);
        };
        let either = Expected {
            variants: vec![down.clone()],
            ..Expected::exactly(up.clone())
        };
        let is_right = |output: &[u8]| {
            problem
                .protocol
                .accepts(input, &either, output)
                .unwrap_or(false)
        };
        let is_tie = up != down && words(up).eq(words(down));
        let is_fair = is_tie && is_right(answer) && is_right(in_double);
        Ok(is_fair.then(|| Expected {
            variants: vec![up.clone(), down.clone()],
            needs_double: case.precision == Precision::Float
                && !in_float.iter().all(|output| is_right(output)),
            ..Expected::exactly(answer.to_vec())
        }))
    }

    fn settle(&self, problem: &Problem, cases: &mut [Case<'_>]) -> Result<()> {
        self.try_in(problem, cases, |case| match case.precision {
            Precision::Float => [&nudged(case.precision, 1)[..], &[Arithmetic::Float]].concat(),
            Precision::Double => nudged(case.precision, 1).into(),
            Precision::Full => vec![Arithmetic::Exact(Up), Arithmetic::Exact(Down)],
        })?;
        let is_cheap = self.copy.is_some() && problem.spec.checker.is_none();
        self.try_in(problem, cases, |case| {
            if !is_cheap || case.is_heavy || case.precision == Precision::Full {
                return Vec::new();
            }
            let [same_way, own_ways] = [0, 2].map(|pattern| nudged(case.precision, pattern));
            let mut chosen = [&same_way[..], &own_ways, &[Arithmetic::MultipliedOut]].concat();
            if case.precision == Precision::Float {
                chosen.push(Arithmetic::MultipliedOutInFloat);
            }
            chosen
        })?;
        if self.extra_places == ExtraPlaces::Misread
            || (self.extra_places == ExtraPlaces::MaybeDropped && self.copy.is_some())
        {
            self.try_neighbours(problem, cases)?;
        }
        self.try_in(problem, cases, |case| {
            match (case.firmness, case.precision) {
                (Firmness::Lucky, Precision::Float) => [OF_ANY_PROGRAM, OF_FLOAT_PROGRAMS].concat(),
                (Firmness::Lucky, _) => OF_ANY_PROGRAM.into(),
                _ => Vec::new(),
            }
        })
    }

    /// Runs each case that is still open in the arithmetics that are `chosen` for it.
    fn try_in(
        &self,
        problem: &Problem,
        cases: &mut [Case<'_>],
        chosen: impl Fn(&Case<'_>) -> Vec<Arithmetic>,
    ) -> Result<()> {
        let mut attempts = Vec::new();
        for case in cases.iter() {
            let mut own: Vec<Attempt> = Vec::new();
            if case.firmness != Firmness::Hanging {
                own.extend(chosen(case).into_iter().map(|it| self.attempt(case, it)));
            }
            if self.copy.is_none() {
                own.retain(|attempt| attempt.input != case.input);
                own.dedup_by(|one, other| one.input == other.input);
            }
            attempts.push(own);
        }
        let mut runs = self
            .run(problem, attempts.iter().flatten().cloned())?
            .into_iter();
        for (case, attempts) in cases.iter_mut().zip(attempts) {
            let runs = Vec::from_iter(runs.by_ref().take(attempts.len()));
            case.is_heavy |= runs
                .iter()
                .any(|run| run.is_unfinished || run.steps > MAX_LIGHT_STEPS);
            // A loop that rounding makes endless would end in some arithmetic. This one is only slow.
            if runs.iter().all(|run| run.is_unfinished) {
                continue;
            }
            for (attempt, run) in attempts.iter().zip(runs) {
                let at_stake = match attempt.arithmetic {
                    Arithmetic::Nudged { .. } => Firmness::Lucky,
                    _ => Firmness::Hanging,
                };
                if at_stake > case.firmness && !case.accepts(problem, &run) {
                    case.firmness = at_stake;
                }
            }
        }
        Ok(())
    }

    /// A solution that turns decimals into integers feels no nudge, though a student's `float` would.
    /// So an input is only lucky if one step in the last place of its inexact numbers changes the
    /// answer's words, and the solution goes by whole steps.
    fn try_neighbours(&self, problem: &Problem, cases: &mut [Case<'_>]) -> Result<()> {
        let mut moves = Vec::new();
        for (position, case) in cases.iter().enumerate() {
            if case.firmness == Firmness::Firm && !case.is_heavy {
                // The moves of all may cancel out.
                let mut counts = vec![case.inexact().count(), case.inexact().take(1).count()];
                counts.dedup();
                for count in counts.into_iter().filter(|&count| count > 0) {
                    moves.extend([Down, Up].map(|way| (position, count, way.sign())));
                }
            }
        }
        let tests: &[(f64, bool)] = match self.extra_places {
            ExtraPlaces::Misread => &[(1.0, true)],
            _ => &[(0.501, true), (0.499, false)],
        };
        for &(steps, must_change) in tests {
            let attempt = |&(position, count, sign): &(usize, _, f64)| {
                cases[position].moved(count, sign * steps)
            };
            let mut runs = self.run(problem, moves.iter().map(attempt))?.into_iter();
            moves.retain(|&(position, ..)| {
                let output = runs.next().and_then(|run| run.output);
                output
                    .is_some_and(|own| words(&own).ne(words(cases[position].answer)) == must_change)
            });
        }
        for (position, ..) in moves {
            cases[position].firmness = Firmness::Lucky;
        }
        Ok(())
    }

    fn attempt(&self, case: &Case<'_>, arithmetic: Arithmetic) -> Attempt {
        let read = |decimal: &InputDecimal| {
            let value = arithmetic.read(decimal.value);
            let is_moved = value != decimal.value && self.extra_places != ExtraPlaces::Misread;
            is_moved.then(|| value.to_string())
        };
        let input = respelt(case.input, &case.decimals, read);
        Attempt { input, arithmetic }
    }

    fn run(
        &self,
        problem: &Problem,
        attempts: impl Iterator<Item = Attempt>,
    ) -> Result<Vec<Rerun>> {
        let Some(copy) = &self.copy else {
            let limits = problem.spec.manifest().limits.relaxed();
            let run = |attempt: Attempt| Ok(Rerun::of(problem.solve(&attempt.input, limits)?));
            return attempts.map(run).collect();
        };
        let attempts = Vec::from_iter(attempts);
        let requests = attempts
            .iter()
            .map(|Attempt { input, arithmetic }| Request {
                arithmetic: Some(*arithmetic),
                ..Request::new(input, STEP_LIMIT + STEPS_PER_BYTE * input.len() as u64)
            });
        let manifest = problem.spec.manifest();
        let is_fine =
            |code| Some(code) != manifest.discard && (code == 0 || manifest.ignores_exit_code);
        let responses = Result::<Vec<_>>::from_iter(requests.map(|own| copy.run(own)))?.into_iter();
        Ok(Vec::from_iter(responses.map(|response| {
            Rerun {
                is_unfinished: response.status == Status::Unfinished,
                steps: response.steps,
                output: matches!(response.status, Status::Exit(code) if is_fine(code))
                    .then_some(response.output),
            }
        })))
    }
}

/// Whether a copy's `runs` agree with the solution on any of the `cases`. One that was written with
/// `float` need not agree on all.
fn gives_an_answer_of(problem: &Problem, cases: &[Case<'_>], runs: &[Rerun]) -> bool {
    let agrees = |(case, run): (&Case<'_>, &Rerun)| {
        let output = run.output.as_ref()?;
        let answer = problem.expected(case.input).ok()?;
        problem
            .protocol
            .agrees(case.input, &answer.output, output)
            .ok()
    };
    let says_nothing = runs.iter().all(|run| run.is_unfinished);
    says_nothing
        || cases
            .iter()
            .zip(runs)
            .any(|pair| agrees(pair) == Some(true))
}

fn nudged(precision: Precision, pattern: u8) -> [Arithmetic; 2] {
    [Up, Down].map(|direction| Arithmetic::Nudged {
        precision,
        pattern,
        direction,
    })
}

/// What is left of an output without its numbers.
fn words(output: &[u8]) -> impl Iterator<Item = &u8> {
    output.iter().filter(|byte| !b"0123456789.-".contains(byte))
}

/// A number of an output that has decimal places.
struct PrintedReal {
    /// Where its digits start.
    start: usize,
    is_negative: bool,
    is_zero: bool,
}

fn printed_reals(output: &[u8]) -> impl Iterator<Item = PrintedReal> {
    let is_in_number = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
    let mut end = 0;
    let pieces = output.chunk_by(move |one, other| is_in_number(one) == is_in_number(other));
    pieces.filter_map(move |piece| {
        let start = end;
        end += piece.len();
        // A full stop may follow it.
        let text = str::from_utf8(piece).ok()?.trim_end_matches('.');
        let value: f64 = text.parse().ok().filter(|_| text.contains('.'))?;
        let is_negative = match output[..start] {
            [.., last, b'-'] => !last.is_ascii_digit(),
            [.., last] => last == b'-',
            [] => false,
        };
        Some(PrintedReal {
            start,
            is_negative,
            is_zero: value == 0.0,
        })
    })
}

/// One run to be made.
#[derive(Clone)]
struct Attempt {
    input: Vec<u8>,
    arithmetic: Arithmetic,
}

/// What came of an [`Attempt`].
struct Rerun {
    /// The output, if the run ended well.
    output: Option<Vec<u8>>,
    is_unfinished: bool,
    steps: u64,
}

impl Rerun {
    fn of(solved: Solved) -> Self {
        Self {
            is_unfinished: matches!(solved, Solved::Overran(_)),
            output: solved.into_answer().ok().map(|(output, _)| output),
            steps: 0,
        }
    }
}

/// An input under trial, and what is known of it so far.
struct Case<'a> {
    input: &'a [u8],
    answer: &'a [u8],
    decimals: Vec<InputDecimal>,
    precision: Precision,
    is_heavy: bool,
    firmness: Firmness,
}

impl<'a> Case<'a> {
    fn new(problem: &Problem, input: &'a [u8], answer: &'a [u8], precision: Precision) -> Self {
        let is_huge = |word: &[u8]| {
            let whole = str::from_utf8(word)
                .ok()
                .and_then(|word| word.parse::<i128>().ok());
            whole.is_some_and(|whole| (whole as f64).abs() > GREATEST_WHOLE_FLOAT)
        };
        let has_huge = input.split(u8::is_ascii_whitespace).any(is_huge);
        Self {
            input,
            answer,
            decimals: decimals(problem, input),
            precision: if has_huge {
                precision.max(Precision::Double)
            } else {
                precision
            },
            is_heavy: input.len() > MAX_LIGHT_BYTES,
            firmness: Firmness::Firm,
        }
    }

    fn inexact(&self) -> impl Iterator<Item = &InputDecimal> {
        self.decimals.iter().filter(|decimal| decimal.is_inexact())
    }

    fn as_it_is(&self) -> Attempt {
        self.moved(0, 0.0)
    }

    /// Moves the first `count` inexact numbers by so many `steps` of their last place. They get more
    /// places, unless that is one whole step.
    fn moved(&self, mut count: usize, steps: f64) -> Attempt {
        let spell = |decimal: &InputDecimal| {
            count = count.checked_sub(1).filter(|_| decimal.is_inexact())?;
            let value = decimal.value + steps / 10f64.powi(decimal.places as i32);
            let places = decimal.places + if steps.abs() == 1.0 { 0 } else { 3 };
            Some(format!("{value:.places$}"))
        };
        Attempt {
            input: respelt(self.input, &self.decimals, spell),
            arithmetic: Arithmetic::Double,
        }
    }

    /// An output that upsets the checker is not accepted either.
    fn accepts(&self, problem: &Problem, run: &Rerun) -> bool {
        let agrees = |output| problem.protocol.agrees(self.input, self.answer, output);
        run.output
            .as_deref()
            .is_some_and(|output| agrees(output).unwrap_or(false))
    }
}

/// A number of an input that has a point or an exponent.
#[derive(Clone)]
pub(crate) struct InputDecimal {
    span: Range<usize>,
    pub value: f64,
    pub places: usize,
}

impl InputDecimal {
    /// Whether a `float` would have to round it.
    pub(crate) fn is_inexact(&self) -> bool {
        !Precision::Float.holds(self.value)
    }
}

/// Whether the grammar has real numbers.
pub(crate) fn has_decimals(problem: &Problem) -> bool {
    let grammar = &problem.spec.format().grammar.text;
    let mut names =
        grammar.split(|character: char| !character.is_alphanumeric() && character != '_');
    problem.spec.manifest().has_grammar
        && names.any(|name| ["decimal", "scientific"].contains(&name))
}

pub(crate) fn decimals(problem: &Problem, input: &[u8]) -> Vec<InputDecimal> {
    let tree = has_decimals(problem).then(|| problem.spec.generator().tree(input));
    let tree = tree.flatten();
    let parts = tree.iter().flat_map(|tree| tree.parts());
    let numbers = parts.filter(|part| matches!(part.kind(), Kind::Number(_)));
    let decimals = numbers.filter_map(|part| {
        let text = str::from_utf8(part.bytes()).ok()?;
        let places = Spelling::of(text)?.places()?;
        text.contains(['.', 'e', 'E']).then_some(InputDecimal {
            span: part.span(),
            value: text.parse().ok().filter(|value: &f64| value.is_finite())?,
            places: places.clamp(0, 300) as usize,
        })
    });
    decimals.collect()
}

/// The `input`, with each of its `decimals` to which `spell` gives a new text.
pub(crate) fn respelt(
    input: &[u8],
    decimals: &[InputDecimal],
    mut spell: impl FnMut(&InputDecimal) -> Option<String>,
) -> Vec<u8> {
    let (mut new, mut copied_to) = (Vec::new(), 0);
    for decimal in decimals {
        if let Some(text) = spell(decimal) {
            new.extend(&input[copied_to..decimal.span.start]);
            new.extend(text.bytes());
            copied_to = decimal.span.end;
        }
    }
    new.extend(&input[copied_to..]);
    new
}
