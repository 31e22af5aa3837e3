//! The ways in which a right program may compute with real numbers.
//!
//! A copy of the solution computes in `double`, and hands each real result, each real constant and
//! each number that it is about to round or format to a hook. The hook does what the request's
//! [`Arithmetic`] says. `reals.c`, `reals.java` and `reals.py` are that same hook in each language.
//! The numbers of the input need no hook, since they can be spelt anew before any program reads them.

use engine::spec::languages::Hook;
use serde::{Deserialize, Serialize};

use crate::sources::scan::tokens;
use crate::{OwnProgram, SourceFacts, source_text};

/// The words by which a program comes by a real number with no point in its source.
const REAL_WORDS: &str = "float double Float Double sqrt cbrt hypot exp log log2 log10 sin cos tan \
    atan atan2 pi mean fmean median average atof stod strtod Decimal Fraction nextDouble nextFloat";

/// How much of a real number a program is expected to hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Precision {
    #[default]
    Float,
    Double,
    /// It must have every digit that the solution prints, which is all that a `double` has.
    Full,
}

impl Precision {
    /// Whether no program of this precision would have to round `value`.
    pub fn holds(self, value: f64) -> bool {
        f64::from(value as f32) == value || (self != Self::Float && value.fract() == 0.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Down,
    Up,
}

impl Direction {
    pub fn sign(self) -> f64 {
        match self {
            Self::Down => -1.0,
            Self::Up => 1.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Double,
    /// The input is read into `float`, and the rest is in `double`.
    FloatInputs,
    /// Inputs and results are `float`, and constants are `double`, as in most C.
    FloatVariables,
    Float,
    /// A sum over a constant is multiplied out: `0.3 * a + 0.7 * b` for `(3 * a + 7 * b) / 10`.
    MultipliedOut,
    MultipliedOutInFloat,
    /// A result that is a short decimal but for its last bits becomes that decimal, so that
    /// 0.1 + 0.2 is 0.3. A tie in the last place that is kept goes in this direction.
    Exact(Direction),
    /// No program computes like this, but it stands for any order of the operations. Each number that
    /// the `precision` does not hold is moved by a little more than rounding could move it, and equal
    /// numbers are moved alike. Pattern 0 moves all one way, and any other each its own way. The other
    /// `direction` reverses every move, so one of the two falls on each side of a boundary.
    Nudged {
        precision: Precision,
        pattern: u8,
        direction: Direction,
    },
}

impl Arithmetic {
    /// What a program with this arithmetic has, once it has read `value`.
    pub fn read(self, value: f64) -> f64 {
        match self {
            Self::FloatInputs | Self::FloatVariables | Self::Float | Self::MultipliedOutInFloat => {
                f64::from(value as f32)
            }
            Self::Nudged {
                precision,
                pattern,
                direction,
            } if !precision.holds(value) => {
                // The hooks have another wave, so that an input parts from an equal constant.
                let wave = ((value.abs().ln() * 4096.0).round() * 7.0 * f64::from(pattern)).sin();
                let units = match pattern {
                    0 => 1.5,
                    _ => 2.0 * wave + wave.signum(),
                };
                let bits = if precision == Precision::Float {
                    24
                } else {
                    48
                };
                value * (1.0 + direction.sign() * units / (1u64 << bits) as f64)
            }
            _ => value,
        }
    }

    /// The number by which a hook knows it. Its digits are the pattern, the direction and the rule.
    pub(super) fn code(self) -> u32 {
        let tens = |direction| match direction {
            Direction::Down => 10,
            Direction::Up => 20,
        };
        match self {
            Self::Double | Self::FloatInputs => 0,
            Self::FloatVariables => 1,
            Self::Float => 2,
            Self::MultipliedOut => 3,
            Self::MultipliedOutInFloat => 7,
            Self::Exact(direction) => tens(direction) + 4,
            Self::Nudged {
                precision,
                pattern,
                direction,
            } => {
                let rule = if precision == Precision::Float { 5 } else { 6 };
                100 * u32::from(pattern) + tens(direction) + rule
            }
        }
    }
}

/// Whether the `solution` shows any sign of a real number. A false sign only costs time.
pub(super) fn may_have_reals(solution: &OwnProgram) -> bool {
    let Some(language) = solution.language() else {
        return false;
    };
    let text = source_text(&solution.file.path);
    let numbers = SourceFacts::of(&text, Some(language)).numbers;
    let tokens = tokens(&text, &language.lexicon);
    let mut repeats = tokens.chunk_by(|one, other| one.written == other.written);
    let divides = language.hook == Some(Hook::Python)
        && repeats.any(|repeat| matches!(repeat, [only] if only.written == "/"));
    divides
        || numbers.iter().any(|number| number.contains('.'))
        || REAL_WORDS
            .split(' ')
            .any(|word| tokens.iter().any(|token| token.written == word))
}
