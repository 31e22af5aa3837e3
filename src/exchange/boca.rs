//! BOCA's problem package. Its scripts that compile and run hold the site's sandbox, so they are
//! taken from the site's own template.

use std::path::Path;

use super::material::{Export, Material};
use super::scripts::{self, BOCA_COMPARE};
use super::statement::Statement;
use crate::support::archive;
use crate::support::bundle::Bundle;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::folded;

const LANGUAGES: [&str; 7] = ["c", "cc", "cpp", "java", "kt", "py2", "py3"];

pub(super) fn export(material: &mut Material<'_>, template: Option<&Path>) -> Result<Export> {
    material.warn_if_scored();
    material.warn_of_languages();
    material.warn_of_exit_code();
    let mut files = Bundle::default();
    let languages = match template {
        Some(template) => add_template(template, &mut files)?,
        None => {
            let warning = Diagnostic::warning(
                "BOCA cannot judge with this package yet: it has no compile/ and run/",
            );
            material.warnings.push(warning.note("they hold your site's sandbox, so add `--template` with any package that works there"));
            LANGUAGES.map(str::to_owned).to_vec()
        }
    };
    let limits = material.spec.manifest().limits;
    let seconds = material.whole_seconds();
    let limits = format!(
        "#!/bin/sh\n# Seconds, repetitions, memory in MB, and the largest file in KB.\necho {seconds}\necho 1\necho {}\necho {}\n",
        limits.memory >> 20,
        limits.output >> 10
    );
    let compare = scripts::standalone(BOCA_COMPARE, &material.rules);
    for language in languages {
        files.add_script(format!("limits/{language}"), limits.as_str());
        files.add_script(format!("compare/{language}"), compare.as_str());
    }
    for (number, case) in material.numbered() {
        files.add(format!("input/{number}"), &case.input[..]);
        files.add(format!("output/{number}"), &case.answer[..]);
    }
    add_description(material, &mut files)?;
    material
        .notes
        .push("BOCA's judging machine needs python3, for the scripts in compare/.".to_owned());
    Ok(files.into())
}

/// Gives the languages that it has scripts for.
fn add_template(template: &Path, files: &mut Bundle) -> Result<Vec<String>> {
    let (root, _unpacked) = archive::open_folder(template)?;
    let mut languages = Vec::new();
    for folder in ["compile", "run"] {
        if !root.join(folder).is_dir() {
            let message = format!(
                "{} is no BOCA package: it has no {folder}/",
                template.display()
            );
            return Err(Error::usage(Diagnostic::error(message)));
        }
        languages.clear();
        for script in files::entries(&root.join(folder))? {
            let language = files::name_of(&script);
            files.add_script(format!("{folder}/{language}"), files::read(&script)?);
            languages.push(language);
        }
    }
    Ok(languages)
}

fn add_description(material: &mut Material<'_>, files: &mut Bundle) -> Result<()> {
    // It also names a Java program's class.
    let mut base =
        folded(material.spec.name()).replace(|character: char| !character.is_ascii(), "");
    if !base.starts_with(|first: char| first.is_ascii_alphabetic()) {
        base.insert(0, 'p');
    }
    let statement = if let Statement::Pdf(path) = &material.statement {
        files.add_copy(format!("description/{base}.pdf"), path)?;
        format!("{base}.pdf")
    } else {
        material.warn_of_loss_in_html();
        files.add(
            format!("description/{base}.html"),
            material
                .statement
                .html_page(&material.title(), material.lang),
        );
        format!("{base}.html")
    };
    // PHP's reader of ini files gives these a meaning even between quotes.
    let title = material
        .title()
        .replace('"', "'")
        .replace('\\', "/")
        .replace("${", "$ {");
    files.add(
        "description/problem.info",
        format!("basename=\"{base}\"\nfullname=\"{title}\"\ndescfile=\"{statement}\"\n"),
    );
    Ok(())
}
