//! Moodle's Virtual Programming Lab, whose tests are one file of `tag=value` lines.
//!
//! An output is exact in quotes, a regular expression in slashes, and otherwise loose.

mod export;
mod import;

use engine::spec::{CompareMode, Output};
pub(super) use export::{
    MOST_GENERATED_TESTS, export, has_own_checker, keep_what_fits, tolerance_loss,
};
pub(super) use import::import;

use crate::backslashed;

/// The tolerance of VPL's loose comparison of real numbers.
const RELATIVE_TOLERANCE: &str = "0.0001";

pub(super) const FILE: &str = "vpl_evaluate.cases";
/// An export has the activity's description in this file.
pub(super) const STATEMENT: &str = "statement.html";

#[derive(Default)]
struct VplCase {
    name: String,
    input: String,
    /// The outputs, any of which may match.
    outputs: Vec<String>,
    reduction: Option<String>,
    /// A student who fails sees this in place of the input and the answer.
    fail_message: String,
    /// The line of a tag that a spec has nothing for.
    unsupported: Option<String>,
}

/// A cases file, as VPL's evaluator reads it.
#[derive(Default)]
struct CasesFile {
    cases: Vec<VplCase>,
    /// The lines whose tag VPL does not know.
    unknown: Vec<String>,
}

/// How an output is compared.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OutputKind<'a> {
    Exact(&'a str),
    /// The words or numbers of the output must be there.
    Loose,
    /// A regular expression, an answer that anything may come before, or one with no words.
    Other,
}

impl<'a> OutputKind<'a> {
    fn of(output: &'a str) -> Self {
        let output = output.trim_ascii();
        let is_pattern = output
            .strip_prefix('/')
            .is_some_and(|rest| rest.len() > 1 && rest.contains('/'));
        let opened = output.strip_prefix('"');
        match opened.and_then(|rest| rest.strip_suffix('"')) {
            Some(text) => Self::Exact(text),
            None if is_pattern || output.starts_with('*') => Self::Other,
            None if output.contains(char::is_alphanumeric) => Self::Loose,
            None => Self::Other,
        }
    }
}

/// Gives the letters before the first `=` of `line`, and the text after it.
fn tag(line: &str) -> (String, &str) {
    let (name, value) = line.split_once('=').unwrap_or_default();
    let letters = name.chars().filter(char::is_ascii_alphabetic);
    (String::from_iter(letters).to_ascii_lowercase(), value)
}

impl CasesFile {
    fn parse(text: &str) -> Self {
        let text = text.replace('\r', "");
        let mut file = Self::default();
        let mut case = VplCase::default();
        let mut has_begun = false;
        let mut input_end = "";
        let mut output_end = "";
        let mut lines = text.lines().peekable();
        while let Some(line) = lines.next() {
            let (name, first) = tag(line);
            // It runs to its marker, or with none, to the next tag that ends a value.
            let mut value = |marker: &str| {
                let mut value = String::new();
                let mut next = Some(first);
                while let Some(line) = next {
                    if !marker.is_empty()
                        && let Some((last, _)) = line.split_once(marker)
                    {
                        return value + last;
                    }
                    value += &format!("{line}\n");
                    next = lines
                        .next_if(|line| !marker.is_empty() || !ends_value(&name, &tag(line).0));
                }
                if name == "output" {
                    value.pop();
                }
                value
            };
            match name.as_str() {
                "case" => {
                    if has_begun {
                        file.cases.push(std::mem::take(&mut case));
                    }
                    case.name = first.trim().to_owned();
                }
                "input" => case.input += &value(input_end),
                "output" => case.outputs.push(value(output_end)),
                "gradereduction" => case.reduction = Some(first.trim().to_owned()),
                "failmessage" => case.fail_message = first.trim().to_owned(),
                "inputend" => input_end = first.trim(),
                "outputend" => output_end = first.trim(),
                "programtorun" | "programarguments" | "expectedexitcode" | "variation" => {
                    if !first.trim().is_empty() {
                        case.unsupported = Some(line.trim().to_owned());
                    }
                }
                "" => {}
                _ => file.unknown.push(line.trim().to_owned()),
            }
            has_begun |= ["case", "input", "output", "gradereduction"].contains(&name.as_str());
        }
        file.cases.extend(has_begun.then_some(case));
        file
    }
}

fn ends_value(own_tag: &str, tag: &str) -> bool {
    ["case", "output", "gradereduction"].contains(&tag) || (own_tag == "output" && tag == "input")
}

/// The POSIX regular expression, with its slashes and flags, that accepts what the `rules` do for
/// this `answer`. It is `None` if only the same bytes will do.
fn pattern(answer: &str, rules: &Output) -> Option<String> {
    let body = match rules.comparison {
        CompareMode::Exact if !rules.ignores_case => return None,
        CompareMode::Exact if rules.ignores_final_newline => {
            literal(answer.strip_suffix('\n').unwrap_or(answer)) + "\n?"
        }
        CompareMode::Exact => literal(answer),
        CompareMode::Lines => {
            let lines = answer.trim_ascii_end().split('\n');
            let lines = lines.map(|line| literal(line.trim_ascii_end()));
            Vec::from_iter(lines).join("[[:blank:]]*\n") + "[[:space:]]*"
        }
        CompareMode::Tokens | CompareMode::Lenient => {
            let words: Vec<String> = answer.split_ascii_whitespace().map(literal).collect();
            format!("[[:space:]]*{}[[:space:]]*", words.join("[[:space:]]+"))
        }
    };
    let flags = if rules.ignores_case { "i" } else { "" };
    Some(format!("/^{body}$/{flags}"))
}

fn literal(text: &str) -> String {
    backslashed(text, r"\.[()*+?{|^$")
}
