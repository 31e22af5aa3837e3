//! The flags that choose the generated tests, for `suite`, `judge` and `test`.

use judge::Generation;

#[derive(clap::Args)]
pub(super) struct SearchArguments {
    /// How many tests to generate, after the golden cases [default: 200, or 1000 for a function or a class]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=Generation::MAX_COUNT))]
    tests: Option<u64>,
    /// The seed of the generated tests
    #[arg(long, value_name = "N", default_value_t = Generation::default().seed)]
    seed: u64,
    /// Search this many times as long for them
    #[arg(long, value_name = "N", default_value_t = Generation::default().effort, value_parser = effort)]
    effort: f64,
}

impl SearchArguments {
    pub(super) fn generation(&self) -> Generation {
        Generation {
            count: self.tests,
            seed: self.seed,
            effort: self.effort,
        }
    }
}

fn effort(text: &str) -> Result<f64, &'static str> {
    let effort = text.parse().ok();
    let effort = effort.filter(|effort| Generation::EFFORTS.contains(effort));
    effort.ok_or("expected a number from 0.01 to 100")
}
