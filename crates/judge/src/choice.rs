//! Which of the files that a student handed in is the program.
//!
//! A student may hand in a project, several versions of a program, or a file for each exercise of a
//! list. Two things tell them apart: a file's [name](crate::naming), and how it does when it is judged.
//!
//! 1. A file that passes every test is the program, unless the names speak against it.
//! 2. Otherwise [`weigh`] finds the files that may be meant. Where nothing shows that any of them is
//!    for this exercise, the student may also have handed in none, which is worth 0.
//! 3. If all of these give one score, the likeliest is taken. If not, the teacher is asked.
//!
//! So a wrong program never gets the score of a luckier neighbour, and the best of several is never
//! picked out by the hidden tests. Only the files that the samples leave in doubt are run on those.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use engine::spec::InputPlace;
use run::FileFault;
use run::instrument::Widened;
use run::{BuildFailure, Candidate, Sources, is_written_work};
use serde::{Deserialize, Serialize};
use support::error::{Error, ErrorKind, Result};
use support::files;
use support::number::Number;
use support::text::folded;

use crate::bug::BugId;
use crate::examination::{Examination, Outcome};
use crate::grader::{Depth, Grader};
use crate::naming::{ExerciseNames, Naming};
use crate::question::{Contender, QuestionKind};
use crate::search::start_of;
use crate::suite::Test;
use crate::tested::TestedProgram;
use crate::verdict::{Difference, Verdict};

const MAX_SAMPLES: usize = 5;
/// So many words of an answer are looked for in an output that is not right.
const MAX_WORDS: usize = 20;
/// A file shows that it is for this exercise by passing this share of the tests that a constant
/// answer fails. Less will do if it also passes the samples.
const TELLING_SHARE: f64 = 0.5;
const TELLING_SHARE_WITH_SAMPLES: f64 = 0.2;

/// The file that was judged, of several that a student handed in.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Choice {
    /// The file that was started, by its path inside the student's work.
    pub file: PathBuf,
    /// The other files that could have been started.
    pub passed_over: Vec<PathBuf>,
    /// Whether nothing shows that this file, or any other, is for the exercise.
    pub may_be_missing: bool,
    /// What the teacher must be asked before the score stands.
    pub(crate) doubt: Option<QuestionKind>,
}

/// How a file did on the samples. More is better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct SampleScore {
    passes_all: bool,
    passed: usize,
    /// Whether it reads, and does not end in silence as a module or a unit test does.
    is_attempt: bool,
    /// How many outputs had the answer in them somewhere. This only breaks ties.
    nearly_passed: usize,
    /// Whether it printed something and ended well.
    has_answered: bool,
}

/// One file on its way through the choice.
struct Entry<'s> {
    candidate: &'s Candidate,
    naming: Naming,
    samples: SampleScore,
    /// The program, until it is examined. An error matters only if this file may be meant.
    built: Option<Result<Result<TestedProgram, BuildFailure>>>,
    examined: Option<(Result<Examination>, Depth)>,
}

impl Grader<'_> {
    /// Finds the program among the `sources`, and examines it.
    pub(crate) fn examine_sources(&self, sources: &Sources, depth: Depth) -> Result<Examination> {
        let names = ExerciseNames::of(&self.problem.spec);
        let naming = |file: &Path| names.naming(sources.telling_part(file));
        let candidates = sources.candidates.iter();
        let mut candidates = Vec::from_iter(candidates.map(|own| (naming(&own.name), own)));
        candidates.sort_by_key(|&(naming, _)| (naming < Naming::Main, naming == Naming::Other));
        if let [(naming, only)] = candidates[..]
            && naming != Naming::Other
            && sources.other_files().next().is_none()
        {
            return self.examine_file(sources, only, depth);
        }

        let mut entries: Vec<Entry<'_>> = Vec::new();
        for (naming, candidate) in candidates {
            let mut entry = self.entry(sources, candidate, naming)?;
            let is_outranked = naming < Naming::Main && entries.iter().any(Entry::is_own_attempt);
            if entry.samples.passes_all && naming != Naming::Other && !is_outranked {
                self.examine_entry(sources, &mut entry, depth);
                if self.showing(&entry).is_right() {
                    return self.finish(sources, entry, depth, None, false);
                }
            }
            entries.push(entry);
        }
        // The sort keeps the likelier of two that did alike in front.
        entries.sort_by_key(|entry| Reverse(entry.rank()));
        let showings = self.examine_rivals(sources, &mut entries, depth);
        // A build or a run that was cancelled must not lose to one that was finished.
        self.problem.options.cancel.check()?;
        let weighed = weigh(&showings);
        let mut contenders = Vec::new();
        for &position in &weighed.contenders {
            if let Some((Err(error), _)) = &entries[position].examined {
                return Err(error.clone());
            }
            contenders.push(Contender {
                file: entries[position].candidate.name.clone(),
                points: showings[position].points.clone(),
            });
        }
        contenders.sort_by(|one, other| one.file.cmp(&other.file));

        let may_be_missing = weighed.may_be_missing || !entries[0].samples.is_attempt;
        let taken = if may_be_missing {
            0
        } else {
            weighed.contenders[0]
        };
        let is_sure = showings[taken].naming == Naming::Own || showings[taken].shows_exercise();
        // The answer may be in a file that cannot be run.
        let mut files = Vec::new();
        for (file, may_hold_code) in sources.other_files() {
            let naming = naming(file);
            let is_work = may_hold_code || is_written_work(file);
            let may_be_answer = match (may_hold_code, naming) {
                (true, _) | (_, Naming::Own) => may_be_missing || (is_work && !is_sure),
                (_, Naming::Other) => false,
                _ => may_be_missing && is_work,
            };
            if may_be_answer {
                sources.require_known_language(file)?;
                files.push(files::name_of(file));
            }
        }
        let doubt = match files.is_empty() {
            false => Some(QuestionKind::Form { files }),
            true => weighed.is_in_doubt.then_some(QuestionKind::File {
                contenders,
                may_be_missing,
            }),
        };
        self.finish(
            sources,
            entries.swap_remove(taken),
            depth,
            doubt,
            may_be_missing,
        )
    }

    /// Examines the `candidate` that the teacher chose, or the only one that there is.
    pub(crate) fn examine_file(
        &self,
        sources: &Sources,
        candidate: &Candidate,
        depth: Depth,
    ) -> Result<Examination> {
        let built = self.build(sources, candidate)?;
        let mut examination = self.examine_candidate(sources, candidate, built, depth)?;
        examination.choice = sources
            .has_several_files()
            .then(|| Choice::of(sources, candidate));
        Ok(examination)
    }

    fn build(
        &self,
        sources: &Sources,
        candidate: &Candidate,
    ) -> Result<Result<TestedProgram, BuildFailure>> {
        let language = self.problem.spec.manifest().languages.of(&candidate.name);
        let built = self.builder().build_candidate(sources, candidate)?;
        let widened = || Widened::of(&self.problem.spec, &self.secrets, sources, candidate);
        Ok(built.map(|program| {
            TestedProgram::new(program, start_of(language)).with_double(widened, &self.suite.tests)
        }))
    }

    /// Builds a `candidate`, and tries it on the samples.
    fn entry<'s>(
        &self,
        sources: &Sources,
        candidate: &'s Candidate,
        naming: Naming,
    ) -> Result<Entry<'s>> {
        let mut built = self.build(sources, candidate);
        let mut samples = SampleScore {
            is_attempt: true,
            ..SampleScore::default()
        };
        if let Ok(Ok(program)) = built {
            let program = program.prepared(self.problem, &[])?;
            samples = self.try_samples(&program)?;
            built = Ok(Ok(program));
        }
        let needs_stdin =
            !sources.is_function() && self.problem.spec.manifest().io.input == InputPlace::Stdin;
        samples.is_attempt &= candidate.reads_input || !needs_stdin || samples.passed > 0;
        Ok(Entry {
            candidate,
            naming,
            samples,
            built: Some(built),
            examined: None,
        })
    }

    fn try_samples(&self, program: &TestedProgram) -> Result<SampleScore> {
        let (protocol, examples) = (&self.problem.protocol, self.problem.examples()?);
        let has_samples = examples.iter().any(Test::is_sample);
        let samples = examples
            .iter()
            .filter(|own| !has_samples || own.is_sample());
        let mut samples = Vec::from_iter(samples.take(MAX_SAMPLES));
        if samples.is_empty() {
            samples.extend(self.suite.tests.first());
        }
        let mut score = SampleScore::default();
        for sample in &samples {
            let failure = match protocol.try_program(program, &sample.input, &sample.expected) {
                Ok(trial) => trial.failure,
                // What upsets the checker is no pass.
                Err(error) if error.kind() == ErrorKind::Spec => {
                    score.is_attempt = true;
                    continue;
                }
                Err(error) => return Err(error),
            };
            let Some(failure) = failure else {
                score.passed += 1;
                score.is_attempt = true;
                continue;
            };
            let has_crashed = matches!(failure.difference, Difference::Ending { .. });
            let has_made_file = matches!(&failure.file_fault, Some(FileFault::Missing { made }) if !made.is_empty());
            let has_spoken =
                !failure.actual.is_empty() || !failure.printed.is_empty() || has_made_file;
            score.is_attempt |= has_crashed || failure.is_dialogue || has_spoken;
            score.has_answered |= !has_crashed && !failure.actual.is_empty();
            if failure.is_dialogue || failure.verdict().is_past_limit() {
                break;
            }
            let printed = folded(&String::from_utf8_lossy(&failure.actual));
            let answer = String::from_utf8_lossy(&sample.expected.output);
            let mut words = answer.split_whitespace().take(MAX_WORDS);
            score.nearly_passed += usize::from(words.all(|word| printed.contains(&folded(word))));
        }
        score.passes_all = score.passed == samples.len();
        Ok(score)
    }

    /// Examines the first of the `entries`, and each other that could take its place. Drops the rest.
    fn examine_rivals(
        &self,
        sources: &Sources,
        entries: &mut Vec<Entry<'_>>,
        depth: Depth,
    ) -> Vec<Showing> {
        if entries[0].samples.is_attempt {
            entries.retain(|entry| entry.samples.is_attempt);
        } else {
            entries.truncate(1);
        }
        // A name that they all have, or that no other file competes with, says only what `main` says.
        let is_common = entries.len() > 1 && entries.iter().all(Entry::is_own_attempt);
        let is_alone = entries.len() == 1;
        for entry in entries.iter_mut() {
            if is_common || (is_alone && (Naming::Neutral..Naming::Own).contains(&entry.naming)) {
                entry.naming = Naming::Main;
            }
        }
        self.examine_entry(sources, &mut entries[0], depth);
        let first = self.showing(&entries[0]);
        let is_found =
            first.naming == Naming::Own || (first.passes_samples && first.shows_exercise());
        let mut is_first = true;
        entries.retain_mut(|entry| {
            let is_rival = entry.naming == Naming::Own
                || entry.samples.passes_all
                || (!is_found && entry.naming != Naming::Other);
            if std::mem::take(&mut is_first) || !is_rival {
                return entry.examined.is_some();
            }
            self.examine_entry(sources, entry, Depth::Verdict);
            // What upsets the checker is no answer to this exercise.
            let is_nonsense = |error: &Error| error.kind() == ErrorKind::Spec;
            entry.naming >= Naming::Main
                || entry.samples.passes_all
                || !matches!(&entry.examined, Some((Err(error), _)) if is_nonsense(error))
        });
        let mut showings = Vec::from_iter(entries.iter().map(|entry| self.showing(entry)));
        // A misnumbered file is its author's answer, if it is the only one and behaves like one.
        if is_alone && showings[0].naming == Naming::Other && showings[0].shows_exercise() {
            showings[0].naming = Naming::Main;
        }
        showings
    }

    /// Examines an `entry`, unless that is done.
    fn examine_entry(&self, sources: &Sources, entry: &mut Entry<'_>, depth: Depth) {
        if let Some(built) = entry.built.take() {
            let examine = |built| self.examine_candidate(sources, entry.candidate, built, depth);
            entry.examined = Some((built.and_then(examine), depth));
        }
    }

    /// Gives the examination of the `entry` that was chosen, to the `depth` that was asked for.
    fn finish(
        &self,
        sources: &Sources,
        entry: Entry<'_>,
        depth: Depth,
        doubt: Option<QuestionKind>,
        may_be_missing: bool,
    ) -> Result<Examination> {
        let mut examination = match entry.examined {
            Some((examination, reached)) if reached == depth => examination?,
            _ => self.examine_file(sources, entry.candidate, depth)?,
        };
        let is_unrelated = sources.candidates.len() > 1
            && entry.naming < Naming::Main
            && entry.samples.passed + entry.samples.nearly_passed == 0;
        let may_be_missing = may_be_missing
            && examination.verdict() != Verdict::Accepted
            && (entry.naming == Naming::Other || is_unrelated);
        if may_be_missing {
            // How another exercise's program fails here is no mistake that anyone made.
            examination.bug = Some(BugId::of("missing"));
        }
        let is_worth_naming = sources.has_several_files() || doubt.is_some() || may_be_missing;
        examination.choice = is_worth_naming.then(|| Choice {
            may_be_missing,
            doubt,
            ..Choice::of(sources, entry.candidate)
        });
        Ok(examination)
    }

    fn showing(&self, entry: &Entry<'_>) -> Showing {
        let examination = entry.examination();
        let passed = examination.map_or(0, Examination::passed);
        let answers = self.suite.answers();
        // With one answer to all, as an interactor may have, a constant shows nothing.
        let constant = answers.commonest_count % answers.tests.max(1);
        let beyond = passed.saturating_sub(constant) as f64;
        Showing {
            naming: entry.naming,
            passes_samples: entry.samples.passes_all,
            share: beyond / (answers.tests - constant).max(1) as f64,
            is_accepted: examination.is_some_and(|own| own.verdict() == Verdict::Accepted),
            is_settled: examination.is_some_and(|own| own.unsettled.is_empty()),
            has_run: examination.is_some_and(|own| !matches!(own.outcome, Outcome::NotBuilt(_))),
            points: examination.map_or(Number::ZERO, |own| own.score.points.clone()),
        }
    }
}

impl Choice {
    fn of(sources: &Sources, chosen: &Candidate) -> Self {
        let names = sources.candidates.iter().map(|own| own.name.clone());
        Self {
            file: chosen.name.clone(),
            passed_over: names.filter(|name| *name != chosen.name).collect(),
            may_be_missing: false,
            doubt: None,
        }
    }
}

impl Entry<'_> {
    fn is_own_attempt(&self) -> bool {
        self.naming == Naming::Own && self.samples.is_attempt
    }

    /// How likely it is to be the program, before any hidden test. More is better.
    fn rank(&self) -> impl Ord + use<> {
        let (samples, naming) = (self.samples, self.naming);
        // One that cannot be tried here might have done better than any that was.
        let is_untried = matches!(self.built, Some(Err(_)));
        let by_name = (
            samples.is_attempt,
            naming == Naming::Own,
            naming != Naming::Other,
        );
        let passed = (samples.passed, samples.nearly_passed);
        (by_name, passed, naming, is_untried, samples.has_answered)
    }

    fn examination(&self) -> Option<&Examination> {
        self.examined.as_ref()?.0.as_ref().ok()
    }
}

/// What is known of a file that has been examined.
struct Showing {
    naming: Naming,
    passes_samples: bool,
    /// The share that it passes of the tests that a constant answer fails.
    share: f64,
    is_accepted: bool,
    /// Whether none of its wordings is in question.
    is_settled: bool,
    /// Whether it could be built, and so has shown what it does.
    has_run: bool,
    points: Number,
}

impl Showing {
    /// Whether it passes every test. A wording that is not settled may answer another exercise, so it
    /// takes the name too.
    fn is_right(&self) -> bool {
        self.is_accepted && (self.is_settled || self.naming == Naming::Own)
    }

    /// Whether it does too well to be a program for another exercise.
    fn shows_exercise(&self) -> bool {
        let enough = match self.passes_samples {
            true => TELLING_SHARE_WITH_SAMPLES,
            false => TELLING_SHARE,
        };
        self.is_accepted || self.share > enough
    }
}

/// What the evidence leaves open.
struct Weighed {
    /// The positions of the files that may be meant: at least one, and the likeliest first.
    contenders: Vec<usize>,
    may_be_missing: bool,
    /// Whether the score depends on which is meant.
    is_in_doubt: bool,
}

/// Weighs the `files`, of which the likeliest is first.
fn weigh(files: &[Showing]) -> Weighed {
    let leads = |file: &Showing| file.passes_samples && file.shows_exercise();
    let is_ours = |file: &&Showing| file.naming != Naming::Other;
    let has_leader = files.iter().filter(is_ours).any(leads);
    let named = files.iter().find(|file| file.naming == Naming::Own);
    let may_be_meant = |file: &Showing| match (file.naming, named) {
        (Naming::Own, _) => true,
        // Against the names, only a right program or a much likelier one is worth a question.
        (_, Some(_)) if file.is_accepted => true,
        (Naming::Other, Some(_)) => false,
        (_, Some(named)) => leads(file) && file.share > TELLING_SHARE && file.points > named.points,
        (Naming::Other, None) => file.is_accepted || (leads(file) && !has_leader),
        (Naming::Main, None) if has_leader => file.passes_samples,
        (_, None) if has_leader => leads(file),
        (Naming::Neutral, None) => file.shows_exercise() || !file.has_run,
        (Naming::Main | Naming::Related, None) => true,
    };
    let is_found = |file: &Showing| file.naming >= Naming::Main || file.shows_exercise();
    let may_be_missing = !files.iter().filter(is_ours).any(is_found);
    let is_contender =
        |file: &Showing| may_be_meant(file) || (may_be_missing && file.points > Number::ZERO);
    let mut contenders = Vec::from_iter((0..files.len()).filter(|&own| is_contender(&files[own])));
    // A right program may have failed the samples, where there was less to learn its wording from.
    let is_right = |own: &usize| {
        let file = &files[*own];
        let is_allowed = file.naming == Naming::Own || (named.is_none() && is_ours(&file));
        file.is_right() && is_allowed
    };
    if let Some(right) = contenders.iter().copied().find(is_right) {
        contenders = vec![right];
    }
    if contenders.is_empty() {
        contenders.push(0);
    }
    let usual = match may_be_missing {
        true => &Number::ZERO,
        false => &files[contenders[0]].points,
    };
    Weighed {
        is_in_doubt: contenders.iter().any(|&own| files[own].points != *usual),
        contenders,
        may_be_missing,
    }
}
