//! `list` and `show`.

use super::{Console, SpecArgument, Status};
use crate::engine::Spec;
use crate::exercise::BuiltIn;
use crate::support::error::Result;
use crate::support::text::{aligned, escape, escape_lines};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    spec: SpecArgument,
}

pub(super) fn list(console: &mut Console) -> Result<Status> {
    let row = |name: &str| {
        Ok(vec![
            name.to_owned(),
            Spec::built_in(name)?.title().unwrap_or_default().to_owned(),
        ])
    };
    console.write(aligned(
        &BuiltIn::names().map(row).collect::<Result<Vec<_>>>()?,
    ))?;
    Ok(Status::Fine)
}

pub(super) fn run(arguments: &Arguments, console: &mut Console) -> Result<Status> {
    let spec = arguments.spec.load(console)?;
    let shown = |text: &str| escape_lines(text.trim_end().replace('\t', "    "));
    let heading = format!("# {}", escape(spec.title().unwrap_or(spec.name())));
    console.line(spec.package.statement()?.as_deref().map_or(heading, shown))?;
    console.line(format_args!(
        "\n## Grammar\n\n```pest\n{}\n```",
        shown(&spec.format().grammar.text)
    ))?;
    console.line(format_args!(
        "\n## spec.toml\n\n```toml\n{}\n```",
        shown(&spec.format().manifest.text)
    ))?;
    Ok(Status::Fine)
}
