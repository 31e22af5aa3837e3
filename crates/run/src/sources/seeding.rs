//! Takes out of a source what only seeds random numbers. A program that reads the clock for that alone
//! does not answer by the day.

use super::scan::Token;

/// The functions and types whose argument is a seed.
const SEEDED: [&str; 11] = [
    "srand",
    "srandom",
    "srand48",
    "seed",
    "setSeed",
    "mt19937",
    "mt19937_64",
    "default_random_engine",
    "minstd_rand",
    "Random",
    "SplittableRandom",
];
/// What is imported to read the clock. Any use of it names it again, or names a function of the clock's.
const CLOCK_MODULES: [&str; 2] = ["time", "chrono"];

/// The `tokens` without the seeds, and without the clock's modules where those are plainly imported.
pub(super) fn without_seeds<'t>(tokens: &[Token<'t>]) -> Vec<Token<'t>> {
    let mut kept: Vec<Token<'t>> = Vec::new();
    let mut depth = 0;
    for line in tokens.chunk_by(|_, next| !next.starts_line) {
        let is_import = is_plain_import(line);
        for &token in line {
            // A generator may have a name between its type and its seed.
            let is_seeded = |own: &Token<'_>| SEEDED.contains(&own.written);
            let opens_seed = || match &kept[..] {
                [.., last] if is_seeded(last) => true,
                [.., kind, name] => is_seeded(kind) && !name.starts_line && name.is_word(),
                _ => false,
            };
            match token.written {
                "(" if depth > 0 || opens_seed() => depth += 1,
                ")" if depth > 0 => depth -= 1,
                word if depth > 0 || (is_import && CLOCK_MODULES.contains(&word)) => {}
                _ => kept.push(token),
            }
        }
    }
    kept
}

/// Whether this `line` imports modules, and gives nothing in them a name of its own.
fn is_plain_import(line: &[Token<'_>]) -> bool {
    let words = Vec::from_iter(line.iter().map(|token| token.written));
    match words[..] {
        ["from", "time", "import", "time"] | ["#", "include", ..] => true,
        ["import", ..] => !words.contains(&"as") && !words.contains(&";"),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use engine::spec::languages::Languages;

    use crate::SourceFacts;

    #[test]
    fn a_clock_that_only_seeds_is_not_read() {
        for (key, text, is_read) in [
            (
                "c",
                "#include <time.h>\nsrand((unsigned) time(NULL));",
                false,
            ),
            ("c", "srand(time(NULL)); long now = time(NULL);", true),
            (
                "cpp",
                "mt19937 rng(chrono::steady_clock::now().time_since_epoch().count());",
                false,
            ),
            (
                "python",
                "import random, time\nrandom.seed(time.time())",
                false,
            ),
            ("python", "import time as t\nprint(t.localtime())", true),
            (
                "python",
                "from time import *\nseed(1)\nprint(gmtime())",
                true,
            ),
            (
                "java",
                "var own = new Random(System.currentTimeMillis());",
                false,
            ),
        ] {
            let facts = SourceFacts::of(text, Languages::shipped().get(key).map(AsRef::as_ref));
            let names_clock = facts.unseeded_code.to_lowercase().contains("time");
            assert_eq!(names_clock, is_read, "{text}");
            assert!(is_read || facts.clock_call.is_none(), "{text}");
        }
    }
}
