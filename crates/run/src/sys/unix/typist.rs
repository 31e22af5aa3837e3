//! Types a program's input a word at a time, and notes what it had printed when it asked for each.
//! A whole line would hide the prompt between two calls of `scanf`.
//!
//! No system call tells that a process waits to read, but `usage` tells that it waits for something.
//! So the typist then offers it a word. If the word is still there when the program next waits, it
//! was only asleep, and the word is taken back.
#![deny(unsafe_code)]

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::time::Duration;

use rustix::fs::{Mode, OFlags, open};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};

use super::readable;
use crate::job::{Device, Typing};

/// A longer word is typed in pieces, since a terminal holds little more.
const PIECE_BYTES: usize = 1000;
/// The pause between two looks at the program doubles while nothing is read.
const SHORTEST_PAUSE: Duration = Duration::from_micros(20);
const LONGEST_PAUSE: Duration = Duration::from_millis(8);
const FLAGS: OFlags = OFlags::NOCTTY.union(OFlags::CLOEXEC);

pub(super) struct Typist<'a> {
    typing: &'a Typing<'a>,
    keyboard: File,
    /// The program's end of the keyboard, opened again so that reading it never blocks.
    unread: File,
    /// How many bytes of the input the program has read.
    position: usize,
    /// The length of the word that is on offer, and of the output when it was offered.
    offer: Option<(usize, usize)>,
    /// How long to leave the program alone before the next look.
    pub pause: Duration,
}

impl<'a> Typist<'a> {
    /// Also gives the program's standard input and output, and our end of that output.
    pub(super) fn new(typing: &'a Typing<'a>) -> io::Result<(Self, [OwnedFd; 3])> {
        let (keyboard, path, streams): (OwnedFd, _, _) = match typing.device {
            Device::Pipes => {
                let ((stdin, keyboard), (screen, stdout)) = (io::pipe()?, io::pipe()?);
                let path = format!("/dev/fd/{}", stdin.as_raw_fd());
                let streams = [stdin.into(), stdout.into(), screen.into()];
                (keyboard.into(), path, streams)
            }
            Device::Terminal => {
                let (master, path, terminal) = raw_terminal()?;
                let streams = [terminal.try_clone()?, terminal, master.try_clone()?];
                (master, path, streams)
            }
        };
        let unread = open(path, FLAGS | OFlags::NONBLOCK, Mode::empty())?;
        typing.reads.take();
        let typist = Self {
            typing,
            keyboard: keyboard.into(),
            unread: unread.into(),
            position: 0,
            offer: None,
            pause: SHORTEST_PAUSE,
        };
        Ok((typist, streams))
    }

    /// Notes that the program is not reading yet.
    pub(super) fn be_patient(&mut self) {
        self.pause = LONGEST_PAUSE.min(self.pause * 2);
    }

    /// Serves a program that waits, and has `printed` so many bytes. Says whether there is more to
    /// see, which there is not once it has asked for a word after the last.
    pub(super) fn serve(&mut self, printed: usize) -> bool {
        if self.offer.is_some() && !self.settle_offer() {
            self.be_patient();
            return true;
        }
        let Some(rest) = self.typing.input.get(self.position..) else {
            return false;
        };
        let piece = &rest[..rest.len().min(PIECE_BYTES)];
        let word = piece.split_inclusive(u8::is_ascii_whitespace).next();
        let word = word.unwrap_or(b"\n");
        self.offer = Some((word.len(), printed));
        let is_typed = self.keyboard.write_all(word).is_ok();
        // A terminal passes a word on a moment later, unless someone asks for it.
        self.has_unread();
        is_typed
    }

    /// Takes back what is left of the word on offer, and says whether any of it was read.
    pub(super) fn settle_offer(&mut self) -> bool {
        let Some((length, printed)) = self.offer.take() else {
            return false;
        };
        let mut left = 0;
        if self.has_unread() {
            left = self.unread.read(&mut [0; PIECE_BYTES]).unwrap_or(0);
        }
        if left < length {
            self.position += length - left;
            self.pause = SHORTEST_PAUSE;
            self.typing.reads.borrow_mut().push(printed);
        }
        left < length
    }

    fn has_unread(&self) -> bool {
        readable([Some(self.unread.as_fd())], Duration::ZERO) == [true]
    }
}

/// Opens a terminal that echoes and changes nothing. Gives our side, and the path and the
/// descriptor of the program's side.
fn raw_terminal() -> io::Result<(OwnedFd, String, OwnedFd)> {
    let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    fcntl_setfd(&master, FdFlags::CLOEXEC)?;
    grantpt(&master)?;
    unlockpt(&master)?;
    let path = ptsname(&master, [])?.to_string_lossy().into_owned();
    let terminal = open(&path, FLAGS | OFlags::RDWR, Mode::empty())?;
    let mut settings = tcgetattr(&terminal)?;
    settings.make_raw();
    tcsetattr(&terminal, OptionalActions::Now, &settings)?;
    Ok((master, path, terminal))
}
