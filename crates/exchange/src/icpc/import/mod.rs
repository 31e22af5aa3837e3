//! Reading a package.

mod domjudge;
mod score;
mod statement;
mod submissions;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use engine::spec::IcpcFlags;
use run::source_text;
use support::error::{Error, Result};
use support::files;
use support::number::Number;
use support::text::{folded, quote, toml_string};

use super::Version;
use super::yaml::{self, Yaml};
use crate::exercise::{Case, Exercise, refusal};
use crate::ledger::shown;

pub(crate) const FILE: &str = "problem.yaml";
pub(crate) const INI: &str = "domjudge-problem.ini";
const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const DEFAULT_SECONDS: u32 = 5;
const DEFAULT_MEMORY_MIB: Number = Number::int(2048);
const DEFAULT_OUTPUT_MIB: Number = Number::int(8);
/// The words of `type` and `validation` that a spec can stand for.
const KINDS: [&str; 6] = [
    "pass-fail",
    "scoring",
    "interactive",
    "default",
    "custom",
    "score",
];
/// The keys that are read, of problem.yaml, of its `limits`, and of a test's or a group's file.
const KEYS: [&str; 8] = [
    "problem_format_version",
    "name",
    "uuid",
    "type",
    "validation",
    "validator_flags",
    "limits",
    "constants",
];
const LIMIT_KEYS: [&str; 4] = ["time_limit", "time_resolution", "memory", "output"];
const TEST_KEYS: [&str; 12] = [
    "args",
    "output_validator_flags",
    "output_validator_args",
    "grading",
    "grader_flags",
    "on_reject",
    "accept_score",
    "reject_score",
    "range",
    "max_score",
    "score_aggregation",
    "require_pass",
];

pub(crate) fn is_package(folder: &Path) -> bool {
    [FILE, INI].iter().any(|name| folder.join(name).is_file())
}

struct Package<'a> {
    root: &'a Path,
    problem: Yaml,
    /// The settings of DOMjudge's own file.
    ini: BTreeMap<String, String>,
    version: Version,
    /// The words of `type`, and of the legacy `validation`.
    kinds: Vec<String>,
    exercise: Exercise,
}

pub(crate) fn import(root: &Path) -> Result<Exercise> {
    let problem = yaml::read(&root.join(FILE))?;
    let version = match yaml::text(&problem["problem_format_version"]).as_deref() {
        None | Some("legacy" | "legacy-icpc") => Version::Legacy,
        Some("2025-09" | "2023-07" | "2023-07-draft") => Version::Current,
        Some(other) => {
            return Err(refusal(format!(
                "the package is of version {}, and only `legacy` and `2025-09` are known",
                quote(other)
            )));
        }
    };
    let kinds = ["type", "validation"]
        .iter()
        .flat_map(|&key| yaml::words(&problem[key]))
        .flatten()
        .collect();
    let mut package = Package {
        root,
        problem,
        ini: domjudge::read_ini(root)?,
        version,
        kinds,
        exercise: Exercise::default(),
    };
    if let Some(kind) = package
        .kinds
        .iter()
        .find(|kind| !KINDS.contains(&kind.as_str()))
    {
        return Err(refusal(format!(
            "a {} problem cannot be imported",
            quote(kind)
        )));
    }
    if root.join("include").is_dir() && !files::files_under(&root.join("include"))?.is_empty() {
        return Err(refusal(
            "its programs are built with the files of include/, which a spec cannot do",
        )
        .note("remove that folder to import the rest, and write a `driver` in its place"));
    }
    package.require_own_programs()?;
    package.add_statement()?;
    package.add_limits()?;
    let arguments = package.add_cases()?;
    package.add_invalid_inputs()?;
    package.check_constants(&arguments)?;
    package.add_comparison(&arguments)?;
    package.add_score()?;
    package.add_submissions()?;
    package.name_unread_keys()?;
    Ok(package.exercise)
}

impl Package<'_> {
    fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|own| own == kind)
    }

    /// The name in the spec of the input or the folder at `path`.
    fn case_name(&self, path: &Path) -> String {
        let stem = if path.is_file() {
            path.with_extension("")
        } else {
            path.to_owned()
        };
        if let Ok(inside) = stem.strip_prefix(self.root.join("data")) {
            return inside.to_string_lossy().replace('\\', "/");
        }
        // Beside the ini file, only its name can say that a test is a sample.
        let name = files::name_of(&stem);
        let folder = if folded(&name).contains("sample") {
            "sample"
        } else {
            "secret"
        };
        format!("{folder}/{name}")
    }

    fn name_unread_keys(&mut self) -> Result<()> {
        let mut keys = BTreeSet::from_iter(yaml::other_keys(&self.problem, &KEYS));
        let limits = yaml::other_keys(&self.problem["limits"], &LIMIT_KEYS);
        keys.extend(limits.iter().map(|key| format!("limits.{key}")));
        keys.extend(self.unknown_ini_keys());
        for folder in ["data/sample", "data/secret"].map(|name| self.root.join(name)) {
            let mut files = if folder.is_dir() {
                files::files_under(&folder)?
            } else {
                Vec::new()
            };
            files.extend(GROUP_FILES.map(|name| folder.with_file_name(name)));
            for file in files
                .iter()
                .filter(|file| files::has_extension(file, "yaml"))
            {
                keys.extend(yaml::other_keys(&yaml::read(file)?, &TEST_KEYS));
                self.exercise.ledger.take(file);
            }
        }
        for name in [FILE, INI] {
            self.exercise.ledger.take(&self.root.join(name));
        }
        let keys: Vec<String> = keys.iter().map(quote).collect();
        self.exercise.warn_of(
            "a spec has nothing for these keys, so they are left out",
            &keys,
        );
        Ok(())
    }

    /// A judge puts each constant in the place of `{{name}}`, and a spec does not.
    fn check_constants(&mut self, arguments: &[String]) -> Result<()> {
        let names = yaml::other_keys(&self.problem["constants"], &[]);
        let checker = self
            .checker()?
            .map(|path| source_text(&path))
            .unwrap_or_default()
            + &arguments.concat();
        if let Some(name) = names
            .iter()
            .find(|name| checker.contains(&format!("{{{{{name}")))
        {
            return Err(refusal(format!(
                "the checker uses the constant {}, which a spec does not fill in",
                quote(name)
            ))
            .note("write its value in the checker, or in its arguments"));
        }
        let names: Vec<String> = names.iter().map(quote).collect();
        self.exercise.warn_of("replace each `{{name}}` in the statement and the submissions, since these `constants` are not filled in", &names);
        Ok(())
    }

    fn add_limits(&mut self) -> Result<()> {
        let limits = &self.problem["limits"];
        let number = |what: &str, text: Option<String>| {
            let parse = |text: String| {
                let fault = || {
                    refusal(format!(
                        "the {what} limit is {}, and not a number",
                        quote(text.trim())
                    ))
                };
                Number::parse(text.trim()).ok_or_else(fault)
            };
            text.map(parse).transpose()
        };
        let in_file = files::read_source(&self.root.join(".timelimit"))
            .ok()
            .map(|source| source.text);
        let stated = yaml::text(&limits["time_limit"])
            .or(self.ini.get("timelimit").cloned())
            .or(in_file);
        let seconds = match number("time", stated)? {
            Some(seconds) => format!("seconds = {seconds}"),
            None => {
                self.exercise.warn(format!(
                    "the package states no time limit, so `seconds` is a guess of {DEFAULT_SECONDS}"
                ));
                format!("seconds = {DEFAULT_SECONDS}  # guess")
            }
        };
        let memory = number("memory", yaml::text(&limits["memory"]))?.unwrap_or(DEFAULT_MEMORY_MIB);
        let output = number("output", yaml::text(&limits["output"]))?.unwrap_or(DEFAULT_OUTPUT_MIB);
        self.exercise.add_table(
            "[limits]",
            [
                seconds,
                format!("memory_mib = {memory}"),
                format!("output_mib = {output}"),
            ],
        );
        Ok(())
    }

    /// Gives the checker's arguments, which must be the same for all.
    fn add_cases(&mut self) -> Result<Vec<String>> {
        let data = self.root.join("data");
        let mut arguments: Option<(String, Vec<String>)> = None;
        let mut has_other_samples = false;
        let mut names = BTreeSet::new();
        for input in [
            inputs(&data.join("secret"))?,
            self.flat_inputs()?,
            inputs(&data.join("sample"))?,
        ]
        .concat()
        {
            let name = self.case_name(&input);
            let path = shown(self.root, &input);
            if !names.insert(name.clone()) {
                return Err(refusal(format!("{path} has the name of another test")));
            }
            let mut answers = ["ans", "out"]
                .map(|kind| input.with_extension(kind))
                .into_iter();
            let answer = answers.find(|answer| answer.is_file());
            if answer.is_none() && !self.is("interactive") {
                return Err(refusal(format!("{path} has no `.ans` or `.out`")));
            }
            if self
                .setting(&input, "args")?
                .is_some_and(|words| !words.is_empty())
                || input.with_extension("files").exists()
            {
                return Err(refusal(format!(
                    "{path} gives the program arguments or files, which a spec cannot"
                )));
            }
            let own = self.checker_arguments(&input)?;
            let (first, shared) = arguments.get_or_insert((path.clone(), own.clone()));
            if own != *shared && name.starts_with("sample") {
                has_other_samples = true;
            } else if own != *shared {
                let message = format!("{first} and {path} give the checker different arguments");
                return Err(refusal(message).note("a spec compares all its tests in one way"));
            }
            let ledger = &mut self.exercise.ledger;
            let case = Case {
                name,
                input: ledger.data(&input)?,
                answers: Vec::from_iter(answer.map(|answer| ledger.data(&answer)).transpose()?),
            };
            self.exercise.cases.push(case);
        }
        self.exercise
            .cases
            .sort_by(|one, other| one.name.cmp(&other.name));
        if has_other_samples {
            self.exercise.warn("the samples give the checker other arguments than the secret tests, whose are taken for all");
        }
        Ok(arguments.unwrap_or_default().1)
    }

    fn add_invalid_inputs(&mut self) -> Result<()> {
        for folder in ["data/invalid_input", "data/invalid_inputs"].map(|name| self.root.join(name))
        {
            for input in inputs(&folder)? {
                let name = input.strip_prefix(&folder).unwrap_or(&input).to_owned();
                self.exercise
                    .invalid_inputs
                    .push((name, files::read(&input)?));
                self.exercise.ledger.take(&input);
            }
        }
        Ok(())
    }

    fn checker_arguments(&self, input: &Path) -> Result<Vec<String>> {
        let mut arguments = yaml::words(&self.problem["validator_flags"]).unwrap_or_default();
        if arguments.is_empty() {
            let words = self
                .ini
                .get("special_compare_args")
                .map(|words| words.split_whitespace());
            arguments.extend(words.into_iter().flatten().map(str::to_owned));
        }
        for key in ["output_validator_flags", "output_validator_args"] {
            arguments.extend(self.setting(input, key)?.unwrap_or_default());
        }
        Ok(arguments)
    }

    /// From the case or folder at `path`, or else from the nearest folder above it that has `key`.
    fn setting(&self, path: &Path, key: &str) -> Result<Option<Vec<String>>> {
        let folders = path.ancestors().take_while(|folder| *folder != self.root);
        let of_folders = folders.flat_map(|folder| GROUP_FILES.map(|name| folder.join(name)));
        for file in [path.with_extension("yaml")].into_iter().chain(of_folders) {
            if let Some(words) = yaml::words(&yaml::read(&file)?[key]) {
                return Ok(Some(words));
            }
        }
        Ok(None)
    }

    fn checker(&self) -> Result<Option<PathBuf>> {
        let [one, many] =
            ["output_validator", "output_validators"].map(|name| self.root.join(name));
        let is_needed = self.is("custom") || self.is("interactive");
        if self.version == Version::Legacy && !is_needed {
            return Ok(None);
        }
        let programs = match many.is_dir() {
            _ if one.is_dir() => vec![one],
            true => files::entries(&many)?,
            false => Vec::new(),
        };
        match &programs[..] {
            [] if is_needed => Err(refusal(
                "problem.yaml asks for an output validator, and the package has none",
            )),
            [] | [_] => Ok(programs.into_iter().next()),
            _ => Err(refusal(
                "the package has several output validators, and a spec has one checker",
            )),
        }
    }

    fn add_comparison(&mut self, arguments: &[String]) -> Result<()> {
        let Some(program) = self.checker()? else {
            let flags = IcpcFlags::parse(arguments).map_err(Error::usage)?;
            self.exercise.warnings.extend(flags.warning());
            self.exercise.compare_by(&flags.rules);
            return Ok(());
        };
        let role = if self.is("interactive") {
            "interactor"
        } else {
            "checker"
        };
        let path = if program.is_dir() {
            role.to_owned()
        } else {
            format!("{role}/{}", files::name_of(&program))
        };
        self.exercise.copy(&path, &program)?;
        let mut lines = Vec::new();
        if self.is("interactive") {
            self.exercise.set(role, &path);
        } else {
            lines.push(format!("checker = {}", toml_string(&path)));
        }
        if !arguments.is_empty() {
            let words: Vec<String> = arguments.iter().map(|word| toml_string(word)).collect();
            lines.push(format!("arguments = [{}]", words.join(", ")));
        }
        self.exercise.add_table("[output]", lines);
        Ok(())
    }
}

fn inputs(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = if folder.is_dir() {
        files::files_under(folder)?
    } else {
        Vec::new()
    };
    paths.retain(|path| files::has_extension(path, "in"));
    Ok(paths)
}
