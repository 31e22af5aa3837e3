//! Joins a function to the spec's driver, which reads the input, calls it and prints.

use std::path::{Path, PathBuf};

use engine::spec::languages::{Hook, Language, Languages};
use support::cleanup::Scratch;
use support::digest::digest;
use support::error::Result;
use support::files;

use super::scan::tokens;
use super::{Code, FOLDER, SourceFacts, java, prints, source_text};

/// What a Python driver may always import the function from.
pub(crate) const MODULE: &str = "solution";
/// The name that a student's own `main` gets.
pub(crate) const OWN_MAIN: &str = "own_main";
/// The words by which Python and Java find a function whose name is only known as they run.
#[rustfmt::skip]
const LOOKUPS: [&str; 9] = [
    "eval", "exec", "getattr", "vars", "globals", "__dict__", "getmembers", "forName", "invoke",
];

/// Gives the ways to build `code` with this `driver`, to be tried in turn. A Python driver may also
/// know the code as `module`.
pub(crate) fn joined(
    code: &Code,
    driver: &Path,
    module: &str,
    build: &Scratch,
) -> Result<Vec<Code>> {
    let home = home();
    let mut text = files::read_source(driver)?.text;
    if code.language.hook == Some(Hook::Java) {
        text = prints::in_java(&text, &code.language);
    }
    let name = match code.language.hook {
        Some(Hook::Java) => java::required_name(&text),
        _ => None,
    };
    let name = name.unwrap_or_else(|| files::name_of(driver));
    let copy = build.store(home.join(name), text.as_bytes())?;
    let mut code = code.clone();
    let main = build.path().join(&code.main);
    match code.language.hook {
        Some(Hook::Python) => {
            let arguments = serde_json::json!([
                main.to_string_lossy(),
                copy.to_string_lossy(),
                MODULE,
                module
            ]);
            store_loader(build, &home)?;
            let launcher = format!("{}\n\nstart(*{arguments})\n", include_str!("driver.py"));
            code.launcher = Some(build.store(home.join("_start.py"), launcher.as_bytes())?);
            Ok(vec![code])
        }
        Some(Hook::C | Hook::Cpp) => {
            for header in headers_of(driver, &code.language)? {
                let name = files::name_of(&header);
                build.store(
                    home.join(&name),
                    &prints::as_drivers(&files::read(&header)?)[..],
                )?;
                // A student may hand in a copy of it.
                let own = main.with_file_name(name);
                if own.starts_with(build.path()) && own.is_file() {
                    build.store(&own, &prints::as_drivers(&files::read(&own)?)[..])?;
                }
            }
            code.flags
                .extend(["-iquote".into(), build.path().join(&home).into()]);
            code.files.retain(|file| *file != code.main);
            let [one, two] = joined_in_c(&code, &copy, build, false)?;
            let mut own_files = code.files.iter().chain([&code.main]);
            if !own_files.any(|file| may_print(file, &code, build)) {
                return Ok(vec![one, two]);
            }
            // The macros that set prints apart may clash with a name of the student's.
            let [one_apart, two_apart] = joined_in_c(&code, &copy, build, true)?;
            Ok(vec![one_apart, one, two_apart, two])
        }
        Some(Hook::Java) | None => {
            code.files.push(copy.clone());
            code.main = copy;
            Ok(vec![code])
        }
    }
}

/// Gives two ways to build `code` in C or C++, whose `files` lack its `main`, with this `driver`. As one
/// file, the driver needs no prototypes. As two, their other names cannot clash.
fn joined_in_c(code: &Code, driver: &Path, build: &Scratch, is_apart: bool) -> Result<[Code; 2]> {
    let store = |name: &str, text: &[u8]| {
        let name = format!("_{name}{}", if is_apart { "_apart" } else { "" });
        build.store(home().join(code.language.file_name(&name)), text)
    };
    let include = |file: &Path| format!("#include \"{}\"\n", build.path().join(file).display());
    let (mut one, mut opening) = (code.clone(), String::new());
    if is_apart {
        opening = include(&build.store(home().join("_prints.h"), prints::HEADER.as_bytes())?);
        for file in one
            .files
            .iter_mut()
            .filter(|file| may_print(file, code, build))
        {
            let name = format!("{:x}", digest(&*file));
            *file = store(&name, (opening.clone() + &include(file)).as_bytes())?;
        }
    }
    let function = (opening + &without_main(&build.path().join(&code.main))).into_bytes();
    let mut two = one.clone();
    two.files
        .extend([store("own_main", &function)?, driver.to_owned()]);
    let both = [function, prints::as_drivers(include(driver).as_bytes())].concat();
    one.main = store("both_main", &both)?;
    one.files.push(one.main.clone());
    Ok([one, two])
}

fn may_print(file: &Path, code: &Code, build: &Scratch) -> bool {
    // The harness of a copy with probes is none of the program's files.
    let is_own = file.starts_with(FOLDER) || file == code.main;
    is_own && prints::may_print(&source_text(&build.path().join(file)), &code.language)
}

/// The folder of the build in which a driver or a harness lies.
pub(crate) fn home() -> PathBuf {
    Path::new(FOLDER).join("_driver")
}

/// Stores the module that loads a Python file, in this `folder` of the `build`.
pub(crate) fn store_loader(build: &Scratch, folder: &Path) -> Result<()> {
    let text = &include_bytes!("loader.py")[..];
    build.store(folder.join("loader.py"), text).map(drop)
}

/// The lines that include the C or C++ file at `path`, under another name for its own `main`.
pub(crate) fn without_main(path: &Path) -> String {
    let path = path.display();
    format!("#define main {OWN_MAIN}\n#include \"{path}\"\n#undef main\n")
}

/// The headers beside the `driver` that it includes, itself or through one another.
fn headers_of(driver: &Path, language: &Language) -> Result<Vec<PathBuf>> {
    let mut others = files::entries(&driver.with_file_name("."))?;
    others.retain(|file| Languages::shipped().is_header(file));
    let mut headers = Vec::new();
    let mut waiting = vec![driver.to_owned()];
    while let Some(file) = waiting.pop() {
        let facts = SourceFacts::of(&files::read_source(&file)?.text, Some(language));
        for header in others.extract_if(.., |other| facts.needs(other)) {
            waiting.push(header.clone());
            headers.push(header);
        }
    }
    Ok(headers)
}

/// Whether the `driver` is meant to call the `source`, which may instead be a whole program.
pub(crate) fn calls(driver: &str, source: &str, language: &Language) -> bool {
    let [driver, facts] = [driver, source].map(|text| SourceFacts::of(text, Some(language)));
    let could_be_program = match language.hook {
        Some(Hook::Python) => facts.reads_input,
        _ => facts.has_main,
    };
    if !could_be_program {
        return true;
    }
    // A driver that looks a name up may take it from the input.
    let looks_up = LOOKUPS.iter().any(|word| driver.mentions(word));
    let may_call =
        |name: &str| !name.eq_ignore_ascii_case("main") && (looks_up || driver.mentions(name));
    let mut depth = 0;
    for pair in tokens(source, &language.lexicon).windows(2) {
        match [pair[0].written, pair[1].written] {
            ["{", _] => depth += 1,
            ["}", _] => depth -= 1,
            ["def" | "class" | "struct", name] if may_call(name) => return true,
            [name, "("] if language.is_like_c() && depth == 0 && may_call(name) => return true,
            _ => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_program_is_run_without_the_driver() {
        let by_input = "import solution\nprint(eval(input(), vars(solution)))";
        let by_name = "from solution import twice\nprint(twice(int(input())))";
        let by_macro = "#include \"calls.h\"\nint main() { CALL_ALL(); }";
        let cases = [
            ("python", by_input, "def twice(n): return 2 * n", true),
            ("python", by_input, "twice = lambda n: 2 * n", true),
            (
                "python",
                by_input,
                "def twice(input): return 2 * input",
                true,
            ),
            (
                "python",
                by_name,
                "def twice(n): return 2 * n\nprint(twice(int(input())))",
                true,
            ),
            ("python", by_input, "print(2 * int(input()[6:-1]))", false),
            (
                "python",
                by_name,
                "def read(): return int(input())\nprint(2 * read())",
                false,
            ),
            ("c", by_macro, "int twice(int n) { return 2 * n; }", true),
            (
                "c",
                by_macro,
                "int f() { return 1; }\nint main() { return f(); }",
                false,
            ),
        ];
        for (key, driver, source, is_called) in cases {
            let language = Languages::shipped().get(key).unwrap();
            assert_eq!(calls(driver, source, language), is_called, "{source}");
        }
    }
}
