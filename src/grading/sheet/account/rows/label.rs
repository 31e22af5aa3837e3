//! What a row's label says that the row is. It is only a claim, which `rows` holds against the
//! row's content.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::grading::sheet::title::{Phrases, Words};

/// Of several in one label, the first here counts: `Average points` is a mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Meaning {
    /// A fact about the items that grading does not use, such as their dates or weights.
    Setting,
    /// The right answers.
    Key,
    Mean,
    Median,
    Deviation,
    Lowest,
    Highest,
    Count,
    /// What the items are out of.
    Points,
    /// Either the highest scores or what the items are out of.
    Max,
    Sum,
    Section,
}

const MEANINGS: [(Meaning, &str); 12] = [
    (
        Meaning::Setting,
        "posting postagem muted date dates data datas due deadline prazo corte weight weights peso pesos",
    ),
    (
        Meaning::Key,
        "key gabarito answers respostas resposta solution solucao",
    ),
    (Meaning::Mean, "average averages avg mean media medias"),
    (Meaning::Median, "median mediana mode moda"),
    (
        Meaning::Deviation,
        "deviation std stdev stddev sd desvio dp variance variancia",
    ),
    (Meaning::Lowest, "min minimum minimo minima lowest menor"),
    (Meaning::Highest, "highest best maior melhor"),
    (
        Meaning::Count,
        "count contagem quantidade aprovados reprovados acertos erros entregues faltosos",
    ),
    (
        Meaning::Points,
        "points pts pontos possible possiveis valor valendo out marks pontuacao",
    ),
    (Meaning::Max, "max maximum maximo maxima"),
    (Meaning::Sum, "total totals totais sum soma"),
    (
        Meaning::Section,
        "turma section group grupo class classe turno sala equipe team manha tarde noite diurno \
         noturno matutino vespertino morning afternoon evening",
    ),
];

/// Words that say nothing by themselves.
const FILLERS: Phrases = Phrases(
    "the, of, per, de, da, do, das, dos, por, nota, notas, score, scores, grade, grades, geral, \
     overall, final, standard, dev, padrao, manual, answer, correct, corretas, certa, official, \
     oficial, alunos, students, item, prova, entrega",
);
/// Words that people are called too.
const NAMES: Phrases = Phrases(
    "max, min, soma, sum, mean, maximo, maxima, maior, menor, best, valor, moda, mode, peso, \
     data, count, key, marks, due, sala, dp, sd",
);

static BY_WORD: LazyLock<HashMap<&str, Meaning>> = LazyLock::new(|| {
    let words = |(meaning, words): (Meaning, &'static str)| {
        words.split_whitespace().map(move |word| (word, meaning))
    };
    MEANINGS.into_iter().flat_map(words).collect()
});

#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    pub meaning: Meaning,
    /// Whether it could as well be somebody's name, as `Max` or `Pedro Total` could.
    pub could_be_name: bool,
}

impl Label {
    /// `None` for text that claims nothing, such as `Maria Soma`.
    pub(super) fn of(text: &str) -> Option<Self> {
        let words = Words::new(text);
        let meanings = || words.each().filter_map(|word| BY_WORD.get(word).copied());
        let meaning = meanings().min()?;

        let is_mark = |word: &str| word.len() == 1 || word.starts_with(char::is_numeric);
        let is_known = |word: &str| BY_WORD.contains_key(word) || FILLERS.has(word);
        let could_be_name = |word: &str| NAMES.has(word) || !is_known(word);
        let mut proper_words = words.each().filter(|word| !is_mark(word));
        if proper_words.clone().all(is_known) {
            return Some(Self {
                meaning,
                could_be_name: proper_words.all(could_be_name),
            });
        }

        // Among other words, only one that nobody is called counts, and only a summary's or, in
        // front, a section's.
        let mut telling = words.each().enumerate().filter_map(|(position, word)| {
            let meaning = *BY_WORD.get(word).filter(|_| !NAMES.has(word))?;
            let counts = match meaning {
                Meaning::Section => position == 0,
                Meaning::Setting | Meaning::Key | Meaning::Max => false,
                _ => true,
            };
            counts.then_some(meaning)
        });
        let meaning = telling.next()?;
        Some(Self {
            meaning,
            could_be_name: meaning != Meaning::Section,
        })
    }
}

/// Whether `text` reads as a remark and not as a name.
pub(super) fn is_prose(text: &str) -> bool {
    const MOST_WORDS_IN_NAME: usize = 9;
    text.contains([':', '=', '!', '?'])
        || text.starts_with('*')
        || (text.contains(' ') && text.contains('/') && text.contains(char::is_numeric))
        || text.split_whitespace().count() > MOST_WORDS_IN_NAME
}

/// How an id is written. A class's ids are all much alike, and labels are not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Style {
    /// `Ana Lima`
    Phrase,
    /// `Ana`
    Word,
    /// `alima` or `alima2`
    Login,
    /// `KV101`
    Code,
    Email,
    /// `2026/1` or `25/06/2026`
    Date,
    Number,
}

impl Style {
    pub(super) fn of(id: &str) -> Self {
        if id.contains('@') && !id.contains(' ') {
            Self::Email
        } else if !id.contains(char::is_alphabetic) && id.contains(char::is_numeric) {
            if id.contains('/') {
                Self::Date
            } else {
                Self::Number
            }
        } else if id.contains(char::is_whitespace) {
            Self::Phrase
        } else if !id.contains(char::is_uppercase) {
            Self::Login
        } else if id.contains(char::is_numeric) {
            Self::Code
        } else {
            Self::Word
        }
    }

    /// Whether no label is written so.
    pub(super) fn is_telling(self) -> bool {
        !matches!(self, Self::Phrase | Self::Word | Self::Login)
    }
}
