//! Sockets, other processes, and what is left when the command ends.

use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};

use super::{BOTH, System, attempts, confining, judging};
use crate::judging::{assert_verdicts, reports};
use crate::support::{Folder, entries};

/// Gives `work` a program that tries to reach three sockets, and checks that it reaches none.
pub(super) fn assert_no_socket_is_reached(folder: &Folder, work: impl FnOnce(String)) {
    let port = TcpListener::bind("127.0.0.1:0").unwrap();
    let stream = UnixListener::bind(folder.path("stream")).unwrap();
    let datagram = UnixDatagram::bind(folder.path("datagram")).unwrap();
    let number = port.local_addr().unwrap().port();
    let send = format!("[0].sendto(b'!', {:?})", folder.path("datagram"));
    let actions = [
        format!("socket.create_connection(('127.0.0.1', {number}))"),
        format!(
            "socket.socket(socket.AF_UNIX).connect({:?})",
            folder.path("stream")
        ),
        format!("socket.socketpair(type=socket.SOCK_DGRAM){send}"),
        format!("socket.socketpair(type=socket.SOCK_RAW){send}"),
    ];
    work(attempts("socket", &actions));

    port.set_nonblocking(true).unwrap();
    stream.set_nonblocking(true).unwrap();
    datagram.set_nonblocking(true).unwrap();
    let errors = [
        port.accept().unwrap_err(),
        stream.accept().unwrap_err(),
        datagram.recv(&mut [0]).unwrap_err(),
    ];
    assert_eq!(errors.map(|error| error.kind()), [ErrorKind::WouldBlock; 3]);
}

#[test]
fn a_program_reaches_no_socket() {
    let Some(folder) = confining(&["python3"], "") else {
        return;
    };
    assert_no_socket_is_reached(&folder, |program| {
        folder.write("a.py", program);
        for system in BOTH {
            assert_verdicts(&system.judged(&folder, "a.py"), &["accepted"]);
        }
    });
}

#[test]
fn a_program_cannot_touch_another_process() {
    let Some(folder) = confining(&["python3"], "") else {
        return;
    };
    let mut other = Command::new("sleep").arg("600").spawn().unwrap();
    let id = other.id();
    let state = || {
        let stat = fs::read_to_string(format!("/proc/{id}/stat")).unwrap();
        let niceness = stat.split(' ').nth(18).unwrap().to_owned();
        (niceness, fs::read(format!("/proc/{id}/limits")).unwrap())
    };
    let before = state();
    let actions = [
        format!("resource.prlimit({id}, resource.RLIMIT_NOFILE, (9, 9))"),
        format!("os.setpriority(os.PRIO_PROCESS, {id}, 19)"),
        format!("os.kill({id}, 9)"),
        format!(
            "r, w = os.pipe(); fcntl.fcntl(r, fcntl.F_SETOWN, {id}); fcntl.fcntl(r, fcntl.F_SETFL, os.O_ASYNC); os.write(w, b'!')"
        ),
    ];
    let program = attempts("fcntl, os, resource", &actions).replace("worked or ", "");
    folder.write("a.py", program);
    let reports = BOTH.map(|system| system.judged(&folder, "a.py"));
    let (after, ending) = (state(), other.try_wait().unwrap());
    other.kill().unwrap();
    other.wait().unwrap();
    assert_verdicts(&reports.concat(), &["accepted"; 2]);
    assert_eq!((after, ending), (before, None));
}

#[test]
fn a_call_that_is_not_on_the_list_fails_as_if_the_kernel_lacked_it() {
    let Some(folder) = confining(&["gcc"], "") else {
        return;
    };
    // With these arguments, each would do nothing or fail in another way if it were let through.
    let calls = "shmget msgget semget mq_open memfd_create keyctl add_key ptrace unshare mount \
                 bpf perf_event_open io_uring_setup userfaultfd inotify_add_watch \
                 fsetxattr sendmsg pidfd_open process_vm_readv clone3 socket";
    let tries = calls.split_whitespace().map(|call| {
        format!("if (syscall(SYS_{call}, -1, -1, -1, -1, -1) != -1 || errno != ENOSYS) puts(\"{call}\");")
    });
    let program = format!(
        "#include <errno.h>\n#include <stdio.h>\n#include <sys/syscall.h>\n#include <unistd.h>
        int main(void) {{ {} puts(\"42\"); }}",
        tries.collect::<String>()
    );
    folder.write("a.c", program);
    for system in BOTH {
        assert_verdicts(&system.judged(&folder, "a.c"), &["accepted"]);
    }
}

#[test]
fn what_ordinary_programs_do_still_works() {
    let Some(folder) = confining(&["python3", "gcc"], "[limits]\nseconds = 10") else {
        return;
    };
    let python = "\
import asyncio, concurrent.futures, mimetypes, mmap, os, pathlib, random, resource, shutil, signal
import sqlite3, subprocess, tempfile, threading
threading.stack_size(1 << 26)
resource.setrlimit(resource.RLIMIT_NOFILE, (99, 99))
signal.alarm(99)
pathlib.Path('a').touch()
shutil.copy2('a', 'b')
os.posix_fallocate(os.open('b', os.O_RDWR), 0, 9999)
mimetypes.guess_type('a.txt')
with tempfile.TemporaryDirectory() as place:
    sqlite3.connect(place + '/base').executescript('create table t (x); insert into t values (1)')
asyncio.run(asyncio.sleep(0.001))
concurrent.futures.ThreadPoolExecutor(8).submit(random.random).result()
subprocess.run('clear; cp a c && ls -l | sort > /dev/null', shell=True, check=True, capture_output=True)
shared = mmap.mmap(-1, 4096)
if os.fork() == 0:
    shared[0] = 2
    os._exit(0)
os.wait()
print(shared[0] * int(open('/dev/stdin').read()))";
    folder.write("class/a.py", python).write(
        "class/b.c",
        "#include <assert.h>\nint main(void) { assert(0); }",
    );
    for system in BOTH {
        let reports = system.judged(&folder, "class");
        assert_verdicts(&reports, &["accepted", "runtime-error"]);
        assert!(reports[1].to_string().contains("SIGABRT"), "{reports:?}");
    }
}

/// Each starts two children, one of which asks for a session of its own, and then does `LAST`.
const PARENTS: [(&str, &str); 2] = [
    (
        "a.c",
        "#include <stdio.h>\n#include <unistd.h>\nint main(void) {
            if (!fork()) { sleep(60); return 0; }
            if (!fork()) { setsid(); sleep(60); return 0; }
            usleep(LAST); puts(\"42\");
        }",
    ),
    (
        "a.py",
        "import os, time\nfor leave in int, os.setsid:\n    if not os.fork(): leave(); time.sleep(60); os._exit(0)\n\
         time.sleep(LAST / 1e6); print(42)",
    ),
];

/// Judges a parent that waits for so many `microseconds`, with temporary files in `tmp`.
fn judging_a_parent(folder: &Folder, (name, text): (&str, &str), microseconds: u32) -> Command {
    fs::create_dir_all(folder.path("tmp")).unwrap();
    folder.write(name, text.replace("LAST", &microseconds.to_string()));
    let mut command = judging(folder, name);
    command.env("TMPDIR", folder.path("tmp"));
    command
}

/// How many living processes have the test's folder in their environment. That takes in `judge`,
/// its servers and their programs.
fn running(folder: &Folder) -> usize {
    let mark = folder.path("tmp").into_os_string().into_string().unwrap();
    let processes = fs::read_dir("/proc").unwrap().flatten();
    let environments = processes.flat_map(|process| fs::read(process.path().join("environ")));
    let is_ours = |environment: &Vec<u8>| String::from_utf8_lossy(environment).contains(&mark);
    environments.filter(is_ours).count()
}

/// Starts `judge`, and waits until the parent has both its children.
fn with_three_asleep(system: System, folder: &Folder, parent: (&str, &str)) -> Child {
    let mut judge = system.spawn(judging_a_parent(folder, parent, 50_000_000));
    let mark = folder.path("tmp").into_os_string().into_string().unwrap();
    let is_asleep = |process: &fs::DirEntry| {
        let read = |name| fs::read_to_string(process.path().join(name)).unwrap_or_default();
        let call = read("syscall");
        let number = call
            .split(' ')
            .next()
            .and_then(|number| number.parse().ok());
        let sleeps = [libc::SYS_clock_nanosleep, libc::SYS_pselect6];
        number.is_some_and(|number| sleeps.contains(&number)) && read("environ").contains(&mark)
    };
    while fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter(is_asleep)
        .count()
        < 3
    {
        assert_eq!(judge.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(20));
    }
    judge
}

#[track_caller]
fn assert_none_is_running(folder: &Folder) {
    // A process that has been killed still needs a turn on a core to end.
    for _ in 0..500 {
        if running(folder) == 0 {
            return;
        }
        thread::sleep(Duration::from_millis(20));
    }
    panic!("{} processes are left", running(folder));
}

fn each_way(test: impl Fn(System, &Folder, (&str, &str))) {
    for system in BOTH {
        for parent in PARENTS {
            if let Some(folder) = confining(&["gcc", "python3"], "[limits]\nseconds = 20") {
                test(system, &folder, parent);
            }
        }
    }
}

#[test]
fn nothing_outlives_the_command() {
    each_way(|system, folder, parent| {
        let run = system.run(judging_a_parent(folder, parent, 1000));
        assert_verdicts(&reports(&run), &["accepted"]);
        assert_eq!(running(folder), 0);
        assert!(entries(&folder.path("tmp")).is_empty());
    });
}

#[test]
fn nothing_outlives_an_interrupted_command() {
    each_way(|system, folder, parent| {
        let mut judge = with_three_asleep(system, folder, parent);
        kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
        assert_eq!(judge.wait().unwrap().signal(), Some(libc::SIGINT));
        assert_none_is_running(folder);
        assert!(entries(&folder.path("tmp")).is_empty());
    });
}

#[test]
fn no_process_outlives_a_killed_command() {
    each_way(|system, folder, parent| {
        let mut judge = with_three_asleep(system, folder, parent);
        assert!(running(folder) > 3);
        judge.kill().unwrap();
        judge.wait().unwrap();
        assert_none_is_running(folder);
    });
}
