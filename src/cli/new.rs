//! `new`: writes a working spec to edit.

use std::path::{Path, PathBuf};

use engine::spec::languages::Languages;
use engine::spec::{self, MANIFEST};
use exchange::NewSpec;
use include_dir::{Dir, include_dir};
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::output::Outputs;
use support::text::{counted, escape, shell_word};

use super::{Console, Exit, load_spec};
use crate::{Spec, exercise};

/// What `new` writes when it is given nothing to start from.
static STARTER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/spec/starter");

#[derive(clap::Args)]
pub(super) struct NewArguments {
    /// The folder to create
    dir: PathBuf,
    /// A typed function or class in Python, C, C++ or Java, a spec to copy, a package of ICPC, DOMjudge or Polygon, a VPL cases file, CodeRunner's XML, or a folder of pairs
    #[arg(long, value_name = "PATH")]
    from: Option<PathBuf>,
    /// Which of the XML file's questions to take, by name or number
    #[arg(long, value_name = "NAME", requires = "from")]
    question: Option<String>,
    /// Which of the source's functions or classes to take
    #[arg(
        long,
        value_name = "NAME",
        requires = "from",
        conflicts_with = "question"
    )]
    name: Option<String>,
    /// Draft the grammar and its keys from these sample inputs
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "from")]
    infer: Vec<PathBuf>,
}

pub(super) fn run(arguments: &NewArguments, console: &mut Console) -> Result<Exit> {
    let mut outputs = Outputs::default();
    outputs.new_folder(&arguments.dir)?;
    let file = arguments.from.as_deref().filter(|path| path.is_file());
    let family = file.and_then(|path| Languages::shipped().family_of(path));
    if family.is_none() && arguments.name.is_some() {
        let message = "`--name` needs `--from` with a source file, such as solution.py";
        return Err(Error::usage(Diagnostic::error(message)));
    }
    let new = match &arguments.from {
        Some(path) if is_foreign(path) => match family {
            Some(family) => exchange::from_source(path, family, arguments.name.as_deref())?,
            None => exchange::import(path, arguments.question.as_deref())?,
        },
        Some(path) => NewSpec::of(spec::files_of(&load_spec(path, console)?.package)?),
        None if arguments.infer.is_empty() => NewSpec::of(spec::embedded_files(&STARTER)),
        None => exchange::from_samples(&arguments.infer)?,
    };
    let mut writer = outputs.open()?;
    new.files.write_folder(&arguments.dir, &mut writer)?;
    writer.commit()?;
    for warning in &new.warnings {
        console.report(warning);
    }

    let spec = Spec::load(&arguments.dir)?.loaded;
    let files = counted(new.files.len(), "file");
    let grammar = escape(&spec.format().grammar.name);
    let manifest = escape(&spec.format().manifest.name);
    let folder = shell_word(&arguments.dir);
    let advice = match new.tests {
        Some(tests) => format!(
            "Wrote {files}, with {}. Read {manifest}, then try\n  gabarito judge {folder} PROGRAM",
            counted(tests, "test")
        ),
        None if spec.manifest().interface.is_some() => format!(
            "Wrote {files}. Set the bounds in {manifest}, then try\n  gabarito test {folder}"
        ),
        None => format!(
            "Wrote {files}. Edit {grammar} and {manifest}, then try\n  gabarito validate {folder} {folder}"
        ),
    };
    console.line(advice)?;
    Ok(Exit::Fine)
}

fn is_foreign(path: &Path) -> bool {
    let is_built_in = exercise::named(&path.to_string_lossy()).is_some();
    let is_spec = is_built_in || path.join(MANIFEST).exists() || path.ends_with(MANIFEST);
    (path.exists() || path.extension().is_some()) && !is_spec
}
