//! The search for the layout that costs least to describe, cheapest beginnings first.
//!
//! Each part costs something for how its lines are counted, and for their shape: what they have in
//! common. A shape that says less of them costs more.

use std::collections::BTreeMap;

use super::layout::{
    GivenSize, InputLayout, LineCount, PartLines, RepeatedCases, SampleInputs, SampleLine,
    SampleReading, SizeField, SizeForm, filled, is_digits, is_int, is_number,
};

const MAX_PARTS: usize = 12;
const MAX_HEADER_LINES: usize = 2;
/// The search tells a part's shape from this many of its rows.
const MAX_ROWS: usize = 300;
/// The search ends once it has looked at this many lines.
const BUDGET: usize = 4_000_000;

const LINE_COST: u32 = 3;
const ROWS_COST: u32 = 4;
const CASES_COST: u32 = 2;
const SENTINEL_COST: u32 = 7;
const FIXED_COST: u32 = 10;
/// This is paid for each of up to three samples: the more there are, the less a count can fit by chance.
const TO_END_COST: u32 = 4;

/// What a layout makes of the samples.
pub(super) struct Description<'a> {
    pub parts: Vec<(LayoutPart<'a>, LineShape)>,
    /// The fields that could give a size.
    pub fields: Vec<SizeField>,
    cost: u32,
}

impl<'a> Description<'a> {
    /// Describes up to `most_rows` of each part, and gives `None` if some part makes no sense.
    pub(super) fn new(
        layout: &InputLayout,
        reading: &'a SampleReading<'a>,
        most_rows: usize,
    ) -> Option<Self> {
        let samples = reading.rests.len();
        let mut description = Self {
            parts: Vec::new(),
            fields: Vec::new(),
            cost: 0,
        };
        for (position, (&count, runs)) in layout.parts.iter().zip(&reading.runs).enumerate() {
            let stride = runs.len().div_ceil(most_rows).max(1);
            let share = (most_rows / runs.len().max(1)).max(2);
            let rows = runs.iter().step_by(stride).flat_map(|run| {
                let step = run.lines.len().div_ceil(share).max(1);
                run.lines.iter().step_by(step).map(move |line| (run, line))
            });
            let part = LayoutPart {
                position,
                count,
                rows: rows.collect(),
            };
            let (shape, cost) = part.shape(&description.fields)?;
            description.cost += cost + description.cost_of(count, samples)?;
            if let (
                LineCount::One,
                LineShape::Fields(columns)
                | LineShape::List {
                    before: columns, ..
                },
            ) = (count, shape)
            {
                description.fields.extend(part.fields(columns));
            }
            description.parts.push((part, shape));
        }
        if let Some(cases) = layout.cases {
            description.cost += CASES_COST + description.cost_of(cases.count, samples)?;
        }
        Some(description)
    }

    /// The cost of one more part with this `count`.
    fn cost_of(&self, count: LineCount, samples: usize) -> Option<u32> {
        let earlier = || self.parts.iter().map(|(part, _)| part.count);
        Some(match count {
            LineCount::One => {
                let lines_before = earlier()
                    .rev()
                    .take_while(|count| *count == LineCount::One)
                    .count();
                LINE_COST * if lines_before < 3 { 1 } else { 2 }
            }
            LineCount::Given(size) if !self.fields.contains(&size.field) => return None,
            LineCount::Given(size) => {
                let is_reused = earlier().any(|other| other.field() == Some(size.field));
                let form = [0, 1, 3, 4][size.form as usize];
                ROWS_COST + form + u32::from(is_reused)
            }
            LineCount::Fixed(_) => FIXED_COST,
            LineCount::ToSentinel => SENTINEL_COST,
            LineCount::ToEnd => TO_END_COST * (2 + samples.min(3) as u32),
        })
    }

    /// The cost of a whole layout. A last line that is like the rows before it is likelier to be one of them.
    fn final_cost(&self) -> u32 {
        match &self.parts[..] {
            [.., (rows, shape), (last, own)]
                if rows.count != LineCount::One && last.count == LineCount::One && shape == own =>
            {
                self.cost + LINE_COST
            }
            _ => self.cost,
        }
    }
}

pub(super) fn simplest(samples: &SampleInputs<'_>) -> Option<InputLayout> {
    let mut search = LayoutSearch {
        samples,
        waiting: BTreeMap::from([((0, 0), InputLayout::default())]),
        found: None,
        effort: 0,
    };
    while let Some(((cost, _), layout)) = search.waiting.pop_first() {
        if search.effort > BUDGET || !search.is_best(cost) {
            break;
        }
        search.extend(&layout);
    }
    search.found.map(|(_, layout)| layout)
}

struct LayoutSearch<'a> {
    samples: &'a SampleInputs<'a>,
    /// The beginnings of layouts, by their cost and then their age.
    waiting: BTreeMap<(u32, usize), InputLayout>,
    found: Option<(u32, InputLayout)>,
    effort: usize,
}

impl LayoutSearch<'_> {
    /// Whether `cost` is less than that of any whole layout so far.
    fn is_best(&self, cost: u32) -> bool {
        self.found.as_ref().is_none_or(|(least, _)| cost < *least)
    }

    /// Considers each way to go on from `layout`.
    fn extend(&mut self, layout: &InputLayout) -> Option<()> {
        let reading = layout.read(self.samples, 1)?;
        let fields = Description::new(layout, &reading, MAX_ROWS)?.fields;
        let mut counts = vec![LineCount::One];
        counts.extend(GivenSize::all(&fields).map(LineCount::Given));
        counts.extend(self.samples.sentinel.map(|_| LineCount::ToSentinel));
        let mut last_counts = vec![LineCount::ToEnd];
        let left = filled(reading.rests.first()?);
        if left > 2
            && reading.rests.len() > 1
            && reading.rests.iter().all(|rest| filled(rest) == left)
        {
            last_counts.push(LineCount::Fixed(left));
        }

        let with = |count: LineCount, cases: Option<RepeatedCases>| InputLayout {
            parts: [&layout.parts[..], &[count]].concat(),
            cases,
        };
        if layout.cases.is_some() {
            last_counts.clear();
        }
        for &count in counts.iter().chain(&last_counts) {
            self.consider(with(count, layout.cases));
        }
        let first = layout.parts.len();
        if layout.cases.is_none()
            && first <= MAX_HEADER_LINES
            && layout.parts.iter().all(|count| *count == LineCount::One)
        {
            let is_for_cases = |count: &&LineCount| match count {
                LineCount::Given(size) => size.form == SizeForm::Plain,
                _ => **count == LineCount::ToSentinel,
            };
            let is_start = |own: &&LineCount| matches!(own, LineCount::One | LineCount::ToSentinel);
            let case_counts = counts.iter().filter(is_for_cases);
            for &count in case_counts.chain(&[LineCount::ToEnd]) {
                for &start in counts.iter().filter(is_start) {
                    self.consider(with(start, Some(RepeatedCases { first, count })));
                }
            }
        }
        Some(())
    }

    fn consider(&mut self, layout: InputLayout) -> Option<()> {
        self.effort += 1;
        let reading = layout.read(self.samples, 1)?;
        let description = Description::new(&layout, &reading, MAX_ROWS)?;
        for (part, _) in &description.parts {
            self.effort += part.rows.len();
        }
        if let Some(cost) = self.cost_as_whole(&layout)
            && self.is_best(cost)
        {
            self.found = Some((cost, layout.clone()));
        }
        if layout.parts.len() < MAX_PARTS {
            self.waiting.insert((description.cost, self.effort), layout);
        }
        Some(())
    }

    /// The cost of `layout`, or `None` unless it reads every sample to its end.
    fn cost_as_whole(&mut self, layout: &InputLayout) -> Option<u32> {
        // Cases of one line are rows.
        if let Some(cases) = layout.cases
            && layout.parts[cases.first..] == [LineCount::One]
        {
            return None;
        }
        let reading = layout.read(self.samples, usize::MAX)?;
        self.effort += reading.case_counts.iter().sum::<usize>();
        if !reading.is_whole() {
            return None;
        }
        Some(Description::new(layout, &reading, MAX_ROWS)?.final_cost())
    }
}

/// More numbers than this on a line are a list.
const MAX_FIELDS: usize = 6;
const MAX_KEYWORDS: usize = 10;

const TEXT_COST: u32 = 2;
const NUMERIC_COMMANDS_COST: u32 = 6;
const OPEN_LIST_COST: u32 = 8;
const MIXED_COST: u32 = 18;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LineShape {
    /// A line has so many words, each with a meaning of its own.
    Fields(usize),
    /// A line has so many fields, and then words that are all alike.
    List {
        before: usize,
        count: LineCount,
    },
    /// A line is one word of so many characters.
    Cells(GivenSize),
    /// A keyword says which fields follow it.
    Commands,
    Text,
}

/// A line, with the run that it is in.
pub(super) type PartLine<'a> = (&'a PartLines<'a>, &'a SampleLine<'a>);

pub(super) struct LayoutPart<'a> {
    pub position: usize,
    pub count: LineCount,
    pub rows: Vec<PartLine<'a>>,
}

impl<'a> LayoutPart<'a> {
    fn lines(&self) -> impl Iterator<Item = &'a SampleLine<'a>> + Clone {
        self.rows.iter().map(|&(_, line)| line)
    }

    /// The number of words of every line, if they agree.
    fn width(&self) -> Option<usize> {
        let width = self.lines().next()?.words.len();
        self.lines()
            .all(|line| line.words.len() == width)
            .then_some(width)
    }

    /// The fields among the part's first `columns` that could give a size.
    pub(super) fn fields(&self, columns: usize) -> Vec<SizeField> {
        let is_count = |word: &&str| is_int(word) && is_digits(word);
        let columns = (0..columns).filter(|&column| {
            self.lines()
                .all(|line| line.words.get(column).is_some_and(is_count))
        });
        let part = self.position;
        columns.map(|column| SizeField { part, column }).collect()
    }

    /// Gives the part's shape and its cost, where the `fields` of earlier parts can give a size.
    pub(super) fn shape(&self, fields: &[SizeField]) -> Option<(LineShape, u32)> {
        self.rows.first()?;
        self.cells(fields)
            .or_else(|| self.counted_list(fields))
            .or_else(|| self.commands())
            .or_else(|| self.own_fields())
            .or_else(|| self.open_list())
            .or_else(|| self.text())
    }

    fn cells(&self, fields: &[SizeField]) -> Option<(LineShape, u32)> {
        self.width().filter(|&width| width == 1)?;
        let longest = self.lines().map(|line| line.text.len()).max()?;
        // A short word or a small number may have the right length by chance.
        let is_plain_number = self
            .lines()
            .all(|line| is_int(line.text) && line.text.contains(|digit| digit > '1'));
        if longest < if is_plain_number { 5 } else { 3 } {
            return None;
        }
        let fits = |size: &GivenSize| {
            self.rows
                .iter()
                .all(|(run, line)| size.value(run, None) == Some(line.text.chars().count()))
        };
        let size = GivenSize::all(fields)
            .filter(|size| matches!(size.form, SizeForm::Plain | SizeForm::Twice))
            .find(fits)?;
        Some((LineShape::Cells(size), size.form as u32))
    }

    fn counted_list(&self, earlier: &[SizeField]) -> Option<(LineShape, u32)> {
        (0..=3).find_map(|before| {
            // Where every line has one width, a few words are likelier to be fields.
            let least = if self.count == LineCount::One && before == 0 {
                2
            } else {
                4
            };
            let is_likely = |size: &GivenSize| {
                self.width()
                    .is_none_or(|width| size.form == SizeForm::Plain && width >= before + least)
            };
            let fits = |size: &GivenSize| {
                let length =
                    |(run, line): &PartLine<'_>| size.value(run, Some(line))?.checked_add(before);
                self.rows
                    .iter()
                    .all(|row| length(row) == Some(row.1.words.len()))
            };
            let mut fields = self.fields(before);
            fields.extend(earlier.iter().rev());
            let size = GivenSize::all(&fields).filter(fits).find(is_likely)?;
            let shape = LineShape::List {
                before,
                count: LineCount::Given(size),
            };
            let items = self.lines().flat_map(|line| &line.words[before..]);
            Some((shape, size.form as u32 + cost_of(items)))
        })
    }

    fn commands(&self) -> Option<(LineShape, u32)> {
        if self.count == LineCount::One {
            return None;
        }
        let mut first_lines: Vec<&SampleLine<'_>> = Vec::new();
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
            return (differ && repeat).then_some((LineShape::Commands, NUMERIC_COMMANDS_COST));
        }
        let has_numbers = self.lines().any(|line| line.numbers > 0);
        let is_telling = has_numbers || 2 * first_lines.len() <= self.rows.len();
        (differ && is_telling && !keywords().any(is_number)).then_some((LineShape::Commands, 1))
    }

    fn own_fields(&self) -> Option<(LineShape, u32)> {
        let width = self.width()?;
        let is_prose = |line: &SampleLine<'_>| {
            line.numbers == 0 && line.words.iter().any(|word| word.len() > 1)
        };
        if width > 2 && self.lines().all(is_prose) {
            return None;
        }
        let is_uniform = |line: &SampleLine<'_>| line.is_numeric() || line.numbers == 0;
        if width > MAX_FIELDS && self.lines().all(is_uniform) {
            let count = LineCount::Fixed(width);
            return Some((LineShape::List { before: 0, count }, 1));
        }
        let costs = (0..width).map(|column| cost_of(self.lines().map(|line| &line.words[column])));
        (width <= 2 * MAX_FIELDS).then(|| (LineShape::Fields(width), costs.max().unwrap_or(0)))
    }

    fn open_list(&self) -> Option<(LineShape, u32)> {
        let has_label = |line: &SampleLine<'_>| {
            line.numbers + 1 == line.words.len() && !is_number(line.words[0])
        };
        self.lines().find(|line| line.numbers > 0)?;
        let before = usize::from(!self.lines().all(SampleLine::is_numeric));
        if before == 1 && !self.lines().all(has_label) {
            return None;
        }
        let doubts = 1
            + u32::from(self.count != LineCount::One)
            + u32::from(self.lines().any(SampleLine::is_blank));
        let count = LineCount::ToEnd;
        Some((LineShape::List { before, count }, doubts * OPEN_LIST_COST))
    }

    fn text(&self) -> Option<(LineShape, u32)> {
        let is_numeric = |line: &&SampleLine<'_>| line.is_numeric() && !line.is_blank();
        match self.lines().filter(is_numeric).count() {
            0 => Some((LineShape::Text, TEXT_COST)),
            numeric => (4 * numeric <= self.rows.len())
                .then_some((LineShape::Text, TEXT_COST + MIXED_COST)),
        }
    }
}

/// The cost of a column. Numbers among other `words` are a sign that two parts have been taken for one.
fn cost_of<'a>(words: impl Iterator<Item = &'a &'a str>) -> u32 {
    let mut kinds = words.take(1000).map(|word| is_number(word));
    let first = kinds.next();
    if kinds.all(|kind| Some(kind) == first) {
        0
    } else {
        MIXED_COST
    }
}
