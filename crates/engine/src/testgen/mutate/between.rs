//! Halving the way between two inputs, to find where the answer changes.

use support::error::Result;
use support::number::Number;

use super::{number, repaired, spelled};
use crate::input::tree::{Edits, Part};
use crate::spec::format::Kind;
use crate::testgen::generate::Generator;

/// A valid input about halfway from `from` to `to`. `None` if they are neighbours, or unlike in
/// shape.
pub fn between(generator: &Generator<'_>, from: &[u8], to: &[u8]) -> Result<Option<Vec<u8>>> {
    let (Some(start), Some(end)) = (generator.tree(from), generator.tree(to)) else {
        return Ok(None);
    };
    if !start
        .parts()
        .map(Part::node)
        .eq(end.parts().map(Part::node))
    {
        return Ok(None);
    }
    let differs =
        |(one, other): &(Part<'_>, Part<'_>)| one.is_value() && one.bytes() != other.bytes();
    let different: Vec<_> = start.parts().zip(end.parts()).filter(differs).collect();

    let mut edits = Edits::default();
    if let [(one, other)] = different[..] {
        let Some(middle) = middle(one, other) else {
            return Ok(None);
        };
        edits.set_text(one.id, spelled(&middle));
    }
    for (one, other) in &different[..different.len() / 2] {
        edits.set_text(one.id, other.bytes());
    }
    Ok(repaired(generator, &start, edits)?.filter(|input| input != to))
}

fn middle(one: Part<'_>, other: Part<'_>) -> Option<Number> {
    let Kind::Number(kind) = *one.kind() else {
        return None;
    };
    let sum = &number(one.bytes())? + &number(other.bytes())?;
    let middle = sum.divide(&Number::int(2))?;
    Some(if kind.is_whole() {
        middle.floor(0)
    } else {
        middle
    })
}
