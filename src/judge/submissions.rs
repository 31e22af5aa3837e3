//! A spec's own example programs. Each lies in the folder of `submissions/` that is named for the
//! verdict it must get.

use std::path::{Path, PathBuf};

use super::error::JudgeError;
use super::verdict::Verdict::{self, *};
use crate::engine::Spec;
use crate::support::files;

pub(super) struct Submission {
    pub program: PathBuf,
    pub allowed: &'static [Verdict],
}

struct Folder {
    name: &'static str,
    /// The verdict's own name, where ICPC has another.
    alias: Option<&'static str>,
    /// ICPC has fewer verdicts than we do, so one of its folders may allow several.
    allowed: &'static [Verdict],
}

const FOLDERS: [Folder; 9] = [
    Folder {
        name: "accepted",
        alias: None,
        allowed: &[Accepted],
    },
    Folder {
        name: "wrong_answer",
        alias: None,
        allowed: &[WrongAnswer, PresentationError],
    },
    Folder {
        name: "time_limit_exceeded",
        alias: Some("time_limit"),
        allowed: &[TimeLimit],
    },
    Folder {
        name: "run_time_error",
        alias: Some("runtime_error"),
        allowed: &[RuntimeError, MemoryLimit],
    },
    Folder {
        name: "presentation_error",
        alias: None,
        allowed: &[PresentationError],
    },
    Folder {
        name: "memory_limit_exceeded",
        alias: Some("memory_limit"),
        allowed: &[MemoryLimit],
    },
    Folder {
        name: "output_limit_exceeded",
        alias: Some("output_limit"),
        allowed: &[OutputLimit],
    },
    Folder {
        name: "compile_error",
        alias: None,
        allowed: &[CompileError],
    },
    Folder {
        name: "rejected",
        alias: None,
        allowed: &[
            WrongAnswer,
            PresentationError,
            TimeLimit,
            MemoryLimit,
            OutputLimit,
            RuntimeError,
        ],
    },
];

impl Submission {
    /// Those of the spec in the folder `home`.
    pub(super) fn all(home: &Path) -> Result<Vec<Self>, JudgeError> {
        let root = home.join("submissions");
        let mut submissions = Vec::new();
        if !root.is_dir() {
            return Ok(submissions);
        }
        for folder in files::entries(&root)? {
            if !folder.is_dir() {
                continue;
            }
            let allowed = allowed_in(&folder)?;
            for program in files::entries(&folder)? {
                submissions.push(Self { program, allowed });
            }
        }
        Ok(submissions)
    }
}

/// The programs that the spec says are right.
pub(super) fn accepted(spec: &Spec) -> Vec<PathBuf> {
    let folder = spec.folder().map(|home| home.join("submissions/accepted"));
    folder
        .and_then(|folder| files::entries(&folder).ok())
        .unwrap_or_default()
}

fn allowed_in(folder: &Path) -> Result<&'static [Verdict], JudgeError> {
    let name = files::name_of(folder).replace('-', "_");
    for known in &FOLDERS {
        if known.name == name || known.alias == Some(&name) {
            return Ok(known.allowed);
        }
    }
    Err(JudgeError::UnknownVerdictFolder {
        folder: folder.to_owned(),
        name,
        known: FOLDERS.iter().map(|known| known.name).collect(),
    })
}
