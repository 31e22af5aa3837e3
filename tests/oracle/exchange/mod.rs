//! Exercises to and from other platforms, and results back to the students.
//!
//! `.ci/peers` also gives the exported packages to ICPC's own tools.
#![cfg(unix)]

mod drafts;
mod exports;
mod handouts;
mod imports;
mod scripts;

use std::fs::File;

use crate::judging::script;
use crate::support::{Folder, files_under};

/// A folder with the spec `echo`, whose answer is its input, and these golden cases.
fn with_echo(tables: &str, inputs: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write("echo/spec.toml", tables);
    for (position, input) in inputs.iter().enumerate() {
        let group = if position == 0 { "sample" } else { "secret" };
        for extension in ["in", "ans"] {
            folder.write(
                &format!("echo/data/{group}/{position:02}.{extension}"),
                input,
            );
        }
    }
    folder.write("cat.sh", script("cat"));
    folder
}

fn unzip(folder: &Folder, archive: &str, into: &str) {
    let file = File::open(folder.path(archive)).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    zip.extract(folder.path(into)).unwrap();
}

/// The paths of the files under `name`, one a line.
fn listing(folder: &Folder, name: &str) -> String {
    let root = folder.path(name);
    let line =
        |file: &std::path::PathBuf| format!("{}\n", file.strip_prefix(&root).unwrap().display());
    files_under(&root, "").iter().map(line).collect()
}

/// The inputs and answers of a spec, in order.
fn cases_of(folder: &Folder, spec: &str) -> Vec<[String; 2]> {
    let inputs = files_under(&folder.path(spec).join("data"), ".in");
    let read = |path| std::fs::read_to_string(path).unwrap();
    let case = |input: &std::path::PathBuf| [input.clone(), input.with_extension("ans")].map(read);
    inputs.iter().map(case).collect()
}
