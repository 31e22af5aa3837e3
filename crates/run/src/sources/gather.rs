//! Reads what was handed in, and makes each source file what its compiler needs.

use std::io::Read;
use std::path::{Path, PathBuf};

use engine::spec::language::Language;
use memchr::memmem;
use support::archive::{self, Room};
use support::cleanup::Scratch;
use support::error::{Attempt, Error, Result};
use support::files;

use super::tokens::{tokens, type_of_main};
use super::{FOLDER, Needs, Shape, files_of, java};
use crate::failure::NotAProgram;

/// The most that one program's files may add up to.
const MAX_BYTES: u64 = 256 << 20;
const ROOM: Room = Room {
    bytes: MAX_BYTES,
    entries: 50_000,
    stated: "256 MiB, 50,000 files and 4 archives deep",
};
const MAX_DEPTH: usize = 4;
/// Of a file that is neither a source nor an executable, such as a report, only its start is kept.
const MAX_OTHER_BYTES: u64 = 4 << 20;
/// How a script, an ELF file, a Mach-O file and a universal Mach-O file begin.
const EXECUTABLE_STARTS: [&[u8]; 4] = [b"#!", b"\x7FELF", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE"];
const HEADERS: [&str; 6] = ["h", "hpp", "hh", "hxx", "inc", "tpp"];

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
    /// As it was handed in.
    pub name: PathBuf,
    /// In the build.
    pub path: PathBuf,
    pub content: Vec<u8>,
    pub language: Option<Language>,
}

impl SourceFile {
    pub(super) fn is_executable(&self) -> bool {
        is_executable(&self.name, &self.content)
    }

    pub(super) fn is_header(&self) -> bool {
        is_header(&self.name)
    }
}

pub(super) fn is_header(file: &Path) -> bool {
    HEADERS
        .iter()
        .any(|extension| files::has_extension(file, extension))
}

pub(super) struct Gathered {
    pub files: Vec<SourceFile>,
    /// Why an archive among them is left out.
    pub refusal: Option<Error>,
}

pub(super) fn gather(uploads: &[Upload], needs: Needs) -> Result<Result<Gathered, NotAProgram>> {
    let mut gatherer = Gatherer {
        needs,
        room: ROOM,
        bytes: 0,
        gathered: Gathered {
            files: Vec::new(),
            refusal: None,
        },
    };
    for upload in uploads {
        let name = if upload.path.is_dir() {
            ""
        } else {
            &upload.name
        };
        gatherer.add(&upload.path, Path::new(name), 0)?;
    }
    if gatherer.bytes > MAX_BYTES {
        return Ok(Err(NotAProgram::TooLarge {
            max_bytes: MAX_BYTES,
        }));
    }
    Ok(Ok(gatherer.gathered))
}

struct Gatherer {
    needs: Needs,
    room: Room,
    bytes: u64,
    gathered: Gathered,
}

impl Gatherer {
    /// The file or folder at `path`, to be known by `name`, inside so many archives.
    fn add(&mut self, path: &Path, name: &Path, depth: usize) -> Result<()> {
        for file in files_of(path)? {
            let name = match file.strip_prefix(path) {
                Ok(inner) if file != path => name.join(inner),
                _ => name.to_owned(),
            };
            if !archive::is_archive(&file) {
                self.add_file(&file, name)?;
            } else if let Err(refusal) = self.add_archive(&file, &name, depth) {
                self.gathered.refusal.get_or_insert(refusal);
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
        let most = if may_be_program(original) {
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
        let path = Path::new(FOLDER).join(without_txt(Path::new(&plain_name)));
        let mut file = SourceFile {
            language: language_of(&path, &content),
            path,
            name,
            content,
        };
        if self.needs.is_adapted && (file.language.is_some() || file.is_header()) {
            self.adapt(&mut file);
        }
        let taken = &self.gathered.files;
        let clashes = |path: &Path| taken.iter().any(|other| other.path == path);
        if file.language.is_some() && clashes(&file.path) {
            let name = files::name_of(&file.path);
            file.path.set_file_name(taken.len().to_string());
            file.path.push(name);
        }
        self.gathered.files.push(file);
        Ok(())
    }

    fn adapt(&self, file: &mut SourceFile) {
        if self.needs_decoding(file) {
            file.content = files::decode(&file.content).into_bytes();
        }
        let Some(language) = file.language else {
            return;
        };
        // Compilers go by the extension, and know only the usual one.
        let (usual_name, _) = language.empty_program();
        if let Some(usual) = Path::new(usual_name).extension() {
            file.path.set_extension(usual);
        }
        let text = String::from_utf8_lossy(&file.content).into_owned();
        match (language, self.needs.shape) {
            (Language::C | Language::Cpp, Shape::Program)
                if type_of_main(&tokens(&text)) == Some("void") =>
            {
                file.content = with_int_main(&file.content);
            }
            (Language::Java, _) => {
                if let Some(name) = java::required_name(&text) {
                    file.path.set_file_name(name);
                }
                if self.needs.shape == Shape::Function {
                    file.content = java::without_package(&text).into_bytes();
                }
            }
            _ => {}
        }
    }

    fn needs_decoding(&self, file: &SourceFile) -> bool {
        if files::announced_encoding(&file.content).is_some() {
            return true;
        }
        match file.language {
            Some(Language::Python) => !declares_other_encoding(&file.content),
            Some(Language::Java | Language::Rust) => true,
            _ => self.needs.is_c_in_utf8,
        }
    }
}

/// Notepad saves `sum.c` as `sum.c.txt`.
fn without_txt(name: &Path) -> PathBuf {
    let inner = name.with_extension("");
    let is_source = files::has_extension(name, "txt") && Language::of(&inner).is_some();
    if is_source { inner } else { name.to_owned() }
}

/// As in `# -*- coding: latin-1 -*-`, which Python heeds.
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

pub(super) fn language_of(name: &Path, content: &[u8]) -> Option<Language> {
    let first_line = content.split(|&byte| byte == b'\n').next()?;
    let is_python = first_line.starts_with(b"#!") && memmem::find(first_line, b"python").is_some();
    Language::of(name).or(is_python.then_some(Language::Python))
}

/// By content, since a download or an archive loses the permission.
fn is_executable(name: &Path, content: &[u8]) -> bool {
    // These begin as executables do.
    let is_part = ["class", "o", "so"]
        .iter()
        .any(|extension| files::has_extension(name, extension));
    !is_part
        && EXECUTABLE_STARTS
            .iter()
            .any(|start| content.starts_with(start))
}

/// Whether the file at `path` is a source, an executable or an archive, or cannot be read to tell.
pub fn may_be_program(path: &Path) -> bool {
    let mut head = Vec::new();
    let is_read = files::open(path).is_ok_and(|file| file.take(8).read_to_end(&mut head).is_ok());
    !is_read
        || Language::of(&without_txt(path)).is_some()
        || is_executable(path, &head)
        || archive::is_archive(path)
}
