//! Writes a question bank with one question.

use base64::prelude::{BASE64_STANDARD, Engine};
use engine::spec::CompareMode;
use engine::spec::interface::Interface;
use run::LoadedSpec;
use support::error::Result;
use support::number::Number;

use super::template::{self, QuestionParts};
use super::{QuestionType, key_of};
use crate::export::{Export, ExportedTest, Weighting};
use crate::refusal;

/// The tests are few, since a student waits while they are run, and each may be compiled anew.
pub(crate) const MOST_GENERATED_TESTS: u64 = 30;
/// The most that a text column of Moodle's database is sure to hold.
const MAX_TEXT_BYTES: usize = (64 << 10) - 1;
/// `multilanguage` compiles inside each test's time. C++ was seen to take half of this.
const COMPILING_SECONDS: f64 = 3.0;
pub(crate) const FILE: &str = "question.xml";

/// Fails unless a question of this type can be made of the `spec`.
pub(crate) fn require_question_type(spec: &LoadedSpec, name: &str) -> Result<()> {
    match (&spec.manifest().interface, QuestionType::named(name)) {
        (Some(interface), _) => template::families(spec, interface, name).map(drop),
        (None, Some(own)) if !own.takes_program => Err(refusal(format!(
            "a question of the type `{name}` is for a spec with a `[function]` or a `[class]`"
        ))),
        (None, _) => Ok(()),
    }
}

/// Leaves out the tests that Moodle cannot hold.
pub(crate) fn keep_what_fits(export: &mut Export<'_>) -> Result<()> {
    export.keep_plain_tests()?;
    export.keep("an input or an answer of 64 KiB or more", |test| {
        test.input.len().max(test.answer.len()) <= MAX_TEXT_BYTES
    })?;
    export.keep("an input of only white space, which Moodle drops", |test| {
        test.input.is_empty() || !test.input.trim_ascii().is_empty()
    })?;
    export.warn_of_unended_inputs();
    Ok(())
}

pub(crate) fn export(export: &mut Export<'_>, question_type: &str) -> Result<()> {
    let marks = export.weighting().unwrap_or(Weighting::Equal);
    let points = export.points();
    let is_all_or_nothing = matches!(marks, Weighting::AllOrNothing);
    let interface = export.spec.manifest().interface.clone();
    let question = match &interface {
        Some(interface) => QuestionParts::for_calls(export, interface, question_type)?,
        None => for_programs(export, question_type),
    };
    let options = [
        ("defaultgrade", points.to_string()),
        ("penalty", "0".to_owned()),
        ("allornothing", u8::from(is_all_or_nothing).to_string()),
        ("displayfeedback", "1".to_owned()),
    ];
    // These have no default on import.
    let zeros = [
        "prototypetype",
        "penaltyregime",
        "showsource",
        "hoisttemplateparams",
        "twigall",
        "attachmentsrequired",
        "maxfilesize",
    ];

    let mut xml =
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<quiz>\n<question type=\"coderunner\">\n"
            .to_owned();
    xml += &format!("  <name>{}</name>\n", text(&export.statement.title));
    let is_odd = |character: char| character.is_control() && !"\n\t".contains(character);
    let statement = export.statement_in_html()? + &question.statement_ending;
    let statement = text(&statement.replace(is_odd, ""));
    xml += &format!("  <questiontext format=\"html\">{statement}</questiontext>\n");
    for (name, value) in options.into_iter().chain(question.options) {
        let value = value.replace(is_odd, "");
        let value = if value.contains(['<', '>', '&']) {
            cdata(&value)
        } else {
            value
        };
        xml += &format!("  <{name}>{value}</{name}>\n");
    }
    for name in zeros {
        xml += &format!("  <{name}>0</{name}>\n");
    }
    xml += "  <testcases>\n";
    for (position, test) in export.tests.iter().enumerate() {
        let mark = match &marks {
            Weighting::Weights { weights, .. } => &weights[position],
            Weighting::Equal | Weighting::AllOrNothing => &Number::ONE,
        };
        xml += &test_case(test, mark, interface.as_deref());
    }
    for (name, content) in question.support_files {
        let content = BASE64_STANDARD.encode(content);
        xml +=
            &format!("    <file name=\"{name}\" path=\"/\" encoding=\"base64\">{content}</file>\n");
    }
    xml += "  </testcases>\n</question>\n</quiz>\n";
    export.files.add(FILE, xml);
    Ok(())
}

/// A question for whole programs needs nothing but CodeRunner's own template.
fn for_programs(export: &mut Export<'_>, question_type: &str) -> QuestionParts {
    let (grader, seconds) = (grader(export), seconds(export, question_type));
    export.note("CodeRunner keeps its own memory limit, and takes `7.0` for an answer of `7`.");
    export.note("It fails a program for a compiler's warning or anything on standard error, and stops at a crash.");
    QuestionParts {
        options: vec![
            ("coderunnertype", question_type.to_owned()),
            ("grader", grader.to_owned()),
            ("cputimelimitsecs", seconds.to_string()),
        ],
        support_files: Vec::new(),
        statement_ending: String::new(),
    }
}

/// The lines as CodeRunner compares them.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.trim_ascii_end()
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_end)
}

fn seconds(export: &mut Export<'_>, question_type: &str) -> f64 {
    export.warn_of_rounded_time();
    let language = match QuestionType::named(question_type) {
        Some(own) => key_of(own.family),
        None => {
            let seconds = (export.longest_seconds() + COMPILING_SECONDS).ceil();
            export.note(format!(
                "Each test has {seconds} s, of which {COMPILING_SECONDS} are for compiling; a `--question-type` of one language needs none."
            ));
            return seconds;
        }
    };
    export.limits_in(language).cpu.as_secs_f64().ceil()
}

fn grader(export: &mut Export<'_>) -> &'static str {
    let ignores_case = export.rules.ignores_case;
    let difference = match (export.rules.comparison, ignores_case) {
        (CompareMode::Exact, false) => Some("forgive white space at the end of a line"),
        (CompareMode::Exact | CompareMode::Lines, true) => {
            Some("forgive blank lines and extra spaces")
        }
        (CompareMode::Lines, false) => None,
        _ => Some("mind white space before the answer"),
    };
    if let Some(difference) = difference {
        export.warn(format!("unlike this spec, CodeRunner will {difference}"));
    }
    if ignores_case {
        "NearEqualityGrader"
    } else {
        "EqualityGrader"
    }
}

fn test_case(test: &ExportedTest, mark: &Number, interface: Option<&Interface>) -> String {
    let [input, answer] =
        [&test.input, &test.answer].map(|bytes| text(&String::from_utf8_lossy(bytes)));
    let empty = "<text></text>".to_owned();
    let (code, input) = match interface {
        Some(interface) => (text(&template::test_code(interface, &test.input)), empty),
        None => (empty, input),
    };
    let example = u8::from(test.is_sample);
    let display = if test.is_sample { "SHOW" } else { "HIDE" };
    format!(
        r#"    <testcase testtype="0" useasexample="{example}" hiderestiffail="0" mark="{mark}">
      <testcode>{code}</testcode>
      <stdin>{input}</stdin>
      <expected>{answer}</expected>
      <extra><text></text></extra>
      <display><text>{display}</text></display>
    </testcase>
"#
    )
}

fn text(content: &str) -> String {
    format!("<text>{}</text>", cdata(content))
}

/// Wraps `content` in CDATA. The one sequence that would end a section is split over two.
fn cdata(content: &str) -> String {
    format!("<![CDATA[{}]]>", content.replace("]]>", "]]]]><![CDATA[>"))
}
