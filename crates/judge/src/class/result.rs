//! One student's result: what the tests found, what is left to ask, and what the teacher decided.
//!
//! Whatever gives out a verdict or a score takes it from [`StudentResult::standing`] and
//! [`StudentResult::score`], so that no output can show a score that is in doubt or was overruled.

use std::sync::Arc;

use support::error::Error;
use support::lang::Lang;
use support::number::Number;

use super::Student;
use super::decisions::Decision;
use crate::bug::BugId;
use crate::examination::Examination;
use crate::question::Question;
use crate::verdict::Verdict;

/// The decimal places of a score that has been scaled.
const PLACES: u32 = 2;

support::phrases! {
    pub trait StandingPhrases;
    needs_review() => "needs-review", "aguarda revisão";
    reviewed() => "reviewed", "revisado";
    seems_missing() =>
        "no file seems to be for this exercise", "nenhum arquivo parece ser deste exercício";
    score_is_teachers() => "Your teacher set this score.", "Esta nota foi dada por quem dá a disciplina.";
    teachers_comment() => "Your teacher's comment", "Comentário de quem dá a disciplina";
}

/// How one student did. It serialises as a line of `gabarito judge --format json`.
#[derive(Debug)]
#[non_exhaustive]
pub struct StudentResult {
    /// Whose result it is.
    pub student: Student,
    /// How the program did, or why that is not known. Identical programs share one examination.
    /// Beside a question it is only provisional.
    pub examination: Result<Arc<Examination>, NotJudged>,
    /// What only a person can settle, whether or not the teacher has done so.
    pub question: Option<Question>,
    /// What the teacher's decisions say of this student.
    pub decision: Decision,
    /// The points of a right program.
    pub maximum: Number,
    /// The question or bug whose row chose the file. The examination of that file no longer shows it.
    pub(super) chosen_by: Option<BugId>,
}

/// Why a student has no verdict and no score. It is never the student's fault.
#[derive(Debug)]
pub enum NotJudged {
    /// The session was cancelled first.
    Interrupted,
    /// This error came up, in the spec or on this machine.
    Trouble(Error),
}

/// What stands in a student's `verdict` column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// The tests gave this verdict. The teacher may still have set another score.
    Judged(Verdict),
    /// The tests could give no verdict, and the teacher gave the score.
    Reviewed,
    /// A question is open, so there is no score.
    NeedsReview,
    /// The program could not be judged, so there is no score.
    NotJudged,
}

impl Standing {
    /// The name that JSON and CSV use, such as `needs-review`. Scripts depend on it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Judged(verdict) => verdict.name(),
            Self::Reviewed => "reviewed",
            Self::NeedsReview => sheets::sheet::NEEDS_REVIEW,
            Self::NotJudged => sheets::sheet::NOT_JUDGED,
        }
    }

    /// Words it for a student.
    pub fn describe(self, lang: Lang) -> String {
        match self {
            Self::Judged(verdict) => verdict.describe(lang),
            Self::Reviewed => lang.reviewed(),
            Self::NeedsReview => lang.needs_review(),
            Self::NotJudged => lang.not_judged(),
        }
    }
}

/// The score that a student is given.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FinalScore {
    /// The student's points.
    pub points: Number,
    /// The points of a right program.
    pub maximum: Number,
    /// Whether a decision set it, and not the tests.
    pub is_teachers: bool,
}

impl FinalScore {
    /// Who gave it, as JSON and CSV say: `tests` or `teacher`.
    pub fn giver(&self) -> &'static str {
        if self.is_teachers { "teacher" } else { "tests" }
    }

    /// Returns the points as the same share of another `maximum`, rounded down.
    pub fn scaled_to(&self, maximum: &Number) -> Number {
        let scaled = match self.points.divide(&self.maximum) {
            _ if self.points == self.maximum => maximum.clone(),
            share => (maximum * &share.unwrap_or(Number::ZERO)).floor(PLACES),
        };
        without_last_zeros(scaled)
    }
}

pub(super) fn without_last_zeros(number: Number) -> Number {
    let places = number.places().unwrap_or(PLACES);
    Number::parse(&number.with_places(places)).unwrap_or(number)
}

impl StudentResult {
    /// The verdict, or what stands in its place.
    pub fn standing(&self) -> Standing {
        let given = self.decision.points.as_ref();
        let is_settled =
            |question: &Question| given.is_some_and(|own| question.is_confirmed_by(own));
        match &self.examination {
            Ok(examination) if self.question.as_ref().is_none_or(is_settled) => {
                Standing::Judged(examination.verdict())
            }
            Err(NotJudged::Interrupted) => Standing::NotJudged,
            _ if given.is_some() => Standing::Reviewed,
            Ok(_) => Standing::NeedsReview,
            Err(NotJudged::Trouble(_)) => Standing::NotJudged,
        }
    }

    /// The score to give out, after any decision.
    pub fn score(&self) -> Option<FinalScore> {
        let given = self.decision.points.as_ref();
        let points = match self.standing() {
            Standing::NeedsReview | Standing::NotJudged => None,
            _ => given.or(self.examined().map(|own| &own.score.points)),
        };
        Some(FinalScore {
            points: points?.clone(),
            maximum: self.maximum.clone(),
            is_teachers: given.is_some(),
        })
    }

    /// The examination, if its verdict stands.
    pub fn examined(&self) -> Option<&Examination> {
        self.verdict().and(self.provisional())
    }

    /// The examination, even if a question hangs on it.
    pub fn provisional(&self) -> Option<&Examination> {
        self.examination.as_deref().ok()
    }

    /// The question, unless there is none or the teacher has answered it.
    pub fn open_question(&self) -> Option<&Question> {
        let is_open = self.standing() == Standing::NeedsReview;
        self.question.as_ref().filter(|_| is_open)
    }

    /// The verdict of the tests, if it stands.
    pub fn verdict(&self) -> Option<Verdict> {
        match self.standing() {
            Standing::Judged(verdict) => Some(verdict),
            _ => None,
        }
    }

    /// The id by which one decision reaches all who share this student's bug or question.
    pub fn bug_id(&self) -> Option<&BugId> {
        let asked = self.question.as_ref().map(|question| &question.id);
        self.examined().and_then(Examination::bug_id).or(asked)
    }

    /// Says in English why the program was not accepted or not judged, or asks its question.
    pub fn message(&self) -> Option<String> {
        match (&self.examination, &self.question) {
            (Ok(_), Some(question)) if self.verdict().is_none() => {
                Some(question.describe(Lang::En))
            }
            (Ok(examination), _) => examination.message(Lang::En),
            (Err(NotJudged::Trouble(error)), _) => {
                Some(error.diagnostics()[0].message().to_owned())
            }
            (Err(NotJudged::Interrupted), _) => {
                Some("judging was interrupted, so the results are partial".to_owned())
            }
        }
    }

    /// The [`message`](Self::message), in one line.
    pub fn reason(&self) -> Option<String> {
        match self.examined() {
            Some(own) if own.counterexample().is_none() => own.reason(Lang::En),
            _ => self.message(),
        }
    }

    /// Whether the program was accepted, or the teacher reviewed it and gave it every point.
    pub(super) fn has_passed(&self) -> bool {
        match self.standing() {
            Standing::Reviewed => self.decision.points.as_ref() == Some(&self.maximum),
            standing => standing == Standing::Judged(Verdict::Accepted),
        }
    }
}
