//! The files that could be started, and what each may need of the others.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::ptr;
use std::sync::Arc;

use engine::spec::languages::{Hook, Language, mentions};

use super::gather::SourceFile;
use super::{Code, SourceFacts};

/// The most files that are tried, since each costs a build.
const MAX_CANDIDATES: usize = 40;
/// The most sources that are scanned, the shallowest first.
const MAX_SOURCES: usize = 300;

/// One file to start.
pub struct Candidate {
    /// The file's name as it was handed in.
    pub name: PathBuf,
    /// Whether it seems to be an answer to some exercise, and not a test or a helper.
    pub reads_input: bool,
    pub(crate) kind: CandidateKind,
}

pub(crate) enum CandidateKind {
    /// An executable, with its path in the build.
    Executable(PathBuf),
    /// A source, with the ways to build it, to be tried in turn.
    Code(Vec<Code>),
}

impl Candidate {
    /// The language of its source, or `None` if it is an executable.
    pub fn language(&self) -> Option<&Arc<Language>> {
        match &self.kind {
            CandidateKind::Executable(_) => None,
            CandidateKind::Code(ways) => Some(&ways[0].language),
        }
    }
}

struct ScannedFile<'a> {
    file: &'a SourceFile,
    language: &'a Arc<Language>,
    stem: String,
    facts: SourceFacts,
}

impl<'a> ScannedFile<'a> {
    fn new(file: &'a SourceFile) -> Option<Self> {
        let language = file.language.as_ref()?;
        Some(Self {
            file,
            language,
            stem: file.path.file_stem()?.to_string_lossy().into_owned(),
            facts: SourceFacts::of(&String::from_utf8_lossy(&file.content), Some(language)),
        })
    }

    fn is_akin(&self, other: &Self) -> bool {
        let (own, other) = (self.language, other.language);
        own.key == other.key || (own.is_like_c() && other.is_like_c())
    }

    fn needs(&self, other: &Self) -> bool {
        self.stem != other.stem && self.is_akin(other) && self.facts.needs(&other.file.path)
    }

    /// Whether the file itself is run, so that it needs no `main`.
    fn is_interpreted(&self) -> bool {
        let mut all = self.language.commands.iter();
        all.any(|commands| mentions(&commands.run, &["main"]))
    }

    /// Whether its compiler is given the other files, and does not find them by itself.
    fn is_built_with_others(&self) -> bool {
        let mut all = self.language.commands.iter();
        let takes_all =
            all.any(|its| mentions(&[&its.compile[..], &its.run].concat(), &["sources"]));
        takes_all && !self.is_interpreted()
    }
}

/// Lists the candidates among `files`, the likeliest first. A function needs no `main`, since its
/// driver has one. Executables count only where no source has a language with commands.
pub(super) fn of(files: &[SourceFile], is_function: bool) -> Vec<Candidate> {
    let mut by_likelihood: Vec<&SourceFile> = files.iter().collect();
    // A copy has the longer name.
    by_likelihood.sort_by_key(|file| (file.name.components().count(), file.name.as_os_str().len()));
    let sources = by_likelihood
        .iter()
        .filter_map(|file| ScannedFile::new(file));
    let sources: Vec<ScannedFile<'_>> = sources.take(MAX_SOURCES).collect();

    let mut entries: Vec<&ScannedFile<'_>> = sources.iter().collect();
    entries.retain(|source| {
        // With no `main` at all, the compiler's complaint is the thing to show.
        let is_rival = |other: &ScannedFile<'_>| other.facts.has_main && other.is_akin(source);
        source.facts.has_main
            || is_function
            || source.is_interpreted()
            || !sources.iter().any(is_rival)
    });
    entries.sort_by_cached_key(|source| {
        let is_lacked = source.language.commands.is_empty();
        let is_named_main = source.stem.trim_matches('_').eq_ignore_ascii_case("main");
        let is_needed = sources.iter().any(|other| other.needs(source));
        (is_lacked, !is_named_main, is_needed, !source.facts.has_main)
    });
    let mut seen = HashSet::new();
    entries.retain(|source| seen.insert(&source.file.content));

    let are_all_lacked = entries
        .iter()
        .all(|entry| entry.language.commands.is_empty());
    by_likelihood.retain(|file| are_all_lacked && file.is_executable());
    let executables = by_likelihood.into_iter().map(|file| Candidate {
        name: file.name.clone(),
        reads_input: true,
        kind: CandidateKind::Executable(file.path.clone()),
    });
    let to_build = entries.into_iter().map(|entry| Candidate {
        name: entry.file.name.clone(),
        reads_input: entry.facts.reads_input,
        kind: CandidateKind::Code(ways_to_build(entry, &sources, files)),
    });
    executables.chain(to_build).take(MAX_CANDIDATES).collect()
}

/// The `entry` is built with the files that it mentions, then with every one that has no `main`,
/// and then by itself.
fn ways_to_build(
    entry: &ScannedFile<'_>,
    sources: &[ScannedFile<'_>],
    files: &[SourceFile],
) -> Vec<Code> {
    let mut alone = Code::single(entry.language, entry.file.path.clone());
    if entry.language.is_like_c() {
        alone.flags = header_flags(entry, files);
    }
    if !entry.is_built_with_others() {
        return vec![alone];
    }

    let mut others: Vec<&ScannedFile<'_>> = sources.iter().collect();
    let mut seen = HashSet::from([&entry.file.content]);
    others.retain(|other| other.is_akin(entry) && seen.insert(&other.file.content));
    let is_included = |path: &Path| sources.iter().any(|any| any.facts.includes(path));
    others.retain(|other| !is_included(&other.file.path));
    // Only in Java can a file that is needed have a `main` of its own.
    others.retain(|other| !other.facts.has_main || entry.language.hook == Some(Hook::Java));
    let mentioned = mentioned_by(entry, others.clone());
    others
        .retain(|other| !other.facts.has_main || mentioned.iter().any(|own| ptr::eq(*own, *other)));

    let mut ways: Vec<Code> = Vec::new();
    for helpers in [mentioned, others, Vec::new()] {
        let mut code = alone.clone();
        code.files
            .extend(helpers.iter().map(|helper| helper.file.path.clone()));
        code.files.sort();
        if ways.iter().all(|way| way.files != code.files) {
            ways.push(code);
        }
    }
    ways
}

/// Finds the `others` that `entry` mentions, or that one of those does, and so on. Where two have
/// one name, it takes the nearer.
fn mentioned_by<'s, 'f>(
    entry: &'s ScannedFile<'f>,
    mut others: Vec<&'s ScannedFile<'f>>,
) -> Vec<&'s ScannedFile<'f>> {
    let folder = entry.file.path.with_file_name("");
    others.sort_by_key(|other| !other.file.path.starts_with(&folder));
    let mut found = vec![entry];
    loop {
        let is_needed = |other: &&ScannedFile<'_>| {
            found.iter().any(|own| own.facts.mentions(&other.stem))
                && found.iter().all(|own| own.stem != other.stem)
        };
        match others.iter().position(is_needed) {
            Some(position) => found.push(others.remove(position)),
            None => return found.split_off(1),
        }
    }
}

/// The flags that find headers which an IDE would have found in a folder of their own.
fn header_flags(entry: &ScannedFile<'_>, files: &[SourceFile]) -> Vec<OsString> {
    let headers = files.iter().filter(|file| file.is_header);
    let mut folders: Vec<&Path> = headers.filter_map(|file| file.path.parent()).collect();
    folders.retain(|&folder| Some(folder) != entry.file.path.parent());
    folders.dedup();
    let folders = folders.into_iter().take(MAX_CANDIDATES);
    let flags = folders.flat_map(|folder| ["-iquote".into(), folder.into()]);
    flags.collect()
}
