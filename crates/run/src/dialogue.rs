//! Runs a program and an interactor at once, each reading what the other prints.

use std::ffi::OsString;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::Ordering;
use std::time::Duration;
use std::{io, thread};

use engine::spec::Limits;
use support::error::{Attempt, Result};

use super::job::{Ending, Job, Pipes, Run, Streams, Turn};
use super::program::Program;
use super::sys;

/// How much is kept of each end of a long dialogue.
const END_BYTES: usize = 128 << 10;
/// What stands for the middle of a long dialogue.
const GAP: &str = "\n…\n…";
/// How a program is taken to end when nothing that it does matters any more.
const DISMISSED: Ending = Ending::Exit(0);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Interactor,
    Program,
}

/// One of the two programs of a dialogue.
pub(super) struct Speaker<'a> {
    pub program: &'a Program,
    pub arguments: &'a [OsString],
    /// A folder that it may write in, besides its own.
    pub results: Option<&'a Path>,
    pub limits: Limits,
    /// How long it may wait while neither side does anything.
    pub patience: Duration,
}

pub(super) struct Dialogue {
    pub interactor: Run,
    /// The program's run, which is taken to have ended well if the interactor rejected it first.
    pub program: Run,
    /// What both said. `<` starts the interactor's lines, and `>` the program's, as in ICPC.
    pub transcript: Vec<u8>,
}

/// Runs both to their ends. `is_final` says of the interactor's ending whether the program need not go on.
pub(super) fn hold(
    interactor: &Speaker<'_>,
    program: &Speaker<'_>,
    is_final: impl Fn(Ending) -> bool + Sync,
) -> Result<Dialogue> {
    let turns = [Turn::default(), Turn::default()];
    let [interactor_turn, program_turn] = &turns;
    let (interactor_pipes, (from_interactor, to_interactor)) =
        pipes(Side::Interactor, interactor, interactor_turn, program_turn)?;
    let (program_pipes, (from_program, to_program)) =
        pipes(Side::Program, program, program_turn, interactor_turn)?;

    // The relay tells of a side's end only after this is set, so the other's reaction comes later.
    let first_to_end = OnceLock::new();
    let run = |side: Side, speaker: &Speaker<'_>, pipes: Pipes<'_>| {
        let run = speaker.program.run_job(Job {
            arguments: speaker.arguments,
            streams: Streams::Piped(&pipes),
            results: speaker.results,
            ..Job::reading(None, speaker.limits)
        });
        let is_first = first_to_end.set(side).is_ok();
        if is_first
            && side == Side::Interactor
            && run.as_ref().map_or(true, |run| is_final(run.ending))
        {
            let _ = program_turn.cut.set(DISMISSED);
        }
        pipes.turn.is_over.store(true, Ordering::SeqCst);
        run
    };

    let mut transcript = Transcript::default();
    let mut said = [0; 2];
    let overhear = |channel: usize, bytes: &[u8]| {
        let speaker = [interactor, program][channel];
        said[channel] += bytes.len() as u64;
        if said[channel] > speaker.limits.output {
            let _ = turns[channel].cut.set(Ending::OutputLimit);
            return false;
        }
        turns[1 - channel].begin();
        transcript.add([Side::Interactor, Side::Program][channel], bytes);
        true
    };
    let is_over = |channel: usize| turns[channel].is_over.load(Ordering::SeqCst);
    let channels = [(from_interactor, to_program), (from_program, to_interactor)];
    let (relayed, runs) = thread::scope(|scope| {
        let threads = [
            scope.spawn(|| run(Side::Interactor, interactor, interactor_pipes)),
            scope.spawn(|| run(Side::Program, program, program_pipes)),
        ];
        let relayed = sys::relay(channels, overhear, is_over);
        let join = |thread: thread::ScopedJoinHandle<'_, _>| {
            thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        (relayed, threads.map(join))
    });
    relayed.trying_to("connect the program to the interactor")?;
    let [interactor, program] = runs;
    let mut program = program?;
    if let Some(&ending) = program_turn.cut.get() {
        program.ending = ending;
        // It may have had time to complain that its input ended, which is not its fault.
        program.stderr.clear();
    }
    Ok(Dialogue {
        interactor: interactor?,
        program,
        transcript: transcript.text,
    })
}

/// Makes the pipes of one side, and returns its own ends and the relay's.
fn pipes<'a>(
    side: Side,
    speaker: &Speaker<'_>,
    turn: &'a Turn,
    other_turn: &'a Turn,
) -> Result<(Pipes<'a>, (io::PipeReader, io::PipeWriter))> {
    let (input, to_it) = io::pipe().trying_to("make a pipe")?;
    let (from_it, output) = io::pipe().trying_to("make a pipe")?;
    let output = Some(output).into();
    Ok((
        Pipes {
            input,
            output,
            turn,
            other_turn,
            patience: speaker.patience,
            is_interactor: side == Side::Interactor,
        },
        (from_it, to_it),
    ))
}

#[derive(Default)]
struct Transcript {
    text: Vec<u8>,
    /// The side whose last line has not ended.
    open: Option<Side>,
}

impl Transcript {
    fn add(&mut self, side: Side, bytes: &[u8]) {
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.open != Some(side) {
                self.text.extend(self.open.map(|_| b'\n'));
                self.text
                    .push(if side == Side::Interactor { b'<' } else { b'>' });
            }
            self.text.extend(line);
            self.open = (!line.ends_with(b"\n")).then_some(side);
        }
        if self.text.len() > 4 * END_BYTES {
            let middle = END_BYTES..self.text.len() - END_BYTES;
            self.text.splice(middle, GAP.bytes());
        }
    }
}
