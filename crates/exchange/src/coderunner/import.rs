//! Reads one question of a bank.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use engine::spec::interface::Family;
use engine::spec::{CompareMode, Output};
use regex::Regex;
use support::error::{Error, Result};
use support::files;
use support::number::Number;
use support::text::{first_few, quote};

use super::reading::{CodeQuestion, QuestionTest, Reading};
use super::{ANY_LANGUAGE, QuestionType, TYPES, script, solution_name, template};
use crate::exercise::{ImportedExercise, ImportedGroup};
use crate::xml::{self, XmlElement};
use crate::{non_negative, refusal};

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

const TEST_CODE: &str = "{{TEST.testcode}}";
/// The fields that go with a template.
const TEMPLATE_FIELDS: [&str; 3] = ["sandboxparams", "iscombinatortemplate", "testsplitterre"];

/// Reads the one question of a bank, or the question that `wanted` names or numbers.
pub(crate) fn import(text: &str, wanted: Option<&str>) -> Result<ImportedExercise> {
    let document = xml::parse(text)?;
    let questions = XmlElement::around(&document).at("quiz/question");
    let is_exercise = |question: &XmlElement<'_>| {
        question.attribute("type") == "coderunner"
            && matches!(question.text("prototypetype").trim(), "" | "0")
    };
    let question = choose(&Vec::from_iter(questions.filter(is_exercise)), wanted)?;

    let mut exercise = ImportedExercise::default();
    exercise.set("title", question.text("name").trim());
    add_statement(&mut exercise, question)?;
    let tests = read_tests(&mut exercise, question)?;
    let is_ours = template::is_ours(question.text("template"));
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
    // With our template, the question's limits are those of all its tests together.
    exercise.add_table("[limits]", limits.into_iter().filter(|_| !is_ours));

    let points = field("defaultgrade")?.unwrap_or(Number::ONE);
    if points == Number::ZERO {
        let message = "the question is worth 0, and a spec must be worth more";
        return Err(refusal(message).note("raise its `defaultgrade`"));
    }
    let cases = reading(&mut exercise, question, &tests)?.add_to(&mut exercise, &tests);
    let groups = tests
        .iter()
        .zip(cases)
        .map(|(test, case)| ImportedGroup::of(&case, test.mark.clone()));
    let groups = Vec::from_iter(groups);
    let is_point =
        |own: &ImportedGroup| own.weight == groups[0].weight && own.weight > Number::ZERO;
    let are_points = groups.iter().all(is_point) && points == Number::int(groups.len() as i64);
    if question.text("allornothing").trim() != "0" {
        exercise.score_all_or_nothing(&points);
    } else if !are_points && !groups.is_empty() {
        exercise.score_by(&points, None, &groups)?;
    }
    let is_set = |field: &XmlElement<'_>| {
        !["", "0"].contains(&question.text(field.name()).trim())
            || field.at("file").next().is_some()
    };
    let is_unread = |field: &XmlElement<'_>| !FIELDS.contains(&field.name());
    let has_template = !question.text("template").trim().is_empty();
    let others = question.children().filter(is_unread).filter(is_set);
    let others = others.filter(|field| !(has_template && TEMPLATE_FIELDS.contains(&field.name())));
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

/// Says what the `tests` become, and gives the `exercise` the sample answer.
fn reading(
    exercise: &mut ImportedExercise,
    question: XmlElement<'_>,
    tests: &[QuestionTest],
) -> Result<Reading> {
    let (name, sample) = (
        question.text("coderunnertype").trim(),
        question.text("answer"),
    );
    if template::is_ours(question.text("template")) {
        let (reading, family) = template::reading(question.text("template"), tests)?;
        exercise.has_own_format = true;
        add_solution(exercise, sample, Some(family));
        return Ok(reading);
    }
    // A site names its own types after those that they are made from, as in `python3_pylint`.
    let mut code_types = TYPES.into_iter().filter(|own| own.runs_code);
    let has_code = |test: &QuestionTest, kind: &QuestionType| {
        script::tokens(&test.code, kind.family)
            .iter()
            .any(|&token| token != "\n")
    };
    let kind = code_types.find(|own| name.starts_with(own.name));
    let kind = kind.filter(|kind| tests.iter().any(|test| has_code(test, kind)));
    if kind.is_none() {
        require_whole_program(name)?;
    }
    // A template that only puts code around each test's is as if the tests had that code.
    let wrapper = kind.and_then(|own| wrapper(question.text("template"), own.family));
    require_plain(question, wrapper.is_some())?;
    let output = &comparison(exercise, question)?;
    let Some(kind) = kind else {
        add_solution(
            exercise,
            sample,
            QuestionType::named(name).map(|own| own.family),
        );
        return Ok(Reading::of_inputs(tests, output));
    };
    if let Some(test) = tests.iter().find(|test| !has_code(test, &kind)) {
        let message = format!(
            "{} runs the answer as a whole program, and other tests call it",
            test.name
        );
        return Err(
            refusal(message).note("a spec does one or the other, so split the question in two")
        );
    }
    if has_twig(question, sample) {
        return Err(refusal(
            "the sample answer is a Twig template, which only Moodle can fill in",
        ));
    }
    let wrapped = |test: &QuestionTest| QuestionTest {
        code: wrapper
            .as_deref()
            .unwrap_or(TEST_CODE)
            .replace(TEST_CODE, test.code.trim_end())
            + "\n",
        ..test.clone()
    };
    let tests = &Vec::from_iter(tests.iter().map(wrapped));
    exercise.has_own_format = true;
    let own_type = Some(name).filter(|&name| name != kind.name);
    CodeQuestion {
        kind,
        own_type,
        tests,
        sample,
        output,
    }
    .read(exercise)
}

/// Refuses a `kind` of question that does more than run the student's program as it is.
fn require_whole_program(kind: &str) -> Result<()> {
    let refuse = |message: String, advice: &str| Err(refusal(message).note(advice));
    if kind == "python3_w_input" {
        return refuse(
            format!("a question of the type `{kind}` cannot be imported"),
            "its expected outputs have the echo of each input, which no program prints by itself",
        );
    }
    if kind != ANY_LANGUAGE && !QuestionType::named(kind).is_some_and(|own| own.takes_program) {
        return refuse(
            format!(
                "the type {} may have a template or a grader that is not in this file",
                quote(kind)
            ),
            "if it only runs a whole program on standard input, change `coderunnertype` to `multilanguage`",
        );
    }
    Ok(())
}

/// What a `template` runs for each test, if it has only the student's answer and then that.
fn wrapper(template: &str, family: Family) -> Option<String> {
    let tags = Regex::new(r"\{\{\s*([\w.]+)\s*\}\}").expect("the pattern is valid");
    let template = tags.replace_all(template, "{{$1}}");
    let rest = template.trim_start().strip_prefix("{{STUDENT_ANSWER}}")?;
    // These lines only keep the tests' outputs apart.
    let marks = [
        "SEPARATOR",
        "__student_answer__ =",
        "in TESTCASES",
        "loop.last",
        "{% end",
    ];
    let lines = rest
        .lines()
        .filter(|line| !marks.iter().any(|mark| line.contains(mark)));
    let wrapper = Vec::from_iter(lines).join("\n").trim().to_owned();
    let (before, after) = wrapper.split_once(TEST_CODE)?;
    let is_plain = [before, after]
        .iter()
        .all(|own| !own.contains("{{") && !own.contains("{%"));
    (is_plain && matches!(family, Family::Python | Family::JavaScript)).then_some(wrapper)
}

/// Refuses a question with support files, or with a template that is not understood.
fn require_plain(question: XmlElement<'_>, is_understood: bool) -> Result<()> {
    let refuse = |message: String, advice: &str| Err(refusal(message).note(advice));
    let template = question.text("template").replace(char::is_whitespace, "");
    if !is_understood && !["", "{{STUDENT_ANSWER}}"].contains(&&*template) {
        return refuse(
            "the question has a template of its own, which only Moodle can run".to_owned(),
            "if programs can be run as they are, empty `<template>`; for a function, write a spec with a `[function]`",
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

/// Reads the question's tests, and warns the `exercise` of what they lose.
fn read_tests(
    exercise: &mut ImportedExercise,
    question: XmlElement<'_>,
) -> Result<Vec<QuestionTest>> {
    let mut tests = Vec::new();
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
        let [mut code, input, expected, extra] =
            ["testcode", "stdin", field, "extra"].map(|field| ended(case.text(field)));
        if [&code, &input, &expected]
            .iter()
            .any(|text| has_twig(question, text))
        {
            return refuse("is a Twig template, which only Moodle can fill in");
        }
        let is_sample = case.attribute("useasexample") == "1";
        let usual = if is_sample { "SHOW" } else { "HIDE" };
        if !["", usual].contains(&case.text("display").trim())
            || case.attribute("hiderestiffail") == "1"
        {
            shown.push(name.clone());
        }
        match question.text("coderunnertype").trim() {
            _ if extra.trim().is_empty() => {}
            "cpp_function" => code = format!("{};\n{code}", extra.trim_end()),
            _ => with_extra.push(name.clone()),
        }
        let mark = number("mark", case.attribute("mark"))?.unwrap_or(Number::ONE);
        tests.push(QuestionTest {
            name,
            code,
            input,
            expected,
            is_sample,
            mark,
        });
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
    Ok(tests)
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

/// Keeps the `sample` answer, which is in the language of this `family` if that is known.
fn add_solution(exercise: &mut ImportedExercise, sample: &str, family: Option<Family>) {
    match family.map(solution_name) {
        _ if sample.trim().is_empty() => {}
        Some(name) => {
            exercise.files.add(name, sample);
            exercise.offer_solution(name);
        }
        None => {
            exercise.warn("the file does not say the language of the sample answer, which is kept as answer.txt");
            exercise.files.add("answer.txt", sample);
        }
    }
}

fn comparison(exercise: &mut ImportedExercise, question: XmlElement<'_>) -> Result<Output> {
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
    Ok(Output {
        comparison,
        ignores_case: comparison.ignores_case_by_default(),
        ..Output::default()
    })
}
