//! What a sample answer says of a function that the tests cannot show: its parameters' names, which
//! of its numbers are real, and whether it prints.
//!
//! This is a rough reading. The answer is judged on the spec that comes of it, which shows any mistake.

use engine::spec::interface::Family;

use super::script::{is_name, tokens};

const PRINTING: [&str; 7] = [
    "print", "printf", "println", "puts", "putchar", "cout", "log",
];

/// The words of a parameter or a result, with its type.
#[derive(Clone, Default)]
pub(super) struct Words<'a>(Vec<&'a str>);

impl Words<'_> {
    pub(super) fn has_any(&self, words: &[&str]) -> bool {
        self.0.iter().any(|own| words.contains(own))
    }

    /// Whether it has one of these `types`, and is no collection.
    pub(super) fn is_plain(&self, types: &[&str]) -> bool {
        self.has_any(types) && !self.has_any(&["[", "<"])
    }
}

#[derive(Default)]
pub(super) struct Heading<'a> {
    /// Each parameter, by its name.
    pub parameters: Vec<(&'a str, Words<'a>)>,
    pub result: Words<'a>,
    pub prints: bool,
}

impl<'a> Heading<'a> {
    /// Finds where the `source` defines something by one of these `names`.
    pub(super) fn find(source: &'a str, family: Family, names: &[&str]) -> Option<Self> {
        let all = tokens(source, family);
        let mut places = (0..all.len()).filter(|&at| names.contains(&all[at]));
        places.find_map(|at| Self::read(&all[..at], &all[at + 1..], family))
    }

    /// Reads the tokens `before` and `after` a name, if they define it.
    fn read(before: &[&'a str], after: &[&'a str], family: Family) -> Option<Self> {
        let is_python = family == Family::Python;
        let after = after.strip_prefix(&["="]).unwrap_or(after);
        let after = after.strip_prefix(&["function"]).unwrap_or(after);
        let (inside, after) = enclosed(after.strip_prefix(&["("])?);
        let opens_body = ["{", ":", "->", "=>", "const", "throws"].contains(after.first()?);
        if !opens_body || (is_python && before.last() != Some(&"def")) {
            return None;
        }

        let mut open = 0;
        let pieces = inside.split(|&token| {
            open += i32::from("([{<".contains(token)) - i32::from(")]}>".contains(token));
            open == 0 && token == ","
        });
        let parameter = |piece: &[&'a str]| {
            let named = piece.iter().take_while(|own| !["=", ":"].contains(own));
            // A name in brackets is an array's size.
            let mut named = named.zip(std::iter::once(&"").chain(piece));
            let (name, _) = (named.by_ref())
                .filter(|&(own, &earlier)| is_name(own) && earlier != "[")
                .last()?;
            (!["self", "void"].contains(name)).then(|| (*name, Words(piece.to_vec())))
        };
        let (result, body): (Vec<&str>, _) = if is_python {
            let result = after.iter().take_while(|&&own| own != ":");
            let body = after.split(|&own| own == "def").next()?;
            (result.copied().collect(), body)
        } else {
            let is_in_type = |own: &&&str| is_name(own) || "*&<>[],".contains(**own);
            let result = before.iter().rev().take_while(is_in_type);
            let start = after.iter().position(|&own| own == "{");
            let body = start.map_or(after, |start| enclosed(&after[start + 1..]).0);
            (result.copied().collect(), body)
        };
        Some(Self {
            parameters: pieces.filter_map(parameter).collect(),
            result: Words(result),
            prints: body.iter().any(|own| PRINTING.contains(own)),
        })
    }
}

/// Splits the `tokens` after an opening bracket at the one that closes it.
fn enclosed<'t, 'a>(tokens: &'t [&'a str]) -> (&'t [&'a str], &'t [&'a str]) {
    let mut open = 1;
    let end = tokens.iter().position(|&token| {
        open += i32::from("([{".contains(token)) - i32::from(")]}".contains(token));
        open == 0
    });
    end.map_or((tokens, &[]), |end| (&tokens[..end], &tokens[end + 1..]))
}
