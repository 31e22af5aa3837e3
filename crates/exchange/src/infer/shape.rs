//! What the lines of one part have in common. A shape that says less of them costs more.

use super::layout::{Count, Field, Form, Run, Size};
use super::sample::{Line, is_digits, is_int, is_number};

/// More numbers than this on a line are a list.
const MAX_FIELDS: usize = 6;
const MAX_KEYWORDS: usize = 10;

const TEXT_COST: u32 = 2;
const NUMERIC_COMMANDS_COST: u32 = 6;
const OPEN_LIST_COST: u32 = 8;
const MIXED_COST: u32 = 18;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// So many words, each with a meaning of its own.
    Fields(usize),
    /// So many fields, and then words that are all alike.
    List {
        before: usize,
        count: Count,
    },
    /// One word of so many characters.
    Cells(Size),
    /// A keyword says which fields follow it.
    Commands,
    Text,
}

/// A line, with the run that it is in.
pub(super) type Row<'a> = (&'a Run<'a>, &'a Line<'a>);

pub(super) struct Part<'a> {
    pub position: usize,
    pub count: Count,
    pub rows: Vec<Row<'a>>,
}

impl<'a> Part<'a> {
    fn lines(&self) -> impl Iterator<Item = &'a Line<'a>> + Clone {
        self.rows.iter().map(|&(_, line)| line)
    }

    /// Of every line, if they agree.
    fn width(&self) -> Option<usize> {
        let width = self.lines().next()?.words.len();
        self.lines()
            .all(|line| line.words.len() == width)
            .then_some(width)
    }

    /// Those of its first `columns` that could give a size.
    pub(super) fn fields(&self, columns: usize) -> Vec<Field> {
        let is_count = |word: &&str| is_int(word) && is_digits(word);
        let columns = (0..columns).filter(|&column| {
            self.lines()
                .all(|line| line.words.get(column).is_some_and(is_count))
        });
        columns
            .map(|column| Field {
                part: self.position,
                column,
            })
            .collect()
    }

    /// With its cost, where the `fields` of earlier parts can give a size.
    pub(super) fn shape(&self, fields: &[Field]) -> Option<(Shape, u32)> {
        self.rows.first()?;
        self.cells(fields)
            .or_else(|| self.counted_list(fields))
            .or_else(|| self.commands())
            .or_else(|| self.own_fields())
            .or_else(|| self.open_list())
            .or_else(|| self.text())
    }

    fn cells(&self, fields: &[Field]) -> Option<(Shape, u32)> {
        self.width().filter(|&width| width == 1)?;
        let longest = self.lines().map(|line| line.text.len()).max()?;
        // A short word or a small number may have the right length by chance.
        let is_plain_number = self
            .lines()
            .all(|line| is_int(line.text) && line.text.contains(|digit| digit > '1'));
        if longest < if is_plain_number { 5 } else { 3 } {
            return None;
        }
        let fits = |size: &Size| {
            self.rows
                .iter()
                .all(|(run, line)| size.value(run, None) == Some(line.text.chars().count()))
        };
        let size = Size::all(fields)
            .filter(|size| matches!(size.form, Form::Plain | Form::Twice))
            .find(fits)?;
        Some((Shape::Cells(size), size.form as u32))
    }

    fn counted_list(&self, earlier: &[Field]) -> Option<(Shape, u32)> {
        (0..=3).find_map(|before| {
            // Where every line has one width, a few words are likelier to be fields.
            let least = if self.count == Count::One && before == 0 {
                2
            } else {
                4
            };
            let is_likely = |size: &Size| {
                self.width()
                    .is_none_or(|width| size.form == Form::Plain && width >= before + least)
            };
            let fits = |size: &Size| {
                let length =
                    |(run, line): &Row<'_>| size.value(run, Some(line))?.checked_add(before);
                self.rows
                    .iter()
                    .all(|row| length(row) == Some(row.1.words.len()))
            };
            let mut fields = self.fields(before);
            fields.extend(earlier.iter().rev());
            let size = Size::all(&fields).filter(fits).find(is_likely)?;
            let shape = Shape::List {
                before,
                count: Count::Given(size),
            };
            Some((
                shape,
                size.form as u32 + cost_of(self.lines().flat_map(|line| &line.words[before..])),
            ))
        })
    }

    fn commands(&self) -> Option<(Shape, u32)> {
        if self.count == Count::One {
            return None;
        }
        let mut first_lines: Vec<&Line<'_>> = Vec::new();
        for line in self.lines() {
            let keyword = line.words.first()?;
            match first_lines.iter().find(|first| first.words[0] == *keyword) {
                Some(first)
                    if (first.words.len(), first.numbers) != (line.words.len(), line.numbers) =>
                {
                    return None;
                }
                Some(_) => {}
                None if first_lines.len() == MAX_KEYWORDS || line.words.len() > MAX_FIELDS => {
                    return None;
                }
                None => first_lines.push(line),
            }
        }
        let keywords = || first_lines.iter().map(|line| line.words[0]);
        let differ = self.width().is_none();
        let repeat = first_lines.len() < self.rows.len();
        if keywords().all(|keyword| keyword.len() == 1 && is_digits(keyword)) {
            return (differ && repeat).then_some((Shape::Commands, NUMERIC_COMMANDS_COST));
        }
        let has_numbers = self.lines().any(|line| line.numbers > 0);
        let is_telling = has_numbers || 2 * first_lines.len() <= self.rows.len();
        (differ && is_telling && !keywords().any(is_number)).then_some((Shape::Commands, 1))
    }

    fn own_fields(&self) -> Option<(Shape, u32)> {
        let width = self.width()?;
        if width > 2
            && self
                .lines()
                .all(|line| line.numbers == 0 && line.words.iter().any(|word| word.len() > 1))
        {
            return None;
        }
        if width > MAX_FIELDS
            && self
                .lines()
                .all(|line| line.is_numeric() || line.numbers == 0)
        {
            return Some((
                Shape::List {
                    before: 0,
                    count: Count::Fixed(width),
                },
                1,
            ));
        }
        let costs = (0..width).map(|column| cost_of(self.lines().map(|line| &line.words[column])));
        (width <= 2 * MAX_FIELDS).then(|| (Shape::Fields(width), costs.max().unwrap_or(0)))
    }

    fn open_list(&self) -> Option<(Shape, u32)> {
        let has_label =
            |line: &Line<'_>| line.numbers + 1 == line.words.len() && !is_number(line.words[0]);
        self.lines().find(|line| line.numbers > 0)?;
        let before = usize::from(!self.lines().all(Line::is_numeric));
        if before == 1 && !self.lines().all(has_label) {
            return None;
        }
        let doubts =
            1 + u32::from(self.count != Count::One) + u32::from(self.lines().any(Line::is_blank));
        Some((
            Shape::List {
                before,
                count: Count::ToEnd,
            },
            doubts * OPEN_LIST_COST,
        ))
    }

    fn text(&self) -> Option<(Shape, u32)> {
        match self
            .lines()
            .filter(|line| line.is_numeric() && !line.is_blank())
            .count()
        {
            0 => Some((Shape::Text, TEXT_COST)),
            numeric => {
                (4 * numeric <= self.rows.len()).then_some((Shape::Text, TEXT_COST + MIXED_COST))
            }
        }
    }
}

/// Numbers among other `words` are a sign that two parts have been taken for one.
fn cost_of<'a>(words: impl Iterator<Item = &'a &'a str>) -> u32 {
    let mut kinds = words.take(1000).map(|word| is_number(word));
    let first = kinds.next();
    if kinds.all(|kind| Some(kind) == first) {
        0
    } else {
        MIXED_COST
    }
}
