//! From pest's parse tree of a grammar to [`Pattern`]s.
//!
//! pest's own AST would not do: it has lost the places that messages point at.

use std::collections::HashMap;
use std::sync::Arc;

use index_vec::IndexVec;
use pest_meta::parser::{self, Rule as Token};
use support::diagnostic::{Diagnostic, Source};
use support::text::quote;

use super::built_in::{self, PRELUDE};
use super::prescan::MAX_NESTING;
use super::tokens::{self, Pair, children, span_of};
use super::{Grammar, Modifier, NumberKind, Pattern, Rule, Shape, errors, span_of_all};
use crate::spec::format::{Class, Result, RuleId};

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
        if is_defined && !built_in::is_reserved(name) {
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
        rules.push(Rule {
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

/// `name = modifier{ body }`
struct Definition<'a> {
    name: Pair<'a>,
    modifier: Modifier,
    body: Pair<'a>,
}

fn definitions(source: &Source) -> Result<Vec<Definition<'_>>> {
    let pairs = parser::parse(Token::grammar_rules, &source.text)
        .map_err(|error| errors::syntax_error(source, &error))?;
    let mut definitions = Vec::new();
    for pair in pairs {
        // What has another form is a doc comment, or the end of the text.
        if let [name, _equals, after_equals, .., body, _closing_brace] = &children(&pair)[..]
            && name.as_rule() == Token::identifier
        {
            definitions.push(Definition {
                name: name.clone(),
                modifier: tokens::modifier(after_equals),
                body: body.clone(),
            });
        }
    }
    Ok(definitions)
}

fn prelude_rule(name: &str, kind: NumberKind) -> Rule {
    Rule {
        name: name.to_owned(),
        modifier: Modifier::Silent,
        body: Pattern {
            shape: Shape::Number(kind),
            span: 0..0,
        },
        has_recursion: false,
    }
}

struct Converter<'a> {
    source: &'a Source,
    ids: HashMap<&'a str, RuleId>,
    /// The built-in classes met so far, since a Unicode property is slow to list.
    classes: HashMap<&'a str, Arc<Class>>,
    names_carriage_return: bool,
}

impl<'a> Converter<'a> {
    fn error(&self, pair: &Pair<'a>, message: impl AsRef<str>) -> Diagnostic {
        self.source.error(&span_of(pair), message)
    }

    /// Gives the next id to the rule that `pair` names.
    fn declare(&mut self, pair: &Pair<'a>) -> Result<()> {
        let name = pair.as_str();
        errors::check_supported(self.source, name, &span_of(pair))?;
        if built_in::is_reserved(name) {
            let error = self.error(pair, format!("`{name}` is built in"));
            return Err(error.note("remove this rule, or give it another name"));
        }
        if self.ids.contains_key(name) {
            return Err(self.error(pair, format!("{} is defined twice", quote(name))));
        }
        self.ids.insert(name, RuleId::new(self.ids.len()));
        Ok(())
    }

    /// `a ~ b | c`
    fn choice(&mut self, expression: &Pair<'a>) -> Result<Pattern> {
        let mut alternatives = Vec::new();
        let mut elements = Vec::new();
        for part in children(expression) {
            match part.as_rule() {
                Token::term => {
                    let term = self.term(&part)?;
                    match term.shape {
                        Shape::Sequence(inner) => elements.extend(inner),
                        _ => elements.push(term),
                    }
                }
                // A `|` may also stand before the first alternative.
                Token::choice_operator if !elements.is_empty() => {
                    alternatives.push(join(elements, Shape::Sequence));
                    elements = Vec::new();
                }
                _ => {}
            }
        }
        alternatives.push(join(elements, Shape::Sequence));
        Ok(join(alternatives, Shape::Choice))
    }

    /// A terminal or a bracket, with its operators: `!x`, `(a | b)*`.
    fn term(&mut self, term: &Pair<'a>) -> Result<Pattern> {
        let parts = children(term);
        if parts.len() > MAX_NESTING {
            let message = format!("operators nest deeper than the limit of {MAX_NESTING}");
            return Err(self.error(term, message));
        }
        let prefix_count = parts
            .iter()
            .take_while(|part| tokens::is_prefix(part))
            .count();
        let (prefixes, rest) = parts.split_at(prefix_count);
        let (mut pattern, postfixes) = self.split_operand(rest)?;

        let operand_start = span_of(&rest[0]).start;
        for postfix in postfixes {
            let times = tokens::repetitions(self.source, postfix)?;
            let shape = Shape::Repeat {
                pattern: Box::new(pattern),
                min: *times.start(),
                max: *times.end(),
            };
            let span = operand_start..span_of(postfix).end;
            pattern = Pattern { shape, span };
        }
        for prefix in prefixes.iter().rev() {
            let shape = Shape::Lookahead {
                wanted: prefix.as_str() == "&",
                pattern: Box::new(pattern),
            };
            let span = span_of(prefix).start..span_of(term).end;
            pattern = Pattern { shape, span };
        }
        Ok(pattern)
    }

    /// The terminal or bracket that `parts` begin with, and the parts after it.
    fn split_operand<'p>(&mut self, parts: &'p [Pair<'a>]) -> Result<(Pattern, &'p [Pair<'a>])> {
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

    fn terminal(&mut self, pair: &Pair<'a>) -> Result<Shape> {
        match pair.as_rule() {
            Token::identifier => self.name(pair),
            Token::string => Ok(Shape::Literal(self.unquote(pair)?)),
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
                errors::check_supported(self.source, keyword, &span_of(pair))?;
                Err(self.error(pair, "a spec cannot use this"))
            }
        }
    }

    /// `^"end"`, as one class for each character.
    fn insensitive_string(&mut self, pair: &Pair<'a>) -> Result<Shape> {
        let text = self.unquote(&children(pair)[0])?;
        if text.is_empty() {
            return Ok(Shape::Literal(text));
        }
        let mut characters = Vec::new();
        for character in text.chars() {
            let lower = character.to_ascii_lowercase();
            let upper = character.to_ascii_uppercase();
            characters.push(Pattern {
                shape: Shape::Class(Arc::new(Class::of([lower, upper]))),
                span: span_of(pair),
            });
        }
        Ok(Shape::Sequence(characters))
    }

    /// `'a'..'z'`
    fn range(&mut self, pair: &Pair<'a>) -> Result<Shape> {
        let parts = children(pair);
        let first = self.unquote(&parts[0])?.chars().next();
        let last = self.unquote(&parts[2])?.chars().next();
        if let Some(first) = first
            && let Some(last) = last
            && first <= last
        {
            return Ok(Shape::Class(Arc::new(Class::new([first..=last]))));
        }
        Err(self.error(pair, "this range of characters is empty"))
    }

    fn name(&mut self, pair: &Pair<'a>) -> Result<Shape> {
        let name = pair.as_str();
        errors::check_supported(self.source, name, &span_of(pair))?;
        if let Some(&id) = self.ids.get(name) {
            return Ok(Shape::Call(id));
        }
        match name {
            "SOI" => Ok(Shape::StartOfInput),
            "EOI" => Ok(Shape::EndOfInput),
            _ => match self.built_in_class(name) {
                Some(class) => Ok(Shape::Class(class)),
                None => Err(self.unknown_rule(pair)),
            },
        }
    }

    fn built_in_class(&mut self, name: &'a str) -> Option<Arc<Class>> {
        if !self.classes.contains_key(name) {
            self.classes.insert(name, Arc::new(built_in::class(name)?));
        }
        Some(self.classes[name].clone())
    }

    fn unknown_rule(&self, pair: &Pair<'a>) -> Diagnostic {
        let name = pair.as_str();
        let mut known: Vec<&str> = self.ids.keys().copied().collect();
        known.sort_by_key(|name| self.ids[name]);
        known.extend(built_in::pest_names());
        let message = format!("there is no rule named {}", quote(name));
        let advice = errors::unknown_rule_advice(name, known);
        self.error(pair, message).note(advice)
    }

    fn unquote(&mut self, literal: &Pair<'a>) -> Result<String> {
        let text = tokens::unquote(self.source, literal)?;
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
        span: span_of_all(&patterns),
        shape: shape(patterns),
    }
}
