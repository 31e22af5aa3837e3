//! Judging a Moodle assignment more than once, and with the teacher's own grades in the worksheet.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;

use super::{JUDGE, contents};
use crate::judging::{RIGHT, WRONG_FROM_10, script, with_double};
use crate::support::{Folder, Run};

const HEADER: &str = "Identifier,Full name,Status,Grade,Maximum grade,Online text,Last modified (grade),Feedback comments";
const OUTPUTS: &str = "--worksheet w.csv --out filled.csv --report class.html";
const DATE: &str = "\"Saturday, 2 January 2027, 7:41 AM\"";
const ACCEPTED: &str = "<pre>accepted, 1 of 1 test passed</pre>";

fn work_of(number: usize) -> String {
    format!("S{number} Lima_{number}_assignsubmission_file")
}

fn hand_in(folder: &Folder, number: usize, body: &str) {
    folder.write(&format!("class/{}/a.sh", work_of(number)), script(body));
}

/// A class of right programs. Each row is a status, a grade, the date of that and a comment.
fn with_rows(rows: &[[&str; 4]]) -> Folder {
    let folder = with_double("[limits]\nseconds = 30");
    let mut sheet = format!("{HEADER}\n");
    for (number, [status, grade, date, comment]) in (1..).zip(rows) {
        sheet += &format!(
            "Participant {number},S{number} Lima,{status},{grade},10.00,,{date},{comment}\n"
        );
        hand_in(&folder, number, RIGHT);
    }
    folder.write("w.csv", sheet);
    folder
}

fn with_students(count: usize) -> Folder {
    with_rows(&vec![["Submitted for grading", "", "-", ""]; count])
}

fn judge(folder: &Folder, more: &[&str]) -> Run {
    let mut command = folder.command(&format!("{JUDGE} {OUTPUTS}"));
    command.args(more);
    Run::of(command, b"")
}

/// The participant's number, the grade and the comment of each row that is filled.
fn filled(folder: &Folder) -> Vec<String> {
    let reader = csv::Reader::from_path(folder.path("filled.csv")).unwrap();
    let line = |row: csv::StringRecord| format!("{} {} {}", &row[0][12..], &row[3], &row[7]);
    reader
        .into_records()
        .map(|row| line(row.unwrap()))
        .collect()
}

fn grades(folder: &Folder) -> Vec<String> {
    let grade = |row: &String| row.split(' ').nth(1).unwrap().to_owned();
    filled(folder).iter().map(grade).collect()
}

fn zipped(folder: &Folder) -> BTreeMap<usize, String> {
    let mut zip = zip::ZipArchive::new(File::open(folder.path("back.zip")).unwrap()).unwrap();
    let count = zip.len();
    let page = |at| {
        (
            at + 1,
            io::read_to_string(zip.by_index(at).unwrap()).unwrap(),
        )
    };
    (0..count).map(page).collect()
}

#[test]
fn judging_one_student_again_keeps_the_results_of_the_others() {
    let folder = with_students(3);
    hand_in(&folder, 2, WRONG_FROM_10);
    hand_in(&folder, 3, WRONG_FROM_10);
    judge(&folder, &["--feedback", "back.zip"]);
    let (report, pages) = (folder.read("class.html"), zipped(&folder));
    hand_in(&folder, 2, RIGHT);
    let run = judge(&folder, &["--feedback", "back.zip", "--only", &work_of(2)]);
    assert_eq!(grades(&folder), ["10", "10", "0"]);
    let again = zipped(&folder);
    assert_eq!([&again[&1], &again[&3]], [&pages[&1], &pages[&3]]);
    assert!(again[&2].contains("accepted"));
    assert_eq!(folder.read("class.html"), report);
    assert!(folder.read("class.partial.html").contains("S2 Lima"));
    assert!(run.stderr.contains("wrote class.partial.html"), "{run:?}");

    // Once Moodle has a grade on record, the first run's row must not go back to it.
    folder.write(
        "w.csv",
        folder
            .read("w.csv")
            .replace(",,10.00,,-", &format!(",7,10.00,,{DATE}")),
    );
    judge(&folder, &["--only", &work_of(2)]);
    assert_eq!(filled(&folder), ["2 7 "]);
}

#[test]
fn a_student_who_cannot_be_judged_keeps_an_earlier_result() {
    for feedback in ["pages", "back.zip"] {
        let folder = with_students(2);
        judge(&folder, &["--feedback", feedback]);
        let before = contents(&folder, "");
        let work = folder.path("class").join(work_of(2));
        fs::rename(&work, folder.path("away")).unwrap();
        std::os::unix::fs::symlink(folder.path("away"), work).unwrap();
        let run = judge(&folder, &["--feedback", feedback]);
        assert!(run.stdout.contains("not-judged"), "{run:?}");
        let after = contents(&folder, "");
        assert!(before.iter().all(|(name, bytes)| after[name] == *bytes));
        assert!(!run.stderr.contains("kept the earlier"));
    }
}

#[test]
fn a_report_is_renewed_though_someone_is_never_judged() {
    let folder = with_students(1);
    std::os::unix::fs::symlink("missing", folder.path("class/link.sh")).unwrap();
    judge(&folder, &[]);
    hand_in(&folder, 1, WRONG_FROM_10);
    judge(&folder, &[]);
    assert!(folder.read("class.html").contains("wrong-answer"));
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupt_takes_nothing_from_the_first_run() {
    use std::{process::Command, thread, time::Duration};
    let folder = with_students(1);
    judge(&folder, &["--feedback", "pages"]);
    // A confined program can leave no sign on the disk, but its process can be seen.
    let sleep = format!("sleep 80.{}", std::process::id());
    hand_in(&folder, 1, &sleep);
    let before = contents(&folder, "");
    let mut command = folder.command(&format!("{JUDGE} {OUTPUTS} --feedback pages"));
    let mut second = command.spawn().unwrap();
    let is_sleeper = |process: fs::DirEntry| {
        let words = fs::read_to_string(process.path().join("cmdline")).unwrap_or_default();
        words.replace('\0', " ").trim_end() == sleep
    };
    while !fs::read_dir("/proc").unwrap().flatten().any(is_sleeper) {
        assert_eq!(second.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(20));
    }
    let kill = format!("kill -INT {}", second.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
    second.wait().unwrap();
    let mut after = contents(&folder, "");
    assert!(after.remove("class.partial.html").is_some());
    assert_eq!(after, before);
}

#[test]
fn only_gabaritos_own_grades_are_replaced_and_the_teachers_words_stay() {
    let failed = "wrong-answer, 1 of 3 tests passed   The smallest failing input found: \\ The tests:  accepted: 1 test  wrong-answer: 2 tests";
    let scored = "resposta errada, passou em 1 de 3 testes, nota 2,5 de 5  Resultado dos testes:  aceito: 1 teste";
    let folder = with_rows(&[
        ["Graded", "3.33", DATE, &format!("\"{failed}\"")],
        [
            "Graded",
            "5.00",
            DATE,
            &format!("\"See me. {scored} Or <write>.\""),
        ],
        ["Graded", "6.00", DATE, &format!("\"{failed}\"")],
        ["Graded", "6.00", DATE, ""],
        ["Submitted", "\"7,5\"", "-", "By hand \\o/"],
        ["Submitted", "", "-", "Good names"],
    ]);
    let run = judge(&folder, &[]);
    let expected = [
        format!("1 10 {ACCEPTED}"),
        format!("2 10 <p>See me. Or &lt;write&gt;.</p>{ACCEPTED}"),
        format!("3 6.00 {ACCEPTED}"),
        "4 6.00 ".to_owned(),
        "5 7.5 By hand &#92;o/".to_owned(),
        format!("6 10 <p>Good names</p>{ACCEPTED}"),
    ];
    assert_eq!(filled(&folder), expected);
    assert!(
        run.stderr.contains("`S3 Lima` (6.00; the tests give 10)"),
        "{run:?}"
    );
    judge(&folder, &[]);
    assert_eq!(filled(&folder), expected);

    folder.write(
        "filled.csv",
        folder.read("filled.csv").replacen(",10,", ",8,", 1),
    );
    judge(&folder, &[]);
    assert_eq!(grades(&folder), ["8", "10", "6.00", "6.00", "7.5", "10"]);
}

#[test]
fn feedback_that_comes_back_from_moodle_is_known_in_both_languages() {
    for lang in ["en", "pt"] {
        let folder = with_students(3);
        folder
            .write("double/data/2.in", "1\n")
            .write("double/data/3.in", "2\n");
        hand_in(&folder, 1, WRONG_FROM_10);
        hand_in(&folder, 2, "echo '<b>\\' >&2; exit 3");
        judge(&folder, &["--lang", lang]);
        assert_eq!(grades(&folder), ["6.66", "0", "10"]);
        let flattened = folder
            .read("filled.csv")
            .replace("<pre>", "")
            .replace("</pre>", "");
        folder.write("w.csv", flattened.replace(",-,", &format!(",{DATE},")));
        (1..=2).for_each(|number| hand_in(&folder, number, RIGHT));
        judge(&folder, &[]);
        let accepted = |number| format!("{number} 10 <pre>accepted, 3 of 3 tests passed</pre>");
        assert_eq!(filled(&folder), [1, 2, 3].map(accepted));
    }
}

#[test]
fn drafts_and_work_that_was_never_run_get_no_grade() {
    let folder = with_rows(&[
        ["Draft (not submitted) -  - ", "", "-", ""],
        ["Rascunho (não enviado) -  - ", "", "-", ""],
        [
            "Submitted for grading - 2 days 1 hour late -  - ",
            "",
            "-",
            "",
        ],
        ["Submitted for grading", "", "-", ""],
        ["Submitted for grading", "9", "-", "By hand"],
    ]);
    for number in [4, 5] {
        let work = folder.path("class").join(work_of(number));
        fs::remove_file(work.join("a.sh")).unwrap();
        fs::write(work.join("answer.pdf"), "%PDF").unwrap();
    }
    let run = judge(&folder, &["--feedback", "back.zip"]);
    assert_eq!(
        filled(&folder),
        [format!("3 10 {ACCEPTED}"), "5 9 By hand".to_owned()]
    );
    assert!(
        run.stderr.contains("`S3 Lima` (2 days 1 hour late)"),
        "{run:?}"
    );
    assert!(!run.stdout.contains("S1") && zipped(&folder).len() == 3);
    let by_roster = folder.run(&format!("{JUDGE} --roster w.csv"));
    assert!(by_roster.stdout.contains("S3") && !by_roster.stdout.contains("S2"));
}

#[test]
fn a_worksheet_that_a_spreadsheet_saved_is_filled_like_a_clean_one() {
    let folder = with_students(2);
    let clean = folder.read("w.csv").replacen("10.00,,", "10.00,=1+\\,", 1);
    judge(folder.write("w.csv", &clean), &[]);
    let expected = folder.read("filled.csv");
    assert!(!expected.contains("=1"));
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 6] = [
        format!("Lab 1; 2027\n\n{clean}").into(),
        format!("sep=;\r\n{}", clean.replace(',', ";").replace('\n', "\r\n")).into(),
        clean.replace('\n', ",,\n").into(),
        format!("{clean},,,\nTotal,,,10,20\nSaved in 2027\n{HEADER}\n").into(),
        clean
            .replace("Identifier", "IDENTIFIER ")
            .replace("-,\n", "-\n")
            .into(),
        utf16(format!("\u{feff}{}", clean.replace(',', "\t"))),
    ];
    for variant in variants {
        fs::remove_file(folder.path("filled.csv")).unwrap();
        let run = judge(folder.write("w.csv", variant), &[]);
        assert_eq!(run.code, 0, "{run:?}");
        assert_eq!(folder.read("filled.csv"), expected);
    }
}

#[test]
fn a_grade_and_a_comment_typed_into_the_filled_worksheet_stay() {
    let folder = with_students(2);
    judge(&folder, &[]);
    let retyped = |cells: &str| {
        let filled = folder.read("filled.csv");
        let others = filled
            .lines()
            .filter(|row| !row.starts_with("Participant 1,"));
        let mut rows = Vec::from_iter(others.map(str::to_owned));
        rows.insert(
            1,
            format!("Participant 1,S1 Lima,Submitted for grading,{cells}"),
        );
        folder.write("filled.csv", rows.join("\n"));
    };
    retyped("0,10.00,,-,Copied");
    assert!(
        judge(&folder, &[])
            .stderr
            .contains("(0; the tests give 10)")
    );
    assert_eq!(filled(&folder)[0], "1 0 Copied");

    retyped("8.5 (late),10.00,,-,");
    let before = folder.read("filled.csv");
    let run = judge(&folder, &["--only", &work_of(2)]);
    assert!(
        run.code == 2 && run.stderr.contains("8.5 (late)"),
        "{run:?}"
    );
    assert_eq!(folder.read("filled.csv"), before);
}

#[test]
fn a_grade_typed_beside_a_date_is_uploaded_unless_that_spoils_a_comment() {
    let ours = "\"accepted, 1 of 1 test passed\"";
    let status = "Submitted for grading";
    let folder = with_rows(&[
        [status, "7", DATE, ""],
        [status, "6", DATE, ours],
        [status, "5", DATE, "Mine"],
    ]);
    judge(&folder, &[]);
    assert_eq!(
        filled(&folder),
        ["1 7 ".to_owned(), format!("2 6 {ACCEPTED}")]
    );
}
