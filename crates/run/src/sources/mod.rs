//! Finds the program in what was handed in.
//!
//! `gather` reads the files, unpacking archives and converting encodings. `scan` sees what each
//! source needs. `candidates` lists those that could be started, each with the files that it may
//! need. Which candidate is the program is for the caller to find out, by building and running them.

mod candidates;
pub(super) mod driver;
mod gather;
pub(super) mod java;
pub(super) mod notebook;
mod own_code;
pub(super) mod prints;
pub(super) mod scan;
mod seeding;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine::spec::languages::{Language, Languages};
use support::cleanup::Scratch;
use support::digest::fingerprint;
use support::error::Result;
use support::files;
use support::text::folded;

pub use self::candidates::Candidate;
pub(super) use self::candidates::CandidateKind;
pub(super) use self::gather::is_executable_file;
use self::gather::{Gathered, SourceFile};
pub use self::gather::{Upload, is_written_work, may_be_program};
pub use self::own_code::{OwnCode, SourceLine};
pub use self::scan::{SourceFacts, with_neighbours};
use super::failure::NotAProgram;
use super::toolchain::unknown_extension;

/// The folder of the build that the sources are copied to.
pub(super) const FOLDER: &str = "source";
/// Tools fill these with files of their own. Any other leftover loses on the evidence.
const TOOL_FOLDERS: [&str; 5] = [
    "__pycache__",
    "site-packages",
    "node_modules",
    "CMakeFiles",
    "obj",
];

/// All that one person handed in.
pub struct Sources {
    files: Vec<SourceFile>,
    /// The names of the archives that are damaged or refused.
    unopened: Vec<PathBuf>,
    /// The files that could be started: at least one, the likeliest first.
    pub candidates: Vec<Candidate>,
    /// The start of the files' names that says nothing of any one of them.
    common_start: PathBuf,
    is_function: bool,
}

impl Sources {
    pub(super) fn gather(
        uploads: &[Upload],
        adaptation: Adaptation<'_>,
    ) -> Result<Result<Self, NotAProgram>> {
        let gathered = Gathered::read(uploads, adaptation)?;
        if let Some(max_bytes) = gathered.broken_limit() {
            return Ok(Err(NotAProgram::TooLarge { max_bytes }));
        }
        let Gathered {
            files,
            refusal,
            unopened,
            ..
        } = gathered;
        let candidates = candidates::of(&files, adaptation.is_function);
        if !candidates.is_empty() {
            return Ok(Ok(Self {
                common_start: common_start(uploads, &candidates),
                is_function: adaptation.is_function,
                files,
                unopened,
                candidates,
            }));
        }
        if let Some(refusal) = refusal {
            return Err(refusal);
        }
        require_no_unknown_code(&files)?;
        let files = Vec::from_iter(files.iter().map(|file| files::name_of(&file.name)));
        Ok(Err(if files.is_empty() {
            NotAProgram::Empty
        } else {
            NotAProgram::NoSource { files }
        }))
    }

    /// Gives a digest that is the same for two that would be built alike. The name of a lone file
    /// makes no difference.
    pub fn fingerprint(&self) -> u128 {
        if let ([only], []) = (&self.files[..], &self.unopened[..]) {
            let language = only.language.as_ref().map(|language| &language.key);
            return fingerprint((language, only.path.extension(), &only.content));
        }
        let files = self.files.iter().map(|file| (&file.name, &file.content));
        fingerprint((Vec::from_iter(files), &self.unopened))
    }

    /// Fails if the `candidate` reads no input, and so may be only a helper of a program in a
    /// language that is not known.
    pub(super) fn confirm_choice(&self, candidate: &Candidate) -> Result<()> {
        if candidate.reads_input {
            return Ok(());
        }
        require_no_unknown_code(&self.files)
    }

    /// Fails if the file with this `name` may be a source in a language that is not known.
    pub fn require_known_language(&self, name: &Path) -> Result<()> {
        require_no_unknown_code(self.files.iter().filter(|file| file.name == name))
    }

    /// Whether a driver calls the program, so that it need not read any input.
    pub fn is_function(&self) -> bool {
        self.is_function
    }

    /// The part of a file's `name` that may tell which exercise it is for.
    pub fn telling_part<'n>(&self, name: &'n Path) -> &'n Path {
        name.strip_prefix(&self.common_start).unwrap_or(name)
    }

    /// The name of each file that cannot be run but may be someone's answer, and whether it is of a
    /// kind that holds code.
    pub fn other_files(&self) -> impl Iterator<Item = (&Path, bool)> {
        let others = self.files.iter().filter(|file| {
            file.language.is_none() && (is_written_work(&file.name) || file.may_be_code())
        });
        let others = others.map(|file| (&*file.name, file.may_hold_code()));
        others.chain(self.unopened.iter().map(|name| (&**name, true)))
    }

    /// The candidates that a person may mean by `written`: the one with that very path, or else those
    /// whose paths end so, without regard to case or accents.
    pub fn named(&self, written: &str) -> Vec<&Candidate> {
        let parts = |path: &str| Vec::from_iter(path.split(['/', '\\']).map(folded));
        let wanted = parts(written.trim_start_matches("./"));
        let tests: [&dyn Fn(&Path) -> bool; 4] = [
            &|name| name == Path::new(written),
            &|name| parts(&name.to_string_lossy()) == wanted,
            &|name| parts(&name.to_string_lossy()).ends_with(&wanted),
            // The path may start at the class's folder.
            &|name| wanted.ends_with(&parts(&name.to_string_lossy())),
        ];
        // Of two files with one content, only the first is a candidate.
        let content = |name: &Path| {
            let file = self.files.iter().find(|file| file.name == name);
            file.map(|file| &file.content)
        };
        let named_by = |is_meant: &dyn Fn(&Path) -> bool| {
            let files = Vec::from_iter(self.files.iter().filter(|file| is_meant(&file.name)));
            let is_among = |own: &&Candidate| {
                let own = content(&own.name);
                files.iter().any(|file| own == Some(&file.content))
            };
            Vec::from_iter(self.candidates.iter().filter(is_among))
        };
        let mut found = tests.into_iter().map(named_by);
        found.find(|named| !named.is_empty()).unwrap_or_default()
    }

    /// The file to start of a `candidate`, as text.
    pub fn text_of(&self, candidate: &Candidate) -> String {
        let file = self.files.iter().find(|file| file.name == candidate.name);
        file.map_or(String::new(), |file| files::decode(&file.content))
    }

    /// The texts that a `candidate` is made of: what it is built with, includes or imports, and
    /// last the file to start.
    #[cfg(feature = "instrument")]
    pub(crate) fn texts_of(&self, candidate: &Candidate) -> Vec<ProgramText<'_>> {
        let CandidateKind::Code(ways) = &candidate.kind else {
            return Vec::new();
        };
        let language = &ways[0].language;
        let is_akin = |file: &&SourceFile| match &file.language {
            Some(own) => own.key == language.key || (own.is_like_c() && language.is_like_c()),
            None => file.is_header,
        };
        let mut others = Vec::from_iter(self.files.iter().filter(is_akin));
        let mut used = Vec::from_iter(others.extract_if(.., |file| file.path == ways[0].main));
        let is_built = |file: &SourceFile| ways.iter().any(|way| way.files.contains(&file.path));
        let mut texts = Vec::new();
        while let Some(&file) = used.get(texts.len()) {
            let text = file.own_text();
            let facts = SourceFacts::of(&text, Some(language));
            used.extend(others.extract_if(.., |other| is_built(other) || facts.needs(&other.path)));
            texts.push(ProgramText {
                name: &file.name,
                headings: file.headings(),
                text,
            });
        }
        texts.reverse();
        texts
    }

    /// Whether there is more than one file, so that the program's is worth naming.
    pub fn has_several_files(&self) -> bool {
        self.files.len() + self.unopened.len() > 1
    }

    /// Each file's path in the build and its content, with every source and header rewritten.
    #[cfg(feature = "instrument")]
    pub(super) fn rewritten(&self, rewrite: impl Fn(&[u8]) -> Vec<u8>) -> Vec<(PathBuf, Vec<u8>)> {
        let content = |file: &SourceFile| match file.language.is_some() || file.is_header {
            true => rewrite(&file.content),
            false => file.content.clone(),
        };
        let files = self.files.iter();
        Vec::from_iter(files.map(|file| (file.path.clone(), content(file))))
    }

    /// Copies every file into the `build`.
    pub(super) fn write(&self, build: &Scratch) -> Result<()> {
        for file in &self.files {
            build.store(&file.path, &file.content[..])?;
        }
        Ok(())
    }
}

/// One of the files of a program, as its author wrote it.
#[cfg(feature = "instrument")]
pub(crate) struct ProgramText<'a> {
    pub name: &'a Path,
    pub text: String,
    /// The lines that its cells follow, if it was a notebook.
    pub headings: Vec<usize>,
}

#[cfg(feature = "instrument")]
impl ProgramText<'_> {
    pub(crate) fn line(&self, number: usize) -> SourceLine {
        SourceLine::new(self.name.display().to_string(), number, &self.headings)
    }
}

/// A file that stands alone in a class is named after its author. And a folder or an archive that holds
/// all of several programs tells none from another.
fn common_start(uploads: &[Upload], candidates: &[Candidate]) -> PathBuf {
    let first = &candidates[0].name;
    let is_authors = |upload: &&Upload| upload.name == files::name_of(&upload.path);
    let own_name = match uploads {
        [only] => Some(only)
            .filter(is_authors)
            .filter(|own| own.path.is_file()),
        _ => None,
    };
    let holds_all = |folder: &&Path| candidates.iter().all(|own| own.name.starts_with(folder));
    match candidates {
        [_] => own_name.map_or(PathBuf::new(), |own| PathBuf::from(&own.name)),
        _ => first
            .ancestors()
            .find(holds_all)
            .unwrap_or(first)
            .to_owned(),
    }
}

fn require_no_unknown_code<'f>(files: impl IntoIterator<Item = &'f SourceFile>) -> Result<()> {
    let unknown = files.into_iter().find(|file| file.may_be_code());
    unknown.map_or(Ok(()), |file| Err(unknown_extension(&file.name)))
}

/// How sources are made fit for their compilers.
#[derive(Clone, Copy)]
pub(super) struct Adaptation<'a> {
    pub languages: &'a Languages,
    /// Whether a driver calls them.
    pub is_function: bool,
    /// Whether C and C++ in Latin-1 are converted. Their strings are printed byte for byte.
    pub is_c_in_utf8: bool,
    /// Whether they are left as they were written.
    pub is_off: bool,
}

impl<'a> Adaptation<'a> {
    fn none(languages: &'a Languages) -> Self {
        Self {
            languages,
            is_function: false,
            is_c_in_utf8: true,
            is_off: true,
        }
    }
}

/// Source files in one language. Paths are from the build's folder, unless they are absolute.
#[derive(Clone)]
pub(super) struct Code {
    pub language: Arc<Language>,
    pub files: Vec<PathBuf>,
    /// The file to start.
    pub main: PathBuf,
    /// What is started in its place, after it has been checked.
    pub launcher: Option<PathBuf>,
    /// The compiler's flags, after those of its command.
    pub flags: Vec<OsString>,
}

impl Code {
    pub(super) fn single(language: &Arc<Language>, file: PathBuf) -> Self {
        Self {
            language: language.clone(),
            files: vec![file.clone()],
            main: file,
            launcher: None,
            flags: Vec::new(),
        }
    }

    /// Takes the source at `path` where it lies, so that it can include or import its neighbours.
    pub(super) fn in_place(path: &Path, languages: &Languages) -> Option<Self> {
        let file = path.canonicalize().ok().filter(|file| file.is_file())?;
        let language = languages.of_source(&file, &files::read(&file).ok()?)?;
        Some(Self::single(language, file))
    }
}

/// What is started of a folder. Paths are from that folder.
pub struct EntryPoint {
    /// The language of the program, or `None` if it is an executable.
    pub language: Option<Arc<Language>>,
    pub main: PathBuf,
    /// The files that its compiler is given.
    pub compiled: Vec<PathBuf>,
}

/// Finds what would be started if `folder` were one of a spec's own programs.
pub fn entry_of(folder: &Path, languages: &Languages) -> Result<Option<EntryPoint>> {
    let files = Gathered::read(&[Upload::of(folder)], Adaptation::none(languages))?.files;
    let entry = |candidate: Candidate| {
        let mut compiled = Vec::new();
        if let CandidateKind::Code(ways) = &candidate.kind {
            let is_used =
                |file: &&SourceFile| ways.iter().any(|way| way.files.contains(&file.path));
            compiled.extend(files.iter().filter(is_used).map(|file| file.name.clone()));
        }
        EntryPoint {
            language: candidate.language().cloned(),
            main: candidate.name,
            compiled,
        }
    };
    Ok(candidates::of(&files, false).into_iter().next().map(entry))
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
pub fn listing(uploads: &[Upload], languages: &Languages) -> Vec<(PathBuf, String)> {
    let gathered = Gathered::read(uploads, Adaptation::none(languages)).ok();
    let gathered = gathered.filter(|gathered| gathered.broken_limit().is_none());
    let is_source = |file: &SourceFile| {
        let is_text =
            !file.content.contains(&0) || files::announced_encoding(&file.content).is_some();
        (file.language.is_some() && is_text) || file.is_header || file.content.starts_with(b"#!")
    };
    let sources = gathered.into_iter().flat_map(|gathered| gathered.files);
    let texts = sources
        .filter(is_source)
        .map(|file| (file.name, files::decode(&file.content)));
    texts.collect()
}

/// The text of the program at `path`, less any file that is binary, huge or cannot be read.
pub fn source_text(path: &Path) -> String {
    let mut text = String::new();
    for file in files_of(path).unwrap_or_default() {
        if files::has_extension(&file, "ipynb") {
            text.extend(
                files::read(&file)
                    .ok()
                    .and_then(|own| notebook::python_of(&own)),
            );
        } else if let Ok(source) = files::read_source(&file)
            && !source.text.contains('\0')
        {
            text += &source.text;
            text.push('\n');
        }
    }
    text
}
