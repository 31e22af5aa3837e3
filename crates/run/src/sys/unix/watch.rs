//! Watches one run against its limits, collects what it prints, and says how it ended.
#![deny(unsafe_code)]

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use engine::spec::Limits;
use libc::{SIGXCPU, SIGXFSZ};

use super::disk::Folder;
use super::typist::Typist;
use super::usage::{self, GroupUsage};
use super::{EndedGroup, has_ended, is_waiting, readable, run_files};
use crate::job::{Ending, Job, MAX_PROCESSES, MAX_THREADS, Run, Streams, WALL_FACTOR, wall_limit};

/// How often the process's usage is sampled.
const TICK: Duration = Duration::from_millis(10);
/// One sample in this many is of its whole group, and of its folder.
const TICKS_PER_GROUP_SAMPLE: u32 = 5;
/// How often to ask whether it has ended, when no descriptor is left that would tell.
const SHORT_TICK: Duration = Duration::from_millis(1);
/// However busy the machine, a run gets no more than so many times its wall limit.
const MAX_WALL_FACTOR: u32 = 30;
/// How much of each end of standard error is kept.
const STDERR_BYTES: usize = 2048;

/// A run that has begun.
pub(in crate::sys) struct Started<'a> {
    /// The process group, whose id is that of its leader.
    pub group: i32,
    /// It becomes readable when the leader has ended. With none, the leader must be our child.
    pub exit_notice: Option<BorrowedFd<'a>>,
    pub outputs: OutputPipes<'a>,
    pub folder: Folder<'a>,
}

/// Watches a run until it stops or breaks a limit, and then has `end` remove its processes.
pub(in crate::sys) fn supervise(
    mut started: Started<'_>,
    job: &Job<'_>,
    end: impl FnOnce() -> io::Result<EndedGroup>,
) -> io::Result<Run> {
    let limits = &job.limits;
    let broken_limit = watch(&mut started, job);
    let is_asleep = broken_limit == Some(Ending::WallLimit)
        && job.pipes().is_none()
        && is_waiting(started.group);
    let ended = end()?;
    if job.is_cancelled() {
        return Err(io::ErrorKind::Interrupted.into());
    }
    let Started {
        mut outputs,
        mut folder,
        ..
    } = started;
    // The pipes may still hold its last words.
    outputs.drain(limits);
    if let Some(typist) = &mut outputs.typist {
        typist.settle_offer();
    }
    let ending = match broken_limit.or_else(|| folder.broken_limit(limits, 0)) {
        Some(limit) => limit,
        None if outputs.stdout_bytes() > limits.output => Ending::OutputLimit,
        None => own_ending(&ended, limits)?,
    };
    let has_failed_by_itself = matches!(ending, Ending::Exit(1..) | Ending::Signal(_));
    if has_failed_by_itself && folder.was_disk_full() {
        return Err(io::ErrorKind::StorageFull.into());
    }
    let mut run = Run {
        is_asleep,
        ..outputs.into_run(ending, &ended)
    };
    run_files::collect(folder.path, job, &mut run)?;
    Ok(run)
}

/// Collects output until the process ends, or says which limit it broke first.
fn watch(started: &mut Started<'_>, job: &Job<'_>) -> Option<Ending> {
    let (limits, pipes) = (&job.limits, job.pipes());
    let &mut Started {
        group,
        exit_notice,
        ref mut outputs,
        ref mut folder,
    } = started;
    let start = Instant::now();
    let mut next_sample = TICK;
    let mut samples = 0;
    let mut cpu_so_far = Duration::ZERO;
    let (mut last_work, mut last_look) = (start, start);
    loop {
        let timeout = match &outputs.typist {
            Some(typist) => typist.pause,
            None if exit_notice.is_none() && outputs.are_closed() => SHORT_TICK,
            None => TICK,
        };
        let activity = outputs.collect(exit_notice, timeout);
        if outputs.stdout_bytes() > limits.output {
            return Some(Ending::OutputLimit);
        }
        if activity.has_ended || (exit_notice.is_none() && has_ended(group)) {
            return None;
        }
        if job.is_cancelled() || !outputs.type_input(group, limits) {
            return None;
        }
        if let Some(&ending) = pipes.and_then(|pipes| pipes.turn.cut.get()) {
            return Some(ending);
        }
        if start.elapsed() < next_sample {
            continue;
        }

        next_sample = start.elapsed() + TICK;
        samples += 1;
        let usage = if samples % TICKS_PER_GROUP_SAMPLE == 0 {
            let usage = usage::of_group(group, folder.path, limits.output);
            if let Some(limit) = folder.broken_limit(limits, usage.nameless_bytes) {
                return Some(limit);
            }
            usage
        } else {
            usage::of_leader(group)
        };
        if let Streams::Served(service) = job.streams {
            let sitting = service.desk.note(usage.cpu, usage.memory);
            let (waited, patience) = (sitting.start.elapsed(), WALL_FACTOR * sitting.allowance);
            if sitting.cpu() > sitting.allowance {
                return Some(Ending::CpuLimit);
            }
            if sitting.is_closed {
                return None;
            }
            if waited > patience && waited > patience + usage::time_without_core(group) {
                return Some(Ending::WallLimit);
            }
            match broken_limit(usage, Duration::ZERO, limits) {
                None => continue,
                limit => return limit,
            }
        }
        let mut elapsed = start.elapsed();
        let mut in_turn = elapsed;
        if let Some(pipes) = pipes {
            if usage.cpu > cpu_so_far {
                cpu_so_far = usage.cpu;
                last_work = Instant::now();
                pipes.other_turn.begin();
            }
            if pipes.is_interactor && samples % TICKS_PER_GROUP_SAMPLE == 0 {
                if !usage::may_be_reading(group) {
                    pipes.other_turn.excuse(last_look.elapsed());
                }
                last_look = Instant::now();
            }
            elapsed = elapsed.saturating_sub(pipes.turn.excused());
            in_turn = pipes.turn.start().unwrap_or(start).elapsed();
            let idle = in_turn.min(last_work.elapsed());
            if idle > pipes.patience && elapsed > pipes.patience + usage::time_without_core(group) {
                return Some(Ending::WallLimit);
            }
        }
        if elapsed > wall_limit(limits) && elapsed < wall_limit(limits) * MAX_WALL_FACTOR {
            elapsed = elapsed
                .saturating_sub(usage::time_without_core(group))
                .min(in_turn);
        }
        if let Some(limit) = broken_limit(usage, elapsed, limits) {
            return Some(limit);
        }
    }
}

fn broken_limit(usage: GroupUsage, elapsed: Duration, limits: &Limits) -> Option<Ending> {
    if usage.processes > MAX_PROCESSES {
        Some(Ending::ProcessLimit)
    } else if usage.threads > MAX_THREADS {
        Some(Ending::ThreadLimit)
    } else if usage.memory > limits.memory {
        Some(Ending::MemoryLimit)
    } else if usage.cpu > limits.cpu {
        Some(Ending::CpuLimit)
    } else if elapsed > wall_limit(limits) {
        Some(Ending::WallLimit)
    } else {
        None
    }
}

/// How a process that stopped by itself ended. It may have broken a limit since the last sample.
fn own_ending(ended: &EndedGroup, limits: &Limits) -> io::Result<Ending> {
    let Some(status) = ended.status.map(ExitStatus::from_raw) else {
        return Err(io::Error::other("its exit status was lost"));
    };
    if ended.peak_memory > limits.memory {
        return Ok(Ending::MemoryLimit);
    }
    if ended.cpu > limits.cpu {
        return Ok(Ending::CpuLimit);
    }
    Ok(match status.signal() {
        Some(SIGXCPU) => Ending::CpuLimit,
        Some(SIGXFSZ) => Ending::OutputLimit,
        Some(signal) => Ending::Signal(signal),
        None => Ending::Exit(status.code().unwrap_or(-1)),
    })
}

/// A child's standard output and standard error, which are read as they come so that it never blocks.
pub(crate) struct OutputPipes<'a> {
    stdout: Stream,
    stderr: Stream,
    is_stderr_cut: bool,
    typist: Option<Typist<'a>>,
}

/// What happened during one wait.
struct Activity {
    has_data: bool,
    has_ended: bool,
}

impl<'a> OutputPipes<'a> {
    /// Makes the pipes, and gives the three standard streams of the child with them.
    pub(crate) fn connect(streams: Streams<'a>) -> io::Result<(Self, [OwnedFd; 3])> {
        let mut typist = None;
        let (stdin, stdout, stdout_end) = match streams {
            Streams::Kept(input) => {
                let input = File::open(input.unwrap_or(Path::new("/dev/null")))?;
                let (stdout, end) = io::pipe()?;
                (input.into(), Some(stdout.into()), end.into())
            }
            Streams::Piped(pipes) => {
                let end = pipes.output.take().ok_or(io::ErrorKind::BrokenPipe)?;
                (pipes.input.try_clone()?.into(), None, end.into())
            }
            Streams::Served(service) => {
                let end = service.output.take().ok_or(io::ErrorKind::BrokenPipe)?;
                (service.input.try_clone()?.into(), None, end.into())
            }
            Streams::Typed(typing) => {
                let (own, [stdin, end, stdout]) = Typist::new(typing)?;
                typist = Some(own);
                (stdin, Some(stdout), end)
            }
        };
        let (stderr, stderr_end) = io::pipe()?;
        let outputs = Self {
            stdout: Stream::new(stdout),
            stderr: Stream::new(Some(stderr.into())),
            is_stderr_cut: false,
            typist,
        };
        Ok((outputs, [stdin, stdout_end, stderr_end.into()]))
    }

    fn stdout_bytes(&self) -> u64 {
        self.stdout.bytes.len() as u64
    }

    fn are_closed(&self) -> bool {
        self.stdout.pipe.is_none() && self.stderr.pipe.is_none()
    }

    /// Takes what either pipe has, waiting up to `timeout` for something to happen.
    fn collect(&mut self, exit_notice: Option<BorrowedFd<'_>>, timeout: Duration) -> Activity {
        let sources = [
            self.stdout.descriptor(),
            self.stderr.descriptor(),
            exit_notice,
        ];
        let [has_stdout, has_stderr, has_ended] = readable(sources, timeout);
        if has_stdout {
            self.stdout.read_some();
        }
        if has_stderr {
            self.stderr.read_some();
            self.cut_middle_of_stderr();
        }
        Activity {
            has_data: has_stdout || has_stderr,
            has_ended,
        }
    }

    /// Takes all that the pipes hold now.
    fn drain(&mut self, limits: &Limits) {
        while self.stdout_bytes() <= limits.output && self.collect(None, Duration::ZERO).has_data {}
    }

    /// Has any typist serve the `group` if it waits, and says whether the run is to go on.
    fn type_input(&mut self, group: i32, limits: &Limits) -> bool {
        let Some(mut typist) = self.typist.take() else {
            return true;
        };
        // One thread may wake another while they are being looked at.
        let goes_on = if is_waiting(group) && is_waiting(group) {
            self.drain(limits);
            typist.serve(self.stdout.bytes.len())
        } else {
            typist.be_patient();
            true
        };
        self.typist = Some(typist);
        goes_on
    }

    fn cut_middle_of_stderr(&mut self) {
        let length = self.stderr.bytes.len();
        if length > 2 * STDERR_BYTES {
            self.stderr.bytes.drain(STDERR_BYTES..length - STDERR_BYTES);
            self.is_stderr_cut = true;
        }
    }

    fn into_run(self, ending: Ending, ended: &EndedGroup) -> Run {
        let mut stderr = self.stderr.bytes;
        if self.is_stderr_cut {
            stderr.splice(STDERR_BYTES..STDERR_BYTES, "\n…\n".bytes());
        }
        Run {
            stdout: self.stdout.bytes,
            stderr,
            cpu: ended.cpu,
            peak_memory: ended.peak_memory,
            ..Run::ended(ending)
        }
    }
}

struct Stream {
    /// The pipe, until it is closed.
    pipe: Option<File>,
    bytes: Vec<u8>,
}

impl Stream {
    fn new(pipe: Option<OwnedFd>) -> Self {
        Self {
            pipe: pipe.map(File::from),
            bytes: Vec::new(),
        }
    }

    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.pipe.as_ref().map(AsFd::as_fd)
    }

    fn read_some(&mut self) {
        let Some(pipe) = &mut self.pipe else {
            return;
        };
        let mut buffer = [0; 16 << 10];
        match pipe.read(&mut buffer) {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => self.pipe = None,
            Ok(count) => self.bytes.extend(&buffer[..count]),
        }
    }
}
