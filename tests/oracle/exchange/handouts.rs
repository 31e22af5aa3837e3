//! Moodle's worksheet, feedback, and the page of a class.

use super::{listing, unzip};
use crate::judging::{RIGHT, WRONG_FROM_10, script, session, with_double};
use crate::support::{Folder, exact, files_under, lock};

const ENGLISH: &str = "\u{feff}\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade),Feedback comments
Participant 101,Ana Lima,ana@example.edu,\"Submitted, \"\"again\"\" - 2 days late - \",,100.00,Yes,-,
Participant 102,Bia Reis,bia@example.edu,Submitted,,100.00,Yes,-,
Participant 103,Caio Dias,caio@example.edu,No submission,7.00,100.00,Yes,-,See me
Participant 104,Duda Melo,duda@example.edu,Submitted,9.00,100.00,No,-,
";
const PORTUGUESE: &str = "\
Identificador,Nome completo,Nota,Nota máxima,Nota pode ser alterada,Última modificação (nota),Comentários de feedback\r
Participante101,Ana Lima,\"2,00\",\"10,00\",Sim,\"segunda, 9 mar 2026, 14:05\",\r
Participante102,Bia Reis,,\"10,00\",Sim,-,\r
,,,,,,\r
";

/// Ana's program is right, and Bia's passes one test of three.
fn with_class() -> Folder {
    let folder = with_double("");
    let markup = "read n; [ $n -lt 10 ] && echo $((2 * n)) || printf '%s\\n' '</pre><script>x\\'";
    folder
        .write("double/data/2.in", "3\n")
        .write("double/data/3.in", "777\n")
        .write(
            "class/Ana Lima_101_assignsubmission_file/a.sh",
            script(RIGHT),
        )
        .write(
            "class/Bia Reis_102_assignsubmission_file/b.sh",
            script(markup),
        )
        .write(
            "class/Duda Melo_104_assignsubmission_file/d.sh",
            script(WRONG_FROM_10),
        );
    folder
}

#[test]
fn a_worksheet_gets_only_the_rows_that_are_filled() {
    let folder = with_class();
    let mut text = String::new();
    for (sheet, lang) in [(ENGLISH, "en"), (PORTUGUESE, "pt")] {
        folder.write("sheet.csv", sheet);
        let _ = std::fs::remove_file(folder.path("filled.csv"));
        let command = format!(
            "judge double class --tests 0 --format csv --worksheet sheet.csv --out filled.csv --lang {lang}"
        );
        text += &session(&folder, &[&command]);
        text += &exact(&folder.read("filled.csv"));
        assert_eq!(folder.read("sheet.csv"), sheet);
    }
    lock("exchange-worksheets", &text);
}

/// The grades that a worksheet with these `rows` gets, where each of the `folders` holds a right
/// program, and any after the first a wrong one.
fn grades(rows: &[&str], folders: &[&str]) -> Vec<String> {
    let folder = with_double("");
    let mut sheet = "Identifier,Full name,Group,Grade,Maximum Grade\n".to_owned();
    for (number, row) in (1..).zip(rows) {
        sheet += &format!("Participant {number},{row},,10\n");
    }
    folder.write("sheet.csv", &sheet);
    for (position, name) in folders.iter().enumerate() {
        let body = if position == 0 { RIGHT } else { WRONG_FROM_10 };
        folder.write(
            &format!("class/{name}_assignsubmission_file/a.sh"),
            script(body),
        );
    }
    folder.run("judge double class --tests 0 --worksheet sheet.csv --out filled.csv");
    let filled = std::fs::read_to_string(folder.path("filled.csv")).unwrap_or_default();
    let grade = |number| {
        let start = format!("Participant {number},");
        let row = filled.lines().find(|line| line.starts_with(&start));
        row.map_or("", |row| row.split(',').nth(3).unwrap())
            .to_owned()
    };
    (1..=rows.len()).map(grade).collect()
}

#[test]
fn each_member_of_a_group_gets_its_grade() {
    let rows = ["Ana,Team B", "Bia,Team A", "Caio,Team A"];
    assert_eq!(grades(&rows, &["Team A_1", "Team B_46"]), ["0", "10", "10"]);
    let rows = ["Ana,Grupo 11", "Bia,Grupo 1.1", "Caio,Grupo 1 1"];
    assert_eq!(
        grades(&rows, &["Grupo 1.1_8", "Grupo 11_9"]),
        ["0", "10", ""]
    );
    assert_eq!(grades(&["Ana,R&D: 🚀", "Bia,B"], &["RD 🚀_2"]), ["10", ""]);
    let rows = ["Ana,A & B <3", "Bia,A B 3"];
    assert_eq!(grades(&rows, &["A amp; B lt;3_7"]), ["10", ""]);
}

#[test]
fn a_number_alone_gives_nobody_anothers_grade() {
    let rows = ["Ana Lima,", "Pedro Souza,", "Bia C. Reis,"];
    let folders = ["Bia Reis_3", "Mariana Souza_2", "Os Analistas_1"];
    assert_eq!(grades(&rows, &folders), ["", "", "10"]);
    assert_eq!(grades(&[",A", ",B"], &["A_7", "Renamed_2"]), ["10", ""]);
    assert_eq!(
        grades(&[",", ","], &["Participant_2", "Participant_1"]),
        ["0", "10"]
    );
    let twice = ["Bia Reis_2", "A_8", "A_9"];
    assert_eq!(grades(&["Ana,A", "Bia Reis,"], &twice), ["", "10"]);
}

#[test]
fn a_doubtful_worksheet_is_refused_before_judging() {
    let folder = with_class();
    folder
        .write("sheet.csv", ENGLISH)
        .write(
            "other.csv",
            ENGLISH.replace("Participant 10", "Participant 20"),
        )
        .write("scale.csv", ENGLISH.replace("Maximum Grade", "Scale"))
        .write("long.csv", ENGLISH.replace(",See me", ",See, me"))
        .write("word.csv", ENGLISH.replace("7.00", "good"))
        .write("comma.csv", ENGLISH.replace("9.00", "2,5"))
        .write("twice.csv", ENGLISH.replace("104", "101"));
    let arguments = [
        "other.csv --out o.csv",
        "scale.csv --out o.csv",
        "long.csv --out o.csv",
        "word.csv --out o.csv",
        "comma.csv --out o.csv",
        "twice.csv --out o.csv",
        "sheet.csv --out sheet.csv",
    ];
    let commands =
        arguments.map(|arguments| format!("judge double class --tests 0 --worksheet {arguments}"));
    lock(
        "exchange-worksheet-faults",
        &session(&folder, &commands.each_ref().map(String::as_str)),
    );
    assert!(!folder.path("o.csv").exists());
    assert_eq!(folder.read("sheet.csv"), ENGLISH);
}

#[test]
fn feedback_is_named_for_moodle_and_shows_one_input() {
    let folder = with_class();
    folder.run("judge double class --tests 0 --feedback back.zip --lang pt");
    unzip(&folder, "back.zip", "back");
    let mut text = listing(&folder, "back");
    for page in files_under(&folder.path("back"), ".txt") {
        text += &format!("\n{}", std::fs::read_to_string(page).unwrap());
    }
    assert!(!text.contains("777") && !text.contains("data/"), "{text}");
    lock("exchange-feedback", &text);
}

#[test]
fn a_grade_is_explained_in_the_policys_language() {
    let folder = Folder::new();
    let policy = "lang = \"pt\"\npass = 6\n[[group]]\nname = \"Provas\"\nweight = 1\nitems = [\"P*\"]\nmax = 10\ndrop_lowest = 1\n";
    folder
        .write("policy.toml", policy)
        .write("class.csv", "id,name,P1,P2,P3\n17,Ana,5.5,,7\n");
    let command = "grade class.csv --policy policy.toml --explain 17";
    lock(
        "exchange-explained",
        &session(&folder, &[command, &format!("{command} --lang en")]),
    );
}

#[test]
fn the_page_needs_nothing_else_and_keeps_text_as_text() {
    let folder = with_class();
    folder.write(
        "class/<img src=x>_105_assignsubmission_file/<b>.sh",
        script(WRONG_FROM_10),
    );
    folder
        .write(
            "class/Eva_106_assignsubmission_file/e.sh",
            script("echo '<i>oops' >&2; exit 1"),
        )
        .write("class/Gil_107_assignsubmission_file/notes.pdf", "");
    folder.run("judge double class --tests 0 --report class.html");
    let page = folder.read("class.html");
    for markup in ["<img", "<b>.sh", "<i>oops", "<link", "url(", "://"] {
        assert!(!page.contains(markup), "{markup}");
    }
    assert_eq!(page.matches("<script").count(), 1);
    let (_, body) = page.split_once("<body>").unwrap();
    let (body, _) = body.split_once("<script").unwrap();
    lock("exchange-page", body);
}

#[test]
fn a_partial_run_spares_the_page_of_the_first_release() {
    let page = |rows: &[(&str, &str)]| {
        let row = |(who, score): &(&str, &str)| {
            format!(
                "<tr><th scope=\"row\"><button aria-expanded=\"false\">{who}</button></th><td data-key=\"{score}\">"
            )
        };
        String::from_iter(rows.iter().map(row))
    };
    let folder = with_double("");
    folder
        .write("class/D'Avila_1_assignsubmission_file/a.sh", script(RIGHT))
        .write("class/Bia_2_assignsubmission_file/b.sh", script(RIGHT));
    let davila = ("D&#x27;Avila (1)", "1.0");
    for (bias_score, is_spared) in [("0.0", true), ("-1.0", false)] {
        let earlier = page(&[davila, ("Bia (2)", bias_score)]);
        folder.write("class.html", &earlier);
        let only = "--only D'Avila_1_assignsubmission_file";
        let command = format!("judge double class --tests 0 --report class.html {only}");
        folder.run(&command).success();
        assert_eq!(folder.read("class.html") == earlier, is_spared);
    }
}
