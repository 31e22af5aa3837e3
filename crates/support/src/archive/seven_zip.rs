//! Reads a 7z archive by way of a child process, which writes it out again as a tar.
//!
//! The decoder allocates whatever a header claims, and aborts if it cannot. In a child, a damaged
//! or hostile archive costs one student a message, and not the class its results.

use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::sync::OnceLock;

use sevenz_rust2::{ArchiveEntry, ArchiveReader, Password};
use tar::{Builder, EntryType, Header};

use super::unpack::MAX_PATH_BYTES;

/// The executable whose `main` calls [`repack_if_asked`].
static REPACKER: OnceLock<PathBuf> = OnceLock::new();

/// What the child is to write.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repack {
    Everything,
    /// Each file is written as empty.
    Names,
}

impl Repack {
    fn flag(self) -> &'static str {
        match self {
            Self::Everything => "--repack-7z",
            Self::Names => "--repack-7z-names",
        }
    }
}

/// Gives `read` the archive at `path` as a tar. An error says why the archive could not be decoded.
pub(super) fn as_tar<T, E>(
    path: &Path,
    repack: Repack,
    read: impl FnOnce(&mut dyn Read) -> Result<T, E>,
) -> io::Result<Result<T, E>> {
    let repacker = REPACKER.get();
    let repacker = repacker.ok_or_else(|| io::Error::other("only the command reads 7z"))?;
    let mut child = Command::new(repacker)
        .arg(repack.flag())
        .arg(path)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let mut tar = child.stdout.take().expect("it was piped");
    let outcome = read(&mut tar);
    // Closing the pipe stops a child that has more to write, and it then exits well.
    drop(tar);
    if !child.wait()?.success() {
        return Err(io::Error::other("it is damaged, or has a password"));
    }
    Ok(outcome)
}

/// Does the child's work if this process was started for that, and gives its exit code.
#[doc(hidden)]
pub fn repack_if_asked() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    let flag = arguments.next().unwrap_or_default();
    let mut kinds = [Repack::Everything, Repack::Names].into_iter();
    let Some(repack) = kinds.find(|kind| flag == kind.flag()) else {
        let _ = REPACKER.set(std::env::current_exe().ok()?);
        return None;
    };
    limit_memory();
    Some(match write_tar(Path::new(&arguments.next()?), repack) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => ExitCode::FAILURE,
        _ => ExitCode::SUCCESS,
    })
}

#[cfg(target_os = "linux")]
fn limit_memory() {
    use rustix::process::{Resource, Rlimit, setrlimit};
    // The largest dictionary that 7-Zip offers by default is far smaller.
    for (resource, bytes) in [(Resource::As, 2 << 30), (Resource::Core, 0)] {
        let (current, maximum) = (Some(bytes), Some(bytes));
        // A limit that is lower already will do.
        let _ = setrlimit(resource, Rlimit { current, maximum });
    }
}

#[cfg(not(target_os = "linux"))]
fn limit_memory() {}

fn write_tar(path: &Path, repack: Repack) -> io::Result<()> {
    let mut archive = ArchiveReader::open(path, Password::empty()).map_err(io::Error::other)?;
    archive.set_thread_count(1);
    let mut tar = Builder::new(BufWriter::new(io::stdout().lock()));
    if repack == Repack::Names {
        for entry in &archive.archive().files {
            append(&mut tar, entry, 0, &mut io::empty())?;
        }
    } else {
        let mut appended = Ok(());
        let decoded = archive.for_each_entries(|entry, content| {
            if appended.is_ok() {
                appended = append(&mut tar, entry, entry.size, content);
            }
            Ok(appended.is_ok())
        });
        appended?;
        decoded.map_err(io::Error::other)?;
    }
    tar.into_inner()?.flush()
}

fn append(
    tar: &mut Builder<impl Write>,
    entry: &ArchiveEntry,
    size: u64,
    content: &mut dyn Read,
) -> io::Result<()> {
    // The name goes as it is, even if it leads out, since the tar's reader is to judge it.
    let mut record = |kind: EntryType, size: u64, content: &mut dyn Read| {
        let mut header = Header::new_gnu();
        header.set_entry_type(kind);
        header.set_size(size);
        header.set_cksum();
        let mut counted = content.take(size);
        tar.append(&header, &mut counted)?;
        match counted.limit() {
            0 => Ok(()),
            _ => Err(io::Error::from(io::ErrorKind::UnexpectedEof)),
        }
    };
    let name = entry.name.as_bytes();
    if name.len() as u64 > MAX_PATH_BYTES {
        return Err(io::ErrorKind::InvalidFilename.into());
    }
    record(EntryType::GNULongName, name.len() as u64, &mut &*name)?;
    if entry.is_directory || entry.is_anti_item {
        record(EntryType::Directory, size, content)
    } else if is_link(entry) && (1..=MAX_PATH_BYTES).contains(&size) {
        record(EntryType::GNULongLink, size, content)?;
        record(EntryType::Symlink, 0, &mut io::empty())
    } else {
        record(EntryType::Regular, size, content)
    }
}

/// On Unix, 7-Zip keeps a file's mode in the upper half of its attributes.
fn is_link(entry: &ArchiveEntry) -> bool {
    const FILE_TYPE: u32 = 0o170_000;
    const LINK: u32 = 0o120_000;
    (entry.windows_attributes >> 16) & FILE_TYPE == LINK
}
