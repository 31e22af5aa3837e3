//! Finds the columns of a group's items, and what each is worth.

use std::collections::HashMap;

use num_bigint::BigInt;
use num_integer::Integer;

use super::course::{Binder, Item, Place};
use super::policy::{Drops, Group, Name};
use crate::support::diagnostic::Diagnostic;
use crate::support::number::Number;
use crate::support::text::{counted, listed, quote, suggest};

impl<'a> Binder<'a> {
    /// The columns of a group's items, in the policy's order.
    fn item_places(&mut self, group: &'a Group) -> Vec<Place> {
        let mut places = Vec::new();
        for name in &group.items {
            let is_wild = name.pattern().is_wild();
            let mut found = if is_wild {
                self.matching(name)
            } else {
                self.one_column(name).into_iter().collect()
            };
            if is_wild {
                found.retain(|place| !self.used.contains(&(*place, None)));
                found.is_empty().then(|| self.refuse_missing(name));
                let mut by_title: HashMap<String, Place> = HashMap::new();
                if let Some(pair) = found.iter().find_map(|&place| {
                    Some([
                        by_title.insert(self.column(place).title.to_lowercase(), place)?,
                        place,
                    ])
                }) {
                    self.refuse_twice(name, &pair);
                }
            }
            for place in found {
                let title = quote(&self.column(place).title);
                match self.used.iter().find(|used| used.0 == place).map(|used| used.1) {
                    None => {
                        self.used.push((place, Some(&group.name.value)));
                        places.push(place);
                    }
                    Some(Some(other))
                        if other == group.name.value && group.items.iter().any(|name| name.pattern().is_wild()) => {}
                    Some(Some(other)) => self.refuse(
                        &name.span,
                        format!("the column {title} would count twice: it is already in the group {}", quote(other)),
                        "",
                    ),
                    Some(None) => self.refuse(
                        &name.span,
                        format!("the column {title} is the resit's or the attendance's, so it cannot be an item"),
                        "",
                    ),
                }
            }
        }
        places
    }

    pub(super) fn items(&mut self, group: &'a Group) -> Vec<Item> {
        let known_faults = self.faults.len();
        let places = self.item_places(group);
        let is_whole = self.faults.len() == known_faults;
        let amounts = group
            .maxima
            .iter()
            .chain(group.weights.iter().flatten())
            .map(|(name, _)| name);
        for name in amounts
            .chain(&group.never_drop)
            .chain(&group.bonus)
            .filter(|_| is_whole)
        {
            if !self
                .matching(name)
                .iter()
                .any(|place| places.contains(place))
            {
                let advice = suggest(
                    &name.value,
                    places
                        .iter()
                        .map(|&place| self.column(place).short.as_str()),
                );
                self.refuse(
                    &name.span,
                    format!(
                        "{} is not an item of the group {}",
                        quote(&name.value),
                        quote(&group.name.value)
                    ),
                    &advice,
                );
            }
        }
        let mut guessed = Vec::new();
        let mut items: Vec<Item> = places
            .into_iter()
            .map(|place| self.item(group, place, &mut guessed))
            .collect();
        if !guessed.is_empty() {
            let warning = Diagnostic::warning(format!(
                "no maximum is given for {}, so it is taken to be {}",
                listed(guessed, "and"),
                self.policy.scale
            ));
            self.warnings.push(warning.note(format!(
                "set `max` in the group {}",
                quote(&group.name.value)
            )));
        }
        if group.weights.is_some() {
            self.weigh(group, &mut items);
        }
        if is_whole {
            self.check_counts(group, &items);
        }
        items
    }

    fn item(&mut self, group: &Group, place: Place, guessed: &mut Vec<String>) -> Item {
        let column = self.column(place);
        let is_in = |names: &[Name]| names.iter().any(|name| name.pattern().matches(column));
        // A name of its own outranks a pattern.
        let amount = |amounts: &[(Name, Number)]| {
            amounts
                .iter()
                .filter(|(name, _)| name.pattern().matches(column))
                .min_by_key(|(name, _)| name.pattern().is_wild())
                .map(|(_, amount)| amount.clone())
        };
        let (stated, own) = (
            amount(&group.maxima).or(group.max.clone()),
            self.sheet_maximum(place),
        );
        if let Some((stated, own)) = stated
            .as_ref()
            .zip(own.as_ref())
            .filter(|(stated, own)| stated != own)
        {
            self.warnings.push(Diagnostic::warning(format!(
                "{} is out of {stated} by the policy, which is used, but out of {own} by the sheet",
                quote(&column.short)
            )));
        }
        guessed.extend((stated.is_none() && own.is_none()).then(|| quote(&column.short)));
        let (max, is_bonus) = (
            stated.or(own).unwrap_or(self.policy.scale.clone()),
            is_in(&group.bonus),
        );
        Item {
            title: column.short.clone(),
            weight: group
                .weights
                .as_ref()
                .map(|weights| amount(weights).unwrap_or(Number::ONE)),
            worth: Number::ONE,
            possible: if is_bonus { Number::ZERO } else { max.clone() },
            max,
            is_bonus,
            may_drop: !is_bonus && !is_in(&group.never_drop),
            place,
        }
    }

    /// Puts weighted items on a common multiple of their maxima, so that no score needs dividing.
    fn weigh(&mut self, group: &Group, items: &mut [Item]) {
        if let Some(item) = items.iter().find(|item| item.max == Number::ZERO) {
            return self.refuse(
                &group.name.span,
                format!(
                    "{} is out of 0, so it cannot count by a weight",
                    quote(&item.title)
                ),
                "give it a `max`",
            );
        }
        let common = Number::scaled(
            items.iter().fold(BigInt::from(1), |common, item| {
                common.lcm(item.max.ratio().numer())
            }),
            0,
        );
        for item in items {
            let full = &common * item.weight.as_ref().unwrap_or(&Number::ONE);
            item.worth = full.divide(&item.max).unwrap_or(Number::ZERO);
            item.possible = if item.is_bonus { Number::ZERO } else { full };
        }
    }

    fn check_counts(&mut self, group: &Group, items: &[Item]) {
        let regular: Vec<&Item> = items.iter().filter(|item| !item.is_bonus).collect();
        let droppable = regular.iter().filter(|item| item.may_drop).count();
        let has = format!(
            "the group has {} besides any bonus",
            counted(regular.len(), "item")
        );
        match group.drops.as_ref().map(|drops| (drops.value, &drops.span)) {
            Some((Drops::KeepBest(kept), span)) if kept > regular.len() => {
                self.refuse(span, format!("`keep_best` is {kept}, and {has}"), "")
            }
            Some((Drops::KeepBest(kept), span)) if kept < regular.len() - droppable => self.refuse(
                span,
                format!("`keep_best` is {kept}, and `never_drop` keeps more than that"),
                "",
            ),
            Some((Drops::DropLowest(dropped @ 1..), span)) if dropped >= regular.len() => self
                .refuse(
                    span,
                    format!("`drop_lowest` is {dropped}, and {has}"),
                    "at least one must remain",
                ),
            Some((Drops::DropLowest(dropped), span)) if dropped > droppable => self.refuse(
                span,
                format!(
                    "`drop_lowest` is {dropped}, and `never_drop` leaves only {droppable} to drop"
                ),
                "",
            ),
            _ => {}
        }
        if let Some(divide_by) = group.divide_by.as_ref().filter(|_| {
            regular.is_empty()
                || regular
                    .iter()
                    .any(|item| item.possible != regular[0].possible)
        }) {
            self.refuse(
                &divide_by.span,
                "`divide_by` needs items that all have the same maximum and weight".to_owned(),
                "",
            );
        }
        if regular.iter().all(|item| item.possible == Number::ZERO) {
            self.warnings.push(Diagnostic::warning(format!(
                "nothing is possible in the group {}, so it is left out",
                quote(&group.name.value)
            )));
        }
    }
}
