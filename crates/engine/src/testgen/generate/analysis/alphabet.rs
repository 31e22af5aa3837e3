//! Which characters of a class are written.

use crate::spec::format::{Class, Format, Kind, NodeId};

/// Letters and digits. A larger class can spare the marks that would end its text early.
const ALPHANUMERICS: usize = 62;
/// How many are taken of a class that has none of the usual characters.
const MOST_UNUSUAL: usize = 100;

#[derive(Default)]
pub(crate) struct Alphabet {
    /// The plainest first.
    pub characters: Vec<char>,
    /// How many of them are ASCII.
    pub ascii: usize,
}

impl Alphabet {
    /// The printable members of the class at `node`.
    pub(super) fn new(format: &Format, node: NodeId, class: &Class) -> Self {
        let mut characters: Vec<char> = usual()
            .filter(|&character| class.contains(character))
            .collect();
        if characters.is_empty() {
            let printable = class
                .characters()
                .filter(|character| !character.is_control());
            characters = printable.take(MOST_UNUSUAL).collect();
        }
        if characters.is_empty() {
            characters = class.characters().take(MOST_UNUSUAL).collect();
        }

        let text = format
            .ancestors(node)
            .find(|&outer| matches!(format.nodes[outer].kind, Kind::Text(_)));
        let may_follow = |character: &char| {
            text.is_some_and(|text| {
                character.is_ascii() && format.nodes[text].follow.contains(*character as u8)
            })
        };
        if characters.len() > ALPHANUMERICS && !characters.iter().all(may_follow) {
            characters.retain(|character| character.is_alphanumeric() || !may_follow(character));
        }
        let ascii = characters
            .iter()
            .filter(|character| character.is_ascii())
            .count();
        Self { characters, ascii }
    }
}

fn usual() -> impl Iterator<Item = char> {
    let alphanumerics = ('a'..='z').chain('A'..='Z').chain('0'..='9');
    let marks = (' '..='~').filter(|&mark| !mark.is_ascii_alphanumeric() && mark != '.');
    alphanumerics
        .chain(['.'])
        .chain(marks)
        .chain("çãéÑßλЖ日".chars())
}
