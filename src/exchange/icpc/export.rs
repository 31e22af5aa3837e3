//! Writing a package. The legacy one is laid out for DOMjudge.

use std::path::Path;

use serde_json::{Value, json};

use super::submissions::{as_folder, is_in_known_language};
use super::{Version, jury, validator};
use crate::engine::Solver;
use crate::exchange::material::{Export, Material};
use crate::exchange::statement::Statement;
use crate::judge::{Expectation, Submission, Verdict};
use crate::run::{java_file_name, source_text};
use crate::spec::language::Language;
use crate::support::bundle::Bundle;
use crate::support::diagnostic::Diagnostic;
use crate::support::digest::digest;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::{first_few, folded, quote};

/// `short_name` is that of the folder or zip.
pub(in crate::exchange) fn export(
    material: &mut Material<'_>,
    version: Version,
    short_name: &str,
) -> Result<Export> {
    material.warn_if_scored();
    material.warn_of_languages();
    material.warn_of_exit_code();
    if !short_name.is_ascii() || folded(short_name) != short_name {
        material.warn(format!(
            "a package's name may have only `a` to `z` and digits, and judges may refuse {}",
            quote(short_name)
        ));
    }
    let mut files = Bundle::default();
    add_statement(material, version, &mut files)?;
    add_cases(material, &mut files)?;
    add_submissions(material, version, &mut files)?;
    files.add_all("input_validators/gabarito", validator::files(material)?);
    let jury = jury::of(material)?;
    let has_program = jury.program.is_some();
    let is_interactive = material.spec.interactor.is_some();
    let limits = material.spec.manifest().limits;
    let seconds = limits.cpu.as_secs_f64();
    let title = Value::from(material.title());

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
            if let Some(word) = jury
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
            if !jury.arguments.is_empty() {
                yaml.push(format!(
                    "validator_flags: {}",
                    Value::from(jury.arguments.join(" "))
                ));
            }
            yaml.push("limits:".to_owned());
            files.add("domjudge-problem.ini", format!("timelimit = {seconds}\n"));
            files.add_all(
                "output_validators/checker",
                jury.program.unwrap_or_default(),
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
                if !jury.arguments.is_empty() && files.has(group) {
                    files.add(
                        format!("{group}/test_group.yaml"),
                        format!("output_validator_args: {}\n", json!(jury.arguments)),
                    );
                }
            }
            files.add_all("output_validator", jury.program.unwrap_or_default());
        }
    }
    yaml.push(format!(
        "  memory: {}\n  output: {}\n",
        limits.memory >> 20,
        limits.output >> 20
    ));
    files.add("problem.yaml", yaml.join("\n"));
    Ok(files.into())
}

/// The same at each export, so that a judge takes a new package for the same problem.
fn uuid(material: &Material<'_>) -> String {
    let [high, low] = [0, 1].map(|half| digest((half, material.spec.name(), material.title())));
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
    let statement = &material.statement;
    let title = material.title();
    let name =
        |extension: &str| folder.join(format!("problem.{}.{extension}", material.lang.code()));
    if let Statement::Pdf(path) = statement {
        files.add_copy(name("pdf"), path)?;
        return if version == Version::Legacy {
            files.add_copy("problem.pdf", path)
        } else {
            Ok(())
        };
    }
    files.add(name("tex"), statement.latex(&title));
    for (name, original) in statement.attachments()? {
        files.add_copy(folder.join(name), &original)?;
    }
    if version == Version::Legacy {
        files.add("problem.html", statement.html_page(&title, material.lang));
    }
    if version == Version::Legacy || matches!(statement, Statement::Markdown(_)) {
        material.warn_of_loss_in_html();
    }
    Ok(())
}

fn add_cases(material: &Material<'_>, files: &mut Bundle) -> Result<()> {
    let spec = material.spec;
    // A package must have a secret case.
    let last = material
        .cases
        .last()
        .filter(|case| case.is_sample)
        .map(|case| case.position);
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

fn add_submissions(
    material: &mut Material<'_>,
    version: Version,
    files: &mut Bundle,
) -> Result<()> {
    let mut programs = Vec::new();
    for submission in Submission::all(material.spec).unwrap_or_default() {
        programs.push((folder_for(&submission, version), submission.program));
    }
    if let Some(Solver::Program(solution)) = &material.spec.solver
        && !programs
            .iter()
            .any(|(_, path)| files::is_same(path, &solution.file.path))
    {
        programs.push((Some("accepted"), solution.file.path.clone()));
    }
    let mut left_out = Vec::new();
    for (folder, path) in &programs {
        match folder {
            Some(folder) if is_in_known_language(path)? => {
                add_program(&Path::new("submissions").join(folder), path, files)?
            }
            _ => left_out.push(quote(files::name_of(path))),
        }
    }
    if !left_out.is_empty() {
        material.warn(format!(
            "the package has no folder or no language for {}",
            first_few(&left_out)
        ));
    }
    if !files.has("submissions/accepted") {
        material.warn("the package has no accepted submission, which the tools that verify one insist on: add yours to submissions/accepted/");
    }
    Ok(())
}

fn folder_for(submission: &Submission, version: Version) -> Option<&'static str> {
    let folders = [
        "accepted",
        "wrong_answer",
        "time_limit_exceeded",
        "run_time_error",
        "rejected",
        "brute_force",
    ];
    let folders = &folders[..if version == Version::Legacy { 4 } else { 6 }];
    let own = submission.program.parent().map(files::name_of)?;
    match submission.expectation {
        _ if folders.contains(&&*own) => folders.iter().copied().find(|folder| *folder == own),
        Expectation::Verdicts(
            [Verdict::PresentationError] | [Verdict::WrongAnswer, Verdict::PresentationError],
        ) => Some(folders[1]),
        Expectation::Verdicts([Verdict::TimeLimit]) => Some(folders[2]),
        Expectation::Verdicts([Verdict::RuntimeError, ..] | [Verdict::MemoryLimit]) => {
            Some(folders[3])
        }
        _ => None,
    }
}

fn add_program(folder: &Path, path: &Path, files: &mut Bundle) -> Result<()> {
    let is_allowed =
        |character: char| character.is_ascii_alphanumeric() || "_.-".contains(character);
    let mut name = files::name_of(path).replace(|character| !is_allowed(character), "_");
    while files.has(folder.join(&name)) {
        name.insert_str(0, "own_");
    }
    let home = folder.join(name.replace('.', "_"));
    // A judge's javac insists that a file be named after its public class.
    if Language::of(path) == Some(Language::Java)
        && let Some(required) = java_file_name(&source_text(path))
    {
        return files.add_copy(home.join(required), path);
    }
    let sources = as_folder(path)?;
    if path.is_dir() || sources.len() == 1 {
        return files.add_copy(folder.join(name), path);
    }
    files.add_all(home, sources);
    Ok(())
}
