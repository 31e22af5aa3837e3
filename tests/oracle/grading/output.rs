//! What `grade` prints and writes.

use calamine::{Data, Reader};

use super::{group, rows};
use crate::support::{Folder, entries, lock, session};

fn class() -> Folder {
    let groups = group("Provas", 7, "items = ['P1', 'P2']; max = 10")
        + &group(
            "Listas",
            3,
            "items = ['L*']; max = { L1 = 10, L2 = 20, L3 = 10, L4 = 5 }; drop_lowest = 1; bonus = ['L4']; weights = { L2 = 2 }; minimum = 4",
        );
    let folder = Folder::new();
    folder.write("p.toml", format!("pass = 6\nround = 0.1\n{groups}[resit]\ncolumn = 'Rec'\nreplaces = 'Provas'\n[attendance]\ncolumn = 'Faltas'\nmax_absences = 6\nletter = 'O'\n[letters]\nA = 8.5\nC = 6\nF = 0"));
    folder.write("c.csv", "RA,Nome,P1,P2,L1,L2,L3,L4,Rec,Faltas\n001,=SUM(A1),9,9,10,20,EX,1,,0\n002,Dois \x1b[2J,4.25,5.5,6,13,,0,7,1\n../3,Três,5,4,7,14,7,,,2\n004,Quatro,9,9,1,1,1,,,7\n");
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
    lock(
        "grade-output",
        &session(
            &class(),
            &flags
                .map(|flag| format!("grade c.csv --policy p.toml {flag}"))
                .each_ref()
                .map(String::as_str),
        ),
    );
}

#[test]
fn feedback_is_a_page_for_each_student_inside_the_folder() {
    let folder = class();
    folder
        .run("grade c.csv --policy p.toml --feedback pages")
        .success();
    assert_eq!(
        entries(&folder.path("pages")),
        ["001.txt", "002.txt", "004.txt", "_._3.txt"].map(|name| folder.path("pages").join(name))
    );
    assert_eq!(
        folder.read("pages/002.txt"),
        folder
            .run("grade c.csv --policy p.toml --explain 002")
            .success()
    );
}

#[test]
fn out_keeps_ids_and_names_as_text_and_never_replaces_an_input() {
    let folder = class();
    folder
        .run("grade c.csv --policy p.toml --out final.xlsx")
        .success();
    let mut workbook = calamine::open_workbook_auto(folder.path("final.xlsx")).unwrap();
    let first = workbook
        .worksheet_range_at(0)
        .unwrap()
        .unwrap()
        .rows()
        .nth(1)
        .unwrap()[..3]
        .to_vec();
    assert_eq!(
        first,
        [
            Data::String("001".to_owned()),
            Data::String("=SUM(A1)".to_owned()),
            Data::Float(9.0)
        ]
    );
    folder
        .run("grade c.csv --policy p.toml --out final.csv")
        .success();
    assert_eq!(
        folder.read("final.csv"),
        folder
            .run("grade c.csv --policy p.toml --format csv")
            .success()
    );

    let before = folder.read("c.csv");
    std::fs::hard_link(folder.path("c.csv"), folder.path("alias.csv")).unwrap();
    let commands = ["./c.csv", "alias.csv", "final.pdf", "missing/final.csv"]
        .map(|out| format!("grade c.csv --policy p.toml --out {out}"));
    assert!(commands.iter().all(|command| folder.run(command).code == 2));
    assert_eq!(folder.read("c.csv"), before);
}

#[test]
fn init_gives_a_policy_that_works_at_once() {
    let folder = class();
    let init = folder.run("grade c.csv --init");
    lock("grade-init", &init.transcript("init"));
    assert_eq!(
        rows(
            &folder
                .write("new.toml", init.stdout)
                .run("grade c.csv --policy new.toml --format csv")
                .success()
        )
        .len(),
        4
    );
}
