//! The five languages that some modules still name as an enum.

use std::path::Path;

pub use super::languages::Languages;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Language {
    C,
    Cpp,
    Python,
    Java,
    Rust,
}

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
        Languages::shipped().commands(self)
    }
}

pub struct Commands {
    pub compile: Vec<String>,
    pub run: Vec<String>,
    pub time_factor: f64,
}

impl Languages {
    pub fn commands(&self, language: Language) -> Commands {
        let row = self.get(language.key()).expect("it is shipped");
        Commands {
            compile: row.commands[0].compile.clone(),
            run: row.commands[0].run.clone(),
            time_factor: row.time_factor,
        }
    }
}
