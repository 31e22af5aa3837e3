//! `list`, which names the built-ins, and `show`, which prints one spec as Markdown.

use support::error::Result;
use support::text::{aligned, escape, escape_lines};

use super::spec_argument::warn_of_languages;
use super::{Console, Exit, SpecArgument};
use crate::{Spec, exercise};

#[derive(clap::Args)]
pub(super) struct ShowArguments {
    #[command(flatten)]
    spec: SpecArgument,
}

pub(super) fn list(console: &mut Console) -> Result<Exit> {
    let mut rows = Vec::new();
    for name in exercise::names() {
        let spec = Spec::built_in(name)?;
        let title = spec.title().unwrap_or_default();
        rows.push(vec![name.to_owned(), title.to_owned()]);
    }
    console.write(aligned(&rows))?;
    Ok(Exit::Fine)
}

pub(super) fn run(arguments: &ShowArguments, console: &mut Console) -> Result<Exit> {
    let spec = arguments.spec.load(console)?;
    warn_of_languages(&spec, console);
    let title = spec.title().unwrap_or(spec.name());
    let statement = match spec.package.statement()? {
        Some(statement) => printable(&statement),
        None => format!("# {}", escape(title)),
    };
    let format = spec.format();
    console.line(statement)?;
    match spec.require_grammar("validate inputs, generate tests and shrink failures") {
        Ok(()) => console.line(code_section("Grammar", "pest", &format.grammar.text))?,
        Err(lack) => console.line(format_args!("\n{}.", lack.diagnostics()[0].message()))?,
    }
    console.line(code_section("spec.toml", "toml", &format.manifest.text))?;
    Ok(Exit::Fine)
}

fn code_section(heading: &str, language: &str, code: &str) -> String {
    let code = printable(code);
    format!("\n## {heading}\n\n```{language}\n{code}\n```")
}

/// A file's text, with nothing left that would act on a terminal.
fn printable(text: &str) -> String {
    escape_lines(text.trim_end().replace('\t', "    "))
}
