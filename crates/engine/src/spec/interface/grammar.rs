//! The grammar of a signature's calls.
//!
//! A parameter gives its name to a rule. That of a collection goes to its item, because that is
//! where keys such as `count` and `order` belong. For `f(k: int, people: list[tuple[str, int]])`:
//!
//! ```text
//! f        = { "f(" ~ k ~ ", [" ~ (people ~ (", " ~ people)*)? ~ "])" }
//! k        = { int }
//! people   = { "(\"" ~ people_1 ~ "\", " ~ people_2 ~ ")" }
//! people_1 = { (' '..'!' | '#'..'[' | ']'..'~')* }
//! people_2 = { int }
//! ```

use std::ops::Range;

use support::config::DerivedTable;
use support::text::folded;

use super::value::escaped;
use super::{Interface, Parameter, Signature, Type};

/// The names that pest or the prelude has taken. pest's own are all in capitals.
const RESERVED: [&str; 6] = ["file", "int", "digits", "decimal", "scientific", "_"];
/// The characters of a text by default: all that ASCII can print, but for `"` and `\`.
const PRINTABLE: &str = "('a'..'z' | 'A'..'Z' | '0'..'9' | ' '..'!' | '#'..'/' | ':'..'@' | \"[\" | ']'..'`' | '{'..'~')*";

/// What a part of a call is, by the keys that fit it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Whole,
    Real,
    Text,
    /// A call, a tuple, a truth value, or the item of a collection that holds more than one value.
    Other,
}

/// Something that `[rules]` can name.
pub(super) struct Part {
    /// Its name there, which the rule has too unless pest cannot take it.
    pub name: String,
    pub rule: String,
    pub pattern: String,
    pub sort: Sort,
    /// The rule that repeats, if this is a collection.
    pub item: Option<String>,
    /// The positions of this part and of those inside it.
    pub span: Range<usize>,
    /// How many collections hold it or are it.
    pub depth: usize,
    /// The position of the call that first has it.
    pub call: usize,
}

/// A key that a type itself asks for: its rule, its name and its value.
type ImpliedKey = (String, &'static str, String);

pub(super) struct Grammar {
    pub is_class: bool,
    /// The first is `file`, and each comes before those inside it.
    pub parts: Vec<Part>,
    pub implied: Vec<ImpliedKey>,
    /// The rules that no key can name, with their patterns.
    helpers: Vec<(String, String)>,
    /// The name and the type of each parameter so far, with its pattern.
    parameters: Vec<(String, Type, String)>,
    call: usize,
}

impl Grammar {
    /// A test of a function is one call, unless it `has_several_calls`.
    pub(super) fn of(interface: &Interface, has_several_calls: bool) -> Self {
        let mut grammar = Self {
            is_class: interface.is_class,
            parts: Vec::new(),
            implied: Vec::new(),
            helpers: Vec::new(),
            parameters: Vec::new(),
            call: 0,
        };
        grammar.part("file", 0, |grammar| {
            let (new, others) = interface.signatures.split_at(interface.is_class.into());
            let new = new.first().map(|new| grammar.call(new, interface));
            let choice = |grammar: &mut Self| {
                let calls = others.iter().map(|own| grammar.call(own, interface));
                match &Vec::from_iter(calls)[..] {
                    [only] => format!("{only} ~ \"\\n\""),
                    all => format!("({}) ~ \"\\n\"", all.join(" | ")),
                }
            };
            let body = if interface.is_class || has_several_calls {
                let calls = grammar.parts.len();
                let item = grammar.part(super::CALLS_RULE, 0, |own| (Sort::Other, choice(own)));
                grammar.parts[calls].item = Some(item.clone());
                match new {
                    Some(new) => format!("{new} ~ \"\\n\" ~ {item}*"),
                    None => format!("{item}+"),
                }
            } else {
                choice(grammar)
            };
            (Sort::Other, format!("SOI ~ {body} ~ EOI"))
        });
        grammar
    }

    /// The grammar in pest's notation, with the `keys` of each rule beside it.
    pub(super) fn text(&self, keys: &DerivedTable<'_>) -> String {
        let parts = self.parts.iter().map(|part| (&part.rule, &part.pattern));
        let rules = parts.chain(self.helpers.iter().map(|(rule, pattern)| (rule, pattern)));
        let width = rules.clone().map(|(rule, _)| rule.len()).max().unwrap_or(0);
        let line = |(rule, pattern): (&String, &String)| match keys.describe(rule) {
            Some(keys) => format!("{rule:width$} = {{ {pattern} }}  // {keys}\n"),
            None => format!("{rule:width$} = {{ {pattern} }}\n"),
        };
        rules.map(line).collect()
    }

    fn call(&mut self, signature: &Signature, interface: &Interface) -> String {
        // A parameter has the first right to its name.
        let mut parameters = interface.signatures.iter().flat_map(|own| &own.parameters);
        let is_taken = parameters.any(|own| own.name == signature.name);
        let name = signature.name.clone() + if is_taken { "_call" } else { "" };
        self.call = self.parts.len();
        self.part(&name, 0, |grammar| {
            let argument = |own: &Parameter| grammar.parameter(own, signature);
            let arguments = Vec::from_iter(signature.parameters.iter().map(argument));
            let opening = format!("{}(", signature.name);
            (Sort::Other, enclosed(&opening, &arguments, ")"))
        })
    }

    /// Parameters of one name and type share their rules, and so their bounds.
    fn parameter(&mut self, parameter: &Parameter, signature: &Signature) -> String {
        let (mut name, kind) = (parameter.name.clone(), &parameter.kind);
        match self.parameters.iter().find(|(own, ..)| *own == name) {
            Some((_, own, pattern)) if own == kind => return pattern.clone(),
            Some(_) => name = format!("{}_{name}", signature.name),
            None => {}
        }
        let pattern = match kind.item().filter(|_| parameter.takes_tuple) {
            Some(item) => {
                let item = self.item(item, &name, 0);
                let forms = format!("{} | {}", list(&item), self.long_tuple(&item, &name));
                self.helper(&name, "or_tuple", forms)
            }
            None => self.value(kind, &name, 0),
        };
        self.parameters.push((name, kind.clone(), pattern.clone()));
        pattern
    }

    /// The pattern for a value of this `kind`, which lies in `depth` collections.
    fn value(&mut self, kind: &Type, name: &str, depth: usize) -> String {
        let mut leaf = |sort, pattern: &str| self.part(name, depth, |_| (sort, pattern.to_owned()));
        match kind {
            Type::None => literal("None"),
            Type::Bool => leaf(Sort::Other, r#""False" | "True""#),
            Type::Int => leaf(Sort::Whole, "int"),
            Type::Float => leaf(Sort::Real, "decimal"),
            Type::Str(texts) if texts.is_empty() => quoted(leaf(Sort::Text, PRINTABLE)),
            Type::Str(texts) => quoted(leaf(Sort::Other, &one_of(texts))),
            Type::Optional(inner) => {
                let present = self.value(inner, name, depth);
                self.helper(name, "or_none", format!("\"None\" | {present}"))
            }
            Type::Tuple(fields) => self.part(name, depth, |grammar| {
                let field = |(kind, place)| grammar.value(kind, &format!("{name}_{place}"), depth);
                let fields = Vec::from_iter(fields.iter().zip(1..).map(field));
                let closing = if fields.len() == 1 { ",)" } else { ")" };
                (Sort::Other, enclosed("(", &fields, closing))
            }),
            Type::List(item) => list(&self.item(item, name, depth)),
            Type::Set(item) => {
                let item = self.item(item, name, depth);
                self.implied.push((item.clone(), "unique", item.clone()));
                enclosed("{", &[any_number(&item)], "}")
            }
            Type::LongTuple(item) => {
                let item = self.item(item, name, depth);
                self.long_tuple(&item, name)
            }
            Type::Dict(key, value) => {
                let entry = self.parts.len();
                let item = self.part(name, depth + 1, |grammar| {
                    let key_name = format!("{name}_key");
                    let is_text = matches!(**key, Type::Str(_));
                    let mut key = grammar.value(key, &key_name, depth + 1);
                    if key.contains(' ') && !is_text {
                        key = grammar.helper(&key_name, "whole", key);
                    }
                    let compared = match is_text {
                        true => grammar.parts[entry + 1].rule.clone(),
                        false => key.clone(),
                    };
                    grammar.implied.push((compared.clone(), "unique", compared));
                    let value = grammar.value(value, &format!("{name}_value"), depth + 1);
                    (Sort::Other, joined(&[key, literal(": "), value]))
                });
                self.parts[entry].item = Some(item.clone());
                enclosed("{", &[any_number(&item)], "}")
            }
        }
    }

    /// The pattern for any number of this `item` in a tuple, which has a comma after a lone one.
    fn long_tuple(&mut self, item: &str, name: &str) -> String {
        let comma = self.helper(name, "comma", literal(","));
        (self.implied).push((comma.clone(), "when", format!("count({item}) == 1")));
        enclosed("(", &[format!("{} ~ {comma}?", any_number(item))], ")")
    }

    /// Makes the rule that repeats in the collection of this `name`, whose items are of this `kind`.
    fn item(&mut self, kind: &Type, name: &str, depth: usize) -> String {
        let position = self.parts.len();
        let mut item = match kind.is_collection() {
            true => self.part(name, depth + 1, |grammar| {
                let inner = grammar.value(kind, &format!("{name}_item"), depth + 1);
                (Sort::Other, inner)
            }),
            false => self.value(kind, name, depth + 1),
        };
        // Only a text is more than one rule here.
        if item.contains(' ') {
            item = self.helper(name, "quoted", item);
        }
        self.parts[position].item = Some(item.clone());
        item
    }

    /// Adds a part, whose sort and pattern come from `define`, and gives its rule.
    fn part(
        &mut self,
        name: &str,
        depth: usize,
        define: impl FnOnce(&mut Self) -> (Sort, String),
    ) -> String {
        let position = self.parts.len();
        let rule = if position == 0 {
            name.to_owned()
        } else {
            self.free_rule(name)
        };
        self.parts.push(Part {
            name: name.to_owned(),
            rule: rule.clone(),
            pattern: String::new(),
            sort: Sort::Other,
            item: None,
            span: position..position,
            depth,
            call: self.call,
        });
        let (sort, pattern) = define(self);
        let end = self.parts.len();
        let part = &mut self.parts[position];
        (part.sort, part.pattern, part.span.end) = (sort, pattern, end);
        rule
    }

    fn helper(&mut self, name: &str, suffix: &str, pattern: String) -> String {
        let rule = self.free_rule(&format!("{name}_{suffix}"));
        self.helpers.push((rule.clone(), pattern));
        rule
    }

    /// The nearest thing to `name` that pest takes, and that no rule has yet.
    fn free_rule(&self, name: &str) -> String {
        let plain = |own: char| match own.is_ascii() {
            true => own.to_string(),
            false => folded(&own.to_string()).replace(|own: char| !own.is_ascii(), "_"),
        };
        let mut rule: String = name.chars().map(plain).collect();
        if rule.len() > 2 && rule == rule.to_uppercase() {
            rule = rule.to_lowercase();
        }
        let helpers = self.helpers.iter().map(|(rule, _)| rule);
        let taken = self.parts.iter().map(|part| &part.rule).chain(helpers);
        while RESERVED.contains(&&*rule) || taken.clone().any(|own| *own == rule) {
            rule.push('_');
        }
        rule
    }
}

/// The pattern for exactly this `text`.
fn literal(text: &str) -> String {
    format!("\"{}\"", escaped(text))
}

/// The pattern for any of these `texts`, as they stand between quotes.
pub(super) fn one_of(texts: &[String]) -> String {
    let mut texts = Vec::from_iter(texts.iter().map(|text| escaped(text)));
    let has_empty = texts.extract_if(.., |text| text.is_empty()).count() > 0;
    // pest takes the first that matches, so a text must come before any that it starts with.
    let starts = |text: &String| texts.iter().filter(|own| text.starts_with(*own)).count();
    let mut ranked = Vec::from_iter(texts.iter().map(|text| (starts(text), literal(text))));
    ranked.sort_by_key(|&(starts, _)| std::cmp::Reverse(starts));
    ranked.dedup();
    let choice = Vec::from_iter(ranked.into_iter().map(|(_, text)| text)).join(" | ");
    match (has_empty, choice.is_empty()) {
        (true, true) => literal(""),
        (true, false) => format!("({choice})?"),
        (false, _) => choice,
    }
}

/// The pattern for a text of these `characters`, where `a-z` is a range.
pub(super) fn of_characters(characters: &str) -> String {
    let (mut rest, mut choices) = (&Vec::from_iter(characters.chars())[..], Vec::new());
    let plain = |own: char| literal(&escaped(&own.to_string()));
    loop {
        match rest {
            [first, '-', last, others @ ..] if is_range(*first, *last) => {
                let range = *first..=*last;
                // In an input, a quote and a backslash are written with a backslash.
                if range.contains(&'"') || range.contains(&'\\') {
                    choices.extend((*first..=*last.min(&'~')).map(plain));
                    choices.extend((*last > '¡').then(|| format!("'¡'..'{last}'")));
                } else {
                    choices.push(format!("'{first}'..'{last}'"));
                }
                rest = others;
            }
            [one, others @ ..] => {
                choices.push(plain(*one));
                rest = others;
            }
            [] => return format!("({})*", choices.join(" | ")),
        }
    }
}

/// In `+-*`, the hyphen stands for itself.
fn is_range(first: char, last: char) -> bool {
    (first.is_alphanumeric() && first < last) || (first, last) == (' ', '~')
}

fn quoted(rule: String) -> String {
    joined(&[literal("\""), rule, literal("\"")])
}

fn list(item: &str) -> String {
    enclosed("[", &[any_number(item)], "]")
}

fn any_number(item: &str) -> String {
    format!("({item} ~ (\", \" ~ {item})*)?")
}

/// The pattern for these `items` with commas between them, in brackets.
fn enclosed(opening: &str, items: &[String], closing: &str) -> String {
    let mut patterns = vec![literal(opening)];
    for (position, item) in items.iter().enumerate() {
        patterns.extend((position > 0).then(|| literal(", ")));
        patterns.push(item.clone());
    }
    patterns.push(literal(closing));
    joined(&patterns)
}

/// The pattern for these `patterns` in turn. Fixed texts that meet become one.
fn joined(patterns: &[String]) -> String {
    patterns.join(" ~ ").replace("\" ~ \"", "")
}
