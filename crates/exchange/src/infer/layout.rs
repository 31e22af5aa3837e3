//! Sample inputs as lines of words, how those lines fall into parts, and reading the samples in that way.

use support::number::Spelling;

/// What an input's last line may be made of, if it only marks the end.
const SENTINELS: [&str; 12] = [
    "0", "-1", "0.0", "0.00", "end", "fim", "stop", "quit", "exit", "sair", "#", "*",
];

pub(super) struct SampleInputs<'a> {
    pub texts: &'a [&'a str],
    pub files: Vec<Vec<SampleLine<'a>>>,
    pub sentinel: Option<Sentinel<'a>>,
}

/// What every sample's last line is, if that only marks the end.
#[derive(Clone, Copy)]
pub(super) enum Sentinel<'a> {
    Line(&'a str),
    AnyNegative,
}

impl Sentinel<'_> {
    pub(super) fn is(self, line: &SampleLine<'_>) -> bool {
        match self {
            Self::Line(text) => line.text == text,
            Self::AnyNegative => line.text.starts_with('-') && is_int(line.text),
        }
    }
}

pub(super) struct SampleLine<'a> {
    /// The line without its line end.
    pub whole: &'a str,
    /// The line without its line end and the white space around it.
    pub text: &'a str,
    pub words: Vec<&'a str>,
    /// How many of the words are numbers.
    pub numbers: usize,
}

impl<'a> SampleInputs<'a> {
    pub(super) fn new(texts: &'a [&'a str]) -> Self {
        let mark = [',', ';']
            .into_iter()
            .find(|&mark| parts_values(mark, texts));
        let lines = |text: &&'a str| {
            text.lines()
                .map(|whole| SampleLine::new(whole, mark))
                .collect()
        };
        let files: Vec<Vec<SampleLine<'a>>> = texts.iter().map(lines).collect();
        Self {
            texts,
            sentinel: shared_last_line(&files)
                .map(Sentinel::Line)
                .or_else(|| ends_at_negative(&files).then_some(Sentinel::AnyNegative)),
            files,
        }
    }
}

impl<'a> SampleLine<'a> {
    fn new(whole: &'a str, mark: Option<char>) -> Self {
        let is_gap =
            |character: char| character == ' ' || character == '\t' || Some(character) == mark;
        let text = whole.trim_matches([' ', '\t']);
        let words: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
        let numbers = words.iter().filter(|word| is_number(word)).count();
        Self {
            whole,
            text,
            words,
            numbers,
        }
    }

    pub(super) fn is_blank(&self) -> bool {
        self.words.is_empty()
    }

    pub(super) fn is_numeric(&self) -> bool {
        self.numbers == self.words.len()
    }

    /// Gives what stands between each two words.
    pub(super) fn gaps(&self) -> impl Iterator<Item = &'a str> {
        let mut rest = self.text;
        let gaps = self.words.iter().map(move |word| {
            let (gap, after) = rest.split_once(word).unwrap_or_default();
            rest = after;
            gap
        });
        gaps.skip(1)
    }
}

/// Whether `mark` stands between the values of a line, and is no part of prose or of a list of
/// decimal commas.
fn parts_values(mark: char, texts: &[&str]) -> bool {
    let lines = texts.iter().flat_map(|text| text.lines());
    let marked = lines.filter(|line| line.contains(mark));
    let values = marked.flat_map(|line| line.split(mark));
    let mut values = values.map(str::trim).peekable();
    values.peek().is_some()
        && values.all(|value| !value.is_empty() && !value.contains([' ', '\t', ',', ';']))
}

/// Whether each of several `files` has a lone negative number at its end, and nowhere else.
fn ends_at_negative(files: &[Vec<SampleLine<'_>>]) -> bool {
    let ends_so = |lines: &Vec<SampleLine<'_>>| {
        let first = lines.iter().position(|line| Sentinel::AnyNegative.is(line));
        first.is_some() && first == lines.iter().rposition(|line| !line.is_blank())
    };
    files.len() > 1 && files.iter().all(ends_so)
}

/// The last line that all the `files` have, if it looks like a mark.
fn shared_last_line<'a>(files: &[Vec<SampleLine<'a>>]) -> Option<&'a str> {
    let mut last_lines = files
        .iter()
        .map(|lines| lines.iter().rfind(|line| !line.is_blank()));
    let last = last_lines.next()??;
    let is_known = last
        .words
        .iter()
        .all(|word| SENTINELS.contains(&&*word.to_lowercase()));
    let is_telling = files.len() >= 3 && last.numbers == 0;
    let is_shared = last_lines.all(|other| other.is_some_and(|other| other.text == last.text));
    (is_shared && (is_known || is_telling)).then_some(last.text)
}

pub(super) fn is_digits(word: &str) -> bool {
    Spelling::of(word).is_some_and(|number| number.is_digits())
}

pub(super) fn is_int(word: &str) -> bool {
    Spelling::of(word).is_some_and(|number| number.is_int())
}

pub(super) fn is_number(word: &str) -> bool {
    Spelling::of(word).is_some_and(|number| number.is_digits() || number.is_scientific())
}

#[derive(Clone, Default)]
pub(super) struct InputLayout {
    /// How many lines each part has.
    pub parts: Vec<LineCount>,
    pub cases: Option<RepeatedCases>,
}

/// The parts from the `first` on are one test case, and are repeated.
#[derive(Clone, Copy)]
pub(super) struct RepeatedCases {
    pub first: usize,
    pub count: LineCount,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LineCount {
    One,
    Given(GivenSize),
    Fixed(usize),
    ToEnd,
    ToSentinel,
}

impl LineCount {
    /// The field that gives this count, if one does.
    pub(super) fn field(self) -> Option<SizeField> {
        match self {
            Self::Given(size) => Some(size.field),
            _ => None,
        }
    }
}

/// A word of a part's line.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SizeField {
    pub part: usize,
    pub column: usize,
}

/// A number of things that the input itself gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct GivenSize {
    pub field: SizeField,
    pub form: SizeForm,
}

/// How a size follows from its field. The commonest form comes first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SizeForm {
    Plain,
    OneLess,
    Twice,
    OneMore,
}

impl SizeField {
    /// The field's value for a `line` of a `run`. The field may be on that line itself.
    pub(super) fn value(self, run: &PartLines<'_>, line: Option<&SampleLine<'_>>) -> Option<usize> {
        let line = run
            .earlier
            .get(self.part)
            .map_or(line, |lines| lines.first())?;
        line.words.get(self.column)?.parse().ok()
    }
}

impl GivenSize {
    /// Gives every size that the `fields` can give, the likeliest first.
    pub(super) fn all(fields: &[SizeField]) -> impl Iterator<Item = Self> {
        use SizeForm::{OneLess, OneMore, Plain, Twice};
        let forms = [Plain, OneLess, Twice, OneMore].into_iter();
        forms.flat_map(|form| fields.iter().map(move |&field| Self { field, form }))
    }

    pub(super) fn value(self, run: &PartLines<'_>, line: Option<&SampleLine<'_>>) -> Option<usize> {
        let value = self.field.value(run, line)?;
        match self.form {
            SizeForm::Plain => Some(value),
            SizeForm::OneLess => value.checked_sub(1),
            SizeForm::Twice => value.checked_mul(2),
            SizeForm::OneMore => value.checked_add(1),
        }
    }
}

/// The lines of one part, in one sample or one of its cases.
#[derive(Clone)]
pub(super) struct PartLines<'a> {
    pub sample: usize,
    pub lines: &'a [SampleLine<'a>],
    /// The lines of each part before this one.
    earlier: Vec<&'a [SampleLine<'a>]>,
}

pub(super) struct SampleReading<'a> {
    /// The runs of each part.
    pub runs: Vec<Vec<PartLines<'a>>>,
    /// The lines of each sample that were not read.
    pub rests: Vec<&'a [SampleLine<'a>]>,
    /// How many cases each sample has.
    pub case_counts: Vec<usize>,
}

impl SampleReading<'_> {
    pub(super) fn is_whole(&self) -> bool {
        self.rests.iter().all(|rest| filled(rest) == 0)
    }
}

/// How many `lines` there are, less any blank ones at the end.
pub(super) fn filled(lines: &[SampleLine<'_>]) -> usize {
    lines
        .iter()
        .rposition(|line| !line.is_blank())
        .map_or(0, |last| last + 1)
}

impl InputLayout {
    /// Reads up to `most_cases` of each sample, and gives `None` if one has too few lines.
    pub(super) fn read<'a>(
        &self,
        samples: &'a SampleInputs<'a>,
        most_cases: usize,
    ) -> Option<SampleReading<'a>> {
        let mut reading = SampleReading {
            runs: vec![Vec::new(); self.parts.len()],
            rests: Vec::new(),
            case_counts: Vec::new(),
        };
        let header = self.cases.map_or(self.parts.len(), |cases| cases.first);
        for (sample, lines) in samples.files.iter().enumerate() {
            let mut reader = SampleCursor {
                sentinel: samples.sentinel,
                rest: PartLines {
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

struct SampleCursor<'a> {
    sentinel: Option<Sentinel<'a>>,
    rest: PartLines<'a>,
}

impl<'a> SampleCursor<'a> {
    fn is_end(&self, line: &SampleLine<'_>) -> bool {
        self.sentinel.is_some_and(|sentinel| sentinel.is(line))
    }

    fn parts(&mut self, counts: &[LineCount], reading: &mut SampleReading<'a>) -> Option<()> {
        for &count in counts {
            let rest = self.rest.lines;
            let length = match count {
                LineCount::One => 1,
                LineCount::Given(size) => size.value(&self.rest, None)?,
                LineCount::Fixed(length) => length,
                LineCount::ToEnd => filled(rest),
                LineCount::ToSentinel => rest.iter().position(|line| self.is_end(line))?,
            };
            let (lines, after) = rest.split_at_checked(length)?;
            reading.runs[self.rest.earlier.len()].push(PartLines {
                lines,
                ..self.rest.clone()
            });
            self.rest.earlier.push(lines);
            self.rest.lines = &after[usize::from(count == LineCount::ToSentinel)..];
        }
        Some(())
    }

    /// Whether another case comes, after those that are `done`.
    fn has_case(&mut self, count: LineCount, done: usize) -> Option<bool> {
        match count {
            LineCount::Given(size) => Some(done < size.value(&self.rest, None)?),
            LineCount::ToSentinel => {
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
