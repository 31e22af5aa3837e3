//! An exercise from another platform, on its way to being a spec.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use engine::spec::{DEFAULT_GRAMMAR, MANIFEST, Output, answer_extension};
use support::bundle::Bundle;
use support::cleanup::Scratch;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::text::{counted, toml_string};

use super::infer::Draft;
use super::ledger::Ledger;

/// The files that `new` is to write.
pub struct NewSpec {
    pub files: Bundle,
    pub warnings: Vec<Diagnostic>,
    /// How many were imported.
    pub tests: Option<usize>,
    /// Where an archive's files wait to be copied.
    pub(super) _unpacked: Option<Scratch>,
}

impl NewSpec {
    pub fn of(files: Bundle) -> Self {
        Self {
            files,
            warnings: Vec::new(),
            tests: None,
            _unpacked: None,
        }
    }
}

#[derive(Default)]
pub(super) struct Exercise {
    /// The lines of spec.toml before its first table.
    keys: String,
    tables: String,
    pub cases: Vec<Case>,
    /// Inputs that must not validate, by their files' names.
    pub invalid_inputs: Vec<(PathBuf, Vec<u8>)>,
    pub files: Bundle,
    pub ledger: Ledger,
    pub warnings: Vec<Diagnostic>,
}

pub(super) struct Case {
    /// From `data/`, with no extension.
    pub name: String,
    pub input: Vec<u8>,
    /// Any of them is right.
    pub answers: Vec<Vec<u8>>,
}

/// An error in what is being imported.
pub(super) fn refusal(message: impl AsRef<str>) -> Error {
    Error::usage(Diagnostic::error(message))
}

impl Exercise {
    pub(super) fn set(&mut self, key: &str, text: &str) {
        self.keys += &format!("{key} = {}\n", toml_string(text));
    }

    pub(super) fn comment(&mut self, line: &str) {
        self.keys += &format!("# {line}\n");
    }

    /// The answers that came with the tests stay the judge, until the teacher has read the draft.
    pub(super) fn offer_solution(&mut self, path: &str) {
        self.keys += "# Once the grammar and its bounds are right, name the solution, and more tests are generated:\n# ";
        self.set("solution", path);
    }

    pub(super) fn add_table(
        &mut self,
        heading: &str,
        lines: impl IntoIterator<Item = impl Display>,
    ) {
        let body: String = lines.into_iter().map(|line| format!("{line}\n")).collect();
        if !body.is_empty() {
            self.tables += &format!("\n{heading}\n{body}");
        }
    }

    pub(super) fn compare_by(&mut self, rules: &Output) {
        let mut lines = vec![format!("compare = \"{}\"", rules.comparison.name())];
        if rules.ignores_case != rules.comparison.ignores_case_by_default() {
            lines.push(format!("ignore_case = {}", rules.ignores_case));
        }
        if rules.ignores_final_newline {
            lines.push("ignore_final_newline = true".to_owned());
        }
        lines.extend(
            rules
                .absolute
                .iter()
                .map(|tolerance| format!("absolute = {tolerance}")),
        );
        lines.extend(
            rules
                .relative
                .iter()
                .map(|tolerance| format!("relative = {tolerance}")),
        );
        if rules.has_tolerance() && rules.tolerates_integers {
            lines.push("tolerate_integers = true".to_owned());
        }
        self.add_table("[output]", lines);
    }

    pub(super) fn warn(&mut self, message: impl AsRef<str>) {
        self.warnings.push(Diagnostic::warning(message));
    }

    /// Unless there are no `names`.
    pub(super) fn warn_of(&mut self, message: &str, names: &[String]) {
        self.warnings.extend(Diagnostic::warning_of(message, names));
    }

    /// Copies a file or a folder of what is being imported.
    pub(super) fn copy(&mut self, path: &str, original: &Path) -> Result<()> {
        self.ledger.take(original);
        self.files.add_copy(path, original)
    }

    /// Adds the next of the cases that have only numbers for names, and gives its name.
    pub(super) fn add_case(
        &mut self,
        is_sample: bool,
        input: String,
        answers: Vec<String>,
    ) -> String {
        let folder = if is_sample { "sample" } else { "secret" };
        let name = format!("{folder}/{:03}", self.cases.len() + 1);
        self.cases.push(Case {
            name: name.clone(),
            input: input.into(),
            answers: answers.into_iter().map(String::into_bytes).collect(),
        });
        name
    }

    pub(super) fn into_spec(mut self, draft: Option<&Draft>) -> Result<NewSpec> {
        let mut manifest = self.keys.clone() + &self.tables;
        if let Some(draft) = draft {
            self.files.add(DEFAULT_GRAMMAR, draft.grammar.as_str());
            manifest += &format!("\n{}", draft.rules);
        }
        self.files.add(MANIFEST, manifest.trim_start());
        self.add_invalid_inputs(draft)?;
        let tests = self.cases.len();
        for case in self.cases {
            self.files.add(format!("data/{}.in", case.name), case.input);
            for (position, answer) in case.answers.into_iter().enumerate() {
                let extension = answer_extension(position);
                self.files
                    .add(format!("data/{}.{extension}", case.name), answer);
            }
        }
        Ok(NewSpec {
            warnings: self.warnings,
            tests: Some(tests),
            ..NewSpec::of(self.files)
        })
    }

    /// Those that the draft is too loose to refuse are kept apart, so that `test` passes.
    fn add_invalid_inputs(&mut self, draft: Option<&Draft>) -> Result<()> {
        let mut accepted = 0;
        for (name, input) in std::mem::take(&mut self.invalid_inputs) {
            let mut folder = PathBuf::from("data/invalid_input");
            if let Some(draft) = draft
                && draft.spec.faults_of(&input[..])?.is_empty()
            {
                folder = "invalid_input".into();
                accepted += 1;
            }
            self.files.add(folder.join(name), input);
        }
        if accepted > 0 {
            let inputs = counted(accepted, "invalid input");
            self.warn(format!("the draft accepts {inputs} of the package: tighten its keys, then move invalid_input/ into data/"));
        }
        Ok(())
    }
}
