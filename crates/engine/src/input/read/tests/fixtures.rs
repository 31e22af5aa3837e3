//! Every spec of the repository, with short inputs that it has or generates.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use support::config::Document;
use support::diagnostic::{Diagnostic, Source};
use support::files;

use crate::input::parse;
use crate::input::read::Detail;
use crate::input::tree::Tree;
use crate::spec::format::Format;
use crate::spec::{BuiltIn, Package};
use crate::testgen::generate::{Generator, Programs, Rng, Size};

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

pub(super) struct Fixture {
    pub package: Package,
    /// The same grammar with no keys, unless it needs them.
    pub bare: Option<Arc<Format>>,
    pub inputs: Vec<Vec<u8>>,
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

    pub(super) fn format(&self) -> &Arc<Format> {
        &self.package.manifest.format
    }
}

pub(super) static FIXTURES: LazyLock<Vec<Fixture>> = LazyLock::new(|| {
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

pub(super) fn compile(grammar: &str, manifest: &str) -> Result<Arc<Format>, Diagnostic> {
    let manifest = Source::new("spec.toml", manifest);
    let document = Document::parse(&manifest)?;
    let root = document.root(1, MANIFEST_KEYS)?;
    let rules = root.read("rules", |entry| entry.any_table())?;
    let grammar = Source::new("input.pest", grammar);
    Format::compile(grammar, &manifest, rules, &mut |_| Ok(Vec::new())).map(Arc::new)
}

/// The tree of `input`, if it is valid.
pub(super) fn tree(format: &Arc<Format>, mut input: &[u8], detail: Detail) -> Option<Tree> {
    parse::tree(format, &mut input, detail).ok()
}
