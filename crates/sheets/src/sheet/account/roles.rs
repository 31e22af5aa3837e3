//! What a row or a column is taken for, and why.

use support::number::Number;

use super::content::Content;
use crate::sheet::title::Title;

#[derive(Clone, Debug, Default)]
pub struct Column {
    pub index: usize,
    pub title: Title,
    pub role: ColumnRole,
    pub evidence: String,
    pub content: Content,
    /// Whether the sheet's platform marks it as graded work.
    pub is_vouched_for: bool,
    /// Whether it should have been worked out from other columns, and was not.
    pub(in crate::sheet) is_stale: bool,
    /// Whether its plain numbers are percentages of its maximum.
    pub(in crate::sheet) is_percent: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColumnRole {
    /// The one that gives the results their ids.
    Id,
    /// Also tells students apart, and so may join sheets.
    Identifier,
    Name,
    RowNumber,
    /// Says something else about a student or an item.
    Detail,
    /// Graded work. A `*` takes no other kind of column.
    #[default]
    Item,
    /// Graded work that the column `unit` already sums up.
    Part {
        unit: usize,
    },
    Total,
    /// What the column `of` is out of.
    Maximum {
        of: usize,
    },
    /// The item of the column `of` again, as a percentage or a letter.
    Twin {
        of: usize,
    },
    /// Holds words, not scores.
    Text,
    /// It may be graded work, or be worked out from other columns.
    Doubtful,
    /// The teacher said to leave it out.
    Excluded,
    /// It has no title.
    Unused,
}

impl Column {
    /// An item, until there is evidence of something else.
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
    /// Above the header.
    Heading,
    Header,
    /// The second line of the header.
    Subtitles,
    Student,
    Maxima,
    Setting,
    /// The right answers.
    Key,
    Summary,
    Note,
    TestStudent,
    /// Could be a student, and could be a label.
    Doubtful,
    /// The teacher said to leave it out.
    Ignored,
}

/// What a column was used for.
#[derive(Clone, Debug)]
pub struct Use {
    pub sheet: usize,
    pub column: usize,
    /// A group's name, `resit`, or the like.
    pub purpose: String,
    /// Set if the sheet, and not the teacher, said what it is out of.
    pub maximum: Option<Number>,
}
