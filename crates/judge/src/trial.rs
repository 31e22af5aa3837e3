//! One run of a program on one input.

use std::collections::BTreeMap;
use std::path::Path;

use engine::spec::Comparison;
use run::{Ending, Jury, Program, Run};
use support::cleanup::Scratch;
use support::error::Result;
use support::files;

use super::answers::Judge;
use super::compare::Expected;
use super::examples;
use super::lenient::{Decoration, Sample};
use super::test::Test;
use super::verdict::{Difference, Verdict};

/// How much more than the right output is kept of a wrong one. A flood is of no use to anyone.
const EXCESS_BYTES: usize = 64 << 10;
/// How many runs a program's prompts are learned from, and how long each one's texts may be.
const LEARNING_RUNS: usize = 16;
const LEARNING_BYTES: usize = 16 << 10;

/// A run that was not right.
pub(crate) struct Failure {
    pub difference: Difference,
    /// What it printed, or with an interactor their dialogue.
    pub actual: Vec<u8>,
    pub is_dialogue: bool,
    pub stderr: Vec<u8>,
    /// Whether it went wrong only once the input's last line end was taken away.
    pub lacked_final_newline: bool,
}

impl Failure {
    pub(super) fn verdict(&self) -> Verdict {
        self.difference.verdict()
    }
}

/// A program under judgement.
pub(super) struct Contestant {
    program: Program,
    /// With it, the comparison is lenient.
    decoration: Option<Decoration>,
}

impl Contestant {
    /// To be judged as the spec says. It may be run on some of the `tests` first.
    pub(super) fn new(judge: &Judge<'_>, program: Program, tests: &[Test]) -> Result<Self> {
        let mut contestant = Self {
            program,
            decoration: None,
        };
        if judge.spec.manifest().output.comparison == Comparison::Lenient {
            contestant.decoration = Some(contestant.learn(judge, tests)?);
        }
        Ok(contestant)
    }

    /// Whether it would pass all the `failed` ones of these `tests`, if the comparison were lenient.
    pub(super) fn passes_leniently(
        mut self,
        judge: &Judge<'_>,
        tests: &[Test],
        failed: &[usize],
    ) -> Result<bool> {
        if self.decoration.is_some() || judge.spec.checker.is_some() || judge.is_interactive() {
            return Ok(false);
        }
        self.decoration = Some(self.learn(judge, tests)?);
        for test in failed.iter().map(|&position| &tests[position]) {
            if self.trial(judge, &test.input, &test.expected)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn learn(&self, judge: &Judge<'_>, tests: &[Test]) -> Result<Decoration> {
        let mut known: Vec<&Test> = tests.iter().collect();
        if known.len() < LEARNING_RUNS {
            known.extend(examples::tests(judge)?);
        }
        let vocabulary = examples::vocabulary(judge, known.iter().copied());

        let mut runs = Vec::new();
        for test in varied(known.clone()) {
            let run = self.program.run(Some(&test.input), &[])?;
            // More of these would take long.
            if matches!(
                run.ending,
                Ending::CpuLimit | Ending::WallLimit | Ending::MemoryLimit | Ending::OutputLimit
            ) {
                break;
            }
            if (has_ended_well(judge, &run) || has_asked_for_more(&run))
                && run.stdout.len() <= 8 * LEARNING_BYTES
            {
                runs.push((files::read(&test.input)?, &test.expected, run.stdout));
            }
        }
        let rules = &judge.spec.manifest().output;
        let unknown = Decoration::unknown(examples::vocabulary(judge, known));
        let mut samples: Vec<Sample<'_>> = Vec::new();
        for (input, expected, output) in &runs {
            // Of several right answers, it learns from the one that the program seems to give.
            let mut others = expected
                .alternatives
                .iter()
                .map(|other| other.beside(input, output));
            let given = others.find(|sample| unknown.compare(rules, sample).is_none());
            samples.push(given.unwrap_or(expected.beside(input, output)));
        }
        Ok(Decoration::learn(rules, vocabulary, &samples))
    }

    /// How it fails on the file `input`, if it does.
    pub(super) fn trial(
        &self,
        judge: &Judge<'_>,
        input: &Path,
        expected: &Expected,
    ) -> Result<Option<Failure>> {
        if let Some(interactor) = &judge.spec.interactor {
            return interact(judge, interactor, &self.program, input, expected);
        }
        let failure = self.run(judge, input, input, expected)?;
        if failure.is_some() || !judge.spec.manifest().is_final_newline_optional {
            return Ok(failure);
        }
        let content = files::read(input)?;
        // An empty last line would vanish with its line end.
        let Some(cut) = content
            .strip_suffix(b"\n")
            .filter(|cut| cut.last().is_some_and(|&last| last != b'\n'))
        else {
            return Ok(None);
        };
        let folder = Scratch::new()?;
        let failure = self.run(judge, &folder.store("input", cut)?, input, expected)?;
        Ok(failure.map(|failure| Failure {
            lacked_final_newline: true,
            ..failure
        }))
    }

    fn ending(&self, run: &Run) -> Difference {
        Difference::Ending {
            ending: run.ending,
            limits: self.program.limits(),
        }
    }

    /// It is `given` a file that stands for the valid `input`.
    fn run(
        &self,
        judge: &Judge<'_>,
        given: &Path,
        input: &Path,
        expected: &Expected,
    ) -> Result<Option<Failure>> {
        let run = self.program.run(Some(given), &[])?;
        let is_lenient = self.decoration.is_some();
        let is_complete = has_ended_well(judge, &run) || (is_lenient && has_asked_for_more(&run));
        let mut difference = match &self.decoration {
            _ if !is_complete => Some(self.ending(&run)),
            Some(_) if run.stdout == expected.output => None,
            Some(decoration) => {
                let input = files::read(input)?;
                let rules = &judge.spec.manifest().output;
                expected.difference(|answer| {
                    Ok(decoration.compare(rules, &answer.beside(&input, &run.stdout)))
                })?
            }
            None => judge.check(input, expected, &run.stdout)?,
        };
        if difference.is_some() && !has_ended_well(judge, &run) {
            difference = Some(self.ending(&run));
        }
        let mut actual = run.stdout;
        actual.truncate(expected.output.len() + EXCESS_BYTES);
        Ok(difference.map(|difference| Failure {
            difference,
            actual,
            is_dialogue: false,
            stderr: run.stderr,
            lacked_final_newline: false,
        }))
    }
}

/// How `program` fails with the `interactor`, if it does. As in ICPC, a rejection that comes first
/// outranks a time-out or a crash, and they outrank one that comes later.
pub(super) fn interact(
    judge: &Judge<'_>,
    interactor: &Jury,
    program: &Program,
    input: &Path,
    expected: &Expected,
) -> Result<Option<Failure>> {
    let limits = program.limits();
    let interaction = judge
        .spec
        .interact(interactor, program, limits, input, &expected.output)?;
    let ending = interaction.run.ending;
    let difference = match interaction.rejection {
        _ if !has_ended_well(judge, &interaction.run) => Difference::Ending { ending, limits },
        Some(said) => Difference::Interactor { said },
        None => return Ok(None),
    };
    Ok(Some(Failure {
        difference,
        actual: interaction.transcript,
        is_dialogue: true,
        stderr: interaction.run.stderr,
        lacked_final_newline: false,
    }))
}

fn has_ended_well(judge: &Judge<'_>, run: &Run) -> bool {
    matches!(run.ending, Ending::Exit(code) if code == 0 || judge.spec.manifest().ignores_exit_code)
}

/// As after "Press Enter to exit", which in Python and Java is an error once the input has ended.
fn has_asked_for_more(run: &Run) -> bool {
    let said = String::from_utf8_lossy(&run.stderr);
    run.ending == Ending::Exit(1)
        && (said.contains("\nEOFError") || said.contains("NoSuchElementException: No line found"))
}

/// A few short `tests`, with as many different answers as can be, and of all sizes.
fn varied(mut tests: Vec<&Test>) -> Vec<&Test> {
    tests.retain(|test| test.length.max(test.expected.output.len()) <= LEARNING_BYTES);
    let stride = tests.len().div_ceil(LEARNING_RUNS).max(1);
    let mut spread: Vec<(usize, &Test)> = tests.into_iter().enumerate().collect();
    spread.sort_by_key(|&(position, _)| position % stride);
    let mut repeats: BTreeMap<&[u8], usize> = BTreeMap::new();
    let mut ranked = Vec::new();
    for (_, test) in spread {
        let count = repeats.entry(&test.expected.output).or_default();
        *count += 1;
        ranked.push((*count, test));
    }
    ranked.sort_by_key(|&(count, _)| count);
    ranked
        .into_iter()
        .take(LEARNING_RUNS)
        .map(|(_, test)| test)
        .collect()
}
