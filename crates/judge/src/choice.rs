//! Which of the files that a student handed in is the program. Only the samples have a say, and
//! never the hidden tests.

use std::cmp::Reverse;
use std::path::PathBuf;

use run::{BuildFailure, Builder, Candidate, Sources};
use support::error::{ErrorKind, Result};

use crate::lenient::Decoration;
use crate::problem::Problem;
use crate::protocol::TestedProgram;
use crate::search::start_of;
use crate::suite::Test;
use crate::verdict::Difference;

const MAX_SAMPLES: usize = 5;

/// The file that was judged, of several that a student handed in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice {
    /// The file that was started, by its path inside the student's work.
    pub file: PathBuf,
    /// The other files that could have been started.
    pub passed_over: Vec<PathBuf>,
    /// Whether one of those does as well on the samples.
    pub is_tied: bool,
}

pub(crate) struct Chosen<'s> {
    pub candidate: &'s Candidate,
    pub built: Result<TestedProgram, BuildFailure>,
    /// This is `None` if there is only one file.
    pub choice: Option<Choice>,
}

/// How a candidate did on the samples. More is better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct SampleScore {
    passed: usize,
    /// How many outputs were right, or right but for their prompts or spelling.
    nearly_passed: usize,
    /// Whether it reads, and does not end in silence as a module or a unit test does.
    is_attempt: bool,
}

pub(crate) fn choose<'s>(
    problem: &Problem,
    builder: Builder<'_>,
    sources: &'s Sources,
) -> Result<Chosen<'s>> {
    let mut tried = Vec::new();
    for candidate in &sources.candidates {
        let language = problem.spec.manifest().languages.of(&candidate.name);
        let tested = |program| TestedProgram::new(program, start_of(language));
        // A candidate that cannot be built here matters only if it is chosen.
        let built = builder.build_candidate(sources, candidate);
        let built = built.map(|built| built.map(tested));
        let mut score = SampleScore {
            is_attempt: true,
            ..SampleScore::default()
        };
        if let (Ok(Ok(program)), 2..) = (&built, sources.candidates.len()) {
            score = try_samples(problem, program)?;
        }
        score.is_attempt &= candidate.reads_input;
        tried.push((score, candidate, built));
    }
    // A build that was cancelled must not lose to one that was finished.
    problem.options.cancel.check()?;
    // The sort keeps the likelier of two that did alike in front.
    tried.sort_by_key(|&(score, ..)| Reverse(score));
    let (best, candidate, built) = tried.remove(0);
    let choice = sources.has_several_files().then(|| Choice {
        file: candidate.name.clone(),
        passed_over: Vec::from_iter(tried.iter().map(|(_, other, _)| other.name.clone())),
        is_tied: best.nearly_passed > 0 && tried.iter().any(|&(score, ..)| score == best),
    });
    Ok(Chosen {
        candidate,
        built: built?,
        choice,
    })
}

fn try_samples(problem: &Problem, program: &TestedProgram) -> Result<SampleScore> {
    let (protocol, examples) = (&problem.protocol, problem.examples()?);
    let has_samples = examples.iter().any(Test::is_sample);
    let samples = examples
        .iter()
        .filter(|test| !has_samples || test.is_sample());
    let decoration = Decoration::unknown(problem.vocabulary(examples));

    let mut score = SampleScore::default();
    for sample in samples.take(MAX_SAMPLES) {
        let (input, expected) = (&sample.input, &sample.expected);
        let failure = match protocol.try_program(program, input, expected) {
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
            score.nearly_passed += 1;
            score.is_attempt = true;
            continue;
        };
        let has_crashed = matches!(failure.difference, Difference::Ending { .. });
        score.is_attempt |= has_crashed || failure.is_dialogue || !failure.actual.is_empty();
        if failure.is_dialogue || failure.verdict().is_past_limit() {
            break;
        }
        let difference =
            protocol.compare_leniently(&decoration, input, expected, &failure.actual)?;
        score.nearly_passed += usize::from(difference.is_none());
    }
    Ok(score)
}
