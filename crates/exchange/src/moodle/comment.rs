//! The cell "Feedback comments": what goes into it, and whose words an earlier one holds.
//!
//! Moodle stores a comment as HTML, and gives it back in a worksheet as one line of plain text.

use std::sync::LazyLock;

use regex::Regex;
use support::lang::Lang;
use support::number::Number;
use support::text::escape_markup;

/// The first line of Gabarito's feedback, in either language.
static HEADLINE: LazyLock<Regex> = LazyLock::new(|| {
    let verdicts = Lang::CODES.iter().flat_map(|&(_, lang)| {
        [
            lang.accepted(),
            lang.wrong_answer(),
            lang.presentation_error(),
            lang.time_limit(),
            lang.memory_limit(),
            lang.output_limit(),
            lang.runtime_error(),
            lang.compile_error(),
        ]
    });
    let verdicts = Vec::from_iter(verdicts.map(|verdict| regex::escape(&verdict))).join("|");
    let tests = r"(?:passou em )?(\d+) (?:of|de) (\d+) teste?s?(?: passed)?";
    let points = r"(?:nota )?(\d+(?:[.,]\d+)?) (?:of|de) (\d+(?:[.,]\d+)?)(?: points)?";
    pattern(&format!("(?:{verdicts}), {tests}(?:, {points})?"))
});

/// What feedback has after its first line, as far as its end can be told.
static BODY: LazyLock<Regex> = LazyLock::new(|| {
    let to_the_counts = r".* (?:The tests|Resultado dos testes):(?: [^:]+: \d+ teste?s?)+";
    let to_the_end = r" (?:the compiler says|o compilador diz|the reason|motivo):.*";
    let files = r" (?:judged|corrigimos) .*";
    pattern(&format!("^(?:{to_the_counts}|{to_the_end}|{files})"))
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is fixed")
}

/// A comment that a worksheet already has.
pub(super) struct Comment {
    /// What the teacher wrote, as opposed to Gabarito.
    pub teachers_words: String,
    /// The share of the maximum that Gabarito's part of it reports, if it has such a part.
    pub share: Option<Number>,
}

impl Comment {
    /// Reads a `cell`. Where it holds today's `feedback`, that shows exactly which part is ours.
    pub(super) fn read(cell: &str, feedback: &str) -> Self {
        let text = one_line(&as_text(cell));
        let Some(headline) = HEADLINE.captures(&text) else {
            return Self {
                teachers_words: text,
                share: None,
            };
        };
        let ours = headline.get(0).map_or(0..0, |whole| whole.range());
        let (before, rest) = (&text[..ours.start], &text[ours.end..]);
        let feedback = one_line(feedback);
        let known = text[ours.start..].strip_prefix(&feedback);
        let after = match known.filter(|after| after.len() < rest.len()) {
            Some(after) => after,
            None => &rest[BODY.find(rest).map_or(0, |body| body.end())..],
        };
        let number = |group| Number::parse(&headline.get(group)?.as_str().replace(',', "."));
        let share = |part, whole| number(part)?.divide(&number(whole)?);
        Self {
            teachers_words: one_line(&format!("{before} {after}")),
            share: share(3, 4).or_else(|| share(1, 2)),
        }
    }

    /// The cell that has the teacher's words, and then the new `feedback`.
    pub(super) fn with(&self, feedback: &str) -> String {
        let ours = format!("<pre>{}</pre>", escape_markup(feedback.trim_end()));
        match &*self.teachers_words {
            "" => ours,
            words => format!("<p>{}</p>{ours}", escape_markup(words)),
        }
    }
}

fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// A worksheet that Gabarito filled may be filled again, and its cells are still HTML.
fn as_text(cell: &str) -> String {
    if !cell.contains("<pre>") {
        return cell.to_owned();
    }
    let markup = [
        ("<pre>", " "),
        ("</pre>", " "),
        ("<p>", " "),
        ("</p>", " "),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#92;", "\\"),
        ("&amp;", "&"),
    ];
    let replace = |text: String, (code, plain): (&str, &str)| text.replace(code, plain);
    markup.into_iter().fold(cell.to_owned(), replace)
}
