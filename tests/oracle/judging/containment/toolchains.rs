//! Every shipped language, with its real toolchain, confined, to each verdict.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{env, fs};

use engine::spec::languages::Languages;

use super::{BOTH, System, confining, judging};
use crate::judging::{assert_verdicts, reports};
use crate::support::repository;

const VERDICTS: [&str; 6] = [
    "accepted",
    "compile-error",
    "memory-limit",
    "runtime-error",
    "time-limit",
    "wrong-answer",
];

/// A file of `tests/fixtures/languages.txt`.
struct Sample {
    key: String,
    verdict: String,
    file: String,
    text: String,
}

fn samples() -> Vec<Sample> {
    let all = fs::read_to_string(repository("tests/fixtures/languages.txt")).unwrap();
    let sample = |section: &str| {
        let (heading, text) = section.split_once('\n').unwrap();
        let words = Vec::from_iter(heading.splitn(3, ' ').map(str::to_owned));
        let [key, verdict, file] = words.try_into().unwrap();
        let text = format!("{text}\n");
        Sample {
            key,
            verdict,
            file,
            text,
        }
    };
    all.split("\n== ").skip(1).map(sample).collect()
}

/// Judges the samples that are `wanted` as one class, unless one of the `tools` is missing.
fn check(tools: &[&str], systems: &[System], wanted: impl Fn(&Sample) -> bool) {
    let Some(folder) = confining(tools, "") else {
        return;
    };
    // With no solution nothing is shrunk.
    let manifest = "limits = { seconds = 0.7, memory_mib = 64 }\nrules.n.range = '0..=99'";
    folder.write("double/spec.toml", manifest);
    let mut verdicts = BTreeMap::new();
    for sample in samples().into_iter().filter(wanted) {
        folder.write(&format!("class/{}", sample.file), sample.text);
        let student = sample.file.split('/').next().unwrap();
        verdicts.insert(format!("class/{student}"), sample.verdict);
    }
    // Mono is taken only where there is no `dotnet`.
    let mut path = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap()));
    let has = |folder: &Path, tool| folder.join(tool).exists();
    path.retain(|folder| !tools.contains(&"mcs") || has(folder, "mcs") || !has(folder, "dotnet"));

    for &system in systems {
        let mut command = judging(&folder, "class");
        command.env("PATH", env::join_paths(&path).unwrap());
        let reports = reports(&system.run(command));
        assert_eq!(reports.len(), verdicts.len());
        for report in reports {
            let verdict = &verdicts[report["program"].as_str().unwrap()];
            assert_eq!(report["verdict"], **verdict, "{system:?}: {report:#}");
        }
    }
}

#[test]
fn every_language_with_commands_has_a_sample_of_each_verdict() {
    let samples = samples();
    for language in Languages::shipped().iter() {
        let own = samples.iter().filter(|sample| sample.key == language.key);
        let verdicts = BTreeSet::from_iter(own.map(|sample| &*sample.verdict));
        assert_eq!(verdicts, VERDICTS.into(), "{}", language.key);
    }
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn every_language_reaches_each_verdict() {
    for language in Languages::shipped().iter() {
        let commands = language.commands.last().unwrap();
        let words = [&commands.compile[0], &commands.run[0]]
            .into_iter()
            .chain(&language.tools);
        let tools = Vec::from_iter(words.map(|word| &**word).filter(|word| !word.contains('{')));
        check(&tools, &BOTH, |sample| sample.key == language.key);
    }
    check(&["dotnet"], &BOTH, |sample| {
        ["csharp", "dotnet"].contains(&&*sample.key)
    });
}

#[test]
fn what_beginners_write_for_online_judges_is_accepted() {
    let files = [
        "scanf.c",
        "up-to-14.cpp",
        "uri.cs",
        "beecrowd.js",
        "readline.js",
    ];
    let tools = ["gcc", "g++", "mcs", "mono", "node"];
    check(&tools, &[System::AsItIs], |sample| {
        files.contains(&&*sample.file)
    });
}

#[test]
#[ignore = "needs G-Portugol; .ci/run runs it"]
fn the_recipe_for_portugol_works() {
    let page = fs::read_to_string(repository("docs/languages.md")).unwrap();
    let (_, section) = page.split_once("## Portugol").unwrap();
    let block = |start: &str| {
        section
            .split(start)
            .nth(1)
            .unwrap()
            .split("```")
            .next()
            .unwrap()
    };
    let Some(folder) = confining(&["gpt", "gcc"], block("```toml")) else {
        return;
    };
    let right = block("```text\n");
    folder
        .write("class/ana.gpt", right)
        .write("class/bia.gpt", right.replace("2 * n", "n"))
        .write("class/caio.gpt", right.replace("n : inteiro;", ""));
    for system in BOTH {
        let verdicts = ["accepted", "wrong-answer", "compile-error"];
        assert_verdicts(&system.judged(&folder, "class"), &verdicts);
    }
}
