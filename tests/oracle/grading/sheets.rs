//! However a sheet was saved or exported, the results are those of a clean file.

use rust_xlsxwriter::{Formula, Workbook};

use super::workbooks::{ods, ods_row};
use super::{group, rows, run, with_each};
use crate::support::{Folder, lock, repository};

const CLEAN: &str = "RA,Nome,EP1,Avaliação 1\n007,Zoé Um,8.5,7\n008,Zoé Dois,,5.75\n";

fn policy() -> String {
    group("G", 1, "items = ['EP1', 'Avaliação 1']")
}

#[track_caller]
fn assert_reads_as_clean(name: &str, sheet: impl AsRef<[u8]>) {
    assert_reads_by(&(policy() + "max = 10"), name, sheet);
}

#[track_caller]
fn assert_reads_by(policy: &str, name: &str, sheet: impl AsRef<[u8]>) {
    let expected = "id,name,G,mean,letter,status,needs,reason\n\
                    007,Zoé Um,7.75,7.75,,,,\n\
                    008,Zoé Dois,2.88,2.88,,,,\n";
    let outcome = run(policy, sheet, "--format csv");
    assert_eq!(outcome.stdout, expected, "{name}: {}", outcome.stderr);
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let brazilian = CLEAN.replace(',', ";").replace('.', ",");
    let variants = [
        ("clean", CLEAN.to_owned()),
        ("semicolons and decimal commas", brazilian.clone()),
        ("quoted decimal commas", CLEAN.replace("8.5", "\"8,5\"")),
        ("tabs", CLEAN.replace(',', "\t")),
        ("a sep line", format!("sep=;\n{brazilian}")),
        (
            "a BOM and CRLF",
            format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        ),
        ("CR", CLEAN.replace('\n', "\r")),
        (
            "titles",
            format!("Notas, turma A, 2026\nNome;Prof. X\n\n{brazilian}"),
        ),
        (
            "empty rows and columns",
            format!(",,,,,\n,{}", CLEAN.replace('\n', ",\n\n,")),
        ),
        ("an average", format!("{CLEAN},Média da turma,8.5,6.375\n")),
        (
            "an average in the id's column",
            format!("{CLEAN}Class average,,8.5,6.375\nGenerated on a Monday\n"),
        ),
        (
            "other titles",
            CLEAN.replace("RA,Nome,EP1,Avaliação 1", " ra ,NOME,ep 1,AVALIACAO_1"),
        ),
        (
            "guarded ids",
            CLEAN.replace("007", "=\"007\"").replace("008", "'008"),
        ),
        (
            "a fence, no-break spaces and an exponent",
            format!(
                "```\n{}```\n",
                CLEAN.replace(' ', "\u{a0}").replace("8.5", "8.5E+00")
            ),
        ),
    ];
    for (name, sheet) in variants {
        assert_reads_as_clean(name, sheet);
    }

    let with_tabs = format!("\u{feff}{}", CLEAN.replace(',', "\t"));
    let utf_16: Vec<u8> = with_tabs
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_reads_as_clean("UTF-16", utf_16);
    let windows_1252: Vec<u8> = brazilian.chars().map(|character| character as u8).collect();
    assert_reads_as_clean("Windows-1252", windows_1252);
}

#[test]
fn the_shapes_of_exports_are_understood() {
    let exports = [
        (
            "Moodle",
            "Nome,Sobrenome,Número de identificação,Endereço de email,Tarefa:\u{a0}EP1 (Real),Avaliação 1 (Real),Total do curso (Real)\n\
             Zoé,Um,007,a@example.org,8.50,7.00,15.50\n\
             Zoé,Dois,008,b@example.org,-,5.75,5.75\n",
        ),
        (
            "Canvas",
            "Student,ID,SIS User ID,EP1 (11),Avaliação 1 (12),Final Score\n\
             ,,,,Manual Posting,\n\
             \x20   Points Possible,,,10.00,10.00,(read only)\n\
             Zoé Um,1,007,8.50,7.00,77\n\
             Zoé Dois,2,008,,5.75,28\n\
             \"Student, Test\",3,,,,0\n",
        ),
        (
            "Gradescope",
            "First Name,Last Name,SID,EP1,EP1 - Max Points,EP1 - Submission Time,Avaliação 1,Avaliação 1 - Max Points\n\
             Zoé,Um,007,17,20.0,2026-03-02,14,20.0\n\
             Zoé,Dois,008,,20.0,,11.5,20.0\n",
        ),
        (
            "Classroom",
            "Last Name,First Name,Email Address,EP1,Avaliação 1\n\
             Date,,,2 Mar 2026,9 Apr 2026\n\
             Points,,,100,100\n\
             Um,Zoé,007,85,70\n\
             Dois,Zoé,008,,57.5\n",
        ),
    ];
    for (name, sheet) in exports {
        // Only Moodle leaves the maxima out.
        let max = if name == "Moodle" { "max = 10" } else { "" };
        assert_reads_by(&(policy() + max), name, sheet);
    }
    let sigaa = repository("tests/fixtures/sheets/two-header-rows.xls");
    assert_reads_as_clean("SIGAA", std::fs::read(sigaa).unwrap());

    let ods_rows: String = CLEAN
        .lines()
        .map(|line| ods_row(&Vec::from_iter(line.split(','))))
        .collect();
    assert_reads_as_clean("ods", ods(&ods_rows));
}

#[test]
fn a_workbook_is_read_as_its_owner_sees_it() {
    let mut workbook = Workbook::new();
    let cover = workbook.add_worksheet().set_name("Read me").unwrap();
    cover.write(0, 0, "Grades are on the next tab").unwrap();
    for (name, last) in [("Turma A", 5.749_999_999_999_999), ("Turma B", 0.0)] {
        let tab = workbook.add_worksheet().set_name(name).unwrap();
        let header = ["RA", "Nome", "EP1", "Avaliação 1"];
        tab.write_row(2, 1, header).unwrap();
        tab.write_row(3, 1, ["007", "Zoé Um", "8,5"]).unwrap();
        tab.write(3, 4, 7).unwrap();
        tab.write_row(4, 1, ["008", "Zoé Dois"]).unwrap();
        let formula = Formula::new(format!("={last}")).set_result(last.to_string());
        tab.write(4, 4, formula).unwrap();
    }
    let bytes = workbook.save_to_buffer().unwrap();
    let folder = Folder::new();
    folder
        .write("misnamed.xls", bytes)
        .write("p.toml", policy() + "max = 10");
    let command = "grade misnamed.xls --policy p.toml";
    let first = folder.run(&format!("{command} --sheet 2 --format csv"));
    assert_eq!(
        first.success(),
        run(&(policy() + "max = 10"), CLEAN, "--format csv").stdout
    );
    let flags = ["", "--sheet turmab", "--sheet TurmaC"];
    lock("grade-tabs", &with_each(&folder, command, &flags));
}

#[test]
fn a_student_called_max_is_no_summary() {
    let sheet = "username,EP1,Avaliação 1\nana,1,1\nbia,4,2\nmax,1,3\nAverage,2,2\n";
    assert_eq!(
        super::results(&(policy() + "max = 10"), sheet, "id"),
        ["ana", "bia", "max"]
    );
}

#[test]
fn sheets_are_joined_by_id_and_strays_are_reported() {
    let folder = Folder::new();
    let roll = "RA,Nome,P1\n007,Um,6\n008,Dois,8\n009,Três,10\n";
    folder.write("roll.csv", roll);
    folder.write("answers.csv", "id,q1,q2\n8,A,B\n007,A,C\n011,A,B\n");
    let marked = folder.run("mark answers.csv --key AB --item Quiz --format csv");
    folder.write("quiz.csv", marked.success());
    let exam = group("Exam", 1, "items = ['P1']; max = 10");
    let quizzes = group("Quizzes", 1, "items = ['Q*']");
    folder.write("p.toml", format!("student_rows = ['011']\n{exam}{quizzes}"));

    let outcome = folder.run("grade roll.csv quiz.csv --policy p.toml --format csv");
    lock("grade-joined", &outcome.transcript("a roll and a quiz"));
    let rows = rows(&outcome.stdout);
    let means: Vec<&String> = rows.iter().map(|row| &row["mean"]).collect();
    assert_eq!(means, ["5.50", "9.00", "5.00", "5.00"]);
}
