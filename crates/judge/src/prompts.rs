//! What a program prints to ask for input.
//!
//! A run in which the input is typed shows how much the program had printed each time that it read.
//! A prompt is the end of what came since the read before. It need not be all of that, since a
//! program may answer one case before it asks for the next.
//!
//! Typing is slow. So it is done for a few runs, and their [`Prompts`] are then found in all other
//! outputs by their text.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

/// The byte that is put before and after each prompt of an output, for `lenient` to see.
pub(crate) const PROMPT_MARK: u8 = 0x1F;
/// No input with more words than these is typed.
const MAX_TYPED_WORDS: usize = 5000;
/// So many different prompts are kept, of at most so many bytes each.
const MAX_PROMPTS: usize = 32;
const MAX_PROMPT_BYTES: usize = 4 << 10;

const ORDERS: &str = "enter type input give insert choose press please next another digite informe insira entre escolha escreva pressione";

const NUMBER: &str = r"-?[0-9]+(?:\.[0-9]+)?";
const ECHO: &str = r"\S+(?: \S+)*?";
/// A text is made of numbers, words and single bytes.
static PIECES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r"(?s-u){NUMBER}|[A-Za-z\x80-\xFF]+|.")).expect("the pattern is fixed")
});

/// The places of the prompts in one output.
pub(crate) type Spans = Vec<Range<usize>>;

pub(crate) fn can_be_typed(input: &[u8]) -> bool {
    input
        .split(u8::is_ascii_whitespace)
        .nth(MAX_TYPED_WORDS)
        .is_none()
}

/// One run, with how much of its `output` had been printed before each of its `reads`.
pub(crate) struct Conversation<'a> {
    pub input: &'a [u8],
    pub output: &'a [u8],
    pub reads: Vec<usize>,
}

impl Conversation<'_> {
    /// Finds the prompts, given how long the `first` is and how long each `later` one is. Each is
    /// asked about the span that was printed between two reads.
    fn prompts(
        &self,
        first: &dyn Fn(Range<usize>) -> usize,
        later: &dyn Fn(Range<usize>) -> usize,
    ) -> Spans {
        let starts = [0].into_iter().chain(self.reads.iter().copied());
        let spans = starts
            .zip(&self.reads)
            .enumerate()
            .map(|(number, (start, &end))| {
                let length = if number == 0 { first } else { later };
                end - length(start..end)..end
            });
        // White space alone asks for nothing.
        let is_seen = |span: &Range<usize>| !self.output[span.clone()].trim_ascii().is_empty();
        spans.filter(is_seen).collect()
    }

    /// The last line of a `span`, if it was left open.
    fn tail(&self, span: Range<usize>) -> &[u8] {
        self.output[span]
            .rsplit(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default()
    }

    /// What nobody would take for an answer: all before the first read, and a line that is left open
    /// after a colon or a question mark.
    pub(crate) fn plain_prompts(&self) -> Spans {
        self.prompts(&|span| span.len(), &|span| {
            let tail = self.tail(span);
            if ends_asking(tail) { tail.len() } else { 0 }
        })
    }

    /// The plain prompts, and any open line that has several words or runs into the next one.
    pub(crate) fn likely_prompts(&self) -> Spans {
        self.prompts(&|span| span.len(), &|span| {
            let next = self
                .output
                .get(span.end)
                .is_some_and(u8::is_ascii_alphabetic);
            let tail = self.tail(span);
            let is_glued = next && tail.last().is_some_and(u8::is_ascii_alphabetic);
            if ends_asking(tail) || is_glued || words(tail).nth(1).is_some() {
                tail.len()
            } else {
                0
            }
        })
    }

    /// Each way to tell the prompts from the lines of this `answer`, the likeliest first.
    ///
    /// A prompt is the last lines that are like none of the answer's. The other ways are for a
    /// prompt that has the answer's words, a heading that is printed before the first read, and the
    /// free answers that a checker allows.
    pub(crate) fn readings(&self, answer: &[u8]) -> Vec<Spans> {
        let given = BTreeSet::from_iter(words(self.input).map(<[u8]>::to_ascii_lowercase));
        let look = |line: &[u8]| {
            let pieces = PIECES
                .find_iter(line)
                .map(|piece| piece.as_bytes().to_ascii_lowercase());
            let is_own = |piece: &Vec<u8>| {
                !is_number(piece) && !piece.trim_ascii().is_empty() && !given.contains(piece)
            };
            (
                line.trim_ascii().is_empty(),
                BTreeSet::from_iter(pieces.filter(is_own)),
            )
        };
        let known = BTreeSet::from_iter(answer.split_inclusive(|&byte| byte == b'\n').map(look));
        let is_answer = |line: &&[u8]| {
            let (is_blank, pieces) = look(line);
            let is_part = |(_, own): &(bool, BTreeSet<Vec<u8>>)| {
                !is_blank
                    && pieces.is_subset(own)
                    && pieces.iter().all(|piece| words(piece).next().is_none())
            };
            known.iter().any(is_part) || known.contains(&(is_blank, pieces))
        };
        let lines = |span: Range<usize>| self.output[span].split_inclusive(|&byte| byte == b'\n');
        let [first, last] = [self.reads.first(), self.reads.last()].map(|read| *read.unwrap_or(&0));
        let opening = BTreeSet::from_iter(lines(0..first).map(look));
        let answers_early = lines(first..last).any(|line| is_answer(&line));
        // Among answers, a line that asks for nothing is a wrong one.
        let is_prompt = |line: &&[u8]| {
            !is_answer(line) && (!answers_early || asks(line) || opening.contains(&look(line)))
        };
        let unlike = |span| {
            lines(span)
                .rev()
                .take_while(is_prompt)
                .map(<[u8]>::len)
                .sum::<usize>()
        };
        let open = |span| {
            let tail = self.tail(span);
            if words(tail).next().is_some() || ends_asking(tail) {
                tail.len()
            } else {
                0
            }
        };
        let all = |span: Range<usize>| span.len();
        let mut readings = vec![
            self.prompts(&all, &unlike),
            self.prompts(&all, &|span| unlike(span.clone()).max(open(span))),
            self.prompts(&unlike, &unlike),
            self.prompts(&all, &open),
            self.prompts(&open, &open),
            self.prompts(&all, &|_| 0),
            Spans::new(),
        ];
        let mut seen = HashSet::new();
        readings.retain(|spans| seen.insert(spans.clone()));
        readings
    }
}

fn is_number(piece: &[u8]) -> bool {
    piece.last().is_some_and(u8::is_ascii_digit)
}

/// Whether a `line` is left open, ends as a question does, gives an order, or is a mere rule.
fn asks(line: &[u8]) -> bool {
    let is_order = |word: &[u8]| {
        ORDERS
            .split(' ')
            .any(|order| word.eq_ignore_ascii_case(order.as_bytes()))
    };
    !line.ends_with(b"\n")
        || ends_asking(line)
        || words(line).any(is_order)
        || !line.iter().any(u8::is_ascii_alphanumeric)
}

fn ends_asking(text: &[u8]) -> bool {
    text.trim_ascii_end()
        .last()
        .is_some_and(|last| b":?>=".contains(last))
}

pub(crate) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic())
        .filter(|word| !word.is_empty())
}

/// The texts of one program's prompts. A number or a word of the input in one may be any other.
#[derive(Clone, Default)]
pub(crate) struct Prompts {
    pattern: Option<Regex>,
    /// How many of the last matches are no prompts, but labels with the same text.
    labels: usize,
}

impl Prompts {
    /// Learns from some `conversations`, each with the places of its prompts.
    pub(crate) fn learn(conversations: &[(Conversation<'_>, Spans)]) -> Self {
        // Each pattern, with the number of conversations that have it, and whether it plainly asks.
        let mut patterns: BTreeMap<String, (usize, bool)> = BTreeMap::new();
        for (conversation, spans) in conversations {
            let given = BTreeSet::from_iter(words(conversation.input));
            let mut own = BTreeMap::new();
            for span in spans.iter().filter(|span| span.len() <= MAX_PROMPT_BYTES) {
                let prompt = &conversation.output[span.clone()];
                let is_echo = |word: &[u8]| span.start > 0 && given.contains(word);
                let is_own = |piece: &[u8]| {
                    !piece.trim_ascii().is_empty() && !is_number(piece) && !is_echo(piece)
                };
                let pieces = || PIECES.find_iter(prompt).map(|piece| piece.as_bytes());
                let pattern = pieces().map(|piece| match piece {
                    _ if is_number(piece) => NUMBER.to_owned(),
                    _ if is_echo(piece) => ECHO.to_owned(),
                    _ => piece.iter().map(|byte| format!(r"\x{byte:02X}")).collect(),
                });
                if pieces().any(is_own) {
                    let mut lines = prompt.split_inclusive(|&byte| byte == b'\n');
                    own.insert(
                        String::from_iter(pattern),
                        span.start == 0 || lines.all(asks),
                    );
                }
            }
            for (pattern, is_plain) in own {
                patterns.entry(pattern).or_insert((0, is_plain)).0 += 1;
            }
        }
        patterns.retain(|_, &mut (count, is_plain)| is_plain || count == conversations.len());
        if patterns.is_empty() {
            return Self::default();
        }
        let mut patterns = Vec::from_iter(patterns.into_keys().take(MAX_PROMPTS));
        patterns.sort_by_key(|pattern| Reverse(pattern.len()));
        let pattern = Regex::new(&format!("(?-u){}", patterns.join("|"))).ok();
        let mut prompts = Self { pattern, labels: 0 };
        let labels = conversations.iter().map(|(conversation, _)| {
            let last_read = conversation.reads.last().copied().unwrap_or(0);
            prompts
                .find(conversation.output)
                .iter()
                .filter(|span| span.start >= last_read)
                .count()
        });
        prompts.labels = labels.min().unwrap_or(0);
        prompts
    }

    pub(crate) fn find(&self, output: &[u8]) -> Spans {
        let matches = self
            .pattern
            .iter()
            .flat_map(|pattern| pattern.find_iter(output));
        let mut spans = Spans::from_iter(matches.map(|found| found.range()));
        spans.truncate(spans.len().saturating_sub(self.labels));
        spans
    }

    /// The `output` with each prompt between two of [`PROMPT_MARK`].
    pub(crate) fn marked(&self, output: &[u8]) -> Vec<u8> {
        replaced(output, &self.find(output), |prompt| {
            [&[PROMPT_MARK], prompt, &[PROMPT_MARK]].concat()
        })
    }
}

/// An `output` with its `prompts` taken out.
pub(crate) fn without(output: &[u8], prompts: &Spans) -> Vec<u8> {
    replaced(output, prompts, |_| Vec::new())
}

fn replaced(output: &[u8], spans: &Spans, replacement: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let (mut text, mut start) = (Vec::with_capacity(output.len()), 0);
    for span in spans {
        text.extend(&output[start..span.start]);
        text.extend(replacement(&output[span.clone()]));
        start = span.end;
    }
    text.extend(&output[start..]);
    text
}
