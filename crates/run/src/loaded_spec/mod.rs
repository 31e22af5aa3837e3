//! [`LoadedSpec`]: a compiled spec together with the programs and the solver that it names.
//!
//! This is the first place where reading, generating, solving and running meet.

mod generate;
mod inspect;
mod interact;
mod solve;
mod validate;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use inspect::{Finding, Inspection};

use crate::{Jury, OwnProgram, Toolchains};
use engine::spec::format::Format;
use engine::spec::language::Language;
use engine::spec::{BuiltIn, Limits, Manifest, Package, ProgramFile, Solution};
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::files;
use support::output::{self, Inputs};
use support::text::quote;

/// A compiled spec, with the solver and the programs that it names. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct LoadedSpec {
    pub package: Arc<Package>,
    pub toolchains: Arc<Toolchains>,
    pub solver: Option<Solver>,
    pub validator: Option<Arc<validate::ValidatorProgram>>,
    pub input_generator: Option<Arc<generate::InputGenerator>>,
    pub checker: Option<Arc<Jury>>,
    pub interactor: Option<Arc<Jury>>,
}

/// What gives the right output.
#[derive(Clone, Debug)]
pub enum Solver {
    BuiltIn(&'static BuiltIn),
    Program(Arc<OwnProgram>),
}

impl LoadedSpec {
    /// The spec in `folder`, whose `solution` may name one of the `built_ins`.
    pub fn load(folder: &Path, built_ins: &'static [BuiltIn]) -> Result<Self> {
        // No run is to see only some of the tests or answers that were saved together.
        for cases in ["data", "data/secret"] {
            output::finish_pending(&folder.join(cases))?;
        }
        Package::load(folder, built_ins).map(Self::new)
    }

    pub fn new(package: Package) -> Self {
        let manifest = &package.manifest;
        let toolchains = Arc::new(Toolchains::new(manifest));
        let program = |file: &ProgramFile| OwnProgram::new(file, &toolchains, manifest.limits);
        let solver = match &manifest.solution {
            Some(Solution::BuiltIn(solver)) => Some(Solver::BuiltIn(solver)),
            Some(Solution::Program(file)) => {
                Some(Solver::Program(Arc::new(program(file).into_solution())))
            }
            None => None,
        };
        let validator = manifest.validator.as_ref().map(program);
        let generator = manifest.generator.as_ref().map(program);
        let jury = |file: &ProgramFile| {
            Arc::new(Jury {
                program: program(file),
                convention: manifest.output.convention,
                arguments: manifest.output.arguments.clone(),
            })
        };
        let checker = manifest.output.checker.as_ref().map(jury);
        let interactor = manifest.interactor.as_ref().map(jury);
        Self {
            package: Arc::new(package),
            toolchains,
            solver,
            validator: validator.map(validate::ValidatorProgram).map(Arc::new),
            input_generator: generator.map(generate::InputGenerator).map(Arc::new),
            checker,
            interactor,
        }
    }

    /// The built-in's name, or the folder's.
    pub fn name(&self) -> &str {
        &self.package.name
    }

    /// The `title` in `spec.toml`.
    pub fn title(&self) -> Option<&str> {
        self.manifest().title.as_deref()
    }

    /// Where its files are, unless it is a built-in.
    pub fn folder(&self) -> Option<&Path> {
        self.package.folder()
    }

    /// The paths of its solution, validator, generator, checker, interactor and drivers, of those that are programs.
    pub fn own_programs(&self) -> Vec<PathBuf> {
        let manifest = self.manifest();
        let solution = match &manifest.solution {
            Some(Solution::Program(file)) => Some(file),
            _ => None,
        };
        let files = [
            solution,
            manifest.validator.as_ref(),
            manifest.generator.as_ref(),
            manifest.output.checker.as_ref(),
            manifest.interactor.as_ref(),
        ];
        let programs = files.into_iter().flatten().map(|file| &file.path);
        let drivers = manifest.drivers.iter().map(|(_, path)| path);
        programs.chain(drivers).cloned().collect()
    }

    /// Its files, which no output may replace. Results may be written beside them, so a file that
    /// no key names is not counted if it has one of the `extensions` of those results.
    pub fn own_files(&self, extensions: &[&'static str]) -> Inputs {
        let mut inputs = Inputs::default();
        let Some(home) = self.folder() else {
            return inputs;
        };
        let named = self.manifest().references.iter();
        inputs.extend(named.map(|reference| home.join(&reference.path)));
        inputs.add(&home.join("submissions"));
        // Each group of cases may be a link to a folder elsewhere.
        let groups = files::entries(&home.join("data")).unwrap_or_default();
        for folder in [home.join(".")].iter().chain(&groups) {
            inputs.add_except(folder, extensions);
        }
        inputs
    }

    pub fn manifest(&self) -> &Manifest {
        &self.package.manifest
    }

    /// The limits that `judge` gives to a program in this language.
    pub fn limits_in(&self, language: Language) -> Limits {
        let manifest = self.manifest();
        let row = manifest.languages.get(language.key());
        row.map_or(manifest.limits, |row| row.limits(manifest.limits))
    }

    /// The limits that a student would get for a copy of the solution, if that is a program.
    pub fn limits_of_solution(&self) -> Option<Limits> {
        let Some(Solver::Program(solution)) = &self.solver else {
            return None;
        };
        let limits = self.manifest().limits;
        Some(
            solution
                .language()
                .map_or(limits, |language| language.limits(limits)),
        )
    }

    /// `purpose` completes "it is needed to".
    pub fn require_grammar(&self, purpose: &str) -> Result<()> {
        if self.manifest().has_grammar {
            return Ok(());
        }
        let message = format!(
            "{} has no grammar, and one is needed to {purpose}",
            quote(self.name())
        );
        let advice =
            "write `input.pest`; `gabarito new DIR --infer FILE...` drafts one from inputs";
        Err(Error::usage(Diagnostic::error(message).note(advice)))
    }

    pub fn format(&self) -> &Arc<Format> {
        &self.manifest().format
    }
}
