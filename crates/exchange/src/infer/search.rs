//! The search for the layout that costs least to describe, cheapest beginnings first.

use std::collections::BTreeMap;

use super::layout::{Cases, Count, Field, Form, Layout, Reading, Size, filled};
use super::sample::Samples;
use super::shape::{Part, Shape};

const MAX_PARTS: usize = 12;
const MAX_HEADER_LINES: usize = 2;
/// Of a part, to tell its shape by while searching.
const MAX_ROWS: usize = 300;
/// In lines looked at.
const BUDGET: usize = 4_000_000;

const LINE_COST: u32 = 3;
const ROWS_COST: u32 = 4;
const CASES_COST: u32 = 2;
const SENTINEL_COST: u32 = 7;
const FIXED_COST: u32 = 10;
/// For each of up to three samples: the more there are, the less a count can fit by chance.
const TO_END_COST: u32 = 4;

/// What a layout makes of the samples.
pub(super) struct Description<'a> {
    pub parts: Vec<(Part<'a>, Shape)>,
    /// Those that could give a size.
    pub fields: Vec<Field>,
    cost: u32,
}

impl<'a> Description<'a> {
    /// From up to `most_rows` of each part. `None` if some part makes no sense.
    pub(super) fn new(layout: &Layout, reading: &'a Reading<'a>, most_rows: usize) -> Option<Self> {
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
            let part = Part {
                position,
                count,
                rows: rows.collect(),
            };
            let (shape, cost) = part.shape(&description.fields)?;
            description.cost += cost + description.cost_of(count, samples)?;
            if let (
                Count::One,
                Shape::Fields(columns)
                | Shape::List {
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

    /// Of one more part.
    fn cost_of(&self, count: Count, samples: usize) -> Option<u32> {
        let earlier = || self.parts.iter().map(|(part, _)| part.count);
        Some(match count {
            Count::One => {
                let lines_before = earlier()
                    .rev()
                    .take_while(|count| *count == Count::One)
                    .count();
                LINE_COST * if lines_before < 3 { 1 } else { 2 }
            }
            Count::Given(size) if !self.fields.contains(&size.field) => return None,
            Count::Given(size) => {
                let is_reused = earlier()
                    .any(|other| matches!(other, Count::Given(other) if other.field == size.field));
                let form = [0, 1, 3, 4][size.form as usize];
                ROWS_COST + form + u32::from(is_reused)
            }
            Count::Fixed(_) => FIXED_COST,
            Count::ToSentinel => SENTINEL_COST,
            Count::ToEnd => TO_END_COST * (2 + samples.min(3) as u32),
        })
    }

    /// A last line that is like the rows before it is likelier to be one of them.
    fn final_cost(&self) -> u32 {
        match &self.parts[..] {
            [.., (rows, shape), (last, own)]
                if rows.count != Count::One && last.count == Count::One && shape == own =>
            {
                self.cost + LINE_COST
            }
            _ => self.cost,
        }
    }
}

pub(super) fn simplest(samples: &Samples<'_>) -> Option<Layout> {
    let mut search = Search {
        samples,
        waiting: BTreeMap::from([((0, 0), Layout::default())]),
        found: None,
        effort: 0,
    };
    while let Some(((cost, _), layout)) = search.waiting.pop_first() {
        if search.effort > BUDGET
            || search
                .found
                .as_ref()
                .is_some_and(|(least, _)| *least <= cost)
        {
            break;
        }
        search.extend(&layout);
    }
    search.found.map(|(_, layout)| layout)
}

struct Search<'a> {
    samples: &'a Samples<'a>,
    /// Beginnings of layouts, by their cost and then their age.
    waiting: BTreeMap<(u32, usize), Layout>,
    found: Option<(u32, Layout)>,
    effort: usize,
}

impl Search<'_> {
    /// Considers each way to go on from `layout`.
    fn extend(&mut self, layout: &Layout) -> Option<()> {
        let reading = layout.read(self.samples, 1)?;
        let fields = Description::new(layout, &reading, MAX_ROWS)?.fields;
        let mut counts = vec![Count::One];
        counts.extend(Size::all(&fields).map(Count::Given));
        counts.extend(self.samples.sentinel.map(|_| Count::ToSentinel));
        let mut last_counts = vec![Count::ToEnd];
        let left = filled(reading.rests.first()?);
        if left > 2
            && reading.rests.len() > 1
            && reading.rests.iter().all(|rest| filled(rest) == left)
        {
            last_counts.push(Count::Fixed(left));
        }

        let with = |count: Count, cases: Option<Cases>| Layout {
            parts: [&layout.parts[..], &[count]].concat(),
            cases,
        };
        for &count in counts
            .iter()
            .chain(last_counts.iter().filter(|_| layout.cases.is_none()))
        {
            self.consider(with(count, layout.cases));
        }
        let first = layout.parts.len();
        if layout.cases.is_none()
            && first <= MAX_HEADER_LINES
            && layout.parts.iter().all(|count| *count == Count::One)
        {
            let is_for_cases = |count: &&Count| {
                matches!(
                    count,
                    Count::ToSentinel
                        | Count::Given(Size {
                            form: Form::Plain,
                            ..
                        })
                )
            };
            for &count in counts.iter().filter(is_for_cases).chain(&[Count::ToEnd]) {
                for &start in counts
                    .iter()
                    .filter(|start| matches!(start, Count::One | Count::ToSentinel))
                {
                    self.consider(with(start, Some(Cases { first, count })));
                }
            }
        }
        Some(())
    }

    fn consider(&mut self, layout: Layout) -> Option<()> {
        self.effort += 1;
        let reading = layout.read(self.samples, 1)?;
        let description = Description::new(&layout, &reading, MAX_ROWS)?;
        self.effort += description
            .parts
            .iter()
            .map(|(part, _)| part.rows.len())
            .sum::<usize>();
        if let Some(cost) = self.cost_as_whole(&layout)
            && self.found.as_ref().is_none_or(|(least, _)| cost < *least)
        {
            self.found = Some((cost, layout.clone()));
        }
        if layout.parts.len() < MAX_PARTS {
            self.waiting.insert((description.cost, self.effort), layout);
        }
        Some(())
    }

    /// `None` unless it reads every sample to its end.
    fn cost_as_whole(&mut self, layout: &Layout) -> Option<u32> {
        // Cases of one line are rows.
        if layout
            .cases
            .is_some_and(|cases| layout.parts[cases.first..] == [Count::One])
        {
            return None;
        }
        let reading = layout.read(self.samples, usize::MAX);
        self.effort += reading
            .iter()
            .flat_map(|reading| &reading.case_counts)
            .sum::<usize>();
        let reading = reading.filter(Reading::is_whole)?;
        Some(Description::new(layout, &reading, MAX_ROWS)?.final_cost())
    }
}
