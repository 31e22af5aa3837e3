//! Changing characters of a text until the clauses that look inside it hold, as for a palindrome.

use std::ops::Range;

use super::analysis::as_element;
use super::builder::Builder;
use super::context::{Context, Forecast};
use crate::input::read;
use crate::spec::expr::{Comparison, Expr, Operator, Value};
use crate::spec::format::{NodeId, Variable};

/// One change may break another case, so it takes some passes.
const PASSES: usize = 40;

/// Positions in the text, from 0.
type Piece = Range<usize>;

enum Change {
    Set(Piece, Vec<char>),
    /// One character of one of these.
    Redraw(Vec<Piece>),
}

impl Builder<'_> {
    /// Of the text at `node`, which has just been written from `start`.
    pub(super) fn mend_text(&mut self, node: NodeId, start: usize) {
        let analysis = self.context.analysis;
        if analysis.places[node].clauses.is_empty() {
            return;
        }
        let alphabet: Vec<char> = analysis
            .characters_in(node)
            .filter(char::is_ascii)
            .collect();
        let mut text = String::from_utf8_lossy(&self.out[start..]).into_owned();
        for _ in 0..PASSES {
            let changes = self
                .context
                .changes(node, &Value::Text(text.as_bytes().into()));
            if changes.is_empty() {
                break;
            }
            let mut characters: Vec<char> = text.chars().collect();
            for change in changes {
                self.apply(change, &mut characters, &alphabet);
            }
            let changed = String::from_iter(characters);
            if read::matched_length(self.format, node + 1, changed.as_bytes())
                == Some(changed.len())
            {
                text = changed;
            }
        }
        self.out.truncate(start);
        self.out.extend(text.bytes());
    }

    fn apply(&mut self, change: Change, text: &mut [char], alphabet: &[char]) -> Option<()> {
        let mut below =
            |count: usize| Some(self.choices.up_to(count.checked_sub(1)? as u64) as usize);
        match change {
            Change::Set(piece, wanted) => text.get_mut(piece)?.copy_from_slice(&wanted),
            Change::Redraw(pieces) => {
                let piece = &pieces[below(pieces.len())?];
                *text.get_mut(piece.start + below(piece.len())?)? =
                    alphabet[below(alphabet.len())?];
            }
        }
        Some(())
    }
}

impl Context<'_> {
    /// One for each case of a clause that `text` breaks.
    fn changes(&self, here: NodeId, text: &Value) -> Vec<Change> {
        let mut changes = Vec::new();
        for clause in &self.analysis.places[here].clauses {
            let forecast = self.forecast_of(clause, here).with_text(text);
            self.for_each_case(clause, &forecast, &mut || {
                if !clause
                    .conditions
                    .iter()
                    .all(|own| own.holds(&forecast) == Ok(false))
                {
                    return;
                }
                let copy = clause
                    .conditions
                    .last()
                    .and_then(|last| self.copy(last, &forecast));
                let pieces = || {
                    clause
                        .parts()
                        .filter_map(|part| self.piece(part, &forecast))
                        .collect()
                };
                changes.push(copy.unwrap_or_else(|| Change::Redraw(pieces())));
            });
        }
        changes
    }

    /// For `piece == other`. Of two pieces, the later takes after the earlier.
    fn copy(&self, condition: &Expr<Variable>, forecast: &Forecast<'_>) -> Option<Change> {
        if condition.operator() != Some(Operator::Compare(Comparison::Equal)) {
            return None;
        }
        let sides = condition.operands();
        let pieces = (0..2).filter_map(|side| Some((side, self.piece(&sides[side], forecast)?)));
        let (side, piece) = pieces.max_by_key(|(_, piece)| piece.start)?;
        let Value::Text(wanted) = sides[1 - side].value(forecast).ok()? else {
            return None;
        };
        let wanted: Vec<char> = String::from_utf8_lossy(&wanted).chars().collect();
        (wanted.len() == piece.len()).then_some(Change::Set(piece, wanted))
    }

    /// Where `expr` lies in the text that is being written, if it is a character or a slice of it.
    fn piece(&self, expr: &Expr<Variable>, forecast: &Forecast<'_>) -> Option<Piece> {
        if !self.analysis.is_piece_of(forecast.here, expr) {
            return None;
        }
        let operands = expr.operands();
        if let Some((series, indices)) = as_element(&operands[0]) {
            let indices: Result<Vec<i64>, _> =
                indices.iter().map(|index| index.index(forecast)).collect();
            self.is_next(forecast.here, series, &indices.ok()?)
                .then_some(())?;
        }
        let start = usize::try_from(operands[1].index(forecast).ok()?)
            .ok()?
            .checked_sub(1)?;
        let Value::Text(piece) = expr.value(forecast).ok()? else {
            return None;
        };
        Some(start..start + String::from_utf8_lossy(&piece).chars().count())
    }
}
