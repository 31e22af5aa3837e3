//! Makes clang and libc++, which a Mac calls `gcc` and `g++`, take what GNU's tools take.

use std::ffi::OsString;

use engine::spec::language::Language;
use support::cleanup::Scratch;
use support::error::Result;

use super::toolchain::Toolchains;

/// Since version 16, clang refuses these habits of old C, and `-fpermissive` does not move it.
const OLD_C: [&str; 5] = [
    "-Wno-error=implicit-int",
    "-Wno-error=implicit-function-declaration",
    "-Wno-error=int-conversion",
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=return-type",
];

/// Gives further flags for the compiler of `language`, and puts what they need in the `build`.
pub(super) fn flags(
    toolchains: &Toolchains,
    language: Language,
    build: &Scratch,
) -> Result<Vec<OsString>> {
    let compiler = toolchains.commands(language).compile.first();
    Ok(match language {
        // A spec with its own command may mean to be strict.
        Language::C if toolchains.has_default_commands(language) => OLD_C.map(Into::into).to_vec(),
        Language::Cpp if compiler.is_some_and(|name| name.contains("++")) => {
            build.store("include/bits/stdc++.h", &include_bytes!("stdc++.h")[..])?;
            vec!["-idirafter".into(), build.path().join("include").into()]
        }
        _ => Vec::new(),
    })
}
