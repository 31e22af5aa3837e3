//! BOCA's problem package. Its scripts that compile and run hold the site's sandbox, so they are
//! taken from the site's own template.

use std::collections::BTreeSet;
use std::path::Path;

use support::archive;
use support::error::Result;
use support::files;
use support::text::{folded, listed, quote};

use crate::export::Export;
use crate::refusal;
use crate::scripts::{self, BOCA_COMPARE};
use crate::statement::StatementText;

/// BOCA's names for its languages, each with the key of the language whose limits it gets.
/// BOCA offers the first five unless a site changes that.
const LANGUAGES: [(&str, &str); 7] = [
    ("c", "c"),
    ("cpp", "cpp"),
    ("java", "java"),
    ("kt", "java"),
    ("py3", "python"),
    ("cc", "cpp"),
    ("py2", "python"),
];
const OFFERED: usize = 5;
/// A template has a script for each language in each of these.
const FOLDERS: [&str; 2] = ["compile", "run"];
/// BOCA starts the Java class of this name, which is the one that contests usually ask for.
const BASENAME: &str = "Main";

pub(super) fn export(export: &mut Export<'_>, template: Option<&Path>) -> Result<()> {
    export.warn_of_rounded_time();
    let languages = match template {
        Some(template) => add_template(export, template)?,
        None => {
            export.warn_with(
                "BOCA cannot judge with this package yet: it has no compile/ and run/",
                "they hold your site's sandbox, so add `--template` with any package that works there",
            );
            BTreeSet::from(LANGUAGES.map(|(name, _)| name.to_owned()))
        }
    };
    let compare = scripts::standalone(BOCA_COMPARE, export);
    for name in languages {
        let limits = limits(export, &name);
        export.files.add_script(format!("limits/{name}"), limits);
        export
            .files
            .add_script(format!("compare/{name}"), &*compare);
    }
    for (index, test) in export.tests.iter().enumerate() {
        let number = export.number_of(index);
        export.files.add(format!("input/{number}"), &test.input[..]);
        export
            .files
            .add(format!("output/{number}"), &test.answer[..]);
    }
    add_description(export)?;
    export.note("BOCA's judging machine needs python3, for the scripts in compare/.");
    export.note(format!(
        "A Java program's class must be `{BASENAME}`, in {BASENAME}.java."
    ));
    Ok(())
}

fn limits(export: &Export<'_>, name: &str) -> String {
    let language = LANGUAGES.iter().find(|(own, _)| *own == name);
    let limits = export.limits_in(language.map_or("", |(_, key)| key));
    format!(
        "#!/bin/sh\n# Seconds, repetitions, memory in MB, and the largest file in KB.\necho {}\necho 1\necho {}\necho {}\n",
        limits.cpu.as_secs_f64().ceil(),
        limits.memory >> 20,
        limits.output >> 10
    )
}

/// Copies the template's scripts, and gives the languages that the package is to have.
fn add_template(export: &mut Export<'_>, template: &Path) -> Result<BTreeSet<String>> {
    let (root, _unpacked) = archive::open_folder(template)?;
    let mut languages = BTreeSet::new();
    for folder in FOLDERS {
        if !root.join(folder).is_dir() {
            let name = template.display();
            return Err(refusal(format!(
                "{name} is no BOCA package: it has no {folder}/"
            )));
        }
        for script in files::entries(&root.join(folder))? {
            let (language, text) = (files::name_of(&script), files::read(&script)?);
            let path = format!("{folder}/{language}");
            export.files.add_script(path, text);
            languages.insert(language);
        }
    }
    let has_scripts = |name: &str| {
        FOLDERS
            .iter()
            .all(|folder| export.files.has(format!("{folder}/{name}")))
    };
    let offered = LANGUAGES[..OFFERED].iter().map(|&(name, _)| name);
    let lacking: Vec<&str> = offered.filter(|name| !has_scripts(name)).collect();
    if !lacking.is_empty() {
        let names = listed(lacking.iter().map(quote), "or");
        export.warn_with(
            format!("the template has no scripts for {names}, so BOCA cannot judge those programs"),
            "use a package of your site that has them in compile/ and run/, or offer only the other languages",
        );
    }
    // The teacher then has only those two scripts to add.
    languages.extend(lacking.into_iter().map(str::to_owned));
    Ok(languages)
}

fn add_description(export: &mut Export<'_>) -> Result<()> {
    let mut base = folded(export.spec.name()).replace(|character: char| !character.is_ascii(), "");
    if base.is_empty() {
        base.push_str("problem");
    }
    let statement = if let StatementText::Pdf(path) = &export.statement.text {
        export
            .files
            .add_copy(format!("description/{base}.pdf"), path)?;
        format!("{base}.pdf")
    } else {
        let rule = format!("<p>{}</p>\n", export.lang.java_class_is(BASENAME));
        export.add_statement_page(&format!("description/{base}.html"), &rule)?;
        format!("{base}.html")
    };
    // PHP's reader of ini files gives these a meaning even between quotes.
    let own = &export.statement.title;
    let title = own.replace('"', "'").replace('\\', "/");
    let title = title.replace("${", "$ {");
    if title != *own {
        export.warn(format!(
            "BOCA cannot read every character of the title, which has become {}",
            quote(&title)
        ));
    }
    export.files.add(
        "description/problem.info",
        format!("basename=\"{BASENAME}\"\nfullname=\"{title}\"\ndescfile=\"{statement}\"\n"),
    );
    Ok(())
}
