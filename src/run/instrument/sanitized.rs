//! A C or C++ solution, built to stop at undefined behaviour.

use std::ffi::OsString;
use std::path::Path;

use super::only_source;
use crate::run::builder::build_copy;
use crate::run::{OwnProgram, Program};
use crate::spec::Limits;
use crate::spec::language::Language;
use crate::support::cleanup::Scratch;
use crate::support::error::Result;
use crate::support::files;

/// At a fixed address, since older sanitizers fail at random on newer kernels.
const FLAGS: [&str; 6] = [
    "-w",
    "-O0",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-no-pie",
    "-g1",
];
/// A leak does no harm here, and looking for leaks is slow.
const OPTIONS: &str = r#"
#ifdef __cplusplus
extern "C"
#endif
const char *__asan_default_options(void) { return "detect_leaks=0"; }
"#;

pub(crate) struct Sanitized {
    program: Program,
    file_name: String,
}

impl Sanitized {
    /// `None` for another language, or a toolchain with no sanitizers.
    pub(crate) fn build(solution: &OwnProgram, limits: Limits) -> Result<Option<Self>> {
        let Ok(mut code) = only_source(&solution.file.path)? else {
            return Ok(None);
        };
        if !matches!(code.language, Language::C | Language::Cpp) {
            return Ok(None);
        }
        let folder = Scratch::new()?;
        let (name, _) = code.language.empty_program();
        code.files.push(folder.store(name, OPTIONS.as_bytes())?);
        let flags = FLAGS.map(OsString::from);
        let built = build_copy(folder, &code, &flags, &solution.toolchains, limits)?;
        let file_name = files::name_of(&code.main);
        Ok(built.ok().map(|program| Self { program, file_name }))
    }

    /// What the sanitizers say of a run on the file `input`, if they object.
    pub(crate) fn objection(&self, input: &Path) -> Result<Option<String>> {
        let run = self.program.run(Some(input), &[])?;
        let said = String::from_utf8_lossy(&run.stderr);
        let is_summary = |line: &&str| {
            line.contains(": runtime error: ") || line.starts_with("SUMMARY: AddressSanitizer")
        };
        Ok(said.lines().find(is_summary).map(|line| self.tidied(line)))
    }

    /// Without folders and addresses, which differ from run to run.
    fn tidied(&self, line: &str) -> String {
        let line = line.strip_prefix("SUMMARY: ").unwrap_or(line);
        let mut words = Vec::new();
        for word in line.split(' ').filter(|word| !word.contains("0x")) {
            words.push(&word[word.rfind(&self.file_name).unwrap_or(0)..]);
        }
        words.join(" ")
    }
}
