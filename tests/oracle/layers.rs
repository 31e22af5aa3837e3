//! The folders of `src/` import only from those above them, as `docs/architecture.md` says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::support::{entries, files_under, repository, stem};

/// From the top. Folders of one layer do not import each other.
const LAYERS: [&[&str]; 10] = [
    &["support"],
    &["spec"],
    &["input"],
    &["exercise", "run", "testgen"],
    &["engine"],
    &["judge"],
    &["grading"],
    &["exchange"],
    &["report"],
    &["cli"],
];

fn layer_of(folder: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&folder))
}

/// The first name of every path in `source` that starts from the crate's root.
///
/// `depth` is how many `super`s lead from the file's module to that root.
fn imports(source: &str, depth: usize) -> BTreeSet<String> {
    let lines = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    let code: String = lines
        .collect::<Vec<_>>()
        .join(" ")
        .replace("pub(in crate::", "pub(in ");
    let code = code.replace(&"super::".repeat(depth), "crate::");
    code.split("crate::")
        .skip(1)
        .flat_map(first_names)
        .collect()
}

/// `a` of `a::b`, or `a` and `c` of `{a::{x, y}, c}`.
fn first_names(path: &str) -> Vec<String> {
    let name = |text: &str| {
        let is_in_name =
            |character: &char| character.is_alphanumeric() || "_*".contains(*character);
        text.trim_start()
            .chars()
            .take_while(is_in_name)
            .collect::<String>()
    };
    if !path.starts_with('{') {
        return vec![name(path)];
    }
    let mut names = Vec::new();
    let mut nesting = 0;
    for (at, character) in path.char_indices() {
        match character {
            '{' => nesting += 1,
            '}' if nesting == 1 => break,
            '}' => nesting -= 1,
            _ => {}
        }
        if nesting == 1 && matches!(character, '{' | ',') {
            names.push(name(&path[at + 1..]));
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// What a file of `folder` imports and must not. The crate's own re-exports count as from below.
fn forbidden(folder: &str, source: &str, depth: usize) -> Vec<String> {
    let is_allowed = |name: &String| {
        name == folder || layer_of(name).is_some_and(|layer| Some(layer) < layer_of(folder))
    };
    imports(source, depth)
        .into_iter()
        .filter(|name| !is_allowed(name))
        .collect()
}

fn depth_of(file: &Path) -> usize {
    let inside_src = file.strip_prefix(repository("src")).unwrap();
    inside_src.components().count() - usize::from(file.ends_with("mod.rs"))
}

/// Unit tests may load a whole spec.
fn is_test(file: &Path) -> bool {
    let inside_src = file.strip_prefix(repository("src")).unwrap();
    inside_src
        .iter()
        .any(|part| part == "tests" || part == "tests.rs")
}

#[test]
fn no_folder_imports_from_below_itself() {
    let mut faults = Vec::new();
    for folder in LAYERS.concat() {
        for file in files_under(&repository("src").join(folder), ".rs") {
            if is_test(&file) {
                continue;
            }
            let source = fs::read_to_string(&file).unwrap();
            for name in forbidden(folder, &source, depth_of(&file)) {
                faults.push(format!("{} imports {name}", file.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// For each module of `folder`, those of its siblings that it names.
fn sibling_imports(folder: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let inside_src = folder.strip_prefix(repository("src")).unwrap();
    let own_path = inside_src.to_str().unwrap().replace(['/', '\\'], "::");
    let mut by_module: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for file in files_under(folder, ".rs") {
        let inner = file.strip_prefix(folder).unwrap();
        if inner == Path::new("mod.rs") || is_test(&file) {
            continue;
        }
        // Paths from the folder are made to look like paths from the root, and no others.
        let source = fs::read_to_string(&file)
            .unwrap()
            .replace("crate::", "root::");
        let source = source.replace(&format!("root::{own_path}::"), "crate::");
        let depth = depth_of(&file) - inside_src.components().count();
        let source = source.replace(&"super::".repeat(depth + 1), "above::");
        let module = stem(Path::new(inner.iter().next().unwrap())).to_owned();
        let mut named = imports(&source, depth);
        named.remove(&module);
        by_module.entry(module).or_default().extend(named);
    }
    by_module
}

/// The modules that lie on a cycle, or import one that does.
fn in_cycles(mut imports: BTreeMap<String, BTreeSet<String>>) -> Vec<String> {
    loop {
        let left: BTreeSet<String> = imports.keys().cloned().collect();
        imports.retain(|_, named| !named.is_disjoint(&left));
        if imports.len() == left.len() {
            return left.into_iter().collect();
        }
    }
}

#[test]
fn no_modules_of_one_folder_import_each_other() {
    let mut cycles = Vec::new();
    let mut folders = entries(&repository("src"));
    while let Some(folder) = folders.pop() {
        if folder.is_dir() {
            let modules = in_cycles(sibling_imports(&folder));
            if !modules.is_empty() {
                cycles.push(format!("{}: {modules:?}", folder.display()));
            }
            folders.extend(entries(&folder));
        }
    }
    assert!(cycles.is_empty(), "{}", cycles.join("\n"));
}

#[test]
fn every_folder_has_a_layer_and_a_row_in_the_manual() {
    let page = fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let mut found = Vec::new();
    for entry in entries(&repository("src")) {
        if !entry.ends_with("lib.rs") && !entry.ends_with("main.rs") {
            found.push(stem(&entry).to_owned());
        }
    }
    let mut expected = LAYERS.concat();
    let rows = page
        .lines()
        .filter_map(|line| Some(line.strip_prefix("| `")?.split_once("/` |")?.0));
    assert_eq!(rows.collect::<Vec<_>>(), expected);
    expected.sort_unstable();
    assert_eq!(found, expected);
}

#[test]
fn an_import_from_below_is_seen_however_it_is_written() {
    let cases = [
        ("use crate::judge::Verdict;", "judge"),
        ("use crate::{spec::{a, b},\n    run::Program};", "run"),
        ("fn f() { super::super::cli::main(); }", "cli"),
        ("use crate::Spec;", "Spec"),
    ];
    for (source, name) in cases {
        assert_eq!(forbidden("testgen", source, 2), [name]);
    }
    let allowed =
        "/// [`crate::Spec`]\nuse crate::{input::Replay, testgen::shrink};\nuse super::x;";
    assert_eq!(forbidden("testgen", allowed, 2), [""; 0]);
}
