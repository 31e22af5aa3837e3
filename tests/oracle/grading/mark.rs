//! `mark`.

use super::{Row, rows};
use crate::support::{Folder, lock, session};

/// For each student: the id, the score, and how many answers were wrong, blank and double.
fn scores(sheet: &str, flags: &str) -> Vec<String> {
    let command = format!("mark --item Quiz --format csv {flags}");
    let csv = Folder::new().pipe(sheet, &command).success();
    let columns = ["id", "Quiz", "wrong", "blank", "double"];
    let summary = |row: &Row| columns.map(|column| row[column].as_str()).join(" ");
    rows(&csv).iter().map(summary).collect()
}

#[test]
fn letters_and_grey_levels_mark_alike() {
    let a = "0 255 255 255 255";
    let b = "200 127 128 200 200";
    let none = "255 255 255 255 255";
    let both = "255 9 255 9 255";
    let boxes = "q1a,q1b,q1c,q1d,q1e,q2a,q2b,q2c,q2d,q2e";
    let sheets = [
        "id,q1,q2\n1,A,B\n2,b,\n3,A,BD\n".to_owned(),
        "Carimbo de data/hora,Nome de usuário,RA,Questão 2,Questão 1\n\
         x,a@example.org,1,B,A\n\
         x,b@example.org,2,,B\n\
         x,c@example.org,3,B;D,A\n"
            .to_owned(),
        "file_id,score,Roll,q1,q2\na.jpg,9,1,A,B\nb.jpg,9,2,B,-\nc.jpg,9,3,A,ABCDE\n".to_owned(),
        "id,Which is even?,Which is odd?\n1,A) two,B) one\n2,B) one,\n3,A) two,*\n".to_owned(),
        format!("id,q1,q2\n1,{a},{b}\n2,{b},{none}\n3,{a},{both}\n"),
        format!("id,{boxes}\n1,{a},{b}\n2,{b},{none}\n3,{a},{both}\n").replace(' ', ","),
        format!("2\n{a}\n{b}\n2\n{b}\n{none}\n2\n{a}\n{both}\n0\n"),
    ];
    for sheet in sheets {
        assert_eq!(
            scores(&sheet, "--key AB"),
            ["1 2 0 0 0", "2 0 1 1 0", "3 1 0 0 1"],
            "{sheet}"
        );
    }
    let faint = format!("1\n{b}\n0\n");
    assert_eq!(scores(&faint, "--key B --threshold 126"), ["1 0 0 1 0"]);
    assert_eq!(scores(&faint, "--key B --threshold 128"), ["1 0 0 0 1"]);
}

#[test]
fn a_key_file_adds_points_choices_annulment_and_penalties() {
    let folder = Folder::new();
    folder.write(
        "quiz1.key",
        "# week 1\nversion 1\npenalty 0.25\nAB\n\
         3: C or d points 2,5\n4 annulled\npoints 3\n5 E penalty 0\n",
    );
    folder.write(
        "c.csv",
        "id,name,q1,q2,q3,q4,q5\n01,Um,A,B,D,,E\n02,Dois,B,,C,A,A\n03,Três,B,C,CD,AB,\n",
    );
    let commands = [
        "mark c.csv --key quiz1.key",
        "mark c.csv --key quiz1.key --format csv",
        "mark c.csv --key quiz1.key --format json",
    ];
    lock("mark-output", &session(&folder, &commands));

    folder.write("k", "1 A penalty 5");
    let flags = format!("--key {}", folder.path("k").display());
    assert_eq!(scores("id,q1\n1,B\n", &flags), ["1 0 1 0 0"]);
}

#[test]
fn faint_marks_and_a_wrong_key_are_flagged() {
    let folder = Folder::new();
    let class = "id,q1,q2,q3\n1,A,B,D\n2,A,B,D\n3,A,B,D\n4,A,C,C\n5,B,B,C\n6,C,C,A\n7,E,,B\n";
    folder.write("c.csv", class);
    folder.write("scan.txt", "1\n120 255 143 255 255\n0\n");
    let commands = ["mark c.csv --key ABC", "mark scan.txt --key A --format csv"];
    lock("mark-flags", &session(&folder, &commands));
    assert!(
        !folder
            .run("mark c.csv --key ABD")
            .stderr
            .contains("warning")
    );
}

#[test]
fn a_bad_key_or_answer_is_exit_2() {
    let cases = [
        ("AB", "id,q1,q2\n1,maybe,B\n1,A,7\n"),
        ("AB", "id,q1,q3\n1,A,B\n"),
        ("ABC", "id,q1,q2\n1,A,B\n"),
        ("AB", "1\n0 255 255 255 255\n0\n"),
        ("A", "1\n0 255 255 255 256\n0\n"),
        ("1 A\n3 B", ""),
        ("1 A or", ""),
        ("1 A points -1", ""),
        ("AB\npenalty 1", ""),
        ("version 2\nnew things", ""),
        ("# nothing", ""),
    ];
    let mut transcript = String::new();
    for (key, sheet) in cases {
        let folder = Folder::new();
        folder.write("k", key).write("c.csv", sheet);
        let run = folder.run("mark c.csv --key k");
        assert_eq!(run.code, 2, "{run:?}");
        assert_eq!(run.stdout, "", "{run:?}");
        transcript += &run.transcript(&key.replace('\n', "; "));
    }
    transcript += &session(&Folder::new(), &["mark c.csv --key answers.key"]);
    lock("mark-faults", &transcript);
}
