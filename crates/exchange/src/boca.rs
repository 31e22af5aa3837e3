//! BOCA's problem package. Its scripts that compile and run hold the site's sandbox, so they are
//! taken from the site's own template.

use std::collections::BTreeSet;
use std::path::Path;

use engine::spec::language::Language;
use support::archive;
use support::bundle::Bundle;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::files;
use support::text::{folded, listed, quote};

use super::material::{Export, Material};
use super::scripts::{self, BOCA_COMPARE};
use super::statement::Form;

/// BOCA's names for its languages. It offers the first five unless a site changes that.
const LANGUAGES: [(&str, Language); 7] = [
    ("c", Language::C),
    ("cpp", Language::Cpp),
    ("java", Language::Java),
    ("kt", Language::Java),
    ("py3", Language::Python),
    ("cc", Language::Cpp),
    ("py2", Language::Python),
];
const OFFERED: usize = 5;
/// A template has a script for each language in each of these.
const FOLDERS: [&str; 2] = ["compile", "run"];
/// BOCA starts the Java class of this name, which is the one that contests usually ask for.
const BASENAME: &str = "Main";

pub(super) fn export(material: &mut Material<'_>, template: Option<&Path>) -> Result<Export> {
    material.warn_if_scored();
    material.warn_of_commands();
    material.warn_of_rounded_time();
    material.differ_in_exit_code();
    let mut files = Bundle::default();
    let mut languages = BTreeSet::from(LANGUAGES.map(|(name, _)| name.to_owned()));
    match template {
        Some(template) => {
            languages = add_template(template, &mut files)?;
            let offered = LANGUAGES[..OFFERED].iter().map(|&(name, _)| name);
            let has_scripts = |name: &str| {
                FOLDERS
                    .iter()
                    .all(|folder| files.has(format!("{folder}/{name}")))
            };
            let lacking: Vec<&str> = offered.filter(|name| !has_scripts(name)).collect();
            if !lacking.is_empty() {
                let names = listed(lacking.iter().map(quote), "or");
                let warning = Diagnostic::warning(format!(
                    "the template has no scripts for {names}, so BOCA cannot judge those programs"
                ));
                material.warnings.push(warning.note("use a package of your site that has them in compile/ and run/, or offer only the other languages"));
            }
            // The teacher then has only those two scripts to add.
            languages.extend(lacking.into_iter().map(str::to_owned));
        }
        None => {
            let warning = Diagnostic::warning(
                "BOCA cannot judge with this package yet: it has no compile/ and run/",
            );
            material.warnings.push(warning.note("they hold your site's sandbox, so add `--template` with any package that works there"));
        }
    }
    let compare = scripts::standalone(BOCA_COMPARE, material);
    for name in languages {
        files.add_script(format!("limits/{name}"), limits(material, &name));
        files.add_script(format!("compare/{name}"), compare.as_str());
    }
    for (number, case) in material.numbered() {
        files.add(format!("input/{number}"), &case.input[..]);
        files.add(format!("output/{number}"), &case.answer[..]);
    }
    add_description(material, &mut files)?;
    material
        .notes
        .push("BOCA's judging machine needs python3, for the scripts in compare/.".to_owned());
    material.notes.push(format!(
        "A Java program's class must be `{BASENAME}`, in {BASENAME}.java."
    ));
    material.finish(files, "")
}

fn limits(material: &Material<'_>, name: &str) -> String {
    let language = LANGUAGES.iter().find(|(own, _)| *own == name);
    let limits = language.map_or(material.spec.manifest().limits, |&(_, language)| {
        material.spec.limits_in(language)
    });
    format!(
        "#!/bin/sh\n# Seconds, repetitions, memory in MB, and the largest file in KB.\necho {}\necho 1\necho {}\necho {}\n",
        limits.cpu.as_secs_f64().ceil(),
        limits.memory >> 20,
        limits.output >> 10
    )
}

/// Gives the languages that it has scripts for.
fn add_template(template: &Path, files: &mut Bundle) -> Result<BTreeSet<String>> {
    let (root, _unpacked) = archive::open_folder(template)?;
    let mut languages = BTreeSet::new();
    for folder in FOLDERS {
        if !root.join(folder).is_dir() {
            let message = format!(
                "{} is no BOCA package: it has no {folder}/",
                template.display()
            );
            return Err(Error::usage(Diagnostic::error(message)));
        }
        for script in files::entries(&root.join(folder))? {
            let language = files::name_of(&script);
            files.add_script(format!("{folder}/{language}"), files::read(&script)?);
            languages.insert(language);
        }
    }
    Ok(languages)
}

fn add_description(material: &mut Material<'_>, files: &mut Bundle) -> Result<()> {
    let mut base =
        folded(material.spec.name()).replace(|character: char| !character.is_ascii(), "");
    if base.is_empty() {
        base.push_str("problem");
    }
    let statement = if let Form::Pdf(path) = &material.statement.form {
        files.add_copy(format!("description/{base}.pdf"), path)?;
        format!("{base}.pdf")
    } else {
        let rule = material.lang.java_class_is(BASENAME);
        let body = format!("{}<p>{rule}</p>\n", material.statement_in_html()?);
        files.add(
            format!("description/{base}.html"),
            material.statement.page(&body, material.lang),
        );
        format!("{base}.html")
    };
    // PHP's reader of ini files gives these a meaning even between quotes.
    let title = material
        .statement
        .title
        .replace('"', "'")
        .replace('\\', "/")
        .replace("${", "$ {");
    if title != material.statement.title {
        material.warn(format!(
            "BOCA cannot read every character of the title, which has become {}",
            quote(&title)
        ));
    }
    files.add(
        "description/problem.info",
        format!("basename=\"{BASENAME}\"\nfullname=\"{title}\"\ndescfile=\"{statement}\"\n"),
    );
    Ok(())
}
