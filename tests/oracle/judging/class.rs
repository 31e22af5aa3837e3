//! `judge` on a class.

use super::{RIGHT, WRONG_FROM_10, script, session, with_double};
use crate::support::{entries, exact, lock};

#[test]
fn each_file_or_folder_is_a_student() {
    let folder = with_double("");
    folder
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
    lock(
        "judge-feedback",
        &exact(
            &["ana", "caio", "edu"]
                .map(|id| folder.read(&format!("pages/{id}.txt")))
                .concat(),
        ),
    );
}

#[test]
fn a_roster_gives_ids_to_what_moodle_and_vpl_export() {
    let folder = with_double("");
    let roster = "id,name,username\n11,João da Silva,joao\n12,Ana Lima,ana1\n13,Ana Lima,ana2\n14,Bia Reis,breis\n15,Caio Luz,caio\n";
    folder
        .write("roster.csv", roster)
        .write(
            "moodle/JOAO DA SILVA_901_assignsubmission_file/a.sh",
            script(RIGHT),
        )
        .write(
            "moodle/Ana Lima_902_assignsubmission_file/a.sh",
            script(RIGHT),
        )
        .write(
            "moodle/Zeca Paz_903_assignsubmission_file/a.sh",
            script(RIGHT),
        )
        .write(
            "vpl/Lima Ana 77 ana2/2024-03-09-10-00-00/a.sh",
            script(WRONG_FROM_10),
        )
        .write(
            "vpl/Lima Ana 77 ana2/2024-03-10-09-00-00/a.sh",
            script(RIGHT),
        )
        .write(
            "vpl/Lima Ana 77 ana2/2024-03-10-09-00-00.ceg/execution.txt",
            "",
        )
        .write(
            "vpl/Reis Bia 78 other/2024-03-09-10-00-00/a.sh",
            script(WRONG_FROM_10),
        );
    let commands = [
        "judge double moodle --tests 0 --roster roster.csv --format csv",
        "judge double vpl --tests 0 --roster roster.csv",
        "judge double vpl --tests 0 --format csv",
    ];
    lock("judge-roster", &session(&folder, &commands));
}

#[test]
fn each_answer_is_worked_out_once() {
    let folder = with_double("");
    let log = folder.path("log");
    folder.write(
        "double/solution.sh",
        script(&format!("{RIGHT}; echo $n >> '{}'", log.display())),
    );
    (1..=4).for_each(|id| _ = folder.write(&format!("class/{id}.sh"), script(WRONG_FROM_10)));
    assert_eq!(folder.run("judge double class --tests 10").code, 1);
    let log = folder.read("log");
    assert_eq!(
        log.lines().collect::<std::collections::HashSet<_>>().len(),
        log.lines().count(),
        "{log}"
    );
}
