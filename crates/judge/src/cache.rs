//! Keeps a suite for later sessions, and never gives an answer that the solution no longer gives.
//!
//! An entry's key is a fingerprint of this build, the spec, its programs, the files that they name
//! and their tools. That is enough to reuse the *choice* of tests. It is not enough for their answers,
//! since a program may read any file, or the clock. So as a rule the validator and the solution are
//! run again on each cached test, and if one result has changed the search starts anew.
//!
//! Those runs are spared only where the programs are *self-contained*, which takes both of these:
//!
//! - Their sources name nothing that reaches a file or the clock. This rules out a program that
//!   uses some file only if it is there.
//! - When the entry was stored, they gave every result again while confined as a student's program
//!   is, with no installed packages in sight. This shows that they need no file but their own.
//!
//! The cache can only save time: a file that is missing, damaged or cannot be written is passed
//! over.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use engine::spec::Io;
use engine::spec::interface::Family;
use engine::spec::languages::Languages;
use engine::testgen::generate::{GeneratorProgram, Size};
use run::{
    Builder, Ending, LoadedSpec, OwnProgram, Program, ResourceUse, SourceFacts, source_text,
    with_neighbours,
};
use serde::{Deserialize, Serialize};
use support::digest::fingerprint;
use support::error::Result;
use support::files;
use support::text::shell_word;

use crate::compare::Expected;
use crate::grader::secrets;
use crate::problem::Problem;
use crate::search::{Evidence, Found, Generation};
use crate::submissions;
use crate::suite::{Suite, Test};

const EXTENSION: &str = "suite";
/// Beyond this size of the folder, the oldest files go.
const MAX_BYTES: u64 = 1 << 30;
/// The linker's id of a build lies within so many bytes of the start of its executable.
const HEADER_BYTES: u64 = 16 << 10;
/// How an ICPC validator ends when it accepts an input.
const VALID: Ending = Ending::Exit(42);

/// The names, in lower case, by which C, C++, Java and Python reach files, other programs and the
/// clock, or do without a module. A variable that happens to be called so only costs time.
const OUTWARD_NAMES: &str = "\
    open openat fopen freopen opendir access stat fstream ifstream filebuf filesystem dlopen \
    __has_include file files fileinput filereader fileinputstream randomaccessfile path paths pathlib \
    os io glob shutil site importlib __import__ importerror modulenotfounderror except suppress \
    popen subprocess processbuilder runtime syscall exec eval forname \
    time datetime date clock chrono calendar localdate localdatetime instant now __date__ __time__";
/// The folders under a prefix's `lib` in which packages are installed for a language.
const PACKAGE_FOLDERS: [&str; 2] = ["site-packages", "dist-packages"];

#[derive(Serialize, Deserialize)]
struct CachedSuite {
    golden: Vec<StoredTest>,
    generated: Vec<StoredTest>,
    ordinary: Vec<usize>,
    evidence: Option<Evidence>,
    is_self_contained: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredTest {
    #[serde(with = "serde_bytes")]
    input: Vec<u8>,
    #[serde(with = "serde_bytes")]
    output: Vec<u8>,
    variants: Vec<Vec<u8>>,
    needs_double: bool,
}

impl StoredTest {
    fn of(test: &Test) -> Option<Self> {
        Some(Self {
            input: files::read(&test.input).ok()?,
            output: test.expected.output.clone(),
            variants: test.expected.variants.clone(),
            needs_double: test.expected.needs_double,
        })
    }

    fn into_parts(self) -> (Vec<u8>, Expected) {
        let mut expected = Expected::exactly(self.output);
        expected.variants = self.variants;
        expected.needs_double = self.needs_double;
        (self.input, expected)
    }
}

/// The place in the cache of one suite, and what is there.
pub(crate) struct Cache<'a> {
    problem: &'a Problem,
    /// The entry's file and the fingerprint of the spec, unless nothing is to be cached.
    place: Option<(PathBuf, u128)>,
    /// The entry, unless there is none or it was found to be stale.
    entry: Option<CachedSuite>,
}

impl<'a> Cache<'a> {
    /// Looks up the suite that has these `golden` inputs.
    pub(crate) fn open(problem: &'a Problem, golden: &[&[u8]]) -> Self {
        let place = place(problem, golden);
        let entry = place.as_ref().and_then(|(path, _)| {
            let entry = load(path);
            let outcome = if entry.is_some() { "hit" } else { "miss" };
            let line = format_args!("cache {outcome} {}", shell_word(path));
            problem.spec.context().log(line);
            entry
        });
        Self {
            problem,
            place,
            entry,
        }
    }

    /// Takes the solution's answers to the golden cases, if it need not be asked again.
    pub(crate) fn golden_answers(&mut self) -> Result<Option<Vec<Arc<Expected>>>> {
        let Some(entry) = self.entry.as_mut().filter(|entry| entry.is_self_contained) else {
            return Ok(None);
        };
        let tests = entry.golden.drain(..).map(StoredTest::into_parts);
        let answers = tests.map(|(input, own)| self.problem.with_alternatives(&input, own));
        answers.collect::<Result<_>>().map(Some)
    }

    /// Takes what the search found before, if that still holds.
    pub(crate) fn found(&mut self) -> Option<Found> {
        let mut entry = self.entry.take()?;
        let mut evidence = entry.evidence.take()?;
        if !entry.is_self_contained {
            let Some(usage) = run_again(self.problem, &entry.generated) else {
                let line = "cache stale: an input or an answer is no longer right";
                self.problem.spec.context().log(line);
                return None;
            };
            evidence.set_usage(usage);
        }
        let tests = entry.generated.drain(..).map(StoredTest::into_parts);
        let found = Found {
            tests: tests.collect(),
            evidence,
            faults: Vec::new(),
            ordinary: entry.ordinary.clone(),
        };
        self.entry = Some(entry);
        Some(found)
    }

    /// Stores the `suite`, unless it came from here. A fault of the solution's is looked for again
    /// each time, since it may have been corrected.
    pub(crate) fn store(self, suite: &Suite) {
        let (Some((path, before)), None, []) = (&self.place, &self.entry, &suite.faults[..]) else {
            return;
        };
        let spec = &self.problem.spec;
        // The teacher may have saved a file meanwhile.
        if let Some(entry) = entry_of(self.problem, suite)
            && !self.problem.options.cancel.is_cancelled()
            && fingerprint_of(spec) == Some(*before)
            && save(path, &entry).is_some()
        {
            let line = format_args!("cache stored {}", shell_word(path));
            spec.context().log(line);
        }
    }
}

fn place(problem: &Problem, golden: &[&[u8]]) -> Option<(PathBuf, u128)> {
    let (spec, folder) = (&problem.spec, problem.options.cache.as_ref()?);
    if !problem.can_solve() {
        return None;
    }
    let generation @ Generation { seed, effort, .. } = problem.options.generation;
    let count = generation.count_for(spec);
    let search = (count > 0).then(|| (count, seed, effort.to_bits(), generator_sample(spec)));
    let own = fingerprint_of(spec)?;
    let key = fingerprint((own, golden, problem.can_generate(), search));
    Some((folder.join(format!("{key:032x}.{EXTENSION}")), own))
}

/// A fingerprint of this build, the spec, its own programs and their tools, or `None` if one of them
/// cannot be read.
fn fingerprint_of(spec: &LoadedSpec) -> Option<u128> {
    let format = spec.format();
    let statement = spec.package.statement().ok().flatten();
    let mut parts = vec![
        this_build()?,
        fingerprint((&format.manifest.text, &format.grammar.text, statement)),
    ];
    let words = format.uses.iter().flat_map(|rule| rule.words.iter());
    parts.extend(words.map(|word| fingerprint(&word.value)));
    let mut programs = spec.own_programs();
    programs.extend(submissions::accepted(spec));
    for file in with_neighbours(&programs, &spec.manifest().languages)? {
        parts.push(fingerprint((file.file_name(), files::read(&file).ok()?)));
        for tool in spec.toolchains.tools_for(&file) {
            let found = tool.metadata().ok()?;
            parts.push(fingerprint((tool, found.len(), found.modified().ok())));
        }
    }
    Some(fingerprint(parts))
}

/// Tells this executable from any other build, but not from a copy or a rebuild of the same code.
fn this_build() -> Option<u128> {
    let file = fs::File::open(env::current_exe().ok()?).ok()?;
    let length = file.metadata().ok()?.len();
    let mut header = Vec::new();
    file.take(HEADER_BYTES).read_to_end(&mut header).ok()?;
    Some(fingerprint((length, header)))
}

/// A fingerprint of a few inputs that the spec's generator prints, since it may depend on files that
/// its source does not name.
fn generator_sample(spec: &LoadedSpec) -> Option<u128> {
    let generator = spec.input_generator.as_ref()?;
    let sizes = [Size::Min, Size::Small, Size::Small, Size::Small, Size::Max];
    let input = |(seed, size)| fingerprint(generator.input(seed, size).ok());
    Some(fingerprint(Vec::from_iter((0..).zip(sizes).map(input))))
}

/// The most that the solution takes on one of these `tests`, if each is still valid and it still
/// gives each answer.
fn run_again(problem: &Problem, tests: &[StoredTest]) -> Option<ResourceUse> {
    let spec = &problem.spec;
    most_used(problem, tests, |test| {
        if spec.validator.is_some() && !spec.faults_of(&test.input[..]).ok()?.is_empty() {
            return None;
        }
        let solved = problem.solve(&test.input, spec.manifest().limits.relaxed());
        let (output, usage) = solved.ok()?.into_answer().ok()?;
        (problem.protocol.answer_in(output) == test.output).then_some(usage)
    })
}

/// The most that `run` says was used for one of the `tests`, unless it fails for one.
fn most_used<T: Sync>(
    problem: &Problem,
    tests: &[T],
    run: impl Fn(&T) -> Option<ResourceUse> + Sync,
) -> Option<ResourceUse> {
    let usages = problem.map(tests, |test| run(test).ok_or(())).ok()?;
    let nothing = ResourceUse::default();
    Some(usages.into_iter().fold(nothing, ResourceUse::most))
}

fn entry_of(problem: &Problem, suite: &Suite) -> Option<CachedSuite> {
    let (golden, generated) = (suite.tests).split_at(suite.tests.len() - suite.generated().count());
    let stored = |tests: &[Test]| tests.iter().map(StoredTest::of).collect::<Option<Vec<_>>>();
    let mut evidence = suite.evidence.clone();
    let usage = run_self_contained(problem, golden, generated);
    // These figures will not be measured again, so they must be of runs that kept within the limits.
    if let (Some(evidence), Some(usage)) = (&mut evidence, usage) {
        evidence.set_usage(usage);
    }
    Some(CachedSuite {
        golden: stored(golden)?,
        generated: stored(generated)?,
        ordinary: suite.ordinary.clone(),
        evidence,
        is_self_contained: usage.is_some(),
    })
}

/// The most that the solution takes on one `generated` test, if it and any validator are shown to be
/// self-contained.
fn run_self_contained(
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
            && run(copy)?.ending != VALID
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
    // A row that the spec has changed may let the program read a library of the teacher's.
    let is_shipped = |language| {
        Languages::shipped()
            .rows()
            .any(|row| Arc::ptr_eq(row, language))
    };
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
        let reads_clock = SourceFacts::at(&file, languages).clock_call.is_some();
        if reads_clock || looks_outward(&source_text(&file)) {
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

/// The folders in which a teacher may have installed a library of their own for these `tools`.
fn installed_packages(tools: &[PathBuf]) -> Vec<PathBuf> {
    let mut prefixes = vec![PathBuf::from("/usr"), PathBuf::from("/usr/local")];
    let real_tools = tools.iter().flat_map(|tool| tool.canonicalize());
    for tool in tools.iter().cloned().chain(real_tools) {
        prefixes.extend(tool.ancestors().nth(2).map(PathBuf::from));
    }
    let mut folders = vec![PathBuf::from("/usr/local/include")];
    for prefix in prefixes {
        let libraries = ["lib", "lib64"].map(|name| files::entries(&prefix.join(name)));
        for language in libraries.into_iter().flatten().flatten() {
            folders.extend(PACKAGE_FOLDERS.map(|name| language.join(name)));
        }
    }
    folders
}

/// A file is a fingerprint of its name and of the rest, and then the entry.
fn checksum(path: &Path, body: &[u8]) -> [u8; 16] {
    fingerprint((path.file_name(), body)).to_le_bytes()
}

fn load(path: &Path) -> Option<CachedSuite> {
    // Reading a pipe would wait for ever.
    let content = path.is_file().then(|| fs::read(path))?.ok()?;
    let (sum, body) = content.split_first_chunk()?;
    (*sum == checksum(path, body)).then(|| postcard::from_bytes(body).ok())?
}

fn save(path: &Path, entry: &CachedSuite) -> Option<()> {
    let (folder, body) = (path.parent()?, postcard::to_stdvec(entry).ok()?);
    // It holds answers, and students may have accounts on the same machine.
    if !folder.is_dir() {
        files::create_folder(folder.parent()?).ok()?;
        // Another command may have made it meanwhile.
        let _ = files::create_private_folder(folder);
    }
    files::write(path, [&checksum(path, &body)[..], &body].concat()).ok()?;
    prune(folder);
    Some(())
}

fn prune(folder: &Path) {
    let mut entries = Vec::new();
    for path in files::entries(folder).unwrap_or_default() {
        if let Ok(file) = path.metadata()
            && let Ok(written) = file.modified()
            && files::has_extension(&path, EXTENSION)
        {
            entries.push((written, file.len(), path));
        }
    }
    entries.sort();
    let mut total = 0;
    for (_, length, path) in entries.iter().rev() {
        if total > MAX_BYTES {
            // Another command may have removed it already.
            let _ = fs::remove_file(path);
        }
        total += length;
    }
}
