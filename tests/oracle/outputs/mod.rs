//! What commands leave on disk: no input is replaced, nothing is lost, and no set is partial.
#![cfg(unix)]

mod class_folder;
mod moodle;
mod replacing;
mod sets;

use std::collections::BTreeMap;
use std::fs;

use crate::judging::{RIGHT, WRONG_FROM_10, script, with_double};
use crate::support::{Folder, files_under};

const JUDGE: &str = "judge double class --tests 0";

/// The spec `double`, and a class in which Ana is right and Bia is wrong.
fn with_class() -> Folder {
    let folder = with_double("");
    folder
        .write("class/ana.sh", script(RIGHT))
        .write("class/bia/main.sh", script(WRONG_FROM_10));
    folder
}

/// Every file under `name`, hidden or not, by its path from there.
fn contents(folder: &Folder, name: &str) -> BTreeMap<String, Vec<u8>> {
    let root = folder.path(name);
    let read = |file: &std::path::PathBuf| {
        let inside = file.strip_prefix(&root).unwrap().display().to_string();
        (inside, fs::read(file).unwrap())
    };
    files_under(&root, "").iter().map(read).collect()
}

fn names(folder: &Folder, name: &str) -> Vec<String> {
    contents(folder, name).into_keys().collect()
}
