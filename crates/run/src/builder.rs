//! Makes a [`Program`] of a source, an executable or a folder.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine::spec::interface::Family;
use engine::spec::languages::{Hook, Language};
use engine::spec::{InputPlace, Io, Limits};
use support::cleanup::{Scratch, folder_of};
use support::diagnostic::Diagnostic;
use support::error::{Attempt, Error, Result};
use support::files;
use support::lang::Lang;
use support::text::quote;

use super::calls::Caller;
use super::compiler::Compiler;
use super::failure::{BuildFailure, NotAProgram};
use super::job::Ending;
use super::program::{Program, Trust};
use super::sources::{
    Adaptation, Candidate, CandidateKind, Code, FOLDER, Sources, Upload, driver, java, prints,
    scan, source_text, with_neighbours,
};
use super::toolchain::{Toolchain, Toolchains};
use super::{installation, io, sys, wording};

/// A program, or why there is none. That is the program's own fault, unlike an [`Error`].
pub(crate) type BuildOutcome = Result<Program, BuildFailure>;

/// The exit codes by which a shell says that it could not start a command.
const NOT_STARTED: [Ending; 2] = [Ending::Exit(126), Ending::Exit(127)];

/// How many programs may be judged at once, so that none can fill the temporary disk while another
/// needs it. It is at least one.
pub fn builds_that_fit() -> usize {
    let free = sys::free_bytes(&env::temp_dir()).unwrap_or(u64::MAX);
    usize::try_from(free / Limits::GENEROUS.output).map_or(usize::MAX, |builds| builds.max(1))
}

/// Builds programs for one spec, either its own or its students'.
#[derive(Clone, Copy)]
pub struct Builder<'a> {
    pub(super) toolchains: &'a Arc<Toolchains>,
    pub(super) trust: Trust<'a>,
    pub(super) limits: Limits,
    /// Whether a program is a function or a class, which a harness or the spec's driver calls.
    pub(super) is_function: bool,
    /// Where a program finds its input and leaves its answer.
    pub(super) io: &'a Io,
    /// The compiler's flags, after all others.
    pub(super) flags: &'a [OsString],
}

impl<'a> Builder<'a> {
    /// Makes a builder of programs under judgement, which may not read these canonical paths.
    pub fn for_students(
        toolchains: &'a Arc<Toolchains>,
        secrets: &'a [PathBuf],
        limits: Limits,
    ) -> Self {
        Self {
            trust: Trust::Student { secrets },
            io: &toolchains.io,
            ..Self::for_own(toolchains, limits, toolchains.calls_programs())
        }
    }

    pub(super) fn for_own(
        toolchains: &'a Arc<Toolchains>,
        limits: Limits,
        is_function: bool,
    ) -> Self {
        Self {
            toolchains,
            trust: Trust::Own,
            limits,
            is_function,
            io: &Io::STANDARD,
            flags: &[],
        }
    }

    pub fn gather(&self, uploads: &[Upload]) -> Result<Result<Sources, BuildFailure>> {
        let adaptation = Adaptation {
            languages: &self.toolchains.languages,
            is_function: self.is_function,
            is_c_in_utf8: self.toolchains.is_solution_in_utf8(),
            is_off: false,
        };
        let mut sources = Sources::gather(uploads, adaptation)?;
        if let (Ok(sources), Trust::Student { .. }) = (&mut sources, self.trust) {
            // A file that cannot be tried here may be the program. It comes first, so that only
            // one that does better on the samples is judged in its place.
            let can_be_tried = |candidate: &Candidate| {
                let has_tools = |language| self.toolchains.of(language).is_ok();
                !candidate.reads_input || candidate.language().is_none_or(has_tools)
            };
            sources.candidates.sort_by_cached_key(can_be_tried);
        }
        Ok(sources.map_err(BuildFailure::NotAProgram))
    }

    /// Builds the likeliest program at `path`.
    pub fn build(&self, path: &Path) -> Result<BuildOutcome> {
        if matches!(self.trust, Trust::Own)
            && let Some(code) = Code::in_place(path, &self.toolchains.languages)
            // A file of Java may have to be renamed.
            && code.language.hook != Some(Hook::Java)
        {
            return self.build_own(code);
        }
        match self.gather(&[Upload::of(path)])? {
            Ok(sources) => self.build_candidate(&sources, &sources.candidates[0]),
            Err(failure) => Ok(Err(failure)),
        }
    }

    /// Builds one of a spec's own sources where it lies. A compiler that only the spec knows may
    /// write beside its source, so that one gets a copy.
    fn build_own(&self, mut code: Code) -> Result<BuildOutcome> {
        let build = Scratch::new()?;
        let language = &code.language;
        let compiles = language.commands.iter().any(|its| !its.compile.is_empty());
        if compiles && language.has_own_commands && language.hook.is_none() {
            let needed = with_neighbours(&code.files, &self.toolchains.languages);
            for file in needed.iter().flatten() {
                if let Ok(name) = file.strip_prefix(folder_of(&code.main)) {
                    build.store(Path::new(FOLDER).join(name), files::open(file)?)?;
                }
            }
            code = Code::single(language, Path::new(FOLDER).join(files::name_of(&code.main)));
        }
        self.build_code(build, &[code])
    }

    pub fn build_candidate(
        &self,
        sources: &Sources,
        candidate: &Candidate,
    ) -> Result<BuildOutcome> {
        let build = Scratch::new()?;
        sources.write(&build)?;
        match (&candidate.kind, self.trust) {
            (CandidateKind::Executable(_), _) if self.is_function => Ok(Err(self.lacks_driver())),
            (CandidateKind::Executable(file), _) => self.take_executable(build, file).map(Ok),
            (CandidateKind::Code(ways), Trust::Own) => self.build_code(build, ways),
            (CandidateKind::Code(ways), Trust::Student { .. }) => {
                // A toolchain that cannot work here must not pass for a student's mistake.
                let language = &ways[0].language;
                let toolchain = self.toolchains.of(language)?;
                let trial = toolchain.trial.get_or_init(|| self.try_toolchain(language));
                let of_nothing = trial.clone()?;
                let built = self.build_code(build, ways)?;
                if built.is_err() {
                    require_dialect(&toolchain, sources, candidate)?;
                }
                let Some(of_nothing) = of_nothing else {
                    return Ok(built);
                };
                match &built {
                    Ok(program) => self.confirm_start(&toolchain, &ways[0], program)?,
                    Err(BuildFailure::Rejected { said }) if *said == of_nothing => {
                        let fault =
                            "the compiler says the same of this program as of an empty file";
                        return Err(broken(language, fault, said));
                    }
                    Err(_) => {}
                }
                Ok(built)
            }
        }
    }

    /// Fails if `run` never gets as far as the `program`, in a language where no empty program has
    /// shown that it does. Such a command makes the same complaint whether the `code` is there or
    /// not, while one that works complains of a missing file.
    fn confirm_start(
        &self,
        toolchain: &Arc<Toolchain>,
        code: &Code,
        program: &Program,
    ) -> Result<()> {
        if let Ok(missing) = self.finish(toolchain, Scratch::new()?, code, Vec::new())?
            && let Some(said) = missing.complaint()?
            && program.complaint()?.as_ref() == Some(&said)
        {
            let fault = "`run` fails in the same way with this program as with none";
            return Err(broken(&toolchain.language, fault, &said));
        }
        Ok(())
    }

    /// Fails if a `candidate` that was not accepted may not be the program among the `sources`.
    pub fn confirm_choice(&self, sources: &Sources, candidate: &Candidate) -> Result<()> {
        if self.is_function || self.io.input != InputPlace::Stdin {
            return Ok(());
        }
        sources.confirm_choice(candidate)
    }

    /// Fails if the toolchain of a `candidate` has stopped working, as it may during an upgrade.
    pub fn confirm_toolchain(&self, candidate: &Candidate) -> Result<()> {
        let trial = candidate.language().map(|its| self.try_toolchain(its));
        trial.transpose().map(drop)
    }

    /// Tries the `language`'s empty program. Where none is known, an empty file may well be refused,
    /// but that must not be for its confinement. This then gives what is said of such a file.
    fn try_toolchain(&self, language: &Arc<Language>) -> Result<Option<Vec<u8>>> {
        let (ending, said) = self.try_empty_program(language)?;
        if ending == Some(Ending::Exit(0)) {
            return Ok(None);
        }
        if language.empty.is_some() || ending.is_some_and(|ending| NOT_STARTED.contains(&ending)) {
            let fault = format!(
                "not even an empty {} program builds and runs here",
                language.name
            );
            return Err(broken(language, &fault, &said));
        }
        let free = Builder::for_own(self.toolchains, self.limits, false);
        let (free_ending, free_said) = free.try_empty_program(language)?;
        let gist = |said: &[u8]| {
            let start = said.split(|&byte| byte == b'\n').take(2).flatten();
            Vec::from_iter(start.copied().filter(u8::is_ascii_alphabetic))
        };
        if free_ending != ending || gist(&free_said) != gist(&said) {
            let fault = "its tools need files that students' programs may not read, so name those in `readable`";
            return Err(broken(language, fault, &said));
        }
        Ok(Some(said))
    }

    /// Gives how the program ended, or `None` if it was not built, and what was said of it.
    fn try_empty_program(&self, language: &Arc<Language>) -> Result<(Option<Ending>, Vec<u8>)> {
        let build = Scratch::new()?;
        let path = Path::new(FOLDER).join(language.file_name("main"));
        let source = language.empty.as_deref().unwrap_or_default();
        build.store(&path, source.as_bytes())?;
        let plain = Self {
            is_function: false,
            flags: &[],
            ..*self
        };
        let program = match plain.build_code(build, &[Code::single(language, path)])? {
            Ok(program) => program,
            Err(failure) => return Ok((None, wording::build_failure(Lang::En, &failure))),
        };
        let run = program.run(None, &[])?;
        let ending = wording::ending(Lang::En, run.ending, &self.limits);
        let heading = format!("it {ending}\n").into_bytes();
        Ok((Some(run.ending), [heading, run.stderr, run.stdout].concat()))
    }

    fn take_executable(&self, build: Scratch, file: &Path) -> Result<Program> {
        let file = build.path().join(file);
        sys::make_executable(&file).trying_to("copy the program")?;
        io::clear_namesakes(self.io, build.path(), &file)?;
        let invocation = installation::invocation_of(&file)?;
        let mut program =
            Program::new(build, invocation, self.toolchains, self.trust, self.limits)?;
        program.io = self.io.clone();
        Ok(program)
    }

    fn lacks_driver(&self) -> BuildFailure {
        let wanted = self.toolchains.called_languages();
        BuildFailure::NotAProgram(NotAProgram::NoDriver { wanted })
    }

    /// Builds a program in the first of these `ways` that compiles. They have one language.
    pub(super) fn build_code(&self, build: Scratch, ways: &[Code]) -> Result<BuildOutcome> {
        let toolchain = self.toolchains.of(&ways[0].language)?;
        let mut shown = None;
        let compiler = self.compiler(&toolchain, &build);
        let may_print = self.may_print(&build, &ways[0]);
        for code in self.joined(ways, &compiler)? {
            match compiler.compile(&code, self.flags)? {
                Ok(warnings) => {
                    io::clear_namesakes(self.io, build.path(), &ways[0].main)?;
                    let mut built = self.finish(&toolchain, build, &code, warnings)?;
                    built.iter_mut().for_each(|own| own.may_print = may_print);
                    return Ok(built);
                }
                Err(failure) => shown = Some(BuildFailure::more_telling(shown, failure)),
            }
        }
        // After a missing brace in C, the compiler first notices in the code that calls the function.
        if ways[0].language.is_like_c() && shown.as_ref().is_some_and(BuildFailure::blames_caller) {
            let mut alone = ways[0].clone();
            let headers = build.path().join(driver::home());
            (alone.flags).extend(["-iquote".into(), headers.into(), "-Dmain=own_main".into()]);
            if let Err(own) = compiler.compile(&alone, &["-fsyntax-only".into()])? {
                return Ok(Err(own));
            }
        }
        Ok(Err(shown.unwrap_or_else(|| self.lacks_driver())))
    }

    /// Whether a driver is to call the `code` in this `build`, and that could print into its answer.
    fn may_print(&self, build: &Scratch, code: &Code) -> bool {
        let has_driver = self.is_function && self.toolchains.driver(&code.language).is_some();
        let prints =
            |path: &Path| prints::may_print(&source_text(&build.path().join(path)), &code.language);
        has_driver && self.io.output.is_none() && (prints(&code.main) || prints(Path::new(FOLDER)))
    }

    /// What speaks with the harness of a program in this `language`, if the spec's signature is for that.
    pub(super) fn caller(&self, language: &Language) -> Option<Caller> {
        let interface = self.toolchains.interface.clone()?;
        let (family, is_own) = (Family::of(language)?, matches!(self.trust, Trust::Own));
        (self.is_function && (is_own || interface.families.contains(&family))).then_some(Caller {
            interface,
            family,
            is_own,
        })
    }

    /// Joins each of the `ways` to what calls it. None is left if their language cannot be called.
    fn joined(&self, ways: &[Code], compiler: &Compiler<'_>) -> Result<Vec<Code>> {
        if !self.is_function {
            return Ok(ways.to_vec());
        }
        let module = self.toolchains.solution_stem();
        let mut joined = Vec::new();
        for code in ways {
            if let Some(caller) = self.caller(&code.language) {
                joined.push(caller.joined(code, compiler)?);
            } else if let Some(path) = self.toolchains.driver(&code.language) {
                joined.extend(driver::joined(code, path, &module, compiler.build)?);
            }
        }
        Ok(joined)
    }

    fn compiler(&self, toolchain: &'a Toolchain, build: &'a Scratch) -> Compiler<'a> {
        Compiler {
            toolchains: self.toolchains,
            toolchain,
            trust: self.trust,
            memory: self.limits.memory,
            build,
        }
    }

    /// Makes a program of `code` that has been compiled.
    fn finish(
        &self,
        toolchain: &Arc<Toolchain>,
        build: Scratch,
        code: &Code,
        warnings: Vec<u8>,
    ) -> Result<BuildOutcome> {
        let language = &code.language;
        let mut class = String::new();
        if language.hook == Some(Hook::Java) {
            match java::main_class(build.path(), &code.main) {
                Ok(found) => class = found,
                Err(failure) => return Ok(Err(failure)),
            }
        }
        let started = Code {
            main: code.launcher.clone().unwrap_or(code.main.clone()),
            ..code.clone()
        };
        let compiler = self.compiler(toolchain, &build);
        let Some(mut invocation) = compiler.run_command(&started, &class) else {
            let said = [
                &warnings[..],
                b"the compiler made no program that can be started\n",
            ];
            return Ok(Err(BuildFailure::Rejected {
                said: said.concat(),
            }));
        };
        invocation.language = Some(language.clone());
        invocation.forks = language.hook == Some(Hook::Python)
            && *toolchain
                .forks
                .get_or_init(|| self.can_fork(toolchain).unwrap_or(false));
        // Java pays no heed to `TMPDIR`.
        if Path::new(&invocation.command[0]).ends_with("java") {
            invocation.command.insert(1, "-Djava.io.tmpdir=.".into());
        }
        if Path::new(&invocation.command[0]).ends_with("node") {
            let preload =
                build.store("gabarito/blocking.cjs", &include_bytes!("blocking.cjs")[..])?;
            invocation
                .command
                .splice(1..1, ["--require".into(), preload.into()]);
        }
        let entry = match language.hook {
            Some(Hook::Java) => class.into(),
            _ => build.path().join(&started.main).into(),
        };

        let mut limits = self.limits;
        if matches!(self.trust, Trust::Student { .. }) {
            limits.cpu = limits.cpu.mul_f64(language.time_factor);
        }
        let mut program = Program::new(build, invocation, self.toolchains, self.trust, limits)?;
        program.origin = Some((toolchain.clone(), entry));
        program.warnings = warnings;
        program.io = self.io.clone();
        program.caller = self.caller(language);
        Ok(Ok(program))
    }

    /// Whether this Python can be forked, and then still tells how a script ended. A command with
    /// flags is started as it stands.
    fn can_fork(&self, toolchain: &Toolchain) -> Result<bool> {
        let words = &toolchain.commands.run;
        if !matches!(&words[..], [_, main] if main == "{main}") {
            return Ok(false);
        }
        let build = Scratch::new()?;
        let script = build.store("main.py", &b"raise SystemExit(7)"[..])?;
        let code = Code::single(&toolchain.language, script);
        let invocation = self
            .compiler(toolchain, &build)
            .invocation(words, &code, "");
        let program = Program::new(build, invocation, self.toolchains, self.trust, self.limits)?;
        Ok(program.forked_ending() == Some(Ending::Exit(7)))
    }
}

/// What the checked builds of C and C++ need.
#[cfg(feature = "instrument")]
impl Builder<'_> {
    /// The sanitizers need time and memory of their own.
    pub(super) fn with_room_for_sanitizers(self) -> Self {
        let limits = Limits {
            cpu: self.limits.cpu * 3,
            memory: self.limits.memory * 3,
            ..self.limits
        };
        Self { limits, ..self }
    }

    /// The object file of our own `source` with this `name`, which is compiled once.
    pub(super) fn object(
        &self,
        language: &Arc<Language>,
        name: &str,
        source: &[u8],
    ) -> Result<Option<Vec<u8>>> {
        let (toolchain, unused) = (self.toolchains.of(language)?, Scratch::new()?);
        let compiler = self.compiler(&toolchain, &unused);
        Ok(super::precompiled::in_c(&compiler, name, source, &["-c"]))
    }

    /// Makes a program that runs an `executable` of this `language` with one more `variable` set.
    pub(super) fn copy_with(
        &self,
        language: &Arc<Language>,
        executable: &Path,
        variable: (String, OsString),
    ) -> Result<Program> {
        let (toolchain, build) = (self.toolchains.of(language)?, Scratch::new()?);
        let copy = build.path().join("program");
        std::fs::hard_link(executable, &copy).trying_to("copy the program")?;
        let compiler = self.compiler(&toolchain, &build);
        let mut invocation =
            compiler.invocation(&["{program}".to_owned()], &Code::single(language, copy), "");
        invocation.variables.push(variable);
        invocation.language = Some(language.clone());
        let mut program =
            Program::new(build, invocation, self.toolchains, self.trust, self.limits)?;
        program.io = self.io.clone();
        program.caller = self.caller(language);
        Ok(program)
    }
}

/// The error for a `language` whose toolchain does not work, with what its tools `said`.
fn broken(language: &Language, fault: &str, said: &[u8]) -> Error {
    let key = &language.key;
    let message = format!("{fault}: check the installation, and `[languages.{key}]` in spec.toml");
    Error::toolchain(Diagnostic::error(message).quoting(said))
}

/// Fails if a `candidate` that was refused is in a newer dialect than the `toolchain` takes.
fn require_dialect(toolchain: &Toolchain, sources: &Sources, candidate: &Candidate) -> Result<()> {
    let (language, commands) = (&toolchain.language, &toolchain.commands);
    if commands.needs.is_empty() && commands.lacks.is_empty() {
        return Ok(());
    }
    let source = sources.text_of(candidate);
    let tokens = scan::tokens(&source, &language.lexicon);
    let has = |pattern: &String| scan::has(&tokens, pattern);
    if commands.needs.iter().all(has) && !commands.lacks.iter().any(has) {
        return Ok(());
    }
    Err(Error::toolchain(Diagnostic::error(format!(
        "this seems to be newer {} than {} takes: judge it again with a newer compiler",
        language.name,
        quote(&commands.compile[0])
    ))))
}
