//! The one scanner of source code: a rough reading of any language, by the [`Lexicon`] in its row.
//!
//! It drops comments, and cuts the rest into words, strings and single marks. That is enough to see
//! what a file includes, whether it can be started, and which literals it has. No verdict rests on
//! this, since programs are still built and run to find out.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use engine::spec::languages::{Language, Languages, Lexicon, SECRET_FOLDERS};
use support::cleanup::folder_of;
use support::files;

use super::seeding::without_seeds;
use super::{files_of, is_written_work, may_be_program, source_text};

/// The most bytes of a source that are scanned.
const MAX_BYTES: usize = 16 << 20;
/// The most tokens that `...` in a pattern stands for.
const MAX_GAP: usize = 64;
/// A source that reaches other files has a word with one of these in it, such as `fopen`.
const FILE_WORDS: [&str; 6] = ["open", "file", "path", "stream", "dir", "glob"];
/// A folder that has a source with one of these names is imported as a whole.
const PACKAGE_ROOTS: [&str; 3] = ["__init__", "mod", "index"];

/// What can be seen in a source without building it.
#[derive(Default)]
pub struct SourceFacts {
    pub has_main: bool,
    /// Whether it seems to read input. It does, in a language whose row has no words for that.
    pub reads_input: bool,
    /// The call by which it reads the day or the time, if it seems to, other than for a seed.
    pub clock_call: Option<String>,
    /// Its code with no comments, and with nothing that only seeds random numbers.
    pub unseeded_code: String,
    /// Its numbers as they are written, also those inside strings.
    pub numbers: Vec<String>,
    /// What it has between quotes on one line.
    pub strings: Vec<String>,
    /// Its words, also those inside strings.
    words: HashSet<String>,
    /// Everything in it that could be a path.
    paths: HashSet<String>,
    /// The names of the files that it includes.
    included: HashSet<String>,
    /// The words and the strings of its imports.
    imported: HashSet<String>,
}

impl SourceFacts {
    pub fn of(text: &str, language: Option<&Language>) -> Self {
        let mut facts = Self::default();
        facts.add(text, language);
        facts
    }

    /// Scans all the files of the program at `path`.
    pub fn at(path: &Path, languages: &Languages) -> Self {
        let mut facts = Self::default();
        for file in files_of(path).unwrap_or_default() {
            let text = source_text(&file);
            let language = languages.of_source(&file, text.as_bytes());
            let language = language.or_else(|| languages.of_header(&file));
            facts.add(&text, language.map(AsRef::as_ref));
        }
        facts
    }

    /// Whether it includes the `file`, or imports it or its folder.
    pub fn needs(&self, file: &Path) -> bool {
        let names = [
            file.file_name(),
            file.file_stem(),
            folder_of(file).file_name(),
        ];
        let names = names.map(|name| name.unwrap_or_default().to_string_lossy());
        let is_imported = |module: &String| names.iter().any(|name| name == last_part(module));
        self.includes(file) || self.imported.iter().any(is_imported)
    }

    pub(crate) fn includes(&self, file: &Path) -> bool {
        self.included.contains(&files::name_of(file))
    }

    pub(crate) fn mentions(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    fn add(&mut self, text: &str, language: Option<&Language>) {
        let unknown = Lexicon::unknown();
        let lexicon = language.map_or(&unknown, |language| &language.lexicon);
        let tokens = tokens(text, lexicon);
        self.has_main |= lexicon.main.iter().any(|main| has(&tokens, main));
        self.add_imports(&tokens, lexicon);
        let strings = tokens
            .iter()
            .filter(|token| token.is_string() && !token.text.contains('\n'));
        let strings = strings.map(|string| string.text.to_owned());
        self.strings.extend(strings);

        // A string may hold code, as Python's `f"{input()}"` does.
        let code = without_comments(&tokens);
        let pieces = bare_tokens(&code);
        for word in pieces.iter().map(|piece| piece.text) {
            if begins_number(word) {
                self.numbers.push(word.to_owned());
            }
            if word.starts_with(is_in_word) && !self.mentions(word) {
                self.words.insert(word.to_owned());
            }
        }
        let is_in_path =
            |character: char| character.is_alphanumeric() || "_-./".contains(character);
        let paths = code.split(|character| !is_in_path(character));
        self.paths.extend(paths.map(str::to_owned));

        let is_there = |read: &String| self.words.iter().any(|own| own.eq_ignore_ascii_case(read));
        self.reads_input |= lexicon.reads.is_empty() || lexicon.reads.iter().any(is_there);
        let mut calls = Vec::from_iter(&lexicon.clock);
        if calls.is_empty() || language.is_some_and(|its| its.commands.is_empty()) {
            // A script may start a program in any language.
            let rows = Languages::shipped().rows();
            calls.extend(rows.flat_map(|row| &row.lexicon.clock));
        }
        let unseeded = without_comments(&without_seeds(&tokens));
        let pieces = bare_tokens(&unseeded);
        let call = calls
            .into_iter()
            .find(|call| has_among(&self.words, &pieces, call));
        self.unseeded_code += &format!("{unseeded}\n");
        self.clock_call = self.clock_call.take().or(call.cloned());
    }

    /// Notes what follows the words that include or import, to the end of their lines.
    fn add_imports(&mut self, tokens: &[Token<'_>], lexicon: &Lexicon) {
        let (mut is_including, mut is_importing) = (false, false);
        for token in tokens {
            if token.starts_line {
                (is_including, is_importing) = (false, false);
            }
            if is_including && token.is_string() {
                self.included.insert(last_part(token.text).to_owned());
            }
            if is_importing && (token.is_string() || token.text.starts_with(is_in_word)) {
                self.imported.insert(token.text.to_owned());
            }
            let is_among = |words: &[String]| words.iter().any(|word| word == token.written);
            is_including |= is_among(&lexicon.includes);
            is_importing |= is_among(&lexicon.imports);
        }
    }
}

/// The files of the `programs`, and those nearby that one of them names, as in an `import`, an
/// `#include` or an `open`. It gives `None` if one of them cannot be read.
pub fn with_neighbours(programs: &[PathBuf], languages: &Languages) -> Option<BTreeSet<PathBuf>> {
    let mut found = BTreeSet::new();
    let mut waiting = programs.to_vec();
    while let Some(path) = waiting.pop() {
        for file in files_of(&path).ok()? {
            let file = file.canonicalize().ok()?;
            if found.insert(file.clone()) {
                waiting.extend(named_in(&file, languages));
            }
        }
    }
    Some(found)
}

fn named_in(file: &Path, languages: &Languages) -> BTreeSet<PathBuf> {
    let facts = SourceFacts::at(file, languages);
    let folder = folder_of(file);
    let mut named = BTreeSet::new();
    for path in facts.paths.iter().chain(&facts.strings) {
        named.extend([folder.join(path), folder.join(last_part(path))]);
    }
    // A path may be put together from a folder's name, as in `"tables" / name` or `"tables/%d"`.
    let is_for_files = |word: &String| {
        FILE_WORDS
            .iter()
            .any(|own| word.to_lowercase().contains(own))
    };
    let reaches_files = facts.words.iter().any(is_for_files);
    for string in &facts.strings {
        let name = string.split('/').next().unwrap_or_default();
        let may_be_path = name.starts_with(is_in_word) && (reaches_files || name != string);
        if may_be_path && !SECRET_FOLDERS.contains(&name) && !folder.join(string).is_file() {
            named.extend(data_in(&folder.join(name), &facts, languages));
        }
    }
    let language = languages.of_source(file, source_text(file).as_bytes());
    let language = language.or_else(|| languages.of_header(file));
    for module in &facts.imported {
        let extensions = language
            .iter()
            .flat_map(|its| its.extensions.iter().chain(&its.headers));
        named.extend(extensions.map(|extension| folder.join(format!("{module}.{extension}"))));
        if module.starts_with(is_in_word) {
            named.extend(package_in(&folder.join(module), &facts));
        }
    }
    // The system's own files are no part of a spec, and some are endless.
    named.retain(|path| {
        path.is_file() && (path.starts_with(folder) || languages.of(path).is_some())
    });
    named
}

/// The files that a source with these `facts` may read in a `folder` whose name it has in a string.
///
/// That may be by chance, as when a program prints `class`. So no program is taken unless it is
/// imported or named, and nothing else either if the folder has several people's work in it.
fn data_in(folder: &Path, facts: &SourceFacts, languages: &Languages) -> Vec<PathBuf> {
    let is_used = |file: &PathBuf| facts.needs(file) || facts.paths.contains(&files::name_of(file));
    let is_work = |file: &PathBuf| may_be_program(file, languages) || is_written_work(file);
    let found = files_of(folder).unwrap_or_default().into_iter();
    let (mut used, mut others): (Vec<_>, Vec<_>) = found.partition(is_used);
    if others.extract_if(.., |file| is_work(file)).count() <= 1 {
        used.extend(others);
    }
    used
}

/// The files that a source with these `facts` imports from a `folder` whose name is in an import. A
/// class's folder may be called `java`, and is no package for that.
fn package_in(folder: &Path, facts: &SourceFacts) -> Vec<PathBuf> {
    let mut found = files_of(folder).unwrap_or_default();
    let stem = |file: &Path| {
        file.file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let is_root =
        |file: &PathBuf| folder_of(file) == folder && PACKAGE_ROOTS.contains(&&*stem(file));
    if !found.iter().any(is_root) {
        let declaration = format!("package {}", files::name_of(folder));
        found.retain(|file| {
            facts.imported.contains(&stem(file)) || source_text(file).contains(&declaration)
        });
    }
    found
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A word, a string, or any other single character.
#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    /// The token, with any quotes.
    pub written: &'a str,
    /// The token, without any quotes.
    pub text: &'a str,
    pub starts_line: bool,
    follows_space: bool,
}

impl Token<'_> {
    pub(super) fn is_word(&self) -> bool {
        self.written.starts_with(is_in_word)
    }

    fn is_string(&self) -> bool {
        self.text.len() < self.written.len()
    }
}

pub(crate) fn tokens<'a>(text: &'a str, lexicon: &Lexicon) -> Vec<Token<'a>> {
    let mut rest = &text[..text.floor_char_boundary(MAX_BYTES)];
    let mut tokens = Vec::new();
    let (mut starts_line, mut follows_space) = (true, true);
    while let Some(first) = rest.chars().next() {
        let skipped = match comment_length(rest, lexicon) {
            None if first.is_whitespace() => Some(first.len_utf8()),
            comment => comment,
        };
        if let Some(length) = skipped {
            starts_line |= rest[..length].contains('\n');
            follows_space = true;
            rest = &rest[length..];
            continue;
        }
        let mut quotes = lexicon.quotes.iter();
        let (written, text) = match quotes.find(|quote| rest.starts_with(*quote)) {
            Some(quote) => string_at(rest, quote),
            None => {
                let word = &rest[..word_length(rest).max(first.len_utf8())];
                (word, word)
            }
        };
        tokens.push(Token {
            written,
            text,
            starts_line,
            follows_space,
        });
        (starts_line, follows_space) = (false, false);
        rest = &rest[written.len()..];
    }
    tokens
}

/// Cuts `text` as if it had neither comments nor strings.
fn bare_tokens(text: &str) -> Vec<Token<'_>> {
    tokens(text, &Lexicon::default())
}

fn without_comments(tokens: &[Token<'_>]) -> String {
    let mut code = String::new();
    for token in tokens {
        if token.follows_space {
            code.push(' ');
        }
        code += token.written;
    }
    code
}

/// The length of the comment that `text` starts with, if it starts with one.
fn comment_length(text: &str, lexicon: &Lexicon) -> Option<usize> {
    let mut comments = lexicon.comments.iter();
    let (open, close) = comments.find(|(open, _)| text.starts_with(open))?;
    let inside = text[open.len()..].find(close);
    Some(inside.map_or(text.len(), |inside| open.len() + inside + close.len()))
}

/// The string that `text` starts with, with its quotes and without. One with single marks ends with
/// its line at the latest, so that a stray apostrophe hides little, and is then no string.
fn string_at<'a>(text: &'a str, quote: &str) -> (&'a str, &'a str) {
    let mut characters = text.char_indices().skip(quote.chars().count());
    while let Some((at, character)) = characters.next() {
        if text[at..].starts_with(quote) {
            return (&text[..at + quote.len()], &text[quote.len()..at]);
        }
        match character {
            '\n' if quote.len() == 1 => return (&text[..at], &text[..at]),
            '\\' => _ = characters.next(),
            _ => {}
        }
    }
    (text, text)
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn begins_number(text: &str) -> bool {
    let digits = text.strip_prefix('.').unwrap_or(text);
    digits.starts_with(|first: char| first.is_ascii_digit())
}

/// The length of the word or the number that `text` starts with, which may be 0.
fn word_length(text: &str) -> usize {
    let is_number = begins_number(text);
    let is_inside = |character| is_in_word(character) || (is_number && character == '.');
    text.find(|character| !is_inside(character))
        .unwrap_or(text.len())
}

/// Whether the `tokens` have the `pattern`. This is quick where its words are not among the `words`.
fn has_among(words: &HashSet<String>, tokens: &[Token<'_>], pattern: &str) -> bool {
    let mut wanted = pattern.split(|character| !is_in_word(character));
    wanted.all(|word| word.is_empty() || words.contains(word)) && has(tokens, pattern)
}

/// Whether the `tokens` have the `pattern`, in which `...` stands for all up to what follows it.
pub(crate) fn has(tokens: &[Token<'_>], pattern: &str) -> bool {
    let parts = Vec::from_iter(pattern.split("...").map(bare_tokens));
    let begins = |rest: &[Token<'_>], part: &[Token<'_>]| {
        part.len() <= rest.len()
            && part
                .iter()
                .zip(rest)
                .all(|(one, other)| one.text == other.text)
    };
    let matches_at = |start: usize| {
        let mut rest = &tokens[start..];
        parts.iter().enumerate().all(|(number, part)| {
            if number > 0
                && let Some(next) = part.first()
            {
                let gap = rest
                    .iter()
                    .take(MAX_GAP)
                    .take_while(|own| own.text != next.text);
                rest = &rest[gap.count()..];
            }
            let is_there = begins(rest, part);
            rest = rest.get(part.len()..).unwrap_or_default();
            is_there
        })
    };
    (0..tokens.len()).any(matches_at)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn facts(key: &str, text: &str) -> SourceFacts {
        SourceFacts::of(text, Languages::shipped().get(key).map(AsRef::as_ref))
    }

    #[test]
    fn a_main_is_one_that_is_defined() {
        let cases = [
            ("c", "int main (int n, char **v)\n{ }", true),
            (
                "c",
                "int main(void); // main() {}\nchar *s = \"main() {\";",
                false,
            ),
            ("c", "void f() { if (main()) { } }", false),
            ("cpp", "auto main() -> int { }", true),
            (
                "java",
                "static void main(String[] a) throws Exception { }",
                true,
            ),
            ("python", "if __name__ == '__main__': pass", true),
            ("python", "# __main__\n'''\n__main__ or so'''", false),
            ("rust", "fn f<'a>() {}\nfn main() {}", true),
            ("csharp", "static void Main(string[] args) => Run();", true),
        ];
        for (key, text, has_main) in cases {
            assert_eq!(facts(key, text).has_main, has_main, "{text}");
        }
    }

    #[test]
    fn a_file_is_needed_if_it_is_included_or_imported() {
        let cases = [
            ("c", "#include \"../lib/util.c\"", "lib/util.c", true),
            ("c", "#include \"util.h\"", "util.c", false),
            (
                "cpp",
                "#include <queue>\nputs(\"queue.cpp\");",
                "queue.cpp",
                false,
            ),
            ("cpp", "/* #include \"util.hh\" */", "util.hh", false),
            ("python", "import os, util", "util.py", true),
            (
                "python",
                "from pack.inner import f",
                "pack/__init__.py",
                true,
            ),
            ("python", "import os # util\nutil = 1", "util.py", false),
            ("rust", "mod util;", "util/mod.rs", true),
            (
                "javascript",
                "const u = require('./util');",
                "util.js",
                true,
            ),
            (
                "javascript",
                "import u from \"./a/util.mjs\"",
                "a/util.mjs",
                true,
            ),
            ("pascal", "{ uses old; } uses Math, util;", "old.pas", false),
        ];
        for (key, text, file, is_needed) in cases {
            assert_eq!(facts(key, text).needs(Path::new(file)), is_needed, "{text}");
        }
    }

    #[test]
    fn a_class_beside_a_program_is_none_of_its_neighbours() {
        let others = [
            "class/ana.py",
            "class/bia/work.zip",
            "class/bia/notes.txt",
            "java/Ana.java",
            "grades/p1.csv",
            "tables/1.txt",
            "tables/make.py",
            "lib/helper.py",
            "lib/unused.py",
            "pack/__init__.py",
            "pack/inner.py",
        ];
        let cases: [(&str, &str, &[&str]); 6] = [
            ("a.py", "print('class', 'grades')", &[]),
            ("a.py", "print('class/school', open(0).read())", &[]),
            ("A.java", "import java.util.Scanner;", &[]),
            ("a.py", "open(Path('tables') / name)", &["tables/1.txt"]),
            (
                "a.py",
                "sys.path.append('lib')\nimport helper",
                &["lib/helper.py"],
            ),
            (
                "a.py",
                "import pack",
                &["pack/__init__.py", "pack/inner.py"],
            ),
        ];
        for (name, text, wanted) in cases {
            let folder = support::cleanup::Scratch::new().unwrap();
            for other in others {
                folder.store(other, &b"x"[..]).unwrap();
            }
            let program = folder.store(name, text.as_bytes()).unwrap();
            let found = with_neighbours(&[program], Languages::shipped()).unwrap();
            let home = folder.path().canonicalize().unwrap();
            let found = found.iter().map(|file| file.strip_prefix(&home).unwrap());
            let found = Vec::from_iter(found.filter(|file| *file != Path::new(name)));
            assert_eq!(found, wanted, "{text}");
        }
    }

    #[test]
    fn reading_and_the_clock_are_seen_in_code_and_not_in_comments() {
        assert!(facts("python", "print(f\"{input()}\")").reads_input);
        assert!(facts("pascal", "begin ReadLn(n) end.").reads_input);
        assert!(!facts("c", "int n; /* scanf */").reads_input);
        let call = |key, text| facts(key, text).clock_call;
        assert_eq!(call("c", "now = time (NULL);").unwrap(), "time(NULL)");
        assert_eq!(call("python", "f'{date.today()}'").unwrap(), ".today(");
        assert_eq!(call("", "echo $(date +%Y)").unwrap(), "$(date");
        assert_eq!(call("python", "total_time() # time()"), None);
    }

    #[test]
    fn literals_are_those_outside_comments() {
        let facts = facts(
            "c",
            "x1 = 1e9 + .5f; // 7 \"no\"\nputs(\"say \\\"10\\\"\"); c = 'é';",
        );
        assert_eq!(facts.numbers, ["1e9", ".5f", "10"]);
        assert_eq!(facts.strings, ["say \\\"10\\\"", "é"]);
    }
}
