//! The limits on disk, files, threads and shared memory.

use super::{BOTH, confining};
use crate::judging::assert_verdicts;

/// Each Python program is right but for what it does first, and gets this verdict and reason.
const HOGS: [(&str, &str, &str); 7] = [
    (
        "for n in range(9):\n        file = tempfile.TemporaryFile(); file.write(b'x' * 900_000); file.flush()\n        \
         ctypes.CDLL(None).mmap(None, ctypes.c_size_t(1), 1, 1, file.fileno(), ctypes.c_long(0)); file.close()",
        "output-limit",
        "more than 2 MiB",
    ),
    (
        "for n in range(9): open(f'log{n}', 'w').write('x' * 900_000)",
        "output-limit",
        "more than 2 MiB",
    ),
    (
        "for n in range(9): kept.append(tempfile.TemporaryFile()); kept[-1].write(b'x' * 900_000)",
        "output-limit",
        "more than 2 MiB",
    ),
    (
        "for n in range(1500): open(f'log{n}', 'w')",
        "output-limit",
        "more than 1000 files",
    ),
    (
        "threading.stack_size(1 << 16)\n    for n in range(560): threading.Thread(target=time.sleep, args=[9]).start()",
        "runtime-error",
        "more than 512 threads",
    ),
    (
        "for n in range(300): kept.append(mmap.mmap(-1, 1 << 20))",
        "memory-limit",
        "more than 256 MiB",
    ),
    (
        "for n in range(99): os.posix_spawnp('sleep', ['sleep', '9'], {})",
        "runtime-error",
        "more than 64 processes",
    ),
];

#[test]
fn a_program_that_takes_too_much_is_stopped() {
    let limits = "[limits]\nseconds = 10\noutput_mib = 2";
    let Some(folder) = confining(&["python3"], limits) else {
        return;
    };
    // With no solution nothing is shrunk.
    let manifest = format!("{limits}\n[rules]\nn.range = \"0..=99\"");
    folder.write("double/spec.toml", manifest);
    for (position, (hog, ..)) in HOGS.iter().enumerate() {
        let program = format!(
            "import ctypes, mmap, os, tempfile, threading, time\nkept = []\ntry:\n    {hog}\n\
             except OSError: pass\ntime.sleep(9)\nprint(42)"
        );
        folder.write(&format!("class/{position}.py"), program);
    }
    for system in BOTH {
        let reports = system.judged(&folder, "class");
        assert_verdicts(&reports, &HOGS.map(|(_, verdict, _)| verdict));
        for (report, (.., reason)) in reports.iter().zip(HOGS) {
            assert!(report.to_string().contains(reason), "{system:?} {report}");
        }
    }
}

#[test]
fn memory_that_no_process_would_be_charged_for_cannot_be_had() {
    let Some(folder) = confining(&["python3"], "") else {
        return;
    };
    let actions = ["mmap.mmap(-1, 1 << 30)", "os.memfd_create('hidden')"].map(str::to_owned);
    folder.write("a.py", super::attempts("mmap, os", &actions));
    for system in BOTH {
        assert_verdicts(&system.judged(&folder, "a.py"), &["accepted"]);
    }
}

#[test]
fn memory_counts_after_the_first_thread_has_ended() {
    let limits = "[limits]\nseconds = 10\nmemory_mib = 32";
    let Some(folder) = confining(&["gcc"], limits) else {
        return;
    };
    let manifest = format!("{limits}\n[rules]\nn.range = \"0..=99\"");
    let program = "#include <pthread.h>\n#include <stdlib.h>\n#include <unistd.h>
        void *hog(void *none) {
            usleep(100000);
            volatile char *bytes = malloc(99 << 20);
            for (int at = 0; at < 99 << 20; at += 4096) bytes[at] = 1;
            pause();
        }
        int main(void) { pthread_t other; pthread_create(&other, 0, hog, 0); pthread_exit(0); }";
    folder
        .write("double/spec.toml", manifest)
        .write("a.c", program);
    assert_verdicts(
        &super::System::AsItIs.judged(&folder, "a.c"),
        &["memory-limit"],
    );
}
