//! How an input's lines fall into parts, and reading the samples in that way.

use super::sample::{Line, Samples, Sentinel};

#[derive(Clone, Default)]
pub(super) struct Layout {
    /// How many lines each has.
    pub parts: Vec<Count>,
    pub cases: Option<Cases>,
}

/// The parts from the `first` on are one test case, and are repeated.
#[derive(Clone, Copy)]
pub(super) struct Cases {
    pub first: usize,
    pub count: Count,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Count {
    One,
    Given(Size),
    Fixed(usize),
    ToEnd,
    ToSentinel,
}

/// A word of a part's line.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Field {
    pub part: usize,
    pub column: usize,
}

/// A number of things that the input itself gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Size {
    pub field: Field,
    pub form: Form,
}

/// The commonest first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Plain,
    OneLess,
    Twice,
    OneMore,
}

impl Field {
    /// As it stands for a `line` of a `run`. It may be on that line itself.
    pub(super) fn value(self, run: &Run<'_>, line: Option<&Line<'_>>) -> Option<usize> {
        let line = run
            .earlier
            .get(self.part)
            .map_or(line, |lines| lines.first())?;
        line.words.get(self.column)?.parse().ok()
    }
}

impl Size {
    /// Every one that the `fields` can give, the likeliest first.
    pub(super) fn all(fields: &[Field]) -> impl Iterator<Item = Self> {
        let forms = [Form::Plain, Form::OneLess, Form::Twice, Form::OneMore].into_iter();
        forms.flat_map(|form| fields.iter().map(move |&field| Self { field, form }))
    }

    pub(super) fn value(self, run: &Run<'_>, line: Option<&Line<'_>>) -> Option<usize> {
        let value = self.field.value(run, line)?;
        match self.form {
            Form::Plain => Some(value),
            Form::OneLess => value.checked_sub(1),
            Form::Twice => value.checked_mul(2),
            Form::OneMore => value.checked_add(1),
        }
    }
}

/// The lines of one part, in one sample or one of its cases.
#[derive(Clone)]
pub(super) struct Run<'a> {
    pub sample: usize,
    pub lines: &'a [Line<'a>],
    /// Those of each part before it.
    earlier: Vec<&'a [Line<'a>]>,
}

pub(super) struct Reading<'a> {
    /// For each part.
    pub runs: Vec<Vec<Run<'a>>>,
    /// For each sample, the lines that were not read.
    pub rests: Vec<&'a [Line<'a>]>,
    /// For each sample.
    pub case_counts: Vec<usize>,
}

impl Reading<'_> {
    pub(super) fn is_whole(&self) -> bool {
        self.rests.iter().all(|rest| filled(rest) == 0)
    }
}

/// How many `lines` there are, less any blank ones at the end.
pub(super) fn filled(lines: &[Line<'_>]) -> usize {
    lines
        .iter()
        .rposition(|line| !line.is_blank())
        .map_or(0, |last| last + 1)
}

impl Layout {
    /// Up to `most_cases` of each sample. `None` if one has too few lines.
    pub(super) fn read<'a>(
        &self,
        samples: &'a Samples<'a>,
        most_cases: usize,
    ) -> Option<Reading<'a>> {
        let mut reading = Reading {
            runs: vec![Vec::new(); self.parts.len()],
            rests: Vec::new(),
            case_counts: Vec::new(),
        };
        let header = self.cases.map_or(self.parts.len(), |cases| cases.first);
        for (sample, lines) in samples.files.iter().enumerate() {
            let mut reader = Reader {
                sentinel: samples.sentinel,
                rest: Run {
                    sample,
                    lines,
                    earlier: Vec::new(),
                },
            };
            reader.parts(&self.parts[..header], &mut reading)?;
            let mut count = 0;
            while let Some(cases) = self.cases
                && count < most_cases
                && reader.has_case(cases.count, count)?
            {
                reader.rest.earlier.truncate(header);
                reader.parts(&self.parts[header..], &mut reading)?;
                count += 1;
            }
            reading.rests.push(reader.rest.lines);
            reading.case_counts.push(count);
        }
        Some(reading)
    }
}

struct Reader<'a> {
    sentinel: Option<Sentinel<'a>>,
    rest: Run<'a>,
}

impl<'a> Reader<'a> {
    fn is_end(&self, line: &Line<'_>) -> bool {
        self.sentinel.is_some_and(|sentinel| sentinel.is(line))
    }

    fn parts(&mut self, counts: &[Count], reading: &mut Reading<'a>) -> Option<()> {
        for &count in counts {
            let rest = self.rest.lines;
            let length = match count {
                Count::One => 1,
                Count::Given(size) => size.value(&self.rest, None)?,
                Count::Fixed(length) => length,
                Count::ToEnd => filled(rest),
                Count::ToSentinel => rest.iter().position(|line| self.is_end(line))?,
            };
            let (lines, after) = rest.split_at_checked(length)?;
            reading.runs[self.rest.earlier.len()].push(Run {
                lines,
                ..self.rest.clone()
            });
            self.rest.earlier.push(lines);
            self.rest.lines = &after[usize::from(count == Count::ToSentinel)..];
        }
        Some(())
    }

    /// Whether another comes, after the cases that are `done`.
    fn has_case(&mut self, count: Count, done: usize) -> Option<bool> {
        match count {
            Count::Given(size) => Some(done < size.value(&self.rest, None)?),
            Count::ToSentinel => {
                let (next, after) = self.rest.lines.split_first()?;
                let is_end = self.is_end(next);
                if is_end {
                    self.rest.lines = after;
                }
                Some(!is_end)
            }
            _ => Some(filled(self.rest.lines) > 0),
        }
    }
}
