//! What each item is out of. The policy or the sheet must say it, and they must not disagree.

use support::diagnostic::Diagnostic;
use support::number::Number;
use support::text::{first_few, quote};

use super::binder::Binder;
use crate::gradebook::course::{Item, Place};
use crate::gradebook::policy::{Amount, Group, Resit, ResitRule, amounts_line};

impl Binder<'_> {
    /// The maximum of each of a group's `items`. Where one is in doubt, that is a fault, and the
    /// likeliest value stands in for it so that no other fault follows.
    pub(super) fn maxima(&mut self, group: &Group, items: &[Place]) -> Vec<Number> {
        let are_shares = items.iter().all(|&place| self.has_only_shares(place));
        let highest = self.highest(items);
        let mut maxima = Vec::new();
        let mut for_policy = Vec::new();
        let (mut unknown, mut disputed) = (Vec::new(), Vec::new());
        for &place in items {
            let title = &self.column(place).title;
            let name = quote(&title.name);
            let stated = self.amount_for(place, items, &group.max);
            let known_faults = self.faults.len();
            let own = self.sheet_maximum(place);
            let is_share = self.has_only_shares(place);
            let shown = own.clone().filter(|_| stated.is_none());
            self.record_use(place, &group.name.value, shown);
            let best = self.highest(&[place]);
            // A number in the title that no score passes speaks against a higher maximum.
            let is_rival = |bare: &&Number| {
                let is_lower = |max: &Amount| max.name.is_wild() && **bare < max.value;
                stated.is_some_and(is_lower) && best > 0.0 && bare.to_f64() >= best
            };
            let max = match (
                stated,
                own.or(title.bare_number().filter(is_rival).cloned()),
            ) {
                (None, Some(own)) => {
                    maxima.push(own);
                    continue;
                }
                (Some(Amount { name: key, value }), Some(own)) if *value != own && !is_share => {
                    let message =
                        format!("{name} is out of {value} by the policy and {own} by the sheet");
                    if key.is_wild() {
                        disputed.push(message);
                        own
                    } else {
                        self.warnings.push(
                            Diagnostic::warning(message)
                                .note("a maximum that is given by name counts"),
                        );
                        value.clone()
                    }
                }
                (Some(stated), _) => stated.value.clone(),
                // A share means the same whatever it is out of, unless it is added to points.
                (None, None) if are_shares || is_share && group.weights.is_some() => {
                    self.policy.scale.clone()
                }
                (None, None) => {
                    unknown.extend((self.faults.len() == known_faults).then_some(name));
                    self.column(place).likely_maximum(highest)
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
            self.refuse(&group.name.span, disputed.join("; "), &advice);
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
        let (title, highest) = (&self.column(place).title, self.highest(&[place]));
        let is_on_scale =
            other.is_none() && title.bare_number().is_none() && highest <= scale.to_f64();
        if is_on_scale || highest == 0.0 || self.has_only_shares(place) {
            return scale.clone();
        }
        let least = other.map_or(highest, |item| item.max.to_f64().max(highest));
        let likely = self.column(place).likely_maximum(least);
        let message = format!("no maximum is given for {}", quote(&title.name));
        let advice = format!("put `max = {likely}` under `[resit]`, once you have checked it");
        self.refuse(&resit.column.span, message, &advice);
        likely
    }

    /// What the sheets themselves say that a column is out of.
    fn sheet_maximum(&mut self, place: Place) -> Option<Number> {
        let mut found: Option<(Number, &str)> = None;
        for &(sheet, column) in &self.columns[place] {
            let (sheet, title) = (&self.sheets[sheet], quote(&column.title.name));
            match (sheet.maximum(column.index), &found) {
                (Err(fault), _) => self.faults.push(fault),
                (Ok(Some(own)), Some((earlier, file))) if own != *earlier => {
                    let fault = Diagnostic::error(format!(
                        "{title} is out of {own} here, and of {earlier} in {file}"
                    ));
                    let advice = "grade these sections one at a time";
                    self.faults.push(fault.in_file(&sheet.file).note(advice));
                }
                (Ok(own), None) => found = own.map(|own| (own, &*sheet.file)),
                (Ok(_), Some(_)) => {}
            }
        }
        found.map(|(maximum, _)| maximum)
    }

    fn has_only_shares(&self, place: Place) -> bool {
        self.columns[place]
            .iter()
            .all(|(_, column)| column.has_only_shares())
    }
}
