//! Running many tests of a program in one process, with no effect on any test's result.
//!
//! A shared run must go as it would in a new process. Three things see to that:
//!
//! - The harness refuses a program that could leave something behind. That one shares nothing.
//! - The process has the limits of one run, so a test that ends in it has broken none. A test that it
//!   dies in, or that ends by a signal, is left to a new process.
//! - The second run of each process and its last are made again in a new one. If they then go
//!   differently, the program has *diverged*, and none of its shared runs is to be trusted.
//!
//! The harness of a function loads the code anew, and is guarded only in Python, and there only against
//! a changed module. So the third of these is all that would notice a file that it keeps between calls.

use std::fmt;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use engine::spec::Io;
use support::cleanup::Scratch;
use support::error::Result;
use support::files;
use support::lang::Lang;
use support::text::shell_word;

use super::{Harness, Reply, Resident, install};
use crate::{Ending, Program, Run, wording};

/// A run with a longer input or output gains little, and would take much of the others' time.
pub(crate) const MAX_SHARED_INPUT: usize = 16 << 10;
const MAX_SHARED_OUTPUT: u64 = 1 << 20;
/// Nor does one that takes longer than this, beyond what its runtime takes.
const ALLOWANCE: Duration = Duration::from_millis(250);
/// How much of the end of standard error is kept.
const ERROR_BYTES: usize = 4 << 10;
/// So many runs are not worth a harness.
const LONE_RUNS: usize = 2;
/// A process that dies before so many runs has cost more than it saved. A program may have so many.
const WORTHWHILE_RUNS: usize = 20;
const MAX_WASTED: usize = 2;

/// What is known of whether one program can share a process.
#[derive(Debug, Default)]
pub(crate) struct Sharing {
    harness: OnceLock<Option<Harness>>,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    runs: usize,
    wasted: usize,
    is_over: bool,
    has_diverged: bool,
}

impl Sharing {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Program {
    /// Runs it on the file `input`, in a process that has had other inputs if it can.
    pub fn run_shared(&self, input: &Path) -> Result<Run> {
        if self.may_share()
            && let Some(head) = files::head(input, MAX_SHARED_INPUT as u64 + 1)
            && let Some(run) = self.try_sharing(&head)?
        {
            let (input, ending) = (shell_word(input), run.ending);
            self.toolchains.context.log(fmt::from_fn(|line| {
                let ending = wording::ending(Lang::En, ending, &self.limits);
                write!(line, "share a process for {input}: {ending}")
            }));
            return Ok(run);
        }
        self.run(Some(input), &[])
    }

    /// Whether its runs may be shared, as far as is known yet.
    pub fn may_share(&self) -> bool {
        let toolchain = self.origin.as_ref().map(|(toolchain, _)| toolchain);
        // A command of the spec's may mean anything, and another user could not read a new file.
        toolchain.is_some_and(|own| !own.language.has_own_commands)
            && !self.launcher.launch().is_demoted
            && self.io == Io::STANDARD
            && !self.sharing.state().is_over
    }

    /// Gives its run on this `input` in a shared process, unless it needs a new one for that.
    pub(crate) fn try_sharing(&self, input: &[u8]) -> Result<Option<Run>> {
        let Some(harness) = self.harness_for(input) else {
            return Ok(None);
        };
        let calls = self
            .caller
            .as_ref()
            .map(|own| own.calls(input).map(|calls| (own, [calls])));
        let calls = calls.transpose()?;
        let request = calls.as_ref().map(|(caller, tests)| caller.request(tests));
        let allowance = ALLOWANCE.min(self.limits.cpu / 2) + self.runtime_time();
        let most_bytes = MAX_SHARED_OUTPUT.min(self.limits.output / 2);

        let mut resident = harness.take()?;
        let request = request.as_deref().unwrap_or(input);
        let Some(reply) = resident.ask(request, "", allowance, most_bytes)? else {
            let mut state = self.sharing.state();
            state.wasted += usize::from(resident.replied < WORTHWHILE_RUNS);
            state.is_over |= state.wasted >= MAX_WASTED;
            drop(state);
            return self.retire(resident).map(|()| None);
        };
        self.sharing.state().is_over |= reply.is_refusal;
        let run = run_of(reply).map(|mut run| {
            if let Some((caller, [calls])) = &calls {
                run = caller.finish(calls, run);
            }
            self.read_last_words(&mut run);
            run
        });
        // Only a new process can tell how much memory is too much.
        let mut run = run.filter(|run| run.ending != Ending::MemoryLimit);
        if let Some(shared) = &run {
            resident.latest = Some((input.to_vec(), shared.clone()));
            if resident.replied == 2 {
                run = self.repeat_latest(&mut resident)?;
            }
        }
        harness.give_back(resident);
        Ok(run)
    }

    fn harness_for(&self, input: &[u8]) -> Option<&Harness> {
        if input.len() > MAX_SHARED_INPUT || !self.may_share() {
            return None;
        }
        let mut state = self.sharing.state();
        state.runs += 1;
        (state.runs > LONE_RUNS).then_some(())?;
        drop(state);
        let make = || {
            Some(Harness::new(
                self,
                install(self)?,
                self.limits,
                self.caller.is_none(),
            ))
        };
        let harness = self.sharing.harness.get_or_init(make);
        self.sharing.state().is_over |= harness.is_none();
        harness.as_ref()
    }

    /// Makes a `resident`'s latest run again in a new process, and gives what came of that.
    fn repeat_latest(&self, resident: &mut Resident) -> Result<Option<Run>> {
        let Some((input, shared)) = resident.latest.take() else {
            return Ok(None);
        };
        let folder = Scratch::new()?;
        let alone = self.run(Some(&folder.store("input", &input[..])?), &[])?;
        if (alone.ending, &alone.stdout) != (shared.ending, &shared.stdout) {
            self.note_divergence();
        }
        Ok(Some(alone))
    }

    fn retire(&self, mut resident: Resident) -> Result<()> {
        // Too much memory may be seen only at the end, and is then no one run's.
        if resident.close()? == Ending::MemoryLimit {
            self.note_divergence();
        }
        self.repeat_latest(&mut resident).map(drop)
    }

    /// Notes that a shared run went otherwise than it does in a new process. None is shared from then on.
    pub fn note_divergence(&self) {
        let mut state = self.sharing.state();
        (state.is_over, state.has_diverged) = (true, true);
    }

    /// Ends its shared processes, and says whether their runs since the last call are not to be trusted.
    pub fn has_diverged(&self) -> Result<bool> {
        if let Some(Some(harness)) = self.sharing.harness.get() {
            while let Some(resident) = harness.take_idle() {
                self.retire(resident)?;
            }
        }
        Ok(std::mem::take(&mut self.sharing.state().has_diverged))
    }
}

/// The run that a `reply` tells of, if that ended by itself.
fn run_of(mut reply: Reply) -> Option<Run> {
    let cut = reply.errors.len().saturating_sub(ERROR_BYTES);
    Some(Run {
        stdout: reply.output,
        stderr: reply.errors.split_off(cut),
        cpu: reply.cpu,
        peak_memory: reply.memory,
        is_shared: true,
        ..Run::ended(Ending::Exit(reply.code?))
    })
}
