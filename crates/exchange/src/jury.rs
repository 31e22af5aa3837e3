//! A spec's checker and interactor as one folder, with the scripts `build` and `run`, which answers
//! in ICPC's way. The scripts leave a judge nothing to guess: given several sources and no script,
//! DOMjudge starts whichever it finds first.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use engine::spec::Convention;
use engine::spec::languages::Hook;
use run::{EntryPoint, LoadedSpec};
use support::bundle::Bundle;
use support::error::Result;
use support::files;

use super::program::{PortableFile, PortableProgram, is_contest_source, is_in_contests};
use super::{backslashed, refusal, with_slashes};

/// problemtools does not see a folder that has only `run`.
pub(super) const NOTHING_TO_BUILD: &str = "#!/bin/sh\nchmod +x run\n";
/// Java reserves its heap and these two spaces at once, and a judge may give a script only 2 GiB of
/// addresses.
const HEAP_MIB: u32 = 256;
const SMALL_JAVA: [&str; 2] = [
    "-XX:CompressedClassSpaceSize=32m",
    "-XX:ReservedCodeCacheSize=32m",
];
const BUILD_START: &str = "#!/bin/sh\nset -e\nhere=$(pwd)\nchmod +x run\n";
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

/// Gives the folder, or `None` if the spec has neither program.
pub(super) fn folder(spec: &LoadedSpec) -> Result<Option<Bundle>> {
    let manifest = spec.manifest();
    let roles = [
        ("interactor", &manifest.interactor),
        ("checker", &manifest.output.checker),
    ];
    let is_testlib = manifest.output.convention == Convention::Testlib;
    let mut folder = ScriptedFolder::default();
    let mut run = RUN_START.to_owned();
    if is_testlib {
        run += TESTLIB_START;
        if manifest.interactor.is_none() {
            run += "cat > \"$output\"\n";
        }
    }
    for (role, file) in roles {
        let Some(file) = file else { continue };
        let program = PortableProgram::at(&file.path, &manifest.languages)?;
        let is_flat = !program.files.iter().any(is_in_subfolder);
        let is_lone_source = matches!(&program.files[..], [only] if is_contest_source(&only.name));
        let is_ready = is_flat && (program.is_scripted || is_lone_source);
        if is_ready && !is_testlib {
            let mut files = bundle_of(&program.files)?;
            if program.is_scripted && !files.has("build") {
                files.add_script("build", NOTHING_TO_BUILD);
            }
            return Ok(Some(files));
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
    folder.flatten();
    folder.finish(run).map(Some)
}

/// A folder that accepts an input, in ICPC's way, if all these `validators` exit with `accepts`.
pub(super) fn validators_as_one(validators: Vec<PortableProgram>, accepts: i32) -> Result<Bundle> {
    let mut folder = ScriptedFolder::default();
    let mut run = RUN_START.to_owned();
    let mut input = "";
    if validators.len() > 1 {
        run += "cat > input.$$\n";
        input = " < input.$$";
    }
    for (validator, number) in validators.into_iter().zip(1..) {
        let command = folder.add(&format!("validator{number}"), validator)?;
        run += &format!(
            "said=$({command}{input} 2>&1)\n[ $? = {accepts} ] || {{ printf '%s\\n' \"$said\"; exit 43; }}\n"
        );
    }
    folder.finish(run + "exit 42\n")
}

fn is_in_subfolder(file: &PortableFile) -> bool {
    file.name.components().count() > 1
}

fn bundle_of(files: &[PortableFile]) -> Result<Bundle> {
    let mut bundle = Bundle::default();
    for file in files {
        bundle.add_copy(&file.name, &file.original)?;
    }
    Ok(bundle)
}

/// The folder, while programs are added to it.
#[derive(Default)]
struct ScriptedFolder {
    files: Vec<PortableFile>,
    /// The commands of `build` so far.
    build: String,
}

impl ScriptedFolder {
    /// Adds the program's files and what builds it, and gives the command that starts it.
    fn add(&mut self, role: &str, program: PortableProgram) -> Result<String> {
        let is_taken = |file: &PortableFile| {
            let is_other = |own: &PortableFile| {
                own.name == file.name && !files::is_same(&own.original, &file.original)
            };
            let is_reserved = file.name.starts_with("build") || file.name.starts_with("run");
            is_reserved || self.files.iter().any(is_other)
        };
        let needs_own_folder = program.files.iter().any(is_taken);
        let home = Path::new(if needs_own_folder { role } else { "" });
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
        if program.is_scripted {
            self.build += &format!(
                "(cd {role}; if [ -f build ]; then chmod +x build; ./build; fi; chmod +x run)\n"
            );
            return Ok(format!("\"{}\"", place(Path::new("run"))));
        }
        let Some(EntryPoint {
            language,
            main,
            compiled,
        }) = &program.entry
        else {
            return Err(refusal(format!(
                "the {role} has no source or script to start"
            )));
        };
        let language = match language {
            Some(language) if is_in_contests(language) => language,
            Some(other) if !program.text_of(main).starts_with("#!") => {
                let message = format!(
                    "the {role} is in {}, which other judges cannot build",
                    other.name
                );
                return Err(refusal(message).note(
                    "write it in C, C++, Python, Java or Rust, or start it with a `#!` line",
                ));
            }
            _ => {
                self.build += &format!("chmod +x \"{}\"\n", place(main));
                return Ok(format!("\"{}\"", place(main)));
            }
        };
        let stem = escaped(Path::new(main.file_stem().unwrap_or_default()));
        let class = java_package(&program).unwrap_or_default() + &stem;
        let values = [
            ("{main}", place(main)),
            ("{folder}", place(main.parent().unwrap_or(main))),
            ("{program}", format!("$here/{role}.bin")),
            ("{build}", format!("$here/{role}.classes")),
            ("{class}", class),
            ("{stem}", stem),
            ("{memory_mib}", HEAP_MIB.to_string()),
        ];
        let sources: Vec<String> = compiled.iter().map(|name| place(name)).collect();
        let commands = &language.commands[0];
        if language.hook == Some(Hook::Java) {
            self.build += &format!("mkdir -p {role}.classes\n");
        }
        if language.hook != Some(Hook::Python) && !commands.compile.is_empty() {
            self.build += &(filled(&commands.compile, &values, &sources) + "\n");
        }
        let mut run = commands.run.clone();
        if run[0] == "java" {
            run.splice(1..1, SMALL_JAVA.map(str::to_owned));
        }
        Ok(filled(&run, &values, &sources))
    }

    /// Moves every file to the top, from where `build` puts it back. DOMjudge flattens subfolders,
    /// and BAPCtools refuses them.
    fn flatten(&mut self) {
        let tops = self.files.iter().filter_map(|file| file.name.iter().next());
        let mut taken: BTreeSet<PathBuf> = tops.map(PathBuf::from).collect();
        taken.extend(["build", "run"].map(PathBuf::from));
        let mut moves = String::new();
        for file in self.files.iter_mut().filter(|file| is_in_subfolder(file)) {
            let (own, to) = (files::name_of(&file.name), escaped(&file.name));
            file.name = PathBuf::from(&own);
            for number in 2.. {
                if taken.insert(file.name.clone()) {
                    break;
                }
                file.name = format!("{number}_{own}").into();
            }
            let from = escaped(&file.name);
            moves += &format!("mkdir -p \"$(dirname \"./{to}\")\"\ncp \"./{from}\" \"./{to}\"\n");
        }
        self.build.insert_str(0, &moves);
    }

    fn finish(self, run: String) -> Result<Bundle> {
        let mut bundle = bundle_of(&self.files)?;
        bundle.add_script("build", format!("{BUILD_START}{}", self.build));
        bundle.add_script("run", run);
        Ok(bundle)
    }
}

/// The package of the class that is started, with a dot after it, if the program is in Java and has one.
fn java_package(program: &PortableProgram) -> Option<String> {
    let text = program.text_of(program.main_in(Hook::Java)?);
    let mut lines = text.lines();
    let (package, _) =
        lines.find_map(|line| line.trim().strip_prefix("package ")?.split_once(';'))?;
    Some(escaped_text(package.trim()) + ".")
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
    escaped_text(&with_slashes(name))
}

/// Makes `text` fit to stand between a shell's double quotes.
fn escaped_text(text: &str) -> String {
    backslashed(text, "\\\"$`")
}
