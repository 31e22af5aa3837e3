//! A policy with its items found in the sheets, and the students that it applies to.

use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::number::Number;
use support::text::{quote, suggest};

use super::outcome::GroupResult;
use super::policy::Policy;
use crate::sheet::{Score, id_key};

pub struct Course<'p> {
    pub policy: &'p Policy,
    /// By group.
    pub items: Vec<Vec<Item>>,
    /// What the resit is out of.
    pub resit_max: Number,
    pub students: Vec<Student>,
    /// What is suspect in the sheets, or in how the policy fits them.
    pub warnings: Vec<Diagnostic>,
}

/// One piece of graded work, such as an exam.
pub struct Item {
    pub title: String,
    pub max: Number,
    /// A score may be above `max` by this many points.
    pub(super) extra_credit: Number,
    /// Set in a group with `weights`.
    pub weight: Option<Number>,
    /// What one point of the score adds to the group's points.
    pub(super) worth: Number,
    /// What the item adds to the group's points possible.
    pub(super) possible: Number,
    pub is_bonus: bool,
    pub(super) may_drop: bool,
    pub(super) place: Place,
}

/// The position of a column among all that the class's sheets have.
pub(super) type Place = usize;

pub struct Student {
    pub id: String,
    pub name: String,
    /// By group, then by item.
    pub scores: Vec<Vec<Score>>,
    pub resit: Option<Number>,
    pub absences: Number,
}

impl Course<'_> {
    pub fn student(&self, id: &str) -> Result<&Student> {
        let key = id_key(id);
        let is_it = |student: &&Student| id_key(&student.id) == key;
        if let Some(student) = self.students.iter().find(is_it) {
            return Ok(student);
        }
        let known = self.students.iter().map(|student| student.id.as_str());
        let fault = Diagnostic::error(format!("no student has the id {}", quote(id)));
        Err(Error::usage(fault.note(suggest(id, known))))
    }

    /// A group's points and points possible. Weighted items were put on a common scale, which means
    /// nothing to a reader, so here a weight of 1 is one point.
    pub fn points(&self, group: usize, result: &GroupResult) -> [Number; 2] {
        let unit = |item: &Item| (&item.worth * &item.max).divide(item.weight.as_ref()?);
        let unit = self.items[group]
            .iter()
            .find_map(unit)
            .unwrap_or(Number::ONE);
        let total = [&result.total.points, &result.total.possible];
        total.map(|points| points.divide(&unit).unwrap_or(Number::ZERO))
    }

    /// A resit's score as a grade on the policy's scale.
    pub fn resit_grade(&self, score: &Number) -> Number {
        let grade = (score * &self.policy.scale).divide(&self.resit_max);
        grade.unwrap_or(Number::ZERO)
    }
}
