//! Finds the columns of a group's items, and what each is worth.

use std::collections::HashMap;

use num_bigint::BigInt;
use num_integer::Integer;
use support::number::Number;
use support::text::{counted, quote};

use super::binder::Binder;
use crate::gradebook::course::{Item, Place};
use crate::gradebook::policy::{Amount, Drops, Group, Name, Placed};

impl<'a> Binder<'a> {
    pub(super) fn items(&mut self, group: &'a Group) -> Vec<Item> {
        let known_faults = self.faults.len();
        let places = self.item_places(group);
        // With an item missing, any further complaint about the group would only follow from that.
        let are_all_found = self.faults.len() == known_faults && !places.is_empty();
        if are_all_found {
            self.check_names(group, &places);
        }

        let maxima = self.maxima(group, &places);
        let item = |(&place, max)| self.item(group, place, &places, max);
        let mut items: Vec<Item> = places.iter().zip(maxima).map(item).collect();
        if group.weights.is_some() {
            self.weigh(group, &mut items);
        }
        if are_all_found {
            self.check_counts(group, &items);
        }
        items
    }

    /// The columns of a group's items, in the policy's order.
    fn item_places(&mut self, group: &'a Group) -> Vec<Place> {
        let own = Some(&*group.name.value);
        let has_wildcard = group.items.iter().any(Name::is_wild);
        let mut places = Vec::new();
        for name in &group.items {
            for place in self.item_columns(name) {
                let reason = match self.taken.get(&place) {
                    None => {
                        self.taken.insert(place, own);
                        places.push(place);
                        continue;
                    }
                    // A pattern may well overlap another name of its own group.
                    Some(&taker) if taker == own && has_wildcard => continue,
                    Some(Some(other)) => format!(
                        "would count twice: it is already in the group {}",
                        quote(other)
                    ),
                    Some(None) => {
                        "is the resit's or the attendance's, so it cannot be an item".to_owned()
                    }
                };
                let title = quote(&self.column(place).title.text);
                self.refuse(&name.span, format!("the column {title} {reason}"), "");
            }
        }
        places
    }

    /// The columns that one name in `items` stands for.
    fn item_columns(&mut self, name: &Name) -> Vec<Place> {
        if !name.is_wild() {
            return Vec::from_iter(self.one_column(name));
        }
        let found = self.wild_columns(name);
        let mut by_title = HashMap::new();
        for &place in &found {
            let title = self.column(place).title.text.to_lowercase();
            if let Some(twin) = by_title.insert(title, place) {
                self.refuse_ambiguous(name, &[twin, place]);
                break;
            }
        }
        found
    }

    /// Every name in the group's other keys must be one of its items.
    fn check_names(&mut self, group: &Group, items: &[Place]) {
        let weights = group.weights.iter().flatten();
        let amounts = group.max.iter().chain(&group.extra_credit).chain(weights);
        let names = amounts.map(|amount| &amount.name);
        let unsure = self.unsure.iter().map(|(_, place, _)| place);
        let candidates = Vec::from_iter(items.iter().chain(unsure).copied());
        for name in names.chain(&group.never_drop).chain(&group.bonus) {
            if self.best_among(name, &candidates).is_none() {
                let (own, group) = (quote(&name.value), quote(&group.name.value));
                let message = format!("{own} is not an item of the group {group}");
                self.refuse(&name.span, message, &self.suggest_among(name, items));
            }
        }
    }

    /// Puts weighted items on a common multiple of their maxima, so that no score needs dividing.
    fn weigh(&mut self, group: &Group, items: &mut [Item]) {
        if let Some(item) = items.iter().find(|item| item.max == Number::ZERO) {
            let title = quote(&item.title);
            let message = format!("{title} is out of 0, so it cannot count by a weight");
            self.refuse(&group.name.span, message, "give it a `max`");
            return;
        }
        let lcm = |multiple: BigInt, item: &Item| multiple.lcm(item.max.ratio().numer());
        let multiple = Number::scaled(items.iter().fold(BigInt::from(1), lcm), 0);
        for item in items {
            let full = &multiple * item.weight.as_ref().unwrap_or(&Number::ONE);
            item.worth = full.divide(&item.max).unwrap_or(Number::ZERO);
            item.possible = if item.is_bonus { Number::ZERO } else { full };
        }
    }

    /// Checks the keys whose sense depends on how many items there turn out to be.
    fn check_counts(&mut self, group: &Group, items: &[Item]) {
        let regular: Vec<&Item> = items.iter().filter(|item| !item.is_bonus).collect();
        if let Some(drops) = &group.drops {
            self.check_drops(drops, &regular);
        }
        let are_alike = regular
            .windows(2)
            .all(|pair| pair[0].possible == pair[1].possible);
        if let Some(divide_by) = &group.divide_by
            && (regular.is_empty() || !are_alike)
        {
            let message = "`divide_by` needs items that all have the same maximum and weight";
            self.refuse(&divide_by.span, message, "");
        }
        let is_earned = |item: &Item| self.highest(&[item.place]) > 0.0;
        let is_impossible = regular.iter().all(|item| item.possible == Number::ZERO);
        if is_impossible && group.weight > Number::ZERO && items.iter().any(is_earned) {
            let message = "nothing is possible in this group, so its points would be lost";
            let advice = "move its items to another group's `items` and `bonus`, \
                          or put `weight = 0` in this one to leave them out";
            self.refuse(&group.name.span, message, advice);
        }
    }

    /// `regular` is the group's items less any bonus.
    fn check_drops(&mut self, drops: &Placed<Drops>, regular: &[&Item]) {
        let total = regular.len();
        let droppable = regular.iter().filter(|item| item.may_drop).count();
        let size = format!("the group has {} besides any bonus", counted(total, "item"));
        let message = match drops.value {
            Drops::KeepBest(kept) if kept > total => format!("`keep_best` is {kept}, and {size}"),
            Drops::KeepBest(kept) if kept < total - droppable => {
                format!("`keep_best` is {kept}, and `never_drop` keeps more than that")
            }
            Drops::DropLowest(count) if count > 0 && count >= total => {
                format!("`drop_lowest` is {count}, and {size}; at least one must remain")
            }
            Drops::DropLowest(count) if count > droppable => {
                format!("`drop_lowest` is {count}, and `never_drop` lets only {droppable} go")
            }
            _ => return,
        };
        self.refuse(&drops.span, message, "");
    }

    /// Whether `name` stands for `place`, among a group's `items`.
    fn means(&self, name: &Name, place: Place, items: &[Place]) -> bool {
        let fits = || name.pattern().fit(&self.column(place).title).is_some();
        let is_best = |(_, best): (_, Vec<Place>)| best.contains(&place);
        name.value == "*" || fits() && self.best_among(name, items).is_some_and(is_best)
    }

    /// An item that counts by its points. In a group with `weights`, `weigh` then changes its
    /// worth.
    fn item(&self, group: &Group, place: Place, items: &[Place], max: Number) -> Item {
        let is_among = |names: &[Name]| names.iter().any(|name| self.means(name, place, items));
        let is_bonus = is_among(&group.bonus);
        let amount =
            |amounts: &[Amount]| Some(self.amount_for(place, items, amounts)?.value.clone());
        let weight = |weights| amount(weights).unwrap_or(Number::ONE);
        Item {
            title: self.column(place).title.name.clone(),
            weight: group.weights.as_deref().map(weight),
            worth: Number::ONE,
            possible: if is_bonus { Number::ZERO } else { max.clone() },
            max,
            extra_credit: amount(&group.extra_credit).unwrap_or(Number::ZERO),
            is_bonus,
            may_drop: !is_bonus && !is_among(&group.never_drop),
            place,
        }
    }

    /// The amount that is given for `place`. A name of its own outranks a pattern.
    pub(super) fn amount_for<'m>(
        &self,
        place: Place,
        items: &[Place],
        amounts: &'m [Amount],
    ) -> Option<&'m Amount> {
        let is_its = |amount: &&Amount| self.means(&amount.name, place, items);
        amounts
            .iter()
            .filter(is_its)
            .min_by_key(|one| one.name.is_wild())
    }
}
