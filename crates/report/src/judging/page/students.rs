//! The table of students, in the order of their names, and the links that lead to its rows.

use std::collections::HashMap;
use std::path::PathBuf;

use judge::{ClassResults, Examination, QuestionKind, Standing, Student, StudentResult};
use run::LoadedSpec;
use serde_json::{Value, json};
use support::lang::Lang;
use support::text::{escape, folded};

use super::code::{self, Pointers};
use super::figures::{figure, tone};
use super::{decisions, earlier, questions};
use crate::judging::{path, program};

/// The students of a class, sorted by name. A student's place among them names their row.
pub(super) struct People<'a> {
    sorted: Vec<&'a StudentResult>,
    places: HashMap<&'a str, usize>,
}

impl<'a> People<'a> {
    pub(super) fn of(class: &'a ClassResults) -> Self {
        let mut sorted = Vec::from_iter(&class.students);
        sorted.sort_by_cached_key(|result| sort_key(result.student.label()));
        let ids = sorted.iter().map(|result| &*result.student.id);
        let places = ids.zip(0..).collect();
        Self { sorted, places }
    }

    pub(super) fn result_of(&self, student: &Student) -> &'a StudentResult {
        self.sorted[self.places[&*student.id]]
    }

    /// The name and the row of each of some `students`, in the order of the table.
    pub(super) fn links<'s>(&self, students: impl IntoIterator<Item = &'s Student>) -> Vec<Value> {
        let places = students
            .into_iter()
            .map(|student| self.places[&*student.id]);
        let mut places = Vec::from_iter(places);
        places.sort_unstable();
        let link = |place: usize| json!({"place": place, "name": escape(self.sorted[place].student.label())});
        places.into_iter().map(link).collect()
    }
}

/// The words of a `name` with no accents, apostrophes or capitals. Its numbers are padded, so that 9
/// comes before 10.
fn sort_key(name: &str) -> Vec<String> {
    let plain = |letter: char| match letter {
        // Unicode counts these apostrophes as letters, and the strokes below as no accents.
        '\u{2b0}'..='\u{2ff}' => '\'',
        'ø' => 'o',
        'ł' => 'l',
        'đ' | 'ð' => 'd',
        'ı' => 'i',
        _ => letter,
    };
    let word = |word: &str| {
        let word = folded(&String::from_iter(word.to_lowercase().chars().map(plain)));
        let letters = Vec::from_iter(word.chars());
        let runs = letters.chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit());
        String::from_iter(runs.map(|run| match run[0].is_ascii_digit() {
            true => format!("{:0>20}", String::from_iter(run)),
            false => String::from_iter(run),
        }))
    };
    name.split_whitespace().map(word).collect()
}

pub(super) fn rows(lang: Lang, people: &People<'_>, spec: &LoadedSpec) -> Vec<Value> {
    let row = |result: &&StudentResult| row(lang, result, spec);
    people.sorted.iter().map(row).collect()
}

fn row(lang: Lang, result: &StudentResult, spec: &LoadedSpec) -> Value {
    let (student, standing, score) = (&result.student, result.standing(), result.score());
    let examined = result.examined();
    let asked = result.question.as_ref().map(|question| &question.id);
    let topics = Vec::from_iter([result.bug_id(), asked].into_iter().flatten());
    let reason = match result.open_question() {
        Some(question) => Some(question.describe(lang)),
        None => questions::trouble(lang, result),
    };
    let choice = result.provisional().and_then(|own| own.choice.as_ref());
    let programs = choice.filter(|choice| !choice.passed_over.is_empty());
    let programs = programs
        .iter()
        .flat_map(|own| [&own.file].into_iter().chain(&own.passed_over));
    json!({
        "key": earlier::key(student),
        "is_judged": standing != Standing::NotJudged,
        "name": escape(student.label()),
        // A download's own id has the name in it, and words that would match everyone.
        "id": if student.id.contains(&student.name) { &student.identity.number } else { &student.id },
        "score": score.as_ref().map_or(String::new(), |own| figure(lang, &own.points)),
        "score_key": score.as_ref().map_or(-1.0, |own| own.points.to_f64()),
        "is_teachers": score.is_some_and(|own| own.is_teachers),
        "passed": examined.map_or(String::new(), |own| format!("{}/{}", own.passed(), own.tests())),
        "passed_key": examined.map_or(-1, |own| own.passed() as i64),
        "verdict": standing.describe(lang),
        "tone": tone(standing),
        "topics": topics,
        "reason": reason,
        "feedback": program::feedback_on(lang, result),
        "origin": path(&student.program),
        "code": listing(lang, result, spec),
        "form": decisions::form(&student.id, programs),
    })
}

fn listing(lang: Lang, result: &StudentResult, spec: &LoadedSpec) -> code::Listing {
    let files = result.student.code(&spec.manifest().languages);
    let examination = result.provisional().filter(|own| own.has_program());
    let rivals: Vec<PathBuf> = match result.question.as_ref().map(|question| &question.kind) {
        Some(QuestionKind::File { contenders, .. }) => {
            contenders.iter().map(|own| own.file.clone()).collect()
        }
        _ => Vec::new(),
    };
    let judged = examination.and_then(|examination| match &examination.choice {
        Some(choice) => rivals.is_empty().then(|| choice.file.clone()),
        None => files.first().map(|(name, _)| name.clone()),
    });
    let line = result.examined().and_then(Examination::line);
    let pointers = Pointers {
        judged: judged.as_deref(),
        rivals: &rivals,
        line: line.as_ref().map(|line| (&*line.file, line.number)),
    };
    code::listing(lang, files, pointers)
}

#[cfg(test)]
mod tests {
    use super::sort_key;

    #[test]
    fn names_sort_without_regard_to_accents_apostrophes_or_case() {
        for name in ["D'Ávila", "D’Avila", "DʼÁVILA", "D´Ávila", "d`a\u{301}vila"] {
            assert_eq!(sort_key(name), ["davila"], "{name}");
        }
        #[rustfmt::skip]
        let names = [
            "Ágata", "aluno9", "aluno10", "Ana Zé", "Anabela", "Daniel", "D'Ávila", "Davis", "Łukasz", "Mia",
        ];
        assert!(names.is_sorted_by(|one, next| sort_key(one) < sort_key(next)));
    }
}
