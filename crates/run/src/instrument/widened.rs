//! A student's program with `double` for `float`, which shows whether a wrong answer is only rounding.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use engine::spec::Limits;
use engine::spec::languages::{Hook, Language};
use support::cleanup::Scratch;
use support::error::Result;

use crate::sources::scan::tokens;
use crate::sources::{Candidate, CandidateKind, Code, Sources};
use crate::{Builder, LoadedSpec, Program, Run, RunMode, Toolchains};

pub(super) const WIDER_NAMES: [(&str, &str); 8] = [
    ("float", "double"),
    ("Float", "Double"),
    ("nextFloat", "nextDouble"),
    ("hasNextFloat", "hasNextDouble"),
    ("parseFloat", "parseDouble"),
    ("floatValue", "doubleValue"),
    ("strtof", "strtod"),
    ("stof", "stod"),
];
/// The functions of C that have a namesake for `float`, with an `f` at its end.
const MATH_FUNCTIONS: &str = "sqrt cbrt pow hypot exp log log2 log10 sin cos tan asin acos atan \
    atan2 fabs fmod fmin fmax floor ceil trunc round lround llround rint nearbyint";

/// The means to build such a program, which is done when it is first run.
pub struct Widened {
    toolchains: Arc<Toolchains>,
    secrets: Vec<PathBuf>,
    limits: Limits,
    /// Each file's path in the build, and its new content.
    files: Vec<(PathBuf, Vec<u8>)>,
    ways: Vec<Code>,
    program: OnceLock<Result<Option<Program>>>,
}

impl Widened {
    /// Gives `None` for a `candidate` that is not in C, C++ or Java. It may not read the `secrets`.
    pub fn of(
        spec: &LoadedSpec,
        secrets: &[PathBuf],
        sources: &Sources,
        candidate: &Candidate,
    ) -> Option<Self> {
        let CandidateKind::Code(ways) = &candidate.kind else {
            return None;
        };
        let language = &ways[0].language;
        let is_known = matches!(language.hook, Some(Hook::C | Hook::Cpp | Hook::Java));
        is_known.then(|| Self {
            toolchains: spec.toolchains.clone(),
            secrets: secrets.to_vec(),
            limits: spec.manifest().limits,
            files: sources.rewritten(|source| widen(source, language)),
            ways: ways.clone(),
            program: OnceLock::new(),
        })
    }

    /// Runs it on the file `input` in this `mode`, unless it does not build.
    pub fn run(&self, mode: RunMode, input: &Path) -> Result<Option<Run>> {
        let built = self.program.get_or_init(|| self.build());
        let program = built.as_ref().map_err(Clone::clone)?.as_ref();
        program.map(|own| own.run_as(mode, input)).transpose()
    }

    fn build(&self) -> Result<Option<Program>> {
        let folder = Scratch::new()?;
        for (path, content) in &self.files {
            folder.store(path, &content[..])?;
        }
        let builder = Builder::for_students(&self.toolchains, &self.secrets, self.limits);
        Ok(builder.build_code(folder, &self.ways)?.ok())
    }
}

/// Comments stay as they are, and so do all strings but the formats of `scanf`.
fn widen(source: &[u8], language: &Language) -> Vec<u8> {
    // One character for each byte keeps any encoding as it is.
    let source = String::from_iter(source.iter().copied().map(char::from));
    let (mut new, mut copied_to, mut awaits_format) = (String::new(), 0, false);
    for token in tokens(&source, &language.lexicon) {
        let word = token.written;
        let start = word.as_ptr().addr() - source.as_ptr().addr();
        new += &source[copied_to..start];
        copied_to = start + word.len();
        awaits_format = word.contains("scanf") || (awaits_format && ![";", "&"].contains(&word));
        if awaits_format && word.starts_with('"') {
            new += &wider_format(word);
        } else if let Some(digits) = without_suffix(word) {
            // The scanner may have cut a number at its point, or at its exponent's sign.
            let is_tail = [".", "e-", "e+", "E-", "E+"].map(|end| new.ends_with(end));
            new += digits;
            if !is_tail.contains(&true) && !digits.contains(['.', 'e', 'E']) {
                new.push('.');
            }
        } else {
            new += wider_name(word);
        }
    }
    new += &source[copied_to..];
    new.chars().map(|byte| byte as u8).collect()
}

/// The digits of a `word` such as `37.8f`.
fn without_suffix(word: &str) -> Option<&str> {
    let digits = word.strip_suffix(['f', 'F'])?;
    digits.parse().is_ok_and(f64::is_finite).then_some(digits)
}

fn wider_name(word: &str) -> &str {
    let listed = WIDER_NAMES.iter().find(|(name, _)| *name == word);
    let is_math = |stem: &&str| MATH_FUNCTIONS.split(' ').any(|name| name == *stem);
    let function = word.strip_suffix('f').filter(is_math);
    listed.map(|(_, wider)| *wider).or(function).unwrap_or(word)
}

fn wider_format(format: &str) -> String {
    let (mut new, mut is_conversion) = (String::new(), false);
    for character in format.chars() {
        if is_conversion && "efgEFG".contains(character) {
            new.push('l');
        }
        new.push(character);
        is_conversion = match is_conversion {
            true => character.is_ascii_digit(),
            false => character == '%',
        };
    }
    new
}

#[cfg(test)]
mod tests {
    use engine::spec::languages::Languages;

    use super::*;

    #[test]
    fn types_constants_and_reads_are_widened_and_text_is_not() {
        let cases = [
            (
                "a.c",
                "float x; /* float é */ scanf(\"%f %5g %lf%%f\", &x); puts(\"float 1.5f %f\");",
                "double x; /* float é */ scanf(\"%lf %5lg %lf%%f\", &x); puts(\"float 1.5f %f\");",
            ),
            (
                "a.c",
                "#define REAL float\nx = sqrtf(37.8f) + 1e-3F + 2.f + .5f + 0x1f + inff;",
                "#define REAL double\nx = sqrt(37.8) + 1e-3 + 2. + .5 + 0x1f + inff;",
            ),
            (
                "A.java",
                "Float x = Float.parseFloat(s) + in.nextFloat() + 1 / 2f;",
                "Double x = Double.parseDouble(s) + in.nextDouble() + 1 / 2.;",
            ),
        ];
        let languages = Languages::shipped();
        for (name, source, wider) in cases {
            let language = languages.of(Path::new(name)).unwrap();
            let found = widen(source.as_bytes(), language);
            assert_eq!(String::from_utf8(found).unwrap(), wider);
        }
    }
}
