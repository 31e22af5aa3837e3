//! `autograde`: the hidden command that the scripts of an exported Gradescope autograder run.

use std::path::{Path, PathBuf};

use exchange::Autograder;
use judge::Options;
use report::judging::gradescope;
use serde_json::Value;
use support::error::Result;
use support::output::Outputs;

use super::{Console, Exit};
use crate::exercise::BUILT_INS;

#[derive(clap::Args)]
pub(super) struct AutogradeArguments {
    /// The unpacked autograder; with nothing more, it is only checked
    source: PathBuf,
    /// The folder of what a student handed in
    #[arg(requires = "results")]
    submission: Option<PathBuf>,
    /// The file results.json to write
    results: Option<PathBuf>,
}

pub(super) fn run(arguments: &AutogradeArguments, console: &mut Console) -> Result<Exit> {
    let options = Options {
        allows_unconfined: run::RunContext::from_environment().allows_unconfined,
        falls_back_on_nobody: true,
        cancel: console.interrupt.cancel.clone(),
        observer: console.observer(),
        ..Options::default()
    };
    let autograder = Autograder::open(&arguments.source, BUILT_INS, options)?;
    let (Some(submission), Some(path)) = (&arguments.submission, &arguments.results) else {
        return autograder.require_working().map(|()| Exit::Fine);
    };
    let results = results_of(&autograder, submission);
    let results = results.unwrap_or_else(|error| gradescope::not_judged(autograder.lang, &error));

    let mut outputs = Outputs::default();
    outputs.file(path)?;
    let mut writer = outputs.open()?;
    writer.add(path, format!("{results:#}\n").as_bytes())?;
    writer.commit()?;
    Ok(Exit::Fine)
}

fn results_of(autograder: &Autograder, submission: &Path) -> Result<Value> {
    let (session, lang) = (&autograder.session, autograder.lang);
    let result = autograder.judge(submission)?;
    if let Some(question) = result.open_question() {
        return Ok(gradescope::needs_review(lang, question));
    }
    let examination = (result.examined()).expect("a program that is not judged is an error");
    let retried = autograder.retry_samples(submission, examination);
    let shown = match &retried {
        Ok(retried) => retried.as_ref().unwrap_or(examination).counterexample(),
        // The score stands, even if no failure can be shown.
        Err(_) => None,
    };
    gradescope::results(
        lang,
        examination,
        shown,
        session.suite()?,
        session.scheme()?,
        &session.spec().manifest().io,
    )
}
