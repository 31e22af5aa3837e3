//! A column's title, parsed into its parts, and how a name finds it.
//!
//! ```text
//! Assignment: HW1 (Real)          kind, name, display
//! HW1 [Total Pts: 20 Score] |481  name, maximum, display, the export's own number
//! ```

mod decoration;
mod pattern;
mod words;

pub(super) use decoration::{Decoration, Display};
pub(crate) use pattern::{Fit, Pattern};
pub(crate) use words::{Phrases, Words};

/// Moodle's kinds of activity, which it puts before an item's name. Any other text before a colon
/// is the teacher's own, and part of the name.
const KINDS: Phrases = Phrases(
    "assignment, quiz, forum, lesson, workshop, attendance, external tool, scorm package, h5.p, \
     h5p, interactive content, database, glossary, virtual programming lab, manual item, tarefa, \
     questionario, licao, laboratorio de avaliacao, presenca, ferramenta externa, pacote scorm, \
     conteudo interativo, base de dados, glossario, laboratorio virtual de programacao, \
     laboratorio de programacao virtual, item manual, trabalho, teste, tarea, cuestionario",
);

#[derive(Clone, Debug)]
pub(crate) struct Title {
    /// All of it.
    pub text: String,
    pub words: Words,
    /// With no kind and no decoration.
    pub name: String,
    pub name_words: Words,
    /// The kind and the name, if there is a kind.
    with_kind: Option<Words>,
    pub(super) decoration: Decoration,
}

impl Title {
    pub(super) fn new(text: &str) -> Self {
        let text = &text.split_whitespace().collect::<Vec<_>>().join(" ");
        let (bare, decoration) = Decoration::split_off(text);
        let mut name = bare;
        let mut with_kind = None;
        if let Some((kind, after)) = bare.split_once(':')
            && !after.trim().is_empty()
            && KINDS.has(Words::new(kind).key())
        {
            name = after.trim();
            with_kind = Some(Words::new(bare));
        }
        Self {
            text: text.clone(),
            words: Words::new(text),
            name: name.to_owned(),
            name_words: Words::new(name),
            with_kind,
            decoration,
        }
    }

    /// The title of a column under a heading that spans several, which is its kind.
    pub(super) fn under(heading: &Self, subtitle: &str) -> Self {
        let own = Self::new(subtitle);
        let text = format!("{} {subtitle}", heading.text);
        Self {
            words: Words::new(&text),
            with_kind: Some(Words::new(&format!("{} {}", heading.name, own.name))),
            text,
            ..own
        }
    }

    /// This title, with a second line that only says more about it.
    pub(super) fn with_subtitle(&self, subtitle: &str) -> Self {
        let text = format!("{} {subtitle}", self.text);
        let decorated = Self::new(&text);
        if decorated.name == self.name {
            return decorated;
        }
        Self {
            words: decorated.words,
            text,
            ..self.clone()
        }
    }

    /// Whether it is one of `phrases`, decoration and all.
    pub(crate) fn is(&self, phrases: Phrases) -> bool {
        phrases.has(self.words.key())
    }

    pub(super) fn has_kind(&self) -> bool {
        self.with_kind.is_some()
    }

    /// The words after a colon in the name, as in `Draft: Essay`.
    fn after_colon(&self) -> Option<Words> {
        let (_, after) = self.name.split_once(':')?;
        Some(Words::new(after))
    }
}
