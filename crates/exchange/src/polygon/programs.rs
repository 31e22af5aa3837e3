//! A Polygon package's checker, interactor, validator and solutions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine::spec::IcpcFlags;
use engine::spec::language::Language;
use run::source_text;
use support::error::{Error, Result};
use support::files;
use support::text::{quote, toml_string};

use super::Package;
use crate::exercise::refusal;
use crate::jury;
use crate::ledger::shown;
use crate::program::{File, Program, Start};
use crate::xml::Element;

/// testlib's standard checkers that accept just what ICPC's default one does with these flags.
const STANDARD_CHECKERS: [(&str, &str); 9] = [
    ("wcmp", "case_sensitive"),
    ("ncmp", "case_sensitive"),
    ("icmp", "case_sensitive"),
    ("hcmp", "case_sensitive"),
    ("yesno", ""),
    ("nyesno", ""),
    ("rcmp4", "float_tolerance 1e-4"),
    ("rcmp6", "float_tolerance 1e-6"),
    ("rcmp9", "float_tolerance 1e-9"),
];
/// A testlib program gives part of a test's points by one of these calls.
const PARTIAL_POINTS: [&str; 2] = ["quitp(", "(_pc("];
/// Each tag of a solution, its folder of `submissions/`, and that folder's rule.
const TAGS: [(&str, &str, &str); 9] = [
    ("main", "accepted", ""),
    ("accepted", "accepted", ""),
    (
        "wrong-answer",
        "wrong_answer",
        r#"permitted = ["AC", "WA"], required = ["WA"]"#,
    ),
    (
        "presentation-error",
        "wrong_answer",
        r#"permitted = ["AC", "WA"], required = ["WA"]"#,
    ),
    (
        "time-limit-exceeded",
        "time_limit_exceeded",
        r#"permitted = ["AC", "TLE"], required = ["TLE"]"#,
    ),
    (
        "memory-limit-exceeded",
        "run_time_error",
        r#"permitted = ["AC", "RTE"], required = ["RTE"]"#,
    ),
    (
        "time-limit-exceeded-or-memory-limit-exceeded",
        "brute_force",
        r#"permitted = ["AC", "TLE", "RTE"], required = ["TLE", "RTE"]"#,
    ),
    (
        "time-limit-exceeded-or-accepted",
        "slow_or_accepted",
        r#"permitted = ["AC", "TLE"]"#,
    ),
    ("rejected", "rejected", r#"required = ["WA", "TLE", "RTE"]"#),
];

fn includes_testlib(line: &str) -> bool {
    line.trim_start().starts_with('#') && line.contains("testlib.h")
}

impl Package<'_> {
    fn source_of(&self, asset: &Element) -> Result<PathBuf> {
        self.path(
            asset
                .all("source")
                .next()
                .map_or("", |source| source.attribute("path")),
        )
    }

    /// The asset's program, or else what stops it from being built here.
    fn program(&self, asset: &Element) -> Result<Result<Program, String>> {
        let source = self.source_of(asset)?;
        let name = shown(self.root, &source);
        if !source.is_file() {
            return Ok(Err(format!("{name} is no source in the package")));
        }
        let program = Program::at(&source)?;
        let text = files::read_source(&source)?.text;
        let has_testlib = program
            .files
            .iter()
            .any(|file| file.name.ends_with("testlib.h"));
        Ok(match &program.start {
            Start::Source {
                language: Language::Java,
                ..
            } if text.contains("ru.ifmo.testlib") => Err(format!("{name} needs testlib for Java")),
            Start::Source { .. } if text.lines().any(includes_testlib) && !has_testlib => {
                Err(format!("{name} needs testlib.h, which is not beside it"))
            }
            Start::Executable(_) if !text.starts_with("#!") => {
                Err(format!("{name} is not in C, C++, Python, Java or Rust"))
            }
            _ => Ok(program),
        })
    }

    /// Copies the asset's program into the folder `role`, and gives the path of its main file.
    fn add_program(&mut self, role: &str, asset: &Element) -> Result<String> {
        let program = self
            .program(asset)?
            .map_err(|lack| refusal(format!("the {role} {lack}")))?;
        let names = program.files.iter().map(|file| {
            Path::new(role)
                .join(&file.name)
                .to_string_lossy()
                .replace('\\', "/")
        });
        let names: Vec<String> = names.collect();
        for (name, file) in names.iter().zip(&program.files) {
            self.exercise.copy(name, &file.original)?;
        }
        self.find_testlib_beside(role, &program.files[0])?;
        Ok(names[0].clone())
    }

    /// Polygon's compiler finds `<testlib.h>` among its own headers, and ours only in quotes.
    fn find_testlib_beside(&mut self, folder: &str, main: &File) -> Result<()> {
        let text = files::read_source(&main.original)?.text;
        if text.contains("<testlib.h>") {
            let path = Path::new(folder).join(&main.name);
            self.exercise.warn(format!(
                "{} now includes \"testlib.h\" in quotes",
                path.display()
            ));
            self.exercise
                .files
                .add(path, text.replace("<testlib.h>", "\"testlib.h\""));
        }
        Ok(())
    }

    pub(super) fn add_jury(&mut self) -> Result<()> {
        let problem = self.problem;
        let checker = problem.at("assets/checker").next();
        let interactor = problem.at("assets/interactor").next();
        let standard = checker.and_then(|checker| {
            checker
                .attribute("name")
                .strip_prefix("std::")?
                .strip_suffix(".cpp")
        });
        let flags = STANDARD_CHECKERS
            .iter()
            .find(|(name, _)| Some(*name) == standard);
        if interactor.is_none() && (checker.is_none() || flags.is_some()) {
            match checker {
                Some(checker) => {
                    let source = self.source_of(checker)?;
                    if source.is_file() {
                        self.exercise.ledger.take(&source);
                    }
                }
                None => self
                    .exercise
                    .warn("the package has no checker, so the words of an output are compared"),
            }
            let words = flags
                .map_or("case_sensitive", |(_, flags)| flags)
                .split_whitespace();
            let flags = IcpcFlags::parse(&Vec::from_iter(words.map(str::to_owned)))
                .map_err(Error::usage)?;
            self.exercise.compare_by(&flags.rules);
            return Ok(());
        }
        for asset in interactor.iter().chain(&checker) {
            let text = source_text(&self.source_of(asset)?);
            if PARTIAL_POINTS.iter().any(|call| text.contains(call)) {
                return Err(refusal(format!(
                    "the {} gives part of a test's points, which `[score]` cannot say",
                    asset.name
                )));
            }
        }
        let mut lines = Vec::new();
        if let Some(interactor) = interactor {
            let path = self.add_program("interactor", interactor)?;
            self.exercise.set("interactor", &path);
        }
        if let Some(checker) = checker {
            lines.push(format!(
                "checker = {}",
                toml_string(&self.add_program("checker", checker)?)
            ));
        }
        lines.push("convention = \"testlib\"".to_owned());
        self.exercise.add_table("[output]", lines);
        Ok(())
    }

    /// A validator only guards the tests, so one that cannot be used changes no verdict.
    pub(super) fn add_validator(&mut self) -> Result<()> {
        let problem = self.problem;
        let mut programs = Vec::new();
        for validator in problem
            .at("assets/validators/validator")
            .chain(problem.at("assets/validator"))
        {
            let asks_for_group = |program: &Program| {
                let text = program.text_of(&program.files[0].name);
                text.contains(".group()") || text.contains(".testset()")
            };
            match self.program(validator)? {
                Ok(program) if asks_for_group(&program) => {
                    self.exercise
                        .warn("a validator is left out, since it must be told each test's group");
                }
                Ok(program) => programs.push(program),
                Err(lack) => self
                    .exercise
                    .warn(format!("a validator is left out, since {lack}")),
            }
        }
        if programs.is_empty() {
            return Ok(());
        }
        for file in programs.iter().flat_map(|program| &program.files) {
            self.exercise.ledger.take(&file.original);
        }
        let mains = Vec::from_iter(programs.iter().map(|program| program.files[0].clone()));
        self.exercise
            .files
            .add_all("validator", jury::testlib_validators(programs)?);
        for main in &mains {
            self.find_testlib_beside("validator", main)?;
        }
        self.exercise.set("validator", "validator");
        Ok(())
    }

    pub(super) fn add_solutions(&mut self) -> Result<()> {
        let problem = self.problem;
        let mut rules = BTreeMap::new();
        let mut left_out = Vec::new();
        for solution in problem.at("assets/solutions/solution") {
            let source = self.source_of(solution)?;
            let tag = solution.attribute("tag");
            let known = TAGS.iter().find(|(own, ..)| *own == tag);
            let Some(&(_, folder, rule)) =
                known.filter(|_| source.is_file() && Language::of(&source).is_some())
            else {
                if source.is_file() {
                    self.exercise.ledger.take(&source);
                }
                left_out.push(format!("{} ({})", shown(self.root, &source), quote(tag)));
                continue;
            };
            let mut name = files::name_of(&source);
            while self
                .exercise
                .files
                .has(format!("submissions/{folder}/{name}"))
            {
                name.insert_str(0, "other_");
            }
            let path = format!("submissions/{folder}/{name}");
            self.exercise.copy(&path, &source)?;
            self.exercise
                .ledger
                .take(&source.with_file_name(files::name_of(&source) + ".desc"));
            if tag == "main" {
                self.exercise.offer_solution(&path);
            }
            if !rule.is_empty() {
                rules.insert(folder, format!("{folder} = {{ {rule} }}"));
            }
        }
        self.exercise.warn_of(
            "these solutions are left out, for their language, their tag or a missing file",
            &left_out,
        );
        self.exercise.add_table("[submissions]", rules.values());
        Ok(())
    }
}
