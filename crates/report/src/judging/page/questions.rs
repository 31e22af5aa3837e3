//! What the teacher must look at before giving out the grades: the questions, the students who could
//! not be judged, and the doubts about the solution.

use std::collections::{BTreeMap, HashSet};

use judge::{
    BugId, ClassResults, Doubt, NotJudged, Question, QuestionKind, Standing, Student, StudentResult,
};
use serde_json::{Value, json};
use support::error::ErrorKind;
use support::lang::Lang;
use support::number::Number;
use support::text::escape;

use super::bugs::panel;
use super::decisions;
use super::phrases::PagePhrases;
use super::students::People;
use crate::judging::path;

/// The questions that hold back a score, with the commonest first.
pub(super) fn open(lang: Lang, class: &ClassResults, people: &People<'_>) -> Vec<Value> {
    let questions = class.questions().into_iter();
    Vec::from_iter(questions.map(|(question, members)| card(lang, question, &members, people)))
}

/// The questions that the decisions have settled with a score, which may still be changed.
pub(super) fn answered(lang: Lang, class: &ClassResults, people: &People<'_>) -> Vec<Value> {
    let open = class
        .students
        .iter()
        .filter_map(StudentResult::open_question);
    let open: HashSet<&BugId> = open.map(|question| &question.id).collect();
    let mut answered: BTreeMap<&BugId, (&Question, Vec<&StudentResult>)> = BTreeMap::new();
    for result in &class.students {
        if let Some(question) = result
            .question
            .as_ref()
            .filter(|own| !open.contains(&own.id))
        {
            let (_, members) = answered
                .entry(&question.id)
                .or_insert((question, Vec::new()));
            members.push(result);
        }
    }
    let answered = answered.into_values();
    Vec::from_iter(answered.map(|(question, members)| card(lang, question, &members, people)))
}

fn card(lang: Lang, question: &Question, members: &[&StudentResult], people: &People<'_>) -> Value {
    // Each answer is a button that fills in one field of the form.
    let score = |label: String, points: &Number| json!({"label": label, "field": "score", "value": lang.decimal(points)});
    let (mut answers, mut files) = (Vec::new(), Vec::new());
    if let QuestionKind::File {
        contenders,
        may_be_missing,
    } = &question.kind
    {
        files.extend(contenders.iter().map(|own| &own.file));
        answers.extend(files.iter().map(|file| {
            let label = lang.judge_this_file(path(file));
            json!({"label": label, "field": "file", "value": file.to_string_lossy()})
        }));
        answers.extend(may_be_missing.then(|| score(lang.none_is_for_this(), &Number::ZERO)));
    }
    if let QuestionKind::Wording { points, .. } = &question.kind {
        answers.push(score(lang.wording_is_right(lang.decimal(points)), points));
        answers.push(score(lang.wording_is_wrong(), &Number::ZERO));
    }
    if let QuestionKind::Rules { points } = &question.kind {
        answers.push(score(lang.rules_are_kept(lang.decimal(points)), points));
        answers.push(score(lang.rules_are_broken(), &Number::ZERO));
    }
    json!({
        "id": question.id,
        "text": question.describe(lang),
        "size": lang.students(members.len()),
        "people": people.links(members.iter().map(|result| &result.student)),
        "answers": answers,
        "form": decisions::form(question.id.as_str(), files),
    })
}

/// The students who could not be judged, grouped by the reason.
pub(super) fn troubles(lang: Lang, class: &ClassResults, people: &People<'_>) -> Vec<Value> {
    let mut troubles: BTreeMap<String, Vec<&Student>> = BTreeMap::new();
    for result in &class.students {
        if let Some(reason) = trouble(lang, result) {
            troubles.entry(reason).or_default().push(&result.student);
        }
    }
    let card = |(text, members): (String, Vec<&Student>)| json!({"text": text, "size": lang.students(members.len()), "people": people.links(members)});
    troubles.into_iter().map(card).collect()
}

/// Says why a student is `not-judged`, if they are. An error is worded only in English, so another
/// language gives its kind, and leaves the details to the terminal.
pub(super) fn trouble(lang: Lang, result: &StudentResult) -> Option<String> {
    let why = result.examination.as_ref().err();
    let error = match why.filter(|_| result.standing() == Standing::NotJudged)? {
        NotJudged::Interrupted => return Some(lang.was_interrupted()),
        NotJudged::Trouble(_) if lang == Lang::En => return result.message().map(escape),
        NotJudged::Trouble(error) => error,
    };
    Some(lang.see_the_terminal(match error.kind() {
        ErrorKind::Toolchain => lang.trouble_with_tools(),
        ErrorKind::Spec | ErrorKind::InvalidInput => lang.trouble_with_exercise(),
        ErrorKind::Io => lang.trouble_with_files(),
        _ => lang.trouble_with_work(),
    }))
}

/// The signs that the students are right, and the solution or the statement is not.
pub(super) fn doubts(lang: Lang, class: &ClassResults, people: &People<'_>) -> Vec<Value> {
    let card = |doubt: &Doubt| {
        let mut panels = vec![
            panel(lang, &lang.input(), &doubt.input, 1),
            panel(lang, &lang.expected(), &doubt.expected, 1),
        ];
        panels.extend(
            doubt
                .answer
                .iter()
                .map(|own| panel(lang, &lang.their_answer(), own, 1)),
        );
        let students = doubt.students.iter().map(|&at| &class.students[at].student);
        json!({
            "text": doubt.describe(lang),
            "panels": panels,
            "advice": doubt.advice(lang),
            "people": people.links(students),
        })
    };
    class.doubts.iter().map(card).collect()
}
