//! Exercises to and from other platforms, and results back to the students.
//!
//! `.ci/peers` also gives the exported packages to ICPC's own tools.
#![cfg(unix)]

mod answers;
mod archives;
mod calls;
mod drafts;
mod exports;
mod gradescope;
mod handouts;
mod imports;
mod polygon;
mod programs;
mod scores;
mod scripts;
mod statements;

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use crate::judging::{assert_verdicts, reports, script};
use crate::support::{Folder, Run, files_under};

/// The search path with the real Python first, since a shim such as pyenv's takes longer than a script.
static PATH: LazyLock<String> = LazyLock::new(|| {
    let ask = "import os, sys; print(os.path.dirname(sys.executable), end=':')";
    let said = Command::new("python3").args(["-c", ask]).output();
    let real = said.map_or(Vec::new(), |said| said.stdout);
    String::from_utf8(real).unwrap() + &std::env::var("PATH").unwrap()
});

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

/// Judges scripts with these bodies on the spec `spec`, and holds each to its verdict.
#[track_caller]
fn assert_judged(folder: &Folder, programs: &[(&str, &str)]) {
    let mut command = "judge spec --format json".to_owned();
    for (position, (body, _)) in programs.iter().enumerate() {
        folder.write(&format!("p{position}.sh"), script(body));
        command += &format!(" p{position}.sh");
    }
    let verdicts: Vec<&str> = programs.iter().map(|&(_, verdict)| verdict).collect();
    assert_verdicts(&reports(&folder.run(&command)), &verdicts);
}

/// The score on the spec `spec` of a script that echoes its input, but for the `failed` ones.
#[track_caller]
fn score_failing(folder: &Folder, failed: &str) -> f64 {
    let body = format!("read n; case ' {failed} ' in *\" $n \"*) echo no ;; *) echo $n ;; esac");
    folder.write("p.sh", script(&body));
    let reports = reports(&folder.run("judge spec p.sh --format json"));
    reports[0]["score"].as_f64().unwrap()
}

/// The command must end with exit 2, and say this.
#[track_caller]
fn assert_refused(folder: &Folder, command: &str, words: &str) {
    let run = folder.run(command);
    assert!(
        run.code == 2 && run.stderr.contains(words),
        "{command}: {run:?}"
    );
}

/// What a command that must go well says on standard error.
#[track_caller]
fn warnings(folder: &Folder, command: &str) -> String {
    let run = folder.run(command);
    assert_eq!(run.code, 0, "{command}: {run:?}");
    run.stderr
}

fn run_script(folder: &Folder, words: &[&str], input: &str) -> Run {
    let mut command = Command::new(folder.path(words[0]));
    command.args(&words[1..]).current_dir(folder.path(""));
    command.env("PATH", &*PATH).env("TMPDIR", folder.path(""));
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    Run::of(command, input.as_bytes())
}

/// The header of a static executable for this `machine`, of which x86-64 is 62.
fn elf_for(machine: u8) -> [u8; 64] {
    let mut header = [0; 64];
    header[..7].copy_from_slice(b"\x7fELF\x02\x01\x01");
    header[18] = machine;
    header
}

/// Exports an autograder as `source/`, and gives the warnings. It links to the binary under test,
/// which is too large to copy each time.
#[track_caller]
fn export_autograder(folder: &Folder, spec: &str) -> String {
    folder.write("static", elf_for(62));
    let said = warnings(
        folder,
        &format!("export {spec} --to gradescope --binary static --out source/"),
    );
    let binary = folder.path("source/gabarito");
    fs::remove_file(&binary).unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_gabarito"), binary).unwrap();
    said
}

/// What the `folder`'s autograder writes for a submission of these files.
fn autograded(folder: &Folder, files: &[(&str, &[u8])]) -> serde_json::Value {
    let _ = fs::remove_dir_all(folder.path("submission"));
    fs::create_dir(folder.path("submission")).unwrap();
    for (name, content) in files {
        folder.write(&format!("submission/{name}"), content);
    }
    run_script(folder, &["source/run_autograder"], "").success();
    serde_json::from_str(&folder.read("results/results.json")).unwrap()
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
    let read = |path| fs::read_to_string(path).unwrap();
    let case = |input: &std::path::PathBuf| [input.clone(), input.with_extension("ans")].map(read);
    inputs.iter().map(case).collect()
}
