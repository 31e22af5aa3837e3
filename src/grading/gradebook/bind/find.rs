//! Finding the columns that a name in the policy stands for.

use super::binder::Binder;
use crate::grading::gradebook::course::Place;
use crate::grading::gradebook::policy::Name;
use crate::grading::sheet::{Asker, Column, ColumnRole, Fit};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{folded, listed, nearest, quote, suggest};

impl Binder<'_> {
    /// The places of the columns that `is_wanted` picks, in the sheets' order.
    fn places_where(&self, is_wanted: impl Fn(&Column) -> bool) -> Vec<Place> {
        let mut places = Vec::new();
        for (position, sheet) in self.sheets.iter().enumerate() {
            for column in sheet.columns.iter().filter(|column| is_wanted(column)) {
                places.push(Place {
                    sheet: position,
                    column: column.index,
                });
            }
        }
        places
    }

    /// Those of `places` that `name` fits best.
    pub(super) fn best_among(&self, name: &Name, places: &[Place]) -> Option<(Fit, Vec<Place>)> {
        let titles = places
            .iter()
            .map(|&place| (place, &self.column(place).title));
        name.pattern().best(titles)
    }

    /// The columns that a name with no `*` fits best. An item outranks its twins.
    fn named(&self, name: &Name) -> Option<(Fit, Vec<Place>)> {
        let all = self.places_where(|column| column.role != ColumnRole::Excluded);
        let (fit, mut places) = self.best_among(name, &all)?;
        let is_twin = |place: &Place| matches!(self.column(*place).role, ColumnRole::Twin { .. });
        if !places.iter().all(is_twin) {
            places.retain(|place| !is_twin(place));
        }
        Some((fit, places))
    }

    /// The column that `name` stands for. None, or several, is a fault.
    pub(super) fn one_column(&mut self, name: &Name) -> Option<Place> {
        match self.named(name).as_ref().map(|(_, places)| &places[..]) {
            Some([only]) => return Some(*only),
            Some(several) => self.refuse_ambiguous(name, several),
            None => self.refuse_missing(name),
        }
        None
    }

    /// Before the resit has been held, a sheet has no column for it. So only a close fit will do.
    pub(super) fn resit_column(&mut self, name: &Name) -> Option<Place> {
        let (fit, _) = self.named(name)?;
        if fit == Fit::Elsewhere {
            return None;
        }
        self.one_column(name)
    }

    /// A near miss for the resit's column is more likely a slip than a resit that lies ahead.
    pub(super) fn explain_missing_resit(&mut self, name: &Name) {
        let mut free = self.places_where(may_be_item);
        free.retain(|place| !self.roles.contains_key(place));
        let titles: Vec<String> = free
            .iter()
            .map(|&place| folded(&self.column(place).title.name))
            .collect();
        if let Some((_, places)) = self.best_among(name, &free) {
            self.refuse_unsure(name, places[0], "it is only what follows a colon there");
        } else if nearest(&folded(&name.value), titles.iter().map(String::as_str)).is_some() {
            self.refuse_missing(name);
        } else {
            let name = quote(&name.value);
            let message = format!("there is no column {name}, so nobody has taken the resit yet");
            self.warnings.push(Diagnostic::warning(message));
        }
    }

    /// The items that a name with a `*` surely stands for. What it only may stand for is noted in
    /// `unsure`, for the rest of the policy to settle.
    pub(super) fn wild_columns(&mut self, name: &Name) -> Vec<Place> {
        let pattern = name.pattern();
        let mut fits = Vec::new();
        for place in self.places_where(may_be_item) {
            let column = self.column(place);
            let is_remark = column.role == ColumnRole::Text && pattern.takes_anything();
            let is_counted = match column.role {
                ColumnRole::Part { unit } => {
                    let unit = &self.sheets[place.sheet].columns[unit];
                    pattern.fit(&unit.title).is_some()
                }
                _ => self.is_resit_or_attendance(place),
            };
            if !is_remark && !is_counted {
                fits.extend(pattern.fit(&column.title).map(|fit| (fit, place)));
            }
        }
        let Some(best) = fits.iter().map(|&(fit, _)| fit).min() else {
            self.refuse_missing(name);
            return Vec::new();
        };

        let mut sure = Vec::new();
        for (fit, place) in fits {
            let column = self.column(place);
            let doubt = match (column.role, fit) {
                (ColumnRole::Doubtful | ColumnRole::Text, _) => column.evidence.as_str(),
                _ if fit == best => {
                    sure.push(place);
                    continue;
                }
                (_, Fit::InsideWord) => "it fits only inside a word, unlike the others",
                _ => "it fits only with its kind or what follows a colon, unlike the others",
            };
            self.unsure.push((name.clone(), place, doubt));
        }
        if !pattern.takes_anything() {
            self.doubt_unnumbered(name, &mut sure);
        }
        sure
    }

    /// `HW*` finds `HW Grade` beside `HW1` and `HW2`, and no formula may be known to give it.
    fn doubt_unnumbered(&mut self, name: &Name, places: &mut Vec<Place>) {
        for (position, sheet) in self.sheets.iter().enumerate() {
            let own = places.iter().filter(|place| place.sheet == position);
            let mut numbered: Vec<usize> = own.map(|place| place.column).collect();
            let unnumbered = sheet.unnumbered_among(&numbered);
            numbered.retain(|column| !unnumbered.contains(column));
            for column in unnumbered {
                let place = Place {
                    sheet: position,
                    column,
                };
                let title = &sheet.columns[column].title;
                if self.is_named_in_full(&sheet.columns[column]) {
                    continue;
                }
                if sheet.follows(column, &numbered) {
                    places.retain(|&other| other != place);
                    let doubt = "it has no number, and follows the others as a total would";
                    self.unsure.push((name.clone(), place, doubt));
                } else {
                    let message = format!(
                        "{} takes {}, which is not numbered like the others",
                        quote(&name.value),
                        quote(&title.text)
                    );
                    let exclude = Asker::Policy.to_exclude(&title.text);
                    let advice = format!("name it too if it counts, or else {exclude}");
                    self.warnings
                        .push(Diagnostic::warning(message).note(advice));
                }
            }
        }
    }

    /// Whether any group names `column` with no `*`.
    fn is_named_in_full(&self, column: &Column) -> bool {
        let groups = self.policy.groups.iter();
        let mut names = groups.flat_map(|group| group.items.iter().chain(&group.bonus));
        names.any(|name| !name.is_wild() && name.pattern().fit(&column.title).is_some())
    }

    /// Refuses each column that a `*` may stand for, unless the policy has a sure use for it.
    pub(super) fn settle_unsure(&mut self) {
        for (name, place, doubt) in std::mem::take(&mut self.unsure) {
            if !self.roles.contains_key(&place) {
                self.refuse_unsure(&name, place, doubt);
            }
        }
    }

    fn refuse_unsure(&mut self, name: &Name, place: Place, doubt: &str) {
        let title = &self.column(place).title.text;
        let message = format!(
            "{} may or may not mean {}: {doubt}",
            quote(&name.value),
            quote(title)
        );
        let exclude = Asker::Policy.to_exclude(title);
        let advice = format!("write its whole title to take it, or {exclude} to leave it out");
        self.refuse_with_advice(&name.span, message, &advice);
    }

    pub(super) fn refuse_ambiguous(&mut self, name: &Name, places: &[Place]) {
        let described = places.iter().map(|&place| {
            let title = quote(&self.column(place).title.text);
            let file = &self.sheets[place.sheet].file;
            format!("{title} (column {} of {file})", place.column + 1)
        });
        let columns = listed(described, "and");
        let message = format!(
            "{} matches more than one column: {columns}",
            quote(&name.value)
        );
        let advice = "write the whole title, or rename one of them";
        self.refuse_with_advice(&name.span, message, advice);
    }

    fn refuse_missing(&mut self, name: &Name) {
        // A column that the policy names already is not what was meant, if there is any other.
        let mut likely = self.places_where(|column| may_be_item(column) && !self.is_named(column));
        if likely.is_empty() {
            likely = self.places_where(may_be_item);
        }
        let mut advice = self.suggest_among(name, &likely);
        if let Some((_, places)) = self.best_among(name, &self.places_where(|_| true)) {
            let column = self.column(places[0]);
            advice = format!(
                "{} is left out: {}",
                quote(&column.title.text),
                column.evidence
            );
        }
        let files = listed(self.sheets.iter().map(|sheet| &sheet.file), "or");
        let message = format!("there is no column {} in {files}", quote(&name.value));
        self.refuse_with_advice(&name.span, message, &advice);
    }

    /// Whether any group lists `column` among its items.
    fn is_named(&self, column: &Column) -> bool {
        let mut names = self.policy.groups.iter().flat_map(|group| &group.items);
        names.any(|name| name.pattern().fit(&column.title).is_some())
    }

    pub(super) fn suggest_among(&self, name: &Name, places: &[Place]) -> String {
        let titles = places.iter().map(|&place| &*self.column(place).title.name);
        suggest(&name.value, titles)
    }
}

fn may_be_item(column: &Column) -> bool {
    use ColumnRole::{Doubtful, Item, Part, Text};
    matches!(column.role, Item | Part { .. } | Doubtful | Text)
}
