//! Who handed in what, in a class's folder or archive. Every entry is a student's, or is listed as
//! left out.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use engine::spec::languages::Languages;
use run::{LoadedSpec, Upload, is_written_work, may_be_program};
use sheets::people::Person;
use sheets::sheet::DecisionSheet;
use support::archive::{self, Refusal, Room};
use support::cleanup::Scratch;
use support::diagnostic::Diagnostic;
use support::digest::fingerprint;
use support::error::{Error, Result};
use support::text::{first_few, quote};
use support::{files, output};

use super::decisions::Decisions;
use super::folders::{
    attempts, holds_download, holds_several_programs, is_class_archive, is_labelled, is_ordinary,
    labels,
};
use super::people::{Directory, label_everyone};
use super::platforms::{self, Identity, Label};
use super::sections::{Course, EntryKind, has_name_of_section, stem};
use crate::naming::{ExerciseNames, Name, is_among};

/// How many folders and archives that only wrap a download are looked through.
const MAX_WRAPPERS: usize = 4;
/// The words by which a loose document is the teacher's own, and no student's work.
const COURSE_WORDS: &str =
    "readme leia* enunciado* statement* handout* instru* notas grades gabarito roster slides spec";
/// The words that anyone's document may have in its name, and that name nobody.
const WORK_WORDS: &str = "assignment* homework list lista* lab notes solu* turma class aula prova exam \
    report relatorio trabalho resposta* answer* final";
/// So much of each file goes into the digest of a student's work.
const DIGESTED_BYTES: u64 = 4 << 20;

/// One person or group, and the work that they handed in.
#[derive(Clone, Debug)]
pub struct Student {
    /// The id from the roster or the platform, or else the name of the work's file or folder.
    pub id: String,
    /// The student's name, which is empty if it is not known.
    pub name: String,
    /// Where the work is, as the teacher would name it. It may be inside an archive.
    pub program: PathBuf,
    /// The argument that it was found under.
    pub origin: PathBuf,
    #[doc(hidden)]
    pub identity: Identity,
    /// Moodle's number for this person or group in this assignment, or empty.
    pub participant: String,
    pub(crate) uploads: Vec<Upload>,
    /// Why the work cannot be opened, or not all of it.
    pub(super) refusal: Option<Error>,
    /// The name of the file or folder.
    pub(super) entry: String,
    /// The id that they have without a roster.
    #[doc(hidden)]
    pub download_id: String,
    /// Whether the folder could also be a section, with a student's program in each file.
    #[doc(hidden)]
    pub may_be_section: bool,
    /// The sections that they were found in, each followed by a slash.
    section: String,
    /// Their user names and addresses in the roster or the worksheet.
    #[doc(hidden)]
    pub roster_logins: Vec<String>,
    pub(super) label: String,
}

impl Student {
    /// What a report calls them: their name, with an id only if a classmate has the same. One whose
    /// name is not known goes by their id.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The author of the one program at `path`, who is in no class.
    pub(crate) fn alone(path: &Path) -> Self {
        Self {
            refusal: None,
            ..Download::default().plain(path, path)
        }
    }

    /// A digest of what is in their files, which a new download of the same work has too.
    pub(super) fn digest_of_work(&self) -> u128 {
        let files = self.uploads.iter().flat_map(|own| run::files_of(&own.path));
        let digest = |file: PathBuf| fingerprint(files::head(&file, DIGESTED_BYTES));
        fingerprint(Vec::from_iter(files.flatten().map(digest)))
    }

    /// Whether an argument names this student's work, and not a class that holds it.
    pub fn is_named(&self) -> bool {
        self.program == self.origin
    }

    /// The name and the text of each source.
    #[doc(hidden)]
    pub fn code(&self, languages: &Languages) -> Vec<(PathBuf, String)> {
        if self.refusal.is_some() {
            return Vec::new();
        }
        run::listing(&self.uploads, languages)
    }

    /// The file that is the whole program, if a command can name one.
    pub fn only_file(&self) -> Option<PathBuf> {
        let ([upload], None) = (&self.uploads[..], &self.refusal) else {
            return None;
        };
        match &run::files_of(&upload.path).ok()?[..] {
            [only]
                if self.is_named()
                    || (only.starts_with(&self.origin) && !archive::is_archive(only)) =>
            {
                Some(only.clone())
            }
            _ => None,
        }
    }
}

/// An entry of a class that is not judged.
pub struct LeftOut {
    pub entry: PathBuf,
    pub reason: Reason,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    NoProgram,
    /// A receipt, or a note typed into the platform.
    PlatformText,
    EarlierAttempt,
    /// Gabarito wrote it into the class's folder.
    EarlierOutput,
    /// Its path leads out of the archive's folder.
    Escapes,
}

/// A class, as it was found in some files, folders and archives.
#[derive(Default)]
pub struct Download {
    pub students: Vec<Student>,
    pub left_out: Vec<LeftOut>,
    /// The files and folders that were named.
    pub(super) paths: Vec<PathBuf>,
    pub(super) course: Course,
    pub(super) decisions: Decisions,
    /// The `download_id` of everyone, even if only one is to be judged.
    pub(super) roll: Vec<String>,
    /// Loose files that are no programs, in case the roster says that they are somebody's.
    pub(super) strays: Vec<Student>,
    /// Each archive that was unpacked, and where.
    unpacked: Vec<(PathBuf, Scratch)>,
    refusals: Vec<Refusal>,
}

impl Download {
    /// A folder is a class, and so is an archive that stands alone. Any other file is one student's.
    /// The `spec`'s name and the `roster`, which may be empty, help to tell a section from a student.
    pub fn read(paths: &[PathBuf], spec: &LoadedSpec, roster: &[Person]) -> Result<Self> {
        let languages = &spec.manifest().languages;
        let mut download = Self {
            paths: paths.to_vec(),
            course: Course {
                languages: languages.clone(),
                exercise: ExerciseNames::of(spec),
                roster: roster.to_vec(),
            },
            ..Self::default()
        };
        for path in paths {
            // Several arguments may come from `class/*`, but a lone one is the teacher's own.
            let is_of_several = paths.len() > 1;
            if is_of_several && files::is_kept_copy(path) {
                continue;
            }
            let known = download.students.len() + download.strays.len();
            if is_of_several && !is_ordinary(path) {
                download.students.push(download.plain(path, path));
            } else if path.is_dir() || (!is_of_several && is_class_archive(path, languages)) {
                download.add_class(path, path, MAX_WRAPPERS)?;
            } else {
                files::open(path)?;
                download.students.push(Student::alone(path));
            }
            if download.students.len() + download.strays.len() == known {
                return Err(no_program(path));
            }
        }
        if roster.is_empty() {
            download.adopt_documents();
        }
        // With nothing else, each gets its row and its reason.
        if download.students.is_empty() {
            download.students = std::mem::take(&mut download.strays);
        }
        if download.students.is_empty() {
            let first = paths.first().map_or(Path::new("."), |path| path);
            return Err(no_program(first));
        }
        download.tell_apart();
        for student in &mut download.students {
            student.download_id = student.id.clone();
        }
        Ok(download)
    }

    /// Takes a `sheet` of decisions about this class, and returns warnings of rows with no effect.
    /// Unless the run `gives_grades`, only its choices of files are taken.
    pub fn decide(
        &mut self,
        sheet: DecisionSheet,
        spec: &LoadedSpec,
        gives_grades: bool,
    ) -> Result<Vec<Diagnostic>> {
        let mut warnings = Vec::new();
        self.decisions = Decisions::new(sheet, spec, &self.students, &mut warnings)?;
        if !gives_grades {
            self.decisions.keep_only_files();
        }
        Ok(warnings)
    }

    /// Fails for each decision that is wrong whatever the tests may find.
    pub fn check_decisions(&self, spec: &LoadedSpec) -> Result<()> {
        let points = spec.manifest().scoring.as_ref().map(|own| &own.points);
        self.decisions.check(spec, &self.students, points)
    }

    /// Leaves out the loose files that nobody has claimed, and keeps `only` one student if asked.
    pub fn settle(&mut self, only: Option<&str>) -> Result<()> {
        self.roll = Vec::from_iter(self.students.iter().map(|own| own.download_id.clone()));
        if let Some(who) = only {
            let student = Directory::of(&self.students).find(who);
            self.students = vec![student.map_err(Error::usage)?.clone()];
            self.decisions.keep_only(&self.students);
            self.left_out.clear();
            return Ok(());
        }
        for stray in std::mem::take(&mut self.strays) {
            self.left_out.push(LeftOut {
                entry: stray.program,
                reason: Reason::NoProgram,
            });
        }
        Ok(())
    }

    /// Adds the students of the class or section at `path`, and those of its sections `depth` deep.
    fn add_class(&mut self, path: &Path, origin: &Path, depth: usize) -> Result<()> {
        let entries = self.entries(path, MAX_WRAPPERS)?;
        let kinds = self.course.kinds_of(&entries);
        let (mut sections, mut works, mut doubtful) = (Vec::new(), Vec::new(), Vec::new());
        for (entry, kind) in entries.into_iter().zip(kinds) {
            match kind {
                EntryKind::Section if depth > 0 => sections.push(entry),
                EntryKind::Work => works.push(entry),
                EntryKind::Section | EntryKind::Doubtful => {
                    doubtful.push(self.shown(&entry));
                    works.push(entry);
                }
            }
        }
        let known = self.students.len();
        self.sort(&works, origin);
        let students = &mut self.students[known..];
        if doubtful.len() > 1 && doubtful.len() == students.len() {
            return Err(sections_or_students(&doubtful));
        }
        for student in students {
            student.may_be_section = doubtful.contains(&student.program);
        }
        for section in sections {
            let (known, strays) = (self.students.len(), self.strays.len());
            self.add_class(&section, origin, depth - 1)?;
            for student in self.students[known..]
                .iter_mut()
                .chain(&mut self.strays[strays..])
            {
                student.section = format!("{}/{}", stem(&section), student.section);
            }
        }
        Ok(())
    }

    /// Takes a loose PDF, picture or notebook for a student's work, unless its name says that it is the
    /// teacher's or goes with a program.
    fn adopt_documents(&mut self) {
        let exercise = &self.course.exercise;
        let is_personal = |word: &String| {
            word.len() > 1 && !is_among(WORK_WORDS, word) && !exercise.is_all_of(word)
        };
        let names_person = |name: &str| Name::of(name).words.iter().any(is_personal);
        let authors = &self.students;
        let adopted = self.strays.extract_if(.., |stray| {
            let id = &stray.identity.id;
            let is_beside = |author: &Student| {
                let id = id.to_lowercase();
                let rest = id.strip_prefix(&author.identity.id.to_lowercase());
                let is_authors =
                    |rest: &str| !rest.starts_with(char::is_alphanumeric) && !names_person(rest);
                author.section == stray.section && rest.is_some_and(is_authors)
            };
            let is_teachers = |word: &String| is_among(COURSE_WORDS, word);
            is_written_work(&stray.program)
                && names_person(id)
                && !Name::of(id).words.iter().any(is_teachers)
                && !authors.iter().any(is_beside)
        });
        let adopted = Vec::from_iter(adopted);
        self.students.extend(adopted);
    }

    /// Lists the entries of the class at `path`, from inside anything that only wraps them.
    fn entries(&mut self, path: &Path, wrappers: usize) -> Result<Vec<PathBuf>> {
        let is_packed = !path.is_dir();
        let folder = if is_packed {
            self.unpack(path)?
        } else {
            path.to_owned()
        };
        let mut listed = files::entries(&folder)?;
        for written in listed.extract_if(.., |entry| !is_packed && output::is_earlier_output(entry))
        {
            self.leave_out(&written, Reason::EarlierOutput);
        }
        // Beside plain students, a folder with a platform's names in it is one more student's.
        let is_plain = |entry: &PathBuf| {
            is_ordinary(entry)
                && may_be_program(entry, &self.course.languages)
                && !is_labelled(entry, &self.course.languages)
                && !holds_download(entry, wrappers, &self.course.languages)
        };
        let has_plain = listed.iter().any(is_plain);
        let mut entries = Vec::new();
        for entry in &listed {
            let is_alone = listed.len() == 1
                && is_ordinary(entry)
                && !is_labelled(entry, &self.course.languages);
            // Zipping a folder puts that folder in the archive.
            let is_packed_folder = is_alone && is_packed && entry.is_dir();
            let is_class_zip = is_alone
                && is_class_archive(entry, &self.course.languages)
                && holds_several_programs(entry, &self.course.languages);
            let is_download = !has_plain
                && !has_name_of_section(entry)
                && holds_download(entry, wrappers, &self.course.languages);
            if wrappers > 0 && (is_packed_folder || is_class_zip || is_download) {
                entries.extend(self.entries(entry, wrappers - 1)?);
            } else {
                entries.push(entry.clone());
            }
        }
        Ok(entries)
    }

    fn unpack(&mut self, path: &Path) -> Result<PathBuf> {
        let folder = Scratch::new()?;
        let mut room = Room::LARGE;
        for mut refusal in archive::unpack(path, &folder, &mut room)? {
            if refusal.path.as_os_str().is_empty() {
                self.leave_out(path, Reason::Escapes);
                continue;
            }
            // Its owner is still to get a row.
            refusal.path = folder.path().join(&refusal.path);
            let _ = files::create_folder(&refusal.path);
            self.refusals.push(refusal);
        }
        let root = folder.path().to_owned();
        self.unpacked.push((self.shown(path), folder));
        Ok(root)
    }

    fn shown(&self, path: &Path) -> PathBuf {
        let inside = |(archive, folder): &(PathBuf, Scratch)| {
            Some(archive.join(path.strip_prefix(folder.path()).ok()?))
        };
        self.unpacked
            .iter()
            .find_map(inside)
            .unwrap_or(path.to_owned())
    }

    fn leave_out(&mut self, path: &Path, reason: Reason) {
        let entry = self.shown(path);
        self.left_out.push(LeftOut { entry, reason });
    }

    fn sort(&mut self, entries: &[PathBuf], origin: &Path) {
        let mut owners: Vec<Vec<(Label, &Path)>> = Vec::new();
        let mut positions = HashMap::new();
        for (entry, label) in entries.iter().zip(labels(entries)) {
            if let Some(label) = label {
                let position = *positions.entry(label.owner.clone()).or_insert(owners.len());
                owners.resize_with(owners.len().max(position + 1), Vec::new);
                owners[position].push((label, entry));
            } else if let Some(mut attempts) = attempts(entry, &self.course.languages)
                && let Some((_, latest)) = attempts.pop()
            {
                let identity = platforms::vpl(&files::name_of(entry));
                let student = self.student(identity, vec![Upload::of(&latest)], entry, origin);
                self.students.push(student);
                for (_, earlier) in attempts {
                    self.leave_out(&earlier, Reason::EarlierAttempt);
                }
            } else {
                let student = self.plain(entry, origin);
                let is_stray = is_ordinary(entry)
                    && entry.is_file()
                    && !may_be_program(entry, &self.course.languages);
                if is_stray {
                    self.strays.push(student);
                } else {
                    self.students.push(student);
                }
            }
        }
        for entries in owners {
            self.add_owner(entries, origin);
        }
    }

    /// Adds a student from all the `entries` that a platform says are one person's.
    fn add_owner(&mut self, mut entries: Vec<(Label, &Path)>, origin: &Path) {
        let rank = |label: &Label| (label.file.is_some(), label.attempt.clone(), label.serial);
        entries.sort_by_key(|(label, _)| std::cmp::Reverse(rank(label)));
        let (latest, first) = &entries[0];
        let mut uploads: Vec<Upload> = Vec::new();
        for (label, path) in &entries {
            let is_taken =
                |name: &String| path.is_file() && uploads.iter().any(|later| later.name == *name);
            let mut name = label.file.clone().unwrap_or_else(|| files::name_of(path));
            if let Some(own) = &label.own_name
                && is_taken(&name)
            {
                name = own.clone();
            }
            if label.file.is_none() && latest.file.is_some() {
                self.leave_out(path, Reason::PlatformText);
            } else if label.attempt != latest.attempt || is_taken(&name) {
                self.leave_out(path, Reason::EarlierAttempt);
            } else {
                uploads.push(Upload {
                    path: path.to_path_buf(),
                    name,
                });
            }
        }
        let student = self.student(latest.identity.clone(), uploads, first, origin);
        self.students.push(student);
    }

    /// The student of an entry that is named after its owner.
    fn plain(&self, path: &Path, origin: &Path) -> Student {
        let name = files::name_of(path);
        let identity = platforms::label(&name).map(|label| label.identity);
        let identity = Identity {
            id: stem(path),
            ..identity.unwrap_or_default()
        };
        self.student(identity, vec![Upload::of(path)], path, origin)
    }

    fn student(
        &self,
        identity: Identity,
        uploads: Vec<Upload>,
        entry: &Path,
        origin: &Path,
    ) -> Student {
        let is_theirs = |refusal: &&Refusal| {
            uploads
                .iter()
                .any(|upload| refusal.path.starts_with(&upload.path))
        };
        let unpacking = self.refusals.iter().find(is_theirs);
        let unpacking = unpacking.map(|refusal| refusal.error.clone());
        Student {
            id: identity.id.clone(),
            name: identity.name.clone(),
            program: self.shown(&uploads[0].path),
            origin: origin.to_owned(),
            refusal: unpacking.or_else(|| uploads.iter().find_map(refuse_unless_ordinary)),
            entry: files::name_of(entry),
            // Canvas has numbers too, but no names.
            participant: if identity.name.is_empty() {
                String::new()
            } else {
                identity.number.clone()
            },
            download_id: identity.id.clone(),
            label: identity.id.clone(),
            may_be_section: false,
            section: String::new(),
            roster_logins: Vec::new(),
            identity,
            uploads,
        }
    }

    /// `ana.c` and `ana.py` cannot both be `ana`, nor `a/ana.c` and `b/ana.c` both `ana.c`.
    /// Namesakes in two sections become `A/ana` and `B/ana`.
    pub(super) fn tell_apart(&mut self) {
        let longer_ids: [fn(&Student) -> String; 3] = [
            |student| format!("{}{}", student.section, student.id),
            |student| format!("{}{}", student.section, student.entry),
            |student| student.program.display().to_string(),
        ];
        for longer_id in longer_ids {
            let mut uses: HashMap<String, usize> = HashMap::new();
            for student in &self.students {
                *uses.entry(student.id.clone()).or_default() += 1;
            }
            for student in &mut self.students {
                if uses[&student.id] > 1 {
                    student.id = longer_id(student);
                }
            }
        }
        label_everyone(&mut self.students);
    }
}

/// A link may lead to a classmate's work or to the solution, and a pipe would never end.
fn refuse_unless_ordinary(upload: &Upload) -> Option<Error> {
    let kind = match &upload.path {
        path if is_ordinary(path) => return None,
        path if path.is_symlink() => "a link, and links are not followed",
        _ => "neither a file nor a folder",
    };
    let message = format!("{} is {kind}", quote(files::name_of(&upload.path)));
    Some(Error::usage(
        Diagnostic::error(message).note("copy the work there instead"),
    ))
}

/// The error for a class that has nothing but `folders` which may be either.
fn sections_or_students(folders: &[PathBuf]) -> Error {
    let names = Vec::from_iter(folders.iter().map(|folder| quote(files::name_of(folder))));
    let message = format!(
        "these folders may be sections or students: {}",
        first_few(&names)
    );
    let fault = Diagnostic::error(message)
        .note("if they are sections, name each as an argument")
        .note("if each is one student's, give a `--roster` that has their ids and names");
    Error::usage(fault)
}

fn no_program(folder: &Path) -> Error {
    let message = format!("there is no program in {}", folder.display());
    Error::usage(Diagnostic::error(message))
}
