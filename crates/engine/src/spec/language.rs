//! The languages that programs may be written in, and the commands that build and run them.

use std::path::Path;

use support::config::Entry;
use support::diagnostic::Diagnostic;
use support::text::{quote, suggest};

/// What a command may have in braces.
const PLACEHOLDERS: [&str; 6] = ["sources", "main", "program", "build", "class", "memory_mib"];

const MAX_TIME_FACTOR: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Language {
    C,
    Cpp,
    Python,
    Java,
    Rust,
}

/// Compiles the file that it is given without running it, and says only what is wrong.
const PYTHON_CHECK: &str = "import sys; sys.tracebacklimit = 0; \
                            compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

impl Language {
    pub const ALL: [Self; 5] = [Self::C, Self::Cpp, Self::Python, Self::Java, Self::Rust];

    pub fn of(path: &Path) -> Option<Self> {
        // Students on Windows write `MAIN.C`, and mean C.
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        Self::ALL
            .into_iter()
            .find(|language| language.extensions().contains(&extension.as_str()))
    }

    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::C => &["c"],
            Self::Cpp => &["cpp", "cc", "cxx", "c++"],
            Self::Python => &["py", "py3"],
            Self::Java => &["java"],
            Self::Rust => &["rs"],
        }
    }

    pub fn key(self) -> &'static str {
        let (key, _) = self.names();
        key
    }

    /// Its key under `[languages]`, and its name.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::C => ("c", "C"),
            Self::Cpp => ("cpp", "C++"),
            Self::Python => ("python", "Python"),
            Self::Java => ("java", "Java"),
            Self::Rust => ("rust", "Rust"),
        }
    }

    /// A program that does nothing, with its file's name. Its extension is the usual one.
    pub fn empty_program(self) -> (&'static str, &'static str) {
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

    pub fn default_commands(self) -> Commands {
        Commands {
            compile: self.default_compile(),
            run: self.default_run(),
            time_factor: 1.0,
        }
    }

    fn default_compile(self) -> Vec<String> {
        match self {
            // Without these two flags, each new gcc would refuse more of what beginners write.
            Self::C => words("gcc -O2 -std=gnu17 -fpermissive -o {program} {sources} -lm"),
            Self::Cpp => words("g++ -O2 -std=gnu++20 -o {program} {sources}"),
            Self::Python => {
                let command = ["python3", "-S", "-c", PYTHON_CHECK, "{main}"];
                command.map(str::to_owned).to_vec()
            }
            Self::Java => words(
                "javac -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -proc:none \
                 -d {build} {sources}",
            ),
            Self::Rust => words("rustc -O --edition 2021 --crate-name main -o {program} {main}"),
        }
    }

    fn default_run(self) -> Vec<String> {
        match self {
            Self::C | Self::Cpp | Self::Rust => words("{program}"),
            Self::Python => words("python3 {main}"),
            Self::Java => words(
                "java -XX:+UseSerialGC -XX:-UsePerfData -Xms8m -Xmx{memory_mib}m -Xss64m \
                 -Dfile.encoding=UTF-8 -cp {build} {class}",
            ),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Commands {
    /// Empty if there is nothing to compile.
    pub compile: Vec<String>,
    pub run: Vec<String>,
    /// Multiplies the spec's `seconds`.
    pub time_factor: f64,
}

impl Commands {
    /// Replaces those that `entry`, such as `[languages.c]`, sets.
    fn update(&mut self, entry: Entry<'_>) -> Result<(), Diagnostic> {
        let table = entry.table(&["compile", "run", "time_factor"])?;
        if let Some(factor) = table.get("time_factor") {
            self.time_factor = factor.positive()?.to_f64();
            if self.time_factor > MAX_TIME_FACTOR {
                return Err(factor.must_be(format!("at most {MAX_TIME_FACTOR}")));
            }
        }
        if let Some(compile) = table.get("compile") {
            self.compile = command(compile)?;
        }
        if let Some(run) = table.get("run") {
            self.run = command(run)?;
            if self.run.is_empty() {
                return Err(run.must_be("a command"));
            }
        }
        Ok(())
    }
}

/// The commands of each language.
#[derive(Clone, Debug)]
pub struct Languages([Commands; Language::ALL.len()]);

impl Languages {
    /// The defaults, with what the `[languages]` table changes.
    pub fn parse(table: Option<Entry<'_>>) -> Result<Self, Diagnostic> {
        let mut all = Language::ALL.map(Language::default_commands);
        let Some(table) = table else {
            return Ok(Self(all));
        };
        let table = table.table(&Language::ALL.map(Language::key))?;
        for language in Language::ALL {
            if let Some(entry) = table.get(language.key()) {
                all[language as usize].update(entry)?;
            }
        }
        Ok(Self(all))
    }

    pub fn commands(&self, language: Language) -> &Commands {
        &self.0[language as usize]
    }
}

/// A list of words, or one string to split at its spaces. No shell is involved.
fn command(entry: Entry<'_>) -> Result<Vec<String>, Diagnostic> {
    let mut command = Vec::new();
    if let Ok(line) = entry.string() {
        command = words(line);
    } else {
        for element in entry.elements() {
            command.push(element.string()?.to_owned());
        }
    }
    for name in command.iter().flat_map(|word| placeholders_in(word)) {
        if !PLACEHOLDERS.contains(&name) {
            let error = entry.error(format!("unknown placeholder {}", quote(name)));
            return Err(error.note(suggest(name, PLACEHOLDERS)));
        }
    }
    Ok(command)
}

fn words(line: &str) -> Vec<String> {
    line.split_whitespace().map(str::to_owned).collect()
}

/// What `word` has in braces.
fn placeholders_in(word: &str) -> impl Iterator<Item = &str> {
    let after_braces = word.split('{').skip(1);
    after_braces.filter_map(|rest| rest.split_once('}').map(|(name, _)| name))
}
