//! An argument that names a file to read, where `-` is standard input.

use std::io::{self, Read};
use std::path::Path;

use engine::input::Replay;
use support::error::{Attempt, Error, ErrorKind, Result};
use support::files;

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call the file.
pub(super) fn shown(path: &Path) -> String {
    if is_stdin(path) {
        "<stdin>".to_owned()
    } else {
        path.display().to_string()
    }
}

pub(super) fn open_input(path: &Path) -> Result<Replay<'static>> {
    if !is_stdin(path) {
        return files::open(path).map(Replay::of_file);
    }
    // A redirected file can be read again without keeping a copy.
    #[cfg(unix)]
    if let Ok(file) = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned() {
        return Ok(Replay::of_file(file.into()));
    }
    Ok(Replay::of_stream(io::stdin()))
}

pub(super) fn read_all(path: &Path) -> Result<Vec<u8>> {
    let mut input = open_input(path)?;
    input.read_only_once();
    let mut bytes = Vec::new();
    let outcome = input.read_to_end(&mut bytes);
    outcome.trying_to(format_args!("read {}", shown(path)))?;
    Ok(bytes)
}

/// Names `path` in an error that is about its content.
pub(super) fn about(path: &Path) -> impl Fn(Error) -> Error {
    move |error| match error.kind() {
        ErrorKind::InvalidInput => error.in_file(shown(path)),
        _ => error,
    }
}
