//! What the watcher of a harness and the maker of its requests tell each other.
#![cfg_attr(not(unix), allow(dead_code, reason = "no process is started there"))]

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Debug)]
pub(crate) struct Desk(Mutex<Sitting>);

/// The time from one request to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sitting {
    pub start: Instant,
    /// The CPU time that it may take. By the clock it may take three times as long, whether it
    /// works or waits for the next request.
    pub allowance: Duration,
    pub is_closed: bool,
    /// The CPU time that the process was seen to have used, at its start and now.
    cpu: [Duration; 2],
    memory: u64,
}

impl Sitting {
    pub(crate) fn cpu(&self) -> Duration {
        self.cpu[1] - self.cpu[0]
    }
}

impl Desk {
    pub(crate) fn new(allowance: Duration) -> Self {
        Self(Mutex::new(Sitting {
            start: Instant::now(),
            allowance,
            is_closed: false,
            cpu: [Duration::ZERO; 2],
            memory: 0,
        }))
    }

    pub(crate) fn sitting(&self) -> MutexGuard<'_, Sitting> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn begin(&self, allowance: Duration) {
        let mut sitting = self.sitting();
        (sitting.start, sitting.allowance) = (Instant::now(), allowance);
        (sitting.cpu[0], sitting.memory) = (sitting.cpu[1], 0);
    }

    /// Notes what the process has used in all, and gives the present sitting.
    pub(crate) fn note(&self, cpu: Duration, memory: u64) -> Sitting {
        let mut sitting = self.sitting();
        (sitting.cpu[1], sitting.memory) = (sitting.cpu[1].max(cpu), sitting.memory.max(memory));
        *sitting
    }

    /// The CPU time and the most memory that were seen in the present sitting.
    pub(crate) fn used(&self) -> (Duration, u64) {
        let sitting = self.sitting();
        (sitting.cpu(), sitting.memory)
    }
}
