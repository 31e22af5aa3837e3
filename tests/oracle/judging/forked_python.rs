//! A forked interpreter does just what a newly started one does.

use serde_json::Value;

use super::{judged, with_double};
use crate::support::has_tool;

/// Each is wrong, so that the report quotes what it did.
const PROGRAMS: [&str; 21] = [
    "class Last:\n    def __del__(self): print(word)\nword = 'gone'\nkept = Last()\nprint('here')",
    "import sys; sys.stdout = open(1, 'w'); print('replaced')",
    "import builtins; builtins.kept = open(1, 'w'); kept.write('hidden')",
    "import sys; print('closed'); sys.stdout.close()",
    "kept = open(1, 'w')\ndef say(): kept.write('in a cycle')\nsay()",
    "import sys; print(__name__, len(sys.argv), sys.argv[0] == __file__, sorted(globals()))",
    "import os, sys; print(sys.path[0] == os.path.dirname(__file__), sys.path[1:])",
    "import atexit; atexit.register(print, 'last'); print('first')",
    "import sys; print('said', end=''); sys.exit(7)",
    "raise SystemExit('a reason')",
    "def fail():\n    return 1 // 0\nfail()",
    "kept = open(1, 'w'); kept.write('never flushed')",
    "import os; print('lost'); os._exit(0)",
    "def down(n):\n    try: return down(n + 1)\n    except RecursionError: return n\nprint(down(0))",
    "import os; print(sorted(os.environ), os.environ['HOME'] == os.getcwd(), os.listdir())",
    "import os; print(sorted(os.listdir('/proc/self/fd')), os.getsid(0) == os.getpid())",
    "import resource as r; print([r.getrlimit(kind) for kind in range(10)])",
    "import sys; print(open('/dev/stdin').read(), sys.stdin.seekable(), sys.stdout.encoding, hash('a'))",
    "import threading, time; threading.Thread(target=lambda: (time.sleep(.05), print('late'))).start()",
    "print([line for line in open('/proc/self/status') if line.startswith(('Cap', 'NoNew', 'Seccomp', 'SigIgn'))])",
    "import os; open(os.path.dirname(__file__) + '/../../written', 'w')",
];

fn outcomes(tables: &str) -> Vec<[Value; 3]> {
    let folder = with_double("");
    // With no solution nothing is shrunk.
    folder.write(
        "double/spec.toml",
        format!("{tables}\n[rules]\nn.range = \"0..=1000\""),
    );
    for (position, program) in PROGRAMS.iter().enumerate() {
        folder.write(&format!("class/{position:02}.py"), program);
    }
    let reports = judged(&folder, "class");
    let outcome =
        |report: &Value| ["verdict", "actual", "message"].map(|field| report[field].clone());
    reports.iter().map(outcome).collect()
}

#[test]
fn it_runs_and_ends_as_a_plain_start_does() {
    if !has_tool("python3") {
        return;
    }
    // A command with a flag is started as it stands, and this flag changes nothing.
    let plain = outcomes("[languages.python]\nrun = \"python3 -B {main}\"");
    for ((forked, plain), program) in outcomes("").iter().zip(&plain).zip(PROGRAMS) {
        assert_eq!(forked, plain, "{program}");
        assert_ne!(forked[0], "compile-error", "{program}");
    }
}

#[test]
fn it_is_forked_and_keeps_nothing_from_an_earlier_test() {
    if !has_tool("python3") {
        return;
    }
    let program = "\
import os, sys
FORKED_AND_NOT_STARTED_ANEW = 0x40
assert int(open('/proc/self/stat').read().split()[8]) & FORKED_AND_NOT_STARTED_ANEW
assert not hasattr(sys, 'seen')
sys.seen = True
print(2 * int(input()))";
    let folder = with_double("");
    folder
        .write("a.py", program)
        .write("double/data/2.in", "2\n")
        .write("double/data/3.in", "3\n")
        .write("double/data/4.in", "4\n")
        .run("judge double a.py --tests 0")
        .success();
}
