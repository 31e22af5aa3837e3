//! Finds the program in what was handed in.
//!
//! `gather` reads the files, unpacking archives and mending encodings. `candidates` lists those
//! that could be started, each with the files that it may need. Which candidate is the program is
//! for the caller to find out, by building and running them.

mod candidates;
pub(super) mod driver;
mod gather;
pub(super) mod java;
mod tokens;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use candidates::Candidate;
pub(super) use candidates::Form;
pub use gather::{Upload, may_be_program};

use super::failure::NotAProgram;

use engine::spec::language::Language;
use gather::SourceFile;
use support::cleanup::Scratch;
use support::digest::fingerprint;
use support::error::Result;
use support::files;

/// The folder of the build that the sources are copied to.
pub(super) const FOLDER: &str = "source";
/// Tools fill these with thousands of files. Any other leftover loses on the evidence.
const TOOL_FOLDERS: [&str; 4] = ["__pycache__", "site-packages", "node_modules", "CMakeFiles"];

/// All that one person handed in.
pub struct Sources {
    files: Vec<SourceFile>,
    /// At least one, the likeliest first.
    pub candidates: Vec<Candidate>,
}

impl Sources {
    pub(super) fn gather(uploads: &[Upload], needs: Needs) -> Result<Result<Self, NotAProgram>> {
        let gathered = match gather::gather(uploads, needs)? {
            Ok(gathered) => gathered,
            Err(why) => return Ok(Err(why)),
        };
        let files = gathered.files;
        let candidates = candidates::of(&files, needs.shape);
        if !candidates.is_empty() {
            return Ok(Ok(Self { files, candidates }));
        }
        if let Some(refusal) = gathered.refusal {
            return Err(refusal);
        }
        let files: Vec<String> = files
            .iter()
            .map(|file| files::name_of(&file.name))
            .collect();
        Ok(Err(if files.is_empty() {
            NotAProgram::Empty
        } else {
            NotAProgram::NoSource { files }
        }))
    }

    /// The same for two that would be built alike. The name of a lone file makes no difference.
    pub fn fingerprint(&self) -> u128 {
        if let [only] = &self.files[..] {
            return fingerprint((only.language, &only.content));
        }
        fingerprint(Vec::from_iter(
            self.files.iter().map(|file| (&file.name, &file.content)),
        ))
    }

    /// Whether there is more than one file, so that the program's is worth naming.
    pub fn has_several_files(&self) -> bool {
        self.files.len() > 1
    }

    /// Copies every file into the `build`.
    pub(super) fn write(&self, build: &Scratch) -> Result<()> {
        for file in &self.files {
            build.store(&file.path, &file.content[..])?;
        }
        Ok(())
    }
}

/// How the sources are to be adapted.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub shape: Shape,
    /// Whether C and C++ in Latin-1 are converted. Their strings are printed byte for byte.
    pub is_c_in_utf8: bool,
    /// If not, they are left as they were written.
    pub is_adapted: bool,
}

/// What the exercise asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Program,
    /// A driver calls it.
    Function,
}

/// Source files in one language. Paths are from the build's folder, unless they are absolute.
#[derive(Clone)]
pub(super) struct Code {
    pub language: Language,
    pub files: Vec<PathBuf>,
    /// The one to start.
    pub main: PathBuf,
    /// What is started in its place, after it has been checked.
    pub launcher: Option<PathBuf>,
    /// For the compiler, after those of its command.
    pub flags: Vec<OsString>,
}

impl Code {
    pub(super) fn single(language: Language, file: PathBuf) -> Self {
        Self {
            language,
            files: vec![file.clone()],
            main: file,
            launcher: None,
            flags: Vec::new(),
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
        match gather::language_of(&file, &files::read(&file).ok()?)? {
            // Its file may have to be renamed.
            Language::Java => None,
            language => Some(Self::single(language, file)),
        }
    }
}

/// The files of the program at `path`. A link inside a folder could lead to the answers, so none
/// is followed.
pub fn files_of(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        files::open(path)?;
        return Ok(vec![path.to_owned()]);
    }
    let mut found = Vec::new();
    let mut folders = vec![path.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in files::entries(&folder)? {
            if entry.is_symlink() || TOOL_FOLDERS.iter().any(|name| entry.ends_with(name)) {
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

/// The name and the text of each source that was handed in.
pub fn listing(uploads: &[Upload]) -> Vec<(PathBuf, String)> {
    let needs = Needs {
        shape: Shape::Program,
        is_c_in_utf8: true,
        is_adapted: false,
    };
    let Ok(Ok(mut gathered)) = gather::gather(uploads, needs) else {
        return Vec::new();
    };
    let is_source = |file: &SourceFile| {
        file.language.is_some() || file.is_header() || file.content.starts_with(b"#!")
    };
    gathered.files.retain(is_source);
    let texts = gathered.files.into_iter();
    texts
        .map(|file| (file.name, files::decode(&file.content)))
        .collect()
}

/// The text of the program at `path`, less any file that is binary, huge or cannot be read.
pub fn source_text(path: &Path) -> String {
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
