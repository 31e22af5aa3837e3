//! What a running program uses, from `/proc`. Without that, limits are judged when it ends.

use std::fs;
use std::time::Duration;

use super::system;

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub cpu: Duration,
    /// Resident, in bytes.
    pub memory: u64,
    pub processes: usize,
}

/// The group that a process is in, and its own usage with that of the children it has reaped.
fn of_process(process: &str) -> Option<(i32, Usage)> {
    let stat = fs::read(format!("/proc/{process}/stat")).ok()?;
    // The fields are those of proc(5). The second is a name, which may hold anything.
    let fields: Vec<&str> = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?)
        .ok()?
        .split_whitespace()
        .collect();
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let (page, ticks_per_second) = system::page_and_ticks();
    let ticks = (14..=17).map(field).sum::<Option<u64>>()?;
    let usage = Usage {
        cpu: Duration::from_millis(ticks * 1000 / ticks_per_second),
        memory: field(24)? * page,
        processes: 1,
    };
    Some((field(5)? as i32, usage))
}

pub(super) fn of_leader(group: i32) -> Usage {
    of_process(&group.to_string())
        .map(|(_, usage)| usage)
        .unwrap_or_default()
}

/// Slower, since it looks at every process on the machine.
pub(super) fn of_group(group: i32) -> Usage {
    let names = fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok());
    let processes = names
        .filter(|name| name.parse::<u32>().is_ok())
        .filter_map(|name| of_process(&name));
    processes.filter(|(own_group, _)| *own_group == group).fold(
        Usage::default(),
        |sum, (_, usage)| Usage {
            cpu: sum.cpu + usage.cpu,
            memory: sum.memory + usage.memory,
            processes: sum.processes + 1,
        },
    )
}
