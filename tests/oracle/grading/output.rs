//! What `grade` prints and writes.

use calamine::{Data, Reader};

use super::{group, rows, with_each};
use crate::support::{Folder, entries, lock};

const GRADE: &str = "grade c.csv --policy p.toml";

fn class() -> Folder {
    let exams = group("Provas", 7, "items = ['P1', 'P2']; max = 10");
    let lists = group(
        "Listas",
        3,
        "items = ['L*']; max = { L1 = 10, L2 = 20, L3 = 10, L4 = 5 }; drop_lowest = 1; \
         bonus = ['L4']; weights = { L2 = 2 }; minimum = 4",
    );
    let policy = format!(
        "pass = 6\nround = 0.1\n{exams}{lists}\
         [resit]\ncolumn = 'Rec'\nreplaces = 'Provas'\n\
         [attendance]\ncolumn = 'Faltas'\nmax_absences = 6\nletter = 'O'\n\
         [letters]\nA = 8.5\nC = 6\nF = 0"
    );
    let sheet = "RA,Nome,P1,P2,L1,L2,L3,L4,Rec,Faltas\n\
                 001,=SUM(A1),9,9,10,20,EX,1,,0\n\
                 002,Dois \x1b[2J,4.25,5.5,6,13,,0,7,1\n\
                 ../3,Três,5,4,7,14,7,,,2\n\
                 004,Quatro,9,9,1,1,1,,,7\n";
    let folder = Folder::new();
    folder.write("p.toml", policy).write("c.csv", sheet);
    folder
}

#[test]
fn each_format_is_locked() {
    let flags = [
        "",
        "--format csv",
        "--format json",
        "--explain 001",
        "--explain 002",
        "--explain ../3",
        "--explain 004",
        "--explain 02",
    ];
    lock("grade-output", &with_each(&class(), GRADE, &flags));
}

#[test]
fn feedback_is_a_page_for_each_student_inside_the_folder() {
    let folder = class();
    folder.run(&format!("{GRADE} --feedback pages")).success();
    let pages = folder.path("pages");
    let names = ["001.txt", "002.txt", "004.txt", "_._3.txt"];
    assert_eq!(entries(&pages), names.map(|name| pages.join(name)));

    let explained = folder.run(&format!("{GRADE} --explain 002")).success();
    assert_eq!(folder.read("pages/002.txt"), explained);
}

#[test]
fn out_keeps_ids_and_names_as_text_and_never_replaces_an_input() {
    let folder = class();
    folder.run(&format!("{GRADE} --out final.xlsx")).success();
    let mut workbook = calamine::open_workbook_auto(folder.path("final.xlsx")).unwrap();
    let tab = workbook.worksheet_range_at(0).unwrap().unwrap();
    let first_student = tab.rows().nth(1).unwrap();
    let expected = [
        Data::String("001".to_owned()),
        Data::String("=SUM(A1)".to_owned()),
        Data::Float(9.0),
    ];
    assert_eq!(first_student[..3], expected);

    folder.run(&format!("{GRADE} --out final.csv")).success();
    let printed = folder.run(&format!("{GRADE} --format csv")).success();
    assert_eq!(folder.read("final.csv"), printed);

    let before = folder.read("c.csv");
    std::fs::hard_link(folder.path("c.csv"), folder.path("alias.csv")).unwrap();
    for out in ["./c.csv", "alias.csv", "final.pdf", "missing/final.csv"] {
        let run = folder.run(&format!("{GRADE} --out {out}"));
        assert_eq!(run.code, 2, "{out}");
    }
    assert_eq!(folder.read("c.csv"), before);
}

#[test]
fn init_gives_a_policy_that_works_at_once() {
    let folder = class();
    let init = folder.run("grade c.csv --init");
    lock("grade-init", &init.transcript("init"));

    folder.write("new.toml", init.stdout);
    let graded = folder.run("grade c.csv --policy new.toml --format csv");
    assert_eq!(rows(graded.success()).len(), 4);
}
