//! Writing a package. The legacy one is laid out for DOMjudge.

use std::path::Path;

use engine::spec::{CompareMode, DEFAULT_GRAMMAR, IcpcFlags, MANIFEST};
use serde_json::json;
use siphasher::sip::SipHasher13;
use support::bundle::Bundle;
use support::config::{Document, Entry};
use support::error::{Error, Result};
use support::text::{folded, quote};

use super::{FILE, INI, PackageVersion, submissions};
use crate::export::{Export, ExportedTest};
use crate::jury::{self, NOTHING_TO_BUILD};
use crate::scripts::{self, ICPC_CHECKER, checksum};
use crate::statement::StatementText;
use crate::{case_folder, is_integer, refusal};

const VALIDATOR: &str = r#"#!/bin/sh
here=$(dirname "$0")
if [ -f "$here/input.pest" ] && command -v gabarito > /dev/null; then
    exec gabarito validate "$here" --icpc
fi
sum=$(python3 -I -S -c 'import sys, zlib; data = sys.stdin.buffer.read(); print(zlib.crc32(data), len(data))') || exit 1
grep -qxF "$sum" "$here/validated.txt" && exit 42
echo 'This is none of the inputs that were exported. To validate others, install gabarito.' >&2
exit 43
"#;
/// These keys only guide the generator, and may name files.
const HINTS: [&str; 2] = ["words", "interesting"];

/// Writes a package, whose folder or zip has this `short_name`.
pub(crate) fn export(
    export: &mut Export<'_>,
    version: PackageVersion,
    short_name: &str,
) -> Result<()> {
    if !short_name.is_ascii() || folded(short_name) != short_name {
        export.warn(format!(
            "a package's name may have only `a` to `z` and digits, and judges may refuse {}",
            quote(short_name)
        ));
    }
    add_statement(export, version)?;
    add_cases(export)?;
    add_other_files(export, version)?;
    submissions::export(export, version)?;
    let validator = input_validator(export)?;
    export.files.add_all("input_validators/gabarito", validator);
    let keys = match version {
        PackageVersion::Legacy => add_legacy_judging(export)?,
        PackageVersion::Current => add_current_judging(export)?,
    };
    let limits = export.spec.manifest().limits;
    let (memory, output) = (limits.memory >> 20, limits.output >> 20);
    let problem = format!("{keys}  memory: {memory}\n  output: {output}\n");
    export.files.add(FILE, problem);
    Ok(())
}

/// Adds the checker and the time limit of a legacy package. Gives its problem.yaml up to `limits`.
fn add_legacy_judging(export: &mut Export<'_>) -> Result<String> {
    let (checker, arguments) = checker(export)?;
    // JSON's strings and lists are YAML's too.
    let mut keys = format!("name: {}\n", json!(export.statement.title));
    if let Some(checker) = checker {
        export.files.add_all("output_validators/checker", checker);
        keys += match export.spec.interactor {
            Some(_) => "validation: custom interactive\n",
            None => "validation: custom\n",
        };
    }
    let is_split = |word: &&String| word.split_whitespace().count() != 1;
    if let Some(word) = arguments.iter().find(is_split).map(quote) {
        return Err(refusal(format!(
            "a legacy package cannot give its checker {word} as one argument"
        )));
    }
    if !arguments.is_empty() {
        keys += &format!("validator_flags: {}\n", json!(arguments.join(" ")));
    }
    let seconds = export.longest_seconds();
    export.files.add(INI, format!("timelimit = {seconds}\n"));
    Ok(keys + "limits:\n")
}

/// Adds the checker of a package of 2025-09. Gives its problem.yaml up to the limits on time.
fn add_current_judging(export: &mut Export<'_>) -> Result<String> {
    let (checker, arguments) = checker(export)?;
    export
        .files
        .add_all("output_validator", checker.unwrap_or_default());
    for group in ["data/sample", "data/secret"] {
        if !arguments.is_empty() && export.files.has(group) {
            let keys = format!("output_validator_args: {}\n", json!(arguments));
            export.files.add(format!("{group}/test_group.yaml"), keys);
        }
    }
    let spec = export.spec;
    let kind = match spec.interactor {
        Some(_) => "interactive",
        None => "pass-fail",
    };
    let (language, title) = (export.lang.code(), json!(export.statement.title));
    let uuid = uuid(spec.name(), spec.title().unwrap_or(spec.name()));
    let seconds = export.longest_seconds();
    let mut keys = format!(
        "problem_format_version: 2025-09
type: {kind}
name:
  {language}: {title}
uuid: {uuid}
limits:
  time_limit: {seconds:?}
"
    );
    if seconds.fract() > 0.0 {
        keys += &format!("  time_resolution: {seconds}\n");
    }
    Ok(keys)
}

/// The problem's `uuid`, which is the same at each export so that a judge takes a new package for
/// the same problem.
///
/// Each half is SipHash-1-3, with a key of zeros, of the half's number in four bytes from the lowest,
/// the name, 0xFF, the title and 0xFF. Two digits are then set to mark a UUID of version 4.
fn uuid(name: &str, title: &str) -> String {
    let title = title.replace(char::is_control, " ");
    let [high, low] = [0_u32, 1].map(|half| {
        let parts = [
            &half.to_le_bytes(),
            name.as_bytes(),
            b"\xFF",
            title.as_bytes(),
            b"\xFF",
        ];
        SipHasher13::new().hash(&parts.concat())
    });
    let digits = format!("{high:016x}{low:016x}");
    let [a, b, c, d, e] = [0..8, 8..12, 13..16, 17..20, 20..32].map(|part| &digits[part]);
    format!("{a}-{b}-4{c}-a{d}-{e}")
}

/// Gives the program that judges an output, and its arguments. There is no program where the
/// default checker accepts just what the spec does.
fn checker(export: &Export<'_>) -> Result<(Option<Bundle>, Vec<String>)> {
    let rules = &export.rules;
    if let Some(program) = jury::folder(export.spec)? {
        return Ok((Some(program), rules.arguments.clone()));
    }
    // The default checker's tolerance applies to integers too.
    let would_tolerate_more =
        rules.has_tolerance() && !rules.tolerates_integers && export.has_word(is_integer);
    if rules.comparison != CompareMode::Lines
        && !rules.ignores_final_newline
        && !rules.last_digit
        && !would_tolerate_more
        && export.tests.iter().all(ExportedTest::has_one_answer)
    {
        return Ok((None, IcpcFlags::words(rules)));
    }
    let mut program = Bundle::default();
    program.add_script("build", NOTHING_TO_BUILD);
    program.add_script("run", scripts::standalone(ICPC_CHECKER, export));
    Ok((Some(program), Vec::new()))
}

fn add_statement(export: &mut Export<'_>, version: PackageVersion) -> Result<()> {
    let folder = Path::new(match version {
        PackageVersion::Legacy => "problem_statement",
        PackageVersion::Current => "statement",
    });
    let language = export.lang.code();
    let name = |extension: &str| folder.join(format!("problem.{language}.{extension}"));
    if let StatementText::Pdf(path) = &export.statement.text {
        if version == PackageVersion::Legacy {
            export.files.add_copy("problem.pdf", path)?;
        }
        return export.files.add_copy(name("pdf"), path);
    }
    let latex = export.statement.latex()?;
    export.warn_of_lost_files(&latex, "LaTeX");
    export.files.add(name("tex"), latex.text);
    for (name, original) in latex.files {
        export.files.add_copy(folder.join(name), &original)?;
    }
    if version == PackageVersion::Legacy {
        export.add_statement_page("problem.html", "")?;
    }
    Ok(())
}

fn add_cases(export: &mut Export<'_>) -> Result<()> {
    let spec = export.spec;
    if export.tests.last().is_some_and(|test| test.is_sample) {
        export.warn("a package must have a secret test, so the last sample has become one");
    }
    for (index, test) in export.tests.iter().enumerate() {
        let number = export.number_of(index);
        let is_sample = test.is_sample && index + 1 < export.tests.len();
        let stem = format!("data/{}/{number}", case_folder(is_sample));
        export.files.add(format!("{stem}.in"), &test.input[..]);
        export.files.add(format!("{stem}.ans"), &test.answer[..]);
        if is_sample && spec.interactor.is_some() && spec.checker.is_none() && spec.solver.is_some()
        {
            let dialogue = spec.output_for_valid(&test.input)?;
            export.files.add(format!("{stem}.interaction"), dialogue);
        }
    }
    Ok(())
}

/// Copies the spec's folders that a package has too, and names the programs that it has no place for.
fn add_other_files(export: &mut Export<'_>, version: PackageVersion) -> Result<()> {
    let Some(home) = export.spec.folder() else {
        return Ok(());
    };
    let mut left_out = Vec::new();
    let folders = [
        ("attachments", "attachments"),
        ("data/invalid_input", "data/invalid_input"),
        ("data/invalid_inputs", "data/invalid_input"),
    ];
    for (own, theirs) in folders
        .into_iter()
        .filter(|(own, _)| home.join(own).is_dir())
    {
        if version == PackageVersion::Legacy && own.starts_with("data") {
            left_out.push(format!("`{own}/`"));
        } else {
            export.files.add_copy(theirs, &home.join(own))?;
        }
    }
    let manifest = export.spec.manifest();
    let programs = manifest.validator.iter().chain(&manifest.generator);
    left_out.extend(programs.map(|program| program.title.clone()));
    export.warn_of(
        "left out of the package, whose verdicts do not depend on them",
        &left_out,
    );
    Ok(())
}

/// The package's input validator. A judge need not have Gabarito: without it the validator accepts
/// just the inputs that were exported, which Gabarito has validated already.
fn input_validator(export: &Export<'_>) -> Result<Bundle> {
    let mut files = Bundle::default();
    files.add_script("build", NOTHING_TO_BUILD);
    files.add_script("run", VALIDATOR);
    let mut validated = String::new();
    for test in &export.tests {
        validated += &format!("{}\n", checksum(&test.input));
    }
    files.add("validated.txt", validated);

    let manifest = export.spec.manifest();
    // The keys alone would accept what a `validator` program refuses.
    if manifest.has_grammar && manifest.validator.is_none() {
        let format = &manifest.format;
        let document = Document::parse(&format.manifest).map_err(Error::spec)?;
        let root = document.any_root(u64::MAX).map_err(Error::spec)?;
        let rules = root.get("rules").and_then(|rules| rules.any_table().ok());
        let mut text = "[rules]\n".to_owned();
        for rule in rules.into_iter().flat_map(|rules| rules.entries()) {
            text += &format!("{} = {}\n", rule.key(), inline(rule, &format.manifest.text));
        }
        files.add(MANIFEST, text);
        files.add(DEFAULT_GRAMMAR, format.grammar.text.as_str());
    }
    Ok(files)
}

/// The value of `entry`, in a form that does not depend on the heading above it.
fn inline(entry: Entry<'_>, source: &str) -> String {
    let Ok(table) = entry.any_table() else {
        return source[entry.span()].to_owned();
    };
    let keys = table
        .entries()
        .filter(|inner| !HINTS.contains(&inner.key()));
    let keys: Vec<String> = keys
        .map(|inner| format!("{} = {}", inner.key(), inline(inner, source)))
        .collect();
    format!("{{ {} }}", keys.join(", "))
}

#[cfg(test)]
mod tests {
    /// A judge would take a package with another value for a new problem.
    #[test]
    fn the_uuid_is_what_earlier_exports_have() {
        assert_eq!(
            super::uuid("double", "Two <times>"),
            "bbe4e4d3-6248-4c9b-aaa3-ab0302aceab9"
        );
    }
}
