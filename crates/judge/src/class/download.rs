//! Who handed in what, in a class's folder or archive. Every entry is a student's, or is listed as
//! left out.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use engine::spec::languages::Languages;
use run::{Upload, may_be_program};
use support::archive::{self, Refusal, Room};
use support::cleanup::Scratch;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::text::{first_few, quote, suggest};
use support::{files, output};

use super::folders::{
    attempts, holds_download, holds_several_programs, is_class_archive, is_labelled, is_ordinary,
    labels, sections,
};
use super::platforms::{self, Identity, Label};

/// How many folders and archives that only wrap a download are looked through.
const MAX_WRAPPERS: usize = 4;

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
}

impl Student {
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
    /// The languages by which a program is told from any other file.
    languages: Languages,
    /// Loose files that are no programs, in case the roster says that they are somebody's.
    pub(super) strays: Vec<Student>,
    /// Each archive that was unpacked, and where.
    unpacked: Vec<(PathBuf, Scratch)>,
    refusals: Vec<Refusal>,
    /// Folders that were each taken for a student, though they seem to hold one section each.
    sections: Vec<PathBuf>,
}

impl Download {
    /// A folder is a class, and so is an archive that stands alone. Any other file is one student's.
    pub fn read(paths: &[PathBuf], languages: &Languages) -> Result<Self> {
        let mut download = Self {
            paths: paths.to_vec(),
            languages: languages.clone(),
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
                let entries = download.entries(path, MAX_WRAPPERS)?;
                let sections = sections(&entries, languages).into_iter();
                let sections = Vec::from_iter(sections.map(|folder| download.shown(folder)));
                download.sections.extend(sections);
                download.sort(&entries, path);
            } else {
                files::open(path)?;
                let student = download.plain(path, path);
                download.students.push(Student {
                    refusal: None,
                    ..student
                });
            }
            if download.students.len() + download.strays.len() == known {
                return Err(no_program(path));
            }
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
        Ok(download)
    }

    /// Leaves out the loose files that nobody has claimed, and keeps `only` one student if asked.
    pub fn settle(&mut self, only: Option<&str>) -> Result<()> {
        self.refuse_sections()?;
        if let Some(id) = only {
            let known = Vec::from_iter(self.students.iter().map(|student| student.id.clone()));
            self.students
                .retain(|student| student.id == id || student.identity.id == id);
            self.left_out.clear();
            if self.students.is_empty() {
                let message = format!("nobody in the class has the id {}", quote(id));
                let advice = suggest(id, known.iter().map(String::as_str));
                return Err(Error::usage(Diagnostic::error(message).note(advice)));
            }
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

    /// One program would be judged of each section, and the other students would vanish.
    fn refuse_sections(&self) -> Result<()> {
        let is_section = |student: &&Student| {
            student.name.is_empty() && self.sections.contains(&student.program)
        };
        let sections = self.students.iter().filter(is_section);
        let names = Vec::from_iter(sections.map(|section| quote(&section.entry)));
        if names.is_empty() {
            return Ok(());
        }
        let message = format!(
            "these folders seem to be sections, not students: {}",
            first_few(&names)
        );
        let fault = Diagnostic::error(message)
            .note("name each section's folder as an argument")
            .note("if each is one student's, give a `--roster` that has their ids and names");
        Err(Error::usage(fault))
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
                && may_be_program(entry, &self.languages)
                && !is_labelled(entry, &self.languages)
                && !holds_download(entry, wrappers, &self.languages)
        };
        let has_plain = listed.iter().any(is_plain);
        let mut entries = Vec::new();
        for entry in &listed {
            let is_alone =
                listed.len() == 1 && is_ordinary(entry) && !is_labelled(entry, &self.languages);
            // Zipping a folder puts that folder in the archive.
            let is_packed_folder = is_alone && is_packed && entry.is_dir();
            let is_class_zip = is_alone
                && is_class_archive(entry, &self.languages)
                && holds_several_programs(entry, &self.languages);
            let is_download = !has_plain && holds_download(entry, wrappers, &self.languages);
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
            } else if let Some(mut attempts) = attempts(entry, &self.languages)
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
                    && !may_be_program(entry, &self.languages);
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
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let id = if path.is_dir() {
            &name
        } else {
            stem.trim_end_matches(".tar")
        };
        let identity = platforms::label(&name).map(|label| label.identity);
        let identity = Identity {
            id: id.to_owned(),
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
            identity,
            uploads,
        }
    }

    /// `ana.c` and `ana.py` cannot both be `ana`, nor `a/ana.c` and `b/ana.c` both `ana.c`.
    fn tell_apart(&mut self) {
        let longer_ids: [fn(&Student) -> String; 2] = [
            |student| student.entry.clone(),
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

fn no_program(folder: &Path) -> Error {
    let message = format!("there is no program in {}", folder.display());
    Error::usage(Diagnostic::error(message))
}
