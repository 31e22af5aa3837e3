//! Signs, in how a class did, that the spec is at fault and the students are not.
//!
//! Students who fail alike have usually made one mistake. So a group raises a [`Doubt`] only if at
//! least three of its programs were written apart, and one of these holds:
//!
//! - They are right but for a matter of form that one key would forgive.
//! - They are right but for one `edge` of the input, such as `n` = 1, which no sample shows.
//! - They give the same answers, far outnumber those who give the solution's, make none of the
//!   well-known slips, and nothing else in the spec bears the solution out.
//!
//! The solution is the likelier culprit only where hardly anyone agrees with it. Where the class is
//! split, both readings are probably in the statement.

mod edge;
mod wording;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use run::{OwnCode, source_text};
use support::error::Result;
use support::files;

use self::edge::{Contents, Edge};
use crate::calls::is_class;
use crate::examination::{Counterexample, Examination};
use crate::golden::Golden;
use crate::problem::Problem;
use crate::submissions;
use crate::suite::{Test, TestName};
use crate::verdict::{TestResult, Verdict};
use crate::why::{Gist, Slip};

/// The least number of independent programs that makes a sign.
const MANY: usize = 3;
/// A split counts if at least one in this many of the otherwise right programs is on the other side.
const SPLIT: usize = 5;
/// The solution is blamed if over this many programs are against it for each one that is for it.
const OUTNUMBERED: usize = 4;
/// Failures lie in an edge by chance no more often than this.
const CHANCE: f64 = 0.02;

/// A group of students who may be right, although they fail.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Doubt {
    /// The positions of those students in the class.
    pub students: Vec<usize>,
    /// What is the likelier to be at fault.
    pub suspect: Suspect,
    /// The smallest input found on which they part from the solution.
    pub input: Vec<u8>,
    /// The solution's answer to it.
    pub expected: Vec<u8>,
    /// The commonest of their answers to it, unless they do not end well there.
    pub answer: Option<Vec<u8>>,
    /// Whether they all give the same answers.
    pub is_agreed: bool,
    /// How many independent programs side with the solution.
    pub supporters: usize,
    /// What all their failures have in common, if that is known.
    pattern: Option<Pattern>,
}

/// The part of an exercise that a [`Doubt`] falls on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suspect {
    /// The solution seems to be wrong.
    Solution,
    /// A golden case's answer seems to be wrong, in a spec that has no solution.
    SavedAnswer,
    /// The statement seems to allow what the tests do not.
    Statement,
}

/// A sort of failure that one key would do away with.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Pattern {
    Case,
    Spacing,
    Prompts,
    Labels,
    LastDigit,
    Close,
    Order,
    /// They run out of time in the language with this key.
    Slow(String),
    Edge(Edge),
}

/// A program that was built, by its student's position in the class.
#[derive(Clone, Copy)]
struct Witness<'a> {
    position: usize,
    examination: &'a Examination,
}

/// Finds the doubts that a class raises. It has an examination, or `None`, for each student.
pub(crate) fn find(
    problem: &Problem,
    tests: &[Test],
    class: &[Option<&Examination>],
) -> Result<Vec<Doubt>> {
    let witness = |(position, examination): (usize, &Option<_>)| {
        examination.map(|examination| Witness {
            position,
            examination,
        })
    };
    let everyone = Vec::from_iter(class.iter().enumerate().filter_map(witness));
    let mut failing = everyone.clone();
    failing.retain(|own| {
        own.examination
            .counterexample()
            .is_some_and(|found| found.luck.is_none())
    });
    if independent(&failing) < MANY {
        return Ok(Vec::new());
    }
    let hearing = Hearing {
        problem,
        tests,
        everyone,
        confirmed: confirmed_tests(problem, tests)?,
    };
    let mut doubts = hearing.on_form(&mut failing);
    doubts.extend(hearing.on_edges(&mut failing)?);
    doubts.extend(hearing.on_answers(&failing));
    doubts.sort_by_key(|doubt| Reverse(doubt.students.len()));
    Ok(doubts)
}

struct Hearing<'a> {
    problem: &'a Problem,
    tests: &'a [Test],
    everyone: Vec<Witness<'a>>,
    /// Whether something besides the solution gives each test's answer.
    confirmed: Vec<bool>,
}

impl<'a> Hearing<'a> {
    /// Takes from the `failing` those who fail only for a matter of form, or of speed.
    fn on_form(&self, failing: &mut Vec<Witness<'a>>) -> Vec<Doubt> {
        let mut groups: BTreeMap<Pattern, Vec<Witness<'a>>> = BTreeMap::new();
        failing.retain(|&own| {
            let pattern = self.form_of(own.examination);
            pattern
                .map(|pattern| groups.entry(pattern).or_default().push(own))
                .is_none()
        });
        groups.retain(|pattern, group| match pattern {
            // The order may be the exercise.
            Pattern::Order => {
                !self.fail_sample(group) && independent(group) >= self.supporters(group).max(MANY)
            }
            _ => self.is_split(group),
        });
        let doubt = |(pattern, group): (Pattern, Vec<_>)| {
            self.doubt(&group, Suspect::Statement, Some(pattern))
        };
        groups.into_iter().map(doubt).collect()
    }

    fn form_of(&self, examination: &Examination) -> Option<Pattern> {
        let only = |slips: &[Slip]| {
            let mut replies = examination.replies.iter();
            replies.all(|reply| reply.slip.is_some_and(|slip| slips.contains(&slip)))
        };
        // Where case or layout is the exercise, a program does not pass leniently.
        let is_lenient = examination.passes_leniently;
        Some(match () {
            () if examination.verdict() == Verdict::TimeLimit => {
                return self.slowness_of(examination);
            }
            () if examination.passes_without_prompts => Pattern::Prompts,
            () if is_lenient && only(&[Slip::Spacing]) => Pattern::Spacing,
            () if is_lenient && only(&[Slip::Case]) => Pattern::Case,
            () if is_lenient => Pattern::Labels,
            () if only(&[Slip::LastDigit]) => Pattern::LastDigit,
            () if only(&[Slip::LastDigit, Slip::Close]) => Pattern::Close,
            () if only(&[Slip::Order]) => Pattern::Order,
            () => return None,
        })
    }

    /// A language is to blame for being slow only if nobody is fast enough in it.
    fn slowness_of(&self, examination: &Examination) -> Option<Pattern> {
        let key_of = |own: &Examination| Some(own.code.language.as_ref()?.key.clone());
        let language = examination
            .code
            .language
            .as_ref()
            .filter(|own| !own.is_like_c())?;
        let solution = self
            .problem
            .spec
            .solution_program()
            .and_then(|own| own.language());
        let is_fast = |own: &Witness<'_>| {
            own.examination.verdict() == Verdict::Accepted
                && key_of(own.examination) == key_of(examination)
        };
        let is_only_slow = |result: &TestResult| !matches!(result, TestResult::Ran(verdict) if ![Verdict::Accepted, Verdict::TimeLimit].contains(verdict));
        // The tests go from small to large, so a program that hangs fails an early one.
        let is_late = examination
            .results
            .iter()
            .take(self.tests.len() / 2)
            .all(|own| own.is_passed());
        let is_slow = is_late && examination.results.iter().all(is_only_slow);
        let has_excuse = solution.is_none_or(|own| own.key != language.key)
            && !self.everyone.iter().any(is_fast);
        (is_slow && has_excuse).then(|| Pattern::Slow(language.key.clone()))
    }

    /// Takes from the `failing` the groups that fail only in one edge.
    fn on_edges(&self, failing: &mut Vec<Witness<'a>>) -> Result<Vec<Doubt>> {
        let mut candidates = failing.clone();
        candidates.retain(|own| !is_broad(own.examination) && !self.fail_sample(&[*own]));
        // In a long run of calls some values are always equal, or least.
        if independent(&candidates) < MANY || is_class(&self.problem.spec) {
            return Ok(Vec::new());
        }
        let read = |input: &[u8]| Contents::of(&self.problem.spec, input);
        let inputs = self
            .tests
            .iter()
            .map(|test| Ok(read(&files::read(&test.input)?)));
        let inputs: Vec<Option<Contents>> = inputs.collect::<Result<_>>()?;
        let smallest = Vec::from_iter(
            candidates
                .iter()
                .map(|own| read(&own.found().input.bytes())),
        );
        let mut groups = Vec::new();
        for (edge, holds) in edge::edges(&Vec::from_iter(inputs.iter().flatten())) {
            let inside = Vec::from_iter(inputs.iter().map(|input| input.as_ref().map(&holds)));
            let fits = |(own, smallest): &(&Witness<'a>, &Option<Contents>)| {
                smallest.as_ref().is_some_and(&holds) && self.fails_only_inside(**own, &inside)
            };
            let group = candidates.iter().zip(&smallest).filter(fits);
            groups.push((edge, Vec::from_iter(group.map(|(own, _)| *own))));
        }
        groups.sort_by_key(|(_, group)| Reverse(group.len()));
        let mut doubts = Vec::new();
        for (edge, mut group) in groups {
            group.retain(|own| failing.iter().any(|other| other.position == own.position));
            if !self.is_split(&group) || (edge.is_common_trap() && !self.outnumber(&group)) {
                continue;
            }
            failing.retain(|own| group.iter().all(|other| other.position != own.position));
            let is_against = agree(&group) && self.outnumber(&group) && !self.is_confirmed(&group);
            let suspect = if is_against {
                self.answerer()
            } else {
                Suspect::Statement
            };
            doubts.push(self.doubt(&group, suspect, Some(Pattern::Edge(edge))));
        }
        Ok(doubts)
    }

    /// Whether a program fails only tests that are `inside` an edge, and not by chance.
    fn fails_only_inside(&self, witness: Witness<'_>, inside: &[Option<bool>]) -> bool {
        let count = |wanted| inside.iter().filter(|own| **own == Some(wanted)).count();
        let failed = Vec::from_iter(witness.failed_tests().filter_map(|test| inside[test]));
        let share = count(true) as f64 / (count(true) + count(false)) as f64;
        let is_telling = share.powi(failed.len() as i32) <= CHANCE
            || (share <= 0.5 && failed.len() == count(true));
        // All long inputs may have equal values, and it may be their length that matters.
        let length = witness.found().input.length;
        let is_control = |(test, inside): &(&Test, &Option<bool>)| {
            **inside == Some(false) && test.length >= length
        };
        let controls = self.tests.iter().zip(inside).filter(is_control).count();
        !failed.contains(&false) && is_telling && controls >= MANY
    }

    /// Finds the groups among the `failing` that agree on other answers than the solution's.
    fn on_answers(&self, failing: &[Witness<'a>]) -> Vec<Doubt> {
        let mut groups: BTreeMap<_, Vec<Witness<'a>>> = BTreeMap::new();
        for &own in failing {
            groups.entry(own.answers()).or_default().push(own);
        }
        let doubt = |group: &Vec<Witness<'a>>| {
            let (against, supporters) = (independent(group), self.supporters(group));
            let example = group[0].examination;
            let mostly = |slip| {
                let alike = example
                    .replies
                    .iter()
                    .filter(|reply| reply.slip == Some(slip));
                2 * alike.count() >= example.replies.len()
            };
            let is_common_bug = mostly(Slip::Whole)
                || mostly(Slip::Overflow)
                || (mostly(Slip::OffByOne) && supporters > 0);
            // Constant answers agree with each other, and a wrong idea is shared by many.
            let values = BTreeSet::from_iter(group[0].answers().into_iter().map(|(_, gist)| gist));
            let is_wrong_idea = is_broad(example) && (supporters > 0 || values.len() < MANY);
            let is_majority = against >= MANY && against > 2 * supporters;
            let is_heard = is_majority
                && agree(group)
                && !is_common_bug
                && !is_wrong_idea
                && !self.is_confirmed(group);
            let suspect = if self.outnumber(group) {
                self.answerer()
            } else {
                Suspect::Statement
            };
            is_heard.then(|| self.doubt(group, suspect, None))
        };
        groups.values().filter_map(doubt).collect()
    }

    fn answerer(&self) -> Suspect {
        match self.problem.can_solve() {
            true => Suspect::Solution,
            false => Suspect::SavedAnswer,
        }
    }

    /// How many independent programs pass most of the tests that the first of a `group` fails, and
    /// are mostly right besides.
    fn supporters(&self, group: &[Witness<'_>]) -> usize {
        let failed = Vec::from_iter(group.iter().take(1).flat_map(|own| own.failed_tests()));
        let mut supporters = self.everyone.clone();
        supporters.retain(|own| {
            let passed = failed
                .iter()
                .filter(|&&test| own.examination.results[test].is_passed());
            2 * passed.count() > failed.len() && !is_broad(own.examination)
        });
        independent(&supporters)
    }

    fn is_split(&self, group: &[Witness<'_>]) -> bool {
        let size = independent(group);
        size >= MANY && SPLIT * size >= size + self.supporters(group)
    }

    fn outnumber(&self, group: &[Witness<'_>]) -> bool {
        independent(group) > OUTNUMBERED * self.supporters(group)
    }

    fn fail_sample(&self, group: &[Witness<'_>]) -> bool {
        let mut failed = group.iter().flat_map(|own| own.failed_tests());
        failed.any(|test| self.tests[test].is_sample())
    }

    fn is_confirmed(&self, group: &[Witness<'_>]) -> bool {
        let mut failed = group.iter().flat_map(|own| own.failed_tests());
        failed.any(|test| self.confirmed[test])
    }

    /// Shows a `group` by its commonest counterexample, and among those by the plainest.
    fn doubt(&self, group: &[Witness<'_>], suspect: Suspect, pattern: Option<Pattern>) -> Doubt {
        let mut counts = BTreeMap::new();
        for own in group {
            *counts.entry(own.examination.bug_id()).or_insert(0) += 1;
        }
        let rank = |own: &&Witness<'_>| {
            let (found, count) = (own.found(), counts[&own.examination.bug_id()]);
            (
                found.gist == Gist::Nothing,
                found.input.length,
                Reverse(count),
                found.actual.length,
            )
        };
        let found = group
            .iter()
            .min_by_key(rank)
            .expect("a group has members")
            .found();
        let has_answered = matches!(
            found.difference.verdict(),
            Verdict::WrongAnswer | Verdict::PresentationError
        );
        Doubt {
            students: group.iter().map(|own| own.position).collect(),
            suspect,
            input: found.input.bytes().into_owned(),
            expected: found.expected.bytes().into_owned(),
            answer: has_answered.then(|| found.actual.bytes().into_owned()),
            is_agreed: agree(group),
            supporters: self.supporters(group),
            pattern,
        }
    }
}

impl<'a> Witness<'a> {
    fn found(self) -> &'a Counterexample {
        self.examination
            .counterexample()
            .expect("only failing programs are grouped")
    }

    fn failed_tests(self) -> impl Iterator<Item = usize> {
        self.examination.replies.iter().map(|reply| reply.test)
    }

    /// Its wrong answers. Everyone has sentences of their own, so any wrong one counts as the same.
    fn answers(self) -> Vec<(usize, Gist)> {
        let answer = |reply: &crate::why::Reply| match reply.gist {
            Gist::Sentence(_) => (reply.test, Gist::Sentence(0)),
            gist => (reply.test, gist),
        };
        self.examination.replies.iter().map(answer).collect()
    }
}

/// Counts a `group`, with all the copies of one program as one.
fn independent(group: &[Witness<'_>]) -> usize {
    let outline = |own: &Witness<'_>| {
        own.examination
            .code
            .outline
            .ok_or(std::ptr::from_ref(own.examination))
    };
    BTreeSet::from_iter(group.iter().map(outline)).len()
}

/// Whether all of a `group` give an answer wherever they fail, and the same one.
fn agree(group: &[Witness<'_>]) -> bool {
    let answers = group[0].answers();
    answers.iter().all(|&(_, gist)| gist != Gist::Nothing)
        && group.iter().all(|own| own.answers() == answers)
}

fn is_broad(examination: &Examination) -> bool {
    crate::bug::fails_broadly(&examination.results)
}

/// Says of each of the `tests` whether an answer that a person wrote, or another right program,
/// bears the solution out. `--save` writes the solution's own answers, so those do not.
fn confirmed_tests(problem: &Problem, tests: &[Test]) -> Result<Vec<bool>> {
    let languages = &problem.spec.manifest().languages;
    let outline = |path: &Path| OwnCode::lone(languages.of(path), path, &source_text(path)).outline;
    let solution = problem
        .spec
        .solution_program()
        .map(|own| outline(&own.file.path));
    let accepted = submissions::accepted(&problem.spec);
    let has_second = accepted.iter().any(|path| Some(outline(path)) != solution);
    let mut written = Golden::all(&problem.spec)?;
    written.retain(|case| {
        case.answer.is_some() && !files::name_of(&case.path).starts_with("counterexample-")
    });
    let is_confirmed = |test: &Test| match &test.name {
        _ if has_second || problem.has_built_in_solver() => true,
        TestName::File(path) => {
            problem.can_solve() && written.iter().any(|case| case.path == *path)
        }
        _ => false,
    };
    Ok(tests.iter().map(is_confirmed).collect())
}
