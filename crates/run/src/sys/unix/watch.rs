//! Watches one run against its limits, and says how it ended.
#![deny(unsafe_code)]

use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use engine::spec::Limits;
use libc::{SIGXCPU, SIGXFSZ};

use super::disk::Folder;
use super::outputs::Outputs;
use super::usage::{self, Usage};
use super::{EndedGroup, has_ended};
use crate::job::{Ending, Job, MAX_PROCESSES, MAX_THREADS, Run, wall_limit};

/// How often the process's usage is sampled.
const TICK: Duration = Duration::from_millis(10);
/// One sample in this many is of its whole group, and of its folder.
const TICKS_PER_GROUP_SAMPLE: u32 = 5;
/// How often to ask whether it has ended, when no descriptor is left that would tell.
const SHORT_TICK: Duration = Duration::from_millis(1);
/// However busy the machine, a run gets no more than so many times its wall limit.
const MAX_WALL_FACTOR: u32 = 30;

/// A run that has begun.
pub(in crate::sys) struct Started<'a> {
    /// The process group, whose id is that of its leader.
    pub group: i32,
    /// It becomes readable when the leader has ended. With none, the leader must be our child.
    pub exit_notice: Option<BorrowedFd<'a>>,
    pub outputs: Outputs,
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
    while outputs.stdout_bytes() <= limits.output {
        if !outputs.collect(None, Duration::ZERO).has_data {
            break;
        }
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
    Ok(outputs.into_run(ending, &ended))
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
    let mut last_work = start;
    loop {
        let timeout = if exit_notice.is_none() && outputs.are_closed() {
            SHORT_TICK
        } else {
            TICK
        };
        let activity = outputs.collect(exit_notice, timeout);
        if outputs.stdout_bytes() > limits.output {
            return Some(Ending::OutputLimit);
        }
        if activity.has_ended || (exit_notice.is_none() && has_ended(group)) {
            return None;
        }
        if job.is_cancelled() {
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
        let mut elapsed = start.elapsed();
        let mut in_turn = elapsed;
        if let Some(pipes) = pipes {
            if usage.cpu > cpu_so_far {
                cpu_so_far = usage.cpu;
                last_work = Instant::now();
                pipes.other_turn.begin();
            }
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

fn broken_limit(usage: Usage, elapsed: Duration, limits: &Limits) -> Option<Ending> {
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
