//! `validate`.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Console, SpecArgument, Status, is_stdin, open_input, shown};
use crate::engine::Spec;
use crate::input::constraints::{Bound, Coverage};
use crate::input::fix::{Form, forgiving};
use crate::input::read::{MAX_FAULTS, Task};
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Attempt, Error, ErrorKind, Result};
use crate::support::files::{self, PendingFile};
use crate::support::number::Number;
use crate::support::parallel;
use crate::support::text::{aligned, brief, counted, escape};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    spec: SpecArgument,
    /// Files, or folders to search for *.in; `-` is standard input
    #[arg(default_value = "-", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Rewrite each file that `solve` would forgive into its strict form
    #[arg(long)]
    fix: bool,
    /// Show, for each bound, which valid file reaches it
    #[arg(long)]
    coverage: bool,
    /// Exit 42 if valid and 43 if not, as an ICPC input validator does
    #[arg(long)]
    icpc: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Style::Text)]
    format: Style,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Style {
    Text,
    Json,
}

/// What became of one file.
#[derive(Default)]
struct Finding {
    faults: Vec<Diagnostic>,
    is_fixed: bool,
    coverage: Coverage,
}

pub(super) fn run(arguments: &Arguments, console: &mut Console) -> Result<Status> {
    let spec = arguments.spec.load(console)?;
    let paths = inputs(&arguments.paths, arguments.fix)?;
    let (mut valid, mut fixed, mut invalid, mut unread) = (0, 0, 0, 0);
    let mut coverages = Vec::new();
    parallel::in_order(
        &paths,
        |path| examine(&spec, path, arguments),
        |path, finding| {
            match finding {
                Ok(finding) => {
                    print_finding(path, &finding, arguments, console)?;
                    *if finding.is_fixed {
                        &mut fixed
                    } else if finding.faults.is_empty() {
                        &mut valid
                    } else {
                        &mut invalid
                    } += 1;
                    coverages.push((path, finding.coverage));
                }
                Err(error) if error.kind() == ErrorKind::Io => {
                    console.report(&error);
                    unread += 1;
                }
                Err(error) => return Err(error.note(format!("while checking {}", shown(path)))),
            }
            Ok(())
        },
    )?;

    if arguments.format == Style::Text && paths.len() > 1 {
        let tallies = [
            (valid, "valid"),
            (fixed, "fixed"),
            (invalid, "invalid"),
            (unread, "not checked"),
        ];
        let tallies: Vec<String> = tallies
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, state)| format!("{count} {state}"))
            .collect();
        console.line(format_args!(
            "{}: {}",
            counted(paths.len(), "file"),
            tallies.join(", ")
        ))?;
    }
    if arguments.coverage {
        print_coverage(&spec, &coverages, arguments.format, console)?;
    }
    Ok(if unread > 0 {
        Status::Trouble
    } else {
        Status::of(invalid == 0).for_icpc(arguments.icpc)
    })
}

/// The files that `paths` stand for.
fn inputs(paths: &[PathBuf], is_fixing: bool) -> Result<Vec<PathBuf>> {
    let refuse = |message: &str| Err(Error::usage(Diagnostic::error(message)));
    match paths.iter().filter(|path| is_stdin(path)).count() {
        1.. if is_fixing => return refuse("`--fix` rewrites files, so it needs their names"),
        2.. => return refuse("standard input can be read only once"),
        _ => {}
    }
    let mut inputs = Vec::new();
    for path in paths {
        let known = inputs.len();
        match path.is_dir() && !is_stdin(path) {
            true => inputs.extend(
                files::files_under(path)?
                    .into_iter()
                    .filter(|file| files::has_extension(file, "in")),
            ),
            false => inputs.push(path.clone()),
        }
        if inputs.len() == known {
            return refuse(&format!("there is no *.in file under {}", path.display()));
        }
    }
    Ok(inputs)
}

fn examine(spec: &Spec, path: &Path, arguments: &Arguments) -> Result<Finding> {
    let mut input = open_input(path)?;
    let task = || Task {
        wants_coverage: arguments.coverage,
        ..Task::default()
    };
    let outcome = if arguments.fix {
        forgiving(spec.format(), &mut input, |input, form| {
            let coverage = spec.require_valid(input, task())?.coverage;
            if form == Form::Fixed {
                let mut pending = PendingFile::new(path)?;
                input.rewind()?;
                io::copy(input, pending.file())
                    .trying_to(format_args!("write {}", path.display()))?;
                pending.commit()?;
            }
            Ok((coverage, form == Form::Fixed))
        })
    } else {
        spec.require_valid_once(input, task())
            .map(|outcome| (outcome.coverage, false))
    };
    match outcome {
        Ok((coverage, is_fixed)) => Ok(Finding {
            faults: Vec::new(),
            is_fixed,
            coverage,
        }),
        Err(error) if error.kind() == ErrorKind::InvalidInput => Ok(Finding {
            faults: error.in_file(shown(path)).diagnostics().to_vec(),
            ..Finding::default()
        }),
        Err(error) => Err(error.in_file(shown(path))),
    }
}

fn print_finding(
    path: &Path,
    finding: &Finding,
    arguments: &Arguments,
    console: &mut Console,
) -> Result<()> {
    let Finding {
        faults, is_fixed, ..
    } = finding;
    if arguments.format == Style::Json {
        let errors: Vec<_> = faults.iter().map(|fault| json!({"line": fault.line(), "column": fault.column(), "message": fault.message(), "notes": fault.notes()})).collect();
        let file = if is_stdin(path) {
            "-".into()
        } else {
            path.to_string_lossy()
        };
        let mut object = json!({"file": file, "valid": faults.is_empty(), "errors": errors});
        if arguments.fix {
            object["fixed"] = json!(is_fixed);
        }
        return console.json(&object);
    }
    faults.iter().for_each(|fault| console.report(fault));
    let state = match faults.len() {
        0 if *is_fixed => "fixed".to_owned(),
        0 => "valid".to_owned(),
        MAX_FAULTS => format!("invalid, stopped after {MAX_FAULTS} faults"),
        count => format!("invalid, {}", counted(count, "fault")),
    };
    console.line(format_args!("{}: {state}", escape(shown(path))))
}

fn print_coverage(
    spec: &Spec,
    coverages: &[(&PathBuf, Coverage)],
    style: Style,
    console: &mut Console,
) -> Result<()> {
    let mut rows = vec![
        ["rule", "key", "bound", "reached by"]
            .map(str::to_owned)
            .to_vec(),
    ];
    let (bounds, mut reached) = (Bound::all(spec.format()), 0);
    for bound in &bounds {
        let approaches = coverages
            .iter()
            .filter_map(|(path, coverage)| Some((shown(path), coverage.nearest(bound)?)));
        let nearest = approaches.min_by_key(|(_, approach)| &approach.gap);
        let is_reached = nearest
            .as_ref()
            .is_some_and(|(_, approach)| approach.gap == Number::ZERO);
        let side = if bound.is_upper { "max" } else { "min" };
        reached += usize::from(is_reached);
        if style == Style::Json {
            let (file, value) = nearest
                .as_ref()
                .map(|(file, approach)| (file, approach.value.to_string()))
                .unzip();
            console.json(&json!({"rule": bound.rule, "key": bound.key, "side": side, "bound": bound.text, "reached": is_reached, "nearest": value, "nearest_file": file}))?;
        }
        let by = match nearest {
            Some((file, _)) if is_reached => file,
            Some((file, approach)) => format!(
                "none; the nearest is {}, in {file}",
                brief(approach.value.to_string())
            ),
            None => "none".to_owned(),
        };
        rows.push(vec![
            bound.rule.clone(),
            bound.key.to_owned(),
            format!("{side} {}", bound.text),
            by,
        ]);
    }
    if style == Style::Text {
        console.line(format_args!(
            "\n{}{reached} of {} reached",
            aligned(&rows),
            counted(bounds.len(), "bound")
        ))?;
    }
    Ok(())
}
