//! The points of a testset's tests and groups.

use std::collections::{BTreeMap, BTreeSet};

use support::error::Result;
use support::number::Number;
use support::text::quote;

use crate::exercise::{Exercise, refusal};
use crate::score::Group;
use crate::xml::Element;

/// `None` if the test or group states none.
fn points_of(element: &Element) -> Result<Option<Number>> {
    let written = element.attribute("points");
    match Number::parse(written).filter(|points| !points.is_negative()) {
        None if !written.is_empty() => Err(refusal(format!(
            "{} is not a number of points, 0 or more",
            quote(written)
        ))),
        points => Ok(points),
    }
}

/// The exercise has the testset's cases already, in order.
pub(super) fn add(exercise: &mut Exercise, testset: &Element) -> Result<()> {
    // Each test starts as a group of its own, under the name of Polygon's group.
    let mut tests: BTreeMap<&str, Vec<Group>> = BTreeMap::new();
    for (test, case) in testset.at("tests/test").zip(&exercise.cases) {
        let points = points_of(test)?.unwrap_or(Number::ZERO);
        tests
            .entry(test.attribute("group"))
            .or_default()
            .push(Group::of(&case.name, points));
    }
    let mut waiting: Vec<&Element> = testset.at("groups/group").collect();
    let declared: BTreeSet<&str> = waiting
        .iter()
        .map(|group| group.attribute("name"))
        .collect();
    let mut groups: Vec<Group> = Vec::new();
    // The names that each of Polygon's groups has become.
    let mut names: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (name, own) in tests.iter().filter(|(name, _)| !declared.contains(*name)) {
        names.insert(name, own.iter().map(|group| group.name.clone()).collect());
        groups.extend_from_slice(own);
    }
    while !waiting.is_empty() {
        let needs_of = |group: &Element| {
            let needed = group
                .at("dependencies/dependency")
                .map(|other| names.get(other.attribute("group")).cloned());
            Some(needed.collect::<Option<Vec<_>>>()?.concat())
        };
        let ready = waiting
            .iter()
            .enumerate()
            .find_map(|(at, group)| Some((at, needs_of(group)?)));
        let Some((at, needs)) = ready else {
            let name = quote(waiting[0].attribute("name"));
            return Err(refusal(format!(
                "the group {name} depends on itself, or on a group that does not exist"
            )));
        };
        let group = waiting.remove(at);
        let name = group.attribute("name");
        let mut own = tests.remove(name).unwrap_or_default();
        let sum: Number = own.iter().map(|test| &test.weight).sum();
        if group.attribute("points-policy") == "complete-group" && !own.is_empty() {
            let stated = points_of(group)?.filter(|points| *points > Number::ZERO);
            own = vec![Group {
                cases: own.into_iter().map(|test| test.name).collect(),
                ..Group::of(&format!("group {name}"), stated.unwrap_or(sum))
            }];
        } else if points_of(group)?.is_some_and(|points| points > Number::ZERO)
            && sum == Number::ZERO
        {
            return Err(refusal(format!(
                "the group {} has points, and no test that earns them",
                quote(name)
            )));
        }
        names.insert(name, own.iter().map(|group| group.name.clone()).collect());
        groups.extend(own.into_iter().map(|group| Group {
            needs: needs.clone(),
            ..group
        }));
    }
    if groups.iter().all(|group| group.weight == Number::ZERO) {
        return Ok(());
    }
    exercise.score_by_sum(&groups)
}
