//! Which of the files that a student handed in is the program. Only the samples have a say, and
//! never the hidden tests.

use std::cmp::Reverse;
use std::path::PathBuf;

use run::{BuildFailure, Builder, Candidate, Ending, Program, Sources};
use support::error::Result;
use support::files;

use super::answers::Judge;
use super::examples;
use super::lenient::Decoration;
use super::test::{Test, TestName};
use super::trial;

const MAX_SAMPLES: usize = 5;

/// What was taken, of several files.
#[derive(Clone)]
pub struct Choice {
    pub file: PathBuf,
    /// The others that could have been started.
    pub passed_over: Vec<PathBuf>,
    /// Whether one of those passes the samples as well.
    pub is_tied: bool,
}

pub(super) struct Chosen<'s> {
    pub candidate: &'s Candidate,
    pub built: Result<Program, BuildFailure>,
    /// `None` if there is only one file.
    pub choice: Option<Choice>,
}

/// How a candidate did. More is better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Showing {
    passed: usize,
    /// With an output that is right but for its prompts or spelling.
    nearly_passed: usize,
    /// Whether it reads, and does not end in silence as a module or a unit test does.
    is_attempt: bool,
}

pub(super) fn choose<'s>(
    judge: &Judge<'_>,
    builder: Builder<'_>,
    sources: &'s Sources,
) -> Result<Chosen<'s>> {
    let mut tried = Vec::new();
    for candidate in &sources.candidates {
        let built = builder.build_candidate(sources, candidate);
        let showing = match &built {
            Ok(Ok(program)) if sources.candidates.len() > 1 => show(judge, program, candidate)?,
            _ => Showing {
                is_attempt: candidate.reads_input,
                ..Showing::default()
            },
        };
        tried.push((showing, candidate, built));
    }
    // The sort keeps the likelier of two that did alike in front.
    tried.sort_by_key(|&(showing, ..)| Reverse(showing));
    let (best, candidate, built) = tried.remove(0);
    let choice = sources.has_several_files().then(|| Choice {
        file: candidate.name.clone(),
        passed_over: tried
            .iter()
            .map(|(_, other, _)| other.name.clone())
            .collect(),
        is_tied: best.nearly_passed > 0 && tried.iter().any(|&(showing, ..)| showing == best),
    });
    Ok(Chosen {
        candidate,
        built: built?,
        choice,
    })
}

fn show(judge: &Judge<'_>, program: &Program, candidate: &Candidate) -> Result<Showing> {
    let examples = examples::tests(judge)?;
    let is_sample = |test: &&Test| matches!(test.name, TestName::File(_));
    let has_samples = examples.iter().any(|test| is_sample(&test));
    let samples = examples
        .iter()
        .filter(|test| !has_samples || is_sample(test));
    let decoration = Decoration::unknown(examples::vocabulary(judge, examples));

    let mut showing = Showing::default();
    for test in samples.take(MAX_SAMPLES) {
        if let Some(interactor) = &judge.spec.interactor {
            let failure = trial::interact(judge, interactor, program, &test.input, &test.expected);
            showing.is_attempt |= candidate.reads_input;
            if !matches!(failure, Ok(None)) {
                break;
            }
            showing.passed += 1;
            showing.nearly_passed += 1;
            continue;
        }
        let run = program.run(Some(&test.input), &[])?;
        let is_silent = run.stdout.is_empty() && run.ending == Ending::Exit(0);
        showing.is_attempt |= candidate.reads_input && !is_silent;
        if !matches!(run.ending, Ending::Exit(_) | Ending::Signal(_)) {
            break;
        }
        // What upsets the checker is no pass.
        let is_right = matches!(
            judge.check(&test.input, &test.expected, &run.stdout),
            Ok(None)
        );
        let input = files::read(&test.input)?;
        let sample = test.expected.beside(&input, &run.stdout);
        let is_near = decoration
            .compare(&judge.spec.manifest().output, &sample)
            .is_none();
        showing.passed += usize::from(is_right);
        showing.nearly_passed += usize::from(is_right || is_near);
    }
    Ok(showing)
}
