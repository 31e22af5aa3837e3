//! One of a spec's own programs, with all the files that it needs somewhere else.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine::spec::languages::{Hook, Language, Languages};
use run::{EntryPoint, SourceFacts, is_scripted, java_file_name, source_text};
use support::cleanup::folder_of;
use support::error::{Attempt, Result};
use support::files;

/// The keys of the languages that other judges are taken to have.
const CONTEST_LANGUAGES: [&str; 5] = ["c", "cpp", "python", "java", "rust"];

/// The languages that other judges are taken to have, with any changes of the spec's.
pub(super) fn contest_languages(all: &Languages) -> impl Iterator<Item = &Arc<Language>> {
    CONTEST_LANGUAGES.iter().filter_map(|key| all.get(key))
}

pub(super) fn is_in_contests(language: &Language) -> bool {
    CONTEST_LANGUAGES.contains(&&*language.key)
}

/// Whether the file at `path` is named as a source in a language that other judges have.
pub(super) fn is_contest_source(path: &Path) -> bool {
    let language = Languages::shipped().of(path);
    language.is_some_and(|language| is_in_contests(language))
}

/// A program as a set of files that can be copied anywhere.
pub(super) struct PortableProgram {
    /// The files, of which a program that was named by one file has that first.
    pub files: Vec<PortableFile>,
    /// Whether it is a folder with its own `build` or `run`.
    pub is_scripted: bool,
    /// What is started, unless it is scripted or has nothing to start.
    pub entry: Option<EntryPoint>,
}

#[derive(Clone)]
pub(super) struct PortableFile {
    /// The file's path in a copy of the program.
    pub name: PathBuf,
    pub original: PathBuf,
}

impl PortableProgram {
    pub(super) fn at(path: &Path, languages: &Languages) -> Result<Self> {
        let mut program = if path.is_dir() {
            let is_scripted = is_scripted(path);
            Self {
                files: placed_under(path, files::files_under(path)?),
                entry: if is_scripted {
                    None
                } else {
                    run::entry_of(path, languages)?
                },
                is_scripted,
            }
        } else {
            Self::of_file(path, languages)?
        };
        // javac insists that a file be named after its public class.
        if let Some(main) = program.main_in(Hook::Java)
            && let Some(required) = java_file_name(&program.text_of(main))
        {
            program.rename_main(&required);
        }
        Ok(program)
    }

    /// Takes the file with those that it needs, which may lie above it or below.
    fn of_file(path: &Path, languages: &Languages) -> Result<Self> {
        let main = real_path(path)?;
        let mut needed =
            run::with_neighbours(std::slice::from_ref(&main), languages).unwrap_or_default();
        // A string may name another program, which a judge would then compile as part of this one.
        let facts = Vec::from_iter(needed.iter().map(|file| SourceFacts::at(file, languages)));
        needed
            .retain(|file| languages.of(file).is_none() || facts.iter().any(|own| own.needs(file)));
        needed.remove(&main);
        // A link beside the program is known by its own name, wherever it leads.
        let links = links_to(&needed, folder_of(&main))?;
        needed.retain(|file| links.iter().all(|link| !files::is_same(link, file)));
        let paths = Vec::from_iter([main.clone()].into_iter().chain(needed).chain(links));

        let root = folder_of_all(folder_of(&main), &paths);
        let files = placed_under(root, paths);
        let name = files[0].name.clone();
        let entry = EntryPoint {
            language: languages.of_source(&main, &files::read(&main)?).cloned(),
            compiled: vec![name.clone()],
            main: name,
        };
        Ok(Self {
            files,
            is_scripted: false,
            entry: Some(entry),
        })
    }

    /// The name of the source that is started, if its language has this `hook`.
    pub(super) fn main_in(&self, hook: Hook) -> Option<&Path> {
        let entry = self.entry.as_ref()?;
        (entry.language.as_ref()?.hook == Some(hook)).then_some(&entry.main)
    }

    pub(super) fn text_of(&self, name: &Path) -> String {
        let file = self.files.iter().find(|file| file.name == name);
        file.map_or(String::new(), |file| source_text(&file.original))
    }

    /// Gives the source that is started another name in its folder, unless a file has that name.
    pub(super) fn rename_main(&mut self, name: &str) {
        let Some(EntryPoint { main, compiled, .. }) = &mut self.entry else {
            return;
        };
        let (old, new) = (main.clone(), main.with_file_name(name));
        if self.files.iter().any(|file| file.name == new) {
            return;
        }
        let names = self.files.iter_mut().map(|file| &mut file.name);
        for name in names.chain(compiled).chain([main]) {
            if *name == old {
                name.clone_from(&new);
            }
        }
    }
}

fn placed_under(root: &Path, paths: Vec<PathBuf>) -> Vec<PortableFile> {
    let file = |original: PathBuf| PortableFile {
        name: original.strip_prefix(root).unwrap_or(&original).to_owned(),
        original,
    };
    paths.into_iter().map(file).collect()
}

pub(super) fn real_path(path: &Path) -> Result<PathBuf> {
    let real = path.canonicalize();
    real.trying_to(format_args!("read {}", path.display()))
}

/// The nearest folder, of `start` and those above it, that holds all these `paths`.
pub(super) fn folder_of_all<'a>(start: &'a Path, paths: &[PathBuf]) -> &'a Path {
    let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
    start.ancestors().find(holds_all).unwrap_or(Path::new(""))
}

/// The paths by which the links in `folder` lead to any of these real `files`.
pub(super) fn links_to(files: &BTreeSet<PathBuf>, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for link in files::entries(folder)? {
        if let (true, Ok(target)) = (link.is_symlink(), link.canonicalize()) {
            let rests = files.iter().flat_map(|file| file.strip_prefix(&target));
            paths.extend(rests.map(|rest| link.iter().chain(rest).collect::<PathBuf>()));
        }
    }
    Ok(paths)
}
