//! Whether a folder in a class is one student's work, or a section of the class with many in it.
//!
//! To take a section for a student would make all its students but one vanish, and to take a project
//! for a section would make a student of each file. A roster settles it. Without one, the names do:
//! a section has a name such as `Turma B`, and its files have people's names, while students' own files
//! are called `main` or `ex1` over and over. Whatever the names leave open is said aloud.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use engine::spec::languages::Languages;
use regex::Regex;
use run::{SourceFacts, is_written_work, may_be_program};
use sheets::people::{self, Identity, Person};
use support::text::folded;
use support::{archive, files};

use super::folders::{
    attempts, holds_download, is_labelled, is_ordinary, is_part_of_project, top_of_zip,
};
use crate::naming::{ExerciseNames, Name, Naming};

/// So many works, with names that no other folder has, are no one student's.
const MANY: usize = 5;

/// `B`, `T02`, `2A`, `Turma 3`, `section-b`, `Manhã` or `Tuesday 10h`, with its accents taken off.
static SECTION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) ^( [A-Z] | T\d{1,2} | \d[\ _-]?[A-Z]
        | (?i: (section|secao|sec|turma|class|classe|sala) ([\ _-]?\d+[a-z]? | [\ _-].*) )
        | (?i: (section|turma) [a-z] )
        | (?i: ( morning|afternoon|evening|night|manha|tarde|noite|matutino|vespertino|noturno|diurno
               | (mon|tues|wednes|thurs|fri|satur)day|segunda|terca|quarta|quinta|sexta|sabado
               ) ([\ _-]?\d.* | [\ _-][a-z])? ) )$";
    Regex::new(pattern).expect("the pattern is fixed")
});

/// What an entry of a class is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EntryKind {
    Work,
    Section,
    /// It may be either.
    Doubtful,
}

/// What is known of a class before it is read.
#[derive(Clone, Default)]
pub(super) struct Course {
    /// The languages by which a program is told from any other file.
    pub languages: Languages,
    pub exercise: ExerciseNames,
    /// The people of the roster, if there is one.
    pub roster: Vec<Person>,
}

/// What a folder or a zip holds.
#[derive(Default)]
struct Contents {
    /// The names, without extensions, of what may be students' work in it.
    works: BTreeSet<String>,
    /// Whether it has a `main`, a header or `src`.
    is_project: bool,
}

impl Course {
    /// Says what each of the `entries` of one folder is.
    pub(super) fn kinds_of(&self, entries: &[PathBuf]) -> Vec<EntryKind> {
        let all = Vec::from_iter(entries.iter().map(|entry| self.contents(entry)));
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for work in all.iter().flat_map(|contents| &contents.works) {
            *uses.entry(work).or_default() += 1;
        }
        let rare = |contents: &Contents| {
            contents
                .works
                .iter()
                .filter(|own| uses[&***own] == 1)
                .count()
        };
        let holders = Vec::from_iter(all.iter().filter(|contents| !contents.works.is_empty()));
        let are_all_large = holders.len() > 1 && holders.iter().all(|own| rare(own) >= MANY);
        let folders = || {
            entries
                .iter()
                .zip(&all)
                .filter(|(_, own)| !own.works.is_empty())
        };
        // A team has a file that is named for the exercise alone, or the same files as other teams.
        let as_team = |(entry, contents): (&PathBuf, &Contents)| {
            let works = &contents.works;
            if !may_name_team(entry) || works.len() > 2 * MANY || !self.has_people(contents) {
                return None;
            }
            let is_exercise = |work: &String| {
                self.exercise.is_all_of(work)
                    && self.exercise.naming(Path::new(work)) == Naming::Own
            };
            match (works.iter().any(is_exercise), rare(contents)) {
                (true, 0 | 1) => Some(EntryKind::Work),
                (true, 2..MANY) => Some(EntryKind::Doubtful),
                (false, 0) if works.len() > 1 => Some(EntryKind::Doubtful),
                _ => None,
            }
        };
        let has_teams = folders().any(|own| as_team(own) == Some(EntryKind::Work));
        let are_all_named =
            folders().all(|(own, _)| has_name_of_section(own) && !may_name_team(own));
        let has_sections = folders().any(|(entry, contents)| {
            has_name_of_section(entry)
                && (contents.works.len() > 1 || are_all_named)
                && self.has_people(contents)
                && as_team((entry, contents)).is_none()
        });

        let stems = Vec::from_iter(entries.iter().map(|entry| stem(entry)));
        let listed = self.in_roster(stems.iter().map(String::as_str).chain(uses.keys().copied()));
        let is_in_roster = |name: &str| listed.contains(name);

        let kind = |(entry, contents): (&PathBuf, &Contents)| {
            let works = &contents.works;
            if works.is_empty() || is_in_roster(&stem(entry)) {
                return EntryKind::Work;
            }
            let listed = works.iter().filter(|work| is_in_roster(work)).count();
            let holds_sections = works
                .iter()
                .all(|work| has_name_of_section(&entry.join(work)))
                && works
                    .iter()
                    .all(|work| self.contents(&entry.join(work)).works.len() > 1);
            if 2 * listed > works.len() || (holds_sections && works.len() > 1) {
                return EntryKind::Section;
            }
            if has_name_of_section(entry) {
                let is_download = holds_download(entry, 1, &self.languages);
                if !is_download && let Some(kind) = as_team((entry, contents)) {
                    return kind;
                }
                return match self.has_people(contents) {
                    true if is_download => EntryKind::Section,
                    true if has_teams && may_name_team(entry) => EntryKind::Doubtful,
                    true if has_sections => EntryKind::Section,
                    _ if contents.is_project && works.len() > MANY => EntryKind::Doubtful,
                    _ => EntryKind::Work,
                };
            }
            let names = Vec::from_iter(works.iter().map(|work| self.exercise.rest_of(work)));
            let is_in_all = |word: &String| names.iter().all(|name| name.contains(word));
            let is_authors = Name::of(&stem(entry)).words.iter().any(is_in_all);
            let has_common_word = names[0].iter().any(is_in_all);
            match rare(contents) {
                _ if is_authors || !self.has_people(contents) => EntryKind::Work,
                MANY.. if are_all_large && !has_common_word => EntryKind::Section,
                MANY.. => EntryKind::Doubtful,
                count
                    if 2 * count > works.len()
                        && !has_common_word
                        && self.has_strangers(entry, count == works.len()) =>
                {
                    EntryKind::Doubtful
                }
                _ => EntryKind::Work,
            }
        };
        entries.iter().zip(&all).map(kind).collect()
    }

    fn contents(&self, entry: &Path) -> Contents {
        let languages = &self.languages;
        if !is_ordinary(entry)
            || is_labelled(entry, languages)
            || attempts(entry, languages).is_some()
        {
            return Contents::default();
        }
        let mut inner = files::entries(entry).unwrap_or_default();
        if archive::is_archive(entry) {
            inner.extend(top_of_zip(entry).iter().map(|name| entry.join(name)));
        }
        let is_part = |own: &PathBuf| is_part_of_project(&files::name_of(own), languages);
        // A student's PDF is a report, but a section's may be all that somebody handed in.
        let takes_documents = has_name_of_section(entry) && !may_name_team(entry);
        let is_work = |own: &&PathBuf| match entry.is_dir() {
            _ if takes_documents && is_written_work(own) => true,
            true => is_ordinary(own) && may_be_program(own, languages),
            false => {
                languages.recognise(own).is_some() || own.extension().is_none_or(|its| its == "zip")
            }
        };
        Contents {
            works: inner.iter().filter(is_work).map(|own| stem(own)).collect(),
            is_project: inner.iter().any(is_part),
        }
    }

    /// Whether most of the works have names that could be people's.
    fn has_people(&self, contents: &Contents) -> bool {
        let works = contents.works.iter();
        // A person's number in a section is no exercise's, if there are many.
        let is_personal = |work: &&String| {
            !self.exercise.is_all_of(work)
                || (work.parse::<u32>().is_ok() && contents.works.len() > 2 * MANY)
        };
        !contents.is_project && 2 * works.filter(is_personal).count() > contents.works.len()
    }

    /// Whether a `folder` has several whole programs that may be several people's. Either each has the
    /// exercise's name and a word of its own, or none has that name and their names `are_all_rare`.
    fn has_strangers(&self, folder: &Path, are_all_rare: bool) -> bool {
        let is_source = |file: &PathBuf| self.languages.recognise(file).is_some();
        let reads = |file: &PathBuf| SourceFacts::at(file, &self.languages).reads_input;
        let has_program = |work: &&PathBuf| {
            let mut sources = run::files_of(work).into_iter().flatten().filter(is_source);
            sources.any(|file| reads(&file))
        };
        let naming = |work: &PathBuf| self.exercise.naming(Path::new(&files::name_of(work)));
        let is_nameless = |work: &PathBuf| {
            naming(work) == Naming::Neutral && !self.exercise.is_all_of(&stem(work))
        };
        let mut works = files::entries(folder).unwrap_or_default();
        works.retain(|work| is_ordinary(work) && may_be_program(work, &self.languages));
        if are_all_rare && works.iter().all(is_nameless) {
            return works.iter().filter(has_program).count() > 1;
        }
        works.retain(|work| matches!(naming(work), Naming::Own | Naming::Related));
        let programs = works.iter().filter(has_program);
        let mut authors =
            BTreeSet::from_iter(programs.map(|own| self.exercise.rest_of(&stem(own))));
        authors.retain(|words| !words.is_empty());
        authors.len() > 1
    }

    /// Those of the `names` that someone in the roster has.
    fn in_roster<'n>(&self, names: impl Iterator<Item = &'n str>) -> BTreeSet<&'n str> {
        let names = Vec::from_iter(names);
        let identities = Vec::from_iter(names.iter().map(|&name| Identity {
            id: name.to_owned(),
            ..Identity::default()
        }));
        let matches = people::identify(&self.roster, &Vec::from_iter(&identities));
        let listed = names.into_iter().zip(matches);
        let listed = listed.filter(|(_, found)| !found.candidates().is_empty());
        listed.map(|(name, _)| name).collect()
    }
}

pub(super) fn has_name_of_section(entry: &Path) -> bool {
    let plain = |character: char| match character.is_ascii() {
        true => character.to_string(),
        false => folded(&character.to_string()),
    };
    SECTION.is_match(&String::from_iter(stem(entry).chars().map(plain)))
}

/// Whether its name is a section's that a team may have too, as the short `B` and `T1` are.
fn may_name_team(entry: &Path) -> bool {
    has_name_of_section(entry) && stem(entry).len() <= "T02".len()
}

/// The name of a folder, or that of a file without its extension.
pub(super) fn stem(entry: &Path) -> String {
    if entry.is_dir() {
        return files::name_of(entry);
    }
    let stem = entry.file_stem().unwrap_or_default().to_string_lossy();
    stem.trim_end_matches(".tar").to_owned()
}
