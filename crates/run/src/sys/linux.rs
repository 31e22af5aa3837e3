//! Linux, where programs are confined. `docs/containment.md` says what they can still do.
//!
//! Two things confine every program, and need no privilege: `landlock` says which files it may read
//! and write, and `seccomp` which system calls it may make. Where the system grants `namespaces`,
//! a student's program also sees no other file or process, and gets a disk of its own.
//!
//! Where the kernel lacks the first two, root can still have a student's program *demoted*: it runs as
//! the user `nobody`, who cannot enter the temporary folders of the tests and of the spec's programs.
//!
//! Setting that up costs more than most tests do. So it is done once, for a `server`, which then
//! forks a process for each run.

mod forked;
mod landlock;
mod namespaces;
mod seccomp;
mod server;

use std::ffi::{CString, OsStr};
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::lchown;
use std::path::Path;
use std::ptr;
use std::sync::{LazyLock, Mutex, PoisonError};

use libc::c_long;

use self::landlock::Readable;
use self::server::{Server, ServerKind};
use super::unix::{checked, entries};
use crate::job::{Access, Job, Launch, NOBODY, Run};

/// The version of Landlock that this kernel has, or 0 if it has none.
static LANDLOCK_VERSION: LazyLock<c_long> = LazyLock::new(|| {
    const ASK_VERSION: u32 = 1;
    let nothing = ptr::null::<u8>();
    // SAFETY: with this flag, the call reads no memory.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, nothing, 0, ASK_VERSION) }.max(0)
});

static HAS_SECCOMP: LazyLock<bool> = LazyLock::new(|| {
    let operation = libc::SECCOMP_GET_ACTION_AVAIL;
    // SAFETY: the call only reads the number that it is pointed at.
    let answer =
        unsafe { libc::syscall(libc::SYS_seccomp, operation, 0, &libc::SECCOMP_RET_ERRNO) };
    answer == 0 && seccomp::fits_this_machine()
});

/// Why programs cannot be confined here, if they cannot.
pub(crate) fn confinement_gap() -> Option<&'static str> {
    if *LANDLOCK_VERSION == 0 {
        Some("this kernel has no Landlock")
    } else if !*HAS_SECCOMP {
        Some("this kernel has no seccomp filters that fit")
    } else {
        None
    }
}

/// Makes `nobody` the owner of `folder` and of all that it holds. No link is followed.
pub(crate) fn give_to_nobody(folder: &Path) -> io::Result<()> {
    let mut waiting = vec![folder.to_owned()];
    while let Some(path) = waiting.pop() {
        if path.symlink_metadata()?.is_dir() {
            waiting.extend(entries(&path));
        }
        lchown(path, Some(NOBODY), Some(NOBODY))?;
    }
    Ok(())
}

/// Runs one command, as often as it is asked to and on any number of threads.
#[derive(Debug)]
pub(crate) struct Launcher {
    launch: Launch,
    /// What it may read, or `None` if it may read everything.
    readable: Option<Readable>,
    /// The servers of each `ServerKind` that are idle. There are as many as there have been runs at once.
    idle: [Mutex<Vec<Server>>; 2],
}

impl Launcher {
    pub(crate) fn new(launch: Launch) -> Self {
        let readable = match &launch.access {
            Access::Own { .. } => None,
            Access::Student { readable, secrets } => Some(Readable::new(readable, secrets)),
        };
        Self {
            launch,
            readable,
            idle: Default::default(),
        }
    }

    pub(crate) fn launch(&self) -> &Launch {
        &self.launch
    }

    pub(crate) fn run(&self, job: &Job<'_>) -> io::Result<Run> {
        self.serve(ServerKind::Exec, job)
    }

    /// Runs a Python script by forking an interpreter that has already started. It gives `None` if
    /// that failed, which a plain start need not.
    ///
    /// An interpreter that ignores `PYTHONPATH` runs the script at once, and it could read more
    /// than a run may. So each must first be tried on a harmless script.
    pub(crate) fn fork_python(&self, job: &Job<'_>) -> Option<Run> {
        // The size of the stack follows the memory limit, and is fixed when an interpreter starts.
        // Only a new process of ours changes its user.
        if job.limits.memory != self.launch.limits.memory || self.launch.is_demoted {
            return None;
        }
        self.serve(ServerKind::Python, job).ok()
    }

    fn serve(&self, kind: ServerKind, job: &Job<'_>) -> io::Result<Run> {
        let idle = || {
            let servers = self.idle[kind as usize].lock();
            servers.unwrap_or_else(PoisonError::into_inner)
        };
        let waiting = idle().pop();
        let mut server = match waiting {
            Some(server) => server,
            None => Server::start(kind, &self.launch, self.readable.as_ref())?,
        };
        let run = server.run(job, &self.launch, self.readable.as_ref())?;
        idle().push(server);
        Ok(run)
    }
}

fn c_string(text: impl AsRef<OsStr>) -> io::Result<CString> {
    Ok(CString::new(text.as_ref().as_bytes())?)
}

/// Has the kernel kill a process group when this is dropped, or when this process dies in any way.
///
/// It is a pipe whose ends each signal the group when the other end closes.
#[derive(Debug)]
struct Lifeline {
    _ends: (PipeReader, PipeWriter),
}

impl Lifeline {
    fn new(group: i32) -> io::Result<Self> {
        const F_SETSIG: i32 = 10;
        let (reader, writer) = io::pipe()?;
        let ends = [reader.as_raw_fd(), writer.as_raw_fd()];
        // gVisor, which has no seccomp that fits, signals at once for an end that can be written.
        for &end in &ends[..if *HAS_SECCOMP { 2 } else { 1 }] {
            for (command, value) in [
                (libc::F_SETOWN, -group),
                (F_SETSIG, libc::SIGKILL),
                (libc::F_SETFL, libc::O_ASYNC),
            ] {
                // SAFETY: these commands take plain numbers.
                checked(unsafe { libc::fcntl(end, command, value) })?;
            }
        }
        Ok(Self {
            _ends: (reader, writer),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::process::{self, Command};
    use std::thread;

    use rustix::process::{Pid, Signal, kill_process};

    use super::{HAS_SECCOMP, forked, seccomp};

    /// The tests of containment cannot reach this on a kernel whose Landlock guards signals.
    #[test]
    fn a_signal_for_a_process_outside_the_run_is_not_sent() {
        if !*HAS_SECCOMP {
            return assert!(std::env::var_os("CI").is_none(), "CI needs seccomp");
        }
        let signal_that_ends = |is_in_run: bool| {
            let mut other = Command::new("sleep").arg("60").spawn().unwrap();
            let leader = if is_in_run { other.id() } else { process::id() };
            let filter = seccomp::ignored(Some(leader as i32)).unwrap();
            let id = Pid::from_child(&other);
            // A filter holds only for the thread that installs it.
            let filtered = thread::spawn(move || {
                rustix::thread::set_no_new_privs(true).unwrap();
                forked::install_filter(&filter).unwrap();
                kill_process(id, Signal::KILL).unwrap();
            });
            filtered.join().unwrap();
            kill_process(id, Signal::TERM).unwrap();
            other.wait().unwrap().to_string()
        };
        assert!(signal_that_ends(true).contains("SIGKILL"));
        assert!(signal_that_ends(false).contains("SIGTERM"));
    }
}
