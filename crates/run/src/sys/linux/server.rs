//! A server: a confined process that forks a child for each run of one command.
//!
//! All messages go over one socket, which is the server's standard output.
//!
//! 1. The server forks, and the child says `ready`. The kernel tells us who said it, so its limits
//!    can be set before it does anything else.
//! 2. We send the child a request: two bytes with the length of a seccomp filter, that filter, and
//!    the run's arguments, each ended by a NUL. Attached are a pipe for failures, the three
//!    standard streams and any Landlock rules.
//! 3. The child confines itself and becomes the program, which closes that pipe. If it cannot, it
//!    first writes the error's number there.
//! 4. Once the child has ended, the server kills and reaps its group, and says
//!    `STATUS MICROSECONDS PEAK_KIB`.
#![deny(unsafe_code)]

use std::fs::{self, File};
use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::{FileType, fstat};
use rustix::io::retry_on_intr;
use rustix::net::sockopt::{Timeout, set_socket_passcred, set_socket_timeout};
use rustix::net::{
    AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, Shutdown, SocketFlags, SocketType, recvmsg, sendmsg, shutdown,
    socketpair,
};
use rustix::process::{Pid, PidfdFlags, Resource, pidfd_open, prlimit};
use support::cleanup::{self, Leftover, Scratch, Tracked};

use super::forked::{self, ExecCommand, MAX_ARGUMENTS, REQUEST_BYTES, Setup};
use super::landlock::Readable;
use super::namespaces::MountPlan;
use super::{HAS_SECCOMP, LANDLOCK_VERSION, Lifeline, give_to_nobody, landlock, seccomp};
use crate::job::{Access, Job, Launch, MAX_PROCESSES, MAX_THREADS, NOBODY, Run, Streams};
use crate::sys::unix::disk::Folder;
use crate::sys::unix::watch::{OutputPipes, Started, supervise};
use crate::sys::unix::{
    EndedGroup, at_most, end_group, kill_group, readable, resource_limits, run_files, stack_limit,
};

/// How long any answer of the server's may take.
const PATIENCE: Duration = Duration::from_secs(60);
/// A server that has not ended this long after it was told to is killed.
const TIME_TO_END: Duration = Duration::from_secs(1);
/// With no namespaces, a program may read these files of `/proc`, and those about itself.
const MACHINE_FACTS: [&str; 5] = [
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/proc/loadavg",
    "/proc/sys/vm",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ServerKind {
    /// Each child starts the command anew.
    Exec,
    /// The server is the command, a Python interpreter, and each child goes on to its script.
    Python,
}

#[derive(Debug)]
pub(super) struct Server {
    process: i32,
    channel: OwnedFd,
    /// The child that waits for a request, once it has said so.
    waiting: Option<Pid>,
    /// Where its runs work, as they see it.
    folder: PathBuf,
    /// Our way to its own file system, if it has namespaces.
    root: Option<PathBuf>,
    lifeline: Option<Lifeline>,
    _tracked: Tracked,
    _scratch: Scratch,
}

impl Server {
    /// Starts a server for a command that may read what is `readable`, or else everything.
    pub(super) fn start(
        kind: ServerKind,
        launch: &Launch,
        readable: Option<&Readable>,
    ) -> io::Result<Self> {
        if launch.is_demoted {
            return Self::start_in(None, kind, launch);
        }
        // Many systems deny namespaces, in many ways, so the only test is to try.
        readable
            .and_then(|readable| Self::start_in(Some(readable), kind, launch).ok())
            .map_or_else(|| Self::start_in(None, kind, launch), Ok)
    }

    /// With a `view`, it gets namespaces that hold those files.
    fn start_in(view: Option<&Readable>, kind: ServerKind, launch: &Launch) -> io::Result<Self> {
        let scratch = Scratch::new().map_err(io::Error::other)?;
        let home = scratch.path().join("home");
        fs::create_dir(&home)?;
        if launch.is_demoted {
            for folder in [scratch.path(), &home] {
                fs::set_permissions(folder, PermissionsExt::from_mode(0o711))?;
            }
        }
        let folder = launch.build.clone().unwrap_or(home.join("run"));
        let mut variables = launch.environment(&folder)?;
        let mut view = view.cloned();
        if kind == ServerKind::Python {
            let source = &include_bytes!("server.py")[..];
            let stored = scratch.store("start/sitecustomize.py", source);
            let start = stored.map_err(io::Error::other)?.with_file_name("");
            view.iter_mut().for_each(|view| view.add(&start, &[]));
            variables.push(("PYTHONPATH", start.components().as_path().into()));
            variables.push(("SYS_SECCOMP", libc::SYS_seccomp.to_string().into()));
        }

        let (family, flags) = (AddressFamily::UNIX, SocketFlags::CLOEXEC);
        let (channel, theirs) = socketpair(family, SocketType::SEQPACKET, flags, None)?;
        set_socket_passcred(&channel, true)?;
        set_socket_timeout(&channel, Timeout::Recv, Some(PATIENCE))?;
        let plan = view
            .as_ref()
            .map(|view| MountPlan::new(launch, view, &home));
        // A spec may call any file its Python, so that must not be able to write either.
        let mut rules = None;
        if kind == ServerKind::Python && view.is_none() {
            let mut writable = vec![home.as_path()];
            if let Access::Own { results } = &launch.access {
                writable.push(results);
            }
            rules = landlock::rules(&[Path::new("/")], &writable)?;
        }
        let setup = Setup {
            channel: theirs.as_fd(),
            namespaces: plan.transpose()?,
            rules,
            keeps_capabilities: launch.is_own() || launch.is_demoted,
            is_demoted: launch.is_demoted,
            filters: [
                filter(|| seccomp::allowed(launch.is_own(), *LANDLOCK_VERSION))?,
                filter(seccomp::unsupported)?,
            ],
            command: ExecCommand::new(&launch.command, &variables, &folder)?,
            interpreter: (kind == ServerKind::Python).then(|| stack_limit(&launch.limits)),
        };
        let (process, _tracked) = Tracked::new(|| {
            let process = forked::start(setup)?;
            Ok((process, Leftover::ProcessGroup(process)))
        })?;
        drop(theirs);

        let mut server = Self {
            process,
            channel,
            waiting: None,
            folder,
            root: view.map(|_| format!("/proc/{process}/root").into()),
            lifeline: None,
            _tracked,
            _scratch: scratch,
        };
        server.lifeline = Lifeline::new(process).ok();
        server.waiting = Some(server.next_child()?);
        // gVisor knows no group until its leader has made it.
        if server.lifeline.is_none() {
            server.lifeline = Some(Lifeline::new(process)?);
        }
        if let Some(root) = &server.root {
            fs::metadata(root)?;
        }
        Ok(server)
    }

    /// After an error, the server must not be used again.
    pub(super) fn run(
        &mut self,
        job: &Job<'_>,
        launch: &Launch,
        readable: Option<&Readable>,
    ) -> io::Result<Run> {
        let child = self.waiting.take().map_or_else(|| self.next_child(), Ok)?;
        let group = child.as_raw_pid();
        let _lifeline = Lifeline::new(group)?;
        let (_, _tracked) = Tracked::new(|| Ok(((), Leftover::ProcessGroup(group))))?;
        self.set_limits(child, job)?;

        let path = match &self.root {
            Some(root) => root.join(self.folder.strip_prefix("/").unwrap_or(&self.folder)),
            None => self.folder.clone(),
        };
        let is_new = launch.build.is_none();
        if is_new {
            fs::create_dir(&path)?;
            run_files::lay(&path, job)?;
            if launch.is_demoted {
                give_to_nobody(&path)?;
            }
        }
        // The kernel would forget this folder, and the rule about it, if nobody held it open.
        let about_itself = PathBuf::from(format!("/proc/{group}"));
        let _held = File::open(&about_itself);
        let rules = self.rules(job, readable, &path, &about_itself)?;
        let started = Started {
            group,
            outputs: self.request(group, job, launch, rules)?,
            exit_notice: Some(self.channel.as_fd()),
            folder: if is_new && self.root.is_some() {
                Folder::on_own_disk(&path)
            } else {
                Folder::shared(&path, launch)
            },
        };
        let run = supervise(started, job, || self.end(group));
        if is_new {
            cleanup::remove(&path);
        }
        run
    }

    fn next_child(&self) -> io::Result<Pid> {
        match self.receive()? {
            (message, Some(child)) if message == "ready" => Ok(child),
            _ => Err(io::Error::other("the process that starts it has failed")),
        }
    }

    fn set_limits(&self, child: Pid, job: &Job<'_>) -> io::Result<()> {
        for (resource, limit) in resource_limits(&job.limits) {
            prlimit(Some(child), resource, limit)?;
        }
        // With no namespaces, this would count all of the teacher's threads too.
        if self.root.is_some() {
            let most = at_most(Resource::Nproc, (MAX_THREADS + MAX_PROCESSES) as u64);
            prlimit(Some(child), Resource::Nproc, most)?;
        }
        Ok(())
    }

    fn rules(
        &self,
        job: &Job<'_>,
        readable: Option<&Readable>,
        folder: &Path,
        about_itself: &Path,
    ) -> io::Result<Option<OwnedFd>> {
        let mut paths: Vec<&Path> = match (&self.root, readable) {
            (Some(root), _) => vec![root],
            (None, Some(readable)) => {
                let facts = MACHINE_FACTS.map(Path::new).into_iter();
                let paths = readable.paths.iter().map(PathBuf::as_path);
                paths.chain(facts).chain([about_itself]).collect()
            }
            (None, None) => vec![Path::new("/")],
        };
        // Opening `/dev/stdin` opens the input's own file.
        if let Streams::Kept(Some(input)) = job.streams {
            paths.push(input);
        }
        let writable = Vec::from_iter([folder].into_iter().chain(job.results));
        landlock::rules(&paths, &writable)
    }

    /// Has the waiting child become the program, and gives the outputs of that.
    fn request<'a>(
        &self,
        group: i32,
        job: &Job<'a>,
        launch: &Launch,
        rules: Option<OwnedFd>,
    ) -> io::Result<OutputPipes<'a>> {
        let are_signals_kept_in =
            self.root.is_some() || *LANDLOCK_VERSION >= landlock::GUARDS_SIGNALS;
        let filter = filter(|| seccomp::ignored((!are_signals_kept_in).then_some(group)))?;
        let mut request = [&(filter.len() as u16).to_le_bytes()[..], &filter].concat();
        for argument in job.arguments {
            request.extend(argument.as_bytes());
            request.push(0);
        }
        if request.len() > REQUEST_BYTES || job.arguments.len() > MAX_ARGUMENTS {
            return Err(io::ErrorKind::ArgumentListTooLong.into());
        }

        let (mut failures, failures_end) = io::pipe()?;
        let (outputs, streams) = OutputPipes::connect(job.streams)?;
        for stream in &streams {
            // Only a pipe's owner can open it again, as `/dev/stdout`. gVisor keeps the owner.
            if launch.is_demoted && FileType::from_raw_mode(fstat(stream)?.st_mode).is_fifo() {
                let _ = fchown(stream, Some(NOBODY), Some(NOBODY));
            }
        }
        let files = [failures_end.into()].into_iter().chain(streams);
        self.send(&request, files.chain(rules).collect())?;
        let mut failure = Vec::new();
        failures.read_to_end(&mut failure)?;
        match failure.first() {
            Some(&number) => Err(io::Error::from_raw_os_error(number.into())),
            None => Ok(outputs),
        }
    }

    fn end(&self, group: i32) -> io::Result<EndedGroup> {
        kill_group(group);
        let (answer, _) = self.receive()?;
        let numbers: Vec<u64> = answer.split(' ').flat_map(str::parse).collect();
        let [status, microseconds, peak_kib] = numbers[..] else {
            return Err(io::Error::other("its exit status was lost"));
        };
        Ok(EndedGroup {
            status: Some(status as i32),
            cpu: Duration::from_micros(microseconds),
            peak_memory: peak_kib << 10,
        })
    }

    fn send(&self, message: &[u8], files: Vec<OwnedFd>) -> io::Result<()> {
        let files: Vec<BorrowedFd<'_>> = files.iter().map(AsFd::as_fd).collect();
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(5))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        attached.push(SendAncillaryMessage::ScmRights(&files));
        let parts = [IoSlice::new(message)];
        sendmsg(&self.channel, &parts, &mut attached, SendFlags::NOSIGNAL)?;
        Ok(())
    }

    /// Gives the next message and its sender. The message is empty once the server is gone.
    fn receive(&self) -> io::Result<(String, Option<Pid>)> {
        let mut buffer = [0; 64];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmCredentials(1))];
        let mut attached = RecvAncillaryBuffer::new(&mut space);
        let received = retry_on_intr(|| {
            let parts = &mut [IoSliceMut::new(&mut buffer)];
            recvmsg(&self.channel, parts, &mut attached, RecvFlags::empty())
        })?;
        let sender = match attached.drain().next() {
            Some(RecvAncillaryMessage::ScmCredentials(sender)) => Some(sender.pid),
            _ => None,
        };
        let message = String::from_utf8_lossy(&buffer[..received.bytes]);
        Ok((message.into_owned(), sender))
    }
}

/// The filter that `make` gives, or an empty one if the kernel takes none.
fn filter(make: impl FnOnce() -> io::Result<Vec<u8>>) -> io::Result<Vec<u8>> {
    if *HAS_SECCOMP { make() } else { Ok(Vec::new()) }
}

impl Drop for Server {
    /// The waiting child ends when it finds the channel shut. The server then reaps it and ends
    /// too, so that no orphan is left.
    fn drop(&mut self) {
        let _ = shutdown(&self.channel, Shutdown::Both);
        let server = Pid::from_raw(self.process);
        if let Some(Ok(exit_notice)) = server.map(|id| pidfd_open(id, PidfdFlags::empty())) {
            readable([Some(exit_notice.as_fd())], TIME_TO_END);
        }
        end_group(self.process);
    }
}
