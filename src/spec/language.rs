//! The languages that programs may be written in, and the commands that build and run them.

use std::path::Path;

use crate::support::config::Entry;
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{quote, suggest};

/// What a command may have in braces.
const PLACEHOLDERS: [&str; 6] = ["sources", "main", "program", "build", "class", "memory_mib"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Language {
    C,
    Cpp,
    Python,
    Java,
    Rust,
}

/// Compiles the file that it is given without running it, and says only what is wrong.
const PYTHON_CHECK: &str = "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

impl Language {
    pub(crate) const ALL: [Self; 5] = [Self::C, Self::Cpp, Self::Python, Self::Java, Self::Rust];

    pub(crate) fn of(path: &Path) -> Option<Self> {
        // Students on Windows write `MAIN.C`, and mean C.
        Some(
            match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
                "c" => Self::C,
                "cpp" | "cc" | "cxx" | "c++" => Self::Cpp,
                "py" | "py3" => Self::Python,
                "java" => Self::Java,
                "rs" => Self::Rust,
                _ => return None,
            },
        )
    }

    /// Its key under `[languages]`, and its name.
    pub(crate) fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::C => ("c", "C"),
            Self::Cpp => ("cpp", "C++"),
            Self::Python => ("python", "Python"),
            Self::Java => ("java", "Java"),
            Self::Rust => ("rust", "Rust"),
        }
    }

    /// A program that does nothing, with its file's name. Its extension is the usual one.
    pub(crate) fn empty_program(self) -> (&'static str, &'static str) {
        match self {
            Self::C => (
                "main.c",
                "#include <stdio.h>\nint main(void) { return 0; }\n",
            ),
            Self::Cpp => ("main.cpp", "#include <cstdio>\nint main() {}\n"),
            Self::Python => ("main.py", "import sys\n"),
            Self::Java => (
                "Main.java",
                "class Main { public static void main(String[] arguments) {} }\n",
            ),
            Self::Rust => ("main.rs", "fn main() {}\n"),
        }
    }

    fn default_commands(self) -> Commands {
        let words = |command: &str| command.split(' ').map(str::to_owned).collect::<Vec<_>>();
        let (compile, run) = match self {
            Self::C => (words("gcc -O2 -o {program} {sources} -lm"), "{program}"),
            Self::Cpp => (
                words("g++ -O2 -std=gnu++20 -o {program} {sources}"),
                "{program}",
            ),
            Self::Python => (
                ["python3", "-c", PYTHON_CHECK, "{main}"]
                    .map(str::to_owned)
                    .to_vec(),
                "python3 {main}",
            ),
            Self::Java => (
                words(
                    "javac -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -proc:none -d {build} {sources}",
                ),
                "java -XX:+UseSerialGC -XX:-UsePerfData -Xms8m -Xmx{memory_mib}m -Xss64m -Dfile.encoding=UTF-8 -cp {build} {class}",
            ),
            Self::Rust => (
                words("rustc -O --edition 2021 --crate-name main -o {program} {main}"),
                "{program}",
            ),
        };
        Commands {
            compile,
            run: words(run),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Commands {
    /// Empty if there is nothing to compile.
    pub compile: Vec<String>,
    pub run: Vec<String>,
}

/// The commands of each language.
#[derive(Clone, Debug)]
pub(crate) struct Languages([Commands; Language::ALL.len()]);

impl Languages {
    /// The defaults, with what the `[languages]` table changes.
    pub(crate) fn parse(table: Option<Entry<'_>>) -> Result<Self, Diagnostic> {
        let table = table
            .map(|entry| entry.table(&Language::ALL.map(|language| language.names().0)))
            .transpose()?;
        let mut all = Language::ALL.map(Language::default_commands);
        for (language, commands) in Language::ALL.into_iter().zip(&mut all) {
            let Some(entry) = table.and_then(|table| table.get(language.names().0)) else {
                continue;
            };
            let table = entry.table(&["compile", "run"])?;
            if let Some(compile) = table.read("compile", command)? {
                commands.compile = compile;
            }
            if let Some(run) = table.get("run") {
                commands.run = Some(command(run)?)
                    .filter(|words| !words.is_empty())
                    .ok_or_else(|| run.must_be("a command"))?;
            }
        }
        Ok(Self(all))
    }

    pub(crate) fn commands(&self, language: Language) -> &Commands {
        &self.0[language as usize]
    }
}

/// A list of words, or one string to split at its spaces. No shell is involved.
fn command(entry: Entry<'_>) -> Result<Vec<String>, Diagnostic> {
    let words: Vec<&str> = match entry.string() {
        Ok(line) => line.split_whitespace().collect(),
        Err(_) => entry
            .elements()
            .into_iter()
            .map(Entry::string)
            .collect::<Result<_, _>>()?,
    };
    let in_braces = words
        .iter()
        .flat_map(|word| word.split('{').skip(1))
        .filter_map(|rest| Some(rest.split_once('}')?.0));
    match in_braces
        .into_iter()
        .find(|name| !PLACEHOLDERS.contains(name))
    {
        Some(name) => Err(entry
            .error(format!("unknown placeholder {}", quote(name)))
            .note(suggest(name, PLACEHOLDERS))),
        None => Ok(words.into_iter().map(str::to_owned).collect()),
    }
}
