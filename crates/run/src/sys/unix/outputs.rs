//! Reads a child's standard output and standard error as they come, so that it never blocks.
#![deny(unsafe_code)]

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::Duration;

use super::{EndedGroup, readable};
use crate::job::{Ending, Run, Streams};

/// How much of each end of standard error is kept.
const STDERR_BYTES: usize = 2048;

pub(crate) struct Outputs {
    stdout: Stream,
    stderr: Stream,
    is_stderr_cut: bool,
}

/// What happened during one wait.
pub(super) struct Activity {
    pub has_data: bool,
    pub has_ended: bool,
}

impl Outputs {
    /// Also gives the three standard streams of the child.
    pub(crate) fn connect(streams: Streams<'_>) -> io::Result<(Self, [OwnedFd; 3])> {
        let (stdin, stdout, stdout_end) = match streams {
            Streams::Kept(input) => {
                let input = File::open(input.unwrap_or(Path::new("/dev/null")))?;
                let (stdout, end) = io::pipe()?;
                (input.into(), Some(stdout.into()), end)
            }
            Streams::Piped(pipes) => {
                let end = pipes.output.take().ok_or(io::ErrorKind::BrokenPipe)?;
                (pipes.input.try_clone()?.into(), None, end)
            }
        };
        let (stderr, stderr_end) = io::pipe()?;
        let outputs = Self {
            stdout: Stream::new(stdout),
            stderr: Stream::new(Some(stderr.into())),
            is_stderr_cut: false,
        };
        Ok((outputs, [stdin, stdout_end.into(), stderr_end.into()]))
    }

    pub(super) fn stdout_bytes(&self) -> u64 {
        self.stdout.bytes.len() as u64
    }

    pub(super) fn are_closed(&self) -> bool {
        self.stdout.pipe.is_none() && self.stderr.pipe.is_none()
    }

    /// Takes what either pipe has, waiting up to `timeout` for something to happen.
    pub(super) fn collect(
        &mut self,
        exit_notice: Option<BorrowedFd<'_>>,
        timeout: Duration,
    ) -> Activity {
        let sources = [
            self.stdout.descriptor(),
            self.stderr.descriptor(),
            exit_notice,
        ];
        let [has_stdout, has_stderr, has_ended] = readable(sources, timeout);
        if has_stdout {
            self.stdout.read_some();
        }
        if has_stderr {
            self.stderr.read_some();
            self.cut_middle_of_stderr();
        }
        Activity {
            has_data: has_stdout || has_stderr,
            has_ended,
        }
    }

    fn cut_middle_of_stderr(&mut self) {
        let length = self.stderr.bytes.len();
        if length > 2 * STDERR_BYTES {
            self.stderr.bytes.drain(STDERR_BYTES..length - STDERR_BYTES);
            self.is_stderr_cut = true;
        }
    }

    pub(super) fn into_run(self, ending: Ending, ended: &EndedGroup) -> Run {
        let mut stderr = self.stderr.bytes;
        if self.is_stderr_cut {
            stderr.splice(STDERR_BYTES..STDERR_BYTES, "\n…\n".bytes());
        }
        Run {
            ending,
            stdout: self.stdout.bytes,
            stderr,
            cpu: ended.cpu,
            peak_memory: ended.peak_memory,
        }
    }
}

struct Stream {
    /// `None` once it is closed.
    pipe: Option<File>,
    bytes: Vec<u8>,
}

impl Stream {
    fn new(pipe: Option<OwnedFd>) -> Self {
        Self {
            pipe: pipe.map(File::from),
            bytes: Vec::new(),
        }
    }

    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.pipe.as_ref().map(AsFd::as_fd)
    }

    fn read_some(&mut self) {
        let Some(pipe) = &mut self.pipe else {
            return;
        };
        let mut buffer = [0; 16 << 10];
        match pipe.read(&mut buffer) {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => self.pipe = None,
            Ok(count) => self.bytes.extend(&buffer[..count]),
        }
    }
}
