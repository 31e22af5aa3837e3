//! Reading one question of a question bank.

use super::QUESTION_TYPES;
use super::xml::Element;
use crate::exchange::exercise::{Exercise, refusal};
use crate::spec::{Comparison, Output};
use crate::support::error::Result;
use crate::support::number::Number;
use crate::support::text::{first_few, quote};

/// Jobe's.
const DEFAULT_SECONDS: Number = Number::int(5);

/// The question that `wanted` names or numbers, if there are several.
pub(in crate::exchange) fn import(text: &str, wanted: Option<&str>) -> Result<Exercise> {
    let file = Element::parse(text)?;
    let questions = file.all("quiz").flat_map(|quiz| quiz.all("question"));
    let is_exercise = |question: &&Element| {
        question.attribute("type") == "coderunner"
            && matches!(question.text("prototypetype").trim(), "" | "0")
    };
    let question = choose(&Vec::from_iter(questions.filter(is_exercise)), wanted)?;

    let mut exercise = Exercise::default();
    exercise.set("title", question.text("name").trim());
    if !question.text("questiontext").trim().is_empty() {
        exercise.set("statement", "statement.html");
        exercise
            .files
            .add("statement.html", question.text("questiontext"));
    }
    if question.text("questiontext").contains("@@PLUGINFILE@@") {
        exercise.warn("the statement's pictures and files are left out");
    }
    let marks = add_cases(&mut exercise, question)?;
    add_solution(&mut exercise, question);
    let number = |name: &str| positive(question.text(name));
    let mut limits = vec![format!(
        "seconds = {}",
        number("cputimelimitsecs").unwrap_or(DEFAULT_SECONDS)
    )];
    limits.extend(number("memlimitmb").map(|mib| format!("memory_mib = {mib}")));
    exercise.add_table("[limits]", limits);
    compare(&mut exercise, question)?;

    let points = number("defaultgrade").unwrap_or(Number::ONE);
    if question.text("allornothing").trim() != "0" {
        exercise.score_all_or_nothing(&points);
    } else if marks.iter().any(|mark| *mark != marks[0])
        || points != Number::int(marks.len() as i64)
    {
        exercise.score_each_case(&points, marks);
    }
    Ok(exercise)
}

fn positive(text: &str) -> Option<Number> {
    Number::parse(text.trim())
        .filter(|number| *number > Number::ZERO)
        .map(Number::trimmed)
}

fn choose<'a>(questions: &[&'a Element], wanted: Option<&str>) -> Result<&'a Element> {
    let name = |question: &'a Element| question.text("name").trim();
    let numbered = || questions.iter().copied().zip(1_usize..);
    let is_wanted = |&(question, number): &(&'a Element, usize)| {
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

/// Gives each one's mark.
fn add_cases(exercise: &mut Exercise, question: &Element) -> Result<Vec<Number>> {
    let mut marks = Vec::new();
    for case in question
        .all("testcases")
        .flat_map(|cases| cases.all("testcase"))
    {
        if !case.text("testcode").trim().is_empty() {
            let advice = "only questions whose tests are standard input can be imported; for a function, write a spec with a `driver`";
            return Err(
                refusal(format!("test {} runs code of its own", marks.len() + 1)).note(advice),
            );
        }
        // With a precheck of selected tests, these are for that alone.
        if question.text("precheck").trim() == "3" && case.attribute("testtype") == "1" {
            continue;
        }
        let has_twig =
            |name: &&str| case.text(name).contains("{{") || case.text(name).contains("{%");
        if question.text("twigall").trim() == "1" && ["stdin", "expected"].iter().any(has_twig) {
            return Err(refusal(format!(
                "test {} is a Twig template, which only Moodle can fill in",
                marks.len() + 1
            )));
        }
        let mut input = case.text("stdin").replace("\r\n", "\n");
        if !input.is_empty() && !input.ends_with('\n') {
            input.push('\n');
        }
        exercise.add_case(
            case.attribute("useasexample") == "1",
            input,
            case.text("expected").replace("\r\n", "\n"),
        );
        marks.push(positive(case.attribute("mark")).unwrap_or(Number::ONE));
    }
    exercise.end_answers();
    if question
        .all("testcases")
        .any(|cases| cases.all("file").next().is_some())
    {
        exercise.warn(
            "the question's support files are left out, so a program that reads them will fail",
        );
    }
    Ok(marks)
}

fn add_solution(exercise: &mut Exercise, question: &Element) {
    let name = match question.text("coderunnertype").trim() {
        _ if question.text("answer").trim().is_empty() => return,
        "c_program" => "solution.c",
        "cpp_program" => "solution.cpp",
        "java_program" => "Solution.java",
        "python3" => "solution.py",
        _ => return,
    };
    exercise.files.add(name, question.text("answer"));
    exercise.offer_solution(name);
}

fn compare(exercise: &mut Exercise, question: &Element) -> Result<()> {
    if question.text("coderunnertype").trim() == "python3_w_input" {
        let advice =
            "its expected outputs have the echo of each input, which no program prints by itself";
        return Err(
            refusal("a question of the type `python3_w_input` cannot be imported").note(advice),
        );
    }
    let comparison = match question.text("grader").trim() {
        "" | "EqualityGrader" => Comparison::Lines,
        "NearEqualityGrader" => {
            exercise.warn("`NearEqualityGrader` becomes `compare = \"tokens\"`, which does not mind where lines end");
            Comparison::Tokens
        }
        other => {
            let advice = "its expected outputs need not be answers; write a spec with a `checker`";
            return Err(refusal(format!(
                "a question that is graded by {} cannot be imported",
                quote(other)
            ))
            .note(advice));
        }
    };
    let kind = question.text("coderunnertype").trim();
    if !QUESTION_TYPES.contains(&kind) {
        let kind = quote(kind);
        exercise.warn(format!("the type {kind} may have a template or a grader that is not in this file: programs are run as they are"));
    }
    if !question.text("template").trim().is_empty() {
        exercise.warn("the question's own template is left out: programs are run as they are");
    }
    exercise.compare_by(&Output {
        comparison,
        ignores_case: comparison.ignores_case_by_default(),
        ..Output::default()
    });
    Ok(())
}
