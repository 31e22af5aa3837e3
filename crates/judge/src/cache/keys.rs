//! What an entry of the cache rests on: this build, the spec, and what is installed.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use engine::spec::languages::{Language, Languages};
use run::{LoadedSpec, with_neighbours};
use support::digest::fingerprint;
use support::files;

use crate::submissions;

/// The linker's id of a build lies within so many bytes of the start of its executable.
const HEADER_BYTES: u64 = 16 << 10;
/// The folders under a prefix's `lib` in which packages are installed for a language.
const PACKAGE_FOLDERS: [&str; 2] = ["site-packages", "dist-packages"];

/// A fingerprint of this build, the spec, its own programs and their tools, or `None` if one of them
/// cannot be read.
pub(super) fn fingerprint_of(spec: &LoadedSpec) -> Option<u128> {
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
        parts.extend(
            spec.toolchains
                .tools_for(&file)
                .iter()
                .map(|tool| stamp_of(tool)),
        );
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

/// Changes when the file or folder at `path` is replaced, comes or goes, or gets another entry.
pub(super) fn stamp_of(path: &Path) -> u128 {
    let found = path.metadata().ok();
    fingerprint((path, found.map(|own| (own.len(), own.modified().ok()))))
}

/// Whether the spec has left this row as it is. Any other may let a program read a library of the teacher's.
pub(super) fn is_shipped(language: &Arc<Language>) -> bool {
    Languages::shipped()
        .rows()
        .any(|row| Arc::ptr_eq(row, language))
}

/// The folders in which a teacher may have installed a library of their own for these `tools`.
pub(super) fn installed_packages(tools: &[PathBuf]) -> Vec<PathBuf> {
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
