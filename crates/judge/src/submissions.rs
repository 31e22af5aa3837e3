//! A spec's own example programs. Each lies in the folder of `submissions/` that is named for the
//! verdict it must get.

use std::path::{Path, PathBuf};

use engine::spec::SubmissionRule;
use run::LoadedSpec;
use support::cleanup::folder_of;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::files;
use support::text::suggest;

use super::verdict::TestResult;
use super::verdict::Verdict::{self, *};

pub struct Submission {
    pub program: PathBuf,
    pub expectation: Expectation,
}

#[derive(Clone)]
pub enum Expectation {
    /// Its verdict, which is that of its first failure, is one of these.
    Verdicts(&'static [Verdict]),
    /// All these rules of `[submissions]` hold, each of which is about every test.
    Rules(Vec<SubmissionRule>),
}

impl Expectation {
    /// Whether it allows no failure.
    pub(super) fn demands_acceptance(&self) -> bool {
        match self {
            Self::Verdicts(allowed) => *allowed == [Accepted],
            Self::Rules(rules) => {
                let only = Vec::from_iter(Accepted.in_icpc());
                rules.iter().any(|rule| rule.permitted == only)
            }
        }
    }

    pub(super) fn is_met(&self, verdict: Verdict, results: &[TestResult]) -> bool {
        let rules = match self {
            Self::Verdicts(allowed) => return allowed.contains(&verdict),
            Self::Rules(_) if verdict == RuleViolation => return false,
            Self::Rules(rules) => rules,
        };
        let mut got = Vec::new();
        for result in results {
            if let TestResult::Ran(verdict) = result {
                got.extend(verdict.in_icpc());
            }
        }
        rules.iter().all(|rule| {
            got.iter().all(|verdict| rule.permitted.contains(verdict))
                && got.iter().any(|verdict| rule.required.contains(verdict))
        })
    }
}

/// Each folder's name, and the verdicts that it allows. ICPC has fewer verdicts than we do, so one of
/// its folders may allow several.
const FOLDERS: [(&str, &[Verdict]); 10] = [
    ("accepted", &[Accepted]),
    ("wrong_answer", &[WrongAnswer, PresentationError]),
    ("time_limit_exceeded", &[TimeLimit]),
    ("run_time_error", &[RuntimeError, MemoryLimit]),
    ("presentation_error", &[PresentationError]),
    ("memory_limit_exceeded", &[MemoryLimit]),
    ("output_limit_exceeded", &[OutputLimit]),
    ("compile_error", &[CompileError]),
    ("rule_violation", &[RuleViolation]),
    (
        "rejected",
        &[
            WrongAnswer,
            PresentationError,
            TimeLimit,
            MemoryLimit,
            OutputLimit,
            RuntimeError,
            RuleViolation,
        ],
    ),
];

impl Submission {
    pub fn all(spec: &LoadedSpec) -> Result<Vec<Self>> {
        let mut submissions = Vec::new();
        for (program, expectation) in Self::listed(spec)? {
            let expectation = expectation.ok_or_else(|| unknown_folder(folder_of(&program)))?;
            submissions.push(Self {
                program,
                expectation,
            });
        }
        Ok(submissions)
    }

    /// Each program in a folder of `submissions/`, with what it must get if anything says so.
    pub fn listed(spec: &LoadedSpec) -> Result<Vec<(PathBuf, Option<Expectation>)>> {
        let mut submissions = Vec::new();
        let root = spec.folder().map(|home| home.join("submissions"));
        let Some(root) = root.filter(|root| root.is_dir()) else {
            return Ok(submissions);
        };
        for folder in files::entries(&root)? {
            if !folder.is_dir() {
                continue;
            }
            for program in files::entries(&folder)? {
                let mut rules = spec.manifest().submission_rules.clone();
                rules.retain(|rule| program.starts_with(root.join(&rule.path)));
                let expectation = if rules.is_empty() {
                    allowed_in(&folder).map(Expectation::Verdicts)
                } else {
                    Some(Expectation::Rules(rules))
                };
                submissions.push((program, expectation));
            }
        }
        Ok(submissions)
    }
}

/// The programs that the spec says are right.
pub(super) fn accepted(spec: &LoadedSpec) -> Vec<PathBuf> {
    let folder = spec.folder().map(|home| home.join("submissions/accepted"));
    folder
        .and_then(|folder| files::entries(&folder).ok())
        .unwrap_or_default()
}

fn verdict_name(folder: &Path) -> String {
    files::name_of(folder).replace('-', "_")
}

fn allowed_in(folder: &Path) -> Option<&'static [Verdict]> {
    let name = verdict_name(folder);
    // A folder may also have the verdict's own name, where ICPC has another.
    let name = match &*name {
        "time_limit" => "time_limit_exceeded",
        "memory_limit" => "memory_limit_exceeded",
        "output_limit" => "output_limit_exceeded",
        "runtime_error" => "run_time_error",
        name => name,
    };
    let known = FOLDERS.iter().find(|&&(known, _)| known == name);
    known.map(|&(_, allowed)| allowed)
}

fn unknown_folder(folder: &Path) -> Error {
    let message = format!("the folder {} names no verdict", folder.display());
    let advice = suggest(&verdict_name(folder), FOLDERS.map(|(name, _)| name));
    Error::spec(Diagnostic::error(message).note(advice))
}
