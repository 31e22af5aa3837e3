//! Works out what a program's file or folder holds, and copies it to where it is built.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::failure::NotAProgram;
use super::java;
use crate::spec::language::Language;
use crate::support::cleanup::Scratch;
use crate::support::error::{Attempt, Result};
use crate::support::files;

/// The folder of the build that the sources are copied to.
pub(super) const FOLDER: &str = "source";
/// The most that one program's files may add up to.
const MAX_BYTES: u64 = 256 << 20;
/// How a script, an ELF file, a Mach-O file and a universal Mach-O file begin.
const EXECUTABLE_STARTS: [&[u8]; 4] = [b"#!", b"\x7FELF", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE"];

pub(super) enum Sources {
    Executable(PathBuf),
    Code(Code),
}

/// Source files in one language.
pub(super) struct Code {
    pub language: Language,
    pub files: Vec<PathBuf>,
    /// The one to start.
    pub main: PathBuf,
}

impl Code {
    pub(super) fn single(language: Language, file: PathBuf) -> Self {
        Self {
            language,
            files: vec![file.clone()],
            main: file,
        }
    }

    /// A program that does nothing, written in `folder`.
    pub(super) fn empty(language: Language, folder: &Scratch) -> Result<Self> {
        let (name, text) = language.empty_program();
        Ok(Self::single(language, folder.store(name, text.as_bytes())?))
    }

    /// A spec's own single source, used where it lies so that it can include or import its
    /// neighbours.
    pub(super) fn in_place(path: &Path) -> Option<Self> {
        let file = path.canonicalize().ok()?;
        if !file.is_file() {
            return None;
        }
        match language_of(&file)? {
            // Its file may have to be renamed.
            Language::Java => None,
            language => Some(Self::single(language, file)),
        }
    }
}

impl Sources {
    /// Copies the program at `path` into `build`. The paths returned are relative to `build`.
    pub(super) fn gather(path: &Path, build: &Scratch) -> Result<Result<Self, NotAProgram>> {
        let originals = files_of(path)?;
        let size = total_size(&originals).trying_to(format_args!("read {}", path.display()))?;
        if size > MAX_BYTES {
            return Ok(Err(NotAProgram::TooLarge {
                max_bytes: MAX_BYTES,
            }));
        }
        let mut copies = Vec::new();
        for original in &originals {
            let copy = SourceCopy::of(original, path)?;
            if copies.contains(&copy.path) {
                let file = files::name_of(&copy.path);
                return Ok(Err(NotAProgram::NameClash { file }));
            }
            build.store(&copy.path, &copy.content[..])?;
            copies.push(copy.path);
        }
        Ok(classify(&copies, build.path()))
    }
}

/// The files of the program at `path`. A link inside a folder could lead to the answers, so none
/// is followed.
pub(crate) fn files_of(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        files::open(path)?;
        return Ok(vec![path.to_owned()]);
    }
    let mut found = Vec::new();
    let mut folders = vec![path.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in files::entries(&folder)? {
            if entry.is_symlink() || entry.ends_with("__MACOSX") {
                continue;
            }
            if entry.is_dir() {
                folders.push(entry);
            } else if entry.is_file() {
                found.push(entry);
            }
        }
    }
    found.sort();
    Ok(found)
}

fn total_size(files: &[PathBuf]) -> std::io::Result<u64> {
    files.iter().map(|file| Ok(file.metadata()?.len())).sum()
}

/// A file as its compiler needs it.
struct SourceCopy {
    /// Relative to the build.
    path: PathBuf,
    content: Vec<u8>,
}

impl SourceCopy {
    /// For the file `original` of the file or folder `program`.
    fn of(original: &Path, program: &Path) -> Result<Self> {
        let inner = match original.strip_prefix(program) {
            Ok(inner) if program.is_dir() => inner,
            _ => Path::new(original.file_name().unwrap_or_default()),
        };
        let mut path = Path::new(FOLDER).join(inner);
        let mut content = files::read(original)?;
        let Some(language) = language_of(original) else {
            return Ok(Self { path, content });
        };

        // Compilers go by the extension, and know only the usual one.
        let (usual_name, _) = language.empty_program();
        if let Some(usual) = Path::new(usual_name).extension() {
            path.set_extension(usual);
        }
        if language == Language::Java {
            let text = files::decode(&content);
            if let Some(name) = java::required_name(&text) {
                path.set_file_name(name);
            }
            content = text.into_bytes();
        }
        Ok(Self { path, content })
    }
}

/// Up to 128 bytes of it, and none if the file cannot be read.
fn first_line(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    if let Ok(file) = File::open(path) {
        let _ = file.take(128).read_to_end(&mut head);
    }
    if let Some(end) = memchr::memchr(b'\n', &head) {
        head.truncate(end);
    }
    head
}

fn language_of(path: &Path) -> Option<Language> {
    if let Some(language) = Language::of(path) {
        return Some(language);
    }
    let line = first_line(path);
    let is_python = line.starts_with(b"#!") && memchr::memmem::find(&line, b"python").is_some();
    is_python.then_some(Language::Python)
}

/// By content, since a download or an archive loses the permission.
fn is_executable(path: &Path) -> bool {
    // A Java class begins as a universal Mach-O file does.
    if files::has_extension(path, "class") {
        return false;
    }
    let line = first_line(path);
    EXECUTABLE_STARTS
        .iter()
        .any(|start| line.starts_with(start))
}

fn classify(copies: &[PathBuf], build: &Path) -> Result<Sources, NotAProgram> {
    let mut files = Vec::new();
    let mut languages = Vec::new();
    for copy in copies {
        if let Some(language) = Language::of(copy) {
            files.push(copy.clone());
            languages.push(language);
        }
    }
    languages.sort();
    languages.dedup();
    let language = match languages[..] {
        [] => return only_executable(copies, build).map(Sources::Executable),
        [only] => only,
        _ => return Err(NotAProgram::SeveralLanguages(languages)),
    };

    let main = match language {
        Language::Python | Language::Rust => entry_point(&files, build),
        Language::C | Language::Cpp | Language::Java => files.first(),
    };
    let Some(main) = main.cloned() else {
        let files = names_of(&files);
        return Err(NotAProgram::NoEntryPoint { files, language });
    };
    Ok(Sources::Code(Code {
        language,
        files,
        main,
    }))
}

fn only_executable(copies: &[PathBuf], build: &Path) -> Result<PathBuf, NotAProgram> {
    if copies.is_empty() {
        return Err(NotAProgram::Empty);
    }
    match only(copies, |copy| is_executable(&build.join(copy))) {
        Some(executable) => Ok(executable.clone()),
        None => Err(NotAProgram::NoSource {
            files: names_of(copies),
        }),
    }
}

/// The only file, or the one named `main`, or the only one that no other imports, or the only one
/// that has a main part.
fn entry_point<'a>(paths: &'a [PathBuf], build: &Path) -> Option<&'a PathBuf> {
    struct Source<'a> {
        path: &'a PathBuf,
        stem: String,
        text: String,
    }

    if let [only] = paths {
        return Some(only);
    }
    let mut sources = Vec::new();
    for path in paths {
        let stem = path.file_stem().unwrap_or_default();
        let content = fs::read(build.join(path)).unwrap_or_default();
        sources.push(Source {
            path,
            stem: stem.to_string_lossy().into_owned(),
            text: files::decode(&content),
        });
    }

    let is_named_main =
        |source: &Source<'_>| matches!(source.stem.to_lowercase().as_str(), "main" | "__main__");
    let is_not_imported =
        |source: &Source<'_>| !sources.iter().any(|any| imports(&any.text, &source.stem));
    let has_main_part =
        |source: &Source<'_>| source.text.contains("__main__") || source.text.contains("fn main");
    let source = only(&sources, is_named_main)
        .or_else(|| only(&sources, is_not_imported))
        .or_else(|| only(&sources, has_main_part))?;
    Some(source.path)
}

fn imports(text: &str, module: &str) -> bool {
    ["import", "from", "mod"]
        .iter()
        .any(|keyword| text.contains(&format!("{keyword} {module}")))
}

/// The item that passes `test`, if exactly one does.
fn only<T>(items: &[T], test: impl Fn(&T) -> bool) -> Option<&T> {
    let passing: Vec<&T> = items.iter().filter(|item| test(item)).collect();
    match passing[..] {
        [only] => Some(only),
        _ => None,
    }
}

fn names_of(paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| files::name_of(path)).collect()
}

/// The text of the program at `path`, less any file that is binary, huge or cannot be read.
pub(crate) fn source_text(path: &Path) -> String {
    let mut text = String::new();
    for file in files_of(path).unwrap_or_default() {
        if let Ok(source) = files::read_source(&file)
            && !source.text.contains('\0')
        {
            text += &source.text;
            text.push('\n');
        }
    }
    text
}
