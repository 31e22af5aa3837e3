//! The languages that programs may be written in, as a table.
//!
//! `languages.toml` has a row for each, and a spec's `[languages]` changes those rows or adds its
//! own, in the same syntax. A row is data alone. The few things that need code are named by a
//! [`Hook`], and the crate `run` does them.

use std::env;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use support::config::{Document, Entry, Table};
use support::diagnostic::{Diagnostic, Source};
use support::files::{self, has_any_extension};
use support::text::{nearest, quote, suggest};

use super::Limits;
use super::interface::Family;

type Result<T> = std::result::Result<T, Diagnostic>;

#[rustfmt::skip]
const KEYS: [&str; 29] = [
    "extensions", "compile", "run", "time_factor", "name", "headers", "hook", "otherwise", "retry",
    "tools", "environment", "packages", "locate", "readable", "empty", "start_ms", "extra_seconds",
    "extra_mib", "out_of_memory", "end_of_input", "comments", "quotes", "includes", "imports",
    "main", "reads", "clock", "exception", "frame",
];
/// What a command may have in braces.
#[rustfmt::skip]
const PLACEHOLDERS: [&str; 8] = [
    "sources", "main", "program", "build", "class", "memory_mib", "folder", "stem",
];
/// The folders of a spec that give its answers away.
pub const SECRET_FOLDERS: [&str; 2] = ["data", "submissions"];

static SHIPPED: LazyLock<Vec<Arc<Language>>> = LazyLock::new(|| {
    let source = Source::new("languages.toml", include_str!("languages.toml"));
    let read = || -> Result<_> {
        let document = Document::parse(&source)?;
        let mut rows = Vec::new();
        for table in document.root(1, &["languages"])?.entries() {
            for entry in table.any_table()?.entries() {
                let mut language = Language::named(entry.key());
                language.update(entry)?;
                rows.push(Arc::new(language));
            }
        }
        Ok(rows)
    };
    read().expect("the tests read this table")
});

/// A language's need for code of its own, which no row could describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hook {
    /// `void main` exits with 0, and a program can have probes and sanitizers.
    C,
    /// C++ has all that C has, and its usual headers are compiled once for a class.
    Cpp,
    /// Runs are forked from one interpreter, and a program can have probes.
    Python,
    /// A file is named after its public class, and the class with `main` is found.
    Java,
}

impl Hook {
    /// Each hook, with the key of the shipped language that has it.
    pub const BY_KEY: [(&str, Self); 4] = [
        ("c", Self::C),
        ("cpp", Self::Cpp),
        ("python", Self::Python),
        ("java", Self::Java),
    ];
}

impl From<Hook> for Family {
    fn from(hook: Hook) -> Self {
        match hook {
            Hook::Python => Self::Python,
            Hook::C => Self::C,
            Hook::Cpp => Self::Cpp,
            Hook::Java => Self::Java,
        }
    }
}

/// One row of the table.
#[derive(Clone, Debug, Default)]
pub struct Language {
    /// Its key under `[languages]`.
    pub key: String,
    pub name: String,
    /// The extensions of its sources, in lower case and with no dot. The first is the usual one.
    pub extensions: Vec<String>,
    /// The extensions of files that its sources include, and that are no programs themselves.
    pub headers: Vec<String>,
    pub hook: Option<Hook>,
    /// The ways to build and run it, of which the first whose tools are installed is taken. A
    /// language that is only recognised has none.
    pub commands: Vec<Commands>,
    /// Whether the spec has set a command.
    pub has_own_commands: bool,
    /// The compiler's flags for ever older standards, to try when it refuses a program.
    pub retry: Vec<String>,
    /// The tools that its commands start, besides their first words.
    pub tools: Vec<String>,
    /// The variables that its commands get. A value may have placeholders.
    pub environment: Vec<(String, String)>,
    /// The Debian packages that have its tools.
    pub packages: Vec<String>,
    /// For a tool's name, the arguments that make a shim print where the real tool is.
    pub locate: Vec<(String, Vec<String>)>,
    /// What its tools read beyond their usual folders. A path may begin with a tool's name in
    /// braces, which stands for the folder that the tool is installed in.
    pub readable: Vec<PathBuf>,
    /// The files that the spec's commands name, each with the word that names it.
    pub named_files: Vec<(String, PathBuf)>,
    /// A program that does nothing, if one is known.
    pub empty: Option<String>,
    /// How long a program takes to start, roughly. The search for tests plans by this.
    pub start: Duration,
    /// What the spec's `seconds` is multiplied by.
    pub time_factor: f64,
    /// The time that its runtime takes for itself, on top of a program's limit.
    pub extra_time: Duration,
    /// The bytes that its runtime takes for itself, on top of a program's limit.
    pub extra_memory: u64,
    /// What its runtime says when it is refused memory.
    pub out_of_memory: Vec<String>,
    /// What its runtime says when a program reads past the end of its input.
    pub end_of_input: Vec<String>,
    /// The regular expression for its runtime's report of an exception that nothing caught. It has
    /// the group `name`, the group `message`, or both.
    pub exception: Option<String>,
    /// The regular expression for one frame of a stack trace, with its line ends.
    pub frame: Option<String>,
    pub lexicon: Lexicon,
}

/// How a language is built and run. A word may have placeholders.
#[derive(Clone, Debug, Default)]
pub struct Commands {
    /// The compiler's command, which is empty if there is nothing to compile.
    pub compile: Vec<String>,
    pub run: Vec<String>,
    /// The patterns of code that is too new for this compiler.
    pub lacks: Vec<String>,
    /// The patterns that this compiler needs in a program, and that a newer one does without.
    pub needs: Vec<String>,
}

/// How things look in a language's sources. A pattern is a piece of code whose spaces do not
/// count, and in which `...` stands for a few tokens.
#[derive(Clone, Debug, Default)]
pub struct Lexicon {
    /// The mark that opens each kind of comment, with the one that closes it.
    pub comments: Vec<(String, String)>,
    /// The marks around a string, the longest first.
    pub quotes: Vec<String>,
    /// The words that are followed by the whole name of a file to include.
    pub includes: Vec<String>,
    /// The words that are followed by the names of modules.
    pub imports: Vec<String>,
    /// The patterns of the place where a program starts.
    pub main: Vec<String>,
    /// The words that read input, in any case.
    pub reads: Vec<String>,
    /// The patterns that ask for the day or the time.
    pub clock: Vec<String>,
}

impl Lexicon {
    /// An unknown language is taken to have only strings.
    pub fn unknown() -> Self {
        Self {
            quotes: ["\"", "'", "`"].map(str::to_owned).to_vec(),
            ..Self::default()
        }
    }
}

impl Language {
    /// The limits of a student's program in this language, where the spec's are `limits`.
    pub fn limits(&self, limits: Limits) -> Limits {
        self.with_runtime(Limits {
            cpu: limits.cpu.mul_f64(self.time_factor),
            ..limits
        })
    }

    /// Adds what its runtime takes for itself to `limits`.
    pub fn with_runtime(&self, limits: Limits) -> Limits {
        Limits {
            cpu: limits.cpu + self.extra_time,
            memory: limits.memory.saturating_add(self.extra_memory),
            ..limits
        }
    }

    /// Whether it is C or C++, whose files can be built together.
    pub fn is_like_c(&self) -> bool {
        matches!(self.hook, Some(Hook::C | Hook::Cpp))
    }

    /// The file that a `word` of the spec's commands names, if it names one.
    pub fn named_file(&self, word: &str) -> Option<&Path> {
        let (_, file) = self.named_files.iter().find(|(own, _)| own == word)?;
        Some(file)
    }

    /// The name of a source in this language with this `stem`.
    pub fn file_name(&self, stem: &str) -> String {
        format!("{stem}.{}", self.extensions[0])
    }

    fn named(key: &str) -> Self {
        Self {
            key: key.to_owned(),
            name: key.to_owned(),
            start: Duration::from_millis(5),
            time_factor: 1.0,
            lexicon: Lexicon::unknown(),
            ..Self::default()
        }
    }

    /// Replaces what `entry`, such as `[languages.c]`, sets.
    fn update(&mut self, entry: Entry<'_>) -> Result<()> {
        let table = entry.table(&KEYS)?;
        self.update_commands(table)?;
        let lexicon = &mut self.lexicon;
        for entry in table.entries() {
            match entry.key() {
                "name" => self.name = entry.string()?.to_owned(),
                "extensions" => self.extensions = extensions(entry)?,
                "headers" => self.headers = extensions(entry)?,
                "hook" => self.hook = Some(entry.one_of(&Hook::BY_KEY)?),
                "retry" => self.retry = strings(entry)?,
                "tools" => self.tools = strings(entry)?,
                "environment" => self.environment.extend(pairs(entry, variable)?),
                "packages" => self.packages = strings(entry)?,
                "locate" => self.locate = pairs(entry, command)?,
                "readable" => self
                    .readable
                    .extend(strings(entry)?.iter().map(PathBuf::from)),
                "empty" => self.empty = Some(entry.string()?.to_owned()),
                "start_ms" => self.start = Duration::from_secs_f64(at_most(entry, 1e5)? / 1e3),
                "time_factor" => {
                    entry.positive()?;
                    self.time_factor = at_most(entry, 100.0)?;
                }
                "extra_seconds" => self.extra_time = Duration::from_secs_f64(at_most(entry, 60.0)?),
                "extra_mib" => self.extra_memory = (at_most(entry, 65536.0)? as u64) << 20,
                "out_of_memory" => self.out_of_memory = strings(entry)?,
                "end_of_input" => self.end_of_input = strings(entry)?,
                "exception" => self.exception = Some(entry.string()?.to_owned()),
                "frame" => self.frame = Some(entry.string()?.to_owned()),
                "comments" => {
                    lexicon.comments = strings(entry)?.iter().map(|marks| comment(marks)).collect()
                }
                "quotes" => lexicon.quotes = strings(entry)?,
                "includes" => lexicon.includes = strings(entry)?,
                "imports" => lexicon.imports = strings(entry)?,
                "main" => lexicon.main = strings(entry)?,
                "reads" => lexicon.reads = strings(entry)?,
                "clock" => lexicon.clock = strings(entry)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn update_commands(&mut self, table: Table<'_>) -> Result<()> {
        let has = |key| table.get(key).is_some();
        if has("compile") || has("run") {
            // A row that is written out in full owes nothing to the shipped one's compiler, unless
            // it runs what that makes.
            let run = table.read("run", command)?.unwrap_or_default();
            let is_afresh = has("extensions") && has("run") && !mentions(&run, &PRODUCTS);
            if self.commands.is_empty() || is_afresh {
                self.commands = vec![Commands::default()];
            }
            if is_afresh || has("compile") {
                self.retry.clear();
                self.tools.clear();
            }
            // A new `run` goes with the compiler whose runtime it starts.
            let starts_alike = |own: &Commands| own.run.first() == run.first();
            if self.commands.iter().any(starts_alike) {
                self.commands.retain(starts_alike);
            }
            for commands in &mut self.commands {
                commands.update(table)?;
            }
        }
        for entry in table.get("otherwise").iter().flat_map(|all| all.elements()) {
            let mut commands = Commands::default();
            commands.update(entry.table(&["compile", "run", "lacks", "needs"])?)?;
            self.commands.push(commands);
        }
        Ok(())
    }

    /// Finds the files that a spec in `folder` names in the `table` of this language.
    fn find_files(&mut self, table: Table<'_>, folder: &Path) -> Result<()> {
        for commands in &self.commands {
            let words = commands.compile.iter().chain(&commands.run);
            for word in words.chain(&self.tools) {
                let path = full_path(word, folder);
                let is_named = self.has_own_commands && word.contains(['.', '/']) && path.is_file();
                if is_named && !commands.makes(word, &path) {
                    self.named_files.push((word.clone(), path));
                }
            }
        }
        for entry in table.get("readable").iter().flat_map(|all| all.elements()) {
            let written = entry.string()?;
            if written.starts_with('{') {
                continue;
            }
            let path = full_path(written, folder);
            let Ok(real) = path.canonicalize() else {
                return Err(entry.error(format!("there is no file {}", quote(written))));
            };
            let secrets = SECRET_FOLDERS.map(|name| full_path(name, folder).canonicalize());
            if secrets.iter().flatten().any(|its| real.starts_with(its)) {
                return Err(entry.error("this would let students' programs read the answers"));
            }
            self.readable.retain(|own| own != Path::new(written));
            self.readable.push(path);
        }
        Ok(())
    }
}

fn require_regex(entry: Entry<'_>) -> Result<()> {
    let regex = regex::Regex::new(entry.string()?);
    regex.map(drop).map_err(|cause| {
        let error = entry.must_be("a regular expression");
        error.quoting(cause.to_string().as_bytes())
    })
}

/// The placeholders that name what was handed in.
pub const SOURCES: [&str; 3] = ["sources", "main", "stem"];
/// The placeholders of what a compiler makes.
pub const PRODUCTS: [&str; 3] = ["program", "build", "class"];

/// Whether one of the `words` of a command has one of these `placeholders`.
pub fn mentions(words: &[String], placeholders: &[&str]) -> bool {
    let mut found = words.iter().flat_map(|word| placeholders_in(word));
    found.any(|name| placeholders.contains(&name))
}

impl Commands {
    /// Whether `run` seems to start a file that the compiler has made, as `./a.out` does.
    pub fn runs_product(&self) -> bool {
        self.compile
            .first()
            .is_some_and(|tool| *tool != self.run[0])
            && self.run[0]
                .strip_prefix("./")
                .is_some_and(|name| !name.contains('/'))
            && !mentions(&self.run, &["main", "sources"])
    }

    /// Whether `word` names what the compiler makes, although the spec has a `file` of that name.
    /// That file may be the compiled solution, which must never run in a student's place. Only a
    /// script of which the compiler is told nothing is taken for a tool.
    fn makes(&self, word: &str, file: &Path) -> bool {
        let name = word.trim_start_matches("./");
        let is_script = || files::read(file).is_ok_and(|content| content.starts_with(b"#!"));
        self.runs_product()
            && self.run[0].trim_start_matches("./") == name
            && (self.compile.iter().any(|own| own.ends_with(name)) || !is_script())
    }

    fn update(&mut self, table: Table<'_>) -> Result<()> {
        if let Some(compile) = table.read("compile", command)? {
            self.compile = compile;
            self.needs = table.read("needs", strings)?.unwrap_or_default();
            self.lacks = table.read("lacks", strings)?.unwrap_or_default();
            if !self.compile.is_empty() && !mentions(&self.compile, &SOURCES) {
                self.compile.push("{sources}".to_owned());
            }
        }
        if let Some(run) = table.get("run") {
            self.run = command(run)?;
            if self.run.is_empty() {
                return Err(run.must_be("a command"));
            }
        }
        if self.run.is_empty() {
            self.run.push("{program}".to_owned());
        }
        Ok(())
    }
}

/// The shipped table, with what a spec changes.
#[derive(Clone, Debug, Default)]
pub struct Languages {
    /// The spec's own rows, which come before the shipped ones.
    own: Vec<Arc<Language>>,
}

impl Languages {
    pub fn shipped() -> &'static Self {
        static UNCHANGED: Languages = Languages { own: Vec::new() };
        &UNCHANGED
    }

    /// Reads the `[languages]` of a spec, whose paths are from `folder`.
    pub fn parse(table: Option<Entry<'_>>, folder: &Path) -> Result<Self> {
        let mut languages = Self::default();
        let table = table.map(Entry::any_table).transpose()?;
        for entry in table.into_iter().flat_map(Table::entries) {
            let table = entry.any_table()?;
            if let Some(locate) = table.get("locate") {
                let message = "a spec cannot set `locate`, since that runs a tool unconfined";
                return Err(locate
                    .key_error(message)
                    .note("name the real tool by its path"));
            }
            let mut language = row_to_change(entry)?;
            language.update(entry)?;
            for key in ["exception", "frame"] {
                table.read(key, require_regex)?;
            }
            let sets = |key: &str| table.get(key).is_some();
            language.has_own_commands = ["compile", "run", "otherwise"].into_iter().any(sets);
            if language.commands.is_empty() {
                let error = entry.key_error(format!("{} needs `run`", quote(entry.key())));
                return Err(error.note(
                    "write the command that starts a program, as in `run = \"guile {main}\"`",
                ));
            }
            let needs_compiler =
                |own: &Commands| own.compile.is_empty() && mentions(&own.run, &["program"]);
            if language.commands.iter().any(needs_compiler) {
                let message = "`{program}` is what `compile` makes, and nothing is compiled";
                return Err(entry
                    .key_error(message)
                    .note("add `compile`, or run `{main}`"));
            }
            language.find_files(table, folder)?;
            languages.add(language, entry)?;
        }
        Ok(languages)
    }

    fn add(&mut self, language: Language, entry: Entry<'_>) -> Result<()> {
        let claims = |own: &Language| {
            let shipped = SHIPPED.iter().find(|row| row.key == own.key);
            let mut claimed = own.extensions.clone();
            claimed.retain(|its| shipped.is_none_or(|row| !row.extensions.contains(its)));
            claimed
        };
        let claimed = claims(&language);
        for other in &self.own {
            if let Some(both) = claims(other).iter().find(|its| claimed.contains(its)) {
                let message = format!("`.{both}` is already an extension of {}", quote(&other.key));
                return Err(entry.key_error(message));
            }
        }
        // An extension that a spec has written outranks one that a row came with.
        let position = if claimed.is_empty() {
            self.own.len()
        } else {
            0
        };
        self.own.insert(position, Arc::new(language));
        Ok(())
    }

    /// Every row, also those that have no commands.
    pub fn rows(&self) -> impl Iterator<Item = &Arc<Language>> {
        let is_kept = |row: &&Arc<Language>| self.own.iter().all(|own| own.key != row.key);
        self.own.iter().chain(SHIPPED.iter().filter(is_kept))
    }

    /// The languages that have commands.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.rows().filter(|row| !row.commands.is_empty())
    }

    pub fn get(&self, key: &str) -> Option<&Arc<Language>> {
        self.rows().find(|row| row.key == key)
    }

    /// The language of the source at `path`, if it has commands.
    pub fn of(&self, path: &Path) -> Option<&Arc<Language>> {
        self.recognise(path).filter(|row| !row.commands.is_empty())
    }

    /// The language of the source at `path`, whether or not it has commands.
    pub fn recognise(&self, path: &Path) -> Option<&Arc<Language>> {
        self.rows()
            .find(|row| has_any_extension(path, &row.extensions))
    }

    /// The language of the file at `path`, whose content begins with `head`, or `None` if it is no
    /// source. A script whose `#!` line names another interpreter than its language's is none.
    pub fn of_source(&self, path: &Path, head: &[u8]) -> Option<&Arc<Language>> {
        let mut by_name = self.recognise(path);
        // `.C` is C to a student on Windows, and C++ to gcc.
        let has = |word: &[u8]| memchr::memmem::find(head, word).is_some();
        if path.extension().is_some_and(|own| own == "C")
            && (has(b"std::") || has(b"namespace std"))
        {
            by_name = self.get("cpp");
        }
        let Some(interpreter) = interpreter_of(head) else {
            return by_name;
        };
        let family = tool_family(&interpreter);
        let runs = |commands: &Commands| tool_family(&commands.run[0]) == family;
        let is_sure = |row: &&Arc<Language>| {
            row.hook.is_some() || row.has_own_commands || row.commands.iter().any(runs)
        };
        by_name.filter(is_sure).or_else(|| match &*family {
            "python" => self.get("python"),
            _ => None,
        })
    }

    /// The family of the source at `path`, if it has one. A notebook is Python.
    pub fn family_of(&self, path: &Path) -> Option<Family> {
        match self.of(path) {
            Some(language) => Family::of(language),
            None => has_any_extension(path, &["ipynb"]).then_some(Family::Python),
        }
    }

    /// The language that includes files like the one at `path`, if that is a header.
    pub fn of_header(&self, path: &Path) -> Option<&Arc<Language>> {
        self.rows()
            .find(|row| has_any_extension(path, &row.headers))
    }

    pub fn is_header(&self, path: &Path) -> bool {
        self.of_header(path).is_some()
    }
}

/// The interpreter that the `#!` line of a script names: its path, or the name that `env` is given.
pub fn interpreter_of(script: &[u8]) -> Option<String> {
    let line = script
        .strip_prefix(b"#!")?
        .split(|&byte| byte == b'\n')
        .next()?;
    let line = String::from_utf8_lossy(line);
    let mut words = line.split([' ', '\t']).filter(|word| !word.is_empty());
    // Rust's `#![allow(unused)]` names none.
    let path = words.next().filter(|path| !path.starts_with('['))?;
    let is_name = |word: &&str| !word.starts_with('-') && !word.contains('=');
    if path.ends_with("/env") {
        return Some(words.find(is_name).unwrap_or(path).to_owned());
    }
    Some(path.to_owned())
}

/// A tool's name with no folder and no version: `python` for `/usr/bin/python3.12`.
pub fn tool_family(tool: &str) -> String {
    let name = files::name_of(Path::new(tool.trim_end()));
    let version = name.find(|character: char| character.is_ascii_digit());
    let family = &name[..version.unwrap_or(name.len())];
    family.trim_end_matches(['-', '.']).to_owned()
}

/// The row that the spec's `entry` starts from: the shipped one with its key, or else a new one.
fn row_to_change(entry: Entry<'_>) -> Result<Language> {
    let key = entry.key();
    if let Some(row) = SHIPPED.iter().find(|row| row.key.eq_ignore_ascii_case(key)) {
        return Ok(Language::clone(row));
    }
    let Some(extensions) = entry.any_table()?.read("extensions", extensions)? else {
        let mut error = entry.key_error(format!("unknown language {}", quote(key)));
        let by_name = SHIPPED.iter().find(|row| {
            row.name.eq_ignore_ascii_case(key) || row.extensions.iter().any(|its| its == key)
        });
        let keys = SHIPPED.iter().map(|row| row.key.as_str());
        if let Some(meant) = by_name.map(|row| &*row.key).or_else(|| nearest(key, keys)) {
            error = error.note(format!("did you mean {}?", quote(meant)));
        }
        return Err(error.note("to add a language, give its `extensions` and `run`"));
    };
    // Another toolchain for a shipped language still has that language's sources.
    let new = Language::named(key);
    let is_kin = |row: &&Arc<Language>| row.extensions.contains(&extensions[0]);
    Ok(match SHIPPED.iter().find(is_kin) {
        Some(kin) => Language {
            key: new.key,
            name: new.name,
            commands: Vec::new(),
            packages: Vec::new(),
            // Another language may use the same extension, and refuse an empty file.
            empty: kin.empty.clone().filter(|text| !text.is_empty()),
            ..Language::clone(kin)
        },
        None => new,
    })
}

fn strings(entry: Entry<'_>) -> Result<Vec<String>> {
    let string = |element: Entry<'_>| match element.string()? {
        "" => Err(element.error(format!("{} cannot be empty text", quote(entry.key())))),
        text => Ok(text.to_owned()),
    };
    entry.elements().into_iter().map(string).collect()
}

fn pairs<T>(entry: Entry<'_>, read: fn(Entry<'_>) -> Result<T>) -> Result<Vec<(String, T)>> {
    let pair = |entry: Entry<'_>| Ok((entry.key().to_owned(), read(entry)?));
    entry.any_table()?.entries().map(pair).collect()
}

fn at_most(entry: Entry<'_>, most: f64) -> Result<f64> {
    match entry.number()?.to_f64() {
        ..0.0 => Err(entry.must_be("0 or more")),
        number if number > most => Err(entry.must_be(format!("at most {most}"))),
        number => Ok(number),
    }
}

/// Reads extensions, which may be written as in `["por", ".ALG"]` or `"*.por, *.alg"`.
fn extensions(entry: Entry<'_>) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for text in strings(entry)? {
        for word in text.split([' ', ',']).filter(|word| !word.is_empty()) {
            let extension = word.trim_start_matches(['*', '.']);
            if extension.is_empty() || extension.contains(['.', '/', '\\', '*']) {
                let error = entry.error(format!("{} is not an extension", quote(word)));
                return Err(error.note("write what follows the last dot of a file's name"));
            }
            found.push(extension.to_ascii_lowercase());
        }
    }
    if found.is_empty() {
        return Err(entry.must_be("at least one extension"));
    }
    Ok(found)
}

/// Splits `/* */` into its two marks. A lone mark opens a comment that ends with its line.
fn comment(marks: &str) -> (String, String) {
    let (open, close) = marks.trim().split_once(' ').unwrap_or((marks, "\n"));
    (open.to_owned(), close.to_owned())
}

fn variable(entry: Entry<'_>) -> Result<String> {
    if entry.key().is_empty() || entry.key().contains('=') {
        return Err(entry.key_error("this cannot be the name of a variable"));
    }
    check_placeholders(entry.string()?, entry)?;
    Ok(entry.string()?.to_owned())
}

/// Reads a list of words, or one string to split as a shell would. No shell runs it.
fn command(entry: Entry<'_>) -> Result<Vec<String>> {
    let mut words = Vec::new();
    for element in entry.elements() {
        words.push(element.string()?.to_owned());
    }
    if let [line] = &words[..]
        && (entry.string().is_ok() || line.contains(" {"))
    {
        let split = shlex::split(line);
        words = split.ok_or_else(|| entry.error("a quote in this command is never closed"))?;
        let is_for_shell = |word: &&String| ["&&", "||", "|", ";", "<", ">"].contains(&&***word);
        if let Some(word) = words.iter().find(is_for_shell) {
            let error = entry.error(format!(
                "no shell runs this command, so {} cannot work",
                quote(word)
            ));
            return Err(
                error.note("start one yourself, as in `sh -c 'first \"$0\" && second' {main}`")
            );
        }
    }
    for word in &words {
        check_placeholders(word, entry)?;
    }
    Ok(words)
}

fn check_placeholders(word: &str, entry: Entry<'_>) -> Result<()> {
    match placeholders_in(word).find(|name| !PLACEHOLDERS.contains(name)) {
        Some(name) => {
            let error = entry.error(format!("unknown placeholder {}", quote(name)));
            Err(error.note(suggest(name, PLACEHOLDERS)))
        }
        None => Ok(()),
    }
}

/// The names that `word` has in braces. A script's own braces, as in `${name}`, hold none.
fn placeholders_in(word: &str) -> impl Iterator<Item = &str> {
    word.match_indices('{').filter_map(|(at, _)| {
        let (name, _) = word[at + 1..].split_once('}')?;
        let is_name = !name.is_empty()
            && name
                .bytes()
                .all(|its| its.is_ascii_alphabetic() || its == b'_');
        (is_name && !word[..at].ends_with('$')).then_some(name)
    })
}

/// The absolute path of what a spec in `folder` has `written`, which may begin at the home folder.
fn full_path(written: &str, folder: &Path) -> PathBuf {
    let in_home = ["~/", "$HOME/", "${HOME}/"].map(|start| written.strip_prefix(start));
    let path = match (in_home.into_iter().flatten().next(), env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => folder.join(written),
    };
    path::absolute(&path).unwrap_or(path)
}
