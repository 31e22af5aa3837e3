//! Where a guess would change a grade, `grade` stops. The line that it prints settles the doubt,
//! and so does the policy of `--init`.

use ::sheets::gradebook::starting_policy;

use super::{graded, group, named};
use crate::support::{Folder, lock};

const NAMES: &str = "Name,P1,P2\nAna Lima,8,6\nRui Paz,5,7\nBia Reis,9,9\n";
const IDS: &str = "RA,Name,P1,P2\n101,Ana Lima,8,6\n102,Rui Paz,5,7\n103,Bia Reis,9,9\n";
const MEANS: &str = "7.00 6.00 9.00";

fn exams(keys: &str) -> String {
    group("G", 1, &format!("items = ['P*']; {keys}"))
}

/// The policy with the line of the `advice`, which is the first note that has those words.
fn as_advised(policy: &str, stderr: &str, advice: &str) -> String {
    let note = stderr
        .lines()
        .find(|line| line.contains(advice) && line.contains(" `"));
    let note = note.unwrap_or_else(|| panic!("no advice has {advice:?}: {stderr}"));
    let mut quoted = note.split('`').skip(1).step_by(2);
    let line = quoted.find(|text| text.contains(" = ")).unwrap();
    let key = line.split(" = ").next().unwrap();
    if note.contains("at the top") {
        return format!("{line}\n{policy}");
    }
    let is_replaced =
        |old: &&str| old.starts_with(&format!("{key} = ")) && !note.contains("[resit]");
    let kept: Vec<&str> = policy.lines().filter(|old| !is_replaced(old)).collect();
    format!("{}\n{line}\n", kept.join("\n"))
}

/// Asserts that the `sheets` are refused, that following the `advice` gives the `means`, and that
/// the policy of `--init` works.
#[track_caller]
fn settle(policy: &str, sheets: &[&str], advice: &str, means: &str) {
    let refusal = graded(policy, sheets).unwrap_err().to_string();
    let settled = graded(&as_advised(policy, &refusal, advice), sheets).unwrap();
    let found = Vec::from_iter(settled.iter().map(|row| &*row["mean"]));
    assert_eq!(found.join(" "), means, "{sheets:?}");
    graded(&starting_policy(&named(sheets), None).unwrap(), sheets).unwrap();
}

/// The transcript of the command that refuses the `sheets`.
fn refusal(policy: &str, sheets: &[&str], heading: &str) -> String {
    let folder = Folder::new();
    let mut command = "grade --policy p.toml --format csv".to_owned();
    for (name, bytes) in named(sheets) {
        folder.write(&name, bytes);
        command += &format!(" {name}");
    }
    folder
        .write("p.toml", policy)
        .run(&command)
        .transcript(heading)
}

#[test]
fn each_kind_of_doubt_gets_the_line_that_settles_it() {
    let ten = exams("max = 10");
    let resit = |keys: &str, max: u32| {
        let exams = exams(&format!("max = {max}"));
        format!("pass = 7\n{exams}[resit]\nreplaces = 'G'\n{keys}\n")
    };
    let cases: [(&str, &[&str], &str, &str); 14] = [
        (
            &ten,
            &["RA,P1,P2\n101,11,4\n102,5,10.5\n"],
            "extra_credit",
            "7.50 7.75",
        ),
        (&exams(""), &["RA,P1,P2\n101,5,4\n"], "max = ", "9.00"),
        (&ten, &["RA,P1 (5 pts),P2\n101,5,4\n"], "max = ", "6.00"),
        (
            &ten,
            &["RA,P1,P1 Late,P2\n101,8,1,6\n"],
            "leave it out",
            "7.00",
        ),
        (&ten, &["RA,P1,P1 Late,P2\n101,8,1,6\n"], "count it", "5.00"),
        (
            &ten,
            &[&format!("{IDS},Target,6,6\n")],
            "leave it out",
            MEANS,
        ),
        (
            &exams(""),
            &[&format!("{NAMES}Highest attainable,20,20\n")],
            "max_rows",
            "3.50 3.00 4.50",
        ),
        (
            &ten,
            &[&format!("{NAMES}Davi Melo,10,10\n")],
            "grade it",
            "7.00 6.00 9.00 10.00",
        ),
        (
            &ten,
            &["RA,P1,P2\n101,8,6\n102,4\n"],
            "pad_rows",
            "7.00 2.00",
        ),
        (
            &ten,
            &["RA,P1,P2\n101,8,\n102,4,\n103,6,\n"],
            "blank",
            "4.00 2.00 3.00",
        ),
        (
            &ten,
            &["ID,P1\n1,8\n2,4\n", "ID,P2\n1,6\n2,2\n"],
            "id = ",
            "7.00 3.00",
        ),
        (
            &ten,
            &["RA,P1\n101,8\n102,4\n", "RA,P2\n101,6\n120,2\n"],
            "student_rows",
            "7.00 2.00 1.00",
        ),
        (
            &resit("column = 'Rec'", 20),
            &["RA,P1,P2,Rec\n101,4,16,8\n"],
            "max = ",
            "6.00",
        ),
        (
            &resit("column = 'Rec'", 10),
            &["RA,P1,P2,Exame\n101,4,8,\n102,2,4,9\n"],
            "leave it out",
            "6.00 3.00",
        ),
    ];
    let transcripts = cases.map(|(policy, sheets, advice, means)| {
        settle(policy, sheets, advice, means);
        refusal(policy, sheets, advice)
    });
    lock("grade-conflicts", &transcripts.concat());
}

#[test]
fn a_wildcard_takes_no_column_that_is_unlike_the_others() {
    let unlike = [
        "P1 Late",
        "P1 (days late)",
        "P2 Versuche",
        "P1b",
        "P1 (2)",
        "P Attempts",
        "P Nota",
        "P Late 1",
        "P",
        "P1-2",
        "Projeto",
        "Projeto 1",
        "P3 penalty",
        "Aula: P 2",
        "P1 遅延",
    ];
    for title in unlike {
        let sheet = format!("RA,P1,{title},P2\n101,8,1,6\n102,5,0,7\n103,9,3,9\n");
        let policy = group("G", 1, "items = ['P*']; max = 10");
        settle(&policy, &[&sheet], "leave it out", MEANS);
    }
    for title in ["Fehltage", "Final Score", "Late P1"] {
        let sheet = format!("RA,P1,P2,{title}\n101,8,6,1\n102,5,7,0\n103,9,9,3\n");
        settle(
            &group("G", 1, "items = ['*']; max = 10"),
            &[&sheet],
            "leave it out",
            MEANS,
        );
    }
}

#[test]
fn among_titles_with_no_numbers_a_wildcard_asks_about_small_counts() {
    for (items, titles) in [
        ("*", "Essay,Exam,Fehltage"),
        ("Lab *", "Lab Loops,Lab Trees,Lab days late"),
    ] {
        let sheet = format!("RA,{titles}\n101,8,6,1\n102,5,7,0\n103,9,9,3\n");
        let policy = group("G", 1, &format!("items = ['{items}']; max = 10"));
        settle(&policy, &[&sheet], "leave it out", MEANS);
    }
    let by_name = group("G", 1, "items = ['*']; max = { Quiz = 5, Exam = 95 }");
    assert_eq!(
        super::results(&by_name, "RA,Quiz,Exam\n101,4,76\n", "mean"),
        ["8.00"]
    );
}

#[test]
fn a_label_among_names_is_never_graded() {
    let labels = [
        "Pass mark,6,6",
        "Pass Mark,6,6",
        "Last Year,7,5",
        "Target,7,7",
        "Perfect Score,10,10",
        "Volle Punktzahl,10,10",
        "Vorjahr,6.1,6.4",
        "Class Target,7,7",
        "\nAno Passado,6.4,6.1",
        "Last year's class,6,7",
        "Full Marks,10,10",
        "目標,7,7",
        "Klassen Schnitt,7.33,7.33",
    ];
    for label in labels {
        let below = format!("{NAMES}{label}\n");
        settle(&exams("max = 10"), &[&below], "leave it out", MEANS);
    }
    let sorted = "Name,P1\nAna Li,1\nBia Wu,2\nDavi Sá,3\nRui Paz,4\nZoé Um,5\nAno Passado,4\n";
    settle(
        &exams("max = 10"),
        &[sorted],
        "leave it out",
        "1.00 2.00 3.00 4.00 5.00",
    );
    let idle = NAMES.replace("Rui", "Bruno,,\nRui");
    settle(
        &exams("max = 10"),
        &[&idle],
        "grade it",
        "7.00 0.00 6.00 9.00",
    );
    let maxima_first = NAMES.replace("Ana", "Punti Massimi,10,10\nAna");
    settle(&exams("max = 10"), &[&maxima_first], "leave it out", MEANS);
    let means_first = NAMES.replace("Ana", "Moyenne Classe,7.33,7.33\nAna");
    settle(&exams("max = 10"), &[&means_first], "leave it out", MEANS);
    for label in [
        "Pass Mark,6,6",
        "Pass mark,6,6",
        "Perfect Score,10,10",
        "Gewicht,2,3",
    ] {
        for place in ["Ana", "Rui"] {
            let sheet = NAMES.replace(place, &format!("{label}\n{place}"));
            settle(&exams("max = 10"), &[&sheet], "leave it out", MEANS);
        }
    }
}

#[test]
fn a_row_that_may_or_may_not_be_a_student_is_asked_about() {
    for row in [
        "4,,7.33,7.33",
        "4,alunos,,",
        "Professor,Davi Melo,,",
        "104,Média,7,7",
        ",Maria Soma,7,7",
        ",Davi Melo,,",
    ] {
        settle(
            &exams("max = 10"),
            &[&format!("{IDS}{row}\n")],
            "leave it out",
            MEANS,
        );
    }
}

#[test]
fn numbers_that_may_only_count_rows_join_no_sheets() {
    let numberings = [
        ("ID", [0, 1, 2]),
        ("Nr", [1, 2, 3]),
        ("RA", [1, 2, 3]),
        ("id", [4, 2, 3]),
        ("番号", [1, 2, 3]),
    ];
    for (title, [x, y, z]) in numberings {
        let first = format!("{title},P1\n{x},8\n{y},5\n{z},9\n");
        let second = format!("{title},P2\n{x},6\n{y},7\n{z},9\n");
        settle(&exams("max = 10"), &[&first, &second], "id = ", MEANS);
        let named = format!("{title},Name,P1\n{x},Ana Lima,8\n{y},Rui Paz,5\n{z},Bia Reis,9\n");
        settle(&exams("max = 10"), &[&named, &second], "id = ", MEANS);
    }
}

#[test]
fn a_score_that_could_mean_two_things_is_refused() {
    let cases = [
        (
            "RA,P1\n101,85%\n102,9\n",
            "its plain numbers may be some too",
        ),
        ("RA,P1 (%)\n101,0.85\n102,0.9\n", "shares of 1"),
        ("RA,P1\n101,120%\n", "above its maximum"),
        ("RA,P1\n101,12 / 10\n", "above its maximum"),
        ("RA,P1\n101,-1\n", "negative"),
    ];
    for (sheet, reason) in cases {
        let refused = super::run(&exams("max = 10"), sheet, "");
        assert!(
            refused.code == 2 && refused.stderr.contains(reason),
            "{refused:?}"
        );
    }
    // Extra credit has its own limit, so a slip is still seen.
    let slip = super::run(
        &exams("max = 10; extra_credit = 2"),
        "RA,P1\n101,12\n102,85\n",
        "",
    );
    assert!(
        slip.code == 2 && slip.stderr.matches("error:").count() == 1,
        "{slip:?}"
    );
}
