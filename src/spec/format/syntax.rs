//! From a grammar's text to its rules. This is the only module that knows `pest_meta`.
//!
//! It converts pest's parse tree rather than its AST, which has lost the places that messages point at.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use index_vec::IndexVec;
use pest::error::InputLocation;
use pest::iterators::Pair;
use pest_meta::parser::{self, Rule as Token};

use super::{Class, NumberKind, Result, RuleId, UNBOUNDED, prescan};
use crate::support::diagnostic::{Diagnostic, Source};
use crate::support::text::{quote, suggest};

const PRELUDE: [(&str, NumberKind); 3] = [
    ("int", NumberKind::Int),
    ("digits", NumberKind::Digits),
    ("decimal", NumberKind::Decimal),
];

/// pest's character classes, each as the first and last character of its ranges.
const CLASSES: [(&str, &str); 11] = [
    ("ANY", "\0\u{10FFFF}"),
    ("ASCII", "\0\x7F"),
    ("ASCII_DIGIT", "09"),
    ("ASCII_NONZERO_DIGIT", "19"),
    ("ASCII_BIN_DIGIT", "01"),
    ("ASCII_OCT_DIGIT", "07"),
    ("ASCII_HEX_DIGIT", "09afAF"),
    ("ASCII_ALPHA_LOWER", "az"),
    ("ASCII_ALPHA_UPPER", "AZ"),
    ("ASCII_ALPHA", "azAZ"),
    ("ASCII_ALPHANUMERIC", "azAZ09"),
];

#[derive(Debug)]
pub(crate) struct Grammar {
    /// The prelude's first.
    pub rules: IndexVec<RuleId, Rule>,
    pub file: RuleId,
    pub names_carriage_return: bool,
}

#[derive(Debug)]
pub(crate) struct Rule {
    pub name: String,
    pub modifier: Modifier,
    pub body: Pattern,
}

/// What stands before a rule's braces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Modifier {
    None,
    /// `_`, and the prelude's rules.
    Silent,
    /// `@`
    Atomic,
    /// `$` or `!`, which differ only in the white space that a spec cannot have.
    NonAtomic,
}

impl Rule {
    pub(super) fn is_silent(&self) -> bool {
        self.modifier == Modifier::Silent
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub shape: Shape,
    pub span: Range<usize>,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    Literal(String),
    Class(Arc<Class>),
    Number(NumberKind),
    StartOfInput,
    EndOfInput,
    Call(RuleId),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    Lookahead {
        wanted: bool,
        pattern: Box<Pattern>,
    },
    Repeat {
        pattern: Box<Pattern>,
        min: u64,
        max: u64,
    },
}

impl Pattern {
    /// The elements of a sequence. Anything else is a sequence of one.
    pub(super) fn elements(&self) -> &[Self] {
        if let Shape::Sequence(elements) = &self.shape {
            elements
        } else {
            std::slice::from_ref(self)
        }
    }
}

pub(super) fn parse(source: &Source) -> Result<Grammar> {
    prescan::check_text(source)?;
    let pairs = parser::parse(Token::grammar_rules, &source.text)
        .map_err(|error| syntax_error(source, error))?;
    let definitions: Vec<Vec<Pair<'_, Token>>> = pairs
        .map(|pair| pair.into_inner().collect::<Vec<_>>())
        .filter(|parts| {
            parts
                .first()
                .is_some_and(|name| name.as_rule() == Token::identifier)
        })
        .collect();

    let mut converter = Converter {
        source,
        ids: HashMap::new(),
        classes: HashMap::new(),
        names_carriage_return: false,
    };
    let mut rules = IndexVec::new();
    for (name, kind) in PRELUDE {
        converter.ids.insert(name, rules.next_idx());
        rules.push(Rule {
            name: name.to_owned(),
            modifier: Modifier::Silent,
            body: Pattern {
                shape: Shape::Number(kind),
                span: 0..0,
            },
        });
    }
    for parts in &definitions {
        converter.declare(&parts[0])?;
    }
    for parts in &definitions {
        let modifier = match parts[2].as_rule() {
            Token::silent_modifier => Modifier::Silent,
            Token::atomic_modifier => Modifier::Atomic,
            Token::compound_atomic_modifier | Token::non_atomic_modifier => Modifier::NonAtomic,
            _ => Modifier::None,
        };
        let body = converter.choice(parts[parts.len() - 2].clone())?;
        rules.push(Rule {
            name: parts[0].as_str().to_owned(),
            modifier,
            body,
        });
    }
    let file = converter.ids.get("file").copied().ok_or_else(|| {
        source
            .error(&(0..0), "the grammar has no rule named `file`")
            .note("reading starts there: `file = { SOI ~ … ~ EOI }`")
    })?;
    Ok(Grammar {
        rules,
        file,
        names_carriage_return: converter.names_carriage_return,
    })
}

fn syntax_error(source: &Source, error: pest::error::Error<Token>) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let rest = &source.text[at..];
    let found = rest
        .split_whitespace()
        .next()
        .map_or("the end of the file".to_owned(), quote);
    let wanted = |token| matches!(&error.variant, pest::error::ErrorVariant::ParsingError { positives, .. } if positives.contains(&token));
    let expected = match () {
        () if wanted(Token::sequence_operator) && wanted(Token::closing_paren) => "`~`, `|` or `)`",
        () if wanted(Token::sequence_operator) => "`~`, `|` or `}`",
        () if wanted(Token::assignment_operator) => "`=`",
        () if wanted(Token::opening_brace) => "`{`",
        () if wanted(Token::number) => "a number",
        () if wanted(Token::term) || wanted(Token::expression) || wanted(Token::opening_paren) => {
            "a rule's name, a string or `(`"
        }
        () if wanted(Token::quote) => "`\"`, or a known escape",
        () if wanted(Token::single_quote) => "`'`",
        () if wanted(Token::range_operator) => "`..`",
        () => "a rule, such as `n = { int }`",
    };
    let advice = match rest.chars().next() {
        _ if wanted(Token::number) => {
            "braces take a fixed number; for n items write `x*`, and `count = \"n\"` in spec.toml"
        }
        _ if wanted(Token::range_operator)
            || wanted(Token::single_quote)
            || rest.starts_with('\'') =>
        {
            "a string goes in double quotes; single quotes are for ranges, as in `'a'..'z'`"
        }
        Some('#') => "a comment in a grammar starts with `//`",
        _ => "",
    };
    source
        .error(&(at..at), format!("expected {expected}, found {found}"))
        .note(advice)
}

fn span_of(pair: &Pair<'_, Token>) -> Range<usize> {
    pair.as_span().start()..pair.as_span().start() + pair.as_str().trim_end().len()
}

/// Why a name of pest's has no place in a spec, and what to write instead.
fn refusal(name: &str) -> Option<(&'static str, &'static str)> {
    match name {
        "NEWLINE" => Some((
            "it also accepts CRLF",
            "write `\"\\n\"`; `solve` and `validate --fix` mend other line ends",
        )),
        "WHITESPACE" => Some((
            "it accepts any spacing",
            "write each space as `\" \"`; `solve` and `validate --fix` mend extra ones",
        )),
        "COMMENT" => Some((
            "it is skipped everywhere",
            "give the rule another name, and call it where a comment may stand",
        )),
        "PUSH" | "PUSH_LITERAL" | "POP" | "POP_ALL" | "PEEK" | "PEEK_ALL" | "DROP" => Some((
            "there is no stack",
            "name the values, and relate them in spec.toml with `equals`, `among` or `assert`",
        )),
        _ => None,
    }
}

struct Converter<'a> {
    source: &'a Source,
    ids: HashMap<&'a str, RuleId>,
    classes: HashMap<&'a str, Arc<Class>>,
    names_carriage_return: bool,
}

impl<'a> Converter<'a> {
    fn error(&self, pair: &Pair<'a, Token>, message: impl AsRef<str>) -> Diagnostic {
        self.source.error(&span_of(pair), message)
    }

    fn allow(&self, name: &str, pair: &Pair<'a, Token>) -> Result<()> {
        refusal(name).map_or(Ok(()), |(reason, advice)| {
            Err(self
                .error(pair, format!("a spec cannot use `{name}`: {reason}"))
                .note(advice))
        })
    }

    fn declare(&mut self, pair: &Pair<'a, Token>) -> Result<()> {
        let name = pair.as_str();
        self.allow(name, pair)?;
        if PRELUDE.iter().any(|rule| rule.0 == name) || ["ANY", "SOI", "EOI"].contains(&name) {
            return Err(self
                .error(pair, format!("`{name}` is built in"))
                .note("remove this rule, or give it another name"));
        }
        match self.ids.insert(name, RuleId::new(self.ids.len())) {
            Some(_) => Err(self.error(pair, format!("{} is defined twice", quote(name)))),
            None => Ok(()),
        }
    }

    fn choice(&mut self, expression: Pair<'a, Token>) -> Result<Pattern> {
        let mut alternatives: Vec<Vec<Pattern>> = vec![Vec::new()];
        for part in expression.into_inner() {
            let elements = alternatives.last_mut().expect("it starts with one");
            match part.as_rule() {
                Token::term => match self.term(part)? {
                    Pattern {
                        shape: Shape::Sequence(inner),
                        ..
                    } => elements.extend(inner),
                    element => elements.push(element),
                },
                Token::choice_operator if !elements.is_empty() => alternatives.push(Vec::new()),
                _ => {}
            }
        }
        Ok(join(
            alternatives
                .into_iter()
                .map(|elements| join(elements, Shape::Sequence))
                .collect(),
            Shape::Choice,
        ))
    }

    fn term(&mut self, term: Pair<'a, Token>) -> Result<Pattern> {
        let parts: Vec<Pair<'a, Token>> = term.clone().into_inner().collect();
        if parts.len() > prescan::MAX_NESTING {
            return Err(self.error(
                &term,
                format!(
                    "operators nest deeper than the limit of {}",
                    prescan::MAX_NESTING
                ),
            ));
        }
        let is_prefix = |part: &&Pair<'a, Token>| {
            matches!(
                part.as_rule(),
                Token::positive_predicate_operator | Token::negative_predicate_operator
            )
        };
        let (prefixes, rest) = parts.split_at(parts.iter().take_while(is_prefix).count());
        let (mut pattern, postfixes) = match rest[0].as_rule() {
            Token::opening_paren => (self.choice(rest[1].clone())?, &rest[3..]),
            _ => (
                Pattern {
                    shape: self.terminal(&rest[0])?,
                    span: span_of(&rest[0]),
                },
                &rest[1..],
            ),
        };
        for postfix in postfixes {
            let (min, max) = self.repetitions(postfix)?;
            let span = span_of(&rest[0]).start..span_of(postfix).end;
            pattern = Pattern {
                shape: Shape::Repeat {
                    pattern: Box::new(pattern),
                    min,
                    max,
                },
                span,
            };
        }
        for prefix in prefixes.iter().rev() {
            let (wanted, span) = (
                prefix.as_str() == "&",
                span_of(prefix).start..span_of(&term).end,
            );
            pattern = Pattern {
                shape: Shape::Lookahead {
                    wanted,
                    pattern: Box::new(pattern),
                },
                span,
            };
        }
        Ok(pattern)
    }

    fn repetitions(&self, postfix: &Pair<'a, Token>) -> Result<(u64, u64)> {
        let numbers = postfix
            .clone()
            .into_inner()
            .filter(|part| part.as_rule() == Token::number);
        let parse = |number: Pair<'a, Token>| {
            let count = number.as_str().parse::<u32>().map(u64::from);
            count.map_err(|_| {
                self.error(
                    &number,
                    format!("a repetition is limited to {} times", u32::MAX),
                )
            })
        };
        let numbers = numbers.map(parse).collect::<Result<Vec<u64>>>()?;
        let (min, max) = match (postfix.as_rule(), &numbers[..]) {
            (Token::optional_operator, _) => (0, 1),
            (Token::repeat_once_operator, _) => (1, UNBOUNDED),
            (Token::repeat_exact, &[count]) => (count, count),
            (Token::repeat_min, &[min]) => (min, UNBOUNDED),
            (Token::repeat_max, &[max]) => (0, max),
            (Token::repeat_min_max, &[min, max]) => (min, max),
            _ => (0, UNBOUNDED),
        };
        if max == 0 || min > max {
            return Err(self.error(
                postfix,
                format!("nothing can repeat {} times", postfix.as_str()),
            ));
        }
        Ok((min, max))
    }

    fn terminal(&mut self, pair: &Pair<'a, Token>) -> Result<Shape> {
        let inner: Vec<Pair<'a, Token>> = pair.clone().into_inner().collect();
        match pair.as_rule() {
            Token::identifier => self.name(pair),
            Token::string => Ok(Shape::Literal(self.unquote(pair)?)),
            Token::insensitive_string => {
                let either_case = |character: char| {
                    let cases = [
                        character.to_ascii_lowercase(),
                        character.to_ascii_uppercase(),
                    ];
                    Pattern {
                        shape: Shape::Class(Arc::new(Class::new(cases.map(|case| case..=case)))),
                        span: span_of(pair),
                    }
                };
                let characters: Vec<Pattern> =
                    self.unquote(&inner[0])?.chars().map(either_case).collect();
                Ok(if characters.is_empty() {
                    Shape::Literal(String::new())
                } else {
                    Shape::Sequence(characters)
                })
            }
            Token::range => match (
                self.unquote(&inner[0])?.chars().next(),
                self.unquote(&inner[2])?.chars().next(),
            ) {
                (Some(first), Some(last)) if first <= last => {
                    Ok(Shape::Class(Arc::new(Class::new([first..=last]))))
                }
                _ => Err(self.error(pair, "this range of characters is empty")),
            },
            Token::tag_id => Err(self
                .error(
                    pair,
                    "a spec cannot use `#tags`: they are unreliable on repetitions",
                )
                .note("give the part a rule of its own, as in `n = { int }`")),
            _ => {
                let word = pair
                    .as_str()
                    .split(|character: char| !character.is_ascii_uppercase())
                    .next();
                self.allow(word.unwrap_or_default(), pair)?;
                Err(self.error(pair, "a spec cannot use this"))
            }
        }
    }

    fn name(&mut self, pair: &Pair<'a, Token>) -> Result<Shape> {
        let name = pair.as_str();
        self.allow(name, pair)?;
        match (name, self.ids.get(name)) {
            (_, Some(&id)) => return Ok(Shape::Call(id)),
            ("SOI", _) => return Ok(Shape::StartOfInput),
            ("EOI", _) => return Ok(Shape::EndOfInput),
            _ => {}
        }
        if !self.classes.contains_key(name) {
            let class = built_in_class(name).ok_or_else(|| {
                let mut known: Vec<&str> = self.ids.keys().copied().collect();
                known.sort_by_key(|name| self.ids[name]);
                known.extend(
                    ["SOI", "EOI"]
                        .into_iter()
                        .chain(CLASSES.map(|class| class.0)),
                );
                let advice = match crate::support::text::nearest(name, known.iter().copied()) {
                    _ if ["float", "double", "real"].contains(&name) => {
                        "a number with a point is `decimal`".to_owned()
                    }
                    _ if ["string", "str", "word", "text"].contains(&name) => {
                        format!("define it, as in `{name} = {{ ASCII_ALPHA+ }}`")
                    }
                    Some(_) if name.len() > 1 => suggest(name, known),
                    _ => format!(
                        "define it, as in `{} = {{ int }}`",
                        crate::support::text::brief(name)
                    ),
                };
                self.error(pair, format!("there is no rule named {}", quote(name)))
                    .note(advice)
            })?;
            self.classes.insert(name, Arc::new(class));
        }
        Ok(Shape::Class(self.classes[name].clone()))
    }

    /// The characters of a string or character literal.
    fn unquote(&mut self, pair: &Pair<'a, Token>) -> Result<String> {
        let mut text = String::new();
        let mut rest = &pair.as_str()[1..pair.as_str().len() - 1];
        while let Some((plain, escaped)) = rest.split_once('\\') {
            let code = |hex: &str| u32::from_str_radix(hex, 16).ok().and_then(char::from_u32);
            let (character, length) = match escaped.as_bytes()[0] {
                b'n' => (Some('\n'), 1),
                b'r' => (Some('\r'), 1),
                b't' => (Some('\t'), 1),
                b'0' => (Some('\0'), 1),
                b'x' => (code(&escaped[1..3]), 3),
                b'u' => escaped
                    .find('}')
                    .map_or((None, 0), |close| (code(&escaped[2..close]), close + 1)),
                other => (Some(char::from(other)), 1),
            };
            text += plain;
            text.push(character.ok_or_else(|| self.error(pair, "this escape is not a character"))?);
            rest = &escaped[length..];
        }
        text += rest;
        self.names_carriage_return |= text.contains('\r');
        Ok(text)
    }
}

/// The one pattern, or `shape` of them all.
fn join(mut patterns: Vec<Pattern>, shape: fn(Vec<Pattern>) -> Shape) -> Pattern {
    if patterns.len() == 1 {
        return patterns.remove(0);
    }
    Pattern {
        span: patterns[0].span.start..patterns[patterns.len() - 1].span.end,
        shape: shape(patterns),
    }
}

fn built_in_class(name: &str) -> Option<Class> {
    if let Some((_, ends)) = CLASSES.iter().find(|class| class.0 == name) {
        return Some(Class::new(
            ends.chars()
                .step_by(2)
                .zip(ends.chars().skip(1).step_by(2))
                .map(|(first, last)| first..=last),
        ));
    }
    let has_property = pest::unicode::by_name(name)?;
    Some(Class::new(
        ('\0'..=char::MAX)
            .filter(|&character| has_property(character))
            .map(|member| member..=member),
    ))
}
