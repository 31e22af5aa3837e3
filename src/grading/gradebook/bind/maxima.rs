//! What each item is out of. The policy or the sheet must say it, and they must not disagree.

use super::binder::Binder;
use crate::grading::gradebook::course::{Item, Place};
use crate::grading::gradebook::policy::{Group, Resit, ResitRule, amounts_line};
use crate::support::diagnostic::Diagnostic;
use crate::support::number::Number;
use crate::support::text::{first_few, quote};

impl Binder<'_> {
    /// The maximum of each of a group's `items`. Where one is in doubt, that is a fault, and the
    /// likeliest value stands in for it so that no other fault follows.
    pub(super) fn maxima(&mut self, group: &Group, items: &[Place]) -> Vec<Number> {
        let are_shares = items.iter().all(|&place| self.has_only_shares(place));
        let highest = items
            .iter()
            .map(|&place| self.highest(place))
            .fold(0.0, f64::max);
        let mut maxima = Vec::new();
        let mut for_policy = Vec::new();
        let (mut unknown, mut disputed) = (Vec::new(), Vec::new());
        for &place in items {
            let name = quote(&self.column(place).title.name);
            let amount = self.amount_for(place, items, &group.max);
            let is_named = amount.is_some_and(|amount| !amount.name.is_wild());
            let stated = amount.map(|amount| amount.value.clone());
            let known_faults = self.faults.len();
            let own = self.sheet_maximum(place);
            let is_share = self.has_only_shares(place);
            // A number in the title that no score passes speaks against a higher maximum.
            let bare = self.column(place).title.bare_number();
            let bare = bare.filter(|bare| bare.to_f64() >= self.highest(place));
            let is_rival = |stated: &Number| bare.is_some_and(|bare| bare < stated);
            self.record_use(
                place,
                &group.name.value,
                own.clone().filter(|_| stated.is_none()),
            );
            let max = match (stated, own) {
                (None, Some(own)) => {
                    maxima.push(own);
                    continue;
                }
                (Some(stated), Some(own)) if stated != own && !is_named && !is_share => {
                    disputed.push(format!(
                        "{name} is out of {stated} by the policy and {own} by the sheet"
                    ));
                    own
                }
                (Some(stated), Some(own)) if stated != own && !is_share => {
                    let message =
                        format!("{name} is out of {stated} by name, not the sheet's {own}");
                    self.warnings.push(Diagnostic::warning(message));
                    stated
                }
                (Some(stated), None) if !is_named && !is_share && is_rival(&stated) => {
                    let bare = self.likely_maximum(place, highest);
                    disputed.push(format!(
                        "{name} is out of {stated} by the policy, and perhaps {bare} by its title"
                    ));
                    bare
                }
                (Some(stated), _) => stated,
                // A share means the same whatever it is out of, unless it is added to points.
                (None, None) if are_shares || is_share && group.weights.is_some() => {
                    self.policy.scale.clone()
                }
                (None, None) => {
                    unknown.extend((self.faults.len() == known_faults).then_some(name));
                    self.likely_maximum(place, highest)
                }
            };
            for_policy.push((place, max.clone()));
            maxima.push(max);
        }

        let is_for_all = disputed.is_empty() && for_policy.len() == items.len();
        if !unknown.is_empty() {
            disputed.push(format!("no maximum is given for {}", first_few(&unknown)));
        }
        if !disputed.is_empty() {
            let named = |(place, max)| (self.name_for(place), max);
            let amounts: Vec<_> = for_policy.into_iter().map(named).collect();
            let line = amounts_line("max", &amounts, is_for_all);
            let reason = format!("the sheet does not say; its highest score is {highest}");
            self.guess(group, &line, &reason);
            let advice = format!("put `{line}` in this group, once you have checked each number");
            self.refuse_with_advice(&group.name.span, disputed.join("; "), &advice);
        }
        maxima
    }

    /// What the resit is out of. It needs no stating where all that it stands for is out of
    /// `scale`.
    pub(super) fn resit_max(
        &mut self,
        resit: &Resit,
        column: Option<Place>,
        items: &[Vec<Item>],
    ) -> Number {
        let scale = &self.policy.scale;
        let Some(place) = column else {
            return resit.max.as_ref().unwrap_or(scale).clone();
        };
        let own = resit.max.is_none().then(|| self.sheet_maximum(place));
        let own = own.flatten().filter(|max| *max > Number::ZERO);
        self.record_use(place, "resit", own.clone());
        if let Some(max) = resit.max.clone().or(own) {
            return max;
        }
        let mut maxima = match resit.rule {
            ResitRule::Replaces { group } => items[group].iter(),
            ResitRule::Average => [].iter(),
        };
        let other = maxima.find(|item| !item.is_bonus && item.max != *scale);
        let (title, highest) = (&self.column(place).title, self.highest(place));
        let is_on_scale =
            other.is_none() && title.bare_number().is_none() && highest <= scale.to_f64();
        if is_on_scale || highest == 0.0 || self.has_only_shares(place) {
            return scale.clone();
        }
        let least = other.map_or(highest, |item| item.max.to_f64().max(highest));
        let likely = self.likely_maximum(place, least);
        let message = format!("no maximum is given for {}", quote(&title.name));
        let advice = format!("put `max = {likely}` under `[resit]`, once you have checked it");
        self.refuse_with_advice(&resit.column.span, message, &advice);
        likely
    }

    /// What the sheets themselves say that a column is out of.
    fn sheet_maximum(&mut self, place: Place) -> Option<Number> {
        let mut found: Option<(Number, &str)> = None;
        for Place { sheet, column } in self.in_sections(place) {
            let sheet = &self.sheets[sheet];
            match (sheet.maximum(column), &found) {
                (Err(fault), _) => self.faults.push(fault),
                (Ok(Some(own)), Some((earlier, file))) if own != *earlier => {
                    let title = quote(&sheet.columns[column].title.name);
                    let message =
                        format!("{title} is out of {own} here, and of {earlier} in {file}");
                    let fault = Diagnostic::error(message).in_file(&sheet.file);
                    self.faults
                        .push(fault.note("grade these sections one at a time"));
                }
                (Ok(own), None) => found = own.map(|own| (own, &*sheet.file)),
                (Ok(_), Some(_)) => {}
            }
        }
        found.map(|(maximum, _)| maximum)
    }

    fn likely_maximum(&self, place: Place, highest: f64) -> Number {
        self.sheets[place.sheet].likely_maximum(place.column, highest)
    }

    pub(super) fn highest(&self, place: Place) -> f64 {
        let places = self.in_sections(place).into_iter();
        places
            .map(|place| self.column(place).content.highest)
            .fold(0.0, f64::max)
    }

    fn has_only_shares(&self, place: Place) -> bool {
        let mut places = self.in_sections(place).into_iter();
        places.all(|place| self.sheets[place.sheet].has_only_shares(place.column))
    }
}
