//! What `validate` found, in words and as JSON.

use engine::input::constraints::Reach;
use engine::input::read::MAX_FAULTS;
use engine::spec::format::Format;
use run::Finding;
use serde_json::{Value, json};
use support::diagnostic::Diagnostic;
use support::text::{aligned, brief, counted, escape};

/// The line that follows a file's faults.
pub fn verdict(name: &str, finding: &Finding) -> String {
    let state = match finding {
        Finding::Valid(_) => "valid".to_owned(),
        Finding::Fixed(..) => "fixed".to_owned(),
        Finding::Invalid(faults) if faults.len() == MAX_FAULTS => {
            format!("invalid, stopped after {MAX_FAULTS} faults")
        }
        Finding::Invalid(faults) => format!("invalid, {}", counted(faults.len(), "fault")),
    };
    format!("{}: {state}", escape(name))
}

pub fn json(file: &str, finding: &Finding) -> Value {
    let error = |fault: &Diagnostic| {
        json!({
            "line": fault.line(),
            "column": fault.column(),
            "message": fault.message(),
            "notes": fault.notes(),
        })
    };
    let errors: Vec<Value> = finding.faults().iter().map(error).collect();
    json!({"file": file, "valid": errors.is_empty(), "errors": errors})
}

/// The JSON of a file under `--fix`, which also says whether it was fixed.
pub fn json_of_fix(file: &str, finding: &Finding) -> Value {
    let mut object = json(file, finding);
    object["fixed"] = matches!(finding, Finding::Fixed(..)).into();
    object
}

/// How many files ended in each way.
#[derive(Default)]
pub struct Tally {
    valid: usize,
    fixed: usize,
    pub invalid: usize,
    pub unread: usize,
}

impl Tally {
    pub fn add(&mut self, finding: &Finding) {
        match finding {
            Finding::Valid(_) => self.valid += 1,
            Finding::Fixed(..) => self.fixed += 1,
            Finding::Invalid(_) => self.invalid += 1,
        }
    }

    pub fn summary(&self) -> String {
        let counts = [
            (self.valid, "valid"),
            (self.fixed, "fixed"),
            (self.invalid, "invalid"),
            (self.unread, "not checked"),
        ];
        let files: usize = counts.iter().map(|(count, _)| count).sum();
        let parts = counts.iter().filter(|(count, _)| *count > 0);
        let parts: Vec<String> = parts
            .map(|(count, state)| format!("{count} {state}"))
            .collect();
        format!("{}: {}", counted(files, "file"), parts.join(", "))
    }
}

pub fn coverage_table(format: &Format, reaches: &[Reach<'_, String>]) -> String {
    let mut rows = vec![
        ["rule", "key", "bound", "reached by"]
            .map(str::to_owned)
            .to_vec(),
    ];
    for reach in reaches {
        let by = match reach.nearest {
            Some((file, _)) if reach.is_reached() => file.clone(),
            Some((file, approach)) => {
                format!(
                    "none; the nearest is {}, in {file}",
                    brief(approach.value.to_string())
                )
            }
            None => "none".to_owned(),
        };
        let bound = &reach.bound;
        rows.push(vec![
            bound.constraint.rule_name(format).to_owned(),
            bound.measure.key().to_owned(),
            format!("{} {}", bound.end.name(), bound.text),
            by,
        ]);
    }
    let reached = reaches.iter().filter(|reach| reach.is_reached()).count();
    format!(
        "{}{reached} of {} reached",
        aligned(&rows),
        counted(reaches.len(), "bound")
    )
}

pub fn coverage_json(format: &Format, reach: &Reach<'_, String>) -> Value {
    let bound = &reach.bound;
    json!({
        "rule": bound.constraint.rule_name(format),
        "key": bound.measure.key(),
        "side": bound.end.name(),
        "bound": bound.text,
        "reached": reach.is_reached(),
        "nearest": reach.nearest.map(|(_, approach)| approach.value.to_string()),
        "nearest_file": reach.nearest.map(|(file, _)| file),
    })
}
