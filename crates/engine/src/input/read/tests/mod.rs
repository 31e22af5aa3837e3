//! The reader against pest_vm and against itself, on every spec of the repository and on random
//! grammars. Every way of reading an input must agree.

mod oracle;
mod random;
mod recursion;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::sample::Index;
use random::{INPUT_WORDS, SPEC_WORDS, edited, edited_text, edits};
use support::config::Document;
use support::diagnostic::{Diagnostic, Source};
use support::files;
use support::testing::seeded_cases;

use super::{Detail, Fit, Task, fit_in_prefix, matched_length, read};
use crate::input::parse;
use crate::input::tree::Tree;
use crate::spec::format::Format;
use crate::spec::{BuiltIn, Package};
use crate::testgen::generate::{Generator, Programs, Rng, Size};

fn pick(fixture: Index, input: Index) -> (&'static Fixture, &'static [u8]) {
    let fixture = fixture.get(&FIXTURES);
    let input: &Vec<u8> = input.get(&fixture.inputs);
    (fixture, input)
}

proptest! {
    #![proptest_config(seeded_cases(6000))]

    #[test]
    fn what_is_accepted_has_the_tree_of_fenced_pest(
        fixture: Index,
        input: Index,
        edits in edits(INPUT_WORDS),
    ) {
        let (fixture, input) = pick(fixture, input);
        oracle::check_fenced(fixture.format(), &edited(input, &edits))?;
    }

    #[test]
    fn with_no_keys_it_accepts_what_pest_does(
        fixture: Index,
        input: Index,
        edits in edits(INPUT_WORDS),
    ) {
        let (fixture, input) = pick(fixture, input);
        if let Some(bare) = &fixture.bare {
            oracle::check_plain(bare, &edited(input, &edits))?;
        }
    }

    #[test]
    fn every_way_of_reading_agrees(
        fixture: Index,
        input: Index,
        edits in edits(INPUT_WORDS),
        chunk in 1..40usize,
    ) {
        let (fixture, input) = pick(fixture, input);
        let input = edited(input, &edits);
        check_consistency(fixture.format(), &input, chunk)?;
        let readings = Readings::of(fixture.format(), &input, chunk);
        prop_assert_eq!(&readings.usual, &readings.without_fast_path);
        // A wrong line end is reported once it is in the buffer, even if reading stops before it.
        prop_assert!(readings.usual == readings.in_small_chunks || input.contains(&b'\r'));
    }

    #[test]
    fn a_damaged_spec_is_refused_or_still_reads_soundly(
        fixture: Index,
        input: Index,
        damage in edits(SPEC_WORDS),
        is_grammar: bool,
        chunk in 1..40usize,
    ) {
        let (fixture, input) = pick(fixture, input);
        let grammar = &fixture.format().grammar.text;
        let manifest = &fixture.format().manifest.text;
        let compiled = if is_grammar {
            compile(&edited_text(grammar, &damage), manifest)
        } else {
            compile(grammar, &edited_text(manifest, &damage))
        };
        match compiled {
            Ok(damaged) => check_consistency(&damaged, input, chunk)?,
            Err(refusal) => prop_assert!(refusal.to_string().contains("-->"), "{refusal}"),
        }
    }

    #[test]
    fn a_random_grammar_means_what_it_does_to_pest(
        (grammar, samples) in random::grammar_and_inputs(),
        edits in edits(INPUT_WORDS),
        chunk in 1..9usize,
    ) {
        let Ok(format) = compile(&grammar, "") else {
            return Ok(());
        };
        for sample in &samples {
            let damaged = edited(sample.as_bytes(), &edits);
            for input in [sample.as_bytes(), &damaged] {
                oracle::check_plain(&format, input)?;
                check_consistency(&format, input, chunk)?;
            }
            check_prefix(&format, sample.as_bytes(), chunk)?;
        }
    }
}

/// What the fast path's matcher is sure of, from the first `length` bytes, holds of them all.
fn check_prefix(format: &Format, input: &[u8], length: usize) -> Result<(), TestCaseError> {
    let prefix = &input[..length.min(input.len())];
    for node in format.nodes.indices() {
        let end = match fit_in_prefix(format, &[node], prefix, 0) {
            Fit::To(end) => Some(end as usize),
            Fit::No => None,
            Fit::SoFar => continue,
        };
        prop_assert_eq!(end, matched_length(format, node, input), "{:?}", node);
    }
    Ok(())
}

#[test]
fn the_oracle_sees_every_fixture_accept_something() {
    assert!(FIXTURES.len() >= 30);
    for fixture in FIXTURES.iter() {
        let compared = fixture
            .inputs
            .iter()
            .filter(|input| oracle::check_fenced(fixture.format(), input).unwrap())
            .count();
        assert!(compared > 0, "{}", fixture.package.name);
    }
}

#[test]
fn any_negative_lower_end_of_a_count_is_zero() {
    let grammar = r#"file = { SOI ~ n ~ (" " ~ x)* ~ "\n" ~ EOI } n = { int } x = { int }"#;
    let format = compile(grammar, "[rules]\nx = { count = \"n..=2\" }\n").unwrap();
    for input in ["-5 7\n", "-100000000000000000000 7\n"] {
        let found = faults(&format, input.as_bytes(), Task::default());
        assert_eq!(found, Some(Vec::new()), "{input}");
    }
}

/// A fault without its snippet, which may have left a small buffer.
fn without_snippet(fault: &Diagnostic) -> String {
    let (line, column) = (fault.line(), fault.column());
    format!("{line}:{column}: {:?} {:?}", fault.message(), fault.notes())
}

/// The faults of an input, or `None` if reading fails, as it does when the spec is to blame.
type Faults = Option<Vec<String>>;

fn faults(format: &Format, mut input: &[u8], task: Task<'_>) -> Faults {
    let outcome = read(format, &mut input, task).ok()?;
    Some(outcome.faults.iter().map(without_snippet).collect())
}

/// Whether the input is valid, if it could be read.
fn verdict(faults: &Faults) -> Option<bool> {
    faults.as_ref().map(Vec::is_empty)
}

/// The faults of one input, found in three ways.
struct Readings {
    usual: Faults,
    without_fast_path: Faults,
    in_small_chunks: Faults,
}

impl Readings {
    fn of(format: &Format, input: &[u8], chunk: usize) -> Self {
        // Coverage turns the fast path off.
        let without_fast_path = Task {
            wants_coverage: true,
            ..Task::default()
        };
        let in_small_chunks = Task {
            chunk: Some(chunk),
            ..Task::default()
        };
        Self {
            usual: faults(format, input, Task::default()),
            without_fast_path: faults(format, input, without_fast_path),
            in_small_chunks: faults(format, input, in_small_chunks),
        }
    }
}

/// The fast path and the size of the buffer change no verdict, and fixing changes no digit but
/// zeros.
fn check_consistency(
    format: &Arc<Format>,
    input: &[u8],
    chunk: usize,
) -> Result<(), TestCaseError> {
    let shown = String::from_utf8_lossy(input);
    let readings = Readings::of(format, input, chunk);
    let usual = verdict(&readings.usual);
    prop_assert_eq!(verdict(&readings.without_fast_path), usual, "{:?}", shown);
    prop_assert_eq!(verdict(&readings.in_small_chunks), usual, "{:?}", shown);
    let is_valid = usual == Some(true);

    // Exactly the valid inputs have a tree.
    let whole = tree(format, input, Detail::EveryRule);
    let packed = tree(format, input, Detail::Packed);
    prop_assert_eq!(whole.is_some(), is_valid);
    prop_assert_eq!(packed.is_some(), is_valid);
    if let Some((whole, packed)) = whole.zip(packed) {
        check_trees(input, &whole, packed)?;
    }

    let mut fixed = Vec::new();
    let fixing = Task {
        fix_into: Some(&mut fixed),
        chunk: Some(chunk),
        ..Task::default()
    };
    let is_fixed = verdict(&faults(format, input, fixing)) == Some(true);
    if is_valid {
        prop_assert_eq!(String::from_utf8_lossy(&fixed), shown);
    } else if is_fixed && !input.contains(&0) {
        prop_assert_eq!(significant(&fixed), significant(input), "{:?}", shown);
    }
    Ok(())
}

/// The letters, and the digits but zero.
fn significant(bytes: &[u8]) -> Vec<u8> {
    let mut kept = bytes.to_vec();
    kept.retain(|&byte| byte.is_ascii_alphanumeric() && byte != b'0');
    kept
}

/// A tree prints back as the input was, and a packed one is the same once unpacked.
fn check_trees(input: &[u8], whole: &Tree, packed: Tree) -> Result<(), TestCaseError> {
    prop_assert_eq!(whole.to_string().into_bytes(), input);
    let parts = |tree: &Tree| -> Vec<_> {
        tree.parts()
            .map(|part| (part.node(), part.label(), part.span(), part.end()))
            .collect()
    };
    prop_assert_eq!(parts(&packed.unpacked()), parts(whole));
    Ok(())
}

const MANIFEST_KEYS: &[&str] = &[
    "title",
    "grammar",
    "solution",
    "validator",
    "generator",
    "only_generator",
    "discard",
    "limits",
    "output",
    "rules",
];

/// The solvers that the specs name. They live in the root package, and no test here calls them.
static SOLVERS: [BuiltIn; 3] = [named("final-grade"), named("optical-mark"), named("resit")];

const fn named(name: &'static str) -> BuiltIn {
    BuiltIn {
        name,
        manifest: "",
        grammar: "",
        statement: "",
        folder: include_dir::Dir::new("", &[]),
        answer: |_, _, _| unreachable!(),
    }
}

/// A spec of the repository, with short inputs that it has or generates.
struct Fixture {
    package: Package,
    /// The format of its grammar with no keys, unless it needs them.
    bare: Option<Arc<Format>>,
    inputs: Vec<Vec<u8>>,
}

impl Fixture {
    /// Gives `None` for a spec with no grammar, which has nothing to read.
    fn load(folder: &Path) -> Option<Self> {
        let package = Package::load(folder, &SOLVERS).unwrap();
        let manifest = &package.manifest;
        if !manifest.has_grammar {
            return None;
        }
        let mut inputs = Vec::new();
        for path in files::files_under(folder).unwrap() {
            if files::has_extension(&path, "in") {
                inputs.push(files::read(&path).unwrap());
            }
        }
        if manifest.validator.is_none() && !manifest.is_generator_only {
            let generator = Generator::new(&manifest.format, Programs::default());
            for seed in 0..3 {
                inputs.push(
                    generator
                        .generate(Rng::new(seed, 0), Size::Small.into())
                        .unwrap()
                        .input,
                );
            }
        }
        inputs.retain(|input| input.len() < 1000);
        let bare = compile(&manifest.format.grammar.text, "").ok();
        Some(Self {
            package,
            bare,
            inputs,
        })
    }

    fn format(&self) -> &Arc<Format> {
        &self.package.manifest.format
    }
}

static FIXTURES: LazyLock<Vec<Fixture>> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut fixtures = Vec::new();
    for folder in ["spec", "tests/fixtures"] {
        for path in files::files_under(&root.join(folder)).unwrap() {
            if path.ends_with("spec.toml") {
                fixtures.extend(Fixture::load(path.parent().unwrap()));
            }
        }
    }
    fixtures
});

fn compile(grammar: &str, manifest: &str) -> Result<Arc<Format>, Diagnostic> {
    let manifest = Source::new("spec.toml", manifest);
    let document = Document::parse(&manifest)?;
    let root = document.root(1, MANIFEST_KEYS)?;
    let rules = root.read("rules", |entry| entry.any_table())?;
    let grammar = Source::new("input.pest", grammar);
    Format::compile(grammar, &manifest, rules, &mut |_| Ok(Vec::new())).map(Arc::new)
}

/// The tree of `input`, if it is valid.
fn tree(format: &Arc<Format>, mut input: &[u8], detail: Detail) -> Option<Tree> {
    parse::tree(format, &mut input, detail).ok()
}
