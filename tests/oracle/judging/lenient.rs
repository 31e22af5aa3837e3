//! `compare = "lenient"`, from both sides: a program's own text never fails it, and a wrong value
//! never passes.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use super::search::with_numbers;
use super::{assert_verdicts, judged, reports, script, session, with_double};
use crate::support::{Folder, cases, has_tool, lock};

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

const PROMPTS: [&str; 9] = [
    "",
    "Digite um número: ",
    "Digite 2 notas (de 0 a 10): ",
    "Entre com a nota 1\\nEntre com a nota 2\\n",
    "*** Programa 3 - versão 1.0 ***\\n\\n",
    "1 - Calcular\\n2 - Sair\\nOpção? ",
    "Você será APROVADO ou fará RECUPERAÇÃO?\\n",
    "Não use valores negativos.\\n> ",
    "Você digitou $a e $b.\\n",
];
const VERDICT_LABELS: [&str; 4] = ["", "Situação: ", "O aluno está ", "Resultado = "];
const LABELS: [&str; 6] = [
    " ",
    "\\n",
    "\\t  ",
    "\\nValor: ",
    ", com valor igual a ",
    " | total = ",
];
const ENDINGS: [&str; 5] = [
    "",
    "\\n",
    "\\r\\n\\r\\n",
    ".\\nFim do programa!\\n",
    " pontos\\nPressione 0 para sair",
];
const SPELLINGS: [&str; 5] = ["$h.$f", "$h,$f", "$h.${f}0", "$h,${f}00000", "$h.${f}e+00"];
/// What a program may do to its whole output.
const FILTERS: [&str; 4] = [
    "cat",
    "tr 'A-Z' 'a-z'",
    "sed 's/Ç/C/g; s/Ã/A/g; s/ã/a/g; s/ç/c/g'",
    "iconv -f UTF-8 -t ISO-8859-1",
];

/// How a program dresses its three values.
#[derive(Clone, Debug)]
struct Dress {
    prompt: &'static str,
    labels: [&'static str; 3],
    spelling: &'static str,
    ending: &'static str,
    filter: &'static str,
}

fn dress() -> impl Strategy<Value = Dress> {
    let labels = (
        select(&VERDICT_LABELS[..]),
        select(&LABELS[..]),
        select(&LABELS[..]),
    );
    let parts = (
        select(&PROMPTS[..]),
        labels,
        select(&SPELLINGS[..]),
        select(&ENDINGS[..]),
        select(&FILTERS[..]),
    );
    parts.prop_map(|(prompt, labels, spelling, ending, filter)| Dress {
        prompt,
        labels: labels.into(),
        spelling,
        ending,
        filter,
    })
}

impl Dress {
    /// A program that prints these `values`, where `HALF` is the half in this dress's spelling.
    fn program(&self, values: [&str; 3]) -> String {
        let shown: String = self
            .labels
            .iter()
            .zip(values)
            .map(|(label, value)| format!("{label}{value}"))
            .collect();
        let text = format!(
            "{}{}{}",
            self.prompt,
            shown.replace("HALF", self.spelling),
            self.ending
        );
        script(&format!(
            "{VALUES}\nprintf '%b' \"{text}\" | {}",
            self.filter
        ))
    }
}

fn passed(folder: &Folder, program: String) -> u64 {
    let run = folder
        .write("a", program)
        .run("judge exercise a --format json");
    reports(&run)[0]["passed"].as_u64().unwrap()
}

#[test]
fn no_decoration_fails_a_right_program() {
    let folder = exercise("compare = \"lenient\"");
    let outcome = TestRunner::new(cases(12)).run(&dress(), |dress| {
        prop_assert_eq!(passed(&folder, dress.program(["$v", "$d", "HALF"])), 36);
        Ok(())
    });
    outcome.unwrap();
}

/// Each is wrong on every input.
const WRONG_VALUES: [[&str; 3]; 12] = [
    ["$v", "$((d + 1))", "HALF"],
    ["$v", "$((d == 0 ? 1 : -d))", "HALF"],
    ["$v", "$d", "$h.${f}1"],
    ["$v", "", "HALF"],
    ["", "$d", "HALF"],
    ["$v", "$d $((d + 100))", "HALF"],
    ["$v", "$d", "HALF 77"],
    ["$v", "$d ou 50", "HALF"],
    ["$v", "$d $d", "HALF"],
    ["NÃO $v", "$d", "HALF"],
    ["APROVADO RECUPERAÇÃO NÃO APROVADO", "$d", "HALF"],
    ["$v", "$(seq -s ' ' -5 6)", "HALF"],
];

#[test]
fn no_decoration_passes_a_wrong_value() {
    let folder = exercise("compare = \"lenient\"");
    for (seed, values) in WRONG_VALUES.into_iter().enumerate() {
        let mut config = cases(2);
        if std::env::var_os("PROPTEST_RNG_SEED").is_none() {
            config.rng_seed = proptest::test_runner::RngSeed::Fixed(seed as u64);
        }
        let outcome = TestRunner::new(config).run(&dress(), |dress| {
            prop_assert!(passed(&folder, dress.program(values)) < 36, "{values:?}");
            Ok(())
        });
        outcome.unwrap();
    }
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
    assert!(score("Maior: $((a + b - m)) Menor: $m") < 25);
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
        .write("class/bia.sh", program("Digite 2 notas: $v $d $h"));
    lock(
        "judge-lenient-hint",
        &session(&folder, &["judge exercise class --format csv"]),
    );
}
