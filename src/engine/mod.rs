//! [`Spec`]: a compiled spec together with the programs and the solver that it names.
//!
//! This is the first place where reading, generating, solving and running meet.

mod generate;
mod inspect;
mod interact;
mod parse;
mod solve;
mod validate;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use inspect::{Finding, Inspection};
pub use validate::Report;

use crate::exercise::BuiltIn;
use crate::run::{Jury, OwnProgram, Toolchains, with_virtual_machine};
use crate::spec::format::Format;
use crate::spec::language::Language;
use crate::spec::{Limits, Manifest, Package, ProgramFile, Solution};
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::output::{self, Inputs};
use crate::support::text::{quote, suggest};

/// An exercise's specification, loaded and checked. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Spec {
    pub(crate) package: Arc<Package>,
    pub(crate) toolchains: Arc<Toolchains>,
    pub(crate) solver: Option<Solver>,
    pub(crate) validator: Option<Arc<validate::ValidatorProgram>>,
    pub(crate) input_generator: Option<Arc<generate::InputGenerator>>,
    pub(crate) checker: Option<Arc<Jury>>,
    pub(crate) interactor: Option<Arc<Jury>>,
}

/// What gives the right output.
#[derive(Clone, Debug)]
pub(crate) enum Solver {
    BuiltIn(&'static BuiltIn),
    Program(Arc<OwnProgram>),
}

impl Spec {
    /// One of the exercises that the crate ships: `final-grade`, `optical-mark` or `resit`.
    pub fn built_in(name: &str) -> Result<Self, Error> {
        Self::new(Package::built_in(&built_in_named(name)?.files)?)
    }

    /// The spec in `folder`, which holds a `spec.toml` and, as a rule, its grammar.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        // No run is to see only some of the tests or answers that were saved together.
        for cases in ["data", "data/secret"] {
            output::finish_pending(&folder.join(cases))?;
        }
        let solvers: Vec<&str> = BuiltIn::names().collect();
        Self::new(Package::load(folder, &solvers)?)
    }

    fn new(package: Package) -> Result<Self> {
        let manifest = &package.manifest;
        let toolchains = Arc::new(Toolchains::new(manifest));
        let program = |file: &ProgramFile| OwnProgram::new(file, &toolchains, manifest.limits);
        let solver = match &manifest.solution {
            Some(Solution::BuiltIn(name)) => Some(Solver::BuiltIn(built_in_named(name)?)),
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
        Ok(Self {
            package: Arc::new(package),
            toolchains,
            solver,
            validator: validator.map(validate::ValidatorProgram).map(Arc::new),
            input_generator: generator.map(generate::InputGenerator).map(Arc::new),
            checker,
            interactor,
        })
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
    pub(crate) fn folder(&self) -> Option<&Path> {
        self.package.folder()
    }

    /// The paths of its solution, validator, generator, checker, interactor and drivers, of those that are programs.
    pub(crate) fn own_programs(&self) -> Vec<PathBuf> {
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
    pub(crate) fn own_files(&self, extensions: &[&'static str]) -> Inputs {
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

    pub(crate) fn manifest(&self) -> &Manifest {
        &self.package.manifest
    }

    /// The limits that `judge` gives to a program in this language.
    pub(crate) fn limits_in(&self, language: Language) -> Limits {
        let manifest = self.manifest();
        let mut limits = manifest.limits;
        let factor = manifest.languages.commands(language).time_factor;
        limits.cpu = limits.cpu.mul_f64(factor);
        match language {
            Language::Java => with_virtual_machine(limits),
            _ => limits,
        }
    }

    /// The limits that a student would get for a copy of the solution, if that is a program.
    pub(crate) fn limits_of_solution(&self) -> Option<Limits> {
        let Some(Solver::Program(solution)) = &self.solver else {
            return None;
        };
        let language = Language::of(&solution.file.path);
        Some(language.map_or(self.manifest().limits, |language| self.limits_in(language)))
    }

    /// `purpose` completes "it is needed to".
    pub(crate) fn require_grammar(&self, purpose: &str) -> Result<()> {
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

    pub(crate) fn format(&self) -> &Arc<Format> {
        &self.manifest().format
    }
}

fn built_in_named(name: &str) -> Result<&'static BuiltIn> {
    BuiltIn::named(name).ok_or_else(|| {
        let message = format!("there is no built-in exercise named {}", quote(name));
        Error::usage(Diagnostic::error(message).note(suggest(name, BuiltIn::names())))
    })
}
