//! How much a run knows of one student, which decides what becomes of an earlier run's result.

use judge::{ClassResults, Student, StudentResult};

/// What a run has to hand out to one student.
pub enum Handout<T> {
    /// It takes the place of anything earlier.
    Finished(T),
    /// The student was not judged, or not in full, so it is used only if there is nothing earlier.
    Provisional(T),
    /// The run was not about this student.
    Absent,
}

impl<T> Handout<T> {
    pub fn map<U>(self, make: impl FnOnce(T) -> U) -> Handout<U> {
        self.and_then(|own| Some(make(own)))
    }

    pub fn and_then<U>(self, make: impl FnOnce(T) -> Option<U>) -> Handout<U> {
        let made = match self {
            Self::Finished(own) => make(own).map(Handout::Finished),
            Self::Provisional(own) => make(own).map(Handout::Provisional),
            Self::Absent => None,
        };
        made.unwrap_or(Handout::Absent)
    }

    /// Its own content if that is finished, or else the `earlier` one, or else what it has.
    pub(crate) fn or_earlier(self, earlier: impl FnOnce() -> Option<T>) -> Option<T> {
        match self {
            Self::Finished(own) => Some(own),
            Self::Provisional(own) => earlier().or(Some(own)),
            Self::Absent => earlier(),
        }
    }
}

/// What `class` has for each of `everyone`, of whom the run may have judged only some.
pub fn handouts<'a>(
    class: &'a ClassResults,
    everyone: &'a [Student],
    are_scores_final: bool,
) -> impl Iterator<Item = Handout<&'a StudentResult>> {
    // The results are in the same order as the students.
    let mut results = class.students.iter().peekable();
    everyone.iter().map(move |student| {
        match results.next_if(|result| result.student.program == student.program) {
            Some(result) if are_scores_final && result.examination.is_ok() => {
                Handout::Finished(result)
            }
            Some(result) => Handout::Provisional(result),
            None => Handout::Absent,
        }
    })
}
