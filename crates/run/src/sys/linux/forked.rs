//! What a server does, from its own side. `server.rs` has the messages, and `server.py` does the
//! same inside a Python interpreter.
//!
//! A server is a copy of this process that has lost its other threads, with whatever locks they
//! held. So once it has been forked, the code here only makes system calls: it neither allocates
//! nor locks.

use std::ffi::{CString, OsStr, OsString, c_char, c_int, c_void};
use std::io::{self, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::Duration;
use std::{ptr, thread};

use rustix::fs::{Mode, OFlags, open};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};
use rustix::process::{
    Pid, Resource, Rlimit, WaitId, WaitIdOptions, chdir, getpid, set_child_subreaper, setrlimit,
    waitid,
};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout, stdout};
use rustix::thread::{
    CapabilitySet, CapabilitySets, Gid, Uid, set_capabilities, set_no_new_privs, set_thread_groups,
    set_thread_res_gid, set_thread_res_uid,
};

use super::c_string;
use super::namespaces::{self, MountPlan};
use crate::job::NOBODY;
use crate::sys::unix::{checked, end_group};

/// The longest request.
pub(super) const REQUEST_BYTES: usize = 64 << 10;
/// The most arguments that a request may add to the command.
pub(super) const MAX_ARGUMENTS: usize = 1024;
/// Enough for the stack of a server, or of its child.
const STACK_BYTES: usize = 512 << 10;

/// All that a server needs, made ready before it is forked.
pub(super) struct Setup<'a> {
    pub channel: BorrowedFd<'a>,
    pub namespaces: Option<MountPlan>,
    /// Whether root keeps the power to read other users' files.
    pub keeps_capabilities: bool,
    /// Whether each child becomes the user `nobody`, once its limits have been set.
    pub is_demoted: bool,
    /// The Landlock rules of the server itself. Those of each run come on top.
    pub rules: Option<OwnedFd>,
    /// The seccomp filters, which are empty if the kernel takes none.
    pub filters: [Vec<u8>; 2],
    pub command: ExecCommand,
    /// With the limit of its stack, the command is an interpreter that does the serving itself.
    pub interpreter: Option<Rlimit>,
}

/// A command as `execve` takes it, with room for more arguments.
pub(super) struct ExecCommand {
    folder: CString,
    words: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    strings: [Vec<CString>; 2],
}

impl ExecCommand {
    pub(super) fn new(
        words: &[OsString],
        variables: &[(&str, OsString)],
        folder: &Path,
    ) -> io::Result<Self> {
        let assign = |(name, value): &(&str, OsString)| {
            c_string([OsStr::new(name), value].join(OsStr::new("=")))
        };
        let strings: [Vec<CString>; 2] = [
            words.iter().map(c_string).collect::<io::Result<_>>()?,
            variables.iter().map(assign).collect::<io::Result<_>>()?,
        ];
        let [mut words, environment] = strings.each_ref().map(|strings| {
            let pointers = strings.iter().map(|string| string.as_ptr());
            Vec::from_iter(pointers.chain([ptr::null()]))
        });
        words.reserve(MAX_ARGUMENTS);
        Ok(Self {
            folder: c_string(folder)?,
            words,
            environment,
            strings,
        })
    }

    /// Becomes the command, with these further `arguments`, each of which ends in a NUL. It returns
    /// only if that fails.
    fn exec(&mut self, arguments: &[u8]) -> io::Error {
        let [fixed, _] = &self.strings;
        self.words.truncate(fixed.len());
        let arguments = arguments.split_inclusive(|&byte| byte == 0);
        for argument in arguments.take(MAX_ARGUMENTS) {
            self.words.push(argument.as_ptr().cast());
        }
        self.words.push(ptr::null());
        for _ in 0..100 {
            // SAFETY: both lists hold strings that end in a NUL, and then a null pointer.
            unsafe {
                libc::execve(
                    self.words[0],
                    self.words.as_ptr(),
                    self.environment.as_ptr(),
                )
            };
            let error = io::Error::last_os_error();
            if error.kind() != io::ErrorKind::ExecutableFileBusy {
                return error;
            }
            // A server that is just starting may still hold a new executable open for writing.
            thread::sleep(Duration::from_millis(10));
        }
        io::Error::from_raw_os_error(libc::ETXTBSY)
    }
}

/// Forks a server, and gives its process id.
pub(super) fn start(mut setup: Setup<'_>) -> io::Result<i32> {
    let flags = setup.namespaces.as_ref().map_or(0, |_| namespaces::FLAGS);
    let mut stacks = Vec::with_capacity(2 * STACK_BYTES);
    let (own_stack, child_stack) = stacks.spare_capacity_mut().split_at_mut(STACK_BYTES);
    let mut serve = || {
        prepare(&setup)?;
        if let Some(stack) = setup.interpreter {
            setrlimit(Resource::Stack, stack)?;
            return Err(setup.command.exec(&[]));
        }
        loop {
            serve_once(&mut setup, child_stack)?;
        }
    };
    // SAFETY: the new process has its own copy of all memory.
    unsafe { fork(flags, own_stack, &mut serve) }
}

/// Calls `work` on this `stack` in a new process, which then ends.
///
/// # Safety
/// With `CLONE_VM` among the `flags`, the caller must leave the stack, `work` and all that it uses
/// alone until that process has ended.
unsafe fn fork<F: FnMut() -> io::Result<()>>(
    flags: c_int,
    stack: &mut [MaybeUninit<u8>],
    work: &mut F,
) -> io::Result<i32> {
    extern "C" fn call<F: FnMut() -> io::Result<()>>(work: *mut c_void) -> c_int {
        // SAFETY: this is the pointer that `fork` passed.
        c_int::from(unsafe { (*work.cast::<F>())() }.is_err())
    }
    let top = stack.as_mut_ptr_range().end.map_addr(|end| end & !0xF);
    let work = ptr::from_mut(work).cast();
    // SAFETY: the stack and the closure are valid in the new process, as the caller has promised.
    checked(unsafe { libc::clone(call::<F>, top.cast(), flags | libc::SIGCHLD, work) })
}

/// Cuts a new server off from the process that it was copied from.
fn prepare(setup: &Setup<'_>) -> io::Result<()> {
    lead_new_session()?;
    reset_signals();
    dup2_stdout(setup.channel)?;
    dup2_stderr(setup.channel)?;
    dup2_stdin(open(c"/dev/null", OFlags::RDONLY, Mode::empty())?)?;
    // With this, not even root gets a capability back at exec.
    set_no_new_privs(true)?;
    setup.rules.iter().try_for_each(enforce_rules)?;
    close_other_files();
    if let Some(plan) = &setup.namespaces {
        plan.carry_out()?;
    }
    chdir(c"/")?;
    // Orphans then become this process's children, so that their time is counted.
    // Older releases of gVisor lack this.
    let _ = set_child_subreaper(Some(getpid()));
    if !setup.keeps_capabilities {
        let none = CapabilitySets {
            effective: CapabilitySet::empty(),
            permitted: CapabilitySet::empty(),
            inheritable: CapabilitySet::empty(),
        };
        set_capabilities(None, none)?;
    }
    setup
        .filters
        .iter()
        .try_for_each(|filter| install_filter(filter))
}

/// This calls libc's `setsid`, since rustix takes the result for a process id, and gVisor gives 0.
fn lead_new_session() -> io::Result<()> {
    // SAFETY: it takes nothing.
    checked(unsafe { libc::setsid() }).map(drop)
}

fn reset_signals() {
    let mut none = MaybeUninit::uninit();
    // SAFETY: the set is filled in before it is read, and the default action needs no handler.
    unsafe {
        for signal in 1..libc::SIGRTMIN() {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::sigemptyset(none.as_mut_ptr());
        libc::sigprocmask(libc::SIG_SETMASK, none.as_ptr(), ptr::null_mut());
    }
}

fn close_other_files() {
    // SAFETY: a server never returns to the code that owns these descriptors.
    unsafe {
        if libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) != 0 {
            // The kernel is older than 5.9.
            (3..1 << 16).for_each(|descriptor| _ = libc::close(descriptor));
        }
    }
}

fn enforce_rules(rules: &OwnedFd) -> io::Result<()> {
    // SAFETY: it takes plain numbers.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0) })?;
    Ok(())
}

pub(super) fn install_filter(instructions: &[u8]) -> io::Result<()> {
    if instructions.is_empty() {
        return Ok(());
    }
    let program = libc::sock_fprog {
        len: (instructions.len() / size_of::<libc::sock_filter>()) as u16,
        filter: instructions.as_ptr().cast_mut().cast(),
    };
    let operation = libc::SECCOMP_SET_MODE_FILTER;
    // Without this flag, some kernels slow the program down with a mitigation.
    let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the call only reads `program` and the instructions, which both outlive it.
    checked(unsafe { libc::syscall(libc::SYS_seccomp, operation, flags, &program) })?;
    Ok(())
}

/// Forks a child that waits for a request, and tells how its run ended.
fn serve_once(setup: &mut Setup<'_>, stack: &mut [MaybeUninit<u8>]) -> io::Result<()> {
    let mut work = || become_program(setup);
    // SAFETY: this process does nothing but wait until the child has ended. Sharing memory saves
    // copying it for a process that is about to exec.
    let child = unsafe { fork(libc::CLONE_VM, stack, &mut work) }?;
    let id = Pid::from_raw(child).ok_or(io::ErrorKind::InvalidData)?;
    // Until it is reaped, its id cannot pass to another process.
    waitid(
        WaitId::Pid(id),
        WaitIdOptions::EXITED | WaitIdOptions::NOWAIT,
    )?;
    let ended = end_group(child);

    let mut buffer = [0; 64];
    let mut text = io::Cursor::new(&mut buffer[..]);
    let (status, microseconds) = (ended.status.unwrap_or(-1), ended.cpu.as_micros());
    write!(text, "{status} {microseconds} {}", ended.peak_memory >> 10)?;
    let length = text.position() as usize;
    rustix::io::write(stdout(), &buffer[..length])?;
    Ok(())
}

/// Waits for a request, and carries it out. It returns only if that fails.
fn become_program(setup: &mut Setup<'_>) -> io::Result<()> {
    lead_new_session()?;
    rustix::io::write(stdout(), b"ready")?;

    let mut buffer = [0; REQUEST_BYTES];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(5))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let parts = &mut [IoSliceMut::new(&mut buffer)];
    let length = recvmsg(stdout(), parts, &mut attached, RecvFlags::CMSG_CLOEXEC)?.bytes;
    let Some(RecvAncillaryMessage::ScmRights(mut files)) = attached.drain().next() else {
        return Err(io::ErrorKind::UnexpectedEof.into());
    };
    let failures = files.next().ok_or(io::ErrorKind::InvalidData)?;
    let error = match confine(&buffer[..length], files, setup) {
        Ok(arguments) => setup.command.exec(arguments),
        Err(error) => error,
    };
    let number = error.raw_os_error().unwrap_or(libc::EINVAL);
    rustix::io::write(failures, &[number as u8])?;
    Err(error)
}

/// Takes on the streams, rules and filter of a `request`, and gives its arguments.
fn confine<'r>(
    request: &'r [u8],
    mut files: impl Iterator<Item = OwnedFd>,
    setup: &Setup<'_>,
) -> io::Result<&'r [u8]> {
    let invalid = io::ErrorKind::InvalidData;
    let (length, rest) = request.split_first_chunk().ok_or(invalid)?;
    let length = u16::from_le_bytes(*length).into();
    let (filter, arguments) = rest.split_at_checked(length).ok_or(invalid)?;

    chdir(setup.command.folder.as_c_str())?;
    for replace in [dup2_stdin, dup2_stdout, dup2_stderr::<OwnedFd>] {
        replace(files.next().ok_or(invalid)?)?;
    }
    files.next().iter().try_for_each(enforce_rules)?;
    if setup.is_demoted {
        // Root loses every capability with its id.
        let (user, group) = (Uid::from_raw(NOBODY), Gid::from_raw(NOBODY));
        set_thread_groups(&[])?;
        set_thread_res_gid(group, group, group)?;
        set_thread_res_uid(user, user, user)?;
    }
    install_filter(filter)?;
    Ok(arguments)
}
