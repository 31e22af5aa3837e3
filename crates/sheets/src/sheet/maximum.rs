//! What a sheet itself says that an item is out of.

use support::diagnostic::Diagnostic;
use support::number::Number;

use super::Sheet;
use super::account::{Column, ColumnRole};
use super::row::Row;
use super::score::{self, Value};

/// Most work is out of one of these.
const USUAL_MAXIMA: [i64; 7] = [5, 10, 20, 25, 40, 50, 100];

impl Sheet {
    /// Its title, its rows of maxima, a column beside it and scores such as `8 / 10` may each say
    /// it, and then must agree.
    pub fn maximum(&self, column: usize) -> Result<Option<Number>, Diagnostic> {
        let mut claims = Vec::new();
        let companions = self.with_role(ColumnRole::Maximum { of: column });
        let beside = companions.flat_map(|at| self.rows.iter().map(move |row| (row, at)));
        for (row, at) in self.maxima.iter().map(|row| (row, column)).chain(beside) {
            claims.extend(self.maximum_in(row, at, column)?.map(|max| (max, row, at)));
        }
        for row in self
            .rows
            .iter()
            .filter(|row| row.shown(column).contains('/'))
        {
            if let Some(Value::Fraction { of, .. }) = score::value(row.shown(column)) {
                claims.push((of, row, column));
            }
        }
        let titled = self.columns[column].title.decoration.maximum.as_ref();
        let Some(first) = titled.or(claims.first().map(|(max, ..)| max)) else {
            return Ok((self.maximum_by_twin(column)).or_else(|| self.bare_maximum(column)));
        };
        if let Some((other, row, at)) = claims.iter().find(|(max, ..)| max != first) {
            let message = format!("the maximum is {other} here, and {first} higher up");
            return Err(self.fault(row.number, *at, message));
        }
        Ok(Some(first.clone()))
    }

    /// The `20` of `P1 (20)`, if the scores leave it no other reading. It may be a weight or a count
    /// if a score passes such a number in any title, or if the scores fit a lower maximum too.
    fn bare_maximum(&self, column: usize) -> Option<Number> {
        let Column { title, content, .. } = &self.columns[column];
        let (bare, highest) = (title.bare_number()?, content.highest);
        let is_passed = |item: &Column| {
            let own = item.title.bare_number();
            own.is_some_and(|own| item.content.highest > own.to_f64())
        };
        let is_rival = |usual: i64| (highest..bare.to_f64()).contains(&(usual as f64));
        let is_sure = 2.0 * highest > bare.to_f64()
            && !USUAL_MAXIMA.into_iter().any(is_rival)
            && !self.columns.iter().any(is_passed);
        is_sure.then(|| bare.clone())
    }

    /// Moodle gives no maximum, but one follows from a score and its twin: 19 points are 95%.
    fn maximum_by_twin(&self, column: usize) -> Option<Number> {
        let twins = self.with_role(ColumnRole::Twin { of: column });
        let mut twins = twins.map(|twin| &self.columns[twin]);
        let twin = twins.find(|twin| twin.is_percent || twin.content.percentages > 0)?;
        let mut pairs = self.rows.iter().filter_map(|row| {
            let points = score::approximate(row.shown(column))?;
            Some((points, score::approximate(row.shown(twin.index))?))
        });
        let (points, percent) = pairs.clone().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let tenths = (1000.0 * points / percent).round();
        let fits =
            |(points, percent): (f64, f64)| (percent * tenths / 1000.0 - points).abs() < 0.02;
        (tenths > 0.0 && pairs.all(fits)).then(|| Number::scaled(tenths as i64, 1))
    }

    /// The maximum of `item` that a cell gives, if it is not blank.
    fn maximum_in(
        &self,
        row: &Row,
        column: usize,
        item: usize,
    ) -> Result<Option<Number>, Diagnostic> {
        self.check_cell(row, column)?;
        let text = row.shown(column);
        let text = text.trim_start_matches(['/', ' ']).trim_end_matches(" pts");
        if score::is_no_score(text) || text.starts_with('(') {
            return Ok(None);
        }
        let message = match score::value(text) {
            Some(Value::Percent(_)) => return Ok(None),
            Some(Value::Points(maximum)) if !maximum.is_negative() => {
                let is_passed =
                    |row: &Row| score::approximate(row.shown(item)) > Some(maximum.to_f64());
                if !score::has_one_group_of_three(text) || !self.rows.iter().any(is_passed) {
                    return Ok(Some(maximum));
                }
                score::thousands_fault(text)
            }
            _ => score::text_fault(text),
        };
        let fault = self.fault(row.number, column, message);
        Err(fault.note("this cell gives an item's maximum"))
    }
}

impl Column {
    /// A guess at what it is out of, for the teacher to confirm. `highest` is the best score in it
    /// or in others like it.
    pub(crate) fn likely_maximum(&self, highest: f64) -> Number {
        let near = self.content.highest..=3.0 * self.content.highest;
        let is_enough = |&usual: &i64| usual as f64 >= highest && highest > 0.0;
        let usual = USUAL_MAXIMA.into_iter().find(is_enough);
        match self.title.bare_number() {
            Some(bare) if near.contains(&bare.to_f64()) => bare.clone(),
            _ => Number::int(usual.unwrap_or((highest.ceil() as i64).max(10))),
        }
    }

    /// Whether every score in it is a share, which means the same whatever it is out of.
    pub(crate) fn has_only_shares(&self) -> bool {
        self.is_percent || self.content.plain_numbers == 0 && self.content.highest > 0.0
    }
}
