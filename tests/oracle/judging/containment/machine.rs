//! What is wrong with the machine is observed, and is never a student's verdict.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use super::{BOTH, System, confining, grants_namespaces, judging};
use crate::judging::{RIGHT, RIGHT_IN_C, assert_verdicts, reports, script};
use crate::support::{Folder, Run, entries};

#[test]
fn with_no_landlock_nothing_runs_unless_that_is_asked_for() {
    let Some(folder) = confining(&[], "") else {
        return;
    };
    let run = |command: &str| System::NoLandlock.run(folder.command(command));
    folder.write("double/submissions/accepted/right", script(RIGHT));
    for command in [
        "judge double right --tests 0",
        "judge resit right --tests 0",
        "test double --tests 0",
        "solve double double/data/1.in",
    ] {
        let refused = run(command);
        assert_eq!((refused.code, &*refused.stdout), (2, ""), "{command}");
        assert!(refused.stderr.contains("no Landlock") && refused.stderr.contains("--unconfined"));
        assert!(
            run(&format!("{command} --unconfined")).code < 2,
            "{command}"
        );
    }
    run("judge double right --tests 0 --unconfined").success();
    run("validate double double/data/1.in").success();

    let mut command = judging(&folder, "right");
    command.env("GABARITO_UNCONFINED", "1");
    System::NoLandlock
        .within(|| Run::of(command, b""))
        .success();
}

#[test]
fn what_a_program_or_its_compiler_prints_says_nothing_of_the_disk() {
    let Some(folder) = confining(&["gcc"], "") else {
        return;
    };
    folder
        .write(
            "class/ana",
            script("echo No space left on device >&2; exit 1"),
        )
        .write(
            "class/bia.c",
            format!("#error No space left on device\n{RIGHT_IN_C}"),
        );
    let reports = System::AsItIs.judged(&folder, "class");
    assert_verdicts(&reports, &["runtime-error", "compile-error"]);
}

/// Judges `class` with its temporary files on a disk of so many `mebibytes`.
fn on_a_small_disk(folder: &Folder, mebibytes: u32, system: System) -> Run {
    fs::create_dir_all(folder.path("tmp")).unwrap();
    let limit = match system {
        System::NoNamespaces => "echo 0 > /proc/sys/user/max_user_namespaces &&",
        _ => "",
    };
    let line = format!(
        "mount -t tmpfs -o size={mebibytes}m tmpfs tmp && {limit} \
         TMPDIR=$PWD/tmp exec \"$0\" judge double class --tests 0 --format json"
    );
    Run::of(
        in_shell(folder, &["unshare", "-rm", "sh", "-c", &line]),
        b"",
    )
}

/// The command of these `words`, which end in a shell's line whose `$0` is `gabarito`.
fn in_shell(folder: &Folder, words: &[&str]) -> Command {
    let mut command = Command::new(words[0]);
    command
        .args(&words[1..])
        .arg(env!("CARGO_BIN_EXE_gabarito"))
        .current_dir(folder.path(""))
        .env("GABARITO_CACHE", "off")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

#[test]
fn a_program_that_fills_the_disk_costs_no_classmate_a_score() {
    let Some(folder) = confining(&[], "").filter(|_| grants_namespaces()) else {
        return;
    };
    // With no solution, the input on which Ana fails is not shrunk.
    folder
        .write("double/spec.toml", "rules.n.range = '0..=99'")
        .write(
            "class/ana",
            script("head -c 20000000 /dev/zero > log; sleep 0.5"),
        );
    for name in ["bia", "caio", "dora"] {
        let body = format!("sleep 0.2; echo {name} > notes || exit 1; {RIGHT}");
        folder.write(&format!("class/{name}"), script(&body));
    }
    for system in BOTH {
        let reports = reports(&on_a_small_disk(&folder, 8, system));
        assert_verdicts(&reports[1..], &["accepted"; 3]);
    }
}

#[test]
fn a_right_program_that_finds_the_disk_full_is_not_judged() {
    let Some(folder) = confining(&[], "").filter(|_| grants_namespaces()) else {
        return;
    };
    let body = format!("head -c 20000000 /dev/zero > log 2> /dev/null || exit 1; {RIGHT}");
    folder
        .write("class/ana", script(&body))
        .write("class/bia", script(RIGHT));
    let verdicts = |system| reports(&on_a_small_disk(&folder, 8, system));
    assert_verdicts(&verdicts(System::AsItIs), &["accepted"; 2]);
    assert_verdicts(&verdicts(System::NoNamespaces), &["not-judged", "accepted"]);
}

/// Judges a program that needs one of its toolchain's two files, and removes the file `gone` while
/// it runs on the first of three tests.
fn judged_while_removing(system: System, gone: &str) -> Option<Run> {
    let tables = "[limits]\nseconds = 20\n[languages.python]\ncompile = []\nrun = 'toy {main}'";
    let folder = confining(&[], tables)?;
    let [needed, go_on] =
        ["lib/toy-needed/file", "lib/toy-needed/go-on"].map(|name| folder.path(name));
    let (needed, go_on) = (needed.display(), go_on.display());
    let tool = format!(
        "grep -q wait \"$1\" && sh -c 'until [ -e {go_on} ]; do sleep 0.02; done'\n\
         [ -e {needed} ] || exit 1; grep -q wait \"$1\" || exit 0; {RIGHT}"
    );
    folder
        .write("bin/toy", script(&tool))
        .write("lib/toy-needed/file", "")
        .write("lib/toy-spare", "")
        .write("double/data/2.in", "2\n")
        .write("double/data/3.in", "3\n")
        .write("class/ana.py", "wait")
        .write("class/bia", script(RIGHT));
    fs::set_permissions(folder.path("bin/toy"), Permissions::from_mode(0o755)).unwrap();
    let mut command = judging(&folder, "class");
    let path = env::var("PATH").unwrap();
    command.env("PATH", format!("{}:{path}", folder.path("bin").display()));

    let is_waiting = || {
        let processes = fs::read_dir("/proc").unwrap().flatten();
        let mut lines =
            processes.flat_map(|process| fs::read_to_string(process.path().join("cmdline")));
        lines.any(|line| line.contains(&go_on.to_string()))
    };
    thread::scope(|scope| {
        let judge = scope.spawn(|| system.run(command));
        while !is_waiting() && !judge.is_finished() {
            thread::sleep(Duration::from_millis(20));
        }
        fs::remove_file(folder.path(gone)).unwrap();
        folder.write("lib/toy-needed/go-on", "");
        Some(judge.join().unwrap())
    })
}

#[test]
fn a_file_of_the_toolchain_that_vanishes_costs_nobody_a_score() {
    for system in BOTH {
        for (gone, verdict) in [
            ("lib/toy-spare", "accepted"),
            ("lib/toy-needed/file", "not-judged"),
        ] {
            if let Some(run) = judged_while_removing(system, gone) {
                assert_verdicts(&reports(&run), &[verdict, "accepted"]);
            }
        }
    }
}

#[test]
fn deep_folders_are_removed_with_few_open_files() {
    let Some(folder) = confining(&["python3"], "") else {
        return;
    };
    let nest =
        "import os\nfor _ in range(900): os.mkdir('d'); os.chdir('d')\nos.mkdir('e', 0)\nprint(42)";
    folder.write("a.py", nest).write("tmp/.keep", "");
    for system in BOTH {
        // This also names the temporary folder in a roundabout way.
        let line = "ulimit -n 99; TMPDIR=double/../tmp exec \"$0\" judge double a.py --tests 0";
        system.run(in_shell(&folder, &["sh", "-c", line])).success();
        assert_eq!(entries(&folder.path("tmp")).len(), 1);
    }
}
