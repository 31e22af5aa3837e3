//! How much time, memory and output one run of a program may take.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub cpu: Duration,
    /// Resident, in bytes.
    pub memory: u64,
    /// Of standard output, and of any one file, in bytes.
    pub output: u64,
}

impl Limits {
    pub const DEFAULT: Self = Self {
        cpu: Duration::from_secs(1),
        memory: 256 << 20,
        output: 64 << 20,
    };
    /// For compilers, and the least that a spec's own programs get.
    pub const GENEROUS: Self = Self {
        cpu: Duration::from_secs(60),
        memory: 4 << 30,
        output: 1 << 30,
    };

    /// The limits of a spec's own programs, which need not be fast.
    pub fn relaxed(self) -> Self {
        let generous = Self::GENEROUS;
        Self {
            cpu: self.cpu.max(generous.cpu),
            memory: self.memory.max(generous.memory),
            output: self.output.max(generous.output),
        }
    }
}
