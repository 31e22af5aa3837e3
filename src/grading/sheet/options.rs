//! What a teacher can say about a sheet, where its own evidence will not do.

use std::collections::HashSet;

use crate::support::text::{shell_word, toml_string};

#[derive(Clone, Default)]
pub(crate) struct Options {
    pub tab: Option<String>,
    /// The title of the ids' column.
    pub id: Option<String>,
    /// These titles may have a `*`.
    pub excluded_columns: Vec<String>,
    /// Each is a row's id, name or label, or is like `row 14` or `b.csv row 14`.
    pub ignored_rows: Vec<String>,
    pub student_rows: Vec<String>,
    pub max_rows: Vec<String>,
    /// Whether the cells that a short row lacks are blank.
    pub pads_rows: bool,
    /// Whether the stored value of a formula is right, whatever speaks against it.
    pub trusts_formulas: bool,
    pub asker: Asker,
    /// Among several sheets, the tab and the ids' column need be in only one.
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

/// An answer to a doubt, which is one line of a policy or some flags of `mark`.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Setting {
    Id(String),
    Exclude(Vec<String>),
    Ignore(Vec<String>),
    Students(Vec<String>),
    Maxima(Vec<String>),
    PadRows,
    TrustFormulas,
}

impl Options {
    pub(crate) fn add(&mut self, setting: &Setting) {
        let extend = |list: &mut Vec<String>, names: &[String]| {
            let mut known: HashSet<String> = list.iter().cloned().collect();
            list.extend(
                names
                    .iter()
                    .filter(|&name| known.insert(name.clone()))
                    .cloned(),
            );
        };
        match setting {
            Setting::Id(title) => self.id = Some(title.clone()),
            Setting::Exclude(titles) => extend(&mut self.excluded_columns, titles),
            Setting::Ignore(rows) => extend(&mut self.ignored_rows, rows),
            Setting::Students(rows) => extend(&mut self.student_rows, rows),
            Setting::Maxima(rows) => extend(&mut self.max_rows, rows),
            Setting::PadRows => self.pads_rows = true,
            Setting::TrustFormulas => self.trusts_formulas = true,
        }
    }

    /// The lines of a policy that say all this.
    pub(crate) fn lines(&self) -> Vec<String> {
        let lists = [
            ("exclude_columns", &self.excluded_columns),
            ("ignore_rows", &self.ignored_rows),
            ("student_rows", &self.student_rows),
            ("max_rows", &self.max_rows),
        ];
        let id = self.id.iter().map(|id| format!("id = {}", toml_string(id)));
        let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
        let lists = lists.map(|(key, list)| list_line(key, list));
        let padding = self.pads_rows.then(|| "pad_rows = true".to_owned());
        id.chain(lists).chain(padding).collect()
    }

    /// What to do to give `setting`. A policy's line keeps what its key has already.
    pub(crate) fn advise(&self, setting: &Setting) -> String {
        let mut all = self.clone();
        all.add(setting);
        let list = |key: &str, flag: &str, all: &[String], new: &[String]| {
            let flag = |value: &String| format!("{flag} {}", shell_word(value.as_ref()));
            let flags: Vec<String> = new.iter().map(flag).collect();
            (list_line(key, all), flags.join(" "))
        };
        let (line, flags) = match setting {
            Setting::Id(title) => (
                format!("id = {}", toml_string(title)),
                format!("--id-column {}", shell_word(title.as_ref())),
            ),
            Setting::Exclude(new) => list(
                "exclude_columns",
                "--exclude-column",
                &all.excluded_columns,
                new,
            ),
            Setting::Ignore(new) => list("ignore_rows", "--ignore-row", &all.ignored_rows, new),
            Setting::Students(new) => list("student_rows", "--student-row", &all.student_rows, new),
            Setting::Maxima(new) => list("max_rows", "--ignore-row", &all.max_rows, new),
            Setting::PadRows => ("pad_rows = true".to_owned(), "--pad-rows".to_owned()),
            Setting::TrustFormulas => ("trust_formulas = true".to_owned(), String::new()),
        };
        match self.asker {
            Asker::Policy => format!("put `{line}` at the top of the policy"),
            Asker::Flags if !flags.is_empty() => format!("add `{flags}`"),
            Asker::Nobody if matches!(setting, Setting::Ignore(_)) => "delete it".to_owned(),
            Asker::Nobody if matches!(setting, Setting::Id(_)) => "title it `id`".to_owned(),
            Asker::Flags | Asker::Nobody => "type them over the formulas".to_owned(),
        }
    }
}

/// A policy's line such as `items = ["P1", "P2"]`.
pub(crate) fn list_line(key: &str, values: &[String]) -> String {
    let values: Vec<String> = values.iter().map(|value| toml_string(value)).collect();
    format!("{key} = [{}]", values.join(", "))
}
