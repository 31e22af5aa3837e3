//! Where each token of an output stands among the program's own words.

use super::tokens::{Meaning, ProseToken};

const PROMPT_ENDS: &str = ":?>";

/// What a token comes after, on its line.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SlotLabel {
    /// The last two of the program's own words.
    pub words: Vec<Meaning>,
    /// The last of its punctuation since those.
    mark: Option<Meaning>,
}

/// Stands for what one statement of a program prints, and so is the same whatever the input.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct OutputSlot {
    pub label: SlotLabel,
    /// How many other tokens have come since.
    offset: usize,
    /// With no label, the word or punctuation that comes next.
    after: Option<Meaning>,
}

impl OutputSlot {
    /// The slot that it shares with every later item of a list.
    pub(super) fn in_list(&self) -> Self {
        Self {
            offset: self.offset.min(1),
            ..self.clone()
        }
    }

    /// Whether nothing of the program's own stands beside it.
    pub(super) fn is_bare(&self) -> bool {
        self.label == SlotLabel::default() && self.after.is_none()
    }
}

pub(super) struct TokenPlace {
    /// Its slot, unless it is punctuation or one of the program's own words.
    pub slot: Option<OutputSlot>,
    /// Whether it is in a phrase that ends as a prompt does, at or after its first word.
    pub is_in_prompt: bool,
    /// Whether its line is like `1 - Add`.
    pub is_in_menu: bool,
    /// Whether it is part of a sentence or a title, and does not stand as a result does.
    pub is_in_text: bool,
}

/// The place of each of the `tokens`. `is_own` tells the program's own words and punctuation, and
/// `may_prompt` the words that a prompt may have.
pub(super) fn places(
    tokens: &[ProseToken<'_>],
    is_own: impl Fn(&ProseToken<'_>) -> bool,
    may_prompt: impl Fn(&ProseToken<'_>) -> bool,
) -> Vec<TokenPlace> {
    let mut places = Vec::new();
    for line in tokens.chunk_by(|one, other| one.line == other.line) {
        let is_in_menu = is_menu_item(line);
        let has_own_text = line.iter().any(&is_own);
        let has_own_word = line.iter().any(|token| is_own(token) && !token.is_symbol());
        let marks = slots(line, &is_own)
            .into_iter()
            .zip(prompts(line, &may_prompt));
        for (position, (slot, is_in_prompt)) in marks.enumerate() {
            let is_in_sentence = match line[position].value {
                Meaning::Symbol(_) => true,
                Meaning::Word(_) => has_own_text,
                Meaning::Number(_) => has_own_word && is_among_words(line, position),
            };
            places.push(TokenPlace {
                slot,
                is_in_prompt,
                is_in_menu,
                is_in_text: is_in_menu || is_in_prompt || is_in_sentence,
            });
        }
    }
    places
}

fn slots(
    line: &[ProseToken<'_>],
    is_own: impl Fn(&ProseToken<'_>) -> bool,
) -> Vec<Option<OutputSlot>> {
    let mut slots = Vec::new();
    let mut label = SlotLabel::default();
    let mut offset = 0;
    for (position, token) in line.iter().enumerate() {
        if !is_own(token) {
            let next = line
                .get(position + 1)
                .filter(|next| label == SlotLabel::default() && !next.is_number());
            // A word of the answer is not the same each time.
            let steady = |next: &ProseToken<'_>| {
                if is_own(next) {
                    next.value.clone()
                } else {
                    Meaning::Word(String::new())
                }
            };
            slots.push(Some(OutputSlot {
                label: label.clone(),
                offset,
                after: next
                    .filter(|next| token.is_number() || is_own(next))
                    .map(steady),
            }));
            offset += 1;
            continue;
        }
        slots.push(None);
        offset = 0;
        label.mark = token.is_symbol().then(|| token.value.clone());
        if !token.is_symbol() {
            label.words =
                Vec::from_iter(label.words.pop().into_iter().chain([token.value.clone()]));
        }
    }
    slots
}

/// Whether the number at `position` is like the `1` of "from 1 to", and not of "sum: 1" or
/// "7 1 points".
fn is_among_words(line: &[ProseToken<'_>], position: usize) -> bool {
    let previous = position.checked_sub(1).map(|previous| &line[previous]);
    match line.get(position + 1) {
        Some(next) => !next.is_number() && !previous.is_some_and(ProseToken::is_number),
        None => previous.and_then(ProseToken::word).is_some(),
    }
}

/// For each token of a `line`, whether it is in a prompt.
fn prompts(line: &[ProseToken<'_>], may_prompt: impl Fn(&ProseToken<'_>) -> bool) -> Vec<bool> {
    let ends_phrase = |token: &ProseToken<'_>| {
        token.is_one_of(PROMPT_ENDS) || (token.is_one_of(",;.!") && token.is_followed_by_space)
    };
    let mut marks = Vec::new();
    for phrase in line.split_inclusive(ends_phrase) {
        let is_prompt = phrase[phrase.len() - 1].is_one_of(PROMPT_ENDS);
        let mut start = phrase.iter().position(&may_prompt).filter(|_| is_prompt);
        // An ordinal, as in "1st value:".
        if start == Some(1) && !phrase[0].is_followed_by_space {
            start = Some(0);
        }
        marks
            .extend((0..phrase.len()).map(|position| start.is_some_and(|start| position >= start)));
    }
    marks
}

fn is_menu_item(line: &[ProseToken<'_>]) -> bool {
    let item = if line[0].is_one_of("([") {
        &line[1..]
    } else {
        line
    };
    matches!(item, [number, mark, word, ..]
        if number.is_number() && number.text.len() <= 2 && mark.is_one_of("-–).]:") && word.word().is_some())
}
