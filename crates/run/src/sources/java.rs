//! Lets a Java program have any class, package and file name.

use std::fs;
use std::path::Path;

use engine::spec::languages::Languages;
use support::files;

use super::FOLDER;
use super::scan::{Token, tokens};
use crate::failure::BuildFailure;

/// The name that javac requires of the file, which is that of its public class, if it has one.
pub fn required_name(source: &str) -> Option<String> {
    let mut depth = 0usize;
    let mut is_public = false;
    for pair in tokens(source, &Languages::shipped().get("java")?.lexicon).windows(2) {
        match pair[0].written {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ if depth > 0 => is_public = false,
            "public" => is_public = true,
            "class" | "interface" | "enum" | "record" if is_public => {
                return Some(format!("{}.java", pair[1].written));
            }
            _ => {}
        }
    }
    None
}

/// Drops the package, so that a class is found by its bare name, and gives a class to methods that
/// have none. Every line keeps its number.
pub(crate) fn as_callable(source: &str) -> String {
    let mut source = without_package(source);
    let lexicon = Languages::shipped().get("java").map(|java| &java.lexicon);
    let all = lexicon.map_or(Vec::new(), |lexicon| tokens(&source, lexicon));
    let mut statements = all.split_inclusive(|token| [";", "{"].contains(&token.written));
    let first = statements.find(|words| words[0].written != "import");
    let opens_type =
        |word: &Token<'_>| ["class", "interface", "enum", "record"].contains(&word.written);
    if let Some(words) = first.filter(|words| !words.iter().any(opens_type)) {
        let start = words[0].written.as_ptr().addr() - source.as_ptr().addr();
        source.insert_str(start, "class Solution { ");
        source.push_str("\n}\n");
    }
    source
}

fn without_package(source: &str) -> String {
    let declaration = source
        .split_inclusive(['\n', ';'])
        .find(|piece| piece.trim_start().starts_with("package "));
    declaration.map_or(source.to_owned(), |declaration| {
        source.replacen(declaration, "", 1)
    })
}

/// Finds the class to start: the only one with a `main`, or of several the one named after the
/// `source`, or `Main`.
pub(crate) fn main_class(build: &Path, source: &Path) -> Result<String, BuildFailure> {
    let classes = classes_with_main(build);
    match &classes[..] {
        [] => return Err(BuildFailure::NoMain),
        [only] => return Ok(only.clone()),
        _ => {}
    }

    let has_own_file = |class: &&String| {
        let name = format!("{}.java", simple_name(class));
        source.ends_with(name)
    };
    let named_after_file: Vec<&String> = classes.iter().filter(has_own_file).collect();
    if let [only] = named_after_file[..] {
        return Ok(only.clone());
    }
    match classes.iter().find(|class| simple_name(class) == "Main") {
        Some(main) => Ok(main.clone()),
        None => Err(BuildFailure::SeveralMains { classes }),
    }
}

/// A class's name without its package.
fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or_default()
}

/// The full names of the compiled classes under `build` that have a `main`.
fn classes_with_main(build: &Path) -> Vec<String> {
    let mut classes = Vec::new();
    for file in files::files_under(build).unwrap_or_default() {
        // An IDE's own classes may have been handed in too.
        let is_ours = !file.starts_with(build.join(FOLDER));
        if is_ours && files::has_extension(&file, "class") && has_main(&file) {
            classes.extend(full_name(&file, build));
        }
    }
    classes
}

fn has_main(class_file: &Path) -> bool {
    // In a class file, a name is a 1, its length in two bytes, and its text.
    const MAIN: &[u8] = b"\x01\x00\x04main";
    fs::read(class_file).is_ok_and(|class| memchr::memmem::find(&class, MAIN).is_some())
}

fn full_name(class_file: &Path, build: &Path) -> Option<String> {
    let path = class_file.strip_prefix(build).ok()?.with_extension("");
    Some(path.to_str()?.replace('/', "."))
}

#[cfg(test)]
mod tests {
    use super::required_name;

    #[test]
    fn only_a_public_top_level_type_names_the_file() {
        let cases = [
            (
                "package a.b; public final class Média {}",
                Some("Média.java"),
            ),
            (
                "// public class No\n/* public class No */ class A { public class Inner {} } public enum Yes {}",
                Some("Yes.java"),
            ),
            (
                r#"class A { String s = "\"} public class No"; char c = '}'; } public record R() {}"#,
                Some("R.java"),
            ),
            (
                "class Main { public static void main(String[] a) {} }",
                None,
            ),
        ];
        for (source, name) in cases {
            assert_eq!(required_name(source).as_deref(), name, "{source}");
        }
    }
}
