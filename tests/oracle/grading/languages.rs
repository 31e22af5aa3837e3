//! An ordinary sheet, and Moodle's export, are read with no fuss in any language.

use super::{group, results, rows, run};
use crate::support::Folder;

#[track_caller]
fn assert_reads(items: &str, sheet: &str, expected: [&str; 3]) {
    let policy = group("G", 1, &format!("items = [{items}]; max = 10"));
    assert_eq!(results(&policy, sheet, "id name mean"), expected, "{sheet}");
}

#[test]
fn a_teachers_own_sheet_is_read_by_what_its_columns_hold() {
    let expected = [
        "4711 Eva Probe 7.00",
        "4712 Uwe Muster 6.00",
        "4720 Ida Test 8.50",
    ];
    let whole_names =
        "4711;Eva Probe;8;6;14\n4712;Uwe Muster;5;7;12\n4720;Ida Test;9;8;17\n;Schnitt;7,33;7;\n";
    let headers = [
        "Matrikelnummer;Name;Blatt 1;Blatt 2;Summe",
        "Curso de algoritmos\nLegajo;Alumno;Práctica 1;Práctica 2;Suma",
        "学籍番号;氏名;第1回;第2回;合計",
        "Зачётка;Студент;ДЗ 1;ДЗ 2;Итого",
    ];
    for header in headers {
        assert_reads("'*'", &format!("{header}\n{whole_names}"), expected);
    }
    let two_names = "4711,Eva,Probe,8,6\n4712,Uwe,Muster,5,7\n4720,Ida,Test,9,8\n";
    for header in [
        "Matr.-Nr.,Vorname,Name",
        "DNI,Nombre,Apellidos",
        "Indeks,Imię,Nazwisko",
    ] {
        assert_reads("'T*'", &format!("{header},T1,T2\n{two_names}"), expected);
    }
    let names_only = "氏名,課題1,課題2\n山田 太郎,8,6\n佐藤 花子,9,8\n鈴木 一郎,5,7\n平均,7.33,7\n";
    let policy = group("G", 1, "items = ['課題*']; max = 10");
    assert_eq!(
        results(&policy, names_only, "id mean"),
        ["山田 太郎 7.00", "佐藤 花子 8.50", "鈴木 一郎 6.00"]
    );
}

#[test]
fn moodles_export_is_recognised_in_any_language() {
    let students = "Eva,Probe,,eva@example.org,8.00,80.00 %,B,gut,6.00,14.00,1767225600\n\
                    Uwe,Muster,,uwe@example.org,5.00,50.00 %,F,,-,9.00,1767225600\n\
                    Ida,Test,,ida@example.org,9.00,90.00 %,A,,8.00,3.00,1767225600\n";
    let expected = [
        "eva@example.org Eva Probe 7.00",
        "uwe@example.org Uwe Muster 2.50",
        "ida@example.org Ida Test 8.50",
    ];
    let languages = [
        (
            "Vorname,Nachname,ID-Nummer,E-Mail-Adresse",
            "Aufgabe: ",
            ["Punkte", "Prozentwert", "Note", "Feedback"],
            "Kurs gesamt",
        ),
        (
            "Prénom,Nom,Numéro,Adresse de courriel",
            "Devoir\u{a0}: ",
            ["Brut", "Pourcentage", "Lettre", "Feedback"],
            "Total du cours",
        ),
        (
            "名,姓,IDナンバ,メールアドレス",
            "課題:",
            ["実データ", "パーセンテージ", "文字", "フィードバック"],
            "コース合計",
        ),
        (
            "Etunimi,Sukunimi,Tunnus,Sähköposti",
            "Tehtävä: ",
            ["Reaali", "Prosentti", "Kirjain", "Palaute"],
            "Kurssi yhteensä",
        ),
    ];
    for (people, kind, displays, total) in languages {
        let first = displays
            .map(|display| format!("{kind}Loops ({display})"))
            .join(",");
        let real = displays[0];
        let header =
            format!("{people},{first},{kind}Trees ({real}),{total} ({real}),Time of this download");
        let sheet = format!("{header}\n{students}");
        assert_reads("'Loops', 'Trees'", &sheet, expected);
        let all = run(
            &group("G", 1, "items = ['*']; max = 10"),
            &sheet,
            "--format csv",
        );
        // Where the word for a total is not known, it is asked about.
        if kind == "Tehtävä: " {
            assert!(
                all.code == 2 && all.stderr.contains("may be a total"),
                "{all:?}"
            );
        } else {
            assert_reads("'*'", &sheet, expected);
        }
    }
}

#[test]
fn moodles_feedback_may_have_a_quote_that_is_not_doubled() {
    let header = "\"First name\",\"Last name\",\"Email address\",Suspended,\"P1 (Real)\",\"P1 (Feedback)\",\"P2 (Real)\"";
    let sheet = |feedback: &str| {
        format!(
            "{header}\nEva,Probe,eva@example.org,,8.00,{feedback},6.00\nUwe,Muster,uwe@example.org,Yes,5.00,,7.00\n"
        )
    };
    let policy = group("G", 1, "items = ['*']; max = 10");
    for feedback in ["\"got \"\"\\\", 1\nand 2\"", "\"a \\\"\" b\"", "\"C:\\\""] {
        assert_eq!(
            results(&policy, &sheet(feedback), "mean"),
            ["7.00", "6.00"],
            "{feedback}"
        );
    }
    let hopeless = run(&policy, sheet("\"a \\\", b \\\""), "");
    assert!(
        hopeless.code == 2 && hopeless.stderr.contains("xlsx"),
        "{hopeless:?}"
    );
}

#[test]
fn questions_are_found_by_their_numbers_in_any_language() {
    let sheet = "Matrikel;Kurs;Frage 2;Frage 1\n4711;A;B;A\n4712;B;A;B\n";
    let csv = Folder::new()
        .pipe(sheet, "mark --key AB --item Quiz --format csv")
        .success();
    let scores = Vec::from_iter(
        rows(&csv)
            .iter()
            .map(|row| format!("{} {}", row["id"], row["Quiz"])),
    );
    assert_eq!(scores, ["4711 2", "4712 0"]);
}
