//! The system calls that the standard library lacks. This is the crate's only `unsafe` code.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use super::Limits;

/// The unit of `ru_maxrss`, in bytes.
const RSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

/// One instruction of a seccomp filter, laid out as the kernel's `sock_filter`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Instruction {
    pub code: u16,
    pub skip_if_true: u8,
    pub skip_if_false: u8,
    pub operand: u32,
}

/// What a child process does to itself before it becomes the program.
pub(super) struct Setup {
    pub limits: Limits,
    pub landlock_rules: Option<OwnedFd>,
    pub seccomp_filter: Vec<Instruction>,
}

fn checked<T: Copy + Into<i64>>(result: T) -> io::Result<T> {
    if result.into() == -1 {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}

/// Makes the command's process lead a new session and process group, and apply `setup`.
pub(super) fn set_up(command: &mut Command, setup: Setup) {
    let Limits {
        cpu,
        memory,
        output,
    } = setup.limits;
    // CPU time is watched from outside; its limit here is for when the watcher dies.
    let limits = [
        (libc::RLIMIT_CPU, cpu.as_secs() + 2),
        (libc::RLIMIT_FSIZE, output),
        (libc::RLIMIT_CORE, 0),
    ];
    // A stack as large as the memory limit lets deep recursion work, as it does in contests.
    let stack = (libc::RLIMIT_STACK, memory.min(1 << 30));
    let apply = move || {
        // SAFETY: these calls take plain numbers, or a pointer to a local that outlives them.
        unsafe {
            checked(libc::setsid())?;
            for (resource, wanted) in limits.into_iter().chain([stack]) {
                let mut limit = libc::rlimit {
                    rlim_cur: 0,
                    rlim_max: 0,
                };
                checked(libc::getrlimit(resource, &mut limit))?;
                let allowed = limit.rlim_max.min(wanted as libc::rlim_t);
                checked(libc::setrlimit(
                    resource,
                    &libc::rlimit {
                        rlim_cur: allowed,
                        rlim_max: allowed,
                    },
                ))?;
            }
        }
        restrict(&setup)
    };
    // SAFETY: between fork and exec, `apply` only makes system calls: it neither allocates nor locks.
    unsafe { command.pre_exec(apply) };
}

#[cfg(target_os = "linux")]
fn restrict(setup: &Setup) -> io::Result<()> {
    const YES: libc::c_ulong = 1;
    const UNUSED: libc::c_ulong = 0;
    // SAFETY: the descriptor and the filter belong to `setup`, which outlives these calls.
    unsafe {
        checked(libc::prctl(
            libc::PR_SET_PDEATHSIG,
            libc::SIGKILL as libc::c_ulong,
        ))?;
        checked(libc::prctl(
            libc::PR_SET_NO_NEW_PRIVS,
            YES,
            UNUSED,
            UNUSED,
            UNUSED,
        ))?;
        if let Some(rules) = &setup.landlock_rules {
            // Root loses its powers at exec. For anyone else this fails, and there are none to lose.
            libc::prctl(
                libc::PR_SET_SECUREBITS,
                (libc::SECBIT_NOROOT | libc::SECBIT_NOROOT_LOCKED) as libc::c_ulong,
            );
            checked(libc::syscall(
                libc::SYS_landlock_restrict_self,
                rules.as_raw_fd(),
                0,
            ))?;
        }
        if !setup.seccomp_filter.is_empty() {
            let filter = libc::sock_fprog {
                len: setup.seccomp_filter.len() as u16,
                filter: setup.seccomp_filter.as_ptr().cast_mut().cast(),
            };
            // Without this flag, some kernels slow the program down with a mitigation.
            checked(libc::syscall(
                libc::SYS_seccomp,
                libc::SECCOMP_SET_MODE_FILTER,
                libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                &filter,
            ))?;
        }
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn restrict(_setup: &Setup) -> io::Result<()> {
    Ok(())
}

/// Whether the kernel takes seccomp filters.
#[cfg(target_os = "linux")]
pub(super) fn has_seccomp() -> bool {
    // SAFETY: the call only reads the number that it is pointed at.
    unsafe {
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_GET_ACTION_AVAIL,
            0,
            &libc::SECCOMP_RET_ERRNO,
        ) == 0
    }
}

/// A descriptor that becomes readable when the process ends, where the system has such a thing.
pub(super) fn exit_notice(process: i32) -> Option<OwnedFd> {
    #[cfg(target_os = "linux")]
    // SAFETY: on success the call returns a new descriptor that nothing else owns.
    return checked(unsafe { libc::syscall(libc::SYS_pidfd_open, process, 0) })
        .ok()
        .map(|fd| unsafe { std::os::fd::FromRawFd::from_raw_fd(fd as i32) });
    #[cfg(not(target_os = "linux"))]
    None
}

/// Has orphaned descendants become this process's children, so that it can wait for their end.
pub(super) fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    // SAFETY: it takes plain numbers.
    let _ = unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong) };
}

/// Waits up to `timeout` for any of `sources` to be readable or closed, and says which are.
pub(super) fn readable<const N: usize>(
    sources: [Option<BorrowedFd<'_>>; N],
    timeout: Duration,
) -> [bool; N] {
    let mut polled = sources.map(|source| libc::pollfd {
        fd: source.map_or(-1, |fd| fd.as_raw_fd()),
        events: libc::POLLIN,
        revents: 0,
    });
    // SAFETY: the array has the length that is passed. On failure nothing is marked, and the caller asks again.
    unsafe {
        libc::poll(
            polled.as_mut_ptr(),
            N as libc::nfds_t,
            timeout.as_millis() as i32,
        )
    };
    polled.map(|source| source.revents != 0)
}

/// Whether a child has ended. It is left unreaped, so that its id cannot pass to another process.
pub(super) fn has_ended(process: i32) -> bool {
    // SAFETY: all zeros is a valid `siginfo_t`, and the call only writes to it.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        libc::waitid(
            libc::P_PID,
            process as libc::id_t,
            &mut info,
            libc::WEXITED | libc::WNOHANG | libc::WNOWAIT,
        ) == -1
            || info.si_signo != 0
    }
}

/// What a process group came to.
#[derive(Default)]
pub(super) struct Remains {
    /// Of its leader.
    pub status: Option<ExitStatus>,
    pub cpu: Duration,
    /// In bytes. It starts from this process's own size at the fork.
    pub peak_memory: u64,
}

/// Kills the group that a child leads, and reaps every member that is a child.
pub(super) fn end_group(group: i32) -> Remains {
    let mut remains = Remains::default();
    // SAFETY: it takes plain numbers.
    unsafe { libc::kill(-group, libc::SIGKILL) };
    loop {
        // SAFETY: all zeros is a valid `rusage`, and the call only writes to the two locals.
        let (reaped, status, usage) = unsafe {
            let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
            (
                checked(libc::wait4(-group, &mut status, 0, &mut usage)),
                status,
                usage,
            )
        };
        match reaped {
            Ok(process) if process == group => remains.status = Some(ExitStatus::from_raw(status)),
            Ok(_) => {}
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
            Err(_) => return remains,
        }
        let time = |time: libc::timeval| {
            Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
        };
        remains.cpu += time(usage.ru_utime) + time(usage.ru_stime);
        remains.peak_memory = remains.peak_memory.max(usage.ru_maxrss as u64 * RSS_UNIT);
    }
}

/// The most memory that this process has had resident, in bytes.
pub(super) fn own_peak_memory() -> u64 {
    // SAFETY: all zeros is a valid `rusage`, and the call only writes to it.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage.ru_maxrss as u64 * RSS_UNIT
    }
}

/// The size of a page in bytes, and how many clock ticks make a second.
pub(super) fn page_and_ticks() -> (u64, u64) {
    // SAFETY: it takes plain numbers.
    unsafe {
        (
            libc::sysconf(libc::_SC_PAGESIZE) as u64,
            libc::sysconf(libc::_SC_CLK_TCK) as u64,
        )
    }
}

pub(super) fn is_ignored(signal: i32) -> bool {
    // SAFETY: with no new action, the call only writes the current one to the local.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
