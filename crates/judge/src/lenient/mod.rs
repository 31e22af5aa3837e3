//! `compare = "lenient"`: the right values and phrases, amid a program's own sentences.
//!
//! The exercise's [`Vocabulary`] says what an answer is made of. An output is cut into `tokens`, and
//! all that could be part of an answer is one of its `cues`, each in a slot of some sentence.
//! From a program's runs on the tests, `learning` finds the slots in which it gives its answers, and
//! `paraphrase` any sentences that stand for a phrase. That is its [`Phrasing`]. The cues in those
//! slots must then be the answer, and all else is an echo, a remark or working.
//!
//! A slot has one role in all runs. That is why a wrong program cannot pass by having the right
//! value now here and now there.

mod abridged;
mod bare;
mod cues;
mod decoration;
mod doubts;
mod learning;
mod paraphrase;
mod phrases;
#[cfg(test)]
mod tests;
mod tokens;
mod vocabulary;
mod wordings;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use engine::spec::Output;
use regex::bytes::Regex;
use support::files;

use self::abridged::abridged;
pub(crate) use self::bare::compare_alone;
use self::bare::{compare_bare, has_only_due_numbers};
use self::cues::{BARE, Cue, CueFinder, SlotId};
use self::decoration::{AnswerPart, values_of};
use self::tokens::{NumberStyle, ProseToken, tokens, words_of};
pub(crate) use self::vocabulary::Vocabulary;
use self::vocabulary::{Meaning, spelt};
pub use self::wordings::Wording;
use crate::compare::{Expected, is_close, token_difference};
use crate::verdict::Difference;

/// No program's own text is longer than this, so what follows is a flood, and is cut off.
const MAX_EXTRA_BYTES: usize = 4 << 20;
const LONG_BYTES: usize = 1 << 20;
/// Where cues may be skipped, at most so many ways of matching them are followed.
const MAX_WAYS: usize = 64;

/// What a terminal takes for a colour, or for a move of its cursor.
static COLOUR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1B\[[0-9;]*[A-Za-z]").expect("the pattern is fixed"));

/// One run of a program, as text.
pub(crate) struct Sample {
    input: String,
    /// The right answer, and then any variants, whose values are also right in their places.
    answers: Vec<String>,
    output: String,
}

impl Sample {
    /// Each prompt of the `output` stands between two of `PROMPT_MARK`.
    pub(crate) fn new(input: &[u8], expected: &Expected, output: &[u8]) -> Self {
        let kept = output
            .len()
            .min(4 * (input.len() + expected.output.len()) + MAX_EXTRA_BYTES);
        let may_abridge = expected.variants.is_empty() && expected.output.len() > LONG_BYTES;
        let short = may_abridge
            .then(|| abridged(&expected.output, &output[..kept]))
            .flatten();
        let (answer, output) = match &short {
            Some([answer, output]) => (answer, &output[..]),
            None => (&expected.output, &output[..kept]),
        };
        let answers = [answer].into_iter().chain(&expected.variants);
        Self {
            input: files::decode(input),
            answers: answers.map(|answer| files::decode(answer)).collect(),
            output: files::decode(&COLOUR.replace_all(output, b"")),
        }
    }

    /// Whether it is far too long to learn from.
    fn is_long(&self) -> bool {
        self.output.len().min(self.answers[0].len()) > LONG_BYTES
    }
}

/// What the cues of one slot count as.
#[derive(Clone, PartialEq)]
enum SlotRole {
    /// They are no part of the answer.
    Aside,
    Answer,
    /// They are a sentence that says this in other words.
    StandsFor(Meaning<'static>),
}

/// How one program says its answers.
#[derive(Clone)]
pub(crate) struct Phrasing {
    vocabulary: Arc<Vocabulary>,
    rules: Output,
    style: NumberStyle,
    own_words: HashSet<String>,
    roles: HashMap<SlotId, SlotRole>,
    /// The place in the answer of each slot, if the program has an order of its own.
    ranks: HashMap<SlotId, usize>,
    /// The sentences that it prints in some runs only.
    occasional: HashSet<SlotId>,
    /// The slots whose role only a person can confirm.
    doubted: HashSet<SlotId>,
    /// The ways of saying the answers that were accepted.
    pub wordings: Vec<Wording>,
    /// The ways that are taken for right, though only a person can say so.
    pub unsettled: Vec<Wording>,
}

/// A [`Sample`] in tokens and cues.
struct ParsedSample<'a> {
    /// The input's first words and numbers.
    input: Vec<ProseToken<'a>>,
    /// The right answer and its variants, without the solution's decoration.
    answers: Vec<Vec<AnswerPart<'a>>>,
    /// The parts of that decoration that the output lacks.
    omitted: Vec<AnswerPart<'a>>,
    output: Vec<ProseToken<'a>>,
    cues: Vec<Cue<'a>>,
}

/// A cue that counts, with what it counts as.
struct Said<'c, 'a> {
    cue: &'c Cue<'a>,
    meaning: &'c Meaning<'a>,
    is_optional: bool,
}

impl Phrasing {
    /// The phrasing of a program of which nothing is known.
    fn new(rules: &Output, vocabulary: Arc<Vocabulary>) -> Self {
        Self {
            style: vocabulary.style,
            vocabulary,
            rules: rules.clone(),
            own_words: HashSet::new(),
            roles: HashMap::new(),
            ranks: HashMap::new(),
            occasional: HashSet::new(),
            doubted: HashSet::new(),
            wordings: Vec::new(),
            unsettled: Vec::new(),
        }
    }

    /// Says what is wrong with the output of a `sample`, if anything is.
    pub(crate) fn compare(&self, sample: &Sample) -> Option<Difference> {
        let bare = compare_bare(&self.rules, sample, self.style)?;
        if self.is_plainly_wrong(sample) {
            return Some(bare);
        }
        self.difference(&self.parse(&self.vocabulary, sample))
    }

    /// Whether a long output that differs from the answer can have no other reading, and need not be parsed.
    fn is_plainly_wrong(&self, sample: &Sample) -> bool {
        let is_direct = self.ranks.is_empty() && self.vocabulary.decoration.is_empty();
        sample.is_long() && is_direct && has_only_due_numbers(sample, self.style)
    }

    fn parse<'a>(&self, vocabulary: &'a Vocabulary, sample: &'a Sample) -> ParsedSample<'a> {
        let (input, given) = (values_of(&sample.input), words_of(&sample.input));
        let mut answers =
            Vec::from_iter(sample.answers.iter().map(|answer| vocabulary.parts(answer)));
        let wanted = answers[0].iter().filter_map(|part| match &part.meaning {
            Meaning::Value(value) if value.starts_with(char::is_alphabetic) => Some(&**value),
            _ => None,
        });
        let finder = CueFinder {
            vocabulary,
            own_words: &self.own_words,
            given: given.iter().map(|word| &**word).collect(),
            wanted: wanted.collect(),
        };
        let output = tokens(&sample.output, self.style);
        let cues = finder.cues(&output);
        // A label that is printed must be in its place. An echo may be anywhere.
        let spoken = cues.iter().filter(|cue| !output[cue.span.start].is_prompt);
        let spoken =
            HashSet::<&Meaning<'_>>::from_iter(spoken.filter_map(|cue| cue.meaning.as_ref()));
        let is_decoration = |part: &mut AnswerPart<'_>| match part.meaning {
            Meaning::Phrase(_) => {
                !vocabulary.tells(&part.meaning) && !spoken.contains(&part.meaning)
            }
            Meaning::Value(_) => vocabulary.decoration.contains(&part.slot),
        };
        let mut omitted = Vec::new();
        for answer in answers.iter_mut().rev() {
            omitted = answer.extract_if(.., is_decoration).collect();
            answer.sort_by_key(|part| self.stream(&part.meaning));
        }
        omitted.retain(|part| !spoken.contains(&part.meaning));
        ParsedSample {
            input,
            answers,
            omitted,
            output,
            cues,
        }
    }

    /// Values and phrases are each in order among themselves, so `Passed with 7` says `7 passed`.
    fn stream(&self, meaning: &Meaning<'_>) -> bool {
        meaning.is_phrase() && !self.vocabulary.is_interleaved
    }

    /// What the `cues` of an output say, in the order of an answer. A slot that was never seen
    /// may be either a part of the answer or an aside.
    fn said<'c, 'a>(&'c self, cues: &'c [Cue<'a>]) -> Vec<Said<'c, 'a>> {
        let said = cues.iter().filter_map(|cue| {
            let (meaning, is_optional) = match self.roles.get(&cue.slot) {
                _ if cue.is_optional => (cue.meaning.as_ref()?, true),
                Some(SlotRole::Aside) => return None,
                Some(SlotRole::StandsFor(meaning)) => (meaning, false),
                role => (cue.meaning.as_ref()?, role.is_none() && cue.slot != BARE),
            };
            Some(Said {
                cue,
                meaning,
                is_optional,
            })
        });
        let mut said = Vec::from_iter(said);
        said.sort_by_key(|said| (self.stream(said.meaning), self.ranks.get(&said.cue.slot)));
        said
    }

    /// Whether something that was `said` is right at this `position` of the answer.
    fn fits(&self, sample: &ParsedSample<'_>, position: usize, said: &Said<'_, '_>) -> bool {
        let text = sample.output[said.cue.span.start].text;
        let mut wanted = sample
            .answers
            .iter()
            .filter_map(|answer| answer.get(position));
        wanted.any(|wanted| match (&wanted.meaning, said.meaning) {
            (Meaning::Value(value), Meaning::Value(found)) => {
                is_same(&self.rules, [wanted.text, value], [text, found])
            }
            (wanted, found) => wanted == found,
        })
    }

    fn difference(&self, sample: &ParsedSample<'_>) -> Option<Difference> {
        let answer = &sample.answers[0];
        // Each way of matching is the number of the answer's parts that it has found.
        let mut ways = vec![0];
        let mut wrong = None;
        let said = self.said(&sample.cues);
        for said in &said {
            let further = ways.iter().filter(|&&way| self.fits(sample, way, said));
            let mut next = Vec::from_iter(further.map(|way| way + 1));
            next.extend(ways.iter().filter(|_| said.is_optional));
            if next.is_empty() {
                wrong = Some(said);
                break;
            }
            next.sort_unstable_by(|one, other| other.cmp(one));
            next.dedup();
            next.truncate(MAX_WAYS);
            ways = next;
        }
        let wanted = answer.get(ways[0]);
        let found = match (wanted, wrong) {
            (None, None) => return None,
            // A value too many is met where the phrases should begin.
            (Some(wanted), Some(said))
                if !self.stream(said.meaning) && self.stream(&wanted.meaning) =>
            {
                return Some(differs(sample, "", Some(said.cue)));
            }
            (Some(wanted), Some(said))
                if self.stream(said.meaning) != self.stream(&wanted.meaning) =>
            {
                None
            }
            (_, wrong) => wrong.map(|said| said.cue),
        };
        // What is missing may have been meant by a sentence that only some runs have.
        let is_instead = |clause: &&Cue<'_>| {
            let is_inside = |said: &Said<'_, '_>| clause.span.contains(&said.cue.span.start);
            self.occasional.contains(&clause.slot) && !said.iter().any(is_inside)
        };
        let instead = || sample.cues.iter().rev().take(MAX_WAYS).find(is_instead);
        Some(differs(
            sample,
            wanted.map_or("", |wanted| wanted.text),
            found.or_else(instead),
        ))
    }
}

fn differs(sample: &ParsedSample<'_>, wanted: &str, found: Option<&Cue<'_>>) -> Difference {
    let mut span = found.map_or(0..0, |cue| cue.span.clone());
    // A denial is shown with its negation.
    if let Some(Meaning::Phrase(_)) = found.and_then(|cue| cue.meaning.as_ref()) {
        let row = sample.output[span.start].row;
        let before = sample.output[..span.start].iter().rev().take(3);
        let mut before = before.take_while(|token| token.is_word() && token.row == row);
        span.start -= before
            .position(|token| token.is_in("not nao"))
            .map_or(0, |distance| distance + 1);
    }
    let found = &sample.output[span];
    let line = found
        .first()
        .or(sample.output.last())
        .map_or(1, |token| token.line);
    token_difference(line, wanted.as_bytes(), spelt(found).as_bytes())
}

/// Whether two values are the same. Each is given as it is written, and in its plain form.
fn is_same(rules: &Output, [written, wanted]: [&str; 2], [text, found]: [&str; 2]) -> bool {
    // In a time or a code such as `007`, the zeros are part of the answer.
    if written.len() > 1
        && written.starts_with('0')
        && written.bytes().all(|byte| byte.is_ascii_digit())
    {
        return written == text;
    }
    let is_near = || {
        is_close(
            rules,
            written.replace(',', ".").as_bytes(),
            found.as_bytes(),
        ) == Some(true)
    };
    wanted == found || (rules.has_tolerance() && is_near())
}
