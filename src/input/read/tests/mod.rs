//! The reader against pest_vm and against itself, on every fixture and on random grammars.

mod oracle;
mod random;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::sample::Index;

use super::{Detail, Outcome, Task, read};
use crate::input::parse;
use crate::input::tree::Tree;
use crate::spec::format::Format;
use crate::support::config::Document;
use crate::support::diagnostic::{Diagnostic, Source};
use crate::support::files;
use crate::{Spec, seeded_cases};

struct Fixture {
    spec: Spec,
    /// The same grammar with no keys, unless it needs them.
    bare: Option<Arc<Format>>,
    inputs: Vec<Vec<u8>>,
}

static FIXTURES: LazyLock<Vec<Fixture>> = LazyLock::new(|| {
    let under = |folder: &Path| files::files_under(folder).unwrap();
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manifests = ["spec", "tests/fixtures"]
        .into_iter()
        .flat_map(|folder| under(&root.join(folder)))
        .filter(|path| path.ends_with("spec.toml"));
    let fixture = |manifest: PathBuf| {
        let folder = manifest.parent().unwrap();
        let spec = Spec::load(folder).unwrap();
        let inputs = under(folder)
            .into_iter()
            .filter(|path| files::has_extension(path, "in"))
            .map(|path| files::read(&path).unwrap());
        let generated = (0..3)
            .filter(|_| spec.manifest().validator.is_none())
            .map(|seed| spec.generate(seed, crate::Size::Small).unwrap())
            .collect::<Vec<_>>();
        let inputs = inputs.chain(generated);
        Fixture {
            bare: compile(&spec.format().grammar.text, "").ok(),
            spec,
            inputs: inputs.filter(|input| input.len() < 1000).collect(),
        }
    };
    manifests.map(fixture).collect()
});

fn compile(grammar: &str, rules: &str) -> Result<Arc<Format>, Diagnostic> {
    let manifest = Source::new("spec.toml", rules);
    let document = Document::parse(&manifest)?;
    let rules = document
        .root(
            1,
            &[
                "title",
                "grammar",
                "solution",
                "validator",
                "limits",
                "output",
                "rules",
            ],
        )?
        .read("rules", |entry| entry.any_table())?;
    Format::compile(Source::new("input.pest", grammar), &manifest, rules).map(Arc::new)
}

fn outcome(format: &Format, mut input: &[u8], task: Task<'_>) -> Option<Outcome> {
    read(format, &mut input, task).ok()
}

fn tree(format: &Arc<Format>, mut input: &[u8], detail: Detail) -> Option<Tree> {
    parse::tree(format, &mut input, detail).ok()
}

/// A fault without its snippet, which may have left a small buffer.
type Fault = (u64, u64, String, Vec<String>);

fn faults(outcome: Option<Outcome>) -> Option<Vec<Fault>> {
    let brief = |fault: &Diagnostic| {
        (
            fault.line(),
            fault.column(),
            fault.message().to_owned(),
            fault.notes().to_vec(),
        )
    };
    Some(outcome?.faults.iter().map(brief).collect())
}

type Edit = (Index, Index, u8, &'static str);

fn edits(words: &'static [&'static str]) -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec(
        (
            any::<Index>(),
            any::<Index>(),
            0..6u8,
            prop::sample::select(words),
        ),
        0..4,
    )
}

const INPUT_WORDS: &[&str] = &[
    " ",
    " ",
    "\n",
    "\n",
    "0",
    "1",
    "2",
    "9",
    "-",
    "+",
    ".",
    ",",
    "\t",
    "\r",
    "\r\n",
    "\u{a0}",
    "é",
    "a",
    "#",
    ":",
    "00",
    ".5",
    "0\n",
    "1 ",
    " 1",
    "1000000000000000000",
    "9223372036854775808",
];

fn edited(original: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for (at, other, kind, word) in edits {
        let at = at.index(bytes.len() + 1);
        let next = (at + 1).min(bytes.len());
        let lines: Vec<Vec<u8>> = bytes
            .split_inclusive(|&byte| byte == b'\n')
            .map(<[u8]>::to_vec)
            .collect();
        let line = other.index(lines.len().max(1));
        match kind {
            0 | 1 => drop(bytes.splice(at..at, word.bytes())),
            2 => drop(bytes.splice(at..next, word.bytes())),
            3 => drop(bytes.drain(at..next)),
            4 if !lines.is_empty() => {
                bytes = [&lines[..line], &lines[line + 1..]].concat().concat()
            }
            5 if !lines.is_empty() => bytes = [&lines[..=line], &lines[line..]].concat().concat(),
            _ => {}
        }
    }
    bytes
}

fn pick(fixture: Index, input: Index, edits: &[Edit]) -> (&'static Fixture, Vec<u8>) {
    let fixture = fixture.get(&FIXTURES);
    (
        fixture,
        edited(input.get::<Vec<u8>>(&fixture.inputs), edits),
    )
}

/// The faults as they are usually found, with no fast path, and through a small buffer.
fn readings(format: &Format, input: &[u8], chunk: usize) -> [Option<Vec<Fault>>; 3] {
    let tasks = [
        Task::default(),
        Task {
            // Coverage turns the fast path off.
            wants_coverage: true,
            ..Task::default()
        },
        Task {
            chunk: Some(chunk),
            ..Task::default()
        },
    ];
    tasks.map(|task| faults(outcome(format, input, task)))
}

/// The fast path and the size of the buffer change no verdict, and mending changes no digit but zeros.
fn check_consistency(
    format: &Arc<Format>,
    input: &[u8],
    chunk: usize,
) -> Result<(), TestCaseError> {
    let shown = String::from_utf8_lossy(input);
    let readings = readings(format, input, chunk);
    let verdicts = readings
        .each_ref()
        .map(|faults| faults.as_ref().map(Vec::is_empty));
    prop_assert_eq!(verdicts, [verdicts[0]; 3], "{:?}", shown);
    check_trees(format, input, verdicts[0] == Some(true))?;
    let [usual, ..] = readings;

    let mut fixed = Vec::new();
    let left = faults(outcome(
        format,
        input,
        Task {
            fix_into: Some(&mut fixed),
            chunk: Some(chunk),
            ..Task::default()
        },
    ));
    if usual.is_some_and(|faults| faults.is_empty()) {
        prop_assert_eq!(String::from_utf8_lossy(&fixed), shown);
    } else if left.is_some_and(|faults| faults.is_empty()) && !input.contains(&0) {
        let substance = |bytes: &[u8]| {
            bytes
                .iter()
                .copied()
                .filter(|&byte| byte.is_ascii_alphanumeric() && byte != b'0')
                .collect::<Vec<u8>>()
        };
        prop_assert_eq!(substance(&fixed), substance(input), "{:?}", shown);
    }
    Ok(())
}

/// Exactly the valid inputs have a tree, which prints back as it was and is the same once unpacked.
fn check_trees(format: &Arc<Format>, input: &[u8], is_valid: bool) -> Result<(), TestCaseError> {
    let whole = tree(format, input, Detail::EveryRule);
    let packed = tree(format, input, Detail::Packed);
    prop_assert_eq!([whole.is_some(), packed.is_some()], [is_valid; 2]);
    if let Some((whole, packed)) = whole.zip(packed) {
        prop_assert_eq!(whole.to_string().into_bytes(), input);
        let parts = |tree: &Tree| -> Vec<_> {
            tree.parts()
                .map(|part| (part.node(), part.label(), part.span(), part.end()))
                .collect()
        };
        prop_assert_eq!(parts(&packed.unpacked()), parts(&whole));
    }
    Ok(())
}

const SPEC_WORDS: &[&str] = &[
    "*",
    "+",
    "?",
    "{2}",
    "{0}",
    " ~ ",
    " | ",
    "(",
    ")",
    "!",
    "&",
    "\"",
    "\"\"",
    "\"\\n\"",
    "\" \"",
    "'",
    "\\",
    "ANY",
    "EOI",
    "SOI",
    "int",
    "n",
    "x",
    "_",
    "..",
    "=",
    "-",
    "^",
    "/",
    "/*",
    "0",
    "10^30",
    "é",
    "sum(n)",
    "index(n)",
    "prev(n)",
    ", unique = true",
    ", count = \"n\"",
    ", length = 2",
    ", order = \"increasing\"",
    ", among = \"n\"",
    ", same = \"n\"",
    "[",
    "]",
    "\n",
];

proptest! {
    #![proptest_config(seeded_cases(6000))]

    #[test]
    fn what_is_accepted_has_the_tree_of_fenced_pest(fixture: Index, input: Index, edits in edits(INPUT_WORDS)) {
        let (fixture, input) = pick(fixture, input, &edits);
        oracle::check_fenced(fixture.spec.format(), &input)?;
    }

    #[test]
    fn with_no_keys_it_accepts_what_pest_does(fixture: Index, input: Index, edits in edits(INPUT_WORDS)) {
        if let (Fixture { bare: Some(bare), .. }, input) = pick(fixture, input, &edits) {
            oracle::check_plain(bare, &input)?;
        }
    }

    #[test]
    fn every_way_of_reading_agrees(fixture: Index, input: Index, edits in edits(INPUT_WORDS), chunk in 1..40usize) {
        let (fixture, input) = pick(fixture, input, &edits);
        check_consistency(fixture.spec.format(), &input, chunk)?;
        let [usual, general, in_chunks] = readings(fixture.spec.format(), &input, chunk);
        prop_assert_eq!(&usual, &general);
        // A wrong line end is reported once it is in the buffer, even if reading stops before it.
        prop_assert!(usual == in_chunks || input.contains(&b'\r'));
    }

    #[test]
    fn a_damaged_spec_is_refused_or_still_reads_soundly(fixture: Index, input: Index, damage in edits(SPEC_WORDS), is_grammar: bool, chunk in 1..40usize) {
        let (fixture, input) = pick(fixture, input, &[]);
        let format = fixture.spec.format();
        let text = |source: &Source, is_damaged: bool| String::from_utf8_lossy(&edited(source.text.as_bytes(), if is_damaged { &damage } else { &[] })).into_owned();
        match compile(&text(&format.grammar, is_grammar), &text(&format.manifest, !is_grammar)) {
            Ok(damaged) => check_consistency(&damaged, &input, chunk)?,
            Err(refusal) => prop_assert!(refusal.to_string().contains("-->"), "{refusal}"),
        }
    }

    #[test]
    fn a_random_grammar_means_what_it_does_to_pest((grammar, inputs) in random::grammar_and_inputs(), edits in edits(INPUT_WORDS), chunk in 1..9usize) {
        if let Ok(format) = compile(&grammar, "") {
            for input in inputs.iter().flat_map(|input| [input.clone().into_bytes(), edited(input.as_bytes(), &edits)]) {
                oracle::check_plain(&format, &input)?;
                check_consistency(&format, &input, chunk)?;
            }
        }
    }
}

#[test]
fn the_oracle_sees_every_fixture_accept_something() {
    assert!(FIXTURES.len() >= 30);
    for Fixture { spec, inputs, .. } in FIXTURES.iter() {
        let compared = inputs
            .iter()
            .filter(|input| oracle::check_fenced(spec.format(), input).unwrap())
            .count();
        assert!(compared > 0, "{}", spec.name());
    }
}
