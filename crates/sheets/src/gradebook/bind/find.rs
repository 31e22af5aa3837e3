//! Finding the columns that a name in the policy stands for.

use std::collections::HashSet;

use support::diagnostic::Diagnostic;
use support::text::{first_few, folded, listed, nearest, quote, suggest, toml_string};

use super::binder::Binder;
use crate::gradebook::course::Place;
use crate::gradebook::policy::{Group, Name, name_for};
use crate::sheet::{Column, ColumnRole, Fit, Setting, list_line, unlike_ones};

impl Binder<'_> {
    /// The places of the columns that `is_wanted` picks, in the sheets' order.
    fn places_where(&self, is_wanted: impl Fn(&Column) -> bool) -> Vec<Place> {
        let all = 0..self.columns.len();
        all.filter(|&place| is_wanted(self.column(place))).collect()
    }

    /// What a policy should call the column at `place`.
    pub(super) fn name_for(&self, place: Place) -> String {
        name_for(self.sheets, self.sheet(place), self.column(place))
    }

    /// Those of `places` that `name` fits best.
    pub(super) fn best_among(&self, name: &Name, places: &[Place]) -> Option<(Fit, Vec<Place>)> {
        let titled = |&place: &Place| (place, &self.column(place).title);
        name.pattern().best(places.iter().map(titled))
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
        (fit != Fit::Elsewhere).then(|| self.one_column(name))?
    }

    /// A resit may lie ahead. But a column with nearly its title may be its own, and so may one
    /// that the policy does not use and that only some students have a score in.
    pub(super) fn explain_missing_resit(&mut self, name: &Name) {
        let mut free = self.places_where(may_be_item);
        free.retain(|place| !self.taken.contains_key(place));
        let title = |&place: &Place| folded(&self.column(place).title.name);
        let titles = Vec::from_iter(free.iter().map(title));
        let is_slip = nearest(&folded(&name.value), titles.iter().map(String::as_str)).is_some();
        let is_partly_filled = |place: &Place| {
            (1..self.sheet(*place).rows.len()).contains(&self.column(*place).content.numbers)
        };
        if let Some((_, places)) = self.best_among(name, &free) {
            self.ask_about(name, &[(places[0], "it is only a part of that title")]);
        } else if is_slip {
            self.refuse_missing(name);
        } else if free.iter().any(is_partly_filled) {
            let doubt = "no column has that title, and only some students have a score in this one";
            let places = free.into_iter().filter(is_partly_filled);
            self.ask_about(name, &Vec::from_iter(places.map(|place| (place, doubt))));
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
                ColumnRole::Part { unit } => pattern
                    .fit(&self.sheet(place).columns[unit].title)
                    .is_some(),
                _ => self.taken.get(&place) == Some(&None),
            };
            if !is_remark && !is_counted {
                fits.extend(pattern.fit(&column.title).map(|fit| (fit, place)));
            }
        }
        let Some(best) = fits.iter().map(|&(fit, _)| fit).min() else {
            self.refuse_missing(name);
            return Vec::new();
        };

        let mut doubts = Vec::new();
        let mut compared = Vec::new();
        for &(fit, place) in &fits {
            let column = self.column(place);
            match column.role {
                ColumnRole::Doubtful | ColumnRole::Text => doubts.push((place, &*column.evidence)),
                _ if fit == best && column.is_vouched_for && pattern.takes_anything() => {}
                _ if fit == best => compared.push(place),
                _ => doubts.push((place, "only a part of its title fits, unlike the others")),
            }
        }
        let titles = Vec::from_iter(compared.iter().map(|&place| &self.column(place).title));
        let highest = self.highest(&compared);
        for (&place, doubt) in compared.iter().zip(unlike_ones(&pattern, &titles)) {
            let is_count = || self.may_be_count(place, highest);
            let small = || is_count().then_some("its numbers are much smaller than the others'");
            doubts.extend(doubt.or_else(small).map(|doubt| (place, doubt)));
        }

        let doubted: HashSet<Place> = doubts.iter().map(|&(place, _)| place).collect();
        let with_name = |(place, doubt)| (name.clone(), place, doubt);
        self.unsure.extend(doubts.into_iter().map(with_name));
        let places = fits.into_iter().map(|(_, place)| place);
        places.filter(|place| !doubted.contains(place)).collect()
    }

    /// Whether a column may count days late or absences. It has no number in its title and no
    /// maximum of its own, and the class reaches at most a third of the `highest` score beside it.
    fn may_be_count(&self, place: Place, highest: f64) -> bool {
        let (Column { title, index, .. }, own) = (self.column(place), self.highest(&[place]));
        let mut maxima = self.policy.groups.iter().flat_map(|group| &group.max);
        let is_small = own > 0.0 && 3.0 * own <= highest && self.join.len() > 1;
        is_small
            && title.numbered.is_none()
            && matches!(self.sheet(place).maximum(*index), Ok(None))
            && !maxima.any(|max| !max.name.is_wild() && max.name.pattern().fit(title).is_some())
    }

    /// Refuses each column that a `*` may stand for, unless the policy has a sure use for it.
    pub(super) fn settle_unsure(&mut self) {
        let mut unsure = std::mem::take(&mut self.unsure);
        unsure.retain(|(_, place, _)| !self.taken.contains_key(place));
        for of_one_name in unsure.chunk_by(|a, b| a.0.span == b.0.span) {
            let doubts = of_one_name.iter().map(|&(_, place, doubt)| (place, doubt));
            self.ask_about(&of_one_name[0].0, &Vec::from_iter(doubts));
        }
    }

    /// Refuses `name`, since it may or may not mean these columns, each for its reason.
    fn ask_about(&mut self, name: &Name, doubts: &[(Place, &str)]) {
        let title = |&(place, _): &(Place, &str)| self.column(place).title.text.clone();
        let titles: Vec<String> = doubts.iter().map(title).collect();
        let quoted = first_few(&Vec::from_iter(titles.iter().map(quote)));
        let message = format!("{} may or may not mean {quoted}", quote(&name.value));
        let mut fault = self.policy.source.error(&name.span, message);
        for same in doubts.chunk_by(|a, b| a.1 == b.1) {
            fault = fault.note(format!("{}: {}", quote(title(&same[0])), same[0].1));
        }
        let has_name = |group: &&Group| group.items.iter().any(|item| item.span == name.span);
        let take = match self.policy.groups.iter().find(has_name) {
            Some(group) => {
                let items = group.items.iter().map(|item| item.value.clone());
                let more = doubts.iter().map(|&(place, _)| self.name_for(place));
                list_line("items", &Vec::from_iter(items.chain(more)))
            }
            None => format!("column = {}", toml_string(&titles[0])),
        };
        let them = if titles.len() == 1 { "it" } else { "them" };
        let exclude = self.policy.sheets.advise(Setting::ExcludeColumns, &titles);
        let fault = fault.note(format!("to leave {them} out, {exclude}"));
        self.faults
            .push(fault.note(format!("to count {them}, write `{take}`")));
    }

    pub(super) fn refuse_ambiguous(&mut self, name: &Name, places: &[Place]) {
        let described = places.iter().map(|&place| {
            let (Column { title, index, .. }, file) = (self.column(place), &self.sheet(place).file);
            format!("{} (column {} of {file})", quote(&title.text), index + 1)
        });
        let (own, columns) = (quote(&name.value), listed(described, "and"));
        let message = format!("{own} matches more than one column: {columns}");
        let advice = match places {
            [first, second, ..] if self.sheet(*first).file != self.sheet(*second).file => {
                "rename one, or pick a tab with `--sheet`; two sections cannot share a student"
            }
            _ => "write the whole title, or rename one of them",
        };
        self.refuse(&name.span, message, advice);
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
            let title = quote(&column.title.text);
            advice = format!("{title} is left out: {}", column.evidence);
        }
        let files = listed(self.sheets.iter().map(|sheet| &sheet.file), "or");
        let message = format!("there is no column {} in {files}", quote(&name.value));
        self.refuse(&name.span, message, &advice);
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
