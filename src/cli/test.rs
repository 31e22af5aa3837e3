//! `test`: checks a spec's own golden cases and submissions.

use std::io::{self, IsTerminal};

use judge::spec_test::{self, ChangedAnswer, TestFinding, TestObserver};
use report::judging;
use support::error::{Attempt, Result};
use support::output::KeptCopy;
use support::text::escape;

use super::search_arguments::SearchArguments;
use super::{Console, Exit, SpecArgument};

#[derive(clap::Args)]
pub(super) struct TestArguments {
    #[command(flatten)]
    spec: SpecArgument,
    /// Write the changed and missing answers, after showing them
    #[arg(long)]
    accept: bool,
    /// Show each changed or missing answer with its input, and ask whether to write it
    #[arg(long, conflicts_with = "accept")]
    review: bool,
    #[command(flatten)]
    search: SearchArguments,
}

/// What becomes of the changed answers that are still to come.
#[derive(Clone, Copy)]
enum Remaining {
    /// Each is shown as a diff, and is written or not.
    Listed { are_written: bool },
    /// The user is asked about each.
    Asked,
    /// The user has ended the review, so they are neither shown nor written.
    Skipped,
}

struct Reviewer<'a> {
    console: &'a mut Console,
    remaining: Remaining,
}

impl Reviewer<'_> {
    /// Asks until the reply is one that it knows. The end of the input ends the review.
    fn ask(&mut self) -> Result<bool> {
        loop {
            self.console
                .write("Accept this answer? [y]es, [n]o, [a]ll, [q]uit: ")?;
            self.console.flush()?;
            let mut reply = String::new();
            let length = io::stdin()
                .read_line(&mut reply)
                .trying_to("read the reply")?;
            // A terminal has shown the reply already.
            if length == 0 || !io::stdin().is_terminal() {
                self.console.line(escape(reply.trim()))?;
            }
            let reply = if length == 0 { "quit" } else { reply.trim() };
            let (is_accepted, remaining) = match &*reply.to_lowercase() {
                "y" | "yes" => (true, Remaining::Asked),
                "n" | "no" => (false, Remaining::Asked),
                "a" | "all" => (true, Remaining::Listed { are_written: true }),
                "q" | "quit" => (false, Remaining::Skipped),
                _ => continue,
            };
            self.remaining = remaining;
            self.console.line("")?;
            return Ok(is_accepted);
        }
    }

    fn lines(&mut self, lines: Vec<String>) -> Result<()> {
        lines.iter().try_for_each(|line| self.console.line(line))
    }
}

impl TestObserver for Reviewer<'_> {
    fn found(&mut self, finding: TestFinding<'_>) -> Result<()> {
        for fault in judging::spec_test::faults(&finding) {
            self.console.report(&fault);
        }
        self.lines(judging::spec_test::lines(&finding))?;
        // The next finding may be a long time coming.
        self.console.flush()
    }

    fn accepts(&mut self, answers: &[ChangedAnswer], position: usize) -> Result<bool> {
        let answer = &answers[position];
        match self.remaining {
            Remaining::Listed { are_written } => {
                self.lines(judging::spec_test::diff(answer))?;
                Ok(are_written)
            }
            Remaining::Asked => {
                let case = judging::spec_test::changed_case(answer, position, answers.len());
                self.console.write(case)?;
                self.lines(judging::spec_test::diff(answer))?;
                self.ask()
            }
            Remaining::Skipped => Ok(false),
        }
    }

    fn kept(&mut self, copies: &[KeptCopy]) {
        self.console.tell_kept(copies);
    }
}

pub(super) fn run(arguments: &TestArguments, console: &mut Console) -> Result<Exit> {
    let session = arguments
        .spec
        .session(arguments.search.generation(), console)?;
    let remaining = if arguments.review {
        Remaining::Asked
    } else {
        Remaining::Listed {
            are_written: arguments.accept,
        }
    };
    let summary = spec_test::run(&session, &mut Reviewer { console, remaining })?;
    console.line(judging::spec_test::summary(&summary))?;
    Ok(Exit::of(summary.passed()))
}
