//! The Landlock rules of one run, which say what files it may read and write.
#![deny(unsafe_code)]

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
};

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

/// For a plain file, the crate leaves out the rights that only a folder can have.
fn allow(
    rules: RulesetCreated,
    file: PathFd,
    access: BitFlags<AccessFs>,
) -> io::Result<RulesetCreated> {
    let rule = PathBeneath::new(file, access);
    rules.add_rule(rule).map_err(io::Error::other)
}
