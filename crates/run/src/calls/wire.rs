//! The messages between us and a harness. Each is a value, written as words with spaces between them.
//!
//! | Word | Value |
//! | --- | --- |
//! | `n`, `t`, `f` | `None`, `True`, `False` |
//! | `i-12`, `d0.5` | A whole number, and a real one |
//! | `s6869` | A text, as its UTF-8 in hexadecimal |
//! | `l2`, `u2`, `e2` | A list, a tuple and a set, whose two items follow |
//! | `m2` | A dictionary, whose two keys follow, each with its value |
//! | `o6869` | Anything else, by the name of its type |
//!
//! A request is a list of tests, and a test is a list of calls. A call is `(KIND, NAME, ARGUMENTS)`,
//! whose kind is `"function"`, `"new"` or `"method"`.
//!
//! The reply to a call is `(KIND, DETAIL, ARGUMENTS, PRINTED)`, with the arguments as they were left.
//!
//! | Kind | Detail |
//! | --- | --- |
//! | `"returned"` | The value |
//! | `"raised"` | The exception's trace, and then the names of its class and of that one's bases |
//! | `"missing"` | The names that the program does define |
//! | `"unfit"` | The program's own declaration |
//!
//! A test's replies end with its number, from 0. They end early if there is no object to call.

use std::fmt::Write;

use engine::spec::interface::{Call, Real, Value};
use support::number::Number;

/// What is left of a reply with more values or levels than these. A harness stops at fewer.
const MAX_VALUES: usize = 4_000_000;
const MAX_DEPTH: usize = 36;

pub(super) struct Reply {
    pub kind: ReplyKind,
    pub arguments: Vec<Value>,
    pub printed: String,
}

pub(super) enum ReplyKind {
    Returned(Value),
    Raised { lineage: Vec<String>, trace: String },
    Missing(Vec<String>),
    Unfit(String),
}

pub(super) fn request(tests: &[Vec<Call<'_>>], is_class: bool) -> Vec<u8> {
    let mut out = format!("l{} ", tests.len());
    for calls in tests {
        let _ = write!(out, "l{} ", calls.len());
        for (position, call) in calls.iter().enumerate() {
            out += "u3 ";
            let kind = match (is_class, position) {
                (false, _) => "function",
                (true, 0) => "new",
                (true, _) => "method",
            };
            write_text(&mut out, 's', kind);
            write_text(&mut out, 's', &call.signature.name);
            write_items(&mut out, 'l', &call.arguments);
        }
    }
    out.into_bytes()
}

fn write(out: &mut String, value: &Value) {
    match value {
        Value::None => *out += "n ",
        Value::Bool(truth) => *out += if *truth { "t " } else { "f " },
        Value::Int(whole) => drop(write!(out, "i{whole} ")),
        Value::Float(Real(real)) => drop(write!(out, "d{real:?} ")),
        Value::Str(text) => write_text(out, 's', text),
        Value::Other(name) => write_text(out, 'o', name),
        Value::List(items) => write_items(out, 'l', items),
        Value::Tuple(items) => write_items(out, 'u', items),
        Value::Set(items) => write_items(out, 'e', items),
        Value::Dict(entries) => {
            let _ = write!(out, "m{} ", entries.len());
            for (key, value) in entries {
                write(out, key);
                write(out, value);
            }
        }
    }
}

fn write_items(out: &mut String, tag: char, items: &[Value]) {
    let _ = write!(out, "{tag}{} ", items.len());
    items.iter().for_each(|item| write(out, item));
}

fn write_text(out: &mut String, tag: char, text: &str) {
    let _ = write!(out, "{tag}{} ", hex::encode(text));
}

/// Takes the replies to the test with this `number` and so many `calls` off the `messages`. It also
/// says whether those were whole, and not cut short or garbled.
pub(super) fn replies(messages: &mut &[u8], number: usize, calls: usize) -> (Vec<Reply>, bool) {
    let mut reader = Reader {
        rest: messages,
        room: MAX_VALUES,
    };
    let mut replies: Vec<Reply> = Vec::new();
    let is_whole = loop {
        match reader.value(0) {
            Some(Value::Int(end)) => {
                let has_stopped = |last: &Reply| !matches!(last.kind, ReplyKind::Returned(_));
                let has_all = replies.len() == calls || replies.last().is_some_and(has_stopped);
                break has_all && end == Number::from(number as u64);
            }
            value => match value.and_then(reply).filter(|_| replies.len() < calls) {
                Some(reply) => replies.push(reply),
                None => break false,
            },
        }
    };
    *messages = reader.rest;
    (replies, is_whole)
}

fn reply(value: Value) -> Option<Reply> {
    let Value::Tuple(fields) = value else {
        return None;
    };
    let Ok([kind, detail, Value::List(arguments), printed]) = <[Value; 4]>::try_from(fields) else {
        return None;
    };
    let texts = |value| match value {
        Value::List(items) => Option::<Vec<_>>::from_iter(items.into_iter().map(text)),
        _ => None,
    };
    let kind = match &*text(kind)? {
        "returned" => ReplyKind::Returned(detail),
        "raised" => {
            let mut lineage = texts(detail).filter(|texts| texts.len() > 1)?;
            let trace = lineage.remove(0);
            ReplyKind::Raised { lineage, trace }
        }
        "missing" => ReplyKind::Missing(texts(detail)?),
        "unfit" => ReplyKind::Unfit(text(detail)?),
        _ => return None,
    };
    let printed = text(printed)?;
    Some(Reply {
        kind,
        arguments,
        printed,
    })
}

fn text(value: Value) -> Option<String> {
    match value {
        Value::Str(text) => Some(text),
        _ => None,
    }
}

struct Reader<'a> {
    rest: &'a [u8],
    /// How many more values may be read.
    room: usize,
}

impl Reader<'_> {
    fn value(&mut self, depth: usize) -> Option<Value> {
        self.room = self.room.checked_sub(1).filter(|_| depth <= MAX_DEPTH)?;
        let end = memchr::memchr(b' ', self.rest)?;
        let word = str::from_utf8(&self.rest.split_off(..=end)?[..end]).ok()?;
        let (tag, body) = word.split_at_checked(1)?;
        let text = || Some(String::from_utf8_lossy(&hex::decode(body).ok()?).into_owned());
        let count = || body.parse().ok().map(|count: usize| 0..count);
        let mut next = || self.value(depth + 1);
        Some(match tag {
            "n" => Value::None,
            "t" | "f" => Value::Bool(tag == "t"),
            "i" => match Number::parse(body) {
                Some(whole) => Value::Int(Some(whole).filter(Number::is_integer)?.trimmed()),
                None => Value::Other("too large".to_owned()),
            },
            "d" => Value::Float(Real(body.parse().ok()?)),
            "s" => Value::Str(text()?),
            "o" => Value::Other(text()?),
            "l" => Value::List(count()?.map(|_| next()).collect::<Option<_>>()?),
            "u" => Value::Tuple(count()?.map(|_| next()).collect::<Option<_>>()?),
            "e" => Value::Set(count()?.map(|_| next()).collect::<Option<_>>()?),
            "m" => Value::Dict(
                count()?
                    .map(|_| next().zip(next()))
                    .collect::<Option<_>>()?,
            ),
            _ => return None,
        })
    }
}
