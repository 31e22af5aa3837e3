//! Finds out whether the answer of a C or C++ program rests on luck.
//!
//! A variable with no value, a new block of the heap, and the memory past the end of an array hold
//! whatever happens to be there. A [`Filled`] build chooses what that is: zeros in one run, and
//! bytes of 0x7f in another. If the two runs answer alike, whatever undefined behaviour there was is
//! harmless. If they do not, the answer rests on that memory.
//!
//! A write out of bounds lands in a gap that AddressSanitizer has left, and is lost. So it counts
//! only if the program reads it back and the answer changes.
//!
//! A right program must pay little for this. `unset` spares most simple programs the build, and the
//! harness tries a whole batch of inputs in one process. Only a program that it catches is run
//! with both fills on every test.

mod unset;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine::spec::Limits;
use engine::spec::languages::{Hook, Language};
use serde::{Deserialize, Serialize};
use support::cleanup::Scratch;
use support::error::Result;
use support::files;

use self::unset::Risks;
use crate::sources::{Candidate, CandidateKind, Sources};
use crate::{Builder, Ending, OwnCode, Program, SourceLine, io, sys};

const FILLS: [u8; 2] = [0, 0x7f];
const FLAGS: [&str; 3] = ["-w", "-O0", "-fsanitize-coverage=trace-pc"];
const MEMORY_FLAGS: [&str; 3] = [
    "-fsanitize=address",
    "-fsanitize-recover=address",
    "-fno-sanitize-address-use-after-scope",
];
const WRAPPED: [&str; 5] = ["main", "malloc", "realloc", "_Znwm", "_Znam"];
const ACCESS_SIZES: [&str; 6] = ["1", "2", "4", "8", "16", "_n"];
/// An array with no values shows on most inputs, so one in this many is enough to look for that.
const ARRAY_STRIDE: usize = 4;
/// A longer source is no beginner's, and is not looked at.
const MAX_SOURCE_BYTES: usize = 256 << 10;

/// The memory on which an answer rests.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Luck {
    /// A variable that has no value, with the line that declares it.
    Variable {
        name: String,
        line: SourceLine,
    },
    /// A block from `malloc` or `new` that has no value.
    Heap,
    OutOfBounds,
}

/// A student's program, built so that we choose what it finds in such memory.
pub struct Filled<'a> {
    builder: Builder<'a>,
    language: Arc<Language>,
    program: Program,
    executable: PathBuf,
    /// What each of the harness's sources is, in order.
    sources: Vec<Luck>,
    /// Whether a variable that is no array may be read before it is set.
    has_doubtful_scalar: bool,
}

impl<'a> Filled<'a> {
    /// Gives `None` if the `candidate` cannot be lucky, or if this toolchain cannot build it so.
    pub fn of(
        builder: Builder<'a>,
        sources: &Sources,
        candidate: &Candidate,
        code: &OwnCode,
    ) -> Result<Option<Self>> {
        let CandidateKind::Code(ways) = &candidate.kind else {
            return Ok(None);
        };
        let language = &ways[0].language;
        let Some(hook @ (Hook::C | Hook::Cpp)) = language.hook else {
            return Ok(None);
        };
        let folder = Scratch::new()?;
        sources.write(&folder)?;
        let mut paths = Vec::from_iter(ways.iter().flat_map(|way| &way.files));
        paths.sort();
        paths.dedup();
        let (mut found, mut uses_memory, mut has_doubtful_scalar) = (Vec::new(), false, false);
        for path in paths {
            let source = files::read(&folder.path().join(path))?;
            let is_short = source.len() <= MAX_SOURCE_BYTES;
            let Some(risks) = is_short.then(|| Risks::of(&source, hook)).flatten() else {
                continue;
            };
            folder.store(path, &risks.filled(&source, hook, found.len() + 1)[..])?;
            uses_memory |= risks.uses_memory;
            for variable in risks.variables {
                has_doubtful_scalar |= !variable.is_array;
                let (name, line) = (variable.name, code.line_of(path, variable.line));
                found.push(Luck::Variable { name, line });
            }
        }
        if found.is_empty() && !uses_memory {
            return Ok(None);
        }
        found.extend([Luck::Heap, Luck::OutOfBounds]);

        let harness = io::with_harness_part(include_str!("harness.c"));
        let Some(harness) = builder.object(language, "luck", &harness)? else {
            return Ok(None);
        };
        let harness = folder.store("harness.o", &harness[..])?;
        let mut ways = ways.clone();
        for way in &mut ways {
            // Older sanitizers fail at random on newer kernels, unless the address is fixed.
            let linking = [harness.clone().into(), wrapping(), "-no-pie".into()];
            way.flags.extend(linking);
        }
        let memory_flags = MEMORY_FLAGS.iter().filter(|_| uses_memory);
        let flags = Vec::from_iter(FLAGS.iter().chain(memory_flags).map(OsString::from));
        let builder = builder.with_room_for_sanitizers();
        let batching = Builder {
            flags: &flags,
            limits: Limits {
                cpu: builder.limits.cpu * 3,
                ..builder.limits
            },
            ..builder
        };
        let executable = folder.path().join("program");
        let built = batching.build_code(folder, &ways)?;
        Ok(built.ok().map(|program| Self {
            builder,
            language: language.clone(),
            program,
            executable,
            sources: found,
            has_doubtful_scalar,
        }))
    }

    /// What the answer rests on, for the first of these `inputs` on which it rests on anything.
    pub fn first_luck(&self, inputs: &[&Path]) -> Result<Option<Luck>> {
        let mut batch = Vec::new();
        for (position, input) in inputs.iter().enumerate() {
            let mut input = io::for_harness(&self.program.io, &files::read(input)?)?;
            if let Some(caller) = &self.program.caller {
                input = caller.request(&[caller.calls(&input)?]);
            }
            let needs_both_fills = self.has_doubtful_scalar || position % ARRAY_STRIDE == 0;
            batch.extend((input.len() as u32).to_ne_bytes());
            batch.extend(u32::from(needs_both_fills).to_ne_bytes());
            batch.extend(input);
        }
        let variables = (self.sources.len() - 2).to_string();
        let limits = self.program.limits();
        let [input_name, answer_name] = io::harness_names(&self.program.io);
        let arguments = [&variables, input_name, answer_name].map(OsString::from);
        let run = self.program.run_on(&batch, &arguments, limits)?;
        let number: Option<usize> = String::from_utf8_lossy(&run.stdout).parse().ok();
        Ok(number.and_then(|number| self.sources.get(number.checked_sub(1)?).cloned()))
    }

    /// The program as it runs with each fill.
    pub fn twins(&self) -> Result<[Program; 2]> {
        let [one, other] = FILLS.map(|fill| {
            let variable = ("GABARITO_FILL".to_owned(), fill.to_string().into());
            self.builder
                .copy_with(&self.language, &self.executable, variable)
        });
        Ok([one?, other?])
    }

    /// Whether a twin's `ending` means that it took too many steps, or upset the sanitizer. Such a
    /// run says nothing of the program.
    pub fn has_given_up(ending: Ending) -> bool {
        matches!(ending, Ending::Signal(number) if sys::signal_name(number) == Some("SIGUSR2"))
    }
}

/// The linker's flag that sends these calls to the harness.
fn wrapping() -> OsString {
    let reports =
        |size| ["load", "store"].map(|kind| format!("__asan_report_{kind}{size}_noabort"));
    let mut names = WRAPPED.map(str::to_owned).to_vec();
    names.extend(ACCESS_SIZES.into_iter().flat_map(reports));
    format!("-Wl,--wrap={}", names.join(",--wrap=")).into()
}
