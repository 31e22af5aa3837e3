//! Joins the rows of several sheets into students.
//!
//! First the columns of a sheet are linked with those of earlier ones that say the same: ids,
//! logins, addresses, or else names. Then `assign` decides whose each row is. A wrong join gives
//! students each other's scores, so whatever it leaves in doubt is a fault. Sheets with the same
//! items and no student in common are the sections of one class.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use support::diagnostic::Diagnostic;
use support::text::{counted, first_few, quote};

use super::assign::{Clues, IdIndex, Match, assign, without_zeros};
use super::name::{NameIndex, NameLikeness, PersonName};
use crate::sheet::{Asker, ColumnRole, Row, Setting, Sheet, id_key};

/// Comparing spellings is quadratic, and so many absent students are plain to see anyway.
const MOST_COMPARED: usize = 300;

/// Every student of any sheet, in the order in which they first appear.
#[derive(Default)]
pub(crate) struct Join<'a> {
    sheets: &'a [Sheet],
    /// Each student has a row, or none, in each sheet.
    students: Vec<Vec<Option<&'a Row>>>,
    /// The student of each row, by sheet.
    pub student_of: Vec<Vec<usize>>,
    /// The pairs of sheets that have a student in common, either way round.
    overlaps: HashSet<(usize, usize)>,
    /// Whether the ids only number each section's rows, so that names must stand for them.
    has_names_for_ids: bool,
    /// Each sheet and column by which that sheet was joined to earlier ones.
    pub joins: Vec<(usize, usize)>,
    pub faults: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// The likeliest answers to the doubts among the faults.
    pub suggestions: Vec<(Setting, Vec<String>)>,
}

impl<'a> Join<'a> {
    /// Joins the `sheets`. Unless it `checks_names`, ids are believed whatever the names beside
    /// them.
    pub(crate) fn new(sheets: &'a [Sheet], checks_names: bool) -> Self {
        let mut join = Self {
            sheets,
            ..Self::default()
        };
        join.add_rows(0, &vec![None; sheets[0].rows.len()]);
        if sheets.len() > 1 {
            let index = |at| ColumnIndex::all_of(&sheets[at], at, checks_names);
            let indexes = Vec::from_iter((0..sheets.len()).map(index));
            for position in 1..sheets.len() {
                join.add_sheet(position, &indexes, checks_names);
            }
            join.check_ids();
            join.warn_of_absent();
        }
        join
    }

    pub(crate) fn len(&self) -> usize {
        self.students.len()
    }

    fn is_roster(&self) -> bool {
        self.sheets[0].options.asker == Asker::Nobody
    }

    fn row(&self, student: usize, sheet: usize) -> Option<&'a Row> {
        self.students[student][sheet]
    }

    /// The first sheet's id, with any leading zeros that only another sheet has kept.
    pub(crate) fn id(&self, student: usize) -> Cow<'a, str> {
        if self.has_names_for_ids {
            return self.name(student).into();
        }
        let mut ids = self.rows_of(student).map(|(sheet, row)| sheet.id(row));
        let mut best = ids.next().unwrap_or_default();
        for id in ids {
            if id.len() > best.len()
                && id.starts_with('0')
                && without_zeros(&id) == without_zeros(&best)
            {
                best = id;
            }
        }
        best
    }

    /// The first name that a sheet gives.
    pub(crate) fn name(&self, student: usize) -> String {
        let mut names = self.rows_of(student).map(|(sheet, row)| sheet.name(row));
        names.find(|name| !name.is_empty()).unwrap_or_default()
    }

    /// Whether two sheets have a student in common.
    pub(crate) fn overlap(&self, first: usize, second: usize) -> bool {
        self.overlaps.contains(&(first, second)) || first == second
    }

    /// The sheets that are other sections of the one at `position`.
    pub(crate) fn other_sections(&self, position: usize) -> Vec<usize> {
        let is_section = |&other: &usize| {
            !self.overlap(position, other) && self.sheets[position].is_like(&self.sheets[other])
        };
        (0..self.sheets.len()).filter(is_section).collect()
    }

    fn rows_of(&self, student: usize) -> impl Iterator<Item = (&'a Sheet, &'a Row)> {
        let rows = self.sheets.iter().zip(&self.students[student]);
        rows.filter_map(|(sheet, &row)| Some((sheet, row?)))
    }

    fn add_sheet(&mut self, position: usize, indexes: &[Vec<ColumnIndex<'_>>], checks_names: bool) {
        let links = self.links(position, indexes);
        let names = NameIndex::new((0..self.len()).map(|student| self.name(student)));
        let found = self.follow(position, &links, &names, checks_names);
        // In a roster, two people who may be one are only two whom a name may mean.
        if checks_names && !links.is_empty() && !self.is_roster() {
            self.check_strays(&self.sheets[position], &found, &names, &links);
        }
        self.add_rows(position, &found);
    }

    /// The surest links from the sheet at `position` to earlier ones. Only another section may have
    /// none.
    fn links(&mut self, position: usize, indexes: &[Vec<ColumnIndex<'_>>]) -> Vec<Link> {
        let (sheets, sheet, own) = (self.sheets, &self.sheets[position], &indexes[position]);
        let links = indexes[..position]
            .iter()
            .flat_map(|others| links_between(own, others));
        let mut links: Vec<Link> = links.collect();
        let surest = links.iter().map(|link| link.basis).min();
        links.retain(|link| Some(link.basis) == surest);
        let is_section = |other: usize| {
            let have_names = sheet.has_names() && sheets[other].has_names();
            sheet.is_like(&sheets[other]) && (have_names || own[0].has_title_of(&indexes[other][0]))
        };
        let (file, ids) = (&sheet.file, quote(sheet.title(sheet.id)));
        // Beside names the numbers of rows make no link, but they may be all that this sheet has.
        let is_numbered = sheets[0].with_role(ColumnRole::RowNumber).next().is_some();
        let only_numbers = sheet.columns[sheet.id].role == ColumnRole::RowNumber && is_numbered;
        let serials = links.first().map(|link| (link.column, link.other_sheet));
        let fault = match serials.or(only_numbers.then_some((sheet.id, 0))) {
            _ if surest.is_some_and(|basis| basis != Basis::Serials) => return links,
            None if (0..position).any(is_section) => return links,
            None => {
                let (first, others) = (&sheets[0].file, quote(sheets[0].title(sheets[0].id)));
                let message = format!(
                    "{file} has no student in common with {first}: one has {ids} for its ids, \
                     and the other {others}"
                );
                let advice = "give both a column of ids, addresses or names, with one title";
                Diagnostic::error(message).note(advice)
            }
            Some((column, other)) => {
                let title = vec![sheet.title(column).to_owned()];
                let name_it = sheet.options.advise(Setting::Id, &title);
                let (other, numbers) = (&sheets[other].file, quote(&title[0]));
                self.suggestions.push((Setting::Id, title));
                let message = format!(
                    "{file} cannot be joined to {other}: {numbers} may only number the rows"
                );
                let advice = format!("if a student has the same number in each sheet, {name_it}");
                Diagnostic::error(message).note(advice)
            }
        };
        // A sheet's own faults may be all that keeps it from joining.
        if sheets.iter().all(|sheet| sheet.faults.is_empty()) && !self.is_roster() {
            self.faults.push(fault);
        }
        Vec::new()
    }

    /// The student of each row of the sheet at `position`, by its `links`. A row in doubt is a
    /// fault, and keeps its likeliest student so that no other fault follows.
    fn follow(
        &mut self,
        position: usize,
        links: &[Link],
        names: &NameIndex,
        checks_names: bool,
    ) -> Vec<Option<usize>> {
        let sheet = &self.sheets[position];
        // For each row, every student whom a link leads to, and the first link that does.
        let mut leads: Vec<Vec<(usize, &Link)>> = vec![Vec::new(); sheet.rows.len()];
        for link in links {
            self.joins.push((position, link.column));
            for &(row, other_row) in &link.pairs {
                let student = self.student_of[link.other_sheet][other_row];
                if leads[row].iter().all(|&(known, _)| known != student) {
                    leads[row].push((student, link));
                }
            }
        }
        let clues = |(row, leads): (&Row, &Vec<(usize, &Link)>)| Clues {
            name: match checks_names {
                true => PersonName::new(&sheet.name(row)),
                false => PersonName::default(),
            },
            by_id: Some(leads.iter().map(|&(student, _)| student).collect()),
            ..Clues::default()
        };
        let clues = Vec::from_iter(sheet.rows.iter().zip(&leads).map(clues));
        let matches = assign(names, &clues, |_, _| true);

        let mut contested = HashSet::new();
        for ((row, found), leads) in sheet.rows.iter().zip(&matches).zip(&leads) {
            match *found {
                Match::Several(_) => self.refuse_lead(sheet, row, leads[1]),
                // An id that is there twice is already a fault of the sheet.
                Match::Contested { person, .. }
                    if !contested.insert(person) && sheet.faults.is_empty() =>
                {
                    self.refuse_lead(sheet, row, leads[0]);
                }
                Match::OtherName(student) => self.refuse_name(sheet, row, student),
                _ => {}
            }
        }
        let likeliest = |found: &Match| found.candidates().first().copied();
        matches.iter().map(likeliest).collect()
    }

    fn refuse_lead(&mut self, sheet: &Sheet, row: &Row, (student, link): (usize, &Link)) {
        let other = &self.sheets[link.other_sheet].file;
        let (id, who) = (quote(row.text(link.column)), self.describe(student));
        let message =
            format!("{id} is {who} in {other}, and another id of this sheet says otherwise");
        let title = sheet.title(link.column).to_owned();
        let exclude = sheet.options.advise(Setting::ExcludeColumns, &[title]);
        let fault = sheet.fault(row.number, link.column, message);
        self.faults
            .push(fault.note(format!("correct it, or {exclude}")));
    }

    fn refuse_name(&mut self, sheet: &Sheet, row: &Row, student: usize) {
        let (own, owner) = (quote(sheet.name(row)), self.describe(student));
        let message =
            format!("this row is {own}, but its id belongs to {owner} in an earlier sheet");
        let mut advice = "correct one of them".to_owned();
        if !self.is_roster() {
            advice += "; if the ids are right, put `check_names = false` at the top of the policy";
        }
        let fault = sheet.fault(row.number, sheet.id, message);
        self.faults.push(fault.note(advice));
    }

    fn describe(&self, student: usize) -> String {
        let (id, name) = (self.id(student), self.name(student));
        if name.is_empty() || name == id {
            quote(&*id)
        } else {
            format!("{} ({})", quote(name), quote(&*id))
        }
    }

    /// Gives each row to the student that was `found` for it, or else to a new one.
    fn add_rows(&mut self, position: usize, found: &[Option<usize>]) {
        let mut student_of = Vec::with_capacity(found.len());
        for (row, student) in self.sheets[position].rows.iter().zip(found) {
            let student = student.unwrap_or_else(|| {
                self.students.push(vec![None; self.sheets.len()]);
                self.students.len() - 1
            });
            self.students[student][position] = Some(row);
            student_of.push(student);
        }
        for other in 0..position {
            let is_there = |&student: &usize| self.row(student, other).is_some();
            if student_of.iter().any(is_there) {
                self.overlaps.extend([(position, other), (other, position)]);
            }
        }
        self.student_of.push(student_of);
    }

    /// A student who did not sit a test is in no row of its sheet, and has a blank for it.
    fn warn_of_absent(&mut self) {
        for (position, sheet) in self.sheets.iter().enumerate() {
            let sections = self.other_sections(position);
            let is_absent = |&student: &usize| {
                let mut sheets = sections.iter().chain([&position]);
                sheets.all(|&sheet| self.row(student, sheet).is_none())
            };
            let absent = (0..self.len()).filter(is_absent);
            let ids: Vec<Cow<'_, str>> = absent.map(|student| self.id(student)).collect();
            if !ids.is_empty() && sections.iter().all(|&other| other > position) {
                let (file, students) = (&sheet.file, counted(ids.len(), "student"));
                let ids = first_few(&ids);
                let message = format!("{file} lacks {students} of the other sheets: {ids}");
                let note = "its items count as blank for them";
                self.warnings.push(Diagnostic::warning(message).note(note));
            }
        }
    }

    /// A row that matches nobody, beside a student who has no row, may be one person twice. Only
    /// ids and names that both differ show that it is not.
    fn check_strays(
        &mut self,
        sheet: &Sheet,
        found: &[Option<usize>],
        NameIndex { names, .. }: &NameIndex,
        links: &[Link],
    ) {
        let is_by_name = sheet.columns[links[0].column].role == ColumnRole::Name;
        let matched: HashSet<usize> = found.iter().flatten().copied().collect();
        let is_absent = |student: &usize| {
            let is_linked = |link: &Link| self.row(*student, link.other_sheet).is_some();
            !matched.contains(student) && links.iter().any(is_linked)
        };
        let absent = Vec::from_iter((0..self.len()).filter(is_absent));
        let by_name: HashMap<_, _> = absent.iter().map(|at| (&names[*at].key, at)).collect();

        let is_confirmed = sheet.called(Setting::StudentRows);
        let mut strays = Vec::new();
        for (row, student) in sheet.rows.iter().zip(found) {
            if student.is_some() || is_confirmed(row) {
                continue;
            }
            let (id, name) = (sheet.id(row), PersonName::new(&sheet.name(row)));
            let is_close = |other: &&usize| name.likeness(&names[**other]) >= NameLikeness::Close;
            let mut close = absent.iter().take(MOST_COMPARED).find(is_close);
            if is_by_name {
                close = close.or(absent.first());
            }
            if let Some(&student) = by_name.get(&name.key).copied().or(close) {
                let (own, who) = (quote(&*id), self.describe(student));
                let message = format!("{own} matches nobody, but may be {who} of an earlier sheet");
                self.faults.push(sheet.fault(row.number, sheet.id, message));
                strays.push(id.into_owned());
            }
        }
        if let Some(last) = self.faults.pop_if(|_| !strays.is_empty()) {
            let keep = sheet.options.advise(Setting::StudentRows, &strays);
            let advice = format!("correct the sheet; for a student of their own, {keep}");
            self.faults.push(last.note(advice));
            self.suggestions.push((Setting::StudentRows, strays));
        }
    }

    /// Sheets that were joined by something else may give two students one id.
    fn check_ids(&mut self) {
        if !self.faults.is_empty() || self.sheets.iter().any(|sheet| !sheet.faults.is_empty()) {
            return;
        }
        let mut by_id = HashMap::with_capacity(self.len());
        for student in 0..self.len() {
            let Some(earlier) = by_id.insert(id_key(&self.id(student)), student) else {
                continue;
            };
            let mut sheets = self.sheets.iter();
            if !self.has_names_for_ids
                && sheets.all(|sheet| sheet.may_number_rows(sheet.id) && !sheet.name.is_empty())
            {
                self.has_names_for_ids = true;
                return self.check_ids();
            }
            let (first, second) = (self.describe(earlier), self.describe(student));
            let fault = Diagnostic::error(format!("{first} and {second} have the same id"));
            let advice = "give first a sheet that has everyone, or name another column in `id`";
            self.faults.push(fault.note(advice));
        }
    }
}

/// A column that has values in common with one of an earlier sheet.
struct Link {
    column: usize,
    other_sheet: usize,
    /// Each pair is a row of this sheet, and the row of the other that has the same value.
    pairs: Vec<(usize, usize)>,
    basis: Basis,
}

/// What a link rests on, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Basis {
    Ids,
    /// It rests on names, or on serial numbers that the names bear out.
    Names,
    /// It rests on numbers that may only count the rows, with no names to check them.
    Serials,
}

/// The rows of one sheet, by what one column calls them.
struct ColumnIndex<'a> {
    sheet: &'a Sheet,
    position: usize,
    column: usize,
    role: ColumnRole,
    /// Whether the column may only number the rows.
    is_serial: bool,
    ids: IdIndex,
}

impl<'a> ColumnIndex<'a> {
    /// Indexes each column of `sheet` that tells students apart, the ids' first. Unless the join
    /// `checks_names`, the teacher has vouched for the ids.
    fn all_of(sheet: &'a Sheet, position: usize, checks_names: bool) -> Vec<Self> {
        let mut columns = vec![sheet.id];
        columns.extend(sheet.with_role(ColumnRole::Identifier));
        columns.extend(sheet.name.first().filter(|&&name| name != sheet.id));
        let mut all = Vec::from_iter(columns.iter().map(|&at| Self::new(sheet, position, at)));
        all[0].is_serial &= checks_names && !sheet.has_named_id;
        all
    }

    fn new(sheet: &'a Sheet, position: usize, column: usize) -> Self {
        Self {
            sheet,
            position,
            column,
            role: sheet.columns[column].role,
            is_serial: sheet.may_number_rows(column),
            ids: IdIndex::new(sheet.rows.iter().map(|row| row.text(column)).enumerate()),
        }
    }

    fn names(&self) -> impl Iterator<Item = String> {
        self.sheet.rows.iter().map(|row| self.sheet.name(row))
    }

    /// Each row of this sheet, with the one row of `other` that has its value in this column.
    fn pairs(&self, other: &Self) -> Vec<(usize, usize)> {
        let partner = |row: &Row| {
            let id = row.text(self.column);
            // A value that classmates share tells nothing, but `7` and `007` are one id twice.
            let is_own = self.role == ColumnRole::Id || self.ids.find_only(id, &self.ids).is_some();
            is_own.then(|| other.ids.find_only(id, &self.ids))?
        };
        let partners: Vec<Option<usize>> = match (self.role, other.role) {
            (ColumnRole::Name, ColumnRole::Name) => {
                let clues = self.names().map(|name| Clues {
                    name: PersonName::new(&name),
                    ..Clues::default()
                });
                let roster = NameIndex::new(other.names());
                let matches = assign(&roster, &Vec::from_iter(clues), |_, _| true);
                matches.iter().map(Match::sure).collect()
            }
            (ColumnRole::Name, _) | (_, ColumnRole::Name) => Vec::new(),
            _ => self.sheet.rows.iter().map(partner).collect(),
        };
        let pair = |(row, partner): (usize, Option<usize>)| Some((row, partner?));
        partners.into_iter().enumerate().filter_map(pair).collect()
    }

    /// The rows that this column and `other` have in common, unless that may be by chance.
    fn link(&self, other: &Self) -> Option<Link> {
        let (rows, pairs) = (&self.sheet.rows, self.pairs(other));
        let is_word = rows[pairs.first()?.0]
            .text(self.column)
            .contains(char::is_alphabetic);
        let covers_most = 2 * pairs.len() > rows.len().min(other.sheet.rows.len());
        let is_serial = self.is_serial && other.is_serial
            || [self.role, other.role].contains(&ColumnRole::RowNumber);
        let basis = match (self.role, other.role) {
            (ColumnRole::Name, ColumnRole::Name) => Basis::Names,
            _ if is_serial && self.names_agree(other, &pairs) => Basis::Names,
            _ if is_serial => Basis::Serials,
            (ColumnRole::Id, ColumnRole::Id) => Basis::Ids,
            // Two systems of numbers may well have a few in common.
            _ if is_word || covers_most || self.has_title_of(other) => Basis::Ids,
            _ => return None,
        };
        Some(Link {
            column: self.column,
            other_sheet: other.position,
            pairs,
            basis,
        })
    }

    fn has_title_of(&self, other: &Self) -> bool {
        let title = |index: &Self| &index.sheet.columns[index.column].title.words;
        title(self).key() == title(other).key()
    }

    fn names_agree(&self, other: &Self, pairs: &[(usize, usize)]) -> bool {
        let name = |sheet: &Sheet, row: usize| PersonName::new(&sheet.name(&sheet.rows[row]));
        pairs.iter().all(|&(row, other_row)| {
            let (own, others) = (name(self.sheet, row), name(other.sheet, other_row));
            !own.is_empty() && !others.is_empty() && own.likeness(&others) >= NameLikeness::Close
        })
    }
}

/// The links between two sheets, given their indexes. There is one for each column of ids that they
/// share, and at most one that rests on less.
fn links_between(own: &[ColumnIndex<'_>], others: &[ColumnIndex<'_>]) -> Vec<Link> {
    let best = |index: &ColumnIndex<'_>| {
        // They are reversed, so that a tie goes to the ids' own column.
        let links = others.iter().rev().filter_map(|other| index.link(other));
        links.max_by_key(|link| link.pairs.len())
    };
    let (mut links, mut weaker): (Vec<_>, Vec<_>) = own
        .iter()
        .filter_map(best)
        .partition(|link| link.basis == Basis::Ids);
    let (ids, sheet, other) = (&own[0], own[0].sheet, others[0].sheet);
    // Where both sheets have ids of one kind, a few names in common are only namesakes.
    let has_own_ids = ids.role == ColumnRole::Id && !ids.is_serial && ids.has_title_of(&others[0]);
    let covers_most = |link: &Link| 2 * link.pairs.len() > sheet.rows.len().min(other.rows.len());
    weaker.retain(|link| match link.basis {
        Basis::Serials => !(sheet.has_names() && other.has_names()),
        _ => !has_own_ids || covers_most(link),
    });
    links.extend(weaker.into_iter().min_by_key(|link| link.basis));
    links
}
