//! Whether a spec's programs are *self-contained*, so that their results need not be asked for again.
//! That takes both of these:
//!
//! - Their sources name nothing that reaches a file or the clock, but to seed random numbers. This rules
//!   out a program that uses some file only if it is there.
//! - They give every result again while confined as a student's program is, with no installed packages
//!   in sight. This shows that they need no file but their own, and that any chance has no say.

use engine::spec::Io;
use engine::spec::interface::Family;
use run::{
    Builder, Ending, ICPC_ACCEPTED, OwnProgram, Program, ResourceUse, SourceFacts, with_neighbours,
};

use super::keys::{installed_packages, is_shipped};
use crate::grader::secrets;
use crate::problem::Problem;
use crate::suite::Test;

/// The names, in lower case, by which C, C++, Java and Python reach files, other programs and the
/// clock, or do without a module. A variable that happens to be called so only costs time.
const OUTWARD_NAMES: &str = "\
    open openat fopen freopen opendir access stat fstream ifstream filebuf filesystem dlopen \
    __has_include file files fileinput filereader fileinputstream randomaccessfile path paths pathlib \
    os io glob shutil site importlib __import__ importerror modulenotfounderror except suppress \
    popen subprocess processbuilder runtime syscall exec eval forname \
    time datetime date clock chrono calendar localdate localdatetime instant now __date__ __time__ \
    gettimeofday clock_gettime timespec_get";

/// The most that `run` says was used for one of the `tests`, unless it fails for one.
pub(super) fn most_used<T: Sync>(
    problem: &Problem,
    tests: &[T],
    run: impl Fn(&T) -> Option<ResourceUse> + Sync,
) -> Option<ResourceUse> {
    let usages = problem.map(tests, |test| run(test).ok_or(())).ok()?;
    let nothing = ResourceUse::default();
    Some(usages.into_iter().fold(nothing, ResourceUse::most))
}

/// The most that the solution takes on one `generated` test, if it and any validator are shown to be
/// self-contained.
pub(super) fn run_self_contained(
    problem: &Problem,
    golden: &[Test],
    generated: &[Test],
) -> Option<ResourceUse> {
    let spec = &problem.spec;
    // A confined copy of the validator would be given its input as a student's program is.
    if problem.protocol.is_interactive() || spec.manifest().io != Io::STANDARD {
        return None;
    }
    let validator = match &spec.validator {
        Some(validator) => Some(confined_copy(problem, &validator.0)?),
        None => None,
    };
    let solution = match spec.solution_program() {
        Some(solution) => Some((solution, confined_copy(problem, solution)?)),
        None if problem.has_built_in_solver() => None,
        None => return None,
    };
    let run = |test: &Test| {
        let run = |copy: &Program| copy.run_shared(&test.input).ok();
        if let Some(copy) = &validator
            && run(copy)?.ending != Ending::Exit(ICPC_ACCEPTED)
        {
            return None;
        }
        let Some((solution, copy)) = &solution else {
            return Some(ResourceUse::default());
        };
        let (output, usage) = spec.sort_run(solution, run(copy)?).into_answer().ok()?;
        (output == test.expected.output).then_some(usage)
    };
    most_used(problem, golden, run)?;
    most_used(problem, generated, run)
}

/// Builds a `program` so that it can read only itself and its toolchain, unless its source shows that
/// it may want more.
fn confined_copy(problem: &Problem, program: &OwnProgram) -> Option<Program> {
    let (spec, path) = (&problem.spec, &program.file.path);
    let is_known = program
        .language()
        .is_some_and(|language| Family::of(language).is_some() && is_shipped(language));
    if !is_known || problem.options.allows_unconfined {
        return None;
    }
    let mut sources = vec![path.clone()];
    sources.extend(spec.manifest().drivers.iter().map(|(_, path)| path.clone()));
    let languages = &spec.manifest().languages;
    for file in with_neighbours(&sources, languages)? {
        let facts = SourceFacts::at(&file, languages);
        if facts.clock_call.is_some() || looks_outward(&facts.unseeded_code) {
            return None;
        }
    }
    let packages = installed_packages(&spec.toolchains.tools_for(path));
    let hidden = secrets(problem, &packages);
    let builder = Builder::for_students(&spec.toolchains, &hidden, spec.manifest().limits);
    builder.build(path).ok()?.ok()
}

fn looks_outward(source: &str) -> bool {
    // Java's `import java.io.*` and its kin give a reader of standard input, and no more.
    let source = source.to_ascii_lowercase().replace("java.io", "");
    let outward: Vec<&str> = OUTWARD_NAMES.split(' ').collect();
    let mut names =
        source.split(|character: char| !character.is_alphanumeric() && character != '_');
    names.any(|name| outward.contains(&name))
}
