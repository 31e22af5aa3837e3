//! Which files a student's program may read: the system's, its toolchain's and its own build.
#![deny(unsafe_code)]

use std::collections::BTreeMap;
use std::env::consts::ARCH;
use std::path::{Path, PathBuf};

use support::files::name_of;

use crate::sys::unix::entries;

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
