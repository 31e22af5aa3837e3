//! What judges an output in an exported package: the default checker where that accepts just what
//! the spec does, and else a program.

use std::path::Path;

use super::submissions::as_folder;
use crate::exchange::material::{Material, program_files};
use crate::exchange::scripts::{self, ICPC_CHECKER};
use crate::run::is_scripted;
use crate::spec::language::Language;
use crate::spec::{Comparison, Convention, IcpcFlags, ProgramFile};
use crate::support::bundle::Bundle;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::number::Number;
use crate::support::text::shell_word;

/// problemtools does not see a folder that has only `run`.
pub(super) const NOTHING_TO_BUILD: &str = "#!/bin/sh\nchmod +x run\n";

pub(super) struct Jury {
    /// `None` for the default checker.
    pub program: Option<Bundle>,
    pub arguments: Vec<String>,
}

pub(super) fn of(material: &Material<'_>) -> Result<Jury> {
    let rules = &material.rules;
    let interactor = material.spec.manifest().interactor.as_ref();
    let program = match interactor.or(rules.checker.as_ref()) {
        Some(_) if rules.convention == Convention::Testlib => {
            testlib(interactor, rules.checker.as_ref())?
        }
        Some(program) => as_it_is(&program.path)?,
        None if default_will_do(material) => {
            return Ok(Jury {
                program: None,
                arguments: IcpcFlags::words(rules),
            });
        }
        None => {
            let mut files = Bundle::default();
            files.add_script("build", NOTHING_TO_BUILD);
            files.add_script("run", scripts::standalone(ICPC_CHECKER, rules));
            files
        }
    };
    Ok(Jury {
        program: Some(program),
        arguments: rules.arguments.clone(),
    })
}

fn default_will_do(material: &Material<'_>) -> bool {
    let rules = &material.rules;
    let is_integer = |word: &str| !word.contains(['.', 'e', 'E']) && Number::parse(word).is_some();
    let has_integer = |answer: &[u8]| {
        String::from_utf8_lossy(answer)
            .split_ascii_whitespace()
            .any(is_integer)
    };
    // Its tolerance applies to integers too.
    let would_tolerate_more = rules.has_tolerance()
        && !rules.tolerates_integers
        && material.cases.iter().any(|case| has_integer(&case.answer));
    rules.comparison != Comparison::Lines && !rules.last_digit && !would_tolerate_more
}

fn as_it_is(path: &Path) -> Result<Bundle> {
    let mut files = Bundle::default();
    if path.is_file() && Language::of(path).is_none() {
        files.add_script("run", files::read(path)?);
    } else {
        files = as_folder(path)?;
    }
    if (is_scripted(path) || files.has("run")) && !files.has("build") {
        files.add_script("build", NOTHING_TO_BUILD);
    }
    Ok(files)
}

/// Scripts that call testlib's programs in its way, and answer in ICPC's.
fn testlib(interactor: Option<&ProgramFile>, checker: Option<&ProgramFile>) -> Result<Bundle> {
    let mut files = Bundle::default();
    let mut build = "#!/bin/sh\nset -e\nchmod +x run\n".to_owned();
    let mut run = r#"#!/bin/sh
here=$(dirname "$0")
input=$1 answer=$2 feedback=$3
shift 3
output=$feedback/output.txt
stop_unless_accepted() {
    case $1 in 0) return ;; 1 | 2 | 8) exit 43 ;; *) exit 1 ;; esac
}
"#
    .to_owned();
    if interactor.is_none() {
        run += "cat > \"$output\"\n";
    }
    for (role, program) in [("interactor", interactor), ("checker", checker)] {
        let Some(program) = program else { continue };
        for (name, original) in program_files(&program.path)? {
            files.add_copy(name, &original)?;
        }
        let source = shell_word(Path::new(&files::name_of(&program.path)));
        let (compiler, command) = match Language::of(&program.path) {
            Some(Language::C) => (Some("cc"), format!("\"$here/{role}.bin\"")),
            Some(Language::Cpp) => (Some("c++"), format!("\"$here/{role}.bin\"")),
            Some(Language::Python) => (None, format!("python3 \"$here\"/{source}")),
            _ => {
                let message = format!(
                    "for a package, {} must be one file of C, C++ or Python, since it uses testlib",
                    program.title
                );
                return Err(Error::usage(Diagnostic::error(message)));
            }
        };
        if let Some(compiler) = compiler {
            build += &format!("{compiler} -O2 -o {role}.bin {source} -lm\n");
        }
        run += &format!(
            "{command} \"$input\" \"$output\" \"$answer\" \"$@\" 2> \"$feedback/judgemessage.txt\"\nstop_unless_accepted $?\n"
        );
    }
    files.add_script("build", build);
    files.add_script("run", run + "exit 42\n");
    Ok(files)
}
