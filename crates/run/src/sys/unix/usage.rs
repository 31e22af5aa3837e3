//! What a running program uses, from `/proc`. Without that, limits are judged when it ends.
#![deny(unsafe_code)]

use std::collections::HashMap;
use std::fs;
use std::ops::RangeInclusive;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};

use super::{disk, entries};
use crate::job::MAX_PROCESSES;

/// The most that a student's program may map as one piece of shared memory. Such memory need not be
/// resident in any process, so each piece counts as this much.
pub(crate) const MAX_SHARED_BYTES: u64 = 1 << 20;

/// Fields of `/proc/PID/stat`, numbered as in proc(5).
const STATE: usize = 3;
const GROUP: usize = 5;
const CPU_TICKS: RangeInclusive<usize> = 14..=17;
const THREADS: usize = 20;
const RESIDENT_PAGES: usize = 24;
/// The field of a line of `/proc/PID/maps` that has the file's number, counted from 0.
const MAPPED_INODE: usize = 4;

#[derive(Clone, Copy, Default)]
pub(super) struct GroupUsage {
    pub cpu: Duration,
    /// The bytes that are resident or shared.
    pub memory: u64,
    pub processes: usize,
    pub threads: usize,
    /// The bytes of disk that open files take although they have been removed.
    pub nameless_bytes: u64,
}

pub(super) fn of_leader(group: i32) -> GroupUsage {
    Process::read(group).map_or_else(GroupUsage::default, |leader| leader.usage)
}

/// This is slower, since it looks at every process on the machine. A file that was removed from the
/// run's `folder` and is only mapped cannot be measured, so it counts as the `largest_file`.
pub(super) fn of_group(group: i32, folder: &Path, largest_file: u64) -> GroupUsage {
    let mut total = GroupUsage::default();
    let mut nameless = HashMap::new();
    for process in members(group) {
        total.cpu += process.usage.cpu;
        total.threads += process.usage.threads;
        total.processes += 1;
        total.memory += process.usage.memory;
        let Mappings { shared, removed } = process.mappings(folder);
        total.memory += shared * MAX_SHARED_BYTES;
        for file in removed {
            nameless.entry(file).or_insert(largest_file);
        }
        if total.processes > MAX_PROCESSES {
            break;
        }
        for file in process.open_files() {
            if file.file_type().is_socket() {
                // The kernel holds what was sent and not yet read.
                total.memory += MAX_SHARED_BYTES;
            } else if file.nlink() == 0 {
                nameless.insert(file.ino(), disk::bytes_of(&file));
            }
        }
    }
    total.nameless_bytes = nameless.into_values().fold(0, u64::saturating_add);
    total
}

/// The longest that any of the group's threads has been ready to run, with no core to run on.
pub(super) fn time_without_core(group: i32) -> Duration {
    let waited = |thread: PathBuf| {
        let figures = fs::read_to_string(thread.join("schedstat")).ok()?;
        figures.split(' ').nth(1)?.parse().ok()
    };
    let threads =
        members(group).flat_map(|member| entries(format!("/proc/{}/task", member.id).as_ref()));
    Duration::from_nanos(threads.filter_map(waited).max().unwrap_or(0))
}

/// Whether every thread of a `process` and of its descendants waits for something.
#[cfg(not(target_os = "macos"))]
pub(super) fn is_waiting(process: i32) -> bool {
    entries(format!("/proc/{process}/task").as_ref()).all(|thread| {
        let stat = fs::read(thread.join("stat")).unwrap_or_default();
        let after_name = stat.rsplit(|&byte| byte == b')').next().unwrap_or_default();
        matches!(after_name, [b' ', b'S' | b'Z', ..]) && {
            let children = fs::read_to_string(thread.join("children")).unwrap_or_default();
            children.split(' ').flat_map(str::parse).all(is_waiting)
        }
    })
}

/// Whether a thread of the group waits for a descriptor, or that cannot be seen. Otherwise the group
/// works or sleeps, and is waiting for no one.
pub(super) fn may_be_reading(group: i32) -> bool {
    let tasks = |member: Process| entries(format!("/proc/{}/task", member.id).as_ref());
    let calls = members(group)
        .flat_map(tasks)
        .map(|thread| fs::read_to_string(thread.join("syscall")));
    let calls = Vec::from_iter(calls);
    calls.is_empty()
        || calls
            .iter()
            .any(|call| call.as_deref().map_or(true, is_for_input))
}

/// Whether the system `call` that a thread is in, as `/proc` writes it, waits for a descriptor.
#[cfg(target_os = "linux")]
fn is_for_input(call: &str) -> bool {
    use libc::{SYS_epoll_pwait, SYS_ppoll, SYS_pselect6, SYS_read, SYS_readv, SYS_splice};

    let mut fields = call.split_whitespace();
    let Some(Ok(number)) = fields.next().map(str::parse::<libc::c_long>) else {
        return false;
    };
    // A `select` of no descriptors is an old way to sleep.
    let has_descriptors = fields.next() != Some("0x0");
    #[cfg(target_arch = "x86_64")]
    let number = match number {
        libc::SYS_select => SYS_pselect6,
        libc::SYS_poll | libc::SYS_epoll_wait => SYS_ppoll,
        number => number,
    };
    [SYS_read, SYS_readv, SYS_splice, SYS_ppoll, SYS_epoll_pwait].contains(&number)
        || (number == SYS_pselect6 && has_descriptors)
}

#[cfg(not(target_os = "linux"))]
fn is_for_input(_call: &str) -> bool {
    true
}

fn members(group: i32) -> impl Iterator<Item = Process> {
    let processes = ids_in("/proc").filter_map(Process::read);
    processes.filter(move |process| process.group == group)
}

fn ids_in(folder: &str) -> impl Iterator<Item = i32> + use<> {
    entries(folder.as_ref()).filter_map(|entry| entry.file_name()?.to_str()?.parse().ok())
}

/// What a process has mapped that its resident size does not tell of.
#[derive(Default)]
struct Mappings {
    /// How many pieces of shared memory there are.
    shared: u64,
    /// The numbers of the files that have been removed from the run's folder.
    removed: Vec<u64>,
}

struct Process {
    /// The id of one of its threads, and of a living one if there is any.
    id: i32,
    group: i32,
    /// Its own usage, with the time of the children that it has reaped.
    usage: GroupUsage,
}

impl Process {
    fn mappings(&self, folder: &Path) -> Mappings {
        let mut mappings = Mappings::default();
        let maps = fs::read(format!("/proc/{}/maps", self.id)).unwrap_or_default();
        for line in String::from_utf8_lossy(&maps).lines() {
            let is_removed = line.ends_with(" (deleted)");
            if is_removed && line.contains(" /dev/zero ") || line.contains("[anon_shmem:") {
                mappings.shared += 1;
            } else if is_removed
                && line.contains(&*folder.to_string_lossy())
                && let Some(Ok(file)) = line.split(' ').nth(MAPPED_INODE).map(str::parse)
            {
                mappings.removed.push(file);
            }
        }
        mappings
    }

    fn open_files(&self) -> impl Iterator<Item = fs::Metadata> {
        entries(format!("/proc/{}/fd", self.id).as_ref()).flat_map(fs::metadata)
    }

    fn read(id: i32) -> Option<Self> {
        let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
        // The name is in brackets, and may hold anything.
        let after_name = stat.rsplit(|&byte| byte == b')').next()?;
        let after_name = str::from_utf8(after_name).ok()?;
        let fields: Vec<&str> = after_name.split_whitespace().collect();
        let field = |number: usize| fields.get(number - STATE)?.parse::<u64>().ok();

        // Once the first thread has ended, only the others tell of the memory and the open files.
        if fields.first() == Some(&"Z")
            && let Some(later) = ids_in(&format!("/proc/{id}/task"))
                .skip_while(|&other| other != id)
                .nth(1)
        {
            return Self::read(later);
        }
        let ticks = CPU_TICKS.map(field).sum::<Option<u64>>()?;
        let usage = GroupUsage {
            cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
            memory: field(RESIDENT_PAGES)? * page_size() as u64,
            processes: 1,
            threads: field(THREADS)? as usize,
            nameless_bytes: 0,
        };
        let group = field(GROUP)? as i32;
        Some(Self { id, group, usage })
    }
}
