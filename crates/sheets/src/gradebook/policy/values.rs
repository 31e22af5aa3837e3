//! The kinds of value that a policy's keys take, each read from one entry of the file.

use support::config::Entry;
use support::diagnostic::Diagnostic;
use support::number::Number;
use support::text::folded;

use super::{Amount, Blanks, Drops, Name, Placed};
use crate::sheet::Setting;

const MAX_DECIMALS: u64 = 12;

pub(super) type Read<T> = Result<T, Diagnostic>;

fn placed<T>(entry: Entry<'_>, value: T) -> Placed<T> {
    Placed {
        value,
        span: entry.span(),
    }
}

pub(super) fn name(entry: Entry<'_>) -> Read<Name> {
    let text = entry.string()?;
    if folded(text).is_empty() && !text.contains('*') {
        return Err(entry.must_be("a name with a letter or a digit in it"));
    }
    Ok(placed(entry, text.to_owned()))
}

/// A list of names, which may be empty.
pub(super) fn names(entry: Entry<'_>) -> Read<Vec<Name>> {
    entry.elements().into_iter().map(name).collect()
}

pub(super) fn amount(entry: Entry<'_>) -> Read<Number> {
    let number = entry.number()?;
    if number.is_negative() {
        return Err(entry.must_be("0 or more"));
    }
    Ok(number)
}

/// `{ A1 = 40, A2 = 60 }`
pub(super) fn amounts(entry: Entry<'_>) -> Read<Vec<Amount>> {
    let mut amounts = Vec::new();
    for item in entry.any_table()?.entries() {
        let name = Placed {
            value: item.key().to_owned(),
            span: item.key_span(),
        };
        let value = amount(item)?;
        amounts.push(Amount { name, value });
    }
    Ok(amounts)
}

/// Reads one number for all the items, or a table of them by name.
pub(super) fn for_items(entry: Entry<'_>) -> Read<Vec<Amount>> {
    if entry.any_table().is_ok() {
        return amounts(entry);
    }
    let (name, value) = (placed(entry, "*".to_owned()), entry.positive()?);
    Ok(vec![Amount { name, value }])
}

/// A grade that a perfect student must be able to reach.
pub(super) fn mark(entry: Entry<'_>, scale: &Number) -> Read<Number> {
    let mark = amount(entry)?;
    if mark > *scale {
        return Err(entry.must_be(format!("at most the `scale`, which is {scale}")));
    }
    Ok(mark)
}

pub(super) fn decimals(entry: Entry<'_>) -> Read<u32> {
    let places = entry.count(0)?;
    if places > MAX_DECIMALS {
        return Err(entry.must_be(format!("at most {MAX_DECIMALS}")));
    }
    Ok(places as u32)
}

pub(super) fn keep_best(entry: Entry<'_>) -> Read<Placed<Drops>> {
    let count = entry.count(1)? as usize;
    Ok(placed(entry, Drops::KeepBest(count)))
}

pub(super) fn drop_lowest(entry: Entry<'_>) -> Read<Placed<Drops>> {
    let count = entry.count(0)? as usize;
    Ok(placed(entry, Drops::DropLowest(count)))
}

pub(super) fn divide_by(entry: Entry<'_>) -> Read<Placed<u64>> {
    Ok(placed(entry, entry.count(1)?))
}

pub(super) fn blanks(entry: Entry<'_>) -> Read<Blanks> {
    entry.one_of(&[("zero", Blanks::Zero), ("skip", Blanks::Skip)])
}

/// The values of a setting about the sheets. A switch that is off gives `None`.
pub(super) fn setting(entry: Entry<'_>, setting: Setting) -> Read<Option<Vec<String>>> {
    Ok(match setting {
        Setting::Id => Some(vec![entry.string()?.to_owned()]),
        Setting::PadRows | Setting::TrustFormulas => entry.boolean()?.then(Vec::new),
        _ => Some(names(entry)?.into_iter().map(|name| name.value).collect()),
    })
}
