//! `validate`: checks inputs strictly, and may fix their slips.

use std::path::{Path, PathBuf};

use engine::input::constraints::{Coverage, Reach};
use report::validation::{self, Tally};
use run::{Finding, Inspection, LoadedSpec};
use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind, Result};
use support::text::{listed, quote};
use support::{files, parallel};

use super::{Console, Exit, ReportFormat, SpecArgument, is_stdin, open_input, shown};

#[derive(clap::Args)]
pub(super) struct ValidateArguments {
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
    #[arg(long, value_enum, default_value_t = ReportFormat::Text)]
    format: ReportFormat,
}

pub(super) fn run(arguments: &ValidateArguments, console: &mut Console) -> Result<Exit> {
    let spec = arguments.spec.load(console)?;
    spec.require_grammar("validate an input")?;
    let (paths, ignored): (Vec<_>, Vec<_>) = arguments
        .paths
        .iter()
        .partition(|word| arguments.is_path(word));
    if !ignored.is_empty() {
        let words = listed(ignored.iter().map(|word| quote(shown(word))), "and");
        let warning = Diagnostic::warning(format!("ignoring {words}: a spec takes no arguments"));
        console.report(&warning.note("bounds that differ by test group need a spec each"));
    }
    let paths = arguments.files(&paths)?;
    let mut tally = Tally::default();
    let mut coverages = Vec::new();
    let inspect = |path: &PathBuf| {
        let inspection = Inspection {
            fix_into: arguments.fix.then_some(path),
            wants_coverage: arguments.coverage,
        };
        inspection.run(&spec, open_input(path)?, &shown(path))
    };
    parallel::in_order(&paths, inspect, |path, finding| {
        match finding {
            Ok(finding) => {
                print_finding(path, &finding, arguments, console)?;
                if let Finding::Fixed(_, kept) = &finding {
                    console.tell_kept(kept);
                }
                tally.add(&finding);
                if let Some(coverage) = finding.coverage() {
                    coverages.push((shown(path), coverage.clone()));
                }
            }
            Err(error) if error.kind() == ErrorKind::Io => {
                console.report(&error);
                tally.unread += 1;
            }
            Err(error) => return Err(error.note(format!("while checking {}", shown(path)))),
        }
        Ok(())
    })?;

    if arguments.format == ReportFormat::Text && paths.len() > 1 {
        console.line(tally.summary())?;
    }
    if arguments.coverage {
        print_coverage(&spec, &coverages, arguments.format, console)?;
    }
    if tally.unread > 0 {
        return Ok(Exit::Trouble);
    }
    Ok(Exit::of(tally.invalid == 0).for_icpc(arguments.icpc))
}

impl ValidateArguments {
    /// An ICPC judge passes the package's `input_validator_args` too.
    fn is_path(&self, word: &Path) -> bool {
        !self.icpc || is_stdin(word) || word.exists() || files::has_extension(word, "in")
    }

    /// The files that the `paths` stand for.
    fn files(&self, paths: &[&PathBuf]) -> Result<Vec<PathBuf>> {
        let stdin = PathBuf::from("-");
        let paths = if paths.is_empty() { &[&stdin] } else { paths };
        let refuse = |message: &str| Err(Error::usage(Diagnostic::error(message)));
        match paths.iter().filter(|path| is_stdin(path)).count() {
            1.. if self.fix => return refuse("`--fix` rewrites files, so it needs their names"),
            2.. => return refuse("standard input can be read only once"),
            _ => {}
        }
        let mut inputs = Vec::new();
        // `tests/*` names the copies that an earlier `--fix` kept, too.
        let is_wanted = |path: &&&PathBuf| paths.len() == 1 || !files::is_kept_copy(path);
        for &path in paths.iter().filter(is_wanted) {
            if is_stdin(path) || !path.is_dir() {
                inputs.push(path.clone());
                continue;
            }
            let mut inside = files::files_under(path)?;
            inside.retain(|file| files::has_extension(file, "in"));
            if inside.is_empty() {
                return refuse(&format!("there is no *.in file under {}", path.display()));
            }
            inputs.extend(inside);
        }
        if inputs.is_empty() {
            return refuse("these are all kept copies; name one alone to check it");
        }
        Ok(inputs)
    }
}

fn print_finding(
    path: &Path,
    finding: &Finding,
    arguments: &ValidateArguments,
    console: &mut Console,
) -> Result<()> {
    let file = path.to_string_lossy();
    match arguments.format {
        ReportFormat::Json if arguments.fix => {
            console.json(&validation::json_of_fix(&file, finding))
        }
        ReportFormat::Json => console.json(&validation::json(&file, finding)),
        ReportFormat::Text => {
            for fault in finding.faults() {
                console.report(fault);
            }
            console.line(validation::verdict(&shown(path), finding))
        }
    }
}

fn print_coverage(
    spec: &LoadedSpec,
    coverages: &[(String, Coverage)],
    style: ReportFormat,
    console: &mut Console,
) -> Result<()> {
    let format = spec.format();
    let reaches = Reach::all(format, coverages);
    if style == ReportFormat::Text {
        let table = validation::coverage_table(format, &reaches);
        return console.line(format_args!("\n{table}"));
    }
    for reach in &reaches {
        console.json(&validation::coverage_json(format, reach))?;
    }
    Ok(())
}
