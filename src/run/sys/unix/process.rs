//! Starts one process, watches it against its limits, and leaves nothing of it behind.
#![deny(unsafe_code)]

use std::fs::{self, File, Permissions};
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;
pub(crate) use signal_hook::low_level::signal_name;

use super::outputs::Outputs;
use super::usage::{self, Usage};
use super::{EndedGroup, end_group, has_ended, is_ignored, isolate};
use crate::run::job::{Ending, Job, MAX_PROCESSES, Pipes, Run, SYSTEM_PATH, Streams, wall_limit};
use crate::run::sys::os::{self, Confinement};
use crate::spec::Limits;
use crate::support::cleanup::{self, Leftover, Tracked};
use crate::support::interrupt;

/// How often the process's usage is sampled.
const TICK: Duration = Duration::from_millis(10);
/// One sample in this many is of its whole group.
const TICKS_PER_GROUP_SAMPLE: u32 = 5;
/// How often to ask whether it has ended, when no descriptor is left that would tell.
const SHORT_TICK: Duration = Duration::from_millis(1);
/// However busy the machine, a run gets no more than so many times its wall limit.
const MAX_WALL_FACTOR: u32 = 30;

/// From now on, Ctrl-C and its kin remove every process and temporary file before they end this
/// process.
pub(crate) fn clean_up_on_signals() {
    os::adopt_orphans();
    let mut heeded = vec![SIGINT, SIGTERM, SIGQUIT];
    // Under `nohup`, a hang-up is meant to go unheard.
    if !is_ignored(SIGHUP) {
        heeded.push(SIGHUP);
    }
    let Ok(mut signals) = Signals::new(heeded) else {
        return;
    };
    thread::spawn(move || {
        for signal in &mut signals {
            if !interrupt::hold(signal) {
                end_by(signal);
            }
        }
    });
}

/// Ends this process by any signal that was held back.
pub(crate) fn end_if_interrupted() {
    if let Some(signal) = interrupt::release() {
        end_by(signal);
    }
}

fn end_by(signal: i32) {
    let exit = || drop(emulate_default_handler(signal));
    cleanup::sweep(|group| _ = end_group(group), exit);
}

pub(crate) fn make_executable(file: &Path) -> io::Result<()> {
    fs::set_permissions(file, Permissions::from_mode(0o700))
}

pub(crate) fn run(job: &Job<'_>, confinement: Option<&Confinement>) -> io::Result<Run> {
    let mut command = command(job)?;
    isolate(&mut command, job.limits);
    os::restrict(&mut command, job, confinement)?;
    let (child, _tracked) = spawn(command)?;
    let group = child.id() as i32;
    let outputs = Outputs::new(child.stdout.map(Into::into), child.stderr.map(Into::into));
    supervise(group, outputs, job, || Ok(end_group(group)))
}

/// Watches a started `group` until it stops or breaks a limit, and then has `end` remove it.
pub(in crate::run::sys) fn supervise(
    group: i32,
    mut outputs: Outputs,
    job: &Job<'_>,
    end: impl FnOnce() -> io::Result<EndedGroup>,
) -> io::Result<Run> {
    let limits = &job.limits;
    let broken_limit = watch(group, limits, job.pipes(), &mut outputs);
    let ended = end()?;
    if interrupt::is_pending() {
        return Err(io::ErrorKind::Interrupted.into());
    }
    // The pipes may still hold its last words.
    while outputs.stdout_bytes() <= limits.output {
        if !outputs.collect(None, Duration::ZERO).has_data {
            break;
        }
    }
    let ending = match broken_limit {
        Some(limit) => limit,
        None if outputs.stdout_bytes() > limits.output => Ending::OutputLimit,
        None => own_ending(&ended, limits)?,
    };
    Ok(outputs.into_run(ending, &ended))
}

/// The job's command, with a clean environment.
pub(crate) fn command(job: &Job<'_>) -> io::Result<Command> {
    let folders = job
        .search_path
        .into_iter()
        .chain(SYSTEM_PATH.map(Path::new));
    let search_path = env::join_paths(folders).map_err(io::Error::other)?;

    let mut command = Command::new(&job.command[0]);
    command
        .args(&job.command[1..])
        .current_dir(job.folder)
        .env_clear()
        .env("PATH", search_path)
        .env("HOME", job.folder)
        .env("TMPDIR", job.folder)
        .env("LANG", "C.UTF-8")
        // Python then orders a set of strings the same way in every run.
        .env("PYTHONHASHSEED", "0")
        .env("PYTHONDONTWRITEBYTECODE", "1")
        .env("PYTHONUTF8", "1")
        .stdin(input(job)?)
        .stdout(output(job)?)
        .stderr(Stdio::piped());
    Ok(command)
}

pub(crate) fn input(job: &Job<'_>) -> io::Result<OwnedFd> {
    Ok(match job.streams {
        Streams::Kept(file) => File::open(file.unwrap_or(Path::new("/dev/null")))?.into(),
        Streams::Piped(pipes) => pipes.input.try_clone()?.into(),
    })
}

fn output(job: &Job<'_>) -> io::Result<Stdio> {
    Ok(match job.streams {
        Streams::Kept(_) => Stdio::piped(),
        Streams::Piped(pipes) => pipes.output.take().ok_or(io::ErrorKind::BrokenPipe)?.into(),
    })
}

/// Starts a command that leads a group of its own, and puts that on record.
pub(crate) fn spawn(mut command: Command) -> io::Result<(Child, Tracked)> {
    Tracked::new(|| {
        let child = spawn_when_free(&mut command)?;
        let group = Leftover::ProcessGroup(child.id() as i32);
        Ok((child, group))
    })
}

fn spawn_when_free(command: &mut Command) -> io::Result<Child> {
    // Another thread's child may hold a new executable open for writing, until its own exec.
    for _ in 0..100 {
        match command.spawn() {
            Err(cause) if cause.kind() == io::ErrorKind::ExecutableFileBusy => thread::sleep(TICK),
            outcome => return outcome,
        }
    }
    command.spawn()
}

/// Collects output until the process ends, or says which limit it broke first.
fn watch(
    group: i32,
    limits: &Limits,
    pipes: Option<&Pipes<'_>>,
    outputs: &mut Outputs,
) -> Option<Ending> {
    let start = Instant::now();
    let exit_notice = os::exit_notice(group);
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
        let activity = outputs.collect(exit_notice.as_ref(), timeout);
        if outputs.stdout_bytes() > limits.output {
            return Some(Ending::OutputLimit);
        }
        if activity.has_ended || (exit_notice.is_none() && has_ended(group)) {
            return None;
        }
        if interrupt::is_pending() {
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
            usage::of_group(group)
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
    let Some(status) = ended.status else {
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
