//! What a student's program may touch. Landlock guards files; a seccomp filter closes the doors
//! that Landlock leaves open. `docs/containment.md` lists both.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io};

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
};

use super::system::{self, Instruction};
use crate::support::files::name_of;

/// Older kernels enforce what they can of it.
const LANDLOCK: ABI = ABI::V6;

const SYSTEM: [&str; 12] = [
    "/usr",
    "/lib",
    "/lib64",
    "/bin",
    "/nix/store",
    "/proc",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/etc/ssl/openssl.cnf",
];
/// How the names of the readable entries of `/etc` begin.
const SETTINGS: [&str; 7] = [
    "ld.so",
    "ld-musl",
    "java",
    "python",
    "localtime",
    "nsswitch.conf",
    "passwd",
];

static HAS_LANDLOCK: LazyLock<bool> =
    LazyLock::new(|| empty_rules().is_ok_and(|rules| Option::<OwnedFd>::from(rules).is_some()));
static HAS_SECCOMP: LazyLock<bool> = LazyLock::new(|| ARCHITECTURE != 0 && system::has_seccomp());

#[derive(Debug)]
pub(crate) struct Confinement {
    /// Each with whether it is a folder.
    readable: Vec<(PathBuf, bool)>,
    /// A linker must be able to make its output executable.
    may_change_modes: bool,
}

impl Confinement {
    /// What this system cannot prevent, if anything.
    pub(crate) fn gap() -> Option<&'static str> {
        match (*HAS_LANDLOCK, *HAS_SECCOMP) {
            (true, true) => None,
            (true, false) => Some(
                "this system has no seccomp filters, so programs may reach the network or leave processes behind",
            ),
            (false, _) => {
                Some("this system has no Landlock, so programs can read and write whatever you can")
            }
        }
    }

    /// Allows reading the system's files and `readable`, less any `secrets` that lie inside them.
    pub(super) fn new(
        readable: &[PathBuf],
        secrets: &[PathBuf],
        may_change_modes: bool,
    ) -> Option<Self> {
        let settings = entries(Path::new("/etc")).filter(|path| {
            SETTINGS
                .iter()
                .any(|start| name_of(path).starts_with(start))
        });
        let mut roots: Vec<PathBuf> = SYSTEM
            .iter()
            .map(PathBuf::from)
            .chain(settings)
            .chain(readable.iter().cloned())
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        roots.sort();
        roots.dedup();
        let mut allowed = Vec::new();
        roots
            .into_iter()
            .for_each(|root| allow_around(root, secrets, &mut allowed));
        allowed.sort();
        allowed.dedup_by(|inner, outer| inner.starts_with(outer));
        Some(Self {
            readable: allowed
                .into_iter()
                .map(|path| (path.clone(), path.is_dir()))
                .collect(),
            may_change_modes,
        })
    }

    /// The Landlock rules for one run, or `None` where there is no Landlock.
    pub(super) fn rules(&self, folder: &Path, input: Option<&Path>) -> io::Result<Option<OwnedFd>> {
        if !*HAS_LANDLOCK {
            return Ok(None);
        }
        let (read_folder, file) = (AccessFs::from_read(LANDLOCK), AccessFs::from_file(LANDLOCK));
        let own = AccessFs::from_all(LANDLOCK) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
        let readable = self.readable.iter().map(|(path, is_folder)| {
            (
                path.as_path(),
                if *is_folder {
                    read_folder
                } else {
                    read_folder & file
                },
            )
        });
        // Opening `/dev/stdin` opens the input's own file.
        let input = input.map(|input| (input, BitFlags::from(AccessFs::ReadFile)));
        let mut rules = empty_rules().map_err(io::Error::other)?;
        for (path, access) in readable
            .chain(input)
            .chain([(folder, own), (Path::new("/dev/null"), file)])
        {
            let path = PathFd::new(path).map_err(io::Error::other)?;
            rules = rules
                .add_rule(PathBeneath::new(path, access))
                .map_err(io::Error::other)?;
        }
        Ok(rules.into())
    }
}

fn empty_rules() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .handle_access(AccessFs::from_all(LANDLOCK))?
        .handle_access(AccessNet::from_all(LANDLOCK))?
        .scope(Scope::from_all(LANDLOCK))?
        .create()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// Landlock can only allow, so a folder with a secret inside is allowed entry by entry.
fn allow_around(path: PathBuf, secrets: &[PathBuf], allowed: &mut Vec<PathBuf>) {
    if !secrets.iter().any(|secret| secret.starts_with(&path)) {
        allowed.push(path);
    } else if !secrets.contains(&path) {
        entries(&path)
            .filter(|entry| !entry.is_symlink())
            .for_each(|entry| allow_around(entry, secrets, allowed));
    }
}

/// This machine's `AUDIT_ARCH_*`, or 0 where the filter is not known to fit.
const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") {
    0xC000_003E
} else if cfg!(target_arch = "aarch64") {
    0xC000_00B7
} else {
    0
};

/// The seccomp filter of a process. With no confinement it only keeps the process group whole.
pub(super) fn filter(confinement: Option<&Confinement>) -> Vec<Instruction> {
    use libc::{
        BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W, SECCOMP_RET_ALLOW,
        SECCOMP_RET_ERRNO,
    };
    const FCHMODAT2: libc::c_long = 452;
    /// Calls of the x32 interface have this bit, and other numbers.
    const X32: u32 = 1 << 30;
    if !*HAS_SECCOMP {
        return Vec::new();
    }
    let mut refused = Vec::new();
    if let Some(confinement) = confinement {
        refused.extend([
            libc::SYS_socket,
            libc::SYS_io_uring_setup,
            libc::SYS_fchown,
            libc::SYS_fchownat,
        ]);
        #[cfg(target_arch = "x86_64")]
        refused.extend(
            [libc::SYS_chown, libc::SYS_lchown]
                .into_iter()
                .chain((!confinement.may_change_modes).then_some(libc::SYS_chmod)),
        );
        if !confinement.may_change_modes {
            refused.extend([libc::SYS_fchmod, libc::SYS_fchmodat, FCHMODAT2]);
        }
    }

    let step = |code: u32, operand: u32, skip_if_true: u8, skip_if_false: u8| Instruction {
        code: code as u16,
        skip_if_true,
        skip_if_false,
        operand,
    };
    let load = |offset: usize| step(BPF_LD | BPF_W | BPF_ABS, offset as u32, 0, 0);
    let answer = |action: u32| step(BPF_RET, action, 0, 0);
    let refusal = answer(SECCOMP_RET_ERRNO | libc::EPERM as u32);
    let stranger = if confinement.is_some() {
        refusal
    } else {
        answer(SECCOMP_RET_ALLOW)
    };
    let mut filter = vec![
        load(std::mem::offset_of!(libc::seccomp_data, arch)),
        step(BPF_JMP | BPF_JEQ, ARCHITECTURE, 1, 0),
        stranger,
    ];
    filter.extend([
        load(std::mem::offset_of!(libc::seccomp_data, nr)),
        step(BPF_JMP | BPF_JGE, X32, 0, 1),
        stranger,
    ]);
    // Leaving the group seems to succeed and does nothing, so that one signal still ends them all.
    let pretended =
        [libc::SYS_setsid, libc::SYS_setpgid].map(|call| (call, answer(SECCOMP_RET_ERRNO)));
    for (call, action) in pretended
        .into_iter()
        .chain(refused.into_iter().map(|call| (call, refusal)))
    {
        filter.extend([step(BPF_JMP | BPF_JEQ, call as u32, 0, 1), action]);
    }
    filter.push(answer(SECCOMP_RET_ALLOW));
    filter
}
