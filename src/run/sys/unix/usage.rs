//! What a running program uses, from `/proc`. Without that, limits are judged when it ends.
#![deny(unsafe_code)]

use std::fs;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::{clock_ticks_per_second, page_bytes};

/// Fields of `/proc/PID/stat`, numbered as in proc(5).
const FIRST_AFTER_NAME: usize = 3;
const GROUP: usize = 5;
const CPU_TICKS: RangeInclusive<usize> = 14..=17;
const RESIDENT_PAGES: usize = 24;

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub cpu: Duration,
    /// Resident, in bytes.
    pub memory: u64,
    pub processes: usize,
}

pub(super) fn of_leader(group: i32) -> Usage {
    match Process::read(group) {
        Some(leader) => leader.usage,
        None => Usage::default(),
    }
}

/// Slower, since it looks at every process on the machine.
pub(super) fn of_group(group: i32) -> Usage {
    let mut total = Usage::default();
    for (_, process) in members(group) {
        total.cpu += process.usage.cpu;
        total.memory += process.usage.memory;
        total.processes += 1;
    }
    total
}

/// The longest that any of the group's threads has been ready to run, with no core to run on.
pub(super) fn time_without_core(group: i32) -> Duration {
    let waited = |thread: fs::DirEntry| {
        let figures = fs::read_to_string(thread.path().join("schedstat")).ok()?;
        figures.split(' ').nth(1)?.parse().ok()
    };
    let threads = members(group).flat_map(|(id, _)| listing(format!("/proc/{id}/task")));
    Duration::from_nanos(threads.filter_map(waited).max().unwrap_or(0))
}

fn members(group: i32) -> impl Iterator<Item = (i32, Process)> {
    let ids =
        listing("/proc".to_owned()).filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let processes = ids.filter_map(|id| Some((id, Process::read(id)?)));
    processes.filter(move |(_, process)| process.group == group)
}

fn listing(folder: String) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

struct Process {
    group: i32,
    /// Its own, with the time of the children that it has reaped.
    usage: Usage,
}

impl Process {
    fn read(id: i32) -> Option<Self> {
        let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
        // The name is in brackets, and may hold anything.
        let after_name = stat.rsplit(|&byte| byte == b')').next()?;
        let after_name = str::from_utf8(after_name).ok()?;
        let fields: Vec<&str> = after_name.split_whitespace().collect();
        let field = |number: usize| fields.get(number - FIRST_AFTER_NAME)?.parse::<u64>().ok();

        let ticks = CPU_TICKS.map(field).sum::<Option<u64>>()?;
        let usage = Usage {
            cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
            memory: field(RESIDENT_PAGES)? * page_bytes(),
            processes: 1,
        };
        let group = field(GROUP)? as i32;
        Some(Self { group, usage })
    }
}
