//! The namespaces of a student's program: a file system that holds only what it may read, with a
//! small disk in memory to write on, and no process, network or shared memory but its own.

use std::collections::BTreeSet;
use std::ffi::{CStr, CString};
use std::io;
use std::path::Path;

use rustix::fs::{Mode, OFlags, mkdir, open, symlink};
use rustix::io::Errno;
use rustix::mount::{
    MountFlags, MountPropagationFlags, UnmountFlags, mount, mount_bind_recursive, mount_change,
    unmount,
};
use rustix::process::{chdir, getegid, geteuid, pivot_root};

use super::c_string;
use super::landlock::Readable;
use crate::job::{Launch, MAX_FILES};
use crate::sys::unix::checked;

/// The flags of `clone` that make the namespaces.
pub(super) const FLAGS: i32 = libc::CLONE_NEWUSER
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWUTS;

const STREAM_LINKS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];
/// The disk is a little larger than the limits, so that the watcher sees a program pass them.
const SPARE_BYTES: u64 = 1 << 20;
const SPARE_FILES: u64 = 16;

/// What the first process of new namespaces must do to furnish them. It is worked out beforehand,
/// since that process must not allocate.
pub(super) struct MountPlan(Vec<MountStep>);

enum MountStep {
    Write(&'static CStr, String),
    Folder(CString),
    File(CString),
    Link { path: CString, target: CString },
    Bind { path: CString, source: CString },
    Mount(&'static CStr, CString, CString),
    MakeReadOnly(CString),
    MakeRoot(CString),
}

impl MountPlan {
    /// The new root is put together in the empty folder `home`. Unless the command works in a
    /// build, its disk has that same path inside.
    pub(super) fn new(launch: &Launch, readable: &Readable, home: &Path) -> io::Result<Self> {
        let inside = |path: &Path| c_string(home.join(path.strip_prefix("/").unwrap_or(path)));
        let writable = launch.build.as_deref().unwrap_or(home);
        let streams = STREAM_LINKS.map(|(link, target)| (Path::new(link), Path::new(target)));
        let links = readable.links.iter();
        let links: Vec<(&Path, &Path)> = links
            .map(|(link, target)| (link.as_path(), target.as_path()))
            .chain(streams)
            .collect();

        let mut folders = BTreeSet::from([Path::new("/proc")]);
        folders.extend(writable.ancestors());
        folders.extend(links.iter().flat_map(|(link, _)| link.ancestors().skip(1)));
        for path in &readable.paths {
            folders.extend(path.ancestors().skip(usize::from(!path.is_dir())));
        }
        folders.remove(Path::new("/"));

        let (user, group) = (geteuid().as_raw(), getegid().as_raw());
        let mut steps = vec![
            MountStep::Write(c"/proc/self/setgroups", "deny".to_owned()),
            MountStep::Write(c"/proc/self/uid_map", format!("{user} {user} 1")),
            MountStep::Write(c"/proc/self/gid_map", format!("{group} {group} 1")),
            MountStep::Mount(c"tmpfs", c_string(home)?, c"mode=755".into()),
        ];
        for folder in &folders {
            steps.push(MountStep::Folder(inside(folder)?));
        }
        for (link, target) in links {
            let (path, target) = (inside(link)?, c_string(target)?);
            steps.push(MountStep::Link { path, target });
        }
        for source in &readable.paths {
            if !folders.contains(source.as_path()) {
                steps.push(MountStep::File(inside(source)?));
            }
            let (path, source) = (inside(source)?, c_string(source)?);
            steps.push(MountStep::Bind { path, source });
        }
        // The server is hidden too, since it has the teacher's command line.
        let hidden = c"hidepid=ptraceable".into();
        steps.push(MountStep::Mount(
            c"proc",
            inside(Path::new("/proc"))?,
            hidden,
        ));
        steps.push(MountStep::MakeReadOnly(c_string(home)?));

        let path = inside(writable)?;
        steps.push(match &launch.build {
            Some(build) => MountStep::Bind {
                path,
                source: c_string(build)?,
            },
            None => {
                let bytes = launch.limits.output + SPARE_BYTES;
                let size = format!("size={bytes},nr_inodes={}", MAX_FILES + SPARE_FILES);
                MountStep::Mount(c"tmpfs", path, c_string(size)?)
            }
        });
        steps.push(MountStep::MakeRoot(c_string(home)?));
        Ok(Self(steps))
    }

    /// This only makes system calls: it neither allocates nor locks.
    pub(super) fn carry_out(&self) -> io::Result<()> {
        self.0.iter().try_for_each(MountStep::take)
    }
}

impl MountStep {
    fn take(&self) -> io::Result<()> {
        let mode = Mode::from_raw_mode(0o755);
        match self {
            Self::Write(path, text) => {
                rustix::io::write(open(*path, OFlags::WRONLY, mode)?, text.as_bytes())?;
            }
            Self::Folder(path) => mkdir(path.as_c_str(), mode)?,
            Self::File(path) => drop(open(path.as_c_str(), OFlags::CREATE, mode)?),
            Self::Link { path, target } => symlink(target.as_c_str(), path.as_c_str())?,
            Self::Bind { path, source } => {
                match mount_bind_recursive(source.as_c_str(), path.as_c_str()) {
                    // A system file may be gone since it was listed.
                    Err(Errno::NOENT) => {}
                    outcome => outcome?,
                }
            }
            Self::Mount(kind, path, options) => {
                let mut flags = MountFlags::NOSUID | MountFlags::NODEV;
                flags.set(MountFlags::NOEXEC, *kind == c"proc");
                mount(*kind, path.as_c_str(), *kind, flags, options.as_c_str())?;
            }
            Self::MakeReadOnly(path) => make_read_only(path)?,
            Self::MakeRoot(path) => {
                let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
                mount_change(c"/", private)?;
                chdir(path.as_c_str())?;
                // The old root ends up on top of the new one, and is then taken off.
                pivot_root(c".", c".")?;
                unmount(c".", UnmountFlags::DETACH)?;
            }
        }
        Ok(())
    }
}

/// Every mount under `path` becomes read-only too.
fn make_read_only(path: &CStr) -> io::Result<()> {
    let attributes = libc::mount_attr {
        attr_set: libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    // SAFETY: the call only reads the path and the attributes, whose size it is told.
    checked(unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            libc::AT_RECURSIVE,
            &attributes,
            size_of_val(&attributes),
        )
    })?;
    Ok(())
}
