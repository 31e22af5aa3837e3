//! One of a spec's own programs, with all the files that it needs somewhere else.

use std::path::{Path, PathBuf};

use engine::spec::language::Language;
use engine::spec::languages::Languages;
use run::with_neighbours;
use run::{is_scripted, java_file_name, source_text};
use support::cleanup::folder_of;
use support::error::{Attempt, Result};
use support::files;

pub(super) struct PortableProgram {
    pub files: Vec<PortableFile>,
    pub start: EntryPoint,
}

#[derive(Clone)]
pub(super) struct PortableFile {
    /// The file's path in a copy of the program.
    pub name: PathBuf,
    pub original: PathBuf,
}

/// How a program is started. The paths are names of its files.
pub(super) enum EntryPoint {
    Source {
        language: Language,
        main: PathBuf,
        /// The files that the compiler is given.
        compiled: Vec<PathBuf>,
    },
    /// A script, or a program that is compiled already.
    Executable(PathBuf),
    /// The program has its own `build` or `run`.
    Scripted,
    /// A folder has nothing that can be started.
    Unknown,
}

impl PortableProgram {
    pub(super) fn at(path: &Path) -> Result<Self> {
        let mut program = if path.is_dir() {
            Self::of_folder(path)?
        } else {
            Self::of_file(path)?
        };
        // javac insists that a file be named after its public class.
        if let EntryPoint::Source {
            language: Language::Java,
            main,
            ..
        } = &program.start
            && let Some(required) = java_file_name(&program.text_of(main))
        {
            program.rename_main(&required);
        }
        Ok(program)
    }

    fn of_folder(folder: &Path) -> Result<Self> {
        let file = |original: PathBuf| PortableFile {
            name: original
                .strip_prefix(folder)
                .unwrap_or(&original)
                .to_owned(),
            original,
        };
        let files: Vec<PortableFile> = files::files_under(folder)?.into_iter().map(file).collect();
        let start = if is_scripted(folder) {
            EntryPoint::Scripted
        } else {
            start_among(&files)
        };
        Ok(Self { files, start })
    }

    /// The file keeps its place among those that it needs, which may be above it or below.
    fn of_file(path: &Path) -> Result<Self> {
        let main = path
            .canonicalize()
            .trying_to(format_args!("read {}", path.display()))?;
        let language = Language::of(path);
        let mut needed = Vec::from_iter(
            with_neighbours(&[path.to_owned()], Languages::shipped()).unwrap_or_default(),
        );
        needed.retain(|file| *file != main);
        let texts: Vec<String> = needed
            .iter()
            .chain([&main])
            .map(|file| source_text(file))
            .collect();
        // A comment may name another program, which a judge would then compile as part of this one.
        needed.retain(|file| {
            Language::of(file).is_none() || texts.iter().any(|text| imports(text, file))
        });

        // A link beside the program is known by its own name, wherever it leads.
        let beside = files::entries(folder_of(&main))?;
        let place = |file: &PathBuf| {
            let mut links = beside.iter().filter(|entry| entry.is_symlink());
            links
                .find(|link| files::is_same(link, file))
                .unwrap_or(file)
                .clone()
        };
        let places: Vec<PathBuf> = [main.clone()]
            .into_iter()
            .chain(needed.iter().map(place))
            .collect();
        let holds_all = |folder: &&Path| places.iter().all(|place| place.starts_with(folder));
        let root = folder_of(&main)
            .ancestors()
            .find(holds_all)
            .unwrap_or(Path::new(""));
        let file = |place: &PathBuf| PortableFile {
            name: place.strip_prefix(root).unwrap_or(place).to_owned(),
            original: place.clone(),
        };
        let files: Vec<PortableFile> = places.iter().map(file).collect();
        let main = files[0].name.clone();
        let start = match language {
            Some(language) => EntryPoint::Source {
                language,
                compiled: vec![main.clone()],
                main,
            },
            None => EntryPoint::Executable(main),
        };
        Ok(Self { files, start })
    }

    pub(super) fn text_of(&self, name: &Path) -> String {
        let file = self.files.iter().find(|file| file.name == name);
        file.map_or(String::new(), |file| source_text(&file.original))
    }

    /// Gives the source that is started another name in its folder, unless a file has that name.
    pub(super) fn rename_main(&mut self, name: &str) {
        let EntryPoint::Source { main, compiled, .. } = &mut self.start else {
            return;
        };
        let (old, new) = (main.clone(), main.with_file_name(name));
        if self.files.iter().any(|file| file.name == new) {
            return;
        }
        let names = self.files.iter_mut().map(|file| &mut file.name);
        for name in names
            .chain(compiled)
            .chain([main])
            .filter(|name| **name == old)
        {
            name.clone_from(&new);
        }
    }
}

/// Whether a line of `text` includes or imports the source `file`.
fn imports(text: &str, file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let module = match &*stem {
        "__init__" | "mod" => files::name_of(folder_of(file)),
        _ => stem.into_owned(),
    };
    let keywords: &[&str] = match Language::of(file) {
        Some(Language::C | Language::Cpp) => {
            let name = format!("{}\"", files::name_of(file));
            return text
                .lines()
                .any(|line| line.contains("include") && line.contains(&name));
        }
        Some(Language::Rust) => &["mod", "include"],
        _ => &["import", "import_module"],
    };
    text.lines().any(|line| {
        let words =
            || line.split(|character: char| !character.is_alphanumeric() && character != '_');
        words().any(|word| keywords.contains(&word)) && words().any(|word| word == module)
    })
}

/// Finds the source of a folder to start, which is the one that no other needs.
fn start_among(files: &[PortableFile]) -> EntryPoint {
    let sources: Vec<(&PortableFile, Language, String)> = files
        .iter()
        .filter_map(|file| Some((file, Language::of(&file.name)?, source_text(&file.original))))
        .collect();
    let is_imported = |file: &PortableFile| {
        let mut others = sources.iter().filter(|(other, ..)| other.name != file.name);
        others.any(|(.., text)| imports(text, &file.name))
    };
    let rank = |(file, _, text): &&(&PortableFile, Language, String)| {
        let stem = file
            .name
            .file_stem()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let is_named_main = stem == "main" || stem == "__main__";
        let has_main = ["main(", "main (", "__main__"]
            .iter()
            .any(|sign| text.contains(sign));
        (
            !is_named_main,
            is_imported(file),
            !has_main,
            file.name.components().count(),
        )
    };
    let Some((main, language, _)) = sources.iter().min_by_key(rank) else {
        let mut scripts = files
            .iter()
            .filter(|file| source_text(&file.original).starts_with("#!"));
        return scripts.next().map_or(EntryPoint::Unknown, |file| {
            EntryPoint::Executable(file.name.clone())
        });
    };
    let is_c = |language: Language| matches!(language, Language::C | Language::Cpp);
    let is_compiled = |(file, own, _): &&(&PortableFile, Language, String)| match is_c(*language) {
        true => is_c(*own) && !is_imported(file),
        false => own == language,
    };
    EntryPoint::Source {
        language: *language,
        main: main.name.clone(),
        compiled: sources
            .iter()
            .filter(is_compiled)
            .map(|(file, ..)| file.name.clone())
            .collect(),
    }
}
