//! A spec's checker and interactor as one folder, with the scripts `build` and `run`, which answers
//! in ICPC's way. The scripts leave a judge nothing to guess: given several sources and no script,
//! DOMjudge starts whichever it finds first.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use engine::spec::Convention;
use engine::spec::language::{Language, Languages};
use run::LoadedSpec;
use support::bundle::Bundle;
use support::error::Result;
use support::files;

use super::program::{EntryPoint, PortableFile, PortableProgram};
use super::refusal;

/// problemtools does not see a folder that has only `run`.
pub(super) const NOTHING_TO_BUILD: &str = "#!/bin/sh\nchmod +x run\n";
/// Java reserves its heap and these two spaces at once, and a judge may give a script only 2 GiB of
/// addresses.
const HEAP_MIB: u32 = 256;
const SMALL_JAVA: [&str; 2] = [
    "-XX:CompressedClassSpaceSize=32m",
    "-XX:ReservedCodeCacheSize=32m",
];
const RUN_START: &str = "#!/bin/sh\nhere=$(dirname \"$0\")\n";
/// An uncaught exception, or a Java that cannot start, exits with 1 too, and is no verdict.
const TESTLIB_START: &str = r#"input=$1 answer=$2 feedback=$3
shift 3
output=$feedback/output.txt
stop_unless_accepted() {
    grep -qE '^(Traceback \(most|Exception in thread|Error occurred during init|Error: Could not)' "$feedback/judgemessage.txt" && exit 1
    case $1 in 0) return ;; 1 | 2 | 8) exit 43 ;; *) exit 1 ;; esac
}
"#;

/// What a judge does with the folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum JuryLayout {
    /// It can build a lone source, but DOMjudge flattens subfolders and BAPCtools refuses them.
    Package,
    /// It keeps subfolders, and knows only the scripts.
    Scripts,
}

/// Gives the folder, or `None` if the spec has neither program.
pub(super) fn folder(spec: &LoadedSpec, layout: JuryLayout) -> Result<Option<Bundle>> {
    let manifest = spec.manifest();
    let roles = [
        ("interactor", &manifest.interactor),
        ("checker", &manifest.output.checker),
    ];
    let is_testlib = manifest.output.convention == Convention::Testlib;
    let mut folder = ScriptedFolder {
        languages: &manifest.languages,
        files: Vec::new(),
        build: String::new(),
    };
    let mut run = RUN_START.to_owned();
    if is_testlib {
        run += TESTLIB_START;
        if manifest.interactor.is_none() {
            run += "cat > \"$output\"\n";
        }
    }
    for (role, file) in roles {
        let Some(file) = file else { continue };
        let program = PortableProgram::at(&file.path)?;
        let is_lone_source =
            program.files.len() == 1 && matches!(program.start, EntryPoint::Source { .. });
        let is_flat = program
            .files
            .iter()
            .all(|file| !is_in_subfolder(&file.name));
        let is_ready = match program.start {
            EntryPoint::Scripted => layout == JuryLayout::Scripts || is_flat,
            _ => is_lone_source && is_flat && layout == JuryLayout::Package,
        };
        if is_ready && !is_testlib {
            return as_it_is(&program).map(Some);
        }
        let command = folder.add(role, program)?;
        run += &if is_testlib {
            // An interactor's standard output goes to the program.
            let also_output = if role == "checker" { " >&2" } else { "" };
            format!(
                "{command} \"$input\" \"$output\" \"$answer\" \"$@\" 2> \"$feedback/judgemessage.txt\"{also_output}\nstop_unless_accepted $?\n"
            )
        } else {
            format!("exec {command} \"$@\"\n")
        };
    }
    if folder.files.is_empty() {
        return Ok(None);
    }
    if is_testlib {
        run += "exit 42\n";
    }
    folder.finish(run, layout).map(Some)
}

/// A folder that accepts an input, in ICPC's way, if all these `validators` do so in testlib's.
pub(super) fn testlib_validators(validators: Vec<PortableProgram>) -> Result<Bundle> {
    let mut folder = ScriptedFolder {
        languages: Languages::shipped(),
        files: Vec::new(),
        build: String::new(),
    };
    let mut run = RUN_START.to_owned();
    let mut input = "";
    if validators.len() > 1 {
        run += "cat > input.$$\n";
        input = " < input.$$";
    }
    for (validator, number) in validators.into_iter().zip(1..) {
        let command = folder.add(&format!("validator{number}"), validator)?;
        run += &format!("{command}{input} || exit 43\n");
    }
    folder.finish(run + "exit 42\n", JuryLayout::Scripts)
}

fn is_in_subfolder(name: &Path) -> bool {
    name.components().count() > 1
}

fn as_it_is(program: &PortableProgram) -> Result<Bundle> {
    let mut files = Bundle::default();
    for file in &program.files {
        files.add_copy(&file.name, &file.original)?;
    }
    if matches!(program.start, EntryPoint::Scripted) && !files.has("build") {
        files.add_script("build", NOTHING_TO_BUILD);
    }
    Ok(files)
}

struct ScriptedFolder<'a> {
    languages: &'a Languages,
    files: Vec<PortableFile>,
    /// The commands of `build` so far.
    build: String,
}

impl ScriptedFolder<'_> {
    /// Adds the program's files and what builds it, and gives the command that starts it.
    fn add(&mut self, role: &str, program: PortableProgram) -> Result<String> {
        let is_taken = |file: &PortableFile| {
            let is_other = |own: &PortableFile| {
                own.name == file.name && !files::is_same(&own.original, &file.original)
            };
            ["build", "run"]
                .iter()
                .any(|name| file.name.starts_with(name))
                || self.files.iter().any(is_other)
        };
        let home = Path::new(if program.files.iter().any(is_taken) {
            role
        } else {
            ""
        });
        let place = |name: &Path| format!("$here/{}", escaped(&home.join(name)));
        for file in &program.files {
            let name = home.join(&file.name);
            if self.files.iter().all(|own| own.name != name) {
                self.files.push(PortableFile {
                    name,
                    ..file.clone()
                });
            }
        }
        match &program.start {
            EntryPoint::Source {
                language,
                main,
                compiled,
            } => {
                let values = [
                    ("{main}", place(main)),
                    ("{program}", format!("$here/{role}.bin")),
                    ("{build}", "$here".to_owned()),
                    ("{class}", class_of(&program, *language, main)),
                    ("{memory_mib}", HEAP_MIB.to_string()),
                ];
                let sources: Vec<String> = compiled.iter().map(|name| place(name)).collect();
                let commands = self.languages.commands(*language);
                if *language != Language::Python && !commands.compile.is_empty() {
                    self.build += &(filled(&commands.compile, &values, &sources) + "\n");
                }
                let mut run = commands.run.clone();
                if run[0] == "java" {
                    run.splice(1..1, SMALL_JAVA.map(str::to_owned));
                }
                Ok(filled(&run, &values, &sources))
            }
            EntryPoint::Executable(name) => {
                self.build += &format!("chmod +x \"{}\"\n", place(name));
                Ok(format!("\"{}\"", place(name)))
            }
            EntryPoint::Scripted => {
                self.build += &format!(
                    "(cd {role}; if [ -f build ]; then chmod +x build; ./build; fi; chmod +x run)\n"
                );
                Ok(format!("\"{}\"", place(Path::new("run"))))
            }
            EntryPoint::Unknown => Err(refusal(format!(
                "the {role} has no source or script to start"
            ))),
        }
    }

    /// Adds the scripts. Where subfolders would be lost, their files travel at the top and `build` puts them back.
    fn finish(self, run: String, layout: JuryLayout) -> Result<Bundle> {
        let mut bundle = Bundle::default();
        let mut build = "#!/bin/sh\nset -e\nhere=$(pwd)\nchmod +x run\n".to_owned();
        let tops = self.files.iter().filter_map(|file| file.name.iter().next());
        let mut taken: BTreeSet<PathBuf> = tops.map(PathBuf::from).collect();
        taken.extend(["build", "run"].map(PathBuf::from));
        for file in &self.files {
            let mut name = file.name.clone();
            if layout == JuryLayout::Package && is_in_subfolder(&name) {
                let own = files::name_of(&name);
                name = PathBuf::from(&own);
                for number in 2.. {
                    if taken.insert(name.clone()) {
                        break;
                    }
                    name = format!("{number}_{own}").into();
                }
                let [from, to] = [&name, &file.name].map(|name| escaped(name));
                build +=
                    &format!("mkdir -p \"$(dirname \"./{to}\")\"\ncp \"./{from}\" \"./{to}\"\n");
            }
            bundle.add_copy(name, &file.original)?;
        }
        bundle.add_script("build", build + &self.build);
        bundle.add_script("run", run);
        Ok(bundle)
    }
}

/// The full name of the Java class that is started.
fn class_of(program: &PortableProgram, language: Language, main: &Path) -> String {
    let class = escaped(Path::new(main.file_stem().unwrap_or_default()));
    let text = program.text_of(main);
    let package = text
        .lines()
        .find_map(|line| line.trim().strip_prefix("package ")?.split_once(';'));
    match package {
        Some((package, _)) if language == Language::Java => {
            format!("{}.{class}", escaped_text(package.trim()))
        }
        _ => class,
    }
}

/// A language's command as a line for the shell, with the `values` of its placeholders.
fn filled(command: &[String], values: &[(&str, String)], sources: &[String]) -> String {
    let mut words = Vec::new();
    for word in command {
        if word == "{sources}" {
            words.extend_from_slice(sources);
            continue;
        }
        let fill = |word: String, (key, value): &(&str, String)| word.replace(key, value);
        words.push(values.iter().fold(escaped_text(word), fill));
    }
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || "+-=:./_".contains(character);
    let quoted = |word: &String| match !word.is_empty() && word.chars().all(is_plain) {
        true => word.clone(),
        false => format!("\"{word}\""),
    };
    Vec::from_iter(words.iter().map(quoted)).join(" ")
}

fn escaped(name: &Path) -> String {
    let parts: Vec<_> = name.iter().map(|part| part.to_string_lossy()).collect();
    escaped_text(&parts.join("/"))
}

/// Makes `text` fit to stand between a shell's double quotes.
fn escaped_text(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        escaped.extend("\\\"$`".contains(character).then_some('\\'));
        escaped.push(character);
    }
    escaped
}
