//! Gradescope's autograder: a zip of the tests, and a script that needs no Gabarito.

use engine::spec::language::Language;
use serde_json::{Value, json};
use support::bundle::Bundle;
use support::error::Result;
use support::lang::Lang;

use super::export::Export;
use super::jury::{self, JuryLayout};
use super::scripts::{self, GRADESCOPE};

const SETUP: &str = "#!/usr/bin/env bash
set -e
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y python3 gcc g++ default-jdk-headless rustc
";
const RUN: &str = r#"#!/usr/bin/env bash
# Gradescope starts this in /autograder. To try it, start it in any folder with source/ and submission/.
root=/autograder
if [[ -d source && -d submission ]]; then root=.; fi
exec python3 "$root/source/grade.py" "$root"
"#;

pub(super) fn export(export: &mut Export<'_>) -> Result<()> {
    let mut files = Bundle::default();
    files.add_script("setup.sh", SETUP);
    files.add_script("run_autograder", RUN);
    files.add_script("grade.py", scripts::standalone(GRADESCOPE, export));
    export.add_statement_page("statement.html", "")?;
    for (index, test) in export.tests.iter().enumerate() {
        let number = export.number_of(index);
        files.add(format!("tests/{number}.in"), &test.input[..]);
        files.add(format!("tests/{number}.ans"), &test.answer[..]);
    }
    let manifest = export.spec.manifest();
    let points = export.points().to_string();
    let exercise = json!({
        "samples": export.tests.iter().filter(|test| test.is_sample).count(),
        "points": points,
        "groups": groups(export),
        "total_weight": export.scheme.as_ref().map(|scheme| scheme.total_weight.to_string()),
        "is_c_in_utf8": export.tests.iter().all(|test| str::from_utf8(&test.answer).is_ok()),
        "memory": manifest.limits.memory,
        "output": manifest.limits.output,
        "ignore_exit_code": manifest.ignores_exit_code,
        "checker_arguments": add_checker(export, &mut files)?,
        "languages": Language::ALL.map(|language| commands(export, language)),
        "words": words(export.lang),
    });
    files.add("exercise.json", format!("{exercise:#}\n"));
    export.note(format!(
        "In Gradescope, set the autograder's points to {points}."
    ));
    export.note("The autograder takes sources in C, C++, Python, Java and Rust, loose or in a zip, and no executable or other script.");
    export.files.add_all("", files);
    Ok(())
}

fn groups(export: &Export<'_>) -> Vec<Value> {
    let mut groups = Vec::new();
    for group in export.scheme.iter().flat_map(|scheme| &scheme.groups) {
        let is_member = |&at: &usize| {
            group
                .tests
                .binary_search(&export.tests[at].position)
                .is_ok()
        };
        let tests: Vec<usize> = (0..export.tests.len()).filter(is_member).collect();
        groups.push(json!({
            "name": group.name.describe(export.lang),
            "weight": group.weight.to_string(),
            "tests": tests,
            "yields_to_constant": group.yields_to_constant,
        }));
    }
    groups
}

/// Gives the checker's arguments, if there is a checker.
fn add_checker(export: &mut Export<'_>, files: &mut Bundle) -> Result<Option<Vec<String>>> {
    let Some(checker) = jury::folder(export.spec, JuryLayout::Scripts)? else {
        return Ok(None);
    };
    files.add_all("checker", checker);
    Ok(Some(export.rules.arguments.clone()))
}

fn commands(export: &Export<'_>, language: Language) -> Value {
    let commands = export.spec.manifest().languages.commands(language);
    let limits = export.spec.limits_in(language);
    json!({
        "extensions": Vec::from_iter(language.extensions().iter().map(|extension| format!(".{extension}"))),
        "compile": commands.compile,
        "run": commands.run,
        "seconds": limits.cpu.as_secs_f64(),
        "memory": limits.memory,
    })
}

fn words(lang: Lang) -> Value {
    json!({
        "accepted": lang.accepted(),
        "wrong-answer": lang.wrong_answer(),
        "presentation-error": lang.presentation_error(),
        "time-limit": lang.time_limit(),
        "memory-limit": lang.memory_limit(),
        "output-limit": lang.output_limit(),
        "runtime-error": lang.runtime_error(),
        "compile-error": lang.compile_error(),
        "skipped": lang.not_run_after_limits(),
        "no_program": lang.no_program(),
        "input": lang.input(),
        "expected": lang.expected(),
        "actual": lang.actual(),
        "standard_error": lang.standard_error(),
        "smallest": lang.smallest_input(),
        "sample": lang.sample(""),
        "hidden": lang.hidden_tests(),
    })
}
