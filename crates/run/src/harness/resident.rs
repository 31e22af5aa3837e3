//! One process of a harness. A thread of its own watches it from its start to its end.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use support::error::{Attempt, Result};

use super::{Desk, Harness};
use crate::context::RunContext;
use crate::job::{Job, Service, Streams};
use crate::{Ending, Run};

/// The longest first line of a reply.
const MAX_HEADING: u64 = 100;
/// The time that a process has before its first request.
const TIME_TO_START: Duration = Duration::from_secs(1);

/// What came of one request.
#[derive(Debug)]
pub(crate) struct Reply {
    /// The exit code, unless the run ended by a signal or was refused.
    pub code: Option<i32>,
    pub is_refusal: bool,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
    /// What the probes have to say.
    #[cfg_attr(not(feature = "instrument"), allow(dead_code))]
    pub report: Vec<u8>,
    /// The CPU time and the bytes that the process was seen to take meanwhile. A quick run shows none.
    pub cpu: Duration,
    pub memory: u64,
}

#[derive(Debug)]
pub(crate) struct Resident {
    requests: Option<PipeWriter>,
    replies: BufReader<PipeReader>,
    desk: Arc<Desk>,
    watcher: Option<JoinHandle<io::Result<Run>>>,
    context: RunContext,
    /// What is to be sent before the next request.
    unsent: String,
    /// The number of requests that it has replied to.
    pub replied: usize,
    /// The input and the result of its latest run, for whoever wants to keep them here.
    pub latest: Option<(Vec<u8>, Run)>,
}

impl Resident {
    pub(super) fn start(harness: &Harness) -> Result<Self> {
        let (input, requests) = io::pipe().trying_to("make a pipe")?;
        let (replies, output) = io::pipe().trying_to("make a pipe")?;
        let desk = Arc::new(Desk::new(TIME_TO_START));
        let (launcher, context) = (harness.launcher.clone(), harness.context.clone());
        let (command, limits, watched) = (harness.command.clone(), harness.limits, desk.clone());
        let watch = move || {
            let service = Service {
                input,
                output: Some(output).into(),
                desk: &watched,
            };
            let job = Job {
                streams: Streams::Served(&service),
                ..Job::reading(None, limits)
            };
            context.run(&command, job, |job| launcher.run(job))
        };
        let watcher = thread::Builder::new().spawn(watch);
        Ok(Self {
            requests: Some(requests),
            replies: BufReader::new(replies),
            desk,
            watcher: Some(watcher.trying_to("watch a program")?),
            context: harness.context.clone(),
            unsent: harness.opening.clone(),
            replied: 0,
            latest: None,
        })
    }

    /// Runs the program on an `input`, with these `settings` for any probes. The process is ended if
    /// that takes more than the `allowance` of CPU time. After `None`, it can only be closed.
    pub(crate) fn ask(
        &mut self,
        input: &[u8],
        settings: &str,
        allowance: Duration,
        most_bytes: u64,
    ) -> Result<Option<Reply>> {
        let context = self.context.clone();
        let _worker = context.worker().trying_to("run a program")?;
        let opening = std::mem::take(&mut self.unsent);
        let heading = format!("{opening}{}{settings}\n", input.len());
        let request = [heading.as_bytes(), input].concat();
        self.desk.begin(allowance);
        let is_sent = (self.requests.as_mut()).is_some_and(|pipe| pipe.write_all(&request).is_ok());
        let reply = is_sent.then(|| self.read_reply(most_bytes)).flatten();
        context.spend(self.desk.used().0);
        context.cancel.check()?;
        self.replied += usize::from(reply.is_some());
        Ok(reply)
    }

    fn read_reply(&mut self, most_bytes: u64) -> Option<Reply> {
        let mut heading = String::new();
        let mut line = (&mut self.replies).take(MAX_HEADING);
        line.read_line(&mut heading).ok()?;
        let words = heading.strip_prefix("reply ")?.strip_suffix('\n')?;
        let mut words = words.split(' ');
        let status: i32 = words.next()?.parse().ok()?;
        let mut part = || {
            let length: u64 = words.next()?.parse().ok()?;
            let mut bytes = vec![0; (length <= most_bytes).then_some(length as usize)?];
            self.replies.read_exact(&mut bytes).ok()?;
            Some(bytes)
        };
        let (output, errors, report) = (part()?, part()?, part()?);
        let (cpu, memory) = self.desk.used();
        Some(Reply {
            code: (status >= 0).then_some(status),
            is_refusal: status == -2,
            output,
            errors,
            report,
            cpu,
            memory,
        })
    }

    /// Ends the process if it still runs, and says how it ended.
    pub(crate) fn close(&mut self) -> Result<Ending> {
        self.requests = None;
        self.desk.sitting().is_closed = true;
        let Some(watcher) = self.watcher.take() else {
            return Ok(Ending::Exit(0));
        };
        let run = watcher
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok(run.trying_to("run a program")?.ending)
    }
}

impl Drop for Resident {
    fn drop(&mut self) {
        let _ = self.close();
    }
}
