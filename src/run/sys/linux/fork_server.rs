//! A started Python interpreter, which `fork_server.py` forks for each run of one script.
//!
//! The server says `ready`. A request is the run's folder, limits, seccomp filter and arguments,
//! apart by NULs, with its standard streams and any Landlock rules attached. The child answers with
//! its id once it is confined. After any one byte, the server reaps the child's group, and answers
//! `STATUS MICROSECONDS PEAK_KIB`.
#![deny(unsafe_code)]

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, IoSlice, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};

use super::{Confinement, Restrictions, exit_notice, restrict_server, seccomp};
use crate::run::job::{Job, Run};
use crate::run::sys::unix::outputs::Outputs;
use crate::run::sys::unix::process::{self, supervise};
use crate::run::sys::unix::{EndedGroup, cpu_backstop, end_group, isolate, kill_group};
use crate::spec::Limits;
use crate::support::cleanup::{Leftover, Scratch, Tracked};

/// For any answer of the server's.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub(crate) struct ForkServer {
    group: i32,
    channel: BufReader<UnixStream>,
    _tracked: Tracked,
    _folder: Scratch,
}

impl ForkServer {
    /// For the `job`'s command and memory limit. An interpreter that ignores `PYTHONPATH` runs the
    /// script unconfined instead, so it must first be tried on a harmless one.
    pub(crate) fn start(job: &Job<'_>, confinement: Option<&Confinement>) -> io::Result<Self> {
        let folder = Scratch::new().map_err(io::Error::other)?;
        let source = &include_bytes!("fork_server.py")[..];
        folder
            .store("sitecustomize.py", source)
            .map_err(io::Error::other)?;
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(PATIENCE))?;

        let mut command = process::command(job)?;
        command
            .current_dir(folder.path())
            .env("PYTHONPATH", folder.path())
            .stdin(Stdio::null())
            .stderr(OwnedFd::from(theirs.try_clone()?))
            .stdout(OwnedFd::from(theirs));
        // Each child sets these two for itself.
        let limits = Limits {
            cpu: Duration::from_secs(u32::MAX.into()),
            output: u64::MAX,
            ..job.limits
        };
        isolate(&mut command, limits);
        restrict_server(&mut command, confinement);
        let (child, _tracked) = process::spawn(command)?;

        let mut server = Self {
            group: child.id() as i32,
            channel: BufReader::new(ours),
            _tracked,
            _folder: folder,
        };
        // Only a child can be waited for without such a notice.
        if server.answer()? != "ready" || exit_notice(server.group).is_none() {
            return Err(io::ErrorKind::Unsupported.into());
        }
        Ok(server)
    }

    /// As `process::run` would, where the job's command ends with `arguments`.
    pub(crate) fn run(
        &mut self,
        job: &Job<'_>,
        arguments: &[OsString],
        confinement: Option<&Confinement>,
    ) -> io::Result<Run> {
        let Restrictions { rules, filter } = Restrictions::new(job, confinement)?;
        let stdin = process::input(job)?;
        let (stdout, stdout_end) = io::pipe()?;
        let (stderr, stderr_end) = io::pipe()?;
        let mut files = vec![stdin.as_fd(), stdout_end.as_fd(), stderr_end.as_fd()];
        files.extend(rules.as_ref().map(AsFd::as_fd));

        let mut request = job.folder.as_os_str().as_bytes().to_vec();
        let (seconds, output) = (cpu_backstop(&job.limits), job.limits.output);
        let filter = seccomp::in_hexadecimal(&filter.unwrap_or_default());
        let call = libc::SYS_seccomp;
        write!(request, "\0{seconds}\0{output}\0{call}\0{filter}")?;
        for argument in arguments {
            request.push(0);
            request.extend(argument.as_bytes());
        }
        let (group, _tracked) = Tracked::new(|| {
            self.send(&request, &files)?;
            let group = self.answer()?.parse().map_err(io::Error::other)?;
            Ok((group, Leftover::ProcessGroup(group)))
        })?;
        drop((stdout_end, stderr_end));

        let outputs = Outputs::new(Some(stdout.into()), Some(stderr.into()));
        supervise(group, outputs, job, || self.end(group))
    }

    fn end(&mut self, group: i32) -> io::Result<EndedGroup> {
        kill_group(group);
        self.send(b".", &[])?;
        let answer = self.answer()?;
        let numbers: Vec<u64> = answer.split(' ').flat_map(str::parse).collect();
        let [status, microseconds, peak_kib] = numbers[..] else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        Ok(EndedGroup {
            status: Some(ExitStatus::from_raw(status as i32)),
            cpu: Duration::from_micros(microseconds),
            peak_memory: peak_kib << 10,
        })
    }

    fn send(&self, message: &[u8], files: &[BorrowedFd<'_>]) -> io::Result<()> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        if !files.is_empty() {
            attached.push(SendAncillaryMessage::ScmRights(files));
        }
        let message = [IoSlice::new(message)];
        sendmsg(
            self.channel.get_ref(),
            &message,
            &mut attached,
            SendFlags::NOSIGNAL,
        )?;
        Ok(())
    }

    fn answer(&mut self) -> io::Result<String> {
        let mut line = String::new();
        self.channel.read_line(&mut line)?;
        Ok(line.trim_end().to_owned())
    }
}

impl Drop for ForkServer {
    fn drop(&mut self) {
        end_group(self.group);
    }
}
