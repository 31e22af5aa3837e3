//! Reads what was handed in, and makes each source file what its compiler needs.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine::spec::languages::{Hook, Language, Languages};
use support::archive::{self, Room};
use support::cleanup::Scratch;
use support::error::{Attempt, Error, Result};
use support::files;

use super::{Adaptation, FOLDER, files_of, java, notebook, scan};

/// The most that one program's files may add up to.
const MAX_BYTES: u64 = 256 << 20;
const ROOM: Room = Room {
    bytes: MAX_BYTES,
    entries: 50_000,
    stated: "256 MiB, 50,000 files and 4 archives deep",
};
const MAX_DEPTH: usize = 4;
/// Only so much is kept of a file that is neither a source nor an executable, such as a report.
const MAX_OTHER_BYTES: u64 = 4 << 20;
/// How a script, an ELF file, a Mach-O file and a universal Mach-O file begin.
const EXECUTABLE_STARTS: [&[u8]; 4] = [b"#!", b"\x7FELF", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE"];
/// The extensions of other text that is no program: notes, data, and the files of IDEs.
#[rustfmt::skip]
const DOCUMENTS: [&str; 19] = [
    "txt", "md", "tex", "htm", "html", "svg", "csv", "json", "xml", "in", "out", "ans", "log",
    "url", "cbp", "dev", "iml", "sln", "csproj",
];
/// The extensions of files that may have a program inside, which cannot be got out: a notebook that is
/// damaged or has no Python, and the archives that are not opened.
const SEALED: [&str; 4] = ["ipynb", "rar", "xz", "bz2"];
/// The extensions of documents and pictures in which a student may have written an answer.
#[rustfmt::skip]
const WRITTEN: [&str; 12] = [
    "pdf", "doc", "docx", "odt", "rtf", "pages", "png", "jpg", "jpeg", "heic", "webp", "gif",
];

/// A file or folder that was handed in.
#[derive(Clone, Debug)]
pub struct Upload {
    pub path: PathBuf,
    /// What its author called it, if it is a file.
    pub name: String,
}

impl Upload {
    pub fn of(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            name: files::name_of(path),
        }
    }
}

pub(super) struct SourceFile {
    /// Its name as it was handed in.
    pub name: PathBuf,
    /// Its path in the build.
    pub path: PathBuf,
    pub content: Vec<u8>,
    pub language: Option<Arc<Language>>,
    pub is_header: bool,
    /// Whether its content is the Python of a notebook.
    pub was_notebook: bool,
    /// Its content before code was added to it, if any was.
    #[cfg_attr(not(feature = "instrument"), allow(dead_code))]
    original: Option<Vec<u8>>,
}

impl SourceFile {
    pub(super) fn is_executable(&self) -> bool {
        is_executable(&self.name, &self.content)
    }

    pub(super) fn may_hold_code(&self) -> bool {
        self.language.is_none() && files::has_any_extension(&self.name, &SEALED)
    }

    /// The lines that its cells follow, if it was a notebook.
    pub(super) fn headings(&self) -> Vec<usize> {
        match self.was_notebook {
            true => notebook::headings(&String::from_utf8_lossy(&self.content)),
            false => Vec::new(),
        }
    }

    fn rewrite(&mut self, content: Vec<u8>) {
        self.original = Some(std::mem::replace(&mut self.content, content));
    }

    /// Its text as its author wrote it, with plain line ends.
    #[cfg(feature = "instrument")]
    pub(super) fn own_text(&self) -> String {
        let text = files::decode(self.original.as_ref().unwrap_or(&self.content));
        text.replace("\r\n", "\n").replace('\r', "\n")
    }

    /// Whether it could be a source in a language that the table has never heard of.
    pub(super) fn may_be_code(&self) -> bool {
        let has_telling_name =
            self.name.extension().is_some() && !files::has_extension(&self.name, "txt");
        let is_document = is_written_work(&self.name)
            || (has_telling_name && files::has_any_extension(&self.name, &DOCUMENTS));
        if is_document || self.language.is_some() || self.is_header || self.is_executable() {
            return false;
        }
        let text = files::decode(&self.content);
        if text.is_empty() || text.contains('\0') {
            return false;
        }
        if has_telling_name {
            return true;
        }
        // Its name says nothing, so it is code if it has a call that reads, such as `leia(n)`.
        let text = text.to_lowercase().replace(" (", "(");
        let mut reads = Languages::shipped()
            .rows()
            .flat_map(|row| &row.lexicon.reads);
        reads.any(|word| text.contains(&format!("{}(", word.to_lowercase())))
    }
}

/// The files of some uploads, as far as they have been read.
pub(super) struct Gathered<'a> {
    pub files: Vec<SourceFile>,
    /// Why an archive among them is left out.
    pub refusal: Option<Error>,
    /// The names of the archives that are left out.
    pub unopened: Vec<PathBuf>,
    adaptation: Adaptation<'a>,
    room: Room,
    bytes: u64,
}

impl<'a> Gathered<'a> {
    pub(super) fn read(uploads: &[Upload], adaptation: Adaptation<'a>) -> Result<Self> {
        let mut gathered = Self {
            files: Vec::new(),
            refusal: None,
            unopened: Vec::new(),
            adaptation,
            room: ROOM,
            bytes: 0,
        };
        for upload in uploads {
            let name = if upload.path.is_dir() {
                ""
            } else {
                &upload.name
            };
            gathered.add(&upload.path, Path::new(name), 0)?;
        }
        Ok(gathered)
    }

    /// The most bytes that the files may have, if they have more. They are then cut short.
    pub(super) fn broken_limit(&self) -> Option<u64> {
        (self.bytes > MAX_BYTES).then_some(MAX_BYTES)
    }

    /// Adds the file or folder at `path`, which is known by `name` and is `depth` archives deep.
    fn add(&mut self, path: &Path, name: &Path, depth: usize) -> Result<()> {
        for file in files_of(path)? {
            let name = match file.strip_prefix(path) {
                Ok(inner) if file != path => name.join(inner),
                _ => name.to_owned(),
            };
            if !archive::is_archive(&file) || files::has_any_extension(&file, &SEALED) {
                self.add_file(&file, name)?;
            } else if let Err(refusal) = self.add_archive(&file, &name, depth) {
                self.refusal.get_or_insert(refusal);
                self.unopened.push(name);
            }
        }
        Ok(())
    }

    fn add_archive(&mut self, path: &Path, name: &Path, depth: usize) -> Result<()> {
        if depth == MAX_DEPTH {
            self.room.entries = 0;
        }
        let folder = Scratch::new()?;
        match archive::unpack(path, &folder, &mut self.room)?.pop() {
            Some(refusal) => Err(refusal.error),
            None => self.add(folder.path(), name, depth + 1),
        }
    }

    fn add_file(&mut self, original: &Path, name: PathBuf) -> Result<()> {
        let languages = self.adaptation.languages;
        let most = if may_be_program(original, languages) {
            MAX_BYTES + 1
        } else {
            MAX_OTHER_BYTES
        };
        let mut content = Vec::new();
        let mut reader =
            files::open(original)?.take(most.min((MAX_BYTES + 1).saturating_sub(self.bytes)));
        reader
            .read_to_end(&mut content)
            .trying_to(format_args!("read {}", original.display()))?;
        self.bytes += content.len() as u64;

        // These would end the name in an `#include`.
        let plain_name = name.to_string_lossy().replace(['"', '\n', '\r'], "_");
        let path = Path::new(FOLDER).join(without_txt(Path::new(&plain_name), languages));
        let mut file = SourceFile {
            language: languages.of_source(&path, &content).cloned(),
            is_header: languages.is_header(&path),
            was_notebook: false,
            original: None,
            path,
            name,
            content,
        };
        if notebook::is_read_as_python(&file.path, languages) {
            file.language = None;
            if let Some(python) = notebook::python_of(&file.content) {
                file.language = languages.get("python").cloned();
                file.path.set_extension("py");
                (file.content, file.was_notebook) = (python.into_bytes(), true);
            }
        }
        if !self.adaptation.is_off && (file.language.is_some() || file.is_header) {
            self.adapt(&mut file);
        }
        // A shell takes the CR of a Windows line end for a part of the line's last word.
        let has_own_tools = file.language.as_ref().is_some_and(|its| its.hook.is_none());
        if !self.adaptation.is_off
            && (has_own_tools || file.content.starts_with(b"#!"))
            && !file.content.contains(&0)
        {
            file.content = files::with_plain_line_ends(file.content);
        }
        let taken = &self.files;
        let clashes = |path: &Path| taken.iter().any(|other| other.path == path);
        if file.language.is_some() && clashes(&file.path) {
            let name = files::name_of(&file.path);
            file.path.set_file_name(taken.len().to_string());
            file.path.push(name);
        }
        self.files.push(file);
        Ok(())
    }

    fn adapt(&self, file: &mut SourceFile) {
        if self.needs_decoding(file) {
            file.content = files::decode(&file.content).into_bytes();
        }
        let Some(language) = &file.language else {
            return;
        };
        // Compilers go by the extension, and know no capitals. Node's tells the kind of module.
        let extension = file.path.extension().unwrap_or_default();
        let extension = match language.hook {
            Some(_) => language.extensions[0].clone().into(),
            None => extension.to_ascii_lowercase(),
        };
        file.path.set_extension(extension);

        let text = String::from_utf8_lossy(&file.content).into_owned();
        let is_function = self.adaptation.is_function;
        if language.is_like_c() && !is_function {
            if scan::has(&scan::tokens(&text, &language.lexicon), "void main(...) {") {
                file.rewrite(with_int_main(&file.content));
            }
        } else if language.hook == Some(Hook::Java) {
            if let Some(name) = java::required_name(&text) {
                file.path.set_file_name(name);
            }
            if is_function {
                file.rewrite(java::as_callable(&text).into_bytes());
            }
        } else if is_function && language.key == "javascript" {
            // Node takes `export` only in a file that is named as a module.
            if text
                .lines()
                .any(|line| line.starts_with("export ") || line.starts_with("import "))
            {
                file.path.set_extension("mjs");
            }
        }
    }

    fn needs_decoding(&self, file: &SourceFile) -> bool {
        if files::announced_encoding(&file.content).is_some() {
            return true;
        }
        let header_language = || self.adaptation.languages.of_header(&file.path);
        match file.language.as_ref().or_else(header_language) {
            Some(language) if language.hook == Some(Hook::Python) => {
                !declares_other_encoding(&file.content)
            }
            Some(language) if language.is_like_c() => self.adaptation.is_c_in_utf8,
            // A spec's own language may keep its programs in a binary form.
            _ => !file.content.contains(&0),
        }
    }
}

/// Notepad saves `sum.c` as `sum.c.txt`, and a browser saves `sum.ipynb` as `sum.ipynb.json`.
fn without_txt(name: &Path, languages: &Languages) -> PathBuf {
    let inner = name.with_extension("");
    let is_source = (files::has_extension(name, "txt") && languages.recognise(&inner).is_some())
        || (files::has_extension(name, "json") && files::has_extension(&inner, "ipynb"));
    if is_source { inner } else { name.to_owned() }
}

/// Whether it has a line such as `# -*- coding: latin-1 -*-`, which Python heeds.
fn declares_other_encoding(source: &[u8]) -> bool {
    let declares = |line: &[u8]| {
        let line = String::from_utf8_lossy(line).to_lowercase();
        line.starts_with('#')
            && (line.contains("coding:") || line.contains("coding="))
            && !line.contains("utf")
    };
    source.split(|&byte| byte == b'\n').take(2).any(declares)
}

/// A `void main` exits with whatever a register happens to hold. Every line keeps its number.
fn with_int_main(source: &[u8]) -> Vec<u8> {
    const BEFORE: &[u8] = b"#define main void_main\n#line 1\n";
    const AFTER: &[u8] = b"\n#undef main
int main(int count, char **words) {
    void (*volatile start)(int, char **) = (void (*)(int, char **)) void_main;
    start(count, words);
    return 0;
}\n";
    [BEFORE, source, AFTER].concat()
}

/// This goes by the content, since a download or an archive loses the permission.
fn is_executable(name: &Path, content: &[u8]) -> bool {
    // These begin as executables do.
    let is_part = files::has_any_extension(name, &["class", "o", "so"]);
    let mut starts = EXECUTABLE_STARTS.iter();
    !is_part && starts.any(|start| content.starts_with(start))
}

/// Whether the file at `path` is an executable, or `None` if it cannot be read.
pub(crate) fn is_executable_file(path: &Path) -> Option<bool> {
    Some(is_executable(path, &files::head(path, 8)?))
}

/// Whether the file at `path` is of a kind that cannot be run, but in which work is handed in.
pub fn is_written_work(path: &Path) -> bool {
    files::has_any_extension(path, &WRITTEN) || files::has_any_extension(path, &SEALED)
}

/// Whether the file at `path` is a source, an executable or an archive, or cannot be read to tell.
pub fn may_be_program(path: &Path, languages: &Languages) -> bool {
    languages.recognise(&without_txt(path, languages)).is_some()
        || is_executable_file(path).unwrap_or(true)
        || archive::is_archive(path)
}
