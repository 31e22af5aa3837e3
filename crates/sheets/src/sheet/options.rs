//! What a teacher can say about a sheet, where its own evidence will not do.

use std::collections::BTreeMap;

use support::text::{shell_word, toml_string};

#[derive(Clone, Default)]
pub struct SheetOptions {
    pub tab: Option<String>,
    /// The values of each setting that is given. A switch that is on has none.
    pub settings: BTreeMap<Setting, Vec<String>>,
    pub asker: Asker,
    /// Whether other sheets are read too, so that this one need not have the tab or the ids'
    /// column.
    pub is_one_of_several: bool,
}

/// Where the teacher says these things, so that advice can spell them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Asker {
    #[default]
    Policy,
    Flags,
    /// Nobody can be asked about a roster. A row in doubt does no harm there, and is taken for a
    /// student.
    Nobody,
}

/// A kind of answer to a doubt. A row is called by its id, name or label, or like `b.csv row 14`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setting {
    Id,
    ExcludeColumns,
    IgnoreRows,
    StudentRows,
    MaxRows,
    PadRows,
    TrustFormulas,
}

impl Setting {
    pub const ALL: [Self; 7] = [
        Self::Id,
        Self::ExcludeColumns,
        Self::IgnoreRows,
        Self::StudentRows,
        Self::MaxRows,
        Self::PadRows,
        Self::TrustFormulas,
    ];

    /// Its key in a policy, and the flag of `mark` that does the same, if there is one.
    pub(crate) fn spellings(self) -> (&'static str, &'static str) {
        match self {
            Self::Id => ("id", "--id-column"),
            Self::ExcludeColumns => ("exclude_columns", "--exclude-column"),
            Self::IgnoreRows => ("ignore_rows", "--ignore-row"),
            Self::StudentRows => ("student_rows", "--student-row"),
            Self::MaxRows => ("max_rows", "--ignore-row"),
            Self::PadRows => ("pad_rows", "--pad-rows"),
            Self::TrustFormulas => ("trust_formulas", ""),
        }
    }

    /// The line of a policy that gives it these values.
    pub fn line(self, values: &[String]) -> String {
        match (self.spellings().0, values) {
            (key, []) => format!("{key} = true"),
            (key, [.., title]) if self == Self::Id => format!("{key} = {}", toml_string(title)),
            (key, _) => list_line(key, values),
        }
    }
}

impl SheetOptions {
    pub fn get(&self, setting: Setting) -> &[String] {
        self.settings.get(&setting).map_or(&[], Vec::as_slice)
    }

    pub(super) fn is_on(&self, setting: Setting) -> bool {
        self.settings.contains_key(&setting)
    }

    /// The title of the ids' column.
    pub(super) fn id(&self) -> Option<&str> {
        self.get(Setting::Id).last().map(String::as_str)
    }

    /// What to do to give `setting` these values. A policy's line keeps what its key has already.
    pub(crate) fn advise(&self, setting: Setting, values: &[String]) -> String {
        let flag = setting.spellings().1;
        let with_flag = |value: &String| format!("{flag} {}", shell_word(value.as_ref()));
        let flags = Vec::from_iter(values.iter().map(with_flag)).join(" ");
        let line = setting.line(&[self.get(setting), values].concat());
        match (self.asker, setting) {
            (Asker::Policy, _) => format!("put `{line}` at the top of the policy"),
            (_, Setting::TrustFormulas) => "type them over the formulas".to_owned(),
            (Asker::Nobody, Setting::Id) => "title it `id`".to_owned(),
            (Asker::Nobody, _) => "delete it".to_owned(),
            (Asker::Flags, Setting::PadRows) => format!("add `{flag}`"),
            (Asker::Flags, _) => format!("add `{flags}`"),
        }
    }
}

/// A policy's line such as `items = ["P1", "P2"]`.
pub(crate) fn list_line(key: &str, values: &[String]) -> String {
    let values: Vec<String> = values.iter().map(|value| toml_string(value)).collect();
    format!("{key} = [{}]", values.join(", "))
}
