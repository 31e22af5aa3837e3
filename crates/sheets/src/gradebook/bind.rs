//! Makes a [`Course`] of a policy and its sheets.
//!
//! For each group in turn, the binder finds the columns that its names stand for, and what each is out
//! of: the policy or the sheet must say that, and they must not disagree. A column that a `*` only may
//! stand for waits until every group has taken its own, and is a fault if none has. Last, the scores
//! are read, and those that cannot be right are refused.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use num_bigint::BigInt;
use num_integer::Integer;
use support::diagnostic::Diagnostic;
use support::error::Result;
use support::number::Number;
use support::text::{counted, first_few, folded, listed, nearest, quote, suggest, toml_string};

use super::course::{ColumnId, Course, CourseStudent, GradedItem};
use super::policy::{
    Amount, ColumnName, Drops, ItemGroup, Placed, Policy, ResitPolicy, ResitRule, amounts_line,
    name_for,
};
use crate::people::Join;
use crate::sheet::{
    CellScore, Column, ColumnRole, ColumnUse, Setting, Sheet, TitleFit, list_line, require_none,
    score, unlike_ones,
};

/// How a policy fits its sheets, even where that gives no course.
pub struct Binding<'p> {
    pub uses: Vec<ColumnUse>,
    /// Each sheet and column by which that sheet was joined to earlier ones.
    pub joins: Vec<(usize, usize)>,
    pub(super) guesses: Vec<GuessedLine>,
    pub course: Result<Course<'p>>,
}

/// A line that a group lacks, with its likeliest value.
pub(super) struct GuessedLine {
    pub group: String,
    pub line: String,
    pub reason: String,
}

impl<'p> Binding<'p> {
    pub fn new(policy: &'p Policy, sheets: &[Sheet]) -> Self {
        let join = Join::new(sheets, policy.checks_names);
        let mut binder = PolicyBinder::new(policy, sheets, &join);

        // These two come first, so that no item's `*` takes their columns.
        let attendance = policy.attendance.as_ref();
        let absences = attendance.and_then(|attendance| binder.one_column(&attendance.column));
        let known_faults = binder.faults.len();
        let resit_name = policy.resit.as_ref().map(|rules| &rules.column);
        let resit = resit_name.and_then(|name| binder.resit_column(name));
        let lacks_resit = resit.is_none() && binder.faults.len() == known_faults;
        for place in absences.into_iter().chain(resit) {
            binder.taken.insert(place, None);
        }

        let groups = policy.groups.iter();
        let items: Vec<Vec<GradedItem>> = groups.map(|group| binder.items(group)).collect();
        binder.settle_unsure();
        if lacks_resit && let Some(name) = resit_name {
            binder.explain_missing_resit(name);
        }
        let mut students = binder.students(&items);
        let mut resit_max = policy.scale.clone();
        if let Some(rules) = &policy.resit {
            resit_max = binder.resit_max(rules, resit, &items);
            if let Some(place) = resit {
                binder.read_resits(place, &resit_max, &rules.extra_credit, &mut students);
            }
        }
        if let Some(place) = absences {
            binder.read_absences(place, &mut students);
        }

        let course = Course {
            policy,
            items,
            resit_max,
            students,
            warnings: binder.warnings,
        };
        Self {
            uses: binder.uses,
            joins: join.joins.clone(),
            guesses: binder.guesses,
            course: require_none(binder.faults).map(|()| course),
        }
    }
}

/// What is known while a policy is fitted to its sheets. It goes on after a fault, so that one run
/// shows them all.
struct PolicyBinder<'a> {
    policy: &'a Policy,
    sheets: &'a [Sheet],
    join: &'a Join<'a>,
    /// Each column of the class has a part in every section. The first stands for them all.
    columns: Vec<Vec<SectionColumn<'a>>>,
    /// Each column that is taken so far has its group's name. The resit and the absences have none.
    taken: HashMap<ColumnId, Option<&'a str>>,
    /// What each column was used for, as the account of the sheets shows it.
    uses: Vec<ColumnUse>,
    /// Columns that a name may or may not stand for, and why that is in doubt.
    unsure: Vec<(ColumnName, ColumnId, &'a str)>,
    guesses: Vec<GuessedLine>,
    faults: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

/// A column, with the position of its sheet.
type SectionColumn<'a> = (usize, &'a Column);

/// An empty column is refused only among so many students. Fewer may all have missed the same work.
const FEWEST_STUDENTS: usize = 3;

impl<'a> PolicyBinder<'a> {
    fn new(policy: &'a Policy, sheets: &'a [Sheet], join: &'a Join<'a>) -> Self {
        let faults = sheets.iter().flat_map(|sheet| &sheet.faults);
        let warnings = sheets.iter().flat_map(|sheet| &sheet.warnings);
        Self {
            policy,
            sheets,
            join,
            columns: across_sections(sheets, join),
            taken: HashMap::new(),
            uses: Vec::new(),
            unsure: Vec::new(),
            guesses: Vec::new(),
            faults: faults.chain(&join.faults).cloned().collect(),
            warnings: warnings.chain(&join.warnings).cloned().collect(),
        }
    }

    fn column(&self, place: ColumnId) -> &'a Column {
        self.columns[place][0].1
    }

    fn sheet(&self, place: ColumnId) -> &'a Sheet {
        &self.sheets[self.columns[place][0].0]
    }

    /// The greatest number in any of these columns.
    fn highest(&self, places: &[ColumnId]) -> f64 {
        let parts = places.iter().flat_map(|&place| &self.columns[place]);
        parts.fold(0.0, |most, (_, column)| column.content.highest.max(most))
    }

    /// Records what a column is used for, and its `maximum` if that comes from the sheet.
    fn record_use(&mut self, place: ColumnId, purpose: &str, maximum: Option<Number>) {
        for &(sheet, column) in &self.columns[place] {
            self.uses.push(ColumnUse {
                sheet,
                column: column.index,
                purpose: purpose.to_owned(),
                maximum: maximum.clone(),
            });
        }
    }

    /// Notes the `line` that would settle a doubt about `group`, for `--init`.
    fn guess(&mut self, group: &ItemGroup, line: &str, reason: &str) {
        self.guesses.push(GuessedLine {
            group: group.name.value.clone(),
            line: line.to_owned(),
            reason: reason.to_owned(),
        });
    }

    /// Records a fault at a place in the policy. The `advice` may be empty.
    fn refuse(&mut self, span: &Range<usize>, message: impl AsRef<str>, advice: &str) {
        let fault = self.policy.source.error(span, message);
        self.faults.push(fault.note(advice));
    }

    fn items(&mut self, group: &'a ItemGroup) -> Vec<GradedItem> {
        let known_faults = self.faults.len();
        let places = self.item_places(group);
        // With an item missing, any further complaint about the group would only follow from that.
        let are_all_found = self.faults.len() == known_faults && !places.is_empty();
        if are_all_found {
            self.check_names(group, &places);
        }

        let maxima = self.maxima(group, &places);
        let item = |(&place, max)| self.item(group, place, &places, max);
        let mut items: Vec<GradedItem> = places.iter().zip(maxima).map(item).collect();
        if group.weights.is_some() {
            self.weigh(group, &mut items);
        }
        if are_all_found {
            self.check_counts(group, &items);
        }
        items
    }

    /// The columns of a group's items, in the policy's order.
    fn item_places(&mut self, group: &'a ItemGroup) -> Vec<ColumnId> {
        let own = Some(&*group.name.value);
        let has_wildcard = group.items.iter().any(ColumnName::is_wild);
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
    fn item_columns(&mut self, name: &ColumnName) -> Vec<ColumnId> {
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
    fn check_names(&mut self, group: &ItemGroup, items: &[ColumnId]) {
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
    fn weigh(&mut self, group: &ItemGroup, items: &mut [GradedItem]) {
        if let Some(item) = items.iter().find(|item| item.max == Number::ZERO) {
            let title = quote(&item.title);
            let message = format!("{title} is out of 0, so it cannot count by a weight");
            self.refuse(&group.name.span, message, "give it a `max`");
            return;
        }
        let lcm = |multiple: BigInt, item: &GradedItem| multiple.lcm(item.max.ratio().numer());
        let multiple = Number::scaled(items.iter().fold(BigInt::from(1), lcm), 0);
        for item in items {
            let full = &multiple * item.weight.as_ref().unwrap_or(&Number::ONE);
            item.worth = full.divide(&item.max).unwrap_or(Number::ZERO);
            item.possible = if item.is_bonus { Number::ZERO } else { full };
        }
    }

    /// Checks the keys whose sense depends on how many items there turn out to be.
    fn check_counts(&mut self, group: &ItemGroup, items: &[GradedItem]) {
        let regular: Vec<&GradedItem> = items.iter().filter(|item| !item.is_bonus).collect();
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
        let is_earned = |item: &GradedItem| self.highest(&[item.place]) > 0.0;
        let is_impossible = regular.iter().all(|item| item.possible == Number::ZERO);
        if is_impossible && group.weight > Number::ZERO && items.iter().any(is_earned) {
            let message = "nothing is possible in this group, so its points would be lost";
            let advice = "move its items to another group's `items` and `bonus`, \
                          or put `weight = 0` in this one to leave them out";
            self.refuse(&group.name.span, message, advice);
        }
    }

    /// Refuses a number of drops that does not suit the `regular` items, which are those that are
    /// no bonus.
    fn check_drops(&mut self, drops: &Placed<Drops>, regular: &[&GradedItem]) {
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
    fn means(&self, name: &ColumnName, place: ColumnId, items: &[ColumnId]) -> bool {
        let fits = || name.pattern().fit(&self.column(place).title).is_some();
        let is_best = |(_, best): (_, Vec<ColumnId>)| best.contains(&place);
        name.value == "*" || fits() && self.best_among(name, items).is_some_and(is_best)
    }

    /// An item that counts by its points. In a group with `weights`, `weigh` then changes its
    /// worth.
    fn item(
        &self,
        group: &ItemGroup,
        place: ColumnId,
        items: &[ColumnId],
        max: Number,
    ) -> GradedItem {
        let is_among =
            |names: &[ColumnName]| names.iter().any(|name| self.means(name, place, items));
        let is_bonus = is_among(&group.bonus);
        let amount =
            |amounts: &[Amount]| Some(self.amount_for(place, items, amounts)?.value.clone());
        let weight = |weights| amount(weights).unwrap_or(Number::ONE);
        GradedItem {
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
    fn amount_for<'m>(
        &self,
        place: ColumnId,
        items: &[ColumnId],
        amounts: &'m [Amount],
    ) -> Option<&'m Amount> {
        let is_its = |amount: &&Amount| self.means(&amount.name, place, items);
        let own = amounts.iter().filter(is_its);
        own.min_by_key(|amount| amount.name.is_wild())
    }

    /// The places of the columns that `is_wanted` picks, in the sheets' order.
    fn places_where(&self, is_wanted: impl Fn(&Column) -> bool) -> Vec<ColumnId> {
        let all = 0..self.columns.len();
        all.filter(|&place| is_wanted(self.column(place))).collect()
    }

    /// What a policy should call the column at `place`.
    fn name_for(&self, place: ColumnId) -> String {
        name_for(self.sheets, self.sheet(place), self.column(place))
    }

    /// Those of `places` that `name` fits best.
    fn best_among(
        &self,
        name: &ColumnName,
        places: &[ColumnId],
    ) -> Option<(TitleFit, Vec<ColumnId>)> {
        let titled = |&place: &ColumnId| (place, &self.column(place).title);
        name.pattern().best(places.iter().map(titled))
    }

    /// The columns that a name with no `*` fits best. An item outranks its twins.
    fn named(&self, name: &ColumnName) -> Option<(TitleFit, Vec<ColumnId>)> {
        let all = self.places_where(|column| column.role != ColumnRole::Excluded);
        let (fit, mut places) = self.best_among(name, &all)?;
        let is_twin =
            |place: &ColumnId| matches!(self.column(*place).role, ColumnRole::Twin { .. });
        if !places.iter().all(is_twin) {
            places.retain(|place| !is_twin(place));
        }
        Some((fit, places))
    }

    /// The column that `name` stands for. None, or several, is a fault.
    fn one_column(&mut self, name: &ColumnName) -> Option<ColumnId> {
        match self.named(name).as_ref().map(|(_, places)| &places[..]) {
            Some([only]) => return Some(*only),
            Some(several) => self.refuse_ambiguous(name, several),
            None => self.refuse_missing(name),
        }
        None
    }

    /// The resit's column. A sheet has none before the resit is held, so only a close fit will do.
    fn resit_column(&mut self, name: &ColumnName) -> Option<ColumnId> {
        let (fit, _) = self.named(name)?;
        (fit != TitleFit::Elsewhere).then(|| self.one_column(name))?
    }

    /// A resit may lie ahead. But a column with nearly its title may be its own, and so may one
    /// that the policy does not use and that only some students have a score in.
    fn explain_missing_resit(&mut self, name: &ColumnName) {
        let mut free = self.places_where(may_be_item);
        free.retain(|place| !self.taken.contains_key(place));
        let title = |&place: &ColumnId| folded(&self.column(place).title.name);
        let titles = Vec::from_iter(free.iter().map(title));
        let is_slip = nearest(&folded(&name.value), titles.iter().map(String::as_str)).is_some();
        let is_partly_filled = |place: &ColumnId| {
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
    fn wild_columns(&mut self, name: &ColumnName) -> Vec<ColumnId> {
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

        let doubted: HashSet<ColumnId> = doubts.iter().map(|&(place, _)| place).collect();
        let with_name = |(place, doubt)| (name.clone(), place, doubt);
        self.unsure.extend(doubts.into_iter().map(with_name));
        let places = fits.into_iter().map(|(_, place)| place);
        places.filter(|place| !doubted.contains(place)).collect()
    }

    /// Whether a column may count days late or absences. It has no number in its title and no
    /// maximum of its own, and the class reaches at most a third of the `highest` score beside it.
    fn may_be_count(&self, place: ColumnId, highest: f64) -> bool {
        let (Column { title, index, .. }, own) = (self.column(place), self.highest(&[place]));
        let mut maxima = self.policy.groups.iter().flat_map(|group| &group.max);
        let is_small = own > 0.0 && 3.0 * own <= highest && self.join.len() > 1;
        is_small
            && title.numbered.is_none()
            && matches!(score::maximum(self.sheet(place), *index), Ok(None))
            && !maxima.any(|max| !max.name.is_wild() && max.name.pattern().fit(title).is_some())
    }

    /// Refuses each column that a `*` may stand for, unless the policy has a sure use for it.
    fn settle_unsure(&mut self) {
        let mut unsure = std::mem::take(&mut self.unsure);
        unsure.retain(|(_, place, _)| !self.taken.contains_key(place));
        for of_one_name in unsure.chunk_by(|a, b| a.0.span == b.0.span) {
            let doubts = of_one_name.iter().map(|&(_, place, doubt)| (place, doubt));
            self.ask_about(&of_one_name[0].0, &Vec::from_iter(doubts));
        }
    }

    /// Refuses `name`, since it may or may not mean these columns, each for its reason.
    fn ask_about(&mut self, name: &ColumnName, doubts: &[(ColumnId, &str)]) {
        let title = |&(place, _): &(ColumnId, &str)| self.column(place).title.text.clone();
        let titles: Vec<String> = doubts.iter().map(title).collect();
        let quoted = first_few(&Vec::from_iter(titles.iter().map(quote)));
        let message = format!("{} may or may not mean {quoted}", quote(&name.value));
        let mut fault = self.policy.source.error(&name.span, message);
        for same in doubts.chunk_by(|a, b| a.1 == b.1) {
            fault = fault.note(format!("{}: {}", quote(title(&same[0])), same[0].1));
        }
        let has_name = |group: &&ItemGroup| group.items.iter().any(|item| item.span == name.span);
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

    fn refuse_ambiguous(&mut self, name: &ColumnName, places: &[ColumnId]) {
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

    fn refuse_missing(&mut self, name: &ColumnName) {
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

    fn suggest_among(&self, name: &ColumnName, places: &[ColumnId]) -> String {
        let titles = places.iter().map(|&place| &*self.column(place).title.name);
        suggest(&name.value, titles)
    }

    /// The maximum of each of a group's `items`. Where one is in doubt, that is a fault, and the
    /// likeliest value stands in for it so that no other fault follows.
    fn maxima(&mut self, group: &ItemGroup, items: &[ColumnId]) -> Vec<Number> {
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
            let shown = if stated.is_none() { own.clone() } else { None };
            self.record_use(place, &group.name.value, shown);
            let best = self.highest(&[place]);
            // A number in the title that no score passes speaks against a higher maximum.
            let is_rival = |bare: &&Number| {
                let is_lower = |max: &Amount| max.name.is_wild() && **bare < max.value;
                stated.is_some_and(is_lower) && best > 0.0 && bare.to_f64() >= best
            };
            let own = own.or(title.bare_number().filter(is_rival).cloned());
            let max = match (stated, own) {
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
                        let note = "a maximum that is given by name counts";
                        self.warnings.push(Diagnostic::warning(message).note(note));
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
    fn resit_max(
        &mut self,
        resit: &ResitPolicy,
        column: Option<ColumnId>,
        items: &[Vec<GradedItem>],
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
    fn sheet_maximum(&mut self, place: ColumnId) -> Option<Number> {
        let mut found: Option<(Number, &str)> = None;
        for &(sheet, column) in &self.columns[place] {
            let (sheet, title) = (&self.sheets[sheet], quote(&column.title.name));
            match (score::maximum(sheet, column.index), &found) {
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

    fn has_only_shares(&self, place: ColumnId) -> bool {
        self.columns[place]
            .iter()
            .all(|(_, column)| column.has_only_shares())
    }

    /// Every student, with the scores of `items` by group.
    fn students(&mut self, items: &[Vec<GradedItem>]) -> Vec<CourseStudent> {
        let room = |items: &Vec<GradedItem>| Vec::with_capacity(items.len());
        let student = |student| CourseStudent {
            id: self.join.id(student).into_owned(),
            name: self.join.name(student),
            scores: items.iter().map(room).collect(),
            resit: None,
            absences: Number::ZERO,
        };
        let mut students: Vec<CourseStudent> = (0..self.join.len()).map(student).collect();
        for (position, (group, items)) in self.policy.groups.iter().zip(items).enumerate() {
            let mut excesses = Vec::new();
            let mut credits = Vec::new();
            for item in items {
                self.require_in_every_section(item.place);
                let (scores, credit) =
                    self.scores(item.place, &item.max, &item.extra_credit, &mut excesses);
                if credit > Number::ZERO {
                    credits.push((self.name_for(item.place), credit));
                }
                if group.divide_by.is_some() && !item.is_bonus {
                    self.refuse_excuses(group, item.place);
                }
                for (student, score) in students.iter_mut().zip(scores) {
                    student.scores[position].push(score);
                }
            }
            let line = amounts_line("extra_credit", &credits, false);
            if !excesses.is_empty() {
                let reason = "a score is this far above its maximum, perhaps by a slip";
                self.guess(group, &line, reason);
            }
            let place = format!("`{line}` in the group {}", quote(&group.name.value));
            self.refuse_excesses(excesses, &place);
            self.check_empty(group, items);
        }
        students
    }

    fn read_resits(
        &mut self,
        place: ColumnId,
        max: &Number,
        credit: &Number,
        students: &mut [CourseStudent],
    ) {
        let mut excesses = Vec::new();
        let (scores, credit) = self.scores(place, max, credit, &mut excesses);
        let line = format!("`extra_credit = {credit}` under `[resit]`");
        self.refuse_excesses(excesses, &line);
        for (student, score) in students.iter_mut().zip(scores) {
            student.resit = score.points();
        }
    }

    fn read_absences(&mut self, place: ColumnId, students: &mut [CourseStudent]) {
        self.require_in_every_section(place);
        self.record_use(place, "absences", None);
        let (scores, _) = self.scores(place, &Number::ZERO, &Number::ZERO, &mut Vec::new());
        for (student, score) in students.iter_mut().zip(scores) {
            student.absences = score.points().unwrap_or(Number::ZERO);
        }
    }

    /// Each student's score in a column, and the extra credit that they call for. A score that is
    /// above `max` by more than `credit` is one of the `excesses`. A `max` of zero sets no limit.
    fn scores(
        &mut self,
        place: ColumnId,
        max: &Number,
        credit: &Number,
        excesses: &mut Vec<Diagnostic>,
    ) -> (Vec<CellScore>, Number) {
        let (limit, mut needed) = (max + credit, credit.clone());
        let mut scores = vec![CellScore::Blank; self.join.len()];
        for &(position, column) in &self.columns[place] {
            let (sheet, column) = (&self.sheets[position], column.index);
            self.faults
                .extend(score::check_column(sheet, column, max).err());
            for (row, &student) in sheet.rows.iter().zip(&self.join.student_of[position]) {
                match score::read(sheet, row, column, max) {
                    Ok(CellScore::Points(points)) if points > limit && *max > Number::ZERO => {
                        let text = row.shown(column);
                        let message = format!("the score {text} is above its maximum of {max}");
                        excesses.push(sheet.fault(row.number, column, message));
                        needed = needed.max(&points - max);
                    }
                    Ok(score) => scores[student] = score,
                    Err(fault) => self.faults.push(fault),
                }
            }
        }
        (scores, needed)
    }

    fn refuse_excesses(&mut self, mut excesses: Vec<Diagnostic>, line: &str) {
        let advice = format!("correct the score or the maximum; for real extra credit, put {line}");
        let last = excesses.pop().map(|last| last.note(advice));
        self.faults.extend(excesses.into_iter().chain(last));
    }

    fn refuse_excuses(&mut self, group: &ItemGroup, place: ColumnId) {
        let name = quote(&group.name.value);
        let message = format!(
            "work cannot be excused in the group {name}: its `divide_by` fixes the denominator"
        );
        for &(sheet, column) in &self.columns[place] {
            let (sheet, column) = (&self.sheets[sheet], column.index);
            for row in &sheet.rows {
                if let Ok(CellScore::Excused) = score::read(sheet, row, column, &Number::ONE) {
                    self.faults.push(sheet.fault(row.number, column, &message));
                }
            }
        }
    }

    /// A section whose sheets lack a column would have blanks for it.
    fn require_in_every_section(&mut self, place: ColumnId) {
        let title = quote(&self.column(place).title.text);
        let file = &self.sheet(place).file;
        for (position, sheet) in self.sheets.iter().enumerate() {
            let mut parts = self.columns[place].iter();
            let has_it = parts.any(|&(other, _)| self.join.overlap(position, other));
            if !has_it && !self.join.other_sections(position).is_empty() {
                let message = format!("this section has no column {title}, as {file} has");
                let fault = Diagnostic::error(message).in_file(&sheet.file);
                self.faults
                    .push(fault.note("give the column one title in every section"));
            }
        }
    }

    /// Work that a section has no scores for yet would count as zero for all, so the policy must
    /// ask for that.
    fn check_empty(&mut self, group: &ItemGroup, items: &[GradedItem]) {
        let is_empty = |&(sheet, column): &SectionColumn<'_>| {
            let sheet = &self.sheets[sheet];
            let score = |row| score::read(sheet, row, column.index, &Number::ONE).ok();
            let mut scores = sheet.rows.iter().map(score);
            scores.all(|score| score == Some(CellScore::Blank))
        };
        let regular = items.iter().filter(|item| !item.is_bonus);
        let empty =
            regular.filter_map(|item| self.columns[item.place].iter().copied().find(is_empty));
        let titles = Vec::from_iter(empty.map(|(_, column)| quote(&column.title.text)));
        if titles.is_empty() {
            return;
        }
        let message = format!("nobody has a score in {}", first_few(&titles));
        if group.blanks.is_some() || self.join.len() < FEWEST_STUDENTS {
            self.warnings.push(Diagnostic::warning(message));
        } else {
            self.guess(group, "blank = \"zero\"", "a column is still empty");
            let advice = "put `blank = \"zero\"` in this group to count each blank as 0, \
                          or `blank = \"skip\"` to leave each out";
            self.refuse(&group.name.span, message, advice);
        }
    }
}

/// Gathers the columns of one title from sheets that have no student in common.
fn across_sections<'a>(sheets: &'a [Sheet], join: &Join<'_>) -> Vec<Vec<SectionColumn<'a>>> {
    let mut all: Vec<Vec<SectionColumn<'_>>> = Vec::new();
    let mut by_title: HashMap<(&str, bool), Vec<ColumnId>> = HashMap::new();
    for (sheet, Sheet { columns, .. }) in sheets.iter().enumerate() {
        for column in columns.iter().filter(|one| !one.title.text.is_empty()) {
            let is_twin = matches!(column.role, ColumnRole::Twin { .. });
            let namesakes = by_title.entry((column.title.key(), is_twin)).or_default();
            let overlaps = |(other, _): &SectionColumn<'_>| join.overlap(sheet, *other);
            match namesakes.iter().find(|&&at| !all[at].iter().any(overlaps)) {
                Some(&at) => all[at].push((sheet, column)),
                None => {
                    namesakes.push(all.len());
                    all.push(vec![(sheet, column)]);
                }
            }
        }
    }
    all
}

fn may_be_item(column: &Column) -> bool {
    use ColumnRole::{Doubtful, Item, Part, Text};
    matches!(column.role, Item | Part { .. } | Doubtful | Text)
}
