//! A course's grading rules, as its policy file states them.
//!
//! ```toml
//! pass = 6
//!
//! [[group]]
//! name = "Exams"
//! weight = 7
//! items = ["P1", "P2"]
//! ```

use std::ops::Range;
use std::path::Path;

use support::diagnostic::{Diagnostic, Source};
use support::error::{Error, Result};
use support::files;
use support::lang::Lang;
use support::number::Number;
use support::text::{is_invisible, suggest, toml_string};

use super::policy_file;
use crate::sheet::{self, CellScore, Column, ColumnRole, Sheet, TitlePattern};

/// The columns of the results that come before the groups' own.
pub const STUDENT_COLUMNS: [&str; 2] = ["id", "name"];
/// The columns of the results that come after the groups' own.
pub const RESULT_COLUMNS: [&str; 5] = ["mean", "letter", "status", "needs", "reason"];

/// Whether a group of this name would clash with a column that the results always have.
pub(super) fn is_reserved(name: &str) -> bool {
    STUDENT_COLUMNS.contains(&name) || RESULT_COLUMNS.contains(&name)
}

pub struct Policy {
    pub(super) source: Source,
    /// The language of the pages that students get.
    pub lang: Lang,
    /// The grade of a perfect student.
    pub scale: Number,
    /// How many decimal places a grade is shown with.
    pub decimals: u32,
    /// The step that the course rounds its mean to.
    pub round: Option<Number>,
    pub pass: Option<Number>,
    /// What the policy says about reading the sheets.
    pub sheets: sheet::SheetOptions,
    /// Whether names that disagree stop a join.
    pub(super) checks_names: bool,
    pub groups: Vec<ItemGroup>,
    pub resit: Option<ResitPolicy>,
    pub attendance: Option<Attendance>,
    /// The letters, each with the least mean that earns it. The highest comes first.
    pub(super) letters: Vec<Amount>,
}

pub struct ItemGroup {
    pub name: ColumnName,
    pub weight: Number,
    pub(super) items: Vec<ColumnName>,
    pub(super) drops: Option<Placed<Drops>>,
    /// One number for all the items is kept under the name `*`, here and in `extra_credit`.
    pub(super) max: Vec<Amount>,
    /// A score may be above its maximum by this many points.
    pub(super) extra_credit: Vec<Amount>,
    pub(super) weights: Option<Vec<Amount>>,
    /// The least grade in this group that passes the course.
    pub minimum: Option<Number>,
    pub(super) never_drop: Vec<ColumnName>,
    pub(super) bonus: Vec<ColumnName>,
    /// How many items the denominator stands for, however many there are.
    pub divide_by: Option<Placed<u64>>,
    pub is_capped: bool,
    /// A blank counts as zero unless the policy says otherwise.
    pub(super) blanks: Option<Blanks>,
}

#[derive(Clone, Copy)]
pub(super) enum Drops {
    KeepBest(usize),
    DropLowest(usize),
}

/// What becomes of an item with no score.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Blanks {
    Zero,
    Skip,
}

pub struct ResitPolicy {
    pub(super) column: ColumnName,
    pub rule: ResitRule,
    /// The pass mark after a resit.
    pub pass: Number,
    /// The least mean that may take it.
    pub from: Option<Number>,
    pub(super) max: Option<Number>,
    pub(super) extra_credit: Number,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ResitRule {
    /// It replaces the lowest item of the group at this position.
    Replaces { group: usize },
    /// It is averaged with the final grade.
    Average,
}

pub struct Attendance {
    pub(super) column: ColumnName,
    pub max_absences: Number,
    /// The letter of a student with too many absences.
    pub(super) letter: Option<String>,
}

/// A value, and where the policy has it.
#[derive(Clone, Debug)]
pub struct Placed<T> {
    pub value: T,
    pub(super) span: Range<usize>,
}

/// The name of a column, or a pattern for several.
pub(super) type ColumnName = Placed<String>;

/// One entry of a table such as `{ A1 = 40, A2 = 60 }`.
pub(super) struct Amount {
    pub name: ColumnName,
    pub value: Number,
}

impl ColumnName {
    pub(super) fn pattern(&self) -> TitlePattern {
        TitlePattern::new(&self.value)
    }

    pub(super) fn is_wild(&self) -> bool {
        self.value.contains('*')
    }
}

impl ItemGroup {
    /// The points that `score` counts as, or `None` if its item leaves the group.
    pub fn counted<'s>(&self, score: &'s CellScore) -> Option<&'s Number> {
        static ZERO: Number = Number::ZERO;
        match score {
            CellScore::Points(points) => Some(points),
            CellScore::Blank if self.blanks != Some(Blanks::Skip) => Some(&ZERO),
            CellScore::Blank | CellScore::Excused => None,
        }
    }
}

impl ResitPolicy {
    /// Whether a student with this mean may take it.
    pub(super) fn is_open_to(&self, mean: &Number) -> bool {
        self.from.as_ref().is_none_or(|from| mean >= from)
    }
}

impl Policy {
    /// The policy in the file at `path`, or else the one of that name among the `presets`.
    pub fn load(path: &Path, presets: &[(&str, Source)]) -> Result<Self> {
        let name = path.to_string_lossy();
        if !path.is_file()
            && let Some((_, preset)) = presets.iter().find(|(preset, _)| *preset == name)
        {
            return Self::parse(preset);
        }
        if path.exists() {
            return Self::parse(&files::read_source(path)?);
        }
        let presets = presets.iter().map(|(name, _)| *name);
        let fault = Diagnostic::error(format!("`{name}` is neither a file nor a preset"));
        Err(Error::usage(fault.note(suggest(&name, presets))))
    }

    pub fn parse(source: &Source) -> Result<Self> {
        policy_file::read(source)
    }

    /// Every mean at which a student's letter or status may change.
    pub fn cut_offs(&self) -> impl Iterator<Item = &Number> + Clone {
        let letters = self.letters.iter().map(|letter| &letter.value);
        let resit = self.resit.as_ref();
        let resit_from = resit.and_then(|resit| resit.from.as_ref());
        let resit_pass = resit.map(|resit| &resit.pass);
        let passes = self.pass.iter().chain(resit_pass);
        letters.chain(passes).chain(resit_from)
    }

    pub(super) fn letter_for(&self, mean: &Number) -> Option<&str> {
        let letter = self.letters.iter().find(|letter| *mean >= letter.value)?;
        Some(&letter.name.value)
    }

    /// Every letter that a student can get: the highest first, and last the one for absences.
    pub fn all_letters(&self) -> Vec<&str> {
        let mut letters = Vec::from_iter(self.letters.iter().map(|letter| &*letter.name.value));
        if let Some(attendance) = &self.attendance
            && let Some(letter) = attendance.letter.as_deref()
            && !letters.contains(&letter)
        {
            letters.push(letter);
        }
        letters
    }
}

/// A line such as `max = { "P1" = 10, "P2" = 20 }`. If the amounts are one number, and there is one
/// for every item of the group, it is like `max = 10`.
pub(super) fn amounts_line(key: &str, amounts: &[(String, Number)], is_for_all: bool) -> String {
    if is_for_all
        && let Some((_, first)) = amounts.first()
        && *first > Number::ZERO
        && amounts.iter().all(|(_, amount)| amount == first)
    {
        return format!("{key} = {first}");
    }
    let entry = |(name, amount): &(String, Number)| format!("{} = {amount}", toml_string(name));
    let entries: Vec<String> = amounts.iter().map(entry).collect();
    format!("{key} = {{ {} }}", entries.join(", "))
}

/// What a policy should call a `column` of `sheet`: its bare name, if that finds no other.
pub(super) fn name_for(sheets: &[Sheet], sheet: &Sheet, column: &Column) -> String {
    let title = &column.title;
    let rivals = sheets.iter().flat_map(|other| {
        let is_rival = move |rival: &&Column| {
            let is_same_item = rival.title.key() == title.key()
                && (other.file != sheet.file || rival.index == column.index);
            !is_same_item && !matches!(rival.role, ColumnRole::Twin { .. })
        };
        other.columns.iter().filter(is_rival)
    });
    let titles = rivals
        .map(|rival| (false, &rival.title))
        .chain([(true, title)]);
    let name = match TitlePattern::new(&title.name).best(titles) {
        Some((_, best)) if best == [true] => &title.name,
        _ => &title.text,
    };
    // A column is found by its letters and digits alone, so any other character may go.
    name.replace(|character| is_invisible(character) || character == '*', " ")
}
