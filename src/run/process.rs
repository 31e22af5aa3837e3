//! Starts one process, watches it against its limits, and leaves nothing of it behind.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use libc::{
    SIGABRT, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGQUIT, SIGSEGV, SIGTERM, SIGXCPU, SIGXFSZ,
};

pub(crate) use super::confine::Confinement;
use super::system::{self, Remains, Setup};
use super::usage::{self, Usage};
use super::{Ending, Job, Limits, MAX_PROCESSES, Run, WALL_FACTOR, confine};
use crate::support::cleanup::{self, Leftover, Tracked};

/// How often the process is looked at, and on every how many of those looks its whole group is.
const TICK: Duration = Duration::from_millis(10);
const TICKS_PER_CENSUS: u32 = 5;
/// How much of each end of standard error is kept.
const STDERR_BYTES: usize = 2048;

/// From now on, Ctrl-C and its kin remove every process and temporary file before they end this one.
pub(crate) fn clean_up_on_signals() {
    system::adopt_orphans();
    // Under `nohup`, a hang-up is meant to go unheard.
    let heeded = [SIGINT, SIGTERM, SIGQUIT, SIGHUP]
        .into_iter()
        .filter(|&signal| signal != SIGHUP || !system::is_ignored(signal));
    let Ok(mut signals) = signal_hook::iterator::Signals::new(heeded) else {
        return;
    };
    thread::spawn(move || {
        for signal in &mut signals {
            cleanup::sweep(
                |group| _ = system::end_group(group),
                || drop(signal_hook::low_level::emulate_default_handler(signal)),
            );
        }
    });
}

pub(super) fn signal_name(signal: i32) -> String {
    let meaning = match signal {
        SIGSEGV | SIGBUS => " (a bad memory access, or a stack overflow)",
        SIGFPE => " (a division by zero, or the like)",
        SIGABRT => " (an abort, or a failed check)",
        SIGILL => " (an illegal instruction)",
        _ => "",
    };
    signal_hook::low_level::signal_name(signal).map_or_else(
        || format!("signal {signal}"),
        |name| format!("{name}{meaning}"),
    )
}

pub(super) fn run(job: &Job<'_>) -> io::Result<Run> {
    let mut command = command(job)?;
    let (mut child, _tracked) = Tracked::new(|| {
        let child = spawn(&mut command)?;
        let group = Leftover::ProcessGroup(child.id() as i32);
        Ok((child, group))
    })?;
    drop(command);
    let group = child.id() as i32;
    let pipes = [
        child.stdout.take().map(OwnedFd::from),
        child.stderr.take().map(OwnedFd::from),
    ]
    .map(|pipe| pipe.map(File::from));
    let mut outputs = Outputs {
        pipes,
        stdout: Vec::new(),
        stderr: Vec::new(),
        is_stderr_cut: false,
    };

    let breach = watch(group, &job.limits, &mut outputs);
    let remains = system::end_group(group);
    while outputs.stdout.len() as u64 <= job.limits.output
        && outputs.collect(None, Duration::ZERO).has_data
    {}
    let ending = match breach {
        Some(breach) => breach,
        None if outputs.stdout.len() as u64 > job.limits.output => Ending::OutputLimit,
        None => ending(&remains, &job.limits)?,
    };
    Ok(outputs.into_run(ending))
}

fn command(job: &Job<'_>) -> io::Result<Command> {
    let search_path = job
        .search_path
        .cloned()
        .into_iter()
        .chain(["/usr/local/bin", "/usr/bin", "/bin"].map(PathBuf::from));
    let mut command = Command::new(&job.command[0]);
    command
        .args(&job.command[1..])
        .current_dir(job.folder)
        .env_clear();
    command.env(
        "PATH",
        std::env::join_paths(search_path).map_err(io::Error::other)?,
    );
    command
        .env("HOME", job.folder)
        .env("TMPDIR", job.folder)
        .env("LANG", "C.UTF-8");
    // Python then orders a set of strings the same way in every run.
    command
        .env("PYTHONHASHSEED", "0")
        .env("PYTHONDONTWRITEBYTECODE", "1")
        .env("PYTHONUTF8", "1");
    command.stdin(
        job.input
            .map(File::open)
            .transpose()?
            .map_or(Stdio::null(), Stdio::from),
    );
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let landlock_rules = job
        .confinement
        .map(|confinement| confinement.rules(job.folder, job.input))
        .transpose()?
        .flatten();
    system::set_up(
        &mut command,
        Setup {
            limits: job.limits,
            landlock_rules,
            seccomp_filter: confine::filter(job.confinement),
        },
    );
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
    let (start, notice) = (Instant::now(), system::exit_notice(group));
    let (mut next_look, mut looks) = (TICK, 0);
    loop {
        let is_blind = notice.is_none() && outputs.pipes.iter().all(Option::is_none);
        let news = outputs.collect(
            notice.as_ref(),
            if is_blind {
                Duration::from_millis(1)
            } else {
                TICK
            },
        );
        if outputs.stdout.len() as u64 > limits.output {
            return Some(Ending::OutputLimit);
        }
        if news.has_ended || (notice.is_none() && system::has_ended(group)) {
            return None;
        }
        if start.elapsed() >= next_look {
            (next_look, looks) = (start.elapsed() + TICK, looks + 1);
            let Usage {
                cpu,
                memory,
                processes,
            } = if looks % TICKS_PER_CENSUS == 0 {
                usage::of_group(group)
            } else {
                usage::of_leader(group)
            };
            match () {
                () if processes > MAX_PROCESSES => return Some(Ending::ProcessLimit),
                () if memory > limits.memory => return Some(Ending::MemoryLimit),
                () if cpu > limits.cpu => return Some(Ending::CpuLimit),
                () if start.elapsed() > limits.cpu * WALL_FACTOR => return Some(Ending::WallLimit),
                () => {}
            }
        }
    }
}

/// How a process that stopped by itself ended. It may have broken a limit since the last look.
fn ending(remains: &Remains, limits: &Limits) -> io::Result<Ending> {
    let status = remains
        .status
        .ok_or_else(|| io::Error::other("its exit status was lost"))?;
    // A child's peak starts from its parent's size, so only a higher one is surely its own.
    let is_too_large = remains.peak_memory > limits.memory
        && remains.peak_memory > system::own_peak_memory() + (1 << 20);
    Ok(match status.signal() {
        _ if is_too_large => Ending::MemoryLimit,
        _ if remains.cpu > limits.cpu => Ending::CpuLimit,
        Some(SIGXCPU) => Ending::CpuLimit,
        Some(SIGXFSZ) => Ending::OutputLimit,
        Some(signal) => Ending::Signal(signal),
        None => Ending::Exit(status.code().unwrap_or(-1)),
    })
}

struct Outputs {
    /// Standard output and standard error, until each is closed.
    pipes: [Option<File>; 2],
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    is_stderr_cut: bool,
}

struct News {
    has_data: bool,
    has_ended: bool,
}

impl Outputs {
    /// Takes what either pipe has, waiting up to `timeout` for something to happen.
    fn collect(&mut self, exit_notice: Option<&OwnedFd>, timeout: Duration) -> News {
        let [out, err] = self
            .pipes
            .each_ref()
            .map(|pipe| pipe.as_ref().map(AsFd::as_fd));
        let [has_out, has_err, has_ended] =
            system::readable([out, err, exit_notice.map(AsFd::as_fd)], timeout);
        let mut buffer = [0; 16 << 10];
        for ((pipe, kept), is_ready) in self
            .pipes
            .iter_mut()
            .zip([&mut self.stdout, &mut self.stderr])
            .zip([has_out, has_err])
        {
            match pipe
                .as_mut()
                .filter(|_| is_ready)
                .map(|pipe| pipe.read(&mut buffer))
            {
                Some(Ok(count @ 1..)) => kept.extend(&buffer[..count]),
                Some(Err(cause)) if cause.kind() == io::ErrorKind::Interrupted => {}
                Some(_) => *pipe = None,
                None => {}
            }
        }
        if self.stderr.len() > 2 * STDERR_BYTES {
            self.stderr
                .drain(STDERR_BYTES..self.stderr.len() - STDERR_BYTES);
            self.is_stderr_cut = true;
        }
        News {
            has_data: has_out || has_err,
            has_ended,
        }
    }

    fn into_run(mut self, ending: Ending) -> Run {
        if self.is_stderr_cut {
            self.stderr
                .splice(STDERR_BYTES..STDERR_BYTES, "\n…\n".bytes());
        }
        Run {
            ending,
            stdout: self.stdout,
            stderr: self.stderr,
        }
    }
}
