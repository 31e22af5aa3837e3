//! What a sheet's cells show about its rows and columns: the known words in a label, the style in
//! which an id or a name is written, and the students' numbers.
//!
//! Floats will do for the numbers, since no grade is worked out here.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::sheet::score::{approximate, is_no_score};
use crate::sheet::{FoldedWords, Phrases, Row, Sheet};

/// What a word in a label says of its row. Of several, the first here counts: `Average points` is a
/// summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RowMeaning {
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
const MEANINGS: [(RowMeaning, &str); 8] = [
    (
        RowMeaning::Setting,
        "date data due prazo weight weights peso pesos posting",
    ),
    (RowMeaning::Key, "key gabarito answers respostas"),
    (
        RowMeaning::Summary,
        "average avg mean media median mediana deviation stdev desvio min minimum minimo minima \
         lowest menor highest best maior count 平均",
    ),
    (
        RowMeaning::Points,
        "points pts pontos puntos punkte possible possiveis valor out marks pontuacao 満点 配点",
    ),
    (RowMeaning::Max, "max maximum maximo maxima"),
    (RowMeaning::Total, "total totals sum soma 合計"),
    (RowMeaning::Section, "turma section group grupo class"),
    (
        RowMeaning::Vague,
        "nota notas score scores grade grades punktzahl pass passing target year",
    ),
];
/// These words say nothing by themselves.
const FILLERS: Phrases = Phrases("of, de, da, do, geral, standard, padrao, manual, answer");
/// The words of labels that are also people's names.
const NAMES: Phrases = Phrases(
    "max, min, soma, sum, mean, maximo, maxima, maior, menor, best, valor, peso, data, key, \
     due, de, da, do",
);

static BY_WORD: LazyLock<HashMap<&str, RowMeaning>> = LazyLock::new(|| {
    let each =
        |(meaning, words): (_, &'static str)| words.split(' ').map(move |word| (word, meaning));
    MEANINGS.into_iter().flat_map(each).collect()
});

#[derive(Clone, Copy, Debug)]
pub(super) struct RowLabel {
    pub meaning: RowMeaning,
    /// Whether every word is a known one, as in `Class average` and not in `Maria Soma`.
    pub is_whole: bool,
    /// Whether it could as well be somebody's name, as `Max` or `Maria Soma` could.
    pub could_be_name: bool,
}

impl RowLabel {
    /// Reads a label. It gives `None` for a text with no known word in it.
    pub(super) fn of(text: &str) -> Option<Self> {
        let words = FoldedWords::new(text);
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
        self.is_whole && !self.could_be_name && self.meaning != RowMeaning::Vague
    }
}

/// How an id or a name is written. A class's are all much alike, and labels are not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum TextStyle {
    /// The text is like `Notes: see above`.
    Remark,
    /// The text is like `Pass mark`.
    Sentence,
    /// The text is like `Ana`.
    Word,
    /// The text is like `alima` or `alima2`.
    Login,
    /// The text is like `ANA LIMA`.
    Capitals,
    /// The text is like `Ana de Lima`.
    FullName,
    /// The text is like `2026/1` or `25/06/2026`.
    Date,
    /// The text is like `KV101`.
    Code,
    Email,
    Number,
}

impl TextStyle {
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
pub(super) struct StyleCounts {
    counts: HashMap<TextStyle, usize>,
    pub commonest: Option<TextStyle>,
}

impl StyleCounts {
    pub(super) fn new(texts: impl Iterator<Item = impl AsRef<str>>) -> Self {
        const SAMPLE: usize = 1000;
        let is_label = |label: RowLabel| label.is_whole && label.meaning != RowMeaning::Section;
        let mut counts = HashMap::new();
        for text in texts.take(SAMPLE) {
            let text = text.as_ref();
            if !text.is_empty() && !RowLabel::of(text).is_some_and(is_label) {
                *counts.entry(TextStyle::of(text)).or_insert(0) += 1;
            }
        }
        let commonest = counts.iter().map(|(&style, count)| (count, style)).max();
        let commonest = commonest.map(|(_, style)| style);
        Self { counts, commonest }
    }

    pub(super) fn is_usual(&self, text: &str) -> bool {
        // A way of writing that more rows than this have is no label's.
        const MOST_LABELS: usize = 3;
        let style = TextStyle::of(text);
        let is_common = self.counts.get(&style) > Some(&MOST_LABELS);
        !text.is_empty() && (self.commonest == Some(style) || is_common)
    }
}

/// A mean may be shown with one decimal.
pub(super) const ROUNDING: f64 = 0.051;
/// A letter grade has no more characters, nor has `ok` or `abs`.
const SHORT_TEXT: usize = 3;

/// What the students have in one column.
#[derive(Clone, Debug, Default)]
pub struct ColumnContent {
    /// How many cells hold a number, a percentage or a fraction.
    pub numbers: usize,
    /// How many of those are neither a percentage, a fraction nor 0.
    pub plain_numbers: usize,
    pub percentages: usize,
    pub texts: usize,
    pub(super) has_long_text: bool,
    pub(super) lowest: f64,
    pub highest: f64,
    sum: f64,
}

/// How the numbers of one row compare with the students'. Each holds in every column that both
/// have.
#[derive(Default)]
pub(super) struct RowFigures {
    pub numbers: Vec<f64>,
    pub is_mean_or_sum: bool,
    pub is_lowest: bool,
    pub is_highest: bool,
    pub is_unbeaten: bool,
}

impl RowFigures {
    /// Whether the row is a mean or a sum, in a way that a student's own scores would hardly be.
    pub(super) fn is_summary(&self) -> bool {
        let is_telling = self.numbers.len() > 1 || self.is_uneven();
        is_telling && self.is_mean_or_sum && !self.is_highest
    }

    /// Whether a number is finer than the half points that teachers give.
    pub(super) fn is_uneven(&self) -> bool {
        self.numbers.iter().any(|one| one % 0.5 != 0.0)
    }
}

/// The content of each column, for some students.
pub(super) struct ClassFigures {
    pub columns: Vec<ColumnContent>,
    students: usize,
}

impl ClassFigures {
    pub(super) fn new<'r>(sheet: &Sheet, rows: impl Iterator<Item = &'r Row>) -> Self {
        let mut columns = vec![ColumnContent::default(); sheet.columns.len()];
        let mut students = 0;
        for cell in rows.inspect(|_| students += 1).flat_map(|row| &row.cells) {
            columns[cell.column as usize].add(&cell.text);
        }
        Self { columns, students }
    }

    pub(super) fn compare(&self, sheet: &Sheet, row: &Row) -> RowFigures {
        let pair =
            |(column, text): (usize, &str)| Some((approximate(text)?, &self.columns[column]));
        let pairs = sheet.values(row).filter_map(pair);
        let pairs: Vec<(f64, &ColumnContent)> =
            pairs.filter(|(_, class)| class.numbers > 0).collect();
        let all = |test: &dyn Fn(f64, &ColumnContent) -> bool| {
            !pairs.is_empty() && pairs.iter().all(|&(own, class)| test(own, class))
        };
        // A mean may count a blank as zero, or leave it out.
        let is_sum_over = |count: fn(usize, usize) -> usize| {
            all(&|own, class| {
                (class.sum / count(class.numbers, self.students) as f64 - own).abs() < ROUNDING
            })
        };
        RowFigures {
            numbers: pairs.iter().map(|&(own, _)| own).collect(),
            is_mean_or_sum: is_sum_over(usize::min)
                || is_sum_over(usize::max)
                || is_sum_over(|_, _| 1),
            is_lowest: all(&|own, class| own == class.lowest),
            is_highest: all(&|own, class| own == class.highest),
            is_unbeaten: all(&|own, class| own >= class.highest),
        }
    }
}

impl ColumnContent {
    fn add(&mut self, text: &str) {
        let Some(number) = approximate(text) else {
            if !is_no_score(text) {
                self.texts += 1;
                self.has_long_text |= text.chars().count() > SHORT_TEXT;
            }
            return;
        };
        if self.numbers == 0 || number < self.lowest {
            self.lowest = number;
        }
        self.highest = self.highest.max(number);
        self.sum += number;
        self.numbers += 1;
        self.percentages += usize::from(text.ends_with('%'));
        self.plain_numbers += usize::from(number != 0.0 && !text.contains(['%', '/']));
    }
}
