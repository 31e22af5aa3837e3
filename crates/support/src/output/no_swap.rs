//! Stands in for `swap` on a system that cannot exchange two folders.

use std::path::Path;

use super::install::KeptCopy;

pub(super) fn publish(_folder: &Path, _staged: &Path, _count: usize) -> Option<Vec<KeptCopy>> {
    None
}

pub(super) fn recover(_folder: &Path) {}
