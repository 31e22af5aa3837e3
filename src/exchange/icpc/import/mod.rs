//! Reading a package.

mod score;
mod statement;

use std::path::{Path, PathBuf};

use super::yaml::{self, Yaml};
use super::{Version, submissions};
use crate::exchange::exercise::{Case, Exercise, refusal};
use crate::spec::IcpcFlags;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::number::Number;
use crate::support::text::{quote, toml_string};

const INI: &str = "domjudge-problem.ini";
const DEFAULT_SECONDS: u32 = 5;
const DEFAULT_MEMORY_MIB: Number = Number::int(2048);
const DEFAULT_OUTPUT_MIB: Number = Number::int(8);

pub(in crate::exchange) fn is_package(folder: &Path) -> bool {
    ["problem.yaml", INI]
        .iter()
        .any(|name| folder.join(name).is_file())
}

struct Package<'a> {
    root: &'a Path,
    problem: Yaml,
    version: Version,
    /// The words of `type`, and of the legacy `validation`.
    kinds: Vec<String>,
    exercise: Exercise,
}

pub(in crate::exchange) fn import(root: &Path) -> Result<Exercise> {
    let problem = yaml::read(&root.join("problem.yaml"))?;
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
        version,
        kinds,
        exercise: Exercise::default(),
    };
    if let Some(kind) = ["multi-pass", "submit-answer"]
        .iter()
        .find(|kind| package.is(kind))
    {
        return Err(refusal(format!("a `{kind}` problem cannot be imported")));
    }
    package.add_statement()?;
    package.add_limits();
    let arguments = package.add_cases()?;
    package.add_comparison(&arguments)?;
    package.add_score()?;
    submissions::import(root, version, &mut package.exercise)?;
    if root.join("include").exists() {
        package
            .exercise
            .warn("include/ is left out, so programs that need its files will not compile");
    }
    if !package.problem["constants"].is_badvalue() {
        package.exercise.warn("`constants` are not filled in: replace each `{{name}}` in the programs and the statement");
    }
    Ok(package.exercise)
}

impl Package<'_> {
    fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|own| own == kind)
    }

    fn ini(&self, key: &str) -> Option<String> {
        let text = files::read_source(&self.root.join(INI)).ok()?.text;
        let mut settings = text.lines().filter_map(|line| line.split_once('='));
        let (_, value) = settings.find(|(name, _)| name.trim() == key)?;
        Some(value.trim().trim_matches(['"', '\'']).to_owned())
    }

    fn add_limits(&mut self) {
        let limits = &self.problem["limits"];
        let in_file = files::read_source(&self.root.join(".timelimit"))
            .ok()
            .map(|source| source.text);
        let for_domjudge = self
            .ini("timelimit")
            .or(in_file)
            .and_then(|text| Number::parse(text.trim()));
        let seconds = match yaml::number(&limits["time_limit"]).or(for_domjudge) {
            Some(seconds) => format!("seconds = {seconds}"),
            None => {
                self.exercise.warn(format!(
                    "the package states no time limit, so `seconds` is a guess of {DEFAULT_SECONDS}"
                ));
                format!("seconds = {DEFAULT_SECONDS}  # guess")
            }
        };
        let memory = yaml::number(&limits["memory"]).unwrap_or(DEFAULT_MEMORY_MIB);
        let output = yaml::number(&limits["output"]).unwrap_or(DEFAULT_OUTPUT_MIB);
        self.exercise.add_table(
            "[limits]",
            [
                seconds,
                format!("memory_mib = {memory}"),
                format!("output_mib = {output}"),
            ],
        );
    }

    /// Gives the checker's arguments, which must be the same for all.
    fn add_cases(&mut self) -> Result<Vec<String>> {
        let data = self.root.join("data");
        let mut arguments: Option<(String, Vec<String>)> = None;
        let mut has_other_samples = false;
        for input in inputs(&data.join("secret"))?
            .into_iter()
            .chain(inputs(&data.join("sample"))?)
        {
            let stem = input
                .strip_prefix(&data)
                .unwrap_or(&input)
                .with_extension("");
            let name = stem.to_string_lossy().replace('\\', "/");
            let answer = input.with_extension("ans");
            if !answer.is_file() && !self.is("interactive") {
                return Err(refusal(format!("data/{name}.in has no `.ans`")));
            }
            if self
                .setting(&input, "args")?
                .is_some_and(|words| !words.is_empty())
                || input.with_extension("files").exists()
            {
                return Err(refusal(format!(
                    "data/{name}.in gives the program arguments or files, which a spec cannot"
                )));
            }
            let own = self.checker_arguments(&input)?;
            let (first, shared) = arguments.get_or_insert((name.clone(), own.clone()));
            if own != *shared && name.starts_with("sample") {
                has_other_samples = true;
            } else if own != *shared {
                let message = format!(
                    "data/{first}.in and data/{name}.in give the checker different arguments"
                );
                return Err(refusal(message).note("a spec compares all its tests in one way"));
            }
            let answer = answer.is_file().then(|| files::read(&answer)).transpose()?;
            self.exercise.cases.push(Case {
                name,
                input: files::read(&input)?,
                answer,
            });
        }
        self.exercise
            .cases
            .sort_by(|one, other| one.name.cmp(&other.name));
        if has_other_samples {
            self.exercise.warn("the samples give the checker other arguments than the secret tests, whose are taken for all");
        }
        for folder in ["invalid_input", "invalid_inputs"].map(|name| data.join(name)) {
            for input in inputs(&folder)? {
                let name = input.strip_prefix(&folder).unwrap_or(&input).to_owned();
                self.exercise
                    .invalid_inputs
                    .push((name, files::read(&input)?));
            }
        }
        Ok(arguments.unwrap_or_default().1)
    }

    fn checker_arguments(&self, input: &Path) -> Result<Vec<String>> {
        let mut arguments = yaml::words(&self.problem["validator_flags"]).unwrap_or_default();
        for key in ["output_validator_flags", "output_validator_args"] {
            arguments.extend(self.setting(input, key)?.unwrap_or_default());
        }
        Ok(arguments)
    }

    /// From the case or folder at `path`, or else from the nearest folder above it that has `key`.
    fn setting(&self, path: &Path, key: &str) -> Result<Option<Vec<String>>> {
        let folders = path.ancestors().take_while(|folder| *folder != self.root);
        let of_folders = folders
            .flat_map(|folder| ["test_group.yaml", "testdata.yaml"].map(|name| folder.join(name)));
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
        self.exercise.files.add_copy(&path, &program)?;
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
