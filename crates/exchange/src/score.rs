//! The `[score]` of an imported exercise.

use support::error::Result;
use support::number::Number;
use support::text::toml_string;

use super::exercise::{Exercise, refusal};

/// Tests that earn a weight together.
#[derive(Clone)]
pub(super) struct Group {
    pub name: String,
    /// The names of cases, or of folders of them.
    pub cases: Vec<String>,
    pub weight: Number,
    /// The names of earlier groups that must pass too.
    pub needs: Vec<String>,
}

impl Group {
    /// The group of the case or folder with this `name`.
    pub(super) fn of(name: &str, weight: Number) -> Self {
        Self {
            name: name.to_owned(),
            cases: vec![name.to_owned()],
            weight,
            needs: Vec::new(),
        }
    }
}

/// One text, or a list of several, in TOML.
fn one_or_many(texts: &[String]) -> String {
    match Vec::from_iter(texts.iter().map(|text| toml_string(text))) {
        quoted if quoted.len() == 1 => quoted.concat(),
        quoted => format!("[{}]", quoted.join(", ")),
    }
}

impl Exercise {
    /// Failing a group takes its weight off the `total`, which is otherwise the sum of the weights.
    pub(super) fn score_by(
        &mut self,
        points: &Number,
        total: Option<Number>,
        groups: &[Group],
    ) -> Result<()> {
        if groups.iter().all(|group| group.weight == Number::ZERO) {
            return Err(refusal("no test is worth anything").note("give some test a mark above 0"));
        }
        // A third has no decimal form, but only the weights' ratios count.
        let mut scale = Number::ONE;
        for weight in groups.iter().map(|group| &group.weight) {
            let scaled = weight * &scale;
            if scaled.places().is_none() {
                scale = &scale * &Number::scaled(scaled.ratio().denom().clone(), 0);
            }
        }
        let written = |number: &Number| number.with_places(number.places().unwrap_or_default());
        let mut lines = vec![format!("points = {}", written(points))];
        lines.extend(total.map(|total| format!("total_weight = {}", written(&(&total * &scale)))));
        self.add_table("[score]", lines);
        for group in groups {
            let mut lines = vec![
                format!("name = {}", toml_string(&group.name)),
                format!("cases = {}", one_or_many(&group.cases)),
                format!("weight = {}", written(&(&group.weight * &scale))),
            ];
            if !group.needs.is_empty() {
                lines.push(format!("needs = {}", one_or_many(&group.needs)));
            }
            self.add_table("[[score.group]]", lines);
        }
        Ok(())
    }

    /// The weights of the `groups` are points.
    pub(super) fn score_by_sum(&mut self, groups: &[Group]) -> Result<()> {
        self.score_by(
            &groups.iter().map(|group| &group.weight).sum(),
            None,
            groups,
        )
    }

    /// Its one group names no cases, so that it has any generated tests too.
    pub(super) fn score_all_or_nothing(&mut self, points: &Number) {
        self.add_table("[score]", [format!("points = {points}")]);
        self.add_table("[[score.group]]", ["name = \"all tests\""]);
    }

    pub(super) fn score_each_case(
        &mut self,
        points: &Number,
        total: Option<Number>,
        weights: Vec<Number>,
    ) -> Result<()> {
        let cases = self.cases.iter().zip(weights);
        let groups = Vec::from_iter(cases.map(|(case, weight)| Group::of(&case.name, weight)));
        self.score_by(points, total, &groups)
    }
}
