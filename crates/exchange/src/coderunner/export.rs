//! Writing a question bank with one question.

use engine::spec::Comparison;
use engine::spec::language::Language;
use support::bundle::Bundle;
use support::error::Result;
use support::number::Number;

use super::QUESTION_TYPES;
use crate::material::{Case, Export, Marks, Material};

/// A student waits while they are run, and each may be compiled anew.
pub(crate) const MOST_GENERATED_TESTS: u64 = 30;
/// What a text column is sure to hold.
const MAX_TEXT_BYTES: usize = (64 << 10) - 1;
/// `multilanguage` compiles inside each test's time. C++ was seen to take half of this.
const COMPILING_SECONDS: f64 = 3.0;
const FILE: &str = "question.xml";

pub(crate) fn export(material: &mut Material<'_>, question_type: Option<&str>) -> Result<Export> {
    material.keep_without_ties()?;
    material.keep_plain_text()?;
    material.keep("an input or an answer of 64 KiB or more", |case| {
        case.input.len().max(case.answer.len()) <= MAX_TEXT_BYTES
    })?;
    material.keep("an input of only white space, which Moodle drops", |case| {
        case.input.is_empty() || !case.input.trim_ascii().is_empty()
    })?;
    material.warn_of_unended_inputs();
    material.warn_of_commands();
    material.differ_in_exit_code();
    material.differ_if_several_answers(|first, other| lines(first).eq(lines(other)));
    let question_type = question_type.unwrap_or(QUESTION_TYPES[0]);
    let marks = material.marks();
    if let Marks::Weights { weights, total } = &marks
        && weights.iter().sum::<Number>() != *total
    {
        material.differ(
            "CodeRunner shares the grade among the tests, and has nothing like `total_weight`"
                .to_owned(),
            "remove that key",
        );
    }
    let points = material.points();
    let options = [
        ("defaultgrade", points.to_string()),
        ("penalty", "0".to_owned()),
        ("coderunnertype", question_type.to_owned()),
        (
            "allornothing",
            u8::from(matches!(marks, Marks::AllOrNothing)).to_string(),
        ),
        ("grader", grader(material).to_owned()),
        (
            "cputimelimitsecs",
            seconds(material, question_type).to_string(),
        ),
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
    xml += &format!("  <name>{}</name>\n", text(&material.statement.title));
    let statement = material.statement_in_html()?.replace(
        |character: char| character.is_control() && !"\n\t".contains(character),
        "",
    );
    xml += &format!(
        "  <questiontext format=\"html\">{}</questiontext>\n",
        text(&statement)
    );
    for (name, value) in options
        .into_iter()
        .chain(zeros.map(|name| (name, "0".to_owned())))
    {
        xml += &format!("  <{name}>{value}</{name}>\n");
    }
    xml += "  <testcases>\n";
    for (position, case) in material.cases.iter().enumerate() {
        let mark = match &marks {
            Marks::Weights { weights, .. } => &weights[position],
            Marks::Equal | Marks::AllOrNothing => &Number::ONE,
        };
        xml += &test_case(case, mark);
    }
    xml += "  </testcases>\n</question>\n</quiz>\n";
    material.notes.push(
        "CodeRunner keeps its own memory limit, and takes `7.0` for an answer of `7`.".to_owned(),
    );
    material.notes.push("It fails a program for a compiler's warning or anything on standard error, and stops at a crash.".to_owned());
    let mut files = Bundle::default();
    files.add(FILE, xml);
    material.finish(files, FILE)
}

/// The lines as CodeRunner compares them.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.trim_ascii_end()
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_end)
}

fn seconds(material: &mut Material<'_>, question_type: &str) -> f64 {
    material.warn_of_rounded_time();
    let language = match question_type {
        "c_program" => Language::C,
        "cpp_program" => Language::Cpp,
        "java_program" => Language::Java,
        "python3" => Language::Python,
        _ => {
            let seconds = (material.longest_seconds() + COMPILING_SECONDS).ceil();
            material.notes.push(format!(
                "Each test has {seconds} s, of which {COMPILING_SECONDS} are for compiling; a `--question-type` of one language needs none."
            ));
            return seconds;
        }
    };
    material.spec.limits_in(language).cpu.as_secs_f64().ceil()
}

fn grader(material: &mut Material<'_>) -> &'static str {
    let rules = &material.rules;
    let (comparison, ignores_case) = (rules.comparison, rules.ignores_case);
    let has_several_words =
        |case: &Case| case.answer.trim_ascii().iter().any(u8::is_ascii_whitespace);
    if comparison == Comparison::Tokens && material.cases.iter().any(has_several_words) {
        material.differ(
            "CodeRunner minds where lines end, so it would fail a right answer that is laid out in other lines".to_owned(),
            "set `compare = \"lines\"`, and state the layout",
        );
    }
    let difference = match (comparison, ignores_case) {
        (Comparison::Exact, false) => Some("forgive white space at the end of a line"),
        (Comparison::Exact | Comparison::Lines, true) => {
            Some("forgive blank lines and extra spaces")
        }
        (Comparison::Lines, false) => None,
        _ => Some("mind white space before the answer"),
    };
    if let Some(difference) = difference {
        material.warn(format!("unlike this spec, CodeRunner will {difference}"));
    }
    if ignores_case {
        "NearEqualityGrader"
    } else {
        "EqualityGrader"
    }
}

fn test_case(case: &Case, mark: &Number) -> String {
    let [input, answer] =
        [&case.input, &case.answer].map(|bytes| text(&String::from_utf8_lossy(bytes)));
    let example = u8::from(case.is_sample);
    let display = if case.is_sample { "SHOW" } else { "HIDE" };
    format!(
        r#"    <testcase testtype="0" useasexample="{example}" hiderestiffail="0" mark="{mark}">
      <testcode><text></text></testcode>
      <stdin>{input}</stdin>
      <expected>{answer}</expected>
      <extra><text></text></extra>
      <display><text>{display}</text></display>
    </testcase>
"#
    )
}

/// The one thing that would end the section is split over two.
fn text(content: &str) -> String {
    format!(
        "<text><![CDATA[{}]]></text>",
        content.replace("]]>", "]]]]><![CDATA[>")
    )
}
