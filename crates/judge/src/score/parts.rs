//! The default score: ordinary inputs are worth 6 tenths of the points, edge cases 3, and large inputs 1.
//!
//! The ordinary inputs say whether the idea is right. They pay only for the passes beyond those that
//! luck can get, and that same share scales the other two parts. Without it, a wrong idea would be paid
//! for the edge cases, many of which are so small that any idea is right on them.
//!
//! The search's tests are the other two parts. They favour what is rare, and change with the seed, so
//! they could not say how often a program is right. `search::ordinary` draws the tests that can.

use serde::{Deserialize, Serialize};
use support::error::Result;
use support::number::Number;

use super::size::{excess, opening};
use super::{Score, Tally, share_of, shortest, whole};
use crate::problem::Problem;
use crate::suite::{Suite, Test};
use crate::verdict::TestResult;

/// Of the ordinary tests that the best constant answer fails, so many fifths are put down to luck too.
/// A coin toss may beat a constant, and nonsense is often right: the first number of a short list is
/// its greatest, and a queue acts as a stack. A wrong idea that is right two times in three then gets
/// about 4 of 10, and a program that is right four times in five gets about 6.
const LUCKY_FIFTHS: usize = 2;
/// So many of those tests always count, so that one slip among a few golden cases does not cost all.
const LEAST_COUNTED: usize = 3;
/// A part is worth a tenth for each so many tests at most, so that no one edge case costs 3 of 10.
const TESTS_PER_TENTH: usize = 5;
/// The most that a program can get if it fails a test, in hundredths of the points.
const MOST_IF_FAILED: usize = 99;

/// A sort of test, which has its own share of the default score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    /// Inputs with nothing special about them.
    Ordinary,
    /// Boundaries, rare cases, and any other test that is neither ordinary nor large.
    Edge,
    /// Inputs that are long, or have large numbers.
    Large,
}

/// What a program earned in one part of the default score.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PartScore {
    /// The sort of its tests.
    pub part: Part,
    /// The number of its tests.
    pub tests: usize,
    /// The number of them that were passed.
    pub passed: usize,
    /// The number of passes that earn nothing, since luck can get so many.
    pub lucky: usize,
    /// The points that were earned, rounded down.
    pub points: Number,
    /// The points of a right program.
    pub maximum: Number,
}

impl PartScore {
    /// The passes that count, and the most that could.
    pub fn share(&self) -> [usize; 2] {
        [self.passed, self.tests].map(|count| count.saturating_sub(self.lucky))
    }
}

/// The parts of one suite.
#[derive(Clone)]
pub struct Parts {
    /// The part of each test.
    parts: Vec<Part>,
    /// The number of ordinary tests that luck can pass.
    lucky: usize,
}

impl Parts {
    pub(super) fn new(problem: &Problem, suite: &Suite) -> Result<Self> {
        let tests = &suite.tests;
        let excess_of =
            |test: &Test| Ok(excess(&opening(test)?, test.length, &test.expected.output));
        let excesses: Vec<usize> = tests.iter().map(excess_of).collect::<Result<_>>()?;
        // What an interactor is given says nothing of what a program should say.
        let has_answers = !problem.protocol.is_interactive();
        let commonest = |positions: &[usize]| {
            let answers = positions
                .iter()
                .map(|&test| &tests[test].expected.output[..]);
            if has_answers {
                Tally::of(answers).commonest
            } else {
                1
            }
        };
        let mut ordinary = suite.ordinary.clone();
        if ordinary.is_empty() {
            ordinary = smaller(&excesses);
        }
        // A constant answer must not be all that they ask for.
        if commonest(&ordinary) == ordinary.len() {
            ordinary = (0..tests.len()).collect();
        }
        let unless_ordinary = |&excess: &usize| if excess > 0 { Part::Large } else { Part::Edge };
        let mut parts: Vec<Part> = excesses.iter().map(unless_ordinary).collect();
        for &position in &ordinary {
            parts[position] = Part::Ordinary;
        }
        let lucky = lucky(commonest(&ordinary), ordinary.len());
        Ok(Self { parts, lucky })
    }

    /// Whether the test at this `position` is ordinary.
    pub(super) fn is_ordinary(&self, position: usize) -> bool {
        self.parts[position] == Part::Ordinary
    }

    pub(super) fn score(&self, maximum: &Number, results: &[TestResult]) -> Score {
        let mut parts: Vec<PartScore> = Vec::new();
        for (part, tenths) in self.tenths() {
            let own = results.iter().zip(&self.parts);
            let own = own.filter(|&(_, &own)| own == part);
            let mut score = PartScore {
                part,
                tests: own.clone().count(),
                passed: own.filter(|(result, _)| result.is_passed()).count(),
                lucky: if parts.is_empty() { self.lucky } else { 0 },
                points: Number::ZERO,
                maximum: shortest(maximum * &Number::scaled(tenths, 1)),
            };
            let ([earned, all], scale) = (score.share(), parts.first().map(PartScore::share));
            let [times, over] = scale.unwrap_or([1, 1]);
            score.points = share_of(&score.maximum, &whole(earned * times), &whole(all * over));
            parts.push(score);
        }
        let mut points = shortest(parts.iter().map(|part| &part.points).sum());
        if !results.iter().all(|result| result.is_passed()) {
            points = points.min(share_of(maximum, &whole(MOST_IF_FAILED), &whole(100)));
        }
        Score {
            parts,
            ..Score::plain(points, maximum.clone())
        }
    }

    /// The parts that have tests, and what each is worth. The ordinary one takes what is left.
    fn tenths(&self) -> Vec<(Part, usize)> {
        let worth = |(part, most): (Part, usize)| {
            let tests = self.parts.iter().filter(|&&own| own == part).count();
            (tests > 0).then(|| (part, tests.div_ceil(TESTS_PER_TENTH).min(most)))
        };
        let mut tenths = Vec::from_iter(
            [(Part::Edge, 3), (Part::Large, 1)]
                .into_iter()
                .flat_map(worth),
        );
        let others: usize = tenths.iter().map(|(_, own)| own).sum();
        tenths.insert(0, (Part::Ordinary, 10 - others));
        tenths
    }
}

/// The positions of the tests that stand in for ordinary ones, by their `excesses`: those that are not
/// large, and at least the smaller half of all.
pub(crate) fn smaller(excesses: &[usize]) -> Vec<usize> {
    let mut sorted = excesses.to_vec();
    sorted.sort_unstable();
    let median = sorted.get(sorted.len().saturating_sub(1) / 2);
    let positions = 0..excesses.len();
    Vec::from_iter(positions.filter(|&position| Some(&excesses[position]) <= median))
}

/// How many of so many `tests` a program can pass by luck, if one answer is right for the `commonest`
/// of them.
///
/// Luck is reckoned from half of the tests at most. A coin toss gains nothing from lopsided answers,
/// and the few tests with a rarer answer are all that sets a nearly right program above a constant.
fn lucky(commonest: usize, tests: usize) -> usize {
    // That answer is the right program.
    if commonest == tests {
        return 0;
    }
    let guessed = commonest.min(tests.div_ceil(2));
    let lucky = guessed + (tests - guessed) * LUCKY_FIFTHS / 5;
    lucky
        .min(tests.saturating_sub(LEAST_COUNTED))
        .max(commonest)
}
