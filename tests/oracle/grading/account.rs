//! What each row and column is taken for, how doubts are settled, and how sheets are joined.

use super::{group, results, rows, run, with_each};
use crate::support::{Folder, lock, session};

fn all(items: &str) -> String {
    group("G", 1, &format!("items = [{items}]; max = 10"))
}

#[test]
fn the_account_is_shown_in_brief_and_in_full() {
    let sheet = "Algoritmos\n\
                 Nº;RA;Nome;EP1;EP1 Max;EP2 /5;EP Total;Faltas;Recado\n\
                 ;Peso;;2;;3;;;\n\
                 ;Turma A;;;;;;;\n\
                 1;101;Maria Soma;8;20;4;12;0;ligar depois\n\
                 2;102;Max Mean;15;20;1;16;2;\n\
                 ;;Média;11,5;;2,5;14;;\n";
    let folder = Folder::new();
    folder
        .write("c.csv", sheet)
        .write("p.toml", group("EPs", 1, "items = ['EP*']"));
    folder.write("a.csv", "RA,Turma,q1,q2\nGABARITO,,A,B\n1,A,A,B\n2,B,A,C\n");
    let commands = [
        "grade c.csv --policy p.toml --format csv",
        "grade c.csv --policy p.toml --inspect",
        "mark a.csv --key AB --inspect",
        "mark a.csv --key AC",
    ];
    lock("grade-account", &session(&folder, &commands));
}

#[test]
fn a_name_finds_whole_words_and_an_exact_title_first() {
    let cases = [
        ("'Essay'", "Draft: Essay,Essay", "2,8", "8.00"),
        ("'Essay'", "Draft: Essay,Notes", "2,8", "2.00"),
        ("'Lab 1 *'", "Lab 1 a,Lab 10 a", "8,2", "8.00"),
        ("'L*'", "Lista 1,Lista 2", "8,2", "5.00"),
        (
            "'Quiz: *'",
            "Quiz: Um (Real),Forum: Dois (Real)",
            "8,2",
            "8.00",
        ),
        ("'HW*', 'HW1 Feedback'", "HW1,HW1 Feedback", "8,2", "5.00"),
        ("'EP*'", "EP1 Soma,EP2 Grafos", "8,2", "5.00"),
        ("'Lab*'", "Lab 1a,Lab 1b,Lab 2", "8,2,5", "5.00"),
        ("'Prova*'", "Prova I,Prova II", "8,2", "5.00"),
        ("'Quiz*'", "Quiz Loops,Quiz Arrays", "8,2", "5.00"),
        ("'Klausur'", "Klausur (10 P.),Projekt", "8,2", "8.00"),
        ("'HW*'", "HW1,HW1 Feedback", "8,well done", "8.00"),
        ("'HW1'", "HW1 (Letter),HW1 (Real)", "B,8", "8.00"),
        ("'*'", "Prova 12/05,Prova 19/05", "8,2", "5.00"),
        ("'*'", "Total", "8", "8.00"),
        ("'Total'", "P1,P2,Total", "1,2,3", "3.00"),
    ];
    for (items, titles, scores, mean) in cases {
        let sheet = format!("id,{titles}\n101,{scores}\n");
        assert_eq!(
            results(&all(items), &sheet, "mean"),
            [mean],
            "{items} in {titles}"
        );
    }
}

#[test]
fn a_maximum_comes_from_a_title_only_where_nothing_else_could_be_meant() {
    let policy = group("G", 1, "items = ['P*']");
    let sure = [
        ("P1 /20", "8", "4.00"),
        ("P1 (10)", "8", "8.00"),
        ("P1 (20)", "18", "9.00"),
        ("Prova 1 /20", "8", "4.00"),
        ("P1 (0 a 20)", "8", "4.00"),
        ("P1 (max. 20)", "8", "4.00"),
        ("P1 - 20 pontos", "8", "4.00"),
        ("P1 20pts", "8", "4.00"),
        ("P1 (20 Punkte)", "8", "4.00"),
        ("Prova /20", "8", "4.00"),
        ("\"P1/20,00\"", "8", "4.00"),
        ("P1 (%)", "40", "4.00"),
        ("P1 (Real),P1 (Percentage)", "8,40.00 %", "4.00"),
    ];
    for (titles, scores, mean) in sure {
        let sheet = format!("id,{titles}\n101,{scores}\n");
        assert_eq!(results(&policy, &sheet, "mean"), [mean], "{titles}");
    }
    let unsure = [
        "P1",
        "P1 (20)",
        "Parte 1 /12",
        "P1 (2)",
        "P1 (peso 20)",
        "P1 (20%)",
        "P1 (2026)",
        "P1 mar/25",
        "P1/12",
        "Parte 1 / 9",
        "Parte 1 / 2",
        "Parte 1 of 9",
        "Parte (1/9)",
        "Parte 1 out of 12",
    ];
    for title in unsure {
        let sheet = format!("id,{title}\n101,8\n");
        let refused = run(&policy, &sheet, "");
        assert!(
            refused.code == 2 && refused.stderr.contains("no maximum is given"),
            "{refused:?}"
        );
        let by_name = group(
            "G",
            1,
            &format!("items = ['P*']; max = {{ '{title}' = 10 }}"),
        );
        assert_eq!(results(&by_name, &sheet, "mean"), ["8.00"], "{title}");
    }
    // A weight may be above the group's maximum, but a lower number may be the real one.
    assert_eq!(
        results(&all("'P*'"), "id,P1 (40)\n101,8\n", "mean"),
        ["8.00"]
    );
    let lower = run(&all("'P*'"), "id,P1 (5)\n101,4\n", "");
    assert!(
        lower.code == 2 && lower.stderr.contains("and 5 by the sheet"),
        "{lower:?}"
    );
}

#[test]
fn a_blank_that_was_never_judged_is_refused() {
    let unjudged = run(
        &all("'EP'"),
        "id,EP,verdict\n1,5,accepted\n2,,not-judged\n",
        "",
    );
    assert!(unjudged.code == 2 && unjudged.stderr.contains("was not judged"));
}

#[test]
fn a_resit_that_any_score_would_pass_is_pointed_out() {
    let resit = "[resit]\ncolumn = 'Rec'\nreplaces = 'G'\npass = 5";
    let outcome = run(
        &format!("pass = 7\n{}{resit}", all("'P1'")),
        "id,P1,Rec\n101,6,\n102,2,\n",
        "",
    );
    assert!(
        outcome.stderr.contains("reached its `pass` already: 101\n"),
        "{outcome:?}"
    );
}

fn join(keys: &str, first: &str, second: &str) -> crate::support::Run {
    let folder = Folder::new();
    folder.write("a.csv", first).write("b.csv", second);
    folder.write("p.toml", format!("{keys}\n{}", all("'P1', 'P2'")));
    folder.run("grade a.csv b.csv --policy p.toml --format csv")
}

const ROLL: &str =
    "RA,Nome,email,P1\nK1,Ana de Lima,ana@example.org,2\nK2,Rui Paz,rui@example.org,8\n";
const NUMBERED: &str = "Número,Nome,P1\n1,Ana de Lima,2\n2,Rui Paz,8\n";

#[test]
fn sheets_are_joined_by_whatever_they_share() {
    let cases = [
        ("", ROLL, "id,P2\nk2,10\nk1,4\n"),
        (
            "",
            ROLL,
            "Endereço,Nome,P2\nRUI@example.org,R. Paz,10\nana@example.org,\"LIMA, ANA\",4\n",
        ),
        ("", ROLL, "login,P2\nrui,10\nana,4\n"),
        ("", ROLL, "Aluno,P2\nPaz Rui,10\nAna Lima,4\n"),
        (
            "",
            NUMBERED,
            "Número,Nome,P2\n1,Rui Paz,10\n2,Ana de Lima,4\n",
        ),
        ("", NUMBERED, "Número,Nome,P2\n2,Rui,10\n1,Ana,4\n"),
        ("id = 'Número'", NUMBERED, "Número,P2\n2,10\n1,4\n"),
        (
            "check_names = false",
            ROLL,
            "id,Nome,P2\nK2,Ruizinho,10\nK1,Aninha,4\n",
        ),
    ];
    for (keys, first, second) in cases {
        let rows = rows(join(keys, first, second).success());
        let means: Vec<[&str; 2]> = rows
            .iter()
            .map(|row| [&*row["name"], &row["mean"]])
            .collect();
        assert_eq!(
            means,
            [["Ana de Lima", "3.00"], ["Rui Paz", "9.00"]],
            "{second}"
        );
    }
}

#[test]
fn a_join_that_may_be_wrong_is_refused() {
    let cases = [
        (
            "swapped names",
            ROLL,
            "id,Nome,P2\nK1,Rui Paz,10\nK2,Ana de Lima,4\n",
        ),
        (
            "an address of another",
            ROLL,
            "id,email,P2\nK1,rui@example.org,10\n",
        ),
        (
            "a mistyped id",
            ROLL,
            "id,Nome,P2\nK1,Ana de Lima,4\nK7,Rui Paz,10\n",
        ),
        (
            "a shortened name",
            ROLL,
            "Nome,P2\nAna de Lima,4\nRui A. Paz,10\n",
        ),
        ("nobody in common", ROLL, "login,P2\nalima,4\n"),
        ("row numbers alone", NUMBERED, "Número,P2\n1,10\n2,4\n"),
        (
            "one address twice",
            ROLL,
            "email,P2\nana@example.org,4\nAna@example.org,5\n",
        ),
    ];
    let mut transcript = String::new();
    for (name, first, second) in cases {
        let outcome = join("", first, second);
        assert_eq!((outcome.code, &*outcome.stdout), (2, ""), "{name}");
        transcript += &outcome.transcript(name);
    }
    lock("grade-join-faults", &transcript);
}

#[test]
fn each_version_has_its_own_key_and_its_own_statistics() {
    let folder = Folder::new();
    folder.write(
        "c.csv",
        "id,Versão,Cor,q1,q2\n1,a,x,A,B\n2,Tipo B,x,A,D\n3,B,x,C,D\n",
    );
    folder.write("k", "version 1\npoints 2\n[A]\npenalty 1\nAB\n[B]\nCD\n");
    folder
        .write("uneven", "[A]\nAB\n[B]\nC\n")
        .write("twice", "[A]\nAB\n[a]\nCD\n");
    folder
        .write("above", "AB\n[B]\nCD\n")
        .write("worded", "version A\nAB\n");
    let flags = [
        "k",
        "k --format csv",
        "k --format json",
        "k --version-column Cor",
        "k --exclude-column Versão",
        "AB",
        "AB --exclude-column Versão --ignore-row 3 --format csv",
        "uneven",
        "twice",
        "above",
        "worded",
    ];
    lock(
        "mark-versions",
        &with_each(&folder, "mark c.csv --key", &flags),
    );
}

#[test]
fn csv_in_portuguese_is_read_back() {
    let folder = Folder::new();
    folder
        .write("a.csv", "id,name,q1,q2\n007,\"Lima; A. B.\",A,C\n")
        .write("k", "points 1.125\nAB");
    folder
        .run("mark a.csv --key k --csv-style pt --out m.csv")
        .success();
    let marked = "\u{feff}id;name;k;k - Max Points;right;wrong;blank;double\n\
                  007;\"Lima; A. B.\";1,125;2,25;1;1;0;0\n";
    assert_eq!(folder.read("m.csv"), marked);

    folder.write("p.toml", group("1.2", 1, "items = ['*']"));
    let graded = folder.run("grade m.csv --policy p.toml --format csv --csv-style pt");
    let expected = "\u{feff}id;name;1.2;mean;letter;status;needs;reason\n\
                    007;\"Lima; A. B.\";5,00;5,00;;;;\n";
    assert_eq!(graded.success(), expected);
}

const FOUR: &str =
    "RA;Nome;P1;P2\n101;Ana Lima;8;6\n102;Rui Paz;5;7\n103;Bia Reis;9;9\n104;Davi Melo;3;5\n";

#[test]
fn a_row_that_only_looks_like_a_student_is_not_graded() {
    for footer in [
        "25/06/2026;;;",
        "2026/1;Turma B;;",
        "Civil;Civil;Civil;Civil",
    ] {
        let ids = results(&all("'P*'"), &format!("{FOUR}{footer}\n"), "id");
        assert_eq!(ids, ["101", "102", "103", "104"], "{footer}");
    }
    for footer in [
        ";Durchschnitt;6,25;6,75",
        "合計;;25;27",
        ";Gruppe;;",
        ";;6,3;6,8",
    ] {
        let ids = results(&all("'P*'"), &format!("{FOUR}{footer}\n"), "id");
        assert_eq!(ids, ["101", "102", "103", "104"], "{footer}");
    }
}

#[test]
fn an_id_that_some_lack_gives_way_to_one_that_all_have() {
    let sheet = "Name,ID number,Email,P1\nAna Li,101,a@example.org,8\nRui Wu,,r@example.org,5\n";
    let ids = results(&all("'P1'"), sheet, "id");
    assert_eq!(ids, ["a@example.org", "r@example.org"]);
}

#[test]
fn ids_that_count_the_rows_of_both_sheets_give_way_to_addresses() {
    let folder = Folder::new();
    folder
        .write("p.toml", all("'P1', 'P2'"))
        .write(
            "a.csv",
            "ID,Email,P1\n1,a@x.org,8\n2,b@x.org,5\n3,c@x.org,9\n",
        )
        .write(
            "b.csv",
            "ID,Email,P2\n1,c@x.org,9\n2,a@x.org,6\n3,b@x.org,7\n",
        );
    let by_address = folder.run("grade a.csv b.csv --policy p.toml --format csv");
    assert!(
        by_address.stdout.contains("\n1,,7.00,"),
        "{}",
        by_address.stderr
    );
}

#[test]
fn a_roster_compares_names_as_grade_does() {
    let folder = Folder::new();
    folder.run("new spec").success();
    for entry in ["Ana de Lima_101", "Rui da Paz_102"] {
        let path = format!("class/{entry}_assignsubmission_file/a.py");
        folder.write(&path, "print(0)\n");
    }
    // The name that is spelt exactly outranks one that differs in a particle.
    folder.write(
        "roster.csv",
        "Matrikel;Person\n7001;LIMA, Ana\n7002;Rui Paz\n7003;Rui da Paz\n",
    );
    let judged = folder.run("judge spec class --tests 0 --roster roster.csv --format csv");
    let ids = Vec::from_iter(rows(&judged.stdout).iter().map(|row| row["id"].clone()));
    assert_eq!(ids, ["7001", "7003"], "{judged:?}");
}

#[test]
fn among_names_alone_capitals_and_headings_raise_no_doubt() {
    let sheet = "Nome,P1\nManhã,\nAna Lima,8\nRUI PAZ,5\nNoite,\nBia Reis,9\nDavi Melo,3\n";
    let ids = results(&all("'P1'"), sheet, "id");
    assert_eq!(ids, ["Ana Lima", "RUI PAZ", "Bia Reis", "Davi Melo"]);
}
