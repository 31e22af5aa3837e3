//! From pest's parse tree of a grammar to [`Pattern`]s, and what to tell an author whose grammar
//! does not parse. This is the only file that knows `pest_meta`.
//!
//! pest's own AST would not do: it has lost the places that messages point at.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use index_vec::IndexVec;
use pest::error::Error;
use pest_meta::parser::{self, Rule as Token};
use support::diagnostic::{Diagnostic, Source};
use support::text::{brief, nearest, quote, suggest};

use super::{GrammarRule, MAX_NESTING, Modifier, span_of_all};
use crate::spec::expr::{failure_of, span_of};
use crate::spec::format::{
    CharClass, Grammar, NumberKind, Pattern, PatternKind, Result, RuleId, UNBOUNDED,
};

const PRELUDE: [(&str, NumberKind); 4] = [
    ("int", NumberKind::Int),
    ("digits", NumberKind::Digits),
    ("decimal", NumberKind::Decimal),
    ("scientific", NumberKind::Scientific),
];

/// pest's character classes.
const CLASSES: [(&str, &[RangeInclusive<char>]); 11] = [
    ("ANY", &['\0'..=char::MAX]),
    ("ASCII", &['\0'..='\x7F']),
    ("ASCII_DIGIT", &['0'..='9']),
    ("ASCII_NONZERO_DIGIT", &['1'..='9']),
    ("ASCII_BIN_DIGIT", &['0'..='1']),
    ("ASCII_OCT_DIGIT", &['0'..='7']),
    ("ASCII_HEX_DIGIT", &['0'..='9', 'a'..='f', 'A'..='F']),
    ("ASCII_ALPHA_LOWER", &['a'..='z']),
    ("ASCII_ALPHA_UPPER", &['A'..='Z']),
    ("ASCII_ALPHA", &['a'..='z', 'A'..='Z']),
    ("ASCII_ALPHANUMERIC", &['a'..='z', 'A'..='Z', '0'..='9']),
];

/// A node of pest's parse tree.
type GrammarPair<'a> = pest::iterators::Pair<'a, Token>;

pub(super) fn grammar(source: &Source) -> Result<Grammar> {
    let definitions = definitions(source)?;
    let mut converter = Converter {
        source,
        ids: HashMap::new(),
        classes: HashMap::new(),
        names_carriage_return: false,
    };
    let mut rules = IndexVec::new();
    for (name, kind) in PRELUDE {
        let is_defined = definitions.iter().any(|own| own.name.as_str() == name);
        if is_defined && !is_reserved(name) {
            continue;
        }
        let id = rules.push(prelude_rule(name, kind));
        converter.ids.insert(name, id);
    }
    // Every name comes first, since a rule may call one that is defined after it.
    for definition in &definitions {
        converter.declare(&definition.name)?;
    }
    for definition in definitions {
        rules.push(GrammarRule {
            name: definition.name.as_str().to_owned(),
            modifier: definition.modifier,
            body: converter.choice(&definition.body)?,
            has_recursion: false,
        });
    }
    let Some(&file) = converter.ids.get("file") else {
        let error = source.error(&(0..0), "the grammar has no rule named `file`");
        return Err(error.note("reading starts there: `file = { SOI ~ … ~ EOI }`"));
    };
    Ok(Grammar {
        rules,
        file,
        names_carriage_return: converter.names_carriage_return,
    })
}

/// A rule as it is written: `name = modifier{ body }`.
struct RuleDefinition<'a> {
    name: GrammarPair<'a>,
    modifier: Modifier,
    body: GrammarPair<'a>,
}

fn definitions(source: &Source) -> Result<Vec<RuleDefinition<'_>>> {
    let pairs = parser::parse(Token::grammar_rules, &source.text)
        .map_err(|error| syntax_error(source, &error))?;
    let mut definitions = Vec::new();
    for pair in pairs {
        // What has another form is a doc comment, or the end of the text.
        if let [name, _equals, after_equals, .., body, _closing_brace] = &children(&pair)[..]
            && name.as_rule() == Token::identifier
        {
            definitions.push(RuleDefinition {
                name: name.clone(),
                modifier: modifier(after_equals),
                body: body.clone(),
            });
        }
    }
    Ok(definitions)
}

fn prelude_rule(name: &str, kind: NumberKind) -> GrammarRule {
    GrammarRule {
        name: name.to_owned(),
        modifier: Modifier::Silent,
        body: Pattern {
            shape: PatternKind::Number(kind),
            span: 0..0,
        },
        has_recursion: false,
    }
}

struct Converter<'a> {
    source: &'a Source,
    ids: HashMap<&'a str, RuleId>,
    /// The built-in classes met so far, since a Unicode property is slow to list.
    classes: HashMap<&'a str, Arc<CharClass>>,
    names_carriage_return: bool,
}

impl<'a> Converter<'a> {
    fn error(&self, pair: &GrammarPair<'a>, message: impl AsRef<str>) -> Diagnostic {
        self.source.error(&span_of(pair), message)
    }

    /// Gives the next id to the rule that `pair` names.
    fn declare(&mut self, pair: &GrammarPair<'a>) -> Result<()> {
        let name = pair.as_str();
        check_supported(self.source, name, pair)?;
        if is_reserved(name) {
            let error = self.error(pair, format!("`{name}` is built in"));
            return Err(error.note("remove this rule, or give it another name"));
        }
        if self.ids.contains_key(name) {
            return Err(self.error(pair, format!("{} is defined twice", quote(name))));
        }
        self.ids.insert(name, RuleId::new(self.ids.len()));
        Ok(())
    }

    /// Converts an expression such as `a ~ b | c`.
    fn choice(&mut self, expression: &GrammarPair<'a>) -> Result<Pattern> {
        let mut alternatives = Vec::new();
        let mut elements = Vec::new();
        for part in children(expression) {
            match part.as_rule() {
                Token::term => {
                    let term = self.term(&part)?;
                    match term.shape {
                        PatternKind::Sequence(inner) => elements.extend(inner),
                        _ => elements.push(term),
                    }
                }
                // A `|` may also stand before the first alternative.
                Token::choice_operator if !elements.is_empty() => {
                    alternatives.push(join(elements, PatternKind::Sequence));
                    elements = Vec::new();
                }
                _ => {}
            }
        }
        alternatives.push(join(elements, PatternKind::Sequence));
        Ok(join(alternatives, PatternKind::Choice))
    }

    /// Converts a terminal or a bracket, with its operators: `!x`, `(a | b)*`.
    fn term(&mut self, term: &GrammarPair<'a>) -> Result<Pattern> {
        let parts = children(term);
        if parts.len() > MAX_NESTING {
            let message = format!("operators nest deeper than the limit of {MAX_NESTING}");
            return Err(self.error(term, message));
        }
        let prefix_count = parts.iter().take_while(|part| is_prefix(part)).count();
        let (prefixes, rest) = parts.split_at(prefix_count);
        let (mut pattern, postfixes) = self.split_operand(rest)?;

        let operand_start = span_of(&rest[0]).start;
        for postfix in postfixes {
            let times = repetitions(self.source, postfix)?;
            let shape = PatternKind::Repeat {
                pattern: Box::new(pattern),
                min: *times.start(),
                max: *times.end(),
            };
            let span = operand_start..span_of(postfix).end;
            pattern = Pattern { shape, span };
        }
        for prefix in prefixes.iter().rev() {
            let shape = PatternKind::Lookahead {
                wanted: prefix.as_str() == "&",
                pattern: Box::new(pattern),
            };
            let span = span_of(prefix).start..span_of(term).end;
            pattern = Pattern { shape, span };
        }
        Ok(pattern)
    }

    /// The terminal or bracket that `parts` begin with, and the parts after it.
    fn split_operand<'p>(
        &mut self,
        parts: &'p [GrammarPair<'a>],
    ) -> Result<(Pattern, &'p [GrammarPair<'a>])> {
        if let [open, inside, _close, rest @ ..] = parts
            && open.as_rule() == Token::opening_paren
        {
            return Ok((self.choice(inside)?, rest));
        }
        let terminal = Pattern {
            shape: self.terminal(&parts[0])?,
            span: span_of(&parts[0]),
        };
        Ok((terminal, &parts[1..]))
    }

    fn terminal(&mut self, pair: &GrammarPair<'a>) -> Result<PatternKind> {
        match pair.as_rule() {
            Token::identifier => self.name(pair),
            Token::string => Ok(PatternKind::Literal(self.unquote(pair)?)),
            Token::insensitive_string => self.insensitive_string(pair),
            Token::range => self.range(pair),
            Token::tag_id => {
                let message = "a spec cannot use `#tags`: they are unreliable on repetitions";
                let advice = "give the part a rule of its own, as in `n = { int }`";
                Err(self.error(pair, message).note(advice))
            }
            // Such as `PUSH(x)` or `PEEK[1..2]`.
            _ => {
                let mut words = pair.as_str().split(|next: char| !next.is_ascii_uppercase());
                let keyword = words.next().unwrap_or_default();
                check_supported(self.source, keyword, pair)?;
                Err(self.error(pair, "a spec cannot use this"))
            }
        }
    }

    /// Converts `^"end"` to one class for each character.
    fn insensitive_string(&mut self, pair: &GrammarPair<'a>) -> Result<PatternKind> {
        let text = self.unquote(&children(pair)[0])?;
        if text.is_empty() {
            return Ok(PatternKind::Literal(text));
        }
        let mut characters = Vec::new();
        for character in text.chars() {
            let lower = character.to_ascii_lowercase();
            let upper = character.to_ascii_uppercase();
            characters.push(Pattern {
                shape: PatternKind::Class(Arc::new(CharClass::of([lower, upper]))),
                span: span_of(pair),
            });
        }
        Ok(PatternKind::Sequence(characters))
    }

    /// Converts a range such as `'a'..'z'`.
    fn range(&mut self, pair: &GrammarPair<'a>) -> Result<PatternKind> {
        let parts = children(pair);
        let first = self.unquote(&parts[0])?.chars().next();
        let last = self.unquote(&parts[2])?.chars().next();
        if let Some(first) = first
            && let Some(last) = last
            && first <= last
        {
            return Ok(PatternKind::Class(Arc::new(CharClass::new([first..=last]))));
        }
        Err(self.error(pair, "this range of characters is empty"))
    }

    fn name(&mut self, pair: &GrammarPair<'a>) -> Result<PatternKind> {
        let name = pair.as_str();
        check_supported(self.source, name, pair)?;
        if let Some(&id) = self.ids.get(name) {
            return Ok(PatternKind::Call(id));
        }
        match name {
            "SOI" => Ok(PatternKind::StartOfInput),
            "EOI" => Ok(PatternKind::EndOfInput),
            _ => match self.built_in_class(name) {
                Some(class) => Ok(PatternKind::Class(class)),
                None => Err(self.unknown_rule(pair)),
            },
        }
    }

    fn built_in_class(&mut self, name: &'a str) -> Option<Arc<CharClass>> {
        if !self.classes.contains_key(name) {
            self.classes.insert(name, Arc::new(named_class(name)?));
        }
        Some(self.classes[name].clone())
    }

    fn unknown_rule(&self, pair: &GrammarPair<'a>) -> Diagnostic {
        let name = pair.as_str();
        let mut known: Vec<&str> = self.ids.keys().copied().collect();
        known.sort_by_key(|name| self.ids[name]);
        known.extend(["SOI", "EOI"]);
        known.extend(CLASSES.map(|(name, _)| name));
        let message = format!("there is no rule named {}", quote(name));
        let advice = unknown_rule_advice(name, known);
        self.error(pair, message).note(advice)
    }

    /// The characters of a string or character literal.
    fn unquote(&mut self, literal: &GrammarPair<'a>) -> Result<String> {
        let quoted = literal.as_str();
        let mut rest = &quoted[1..quoted.len() - 1];
        let mut text = String::new();
        while let Some((plain, escaped)) = rest.split_once('\\') {
            let Some((character, after)) = split_escape(escaped) else {
                return Err(self.error(literal, "this escape is not a character"));
            };
            text += plain;
            text.push(character);
            rest = after;
        }
        text += rest;
        self.names_carriage_return |= text.contains('\r');
        Ok(text)
    }
}

/// The one pattern, or `shape` of them all.
fn join(mut patterns: Vec<Pattern>, shape: fn(Vec<Pattern>) -> PatternKind) -> Pattern {
    if patterns.len() == 1 {
        return patterns.remove(0);
    }
    Pattern {
        span: span_of_all(&patterns),
        shape: shape(patterns),
    }
}

/// Whether a grammar is barred from defining a rule of this name.
///
/// A grammar may define `scientific`, and its rule then takes the place of the prelude's.
fn is_reserved(name: &str) -> bool {
    matches!(name, "int" | "digits" | "decimal" | "ANY" | "SOI" | "EOI")
}

/// One of pest's character classes, or a Unicode property such as `LETTER`.
fn named_class(name: &str) -> Option<CharClass> {
    if let Some((_, ranges)) = CLASSES.iter().find(|(known, _)| *known == name) {
        return Some(CharClass::new(ranges.iter().cloned()));
    }
    let has_property = pest::unicode::by_name(name)?;
    let members = ('\0'..=char::MAX).filter(|&character| has_property(character));
    Some(CharClass::of(members))
}

fn children<'a>(pair: &GrammarPair<'a>) -> Vec<GrammarPair<'a>> {
    pair.clone().into_inner().collect()
}

/// The modifier that `pair`, the token after a rule's `=`, stands for.
fn modifier(pair: &GrammarPair<'_>) -> Modifier {
    match pair.as_rule() {
        Token::silent_modifier => Modifier::Silent,
        Token::atomic_modifier => Modifier::Atomic,
        Token::compound_atomic_modifier | Token::non_atomic_modifier => Modifier::NonAtomic,
        _ => Modifier::None,
    }
}

/// Whether `pair` is the `&` or `!` before a lookahead.
fn is_prefix(pair: &GrammarPair<'_>) -> bool {
    matches!(
        pair.as_rule(),
        Token::positive_predicate_operator | Token::negative_predicate_operator
    )
}

/// How many times a sign such as `*`, `?` or `{2, 5}` allows.
fn repetitions(source: &Source, postfix: &GrammarPair<'_>) -> Result<RangeInclusive<u64>> {
    let mut numbers = Vec::new();
    for part in children(postfix) {
        if part.as_rule() != Token::number {
            continue;
        }
        let Ok(number) = part.as_str().parse::<u32>() else {
            let message = format!("a repetition is limited to {} times", u32::MAX);
            return Err(source.error(&span_of(&part), message));
        };
        numbers.push(u64::from(number));
    }
    let times = match (postfix.as_rule(), &numbers[..]) {
        (Token::optional_operator, _) => 0..=1,
        (Token::repeat_once_operator, _) => 1..=UNBOUNDED,
        (Token::repeat_exact, &[count]) => count..=count,
        (Token::repeat_min, &[min]) => min..=UNBOUNDED,
        (Token::repeat_max, &[max]) => 0..=max,
        (Token::repeat_min_max, &[min, max]) => min..=max,
        _ => 0..=UNBOUNDED,
    };
    if times.is_empty() || *times.end() == 0 {
        let message = format!("nothing can repeat {} times", postfix.as_str());
        return Err(source.error(&span_of(postfix), message));
    }
    Ok(times)
}

/// The character that the text after a backslash begins with, and the text after that.
fn split_escape(escaped: &str) -> Option<(char, &str)> {
    let from_hex = |hex: &str| char::from_u32(u32::from_str_radix(hex, 16).ok()?);
    let (letter, rest) = escaped.split_at(1);
    match letter {
        "n" => Some(('\n', rest)),
        "r" => Some(('\r', rest)),
        "t" => Some(('\t', rest)),
        "0" => Some(('\0', rest)),
        "x" => {
            let (hex, rest) = rest.split_at(2);
            Some((from_hex(hex)?, rest))
        }
        "u" => {
            let (hex, rest) = rest.strip_prefix('{')?.split_once('}')?;
            Some((from_hex(hex)?, rest))
        }
        _ => Some((letter.parse().ok()?, rest)),
    }
}

fn syntax_error(source: &Source, error: &Error<Token>) -> Diagnostic {
    let (at, wanted) = failure_of(error);
    let rest = &source.text[at..];
    let found = match rest.split_whitespace().next() {
        Some(word) => quote(word),
        None => "the end of the file".to_owned(),
    };
    let message = format!("expected {}, found {found}", expected(wanted));
    source
        .error(&(at..at), message)
        .note(syntax_advice(wanted, rest))
}

/// The tokens that pest `wanted`, in an author's words.
fn expected(wanted: &[Token]) -> &'static str {
    let wants = |token| wanted.contains(&token);
    if wants(Token::sequence_operator) && wants(Token::closing_paren) {
        "`~`, `|` or `)`"
    } else if wants(Token::sequence_operator) {
        "`~`, `|` or `}`"
    } else if wants(Token::assignment_operator) {
        "`=`"
    } else if wants(Token::opening_brace) {
        "`{`"
    } else if wants(Token::number) {
        "a number"
    } else if wants(Token::term) || wants(Token::expression) || wants(Token::opening_paren) {
        "a rule's name, a string or `(`"
    } else if wants(Token::quote) {
        "`\"`, or a known escape"
    } else if wants(Token::single_quote) {
        "`'`"
    } else if wants(Token::range_operator) {
        "`..`"
    } else {
        "a rule, such as `n = { int }`"
    }
}

/// Advice on the text at the error, `rest`, or nothing unless it looks like a common mistake.
fn syntax_advice(wanted: &[Token], rest: &str) -> &'static str {
    let wants = |token| wanted.contains(&token);
    if wants(Token::number) {
        "braces take a fixed number; for n items write `x*`, and `count = \"n\"` in spec.toml"
    } else if wants(Token::range_operator) || wants(Token::single_quote) || rest.starts_with('\'') {
        "a string goes in double quotes; single quotes are for ranges, as in `'a'..'z'`"
    } else if rest.starts_with('#') {
        "a comment in a grammar starts with `//`"
    } else {
        ""
    }
}

/// Refuses a name of pest's that has no place in a spec, and says what to write instead.
fn check_supported(source: &Source, name: &str, pair: &GrammarPair<'_>) -> Result<()> {
    let refuse = |reason: &str, advice: &str| {
        let message = format!("a spec cannot use `{name}`: {reason}");
        Err(source.error(&span_of(pair), message).note(advice))
    };
    match name {
        "NEWLINE" => refuse(
            "it also accepts CRLF",
            "write `\"\\n\"`; `solve` and `validate --fix` mend other line ends",
        ),
        "WHITESPACE" => refuse(
            "it accepts any spacing",
            "write each space as `\" \"`; `solve` and `validate --fix` mend extra ones",
        ),
        "COMMENT" => refuse(
            "it is skipped everywhere",
            "give the rule another name, and call it where a comment may stand",
        ),
        "PUSH" | "PUSH_LITERAL" | "POP" | "POP_ALL" | "PEEK" | "PEEK_ALL" | "DROP" => refuse(
            "there is no stack",
            "name the values, and relate them in spec.toml with `equals`, `among` or `assert`",
        ),
        _ => Ok(()),
    }
}

/// What to do about a call of `name`, which is none of the `known` rules.
fn unknown_rule_advice(name: &str, known: Vec<&str>) -> String {
    if matches!(name, "float" | "double" | "real") {
        return "a number with a point is `decimal`".to_owned();
    }
    if matches!(name, "string" | "str" | "word" | "text") {
        return format!("define it, as in `{name} = {{ ASCII_ALPHA+ }}`");
    }
    let looks_misspelt = name.len() > 1 && nearest(name, known.iter().copied()).is_some();
    if looks_misspelt {
        return suggest(name, known);
    }
    format!("define it, as in `{} = {{ int }}`", brief(name))
}
