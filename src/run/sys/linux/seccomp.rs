//! The seccomp filter: a small BPF program that the kernel asks about each system call.
#![deny(unsafe_code)]

use std::mem::offset_of;

use libc::{
    BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W, c_long, seccomp_data, sock_filter,
};

use crate::run::sys::Role;

/// This machine's `AUDIT_ARCH_*`, or 0 where the filter is not known to fit.
const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") {
    0xC000_003E
} else if cfg!(target_arch = "aarch64") {
    0xC000_00B7
} else {
    0
};
/// Calls of the x32 interface have this bit, and other numbers.
const X32: u32 = 1 << 30;
const SYS_FCHMODAT2: c_long = 452;

const CALLS_ON_A_PROCESS: [c_long; 5] = [
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
];
/// The bits of a socket's type in which `SOCK_SEQPACKET` is like `SOCK_STREAM`, and no other is.
const STREAM_BITS: u32 = 0b1011;

/// What the filter can answer.
const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;
const REFUSE: u32 = libc::SECCOMP_RET_ERRNO | libc::EPERM as u32;
/// The call seems to succeed, and does nothing.
const PRETEND: u32 = libc::SECCOMP_RET_ERRNO;

pub(super) fn fits_this_machine() -> bool {
    ARCHITECTURE != 0
}

/// The filter of a process that is confined in `role`. With none, it only keeps the process group
/// whole.
pub(super) fn filter(role: Option<Role>) -> Vec<sock_filter> {
    // The calls of another interface have other numbers, so they cannot be told apart.
    let on_other_interface = if role.is_some() { REFUSE } else { ALLOW };
    let mut filter = vec![
        load(offset_of!(seccomp_data, arch)),
        skip_next_if(BPF_JEQ, ARCHITECTURE),
        answer(on_other_interface),
        load(offset_of!(seccomp_data, nr)),
        skip_next_unless(BPF_JGE, X32),
        answer(on_other_interface),
    ];
    // No process leaves the group, so that one signal still ends them all.
    for call in [libc::SYS_setsid, libc::SYS_setpgid] {
        filter.extend(on_call(call, PRETEND));
    }
    if let Some(role) = role {
        for call in refused_calls(role) {
            filter.extend(on_call(call, REFUSE));
        }
        // These two can name all of a user's processes, and no program needs them.
        for call in [libc::SYS_setpriority, libc::SYS_ioprio_set] {
            filter.extend(on_call(call, PRETEND));
        }
        // A process id of 0 is the caller's own.
        for call in CALLS_ON_A_PROCESS {
            filter.extend(only_with(call, 0, u32::MAX, 0));
        }
        // A datagram socket can send to any path, even as one of a pair.
        filter.extend(only_with(
            libc::SYS_socketpair,
            1,
            STREAM_BITS,
            libc::SOCK_STREAM as u32,
        ));
    }
    filter.push(answer(ALLOW));
    filter
}

/// Its bytes as the kernel takes them.
pub(super) fn in_hexadecimal(filter: &[sock_filter]) -> String {
    let mut bytes = Vec::new();
    for instruction in filter {
        bytes.extend(instruction.code.to_ne_bytes());
        bytes.extend([instruction.jt, instruction.jf]);
        bytes.extend(instruction.k.to_ne_bytes());
    }
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn refused_calls(role: Role) -> Vec<c_long> {
    let mut calls = vec![libc::SYS_socket, libc::SYS_io_uring_setup];
    calls.extend([libc::SYS_fchown, libc::SYS_fchownat]);
    #[cfg(target_arch = "x86_64")]
    calls.extend([libc::SYS_chown, libc::SYS_lchown]);
    if role == Role::Program {
        #[cfg(target_arch = "x86_64")]
        calls.push(libc::SYS_chmod);
        calls.extend([libc::SYS_fchmod, libc::SYS_fchmodat, SYS_FCHMODAT2]);
    }
    calls
}

fn on_call(call: c_long, action: u32) -> [sock_filter; 2] {
    [skip_next_unless(BPF_JEQ, call as u32), answer(action)]
}

/// Allows the `call` only if these `bits` of its `argument` have this `value`.
fn only_with(call: c_long, argument: usize, bits: u32, value: u32) -> [sock_filter; 6] {
    [
        sock_filter {
            jf: 5,
            ..instruction(BPF_JMP | BPF_JEQ, call as u32)
        },
        load(offset_of!(seccomp_data, args) + argument * size_of::<u64>()),
        instruction(libc::BPF_ALU | libc::BPF_AND, bits),
        skip_next_if(BPF_JEQ, value),
        answer(REFUSE),
        answer(ALLOW),
    ]
}

/// Takes the field of `seccomp_data` at `offset` as the value to compare.
fn load(offset: usize) -> sock_filter {
    instruction(BPF_LD | BPF_W | BPF_ABS, offset as u32)
}

fn skip_next_if(comparison: u32, operand: u32) -> sock_filter {
    sock_filter {
        jt: 1,
        ..instruction(BPF_JMP | comparison, operand)
    }
}

fn skip_next_unless(comparison: u32, operand: u32) -> sock_filter {
    sock_filter {
        jf: 1,
        ..instruction(BPF_JMP | comparison, operand)
    }
}

fn answer(action: u32) -> sock_filter {
    instruction(BPF_RET, action)
}

fn instruction(code: u32, operand: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k: operand,
    }
}
