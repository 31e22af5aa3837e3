//! `suite`: searches for a spec's tests, and says how strong they are.

use judge::SavedCases;
use report::judging;
use support::error::Result;

use super::search_arguments::SearchArguments;
use super::{Console, Exit, ReportFormat, SpecArgument};

#[derive(clap::Args)]
pub(super) struct SuiteArguments {
    #[command(flatten)]
    spec: SpecArgument,
    #[command(flatten)]
    search: SearchArguments,
    /// Write the generated tests to data/secret/, where they stay fixed
    #[arg(long)]
    save: bool,
    /// Print only the input of this generated test
    #[arg(long, value_name = "N", conflicts_with_all = ["save", "format"])]
    show: Option<u64>,
    /// How to print the report
    #[arg(long, value_enum, default_value_t = ReportFormat::Text)]
    format: ReportFormat,
}

pub(super) fn run(arguments: &SuiteArguments, console: &mut Console) -> Result<Exit> {
    let session = arguments
        .spec
        .session(arguments.search.generation(), console)?;
    let saved_cases = arguments
        .save
        .then(|| SavedCases::for_suite(session.spec()));
    let saved_cases = saved_cases.transpose()?;
    let suite = session.suite()?;
    if let Some(number) = arguments.show {
        console.data(&suite.generated_input(number)?)?;
        return Ok(Exit::Fine);
    }

    for fault in &suite.faults {
        console.report(&fault.error());
    }
    match arguments.format {
        ReportFormat::Text => console.write(judging::suite::text(session.spec(), suite))?,
        ReportFormat::Json => console.json(&judging::suite::json(suite))?,
    }
    let is_sound = suite.faults.is_empty();
    match saved_cases {
        Some(saved_cases) if is_sound => {
            let folder = saved_cases.folder().to_owned();
            let count = saved_cases.add_suite(suite)?;
            console.tell(judging::suite::saved(count, &folder));
        }
        Some(_) => console.tell(judging::suite::NOT_SAVED),
        None => {}
    }
    Ok(Exit::of(is_sound))
}
