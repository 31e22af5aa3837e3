//! `export`: writes a spec's tests for another platform.

use std::path::PathBuf;

use exchange::{ExportPlatform, ExportTarget, question_types};
use judge::{Options, Session};
use support::diagnostic::Diagnostic;
use support::error::Result;
use support::text::{counted, escape};

use super::lang_argument::LangArgument;
use super::search_arguments::SearchArguments;
use super::{Console, Exit, SpecArgument};

#[derive(clap::Args)]
pub(super) struct ExportArguments {
    #[command(flatten)]
    spec: SpecArgument,
    /// The platform
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: PlatformName,
    /// The file or folder to write
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// For BOCA: your site's template package, whose scripts compile and run programs
    #[arg(long, value_name = "PATH")]
    template: Option<PathBuf>,
    /// For CodeRunner: the question's type [default: multilanguage]
    #[arg(long, value_name = "TYPE", value_parser = question_types())]
    question_type: Option<String>,
    /// For Gradescope: a gabarito for x86-64 Linux, to run there in place of this one
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// Write the export even if the platform would grade it differently
    #[arg(long)]
    allow_differences: bool,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    lang: LangArgument,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PlatformName {
    /// A problem package of version 2025-09: a folder, or a .zip
    Icpc,
    /// A legacy problem package, zipped
    Domjudge,
    /// The file vpl_evaluate.cases
    Vpl,
    /// A question in Moodle XML
    Coderunner,
    /// An autograder's zip
    Gradescope,
    /// A problem's zip
    Boca,
}

impl ExportArguments {
    fn target(&self) -> ExportTarget<'_> {
        ExportTarget {
            platform: match self.to {
                PlatformName::Icpc => ExportPlatform::Icpc,
                PlatformName::Domjudge => ExportPlatform::Domjudge,
                PlatformName::Vpl => ExportPlatform::Vpl,
                PlatformName::Coderunner => ExportPlatform::CodeRunner,
                PlatformName::Gradescope => ExportPlatform::Gradescope,
                PlatformName::Boca => ExportPlatform::Boca,
            },
            out: &self.out,
            template: self.template.as_deref(),
            question_type: self.question_type.as_deref(),
            binary: self.binary.as_deref(),
            allows_differences: self.allow_differences,
        }
    }
}

pub(super) fn run(arguments: &ExportArguments, console: &mut Console) -> Result<Exit> {
    let spec = arguments.spec.load(console)?;
    let target = arguments.target();
    let outputs = target.prepare(&spec)?;

    let mut generation = arguments.search.generation();
    let asked = generation.count_for(&spec);
    let count = asked.min(target.platform.most_generated_tests());
    generation.count = Some(count);
    let options = Options {
        generation,
        ..arguments.spec.options(console)
    };
    let session = Session::new(&spec, options);
    let suite = session.prepare()?;
    let lang = arguments.lang.or(spec.manifest().lang);
    let export = target.export(&spec, suite, session.scheme()?, lang)?;
    console.tell_kept(&target.write(&export, outputs)?);
    if count < asked && suite.evidence.is_some() {
        console.report(&Diagnostic::warning(format!(
            "{} has too little time for {asked} generated tests, so the search was for {count}",
            target.platform
        )));
    }
    for warning in &export.warnings {
        console.report(warning);
    }
    let out = escape(arguments.out.display().to_string());
    let tests = counted(export.tests.len(), "test");
    console.line(format_args!("wrote {tests} to {out}"))?;
    for note in &export.notes {
        console.line(note)?;
    }
    Ok(Exit::Fine)
}
