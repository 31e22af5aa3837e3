//! The system calls that a program may make. Every other call fails as if the kernel lacked it,
//! which is the one error that libraries know how to work around.
//!
//! A server has the filters of [`allowed`] and [`unsupported`] calls, and each run inherits them. A
//! run adds the filter of [`ignored`] calls. Where several refuse a call, the last one's answer wins.
#![deny(unsafe_code)]

use std::collections::BTreeMap;
use std::env::consts::ARCH;
use std::io;

#[allow(clippy::wildcard_imports, reason = "this file is a table of its names")]
use libc::*;
use seccompiler::SeccompCmpOp::{self, Eq, Gt, Le, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    TargetArch,
};

use super::landlock::GUARDS_TRUNCATING;
use crate::sys::unix::usage::MAX_SHARED_BYTES;

const SYS_FCHMODAT2: c_long = 452;

/// Landlock decides which files these may touch.
#[rustfmt::skip]
const FILES: &[c_long] = &[
    SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_preadv2, SYS_lseek, SYS_getdents64,
    SYS_write, SYS_writev, SYS_pwrite64, SYS_pwritev, SYS_pwritev2, SYS_ftruncate,
    SYS_sendfile, SYS_copy_file_range, SYS_fadvise64, SYS_fsync, SYS_fdatasync, SYS_flock,
    SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs,
    SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_umask,
    SYS_mkdirat, SYS_mknodat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat,
];
#[rustfmt::skip]
const MEMORY: &[c_long] = &[
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier,
];
#[rustfmt::skip]
const PROCESSES: &[c_long] = &[
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid,
    SYS_futex, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getpriority, SYS_getcpu,
    SYS_getuid, SYS_geteuid, SYS_getresuid, SYS_getgid, SYS_getegid, SYS_getresgid, SYS_getgroups,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_sched_get_priority_min, SYS_sched_get_priority_max,
    SYS_setresuid, SYS_setresgid, SYS_capget,
    SYS_getrusage, SYS_times, SYS_uname, SYS_sysinfo, SYS_getrandom,
];
#[rustfmt::skip]
const WAITING: &[c_long] = &[
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_nanosleep, SYS_clock_nanosleep,
    SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime,
    SYS_timerfd_gettime, SYS_ppoll, SYS_pselect6, SYS_eventfd2,
    SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_restart_syscall,
];
/// The first argument of each of these is the process to signal.
#[rustfmt::skip]
const SIGNALS: &[c_long] = &[
    SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo,
];
/// These can only be used on a `socketpair`, since no other socket can be had. `sendmsg` is left out,
/// because a file that is on its way through a socket counts towards no limit.
#[rustfmt::skip]
const SOCKET_PAIRS: &[c_long] = &[
    SYS_sendto, SYS_recvfrom, SYS_recvmsg, SYS_shutdown,
    SYS_getsockname, SYS_getpeername, SYS_getsockopt,
];
/// A server's child needs these to confine itself. After that they are ignored.
const SETTING_UP: &[c_long] = &[
    SYS_setsid,
    SYS_setgroups,
    SYS_landlock_restrict_self,
    SYS_seccomp,
];
/// These seem to succeed, and do nothing. Ordinary tools such as `cp`, `ld` and Mono make them, and
/// Landlock has no say in them. A process cannot leave its group, so one signal ends a whole run.
#[rustfmt::skip]
const IGNORED: &[c_long] = &[
    SYS_fchmod, SYS_fchmodat, SYS_FCHMODAT2, SYS_fchown, SYS_fchownat,
    SYS_setpgid, SYS_setpriority, SYS_sched_setscheduler,
];

/// These fail as they would on a disk that lacks them, since that is what their callers expect.
#[rustfmt::skip]
const UNSUPPORTED: &[c_long] = &[
    SYS_fallocate, SYS_listxattr, SYS_llistxattr, SYS_flistxattr,
    SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr,
];

/// x86-64 also has the older forms of the calls above.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const OLDER: &[c_long] = &[
    SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_dup2, SYS_pipe,
    SYS_mkdir, SYS_rmdir, SYS_mknod, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink,
    SYS_fork, SYS_vfork, SYS_arch_prctl, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit,
    SYS_time, SYS_alarm, SYS_pause, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait,
];
#[cfg(target_arch = "x86_64")]
const OLDER_IGNORED: &[c_long] = &[SYS_chmod, SYS_chown, SYS_lchown];
/// AArch64 and RISC-V share these numbers for `renameat`, `getrlimit` and `setrlimit`.
#[cfg(not(target_arch = "x86_64"))]
const OLDER: &[c_long] = &[38, 163, 164];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_IGNORED: &[c_long] = &[];

/// Others can signal a process (`F_SETOWN`), or hold up whoever opens a file (`F_SETLEASE`).
#[rustfmt::skip]
const FCNTL_COMMANDS: [c_int; 14] = [
    F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW,
    F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW, F_GETPIPE_SZ, F_SETPIPE_SZ,
];
/// Others can change the attributes of a file that is only open for reading.
const IOCTL_COMMANDS: [Ioctl; 7] = [
    TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX,
];
const PRCTL_COMMANDS: [c_int; 4] = [PR_SET_NAME, PR_GET_NAME, PR_SET_PDEATHSIG, PR_SET_VMA];
const NEW_NAMESPACES: c_int = CLONE_NEWUSER
    | CLONE_NEWNS
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_NEWIPC
    | CLONE_NEWUTS
    | CLONE_NEWCGROUP;

/// A test of the argument at a position against a value.
type Condition = (u8, SeccompCmpOp, u64);

/// For each call, the ways in which it can match. With none, it always matches.
#[derive(Default)]
struct Calls(BTreeMap<c_long, Vec<Vec<Condition>>>);

pub(super) fn fits_this_machine() -> bool {
    TargetArch::try_from(ARCH).is_ok()
}

/// The filter of a server. Only a spec's own programs may `share_memory` freely, because memory
/// that is shared and not mapped counts towards no limit.
pub(super) fn allowed(share_memory: bool, landlock_version: c_long) -> io::Result<Vec<u8>> {
    let mut calls = Calls::default();
    for list in [FILES, MEMORY, PROCESSES, WAITING, SIGNALS, SOCKET_PAIRS] {
        calls.always(list);
    }
    calls.always(SETTING_UP);
    calls.always(OLDER);

    calls.with_any(SYS_fcntl, 1, FCNTL_COMMANDS.map(|command| command as u64));
    calls.with_any(SYS_ioctl, 1, IOCTL_COMMANDS.map(|command| command as _));
    calls.with_any(SYS_prctl, 0, PRCTL_COMMANDS.map(|command| command as u64));
    // A process id of 0 is the caller's own.
    calls.with_any(SYS_prlimit64, 0, [0]);
    calls.with_any(SYS_sched_setaffinity, 0, [0]);
    // The sanitizers ask for the personality, and may turn random addresses off.
    let personalities = [u32::MAX.into(), 0, ADDR_NO_RANDOMIZE as u64];
    calls.with_any(SYS_personality, 0, personalities);
    calls.when(SYS_clone, [bits(0, NEW_NAMESPACES, 0)]);
    // A datagram socket can send to any path, even as one of a pair.
    for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
        calls.when(SYS_socketpair, [bits(0, !0, AF_UNIX), bits(1, 0xF, kind)]);
    }
    calls.opening(SYS_openat, 2);
    #[cfg(target_arch = "x86_64")]
    calls.opening(SYS_open, 1);

    if landlock_version >= GUARDS_TRUNCATING {
        calls.always(&[SYS_truncate]);
    }
    if share_memory {
        calls.always(&[SYS_mmap, SYS_memfd_create]);
    } else {
        calls.when(SYS_mmap, [bits(3, MAP_SHARED, 0)]);
        calls.when(SYS_mmap, [bits(3, MAP_ANONYMOUS, 0)]);
        calls.when(SYS_mmap, [(1, Le, MAX_SHARED_BYTES)]);
    }
    calls.compile(SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))
}

/// The second filter of a server.
pub(super) fn unsupported() -> io::Result<Vec<u8>> {
    let mut calls = Calls::default();
    calls.always(UNSUPPORTED);
    calls.compile(
        SeccompAction::Errno(EOPNOTSUPP as u32),
        SeccompAction::Allow,
    )
}

/// The filter of one run. Where nothing else keeps its signals in, it is given the run's `group`,
/// and then only signals for that group or its leader are sent.
pub(super) fn ignored(group: Option<i32>) -> io::Result<Vec<u8>> {
    let mut calls = Calls::default();
    for list in [IGNORED, OLDER_IGNORED, SETTING_UP] {
        calls.always(list);
    }
    // Python creates a file only if it cannot touch it, so touching a path must not seem to work.
    calls.when(SYS_utimensat, [(1, Le, 0)]);
    calls.when(SYS_utimensat, [(2, Gt, 0)]);
    if let Some(group) = group {
        for &call in SIGNALS {
            calls.when(call, [0, group, -group].map(|id| (0, Ne, id as u32 as u64)));
        }
    }
    calls.compile(SeccompAction::Errno(0), SeccompAction::Allow)
}

/// The condition that the bits of an `argument` that are in `mask` have this `value`.
fn bits(argument: u8, mask: c_int, value: c_int) -> Condition {
    (argument, MaskedEq(mask as u32 as u64), value as u64)
}

impl Calls {
    fn always(&mut self, calls: &[c_long]) {
        self.0.extend(calls.iter().map(|&call| (call, Vec::new())));
    }

    /// Matches the `call` when all of these `conditions` hold.
    fn when(&mut self, call: c_long, conditions: impl Into<Vec<Condition>>) {
        self.0.entry(call).or_default().push(conditions.into());
    }

    fn with_any(&mut self, call: c_long, argument: u8, values: impl IntoIterator<Item = u64>) {
        for value in values {
            self.when(call, [(argument, Eq, value)]);
        }
    }

    /// Before Linux 6.2, Landlock lets a program truncate a file that it may only read.
    fn opening(&mut self, call: c_long, flags: u8) {
        self.when(call, [bits(flags, O_TRUNC, 0)]);
        for mode in [O_WRONLY, O_RDWR] {
            self.when(call, [bits(flags, 0b11, mode)]);
        }
    }

    /// Gives the filter's instructions, as the kernel takes them.
    fn compile(self, on_match: SeccompAction, otherwise: SeccompAction) -> io::Result<Vec<u8>> {
        let compile = || {
            let mut rules = BTreeMap::new();
            for (call, ways) in self.0 {
                let ways: Result<_, _> = ways.into_iter().map(rule).collect();
                rules.insert(call as _, ways?);
            }
            let filter = SeccompFilter::new(rules, otherwise, on_match, ARCH.try_into()?)?;
            BpfProgram::try_from(filter)
        };
        let mut bytes = Vec::new();
        for instruction in compile().map_err(io::Error::other)? {
            bytes.extend(instruction.code.to_ne_bytes());
            bytes.extend([instruction.jt, instruction.jf]);
            bytes.extend(instruction.k.to_ne_bytes());
        }
        Ok(bytes)
    }
}

fn rule(conditions: Vec<Condition>) -> Result<SeccompRule, seccompiler::BackendError> {
    let condition = |(argument, test, value): Condition| {
        // Sizes and pointers have more than 32 bits, and only they are compared by order.
        let width = match test {
            Le | Gt => SeccompCmpArgLen::Qword,
            _ => SeccompCmpArgLen::Dword,
        };
        SeccompCondition::new(argument, width, test, value)
    };
    let conditions: Result<_, _> = conditions.into_iter().map(condition).collect();
    SeccompRule::new(conditions?)
}
