//! `test`: checks a spec's own golden cases and submissions.

use judge::spec_test::{self, Finding, OnChange, TestObserver};
use report::judging;
use support::error::Result;
use support::output::KeptCopy;

use super::search_arguments::SearchArguments;
use super::{Console, SpecArgument, Status};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    spec: SpecArgument,
    /// Write the changed and missing answers, after showing them
    #[arg(long)]
    accept: bool,
    #[command(flatten)]
    search: SearchArguments,
}

impl TestObserver for Console {
    fn found(&mut self, finding: Finding<'_>) -> Result<()> {
        for fault in judging::spec_test::faults(&finding) {
            self.report(&fault);
        }
        for line in judging::spec_test::lines(&finding) {
            self.line(line)?;
        }
        // The next finding may be a long time coming.
        self.flush()
    }

    fn kept(&mut self, copies: &[KeptCopy]) {
        self.tell_kept(copies);
    }
}

pub(super) fn run(arguments: &Arguments, console: &mut Console) -> Result<Status> {
    let session = arguments
        .spec
        .session(arguments.search.generation(), console)?;
    let on_change = if arguments.accept {
        OnChange::Write
    } else {
        OnChange::Fail
    };
    let summary = spec_test::run(&session, on_change, console)?;
    console.line(judging::spec_test::summary(&summary))?;
    Ok(Status::of(summary.passed()))
}
