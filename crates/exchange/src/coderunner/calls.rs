//! Makes a `[function]` or a `[class]` of tests that are calls.
//!
//! A test's `script` gives its calls, and the pieces of its output. Matching those against the expected
//! output gives the text of each result. A text alone does not say whether `101` is a number, so there
//! may be several readings, and the importer keeps the first that the sample answer passes.

use engine::spec::interface::{Answer, Call, Family, Outcome, Parameter, Signature, Type, Value};
use engine::spec::{CompareMode, Output};
use regex::Regex;
use support::number::Number;
use support::text::toml_string;

use super::guess;
use super::heading::{Heading, Words};
use super::reading::{QuestionTest, Reading};
use super::script::{Piece, Script, ScriptCall};
use crate::exercise::{ImportedExercise, toml_list};

const NUMBER_TYPES: [&str; 4] = ["int", "long", "float", "double"];
const TEXT_TYPES: [&str; 4] = ["str", "String", "string", "char"];
const REAL_TYPES: [&str; 4] = ["float", "double", "Float", "Double"];

/// A choice that the tests leave open.
#[derive(Clone, Copy)]
struct Choices {
    /// Whether a result is a text, even if it looks like a number or a list.
    are_texts: bool,
    /// Whether a number that is always an array's length is only that, as it is in C.
    drops_lengths: bool,
}

/// One call, with what its test shows of it.
#[derive(Clone)]
struct Observation {
    /// The position of its test.
    test: usize,
    call: ScriptCall,
    /// The text of its result, and the decimal places to which that was rounded.
    result: Option<(String, Option<u32>)>,
    /// The arguments that are printed after it, by position.
    left: Vec<(usize, Value)>,
    printed: String,
}

/// The readings of the `tests`, with the likeliest first, or else why they have none.
pub(super) fn readings(
    tests: &[QuestionTest],
    family: Family,
    sample: &str,
    output: &Output,
) -> Result<Vec<Reading>, String> {
    let mut scripts = Vec::new();
    for test in tests {
        let script = Script::read(&test.code, family).filter(|_| test.input.is_empty());
        scripts.push(script.ok_or(format!(
            "{} is more than calls with plain values",
            test.name
        ))?);
    }
    let is_class = scripts
        .iter()
        .flat_map(|own| &own.calls)
        .any(|call| call.is_method);
    let class = is_class.then(|| scripts[0].calls[0].name.clone());
    let heading = |name: &str| {
        let names = match class.as_deref() == Some(name) {
            true => &[name, "__init__", "constructor"][..],
            false => &[name],
        };
        Heading::find(sample, family, names).unwrap_or_default()
    };

    let (has_sample, mut observations) = (!sample.trim().is_empty(), Vec::new());
    for (position, (test, script)) in tests.iter().zip(&scripts).enumerate() {
        let (first, others) = (&script.calls[0], &script.calls[1..]);
        if is_class
            && !(Some(&first.name) == class.as_ref() && others.iter().all(|own| own.is_method))
        {
            return Err(format!("{} does not keep to one object", test.name));
        }
        let seen = observe(
            position,
            script,
            &test.expected,
            heading,
            is_class || has_sample,
        );
        observations.extend(seen.ok_or(format!(
            "{} expects more than its calls' results",
            test.name
        ))?);
    }
    let is_c = matches!(family, Family::C | Family::Cpp);
    let mut readings = Vec::new();
    for (are_texts, drops_lengths) in [(false, is_c), (has_sample, is_c), (false, false)] {
        let mut draft = InterfaceDraft {
            family,
            choices: Choices {
                are_texts,
                drops_lengths,
            },
            output: output.clone(),
            is_class,
            ..InterfaceDraft::of(tests.len())
        };
        let reading = draft.read(&observations, heading).map(|()| draft.reading());
        readings.extend(reading.filter(|own| !readings.contains(own)));
    }
    match readings.is_empty() {
        true => Err("the tests' calls have no one signature".to_owned()),
        false => Ok(readings),
    }
}

/// Finds what the `expected` output says of each call of the `script` of this `test`. Of several
/// calls any may print, unless the `heading` of each `is_telling`.
fn observe<'a>(
    test: usize,
    script: &Script,
    expected: &str,
    heading: impl Fn(&str) -> Heading<'a>,
    is_telling: bool,
) -> Option<Vec<Observation>> {
    let of = |call: &usize| heading(&script.calls[*call].name);
    let is_alone = script.calls.len() == 1;
    let (mut pattern, mut holes) = (r"\A".to_owned(), Vec::new());
    for piece in &script.output {
        match piece {
            // CodeRunner does not mind spaces at the end of a line.
            Piece::Text(text) => pattern += &regex::escape(text).replace(' ', "(?: |(?m:$))"),
            Piece::Printed(call) if is_telling && !is_alone && !of(call).prints => {}
            _ => {
                pattern += match piece {
                    Piece::Printed(_) if is_alone => r"(|(?s:.*?)\n)",
                    Piece::Printed(_) => r"((?:.*\n)+?)",
                    Piece::Result { call, .. } if of(call).result.is_plain(&NUMBER_TYPES) => {
                        r"(\S+)"
                    }
                    _ if is_alone => "((?s:.*?))",
                    _ => "(.*?)",
                };
                holes.push(piece);
            }
        }
    }
    let lines = Vec::from_iter(expected.trim_end().lines().map(str::trim_end));
    let text = lines.join("\n") + &"\n".repeat(script.output.len() + 1);
    let found = Regex::new(&(pattern + r"\n*\z")).ok()?.captures(&text)?;

    let unseen = |call: &ScriptCall| Observation {
        test,
        call: call.clone(),
        result: None,
        left: Vec::new(),
        printed: String::new(),
    };
    let mut all = Vec::from_iter(script.calls.iter().map(unseen));
    for (piece, position) in holes.into_iter().zip(1..) {
        let text = &found[position];
        match *piece {
            Piece::Result { call, places } => all[call].result = Some((text.to_owned(), places)),
            Piece::Argument { call, position } => all[call].left.push((position, literal(text)?)),
            Piece::Printed(call) if !text.trim().is_empty() => all[call].printed = text.to_owned(),
            Piece::Printed(_) | Piece::Text(_) => {}
        }
    }
    Some(all)
}

/// Reads a value as any of the languages prints it. JavaScript gives a key no quotes.
fn literal(text: &str) -> Option<Value> {
    let is_padded = text.len() > 1 && text.starts_with('0') && !text.starts_with("0.");
    Value::parse(text).filter(|_| !is_padded).or_else(|| {
        let key = Regex::new(r"([{,]\s*)([A-Za-z_]\w*):").expect("the pattern is valid");
        Value::parse(&key.replace_all(text, "$1'$2':")).filter(|_| text.starts_with(['{', '[']))
    })
}

/// A `[function]` or a `[class]` on its way to being written.
pub(super) struct InterfaceDraft {
    family: Family,
    choices: Choices,
    pub languages: Vec<Family>,
    pub is_class: bool,
    pub signatures: Vec<Signature>,
    pub may_change: Vec<String>,
    pub is_any_order: bool,
    pub output: Output,
    /// The calls of each test, each with the position of its signature, and its line of the answer.
    pub tests: Vec<Vec<(usize, Vec<Value>, String)>>,
}

impl InterfaceDraft {
    /// An empty draft for so many `tests`.
    pub(super) fn of(tests: usize) -> Self {
        Self {
            family: Family::Python,
            choices: Choices {
                are_texts: false,
                drops_lengths: false,
            },
            languages: Vec::new(),
            is_class: false,
            signatures: Vec::new(),
            may_change: Vec::new(),
            is_any_order: false,
            output: Output {
                comparison: CompareMode::Lines,
                ..Output::default()
            },
            tests: vec![Vec::new(); tests],
        }
    }

    fn read<'a>(
        &mut self,
        all: &[Observation],
        heading: impl Fn(&str) -> Heading<'a>,
    ) -> Option<()> {
        self.languages = vec![self.family];
        let mut answered = vec![None; all.len()];
        for first in 0..all.len() {
            if answered[first].is_some() {
                continue;
            }
            let name = &all[first].call.name;
            let own = Vec::from_iter((first..all.len()).filter(|&at| all[at].call.name == *name));
            let calls = self.add_signature(
                &Vec::from_iter(own.iter().map(|&at| &all[at])),
                &heading(name),
            )?;
            for (at, (arguments, answer)) in own.into_iter().zip(calls) {
                answered[at] = Some((self.signatures.len() - 1, arguments, answer.to_string()));
            }
        }
        for (seen, call) in all.iter().zip(answered) {
            self.tests[seen.test].push(call?);
        }
        Some(())
    }

    /// Adds the signature that all these calls have, and gives the arguments and the answer of each.
    fn add_signature(
        &mut self,
        all: &[&Observation],
        heading: &Heading<'_>,
    ) -> Option<Vec<(Vec<Value>, Answer)>> {
        let (name, arity) = (&all[0].call.name, all[0].call.arguments.len());
        all.iter()
            .all(|own| own.call.arguments.len() == arity)
            .then_some(())?;
        let (returns, results) = self.results(all, &heading.result)?;
        let answer = |(seen, result): (&&Observation, Value)| Answer {
            printed: seen.printed.clone(),
            ..Answer::of(Outcome::Returned(result))
        };
        let mut calls =
            Vec::from_iter(all.iter().zip(results).map(|own| (Vec::new(), answer(own))));

        let mut parameters = Vec::new();
        let drops_lengths = self.choices.drops_lengths;
        for position in (0..arity).filter(|&at| !(drops_lengths && is_length(all, at))) {
            let (written, words) = heading
                .parameters
                .get(position)
                .cloned()
                .unwrap_or_default();
            let given = Vec::from_iter(all.iter().map(|own| &own.call.arguments[position]));
            let left = Vec::from_iter(
                all.iter()
                    .map(|own| Some(&own.left.iter().rfind(|(at, _)| *at == position)?.1)),
            );
            let values = Vec::from_iter(given.iter().chain(left.iter().flatten()).copied());
            let kind = guess::type_of(&values, words.has_any(&REAL_TYPES))?;
            let is_free = kind.can_change() && left.iter().all(Option::is_none);
            let own_name = match written {
                "" => format!("arg{}", position + 1),
                _ => written.to_owned(),
            };
            let parameter = self.parameter(name, own_name, kind, is_free);
            let typed = |value: &Value| value.clone().strictly(&parameter.kind);
            for (((arguments, answer), given), left) in calls.iter_mut().zip(&given).zip(&left) {
                let left = left.map(|own| typed(own).sorted());
                let left = left.filter(|own| *own != typed(given).sorted());
                answer
                    .changed
                    .extend(left.map(|own| (parameter.name.clone(), own)));
                arguments.push(typed(given));
            }
            // A test that does not print it says nothing of how it ends.
            let has_changed = |(_, answer): &(_, Answer)| {
                answer.changed.iter().any(|own| own.0 == parameter.name)
            };
            (left.iter().all(Option::is_some) || !calls.iter().any(has_changed)).then_some(())?;
            parameters.push(parameter);
        }
        self.signatures.push(Signature {
            name: name.clone(),
            parameters,
            returns: Some(returns),
        });
        Some(calls)
    }

    /// Makes a parameter of this `function`, whose argument may end in any way if it `is_free`. It gets
    /// a longer name if another function's of the same `name` differs from it.
    fn parameter(
        &mut self,
        function: &str,
        mut name: String,
        kind: Type,
        is_free: bool,
    ) -> Parameter {
        let mut others = self.signatures.iter().flat_map(|own| &own.parameters);
        let differs =
            |own: &Parameter| own.kind != kind || self.may_change.contains(&name) != is_free;
        if others.any(|own| own.name == name && differs(own)) {
            name = format!("{function}_{name}");
        }
        if is_free && !self.may_change.contains(&name) {
            self.may_change.push(name.clone());
        }
        Parameter::new(name, kind)
    }

    /// The type that one function returns, and each result. A result that was rounded sets the tolerance.
    fn results(
        &mut self,
        all: &[&Observation],
        declared: &Words<'_>,
    ) -> Option<(Type, Vec<Value>)> {
        let is_none =
            |own: &&Observation| own.result.as_ref().is_none_or(|(text, _)| text == "None");
        if all.iter().all(is_none) {
            return Some((Type::None, vec![Value::None; all.len()]));
        }
        let texts = Option::<Vec<_>>::from_iter(all.iter().map(|own| own.result.as_ref()))?;
        let is_flag = declared.has_any(&["bool"]);
        // Java prints a list of texts with no quotes.
        let is_text =
            |(text, _): &&(String, _)| literal(text).is_none() && !text.starts_with(['[', '{']);
        let are_texts =
            self.choices.are_texts || declared.is_plain(&TEXT_TYPES) || texts.iter().any(is_text);
        let value = |(text, _): &&(String, _)| match &**text {
            "None" | "null" | "undefined" => Some(Value::None),
            _ if are_texts => Some(Value::Str(text.clone())),
            "0" | "1" if is_flag => Some(Value::Bool(text == "1")),
            _ => literal(text),
        };
        let values = Option::<Vec<_>>::from_iter(texts.iter().map(value))?;
        let places = texts.iter().filter_map(|(_, places)| *places).min();
        let are_real = places.is_some() || declared.has_any(&REAL_TYPES);
        let kind = guess::type_of(&Vec::from_iter(&values), are_real)?;
        if let Some(places) = places {
            let half = Some(Number::scaled(5, places + 1));
            self.output.absolute = self.output.absolute.take().max(half);
        } else if self.family == Family::Cpp && kind == Type::Float {
            // `cout` prints six digits.
            self.output.relative = Some(Number::scaled(5, 6));
        }
        let values = values.into_iter().map(|own| own.strictly(&kind).sorted());
        Some((kind.clone(), values.collect()))
    }

    pub(super) fn reading(&self) -> Reading {
        let mut tables = ImportedExercise::default();
        let signatures = Vec::from_iter(self.signatures.iter().map(|own| match own.result() {
            // With this arrow, whatever it does return is ignored, as the tests ignore it.
            Type::None if !self.is_class || own.name != self.signatures[0].name => {
                format!("{own} -> None")
            }
            _ => own.to_string(),
        }));
        let mut lines = match &signatures[..] {
            [new, methods @ ..] if self.is_class => vec![
                format!("new = {}", toml_string(new)),
                format!("methods = {}", toml_list(methods)),
            ],
            [only] => vec![format!("signature = {}", toml_string(only))],
            all => vec![format!("signature = {}", toml_list(all))],
        };
        let keys = Vec::from_iter(self.languages.iter().map(|&own| super::key_of(own)));
        lines.push(format!("languages = {}", toml_list(&keys)));
        if !self.may_change.is_empty() {
            lines.push(format!("may_change = {}", toml_list(&self.may_change)));
        }
        lines.extend(self.is_any_order.then(|| "any_order = true".to_owned()));
        tables.add_table(
            if self.is_class {
                "[class]"
            } else {
                "[function]"
            },
            lines,
        );
        let heading = "# These bounds are guessed from the tests. Replace them with the statement's.\n[rules]";
        tables.add_table(heading, self.rules());
        tables.compare_by(&self.output);

        let case = |calls: &Vec<(usize, Vec<Value>, String)>| {
            let lines = calls.iter().map(|(signature, arguments, answer)| {
                let (signature, arguments) = (&self.signatures[*signature], arguments.clone());
                let answer = if answer.is_empty() {
                    String::new()
                } else {
                    format!("{answer}\n")
                };
                (
                    format!(
                        "{}\n",
                        Call {
                            signature,
                            arguments
                        }
                    ),
                    answer,
                )
            });
            lines.collect()
        };
        Reading {
            tables: tables.tables,
            driver: None,
            cases: self.tests.iter().map(case).collect(),
        }
    }

    /// Bounds that hold every test. Parameters of one name and type share theirs.
    fn rules(&self) -> Vec<String> {
        let mut pools: Vec<(String, &Parameter, Vec<&Value>)> = Vec::new();
        for (position, signature) in self.signatures.iter().enumerate() {
            let calls = self
                .tests
                .iter()
                .flatten()
                .filter(|call| call.0 == position);
            for (at, own) in signature.parameters.iter().enumerate() {
                let values = calls.clone().map(|call| &call.1[at]);
                match pools.iter_mut().find(|pool| pool.0 == own.name) {
                    Some((_, other, pool)) if other.kind == own.kind => pool.extend(values),
                    Some(_) => pools.push((
                        format!("{}_{}", signature.name, own.name),
                        own,
                        values.collect(),
                    )),
                    None => pools.push((own.name.clone(), own, values.collect())),
                }
            }
        }
        let lines = pools
            .iter()
            .flat_map(|(name, own, values)| guess::rules(name, &own.kind, values));
        // A constructor is not counted.
        let count = |calls: &Vec<_>| (calls.len() - usize::from(self.is_class)) as f64;
        let counts = self.tests.iter().map(count);
        let calls = (self.is_class || counts.clone().any(|own| own > 1.0))
            .then(|| format!("calls.count = \"{}\"", guess::range(counts)));
        lines.chain(calls).collect()
    }
}

/// Whether the argument at this `position` is, in `all` the calls, the length of one other argument.
fn is_length(all: &[&Observation], position: usize) -> bool {
    let measures = |other: usize| {
        all.iter().all(
            |own| match (&own.call.arguments[other], &own.call.arguments[position]) {
                (Value::List(items), Value::Int(length)) => {
                    *length == Number::from(items.len() as u64)
                }
                _ => false,
            },
        )
    };
    (0..all[0].call.arguments.len()).any(measures)
}
