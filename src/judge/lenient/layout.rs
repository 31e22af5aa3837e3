//! Where each token of an output stands among the program's own words.

use super::tokens::{Token, Value};

const PROMPT_ENDS: &str = ":?>";

/// The same for what one statement of a program prints, whatever the input.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot {
    /// The last two of the program's own words before it on its line.
    pub before: Vec<Value>,
    /// How many other tokens have come since.
    pub offset: usize,
    /// With no word before it, the word that comes next.
    after: Option<Value>,
}

impl Slot {
    /// The same for every later item of a list.
    pub(super) fn in_list(&self) -> Self {
        Self {
            offset: self.offset.min(2),
            ..self.clone()
        }
    }
}

pub(super) struct Place {
    /// `None` for one of the program's own words, and for punctuation.
    pub slot: Option<Slot>,
    /// Whether it is in a phrase that ends as a prompt does, at or after its first word.
    pub is_in_prompt: bool,
    /// Whether its line is like `1 - Add`.
    pub is_in_menu: bool,
    /// Whether it is part of a sentence, and does not stand as a result does.
    pub is_in_text: bool,
}

/// One for each of the `tokens`. `is_own` tells the program's own words and punctuation, and
/// `may_prompt` the words that a prompt may have.
pub(super) fn places(
    tokens: &[Token<'_>],
    is_own: impl Fn(&Token<'_>) -> bool,
    may_prompt: impl Fn(&Token<'_>) -> bool,
) -> Vec<Place> {
    let is_own_word = |token: &Token<'_>| token.word().is_some() && is_own(token);
    let mut places = Vec::new();
    for line in tokens.chunk_by(|one, other| one.line == other.line) {
        let is_in_menu = is_menu_item(line);
        let has_own_word = line.iter().any(is_own_word);
        let prompts = prompts(line, &may_prompt);
        let mut before = Vec::new();
        let mut offset = 0;
        for (position, token) in line.iter().enumerate() {
            let later = &line[position + 1..];
            let mut slot = None;
            if is_own_word(token) {
                before = Vec::from_iter(before.pop().into_iter().chain([token.value.clone()]));
                offset = 0;
            } else if !is_own(token) {
                let next = later.iter().take(4).find(|token| !token.is_symbol());
                let after = next.filter(|next| before.is_empty() && is_own_word(next));
                slot = Some(Slot {
                    before: before.clone(),
                    offset,
                    after: after.map(|token| token.value.clone()),
                });
                offset += 1;
            }
            let follows_word = position > 0 && line[position - 1].word().is_some();
            let is_in_sentence = match later.first() {
                Some(next) => !next.is_number(),
                None => follows_word,
            };
            places.push(Place {
                slot,
                is_in_prompt: prompts[position],
                is_in_menu,
                is_in_text: is_in_menu
                    || prompts[position]
                    || token.is_symbol()
                    || (has_own_word && (is_in_sentence || !token.is_number())),
            });
        }
    }
    places
}

/// For each token of a `line`, whether it is in a prompt.
fn prompts(line: &[Token<'_>], may_prompt: impl Fn(&Token<'_>) -> bool) -> Vec<bool> {
    let ends_phrase = |token: &Token<'_>| {
        token.is_one_of(PROMPT_ENDS) || (token.is_one_of(",;.!") && token.is_followed_by_space)
    };
    let mut marks = Vec::new();
    for phrase in line.split_inclusive(ends_phrase) {
        let is_prompt = phrase[phrase.len() - 1].is_one_of(PROMPT_ENDS);
        let start = phrase.iter().position(&may_prompt).filter(|_| is_prompt);
        marks
            .extend((0..phrase.len()).map(|position| start.is_some_and(|start| position >= start)));
    }
    marks
}

fn is_menu_item(line: &[Token<'_>]) -> bool {
    let item = if line[0].is_one_of("([") {
        &line[1..]
    } else {
        line
    };
    matches!(item, [number, mark, word, ..]
        if number.is_number() && number.text.len() <= 2 && mark.is_one_of("-–).]:") && word.word().is_some())
}
