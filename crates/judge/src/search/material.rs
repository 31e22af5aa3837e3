//! What the search knows before its first run: the exercise's own words and numbers, and the
//! bounds of its values.

use std::path::{Path, PathBuf};

use engine::testgen::generate::{Generator, Plan, Rng, Size, Spread};
use engine::testgen::mutate::Dictionary;
use run::source_text;
use run::{LoadedSpec, Solver};
use support::error::Result;
use support::parallel;

use super::observe::MAX_SMALL_BYTES;
use super::plans;
use super::shape::Landmarks;
use crate::answers::Judge;

/// How many values an input is given, to learn whether the spec's largest ones are small.
const PROBING_VALUES: u64 = 3000;
/// How many inputs of a `generator` the search starts from, and how many of them are of size `min`.
const PROGRAM_SEEDS: u64 = 64;
const MIN_PROGRAM_SEEDS: u64 = 4;

pub(super) struct Material {
    pub landmarks: Landmarks,
    /// Short inputs that reach the bounds, the smallest first.
    pub seeds: Vec<Vec<u8>>,
    pub has_small_maximum: bool,
}

/// From the spec, its `golden` inputs, and any `programs` under judgement.
pub(super) fn gather(
    judge: &Judge<'_>,
    golden: &[&[u8]],
    programs: &[PathBuf],
    mut rng: Rng,
) -> Result<Material> {
    let generator = &judge.generator;
    let mut landmarks = Landmarks::new(dictionary(judge.spec, golden, programs)?);
    let mut seeds = from_program(generator, rng.clone())?;
    // If there is no valid input at all, this is where that is said.
    match generator.generate(Rng::new(rng.next(), 0), Size::Min.into()) {
        Ok(smallest) => seeds.push(smallest.input),
        Err(error) if seeds.is_empty() => return Err(error),
        Err(_) => {}
    }
    for plan in plans::extreme() {
        seeds.extend(plans::attempt(generator, Rng::new(rng.next(), 0), plan)?);
    }
    let largest = plans::attempt(
        generator,
        rng,
        Plan::from(Size::Max)
            .with_spread(Spread::Varied)
            .with_budget(PROBING_VALUES),
    )?;
    for tree in seeds
        .iter()
        .chain(&largest)
        .filter_map(|input| generator.tree(input))
    {
        landmarks.widen(&tree);
    }
    Ok(Material {
        landmarks,
        seeds,
        has_small_maximum: largest.is_some_and(|input| input.len() <= MAX_SMALL_BYTES / 2),
    })
}

/// What the spec's `generator` prints, if it has one.
fn from_program(generator: &Generator<'_>, mut rng: Rng) -> Result<Vec<Vec<u8>>> {
    let seed = rng.next();
    let ask = |&position: &u64| {
        let size = if position < MIN_PROGRAM_SEEDS {
            Size::Min
        } else {
            Size::Small
        };
        generator.ask_program(Rng::new(seed, position), size)
    };
    let inputs = parallel::map(&Vec::from_iter(0..PROGRAM_SEEDS), ask)?;
    Ok(inputs.into_iter().flatten().collect())
}

/// Tells a spec's answers apart as the search does.
pub(crate) struct AnswerKinds(Dictionary);

impl AnswerKinds {
    pub(crate) fn of(spec: &LoadedSpec) -> Result<Self> {
        dictionary(spec, &[], &[]).map(Self)
    }

    pub(crate) fn kind(&self, output: &[u8]) -> u64 {
        super::answer::describe(output, &self.0).kind
    }
}

/// What comes first is surest to fit.
fn dictionary(spec: &LoadedSpec, golden: &[&[u8]], programs: &[PathBuf]) -> Result<Dictionary> {
    let mut dictionary = Dictionary::default();
    let mut add_program = |path: &Path| dictionary.add_code(&source_text(path));
    if let Some(Solver::Program(solution)) = &spec.solver {
        add_program(&solution.file.path);
    }
    programs.iter().for_each(|path| add_program(path));

    // A statement that cannot be read is no reason not to judge.
    let statement = spec.package.statement().ok().flatten().unwrap_or_default();
    dictionary.add_code(&statement);
    dictionary.add_code(&spec.format().grammar.text);
    dictionary.add_prose(&statement);
    for input in golden
        .iter()
        .filter(|input| input.len() <= MAX_SMALL_BYTES)
        .take(3)
    {
        dictionary.add_prose(&String::from_utf8_lossy(input));
    }
    Ok(dictionary)
}
