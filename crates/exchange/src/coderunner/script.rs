//! Reads a test's code for the calls that it makes, and for the shape of what it prints.
//!
//! Such code is nearly the same in all five languages, so one reader takes them all. It knows literals,
//! variables that hold them, calls, and the usual ways to print. `print("n =", f([1, 2]))` makes one
//! call, and prints the text `n = `, that call's result, and a line end. Any other code gives `None`.

use std::collections::HashMap;
use std::sync::LazyLock;

use engine::spec::interface::{Family, Value};
use regex::Regex;

/// The most brackets that may be open at once.
const MAX_DEPTH: usize = 30;
/// The most values that a test may have, if each use of a variable copies what it holds.
const MAX_TOKENS: usize = 1 << 20;

/// A place for a value in the format of `printf`.
static CONVERSION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%(?:(?<mark>[%n])|(?:\.(?<places>\d))?[lzh]*(?<letter>[diufscb])|)")
        .expect("the pattern is valid")
});
/// The same in a text of Python's.
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{(?<code>[^{}:]*)(?::\.(?<places>\d)f)?\}|[{}]").expect("the pattern is valid")
});

/// Cuts `code` into words, numbers, texts and marks. Only Python and JavaScript keep their line ends.
pub(super) fn tokens(code: &str, family: Family) -> Vec<&str> {
    static TOKENS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let rest = r#"f?"(?:[^"\\\n]|\\.)*"|f?'(?:[^'\\\n]|\\.)*'|\.?\d[\d.]*(?:[eE][+-]?\d+)?\w*|\w+|<<|->|[=!<>+*/-]=|=>|\S|\n"#;
        [r"#.*", r"//.*|/\*(?s:.*?)\*/|std::"].map(|skipped| {
            Regex::new(&format!("(?:{skipped})|({rest})")).expect("the pattern is valid")
        })
    });
    let has_lines = matches!(family, Family::Python | Family::JavaScript);
    let found = TOKENS[usize::from(family != Family::Python)].captures_iter(code);
    let found = found.filter_map(|own| Some(own.get(1)?.as_str()));
    found.filter(|&own| has_lines || own != "\n").collect()
}

pub(super) fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && !token.ends_with(['"', '\''])
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct ScriptCall {
    pub name: String,
    pub arguments: Vec<Value>,
    /// Whether it is a method of the object that the first call made.
    pub is_method: bool,
}

/// A part of what a test prints. A number here is the position of a call.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Piece {
    Text(String),
    /// What the call returns, perhaps rounded to so many decimal `places`.
    Result {
        call: usize,
        places: Option<u32>,
    },
    /// The argument at this `position`, as the call leaves it.
    Argument {
        call: usize,
        position: usize,
    },
    /// What the call itself prints.
    Printed(usize),
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Script {
    pub calls: Vec<ScriptCall>,
    pub output: Vec<Piece>,
}

impl Script {
    pub(super) fn read(code: &str, family: Family) -> Option<Self> {
        let mut reader = Reader {
            rest: tokens(code, family).into_iter().rev().collect(),
            family,
            script: Self::default(),
            variables: HashMap::new(),
            depth: 0,
            spent: 0,
        };
        while !reader.rest.is_empty() {
            if !reader.skips(";") && !reader.skips("\n") {
                reader.statement()?;
                [";", "\n", ""].contains(&reader.peek()).then_some(())?;
            }
        }
        Some(reader.script).filter(|script| !script.calls.is_empty())
    }
}

/// What is known of an expression.
#[derive(Clone, Default)]
struct Term<'a> {
    /// Its value, unless that comes from a call.
    value: Option<Value>,
    /// How it prints, if that is known.
    pieces: Option<Vec<Piece>>,
    /// The variable that it is.
    variable: Option<&'a str>,
    /// The number of tokens that it stands for.
    size: usize,
}

impl Term<'_> {
    fn literal(value: Value) -> Self {
        let text = match &value {
            Value::Str(text) => Some(text.clone()),
            Value::Int(whole) => Some(whole.to_string()),
            _ => None,
        };
        Self {
            value: Some(value),
            pieces: text.map(|text| vec![Piece::Text(text)]),
            ..Self::default()
        }
    }

    fn printing(pieces: Vec<Piece>) -> Self {
        Self {
            pieces: Some(pieces),
            ..Self::default()
        }
    }

    /// The call whose result it is.
    fn call(&self) -> Option<usize> {
        match self.pieces.as_deref()? {
            [Piece::Result { call, places: None }] => Some(*call),
            _ => None,
        }
    }

    fn text(&self) -> Option<&str> {
        match &self.value {
            Some(Value::Str(text)) => Some(text),
            _ => None,
        }
    }

    /// How it prints, with so many decimal `places` if they are given.
    fn rounded(self, places: Option<&str>) -> Option<Vec<Piece>> {
        let Some(places) = places else {
            return self.pieces;
        };
        let (call, places) = (self.call()?, Some(places.parse().ok()?));
        Some(vec![Piece::Result { call, places }])
    }
}

struct Reader<'a> {
    /// The tokens that are left, with the next one last.
    rest: Vec<&'a str>,
    family: Family,
    script: Script,
    variables: HashMap<&'a str, Term<'a>>,
    /// How many brackets are open.
    depth: usize,
    /// How many tokens have been read, counting those behind each use of a variable.
    spent: usize,
}

impl<'a> Reader<'a> {
    fn peek(&mut self) -> &'a str {
        while self.depth > 0 && self.rest.pop_if(|own| *own == "\n").is_some() {}
        self.rest.last().copied().unwrap_or_default()
    }

    fn next(&mut self) -> Option<&'a str> {
        self.peek();
        self.spent += 1;
        self.rest.pop().filter(|_| self.spent <= MAX_TOKENS)
    }

    fn skips(&mut self, token: &str) -> bool {
        self.peek() == token && self.rest.pop().is_some()
    }

    fn statement(&mut self) -> Option<()> {
        if self.skips("cout") {
            while self.skips("<<") {
                let pieces = match self.skips("endl") {
                    true => vec![Piece::Text("\n".to_owned())],
                    false => self.term()?.pieces?,
                };
                self.script.output.extend(pieces);
            }
            return Some(());
        }
        let mut has_declared = false;
        while let Some(declared) = self.declaration() {
            declared?;
            has_declared = true;
            if self.family == Family::Python || !self.skips(",") {
                break;
            }
        }
        if !has_declared {
            // A statement that prints has nothing left to show.
            let term = self.term()?;
            if term.pieces != Some(Vec::new()) {
                self.script.output.push(Piece::Printed(term.call()?));
            }
        }
        Some(())
    }

    /// Reads a statement that sets a variable, if that comes next. The inner result says if it could.
    fn declaration(&mut self) -> Option<Option<()>> {
        let mut angles = 0;
        let is_in_type = |&token: &&str| {
            angles += i32::from(token == "<") - i32::from(token == ">");
            let is_word = token.starts_with(|first: char| first.is_alphanumeric() || first == '_');
            is_word || ["*", "&", "[", "]", "<", ">"].contains(&token) || token == "," && angles > 0
        };
        let head = Vec::from_iter(self.rest.iter().rev().copied().take_while(is_in_type));
        let names = Vec::from_iter(head.iter().copied().filter(|own| is_name(own)));
        let after = self.rest.iter().rev().nth(head.len()).copied();
        let is_typed = names.len() > 1 && self.family != Family::Python;
        let is_constructed = is_typed && self.family == Family::Cpp;
        if !(after == Some("=") && (is_typed || head.len() == 1) || is_constructed) {
            return None;
        }
        self.rest.truncate(self.rest.len() - head.len());
        Some(self.initialiser(&head, &names))
    }

    /// Reads the value of the variable that this `head` declares, whose name is the last of its `names`.
    fn initialiser(&mut self, head: &[&str], names: &[&'a str]) -> Option<()> {
        let before = self.spent;
        let mut term = match self.peek() {
            "=" => self.next().and_then(|_| self.term())?,
            "{" => self.term()?,
            ";" if names[0] == "vector" => Term::literal(Value::List(Vec::new())),
            "(" => self.next().and_then(|_| self.applied(names[0]))?,
            _ => self.called(names[0], Vec::new(), false)?,
        };
        // C fills the rest of a longer array with zeros.
        let size = head.iter().find_map(|own| own.parse::<usize>().ok());
        if let (Some(size), Some(Value::List(items))) = (size, &term.value) {
            (size == items.len()).then_some(())?;
        }
        term.size = self.spent - before;
        self.variables.insert(names.last()?, term);
        Some(())
    }

    /// Reads an expression, in which texts may be joined or formatted.
    fn term(&mut self) -> Option<Term<'a>> {
        let first = self.operand()?;
        if self.family == Family::Python && self.skips("%") {
            let values = match self.skips("(") {
                true => self.items(")")?,
                false => vec![self.operand()?],
            };
            return formatted(first.text()?, values).map(Term::printing);
        }
        let mut terms = vec![first];
        while self.skips("+") {
            terms.push(self.operand()?);
        }
        if terms.len() == 1 {
            return terms.pop();
        }
        // Otherwise it is a sum.
        terms[..2].iter().find_map(Term::text)?;
        let pieces = Option::<Vec<_>>::from_iter(terms.into_iter().map(|term| term.pieces))?;
        Some(Term::printing(pieces.concat()))
    }

    fn operand(&mut self) -> Option<Term<'a>> {
        let mut term = self.primary()?;
        while self.skips(".") || self.skips("->") {
            let name = self.next()?;
            self.skips("(").then_some(())?;
            let arguments = self.items(")")?;
            term = match (name, term.text()) {
                ("format", Some(text)) => {
                    let mut arguments = arguments.into_iter();
                    filled(text, |code| arguments.next().filter(|_| code.is_empty()))?
                }
                ("toFixed", _) => {
                    let places = arguments.first()?.value.as_ref()?.to_string();
                    Term::printing(term.rounded(Some(&places))?)
                }
                _ if term.call() == Some(0) && is_capitalised(&self.script.calls[0].name) => {
                    self.called(name, arguments, true)?
                }
                _ => return None,
            };
        }
        Some(term)
    }

    fn primary(&mut self) -> Option<Term<'a>> {
        let is_like_c = !matches!(self.family, Family::Python | Family::JavaScript);
        let value = match self.next()? {
            "[" => Value::List(self.values("]")?),
            "{" if is_like_c => Value::List(self.values("}")?),
            "{" => self.braces()?,
            // This is an array of C, as in `(int[]){1, 2}`.
            "(" if is_like_c => return self.after_type().filter(|own| own.value.is_some()),
            "(" => {
                let is_tuple = self.has_comma();
                let mut items = self.items(")")?;
                if !is_tuple && items.len() == 1 {
                    return items.pop();
                }
                Value::Tuple(Option::from_iter(items.into_iter().map(|own| own.value))?)
            }
            "new" | "vector" if is_like_c => return self.after_type(),
            "new" => return self.next().and_then(|name| self.named(name)),
            "NULL" | "nullptr" => Value::List(Vec::new()),
            "-" => Value::parse(&format!("-{}", self.next()?.trim_end_matches(['L', 'f'])))?,
            word @ ("None" | "null" | "True" | "true" | "False" | "false") => Value::parse(word)?,
            name if is_name(name) => return self.named(name),
            text if text.starts_with('f') => {
                let Value::Str(text) = Value::parse(&text[1..])? else {
                    return None;
                };
                return self.interpolated(&text);
            }
            other => Value::parse(other.trim_end_matches(['L', 'f']))?,
        };
        Some(Term::literal(value))
    }

    /// Whether the bracket that has just been opened has a comma of its own.
    fn has_comma(&self) -> bool {
        let mut open = 1;
        let mut inside = self.rest.iter().rev().map_while(|&token| {
            open += i32::from("([{".contains(token)) - i32::from(")]}".contains(token));
            (open > 0).then_some(open == 1 && token == ",")
        });
        inside.any(|is_comma| is_comma)
    }

    /// Reads the rest of a type, and then the array or the object that is made of it.
    fn after_type(&mut self) -> Option<Term<'a>> {
        let name = self.peek();
        while !["{", "(", ""].contains(&self.peek()) {
            let token = self.next()?;
            (is_name(token) || "[]<>*)".contains(token)).then_some(())?;
        }
        match self.peek() {
            "{" => self.primary(),
            _ if is_capitalised(name) => self.next().and_then(|_| self.applied(name)),
            _ => None,
        }
    }

    /// Reads the rest of a set or a dictionary.
    fn braces(&mut self) -> Option<Value> {
        let (mut items, mut entries) = (Vec::new(), Vec::new());
        self.each("}", |reader| {
            let key = match reader.family == Family::JavaScript && is_name(reader.peek()) {
                true => Value::Str(reader.next()?.to_owned()),
                false => reader.term()?.value?,
            };
            match reader.skips(":") {
                true => entries.push((key, reader.term()?.value?)),
                false => items.push(key),
            }
            Some(())
        })?;
        match items.is_empty() {
            true => Some(Value::Dict(entries)),
            false => entries.is_empty().then_some(Value::Set(items)),
        }
    }

    /// Reads a variable or a call, which starts with this `name`.
    fn named(&mut self, name: &'a str) -> Option<Term<'a>> {
        if let Some(term) = self.variables.get(name) {
            self.spent += term.size;
            let variable = Some(name);
            return (self.spent <= MAX_TOKENS).then(|| Term {
                variable,
                ..term.clone()
            });
        }
        let mut path = name.to_owned();
        while self.skips(".") {
            path = format!("{path}.{}", self.next()?);
        }
        self.skips("(").then_some(())?;
        self.applied(path.trim_start_matches("java.util."))
    }

    /// Reads the arguments of the function with this `path`, and gives what that makes of them.
    fn applied(&mut self, path: &str) -> Option<Term<'a>> {
        let mut terms = self.items(")")?;
        let mut pieces = match (path, &terms[..]) {
            ("print" | "console.log" | "puts" | "System.out.println" | "System.out.print", _) => {
                let all = Option::<Vec<_>>::from_iter(terms.into_iter().map(|own| own.pieces))?;
                all.join(&Piece::Text(" ".to_owned()))
            }
            ("printf" | "System.out.printf" | "System.out.format", [_, ..]) => {
                formatted(terms.remove(0).text()?, terms)?
            }
            ("String.format", [_, ..]) => {
                return formatted(terms.remove(0).text()?, terms).map(Term::printing);
            }
            ("round", [term, places]) => {
                let places = places.value.as_ref()?.to_string();
                return term.clone().rounded(Some(&places)).map(Term::printing);
            }
            ("Arrays.toString" | "Arrays.deepToString" | "JSON.stringify" | "repr", [term]) => {
                return term.pieces.clone().map(Term::printing);
            }
            ("ArrayList", [_]) => return terms.pop(),
            ("List.of" | "Arrays.asList", _) | ("ArrayList", []) => {
                let items = Option::from_iter(terms.into_iter().map(|own| own.value))?;
                return Some(Term::literal(Value::List(items)));
            }
            ("set", []) => return Some(Term::literal(Value::Set(Vec::new()))),
            // Only Java calls a function through its class.
            _ if path.contains('.') && self.family != Family::Java => return None,
            _ => return self.called(path.rsplit('.').next()?, terms, false),
        };
        if ["print", "console.log", "puts", "System.out.println"].contains(&path) {
            pieces.push(Piece::Text("\n".to_owned()));
        }
        self.script.output.extend(pieces);
        Some(Term::printing(Vec::new()))
    }

    /// Notes a call of the student's code. A variable that is passed to it may then have changed.
    fn called(&mut self, name: &str, terms: Vec<Term<'a>>, is_method: bool) -> Option<Term<'a>> {
        let (call, mut arguments) = (self.script.calls.len(), Vec::new());
        for (position, term) in terms.into_iter().enumerate() {
            let value = term.value?;
            if let Some(variable) = term.variable.and_then(|own| self.variables.get_mut(own))
                && matches!(value, Value::List(_) | Value::Set(_) | Value::Dict(_))
            {
                variable.pieces = Some(vec![Piece::Argument { call, position }]);
            }
            arguments.push(value);
        }
        self.script.calls.push(ScriptCall {
            name: name.to_owned(),
            arguments,
            is_method,
        });
        Some(Term::printing(vec![Piece::Result { call, places: None }]))
    }

    /// Reads the expressions in the `text` of an f-string.
    fn interpolated(&mut self, text: &str) -> Option<Term<'a>> {
        filled(text, |code| {
            let mut inner = Reader {
                rest: tokens(code, self.family).into_iter().rev().collect(),
                family: self.family,
                script: std::mem::take(&mut self.script),
                variables: self.variables.clone(),
                depth: self.depth + 1,
                spent: self.spent + self.variables.values().map(|own| own.size).sum::<usize>(),
            };
            let pieces = inner.term()?.pieces.filter(|_| inner.rest.is_empty());
            (self.script, self.spent) = (inner.script, inner.spent);
            pieces.map(Term::printing)
        })
    }

    fn values(&mut self, closes: &str) -> Option<Vec<Value>> {
        self.items(closes)?
            .into_iter()
            .map(|own| own.value)
            .collect()
    }

    fn items(&mut self, closes: &str) -> Option<Vec<Term<'a>>> {
        let mut terms = Vec::new();
        self.each(closes, |reader| reader.term().map(|own| terms.push(own)))?;
        Some(terms)
    }

    /// Reads items with commas between them, and the bracket that `closes` them.
    fn each(&mut self, closes: &str, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.depth += 1;
        (self.depth <= MAX_DEPTH).then_some(())?;
        while !self.skips(closes) {
            item(self)?;
            (self.skips(",") || self.peek() == closes).then_some(())?;
        }
        self.depth -= 1;
        Some(())
    }
}

fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// The pieces of a `text` in which each of the `places` is replaced as `fill` says.
fn replaced(
    text: &str,
    places: &Regex,
    mut fill: impl FnMut(&regex::Captures<'_>) -> Option<Vec<Piece>>,
) -> Option<Vec<Piece>> {
    let (mut pieces, mut end) = (Vec::new(), 0);
    for found in places.captures_iter(text) {
        let whole = found.get_match();
        pieces.push(Piece::Text(text[end..whole.start()].to_owned()));
        pieces.extend(fill(&found)?);
        end = whole.end();
    }
    pieces.push(Piece::Text(text[end..].to_owned()));
    Some(pieces)
}

/// What `printf` prints of these `terms`.
fn formatted(format: &str, terms: Vec<Term<'_>>) -> Option<Vec<Piece>> {
    let mut terms = terms.into_iter();
    replaced(format, &CONVERSION, |found| {
        let part = |name| found.name(name).map(|own| own.as_str());
        if let Some(mark) = part("mark") {
            return Some(vec![Piece::Text(mark.replace('n', "\n"))]);
        }
        let places = part("places").or((part("letter")? == "f").then_some("6"));
        terms.next()?.rounded(places)
    })
}

/// What Python makes of a `text` with fields, given the `term` for the code in each.
fn filled<'a>(text: &str, mut term: impl FnMut(&str) -> Option<Term<'a>>) -> Option<Term<'a>> {
    let pieces = replaced(text, &FIELD, |found| {
        term(found.name("code")?.as_str())?.rounded(found.name("places").map(|own| own.as_str()))
    });
    pieces.map(Term::printing)
}
