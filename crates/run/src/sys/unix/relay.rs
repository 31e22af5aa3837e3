//! Carries what two programs say to each other. It never makes either wait to write, so full pipes
//! cannot lock them.
#![deny(unsafe_code)]

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::PollFlags;
use rustix::fs::{OFlags, fcntl_setfl};

use super::ready;

const PATIENCE: Duration = Duration::from_secs(1);
/// A source that is not over this long after it closed has closed on purpose, and lives on.
const TIME_TO_END: Duration = Duration::from_millis(200);
const TICK: Duration = Duration::from_millis(1);

/// A channel carries one direction. Each end is `None` once it is closed.
struct Channel {
    from: Option<PipeReader>,
    to: Option<PipeWriter>,
    backlog: VecDeque<u8>,
    /// The moment when `from` closed.
    closed_at: Option<Instant>,
}

/// Copies each of the two `channels` until both sources have closed. `overhear` is told the channel
/// and the bytes, and says whether to pass them on. A channel's end is passed on once its source
/// `is_over`, since a process closes its pipes a moment before its end can be seen.
pub(crate) fn relay(
    channels: [(PipeReader, PipeWriter); 2],
    mut overhear: impl FnMut(usize, &[u8]) -> bool,
    is_over: impl Fn(usize) -> bool,
) -> io::Result<()> {
    for (_, to) in &channels {
        fcntl_setfl(to, OFlags::NONBLOCK)?;
    }
    let mut channels = channels.map(|(from, to)| Channel {
        from: Some(from),
        to: Some(to),
        backlog: VecDeque::new(),
        closed_at: None,
    });
    let mut buffer = vec![0; 64 << 10];
    while channels
        .iter()
        .any(|channel| channel.from.is_some() || channel.to.is_some())
    {
        let sources = channels
            .each_ref()
            .map(|channel| (channel.from.as_ref().map(AsFd::as_fd), PollFlags::IN));
        let targets = channels.each_ref().map(|channel| {
            let target = match &channel.to {
                Some(to) if !channel.backlog.is_empty() => Some(to.as_fd()),
                _ => None,
            };
            (target, PollFlags::OUT)
        });
        let timeout = if channels.iter().any(Channel::is_spent) {
            TICK
        } else {
            PATIENCE
        };
        let is_ready = ready([sources[0], sources[1], targets[0], targets[1]], timeout);
        for (index, channel) in channels.iter_mut().enumerate() {
            if is_ready[index] {
                let said = channel.receive(&mut buffer);
                if !said.is_empty() && overhear(index, said) {
                    channel.backlog.extend(said);
                }
            }
            channel.send();
            let is_overdue = |closed_at: Instant| closed_at.elapsed() > TIME_TO_END;
            if channel.is_spent() && (is_over(index) || channel.closed_at.is_some_and(is_overdue)) {
                channel.to = None;
            }
        }
    }
    Ok(())
}

impl Channel {
    /// Whether only its end is left to pass on.
    fn is_spent(&self) -> bool {
        self.from.is_none() && self.to.is_some() && self.backlog.is_empty()
    }

    fn receive<'b>(&mut self, buffer: &'b mut [u8]) -> &'b [u8] {
        match self.from.as_mut().map(|from| from.read(buffer)) {
            Some(Ok(count @ 1..)) => return &buffer[..count],
            Some(Err(cause)) if cause.kind() == ErrorKind::Interrupted => {}
            _ => {
                self.from = None;
                self.closed_at = Some(Instant::now());
            }
        }
        &[]
    }

    fn send(&mut self) {
        while let Some(to) = &mut self.to
            && !self.backlog.is_empty()
        {
            match to.write(self.backlog.as_slices().0) {
                Ok(count) => drop(self.backlog.drain(..count)),
                Err(cause)
                    if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
                {
                    return;
                }
                Err(_) => self.to = None,
            }
        }
        // What is left has nobody to go to.
        self.backlog.clear();
    }
}
