//! [`LoadedSpec`]: a compiled spec together with the programs and the solver that it names.
//!
//! This is the first place where reading, generating, solving and running meet. An input is valid
//! if it fits the format and the `validator` accepts it. [`LoadedSpec::solve`] is the only way to run
//! the solution on one.

mod hooks;
mod inspect;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use engine::input::fix::forgiving;
use engine::input::read::Detail;
use engine::input::tree::Tree;
use engine::input::validate::{self, Validator};
use engine::input::{Replay, parse, require_none};
use engine::spec::format::Format;
use engine::spec::{BuiltIn, Limits, Manifest, Package, ProgramFile, Solution, Wanted};
use engine::testgen::generate::{Generator, Programs, Reliance};
use support::cleanup::Scratch;
use support::diagnostic::Diagnostic;
use support::error::{Attempt, Error, ErrorKind, Result};
use support::files;
use support::output::{self, InputFiles};
use support::text::quote;

use self::hooks::{Discarder, HastyValidator, InputGenerator, ValidatorProgram};
pub use self::inspect::{Finding, Inspection};
use crate::{Ending, Jury, OwnProgram, Run, RunContext, Toolchains, wall_limit};

/// The least time that a solution may wait for an interactor that does nothing.
const LEAST_PATIENCE: Duration = Duration::from_secs(5);

/// A compiled spec, with the solver and the programs that it names. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct LoadedSpec {
    pub package: Arc<Package>,
    pub toolchains: Arc<Toolchains>,
    pub solver: Option<Solver>,
    pub validator: Option<Arc<ValidatorProgram>>,
    pub input_generator: Option<Arc<InputGenerator>>,
    pub checker: Option<Arc<Jury>>,
    pub interactor: Option<Arc<Jury>>,
}

/// What gives the right output.
#[derive(Clone, Debug)]
pub enum Solver {
    BuiltIn(&'static BuiltIn),
    Program(Arc<OwnProgram>),
}

/// What came of running the solution on a valid input.
#[derive(Clone, Debug)]
pub enum Solved {
    /// It gave this output. With an interactor, that is their dialogue, or the interactor's log if
    /// there is a checker to read it.
    Answer(Vec<u8>, ResourceUse),
    /// It says that the input is not legal.
    Discarded(Error),
    /// It ran out of time.
    Overran(Error),
    /// It failed in any other way, or the interactor rejected it.
    Crashed(Error),
}

/// What one run took. A built-in solver takes nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct ResourceUse {
    pub cpu: Duration,
    /// The most bytes that it held, or 0 if that was too little to tell.
    pub memory: u64,
}

impl Solved {
    /// Returns the answer, or else an error, whose kind is `InvalidInput` for a discarded input.
    pub fn into_answer(self) -> Result<(Vec<u8>, ResourceUse)> {
        match self {
            Self::Answer(output, usage) => Ok((output, usage)),
            Self::Discarded(error) | Self::Overran(error) | Self::Crashed(error) => Err(error),
        }
    }
}

impl ResourceUse {
    pub fn of(run: &Run) -> Self {
        Self {
            cpu: run.cpu,
            memory: run.peak_memory,
        }
    }

    /// Returns the greater time and the greater memory of the two.
    pub fn most(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            memory: self.memory.max(other.memory),
        }
    }
}

impl AsRef<Self> for LoadedSpec {
    fn as_ref(&self) -> &Self {
        self
    }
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
        Self::running_in(Arc::new(package), RunContext::from_environment())
    }

    /// The spec of a `package`, with programs of its own that run in this `context`.
    pub fn running_in(package: Arc<Package>, context: RunContext) -> Self {
        let manifest = &package.manifest;
        let toolchains = Arc::new(Toolchains::new(manifest, context));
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
            package,
            toolchains,
            solver,
            validator: validator.map(ValidatorProgram).map(Arc::new),
            input_generator: generator.map(InputGenerator).map(Arc::new),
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

    /// The folder of its files, unless it is a built-in.
    pub fn folder(&self) -> Option<&Path> {
        self.package.folder()
    }

    /// The paths of its solution, validator, generator, checker, interactor and drivers.
    pub fn own_programs(&self) -> Vec<PathBuf> {
        let manifest = self.manifest();
        let files = [
            self.solution_program().map(|solution| &solution.file),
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
    pub fn own_files(&self, extensions: &[&'static str]) -> InputFiles {
        let mut inputs = InputFiles::default();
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

    pub fn context(&self) -> &RunContext {
        &self.toolchains.context
    }

    /// The solution, if it is a program and no built-in solver.
    pub fn solution_program(&self) -> Option<&OwnProgram> {
        match &self.solver {
            Some(Solver::Program(solution)) => Some(solution),
            _ => None,
        }
    }

    /// The limits that a student would get for a copy of the solution, if that is a program.
    pub fn limits_of_solution(&self) -> Option<Limits> {
        let (language, limits) = (self.solution_program()?.language(), self.manifest().limits);
        Some(language.map_or(limits, |language| language.limits(limits)))
    }

    /// Fails if there is no grammar. `purpose` completes "one is needed to".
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

    /// The faults of `input`. With no grammar, only a `validator` can find one.
    pub fn faults_of(&self, input: impl Read) -> Result<Vec<Diagnostic>> {
        match self.read_once(Replay::of_stream(input), |input| self.check_format(input)) {
            Ok(()) => Ok(Vec::new()),
            Err(error) if error.kind() == ErrorKind::InvalidInput => {
                Ok(error.diagnostics().to_vec())
            }
            Err(error) => Err(error),
        }
    }

    /// The tree of `input`, which must be valid to the byte.
    pub fn tree(&self, input: Replay<'_>) -> Result<Tree> {
        self.require_grammar("parse an input")?;
        self.read_once(input, |input| {
            parse::tree(self.format(), input, Detail::EveryRule)
        })
    }

    fn check_format(&self, input: &mut dyn Read) -> Result<()> {
        if !self.manifest().has_grammar {
            return io::copy(input, &mut io::sink())
                .map(drop)
                .trying_to("read the input");
        }
        validate::strictly(self.format(), input)
    }

    /// Calls `read`, which must check `input` against the format, and then asks the validator.
    pub fn read<T>(
        &self,
        input: &mut Replay<'_>,
        read: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<T> {
        let value = read(input)?;
        if let Some(validator) = &self.validator {
            input.rewind()?;
            require_none(Vec::from_iter(validator.objection(input)?))?;
        }
        Ok(value)
    }

    /// Like [`read`](Self::read), for an input that nobody reads afterwards. Only a validator then
    /// needs a copy of it.
    pub fn read_once<T>(
        &self,
        mut input: Replay<'_>,
        read: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<T> {
        if self.validator.is_none() {
            input.read_only_once();
        }
        self.read(&mut input, read)
    }

    /// Fails if `input` has faults, and otherwise leaves it at its start.
    fn require_valid(&self, input: &mut Replay<'_>) -> Result<()> {
        self.read(input, |input| self.check_format(input))?;
        input.rewind()
    }

    /// The input, with any slips fixed.
    pub fn strict_form(&self, input: &mut Replay<'_>) -> Result<Vec<u8>> {
        let take = |input: &mut Replay<'_>| {
            self.require_valid(input)?;
            let mut bytes = Vec::new();
            input.read_to_end(&mut bytes).trying_to("read the input")?;
            Ok(bytes)
        };
        if !self.manifest().has_grammar {
            return take(input);
        }
        forgiving(self.format(), input, |input, _| take(input))
    }

    /// What is `wanted` for an `input`, whose slips are forgiven.
    pub fn answer(&self, input: &mut Replay<'_>, wanted: Wanted) -> Result<Vec<u8>> {
        let is_program = matches!(self.require_solver()?, Solver::Program(_));
        if wanted == Wanted::Explanation && is_program {
            return Err(Error::usage(Diagnostic::error(
                "only a built-in solver can explain its working",
            )));
        }
        if !self.manifest().has_grammar {
            self.require_valid(input)?;
            return self.answer_valid(input, wanted);
        }
        forgiving(self.format(), input, |input, _| {
            // With a built-in's own format, one pass both checks the input and solves it.
            if !self.package.is_built_in() {
                self.require_valid(input)?;
            }
            self.answer_valid(input, wanted)
        })
    }

    /// The error for work that needs a solution, of a spec that has none.
    pub fn no_solver(&self) -> Error {
        let message = format!("{} has no `solution`", quote(self.name()));
        let advice =
            "name a program that prints the right output, as in `solution = \"solution.py\"`";
        let manifest = &self.format().manifest.name;
        Error::usage(Diagnostic::error(message).in_file(manifest).note(advice))
    }

    fn require_solver(&self) -> Result<&Solver> {
        self.solver.as_ref().ok_or_else(|| self.no_solver())
    }

    fn answer_valid(&self, input: &mut dyn Read, wanted: Wanted) -> Result<Vec<u8>> {
        let limits = self.manifest().limits.relaxed();
        Ok(self.solve(input, wanted, limits)?.into_answer()?.0)
    }

    /// The right output for an input that is known to be valid.
    pub fn output_for_valid(&self, mut input: &[u8]) -> Result<Vec<u8>> {
        self.answer_valid(&mut input, Wanted::Output)
    }

    /// Runs the solution on a valid `input`. An error has nothing to do with that input.
    pub fn solve(&self, input: &mut dyn Read, wanted: Wanted, limits: Limits) -> Result<Solved> {
        let answer = match self.require_solver()? {
            Solver::Program(solution) => return self.solve_by(solution, input, b"", limits),
            Solver::BuiltIn(solver) if self.package.is_built_in() => {
                (solver.answer)(self.format(), input, wanted)
            }
            Solver::BuiltIn(solver) => solve_for_copy(solver, input, wanted),
        };
        match answer {
            Ok(output) => Ok(Solved::Answer(output, ResourceUse::default())),
            Err(error) if error.kind() == ErrorKind::Spec => Ok(Solved::Crashed(error)),
            Err(error) => Err(error),
        }
    }

    /// Like [`solve`](Self::solve) for a `solution` that is a program, with the `answer` that any
    /// interactor is given.
    pub fn solve_by(
        &self,
        solution: &OwnProgram,
        input: &mut dyn Read,
        answer: &[u8],
        limits: Limits,
    ) -> Result<Solved> {
        let Some(interactor) = &self.interactor else {
            return Ok(self.sort_run(solution, solution.run_on(input, limits)?));
        };
        let folder = Scratch::new()?;
        let input = folder.store("input", input)?;
        // A program that does not compile is no fault of one input.
        solution.built()?;
        interactor.program.built()?;
        match self.converse(solution, interactor, &input, answer, limits) {
            Ok(run) => Ok(self.sort_run(solution, run)),
            Err(error) if error.kind() == ErrorKind::Spec => Ok(Solved::Crashed(error)),
            Err(error) => Err(error),
        }
    }

    /// Says what one `run` of the `solution` amounts to.
    pub fn sort_run(&self, solution: &OwnProgram, run: Run) -> Solved {
        let is_any_code_fine = self.manifest().ignores_exit_code && run.stderr.is_empty();
        let usage = ResourceUse::of(&run);
        match run.ending {
            Ending::Exit(code) if Some(code) == self.manifest().discard => {
                let message = format!("{} discards this input as not legal", solution.file.title);
                let fault = Diagnostic::error(message).quoting(&run.stderr);
                Solved::Discarded(Error::new(ErrorKind::InvalidInput, [fault]))
            }
            Ending::Exit(code) if code == 0 || is_any_code_fine => {
                let Some(complaint) = crate::io::complaint(&self.manifest().io, &run) else {
                    return Solved::Answer(run.stdout, usage);
                };
                let fault = Diagnostic::error(format!("{} {complaint}", solution.file.title));
                Solved::Crashed(Error::spec(fault.quoting(&run.stderr)))
            }
            Ending::CpuLimit | Ending::WallLimit => {
                Solved::Overran(Error::spec(solution.failure(&run)))
            }
            _ => Solved::Crashed(Error::spec(solution.failure(&run))),
        }
    }

    /// Runs the `solution` with the `interactor`, and fails if that or the checker rejects it.
    fn converse(
        &self,
        solution: &OwnProgram,
        interactor: &Jury,
        input: &Path,
        answer: &[u8],
        limits: Limits,
    ) -> Result<Run> {
        let patience = wall_limit(&self.manifest().limits).max(LEAST_PATIENCE);
        let talk = interactor.interact(solution.built()?, limits, patience, input, answer)?;
        let name = &solution.file.title;
        let failure = |fault: Diagnostic| {
            let fault = fault.note("in the dialogue").quoting(&talk.transcript);
            Err(Error::spec(fault))
        };
        let rejected = |jury: &str, said: &[u8]| {
            failure(Diagnostic::error(format!("the {jury} rejects {name}")).quoting(said))
        };
        let stdout = match (talk.run.ending, &talk.rejection, &self.checker) {
            (Ending::WallLimit, ..) => {
                let fault =
                    Diagnostic::error(format!("{name} and the interactor wait for each other"));
                return failure(fault.note("both must flush their output after each line"));
            }
            (Ending::Exit(0), Some(said), _) => return rejected("interactor", said),
            (Ending::Exit(0), None, Some(checker)) => {
                let answer = if answer.is_empty() { &talk.log } else { answer };
                if let Some(said) = checker.check(input, answer, &talk.log)? {
                    return rejected("checker", &said);
                }
                talk.log
            }
            _ => talk.transcript,
        };
        Ok(Run { stdout, ..talk.run })
    }

    /// A generator for those who run the solution themselves, and so will learn what it discards.
    pub fn generator(&self) -> Generator<'_> {
        Generator::new(self.format(), self.programs())
    }

    /// Like [`generator`](Self::generator), but it passes over the inputs that take the validator long.
    pub fn hasty_generator(&self) -> Generator<'_> {
        let validator = self.validator.clone().map(HastyValidator::new);
        let programs = Programs {
            validator: validator.map(|validator| Arc::new(validator) as _),
            ..self.programs()
        };
        Generator::new(self.format(), programs)
    }

    /// A generator of inputs that are handed out as they are, none of which the solution discards.
    pub fn legal_generator(&self) -> Generator<'_> {
        Generator::new(self.format(), self.all_programs())
    }

    fn programs(&self) -> Programs {
        let is_only = self.manifest().is_generator_only;
        Programs {
            validator: self.validator.clone().map(|validator| validator as _),
            discarder: None,
            generator: self.input_generator.clone().map(|generator| generator as _),
            reliance: if is_only {
                Reliance::All
            } else {
                Reliance::Some
            },
        }
    }

    /// The programs that generating needs, the solution among them if it may discard an input.
    pub fn all_programs(&self) -> Programs {
        let mut programs = self.programs();
        if programs.generator.is_some() && programs.reliance == Reliance::Some {
            programs.reliance = Reliance::New;
        }
        if self.manifest().discard.is_some() && self.solution_program().is_some() {
            programs.discarder = Some(Arc::new(Discarder(self.clone())));
        }
        programs
    }
}

/// A built-in solver reads with its own format, which a copy of its spec may have outgrown.
fn solve_for_copy(
    solver: &'static BuiltIn,
    input: &mut dyn Read,
    wanted: Wanted,
) -> Result<Vec<u8>> {
    let original = Package::built_in(solver)?;
    let error = match (solver.answer)(&original.manifest.format, input, wanted) {
        Err(error) if error.kind() == ErrorKind::InvalidInput => error,
        outcome => return outcome,
    };
    let fault = &error.diagnostics()[0];
    let message = format!(
        "this spec allows an input that the built-in solver `{}` cannot take",
        original.name
    );
    Err(Error::spec(
        Diagnostic::error(message)
            .note(format!("on line {}, {}", fault.line(), fault.message()))
            .note(
                "keep within the built-in's format and bounds, or name a program as the `solution`",
            ),
    ))
}
