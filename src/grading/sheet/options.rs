//! What a teacher can say about a sheet, where its own evidence will not do.

use crate::support::text::shell_word;

#[derive(Clone, Default)]
pub(crate) struct Options {
    pub tab: Option<String>,
    /// The title of the ids' column.
    pub id: Option<String>,
    /// Titles, which may have a `*`.
    pub excluded_columns: Vec<String>,
    /// Each is a row's id, name or label, or is like `row 14`.
    pub ignored_rows: Vec<String>,
    pub student_rows: Vec<String>,
    pub asker: Asker,
    /// Among several files, the tab and the ids' column need be in only one.
    pub is_one_of_several: bool,
}

/// Where the teacher says these things, so that advice can spell them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Asker {
    #[default]
    Policy,
    Flags,
    /// Nowhere, as for a roster. A row in doubt does no harm there, and is taken for a student.
    Nobody,
}

impl Asker {
    pub(crate) fn to_exclude(self, title: &str) -> String {
        self.spell("exclude_columns", "--exclude-column", title)
    }

    pub(crate) fn to_ignore(self, row: &str) -> String {
        self.spell("ignore_rows", "--ignore-row", row)
    }

    pub(super) fn to_keep(self, row: &str) -> String {
        self.spell("student_rows", "--student-row", row)
    }

    fn spell(self, key: &str, flag: &str, value: &str) -> String {
        match self {
            Self::Policy => format!("`{key} = [{}]`", serde_json::Value::from(value)),
            Self::Flags => format!("`{flag} {}`", shell_word(value.as_ref())),
            Self::Nobody => "deleting it".to_owned(),
        }
    }
}
