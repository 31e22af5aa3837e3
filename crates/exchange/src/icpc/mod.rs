//! ICPC's problem packages, in the legacy version and in 2025-09.

mod export;
mod import;
mod score;
mod submissions;
mod yaml;

use std::path::Path;

pub(super) use export::export;
pub(super) use import::{import, is_package};
pub(super) use submissions::default_rule;
use support::files;
use support::text::folded;

use crate::case_folder;

pub(super) const FILE: &str = "problem.yaml";
/// DOMjudge has further settings in this file.
pub(super) const INI: &str = "domjudge-problem.ini";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PackageVersion {
    Legacy,
    /// The version 2025-09, or a draft of it.
    Current,
}

/// The name in the spec of the input or the folder at `path`, in the package at `root`.
fn case_name(root: &Path, path: &Path) -> String {
    let stem = if path.is_file() {
        path.with_extension("")
    } else {
        path.to_owned()
    };
    if let Ok(inside) = stem.strip_prefix(root.join("data")) {
        return inside.to_string_lossy().replace('\\', "/");
    }
    // Beside the ini file, only its name can say that a test is a sample.
    let name = files::name_of(&stem);
    let folder = case_folder(folded(&name).contains("sample"));
    format!("{folder}/{name}")
}
