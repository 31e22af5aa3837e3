//! What a row or a column is taken for, and why.

use support::number::Number;

use super::account::ColumnContent;
use super::title::Title;

/// Most work is out of one of these.
pub(super) const USUAL_MAXIMA: [i64; 7] = [5, 10, 20, 25, 40, 50, 100];

#[derive(Clone, Debug, Default)]
pub struct Column {
    pub index: usize,
    pub title: Title,
    pub role: ColumnRole,
    pub evidence: String,
    pub content: ColumnContent,
    /// Whether the sheet's platform marks it as graded work.
    pub is_vouched_for: bool,
    /// Whether it should have been worked out from other columns, and was not.
    pub(super) is_stale: bool,
    /// Whether its plain numbers are percentages of its maximum.
    pub(super) is_percent: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColumnRole {
    /// The column gives the results their ids.
    Id,
    /// The column tells students apart too, and so may join sheets.
    Identifier,
    Name,
    RowNumber,
    /// The column says something else about a student or an item.
    Detail,
    /// The column holds graded work. A `*` takes no other kind.
    #[default]
    Item,
    /// The column holds graded work that the column `unit` already sums up.
    Part {
        unit: usize,
    },
    Total,
    /// The column says what the column `of` is out of.
    Maximum {
        of: usize,
    },
    /// The column shows the item of the column `of` again, as a percentage or a letter.
    Twin {
        of: usize,
    },
    /// The column holds words, not scores.
    Text,
    /// It may be graded work, or be worked out from other columns.
    Doubtful,
    /// The teacher said to leave it out.
    Excluded,
    /// It has no title.
    Unused,
}

impl Column {
    /// Makes a column that is an item until there is evidence of something else.
    pub(super) fn new(index: usize, title: Title) -> Self {
        let mut column = Self {
            index,
            title,
            ..Self::default()
        };
        if column.title.text.is_empty() {
            column.settle(ColumnRole::Unused, "it has no title");
        }
        column
    }

    pub(super) fn settle(&mut self, role: ColumnRole, evidence: impl Into<String>) {
        self.role = role;
        self.evidence = evidence.into();
    }

    /// Whether there is no evidence yet of what it is.
    pub(super) fn is_open(&self) -> bool {
        self.evidence.is_empty()
    }

    pub(super) fn holds_ids(&self) -> bool {
        matches!(self.role, ColumnRole::Id | ColumnRole::Identifier)
    }

    /// Whether it says who the student is.
    pub fn is_personal(&self) -> bool {
        use ColumnRole::{Id, Identifier, Name, RowNumber};
        matches!(self.role, Id | Identifier | Name | RowNumber)
    }

    /// A guess at what it is out of, for the teacher to confirm. `highest` is the best score in it
    /// or in others like it.
    pub(crate) fn likely_maximum(&self, highest: f64) -> Number {
        let near = self.content.highest..=3.0 * self.content.highest;
        let is_enough = |&usual: &i64| usual as f64 >= highest && highest > 0.0;
        let usual = USUAL_MAXIMA.into_iter().find(is_enough);
        match self.title.bare_number() {
            Some(bare) if near.contains(&bare.to_f64()) => bare.clone(),
            _ => Number::int(usual.unwrap_or((highest.ceil() as i64).max(10))),
        }
    }

    /// Whether every score in it is a share, which means the same whatever it is out of.
    pub(crate) fn has_only_shares(&self) -> bool {
        self.is_percent || self.content.plain_numbers == 0 && self.content.highest > 0.0
    }
}

/// One row, or several students in a row.
#[derive(Clone, Debug)]
pub struct RowAccount {
    pub first: u64,
    pub last: u64,
    /// The first thing written in it.
    pub label: String,
    pub role: RowRole,
    pub evidence: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowRole {
    /// The row is above the header.
    Heading,
    Header,
    /// The row is the second line of the header.
    Subtitles,
    Student,
    Maxima,
    Setting,
    /// The row has the right answers.
    Key,
    Summary,
    Note,
    TestStudent,
    /// The row could be a student, and could be a label.
    Doubtful,
    /// The teacher said to leave it out.
    Ignored,
}

/// What a column was used for.
#[derive(Clone, Debug)]
pub struct ColumnUse {
    pub sheet: usize,
    pub column: usize,
    /// A group's name, `resit`, or the like.
    pub purpose: String,
    /// What the column is out of, if the sheet and not the teacher said so.
    pub maximum: Option<Number>,
}
