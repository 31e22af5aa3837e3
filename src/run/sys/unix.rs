//! What every Unix has in common. This file makes the system calls, and `process` uses them.

pub(super) mod outputs;
pub(super) mod process;
pub(super) mod relay;
mod usage;

use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::LazyLock;
use std::time::Duration;
use std::{fs, io, mem, ptr};

use crate::spec::Limits;

/// The unit of `ru_maxrss`, in bytes.
const RSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };
const MAX_STACK_BYTES: u64 = 1 << 30;

/// The descriptors past standard error that this process's caller may have left open.
static INHERITED: LazyLock<Vec<i32>> = LazyLock::new(|| {
    let Ok(open) = fs::read_dir("/dev/fd") else {
        return (3..1024).collect();
    };
    let numbers = open
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    numbers.filter(|&descriptor| descriptor > 2).collect()
});

/// The result of a system call, which is -1 if it failed.
pub(super) fn checked<T: Copy + Into<i64>>(result: T) -> io::Result<T> {
    if result.into() == -1 {
        return Err(io::Error::last_os_error());
    }
    Ok(result)
}

/// In seconds. CPU time is watched from outside; this limit is for when the watcher dies.
pub(super) fn cpu_backstop(limits: &Limits) -> u64 {
    limits.cpu.as_secs() + 2
}

/// Makes the command's process lead a new session and process group, within `limits`, with no
/// file open but its three standard streams.
pub(super) fn isolate(command: &mut Command, limits: Limits) {
    let resources = [
        (libc::RLIMIT_CPU, cpu_backstop(&limits)),
        (libc::RLIMIT_FSIZE, limits.output),
        (libc::RLIMIT_CORE, 0),
        // A stack as large as the memory limit lets deep recursion work, as it does in contests.
        (libc::RLIMIT_STACK, limits.memory.min(MAX_STACK_BYTES)),
    ];
    let inherited: &[i32] = &INHERITED;
    let apply = move || {
        // SAFETY: it takes no argument.
        checked(unsafe { libc::setsid() })?;
        for &descriptor in inherited {
            // SAFETY: it takes plain numbers, and fails harmlessly on a descriptor that is closed.
            unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
        for (resource, wanted) in resources {
            let mut limit = libc::rlimit {
                rlim_cur: 0,
                rlim_max: 0,
            };
            // SAFETY: the call only writes to the local.
            checked(unsafe { libc::getrlimit(resource, &mut limit) })?;
            limit.rlim_max = limit.rlim_max.min(wanted as libc::rlim_t);
            limit.rlim_cur = limit.rlim_max;
            // SAFETY: the call only reads the local.
            checked(unsafe { libc::setrlimit(resource, &limit) })?;
        }
        Ok(())
    };
    // SAFETY: between fork and exec, `apply` only makes system calls: it neither allocates nor
    // locks.
    unsafe { command.pre_exec(apply) };
}

/// Waits up to `timeout` for any of `sources` to be readable or closed, and says which are.
fn readable<const N: usize>(sources: [Option<BorrowedFd<'_>>; N], timeout: Duration) -> [bool; N] {
    ready(sources.map(|source| (source, libc::POLLIN)), timeout)
}

/// The same, where each descriptor has its own event to wait for.
fn ready<const N: usize>(
    wanted: [(Option<BorrowedFd<'_>>, i16); N],
    timeout: Duration,
) -> [bool; N] {
    let mut polled = wanted.map(|(descriptor, events)| libc::pollfd {
        fd: descriptor.map_or(-1, |fd| fd.as_raw_fd()),
        events,
        revents: 0,
    });
    let milliseconds = timeout.as_millis() as i32;
    // SAFETY: the array has the length that is passed. On failure nothing is marked, and the
    // caller asks again.
    unsafe { libc::poll(polled.as_mut_ptr(), N as libc::nfds_t, milliseconds) };
    polled.map(|source| source.revents != 0)
}

fn never_block(descriptor: BorrowedFd<'_>) -> io::Result<()> {
    // SAFETY: it takes plain numbers.
    checked(unsafe { libc::fcntl(descriptor.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) })
        .map(drop)
}

/// Whether a child has ended. It is left unreaped, so that its id cannot pass to another process.
fn has_ended(process: i32) -> bool {
    let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: all zeros is a valid `siginfo_t`.
    let mut info: libc::siginfo_t = unsafe { mem::zeroed() };
    // SAFETY: the call only writes to the local.
    let result = unsafe { libc::waitid(libc::P_PID, process as libc::id_t, &mut info, options) };
    result == -1 || info.si_signo != 0
}

/// What is known of a process group once it has ended.
#[derive(Default)]
pub(super) struct EndedGroup {
    /// Of its leader.
    pub status: Option<ExitStatus>,
    pub cpu: Duration,
    /// In bytes, or 0 if it is not known.
    pub peak_memory: u64,
}

pub(super) fn kill_group(group: i32) {
    // SAFETY: it takes plain numbers.
    unsafe { libc::kill(-group, libc::SIGKILL) };
}

/// Kills the group that a child leads, and reaps every member that is a child.
pub(super) fn end_group(group: i32) -> EndedGroup {
    kill_group(group);
    let mut ended = EndedGroup::default();
    loop {
        let mut status = 0;
        let mut usage = empty_usage();
        // SAFETY: the call only writes to the two locals.
        let reaped = checked(unsafe { libc::wait4(-group, &mut status, 0, &mut usage) });
        match reaped {
            Ok(process) if process == group => ended.status = Some(ExitStatus::from_raw(status)),
            Ok(_) => {}
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
            Err(_) => return ended,
        }
        ended.cpu += duration(usage.ru_utime) + duration(usage.ru_stime);
        // A child's peak starts from its parent's size, so only a higher one is surely its own.
        if peak_memory(&usage) > own_peak_memory() + (1 << 20) {
            ended.peak_memory = ended.peak_memory.max(peak_memory(&usage));
        }
    }
}

/// The most memory that this process has had resident, in bytes.
fn own_peak_memory() -> u64 {
    let mut usage = empty_usage();
    // SAFETY: the call only writes to the local.
    unsafe { libc::getrusage(libc::RUSAGE_SELF, &mut usage) };
    peak_memory(&usage)
}

fn empty_usage() -> libc::rusage {
    // SAFETY: all zeros is a valid `rusage`.
    unsafe { mem::zeroed() }
}

fn peak_memory(usage: &libc::rusage) -> u64 {
    usage.ru_maxrss as u64 * RSS_UNIT
}

fn duration(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}

fn page_bytes() -> u64 {
    // SAFETY: it takes a plain number.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as u64 }
}

fn clock_ticks_per_second() -> u64 {
    // SAFETY: it takes a plain number.
    unsafe { libc::sysconf(libc::_SC_CLK_TCK) as u64 }
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`.
    let mut action: libc::sigaction = unsafe { mem::zeroed() };
    // SAFETY: with no new action, the call only writes the current one to the local.
    let result = unsafe { libc::sigaction(signal, ptr::null(), &mut action) };
    result == 0 && action.sa_sigaction == libc::SIG_IGN
}
