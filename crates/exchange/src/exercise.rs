//! An exercise from another platform, on its way to being a spec.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use engine::spec::languages::Languages;
use engine::spec::{DEFAULT_GRAMMAR, MANIFEST, Output, answer_extension};
use run::{ICPC_ACCEPTED, files_of};
use support::bundle::Bundle;
use support::cleanup::Scratch;
use support::diagnostic::Diagnostic;
use support::error::Result;
use support::number::Number;
use support::text::{counted, toml_string};

use super::cross_check::PackageValidator;
use super::infer::DraftedSpec;
use super::ledger::Ledger;
use super::program::PortableProgram;
use super::{case_folder, jury, refusal, with_slashes};

/// The files that `new` is to write.
pub struct NewSpec {
    pub files: Bundle,
    pub warnings: Vec<Diagnostic>,
    /// How many tests were imported, or `None` if nothing was.
    pub tests: Option<usize>,
    /// The folder where an archive's files wait to be copied.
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

/// The keys, cases and files that an importer has read so far.
#[derive(Default)]
pub(super) struct ImportedExercise {
    /// The lines of spec.toml before its first table.
    pub keys: String,
    pub tables: String,
    /// Whether its inputs are calls or code, so that no grammar is to be drafted from them.
    pub has_own_format: bool,
    pub cases: Vec<ImportedCase>,
    /// The inputs that must not validate, each with its file's name.
    pub invalid_inputs: Vec<(PathBuf, Vec<u8>)>,
    /// The package's input validators, and whether the spec already has them as its `validator`.
    pub validators: Vec<PackageValidator>,
    pub has_validator: bool,
    pub files: Bundle,
    /// The file or folder that it was read from, and which of its files were taken.
    pub origin: PathBuf,
    pub ledger: Ledger,
    pub warnings: Vec<Diagnostic>,
}

pub(super) struct ImportedCase {
    /// The path of its files from `data/`, with no extension.
    pub name: String,
    pub input: Vec<u8>,
    /// The answers, any of which is right.
    pub answers: Vec<Vec<u8>>,
}

/// Tests that earn a weight together.
#[derive(Clone)]
pub(super) struct ImportedGroup {
    pub name: String,
    /// The names of cases, or of folders of them.
    pub cases: Vec<String>,
    pub weight: Number,
    /// The names of earlier groups that must pass too.
    pub needs: Vec<String>,
}

impl ImportedGroup {
    /// The group of the case or folder with this `name`.
    pub(super) fn of(name: &str, weight: Number) -> Self {
        Self {
            name: name.to_owned(),
            cases: vec![name.to_owned()],
            weight,
            needs: Vec::new(),
        }
    }
}

/// Writes `texts` as a list in TOML.
pub(super) fn toml_list(texts: &[impl AsRef<str>]) -> String {
    let quoted = Vec::from_iter(texts.iter().map(|text| toml_string(text.as_ref())));
    format!("[{}]", quoted.join(", "))
}

fn one_or_many(texts: &[String]) -> String {
    match texts {
        [only] => toml_string(only),
        _ => toml_list(texts),
    }
}

/// The line of `[submissions]` for this `key`, with the verdicts that are permitted and required.
pub(super) fn submission_rule(key: &str, verdicts: [Vec<String>; 2]) -> String {
    let lists = ["permitted", "required"].into_iter().zip(verdicts);
    let lists = lists.filter(|(_, verdicts)| !verdicts.is_empty());
    let lists = lists.map(|(name, verdicts)| format!("{name} = {}", toml_list(&verdicts)));
    format!("{key} = {{ {} }}", Vec::from_iter(lists).join(", "))
}

impl ImportedExercise {
    pub(super) fn set(&mut self, key: &str, text: &str) {
        self.keys += &format!("{key} = {}\n", toml_string(text));
    }

    pub(super) fn comment(&mut self, line: &str) {
        self.keys += &format!("# {line}\n");
    }

    /// Names the solution in a comment. The imported answers stay the judge until the teacher has read the draft.
    pub(super) fn offer_solution(&mut self, path: &str) {
        let draft = if self.has_own_format {
            "bounds"
        } else {
            "grammar and its bounds"
        };
        self.keys += &format!(
            "# Once the {draft} are right, name the solution, and more tests are generated:\n# "
        );
        self.set("solution", path);
    }

    /// Makes these validators of an ICPC package the spec's `validator`, unless it has one.
    pub(super) fn keep_validators(&mut self, paths: &[PathBuf]) -> Result<()> {
        if self.has_validator || paths.is_empty() {
            return Ok(());
        }
        let portable = |path: &PathBuf| PortableProgram::at(path, Languages::shipped());
        let programs = paths.iter().map(portable).collect::<Result<Vec<_>>>()?;
        for file in programs.iter().flat_map(|program| &program.files) {
            self.ledger.take(&file.original);
        }
        // One that is run with no script around it can share a process.
        if let [only] = &programs[..]
            && !only.is_scripted
        {
            for file in &only.files {
                self.files
                    .add_copy(Path::new("validator").join(&file.name), &file.original)?;
            }
            match paths[0].is_file() {
                true => self.set(
                    "validator",
                    &format!("validator/{}", with_slashes(&only.files[0].name)),
                ),
                false => self.set("validator", "validator"),
            }
            return Ok(());
        }
        let folder = jury::validators_as_one(programs, ICPC_ACCEPTED)?;
        self.files.add_all("validator", folder);
        self.set("validator", "validator");
        Ok(())
    }

    /// Offers the right program that guides the search best. Each has its path from `submissions/`, and its original.
    pub(super) fn offer_best_solution(&mut self, accepted: &[(String, PathBuf)]) {
        let languages = Languages::shipped();
        let rank = |(_, program): &&(String, PathBuf)| {
            let mut sources = files_of(program).unwrap_or_default();
            sources.retain(|file| languages.of(file).is_some());
            let is_watched = matches!(&sources[..], [only] if languages.family_of(only).is_some());
            let is_quick = sources
                .iter()
                .flat_map(|file| languages.of(file))
                .all(|own| own.is_like_c());
            (!is_watched, !is_quick)
        };
        if let Some((path, _)) = accepted.iter().min_by_key(rank) {
            self.offer_solution(&format!("submissions/{path}"));
        }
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
        for (key, tolerance) in [("absolute", &rules.absolute), ("relative", &rules.relative)] {
            lines.extend(tolerance.iter().map(|value| format!("{key} = {value}")));
        }
        if rules.has_tolerance() && rules.tolerates_integers {
            lines.push("tolerate_integers = true".to_owned());
        }
        self.add_table("[output]", lines);
    }

    pub(super) fn warn(&mut self, message: impl AsRef<str>) {
        self.warnings.push(Diagnostic::warning(message));
    }

    /// Warns unless there are no `names`.
    pub(super) fn warn_of(&mut self, message: &str, names: &[String]) {
        self.warnings.extend(Diagnostic::warning_of(message, names));
    }

    /// Copies a file or a folder of what is being imported.
    pub(super) fn copy(&mut self, path: &str, original: &Path) -> Result<()> {
        self.ledger.take(original);
        self.files.add_copy(path, original)
    }

    /// Copies a program into this `folder` of `submissions/`, under `name` if that is free. Gives
    /// its path from `submissions/`.
    pub(super) fn add_submission(
        &mut self,
        folder: &str,
        name: &str,
        original: &Path,
    ) -> Result<String> {
        let mut path = format!("{folder}/{name}");
        while self.files.has(format!("submissions/{path}")) {
            path.insert_str(folder.len() + 1, "other_");
        }
        self.copy(&format!("submissions/{path}"), original)?;
        Ok(path)
    }

    /// Adds the next of the cases that have only numbers for names, and gives its name.
    pub(super) fn add_case(
        &mut self,
        is_sample: bool,
        input: String,
        answers: Vec<String>,
    ) -> String {
        let name = format!("{}/{:03}", case_folder(is_sample), self.cases.len() + 1);
        self.cases.push(ImportedCase {
            name: name.clone(),
            input: input.into(),
            answers: answers.into_iter().map(String::into_bytes).collect(),
        });
        name
    }

    /// Adds a `[score]`. Failing a group takes its weight off the `total`, which by default is their sum.
    pub(super) fn score_by(
        &mut self,
        points: &Number,
        total: Option<Number>,
        groups: &[ImportedGroup],
    ) -> Result<()> {
        if groups.iter().all(|group| group.weight == Number::ZERO) {
            return Err(refusal("no test is worth anything").note("give some test a mark above 0"));
        }
        // A third has no decimal form, but only the weights' ratios count.
        let mut scale = Number::ONE;
        for weight in groups.iter().map(|group| &group.weight) {
            let scaled = weight * &scale;
            if scaled.places().is_none() {
                scale = &scale * &Number::scaled(scaled.ratio().denom().clone(), 0);
            }
        }
        let written = |number: &Number| number.with_places(number.places().unwrap_or_default());
        let mut lines = vec![format!("points = {}", written(points))];
        lines.extend(total.map(|total| format!("total_weight = {}", written(&(&total * &scale)))));
        self.add_table("[score]", lines);
        for group in groups {
            let mut lines = vec![
                format!("name = {}", toml_string(&group.name)),
                format!("cases = {}", one_or_many(&group.cases)),
                format!("weight = {}", written(&(&group.weight * &scale))),
            ];
            if !group.needs.is_empty() {
                lines.push(format!("needs = {}", one_or_many(&group.needs)));
            }
            self.add_table("[[score.group]]", lines);
        }
        Ok(())
    }

    /// Adds a `[score]` in which the weights of the `groups` are points.
    pub(super) fn score_by_sum(&mut self, groups: &[ImportedGroup]) -> Result<()> {
        let points = groups.iter().map(|group| &group.weight).sum();
        self.score_by(&points, None, groups)
    }

    /// Adds a `[score]` whose one group names no cases, so that it has any generated tests too.
    pub(super) fn score_all_or_nothing(&mut self, points: &Number) {
        self.add_table("[score]", [format!("points = {points}")]);
        self.add_table("[[score.group]]", ["name = \"all tests\""]);
    }

    pub(super) fn score_each_case(
        &mut self,
        points: &Number,
        total: Option<Number>,
        weights: Vec<Number>,
    ) -> Result<()> {
        let cases = self.cases.iter().zip(weights);
        let groups =
            Vec::from_iter(cases.map(|(case, weight)| ImportedGroup::of(&case.name, weight)));
        self.score_by(points, total, &groups)
    }

    pub(super) fn into_spec(mut self, draft: Option<&DraftedSpec>) -> Result<NewSpec> {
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

    /// Adds the invalid inputs. Those that the draft accepts are kept apart, so that `test` passes.
    fn add_invalid_inputs(&mut self, draft: Option<&DraftedSpec>) -> Result<()> {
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
