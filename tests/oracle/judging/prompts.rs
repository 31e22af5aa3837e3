//! `ignore_prompts`, with real programs: what each language holds back decides what can be seen.

use super::{assert_verdicts, reports, script};
use crate::support::{Folder, has_tool};

/// A spec with only these golden `cases`, each an input and its answer.
fn exercise(output: &str, cases: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("exercise/spec.toml", format!("[output]\n{output}\n"));
    for (number, (input, answer)) in cases.iter().enumerate() {
        folder.write(&format!("exercise/data/{number}.in"), input);
        folder.write(&format!("exercise/data/{number}.ans"), answer);
    }
    folder
}

#[track_caller]
fn assert_judged(folder: &Folder, programs: &[(&str, &str, &str)]) {
    for (name, source, verdict) in programs {
        let run = folder
            .write(name, source)
            .run(&format!("judge exercise {name} --format json"));
        assert_verdicts(&reports(&run), &[verdict]);
    }
}

const IGNORED: &str = "ignore_prompts = true";
/// The input is a width and a height, and the answer a rectangle that is set in by one space.
const RECTANGLES: [(&str, &str); 2] = [("2 1\n", " **\n"), ("3 2\n", " ***\n ***\n")];

#[test]
fn a_drawing_is_judged_to_the_column_after_the_prompts_of_c() {
    let program = |indent: &str| {
        format!(
            r#"#include <stdio.h>
            #include <unistd.h>
            int main(void) {{
                int width, height;
                puts("***");
                usleep(20000);
                printf("Width: ");
                scanf("%d", &width);
                printf("\nHeight, for a width of %d", width);
                scanf("%d", &height);
                while (height--) printf("{indent}%.*s\n", width, "*****");
            }}"#
        )
    };
    if has_tool("gcc") {
        let (right, shifted) = (program(" "), program(""));
        assert_judged(
            &exercise(IGNORED, &RECTANGLES),
            &[
                ("a.c", &right, "accepted"),
                ("b.c", &shifted, "presentation-error"),
            ],
        );
    }
}

#[test]
fn the_prompts_of_python_and_java_are_seen() {
    let folder = exercise(IGNORED, &RECTANGLES);
    if has_tool("python3") {
        let drawing = "w, h = map(int, line.split())\nprint((' ' + '*' * w + '\\n') * h, end='')\n";
        let asking = format!("line = input('Size? ')\n{drawing}input('Press Enter')");
        let reading =
            format!("import sys\nprint('Type the size')\nline = sys.stdin.read()\n{drawing}");
        let telling = format!("line = input()\nprint('Here it is:')\n{drawing}");
        assert_judged(
            &folder,
            &[
                ("a.py", &asking, "accepted"),
                ("b.py", &reading, "accepted"),
                ("c.py", &telling, "wrong-answer"),
            ],
        );
    }
    let java = r#"class Main { public static void main(String[] a) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.println("Width?");
        int width = in.nextInt();
        System.out.println("Height?");
        System.out.print((" " + "*".repeat(width) + "\n").repeat(in.nextInt()));
    } }"#;
    if has_tool("javac") {
        assert_judged(&folder, &[("Main.java", java, "accepted")]);
    }
}

#[test]
fn an_answer_between_two_reads_is_no_prompt() {
    // The even numbers among those before the 0, of which the last case has too many to type.
    let (many, even) = ("1\n2\n".repeat(3000) + "0\n", "Even: 2\n".repeat(3000));
    let cases = [
        ("4\n3\n6\n0\n", "Even: 4\nEven: 6\n"),
        ("1\n8\n0\n", "Even: 8\n"),
        (&many, &even),
    ];
    let program = |prompt: &str, test: &str| {
        script(&format!(
            "i=1; while printf \"{prompt}\"; read n; [ $n != 0 ]; do i=$((i + 1)); if {test}; then echo \"Even: $n\"; fi; done"
        ))
    };
    let is_even = "[ $((n % 2)) = 0 ]";
    assert_judged(
        &exercise(IGNORED, &cases),
        &[
            ("a", &program("Number $i: ", is_even), "accepted"),
            ("b", &program("Next, please\\n> ", is_even), "accepted"),
            ("c", &program("Number $i: ", "true"), "wrong-answer"),
            (
                "d",
                &program("", &format!("{is_even} || ! echo Odd one")),
                "wrong-answer",
            ),
        ],
    );
}

#[test]
fn a_prompt_may_have_the_text_of_a_label() {
    let cases = [
        ("Ana\n", "Name: Ana!\n"),
        ("Bia\n", "Name: Bia!\n"),
        ("Caio\n", "Name: Caio!\n"),
    ];
    let program = script("printf 'Name: '; read name; echo \"Name: $name!\"");
    for output in [IGNORED, "compare = 'lenient'"] {
        assert_judged(&exercise(output, &cases), &[("a", &program, "accepted")]);
    }
}

#[test]
fn a_checker_is_given_the_output_without_its_prompts() {
    let folder = exercise(
        &format!("{IGNORED}\nchecker = 'check.sh'"),
        &[("9\n", "3\n")],
    );
    folder.write(
        "exercise/check.sh",
        script("case $(cat) in 3|-3) exit 42;; esac; exit 43"),
    );
    let program = |root: &str| script(&format!("printf 'Square: '; read n; echo {root}"));
    assert_judged(
        &folder,
        &[
            ("a", &program("-3"), "accepted"),
            ("b", &program("4"), "wrong-answer"),
        ],
    );
}

#[test]
fn the_prompts_of_the_solution_are_not_required() {
    let doubling = |prompt: &str, factor: u32| {
        script(&format!(
            "printf '{prompt}'; read n; echo $(({factor} * n))"
        ))
    };
    for output in [IGNORED, "compare = 'lenient'"] {
        let folder =
            super::search::with_numbers(&[("n", "1..=9")], "solution.sh", &doubling("Number: ", 2));
        let manifest = folder.read("exercise/spec.toml");
        folder.write(
            "exercise/spec.toml",
            format!("{manifest}[output]\n{output}\n"),
        );
        assert_judged(
            &folder,
            &[
                ("a", &doubling("Number: ", 2), "accepted"),
                ("b", &doubling("", 2), "accepted"),
                ("c", &doubling("Value? ", 2), "accepted"),
                ("d", &doubling("Number: ", 3), "wrong-answer"),
            ],
        );
    }
}

#[test]
fn lenient_is_not_advised_where_case_or_layout_is_the_exercise() {
    let advice = |cases: &[(&str, &str)], program: &str| {
        let folder = exercise("", cases);
        let reports = reports(
            &folder
                .write("a", script(program))
                .run("judge exercise a --format json"),
        );
        ["passes_without_prompts", "passes_leniently"].map(|field| reports[0][field] == true)
    };
    let shouts = [("ab\n", "AB\n"), ("cde\n", "CDE\n")];
    assert_eq!(advice(&shouts, "cat"), [false, false]);
    assert_eq!(
        advice(&shouts, "printf 'Word: '; tr a-z A-Z"),
        [true, false]
    );
    assert_eq!(advice(&[("1\n", " *\n")], "echo '*'"), [false, false]);
    assert_eq!(advice(&[("a  b\n", "a b\n")], "cat"), [false, false]);
    let doubles = [("1\n", "2\n"), ("2\n", "4\n")];
    assert_eq!(
        advice(&doubles, "read n; echo Twice: $((2 * n))"),
        [false, true]
    );
}

#[test]
fn a_copy_of_the_solution_passes_without_the_last_line_end() {
    // The second takes the last character for the line end, and the third needs the line end.
    for solution in ["cat", "head -c -1; echo", "set -e; read n; echo $n"] {
        let folder =
            super::search::with_numbers(&[("n", "10..=12")], "solution.sh", &script(solution));
        let manifest = folder.read("exercise/spec.toml");
        folder.write(
            "exercise/spec.toml",
            format!("final_newline = 'optional'\n{manifest}"),
        );
        assert_judged(&folder, &[("copy", &script(solution), "accepted")]);
    }
}
