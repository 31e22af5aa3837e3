//! Which files a run may read and write, and the Landlock rules that say so.
//!
//! A student's program may read the system's files, its toolchain's and its own build.
#![deny(unsafe_code)]

use std::collections::BTreeMap;
use std::env::consts::ARCH;
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
};
use support::files::name_of;

use crate::sys::unix::entries;

/// Older kernels enforce what they can of this version, and the seccomp filter does the rest.
const VERSION: ABI = ABI::V6;
/// From this version on, Landlock decides which files may be truncated.
pub(super) const GUARDS_TRUNCATING: libc::c_long = 3;
/// From this version on, Landlock keeps a program from signalling processes outside its run.
pub(super) const GUARDS_SIGNALS: libc::c_long = 6;

/// The rules for a run that may read and write only these files and folders, or `None` if the
/// kernel has no Landlock.
pub(super) fn rules(readable: &[&Path], writable: &[&Path]) -> io::Result<Option<OwnedFd>> {
    let mut rules = allowing_nothing().map_err(io::Error::other)?;
    for path in readable {
        // A system file may be gone since it was listed, as when a package is upgraded.
        if let Ok(file) = PathFd::new(path) {
            rules = allow(rules, file, AccessFs::from_read(VERSION))?;
        }
    }
    let make_devices = AccessFs::MakeChar | AccessFs::MakeBlock;
    for path in writable.iter().chain([&Path::new("/dev/null")]) {
        let file = PathFd::new(path).map_err(io::Error::other)?;
        rules = allow(rules, file, AccessFs::from_all(VERSION) & !make_devices)?;
    }
    Ok(rules.into())
}

fn allowing_nothing() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .handle_access(AccessFs::from_all(VERSION))?
        .handle_access(AccessNet::from_all(VERSION))?
        .scope(Scope::from_all(VERSION))?
        .create()
}

/// The crate leaves out the rights that only a folder can have, where the `file` is a plain one.
fn allow(
    rules: RulesetCreated,
    file: PathFd,
    access: BitFlags<AccessFs>,
) -> io::Result<RulesetCreated> {
    let rule = PathBeneath::new(file, access);
    rules.add_rule(rule).map_err(io::Error::other)
}

/// The folders of a prefix that packages are installed in. Others, such as `/usr/src` and
/// `/usr/local/course`, may hold anything.
const INSTALLED: [&str; 6] = ["bin", "lib", "lib32", "lib64", "libexec", "include"];
const PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const SYSTEM: [&str; 9] = [
    "/usr/share",
    "/nix/store",
    "/sys/devices/system/cpu",
    "/dev/null",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/etc/alternatives",
    "/etc/ssl/openssl.cnf",
];
/// How the names of the other readable entries of `/etc` begin.
const SETTINGS: [&str; 8] = [
    "ld.so",
    "ld-musl",
    "java",
    "python",
    "localtime",
    "mime.types",
    "nsswitch.conf",
    "passwd",
];

/// What a student's program may read.
#[derive(Clone, Debug, Default)]
pub(super) struct Readable {
    /// The canonical paths of files and folders, none of which is inside another.
    pub paths: Vec<PathBuf>,
    /// The symbolic links on the way to those, each with its target.
    pub links: BTreeMap<PathBuf, PathBuf>,
}

impl Readable {
    /// The system's files and `extra`, less any `secrets` that lie inside them.
    pub(super) fn new(extra: &[PathBuf], secrets: &[PathBuf]) -> Self {
        let mut readable = Self::default();
        for path in system_paths().iter().chain(extra) {
            readable.add(path, secrets);
        }
        readable.paths.sort();
        readable
            .paths
            .dedup_by(|inner, outer| inner.starts_with(outer));
        readable
    }

    pub(super) fn add(&mut self, path: &Path, secrets: &[PathBuf]) {
        if let Ok(real) = path.canonicalize() {
            self.add_links(path);
            self.add_around(real, secrets);
        }
    }

    fn add_links(&mut self, path: &Path) {
        for link in path.ancestors() {
            if let Ok(target) = link.read_link()
                && let Some(Ok(folder)) = link.parent().map(Path::canonicalize)
                && let Some(name) = link.file_name()
                && self
                    .links
                    .insert(folder.join(name), target.clone())
                    .is_none()
            {
                self.add_links(&folder.join(target));
            }
        }
    }

    /// Landlock can only allow, so a folder with a secret inside is allowed entry by entry.
    fn add_around(&mut self, path: PathBuf, secrets: &[PathBuf]) {
        if secrets.contains(&path) {
            return;
        }
        if !secrets.iter().any(|secret| secret.starts_with(&path)) {
            self.paths.push(path);
            return;
        }
        for entry in entries(&path) {
            match entry.read_link() {
                Ok(target) => _ = self.links.insert(entry, target),
                Err(_) => self.add_around(entry, secrets),
            }
        }
    }
}

fn system_paths() -> Vec<PathBuf> {
    let mut paths = Vec::from(SYSTEM.map(PathBuf::from));
    for prefix in PREFIXES.map(Path::new) {
        paths.extend(INSTALLED.map(|folder| prefix.join(folder)));
    }
    // Some systems keep their assembler and linker in a folder such as `/usr/x86_64-suse-linux`.
    for (folder, starts) in [("/etc", &SETTINGS[..]), ("/usr", &[ARCH])] {
        let is_wanted = |entry: &PathBuf| {
            let name = name_of(entry);
            starts.iter().any(|start| name.starts_with(start))
        };
        paths.extend(entries(Path::new(folder)).filter(is_wanted));
    }
    paths
}
