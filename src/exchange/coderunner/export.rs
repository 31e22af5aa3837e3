//! Writing a question bank with one question.

use super::QUESTION_TYPES;
use crate::exchange::material::{Case, Export, Marks, Material};
use crate::spec::Comparison;
use crate::support::bundle::Bundle;
use crate::support::error::Result;
use crate::support::number::Number;

/// A student waits while they are run, and each may be compiled anew.
pub(in crate::exchange) const MOST_GENERATED_TESTS: u64 = 30;
/// What a text column is sure to hold.
const MAX_TEXT_BYTES: usize = (64 << 10) - 1;
/// Its limit is on address space, of which a runtime takes far more than it uses.
const DEFAULT_MEMORY_MIB: u64 = 400;
const FILE: &str = "question.xml";

pub(in crate::exchange) fn export(
    material: &mut Material<'_>,
    question_type: Option<&str>,
) -> Result<Export> {
    material.keep_plain_text()?;
    material.keep("an input or an answer of 64 KiB or more", |case| {
        case.input.len().max(case.answer.len()) <= MAX_TEXT_BYTES
    })?;
    material.warn_of_languages();
    material.warn_of_exit_code();
    material.warn_of_loss_in_html();
    let marks = material.marks();
    let points = material.points();
    let options = [
        ("defaultgrade", points.to_string()),
        ("penalty", "0".to_owned()),
        (
            "coderunnertype",
            question_type.unwrap_or(QUESTION_TYPES[0]).to_owned(),
        ),
        (
            "allornothing",
            u8::from(matches!(marks, Marks::AllOrNothing)).to_string(),
        ),
        ("grader", grader(material).to_owned()),
        ("cputimelimitsecs", material.whole_seconds().to_string()),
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
    xml += &format!("  <name>{}</name>\n", text(&material.title()));
    let statement = material.statement.html().replace(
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
            Marks::Weights(weights) => &weights[position],
            Marks::Equal | Marks::AllOrNothing => &Number::ONE,
        };
        xml += &test_case(case, mark);
    }
    xml += "  </testcases>\n</question>\n</quiz>\n";
    material.notes.push(format!("CodeRunner keeps its own memory limit, about {DEFAULT_MEMORY_MIB} MB, and takes `7.0` for an answer of `7`."));
    material.notes.push("It fails a program for a compiler's warning or anything on standard error, and stops at a crash.".to_owned());
    let mut files = Bundle::default();
    files.add(FILE, xml);
    Ok(Export { files, main: FILE })
}

fn grader(material: &mut Material<'_>) -> &'static str {
    let (grader, difference) = match (material.rules.comparison, material.rules.ignores_case) {
        (Comparison::Lines, false) => return "EqualityGrader",
        (Comparison::Exact, false) => {
            ("EqualityGrader", "forgive white space at the end of a line")
        }
        (Comparison::Exact | Comparison::Lines, true) => {
            ("NearEqualityGrader", "forgive blank lines and extra spaces")
        }
        (_, true) => ("NearEqualityGrader", "mind where lines end"),
        (_, false) => (
            "NearEqualityGrader",
            "ignore case, and mind where lines end",
        ),
    };
    material.warn(format!("unlike this spec, CodeRunner will {difference}"));
    grader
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
