//! Linux, where a student's program is confined.
//!
//! Landlock guards files, and a seccomp filter refuses the system calls that Landlock does not
//! cover. `docs/containment.md` lists both.

pub(super) mod fork_server;
mod landlock;
mod seccomp;

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use libc::{c_ulong, sock_filter};

use self::landlock::Readable;
use super::unix::checked;
use super::{ConfinementGap, Role};
use crate::run::job::{Job, Streams};

/// Arguments of `prctl`.
const YES: c_ulong = 1;
const UNUSED: c_ulong = 0;

static HAS_LANDLOCK: LazyLock<bool> = LazyLock::new(landlock::is_available);
static HAS_SECCOMP: LazyLock<bool> =
    LazyLock::new(|| seccomp::fits_this_machine() && kernel_takes_filters());

/// What a student's program, or its compiler, may touch.
#[derive(Debug)]
pub(crate) struct Confinement {
    readable: Readable,
    role: Role,
}

impl Confinement {
    /// Allows reading the system's files and `readable`, less any `secrets` that lie inside them.
    pub(crate) fn new(readable: &[PathBuf], secrets: &[PathBuf], role: Role) -> Self {
        Self {
            readable: Readable::new(readable, secrets),
            role,
        }
    }
}

pub(crate) fn confinement_gap() -> Option<ConfinementGap> {
    if !*HAS_LANDLOCK {
        return Some(ConfinementGap::NoLandlock);
    }
    if !*HAS_SECCOMP {
        return Some(ConfinementGap::NoSeccomp);
    }
    None
}

/// What the kernel is to enforce on one run, as far as it can.
struct Restrictions {
    rules: Option<OwnedFd>,
    filter: Option<Vec<sock_filter>>,
}

impl Restrictions {
    fn new(job: &Job<'_>, confinement: Option<&Confinement>) -> io::Result<Self> {
        let rules = match confinement {
            Some(confinement) if *HAS_LANDLOCK => {
                let input = match job.streams {
                    Streams::Kept(input) => input,
                    Streams::Piped(_) => None,
                };
                confinement.readable.rules(job.folder, input)?
            }
            _ => None,
        };
        let role = confinement.map(|confinement| confinement.role);
        let filter = HAS_SECCOMP.then(|| seccomp::filter(role));
        Ok(Self { rules, filter })
    }
}

/// Has the command's process confine itself before it becomes the program. Even with no
/// confinement, it dies with this process, gains no privileges and stays in its group.
pub(super) fn restrict(
    command: &mut Command,
    job: &Job<'_>,
    confinement: Option<&Confinement>,
) -> io::Result<()> {
    let Restrictions { rules, filter } = Restrictions::new(job, confinement)?;
    let apply = move || {
        die_with_parent()?;
        forgo_new_privileges()?;
        if let Some(rules) = &rules {
            give_up_root();
            enforce_rules(rules)?;
        }
        if let Some(filter) = &filter {
            install_filter(filter)?;
        }
        Ok(())
    };
    // SAFETY: between fork and exec, `apply` only makes system calls: it neither allocates nor
    // locks.
    unsafe { command.pre_exec(apply) };
    Ok(())
}

/// What a fork server's children cannot do for themselves, since it takes effect at exec.
fn restrict_server(command: &mut Command, confinement: Option<&Confinement>) {
    let is_confined = confinement.is_some() && *HAS_LANDLOCK;
    let apply = move || {
        if is_confined {
            give_up_root();
        }
        forgo_new_privileges()
    };
    // SAFETY: between fork and exec, `apply` only makes system calls: it neither allocates nor
    // locks.
    unsafe { command.pre_exec(apply) };
}

fn die_with_parent() -> io::Result<()> {
    set_attribute(libc::PR_SET_PDEATHSIG, libc::SIGKILL as c_ulong)
}

fn forgo_new_privileges() -> io::Result<()> {
    set_attribute(libc::PR_SET_NO_NEW_PRIVS, YES)
}

/// Root loses its powers at exec. For anyone else this fails, and there are none to lose.
fn give_up_root() {
    let bits = libc::SECBIT_NOROOT | libc::SECBIT_NOROOT_LOCKED;
    let _ = set_attribute(libc::PR_SET_SECUREBITS, bits as c_ulong);
}

/// Has orphaned descendants become this process's children, so that it can wait for their end.
pub(super) fn adopt_orphans() {
    let _ = set_attribute(libc::PR_SET_CHILD_SUBREAPER, YES);
}

/// `prctl`, for an attribute whose value is a number and no pointer.
fn set_attribute(attribute: libc::c_int, value: c_ulong) -> io::Result<()> {
    // SAFETY: it takes plain numbers.
    checked(unsafe { libc::prctl(attribute, value, UNUSED, UNUSED, UNUSED) })?;
    Ok(())
}

fn enforce_rules(rules: &OwnedFd) -> io::Result<()> {
    // SAFETY: the descriptor is open for as long as it is borrowed.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0) })?;
    Ok(())
}

fn install_filter(filter: &[sock_filter]) -> io::Result<()> {
    let program = libc::sock_fprog {
        len: filter.len() as u16,
        filter: filter.as_ptr().cast_mut(),
    };
    let operation = libc::SECCOMP_SET_MODE_FILTER;
    // Without this flag, some kernels slow the program down with a mitigation.
    let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the call only reads `program` and the filter, which both outlive it.
    checked(unsafe { libc::syscall(libc::SYS_seccomp, operation, flags, &program) })?;
    Ok(())
}

fn kernel_takes_filters() -> bool {
    let operation = libc::SECCOMP_GET_ACTION_AVAIL;
    // SAFETY: the call only reads the number that it is pointed at.
    unsafe { libc::syscall(libc::SYS_seccomp, operation, 0, &libc::SECCOMP_RET_ERRNO) == 0 }
}

/// A descriptor that becomes readable when the process ends, if the kernel has such a thing.
pub(super) fn exit_notice(process: i32) -> Option<OwnedFd> {
    // SAFETY: it takes plain numbers.
    let descriptor = checked(unsafe { libc::syscall(libc::SYS_pidfd_open, process, 0) }).ok()?;
    // SAFETY: the descriptor is new, so nothing else owns it.
    Some(unsafe { OwnedFd::from_raw_fd(descriptor as i32) })
}
