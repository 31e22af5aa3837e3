//! A signature and its types, which are written as in Python whatever the students' language.

use std::fmt;

use support::config::Entry;
use support::diagnostic::Diagnostic;
use support::text::{quote, suggest};

use super::cursor::{Cursor, Parsed};
use super::{Result, Value};

const EXAMPLE: &str = "write a signature as in `position(x: int, seq: list[int]) -> int`";
const NAMES: [&str; 9] = [
    "int", "float", "bool", "str", "list", "tuple", "dict", "set", "None",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    None,
    Bool,
    Int,
    Float,
    /// Any text, or with `Literal["yes", "no"]` one of these.
    Str(Vec<String>),
    List(Box<Type>),
    Set(Box<Type>),
    Dict(Box<Type>, Box<Type>),
    Tuple(Vec<Type>),
    /// A tuple of any length, which is written `tuple[int, ...]`.
    LongTuple(Box<Type>),
    Optional(Box<Type>),
}

impl Type {
    /// Reads a type that stands alone. An error has no place.
    pub fn parse(text: &str) -> Result<Self> {
        let mut cursor = Cursor::new(text);
        let kind = cursor.kind().and_then(|kind| cursor.end().map(|()| kind));
        kind.map_err(|fault| match Diagnostic::error(fault.message) {
            error if fault.advice.is_empty() => error,
            error => error.note(fault.advice),
        })
    }

    /// Itself and all the types inside it, each with the number of collections that it lies in.
    pub fn layers(&self) -> Vec<(usize, &Self)> {
        let inner = match self {
            Self::Dict(key, value) => vec![&**key, value],
            Self::Tuple(fields) => fields.iter().collect(),
            Self::Optional(inner) => return inner.layers(),
            _ => self.item().into_iter().collect(),
        };
        let deeper = |(depth, kind)| (depth + usize::from(self.is_collection()), kind);
        let inner = inner.into_iter().flat_map(Self::layers).map(deeper);
        [(0, self)].into_iter().chain(inner).collect()
    }

    /// The type of its items, if it is a list, a set or a tuple of any length.
    pub fn item(&self) -> Option<&Self> {
        match self {
            Self::List(item) | Self::Set(item) | Self::LongTuple(item) => Some(item),
            _ => None,
        }
    }

    /// The type that it has when it is not `None`.
    pub fn present(&self) -> &Self {
        match self {
            Self::Optional(inner) => inner,
            _ => self,
        }
    }

    /// Whether a function can change a value of this type for its caller.
    pub fn can_change(&self) -> bool {
        match self {
            Self::List(_) | Self::Set(_) | Self::Dict(..) => true,
            Self::LongTuple(inner) | Self::Optional(inner) => inner.can_change(),
            Self::Tuple(fields) => fields.iter().any(Self::can_change),
            Self::None | Self::Bool | Self::Int | Self::Float | Self::Str(_) => false,
        }
    }

    /// Whether it has any number of items.
    pub(super) fn is_collection(&self) -> bool {
        self.present().item().is_some() || matches!(self.present(), Self::Dict(..))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => write!(out, "None"),
            Self::Bool => write!(out, "bool"),
            Self::Int => write!(out, "int"),
            Self::Float => write!(out, "float"),
            Self::Str(_) => write!(out, "str"),
            Self::List(item) => write!(out, "list[{item}]"),
            Self::Set(item) => write!(out, "set[{item}]"),
            Self::Dict(key, value) => write!(out, "dict[{key}, {value}]"),
            Self::Tuple(fields) => {
                let fields = Vec::from_iter(fields.iter().map(Self::to_string));
                write!(out, "tuple[{}]", fields.join(", "))
            }
            Self::LongTuple(item) => write!(out, "tuple[{item}, ...]"),
            Self::Optional(inner) => write!(out, "{inner} | None"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub kind: Type,
    /// Whether its list may come as a tuple too, as in `list[int] | tuple[int, ...]`.
    pub takes_tuple: bool,
}

impl Parameter {
    pub fn new(name: String, kind: Type) -> Self {
        Self {
            name,
            kind,
            takes_tuple: false,
        }
    }

    /// The type of its other form, if it has one.
    pub(super) fn as_tuple(&self) -> Option<Type> {
        let item = self.kind.item().filter(|_| self.takes_tuple)?;
        Some(Type::LongTuple(item.clone().into()))
    }
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    /// The type after its arrow, if it has one.
    pub returns: Option<Type>,
}

impl Signature {
    pub(super) fn parse(entry: Entry<'_>) -> Result<Self> {
        Cursor::new(entry.string()?).signature().map_err(|fault| {
            let advice = Some(fault.advice.as_str()).filter(|own| !own.is_empty());
            let error = entry.error_in_text(fault.span, &fault.message);
            error.note(advice.unwrap_or(EXAMPLE))
        })
    }

    /// The type of what it returns.
    pub fn result(&self) -> &Type {
        self.returns.as_ref().unwrap_or(&Type::None)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let typed = |own: &Parameter| match own.as_tuple() {
            Some(tuple) => format!("{}: {} | {tuple}", own.name, own.kind),
            None => format!("{}: {}", own.name, own.kind),
        };
        let parameters = Vec::from_iter(self.parameters.iter().map(typed));
        write!(out, "{}({})", self.name, parameters.join(", "))?;
        match self.result() {
            Type::None => Ok(()),
            result => write!(out, " -> {result}"),
        }
    }
}

impl Cursor<'_> {
    /// The `def`, the `self`, the default values and the colon of a line of Python are passed over.
    fn signature(&mut self) -> Parsed<Signature> {
        self.skips("def ");
        let name = self.name("the function's name")?.to_owned();
        self.expect("(")?;
        let mut parameters = Vec::new();
        self.items(")", |cursor| cursor.parameter(&mut parameters))?;
        let returns = self.skips("->").then(|| self.kind()).transpose()?;
        self.skips(":");
        if !self.rest().is_empty() && returns.is_none() {
            return Err(self.expected("`->` and the type of the result"));
        }
        self.end()?;
        Ok(Signature {
            name,
            parameters,
            returns,
        })
    }

    fn parameter(&mut self, earlier: &mut Vec<Parameter>) -> Parsed<()> {
        let start = self.at;
        let name = self.name("a parameter's name")?.to_owned();
        if earlier.iter().any(|own| own.name == name) {
            let message = format!("two parameters are named {}", quote(&name));
            return Err(self.fault_from(start, message, ""));
        }
        if !self.skips(":") {
            let message = format!("the parameter {} needs a type", quote(&name));
            let is_self = name == "self" && earlier.is_empty();
            return is_self
                .then_some(())
                .ok_or(self.fault_from(start, message, ""));
        }
        let start = self.at;
        let (kind, takes_tuple) = match &self.choices()?[..] {
            [list @ Type::List(item), Type::LongTuple(other)]
            | [Type::LongTuple(other), list @ Type::List(item)]
                if item == other =>
            {
                (list.clone(), true)
            }
            _ => {
                self.at = start;
                (self.inner_kind()?, false)
            }
        };
        if self.skips("=") {
            self.value()?;
        }
        earlier.push(Parameter {
            name,
            kind,
            takes_tuple,
        });
        Ok(())
    }

    /// Reads a type other than `None`.
    fn inner_kind(&mut self) -> Parsed<Type> {
        let start = self.at;
        match self.kind()? {
            Type::None => Err(self.fault_from(start, "only a result can be `None`".into(), "")),
            kind => Ok(kind),
        }
    }

    fn kind(&mut self) -> Parsed<Type> {
        let start = self.at;
        let choices = self.choices()?;
        self.union(start, choices)
    }

    fn choices(&mut self) -> Parsed<Vec<Type>> {
        let mut choices = vec![self.single_kind()?];
        while self.skips("|") {
            choices.push(self.single_kind()?);
        }
        Ok(choices)
    }

    fn union(&self, start: usize, mut choices: Vec<Type>) -> Parsed<Type> {
        let is_optional = choices.extract_if(.., |own| *own == Type::None).count() > 0;
        match &choices[..] {
            [] => Ok(Type::None),
            [only] if is_optional => Ok(Type::Optional(only.present().clone().into())),
            [only] => Ok(only.clone()),
            _ => {
                let advice = "the only choices are as in `int | None`, and for a parameter `list[int] | tuple[int, ...]`";
                Err(self.fault_from(start, "this is a choice of several types".into(), advice))
            }
        }
    }

    fn single_kind(&mut self) -> Parsed<Type> {
        self.skips("typing.");
        let start = self.at;
        let name = self.name("a type, such as `int` or `list[str]`")?;
        let example = match name {
            "None" => return Ok(Type::None),
            "bool" => return Ok(Type::Bool),
            "int" => return Ok(Type::Int),
            "float" => return Ok(Type::Float),
            "str" => return Ok(Type::Str(Vec::new())),
            "list" | "List" | "Sequence" | "Iterable" => "list[int]",
            "set" | "Set" | "frozenset" | "FrozenSet" => "set[int]",
            "dict" | "Dict" | "Mapping" => "dict[str, int]",
            "tuple" | "Tuple" => "tuple[str, int]",
            "Optional" | "Union" => "int | None",
            "Literal" => "Literal['yes', 'no']",
            _ => {
                let message = format!("there is no type {}", quote(name));
                return Err(self.fault_from(start, message, &suggest(name, NAMES)));
            }
        };
        let misuse = |cursor: &Self| {
            let message = format!("{} must say what it holds, as in `{example}`", quote(name));
            cursor.fault_from(start, message, "")
        };
        if !self.skips("[") {
            return Err(misuse(self));
        }
        let kind = match name {
            "Literal" => {
                let text = |value| match value {
                    Value::Str(text) => Some(text),
                    _ => None,
                };
                let values = self.items("]", Self::value)?;
                let texts = Option::<Vec<_>>::from_iter(values.into_iter().map(text));
                texts.filter(|own| !own.is_empty()).map(Type::Str)
            }
            "Optional" | "Union" => {
                let mut choices = self.items("]", Self::kind)?;
                choices.extend((name == "Optional").then_some(Type::None));
                Some(self.union(start, choices)?)
            }
            _ => {
                let inner = |cursor: &mut Self| match cursor.skips("...") {
                    true => Ok(None),
                    false => cursor.inner_kind().map(Some),
                };
                collection(example, self.items("]", inner)?)
            }
        };
        match kind.ok_or_else(|| misuse(self))? {
            Type::Set(key) | Type::Dict(key, _) if key.can_change() => {
                let message = format!("a `{key}` cannot be a key, or an item of a set");
                Err(self.fault_from(start, message, "use a tuple there"))
            }
            kind => Ok(kind),
        }
    }
}

/// The collection of which this is an `example`, with these types in its brackets. `None` is `...`.
fn collection(example: &str, inner: Vec<Option<Type>>) -> Option<Type> {
    let boxed = |kind: &Type| Box::new(kind.clone());
    match (example.split('[').next()?, &inner[..]) {
        ("list", [Some(item)]) => Some(Type::List(boxed(item))),
        ("set", [Some(item)]) => Some(Type::Set(boxed(item))),
        ("dict", [Some(key), Some(value)]) => Some(Type::Dict(boxed(key), boxed(value))),
        ("tuple", [Some(item), None]) => Some(Type::LongTuple(boxed(item))),
        ("tuple", [_, ..]) => Option::from_iter(inner).map(Type::Tuple),
        _ => None,
    }
}
