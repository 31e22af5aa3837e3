//! The type that some values share, and bounds that hold them and little else.
//!
//! What the tests never have may not be meant. So if no number is negative or zero, or no list is
//! empty, the bounds leave those out.

use std::collections::BTreeSet;

use engine::spec::interface::{Real, Type, Value};
use support::text::toml_string;

/// The type of all these `values`, if they have one. With `are_real`, its numbers are floats.
pub(super) fn type_of(values: &[&Value], are_real: bool) -> Option<Type> {
    let present = Vec::from_iter(values.iter().copied().filter(|own| **own != Value::None));
    let inner = |values: Vec<&Value>| type_of(&values, are_real);
    let boxed = |values| inner(values).map(Box::new);
    let is_real = are_real || present.iter().any(|own| matches!(own, Value::Float(_)));
    let kind = match present.first() {
        None | Some(Value::Int(_) | Value::Float(_)) if is_real => Type::Float,
        None | Some(Value::Int(_) | Value::Float(_)) => Type::Int,
        Some(Value::Bool(_)) => Type::Bool,
        Some(Value::Str(_)) => Type::Str(Vec::new()),
        Some(Value::List(_)) => Type::List(boxed(items(&present))?),
        Some(Value::Set(_)) => Type::Set(boxed(items(&present))?),
        Some(Value::Dict(_)) => {
            let [keys, values] = sides(&present);
            Type::Dict(type_of(&keys, false)?.into(), boxed(values)?)
        }
        Some(Value::Tuple(first))
            if present.iter().all(|own| items(&[own]).len() == first.len()) =>
        {
            let fields = (0..first.len()).map(|at| inner(field(&present, at)));
            Type::Tuple(Option::from_iter(fields)?)
        }
        Some(Value::Tuple(_)) => Type::LongTuple(boxed(items(&present))?),
        Some(Value::None | Value::Other(_)) => return None,
    };
    let fits = |own: &&Value| (*own).clone().strictly(&kind).fits(&kind);
    present.iter().all(fits).then_some(())?;
    Some(match present.len() == values.len() {
        true => kind,
        false => Type::Optional(kind.into()),
    })
}

/// The items of those `values` that are lists, sets or tuples.
fn items<'a>(values: &[&'a Value]) -> Vec<&'a Value> {
    let items = values.iter().filter_map(|value| match value {
        Value::List(items) | Value::Set(items) | Value::Tuple(items) => Some(items),
        _ => None,
    });
    items.flatten().collect()
}

fn field<'a>(tuples: &[&'a Value], position: usize) -> Vec<&'a Value> {
    let field = |tuple| items(&[tuple]).get(position).copied();
    tuples.iter().copied().filter_map(field).collect()
}

/// The keys and the values of some `dictionaries`.
fn sides<'a>(dictionaries: &[&'a Value]) -> [Vec<&'a Value>; 2] {
    let entries = dictionaries.iter().filter_map(|value| match value {
        Value::Dict(entries) => Some(entries),
        _ => None,
    });
    let entries = entries.flatten().map(|(key, value)| (key, value));
    <(Vec<_>, Vec<_>)>::from_iter(entries).into()
}

/// The lines of `[rules]` for the part with this `name`, whose `values` are of this `kind`.
pub(super) fn rules(name: &str, kind: &Type, values: &[&Value]) -> Vec<String> {
    let values = Vec::from_iter(values.iter().copied().filter(|own| **own != Value::None));
    let line =
        |key: &str, value: String| format!("{}.{key} = {}", toml_key(name), toml_string(&value));
    let part =
        |suffix: &str, kind, values: &[&Value]| rules(&format!("{name}_{suffix}"), kind, values);
    let sizes = values.iter().map(|value| match value {
        Value::Str(text) => text.chars().count() as f64,
        Value::Dict(entries) => entries.len() as f64,
        _ => items(&[value]).len() as f64,
    });
    let mut lines = Vec::new();
    match kind.present() {
        _ if values.is_empty() => {}
        Type::None | Type::Bool | Type::Optional(_) => {}
        Type::Int | Type::Float => {
            let numbers = values.iter().filter_map(|value| match value {
                Value::Int(whole) => Some(whole.to_f64()),
                Value::Float(Real(real)) => Some(*real),
                _ => None,
            });
            lines.push(line("range", range(numbers.clone())));
            if *kind.present() == Type::Float {
                let places = |own: f64| own.to_string().split('.').nth(1).map_or(1, str::len);
                let most = numbers.map(places).max().unwrap_or(1);
                lines.push(line("decimals", format!("0..={most}")));
            }
        }
        Type::Str(_) => {
            lines.push(line("length", range(sizes)));
            lines.extend(characters(&values).map(|own| line("chars", own)));
        }
        Type::Tuple(fields) => {
            for (at, kind) in fields.iter().enumerate() {
                lines.extend(part(&(at + 1).to_string(), kind, &field(&values, at)));
            }
        }
        Type::Dict(key, value) => {
            let [keys, others] = sides(&values);
            lines.push(line("count", range(sizes)));
            lines.extend(part("key", key, &keys));
            lines.extend(part("value", value, &others));
        }
        Type::List(item) | Type::Set(item) | Type::LongTuple(item) => {
            lines.push(line("count", range(sizes)));
            let is_nested =
                item.present().item().is_some() || matches!(item.present(), Type::Dict(..));
            lines.extend(match is_nested {
                true => part("item", item, &items(&values)),
                false => rules(name, item, &items(&values)),
            });
            let rows = Vec::from_iter(values.iter().map(|own| items(&[own])));
            if **item == Type::Int
                && matches!(kind.present(), Type::List(_))
                && rows.iter().all(|row| row.is_sorted())
                && rows.iter().filter(|row| row.len() > 2).count() > 1
            {
                lines.push(line("order", "nondecreasing".to_owned()));
            }
        }
    }
    lines
}

fn toml_key(name: &str) -> String {
    match name.is_ascii() {
        true => name.to_owned(),
        false => toml_string(name),
    }
}

/// A range with round ends that holds the `numbers`, and has no sign that they lack.
pub(super) fn range(numbers: impl Iterator<Item = f64>) -> String {
    let (least, most) = numbers.fold((1.0, 0.0), |(least, most): (f64, f64), own| {
        (least.min(own), most.max(own))
    });
    let round = |own: f64| {
        format!(
            "1{}",
            "0".repeat(own.log10().ceil().clamp(1.0, 400.0) as usize)
        )
    };
    match least < 0.0 {
        true => format!("-{}..={}", round(-least), round(most)),
        false => format!("{least}..={}", round(most)),
    }
}

/// The `chars` of some `texts`, in which one letter or digit stands for all of its kind.
fn characters(texts: &[&Value]) -> Option<String> {
    let all = texts.iter().flat_map(|value| match value {
        Value::Str(text) => text.chars(),
        _ => "".chars(),
    });
    let kinds = BTreeSet::from_iter(all.map(|own| match own {
        'a'..='z' => (0, "a-z".to_owned()),
        'A'..='Z' => (0, "A-Z".to_owned()),
        '0'..='9' => (0, "0-9".to_owned()),
        // Anywhere but at the end, it could make a range.
        '-' => (2, own.to_string()),
        _ => (1, own.to_string()),
    }));
    Some(String::from_iter(kinds.into_iter().map(|(_, own)| own))).filter(|own| !own.is_empty())
}
