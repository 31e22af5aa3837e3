//! Help, usage errors, and what happens when output has nowhere to go.

use std::io::Write;

use crate::support::{BUILT_INS, Folder, lock, session};

#[test]
fn help_is_locked() {
    let folder = Folder::new();
    let overview = folder.run("--help");
    let listed = overview
        .stdout
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let mut transcripts = overview.transcript("--help");
    for command in listed {
        if command != "help" {
            transcripts += &session(&folder, &[&format!("{command} --help")]);
        }
    }
    lock("help", &transcripts);
}

#[test]
fn list_and_show_describe_the_built_ins() {
    let folder = Folder::new();
    lock(
        "list-and-show",
        &session(&folder, &["list", "show optical-mark"]),
    );
    for name in BUILT_INS {
        let shown = folder.run(&format!("show {name}")).success();
        assert!(shown.contains(&format!("built-in:{name}")));
    }
}

#[test]
fn misuse_is_exit_2_with_a_cause() {
    let folder = Folder::new();
    folder.write("empty/notes.txt", "");
    let commands = [
        "solve",
        "solve resti",
        "solve nothing-like-it",
        "solve resit missing.in",
        "solve resit empty",
        "validate resit empty",
        "validate resit - -",
        "validate resit --fix",
    ];
    lock("misuse", &session(&folder, &commands));
}

#[test]
fn json_is_one_object_a_file() {
    let folder = Folder::new();
    folder
        .write("good.in", "0\n")
        .write("bad.in", "2\n1 2 3 4\n1 2 \u{9b}3 4 5\n0\n");
    let command = "validate optical-mark good.in bad.in --format json";
    lock("validate-json", &session(&folder, &[command]));
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    let sheet = format!("255\n{}", "0 255 255 255 255\n".repeat(255));
    let large = sheet.repeat(500) + "0\n";
    for (command, input, code) in [
        ("solve optical-mark", large.as_str(), 0),
        ("validate optical-mark --format json", "1\n", 1),
    ] {
        let mut child = Folder::new()
            .command(command)
            .current_dir(".")
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(input.as_bytes()).unwrap();
        drop(stdin);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{command}");
        assert_eq!(output.stderr, b"", "{command}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let folder = Folder::new();
    for arguments in [
        "solve optical-mark",
        "validate optical-mark",
        "list",
        "--help",
    ] {
        let mut command = folder.command(arguments);
        command.stdout(std::fs::File::create("/dev/full").unwrap());
        let run = crate::support::Run::of(command, b"1\n0 255 255 255 255\n0\n");
        assert_eq!(
            (run.code, run.stderr.trim_end()),
            (2, "error: cannot write the output: No space left on device")
        );
    }
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Folder::new().run(&format!("completions {shell}")).success();
        assert!(
            script.contains("export") && script.contains("worksheet"),
            "{shell}"
        );
    }
}
