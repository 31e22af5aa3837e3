//! Inputs that promise what no key can say: `discard` and `generator`.

use super::{script, session};
use crate::support::{Folder, entries, lock};

/// Halves a number that is promised to be a multiple of `step`.
fn with_multiples(step: u32, keys: &str) -> Folder {
    let folder = Folder::new();
    let manifest = format!("solution = \"solution.sh\"\n{keys}\n[rules]\nn.range = \"1..=10^9\"\n");
    folder
        .write("half/input.pest", "file = { n ~ \"\\n\" }\nn = { int }\n")
        .write("half/spec.toml", manifest)
        .write(
            "half/solution.sh",
            script(&format!(
                "read n; [ $((n % {step})) = 0 ] || exit 43; echo $((n / 2))"
            )),
        )
        .write(
            "half/gen.sh",
            script(&format!("echo $((($1 % 500 + 1) * {step}))")),
        )
        .write(
            "right.sh",
            script(&format!("read n; echo $((n / {step} * {step} / 2))")),
        )
        .write("wrong.sh", script("read n; echo $((n < 15 ? n / 2 : 0))"));
    folder
}

fn generated(folder: &Folder) -> Vec<u32> {
    folder
        .run("generate half --seed 1 --count 8 --out t")
        .success();
    let inputs = entries(&folder.path("t"))
        .into_iter()
        .filter(|path| path.extension().unwrap() == "in");
    inputs
        .map(|path| {
            std::fs::read_to_string(path)
                .unwrap()
                .trim()
                .parse()
                .unwrap()
        })
        .collect()
}

#[test]
fn a_discarded_input_is_no_test_and_no_counterexample() {
    let folder = with_multiples(4, "discard = 43\n[limits]\nignore_exit_code = true");
    assert!(generated(&folder).iter().all(|n| n % 4 == 0));
    folder.write("3.in", "3\n");
    let commands = [
        "solve half 3.in",
        "judge half right.sh --tests 20 --effort 0.05",
        "judge half wrong.sh --tests 20 --effort 0.05",
    ];
    lock("discard", &session(&folder, &commands));
}

#[test]
fn a_crash_on_a_generated_input_offers_discard() {
    let folder = with_multiples(4, "");
    for command in [
        "suite half --tests 10 --effort 0.02",
        "generate half --seed 1 --count 9 --out t",
    ] {
        let run = folder.run(command);
        assert!(
            run.code != 0 && run.stderr.contains("`discard = 43`"),
            "{run:?}"
        );
    }
}

#[test]
fn a_generator_supplies_what_luck_does_not() {
    let judge = "judge half right.sh --tests 20 --effort 0.05";
    let hopeless = with_multiples(999_983, "discard = 43").run(judge);
    assert!(
        hopeless.code == 2 && hopeless.stderr.contains("`generator = "),
        "{hopeless:?}"
    );

    let folder = with_multiples(999_983, "discard = 43\ngenerator = \"gen.sh\"");
    assert!(generated(&folder).iter().all(|n| n % 999_983 == 0));
    assert!(folder.run(judge).success().contains("20"));
}

#[test]
fn inputs_of_an_only_generator_are_never_edited() {
    let folder = with_multiples(1000, "generator = \"gen.sh\"\nonly_generator = true");
    // This solution cannot tell a legal input.
    folder.write("half/solution.sh", script("read n; echo $((n / 2))"));
    folder
        .run("judge half right.sh --tests 20 --effort 0.05")
        .success();
    let run = folder.run("judge half wrong.sh --tests 20 --effort 0.05");
    assert!(run.code == 1 && run.stdout.contains("000\n"), "{run:?}");
}

#[test]
fn a_broken_generator_is_named_with_its_arguments() {
    let mut transcripts = String::new();
    for body in ["echo 0", "echo oops >&2; exit 3"] {
        let folder = with_multiples(4, "generator = \"gen.sh\"");
        folder.write("half/gen.sh", script(body));
        transcripts += &session(&folder, &["generate half --seed 1", "judge half right.sh"]);
    }
    lock("broken-generator", &transcripts);
}
