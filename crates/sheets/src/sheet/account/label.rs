//! What the text at the start of a row says, and how it is written.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::sheet::title::{Phrases, Words};

/// Of several in one label, the first here counts: `Average points` is a summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Meaning {
    /// The row has a fact about the items that grading does not use, such as dates or weights.
    Setting,
    /// The row has the right answers.
    Key,
    Summary,
    /// The row has what the items are out of.
    Points,
    /// The row has either the best scores or what the items are out of.
    Max,
    Total,
    /// The label speaks of grades, and says no more.
    Vague,
    Section,
}

/// A row with any other label is asked about, so these lists need not grow.
const MEANINGS: [(Meaning, &str); 8] = [
    (
        Meaning::Setting,
        "date data due prazo weight weights peso pesos posting",
    ),
    (Meaning::Key, "key gabarito answers respostas"),
    (
        Meaning::Summary,
        "average avg mean media median mediana deviation stdev desvio min minimum minimo minima \
         lowest menor highest best maior count 平均",
    ),
    (
        Meaning::Points,
        "points pts pontos puntos punkte possible possiveis valor out marks pontuacao 満点 配点",
    ),
    (Meaning::Max, "max maximum maximo maxima"),
    (Meaning::Total, "total totals sum soma 合計"),
    (Meaning::Section, "turma section group grupo class"),
    (
        Meaning::Vague,
        "nota notas score scores grade grades punktzahl pass passing target year",
    ),
];
/// These words say nothing by themselves.
const FILLERS: Phrases = Phrases("of, de, da, do, geral, standard, padrao, manual, answer");
/// People are called so too.
const NAMES: Phrases = Phrases(
    "max, min, soma, sum, mean, maximo, maxima, maior, menor, best, valor, peso, data, key, \
     due, de, da, do",
);

static BY_WORD: LazyLock<HashMap<&str, Meaning>> = LazyLock::new(|| {
    let each =
        |(meaning, words): (_, &'static str)| words.split(' ').map(move |word| (word, meaning));
    MEANINGS.into_iter().flat_map(each).collect()
});

#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    pub meaning: Meaning,
    /// Whether every word is a known one, as in `Class average` and not in `Maria Soma`.
    pub is_whole: bool,
    /// Whether it could as well be somebody's name, as `Max` or `Maria Soma` could.
    pub could_be_name: bool,
}

impl Label {
    /// Gives `None` for a text with no known word in it.
    pub(super) fn of(text: &str) -> Option<Self> {
        let words = Words::new(text);
        let meaning_of = |word: &str| BY_WORD.get(word).copied();
        let meaning = words.each().filter_map(meaning_of).min()?;
        let is_known = |word: &&str| meaning_of(word).is_some() || FILLERS.has(word);
        let is_mark = |word: &&str| word.len() == 1 || word.starts_with(char::is_numeric);
        Some(Self {
            meaning,
            is_whole: words.each().all(|word| is_known(&word) || is_mark(&word)),
            could_be_name: words.each().filter(is_known).all(|word| NAMES.has(word)),
        })
    }

    pub(super) fn is_sure(self) -> bool {
        self.is_whole && !self.could_be_name && self.meaning != Meaning::Vague
    }
}

/// How an id or a name is written. A class's are all much alike, and labels are not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Style {
    /// `Notes: see above`
    Remark,
    /// `Pass mark`
    Sentence,
    /// `Ana`
    Word,
    /// `alima` or `alima2`
    Login,
    /// `ANA LIMA`
    Capitals,
    /// `Ana de Lima`
    FullName,
    /// `2026/1` or `25/06/2026`
    Date,
    /// `KV101`
    Code,
    Email,
    Number,
}

impl Style {
    pub(super) fn of(text: &str) -> Self {
        let has_capital = |word: &str| word.contains(char::is_uppercase);
        let has_digit = text.contains(char::is_numeric);
        let is_numeric = has_digit && !text.contains(char::is_alphabetic);
        match text.rsplit_once(char::is_whitespace) {
            _ if is_numeric && text.contains('/') => Self::Date,
            _ if is_numeric => Self::Number,
            _ if text.contains([':', '=', '!', '?', '*']) => Self::Remark,
            None if text.contains('@') => Self::Email,
            None if !has_capital(text) => Self::Login,
            None if has_digit => Self::Code,
            None => Self::Word,
            Some(_) if !text.contains(char::is_lowercase) => Self::Capitals,
            Some((_, last)) if has_capital(last) && last.len() > 1 => Self::FullName,
            Some(_) => Self::Sentence,
        }
    }

    pub(super) fn is_full_name(self) -> bool {
        matches!(self, Self::Capitals | Self::FullName)
    }

    /// Whether no label is written so.
    pub(super) fn is_id(self) -> bool {
        matches!(self, Self::Code | Self::Email | Self::Number)
    }
}

/// How many of a column's texts are written in each way, known labels apart.
pub(super) struct Styles {
    counts: HashMap<Style, usize>,
    pub commonest: Option<Style>,
}

impl Styles {
    pub(super) fn new(texts: impl Iterator<Item = impl AsRef<str>>) -> Self {
        const SAMPLE: usize = 1000;
        let is_label = |label: Label| label.is_whole && label.meaning != Meaning::Section;
        let mut counts = HashMap::new();
        for text in texts.take(SAMPLE) {
            let text = text.as_ref();
            if !text.is_empty() && !Label::of(text).is_some_and(is_label) {
                *counts.entry(Style::of(text)).or_insert(0) += 1;
            }
        }
        let commonest = counts.iter().map(|(&style, count)| (count, style)).max();
        let commonest = commonest.map(|(_, style)| style);
        Self { counts, commonest }
    }

    pub(super) fn is_usual(&self, text: &str) -> bool {
        // A way of writing that more rows than this have is no label's.
        const MOST_LABELS: usize = 3;
        let style = Style::of(text);
        let is_common = self.counts.get(&style) > Some(&MOST_LABELS);
        !text.is_empty() && (self.commonest == Some(style) || is_common)
    }
}
