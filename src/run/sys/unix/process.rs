//! Starts one process, watches it against its limits, and leaves nothing of it behind.
#![deny(unsafe_code)]

use std::fs::{self, File, Permissions};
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
use super::{EndedGroup, end_group, has_ended, is_ignored, isolate, own_peak_memory};
use crate::run::job::{Ending, Job, MAX_PROCESSES, Run, wall_limit};
use crate::run::sys::os::{self, Confinement};
use crate::spec::Limits;
use crate::support::cleanup::{self, Leftover, Tracked};

/// How often the process's usage is sampled.
const TICK: Duration = Duration::from_millis(10);
/// One sample in this many is of its whole group.
const TICKS_PER_GROUP_SAMPLE: u32 = 5;
/// How often to ask whether it has ended, when no descriptor is left that would tell.
const SHORT_TICK: Duration = Duration::from_millis(1);
const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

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
            let exit = || drop(emulate_default_handler(signal));
            cleanup::sweep(|group| _ = end_group(group), exit);
        }
    });
}

pub(crate) fn make_executable(file: &Path) -> io::Result<()> {
    fs::set_permissions(file, Permissions::from_mode(0o700))
}

pub(crate) fn run(job: &Job<'_>, confinement: Option<&Confinement>) -> io::Result<Run> {
    let mut command = command(job)?;
    isolate(&mut command, job.limits);
    os::restrict(&mut command, job, confinement)?;
    let (mut child, _tracked) = Tracked::new(|| {
        let child = spawn(&mut command)?;
        let group = Leftover::ProcessGroup(child.id() as i32);
        Ok((child, group))
    })?;
    drop(command);

    let group = child.id() as i32;
    let mut outputs = Outputs::of(&mut child);
    let broken_limit = watch(group, &job.limits, &mut outputs);
    let ended = end_group(group);
    // The pipes may still hold its last words.
    while outputs.stdout_bytes() <= job.limits.output {
        if !outputs.collect(None, Duration::ZERO).has_data {
            break;
        }
    }
    let ending = match broken_limit {
        Some(limit) => limit,
        None if outputs.stdout_bytes() > job.limits.output => Ending::OutputLimit,
        None => own_ending(&ended, &job.limits)?,
    };
    Ok(outputs.into_run(ending))
}

/// The job's command, with a clean environment.
fn command(job: &Job<'_>) -> io::Result<Command> {
    let folders = job
        .search_path
        .into_iter()
        .chain(SYSTEM_PATH.map(Path::new));
    let search_path = env::join_paths(folders).map_err(io::Error::other)?;
    let stdin = match job.input {
        Some(input) => Stdio::from(File::open(input)?),
        None => Stdio::null(),
    };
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
        .stdin(stdin)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    Ok(command)
}

fn spawn(command: &mut Command) -> io::Result<Child> {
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
fn watch(group: i32, limits: &Limits, outputs: &mut Outputs) -> Option<Ending> {
    let start = Instant::now();
    let exit_notice = os::exit_notice(group);
    let mut next_sample = TICK;
    let mut samples = 0;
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
        if let Some(limit) = broken_limit(usage, start.elapsed(), limits) {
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
    // A child's peak starts from its parent's size, so only a higher one is surely its own.
    if ended.peak_memory > limits.memory && ended.peak_memory > own_peak_memory() + (1 << 20) {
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
