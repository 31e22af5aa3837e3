//! What a search for tests depends on, as far as a spec's files tell.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use engine::spec::language::Language;
use engine::testgen::generate::{GeneratorProgram, Size};
use run::{LoadedSpec, Solver};
use run::{files_of, source_text};
use support::digest::digest;
use support::files;

use super::submissions;

/// How the languages ask what day or time it is, with no spaces.
const CLOCK_CALLS: [&str; 24] = [
    "time(NULL)",
    "time(nullptr)",
    "time(0)",
    "time(&",
    "time()",
    "time_ns(",
    "localtime(",
    "gmtime(",
    "ctime(",
    "time.strftime(",
    "importstrftime",
    "gettimeofday(",
    "clock_gettime(",
    "__DATE__",
    ".now(",
    ".utcnow(",
    ".today(",
    "system_clock::now(",
    "SystemTime::now(",
    "currentTimeMillis(",
    "newDate()",
    "Calendar.getInstance(",
    "$(date",
    "`date",
];

/// The call by which the solution reads the clock, if it seems to.
pub(super) fn clock_call(spec: &LoadedSpec) -> Option<&'static str> {
    let Some(Solver::Program(solution)) = &spec.solver else {
        return None;
    };
    let source = source_text(&solution.file.path);
    let packed = source.replace([' ', '\t'], "");
    // These are also how ordinary names end, such as `total_time()`.
    let has = |call: &&str| {
        let may_be_ending = call.starts_with("time(") || call.starts_with("ctime");
        let is_whole = |before: &str| {
            let name = before
                .rsplit(|last: char| !last.is_alphanumeric() && last != '_')
                .next();
            !may_be_ending || matches!(name, Some("" | "return"))
        };
        packed
            .match_indices(call)
            .any(|(at, _)| is_whole(&packed[..at]))
    };
    CLOCK_CALLS.into_iter().find(has)
}

/// A digest of this program, the spec, its own programs and their tools, or `None` if one of them
/// cannot be read.
pub(super) fn fingerprint(spec: &LoadedSpec) -> Option<u64> {
    let format = spec.format();
    let statement = spec.package.statement().ok().flatten();
    let mut digests = vec![
        digest(stamp(&env::current_exe().ok()?)?),
        digest((&format.manifest.text, &format.grammar.text, statement)),
    ];
    let words = format.uses.iter().flat_map(|rule| rule.words.iter());
    digests.extend(words.map(|word| digest(&word.value)));
    let mut programs = spec.own_programs();
    programs.extend(submissions::accepted(spec));
    for file in with_neighbours(&programs)? {
        digests.push(digest((file.file_name(), files::read(&file).ok()?)));
        let tools = Language::of(&file).map(|language| spec.toolchains.tool_files(language));
        digests.extend(
            tools
                .iter()
                .flatten()
                .map(|tool| digest((tool, stamp(tool)))),
        );
    }
    Some(digest(digests))
}

/// A digest of a few inputs that the spec's generator prints, since it may depend on files that its
/// source does not name.
pub(super) fn generator_sample(spec: &LoadedSpec) -> Option<u64> {
    let generator = spec.input_generator.as_ref()?;
    let sizes = [Size::Min, Size::Small, Size::Small, Size::Small, Size::Max];
    let inputs = (0..)
        .zip(sizes)
        .map(|(seed, size)| generator.input(seed, size).ok());
    Some(digest(Vec::from_iter(inputs.map(digest))))
}

fn stamp(file: &Path) -> Option<(u64, SystemTime)> {
    let metadata = file.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// The files of the `programs`, and those nearby that one of them names, as in an `import` or an
/// `#include`.
pub fn with_neighbours(programs: &[PathBuf]) -> Option<BTreeSet<PathBuf>> {
    let mut found = BTreeSet::new();
    let mut waiting = programs.to_vec();
    while let Some(path) = waiting.pop() {
        for file in files_of(&path).ok()? {
            let file = file.canonicalize().ok()?;
            if found.insert(file.clone()) {
                waiting.extend(named_in(&file));
            }
        }
    }
    Some(found)
}

fn named_in(file: &Path) -> Vec<PathBuf> {
    let text = source_text(file);
    let folder = file.with_file_name("");
    let is_in_name = |character: char| character.is_alphanumeric() || "_-./".contains(character);
    let mut named = files::entries(&folder).unwrap_or_default();
    named.retain(|neighbour| text.contains(&files::name_of(neighbour)));
    for line in text.lines() {
        let is_import = line.contains("import ") || line.contains("mod ");
        for word in line.split(|character| !is_in_name(character)) {
            named.push(folder.join(word));
            if is_import
                && let Some(module) = word
                    .split('.')
                    .find(|name| !name.is_empty() && !name.contains('/'))
            {
                named.extend(
                    ["py", "rs"].map(|extension| folder.join(module).with_extension(extension)),
                );
                named.extend(files_of(&folder.join(module)).unwrap_or_default());
            }
        }
    }
    named.sort();
    named.dedup();
    // The system's own files are no part of a spec, and some are endless.
    named.retain(|path| {
        path.is_file() && (path.starts_with(&folder) || Language::of(path).is_some())
    });
    named
}
