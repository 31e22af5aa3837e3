//! Gradescope's autograder: a zip of the tests, and a script that needs no Gabarito.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::material::{Export, Material, program_files};
use super::scripts::{self, GRADESCOPE};
use crate::run::{source_text, with_virtual_machine};
use crate::spec::Convention;
use crate::spec::language::Language;
use crate::support::bundle::Bundle;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, Result};
use crate::support::lang::Lang;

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

pub(super) fn export(material: &mut Material<'_>) -> Result<Export> {
    let mut files = Bundle::default();
    files.add_script("setup.sh", SETUP);
    files.add_script("run_autograder", RUN);
    files.add_script("grade.py", scripts::standalone(GRADESCOPE, &material.rules));
    files.add(
        "statement.html",
        material
            .statement
            .html_page(&material.title(), material.lang),
    );
    for (number, case) in material.numbered() {
        files.add(format!("tests/{number}.in"), &case.input[..]);
        files.add(format!("tests/{number}.ans"), &case.answer[..]);
    }
    let manifest = material.spec.manifest();
    let points = material.points().to_string();
    let exercise = json!({
        "samples": material.cases.iter().filter(|case| case.is_sample).count(),
        "points": points,
        "groups": groups(material),
        "memory": manifest.limits.memory,
        "output": manifest.limits.output,
        "ignore_exit_code": manifest.ignores_exit_code,
        "checker": add_checker(material, &mut files)?,
        "languages": Language::ALL.map(|language| commands(material, language)),
        "words": words(material.lang),
    });
    files.add("exercise.json", format!("{exercise:#}\n"));
    material.notes.push(format!(
        "In Gradescope, set the autograder's points to {points}."
    ));
    Ok(files.into())
}

fn groups(material: &Material<'_>) -> Vec<Value> {
    let mut groups = Vec::new();
    for group in material.scheme.iter().flat_map(|scheme| &scheme.groups) {
        let is_member = |&at: &usize| group.tests.contains(&material.cases[at].position);
        let tests: Vec<usize> = (0..material.cases.len()).filter(is_member).collect();
        // One whose tests were all left out would be won by any program.
        if !tests.is_empty() {
            groups.push(json!({
                "name": group.name.describe(material.lang),
                "weight": group.weight.to_string(),
                "tests": tests,
                "yields_to_constant": group.yields_to_constant,
            }));
        }
    }
    groups
}

fn add_checker(material: &Material<'_>, files: &mut Bundle) -> Result<Value> {
    let Some(checker) = &material.rules.checker else {
        return Ok(Value::Null);
    };
    let sources = program_files(&checker.path)?;
    let is_imported = |name: &Path| {
        let module = name.file_stem().unwrap_or_default().to_string_lossy();
        let imports = |line: &str| {
            line.contains("import") && line.split([' ', ',', '.']).any(|word| word == module)
        };
        sources
            .iter()
            .any(|(_, original)| source_text(original).lines().any(imports))
    };
    let names = sources
        .iter()
        .map(|(name, _)| name)
        .filter(|name| Language::of(name).is_some());
    // A file comes before its neighbours already.
    let rank = |name: &&PathBuf| {
        checker
            .path
            .is_dir()
            .then(|| (!name.to_string_lossy().contains("main"), is_imported(name)))
    };
    let Some(main) = names.min_by_key(rank) else {
        let message = format!(
            "for Gradescope, {} must be in C, C++, Python, Java or Rust",
            checker.title
        );
        return Err(Error::usage(Diagnostic::error(message)));
    };
    for (name, original) in &sources {
        files.add_copy(Path::new("checker").join(name), original)?;
    }
    Ok(json!({
        "main": main.to_string_lossy(),
        "is_icpc": material.rules.convention == Convention::Icpc,
        "arguments": material.rules.arguments,
    }))
}

fn commands(material: &Material<'_>, language: Language) -> Value {
    let manifest = material.spec.manifest();
    let commands = manifest.languages.commands(language);
    let mut limits = manifest.limits;
    limits.cpu = limits.cpu.mul_f64(commands.time_factor);
    if language == Language::Java {
        limits = with_virtual_machine(limits);
    }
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
