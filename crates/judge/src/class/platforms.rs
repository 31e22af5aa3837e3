//! What the name of a file or folder in a download says of whose it is.
//!
//! | Platform | Entry |
//! | --- | --- |
//! | Moodle | `Ana Lima_123_assignsubmission_file/`, or `…_file_main.c` |
//! | VPL | `Lima Ana 77 alima/2026-03-09-14-05-59/` |
//! | Canvas | `limaana_LATE_4321_98765_main-1.c` |
//! | Blackboard | `Lab 1_alima_attempt_2026-03-09-14-05-59_main.c` |
//! | Autolab | `ana@example.edu_3_main.c`, or `3_ana@example.edu_my_lab.c` |

use std::sync::LazyLock;

use regex::{Captures, Regex};
pub(super) use sheets::people::Identity;

use crate::compare::common_length;

/// The default group has no number.
static MOODLE: LazyLock<Regex> = LazyLock::new(|| {
    whole(
        "(?<owner>(?<name>.*?)(_(?<number>[0-9]+))?)_assignsubmission_(?<plugin>[^_]*)_?(?<file>.*)",
    )
});
/// The word before the time is translated. The owner is the assignment's title and a user name.
static BLACKBOARD: LazyLock<Regex> = LazyLock::new(|| {
    whole("(?<owner>.*?_.*?)_[^_]*_(?<time>[0-9]{4}([-:. T][0-9]{2}){5})(_(?<file>.*)|.*)")
});
static AUTOLAB: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [
        whole("(?<address>[^@]*@[^_]*)_(?<version>[0-9]+)_(?<file>.*)"),
        whole("(?<version>[0-9]+)_(?<address>[^@]*@[^_]*)_(?<file>.*)"),
    ]
});
/// A teacher's own `lab_2026_1_ana.c` has no serial number of four digits.
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    whole(
        r"(?x) (LATE_)? ( anon_ (LATE_)? (?<alias>[^_]*) | (?<name>[^_\p{Lu}]*) _ (LATE_)? (?<user>[0-9]+) )
          _ ( (text|link)\.html | (?<serial>[0-9]{4,}) _ (?<file>.*) )",
    )
});
/// Canvas makes `main-1.c` of a `main.c` that is sent again.
static COPY: LazyLock<Regex> = LazyLock::new(|| whole(r"(?<stem>.*)-[0-9]+(?<extension>\.[^.]*)"));
/// A person's folder ends in their number and user name, and a group's in `Group` and its number.
static VPL: LazyLock<Regex> =
    LazyLock::new(|| whole("((?<name>.*) )?([0-9]+ (?<login>[^ ]*)|Group [0-9]+)"));

/// Blackboard's times go from the year to the second.
const TIME_PARTS: usize = 6;

/// What a platform's name for an entry says about it.
#[derive(Default)]
pub(super) struct Label {
    /// All of one person's entries have the same owner.
    pub owner: String,
    pub identity: Identity,
    /// The time or the number of the attempt. Only the latest one's entries are judged.
    pub attempt: Vec<u64>,
    /// The later of two files with one name has the greater serial number.
    pub serial: u64,
    /// What the file's author called it, or `None` for what the platform wrote, such as a receipt.
    pub file: Option<String>,
    /// What it is called if another file has that name, when the two may be different files.
    pub own_name: Option<String>,
}

/// The label of each of the `entries` of one folder. Together they show what one alone cannot.
pub(super) fn labels(entries: &[String]) -> Vec<Option<Label>> {
    let mut labels: Vec<Option<Label>> = entries.iter().map(|entry| label(entry)).collect();
    // A teacher's own `list_1_20261234_ana.py` is like Canvas's, but all its like have one name.
    let names = labels
        .iter()
        .flatten()
        .map(|label| &label.identity.joined_name);
    let names = Vec::from_iter(names.filter(|name| !name.is_empty()));
    if names.len() > 1 && names.iter().all(|name| *name == names[0]) {
        for label in &mut labels {
            label.take_if(|label| !label.identity.joined_name.is_empty());
        }
    }

    // Blackboard's title is the same for everyone, so a user name starts no later than they differ.
    let is_blackboard = |label: &&mut Label| label.attempt.len() == TIME_PARTS;
    let titled: Vec<&mut Label> = labels.iter_mut().flatten().filter(is_blackboard).collect();
    let common =
        |label: &&mut Label| common_length(titled[0].owner.as_bytes(), label.owner.as_bytes());
    let shared = titled.iter().map(common).min().unwrap_or(0);
    for label in titled {
        let (logins, shortest) = (&mut label.identity.logins, label.owner.len() - shared);
        if logins[0].len() >= shortest {
            logins.retain(|login| login.len() >= shortest);
        }
    }
    labels
}

pub(super) fn label(entry: &str) -> Option<Label> {
    let platforms = [moodle, blackboard, autolab, canvas];
    platforms.into_iter().find_map(|platform| platform(entry))
}

fn moodle(entry: &str) -> Option<Label> {
    let found = MOODLE.captures(entry)?;
    let (owner, is_file) = (text(&found, "owner"), &found["plugin"] == "file");
    let is_folder = is_file && found["file"].is_empty();
    Some(Label {
        identity: Identity {
            id: match is_folder {
                true => entry.to_owned(),
                false => format!("{owner}_assignsubmission_file"),
            },
            name: text(&found, "name"),
            number: text(&found, "number"),
            ..Identity::default()
        },
        owner,
        file: is_file.then(|| text(&found, "file")),
        ..Label::default()
    })
}

fn blackboard(entry: &str) -> Option<Label> {
    let found = BLACKBOARD.captures(entry)?;
    let owner = text(&found, "owner");
    // Both the title and the user name may have an underscore.
    let logins = owner
        .match_indices('_')
        .map(|(at, _)| owner[at + 1..].to_owned());
    let logins: Vec<String> = logins.collect();
    Some(Label {
        identity: Identity {
            id: logins.first()?.clone(),
            logins,
            ..Identity::default()
        },
        owner,
        attempt: time_of(&found["time"])?,
        file: found.name("file").map(|file| file.as_str().to_owned()),
        ..Label::default()
    })
}

fn autolab(entry: &str) -> Option<Label> {
    let found = AUTOLAB.iter().find_map(|form| form.captures(entry))?;
    let address = text(&found, "address");
    Some(Label {
        owner: address.clone(),
        identity: Identity {
            id: address.clone(),
            logins: vec![address],
            ..Identity::default()
        },
        attempt: vec![found["version"].parse().ok()?],
        file: Some(text(&found, "file")),
        ..Label::default()
    })
}

fn canvas(entry: &str) -> Option<Label> {
    let found = CANVAS.captures(entry)?;
    let name = found.name("name").map_or("anon", |name| name.as_str());
    let number = text(&found, "user") + &text(&found, "alias");
    let mut label = Label {
        owner: format!("{name}_{number}"),
        identity: Identity {
            id: format!("{name}_{number}"),
            joined_name: text(&found, "name"),
            number,
            ..Identity::default()
        },
        ..Label::default()
    };
    if let Some(file) = found.name("file").map(|file| file.as_str()) {
        let original = COPY.replace(file, "$stem$extension");
        label.serial = found["serial"].parse().ok()?;
        label.own_name = (original != file).then(|| file.to_owned());
        label.file = Some(original.into_owned());
    }
    Some(label)
}

/// Reads the name of a folder that holds only attempts, each named by its time.
pub(super) fn vpl(folder: &str) -> Identity {
    let mut identity = Identity {
        id: folder.to_owned(),
        ..Identity::default()
    };
    if let Some(found) = VPL.captures(folder) {
        identity.name = text(&found, "name");
        identity
            .logins
            .extend(found.name("login").map(|login| login.as_str().to_owned()));
    }
    identity
}

/// The numbers in a `name` that is like a time.
pub(super) fn time_of(name: &str) -> Option<Vec<u64>> {
    let is_in_time = |character: char| character.is_ascii_digit() || "-_ :.T".contains(character);
    let numbers = name.split(|character: char| !character.is_ascii_digit());
    let numbers = numbers.filter_map(|digits| digits.parse().ok());
    (name.len() >= 8 && name.chars().all(is_in_time)).then(|| numbers.collect())
}

/// Compiles a `pattern` that must match all of a name.
fn whole(pattern: &str) -> Regex {
    Regex::new(&format!("(?s)^(?:{pattern})$")).expect("the pattern is fixed")
}

/// The text of a `group`, which is empty if it took no part in the match.
fn text(found: &Captures<'_>, group: &str) -> String {
    found
        .name(group)
        .map_or("", |part| part.as_str())
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::label;

    #[test]
    fn an_entry_names_its_owner_and_its_file() {
        let cases = [
            (
                "A_B_12_assignsubmission_file_my_a.c",
                "A_B_12",
                Some("my_a.c"),
            ),
            (
                "Default group_assignsubmission_onlinetext",
                "Default group",
                None,
            ),
            (
                "Lab_1_a_b_tentativa_2026-03-09-14-05-59_x_y.c",
                "Lab_1_a_b",
                Some("x_y.c"),
            ),
            ("Lab_ab_attempt_2026-03-09-14-05-59.txt", "Lab_ab", None),
            ("a_b@example.edu_3_1_a.c", "a_b@example.edu", Some("1_a.c")),
            (
                "3_a_b@example.edu_my_a.c",
                "a_b@example.edu",
                Some("my_a.c"),
            ),
            (
                "limaana_LATE_43_98765_main-1.c",
                "limaana_43",
                Some("main.c"),
            ),
            ("anon_x7Kq_text.html", "anon_x7Kq", None),
        ];
        for (entry, owner, file) in cases {
            let label = label(entry).unwrap();
            assert_eq!((&*label.owner, label.file.as_deref()), (owner, file));
        }
        for entry in [
            "lab_2026_1_ana.c",
            "Lima_43_98765_a.c",
            "ana@example.edu_a.c",
            "a_2026-03-09-14-05-59.c",
        ] {
            assert!(label(entry).is_none(), "{entry}");
        }
    }
}
