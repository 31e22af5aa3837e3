//! Sample inputs, as lines of words.

/// What an input's last line may be made of, if it only marks the end.
const SENTINELS: [&str; 12] = [
    "0", "-1", "0.0", "0.00", "end", "fim", "stop", "quit", "exit", "sair", "#", "*",
];

pub(super) struct Samples<'a> {
    pub texts: &'a [&'a str],
    pub files: Vec<Vec<Line<'a>>>,
    pub sentinel: Option<Sentinel<'a>>,
}

/// What every sample's last line is, if that only marks the end.
#[derive(Clone, Copy)]
pub(super) enum Sentinel<'a> {
    Line(&'a str),
    AnyNegative,
}

impl Sentinel<'_> {
    pub(super) fn is(self, line: &Line<'_>) -> bool {
        match self {
            Self::Line(text) => line.text == text,
            Self::AnyNegative => line.text.starts_with('-') && is_int(line.text),
        }
    }
}

pub(super) struct Line<'a> {
    /// With no line end.
    pub whole: &'a str,
    /// With no white space around it either.
    pub text: &'a str,
    pub words: Vec<&'a str>,
    /// How many of the words are numbers.
    pub numbers: usize,
}

impl<'a> Samples<'a> {
    pub(super) fn new(texts: &'a [&'a str]) -> Self {
        let mark = [',', ';']
            .into_iter()
            .find(|&mark| parts_values(mark, texts));
        let lines = |text: &&'a str| text.lines().map(|whole| Line::new(whole, mark)).collect();
        let files: Vec<Vec<Line<'a>>> = texts.iter().map(lines).collect();
        Self {
            texts,
            sentinel: shared_last_line(&files)
                .map(Sentinel::Line)
                .or_else(|| ends_at_negative(&files).then_some(Sentinel::AnyNegative)),
            files,
        }
    }
}

impl<'a> Line<'a> {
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

    /// What stands between each two words.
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
    let marked = texts
        .iter()
        .flat_map(|text| text.lines())
        .filter(|line| line.contains(mark));
    let mut values = marked
        .flat_map(|line| line.split(mark))
        .map(str::trim)
        .peekable();
    values.peek().is_some()
        && values.all(|value| !value.is_empty() && !value.contains([' ', '\t', ',', ';']))
}

/// Whether each of several `files` has a lone negative number at its end, and nowhere else.
fn ends_at_negative(files: &[Vec<Line<'_>>]) -> bool {
    let ends_so = |lines: &Vec<Line<'_>>| {
        let first = lines.iter().position(|line| Sentinel::AnyNegative.is(line));
        first.is_some() && first == lines.iter().rposition(|line| !line.is_blank())
    };
    files.len() > 1 && files.iter().all(ends_so)
}

/// If it looks like a mark.
fn shared_last_line<'a>(files: &[Vec<Line<'a>>]) -> Option<&'a str> {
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
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_whole_part(word: &str) -> bool {
    let digits = word.strip_prefix('-').unwrap_or(word);
    is_digits(digits) && (digits == "0" || !digits.starts_with('0'))
}

pub(super) fn is_int(word: &str) -> bool {
    is_whole_part(word) && word != "-0"
}

pub(super) fn is_decimal(word: &str) -> bool {
    let (whole, fraction) = word.split_once('.').unwrap_or((word, "0"));
    is_whole_part(whole) && is_digits(fraction)
}

pub(super) fn is_scientific(word: &str) -> bool {
    let (mantissa, exponent) = word.split_once(['e', 'E']).unwrap_or((word, "0"));
    is_decimal(mantissa) && is_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent))
}

pub(super) fn is_number(word: &str) -> bool {
    is_digits(word) || is_scientific(word)
}
