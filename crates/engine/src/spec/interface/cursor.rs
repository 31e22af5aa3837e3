//! A place in a text that is written as in Python. `signature` and `literal` read through it.

use std::ops::Range;

/// The most brackets that may be open at once.
const MAX_DEPTH: usize = 40;

/// What is wrong with a text, and where.
#[derive(Debug)]
pub(super) struct SyntaxFault {
    pub span: Range<usize>,
    pub message: String,
    pub advice: String,
}

pub(super) type Parsed<T> = Result<T, SyntaxFault>;

/// It always stands after any white space.
pub(super) struct Cursor<'a> {
    text: &'a str,
    pub at: usize,
    depth: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut cursor = Self {
            text,
            at: 0,
            depth: 0,
        };
        cursor.take(0);
        cursor
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Moves past so many `bytes`, and gives them.
    pub(super) fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest().split_at(bytes);
        self.at = self.text.len() - rest.trim_start().len();
        taken
    }

    pub(super) fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        self.take(rest.len() - rest.trim_start_matches(is_wanted).len())
    }

    /// Moves past the `mark` if it comes next.
    pub(super) fn skips(&mut self, mark: &str) -> bool {
        let is_next = self.rest().starts_with(mark);
        if is_next {
            self.take(mark.len());
        }
        is_next
    }

    pub(super) fn expect(&mut self, mark: &str) -> Parsed<()> {
        match self.skips(mark) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{mark}`"))),
        }
    }

    /// Reads a name, which a message would call `what`.
    pub(super) fn name(&mut self, what: &str) -> Parsed<&'a str> {
        if !self
            .rest()
            .starts_with(|first: char| first.is_alphabetic() || first == '_')
        {
            return Err(self.expected(what));
        }
        Ok(self.take_while(is_in_name))
    }

    /// Reads items with commas between them, and the bracket that `closes` them.
    pub(super) fn items<T>(
        &mut self,
        closes: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.expected("fewer brackets inside one another"));
        }
        let mut items = Vec::new();
        while !self.skips(closes) {
            items.push(item(self)?);
            if !self.skips(",") && !self.rest().starts_with(closes) {
                return Err(self.expected(&format!("`,` or `{closes}`")));
            }
        }
        self.depth -= 1;
        Ok(items)
    }

    pub(super) fn end(&self) -> Parsed<()> {
        match self.rest() {
            "" => Ok(()),
            _ => Err(self.expected("nothing more")),
        }
    }

    pub(super) fn expected(&self, what: &str) -> SyntaxFault {
        let length = self.rest().chars().next().map_or(0, char::len_utf8);
        SyntaxFault {
            span: self.at..self.at + length,
            message: format!("expected {what}"),
            advice: String::new(),
        }
    }

    /// A fault of all that has been read since `start`.
    pub(super) fn fault_from(&self, start: usize, message: String, advice: &str) -> SyntaxFault {
        SyntaxFault {
            span: start..self.text[..self.at].trim_end().len().max(start),
            message,
            advice: advice.to_owned(),
        }
    }
}

pub(super) fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
