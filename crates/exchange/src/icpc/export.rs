//! Writing a package. The legacy one is laid out for DOMjudge.

use std::path::Path;

use serde_json::{Value, json};
use support::bundle::Bundle;
use support::diagnostic::Diagnostic;
use support::digest::digest;
use support::error::{Error, Result};
use support::text::{folded, quote};

use super::{Version, checker, submissions, validator};
use crate::material::{Export, Material};
use crate::statement::Form;

/// `short_name` is that of the folder or zip.
pub(crate) fn export(
    material: &mut Material<'_>,
    version: Version,
    short_name: &str,
) -> Result<Export> {
    material.warn_if_scored();
    material.warn_of_commands();
    material.differ_in_exit_code();
    if !short_name.is_ascii() || folded(short_name) != short_name {
        material.warn(format!(
            "a package's name may have only `a` to `z` and digits, and judges may refuse {}",
            quote(short_name)
        ));
    }
    let mut files = Bundle::default();
    add_statement(material, version, &mut files)?;
    add_cases(material, &mut files)?;
    add_other_files(material, version, &mut files)?;
    submissions::export(material, version, &mut files)?;
    files.add_all("input_validators/gabarito", validator::files(material)?);
    let checker = checker::of(material)?;
    let has_program = checker.program.is_some();
    let is_interactive = material.spec.interactor.is_some();
    let limits = material.spec.manifest().limits;
    let seconds = material.longest_seconds();
    let title = Value::from(material.statement.title.as_str());

    // JSON's strings and lists are YAML's too.
    let mut yaml = Vec::new();
    match version {
        Version::Legacy => {
            yaml.push(format!("name: {title}"));
            if has_program {
                yaml.push(format!(
                    "validation: custom{}",
                    if is_interactive { " interactive" } else { "" }
                ));
            }
            if let Some(word) = checker
                .arguments
                .iter()
                .find(|word| word.split_whitespace().count() != 1)
            {
                let message = format!(
                    "a legacy package cannot give its checker {} as one argument",
                    quote(word)
                );
                return Err(Error::usage(Diagnostic::error(message)));
            }
            if !checker.arguments.is_empty() {
                yaml.push(format!(
                    "validator_flags: {}",
                    Value::from(checker.arguments.join(" "))
                ));
            }
            yaml.push("limits:".to_owned());
            files.add("domjudge-problem.ini", format!("timelimit = {seconds}\n"));
            files.add_all(
                "output_validators/checker",
                checker.program.unwrap_or_default(),
            );
        }
        Version::Current => {
            yaml.push("problem_format_version: 2025-09".to_owned());
            yaml.push(format!(
                "type: {}",
                if is_interactive {
                    "interactive"
                } else {
                    "pass-fail"
                }
            ));
            yaml.push(format!("name:\n  {}: {title}", material.lang.code()));
            yaml.push(format!("uuid: {}", uuid(material)));
            yaml.push(format!("limits:\n  time_limit: {seconds:?}"));
            if seconds.fract() > 0.0 {
                yaml.push(format!("  time_resolution: {seconds}"));
            }
            for group in ["data/sample", "data/secret"] {
                if !checker.arguments.is_empty() && files.has(group) {
                    files.add(
                        format!("{group}/test_group.yaml"),
                        format!("output_validator_args: {}\n", json!(checker.arguments)),
                    );
                }
            }
            files.add_all("output_validator", checker.program.unwrap_or_default());
        }
    }
    yaml.push(format!(
        "  memory: {}\n  output: {}\n",
        limits.memory >> 20,
        limits.output >> 20
    ));
    files.add("problem.yaml", yaml.join("\n"));
    material.finish(files, "")
}

/// The same at each export, so that a judge takes a new package for the same problem.
fn uuid(material: &Material<'_>) -> String {
    let spec = material.spec;
    let title = spec
        .title()
        .unwrap_or(spec.name())
        .replace(char::is_control, " ");
    let [high, low] = [0, 1].map(|half| digest((half, spec.name(), &title)));
    let digits = format!("{high:016x}{low:016x}");
    format!(
        "{}-{}-4{}-a{}-{}",
        &digits[..8],
        &digits[8..12],
        &digits[13..16],
        &digits[17..20],
        &digits[20..]
    )
}

fn add_statement(material: &mut Material<'_>, version: Version, files: &mut Bundle) -> Result<()> {
    let folder = Path::new(if version == Version::Legacy {
        "problem_statement"
    } else {
        "statement"
    });
    let language = material.lang.code();
    let name = |extension: &str| folder.join(format!("problem.{language}.{extension}"));
    if let Form::Pdf(path) = &material.statement.form {
        if version == Version::Legacy {
            files.add_copy("problem.pdf", path)?;
        }
        return files.add_copy(name("pdf"), path);
    }
    let latex = material.statement.latex()?;
    material.warn_of_lost_files(&latex, "LaTeX");
    files.add(name("tex"), latex.text);
    for (name, original) in latex.files {
        files.add_copy(folder.join(name), &original)?;
    }
    if version == Version::Legacy {
        files.add("problem.html", material.statement_page()?);
    }
    Ok(())
}

fn add_cases(material: &mut Material<'_>, files: &mut Bundle) -> Result<()> {
    let spec = material.spec;
    // A package must have a secret case.
    let last = material
        .cases
        .last()
        .filter(|case| case.is_sample)
        .map(|case| case.position);
    if last.is_some() {
        material.warn("a package must have a secret test, so the last sample has become one");
    }
    for (number, case) in material.numbered() {
        let is_sample = case.is_sample && Some(case.position) != last;
        let stem = format!(
            "data/{}/{number}",
            if is_sample { "sample" } else { "secret" }
        );
        files.add(format!("{stem}.in"), &case.input[..]);
        files.add(format!("{stem}.ans"), &case.answer[..]);
        if is_sample && spec.interactor.is_some() && spec.checker.is_none() && spec.solver.is_some()
        {
            files.add(
                format!("{stem}.interaction"),
                spec.output_for_valid(&case.input)?,
            );
        }
    }
    Ok(())
}

/// Copies the spec's folders that a package has too, and names the programs that it has no place for.
fn add_other_files(
    material: &mut Material<'_>,
    version: Version,
    files: &mut Bundle,
) -> Result<()> {
    let Some(home) = material.spec.folder() else {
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
        if version == Version::Legacy && own.starts_with("data") {
            left_out.push(format!("`{own}/`"));
        } else {
            files.add_copy(theirs, &home.join(own))?;
        }
    }
    let manifest = material.spec.manifest();
    let programs = manifest.validator.iter().chain(&manifest.generator);
    left_out.extend(programs.map(|program| program.title.clone()));
    material.warn_of(
        "left out of the package, whose verdicts do not depend on them",
        &left_out,
    );
    Ok(())
}
