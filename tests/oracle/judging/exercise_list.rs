//! Many small exercises in one text file. `benches/calls.rs` reads such files too.
//!
//! An exercise begins with the line `=== NAME`, which its `spec.toml` follows. A program begins with the
//! line `== VERDICT FILE`, which may end in a remark. The first program is the solution.

use std::fs;
use std::path::Path;

pub struct Exercise<'a> {
    pub name: &'a str,
    manifest: &'a str,
    pub programs: Vec<Program<'a>>,
}

pub struct Program<'a> {
    pub verdict: &'a str,
    pub file: &'a str,
    pub remark: &'a str,
    pub source: &'a str,
}

pub fn exercises(list: &str) -> impl Iterator<Item = Exercise<'_>> {
    list.split("\n=== ").skip(1).map(|exercise| {
        let mut parts = exercise.split("\n== ").map(|part| part.split_once('\n'));
        let (name, manifest) = parts.next().flatten().unwrap();
        let programs = parts.flatten().map(|(heading, source)| {
            let (verdict, rest) = heading.split_once(' ').unwrap();
            let (file, remark) = rest.split_once(' ').unwrap_or((rest, ""));
            Program {
                verdict,
                file,
                remark,
                source,
            }
        });
        Exercise {
            name,
            manifest,
            programs: programs.collect(),
        }
    })
}

impl Exercise<'_> {
    /// Writes the spec to `spec/` in the `folder`, and all of the programs to `class/`.
    pub fn write(&self, folder: &Path) {
        let write = |subfolder: &str, file: &str, text: &str| {
            fs::create_dir_all(folder.join(subfolder)).unwrap();
            fs::write(folder.join(subfolder).join(file), format!("{text}\n")).unwrap();
        };
        let solution = &self.programs[0];
        let manifest = format!("solution = '{}'\n{}", solution.file, self.manifest);
        write("spec", "spec.toml", &manifest);
        write("spec", solution.file, solution.source);
        for program in &self.programs {
            write("class", program.file, program.source);
        }
    }
}
