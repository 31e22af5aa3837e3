//! A grade is never guessed: every fault is named in one run, and nothing is printed.

use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook};

use super::workbooks::{archive, ods};
use super::{group, run};
use crate::support::lock;

fn refusal(heading: &str, policy: &str, sheet: impl AsRef<[u8]>) -> String {
    let outcome = run(policy, sheet, "");
    assert_eq!(outcome.code, 2, "{heading}: {outcome:?}");
    assert_eq!(outcome.stdout, "", "{heading}: {outcome:?}");
    outcome.transcript(heading)
}

fn two_exams() -> String {
    group("G", 1, "items = ['P1', 'P2']; max = 10")
}

#[test]
fn every_fault_of_a_sheet_is_named_at_once() {
    let everything = "Turma A\r\n\
                      \r\n\
                      RA,Nome,P1,P2\r\n\
                      1,Um,absent,7/10/2026\r\n\
                      2,Dois,-1,#DIV/0!\r\n\
                      1,Três,5,5\r\n\
                      ,Quatro,5,5\r\n\
                      5,Cinco,8,5,7\r\n\
                      2.03E+10,Seis,5,5\r\n\
                      7,Sete,5,\"5\r\n\
                      8,Oito,5,x\r\n";
    let cases = [
        ("everything", two_exams(), everything),
        ("a missing column", two_exams(), "id,P1,PP2,T1\n1,5,x,5\n"),
        (
            "a column twice",
            two_exams(),
            "id,P1,P2 (11),P2 (12)\n1,5,5,5\n",
        ),
        (
            "a quote that another row closes",
            two_exams(),
            "id,name,P1,P2\n1,\"Um,5,5\n2,\"Dois\",5,5\n",
        ),
        (
            "thousands or decimals",
            group("G", 1, "items = ['P1']; max = 2000"),
            "id;P1\n1;1,250\n",
        ),
        (
            "a maximum that changes",
            group("G", 1, "items = ['P1']"),
            "id,P1,P1 - Max Points\n1,5,10\n2,5,20\n",
        ),
        (
            "excused under divide_by",
            two_exams() + "divide_by = 2",
            "id,P1,P2\n1,5,EX\n",
        ),
        (
            "a misspelt resit",
            format!(
                "pass = 5\n{}[resit]\ncolumn = 'Exame'\naverage = true",
                two_exams()
            ),
            "id,P1,P2,Exam\n1,5,5,5\n",
        ),
        ("no header", two_exams(), "1,4,4\n2,5,5\n"),
        ("no ids", two_exams(), "P1,P2\n5,5\n"),
        ("no student", two_exams(), "id,P1,P2\n"),
        ("empty", two_exams(), ""),
    ];
    let transcripts = cases.map(|(name, policy, sheet)| refusal(name, &policy, sheet));
    lock("grade-sheet-faults", &transcripts.concat());
}

#[test]
fn a_workbook_may_be_wrong_damaged_or_too_large() {
    let mut workbook = Workbook::new();
    let tab = workbook.add_worksheet();
    tab.write_row(0, 0, ["id", "P1", "P2"]).unwrap();
    tab.write(1, 0, 1).unwrap();
    let date = ExcelDateTime::from_ymd(2026, 5, 7).unwrap();
    let day_and_month = Format::new().set_num_format("d/m");
    tab.write_with_format(1, 1, date, &day_and_month).unwrap();
    let error = Formula::new("=1/0").set_result("#DIV/0!");
    tab.write(1, 2, error).unwrap();
    let wrong = workbook.save_to_buffer().unwrap();
    let repeated = r#"<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="99" office:value-type="float" office:value="1"/></table:table-row>"#;
    let cases = [
        ("a date and an error", wrong.clone()),
        ("cut short", wrong[..wrong.len() / 2].to_vec()),
        ("a large file", vec![b'1'; 65 << 20]),
        (
            "a large archive",
            archive(&[("xl/worksheets/sheet1.xml", &vec![b' '; 257 << 20])]),
        ),
        ("repeated cells", ods(repeated)),
    ];
    let transcripts = cases.map(|(name, bytes)| refusal(name, &two_exams(), bytes));
    lock("grade-workbook-faults", &transcripts.concat());
}

#[test]
fn a_policy_that_contradicts_itself_is_refused() {
    let with = |keys: &str| {
        let max = if keys.contains("max") {
            ""
        } else {
            "; max = 10"
        };
        group("G", 1, &format!("items = ['P1', 'P2']; {keys}{max}"))
    };
    let cases = [
        ("a newer version", "version = 2".to_owned()),
        ("no group", "pass = 5".to_owned()),
        (
            "several at once",
            format!(
                "pas = 5\nround = 0\n{}[letters]\nA = 5\nB = 5",
                with("keep_best = 1; drop_lowest = 1; minimum = 11; blank = 'skipp'; wieght = 2")
            ),
        ),
        (
            "a resit with no rule",
            format!(
                "{}[resit]\ncolumn = 'R'\nreplaces = 'H'\naverage = true",
                two_exams()
            ),
        ),
        (
            "a group named twice",
            two_exams() + &group("G", 1, "items = ['R']"),
        ),
        (
            "an item in two groups",
            two_exams() + &group("H", 1, "items = ['P*']; max = 10"),
        ),
        ("only a bonus", with("bonus = ['P*']")),
        ("too many drops", with("drop_lowest = 2")),
        ("too many kept", with("keep_best = 3")),
        (
            "a stranger",
            with("never_drop = ['R']; max = { 'P*' = 10, P3 = 5 }"),
        ),
        (
            "unequal maxima",
            with("divide_by = 1; max = { P1 = 10, P2 = 20 }"),
        ),
        (
            "divide_by with skipping",
            with("divide_by = 1; blank = 'skip'"),
        ),
    ];
    let transcripts = cases.map(|(name, policy)| refusal(name, &policy, "id,P1,P2,R\n1,5,5,\n"));
    lock("grade-policy-faults", &transcripts.concat());
}

#[test]
fn what_is_only_suspect_is_a_warning() {
    let policy = format!(
        "pass = 5\n{}[resit]\ncolumn = 'R'\naverage = true\n[letters]\nA = 5",
        group("G", 1, "items = ['P*']; max = 10")
    );
    let outcome = run(&policy, "id,P1,P2,R\n1,10,2,3\n2,4,,\n", "--format csv");
    lock("grade-warnings", &outcome.transcript("warnings"));
}
