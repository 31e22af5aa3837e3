//! Works out what a program's file or folder holds, and copies it to where it is built.

use std::fs;
use std::path::{Path, PathBuf};

use super::java;
use crate::spec::language::Language;
use crate::support::cleanup::Scratch;
use crate::support::error::{Attempt, Result};
use crate::support::files;
use crate::support::text::{listed, quote};

/// The folder of the build that the sources are copied to.
const FOLDER: &str = "source";
/// The most that one program's files may add up to.
const MAX_BYTES: u64 = 256 << 20;

/// Why what was handed in is no program.
pub(super) type Unusable = String;

pub(super) enum Sources {
    Executable(PathBuf),
    Code {
        language: Language,
        files: Vec<PathBuf>,
        main: PathBuf,
    },
}

/// The files of the program at `path`. A link inside a folder could lead to the answers, so none is followed.
pub(crate) fn files_of(path: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    let mut folders = if path.is_dir() {
        vec![path.to_owned()]
    } else {
        return files::open(path).map(|_| vec![path.to_owned()]);
    };
    while let Some(folder) = folders.pop() {
        for entry in files::entries(&folder)?
            .into_iter()
            .filter(|entry| !entry.is_symlink() && !entry.ends_with("__MACOSX"))
        {
            if entry.is_dir() {
                folders.push(entry)
            } else {
                found.extend(entry.is_file().then_some(entry))
            }
        }
    }
    found.sort();
    Ok(found)
}

fn first_line(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    let _ = files::open(path)
        .map(|file| std::io::Read::read_to_end(&mut std::io::Read::take(file, 128), &mut head));
    head.split(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default()
        .to_vec()
}

fn language_of(path: &Path) -> Option<Language> {
    Language::of(path).or_else(|| {
        let line = first_line(path);
        (line.starts_with(b"#!") && memchr::memmem::find(&line, b"python").is_some())
            .then_some(Language::Python)
    })
}

/// By content, since a download or an archive loses the permission.
fn is_executable(path: &Path) -> bool {
    let line = first_line(path);
    [
        &b"#!"[..],
        b"\x7FELF",
        b"\xCF\xFA\xED\xFE",
        b"\xCA\xFE\xBA\xBE",
    ]
    .iter()
    .any(|magic| line.starts_with(magic))
        && !files::has_extension(path, "class")
}

impl Sources {
    /// A spec's own single source, used where it lies so that it can include or import its neighbours.
    pub(super) fn in_place(path: &Path) -> Option<Self> {
        let main = path.canonicalize().ok().filter(|path| path.is_file())?;
        let language = language_of(&main).filter(|&language| language != Language::Java)?;
        Some(Self::Code {
            language,
            files: vec![main.clone()],
            main,
        })
    }

    /// Copies the program at `path` into `build`. The paths returned are relative to `build`.
    pub(super) fn gather(path: &Path, build: &Scratch) -> Result<Result<Self, Unusable>> {
        let originals = files_of(path)?;
        let size = originals
            .iter()
            .map(|file| Ok(file.metadata()?.len()))
            .sum::<std::io::Result<u64>>()
            .trying_to(format_args!("read {}", path.display()))?;
        if size > MAX_BYTES {
            return Ok(Err(format!(
                "its files are larger than the limit of {} MiB",
                MAX_BYTES >> 20
            )));
        }
        let mut copies = Vec::new();
        for original in &originals {
            let inner = original.strip_prefix(path).ok().filter(|_| path.is_dir());
            let mut copy = Path::new(FOLDER)
                .join(inner.unwrap_or(Path::new(original.file_name().unwrap_or_default())));
            let (mut content, language) = (files::read(original)?, language_of(original));
            // Compilers go by the extension, and know only the usual one.
            if let Some(usual) =
                language.and_then(|language| Path::new(language.empty_program().0).extension())
            {
                copy.set_extension(usual);
            }
            if language == Some(Language::Java) {
                let text = files::decode(&content);
                copy = java::required_name(&text)
                    .map_or(copy.clone(), |name| copy.with_file_name(name));
                content = text.into_bytes();
            }
            if copies.contains(&copy) {
                return Ok(Err(format!(
                    "two of its files would both be {}",
                    quote(files::name_of(&copy))
                )));
            }
            build.store(&copy, &content[..])?;
            copies.push(copy);
        }
        Ok(Self::classify(&copies, build.path()))
    }

    fn classify(copies: &[PathBuf], build: &Path) -> Result<Self, Unusable> {
        let mut languages: Vec<Language> = copies
            .iter()
            .filter_map(|copy| Language::of(copy))
            .collect();
        languages.sort();
        languages.dedup();
        let names = |paths: &[&PathBuf]| {
            listed(
                paths.iter().take(8).map(|path| quote(files::name_of(path))),
                "and",
            )
        };
        let language = match languages[..] {
            [only] => only,
            [] => {
                let executables: Vec<&PathBuf> = copies
                    .iter()
                    .filter(|copy| is_executable(&build.join(copy)))
                    .collect();
                return match executables[..] {
                    [only] => Ok(Self::Executable(only.clone())),
                    _ if copies.is_empty() => Err("there is no file in it".to_owned()),
                    _ => Err(format!(
                        "found {}, but no C, C++, Python, Java or Rust source, and not one executable",
                        names(&copies.iter().collect::<Vec<_>>())
                    )),
                };
            }
            _ => {
                return Err(format!(
                    "it has sources in {}",
                    listed(languages.iter().map(|language| language.names().1), "and")
                ));
            }
        };
        let files: Vec<PathBuf> = copies
            .iter()
            .filter(|copy| Language::of(copy).is_some())
            .cloned()
            .collect();
        let main = match language {
            Language::Python | Language::Rust => entry_point(&files, build).ok_or_else(|| {
                format!(
                    "nothing says which of {} to start; name it `{}`",
                    names(&files.iter().collect::<Vec<_>>()),
                    language.empty_program().0
                )
            })?,
            _ => files[0].clone(),
        };
        Ok(Self::Code {
            language,
            files,
            main,
        })
    }
}

/// The only file, or the one named `main`, or the only one that has a main part, or that no other imports.
fn entry_point(sources: &[PathBuf], build: &Path) -> Option<PathBuf> {
    let stem = |path: &Path| {
        path.file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let texts: Vec<String> = sources
        .iter()
        .map(|path| files::decode(&fs::read(build.join(path)).unwrap_or_default()))
        .collect();
    let is_imported = |name: String| {
        texts.iter().any(|text| {
            ["import ", "from ", "mod "]
                .iter()
                .any(|word| text.contains(&format!("{word}{name}")))
        })
    };
    let tests: [&dyn Fn(usize) -> bool; 4] = [
        &|_| true,
        &|file| ["main", "__main__"].contains(&stem(&sources[file]).to_lowercase().as_str()),
        &|file| !is_imported(stem(&sources[file])),
        &|file| texts[file].contains("__main__") || texts[file].contains("fn main"),
    ];
    tests.iter().find_map(|test| {
        match (0..sources.len())
            .filter(|&file| test(file))
            .collect::<Vec<_>>()[..]
        {
            [only] => Some(sources[only].clone()),
            _ => None,
        }
    })
}
