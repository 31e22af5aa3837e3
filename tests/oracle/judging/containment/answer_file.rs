//! The file that `[io]` makes a program's answer, which Gabarito itself reads.

use super::{BOTH, confining};
use crate::judging::io::{RIGHT, with_files};
use crate::judging::{assert_verdicts, script};

#[test]
fn only_a_plain_file_within_the_limit_is_read() {
    if confining(&["mkfifo", "truncate"], "").is_none() {
        return;
    }
    let folder = with_files("");
    let answer = folder.path("double/data/1.ans");
    let programs = [
        RIGHT,
        &format!("ln -s {} out.txt", answer.display()),
        &format!("ln {} out.txt; true", answer.display()),
        "mkfifo out.txt",
        "mkdir out.txt",
        "truncate -s 1T out.txt",
    ];
    for (number, program) in programs.iter().enumerate() {
        folder.write(
            &format!("class/p{number}.sh"),
            script(&format!("exec 2>&-; {program}")),
        );
    }
    for system in BOTH {
        let reports = system.judged(&folder, "class");
        assert_verdicts(&reports[..1], &["accepted"]);
        assert_verdicts(&reports[1..5], &["wrong-answer"; 4]);
        assert_ne!(reports[5]["verdict"], "accepted");
        for report in [&reports[1], &reports[3], &reports[4]] {
            assert!(
                report["message"].to_string().contains("an ordinary file"),
                "{report:#}"
            );
        }
    }
}
