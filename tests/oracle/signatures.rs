//! The inputs of a `[function]` or a `[class]`, and what is said of one that is broken.

use std::process::{Command, Stdio};

use gabarito::{Size, Spec};

use crate::support::{Folder, Run, has_tool, lock};

/// Each has the parameters, their `[rules]`, and a condition in Python that says the same.
#[rustfmt::skip]
const BOUNDS: [[&str; 3]; 17] = [
    ["n: int, s: str, xs: list[float]", "", "-1000 <= n <= 1000 and len(s) <= 20 and len(xs) <= 20"],
    ["n: int", "n.range = '5000..'", "5000 <= n <= 7000"],
    ["n: int, sign: str", "n.one_of = [1, 5, 10]\nsign.one_of = ['<', '<=', '']", "n in (1, 5, 10) and sign in ('<', '<=', '')"],
    ["low: int, high: int", "low.range = '0..high'\nhigh.range = '1..=9'", "0 <= low < high <= 9"],
    ["i: int, xs: list[int]", "i.range = '0..len(xs)'\nxs.count = '1..=4'", "0 <= i < len(xs) <= 4"],
    ["xs: list[int], ys: list[int]", "xs.order = 'increasing'\nys.count = 'len(xs)'", "xs == sorted(set(xs)) and len(ys) == len(xs)"],
    ["xs: list[int], x: int", "xs.count = '1..=9'\nx.among = 'xs'", "x in xs"],
    ["xs: list[int]", "xs = { range = '0..=9', assert = 'sum(xs) % 2 == 1' }", "sum(xs) % 2 == 1 and max(xs) <= 9"],
    ["a: int, b: int", "f.assert = 'a != 0 and (b < 0 or b > a)'", "a != 0 and (b < 0 or b > a)"],
    ["grid: list[list[int]], j: int", "grid = { rectangular = true, range = '0..=1' }\nj.range = '0..len(grid[0])'", "all(len(row) == len(grid[0]) > j and set(row) <= {0, 1} for row in grid)"],
    ["rows: list[str]", "rows = { rectangular = true, chars = '.#', count = '2..=3' }", "len(rows) in (2, 3) and len(set(map(len, rows))) == 1 and set(''.join(rows)) <= set('.#')"],
    ["spans: list[tuple[int, int]]", "spans_1.range = '0..=9'\nspans_2.range = 'spans_1..=9'", "all(0 <= start <= end <= 9 for start, end in spans)"],
    ["prices: dict[str, float]", "prices_key = { chars = 'a-c', length = '1' }\nprices_value.range = '0..=1'", "set(prices) <= set('abc') and all(0 <= price <= 1 for price in prices.values())"],
    ["seq: list[int] | tuple[int, ...]", "seq = { count = '1..=2', order = 'increasing' }", "type(seq) in (list, tuple) and len(seq) in (1, 2) and list(seq) == sorted(set(seq))"],
    ["a: str, b: Literal[\"\"]", "a.chars = 'Z-a'", "all('Z' <= own <= 'a' for own in a) and b == ''"],
    ["paths: dict[tuple[int, ...], int]", "paths_key.range = '0..=1'", "all(set(path) <= {0, 1} for path in paths)"],
    ["time: str, text: str", "time.pattern = 'ASCII_DIGIT{2} ~ \":\" ~ ASCII_DIGIT'\ntext.chars = \"\\\"\\\\é\\n\"", "time[2] == ':' and len(time) == 4 and set(text) <= set('\"\\\\é\\n')"],
];

#[test]
fn python_reads_every_input_and_finds_it_within_its_bounds() {
    if !has_tool("python3") {
        return;
    }
    let mut script = String::from("from typing import Literal\n");
    for [parameters, rules, condition] in BOUNDS {
        let keys = format!("function.signature = 'f({parameters})'\n[rules]\n{rules}");
        let spec = Spec::from_str("", &keys).unwrap();
        script += &format!("def f({parameters}):\n    assert {condition}, locals()\n");
        let sizes = [Size::Min, Size::Max].into_iter().chain([Size::Small; 40]);
        for (seed, size) in (0..).zip(sizes) {
            script += str::from_utf8(&spec.generate(seed, size).unwrap()).unwrap();
        }
    }
    let mut python = Command::new("python3");
    python.stdin(Stdio::piped()).stderr(Stdio::piped());
    Run::of(python, script.as_bytes()).success();
}

#[test]
fn a_call_outside_the_bounds_is_refused() {
    let keys = "[class]\nnew = 'Stack(room: int)'\nmethods = ['push(x: int)', 'pop() -> int']
        [rules]\nx.range = '0..=room'\npop.assert = 'count(pop, file) <= count(push, file)'";
    let spec = Spec::from_str("", keys).unwrap();
    let is_valid = |input: &str| spec.validate(input.as_bytes()).unwrap().is_valid();
    assert!(is_valid("Stack(2)\npush(2)\npop()\n"));
    for input in [
        "Stack(2)\npush(3)\n",
        "Stack(11)\npush(0)\n",
        "Stack(2)\npush(2)\npop()\npop()\n",
        "push(0)\n",
    ] {
        assert!(!is_valid(input), "{input}");
    }
}

#[test]
fn a_broken_signature_is_shown_at_its_place() {
    let signatures = [
        "f(x: int",
        "f(x, y: int)",
        "f(x: int, x: str)",
        "f(x: integer)",
        "f(xs: list)",
        "f(xs: dict[int])",
        "f(xs: set[list[int]])",
        "f(x: int | str)",
        "f(x: None)",
        "f(x: Literal[])",
        "f(x: int) int",
        "int f(int x)",
    ];
    let with_list = "[function]\nsignature = 'f(xs: list[int], s: str)'";
    let others = [
        "[function]".to_owned(),
        "[class]\nnew = 'Stack()'".to_owned(),
        "[class]\nnew = 'Stack()'\nmethods = ['pop()']\nlanguages = ['c']".to_owned(),
        "[class]\nnew = 'Bag()'\nmethods = ['__len__() -> int']\nlanguages = ['java']".to_owned(),
        "[function]\nsignature = 'f(m: dict[str, int])'\nlanguages = ['python', 'c']".to_owned(),
        format!("grammar = 'input.pest'\n{with_list}"),
        format!("{with_list}\nmay_change = ['sx']"),
        format!("{with_list}\n[rules]\nx.range = '0..=9'"),
        format!("{with_list}\n[rules]\nxs.length = '0..=9'"),
        format!("{with_list}\n[rules]\ns.count = '0..=9'"),
        format!("{with_list}\n[rules]\nxs.range = '9..=0'"),
        format!("{with_list}\n[rules]\ns.length = '0..=len(ys)'"),
    ];
    let manifests = signatures.map(|own| format!("[function]\nsignature = \"{own}\""));
    let refusal = |manifest: &String| {
        let run = Folder::new()
            .write("s/spec.toml", manifest)
            .run("generate s");
        assert_eq!((run.code, &*run.stdout), (2, ""), "{manifest}");
        run.stderr + "\n"
    };
    let refusals = manifests.iter().chain(&others).map(refusal);
    lock("broken-signatures", &String::from_iter(refusals));
}
