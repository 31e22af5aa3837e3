//! Reading a package, with what DOMjudge adds to one: its ini file, and the older layout that has
//! the tests and the jury's programs beside that file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use engine::spec::IcpcFlags;
use run::{ICPC_ACCEPTED, files_of, source_text};
use support::error::{Error, Result};
use support::files;
use support::number::Number;
use support::text::{quote, toml_string};

use super::score::PackageScoring;
use super::yaml::{self, GROUP_FILES, Yaml, setting};
use super::{FILE, INI, PackageVersion, case_name, submissions};
use crate::cross_check::PackageValidator;
use crate::exercise::{ImportedCase, ImportedExercise, toml_list};
use crate::ledger::shown;
use crate::program::is_contest_source;
use crate::{entries_in, files_in, refusal};

const DEFAULT_SECONDS: u32 = 5;
const DEFAULT_MEMORY_MIB: Number = Number::int(2048);
const DEFAULT_OUTPUT_MIB: Number = Number::int(8);
/// A checker that gives part of a test's score writes one of these files.
const SCORE_FILES: [&str; 2] = ["score.txt", "score_multiplier.txt"];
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

/// The keys of DOMjudge's file that are carried over, or that only name the problem in a contest.
const INI_KEYS: [&str; 8] = [
    "name",
    "timelimit",
    "special_compare",
    "special_compare_args",
    "special_run",
    "probid",
    "externalid",
    "short-name",
];
pub(crate) fn is_package(folder: &Path) -> bool {
    [FILE, INI].iter().any(|name| folder.join(name).is_file())
}

/// A package that is being read.
struct PackageImport<'a> {
    root: &'a Path,
    problem: Yaml,
    /// The settings of DOMjudge's own file.
    ini: BTreeMap<String, String>,
    version: PackageVersion,
    /// The words of `type`, and of the legacy `validation`.
    kinds: Vec<String>,
    exercise: ImportedExercise,
}

pub(crate) fn import(root: &Path) -> Result<ImportedExercise> {
    let problem = yaml::read(&root.join(FILE))?;
    let version = match yaml::text(&problem["problem_format_version"]).as_deref() {
        None | Some("legacy" | "legacy-icpc") => PackageVersion::Legacy,
        Some("2025-09" | "2023-07" | "2023-07-draft") => PackageVersion::Current,
        Some(other) => {
            return Err(refusal(format!(
                "the package is of version {}, and only `legacy` and `2025-09` are known",
                quote(other)
            )));
        }
    };
    let kinds = ["type", "validation"].map(|key| yaml::words(&problem[key]).unwrap_or_default());
    let kinds = kinds.concat();
    let mut package = PackageImport {
        root,
        problem,
        ini: read_ini(root)?,
        version,
        kinds,
        exercise: ImportedExercise::default(),
    };
    if let Some(kind) = package
        .kinds
        .iter()
        .find(|kind| !KINDS.contains(&kind.as_str()))
    {
        let kind = quote(kind);
        return Err(refusal(format!("a {kind} problem cannot be imported")));
    }
    if root.join("include").is_dir() && !files::files_under(&root.join("include"))?.is_empty() {
        return Err(refusal(
            "its programs are built with the files of include/, which a spec cannot do",
        )
        .note("remove that folder to import the rest, and write a `[function]` or a `driver` in its place"));
    }
    package.require_own_programs()?;
    package.add_statement()?;
    package.add_limits()?;
    let arguments = package.add_cases()?;
    package.add_invalid_inputs()?;
    package.find_validators()?;
    package.check_constants(&arguments)?;
    package.add_comparison(&arguments)?;
    package.add_score()?;
    submissions::import(&mut package.exercise, root, version)?;
    package.name_unread_keys()?;
    Ok(package.exercise)
}

impl PackageImport<'_> {
    fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|own| own == kind)
    }

    /// Refuses a package whose ini file names a program that DOMjudge keeps on the server.
    fn require_own_programs(&self) -> Result<()> {
        for (key, usual) in [("special_compare", "compare"), ("special_run", "run")] {
            if let Some(name) = self.ini.get(key).filter(|name| *name != usual)
                && self.checker()?.is_none()
            {
                let message = format!(
                    "`{key}` names DOMjudge's program {}, which is not in the package",
                    quote(name)
                );
                return Err(refusal(message).note(
                    "put it in output_validators/, with `validation: custom` in problem.yaml; or remove the key, and write an `[output]` that does the same",
                ));
            }
        }
        Ok(())
    }

    fn add_statement(&mut self) -> Result<()> {
        let folders = ["statement", "problem_statement"].map(|name| self.root.join(name));
        let folder = folders.iter().find(|folder| folder.is_dir());
        let in_folder = folder.and_then(|folder| statement_in(folder));
        let found = in_folder.or_else(|| statement_in(self.root));
        let in_latex = found.as_deref().and_then(problem_name);

        let name = &self.problem["name"];
        let in_any_language = name.as_hash().and_then(|names| names.values().next());
        let title = yaml::text(name)
            .or(yaml::text(&name["en"]))
            .or(in_any_language.and_then(yaml::text))
            .or(self.ini.get("name").cloned())
            .or(in_latex);
        if let Some(title) = title.filter(|title| !title.is_empty()) {
            self.exercise.set("title", &title);
        }
        if let Some(folder) = folder {
            self.exercise.copy("statement", folder)?;
        }
        let attachments = self.root.join("attachments");
        if attachments.is_dir() {
            self.exercise.copy("attachments", &attachments)?;
        }
        if let Some(original) = found {
            let name = files::name_of(&original);
            let path = format!("statement/{name}");
            self.exercise.copy(&path, &original)?;
            self.exercise.set("statement", &path);
            if name.starts_with("problem.pt") {
                self.exercise.set("lang", "pt");
            }
        }
        Ok(())
    }

    fn name_unread_keys(&mut self) -> Result<()> {
        let mut keys = BTreeSet::from_iter(yaml::other_keys(&self.problem, &KEYS));
        let limits = yaml::other_keys(&self.problem["limits"], &LIMIT_KEYS);
        keys.extend(limits.iter().map(|key| format!("limits.{key}")));
        let is_unread = |key: &&String| !INI_KEYS.contains(&key.as_str());
        keys.extend(self.ini.keys().filter(is_unread).cloned());
        for folder in ["data/sample", "data/secret"].map(|name| self.root.join(name)) {
            let mut files = files_in(&folder, "yaml")?;
            files.extend(GROUP_FILES.map(|name| folder.with_file_name(name)));
            for file in &files {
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

    /// Refuses or warns of `constants`, which a judge puts in the place of `{{name}}` and a spec does not.
    fn check_constants(&mut self, arguments: &[String]) -> Result<()> {
        let names = yaml::other_keys(&self.problem["constants"], &[]);
        let checker = self.checker_text()? + &arguments.concat();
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
            let Some(text) = text else { return Ok(None) };
            Number::parse(text.trim()).map(Some).ok_or_else(|| {
                let text = quote(text.trim());
                refusal(format!("the {what} limit is {text}, and not a number"))
            })
        };
        let in_file = files::read_source(&self.root.join(".timelimit")).ok();
        let stated = yaml::text(&limits["time_limit"])
            .or(self.ini.get("timelimit").cloned())
            .or(in_file.map(|source| source.text));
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
        let lines = [
            seconds,
            format!("memory_mib = {memory}"),
            format!("output_mib = {output}"),
        ];
        self.exercise.add_table("[limits]", lines);
        Ok(())
    }

    /// Adds the tests, and gives the checker's arguments, which must be the same for all of them.
    fn add_cases(&mut self) -> Result<Vec<String>> {
        let data = self.root.join("data");
        let mut arguments: Option<(String, Vec<String>)> = None;
        let mut has_other_samples = false;
        let mut names = BTreeSet::new();
        // DOMjudge's older layout has the tests beside its own file.
        let mut at_root = files::entries(self.root)?;
        at_root.retain(|entry| entry.is_file() && files::has_extension(entry, "in"));
        let secret = files_in(&data.join("secret"), "in")?;
        let samples = files_in(&data.join("sample"), "in")?;
        for input in [secret, at_root, samples].concat() {
            let name = case_name(self.root, &input);
            let path = shown(self.root, &input);
            if !names.insert(name.clone()) {
                return Err(refusal(format!("{path} has the name of another test")));
            }
            let answers = ["ans", "out"].map(|kind| input.with_extension(kind));
            let answer = answers.into_iter().find(|answer| answer.is_file());
            if answer.is_none() && !self.is("interactive") {
                return Err(refusal(format!("{path} has no `.ans` or `.out`")));
            }
            if setting(self.root, &input, "args")?.is_some_and(|words| !words.is_empty())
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
            let case = ImportedCase {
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
            for input in files_in(&folder, "in")? {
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
        if arguments.is_empty()
            && let Some(words) = self.ini.get("special_compare_args")
        {
            arguments.extend(words.split_whitespace().map(str::to_owned));
        }
        for key in ["output_validator_flags", "output_validator_args"] {
            arguments.extend(setting(self.root, input, key)?.unwrap_or_default());
        }
        Ok(arguments)
    }

    fn checker(&self) -> Result<Option<PathBuf>> {
        let [one, many] =
            ["output_validator", "output_validators"].map(|name| self.root.join(name));
        let is_needed = self.is("custom") || self.is("interactive");
        if self.version == PackageVersion::Legacy && !is_needed {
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

    /// Finds the input validators that are programs. One in the language of checktestdata is not.
    fn find_validators(&mut self) -> Result<()> {
        for folder in ["input_validators", "input_format_validators"] {
            for path in entries_in(&self.root.join(folder))? {
                if files_of(&path)?.iter().any(|file| is_contest_source(file)) {
                    let validator = PackageValidator::at(path, ICPC_ACCEPTED)?;
                    self.exercise.validators.push(validator);
                }
            }
        }
        Ok(())
    }

    /// The source of the checker, which is empty if there is none.
    fn checker_text(&self) -> Result<String> {
        let path = self.checker()?;
        Ok(path.map_or(String::new(), |path| source_text(&path)))
    }

    fn add_score(&mut self) -> Result<()> {
        if !self.is("scoring") {
            return Ok(());
        }
        let checker = self.checker_text()?;
        let scoring = PackageScoring { root: self.root };
        if self.is("score") || SCORE_FILES.iter().any(|name| checker.contains(name)) {
            let how = "has a checker that gives part of a test's score";
            return Err(scoring.unsayable(&self.root.join("data/secret"), how));
        }
        self.exercise.score_by_sum(&scoring.groups(self.version)?)
    }

    fn add_comparison(&mut self, arguments: &[String]) -> Result<()> {
        let Some(program) = self.checker()? else {
            let flags = IcpcFlags::parse(arguments).map_err(Error::usage)?;
            self.exercise.warnings.extend(flags.warning());
            self.exercise.compare_by(&flags.rules);
            return Ok(());
        };
        let is_interactive = self.is("interactive");
        let role = if is_interactive {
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
        if is_interactive {
            self.exercise.set(role, &path);
        } else {
            lines.push(format!("checker = {}", toml_string(&path)));
        }
        if !arguments.is_empty() {
            lines.push(format!("arguments = {}", toml_list(arguments)));
        }
        self.exercise.add_table("[output]", lines);
        Ok(())
    }
}

/// Reads the settings of DOMjudge's file that are not empty. The file may be missing.
fn read_ini(root: &Path) -> Result<BTreeMap<String, String>> {
    let path = root.join(INI);
    let mut settings = BTreeMap::new();
    if !path.is_file() {
        return Ok(settings);
    }
    let text = files::read_source(&path)?.text;
    let is_comment = |line: &str| line.trim_start().starts_with([';', '#']);
    let lines = text.lines().filter(|line| !is_comment(line));
    for (key, value) in lines.filter_map(|line| line.split_once('=')) {
        let value = value.trim();
        let quoted = ['"', '\'']
            .into_iter()
            .find_map(|mark| Some(value.strip_prefix(mark)?.rsplit_once(mark)?.0));
        let value = quoted.unwrap_or_else(|| value.split(';').next().unwrap_or_default().trim());
        if !value.is_empty() {
            settings.insert(key.trim().to_owned(), value.to_owned());
        }
    }
    Ok(settings)
}

/// Finds the statement in English, in Portuguese, or else in any language.
fn statement_in(folder: &Path) -> Option<PathBuf> {
    let rank = |path: &PathBuf| {
        let name = files::name_of(path);
        let (language, kind) = name.strip_prefix("problem")?.rsplit_once('.')?;
        let kind = ["md", "tex", "html", "txt", "pdf"]
            .iter()
            .position(|own| *own == kind)?;
        let language = [".en", "", ".pt-BR", ".pt"]
            .iter()
            .position(|own| *own == language);
        Some((language.unwrap_or(usize::MAX), kind))
    };
    let entries = files::entries(folder).ok()?.into_iter();
    entries.filter(|path| rank(path).is_some()).min_by_key(rank)
}

/// The title that the statement at `path` has in LaTeX's `\problemname`.
fn problem_name(path: &Path) -> Option<String> {
    let text = files::read_source(path).ok()?.text;
    let (_, rest) = text.split_once("\\problemname{")?;
    Some(rest.split_once('}')?.0.to_owned())
}
