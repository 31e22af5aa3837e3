//! From an expression's text to its tree.

use std::ops::Range;
use std::sync::LazyLock;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::{Pair, Pairs};
use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::{Aspect, Bounds, Comparison, Expr, Name, Operator, Term, Total, Value};
use crate::support::number::Number;
use crate::support::text::{counted, quote, suggest};

/// With the next, this keeps every walk over an expression well inside the stack.
const MAX_OPERATORS: usize = 256;
const MAX_NESTING: usize = 32;

const FUNCTIONS: [&str; 10] = [
    "abs", "min", "max", "gcd", "len", "if", "sum", "count", "index", "prev",
];

#[derive(pest_derive::Parser)]
#[grammar = "grammar/expression.pest"]
struct Grammar;

static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    PrattParser::new()
        .op(Op::infix(Rule::or, Assoc::Left))
        .op(Op::infix(Rule::and, Assoc::Left))
        .op(Op::infix(Rule::comparison, Assoc::Left))
        .op(Op::infix(Rule::sum, Assoc::Left))
        .op(Op::infix(Rule::product, Assoc::Left))
        .op(Op::prefix(Rule::negate) | Op::prefix(Rule::not))
        .op(Op::infix(Rule::power, Assoc::Right))
});

#[derive(Debug, PartialEq)]
pub(crate) struct SyntaxError {
    pub span: Range<usize>,
    pub message: String,
    pub advice: String,
}

type Result<T> = std::result::Result<T, SyntaxError>;

fn refuse<T>(
    span: Range<usize>,
    message: impl Into<String>,
    advice: impl Into<String>,
) -> Result<T> {
    Err(SyntaxError {
        span,
        message: message.into(),
        advice: advice.into(),
    })
}

pub(crate) fn parse_expression(text: &str) -> Result<Expr<Name>> {
    let expression =
        parse(Rule::lone_expression, text)?.find(|pair| pair.as_rule() == Rule::expression);
    operand(expression.expect("the grammar has an expression here"))
}

pub(crate) fn parse_bounds(text: &str) -> Result<Bounds<Name>> {
    let (mut low, mut high, mut excludes_high) = (None, None, false);
    for pair in parse(Rule::bounds, text)? {
        match pair.as_rule() {
            Rule::expression => return operand(pair).map(Bounds::Exactly),
            Rule::low => low = Some(expression(pair.into_inner())?),
            Rule::high => high = Some(expression(pair.into_inner())?),
            Rule::until => excludes_high = true,
            _ => {}
        }
    }
    if low.is_none() && high.is_none() {
        return refuse(
            0..text.len(),
            "this range has no ends",
            "write it as `1..=100`",
        );
    }
    Ok(Bounds::Between {
        low,
        high,
        excludes_high,
    })
}

fn parse(entry: Rule, text: &str) -> Result<Pairs<'_, Rule>> {
    check_size(text)?;
    Grammar::parse(entry, text).or_else(|error| {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let wanted =
            |rule| matches!(&error.variant, ErrorVariant::ParsingError { positives, .. } if positives.contains(&rule));
        let expected = match (wanted(Rule::close), wanted(Rule::power)) {
            (true, true) => "an operator or `)`",
            (false, true) => "an operator",
            _ => "a number, a name or `(`",
        };
        let rest = &text[at..];
        let found = rest.split_whitespace().next().map_or("the end".to_owned(), quote);
        let advice = match rest.chars().next() {
            Some('=') if text[..at].ends_with('.') => "",
            Some('=') => "to compare, write `==`",
            Some('*') if text[..at].ends_with('*') => "a power is written `10^9`",
            Some('.') if entry == Rule::lone_expression => "this key takes one value, not a range",
            Some('.' | ',') => "a range is written `1..=100`, and a number `1000.5`",
            Some(next) if next.is_alphabetic() && text[..at].ends_with(char::is_numeric) => {
                "a product is written `2*n`"
            }
            Some('[') => "a range is written `1..=100`",
            _ if ["and", "or", "&", "|"].iter().any(|word| rest.starts_with(word)) => "write `&&` for and, `||` for or",
            _ => "",
        };
        refuse(at..at, format!("expected {expected}, found {found}"), advice)
    })
}

fn check_size(text: &str) -> Result<()> {
    let (mut depth, mut operators, mut open_quote) = (0usize, 0, None);
    for (at, character) in text.char_indices() {
        match (open_quote, character) {
            (None, '\'' | '"') => open_quote = Some(character),
            (Some(quote), _) if quote == character => open_quote = None,
            (None, '(') => depth += 1,
            (None, ')') => depth = depth.saturating_sub(1),
            (None, '+' | '-' | '*' | '/' | '%' | '^' | '!' | '<' | '>' | '=' | '&' | '|' | ',') => {
                operators += 1
            }
            _ => {}
        }
        if depth > MAX_NESTING {
            return refuse(
                at..at + 1,
                format!("brackets nest deeper than the limit of {MAX_NESTING}"),
                "",
            );
        }
        if operators > MAX_OPERATORS {
            let message = format!(
                "this expression has more than the limit of {MAX_OPERATORS} operator signs"
            );
            return refuse(at..at + 1, message, "`assert` takes a list of shorter ones");
        }
    }
    Ok(())
}

fn span_of(pair: &Pair<'_, Rule>) -> Range<usize> {
    pair.as_span().start()..pair.as_span().start() + pair.as_str().trim_end().len()
}

fn apply(operator: Operator, operands: Vec<Expr<Name>>, span: Range<usize>) -> Expr<Name> {
    Expr {
        term: Term::Apply(operator, operands),
        span,
    }
}

/// An operand, and the right side of the comparison that it ends in unless brackets close it.
type Chain = (Expr<Name>, Option<Expr<Name>>);

fn expression(pairs: Pairs<'_, Rule>) -> Result<Expr<Name>> {
    let chain: Result<Chain> = PRECEDENCE
        .map_primary(|pair| Ok((operand(pair)?, None)))
        .map_prefix(|sign, chain: Result<Chain>| {
            let (value, _) = chain?;
            let span = span_of(&sign).start..value.span.end;
            Ok((
                apply(
                    if sign.as_rule() == Rule::not {
                        Operator::Not
                    } else {
                        Operator::Negate
                    },
                    vec![value],
                    span,
                ),
                None,
            ))
        })
        .map_infix(|left, sign, right| Ok(infix(left?, infix_operator(sign.as_str()), right?.0)))
        .parse(pairs.filter(|pair| pair.as_rule() != Rule::close));
    Ok(chain?.0)
}

fn infix((left, last_compared): Chain, operator: Operator, right: Expr<Name>) -> Chain {
    let span = left.span.start..right.span.end;
    let is_comparison = matches!(operator, Operator::Compare(_));
    // A chain repeats its middle, so chains within chains would double at every level.
    let compared = (is_comparison && !compares(&right)).then(|| right.clone());
    match last_compared {
        // `a < b < c` means `a < b && b < c`, as in a problem statement.
        Some(middle) if is_comparison => {
            let link_span = middle.span.start..right.span.end;
            (
                apply(
                    Operator::And,
                    vec![left, apply(operator, vec![middle, right], link_span)],
                    span,
                ),
                compared,
            )
        }
        _ => (apply(operator, vec![left, right], span), compared),
    }
}

fn compares(expr: &Expr<Name>) -> bool {
    matches!(&expr.term, Term::Apply(operator, operands)
        if matches!(operator, Operator::Compare(_)) || operands.iter().any(compares))
}

fn infix_operator(sign: &str) -> Operator {
    match sign {
        "||" => Operator::Or,
        "&&" => Operator::And,
        "==" => Operator::Compare(Comparison::Equal),
        "!=" => Operator::Compare(Comparison::Unequal),
        "<" => Operator::Compare(Comparison::Less),
        "<=" => Operator::Compare(Comparison::AtMost),
        ">" => Operator::Compare(Comparison::Greater),
        ">=" => Operator::Compare(Comparison::AtLeast),
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        "*" => Operator::Multiply,
        "/" => Operator::Divide,
        "//" => Operator::FloorDivide,
        "%" => Operator::Remainder,
        _ => Operator::Power,
    }
}

fn operand(pair: Pair<'_, Rule>) -> Result<Expr<Name>> {
    let (span, text) = (span_of(&pair), pair.as_str());
    let term = match pair.as_rule() {
        Rule::number => match Number::parse(&text.replace('_', "")) {
            Some(number) => Term::Constant(Value::Number(number)),
            None => return refuse(span, super::Failure::<Name>::too_large(), ""),
        },
        Rule::string => Term::Constant(Value::Text(text.as_bytes()[1..text.len() - 1].into())),
        Rule::name => Term::Variable(Name {
            rule: text.to_owned(),
            aspect: Aspect::Latest,
            within: None,
        }),
        Rule::call => call(pair)?,
        _ => return expression(pair.into_inner()),
    };
    Ok(Expr { term, span })
}

fn call(pair: Pair<'_, Rule>) -> Result<Term<Name>> {
    let span = span_of(&pair);
    let mut parts = pair
        .into_inner()
        .filter(|part| part.as_rule() != Rule::close);
    let name = parts.next().expect("a call begins with a name");
    let (function, arguments) = (
        name.as_str(),
        parts.map(operand).collect::<Result<Vec<_>>>()?,
    );

    let plain = |argument: &Expr<Name>| {
        argument
            .variable()
            .filter(|name| name.aspect == Aspect::Latest)
            .map(|name| name.rule.clone())
    };
    let of_rule = |aspect| match (&arguments.iter().map(plain).collect::<Vec<_>>()[..], aspect) {
        ([Some(rule)], _) => Ok(Term::Variable(Name {
            rule: rule.clone(),
            aspect,
            within: None,
        })),
        ([Some(rule), within @ Some(_)], Aspect::Total(_)) => Ok(Term::Variable(Name {
            rule: rule.clone(),
            aspect,
            within: within.clone(),
        })),
        _ => refuse(
            span.clone(),
            format!("`{function}` takes the name of a rule"),
            format!("as in `{function}(x)`"),
        ),
    };
    let (operator, arity) = match (function, arguments.len()) {
        ("index", _) => return of_rule(Aspect::Index),
        ("prev", _) => return of_rule(Aspect::Previous),
        ("sum", _) => return of_rule(Aspect::Total(Total::Sum)),
        ("count", _) => return of_rule(Aspect::Total(Total::Count)),
        ("min", 0 | 1) => return of_rule(Aspect::Total(Total::Least)),
        ("max", 0 | 1) => return of_rule(Aspect::Total(Total::Greatest)),
        ("min", any) => (Operator::Min, any),
        ("max", any) => (Operator::Max, any),
        ("abs", _) => (Operator::Abs, 1),
        ("len", _) => (Operator::Len, 1),
        ("gcd", _) => (Operator::Gcd, 2),
        ("if", _) => (Operator::If, 3),
        _ => {
            return refuse(
                span_of(&name),
                format!("unknown function {}", quote(function)),
                suggest(function, FUNCTIONS),
            );
        }
    };
    if arguments.len() != arity {
        return refuse(
            span,
            format!(
                "`{function}` takes {}, not {}",
                counted(arity, "argument"),
                arguments.len()
            ),
            "",
        );
    }
    Ok(Term::Apply(operator, arguments))
}
