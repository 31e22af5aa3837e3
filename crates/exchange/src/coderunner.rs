//! CodeRunner, a type of question in Moodle, in the XML of Moodle's question bank.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use engine::spec::{CompareMode, Output};
use support::error::{Error, Result};
use support::files;
use support::number::Number;
use support::text::{first_few, quote};

use crate::exercise::ImportedExercise;
use crate::export::{Export, ExportedTest, Weighting};
use crate::xml::{self, XmlElement};
use crate::{non_negative, refusal};

/// The types that run a whole program on standard input. The first lets the student pick a language.
pub const QUESTION_TYPES: [&str; 5] = [
    "multilanguage",
    "c_program",
    "cpp_program",
    "java_program",
    "python3",
];

/// The tests are few, since a student waits while they are run, and each may be compiled anew.
pub(crate) const MOST_GENERATED_TESTS: u64 = 30;
/// The most that a text column of Moodle's database is sure to hold.
const MAX_TEXT_BYTES: usize = (64 << 10) - 1;
/// `multilanguage` compiles inside each test's time. C++ was seen to take half of this.
const COMPILING_SECONDS: f64 = 3.0;
pub(crate) const FILE: &str = "question.xml";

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

/// Writes a question bank with one question.
pub(crate) fn export(export: &mut Export<'_>, question_type: &str) -> Result<()> {
    let marks = export.weighting().unwrap_or(Weighting::Equal);
    let points = export.points();
    let is_all_or_nothing = matches!(marks, Weighting::AllOrNothing);
    let (grader, seconds) = (grader(export), seconds(export, question_type));
    let options = [
        ("defaultgrade", points.to_string()),
        ("penalty", "0".to_owned()),
        ("coderunnertype", question_type.to_owned()),
        ("allornothing", u8::from(is_all_or_nothing).to_string()),
        ("grader", grader.to_owned()),
        ("cputimelimitsecs", seconds.to_string()),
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
    let statement = text(&export.statement_in_html()?.replace(is_odd, ""));
    xml += &format!("  <questiontext format=\"html\">{statement}</questiontext>\n");
    for (name, value) in options {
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
        xml += &test_case(test, mark);
    }
    xml += "  </testcases>\n</question>\n</quiz>\n";
    export.note("CodeRunner keeps its own memory limit, and takes `7.0` for an answer of `7`.");
    export.note("It fails a program for a compiler's warning or anything on standard error, and stops at a crash.");
    export.files.add(FILE, xml);
    Ok(())
}

/// The lines as CodeRunner compares them.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.trim_ascii_end()
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_end)
}

fn seconds(export: &mut Export<'_>, question_type: &str) -> f64 {
    export.warn_of_rounded_time();
    let language = match question_type {
        "c_program" => "c",
        "cpp_program" => "cpp",
        "java_program" => "java",
        "python3" => "python",
        _ => {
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

fn test_case(test: &ExportedTest, mark: &Number) -> String {
    let [input, answer] =
        [&test.input, &test.answer].map(|bytes| text(&String::from_utf8_lossy(bytes)));
    let example = u8::from(test.is_sample);
    let display = if test.is_sample { "SHOW" } else { "HIDE" };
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

/// Wraps `content` in CDATA. The one sequence that would end a section is split over two.
fn text(content: &str) -> String {
    let content = content.replace("]]>", "]]]]><![CDATA[>");
    format!("<text><![CDATA[{content}]]></text>")
}

/// The default limits are those of Jobe, which runs CodeRunner's programs.
const DEFAULT_SECONDS: Number = Number::int(5);
const DEFAULT_MEMORY_MIB: Number = Number::int(400);
/// This stands for a limit of 0, which means none.
const UNLIMITED_MEMORY_MIB: Number = Number::int(4096);
/// The fields that are carried over, or that only concern Moodle's own pages.
const FIELDS: [&str; 36] = [
    "name",
    "questiontext",
    "defaultgrade",
    "coderunnertype",
    "prototypetype",
    "allornothing",
    "answer",
    "testcases",
    "template",
    "grader",
    "cputimelimitsecs",
    "memlimitmb",
    "twigall",
    "precheck",
    "penalty",
    "hidden",
    "idnumber",
    "hidecheck",
    "showsource",
    "answerboxlines",
    "answerboxcolumns",
    "useace",
    "resultcolumns",
    "validateonsave",
    "acelang",
    "hoisttemplateparams",
    "extractcodefromjson",
    "templateparamslang",
    "templateparamsevalpertry",
    "templateparamsevald",
    "uiplugin",
    "uiparameters",
    "maxfilesize",
    "displayfeedback",
    "giveupallowed",
    "language",
];

/// Reads the one question of a bank, or the question that `wanted` names or numbers.
pub(crate) fn import(text: &str, wanted: Option<&str>) -> Result<ImportedExercise> {
    let document = xml::parse(text)?;
    let questions = XmlElement::around(&document).at("quiz/question");
    let is_exercise = |question: &XmlElement<'_>| {
        question.attribute("type") == "coderunner"
            && matches!(question.text("prototypetype").trim(), "" | "0")
    };
    let question = choose(&Vec::from_iter(questions.filter(is_exercise)), wanted)?;

    require_whole_program(question)?;
    let mut exercise = ImportedExercise::default();
    exercise.set("title", question.text("name").trim());
    add_statement(&mut exercise, question)?;
    let marks = add_cases(&mut exercise, question)?;
    add_solution(&mut exercise, question);
    let field = |name: &str| number(name, question.text(name));
    let seconds = field("cputimelimitsecs")?.filter(|seconds| *seconds > Number::ZERO);
    let memory = match field("memlimitmb")? {
        Some(mib) if mib == Number::ZERO => UNLIMITED_MEMORY_MIB,
        mib => mib.unwrap_or(DEFAULT_MEMORY_MIB),
    };
    let limits = [
        format!("seconds = {}", seconds.unwrap_or(DEFAULT_SECONDS)),
        format!("memory_mib = {memory}"),
    ];
    exercise.add_table("[limits]", limits);
    compare(&mut exercise, question)?;

    let points = field("defaultgrade")?.unwrap_or(Number::ONE);
    if points == Number::ZERO {
        let message = "the question is worth 0, and a spec must be worth more";
        return Err(refusal(message).note("raise its `defaultgrade`"));
    }
    let are_points = marks
        .iter()
        .all(|mark| *mark == marks[0] && *mark > Number::ZERO)
        && points == Number::int(marks.len() as i64);
    if question.text("allornothing").trim() != "0" {
        exercise.score_all_or_nothing(&points);
    } else if !are_points && !marks.is_empty() {
        exercise.score_each_case(&points, None, marks)?;
    }
    let is_set = |field: &XmlElement<'_>| {
        !["", "0"].contains(&question.text(field.name()).trim())
            || field.at("file").next().is_some()
    };
    let is_unread = |field: &XmlElement<'_>| !FIELDS.contains(&field.name());
    let others = question.children().filter(is_unread).filter(is_set);
    let others = Vec::from_iter(others.map(|field| quote(field.name())));
    exercise.warn_of(
        "a spec has nothing for these fields, so they are left out",
        &others,
    );
    Ok(exercise)
}

/// Reads the `text` of the field of this `name`, and gives `None` if it is empty.
fn number(name: &str, text: &str) -> Result<Option<Number>> {
    match non_negative(text.trim()) {
        None if !text.trim().is_empty() => Err(refusal(format!(
            "a `{name}` of {} is not a number, 0 or more",
            quote(text)
        ))),
        number => Ok(number.map(Number::trimmed)),
    }
}

/// Refuses a question that does more than run the student's program as it is.
fn require_whole_program(question: XmlElement<'_>) -> Result<()> {
    let refuse = |message: String, advice: &str| Err(refusal(message).note(advice));
    let mut cases = question.at("testcases/testcase");
    if let Some(position) = cases.position(|case| !case.text("testcode").trim().is_empty()) {
        return refuse(
            format!("test {} runs code of its own", position + 1),
            "only questions whose tests are standard input can be imported; for a function, write a spec with a `driver`",
        );
    }
    let kind = question.text("coderunnertype").trim();
    if kind == "python3_w_input" {
        return refuse(
            format!("a question of the type `{kind}` cannot be imported"),
            "its expected outputs have the echo of each input, which no program prints by itself",
        );
    }
    if !QUESTION_TYPES.contains(&kind) {
        return refuse(
            format!(
                "the type {} may have a template or a grader that is not in this file",
                quote(kind)
            ),
            "if it only runs a whole program on standard input, change `coderunnertype` to `multilanguage`",
        );
    }
    let template = question.text("template").replace(char::is_whitespace, "");
    if !["", "{{STUDENT_ANSWER}}"].contains(&&*template) {
        return refuse(
            "the question has a template of its own, which only Moodle can run".to_owned(),
            "if programs can be run as they are, empty `<template>`; for a function, write a spec with a `driver`",
        );
    }
    if question.at("testcases/file").next().is_some() {
        return refuse(
            "the question gives programs support files, which a spec cannot".to_owned(),
            "if no program needs them, remove them from the question",
        );
    }
    Ok(())
}

fn has_twig(question: XmlElement<'_>, text: &str) -> bool {
    question.text("twigall").trim() == "1" && (text.contains("{{") || text.contains("{%"))
}

fn add_statement(exercise: &mut ImportedExercise, question: XmlElement<'_>) -> Result<()> {
    let text = question.text("questiontext");
    let (Some(statement), false) = (question.at("questiontext").next(), text.trim().is_empty())
    else {
        return Ok(());
    };
    if has_twig(question, text) {
        exercise.warn("the statement is a Twig template, and is kept as it is written");
    }
    let name = match statement.attribute("format") {
        "markdown" => "statement.md",
        "plain_text" => "statement.txt",
        _ => "statement.html",
    };
    exercise.set("statement", name);
    exercise
        .files
        .add(name, text.replace("@@PLUGINFILE@@/", "statement/"));
    for file in statement.at("file") {
        let name = file.attribute("name");
        let content = BASE64_STANDARD.decode(file.content().replace(char::is_whitespace, ""));
        let content = content
            .map_err(|_| refusal(format!("the statement's file {} is damaged", quote(name))))?;
        let mut path = PathBuf::from("statement/");
        let parts = file.attribute("path").split('/').chain([name]);
        for part in parts.filter(|part| !part.is_empty()) {
            if part.starts_with('.') || part.contains(['/', '\\', ':']) {
                path.push(files::safe_name(part));
            } else {
                path.push(part);
            }
        }
        exercise.files.add(path, content);
    }
    Ok(())
}

fn choose<'a>(questions: &[XmlElement<'a>], wanted: Option<&str>) -> Result<XmlElement<'a>> {
    let name = |question: XmlElement<'a>| question.text("name").trim();
    let numbered = || questions.iter().copied().zip(1_usize..);
    let is_wanted = |&(question, number): &(XmlElement<'a>, usize)| {
        wanted.is_none_or(|wanted| wanted == name(question) || wanted.parse() == Ok(number))
    };
    let message = match numbered().filter(is_wanted).collect::<Vec<_>>()[..] {
        [(only, _)] => return Ok(only),
        _ if questions.is_empty() => return Err(refusal("it has no CodeRunner question")),
        [] => format!("it has no question {}", quote(wanted.unwrap_or_default())),
        _ => "it has several questions".to_owned(),
    };
    let names: Vec<String> = numbered()
        .map(|(question, number)| format!("{number} {}", quote(name(question))))
        .collect();
    Err(refusal(message).note(format!(
        "choose with `--question`, from {}",
        first_few(&names)
    )))
}

/// Adds the question's tests, and gives the mark of each.
fn add_cases(exercise: &mut ImportedExercise, question: XmlElement<'_>) -> Result<Vec<Number>> {
    let mut marks = Vec::new();
    let (mut prechecks, mut with_extra, mut shown) = (Vec::new(), Vec::new(), Vec::new());
    for (case, position) in question.at("testcases/testcase").zip(1..) {
        let name = format!("test {position}");
        let refuse = |fault: &str| Err::<_, Error>(refusal(format!("{name} {fault}")));
        // With a precheck of selected tests, these are for that alone.
        if question.text("precheck").trim() == "3" && case.attribute("testtype") == "1" {
            prechecks.push(name);
            continue;
        }
        // Old releases call it `output`.
        let is_there = |field: &&str| case.at(field).next().is_some();
        let Some(field) = ["output", "expected"].into_iter().find(is_there) else {
            return refuse("has no `<expected>`");
        };
        let [input, answer] = ["stdin", field].map(|field| ended(case.text(field)));
        if has_twig(question, &input) || has_twig(question, &answer) {
            return refuse("is a Twig template, which only Moodle can fill in");
        }
        let is_sample = case.attribute("useasexample") == "1";
        let usual = if is_sample { "SHOW" } else { "HIDE" };
        if !["", usual].contains(&case.text("display").trim())
            || case.attribute("hiderestiffail") == "1"
        {
            shown.push(name.clone());
        }
        if !case.text("extra").trim().is_empty() {
            with_extra.push(name);
        }
        exercise.add_case(is_sample, input, vec![answer]);
        marks.push(number("mark", case.attribute("mark"))?.unwrap_or(Number::ONE));
    }
    exercise.warn_of(
        "left out, since they are only for the precheck and earn nothing",
        &prechecks,
    );
    exercise.warn_of(
        "the field `extra`, which only a template reads, is left out of",
        &with_extra,
    );
    exercise.warn_of(
        "a spec shows its examples and hides its other tests, so `display` and `hiderestiffail` are left out of",
        &shown,
    );
    Ok(marks)
}

/// Adds the last line end that a form's field lacks. CodeRunner adds it to an input, and ignores it in an output.
fn ended(field: &str) -> String {
    let text = field.replace("\r\n", "\n");
    if text.is_empty() || text.ends_with('\n') {
        text
    } else {
        text + "\n"
    }
}

fn add_solution(exercise: &mut ImportedExercise, question: XmlElement<'_>) {
    let name = match question.text("coderunnertype").trim() {
        _ if question.text("answer").trim().is_empty() => return,
        "c_program" => "solution.c",
        "cpp_program" => "solution.cpp",
        "java_program" => "Solution.java",
        "python3" => "solution.py",
        _ => {
            exercise.warn("the file does not say the language of the sample answer, which is kept as answer.txt");
            return exercise.files.add("answer.txt", question.text("answer"));
        }
    };
    exercise.files.add(name, question.text("answer"));
    exercise.offer_solution(name);
}

fn compare(exercise: &mut ImportedExercise, question: XmlElement<'_>) -> Result<()> {
    let comparison = match question.text("grader").trim() {
        "" | "EqualityGrader" => CompareMode::Lines,
        "NearEqualityGrader" => {
            exercise.warn("`NearEqualityGrader` becomes `compare = \"tokens\"`, which does not mind where lines end");
            CompareMode::Tokens
        }
        other => {
            let advice = "its expected outputs need not be answers; write a spec with a `checker`";
            let grader = quote(other);
            let message = format!("a question that is graded by {grader} cannot be imported");
            return Err(refusal(message).note(advice));
        }
    };
    exercise.compare_by(&Output {
        comparison,
        ignores_case: comparison.ignores_case_by_default(),
        ..Output::default()
    });
    Ok(())
}
