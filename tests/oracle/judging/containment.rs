//! What a program cannot do, tried on files and a listener that each test makes for itself.

use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use super::{
    RIGHT, RIGHT_IN_C, assert_verdicts, is_confinement_warning, judged, reports, script,
    with_double,
};
use crate::support::{CACHE, Folder, Run, entries, files_under, has_tool, say_skipped};

/// `double`, unless this system cannot confine programs. The test is then skipped, but never in CI.
fn confining(tables: &str) -> Option<Folder> {
    let folder = with_double(tables);
    folder.write("right", script(RIGHT));
    let run = folder.run("judge double right --tests 0");
    let Some(warning) = run.stderr.lines().find(|line| is_confinement_warning(line)) else {
        run.success();
        return Some(folder);
    };
    assert!(
        std::env::var_os("CI").is_none(),
        "CI needs Landlock and seccomp: {warning}"
    );
    let thread = thread::current();
    let test = thread.name().unwrap_or("a containment test");
    say_skipped(&format!("{test} needs Landlock and seccomp: {warning}"));
    None
}

/// Like [`confining`], for a test that compiles C.
fn confining_c(tables: &str) -> Option<Folder> {
    if !has_tool("gcc") {
        return None;
    }
    confining(tables)
}

#[test]
fn a_program_writes_only_in_a_new_folder_of_its_own() {
    let Some(folder) = confining("") else { return };
    let mode = || {
        let metadata = fs::metadata(folder.path("kept")).unwrap();
        metadata.permissions().mode()
    };
    folder.write("kept", "kept");
    let mode_before = mode();
    let root = folder.path("");
    let body = format!(
        "[ -e mine ] && exit 1; echo 1 > mine || exit 1; cd '{}'
        echo 1 > new; echo 1 >> kept; true > kept; chmod 777 kept; rm kept; mkdir folder; {RIGHT}",
        root.display()
    );
    folder
        .write("a", script(&body))
        .run("judge double a --tests 3")
        .success();
    assert_eq!(folder.read("kept"), "kept");
    assert_eq!(mode(), mode_before);
    assert!(!folder.path("new").exists());
    assert!(!folder.path("folder").exists());
}

#[test]
fn a_program_reads_no_answer_solution_or_classmate() {
    let Some(folder) = confining("") else { return };
    folder.write("class/ana.sh", script(RIGHT));
    let secrets = ["double/data/1.ans", "double/solution.sh", "class/ana.sh"];
    for (position, secret) in secrets.iter().enumerate() {
        let reader = format!("cat '{}'", folder.path(secret).display());
        folder.write(&format!("class/reader{position}.sh"), script(&reader));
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
fn a_program_cannot_read_the_cache() {
    let Some(folder) = confining("") else { return };
    let cached = files_under(Path::new(CACHE), ".suite").remove(0);
    folder.write("a", script(&format!("cat '{}'", cached.display())));
    let report = &judged(&folder, "a")[0];
    assert!(report["verdict"] == "runtime-error" && report["actual"] == "");
}

#[test]
fn nor_does_its_compiler_or_a_link_in_its_folder() {
    let Some(folder) = confining_c("") else {
        return;
    };
    let original = folder.path("class/ana.c");
    let including = format!("#include \"{}\"\n", original.display());
    folder
        .write("class/ana.c", RIGHT_IN_C)
        .write("class/bia.c", including)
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
    let Some(folder) = confining_c("") else {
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

#[test]
fn a_program_cannot_reach_a_socket_by_its_path_or_limit_another_process() {
    let Some(folder) = confining("") else { return };
    if !has_tool("python3") {
        return;
    }
    let socket = UnixDatagram::bind(folder.path("socket")).unwrap();
    socket.set_nonblocking(true).unwrap();
    let mut other = Command::new("sleep").arg("60").spawn().unwrap();
    let state = |id: u32| {
        let stat = fs::read_to_string(format!("/proc/{id}/stat")).unwrap();
        let niceness = stat.split(' ').nth(18).unwrap().to_owned();
        (
            niceness,
            fs::read_to_string(format!("/proc/{id}/limits")).unwrap(),
        )
    };
    let before = state(other.id());
    let program = format!(
        "import os, resource, socket
def attempt(action):
    try: action()
    except OSError: pass
for kind in socket.SOCK_DGRAM, socket.SOCK_RAW:
    attempt(lambda: socket.socketpair(type=kind)[0].sendto(b'!', {:?}))
attempt(lambda: resource.prlimit({id}, resource.RLIMIT_NOFILE, (9, 9)))
attempt(lambda: os.setpriority(os.PRIO_PROCESS, {id}, 19))
socket.socketpair()
resource.setrlimit(resource.RLIMIT_NOFILE, (99, 99))
print(42)",
        folder.path("socket"),
        id = other.id()
    );
    let reports = judged(folder.write("a.py", program), "a.py");
    let after = state(other.id());
    other.kill().unwrap();
    other.wait().unwrap();
    assert_verdicts(&reports, &["accepted"]);
    assert_eq!(after, before);
    assert_eq!(
        socket.recv(&mut [0]).unwrap_err().kind(),
        ErrorKind::WouldBlock
    );
}

#[test]
fn a_program_inherits_no_open_file() {
    let folder = with_double("");
    folder.write("a", script(&format!("echo leaked >&7; {RIGHT}")));
    let mut shell = Command::new("sh");
    shell
        .args([
            "-c",
            "exec 7> log; \"$0\" judge double a --tests 0",
            env!("CARGO_BIN_EXE_gabarito"),
        ])
        .env("GABARITO_CACHE", "off")
        .current_dir(folder.path(""));
    assert!(shell.output().unwrap().status.success());
    assert_eq!(folder.read("log"), "");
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
    let mut count = 0;
    for process in fs::read_dir("/proc").unwrap().flatten() {
        let command = fs::read(process.path().join("cmdline")).unwrap_or_default();
        if command.starts_with(&start) {
            count += 1;
        }
    }
    count
}

/// Whether the parent of [`judging_a_parent`] has both its children.
fn has_started(folder: &Folder) -> bool {
    let scratches = entries(&folder.path("tmp"));
    scratches
        .iter()
        .any(|scratch| scratch.join("started").exists())
}

#[track_caller]
fn assert_nothing_is_left(folder: &Folder) {
    assert_eq!(running(folder), 0);
    let files = entries(&folder.path("tmp"));
    assert!(files.is_empty(), "{files:?}");
}

#[test]
fn nothing_outlives_the_command() {
    let Some(folder) = confining_c("") else {
        return;
    };
    let run = Run::of(judging_a_parent(&folder, "puts(\"42\")"), b"");
    assert_verdicts(&reports(&run), &["accepted"]);
    assert_nothing_is_left(&folder);
}

#[test]
fn nothing_outlives_an_interrupted_command() {
    let Some(folder) = confining_c("[limits]\nseconds = 20") else {
        return;
    };
    let mut judge = judging_a_parent(&folder, "sleep(60)").spawn().unwrap();
    while !has_started(&folder) {
        assert_eq!(judge.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(20));
    }
    assert_eq!(running(&folder), 3);
    Command::new("sh")
        .args(["-c", &format!("kill -INT {}", judge.id())])
        .status()
        .unwrap();
    assert_eq!(judge.wait().unwrap().signal(), Some(libc::SIGINT));
    assert_nothing_is_left(&folder);
}
