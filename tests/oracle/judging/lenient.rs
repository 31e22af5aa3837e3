//! `compare = "lenient"` through the command. Its properties are tested beside its code.

use super::search::with_numbers;
use super::{assert_verdicts, judged, reports, script, session, with_double};
use crate::support::{Folder, has_tool, lock};

/// The answer to `a b` is a verdict, a difference and a half, as in `NÃO APROVADO -3 2.5`.
const VALUES: &str = r#"read a b; d=$((a - b)); h=$(((a + b) / 2)); f=$(((a + b) % 2 * 5))
if [ $a -ge 7 ]; then v='APROVADO'; elif [ $a -ge 4 ]; then v='RECUPERAÇÃO'; else v='NÃO APROVADO'; fi"#;

fn exercise(output: &str) -> Folder {
    let solution = script(&format!("{VALUES}\necho \"$v $d $h.$f\""));
    let folder = with_numbers(&[("a", "1..=9"), ("b", "3..=6")], "solution.sh", &solution);
    let manifest = folder.read("exercise/spec.toml");
    folder.write(
        "exercise/spec.toml",
        format!("{manifest}[output]\n{output}\n"),
    );
    folder
}

fn passed(folder: &Folder, program: String) -> u64 {
    let run = folder
        .write("a", program)
        .run("judge exercise a --format json");
    reports(&run)[0]["passed"].as_u64().unwrap()
}

#[test]
fn a_program_is_judged_by_its_values_in_any_encoding() {
    let folder = exercise("compare = \"lenient\"");
    let program = |values: &str| {
        let text =
            format!("1 - Calcular\\n2 - Sair\\nOpção? Você digitou $a e $b.\\n{values} pontos");
        script(&format!(
            "{VALUES}\nprintf '%b' \"{text}\" | iconv -f UTF-8 -t ISO-8859-1"
        ))
    };
    assert_eq!(
        passed(&folder, program("Situação: $v $d | total = $h,${f}0")),
        36
    );
    assert_eq!(
        passed(
            &folder,
            program("Situação: $v $((d + 1)) | total = $h,${f}0")
        ),
        0
    );
}

#[test]
fn an_answer_that_is_also_in_the_input_is_told_from_an_echo() {
    const LARGER: &str = "read a b; m=$((a > b ? a : b))";
    let folder = with_numbers(
        &[("a", "1..=5"), ("b", "1..=5")],
        "solution.sh",
        &script(&format!("{LARGER}; echo $m")),
    );
    let manifest = folder.read("exercise/spec.toml");
    folder.write(
        "exercise/spec.toml",
        manifest + "[output]\ncompare = \"lenient\"",
    );
    let score = |text: &str| passed(&folder, script(&format!("{LARGER}; echo \"{text}\"")));
    assert_eq!(score("O maior entre $a e $b é $m"), 25);
    assert_eq!(score("$m é o maior de $a e $b"), 25);
    assert_eq!(score("[$a, $b]\n$m"), 25);
    assert_eq!(score("max($a, $b) = $m"), 25);
    assert!(score("O maior entre $a e $b é $((a + b - m))") < 25);
    let lying = script(&format!(
        "{LARGER}; echo \"Maior: $((a + b - m)) Menor: $m\""
    ));
    let run = folder
        .write("a", lying)
        .run("judge exercise a --format json");
    assert_verdicts(&reports(&run), &["needs-review"]);
    assert!(score("Maior: $a $b $m") < 25);
    assert_eq!(score("$a $b"), 0);
    assert_eq!(
        score("1 - um, 2 - dois, 3 - três, 4 - quatro, 5 - cinco"),
        0
    );
}

#[test]
fn an_answer_that_is_another_with_not_before_it_is_still_told_apart() {
    let program = |prime: &str, other: &str| {
        script(&format!(
            "read n; case $n in 2|3|5|7) echo \"{prime}\";; *) echo \"{other}\";; esac"
        ))
    };
    let folder = with_numbers(
        &[("n", "1..=9")],
        "solution.sh",
        &program("prime", "not prime"),
    );
    folder.write(
        "exercise/spec.toml",
        folder.read("exercise/spec.toml") + "[output]\ncompare = \"lenient\"",
    );

    for (prime, other, score) in [
        ("$n is prime", "$n is not prime", 9),
        (
            "Is it prime or not? Prime",
            "Is it prime or not? Not prime",
            9,
        ),
        ("prime", "not prime\nprime", 4),
        ("It is not at all prime", "It is not at all prime", 5),
        (
            "Is it prime? It is not prime",
            "Is it prime? It is not prime",
            5,
        ),
    ] {
        assert_eq!(passed(&folder, program(prime, other)), score, "{other}");
    }
}

#[test]
fn waiting_for_a_last_key_is_no_crash() {
    if has_tool("python3") {
        let folder = with_double("[output]\ncompare = \"lenient\"");
        folder
            .write("a.py", "print(2 * int(input()))\ninput('Press Enter')")
            .write("b.py", "input()\nprint(2 * int(input()))");
        assert_verdicts(
            &judged(&folder, "a.py b.py"),
            &["accepted", "runtime-error"],
        );
    }
}

#[test]
fn check_reads_one_output_by_its_look_alone() {
    let folder = exercise("compare = \"lenient\"");
    folder.write("input", "8 3\n");
    for (output, code) in [
        ("aprovado 5 5,50", 0),
        (
            "Digite 2 notas: Situação: Aprovado, diferença = 5, média = 5.5\n",
            0,
        ),
        ("1 - Somar\n2 - Sair\nAPROVADO\n5\n5.500000", 0),
        ("NAO APROVADO 5 5.5", 1),
        ("APROVADO -5 5.5", 1),
        ("APROVADO 5 5.5 6", 1),
        ("APROVADO 5", 1),
        ("APROVADO RECUPERACAO 5 5.5", 1),
        ("APROVADO ou RECUPERACAO? 5 5.5", 1),
    ] {
        assert_eq!(
            folder.pipe(output, "check exercise input").code,
            code,
            "{output}"
        );
    }
}

#[test]
fn a_strict_comparison_names_those_whom_the_key_would_pass() {
    let folder = exercise("");
    let program = |text: &str| script(&format!("{VALUES}\necho \"{text}\""));
    folder
        .write("class/ana.sh", program("Digite 2 notas: $v $d $h,$f"))
        .write("class/bia.sh", program("Digite 2 notas: $v $d $h"))
        .write(
            "class/caio.sh",
            script(&format!("printf 'Notas: '\n{VALUES}\necho $v $d $h.$f")),
        );
    lock(
        "judge-lenient-hint",
        &session(&folder, &["judge exercise class --format csv"]),
    );
}
