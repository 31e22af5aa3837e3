//! `judge` on a class.

use std::collections::HashSet;

use super::{RIGHT, WRONG_FROM_10, narrow, script, session, with_double};
use crate::support::{entries, exact, lock};

#[test]
fn each_file_or_folder_is_a_student() {
    let folder = with_double("");
    narrow(&folder)
        .write("class/ana.sh", script(RIGHT))
        .write("class/bia/src/answer.sh", script(WRONG_FROM_10))
        .write("class/bia/notes.txt", "Hello\n")
        .write("class/caio.sh", script(WRONG_FROM_10))
        .write("class/=1+1.sh", script(r"printf '=2+2\033[m\n'"))
        .write("class/dora\u{1b}[2J.sh", script("exit 1"))
        .write("class/edu/report.pdf", "%PDF")
        .write("class/.DS_Store", "")
        .write("empty/.keep", "");
    let commands = [
        "judge double class --tests 3 --feedback pages",
        "judge double class --tests 3 --format csv --item EP1",
        "judge double class --tests 3 --format json",
        "judge double empty",
    ];
    lock("judge-class", &session(&folder, &commands));
    assert_eq!(entries(&folder.path("pages")).len(), 6);
    let pages = ["ana", "caio", "edu"].map(|id| folder.read(&format!("pages/{id}.txt")));
    lock("judge-feedback", &exact(&pages.concat()));
}

#[test]
fn a_roster_gives_ids_to_what_moodle_and_vpl_export() {
    let folder = with_double("");
    let roster = "\
id,name,username
11,João da Silva,joao
12,Ana Lima,ana1
13,Ana Lima,ana2
14,Bia Reis,breis
15,Caio Luz,caio
";
    folder.write("roster.csv", roster);
    for student in ["JOAO DA SILVA_901", "Ana Lima_902", "Zeca Paz_903"] {
        let path = format!("moodle/{student}_assignsubmission_file/a.sh");
        folder.write(&path, script(RIGHT));
    }
    for (attempt, body) in [
        ("Lima Ana 77 ana2/2024-03-09-10-00-00", WRONG_FROM_10),
        ("Lima Ana 77 ana2/2024-03-10-09-00-00", RIGHT),
        ("Reis Bia 78 other/2024-03-09-10-00-00", WRONG_FROM_10),
    ] {
        folder.write(&format!("vpl/{attempt}/a.sh"), script(body));
    }
    let log = "vpl/Lima Ana 77 ana2/2024-03-10-09-00-00.ceg/execution.txt";
    folder.write(log, "");
    let commands = [
        "judge double moodle --tests 0 --roster roster.csv --format csv",
        "judge double vpl --tests 0 --roster roster.csv",
        "judge double vpl --tests 0 --format csv",
    ];
    lock("judge-roster", &session(&folder, &commands));
}

#[test]
fn grade_reads_the_csv_that_judge_writes_for_a_portuguese_spreadsheet() {
    let folder = with_double("[score]\npoints = 7.5\n");
    folder.write("class/ana.sh", script(RIGHT));
    let csv = folder
        .run("judge double class --tests 0 --format csv --csv-style pt --item EP1")
        .stdout;
    assert!(csv.starts_with("\u{feff}id;name;EP1;"), "{csv}");
    assert!(csv.contains("ana;;7,5"), "{csv}");
    let policy =
        "pass = 6\n[[group]]\nname = 'EP'\nweight = 1\nitems = ['EP1']\nmax = { EP1 = 15 }\n";
    folder.write("judged.csv", csv).write("policy.toml", policy);
    let grades = folder.run("grade judged.csv --policy policy.toml --format csv");
    assert!(
        grades.stdout.contains("ana,,5.00,5.00"),
        "{}",
        grades.stdout
    );
}

#[test]
fn each_answer_is_worked_out_once() {
    let folder = with_double("");
    // Each run of this solution gives another answer.
    let solution = script("od -An -N8 -tu8 /dev/urandom");
    folder.write("double/solution.sh", solution);
    std::fs::remove_file(folder.path("double/data/1.ans")).unwrap();
    for id in 1..=4 {
        folder.write(
            &format!("class/{id}.sh"),
            script(&format!("echo wrong {id}")),
        );
    }
    let reports = super::judged(&folder, "class");
    assert!(reports.iter().all(|report| report["input"] == "0\n"));
    let distinct: HashSet<_> = reports.iter().map(|report| &report["expected"]).collect();
    assert_eq!((reports.len(), distinct.len()), (4, 1), "{reports:?}");
}
