//! The keys for a signature's grammar: the teacher's `[rules]`, and defaults for what they leave open.
//!
//! A key on a parameter goes to each part of it that it fits, unless that part has its own. So with
//! `grid: list[list[int]]`, `grid = { count = "1..=5", range = "0..=9" }` counts the rows, and bounds
//! the cells. Every key keeps its place in `spec.toml`, so that messages point at what was written.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use support::config::{DerivedTable, Entry, Table};
use support::text::{quote, suggest};

use super::grammar::{Grammar, Part, Sort, of_characters, one_of};
use super::{Result, Type};

const NUMBERS: &[Sort] = &[Sort::Whole, Sort::Real];
const TEXTS: &[Sort] = &[Sort::Text];
/// The keys that are for numbers or texts, wherever in a parameter those are.
const SPREADING: [(&str, &[Sort]); 10] = [
    ("range", NUMBERS),
    ("equals", NUMBERS),
    ("order", NUMBERS),
    ("decimals", &[Sort::Real]),
    ("length", TEXTS),
    ("chars", TEXTS),
    ("pattern", TEXTS),
    ("words", TEXTS),
    ("one_of", &[Sort::Text, Sort::Whole, Sort::Real]),
    ("interesting", &[Sort::Text, Sort::Whole, Sort::Real]),
];

/// The cube of a default number fits in C's `int`.
const RANGE: [i64; 2] = [-1000, 1000];
/// A constructor's number is usually a capacity, which a test must be able to fill.
const CONSTRUCTOR_RANGE: [i64; 2] = [1, 10];
const LENGTH: [i64; 2] = [0, 20];
const COUNT: [i64; 2] = [0, 20];
/// These are the counts where one collection holds another, and where the two make a matrix.
const NESTED_COUNT: [i64; 2] = [0, 8];
const MATRIX_COUNT: [i64; 2] = [1, 8];
const CALLS: [i64; 2] = [1, 60];

/// A text in quotes, a name in the brackets of `len`, or any other name.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"'[^']*'|\blen\(\s*(?<counted>\w+)(?<row>\[0\])?\s*\)|\b(?<name>\w+)\b(?<call>\s*\()?";
    Regex::new(pattern).expect("the pattern is valid")
});

struct Bounder<'g, 'a> {
    grammar: &'g mut Grammar,
    keys: DerivedTable<'a>,
    /// The parts that are the rows or the cells of a matrix.
    in_matrix: Vec<usize>,
    /// The parts whose values a key has listed or given a form, so that they need no default bounds.
    spelt_out: Vec<usize>,
}

/// Derives the keys from the manifest's `root`. Some of them change the `grammar`'s patterns instead.
pub(super) fn keys<'a>(grammar: &mut Grammar, root: Table<'a>) -> Result<DerivedTable<'a>> {
    let mut bounder = Bounder {
        grammar,
        keys: DerivedTable::new(root),
        in_matrix: Vec::new(),
        spelt_out: Vec::new(),
    };
    let mut named = Vec::new();
    for entry in root
        .read("rules", Entry::any_table)?
        .into_iter()
        .flat_map(Table::entries)
    {
        named.push((bounder.part_named(entry)?, entry.any_table()?));
    }
    // A part comes after those around it, so its own keys replace theirs.
    named.sort_by_key(|&(part, _)| part);
    let mut keys = Vec::new();
    for (part, table) in named {
        keys.extend(table.entries().map(|entry| (part, entry)));
    }
    // Any expression may speak of a matrix's width.
    keys.sort_by_key(|(_, entry)| entry.key() != "rectangular");
    for (part, entry) in keys {
        bounder.place(part, entry)?;
    }
    let signature = root.get("function").or(root.get("class"));
    bounder.fill_in(signature.expect("the spec has a signature"));
    Ok(bounder.keys)
}

impl<'a> Bounder<'_, 'a> {
    fn position_of(&self, name: &str) -> Option<usize> {
        self.grammar
            .parts
            .iter()
            .rposition(|part| part.name == name)
    }

    fn part_named(&self, entry: Entry<'_>) -> Result<usize> {
        self.position_of(entry.key()).ok_or_else(|| {
            let known = self.grammar.parts[1..]
                .iter()
                .map(|part| part.name.as_str());
            let message = format!("the signature has nothing named {}", quote(entry.key()));
            entry.key_error(message).note(suggest(entry.key(), known))
        })
    }

    /// Puts one key of the part at this `position` on the rules that it is for.
    fn place(&mut self, position: usize, entry: Entry<'a>) -> Result<()> {
        let (parts, key) = (&self.grammar.parts, entry.key());
        let part = &parts[position];
        let unfit = |what| {
            entry.key_error(format!(
                "`{key}` is for {what}, and `{}` has none",
                part.name
            ))
        };
        if let Some((_, sorts)) = SPREADING.iter().find(|(own, _)| *own == key) {
            let mut fitting = Vec::from_iter(part.span.clone());
            fitting.retain(|&inner| sorts.contains(&parts[inner].sort));
            // A list of texts and numbers is told apart by what the key lists.
            if matches!(key, "one_of" | "interesting") && fitting.len() > 1 {
                let is_text = entry.elements().iter().all(|own| own.string().is_ok());
                fitting.retain(|&inner| (parts[inner].sort == Sort::Text) == is_text);
            }
            return match (fitting.is_empty(), *sorts) {
                (true, TEXTS) if key == "length" && part.item.is_some() => {
                    Err(unfit("texts").note("the number of items is `count`"))
                }
                (true, TEXTS) => Err(unfit("texts")),
                (true, [Sort::Real]) => Err(unfit("numbers of type `float`")),
                (true, _) => Err(unfit("numbers")),
                (false, _) => fitting
                    .into_iter()
                    .try_for_each(|inner| self.set(inner, entry)),
            };
        }
        match (key, &part.item) {
            ("count" | "same" | "rectangular", None) if part.sort == Sort::Text => {
                Err(unfit("items").note("the number of characters is `length`"))
            }
            ("count" | "same" | "rectangular", None) => Err(unfit("items")),
            ("rectangular", Some(_)) if !entry.boolean()? => Ok(()),
            ("rectangular", Some(row)) => {
                let width = self.width_of(part).ok_or_else(|| unfit("rows"))?;
                self.keys.add(row, "same", entry.saying(&width));
                self.in_matrix.extend([position, position + 1]);
                Ok(())
            }
            ("assert", _) => entry.list(|one| self.assert(position, one)).map(drop),
            _ => self.set(position, entry),
        }
    }

    /// The expression for the length of a row, if the `part` is a collection of rows or of texts.
    fn width_of(&self, part: &Part) -> Option<String> {
        let inner = self.grammar.parts[part.span.clone()].get(1);
        match inner.and_then(|cell| cell.item.as_ref()) {
            Some(cell) => Some(format!("count({cell})")),
            None => (part.sort == Sort::Text).then(|| format!("len({})", part.rule)),
        }
    }

    /// The same for use outside a matrix, where all of its cells have been read.
    fn matrix_width(&self, part: &Part) -> Option<String> {
        let rows = part
            .item
            .as_ref()
            .filter(|_| self.in_matrix.contains(&part.span.start))?;
        let width = self.width_of(part)?;
        let cells = if part.sort == Sort::Text {
            format!("sum({width})")
        } else {
            width
        };
        Some(format!("({cells} // max(1, count({rows})))"))
    }

    /// Sets a key that fits the part at this `position`.
    fn set(&mut self, position: usize, entry: Entry<'a>) -> Result<()> {
        let part = &self.grammar.parts[position];
        let (key, rule) = (entry.key(), part.rule.clone());
        let pattern = match key {
            "chars" if entry.string()?.is_empty() => return Err(entry.must_be("some characters")),
            "chars" => of_characters(entry.string()?),
            "pattern" => entry.string()?.to_owned(),
            "one_of" if part.sort == Sort::Text => {
                self.spelt_out.push(position);
                one_of(&entry.list(|own| own.string().map(str::to_owned))?)
            }
            "one_of" => return self.choose_numbers(&rule, entry),
            "words" | "interesting" if part.sort == Sort::Text => {
                self.keys.set(&rule, key, entry.reworded(&str::to_owned));
                return Ok(());
            }
            _ => {
                let item = part
                    .item
                    .clone()
                    .filter(|_| matches!(key, "count" | "same" | "graph" | "polygon"));
                let value = match entry.string() {
                    Ok(bounds) if self.looks_ahead(position, bounds) && key == "range" => {
                        entry.saying(&self.without_later_ends(position, entry, bounds))
                    }
                    _ => entry.reworded(&|text| self.in_rules(position, text)),
                };
                self.keys.set(&item.unwrap_or(rule), key, value);
                return Ok(());
            }
        };
        self.grammar.parts[position].pattern = pattern;
        Ok(())
    }

    fn choose_numbers(&mut self, rule: &str, entry: Entry<'a>) -> Result<()> {
        let mut numbers = entry.list(Entry::number)?;
        numbers.sort();
        let range = format!("{}..={}", numbers[0], numbers[numbers.len() - 1]);
        let tests = Vec::from_iter(numbers.iter().map(|number| format!("{rule} == {number}")));
        self.keys.set(rule, "range", entry.saying(&range));
        self.keys
            .set(rule, "interesting", entry.reworded(&str::to_owned));
        self.keys
            .add(rule, "assert", entry.saying(&tests.join(" || ")));
        Ok(())
    }

    /// An assert about a later parameter, or about a whole collection, is checked when the call ends.
    fn assert(&mut self, mut position: usize, entry: Entry<'a>) -> Result<()> {
        let (part, text) = (&self.grammar.parts[position], entry.string()?);
        let totals = ["sum", "min", "max", "count", "distinct", "len"];
        let totals = &totals[..totals.len() - usize::from(part.sort == Sort::Text)];
        let has = |total| {
            text.replace(' ', "")
                .contains(&format!("{total}({})", part.name))
        };
        let is_of_all = part.depth == 1 && part.item.is_some() && totals.iter().any(has);
        if is_of_all || (part.depth == 0 && self.looks_ahead(position, text)) {
            position = part.call;
        }
        let value = entry.reworded(&|text| self.in_rules(position, text));
        self.keys
            .add(&self.grammar.parts[position].rule, "assert", value);
        Ok(())
    }

    /// Whether an expression on the part at this `position` names a later parameter of its call.
    fn looks_ahead(&self, position: usize, text: &str) -> bool {
        let part = &self.grammar.parts[position];
        let later = part.span.end..self.grammar.parts[part.call].span.end;
        let names = NAME
            .captures_iter(text)
            .filter(|found| found.name("call").is_none());
        let mut names = names.filter_map(|found| found.name("counted").or(found.name("name")));
        let is_later = |name: &str| {
            self.position_of(name)
                .is_some_and(|own| later.contains(&own))
        };
        part.depth == 0 && names.any(|name| is_later(name.as_str()))
    }

    /// Turns each end of these `bounds` that looks ahead into an assert, and gives what is left.
    fn without_later_ends(&mut self, position: usize, entry: Entry<'a>, bounds: &str) -> String {
        let (low, high) = bounds.split_once("..").unwrap_or((bounds, ""));
        let (high, below) = high
            .strip_prefix('=')
            .map_or((high, "<"), |own| (own, "<="));
        let Part { rule, call, .. } = &self.grammar.parts[position];
        let mut kept = [String::new(), String::new()];
        for (side, (end, sign)) in [(low, ">="), (high, below)].into_iter().enumerate() {
            let written = self.in_rules(position, end);
            if self.looks_ahead(position, end) {
                let test = entry.saying(&format!("{rule} {sign} ({written})"));
                self.keys
                    .add(&self.grammar.parts[*call].rule, "assert", test);
            } else {
                kept[side] = if sign == "<=" {
                    format!("={written}")
                } else {
                    written
                };
            }
        }
        kept.join("..")
    }

    /// Words an expression on the part at this `position` in the grammar's own names. It may be written
    /// as in Python, with `and`, `or`, `len(xs)`, and `len(grid[0])` for the width of a matrix.
    fn in_rules(&self, position: usize, text: &str) -> String {
        let part =
            |name: regex::Match<'_>| Some(&self.grammar.parts[self.position_of(name.as_str())?]);
        let reword = |found: &Captures<'_>| {
            let named = found.name("name").filter(|_| found.name("call").is_none());
            match (found.name("counted").and_then(part), named.and_then(part)) {
                (Some(counted), _) if found.name("row").is_some() => {
                    self.matrix_width(counted).unwrap_or(found[0].to_owned())
                }
                (Some(counted), _) => match &counted.item {
                    Some(item) if !counted.span.contains(&position) => format!("count({item})"),
                    _ => format!("len({})", counted.rule),
                },
                (None, Some(named)) => named.rule.clone(),
                (None, None) => match found.name("name").map(|own| own.as_str()) {
                    Some("and") => found[0].replace("and", "&&"),
                    Some("or") => found[0].replace("or", "||"),
                    _ => found[0].to_owned(),
                },
            }
        };
        NAME.replace_all(text, reword).into_owned()
    }

    /// Adds the keys that the types imply, and the default bounds. Their place is the `signature`.
    fn fill_in(&mut self, signature: Entry<'a>) {
        for (rule, key, value) in &self.grammar.implied {
            self.keys.set(rule, key, signature.saying(value));
        }
        let parts = &self.grammar.parts;
        for (position, part) in parts.iter().enumerate() {
            let is_exact = self.keys.text(&part.rule, "equals").is_some();
            let mut bound = |rule: &str, key, default| {
                if let Some(bounds) = closed(self.keys.text(rule, key), default) {
                    self.keys.reword(rule, key, signature.saying(&bounds));
                }
            };
            if let Some(item) = &part.item {
                let is_nested = parts[part.span.clone()].iter().any(|own| own.depth > 1);
                let default = match part.depth {
                    0 => CALLS,
                    _ if self.in_matrix.contains(&position) => MATRIX_COUNT,
                    _ if is_nested => NESTED_COUNT,
                    _ => COUNT,
                };
                bound(item, "count", default);
            }
            let is_capacity = self.grammar.is_class && part.call == 1 && part.depth == 0;
            match part.sort {
                _ if is_exact => {}
                Sort::Whole if is_capacity => bound(&part.rule, "range", CONSTRUCTOR_RANGE),
                Sort::Whole | Sort::Real => bound(&part.rule, "range", RANGE),
                Sort::Text if !self.spelt_out.contains(&position) => {
                    bound(&part.rule, "length", LENGTH)
                }
                Sort::Text | Sort::Other => {}
            }
        }
    }
}

impl Type {
    /// The keys that spell out the default bounds of a parameter of this type, as far as keys on the
    /// whole parameter can.
    pub fn default_bounds(&self, is_constructors: bool, is_matrix: bool) -> Vec<(&str, String)> {
        let layers = self.layers();
        let has = |is_wanted: fn(&Self) -> bool| layers.iter().any(|own| is_wanted(own.1));
        let count = match layers.iter().any(|&(depth, _)| depth > 1) {
            _ if is_matrix => MATRIX_COUNT,
            true => NESTED_COUNT,
            false => COUNT,
        };
        let is_capacity = is_constructors && *self.present() == Self::Int;
        let range = if is_capacity {
            CONSTRUCTOR_RANGE
        } else {
            RANGE
        };
        let keys = [
            ("count", count, self.is_collection()),
            (
                "range",
                range,
                has(|own| matches!(own, Self::Int | Self::Float)),
            ),
            ("length", LENGTH, has(|own| *own == Self::Str(Vec::new()))),
        ];
        let keys = keys.into_iter().filter(|&(.., fits)| fits);
        Vec::from_iter(keys.map(|(key, [least, most], _)| (key, format!("{least}..={most}"))))
    }
}

/// The bounds that were `written`, with a `default` for each end that they lack, if they lack one.
fn closed(written: Option<String>, [least, most]: [i64; 2]) -> Option<String> {
    let written = written.unwrap_or("..".to_owned());
    // A default end must leave room beyond the one that was given.
    let beyond = |end: &str, function, default: i64, sign: i64| match end.trim().parse::<i64>() {
        Ok(given) if sign * given < sign * default => default.to_string(),
        _ if default == 0 => default.to_string(),
        _ => format!("{function}({default}, ({end}) + {})", sign * (most - least)),
    };
    match written.trim().split_once("..")? {
        ("", "") => Some(format!("{least}..={most}")),
        (low, "") => Some(format!("{low}..={}", beyond(low, "max", most, 1))),
        ("", high) => Some(format!(
            "{}..{high}",
            beyond(high.trim_start_matches('='), "min", least, -1)
        )),
        _ => None,
    }
}
