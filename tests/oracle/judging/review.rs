//! Choosing among a student's files, finding sections, asking questions and following decisions.

use std::fs;

use gabarito::judging::{ClassResults, Options, QuestionKind};
use gabarito::{Session, Spec};

use super::downloads::zipped;
use super::{RIGHT, WRONG_FROM_10, reports, script, with_double};
use crate::support::Folder;

/// These pass 4, 1 and none of the five tests, and `WRONG_FROM_10` passes 3. Only `CRASH` fails the sample.
const WRONG_FROM_30: &str = "read n; echo $((n < 30 ? 2 * n : 0))";
const SQUARE: &str = "read n; echo $((n * n))";
const CRASH: &str = "read n; exit 1";

/// The spec `double`, titled as exercise 2, with five tests that are worth a point each.
fn exercise() -> Folder {
    let folder = with_double("title = 'Exercício 2: Dobro'");
    folder
        .write("double/data/sample/1.in", "2\n")
        .write("double/data/sample/1.ans", "4\n");
    for number in [5, 7, 50] {
        folder.write(&format!("double/data/{number}.in"), format!("{number}\n"));
    }
    folder
}

fn hand_in(folder: &Folder, files: &[(&str, &str)]) {
    for (path, body) in files {
        folder.write(&format!("class/{path}"), script(body));
    }
}

fn session(folder: &Folder) -> Session {
    let mut options = Options::default();
    options.generation.count = Some(0);
    Session::new(Spec::load(folder.path("double")).unwrap(), options)
}

/// Judges the class with these `decisions`, or gives the error.
fn decided(folder: &Folder, decisions: &str) -> Result<ClassResults, String> {
    folder.write("decisions.csv", decisions);
    let paths = [folder.path("class")];
    let class = session(folder).judge_class_with(&paths, &folder.path("decisions.csv"));
    class.map_err(|error| error.to_string())
}

fn judged(folder: &Folder) -> ClassResults {
    decided(folder, "who\n").unwrap()
}

/// Each student's id, verdict and any score.
fn rows(class: &ClassResults) -> Vec<String> {
    let rows = class.students.iter().map(|result| {
        let score = result.score().map(|own| format!(" {}", own.points));
        let (id, verdict) = (&result.student.id, result.standing().name());
        format!("{id} {verdict}{}", score.unwrap_or_default())
    });
    rows.collect()
}

fn id_of(class: &ClassResults, position: usize) -> String {
    class.students[position].bug_id().unwrap().to_string()
}

#[test]
fn no_file_gets_the_score_of_another_exercise() {
    let students: [(&[(&str, &str)], &str); 14] = [
        (&[("ex1.sh", SQUARE), ("ex2.sh", RIGHT)], "accepted 5"),
        (&[("a1.sh", SQUARE), ("zz.sh", RIGHT)], "accepted 5"),
        (&[("ex1.sh", SQUARE), ("Q02.sh", CRASH)], "runtime-error 0"),
        (&[("sq.sh", SQUARE), ("DÔBRO.sh", CRASH)], "runtime-error 0"),
        (
            &[("ex1.sh", WRONG_FROM_30), ("ex2.sh", WRONG_FROM_10)],
            "wrong-answer 3",
        ),
        (
            &[("sq.sh", SQUARE), ("zz.sh", WRONG_FROM_30)],
            "wrong-answer 4",
        ),
        // The exercise's file is missing.
        (&[("ex1.sh", SQUARE), ("ex3.sh", CRASH)], "needs-review"),
        (&[("sq.sh", SQUARE), ("zz.sh", CRASH)], "needs-review"),
        (&[("ex1.sh", SQUARE)], "needs-review"),
        (
            &[("ex1.sh", CRASH), ("ex3.sh", "read n; exit 3")],
            "runtime-error 0",
        ),
        // It is misnumbered.
        (&[("ex1.sh", RIGHT)], "accepted 5"),
        (&[("ex1.sh", RIGHT), ("ex2.sh", SQUARE)], "needs-review"),
        // Of two versions, it is asked only where that matters.
        (
            &[("dobro.sh", WRONG_FROM_10), ("dobro_v2.sh", WRONG_FROM_30)],
            "needs-review",
        ),
        (
            &[
                ("dobro.sh", WRONG_FROM_10),
                ("dobro_v2.sh", "read n; echo $((n < 9 ? 2 * n : 1))"),
            ],
            "wrong-answer 3",
        ),
    ];
    let folder = exercise();
    let mut wanted = Vec::new();
    for (number, (files, row)) in (10..).zip(students) {
        for (name, body) in files {
            folder.write(&format!("class/s{number}/{name}"), script(body));
        }
        wanted.push(format!("s{number} {row}"));
    }
    assert_eq!(rows(&judged(&folder)), wanted);
}

#[test]
fn work_that_cannot_be_run_is_never_a_zero() {
    let folder = exercise();
    hand_in(
        &folder,
        &[
            ("ana.sh", RIGHT),
            ("gil/ex1.sh", CRASH),
            ("hal/dobro.sh", CRASH),
        ],
    );
    let works = [
        "bia.pdf",
        "caio/work.docx",
        "davi/work.rar",
        "Eva_7_assignsubmission_onlinetext/onlinetext.html",
        "fabi.ipynb",
        "gil/ex2.png",
        "hal/dobro.pdf",
        "ana_report.pdf",
        "Enunciado.pdf",
    ];
    for path in works {
        folder.write(&format!("class/{path}"), path);
    }
    let class = judged(&folder);
    let mut found = rows(&class);
    found.sort();
    let held = ["bia", "caio", "davi", "fabi", "gil"].map(|id| format!("{id} needs-review"));
    assert_eq!(
        found[..2],
        ["Eva_7_assignsubmission_file needs-review", "ana accepted 5"]
    );
    assert_eq!(found[2..7], held);
    assert_eq!(found[7..], ["hal runtime-error 0"]);
    assert_eq!(class.questions().len(), 6);

    let (session, pdf) = (session(&folder), folder.path("class/bia.pdf"));
    assert!(session.judge(&pdf).is_err());
    let result = session.result_of(&pdf).unwrap();
    assert!(matches!(
        result.open_question().unwrap().kind,
        QuestionKind::Form { .. }
    ));
}

#[test]
fn no_other_file_hides_work_that_cannot_be_read() {
    let folder = exercise();
    for who in ["ana", "bia", "caio", "davi"] {
        folder.write(&format!("class/{who}/ex1.sh"), script(CRASH));
    }
    hand_in(&folder, &[("eva.sh", RIGHT), ("fabi/sq.sh", CRASH)]);
    let zip = zipped(&[("ex2.sh", script(RIGHT).as_bytes())]);
    folder.write("class/bia/ex2.zip", &zip[..zip.len() / 2]);
    let documents = [
        "caio/lista.pdf",
        "davi/ex1.pdf",
        "fabi/dobro.docx",
        "eva_paula.pdf",
        "gil_lista1.pdf",
        "eva_lista1.pdf",
        "Lista 1.pdf",
    ];
    for path in documents {
        folder.write(&format!("class/{path}"), path);
    }
    let wanted = [
        "ana runtime-error 0",
        "bia needs-review",
        "caio needs-review",
        "davi runtime-error 0",
        "eva accepted 5",
        "fabi needs-review",
        "eva_paula needs-review",
        "gil_lista1 needs-review",
    ];
    assert_eq!(rows(&judged(&folder)), wanted);
}

#[test]
fn a_missing_file_is_no_classmates_bug() {
    let folder = exercise();
    hand_in(
        &folder,
        &[
            ("ana/ex1.sh", CRASH),
            ("bia/ex2.sh", CRASH),
            ("caio/ex3.sh", "read n; echo x"),
        ],
    );
    let class = judged(&folder);
    assert_eq!(id_of(&class, 0), id_of(&class, 2));
    let class = decided(&folder, &format!("who,score\n{},4\n", id_of(&class, 1))).unwrap();
    assert_eq!(
        rows(&class),
        [
            "ana runtime-error 0",
            "bia runtime-error 4",
            "caio wrong-answer 0"
        ]
    );
    let missing = "no file seems to be for this exercise";
    assert_eq!(class.students[0].reason().unwrap(), missing);
    let run = folder.run("judge double class --tests 0 --lang pt --feedback pages");
    assert!(
        run.stdout.contains(&format!("ana and caio\n  {missing}")),
        "{run:?}"
    );
    let says_so = |page| {
        folder
            .read(page)
            .contains("nenhum arquivo parece ser deste")
    };
    assert_eq!(
        ["pages/ana.txt", "pages/bia.txt"].map(says_so),
        [true, false]
    );
}

#[test]
fn sections_are_looked_into_and_projects_are_not() {
    let ids = |paths: &[&str]| {
        let folder = exercise();
        let program = script(RIGHT);
        for path in paths {
            match path.split_once(".zip/") {
                Some((zip, names)) => {
                    let files =
                        Vec::from_iter(names.split('+').map(|own| (own, program.as_bytes())));
                    folder.write(&format!("class/{zip}.zip"), zipped(&files))
                }
                None => folder.write(&format!("class/{path}"), &program),
            };
        }
        let class = decided(&folder, "who\n")?;
        let ids = class.students.iter().map(|own| &*own.student.id);
        Ok::<_, String>(Vec::from_iter(ids).join(" "))
    };
    let classes: [(&[&str], &str); 10] = [
        (
            &["Turma A/ana_ex2.sh", "Turma B/caio_ex2.sh"],
            "ana_ex2 caio_ex2",
        ),
        (
            &["Turma A/ana.sh", "Turma B/ana.pdf", "Turma B/eva.pdf"],
            "Turma A/ana Turma B/ana eva",
        ),
        (
            &[
                "T1/dobro.sh",
                "T1/soma.sh",
                "T1/triplo.sh",
                "T2/dobro.sh",
                "T2/soma.sh",
                "T2/triplo.sh",
            ],
            "T1 T2",
        ),
        (
            &[
                "ana/ex1_soma.sh",
                "ana/ex2_vezes.sh",
                "bia/ex1_mais.sh",
                "bia/ex2_duplo.sh",
            ],
            "ana bia",
        ),
        (&["A/ana.sh", "A/bia.sh", "B/ana.sh"], "A/ana bia B/ana"),
        (
            &["Manhã/ana/main.sh", "Manhã/bia/main.sh", "eva.sh"],
            "eva ana bia",
        ),
        (
            &["Turma 1.zip/ana.sh+bia.sh", "Turma 2.zip/caio.sh+davi.sh"],
            "ana bia caio davi",
        ),
        (
            &[
                "all/T1/ana.sh",
                "all/T1/bia.sh",
                "all/T2/caio.sh",
                "all/T2/davi.sh",
            ],
            "ana bia caio davi",
        ),
        (&["A/ex1.sh", "A/ex2.sh", "B/main.sh", "B/old.sh"], "A B"),
        (
            &["ana/mean.sh", "ana/twice.sh", "bia/mean.sh", "bia/twice.sh"],
            "ana bia",
        ),
    ];
    for (paths, wanted) in classes {
        assert_eq!(ids(paths).as_deref(), Ok(wanted));
    }
    for end in ["", "_dobro", "_ex2", "_dob"] {
        let paths = ["lima/ana", "lima/bia", "reis/caio", "reis/davi"];
        let paths = paths.map(|path| format!("{path}{end}.sh"));
        let unsure = ids(&paths.each_ref().map(String::as_str));
        assert!(unsure.unwrap_err().contains("may be sections or students"));
    }
    let alike = ids(&["A/ana.sh", "A/bia.sh", "B/ana.sh", "B/bia.sh"]);
    assert!(alike.unwrap_err().contains("may be sections or students"));

    let folder = exercise();
    hand_in(
        &folder,
        &[
            ("ana.sh", RIGHT),
            ("late/bia.sh", RIGHT),
            ("late/caio.sh", CRASH),
        ],
    );
    let said = folder
        .run("judge double class --tests 0 --format json")
        .stderr;
    assert!(said.contains("there is no row for `caio.sh`"), "{said}");
    folder.write(
        "roster.csv",
        "id,name,username\n1,Ana,ana\n2,Bia,bia\n3,Caio,caio\n",
    );
    let run = folder.run("judge double class --tests 0 --format json --roster roster.csv");
    let names = Vec::from_iter(reports(&run).iter().map(|own| own["name"].clone()));
    assert_eq!(names, ["Ana", "Bia", "Caio"]);
}

/// Ana is right, Bia and Caio share a bug, Davi and Eva share a question, and Fabi has a PDF.
fn with_class() -> Folder {
    let folder = exercise();
    let versions = [("dobro.sh", WRONG_FROM_10), ("dobro_v2.sh", WRONG_FROM_30)];
    hand_in(
        &folder,
        &[
            ("ana.sh", RIGHT),
            ("bia.sh", SQUARE),
            ("caio.sh", &format!("{SQUARE} #")),
        ],
    );
    for (who, (name, body)) in ["davi", "eva"]
        .iter()
        .flat_map(|who| versions.map(|own| (who, own)))
    {
        folder.write(
            &format!("class/{who}/{name}"),
            script(&format!("{body} # {who}")),
        );
    }
    folder.write("class/fabi/work.pdf", "%PDF");
    folder
}

#[test]
fn a_students_row_wins_over_a_shared_one() {
    let folder = with_class();
    let before = judged(&folder);
    let (bug, question) = (id_of(&before, 1), id_of(&before, 3));
    // A new submission changes no id.
    hand_in(&folder, &[("gil.sh", &format!("{SQUARE} # late"))]);
    let sheet = format!(
        "\u{feff}Lista 1;;;;\r\n\r\nQuem;Exercício;Nota (0 a 5);Arquivo;Comentário;Obs\r\n\
         {};;2,5;;Quase;x\r\nCAIO;double;80%;;\r\ngil;;;;Atrasado\r\n{question};;;DOBRO_V2.sh;\r\n\
         eva;;;dobro.sh;\r\nfabi;;5;;\r\nzeca;other;1;;\r\n",
        bug.to_uppercase()
    );
    let class = decided(&folder, &sheet).unwrap();
    let wanted = [
        "ana accepted 5",
        "bia wrong-answer 2.5",
        "caio wrong-answer 4",
        "davi wrong-answer 4",
        "eva wrong-answer 3",
        "fabi reviewed 5",
        "gil wrong-answer 2.5",
    ];
    assert_eq!(rows(&class), wanted);
    let comments = [1, 2, 6].map(|own| class.students[own].decision.comment.as_deref());
    assert_eq!(comments, [Some("Quase"), None, Some("Atrasado")]);
}

#[test]
fn a_shared_row_that_names_a_file_keeps_its_score_and_comment() {
    let folder = with_class();
    let question = id_of(&judged(&folder), 3);
    let shared = format!("who,score,file,comment\n{question},2,dobro_v2.sh,One file\n");
    for (file, score, comment) in [("dobro_v2.sh", 2, Some("One file")), ("dobro.sh", 3, None)] {
        let class = decided(&folder, &format!("{shared}eva,,{file},\n")).unwrap();
        let wanted = ["davi wrong-answer 2", &format!("eva wrong-answer {score}")];
        assert_eq!(rows(&class)[3..5], wanted);
        let comments = [3, 4].map(|own| class.students[own].decision.comment.as_deref());
        assert_eq!(comments, [Some("One file"), comment]);
    }
}

#[test]
fn an_address_in_the_worksheet_names_a_student_and_a_lowered_score_is_told() {
    let folder = exercise();
    let work = |who: &str, file: &str| format!("class/{who}_assignsubmission_file/{file}");
    folder
        .write(&work("Ana Lima_1", "a.sh"), script(RIGHT))
        .write(&work("Bia Reis_2", "a.pdf"), "%PDF")
        .write("d.csv", "who,score\nx1@example.com,2\nx2@example.com,1\n")
        .write(
            "w.csv",
            "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (grade),Feedback comments\n\
             Participant 1,Ana Lima,x1@example.com,,10,-,\nParticipant 2,Bia Reis,x2@example.com,,10,-,\n",
        );
    let run = folder.run(
        "judge double class --tests 0 --decisions d.csv --worksheet w.csv --out f.csv --format csv",
    );
    assert!(
        run.stdout.contains("Ana Lima,2,5") && run.stdout.contains("Bia Reis,1,5"),
        "{run:?}"
    );
    let warning = "row 2 gives Ana Lima 2 of 5, but the tests give 5";
    assert!(
        run.stderr.contains(warning) && !run.stderr.contains("row 3"),
        "{run:?}"
    );
}

#[test]
fn a_row_that_cannot_be_followed_is_an_error_that_names_it() {
    let folder = with_class();
    let sheets = [
        ("who,score\nana,1\nbea,2", "row 3 cannot be used: nobody"),
        ("who,score\nbug-bbbbbbb,2", "row 2 is about `bug-bbbbbbb`"),
        ("who,score\nana,5.01", "row 2 has the score `5.01`"),
        ("who,score\nana,-1", "row 2 has no usable score"),
        ("who,score\nana,good", "row 2 has no usable score"),
        ("who,score\nana,1\nAna,2", "row 3 conflicts with row 2"),
        (
            "who,file\ndavi,triple.sh",
            "row 2 names the file `triple.sh`",
        ),
        ("who,file\nfabi,work.pdf", "row 2 names the file `work.pdf`"),
        (
            "who,score,comment\nana,2,5",
            "row 2 seems to have a cell too many",
        ),
        ("who,score\n,2", "row 2 does not say whom"),
        ("who,scroe\nana,2", "is it `score`?"),
        ("student list\nana", "no column `who`"),
    ];
    for (sheet, wanted) in sheets {
        let said = decided(&folder, &format!("{sheet}\n")).unwrap_err();
        assert!(said.contains(wanted), "{said}");
    }
}

#[test]
fn a_decided_score_reaches_every_output_and_a_held_one_none() {
    let folder = exercise();
    let work = |who: &str, file: &str| format!("class/{who}_assignsubmission_file/{file}");
    folder
        .write(&work("Ana Lima_1", "a.sh"), script(SQUARE))
        .write(&work("Ana Lima_2", "a.pdf"), "%PDF")
        .write(&work("Bia Reis_3", "a.sh"), script(RIGHT))
        .write("policy.toml", "pass = 6\n[[group]]\nname = 'E'\nweight = 1\nitems = ['E1']\n")
        .write(
            "w.csv",
            "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments\n\
             Participant 1,Ana Lima,,10,-,\nParticipant 2,Ana Lima,,10,-,\nParticipant 3,Bia Reis,,10,-,\n",
        );
    let judge = |decisions: &str, more: &str| {
        folder.write("d.csv", format!("who,score,comment\n{decisions}"));
        let command = "judge double class --tests 0 --item E1 --decisions d.csv --worksheet w.csv --out filled.csv";
        let mut command = folder.command(&format!("{command} {more}"));
        command.env("GABARITO_CACHE", folder.path("cache"));
        crate::support::Run::of(command, b"")
    };
    let grade = |csv: &str| {
        folder.write("scores.csv", csv);
        folder.run("grade scores.csv --policy policy.toml --format csv")
    };

    let held = judge("", "--format csv");
    assert!(
        held.stdout.contains("Ana Lima,,5,needs-review,"),
        "{held:?}"
    );
    assert!(!folder.read("filled.csv").contains("Participant 2"));
    assert!(
        grade(&held.stdout)
            .stderr
            .contains("needs review, so its blank is no zero")
    );

    let run = judge(
        "1,3,First “words”\nAna Lima (2),4,\n",
        "--format csv --feedback pages",
    );
    let changes = "2 grades changed since the last run:\n  Ana Lima (1): 1/5 -> 3/5\n  Ana Lima (2): needs-review -> 4/5\n";
    assert!(run.stderr.ends_with(changes), "{run:?}");
    assert!(grade(&run.stdout).success().contains("Ana Lima,8.00"));
    let page = folder.read("pages/Ana Lima_1_assignsubmission_file.txt");
    assert!(
        page.contains("3 of 5 points") && page.contains("First"),
        "{page}"
    );

    // What a decision wrote is not taken for a grade or for words that were typed into the worksheet.
    fs::copy(folder.path("filled.csv"), folder.path("w.csv")).unwrap();
    let run = judge("1,2,Second\n2,5,\nbug-bbbbbbb,1,\n", "--only 1");
    assert!(
        run.stderr
            .ends_with("1 grade changed since the last run:\n  Ana Lima (1): 3/5 -> 2/5\n"),
        "{run:?}"
    );
    let run = judge("1,2,Second\n2,5,\n", "");
    assert!(
        run.stderr
            .ends_with("1 grade changed since the last run:\n  Ana Lima (2): 4/5 -> 5/5\n"),
        "{run:?}"
    );
    let filled = folder.read("filled.csv");
    assert!(
        filled.contains("1,Ana Lima,4,") && filled.contains("2,Ana Lima,10,"),
        "{filled}"
    );
    assert!(
        !filled.contains("First") && !filled.contains("<p>"),
        "{filled}"
    );

    // Neither one input nor another class is compared with these grades, or changes them.
    folder.write("7.in", "7\n").write(
        &work("Ana Lima_1", "a.sh").replace("class", "other"),
        script(CRASH),
    );
    for arguments in ["class --input 7.in", "other", "class --decisions d.csv"] {
        let mut command = folder.command(&format!("judge double {arguments} --tests 0"));
        command.env("GABARITO_CACHE", folder.path("cache"));
        let run = crate::support::Run::of(command, b"");
        assert!(run.code == 1 && !run.stderr.contains("changed"), "{run:?}");
    }
}
