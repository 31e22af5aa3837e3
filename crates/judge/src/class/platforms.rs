//! What the name of a file or folder in a download says of whose it is.
//!
//! | Platform | Entry |
//! | --- | --- |
//! | Moodle | `Ana Lima_123_assignsubmission_file/`, or `…_file_main.c` |
//! | VPL | `Lima Ana 77 alima/2026-03-09-14-05-59/` |
//! | Canvas | `limaana_LATE_4321_98765_main-1.c` |
//! | Blackboard | `Lab 1_alima_attempt_2026-03-09-14-05-59_main.c` |
//! | Autolab | `ana@example.edu_3_main.c`, or `3_ana@example.edu_my_lab.c` |

/// From the year to the second.
const TIME_PARTS: usize = 6;

/// Who a platform says that someone is. Each part may be missing.
#[derive(Clone, Debug, Default)]
pub struct Identity {
    /// What to call them if there is no roster.
    pub id: String,
    pub name: String,
    /// Canvas's way with a name: last name first, and no spaces.
    pub joined_name: String,
    pub logins: Vec<String>,
    /// The platform's own, which a roster may have too.
    pub number: String,
}

#[derive(Default)]
pub(super) struct Label {
    /// The same for all of one person's entries.
    pub owner: String,
    pub identity: Identity,
    /// Only the entries of the latest are judged.
    pub attempt: Vec<u64>,
    /// Of two files with one name, the later has the greater.
    pub serial: u64,
    /// What its author called it. `None` for what the platform wrote, such as a receipt.
    pub file: Option<String>,
    /// What it is called if another file has that name, when the two may be different files.
    pub own_name: Option<String>,
}

/// The label of each of the `entries` of one folder. Together they show what one alone cannot.
pub(super) fn labels(entries: &[String]) -> Vec<Option<Label>> {
    let mut labels: Vec<Option<Label>> = entries.iter().map(|entry| label(entry)).collect();
    // A teacher's own `list_1_20261234_ana.py` is like Canvas's, but all its like have one name.
    let is_canvas = |label: &Label| !label.identity.joined_name.is_empty();
    let names: Vec<String> = labels
        .iter()
        .flatten()
        .filter(|label| is_canvas(label))
        .map(|label| label.identity.joined_name.clone())
        .collect();
    if names.len() > 1 && names.iter().all(|name| *name == names[0]) {
        labels
            .iter_mut()
            .for_each(|label| drop(label.take_if(|label| is_canvas(label))));
    }

    // Blackboard's title is the same for everyone, so a user name starts no later than they differ.
    let is_blackboard = |label: &&mut Label| label.attempt.len() == TIME_PARTS;
    let mut titled: Vec<&mut Label> = labels.iter_mut().flatten().filter(is_blackboard).collect();
    let first = titled
        .first()
        .map(|label| label.owner.clone())
        .unwrap_or_default();
    let common = |label: &&mut Label| {
        first
            .bytes()
            .zip(label.owner.bytes())
            .take_while(|(one, other)| one == other)
            .count()
    };
    let shared = titled.iter().map(common).min().unwrap_or(0);
    for label in &mut titled {
        let shortest = label.owner.len() - shared;
        if label.identity.logins[0].len() >= shortest {
            label
                .identity
                .logins
                .retain(|login| login.len() >= shortest);
        }
    }
    labels
}

pub(super) fn label(entry: &str) -> Option<Label> {
    [moodle, blackboard, autolab, canvas]
        .into_iter()
        .find_map(|platform| platform(entry))
}

fn number(text: &str) -> Option<u64> {
    text.parse()
        .ok()
        .filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()))
}

fn moodle(entry: &str) -> Option<Label> {
    let (owner, rest) = entry.split_once("_assignsubmission_")?;
    // The default group has no number.
    let numbered = owner
        .rsplit_once('_')
        .filter(|(_, digits)| number(digits).is_some());
    let (name, number) = numbered.unwrap_or((owner, ""));
    let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
    let is_folder = file.is_empty() && plugin == "file";
    Some(Label {
        owner: owner.to_owned(),
        identity: Identity {
            id: if is_folder {
                entry.to_owned()
            } else {
                format!("{owner}_assignsubmission_file")
            },
            name: name.to_owned(),
            number: number.to_owned(),
            ..Identity::default()
        },
        file: (plugin == "file").then(|| file.to_owned()),
        ..Label::default()
    })
}

/// The word before the time is translated, so the time is what is looked for.
fn blackboard(entry: &str) -> Option<Label> {
    const LENGTH: usize = "2026-03-09-14-05-59".len();
    let time_at = |(at, _): (usize, &str)| {
        let time = entry.get(at + 1..at + 1 + LENGTH)?;
        Some((
            at,
            time_of(time).filter(|parts| parts.len() == TIME_PARTS && !time.contains('_'))?,
        ))
    };
    let (at, attempt) = entry.match_indices('_').find_map(time_at)?;
    let (owner, _word) = entry[..at].rsplit_once('_')?;
    // Both the title and the user name may have an underscore.
    let logins: Vec<String> = owner
        .match_indices('_')
        .map(|(at, _)| owner[at + 1..].to_owned())
        .collect();
    Some(Label {
        owner: owner.to_owned(),
        identity: Identity {
            id: logins.first()?.clone(),
            logins,
            ..Identity::default()
        },
        attempt,
        file: entry[at + 1 + LENGTH..]
            .strip_prefix('_')
            .map(str::to_owned),
        ..Label::default()
    })
}

fn autolab(entry: &str) -> Option<Label> {
    let (before, after) = entry.split_once('@')?;
    let (domain, rest) = after.split_once('_')?;
    let numbered = |text: &'_ str| -> Option<(u64, String)> {
        let (version, rest) = text.split_once('_')?;
        Some((number(version)?, rest.to_owned()))
    };
    let (version, user, file) = match numbered(rest) {
        Some((version, file)) => (version, before.to_owned(), file),
        None => numbered(before).map(|(version, user)| (version, user, rest.to_owned()))?,
    };
    let address = format!("{user}@{domain}");
    Some(Label {
        owner: address.clone(),
        identity: Identity {
            id: address.clone(),
            logins: vec![address, user],
            ..Identity::default()
        },
        attempt: vec![version],
        file: Some(file),
        ..Label::default()
    })
}

fn canvas(entry: &str) -> Option<Label> {
    let entry = entry.strip_prefix("LATE_").unwrap_or(entry);
    let (name, rest) = entry.split_once('_')?;
    let (user, rest) = rest.strip_prefix("LATE_").unwrap_or(rest).split_once('_')?;
    let is_anonymous = name == "anon";
    if name.chars().any(char::is_uppercase) || !(is_anonymous || number(user).is_some()) {
        return None;
    }
    let mut label = Label {
        owner: format!("{name}_{user}"),
        identity: Identity {
            id: format!("{name}_{user}"),
            joined_name: if is_anonymous {
                String::new()
            } else {
                name.to_owned()
            },
            number: user.to_owned(),
            ..Identity::default()
        },
        ..Label::default()
    };
    if !matches!(rest, "text.html" | "link.html") {
        // A teacher's own `lab_2026_1_ana.c` has no such long number.
        let (serial, file) = rest
            .split_once('_')
            .filter(|(serial, _)| serial.len() >= 4)?;
        label.serial = number(serial)?;
        label.file = Some(without_copy_number(file));
        label.own_name = Some(file.to_owned()).filter(|own| label.file.as_ref() != Some(own));
    }
    Some(label)
}

/// Canvas makes `main-1.c` of a `main.c` that is sent again.
fn without_copy_number(file: &str) -> String {
    let original = || {
        let (stem, extension) = file.rsplit_once('.')?;
        let (stem, copy) = stem.rsplit_once('-')?;
        number(copy).map(|_| format!("{stem}.{extension}"))
    };
    original().unwrap_or(file.to_owned())
}

/// Of a folder that holds only attempts, each named by its time.
pub(super) fn vpl(folder: &str) -> Identity {
    let mut identity = Identity {
        id: folder.to_owned(),
        ..Identity::default()
    };
    match &folder.split(' ').collect::<Vec<_>>()[..] {
        [name @ .., digits, login] if number(digits).is_some() => {
            identity.name = name.join(" ");
            identity.logins.push((*login).to_owned());
        }
        [name @ .., "Group", digits] if number(digits).is_some() => identity.name = name.join(" "),
        _ => {}
    }
    identity
}

/// The numbers in a `name` that is like a time.
pub(super) fn time_of(name: &str) -> Option<Vec<u64>> {
    let is_in_time = |character: char| character.is_ascii_digit() || "-_ :.T".contains(character);
    let numbers: Vec<u64> = name
        .split(|character: char| !character.is_ascii_digit())
        .filter_map(number)
        .collect();
    (name.len() >= 8 && name.chars().all(is_in_time)).then_some(numbers)
}

impl Identity {
    /// Whether the download hides the name. Moodle may put `Group-` before its stand-in.
    pub fn is_anonymous(&self) -> bool {
        let last = self.name.rsplit('-').next().unwrap_or_default();
        self.joined_name.is_empty() && ["", "Participant", "Participante"].contains(&last.trim())
    }
}
