//! The files that could be started, and what each may need of the others.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use engine::spec::language::Language;
use support::files;

use super::gather::SourceFile;
use super::tokens::{is_in_word, tokens, type_of_main};
use super::{Code, Shape};

/// Each costs a build.
const MAX_CANDIDATES: usize = 40;
/// Of the sources that are looked into, the shallowest first.
const MAX_SOURCES: usize = 300;
const READING_WORDS: [&str; 11] = [
    "input",
    "stdin",
    "open",
    "scanf",
    "getchar",
    "gets",
    "fgets",
    "cin",
    "getline",
    "Scanner",
    "BufferedReader",
];

/// One file to start.
pub struct Candidate {
    /// As it was handed in.
    pub name: PathBuf,
    /// Whether it seems to be an answer to some exercise, and not a test or a helper.
    pub reads_input: bool,
    pub(crate) form: Form,
}

pub(crate) enum Form {
    /// Its path in the build.
    Executable(PathBuf),
    /// Ways to build it, to be tried in turn. The first one's errors are those to show.
    Code(Vec<Code>),
}

/// A source, as far as it was understood.
struct Source<'a> {
    file: &'a SourceFile,
    language: Language,
    stem: String,
    text: String,
    words: HashSet<String>,
    has_main: bool,
}

impl<'a> Source<'a> {
    fn new(file: &'a SourceFile) -> Option<Self> {
        let language = file.language?;
        let text = String::from_utf8_lossy(&file.content).into_owned();
        let words = text.split(|character| !is_in_word(character));
        Some(Self {
            file,
            language,
            stem: file.path.file_stem()?.to_string_lossy().into_owned(),
            words: words.map(str::to_owned).collect(),
            has_main: match language {
                Language::Python => text.contains("__main__"),
                _ => type_of_main(&tokens(&text)).is_some(),
            },
            text,
        })
    }

    fn is_akin(&self, other: &Self) -> bool {
        let is_c = |source: &Self| matches!(source.language, Language::C | Language::Cpp);
        self.language == other.language || (is_c(self) && is_c(other))
    }

    fn includes(&self, other: &Self) -> bool {
        let name = format!("{}\"", files::name_of(&other.file.path));
        let names =
            |line: &str| line.contains(&format!("\"{name}")) || line.contains(&format!("/{name}"));
        self.text
            .lines()
            .any(|line| line.contains("include") && names(line))
    }

    fn mentions(&self, other: &Self) -> bool {
        self.words.contains(&other.stem) && self.stem != other.stem && self.is_akin(other)
    }

    fn imports(&self, other: &Self) -> bool {
        let keywords = ["import", "from", "mod"];
        let imports = |keyword: &&str| self.text.contains(&format!("{keyword} {}", other.stem));
        self.mentions(other) && keywords.iter().any(imports)
    }

    fn reads_input(&self) -> bool {
        READING_WORDS.iter().any(|&word| self.words.contains(word))
    }
}

/// The likeliest first. Executables count only where there is no source.
pub(super) fn of(files: &[SourceFile], shape: Shape) -> Vec<Candidate> {
    let mut by_likelihood: Vec<&SourceFile> = files.iter().collect();
    // A copy has the longer name.
    by_likelihood.sort_by_key(|file| (file.name.components().count(), file.name.as_os_str().len()));
    let sources = by_likelihood.iter().filter_map(|file| Source::new(file));
    let sources: Vec<Source<'_>> = sources.take(MAX_SOURCES).collect();
    if sources.is_empty() {
        by_likelihood.retain(|file| file.is_executable());
        return by_likelihood
            .into_iter()
            .take(MAX_CANDIDATES)
            .map(executable)
            .collect();
    }

    let needs_no_main =
        |source: &Source<'_>| shape == Shape::Function || source.language == Language::Python;
    let mut entries: Vec<&Source<'_>> = sources.iter().collect();
    entries.retain(|source| {
        // With no `main` at all, the compiler's complaint is the thing to show.
        let is_only_hope = !sources
            .iter()
            .any(|other| other.has_main && other.is_akin(source));
        source.has_main || needs_no_main(source) || is_only_hope
    });
    entries.sort_by_cached_key(|source| {
        let is_named_main = matches!(source.stem.to_lowercase().as_str(), "main" | "__main__");
        let is_imported = sources.iter().any(|other| other.imports(source));
        (!is_named_main, is_imported, !source.has_main)
    });
    let mut seen = HashSet::new();
    entries.retain(|source| seen.insert(&source.text));
    entries.truncate(MAX_CANDIDATES);

    let candidate = |entry: &Source<'_>| Candidate {
        name: entry.file.name.clone(),
        reads_input: entry.reads_input(),
        form: Form::Code(ways_to_build(entry, &sources, files)),
    };
    entries.into_iter().map(candidate).collect()
}

fn executable(file: &SourceFile) -> Candidate {
    Candidate {
        name: file.name.clone(),
        reads_input: true,
        form: Form::Executable(file.path.clone()),
    }
}

/// With the files that it mentions, then with every one that has no `main`, then by itself.
fn ways_to_build(entry: &Source<'_>, sources: &[Source<'_>], files: &[SourceFile]) -> Vec<Code> {
    let alone = Code {
        flags: header_flags(entry, files),
        ..Code::single(entry.language, entry.file.path.clone())
    };
    if matches!(entry.language, Language::Python | Language::Rust) {
        return vec![alone];
    }

    let mut others: Vec<&Source<'_>> = sources.iter().collect();
    let mut seen = HashSet::from([&entry.text]);
    others.retain(|other| other.is_akin(entry) && seen.insert(&other.text));
    others.retain(|other| !sources.iter().any(|any| any.includes(other)));
    // Only in Java can a file that is needed have a `main` of its own.
    others.retain(|other| !other.has_main || entry.language == Language::Java);
    let mentioned = mentioned_by(entry, others.clone());
    others
        .retain(|other| !other.has_main || mentioned.iter().any(|own| std::ptr::eq(*own, *other)));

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

/// Those of `others` that `entry` mentions, or that one of those does, and so on. Of two with one
/// name, the nearer.
fn mentioned_by<'s, 'f>(
    entry: &'s Source<'f>,
    mut others: Vec<&'s Source<'f>>,
) -> Vec<&'s Source<'f>> {
    let folder = entry.file.path.with_file_name("");
    others.sort_by_key(|other| !other.file.path.starts_with(&folder));
    let mut found = vec![entry];
    loop {
        let is_needed = |other: &&Source<'_>| {
            found.iter().any(|own| own.mentions(other))
                && found.iter().all(|own| own.stem != other.stem)
        };
        match others.iter().position(is_needed) {
            Some(position) => found.push(others.remove(position)),
            None => return found.split_off(1),
        }
    }
}

/// For headers that an IDE would have found in a folder of their own.
fn header_flags(entry: &Source<'_>, files: &[SourceFile]) -> Vec<std::ffi::OsString> {
    let is_c = matches!(entry.language, Language::C | Language::Cpp);
    let headers = files.iter().filter(|file| is_c && file.is_header());
    let mut folders: Vec<&Path> = headers.filter_map(|file| file.path.parent()).collect();
    folders.retain(|&folder| Some(folder) != entry.file.path.parent());
    folders.dedup();
    let flags = folders
        .into_iter()
        .take(MAX_CANDIDATES)
        .map(|folder| ["-iquote".into(), folder.into()]);
    flags.flatten().collect()
}
