//! `check`, and the ways to compare an output.

use super::{script, session, with_double};
use crate::support::{Folder, lock};

/// What `check` says of `actual` where the answer is `expected`, under this `[output]` table.
fn check(table: &str, expected: &str, actual: &str) -> String {
    let folder = Folder::new();
    folder
        .write("s/input.pest", "file = { \"?\" }")
        .write("s/spec.toml", format!("[output]\n{table}"))
        .write("1.in", "?")
        .write("1.ans", expected);
    let run = folder.pipe(actual, "check s 1.in");
    assert_eq!(run.code, i32::from(run.stdout != "accepted\n"), "{run:?}");
    run.stdout
}

#[test]
fn exact_shows_the_first_difference() {
    let outputs = [
        "1 Yes\n2\n",
        "1 yes\n2\n",
        "1 Yes\n3\n",
        "1 Yes\n",
        "1 Yes\n2\n3\n",
        "",
        "1 Yes \n2\n",
        "1\tYes\n2\n",
        "1Yes\n2\n",
        "1 Yes\r\n2\r\n",
        "1 Yes\n2",
        "1 Yes\n2\n\n",
        "1  Yes\n3\n",
        "1 \u{1b}[2JYes\n2\n",
    ];
    let mut transcript = String::new();
    for actual in outputs {
        let said = check("", "1 Yes\n2\n", actual);
        transcript += &format!("{actual:?}\n  {said}");
    }
    lock("check-exact", &transcript);
}

#[test]
fn a_long_token_is_cut_between_characters() {
    let actual = format!("a{}z", "é".repeat(5000));
    let quoted = format!("a{}…", "é".repeat(16));
    assert_eq!(
        check("", "1", &actual),
        format!("wrong-answer: line 1: expected `1`, found `{quoted}`\n")
    );
}

#[test]
fn resit_accepts_either_side_of_a_tie_and_of_an_inexact_ten() {
    struct Student {
        grades: &'static str,
        right: &'static [&'static str],
        wrong: &'static [&'static str],
    }
    let students = [
        // The best nine add up to 81, for exactly 9.875.
        Student {
            grades: "9.00 9.00 9.00 9.00 9.00 9.00 9.00 9.00 9.00",
            right: &["9.87", "9.88"],
            wrong: &["9.86", "9.89", "REPROVADO"],
        },
        Student {
            grades: "9.00 9.00 9.00 9.00 9.00 9.00 9.00 9.00 9.10",
            right: &["9.87"],
            wrong: &["9.86", "9.88"],
        },
        // They add up to 78.75, for exactly 10.
        Student {
            grades: "8.75 8.75 8.75 8.75 8.75 8.75 8.75 8.75 8.75",
            right: &["10.00"],
            wrong: &["REPROVADO", "9.99"],
        },
        Student {
            grades: "10.00 10.00 9.78 9.35 9.23 8.33 8.13 7.77 6.16",
            right: &["10.00", "REPROVADO"],
            wrong: &["9.99", "10.01"],
        },
    ];
    let folder = Folder::new();
    for student in students {
        let grades = student.grades;
        folder.write("1.in", format!("1\n{grades} 0.00 0.00 0.00\n"));
        for actual in student.right.iter().chain(student.wrong) {
            let run = folder.pipe(format!("{actual}\n"), "check resit 1.in");
            let code = i32::from(student.wrong.contains(actual));
            assert_eq!(run.code, code, "{actual} for {grades}: {run:?}");
        }
    }
}

#[test]
fn final_grade_accepts_either_side_of_a_tied_percentage() {
    let folder = Folder::new();
    let mut input = "16\n".to_owned();
    for ra in 1..=16 {
        let grade = if ra == 1 { " 10" } else { " 0" };
        input += &format!("{ra}{}\n", grade.repeat(9));
    }
    folder.write("1.in", input);
    let answer = folder.run("solve final-grade 1.in").stdout;
    assert!(answer.contains("A 1 6.2\n"));

    for (percent, code) in [("6.1", 1), ("6.2", 0), ("6.3", 0), ("6.25", 1), ("6.4", 1)] {
        let actual = answer.replace("6.2\n", &format!("{percent}\n"));
        let plain = folder.pipe(&actual, "check final-grade 1.in");
        assert_eq!(plain.code, code, "{percent}");

        folder.write("1.ans", &answer).write("feedback/.keep", "");
        let icpc = folder.pipe(&actual, "check --icpc final-grade 1.in 1.ans feedback/");
        assert_eq!(icpc.code, 42 + code, "{percent}");
    }
}

#[test]
fn icpc_exits_42_or_43_and_leaves_a_message() {
    let folder = with_double("");
    folder.write("feedback/.keep", "").write("bad.in", "1001\n");
    let check = |input: &str, output: &str| {
        let command = format!("check --icpc double {input} double/data/1.ans feedback/");
        folder.pipe(output, &command).code
    };
    assert_eq!(check("double/data/1.in", "42\n"), 42);
    assert_eq!(check("double/data/1.in", "41\n"), 43);
    assert_eq!(
        folder.read("feedback/judgemessage.txt"),
        "wrong-answer: line 1: expected `42`, found `41`\n"
    );
    assert_eq!(check("bad.in", "42\n"), 2);
}

#[test]
fn a_checker_decides_and_any_other_exit_is_the_fault_of_the_spec() {
    let folder = with_double("[output]\nchecker = \"checker.sh\"");
    let checker = r#"read n < "$1"; read answer < "$2"; read said
case $said in
    "$answer" | "$n+$n") exit 42 ;;
    zero) exit 0 ;;
    crash) echo "out of order" >&2; exit 1 ;;
esac
echo "$said is not twice $n" > "$3"judgemessage.txt; exit 43"#;
    folder
        .write("double/checker.sh", script(checker))
        .write("1.in", "21\n")
        .write("crash.sh", script("echo crash"));
    for output in ["21+21", "7", "zero", "crash"] {
        folder.write(output, format!("{output}\n"));
    }
    let commands = [
        "check double 1.in 21+21",
        "check double 1.in 7",
        "check double 1.in zero",
        "check double 1.in crash",
        "judge double crash.sh --tests 0",
    ];
    lock("check-checker", &session(&folder, &commands));
}

#[test]
fn a_failing_solution_is_the_fault_of_the_spec() {
    let folder = with_double("");
    folder
        .write("double/solution.sh", script("echo oops >&2; exit 3"))
        .write("a.sh", script("echo 42"));
    let commands = [
        "check double double/data/1.in double/data/1.ans",
        "judge double a.sh",
        "test double",
    ];
    lock("check-failing-solution", &session(&folder, &commands));
}

#[test]
fn a_long_output_is_read_leniently_as_a_short_one_is() {
    let folder = Folder::new();
    folder.write("list/spec.toml", "output.compare = 'lenient'");
    let numbers = Vec::from_iter((0..200_000).map(|number| (7 * number).to_string()));
    folder
        .write("1.in", "21\n")
        .write("1.ans", numbers.join("\n") + "\n");
    let check = |output: String| folder.write("out", output).run("check list 1.in out");
    assert_eq!(check(numbers.join(", ")).code, 0);
    assert_eq!(
        check(format!("The values are: {}\n", numbers.join(" "))).code,
        0
    );
    let wrong = check(numbers.join("\n").replace("\n700000\n", "\n700001\n"));
    assert!(
        wrong
            .stdout
            .contains("line 100001: expected `700000`, found `700001`"),
        "{wrong:?}"
    );
    assert_eq!(check(numbers[1..].join("\n")).code, 1);

    let whole = numbers.join("\n");
    assert_eq!(check(format!("The values are:\n{whole}\nBye\n")).code, 0);
    let surplus = check(format!("The values are:\n{whole}\n5\n"));
    assert!(
        surplus.stdout.contains("wrong-answer: line 200002"),
        "{surplus:?}"
    );
    assert_eq!(check(format!("{whole}0\n")).code, 1);
}

#[test]
fn a_greeting_hides_no_line_too_many_and_fails_no_right_output() {
    let numbered = |number: usize| format!("Case {number}: {}\n", 7 * number);
    let either = |number: usize| ["NO\n", "YES\n"][number % 3 % 2].to_owned();
    let rare = |number| {
        if number == 100_000 {
            "impossible\n".to_owned()
        } else {
            format!("{number}\n")
        }
    };
    let answers = [
        (numbered as fn(usize) -> String, 3, "Case 4: 0\n"),
        (numbered, 5000, "Case 5001: 0\n"),
        (numbered, 100_000, "Case 100001: 0\n"),
        (either, 400_000, "NO\n"),
        (rare, 200_000, "impossible\n"),
    ];
    for (line, count, surplus) in answers {
        let (folder, answer) = (Folder::new(), String::from_iter((1..=count).map(line)));
        folder.write("list/spec.toml", "output.compare = 'lenient'");
        folder.write("1.in", "x\n").write("1.ans", &answer);
        let check = |end| {
            let output = format!("Hello\n{answer}{end}");
            folder.write("out", output).run("check list 1.in out").code
        };
        assert_eq!([check("Bye\n"), check(surplus)], [0, 1], "{surplus}");
    }
}
