//! An exercise that asks for a function or a class, and not for a whole program.
//!
//! ```toml
//! [function]
//! signature = "position(x: int, seq: list[int]) -> int"
//! ```
//!
//! The `signature` gives a [`Type`] to each parameter. From those, `grammar` derives an ordinary
//! grammar, and `bounds` the keys for it, so the rest of the engine has no idea that this is a function.
//! An input is the text of a [`Call`], such as `position(0, [1, 2])`, and an output is the text of its
//! [`Answer`], such as `0`. Both are written as in Python, and `literal` reads them back into [`Value`]s.

mod answer;
mod bounds;
mod cursor;
mod family;
mod grammar;
mod literal;
mod signature;
#[cfg(test)]
mod tests;
mod value;

pub use answer::{Answer, Outcome};
pub use family::Family;
pub use signature::{Parameter, Signature, Type};
use support::config::{DerivedTable, Entry, Table};
use support::diagnostic::{Diagnostic, Source};
use support::text::{listed, quote, suggest};
pub use value::{Real, Value};

use self::cursor::Cursor;
use self::grammar::Grammar;

type Result<T> = std::result::Result<T, Diagnostic>;

/// The rule whose `count` is the number of calls in a test.
const CALLS_RULE: &str = "calls";
const SHARED_KEYS: [&str; 3] = ["languages", "may_change", "any_order"];
/// The top-level keys that a signature takes the place of, or leaves nothing to do for.
const REPLACED_KEYS: [&str; 6] = [
    "grammar",
    "driver",
    "interactor",
    "final_newline",
    "io",
    "class",
];

/// What a spec's `[function]` or `[class]` says.
#[derive(Debug)]
pub struct Interface {
    /// The functions, of which an input calls one. For a class, they are its constructor and then
    /// its methods.
    pub signatures: Vec<Signature>,
    pub is_class: bool,
    /// The languages in which it may be written.
    pub families: Vec<Family>,
    /// The parameters whose arguments may end in any way, if the spec says.
    pub may_change: Option<Vec<String>>,
    /// Whether the items of a returned list may come in any order.
    pub is_any_order: bool,
    /// Says which language is left out for a type that it cannot take, if one is.
    pub warning: Option<Diagnostic>,
}

/// One call of a function, a constructor or a method.
#[derive(Debug)]
pub struct Call<'a> {
    pub signature: &'a Signature,
    pub arguments: Vec<Value>,
}

impl Interface {
    /// Reads the `[function]` or the `[class]` of a manifest, if it has one.
    pub(super) fn parse(root: Table<'_>) -> Result<Option<Self>> {
        let Some(entry) = root.get("function").or(root.get("class")) else {
            return Ok(None);
        };
        let mut replaced = REPLACED_KEYS.iter().filter_map(|key| root.get(key));
        if let Some(other) = replaced.find(|other| other.key() != entry.key()) {
            let message = format!("`{}` cannot go with `[{}]`", other.key(), entry.key());
            return Err(other.key_error(message));
        }
        let is_class = entry.key() == "class";
        let own_keys: &[(&str, &str)] = match is_class {
            true => &[
                ("new", r#""Stack(capacity: int)""#),
                ("methods", r#"["push(x: int)", "pop() -> int"]"#),
            ],
            false => &[("signature", r#""twice(n: int) -> int""#)],
        };
        let keys = own_keys.iter().map(|&(key, _)| key).chain(SHARED_KEYS);
        let table = entry.table(&Vec::from_iter(keys))?;

        let mut written: Vec<(Signature, Entry<'_>)> = Vec::new();
        for (key, example) in own_keys {
            let Some(list) = table.get(key) else {
                let error = entry.key_error(format!("`[{}]` needs `{key}`", entry.key()));
                return Err(error.note(format!("as in `{key} = {example}`")));
            };
            let entries = if *key == "new" {
                vec![list]
            } else {
                list.list(Ok)?
            };
            for one in entries {
                let signature = Signature::parse(one)?;
                if written
                    .iter()
                    .any(|(other, _)| other.name == signature.name)
                {
                    return Err(one.error(format!("{} is given twice", quote(&signature.name))));
                }
                written.push((signature, one));
            }
        }
        if is_class {
            written[0].0.returns = Some(Type::None);
        }
        let (families, warning) = families(table.get("languages"), &written, is_class)?;
        let signatures = Vec::from_iter(written.into_iter().map(|(signature, _)| signature));
        let may_change = table.read("may_change", |entry| {
            let names = entry.elements().into_iter();
            names.map(|own| parameter_name(own, &signatures)).collect()
        })?;
        Ok(Some(Self {
            signatures,
            is_class,
            families,
            may_change,
            is_any_order: table.read("any_order", Entry::boolean)?.unwrap_or(false),
            warning,
        }))
    }

    /// The grammar of its calls, and the keys for that, given the manifest's `root`.
    pub(super) fn derive<'a>(&self, root: Table<'a>) -> Result<(Source, DerivedTable<'a>)> {
        let rules = root.read("rules", Entry::any_table)?;
        let parameters = self.signatures.iter().flat_map(|own| &own.parameters);
        let mut names = self.names().chain(parameters.map(|own| own.name.as_str()));
        let counts_calls = rules.is_some_and(|own| own.get(CALLS_RULE).is_some())
            && !names.any(|name| name == CALLS_RULE);
        let mut grammar = Grammar::of(self, counts_calls);
        let keys = bounds::keys(&mut grammar, root)?;
        Ok((
            Source::new("the signature's grammar", &grammar.text(&keys)),
            keys,
        ))
    }

    /// The names of its functions, or of its class and that class's methods.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.signatures.iter().map(|own| own.name.as_str())
    }

    /// Reads an `input`, even as a person may have typed it: `s = Stack(2); s.push( 1 )`.
    pub fn calls(&self, input: &[u8]) -> Option<Vec<Call<'_>>> {
        let text = str::from_utf8(input).ok()?.trim_start_matches('\u{feff}');
        let call = |(name, arguments): (&str, Vec<Value>)| {
            let signature = self.signatures.iter().find(|own| own.name == name)?;
            let parameters = &signature.parameters;
            (parameters.len() == arguments.len()).then(|| {
                let typed = arguments.into_iter().zip(parameters);
                let typed = typed.map(|(value, parameter)| match (&value, parameter.as_tuple()) {
                    (Value::Tuple(_), Some(tuple)) => value.loosely(&tuple),
                    _ => value.loosely(&parameter.kind),
                });
                let arguments = typed.collect();
                Call {
                    signature,
                    arguments,
                }
            })
        };
        let written = Cursor::new(text).calls().ok()?;
        written.into_iter().map(call).collect()
    }

    /// The calls of an `input`, spelt as the grammar has them.
    pub(crate) fn respelt(&self, input: &[u8]) -> Option<String> {
        let calls = self.calls(input)?;
        Some(calls.iter().map(|call| format!("{call}\n")).collect())
    }

    /// Whether the argument for this `parameter` must end as the solution leaves it.
    pub fn watches(&self, parameter: &Parameter) -> bool {
        let free = self.may_change.as_deref().unwrap_or_default();
        parameter.kind.can_change() && !free.contains(&parameter.name)
    }
}

impl std::fmt::Display for Call<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let arguments = Vec::from_iter(self.arguments.iter().map(|own| format!("{own:#}")));
        write!(out, "{}({})", self.signature.name, arguments.join(", "))
    }
}

/// Whether a program's `name` is the `wanted` one, in snake_case or in camelCase.
pub fn is_spelling_of(name: &str, wanted: &str) -> bool {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    name.chars().next() == wanted.chars().next() && plain(name) == plain(wanted)
}

fn parameter_name(entry: Entry<'_>, signatures: &[Signature]) -> Result<String> {
    let name = entry.string()?;
    let parameters = signatures.iter().flat_map(|own| &own.parameters);
    let known = parameters.map(|parameter| parameter.name.as_str());
    if known.clone().any(|own| own == name) {
        return Ok(name.to_owned());
    }
    let error = entry.error(format!("there is no parameter named {}", quote(name)));
    Err(error.note(suggest(name, known)))
}

/// The languages that were `chosen`, or else all that can take the signatures, with a warning of any other.
fn families(
    chosen: Option<Entry<'_>>,
    written: &[(Signature, Entry<'_>)],
    is_class: bool,
) -> Result<(Vec<Family>, Option<Diagnostic>)> {
    let obstacle = |family: Family| {
        written
            .iter()
            .find_map(|(signature, entry)| Some((family.obstacle(signature, is_class)?, *entry)))
    };
    if let Some(chosen) = chosen {
        let family = |entry: Entry<'_>| {
            let family = entry.one_of(&Family::BY_KEY)?;
            obstacle(family).map_or(Ok(family), |(why, _)| Err(entry.error(why)))
        };
        return Ok((chosen.list(family)?, None));
    }
    let all = Family::BY_KEY.map(|(_, family)| family);
    let able = Vec::from_iter(all.into_iter().filter(|&own| obstacle(own).is_none()));
    let warning = all.into_iter().find_map(obstacle).map(|(why, entry)| {
        let names = listed(able.iter().map(|own| own.name()), "or");
        let warning = Diagnostic::warning(format!("{why}, so programs must be in {names}"));
        let advice =
            r#"to choose the languages yourself, add `languages = ["python"]` or the like"#;
        entry.locate(warning).note(advice)
    });
    Ok((able, warning))
}
