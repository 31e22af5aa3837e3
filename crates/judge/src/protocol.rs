//! How one run of a program on one input is found right or wrong.
//!
//! A spec's [`Protocol`] is chosen once, from its manifest, and [`Protocol::try_in`] is the only
//! way to try a program: on the suite, on the samples that choose among a student's files, and on the
//! inputs of shrinking.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use engine::spec::{CompareMode, Output};
use memchr::memchr_iter;
use run::{Ending, FileFault, Jury, LoadedSpec, Run, RunMode};
use support::cleanup::Scratch;
use support::digest::digest;
use support::error::Result;
use support::files;

use crate::calls::{self, CallComparison};
use crate::compare::{Expected, compare};
use crate::lenient::{self, Sample};
use crate::prompts::{Conversation, Spans, without};
use crate::tested::{InDouble, TestedProgram};
use crate::verdict::{Difference, Verdict};

/// How much more than the right output is kept of a wrong one. A flood is of no use to anyone.
const EXCESS_BYTES: usize = 64 << 10;

/// What came of trying a program on one input.
pub(crate) struct Trial {
    pub failure: Option<FailedRun>,
    pub cpu: Duration,
    /// A digest of what the program printed, or of its own lines of a dialogue.
    pub printed: u64,
    /// Whether its process had other runs too.
    pub is_shared: bool,
}

impl Trial {
    pub(crate) fn is_past_limit(&self) -> bool {
        self.failure
            .as_ref()
            .is_some_and(|own| own.verdict().is_past_limit())
    }

    /// Whether it went as the `other` did, as far as a score can tell.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let verdict = |trial: &Self| trial.failure.as_ref().map(FailedRun::verdict);
        (self.printed, verdict(self)) == (other.printed, verdict(other))
    }
}

/// The process that a program is run in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Process {
    New,
    /// It may be one that has other runs too, which is far quicker. What the program then writes to
    /// standard error may differ, so a failure that is shown must come from a new one.
    Shared,
}

/// A run that was not right.
pub(crate) struct FailedRun {
    pub difference: Difference,
    /// What the program printed, or with an interactor their dialogue.
    pub actual: Vec<u8>,
    /// What it gave for its answer, which is `actual` without the prompts that were seen.
    pub answer: Vec<u8>,
    pub is_dialogue: bool,
    pub stderr: Vec<u8>,
    /// What it printed that is no part of its answer. With a signature, that is of the call that went wrong.
    pub printed: Vec<u8>,
    pub file_fault: Option<FileFault>,
    /// Whether it went wrong only once the input's last line end was taken away.
    pub lacked_final_newline: bool,
}

impl FailedRun {
    pub(crate) fn verdict(&self) -> Verdict {
        self.difference.verdict()
    }
}

pub(crate) struct Protocol {
    spec: LoadedSpec,
    decider: Decider,
    /// It takes the place of a comparison of text, if the spec has a signature.
    calls: Option<CallComparison>,
}

/// What has the last word on a program that ended well.
enum Decider {
    Comparison,
    /// A comparison that first learns each program's own sentences.
    Lenient,
    Checker(Arc<Jury>),
    /// An interactor, and after it any checker, which reads its log.
    Interactor(Arc<Jury>),
}

impl Protocol {
    pub(crate) fn of(spec: &LoadedSpec) -> Self {
        let calls = CallComparison::of(spec);
        let is_lenient =
            spec.manifest().output.comparison == CompareMode::Lenient && calls.is_none();
        let decider = match (&spec.interactor, &spec.checker) {
            (Some(interactor), _) => Decider::Interactor(interactor.clone()),
            (None, Some(checker)) => Decider::Checker(checker.clone()),
            (None, None) if is_lenient => Decider::Lenient,
            (None, None) => Decider::Comparison,
        };
        let spec = spec.clone();
        Self {
            spec,
            decider,
            calls,
        }
    }

    /// Whether programs talk with an interactor, so that an output is nothing to compare.
    pub(crate) fn is_interactive(&self) -> bool {
        matches!(self.decider, Decider::Interactor(_))
    }

    /// Whether an answer is what a program prints, and neither a dialogue nor a value.
    pub(crate) fn compares_text(&self) -> bool {
        !self.is_interactive() && self.calls.is_none()
    }

    pub(crate) fn is_lenient(&self) -> bool {
        matches!(self.decider, Decider::Lenient)
    }

    pub(crate) fn rules(&self) -> &Output {
        &self.spec.manifest().output
    }

    /// The part of the solution's `output` that is the answer. An interactor alone needs none.
    pub(crate) fn answer_in(&self, output: Vec<u8>) -> Vec<u8> {
        if self.is_interactive() && self.spec.checker.is_none() {
            return Vec::new();
        }
        output
    }

    /// Runs a `program` on the valid file `input`, and says how it fails in a new process, if it does.
    pub(crate) fn try_program(
        &self,
        program: &TestedProgram,
        input: &Path,
        expected: &Expected,
    ) -> Result<Trial> {
        let trial = self.try_in(Process::Shared, program, input, expected)?;
        self.confirmed(trial, program, input, expected)
    }

    /// Makes a `trial` again in a new process, if it failed in a shared one.
    pub(crate) fn confirmed(
        &self,
        trial: Trial,
        program: &TestedProgram,
        input: &Path,
        expected: &Expected,
    ) -> Result<Trial> {
        // A shared process gives up long before a limit, and leaves the run to a new one.
        let may_differ = |failure: &FailedRun| !failure.verdict().is_past_limit();
        if !trial.is_shared || !trial.failure.as_ref().is_some_and(may_differ) {
            return Ok(trial);
        }
        let alone = self.try_in(Process::New, program, input, expected)?;
        if !alone.is_like(&trial) {
            program.executor.note_divergence();
        }
        Ok(alone)
    }

    /// Runs a `program` in such a `process` on the valid file `input`, and says how it fails, if it does.
    pub(crate) fn try_in(
        &self,
        process: Process,
        program: &TestedProgram,
        input: &Path,
        expected: &Expected,
    ) -> Result<Trial> {
        if let Decider::Interactor(interactor) = &self.decider {
            return self.try_dialogue(program, interactor, input, expected);
        }
        // A function is free to hang on such an input, so it is not even run.
        if program.is_spared(expected) && program.has_function.load(Ordering::Relaxed) {
            return Ok(Trial {
                failure: None,
                cpu: Duration::ZERO,
                printed: digest(&expected.output),
                is_shared: false,
            });
        }
        let run = self.run(program, input, process)?;
        let mut trial = self.judge_run(program, run, input, expected)?;
        let is_wrong = trial.failure.as_ref().map(FailedRun::verdict) == Some(Verdict::WrongAnswer);
        if is_wrong && expected.needs_double && self.is_excused(program, input, expected)? {
            trial.failure = None;
            return Ok(trial);
        }
        if trial.failure.is_some() || !self.spec.manifest().is_final_newline_optional {
            return Ok(trial);
        }
        let failure = self.try_without_final_newline(process, program, input, expected)?;
        Ok(Trial {
            failure,
            is_shared: process == Process::Shared,
            ..trial
        })
    }

    /// Whether a `program`'s wrong answer to `input` may be only the rounding of a `float`. It is
    /// not, if the same source is seen to be wrong in `double` too.
    fn is_excused(
        &self,
        program: &TestedProgram,
        input: &Path,
        expected: &Expected,
    ) -> Result<bool> {
        let Some(double) = &program.in_double else {
            return Ok(program.executor.may_use_float());
        };
        // Wider numbers may take it past a limit, which says nothing of its answer.
        let run = double.build.run(program.mode, input)?;
        let Some(run) = run.filter(|run| self.has_printed_all(program, run)) else {
            return Ok(true);
        };
        if self
            .judge_run(program, run, input, expected)?
            .failure
            .is_none()
        {
            return Ok(true);
        }
        let is_broken = double
            .is_broken
            .get_or_init(|| self.is_broken(program, double));
        is_broken.clone()
    }

    /// Whether a `program` was spoilt by being built in `double`, as when its format is in a macro.
    /// One control that it loses may be its own wrong cut-off, unless it says the same to them all.
    fn is_broken(&self, program: &TestedProgram, double: &InDouble) -> Result<bool> {
        let (mut lost, mut outputs) = (0, HashSet::new());
        for (input, expected) in &double.controls {
            let Some(run) = double.build.run(program.mode, input)? else {
                return Ok(true);
            };
            let wide = self.judge_run(program, run, input, expected)?;
            outputs.insert(wide.printed);
            if wide.failure.is_some() {
                let own = program.executor.run_as(program.mode, input)?;
                let own = self.judge_run(program, own, input, expected)?;
                lost += usize::from(own.failure.is_none());
            }
        }
        Ok(lost > 1 || (lost == 1 && outputs.len() == 1))
    }

    /// The right output may then lack its own last line end, or be whatever the solution prints.
    fn try_without_final_newline(
        &self,
        process: Process,
        program: &TestedProgram,
        input: &Path,
        expected: &Expected,
    ) -> Result<Option<FailedRun>> {
        let content = files::read(input)?;
        // An empty last line would vanish with its line end.
        let can_be_cut = |cut: &&[u8]| cut.last().is_some_and(|&last| last != b'\n');
        let Some(cut) = content.strip_suffix(b"\n").filter(can_be_cut) else {
            return Ok(None);
        };
        let folder = Scratch::new()?;
        let cut = folder.store("input", cut)?;
        let run = self.run(program, &cut, process)?;
        let Some(failure) = self
            .judge_run(program, run.clone(), input, expected)?
            .failure
        else {
            return Ok(None);
        };
        let mut others = Vec::from_iter(expected.output.strip_suffix(b"\n").map(<[u8]>::to_vec));
        if let Some(solution) = self.spec.solution_program() {
            let own = solution.built()?.run_shared(&cut)?;
            if !self.has_ended_well(&own) {
                return Ok(None);
            }
            others.push(own.stdout);
        }
        for other in others.into_iter().map(Expected::exactly) {
            if self
                .judge_run(program, run.clone(), input, &other)?
                .failure
                .is_none()
            {
                return Ok(None);
            }
        }
        Ok(Some(FailedRun {
            lacked_final_newline: true,
            ..failure
        }))
    }

    /// Runs a `program` on the file `input`, unless it was learnt from such a run.
    pub(crate) fn run(
        &self,
        program: &TestedProgram,
        input: &Path,
        process: Process,
    ) -> Result<Run> {
        let once = || match (process, program.mode) {
            (Process::Shared, RunMode::Plain) => program.executor.run_shared(input),
            (_, mode) => program.executor.run_as(mode, input),
        };
        let lesson = program.take_lesson(input);
        let lesson = lesson.filter(|run| process == Process::Shared || !run.is_shared);
        lesson.map_or_else(|| self.run_fairly(program, once, |run| run), Ok)
    }

    fn judge_run(
        &self,
        program: &TestedProgram,
        run: Run,
        input: &Path,
        expected: &Expected,
    ) -> Result<Trial> {
        let mut difference = self.bad_ending(program, &run);
        let mut prompts = Spans::new();
        let may_prompt = program.manner.is_some() || self.spec.manifest().io.output.is_some();
        if let Some(calls) = &self.calls {
            let has_function = run.calls.as_ref().is_some_and(|own| !own.lacks_function());
            program
                .has_function
                .fetch_or(has_function, Ordering::Relaxed);
            difference = match has_function && program.is_spared(expected) {
                true => None,
                false => self.judge_calls(calls, &run, difference, input, expected)?,
            };
        } else if difference.is_none() || (may_prompt && self.has_printed_all(program, &run)) {
            let wrong;
            (prompts, wrong) = self.read_output(program, input, expected, &run.stdout)?;
            // Reading past the end is the cause only of an answer that stops short.
            let is_whole = matches!(
                wrong,
                Some(Difference::Token { found: Some(_), .. } | Difference::Spacing { .. })
            );
            difference = wrong.map(|wrong| difference.filter(|_| !is_whole).unwrap_or(wrong));
        }
        let printed = digest(&run.stdout);
        let kept = |mut text: Vec<u8>| {
            text.truncate(expected.output.len() + EXCESS_BYTES);
            text
        };
        let (cpu, is_shared) = (run.cpu, run.is_shared);
        let failure = difference.map(|difference| {
            let aside = calls::aside_of(&run, &difference);
            FailedRun {
                difference,
                answer: kept(without(&run.stdout, &prompts)),
                actual: kept(run.stdout),
                is_dialogue: false,
                stderr: [run.stderr, aside.trace].concat(),
                printed: kept([run.printed, aside.printed.into_bytes()].concat()),
                file_fault: run.file_fault,
                lacked_final_newline: false,
            }
        });
        Ok(Trial {
            failure,
            cpu,
            printed,
            is_shared,
        })
    }

    /// Says what is wrong with a `run` of a function or a class, which may have had a `bad_ending`.
    fn judge_calls(
        &self,
        calls: &CallComparison,
        run: &Run,
        bad_ending: Option<Difference>,
        file: &Path,
        expected: &Expected,
    ) -> Result<Option<Difference>> {
        if bad_ending.is_none() && run.stdout == expected.output {
            return Ok(None);
        }
        let (input, record) = (files::read(file)?, run.calls.as_deref());
        if let Some(ending) = bad_ending {
            return Ok(Some(calls.fault(&input, run).unwrap_or(ending)));
        }
        let difference =
            expected.difference(|answer| Ok(calls.compare(&input, answer, &run.stdout, record)))?;
        match difference {
            None if calls.leaves_to_checker(expected) => self.check(file, expected, &run.stdout),
            _ => Ok(difference),
        }
    }

    /// Finds the prompts in a `program`'s `output`, and says what is wrong with the rest.
    fn read_output(
        &self,
        program: &TestedProgram,
        file: &Path,
        expected: &Expected,
        output: &[u8],
    ) -> Result<(Spans, Option<Difference>)> {
        let manner = program.manner.as_ref();
        let Some(manner) = manner.filter(|_| output != expected.output) else {
            return Ok((Spans::new(), self.check(file, expected, output)?));
        };
        let (input, expected) = (
            files::read(file)?,
            expected.without(&manner.solution_prompts),
        );
        let prompts = manner.prompts.find(output);
        if let Some(phrasing) = &manner.phrasing {
            let marked = manner.prompts.marked(output);
            let compare =
                |answer: &Expected| Ok(phrasing.compare(&Sample::new(&input, answer, &marked)));
            return Ok((prompts, expected.difference(compare)?));
        }
        let difference = self.check(file, &expected, &without(output, &prompts))?;
        if difference.is_none() || !self.may_hide_answer(&expected, output) {
            return Ok((prompts, difference));
        }
        // This run may have a prompt that no earlier one had, or an answer that looks like one.
        match program.converse(&input, output)? {
            unseen if unseen.reads.is_empty() && !prompts.is_empty() => Ok((prompts, difference)),
            conversation => self.best_reading(&conversation, file, &expected),
        }
    }

    /// Whether leaving out parts of an `output` could make it right.
    fn may_hide_answer(&self, expected: &Expected, output: &[u8]) -> bool {
        let is_inside = |answer: &Expected| {
            let mut rest = output.iter();
            let mut visible = answer
                .output
                .iter()
                .filter(|byte| !byte.is_ascii_whitespace());
            !answer.variants.is_empty()
                || visible.all(|byte| rest.any(|own| own.eq_ignore_ascii_case(byte)))
        };
        self.spec.checker.is_some()
            || self.rules().has_tolerance()
            || expected.answers().any(is_inside)
    }

    /// The prompts of a `conversation` without which it is right. If there are none, these are the
    /// ones that leave it with about as many lines as the answer has.
    pub(crate) fn best_reading(
        &self,
        conversation: &Conversation<'_>,
        file: &Path,
        expected: &Expected,
    ) -> Result<(Spans, Option<Difference>)> {
        let lines = |text: &[u8]| memchr_iter(b'\n', text.trim_ascii()).count();
        let mut wrong = Vec::new();
        for prompts in conversation.readings(&expected.output) {
            let answer = without(conversation.output, &prompts);
            let Some(difference) = self.check(file, expected, &answer)? else {
                return Ok((prompts, None));
            };
            let distance = lines(&answer).abs_diff(lines(&expected.output));
            wrong.push((
                (difference.verdict() != Verdict::PresentationError, distance),
                (prompts, Some(difference)),
            ));
        }
        let nearest = wrong.into_iter().min_by_key(|&(distance, _)| distance);
        Ok(nearest
            .expect("an output can always be read as it stands")
            .1)
    }

    /// A rejection that comes first outranks a time-out or a crash, and they outrank one that comes
    /// later, as in ICPC.
    fn try_dialogue(
        &self,
        program: &TestedProgram,
        interactor: &Jury,
        input: &Path,
        expected: &Expected,
    ) -> Result<Trial> {
        let talk = || program.executor.talk(interactor, input, &expected.output);
        let mut talk = self.run_fairly(program, talk, |talk| &talk.run)?;
        if let (Some(checker), None) = (&self.spec.checker, &talk.rejection) {
            talk.rejection = checker.check(input, &expected.output, &talk.log)?;
        }
        let lines = talk.transcript.split(|&byte| byte == b'\n');
        let printed = digest(Vec::from_iter(lines.filter(|line| line.starts_with(b">"))));
        let rejection = talk.rejection.map(|said| Difference::Interactor { said });
        let difference = self.bad_ending(program, &talk.run).or(rejection);
        let failure = difference.map(|difference| FailedRun {
            difference,
            answer: Vec::new(),
            actual: talk.transcript,
            is_dialogue: true,
            stderr: talk.run.stderr,
            printed: Vec::new(),
            file_fault: None,
            lacked_final_newline: false,
        });
        let cpu = talk.run.cpu;
        Ok(Trial {
            failure,
            cpu,
            printed,
            is_shared: false,
        })
    }

    /// Neighbours slow a program down, through the caches and memory that they share. So a `run` that
    /// times out is repeated alone in the pool, until the program has timed out that way once.
    fn run_fairly<T>(
        &self,
        program: &TestedProgram,
        run: impl Fn() -> Result<T>,
        run_in: fn(&T) -> &Run,
    ) -> Result<T> {
        let times_out =
            |own: &T| matches!(run_in(own).ending, Ending::CpuLimit | Ending::WallLimit);
        let first = run()?;
        if run_in(&first).is_asleep {
            program.has_slept.store(true, Ordering::Relaxed);
            return Ok(first);
        }
        if !times_out(&first) || program.is_surely_slow.load(Ordering::Relaxed) {
            return Ok(first);
        }
        self.spec.context().alone(|| {
            let again = run()?;
            let is_slow = times_out(&again);
            program.is_surely_slow.fetch_or(is_slow, Ordering::Relaxed);
            Ok(again)
        })
    }

    fn has_ended_well(&self, run: &Run) -> bool {
        matches!(run.ending, Ending::Exit(code) if code == 0 || self.spec.manifest().ignores_exit_code)
    }

    fn bad_ending(&self, program: &TestedProgram, run: &Run) -> Option<Difference> {
        let (ending, limits) = (run.ending, program.executor.limits());
        (!self.has_ended_well(run)).then_some(Difference::Ending { ending, limits })
    }

    /// Whether the output of this `run` counts, where prompts are allowed.
    pub(crate) fn has_printed_all(&self, program: &TestedProgram, run: &Run) -> bool {
        self.has_ended_well(run) || program.executor.has_asked_for_more(run)
    }

    /// Says what is wrong with `actual` as the output for the file `input`, if anything is. It allows
    /// no prompts, since they are a program's own to learn.
    pub(crate) fn check(
        &self,
        input: &Path,
        expected: &Expected,
        actual: &[u8],
    ) -> Result<Option<Difference>> {
        expected.difference(|answer| {
            Ok(match &self.decider {
                Decider::Checker(checker) => {
                    let said = checker.check(input, &answer.output, actual)?;
                    said.map(|said| Difference::Checker { said })
                }
                Decider::Lenient if answer.output == actual => None,
                Decider::Lenient => {
                    lenient::compare_alone(self.rules(), &Sample::new(&[], answer, actual))
                }
                Decider::Comparison => match &self.calls {
                    Some(calls) => calls.compare(&files::read(input)?, answer, actual, None),
                    None => compare(self.rules(), answer, actual),
                },
                // Two right dialogues may have nothing in common.
                Decider::Interactor(_) => None,
            })
        })
    }

    /// Whether `output` would be accepted for `input`, if `answer` were the right one.
    pub(crate) fn agrees(&self, input: &[u8], answer: &[u8], output: &[u8]) -> Result<bool> {
        Ok(answer == output || self.accepts(input, &Expected::exactly(answer.to_vec()), output)?)
    }

    /// Whether `output` would be accepted for `input`, if this were `expected`.
    pub(crate) fn accepts(&self, input: &[u8], expected: &Expected, output: &[u8]) -> Result<bool> {
        let difference = match (&self.decider, &self.calls) {
            (Decider::Checker(_), _) => {
                let folder = Scratch::new()?;
                self.check(&folder.store("input", input)?, expected, output)?
            }
            (_, Some(calls)) => {
                expected.difference(|answer| Ok(calls.compare(input, answer, output, None)))?
            }
            // No other comparison reads the input.
            (_, None) => self.check(Path::new(""), expected, output)?,
        };
        Ok(difference.is_none())
    }
}
