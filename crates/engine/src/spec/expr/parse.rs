//! From an expression's text to its tree.

use std::ops::Range;
use std::sync::LazyLock;

use pest::iterators::{Pair, Pairs};
use pest::pratt_parser::{Assoc, Op, PrattParser};
use support::number::Number;

use super::eval::too_large_message;
use super::functions::{Call, Declaration};
use super::syntax::{self, Result, Rule, SyntaxError};
use super::{Aspect, Bounds, Comparison, CounterId, Expr, Name, Operator, Term, Value};

/// From the loosest to the tightest.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    PrattParser::new()
        .op(Op::infix(Rule::or, Assoc::Left))
        .op(Op::infix(Rule::and, Assoc::Left))
        .op(Op::infix(Rule::comparison, Assoc::Left))
        .op(Op::infix(Rule::sum, Assoc::Left))
        .op(Op::infix(Rule::product, Assoc::Left))
        .op(Op::prefix(Rule::negate) | Op::prefix(Rule::not))
        .op(Op::infix(Rule::power, Assoc::Right))
        .op(Op::postfix(Rule::subscript))
});

pub(crate) fn parse_expression(text: &str) -> Result<Expr<Name>> {
    let mut pairs = syntax::parse(Rule::lone_expression, text)?;
    let whole = pairs.find(|pair| pair.as_rule() == Rule::expression);
    operand(whole.expect("the grammar has an expression here"))
}

pub(crate) fn parse_bounds(text: &str) -> Result<Bounds<Name>> {
    let mut low = None;
    let mut high = None;
    let mut excludes_high = false;
    for pair in syntax::parse(Rule::bounds, text)? {
        match pair.as_rule() {
            Rule::expression => return operand(pair).map(Bounds::Exactly),
            Rule::low => low = Some(expression(pair.into_inner())?),
            Rule::high => high = Some(expression(pair.into_inner())?),
            Rule::until => excludes_high = true,
            _ => {}
        }
    }
    if low.is_none() && high.is_none() {
        let error = SyntaxError::new(0..text.len(), "this range has no ends");
        return Err(error.advise("write it as `1..=100`"));
    }
    Ok(Bounds::Between {
        low,
        high,
        excludes_high,
    })
}

/// An expression that the next operator may still extend.
struct Partial {
    expr: Expr<Name>,
    /// The right side of the comparison that it ends in, unless brackets close it.
    last_compared: Option<Expr<Name>>,
}

impl Partial {
    /// One that no comparison can be chained to.
    fn closed(expr: Expr<Name>) -> Self {
        Self {
            expr,
            last_compared: None,
        }
    }
}

/// Operands and operators in a row, grouped by precedence.
fn expression(pairs: Pairs<'_, Rule>) -> Result<Expr<Name>> {
    let pairs = pairs.filter(|pair| pair.as_rule() != Rule::close);
    let whole = PRECEDENCE
        .map_primary(|pair| operand(pair).map(Partial::closed))
        .map_prefix(|sign, right| Ok(prefix(&sign, right?.expr)))
        .map_postfix(|left, pair| subscript(left?.expr, pair).map(Partial::closed))
        .map_infix(|left, sign, right| Ok(infix(left?, &sign, right?.expr)))
        .parse(pairs)?;
    Ok(whole.expr)
}

fn prefix(sign: &Pair<'_, Rule>, right: Expr<Name>) -> Partial {
    let operator = match sign.as_rule() {
        Rule::not => Operator::Not,
        _ => Operator::Negate,
    };
    let span = span_of(sign).start..right.span.end;
    let term = Term::Apply(operator, vec![right]);
    Partial::closed(Expr { term, span })
}

/// `base[i]` or `base[first..=last]`.
fn subscript(base: Expr<Name>, pair: Pair<'_, Rule>) -> Result<Expr<Name>> {
    let span = base.span.start..span_of(&pair).end;
    let is_slice = |part: Pair<'_, Rule>| matches!(part.as_rule(), Rule::through | Rule::until);
    let operator = if pair.clone().into_inner().any(is_slice) {
        Operator::Slice
    } else {
        Operator::Character
    };
    let mut operands = vec![base];
    operands.extend(whole_ends(pair)?);
    let term = Term::Apply(operator, operands);
    Ok(Expr { term, span })
}

/// The first value of the range in `pair`, which is 1 if it is left out, and the last unless it is.
fn whole_ends(pair: Pair<'_, Rule>) -> Result<Vec<Expr<Name>>> {
    let mut ends = vec![Expr {
        term: Term::Constant(Value::Number(Number::ONE)),
        span: span_of(&pair),
    }];
    let mut excludes_high = false;
    for part in pair.into_inner() {
        match part.as_rule() {
            Rule::low => ends[0] = expression(part.into_inner())?,
            Rule::until => excludes_high = true,
            Rule::high if excludes_high => ends.push(Expr {
                span: span_of(&part),
                term: Term::Apply(Operator::Below, vec![expression(part.into_inner())?]),
            }),
            Rule::high => ends.push(expression(part.into_inner())?),
            _ => {}
        }
    }
    Ok(ends)
}

fn infix(left: Partial, sign: &Pair<'_, Rule>, right: Expr<Name>) -> Partial {
    let operator = infix_operator(sign.as_str());
    if !matches!(operator, Operator::Compare(_)) {
        return Partial::closed(binary(left.expr, operator, right));
    }
    // A chain repeats its middle, so chains within chains would double at every level.
    let last_compared = if has_comparison(&right) {
        None
    } else {
        Some(right.clone())
    };
    let expr = match left.last_compared {
        // `a < b < c` means `a < b && b < c`, as in a problem statement.
        Some(middle) => binary(left.expr, Operator::And, binary(middle, operator, right)),
        None => binary(left.expr, operator, right),
    };
    Partial {
        expr,
        last_compared,
    }
}

fn binary(left: Expr<Name>, operator: Operator, right: Expr<Name>) -> Expr<Name> {
    let span = left.span.start..right.span.end;
    let term = Term::Apply(operator, vec![left, right]);
    Expr { term, span }
}

fn has_comparison(expr: &Expr<Name>) -> bool {
    match &expr.term {
        Term::Apply(Operator::Compare(_), _) => true,
        Term::Apply(_, operands) => operands.iter().any(has_comparison),
        _ => false,
    }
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
    let span = span_of(&pair);
    let text = pair.as_str();
    let term = match pair.as_rule() {
        Rule::number => {
            let Some(number) = Number::parse(&text.replace('_', "")) else {
                return Err(SyntaxError::new(span, too_large_message()));
            };
            Term::Constant(Value::Number(number))
        }
        Rule::string => {
            let between_quotes = &text.as_bytes()[1..text.len() - 1];
            Term::Constant(Value::Text(between_quotes.into()))
        }
        Rule::name => Term::Variable(Name {
            rule: text.to_owned(),
            aspect: Aspect::Latest,
            within: None,
        }),
        Rule::call => call(pair)?.into_term()?,
        _ => return expression(pair.into_inner()),
    };
    Ok(Expr { term, span })
}

fn call(pair: Pair<'_, Rule>) -> Result<Call<'_>> {
    let span = span_of(&pair);
    let mut parts = pair.into_inner();
    let function = parts.next().expect("a call begins with a name").as_str();
    let mut call = Call {
        function,
        counters: Vec::new(),
        arguments: Vec::new(),
        span,
    };
    for part in parts {
        match part.as_rule() {
            Rule::close => {}
            Rule::counter if call.arguments.is_empty() => call.counters.push(declaration(part)?),
            Rule::counter => {
                let error = SyntaxError::new(span_of(&part), "a counter must come first");
                return Err(error.advise("as in `all(i in 1..=n, x[i] > 0)`"));
            }
            _ => call.arguments.push(operand(part)?),
        }
    }
    Ok(call)
}

/// `i in 1..=n`
fn declaration(pair: Pair<'_, Rule>) -> Result<Declaration<'_>> {
    let name = pair.clone().into_inner().next();
    let name = name.expect("a counter begins with a name");
    let span = span_of(&name);
    Ok(Declaration {
        name: name.as_str(),
        id: CounterId(span.start),
        span,
        ends: whole_ends(pair)?,
    })
}

/// Its place in the text, without the spaces after it.
fn span_of(pair: &Pair<'_, Rule>) -> Range<usize> {
    let start = pair.as_span().start();
    start..start + pair.as_str().trim_end().len()
}
