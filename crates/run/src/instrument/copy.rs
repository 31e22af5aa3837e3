//! Builds a solution's copy, with probes or with other arithmetics, in each language.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

use engine::spec::Limits;
use engine::spec::interface::Family;
use engine::spec::languages::Hook;
use index_vec::IndexVec;
use support::cleanup::Scratch;
use support::error::Result;
use support::files;

use super::rewrite::{self, Rewritten};
use super::{HARMLESS, Probe, ProbeId, reals};
use crate::harness::{harness_in_c, install};
use crate::program::Invocation;
use crate::sources::{Code, driver, java};
use crate::{BuildFailure, Builder, OwnProgram, Program, calls};

/// How often a build is tried again, without the lines or the flags that the compiler refused.
const BUILD_TRIES: usize = 5;
const FLAGS: [&str; 3] = ["-w", "-Wno-narrowing", "-O1"];
/// What not every toolchain has. A static program forks faster, and with its variables set to zero
/// a mutant does the same in each run.
const OPTIONAL_FLAGS: [&str; 5] = [
    "-static",
    "-fsanitize=undefined",
    HARMLESS,
    "-fsanitize-undefined-trap-on-error",
    "-ftrivial-auto-var-init=zero",
];
/// This counts the steps inside templates such as `std::sort`, which have no probes.
const COUNTING_FLAG: &str = "-fsanitize-coverage=trace-pc";
/// With this, the harness can count the steps of `memset`, and give `main` a command line.
const LINUX_FLAG: &str = "-Wl,--wrap=memset,--wrap=main";

/// What a copy is made for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CopyKind {
    Probes,
    Arithmetics,
}

/// A copy that has been built, and the command that starts its harness.
pub(super) struct BuiltCopy {
    pub program: Program,
    pub harness: Invocation,
    pub probes: IndexVec<ProbeId, Probe>,
}

/// The making of one copy of the `code` of a `solution`.
pub(super) struct Copier<'a> {
    pub kind: CopyKind,
    pub solution: &'a OwnProgram,
    pub code: &'a Code,
    pub family: Family,
    pub limits: Limits,
}

impl Copier<'_> {
    /// Gives `None` if no copy could be built.
    pub(super) fn build(&self) -> Result<Option<BuiltCopy>> {
        if self.family == Family::Python {
            return self.in_python();
        }
        let (mut source, mut name) = (files::read(&self.code.main)?, self.name());
        if self.family == Family::Java {
            let mut text = files::read_source(&self.code.main)?.text;
            if self.solution.is_function {
                text = java::as_callable(&text);
            }
            name = java::required_name(&text).unwrap_or(name);
            source = text.into_bytes();
        }
        let mut excluded = BTreeSet::new();
        let mut has_options = matches!(self.family, Family::C | Family::Cpp);
        for _ in 0..BUILD_TRIES {
            let Some(Rewritten { source, probes }) = self.rewritten(&source, &excluded) else {
                break;
            };
            let folder = Scratch::new()?;
            let mut copy = Code::single(&self.code.language, folder.store(&name, &source[..])?);
            let Some(flags) = self.add_runtime(&mut copy, &folder, has_options)? else {
                break;
            };
            let builder = Builder {
                flags: &flags,
                ..self.solution.builder(self.limits)
            };
            let known = excluded.len();
            match builder.build_code(folder, &[copy])? {
                Ok(program) => return Ok(self.with_harness(program, probes)),
                Err(BuildFailure::Rejected { said }) => excluded.extend(lines_named(&said, &name)),
                Err(_) => break,
            }
            if excluded.len() == known && !std::mem::take(&mut has_options) {
                break;
            }
        }
        Ok(None)
    }

    fn name(&self) -> String {
        match self.family {
            Family::C | Family::Cpp => self.code.language.file_name("main"),
            _ => files::name_of(&self.code.main),
        }
    }

    /// Nothing is changed on the `excluded` lines.
    fn rewritten(&self, source: &[u8], excluded: &BTreeSet<usize>) -> Option<Rewritten> {
        if self.kind == CopyKind::Probes {
            return rewrite::rewrite(source, self.family, excluded);
        }
        let hook = self.code.language.hook?;
        let mut source = reals::rewrite(source, hook, excluded)?;
        if hook == Hook::Java {
            // In the same file, it is in the solution's package.
            source.extend([b"\n", &include_bytes!("reals.java")[..]].concat());
        }
        let probes = IndexVec::new();
        Some(Rewritten { source, probes })
    }

    /// Adds what the new code calls to a `copy` in this `folder`, and gives the flags to build it with.
    fn add_runtime(
        &self,
        copy: &mut Code,
        folder: &Scratch,
        has_options: bool,
    ) -> Result<Option<Vec<OsString>>> {
        let store = |name: &str, text: &str| folder.store(name, text.as_bytes());
        match (self.family, self.kind) {
            (Family::C | Family::Cpp, _) => {}
            (Family::Java, CopyKind::Probes) => {
                copy.files
                    .push(store("Probes.java", include_str!("Probes.java"))?);
                return Ok(Some(vec!["-XDstringConcat=inline".into()]));
            }
            (Family::JavaScript, _) => {
                return store("probes.cjs", include_str!("probes.js")).map(|_| Some(Vec::new()));
            }
            _ => return Ok(Some(Vec::new())),
        }

        let (language, builder) = (&self.code.language, self.solution.builder(self.limits));
        let harness = harness_in_c(include_str!("probes.c"));
        let Some(harness) = builder.object(language, "probes", &harness)? else {
            return Ok(None);
        };
        copy.flags
            .push(folder.store("probes.o", &harness[..])?.into());
        let mut header = store("probes.h", include_str!("probes.h"))?;
        let mut flags = FLAGS.to_vec();
        if self.kind == CopyKind::Arithmetics {
            header = store("reals.h", include_str!("reals.h"))?;
            copy.files.push(store(
                &language.file_name("reals"),
                include_str!("reals.c"),
            )?);
        } else if has_options && self.family == Family::Cpp {
            flags.push(COUNTING_FLAG);
        }
        flags.extend(OPTIONAL_FLAGS.iter().filter(|_| has_options));
        if cfg!(target_os = "linux") {
            flags.push(LINUX_FLAG);
        }
        let mut flags = Vec::from_iter(flags.into_iter().map(OsString::from));
        flags.extend(["-include".into(), header.into()]);
        flags.extend(["-iquote".into(), self.code.main.with_file_name("").into()]);
        Ok(Some(flags))
    }

    fn with_harness(
        &self,
        program: Program,
        probes: IndexVec<ProbeId, Probe>,
    ) -> Option<BuiltCopy> {
        let mut harness = match self.family {
            Family::C | Family::Cpp => program.invocation.clone(),
            _ => install(&program)?,
        };
        if self.family == Family::JavaScript {
            harness
                .command
                .push(program.build.path().join("probes.cjs").into());
        }
        Some(BuiltCopy {
            program,
            harness,
            probes,
        })
    }

    /// Python rewrites the solution itself, as it starts.
    fn in_python(&self) -> Result<Option<BuiltCopy>> {
        let (solution, folder) = (self.solution, Scratch::new()?);
        let store = |name: &str, text: &str| folder.store(name, text.as_bytes());
        store("harness.py", include_str!("../harness/harness.py"))?;
        let mut main = store("probes.py", include_str!("probes.py"))?;
        if self.kind == CopyKind::Arithmetics {
            main = store("reals.py", include_str!("reals.py"))?;
        }
        driver::store_loader(&folder, Path::new(""))?;
        let caller = solution.builder(self.limits).caller(&self.code.language);
        let driver = match &caller {
            Some(_) => Some(calls::store_for_probes(&folder)?),
            None => solution.driver.clone(),
        };
        // The harness calls any driver itself.
        let builder = Builder {
            is_function: false,
            ..solution.builder(self.limits)
        };
        let code = Code::single(&self.code.language, main);
        let Ok(mut program) = builder.build_code(folder, &[code])? else {
            return Ok(None);
        };
        let mut arguments = vec![OsString::from(&self.code.main)];
        if let Some(driver) = driver {
            let driver = std::path::absolute(driver).unwrap_or_default();
            arguments.extend([driver.into(), solution.toolchains.solution_stem().into()]);
        }
        let probes: Option<Vec<Probe>> = match self.kind {
            CopyKind::Probes => {
                let listing = program.run(None, &[&arguments[..], &["--list".into()]].concat())?;
                serde_json::from_slice(&listing.stdout).ok()
            }
            CopyKind::Arithmetics => Some(Vec::new()),
        };
        let mut harness = program.invocation.clone();
        harness.command.extend(arguments);
        program.caller = caller;
        Ok(probes.map(|probes| BuiltCopy {
            program,
            harness,
            probes: probes.into(),
        }))
    }
}

/// The lines of `file` that a compiler's messages point at.
fn lines_named(said: &[u8], file: &str) -> Vec<usize> {
    let said = String::from_utf8_lossy(said);
    let line_of = |message: &str| {
        let place = message.strip_prefix(file)?.strip_prefix(':')?;
        place.split(':').next()?.parse().ok()
    };
    said.lines().filter_map(line_of).collect()
}
