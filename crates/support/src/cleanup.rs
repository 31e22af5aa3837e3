//! Temporary files and running programs, none of which may outlive the work that made it.
//!
//! Each is removed when its owner is dropped, and that is all that a user of the library needs. A
//! signal ends a process with no drops, so the `gabarito` command also starts a record of them,
//! which its signal handler sweeps.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};
use std::{env, fs, io};

use crate::error::{Attempt, Result};

/// Something that a signal would leave behind.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leftover {
    #[cfg_attr(not(unix), allow(dead_code, reason = "no process is started there"))]
    ProcessGroup(i32),
    Path(PathBuf),
}

#[derive(Default)]
struct Record {
    leftovers: Mutex<BTreeSet<Leftover>>,
    /// It is held for reading while something is made or removed, and for writing by [`sweep`].
    gate: RwLock<()>,
}

/// A signal is for the whole process, so this is too. It is unset in any program but the command.
static RECORD: OnceLock<Record> = OnceLock::new();

/// From now on, all that is [`Tracked`] is on record for [`sweep`].
pub fn start_record() {
    RECORD.get_or_init(Record::default);
}

fn edit(change: impl FnOnce(&mut BTreeSet<Leftover>)) {
    if let Some(Record { leftovers, .. }) = RECORD.get() {
        change(&mut leftovers.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

/// Runs `action` unless the command has been interrupted, in which case this never returns.
pub(crate) fn unless_interrupted<T>(action: impl FnOnce() -> T) -> T {
    let _open = RECORD.get().map(|record| record.gate.read());
    action()
}

/// Keeps something on record until it is dropped, and then removes it if it is a path.
#[derive(Debug)]
pub struct Tracked(Leftover);

impl Tracked {
    /// Makes something and puts it on record in one step.
    pub fn new<T>(make: impl FnOnce() -> io::Result<(T, Leftover)>) -> io::Result<(T, Self)> {
        unless_interrupted(|| {
            let (made, leftover) = make()?;
            edit(|leftovers| _ = leftovers.insert(leftover.clone()));
            Ok((made, Self(leftover)))
        })
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        unless_interrupted(|| {
            if let Leftover::Path(path) = &self.0 {
                remove(path);
            }
            edit(|leftovers| _ = leftovers.remove(&self.0));
        });
    }
}

/// Removes everything on record, and calls `exit` before any other thread can make more.
#[cfg(unix)]
pub fn sweep(end_group: impl Fn(i32), exit: impl FnOnce()) {
    let _closed = RECORD.get().map(|record| record.gate.write());
    edit(|leftovers| {
        for leftover in std::mem::take(leftovers) {
            match leftover {
                Leftover::ProcessGroup(group) => end_group(group),
                Leftover::Path(path) => remove(&path),
            }
        }
    });
    exit();
}

/// Removes a file, or a folder with all that it holds, if it can.
pub fn remove(path: &Path) {
    if fs::remove_dir(path).is_ok()
        || fs::remove_file(path).is_ok()
        || path.is_symlink()
        || !path.is_dir()
    {
        return;
    }
    // A program may nest folders deeper than a path or the limit on open files can follow. So each
    // is moved to the top before it is emptied.
    let mut spare_names = (0..).map(|number: u64| path.join(format!("~{number}")));
    let mut folders = vec![path.to_owned()];
    while let Some(folder) = folders.pop() {
        unlock(&folder);
        let entries = Vec::from_iter(fs::read_dir(&folder).into_iter().flatten().flatten());
        for entry in entries {
            let inner = entry.path();
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                let _ = fs::remove_file(inner);
            } else if let Some(top) = spare_names.find(|name| name.symlink_metadata().is_err()) {
                unlock(&inner);
                folders.extend(fs::rename(inner, &top).map(|()| top));
            }
        }
        let _ = fs::remove_dir(folder);
    }
    let _ = fs::remove_dir(path);
}

/// Lets the owner list and change a `folder`, which a program may have locked.
fn unlock(_folder: &Path) {
    #[cfg(unix)]
    let _ = fs::set_permissions(_folder, owner_only());
}

#[cfg(unix)]
fn owner_only() -> fs::Permissions {
    std::os::unix::fs::PermissionsExt::from_mode(0o700)
}

/// A temporary folder that only its owner can enter.
#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
    _tracked: Tracked,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        Self::inside(&env::temp_dir())
    }

    pub fn inside(folder: &Path) -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(owner_only());
        builder.prefix("gabarito-");
        let made = Tracked::new(|| {
            let path = builder.tempdir_in(folder.canonicalize()?)?.keep();
            Ok((path.clone(), Leftover::Path(path)))
        });
        let (path, _tracked) = made.trying_to("create a temporary folder")?;
        Ok(Self { path, _tracked })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes a new file inside it.
    pub fn store(&self, name: impl AsRef<Path>, mut content: impl io::Read) -> Result<PathBuf> {
        let path = self.path.join(name);
        let action = "write a temporary file";
        let created = unless_interrupted(|| {
            fs::create_dir_all(folder_of(&path))?;
            fs::File::create(&path)
        });
        let mut file = created.trying_to(action)?;
        io::copy(&mut content, &mut file).trying_to(action)?;
        Ok(path)
    }
}

/// The folder that `path` is in, which for a bare name is `.`.
pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}
