//! The types of C, C++ and Java, as a signature writes them.

use engine::spec::interface::{Parameter, Signature, Type};
use support::text::{quote, toml_string};

use super::Draft;

const MAX_LENGTH: usize = 400;
const WHOLE: &str = "int long short byte signed unsigned Integer Long Short Byte BigInteger size_t \
                     int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t";
const LISTS: &str = "vector deque list List ArrayList LinkedList Collection Iterable";
const SETS: &str = "set unordered_set Set HashSet TreeSet LinkedHashSet";
const MAPS: &str = "map unordered_map Map HashMap TreeMap LinkedHashMap";

/// The type that is `written`, as `unsigned long`, `int[][]` or `Map<String, List<Integer>>` are.
pub(super) fn type_of(written: &str) -> Option<Type> {
    let written = Some(written.trim()).filter(|own| own.len() < MAX_LENGTH)?;
    if let Some(item) = written
        .strip_suffix(']')
        .and_then(|own| own.trim_end().strip_suffix('['))
    {
        return Some(Type::List(type_of(item)?.into()));
    }
    let (name, inside) = match written.split_once('<') {
        Some((name, rest)) => (name, rest.strip_suffix('>')?),
        None => (written, ""),
    };
    let mut depth = 0;
    let parts = inside.split(|character| {
        depth += i32::from(character == '<') - i32::from(character == '>');
        character == ',' && depth == 0
    });
    let inner: Vec<Type> = parts
        .filter(|own| !own.is_empty())
        .map(type_of)
        .collect::<Option<_>>()?;
    let name = name.trim().rsplit([' ', '.', ':']).next()?;
    let is_among = |names: &str| names.split_whitespace().any(|own| own == name);
    let boxed = |kind: &Type| Box::new(kind.clone());
    Some(match &inner[..] {
        [] if name == "void" => Type::None,
        [] if is_among(WHOLE) => Type::Int,
        [] if is_among("float double Float Double") => Type::Float,
        [] if is_among("bool _Bool boolean Boolean") => Type::Bool,
        [] if is_among("char Character string String string_view") => Type::Str(Vec::new()),
        [item] if is_among(LISTS) => Type::List(boxed(item)),
        [item] if is_among(SETS) => Type::Set(boxed(item)),
        [inner] if is_among("optional Optional") => Type::Optional(boxed(inner)),
        [key, value] if is_among(MAPS) => Type::Dict(boxed(key), boxed(value)),
        [_, ..] if is_among("pair tuple Entry") => Type::Tuple(inner),
        _ => return None,
    })
}

/// Puts what it `means` in the place of each word of a type that is an alias.
pub(super) fn with_aliases(written: &str, means: impl Fn(&str) -> Option<String>) -> String {
    let is_mark = |own: char| !own.is_alphanumeric() && own != '_';
    let pieces = written.split_inclusive(is_mark).map(|piece| {
        let word = piece.trim_end_matches(is_mark);
        means(word).map_or(piece.to_owned(), |meant| meant + &piece[word.len()..])
    });
    pieces.collect()
}

/// What is said of a type that no signature has.
pub(super) fn unknown(written: &str) -> String {
    format!("a signature has no type like {}", quote(written))
}

impl Draft {
    /// The draft of a function that has no parameters so far, and returns nothing.
    pub(super) fn named(name: &str) -> Self {
        let signature = Signature {
            name: name.to_owned(),
            parameters: Vec::new(),
            returns: None,
        };
        let keys = Vec::new();
        Self { signature, keys }
    }

    /// Adds a parameter. The way that its type is `written` may say more than its `kind` can.
    pub(super) fn add(&mut self, name: &str, kind: Type, written: &str) {
        let choices = kind.layers().into_iter().find_map(|(_, own)| match own {
            Type::Str(choices) if !choices.is_empty() => Some(choices),
            _ => None,
        });
        if let Some(choices) = choices {
            let choices = Vec::from_iter(choices.iter().map(|own| toml_string(own)));
            self.need(name, "one_of", &format!("[{}]", choices.join(", ")));
        }
        let words = || written.split(|own: char| !own.is_alphanumeric() && own != '_');
        let has = |is_wanted: fn(&str) -> bool| words().any(is_wanted);
        if has(|own| ["char", "Character"].contains(&own)) {
            if !has(|own| own.eq_ignore_ascii_case("string")) {
                self.need(name, "length", "\"1..=1\"");
            }
        } else if has(|own| ["unsigned", "size_t"].contains(&own) || own.starts_with("uint")) {
            self.need(name, "range", "\"0..=1000\"");
        }
        let name = name.to_owned();
        self.signature.parameters.push(Parameter::new(name, kind));
    }

    /// Notes that a `parameter` must have this `key`, whose `value` is in TOML.
    pub(super) fn need(&mut self, parameter: &str, key: &'static str, value: &str) {
        self.keys
            .push((parameter.to_owned(), (key, value.to_owned())));
    }
}
