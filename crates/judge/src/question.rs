//! What only a person can settle. While a program's question is open it has no score, and its verdict
//! is `needs-review`.
//!
//! A question's id is a digest of all that it asks. So programs share one only if the same answer
//! suits them all, and an answer never outlives the facts that it was given on.

use std::path::PathBuf;

use run::wording::unrunnable_file;
use run::{BuildFailure, NotAProgram};
use serde::{Deserialize, Serialize};
use support::lang::Lang;
use support::number::Number;
use support::text::escape;

use crate::bug::BugId;
use crate::examination::{Examination, Outcome};
use crate::lenient::Wording;

/// How many files or wordings a question names.
const MOST_NAMED: usize = 6;

support::phrases! {
    pub(crate) trait QuestionPhrases;
    which_file(contenders) =>
        "which file is the program? The tests give {contenders}",
        "qual arquivo é o programa? Os testes dão {contenders}";
    which_file_if_any(contenders) =>
        "is any file for this exercise? The tests give {contenders}",
        "algum arquivo é deste exercício? Os testes dão {contenders}";
    points_to_file(points, maximum, file) =>
        "{points} of {maximum} to {file}", "{points} de {maximum} a {file}";
    said_in_place_of(said, expected) => "{said} for {expected}", "{said} em vez de {expected}";
    is_wording_right(wordings, points, maximum) =>
        "is it right to print {wordings}? If so, the tests give {points} of {maximum}",
        "está certo imprimir {wordings}? Se estiver, os testes dão {points} de {maximum}";
    what_is_it_worth(files) =>
        "what is this work worth? Gabarito cannot run {files}",
        "quanto vale este trabalho? O Gabarito não consegue executar {files}";
    are_rules_kept(points, maximum) =>
        "does it keep the rules of `[code]`? They are checked only in Python, C, C++, Java and JavaScript, in a source of ordinary size. If it does, the tests give {points} of {maximum}",
        "o programa segue as regras de `[code]`? Elas só são conferidas em Python, C, C++, Java e JavaScript, num código de tamanho comum. Se seguir, os testes dão {points} de {maximum}";
    uncallable_function(obstacle) =>
        "what is this work worth? Its function has a form that cannot be called: `{obstacle}`",
        "quanto vale este trabalho? A função tem uma forma que não é possível chamar: `{obstacle}`";
    so_many_others(count) => "{count} more", "mais {count}";
}

/// A question for the teacher, which a row of the decisions answers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Question {
    /// Its id, which does not depend on who else is in the class.
    pub id: BugId,
    /// What it asks.
    pub kind: QuestionKind,
    /// The points of a right program.
    pub maximum: Number,
}

/// What a [`Question`] asks. A `score` answers any of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum QuestionKind {
    /// Which file is the program? A `file` answers it too.
    File {
        /// The files that may be meant.
        contenders: Vec<Contender>,
        /// Whether they may all be for other exercises.
        may_be_missing: bool,
    },
    /// Are these ways of saying the answers right?
    Wording {
        /// The wordings that could be neither accepted nor refused.
        wordings: Vec<Wording>,
        /// What the tests give if they are right. To give just this score is to accept them.
        points: Number,
    },
    /// What is work worth that cannot be run, such as a PDF?
    Form {
        /// The names of its files.
        files: Vec<String>,
    },
    /// Does a program whose syntax tree cannot be read keep the rules of `[code]`?
    Rules {
        /// What the tests give if it does.
        points: Number,
    },
    /// What is a function worth that has the right name, and a form that Gabarito cannot call?
    Declaration {
        /// The function's heading, or what the compiler says of the call.
        obstacle: String,
    },
}

/// A file that may be a student's program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Contender {
    /// Its path inside the student's work, as a decision's `file` has it.
    pub file: PathBuf,
    /// What the tests give it.
    pub points: Number,
}

impl Question {
    /// The question that an `examination` raises, if any. `work` gives a digest of what was handed in.
    pub(crate) fn of(examination: &Examination, work: impl FnOnce() -> u128) -> Option<Self> {
        let (kind, maximum) = (QuestionKind::of(examination)?, &examination.score.maximum);
        // Where each test is a point, a right program keeps its question as tests are added.
        let share = |points: &Number| points.divide(maximum).map(|own| own.to_f64().to_bits());
        let id = match &kind {
            QuestionKind::File { contenders, .. } => {
                let asked = |own: &Contender| (escape_path(own), share(&own.points));
                BugId::of(("file", Vec::from_iter(contenders.iter().map(asked))))
            }
            QuestionKind::Wording { wordings, points } => {
                BugId::of(("wording", wordings, share(points)))
            }
            QuestionKind::Form { .. } => BugId::of(("form", work())),
            QuestionKind::Declaration { .. } => BugId::of(("declaration", work())),
            QuestionKind::Rules { points } => BugId::of(("rules", work(), share(points))),
        };
        let maximum = maximum.clone();
        Some(Self { id, kind, maximum })
    }

    /// Asks it in one line. It is for the teacher, since it may show answers and scores.
    pub fn describe(&self, lang: Lang) -> String {
        let maximum = lang.decimal(&self.maximum);
        match &self.kind {
            QuestionKind::File {
                contenders,
                may_be_missing,
            } => {
                let contenders = contenders.iter().map(|own| {
                    let file = format!("`{}`", escape_path(own));
                    lang.points_to_file(lang.decimal(&own.points), &maximum, file)
                });
                match may_be_missing {
                    true => lang.which_file_if_any(first_of(lang, contenders)),
                    false => lang.which_file(first_of(lang, contenders)),
                }
            }
            QuestionKind::Wording { wordings, points } => {
                // An answer covers them all, so none is left out or cut.
                let whole = |text: &str| format!("`{}`", escape(text));
                let wordings = wordings.iter();
                let wordings = wordings
                    .map(|own| lang.said_in_place_of(whole(&own.said), whole(&own.expected)));
                lang.is_wording_right(lang.all_of(wordings), lang.decimal(points), maximum)
            }
            QuestionKind::Rules { points } => lang.are_rules_kept(lang.decimal(points), maximum),
            QuestionKind::Declaration { obstacle } => lang.uncallable_function(escape(obstacle)),
            QuestionKind::Form { files } => lang.what_is_it_worth(first_of(
                lang,
                files.iter().map(|own| unrunnable_file(lang, own)),
            )),
        }
    }

    /// Whether to give these `points` is to say that the tests were right.
    pub(crate) fn is_confirmed_by(&self, given: &Number) -> bool {
        matches!(&self.kind, QuestionKind::Wording { points, .. } if points == given)
    }
}

impl QuestionKind {
    /// What is in doubt in an `examination`. A wording matters only once the file is sure.
    fn of(examination: &Examination) -> Option<Self> {
        if let Some(doubt) = examination
            .choice
            .as_ref()
            .and_then(|own| own.doubt.clone())
        {
            return Some(doubt);
        }
        if let Outcome::NotBuilt(BuildFailure::NotAProgram(NotAProgram::NoSource { files })) =
            &examination.outcome
        {
            let files = files.clone();
            return Some(Self::Form { files });
        }
        if let Some(obstacle) = examination.obstacle_to_call() {
            return Some(Self::Declaration { obstacle });
        }
        let mut wordings = examination.unsettled.clone();
        wordings.sort();
        wordings.dedup();
        let points = examination.score.points.clone();
        // A program that earns nothing even so earns nothing either way.
        let matters = points > Number::ZERO;
        if matters && examination.is_unchecked {
            return Some(Self::Rules { points });
        }
        (matters && !wordings.is_empty()).then_some(Self::Wording { wordings, points })
    }
}

fn escape_path(contender: &Contender) -> String {
    escape(&*contender.file.to_string_lossy())
}

/// Lists the first few `items`, and counts the rest.
fn first_of(lang: Lang, mut items: impl Iterator<Item = String>) -> String {
    let mut named = Vec::from_iter(items.by_ref().take(MOST_NAMED));
    let more = items.count();
    named.extend((more > 0).then(|| lang.so_many_others(more)));
    lang.all_of(named)
}
