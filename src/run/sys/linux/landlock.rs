//! The Landlock rules, which say what files a confined process may read and write.
#![deny(unsafe_code)]

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::{fs, io};

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
};

use crate::support::files::name_of;

/// Older kernels enforce what they can of it.
const VERSION: ABI = ABI::V6;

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

pub(super) fn is_available() -> bool {
    empty_rules().is_ok_and(|rules| Option::<OwnedFd>::from(rules).is_some())
}

/// The files and folders that a program may read in every one of its runs.
#[derive(Debug)]
pub(super) struct Readable(Vec<Permission>);

#[derive(Debug)]
struct Permission {
    path: PathBuf,
    access: BitFlags<AccessFs>,
}

impl Readable {
    /// The system's files and `extra`, less any `secrets` that lie inside them.
    pub(super) fn new(extra: &[PathBuf], secrets: &[PathBuf]) -> Self {
        let mut roots = Vec::new();
        for path in system_paths().iter().chain(extra) {
            if let Ok(real) = path.canonicalize() {
                roots.push(real);
            }
        }
        roots.sort();
        roots.dedup();

        let mut allowed = Vec::new();
        for root in roots {
            allow_around(root, secrets, &mut allowed);
        }
        allowed.sort();
        allowed.dedup_by(|inner, outer| inner.starts_with(outer));
        Self(allowed.into_iter().map(permission_to_read).collect())
    }

    /// The rules for one run, which may also read its `input` and write in its `folder`.
    pub(super) fn rules(&self, folder: &Path, input: Option<&Path>) -> io::Result<Option<OwnedFd>> {
        let mut rules = empty_rules().map_err(io::Error::other)?;
        for permission in &self.0 {
            rules = allow(rules, &permission.path, permission.access)?;
        }
        if let Some(input) = input {
            // Opening `/dev/stdin` opens the input's own file.
            rules = allow(rules, input, AccessFs::ReadFile.into())?;
        }
        let make_devices = AccessFs::MakeChar | AccessFs::MakeBlock;
        rules = allow(rules, folder, AccessFs::from_all(VERSION) & !make_devices)?;
        rules = allow(rules, Path::new("/dev/null"), AccessFs::from_file(VERSION))?;
        Ok(rules.into())
    }
}

fn system_paths() -> Vec<PathBuf> {
    let mut paths = Vec::from(SYSTEM.map(PathBuf::from));
    for entry in entries(Path::new("/etc")) {
        let name = name_of(&entry);
        if SETTINGS.iter().any(|start| name.starts_with(start)) {
            paths.push(entry);
        }
    }
    paths
}

/// Landlock can only allow, so a folder with a secret inside is allowed entry by entry.
fn allow_around(path: PathBuf, secrets: &[PathBuf], allowed: &mut Vec<PathBuf>) {
    if secrets.contains(&path) {
        return;
    }
    let holds_a_secret = secrets.iter().any(|secret| secret.starts_with(&path));
    if !holds_a_secret {
        allowed.push(path);
        return;
    }
    for entry in entries(&path) {
        if !entry.is_symlink() {
            allow_around(entry, secrets, allowed);
        }
    }
}

/// Those that can be listed, hidden ones included.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Vec::new();
    };
    entries.flatten().map(|entry| entry.path()).collect()
}

fn permission_to_read(path: PathBuf) -> Permission {
    let mut access = AccessFs::from_read(VERSION);
    if !path.is_dir() {
        access &= AccessFs::from_file(VERSION);
    }
    Permission { path, access }
}

/// Rules that allow nothing.
fn empty_rules() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .handle_access(AccessFs::from_all(VERSION))?
        .handle_access(AccessNet::from_all(VERSION))?
        .scope(Scope::from_all(VERSION))?
        .create()
}

fn allow(
    rules: RulesetCreated,
    path: &Path,
    access: BitFlags<AccessFs>,
) -> io::Result<RulesetCreated> {
    let path = PathFd::new(path).map_err(io::Error::other)?;
    let rule = PathBeneath::new(path, access);
    rules.add_rule(rule).map_err(io::Error::other)
}
