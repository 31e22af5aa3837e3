//! What a program cannot do, tried on files and a listener that each test makes for itself.

use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use super::{
    RIGHT, RIGHT_IN_C, assert_verdicts, is_confinement_warning, judged, reports, script,
    with_double,
};
use crate::support::{Folder, Run, entries, has_tool, say_skipped};

/// `double`, unless this system cannot confine programs.
fn confining(tables: &str) -> Option<Folder> {
    let folder = with_double(tables);
    let run = folder
        .write("right", script(RIGHT))
        .run("judge double right --tests 0");
    if let Some(warning) = run.stderr.lines().find(|line| is_confinement_warning(line)) {
        say_skipped(warning);
        return None;
    }
    Some(folder)
}

#[test]
fn a_program_writes_only_in_a_new_folder_of_its_own() {
    let Some(folder) = confining("") else { return };
    let mode = || {
        fs::metadata(folder.path("kept"))
            .unwrap()
            .permissions()
            .mode()
    };
    let (root, before) = (folder.write("kept", "kept").path(""), mode());
    let body = format!(
        "[ -e mine ] && exit 1; echo 1 > mine || exit 1; cd '{}'
        echo 1 > new; echo 1 >> kept; true > kept; chmod 777 kept; rm kept; mkdir folder; {RIGHT}",
        root.display()
    );
    folder
        .write("a", script(&body))
        .run("judge double a --tests 3")
        .success();
    assert_eq!((folder.read("kept").as_str(), mode()), ("kept", before));
    assert!(!folder.path("new").exists() && !folder.path("folder").exists());
}

#[test]
fn a_program_reads_no_answer_solution_or_classmate() {
    let Some(folder) = confining("") else { return };
    folder.write("class/ana.sh", script(RIGHT));
    for (position, secret) in ["double/data/1.ans", "double/solution.sh", "class/ana.sh"]
        .iter()
        .enumerate()
    {
        folder.write(
            &format!("class/reader{position}.sh"),
            script(&format!("cat '{}'", folder.path(secret).display())),
        );
    }
    let reports = judged(&folder, "class");
    assert_verdicts(
        &reports,
        &[
            "accepted",
            "runtime-error",
            "runtime-error",
            "runtime-error",
        ],
    );
    assert!(reports[1..].iter().all(|report| report["actual"] == ""));
}

#[test]
fn nor_does_its_compiler_or_a_link_in_its_folder() {
    let Some(folder) = confining("").filter(|_| has_tool("gcc")) else {
        return;
    };
    let original = folder.write("class/ana.c", RIGHT_IN_C).path("class/ana.c");
    folder
        .write(
            "class/bia.c",
            format!("#include \"{}\"\n", original.display()),
        )
        .write("class/caio/notes.txt", "")
        .write("class/dora/main.c", "#include \"ana.h\"\n");
    symlink(&original, folder.path("class/caio/main.c")).unwrap();
    symlink(&original, folder.path("class/dora/ana.h")).unwrap();
    assert_verdicts(
        &judged(&folder, "class"),
        &[
            "accepted",
            "compile-error",
            "compile-error",
            "compile-error",
        ],
    );
}

#[test]
fn a_program_gets_a_clean_environment() {
    let folder = with_double("");
    let mut command = folder
        .write("a", script(&format!("echo -n $MARK; {RIGHT}")))
        .command("judge double a --tests 0");
    command.env("MARK", "inherited");
    Run::of(command, b"").success();
}

#[test]
fn a_program_cannot_connect() {
    let Some(folder) = confining("").filter(|_| has_tool("gcc")) else {
        return;
    };
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let program = format!(
        "#include <arpa/inet.h>\n#include <stdio.h>\nint main(void) {{
            struct sockaddr_in to = {{ AF_INET, htons({}), {{ htonl(INADDR_LOOPBACK) }} }};
            puts(connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *) &to, sizeof to) ? \"42\" : \"connected\");
        }}",
        listener.local_addr().unwrap().port()
    );
    assert_verdicts(&judged(folder.write("a.c", program), "a.c"), &["accepted"]);
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

/// Judges a program that starts two children, one in a session of its own, and then does `last`.
fn judging_a_parent(folder: &Folder, last: &str) -> Command {
    let program = format!(
        "#include <stdio.h>\n#include <unistd.h>\nint main(void) {{
            int ready[2]; char byte; pipe(ready);
            if (!fork()) {{ sleep(60); return 0; }}
            if (!fork()) {{ setsid(); write(ready[1], \"!\", 1); sleep(60); return 0; }}
            read(ready[0], &byte, 1); fopen(\"started\", \"w\"); {last};
        }}"
    );
    fs::create_dir(folder.path("tmp")).unwrap();
    let mut command = folder
        .write("a.c", program)
        .command("judge double a.c --tests 0 --format json");
    command.env("TMPDIR", folder.path("tmp"));
    command
}

/// How many processes were started from the test's temporary folder.
fn running(folder: &Folder) -> usize {
    let start = folder.path("tmp").into_os_string().into_encoded_bytes();
    let commands = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| fs::read(entry.path().join("cmdline")).ok());
    commands
        .filter(|command| command.starts_with(&start))
        .count()
}

#[test]
fn nothing_outlives_the_command() {
    let Some(folder) = confining("").filter(|_| has_tool("gcc")) else {
        return;
    };
    assert_verdicts(
        &reports(&Run::of(judging_a_parent(&folder, "puts(\"42\")"), b"")),
        &["accepted"],
    );
    assert_eq!(
        (running(&folder), entries(&folder.path("tmp"))),
        (0, Vec::new())
    );
}

#[test]
fn nothing_outlives_an_interrupted_command() {
    let Some(folder) = confining("[limits]\nseconds = 20").filter(|_| has_tool("gcc")) else {
        return;
    };
    let mut judge = judging_a_parent(&folder, "sleep(60)").spawn().unwrap();
    while !entries(&folder.path("tmp"))
        .iter()
        .any(|scratch| scratch.join("started").exists())
    {
        assert_eq!(judge.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(20));
    }
    assert_eq!(running(&folder), 3);
    Command::new("sh")
        .args(["-c", &format!("kill -INT {}", judge.id())])
        .status()
        .unwrap();
    assert_eq!(judge.wait().unwrap().signal(), Some(libc::SIGINT));
    assert_eq!(
        (running(&folder), entries(&folder.path("tmp"))),
        (0, Vec::new())
    );
}
