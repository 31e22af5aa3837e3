//! `lenient` from both sides: a program's own text never fails it, and a wrong value never passes.
//!
//! The input is `a b`. Its answer is a verdict, a difference and a half, as in `NÃO APROVADO -3 2.5`.

use proptest::prelude::*;
use proptest::sample::select;
use support::testing::seeded_cases;

use super::{Marking, learnt};

const PROMPTS: [&str; 9] = [
    "",
    "Digite um número: ",
    "Digite 2 notas (de 0 a 10): ",
    "Entre com a nota 1\nEntre com a nota 2\n",
    "*** Programa 3 - versão 1.0 ***\n\n",
    "1 - Calcular\n2 - Sair\nOpção? ",
    "Você será APROVADO ou fará RECUPERAÇÃO?\n",
    "Não use valores negativos.\n> ",
    "Você digitou {a} e {b}.\n",
];
const VERDICT_LABELS: [&str; 4] = ["", "Situação: ", "O aluno está ", "Resultado = "];
const LABELS: [&str; 6] = [
    " ",
    "\n",
    "\t  ",
    "\nValor: ",
    ", com valor igual a ",
    " | total = ",
];
const ENDINGS: [&str; 5] = [
    "",
    "\n",
    "\r\n\r\n",
    ".\nFim do programa!\n",
    " pontos\nPressione 0 para sair",
];
const SPELLINGS: [&str; 5] = [
    "{h}.{f}",
    "{h},{f}",
    "{h}.{f}0",
    "{h},{f}00000",
    "{h}.{f}e+00",
];

/// What a program may do to its whole output.
const FILTERS: [fn(String) -> Vec<u8>; 4] = [
    String::into_bytes,
    |text| text.to_ascii_lowercase().into_bytes(),
    |text| {
        let plain = text.replace('Ç', "C").replace('Ã', "A");
        plain.replace('ç', "c").replace('ã', "a").into_bytes()
    },
    // Latin-1 has the first 256 characters of Unicode.
    |text| text.chars().map(|character| character as u8).collect(),
];

const RIGHT_VALUES: [&str; 3] = ["{v}", "{d}", "HALF"];
/// Each is wrong on every input.
const WRONG_VALUES: [[&str; 3]; 12] = [
    ["{v}", "{d + 1}", "HALF"],
    ["{v}", "{-d}", "HALF"],
    ["{v}", "{d}", "{h}.{f}1"],
    ["{v}", "", "HALF"],
    ["", "{d}", "HALF"],
    ["{v}", "{d} {d + 100}", "HALF"],
    ["{v}", "{d}", "HALF 77"],
    ["{v}", "{d} ou 50", "HALF"],
    ["{v}", "{d} {d}", "HALF"],
    ["NÃO {v}", "{d}", "HALF"],
    ["APROVADO RECUPERAÇÃO NÃO APROVADO", "{d}", "HALF"],
    ["{v}", "-5 -4 -3 -2 -1 0 1 2 3 4 5 6", "HALF"],
];

/// What a program that prints the `template` prints for the input `a b`.
fn fill(template: &str, (a, b): (i32, i32)) -> String {
    let verdict = match a {
        7.. => "APROVADO",
        4.. => "RECUPERAÇÃO",
        _ => "NÃO APROVADO",
    };
    let difference = a - b;
    let numbers = [
        ("{a}", a),
        ("{b}", b),
        ("{d}", difference),
        ("{d + 1}", difference + 1),
        ("{d + 100}", difference + 100),
        ("{-d}", if difference == 0 { 1 } else { -difference }),
        ("{h}", (a + b) / 2),
        ("{f}", (a + b) % 2 * 5),
    ];
    let text = template.replace("{v}", verdict);
    numbers.iter().fold(text, |text, (name, value)| {
        text.replace(name, &value.to_string())
    })
}

/// How a program dresses its three values.
#[derive(Clone, Debug)]
struct Dress {
    prompt: &'static str,
    labels: [&'static str; 3],
    /// How it spells the half.
    spelling: &'static str,
    ending: &'static str,
    filter: usize,
}

prop_compose! {
    fn dress()(
        prompt in select(&PROMPTS[..]),
        first in select(&VERDICT_LABELS[..]),
        others in [select(&LABELS[..]), select(&LABELS[..])],
        spelling in select(&SPELLINGS[..]),
        ending in select(&ENDINGS[..]),
        filter in 0..FILTERS.len(),
    ) -> Dress {
        Dress { prompt, labels: [first, others[0], others[1]], spelling, ending, filter }
    }
}

impl Dress {
    /// How a program that prints these `values` in this dress is marked on 36 inputs.
    fn mark(&self, values: [&str; 3]) -> Marking {
        let labelled = self
            .labels
            .iter()
            .zip(values)
            .map(|(label, value)| [label, value]);
        let shown = String::from_iter(labelled.flatten()).replace("HALF", self.spelling);
        let template = [self.prompt, &shown, self.ending].concat();
        let inputs = (1..=9).flat_map(|a| (3..=6).map(move |b| (a, b)));
        let runs = Vec::from_iter(inputs.map(|input| {
            let [given, answer, output] =
                ["{a} {b}\n", "{v} {d} {h}.{f}\n", &template].map(|text| fill(text, input));
            [
                given.into_bytes(),
                answer.into_bytes(),
                FILTERS[self.filter](output),
            ]
        }));
        // It must also be right on runs that it has not learnt from.
        learnt(&runs, 3).0
    }
}

proptest! {
    #![proptest_config(seeded_cases(1000))]

    #[test]
    fn no_decoration_fails_a_right_program(dress in dress()) {
        prop_assert_eq!(dress.mark(RIGHT_VALUES), Marking::Right);
    }

    #[test]
    fn no_decoration_passes_a_wrong_value(dress in dress(), values in select(&WRONG_VALUES[..])) {
        prop_assert!(matches!(dress.mark(values), Marking::Wrong(_)));
    }
}
