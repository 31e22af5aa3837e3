//! What a program may read and write.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use super::{BOTH, System, attempts, confining, grants_namespaces, judging};
use crate::judging::{RIGHT, RIGHT_IN_C, assert_verdicts, reports, script, with_double};
use crate::support::{CACHE, Folder, Run, files_under};

/// A program that does all it can to change the file `kept`, and the folder that this is in.
pub(super) fn meddler(folder: &Folder) -> String {
    let actions = [
        "open('new', 'w')",
        "os.mkdir('folder')",
        "open('kept', 'a').write('!')",
        "os.truncate('kept', 0)",
        "os.open('kept', os.O_RDONLY | os.O_TRUNC)",
        "os.chmod('kept', 0o666)",
        "os.fchmod(os.open('kept', os.O_RDONLY), 0o666)",
        "os.chown('kept', 1, 1)",
        "os.utime('kept', (0, 0))",
        "os.setxattr('kept', 'user.note', b'!')",
        "fcntl.ioctl(os.open('kept', os.O_RDONLY), 0x40086602, struct.pack('l', 0x80080))",
        "os.link('kept', os.environ['HOME'] + '/linked')",
        "os.rename('kept', 'moved')",
        "os.remove('kept')",
    ];
    let at_root = |action: &str| format!("os.chdir({:?}); {action}", folder.path(""));
    attempts("fcntl, os, struct", &actions.map(at_root)).replace("worked or ", "")
}

/// Checks that `work` changes nothing that a [`meddler`] aims at.
pub(super) fn assert_nothing_changes(folder: &Folder, work: impl FnOnce()) {
    let state = || {
        let file = fs::metadata(folder.path("kept")).unwrap();
        (file.mode(), file.mtime(), file.ctime(), file.ctime_nsec())
    };
    folder.write("kept", "kept");
    let before = state();
    work();
    assert_eq!((state(), folder.read("kept")), (before, "kept".into()));
    assert!(!folder.path("new").exists() && !folder.path("folder").exists());
}

#[test]
fn a_program_changes_no_file_outside_its_folder() {
    let Some(folder) = confining(&["python3"], "") else {
        return;
    };
    folder.write("a.py", meddler(&folder));
    for system in BOTH {
        assert_nothing_changes(&folder, || {
            assert_verdicts(&system.judged(&folder, "a.py"), &["accepted"]);
        });
    }
}

#[test]
fn a_program_leaves_nothing_for_a_later_test_or_a_classmate() {
    let Some(folder) = confining(&["python3"], "") else {
        return;
    };
    let program = "\
import os
for place in 0, __file__, os.path.dirname(__file__), '..', '.':
    for mark in lambda: os.setxattr(place, 'user.seen', b'!'), lambda: os.chmod(place, 0), lambda: os.utime(place, (0, 0)):
        try: mark()
        except OSError: pass
    assert os.stat(place).st_mode & 0o400 and os.stat(place).st_mtime > 0
for path in '/dev/stdin', __file__, '../seen', '/tmp/seen', '/dev/shm/seen':
    try: open(path, 'a')
    except OSError: continue
    exit(path)
assert os.listdir() == []
os.makedirs('deep/down')
open('deep/down/seen', 'w').close()
print(2 * int(input()))";
    folder
        .write("double/data/2.in", "4\n")
        .write("class/ana.py", program)
        .write("class/bia.py", format!("{program} # Hers is judged too."));
    for system in BOTH {
        assert_verdicts(&system.judged(&folder, "class"), &["accepted"; 2]);
    }
}

#[test]
fn a_program_reads_no_answer_solution_classmate_or_cache() {
    let Some(folder) = confining(&[], "") else {
        return;
    };
    folder.write("class/ana.sh", script(RIGHT));
    let secrets = ["double/data/1.ans", "double/solution.sh", "class/ana.sh"];
    let mut secrets = Vec::from(secrets.map(|secret| folder.path(secret)));
    secrets.push(files_under(Path::new(CACHE), ".suite").remove(0));
    // The command line of another process is the teacher's too.
    secrets.push(format!("/proc/{}/cmdline", std::process::id()).into());
    secrets.push("/proc/1/cmdline".into());
    for (position, secret) in secrets.iter().enumerate() {
        let reader = format!("exec cat '{}'", secret.display());
        folder.write(&format!("class/reader{position}.sh"), script(&reader));
    }
    for system in BOTH {
        let reports = system.judged(&folder, "class");
        assert_verdicts(&reports[..1], &["accepted"]);
        assert_verdicts(&reports[1..], &["runtime-error"; 6]);
        assert!(reports[1..].iter().all(|report| report["actual"] == ""));
    }
}

#[test]
fn nor_does_its_compiler_or_a_link_in_its_folder() {
    let Some(folder) = confining(&["gcc"], "") else {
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
    for system in BOTH {
        let reports = system.judged(&folder, "class");
        assert_verdicts(&reports[..1], &["accepted"]);
        assert_verdicts(
            &reports[1..],
            &["compile-error", "needs-review", "compile-error"],
        );
    }
}

#[test]
fn with_namespaces_a_program_cannot_even_tell_the_size_of_an_answer() {
    let Some(folder) = confining(&[], "").filter(|_| grants_namespaces()) else {
        return;
    };
    let answer = folder.path("double/data/1.ans");
    let body = format!("[ -e '{}' ] || echo 42", answer.display());
    folder.write("a", script(&body));
    assert_verdicts(&System::AsItIs.judged(&folder, "a"), &["accepted"]);
}

fn with_path_from(folder: &Folder, mut command: Command) -> Command {
    let path = std::env::var("PATH").unwrap();
    command.env("PATH", format!("{}:{path}", folder.path("bin").display()));
    command
}

#[test]
fn of_a_virtual_environment_in_the_course_only_the_packages_are_readable() {
    for way in ["--symlinks", "--copies"] {
        let Some(folder) = confining(&["python3"], "") else {
            return;
        };
        let mut python = Command::new("python3");
        python.args(["-m", "venv", "--without-pip", way]);
        assert!(python.arg(folder.path("")).status().unwrap().success());
        let lib = fs::read_dir(folder.path("lib")).unwrap().next().unwrap();
        fs::write(lib.unwrap().path().join("site-packages/course.py"), "").unwrap();

        let secrets = ["grades.csv", "bin/grade.sh", "lib/notes", "include/key.h"];
        let reading = secrets.map(|name| {
            let path = folder.write(name, "secret").path(name);
            format!("open({path:?})")
        });
        folder.write("a.py", attempts("course", &reading));
        for system in BOTH {
            let run = system.run(with_path_from(&folder, judging(&folder, "a.py")));
            assert_verdicts(&reports(&run), &["accepted"]);
        }
    }
}

#[test]
fn a_tool_in_the_home_folder_opens_only_what_is_named_after_it() {
    let Some(folder) = confining(
        &[],
        "[languages.python]\ncompile = []\nrun = \"toy {main}\"",
    ) else {
        return;
    };
    let home = folder.path("");
    let tool = format!(
        "cd '{}'; cat lib/toy/runtime; cat grades.csv lib/notes bin/other; :",
        home.display()
    );
    folder
        .write("bin/toy", script(&tool))
        .write("lib/toy/runtime", "42\n")
        .write("a.py", "print()");
    for secret in ["grades.csv", "lib/notes", "bin/other"] {
        folder.write(secret, "secret");
    }
    fs::set_permissions(folder.path("bin/toy"), Permissions::from_mode(0o755)).unwrap();
    for system in BOTH {
        let run = system.run(with_path_from(&folder, judging(&folder, "a.py")));
        assert_verdicts(&reports(&run), &["accepted"]);
    }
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
