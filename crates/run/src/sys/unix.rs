//! What every Unix has in common. This file makes the system calls, and its modules use them.

pub(super) mod disk;
pub(super) mod relay;
pub(super) mod run_files;
pub(super) mod signals;
mod typist;
pub(super) mod usage;
pub(super) mod watch;

use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io, mem, ptr};

use engine::spec::Limits;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, getrlimit, kill_process_group, waitid,
};

#[cfg(not(target_os = "macos"))]
use self::usage::is_waiting;

/// The unit of `ru_maxrss`, in bytes.
const RSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };
const MAX_STACK_BYTES: u64 = 1 << 30;
const MAX_OPEN_FILES: u64 = 1024;

/// The result of a system call, which is -1 if it failed.
pub(super) fn checked<T: Copy + Into<i64>>(result: T) -> io::Result<T> {
    if result.into() == -1 {
        return Err(io::Error::last_os_error());
    }
    Ok(result)
}

/// The entries of `folder`, hidden ones included, or none if it cannot be listed.
pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// What the kernel itself enforces on each process of a run.
pub(super) fn resource_limits(limits: &Limits) -> [(Resource, Rlimit); 5] {
    let limit = |resource, wanted| (resource, at_most(resource, wanted));
    [
        // CPU time is watched from outside, so this is only for when the watcher is stopped.
        limit(Resource::Cpu, limits.cpu.as_secs() + 2),
        limit(Resource::Fsize, limits.output),
        limit(Resource::Core, 0),
        limit(Resource::Nofile, MAX_OPEN_FILES),
        (Resource::Stack, stack_limit(limits)),
    ]
}

/// A stack as large as the memory limit lets deep recursion work, as it does in contests.
pub(super) fn stack_limit(limits: &Limits) -> Rlimit {
    at_most(Resource::Stack, limits.memory.min(MAX_STACK_BYTES))
}

/// A limit that cannot be raised again, and is no higher than this process's own.
pub(super) fn at_most(resource: Resource, wanted: u64) -> Rlimit {
    let most = Some(wanted.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
    Rlimit {
        current: most,
        maximum: most,
    }
}

/// Waits up to `timeout` for any of `sources` to be readable or closed, and says which are.
pub(super) fn readable<const N: usize>(
    sources: [Option<BorrowedFd<'_>>; N],
    timeout: Duration,
) -> [bool; N] {
    ready(sources.map(|source| (source, PollFlags::IN)), timeout)
}

/// Waits as [`readable`] does, but each descriptor has its own event to wait for.
fn ready<const N: usize>(
    wanted: [(Option<BorrowedFd<'_>>, PollFlags); N],
    timeout: Duration,
) -> [bool; N] {
    let open = wanted
        .iter()
        .filter_map(|&(descriptor, events)| Some(PollFd::from_borrowed_fd(descriptor?, events)));
    let mut polled = Vec::from_iter(open);
    // On failure nothing is marked, and the caller asks again.
    let _ = poll(&mut polled, Timespec::try_from(timeout).ok().as_ref());
    let mut marks = polled.iter().map(|source| !source.revents().is_empty());
    wanted.map(|(descriptor, _)| descriptor.is_some() && marks.next() == Some(true))
}

/// Whether a child has ended. It is left unreaped, so that its id cannot pass to another process.
fn has_ended(process: i32) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    Pid::from_raw(process).is_none_or(|id| !matches!(waitid(WaitId::Pid(id), options), Ok(None)))
}

/// Whether none of a process's threads is running, or ready to.
#[cfg(target_os = "macos")]
fn is_waiting(process: i32) -> bool {
    // SAFETY: all zeros is a valid `proc_taskinfo`.
    let mut task: libc::proc_taskinfo = unsafe { mem::zeroed() };
    let (place, size) = (ptr::from_mut(&mut task).cast(), size_of_val(&task) as i32);
    // SAFETY: the call writes at most `size` bytes to the local.
    let written = unsafe { libc::proc_pidinfo(process, libc::PROC_PIDTASKINFO, 0, place, size) };
    written == size && task.pti_numrunning == 0
}

/// What is known of a process group once it has ended.
#[derive(Default)]
pub(super) struct EndedGroup {
    /// How its leader ended, as `wait` tells it.
    pub status: Option<i32>,
    pub cpu: Duration,
    /// The most bytes that any member had resident, or 0 if that is not known.
    pub peak_memory: u64,
}

pub(super) fn kill_group(group: i32) {
    if let Some(group) = Pid::from_raw(group) {
        let _ = kill_process_group(group, Signal::KILL);
    }
}

/// Kills the group that a child leads, and reaps every member that is a child. It neither allocates
/// nor locks.
pub(super) fn end_group(group: i32) -> EndedGroup {
    kill_group(group);
    let mut ended = EndedGroup::default();
    loop {
        let mut status = 0;
        let mut usage = empty_usage();
        // SAFETY: the call only writes to the two locals.
        let reaped = checked(unsafe { libc::wait4(-group, &mut status, 0, &mut usage) });
        match reaped {
            Ok(process) if process == group => ended.status = Some(status),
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

fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`.
    let mut action: libc::sigaction = unsafe { mem::zeroed() };
    // SAFETY: with no new action, the call only writes the current one to the local.
    let result = unsafe { libc::sigaction(signal, ptr::null(), &mut action) };
    result == 0 && action.sa_sigaction == libc::SIG_IGN
}
