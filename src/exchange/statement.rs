//! A spec's statement, in the forms that platforms take.

use std::path::PathBuf;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::engine::Spec;
use crate::support::error::Result;
use crate::support::files;
use crate::support::lang::Lang;
use crate::support::text::escape_markup;

const ATTACHMENTS: [&str; 6] = ["png", "jpg", "jpeg", "pdf", "svg", "tex"];

pub(super) enum Statement {
    Markdown(String),
    Html(String),
    /// With its file, beside which its pictures lie.
    Latex(String, PathBuf),
    Pdf(PathBuf),
}

impl Statement {
    /// Empty if the spec has none.
    pub(super) fn of(spec: &Spec) -> Result<Self> {
        let text = spec.package.statement()?.unwrap_or_default();
        Ok(match spec.package.statement_file() {
            Some(path) if files::has_extension(&path, "pdf") => Self::Pdf(path),
            Some(path) if files::has_extension(&path, "tex") => Self::Latex(text, path),
            Some(path) if files::has_extension(&path, "html") => Self::Html(text),
            _ => Self::Markdown(text),
        })
    }

    /// What is lost in `html`, if anything is.
    pub(super) fn loss_in_html(&self) -> Option<&'static str> {
        match self {
            Self::Markdown(text) if text.contains("![") => {
                Some("the statement's pictures are not exported")
            }
            Self::Markdown(_) | Self::Html(_) => None,
            Self::Latex(..) => Some("the statement is in LaTeX, and is shown as its source"),
            Self::Pdf(_) => Some("the statement is a PDF, and is not exported"),
        }
    }

    /// The pictures and parts that a statement in LaTeX mentions, each with its path from there.
    pub(super) fn attachments(&self) -> Result<Vec<(PathBuf, PathBuf)>> {
        let Self::Latex(text, path) = self else {
            return Ok(Vec::new());
        };
        let home = path.with_file_name(".");
        let mut others = files::files_under(&home)?;
        others.retain(|file| {
            ATTACHMENTS
                .iter()
                .any(|kind| files::has_extension(file, kind))
        });
        let mut text = text.clone();
        for part in others
            .iter()
            .filter(|file| files::has_extension(file, "tex"))
        {
            text += &files::decode(&files::read(part)?);
        }
        let mut found = Vec::new();
        for file in others {
            let name = file.strip_prefix(&home).unwrap_or(&file).to_owned();
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            if stem.split('.').next() != Some("problem")
                && !files::is_same(&file, path)
                && text.contains(&*stem)
            {
                found.push((name, file));
            }
        }
        Ok(found)
    }

    /// With no title.
    pub(super) fn html(&self) -> String {
        match self {
            Self::Markdown(text) => {
                let mut html = String::new();
                pulldown_cmark::html::push_html(&mut html, body(text, Options::ENABLE_TABLES));
                html
            }
            Self::Html(html) => html.clone(),
            Self::Latex(text, _) => format!("<pre>{}</pre>\n", escape_markup(text)),
            Self::Pdf(_) => String::new(),
        }
    }

    pub(super) fn html_page(&self, title: &str, lang: Lang) -> String {
        let title = escape_markup(title);
        let head = format!(
            "<!DOCTYPE html>\n<html lang=\"{}\">\n<meta charset=\"utf-8\">",
            lang.page_language()
        );
        format!(
            "{head}\n<title>{title}</title>\n<h1>{title}</h1>\n{}</html>\n",
            self.html()
        )
    }

    /// As a problem package has it.
    pub(super) fn latex(&self, title: &str) -> String {
        let text = match self {
            Self::Latex(text, _) if text.contains("\\problemname") => return text.clone(),
            Self::Latex(text, _) => text.clone(),
            Self::Markdown(text) => {
                body(text, Options::ENABLE_TABLES | Options::ENABLE_MATH)
                    .fold(Latex::default(), Latex::with)
                    .text
            }
            Self::Html(html) => escape_latex(&without_tags(html)),
            Self::Pdf(_) => String::new(),
        };
        format!(
            "\\problemname{{{}}}\n\n{}",
            escape_latex(title),
            text.trim()
        )
        .trim_end()
        .to_owned()
            + "\n"
    }
}

/// Less the heading that it starts with, since each platform shows the title itself.
fn body(markdown: &str, options: Options) -> impl Iterator<Item = Event<'_>> {
    let mut events = Parser::new_ext(markdown, options).peekable();
    if matches!(
        events.peek(),
        Some(Event::Start(Tag::Heading {
            level: HeadingLevel::H1,
            ..
        }))
    ) {
        events.find(|event| matches!(event, Event::End(TagEnd::Heading(_))));
    }
    events
}

fn without_tags(html: &str) -> String {
    let spaced = html.replace("</p>", "\n\n").replace("<br>", "\n");
    let mut parts = spaced.split('<');
    let mut text = parts.next().unwrap_or_default().to_owned();
    text.extend(parts.map(|part| part.split_once('>').map_or(part, |(_, after)| after)));
    let entities = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&nbsp;", " "),
        ("&amp;", "&"),
    ];
    entities.iter().fold(text, |text, (entity, meaning)| {
        text.replace(entity, meaning)
    })
}

#[derive(Default)]
struct Latex {
    text: String,
    is_verbatim: bool,
    /// Whether the row of a table has a cell already.
    has_cell: bool,
}

impl Latex {
    fn with(mut self, event: Event<'_>) -> Self {
        let piece = match event {
            Event::Start(tag) => self.start(&tag),
            Event::End(tag) => self.end(tag).to_owned(),
            Event::Text(text) if self.is_verbatim => text.to_string(),
            Event::Text(text) | Event::InlineHtml(text) => escape_latex(&text),
            Event::Html(html) => escape_latex(&without_tags(&html)),
            Event::Code(code) => format!("\\texttt{{{}}}", escape_latex(&code)),
            Event::InlineMath(math) => format!("${math}$"),
            Event::DisplayMath(math) => format!("\\[{math}\\]"),
            _ => "\n".to_owned(),
        };
        self.text += &piece;
        self
    }

    fn start(&mut self, tag: &Tag<'_>) -> String {
        self.is_verbatim = matches!(tag, Tag::CodeBlock(_));
        let start = match tag {
            Tag::Heading { .. } => "\\section*{",
            Tag::CodeBlock(_) => "\\begin{verbatim}\n",
            Tag::List(None) => "\\begin{itemize}\n",
            Tag::List(Some(_)) => "\\begin{enumerate}\n",
            Tag::Item => "\\item{} ",
            Tag::Emphasis => "\\emph{",
            Tag::Strong => "\\textbf{",
            Tag::Table(columns) => {
                return format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len()));
            }
            Tag::TableCell if std::mem::replace(&mut self.has_cell, true) => " & ",
            _ => "",
        };
        start.to_owned()
    }

    fn end(&mut self, tag: TagEnd) -> &'static str {
        self.is_verbatim = false;
        match tag {
            TagEnd::Paragraph => "\n\n",
            TagEnd::Heading(_) => "}\n\n",
            TagEnd::CodeBlock => "\\end{verbatim}\n\n",
            TagEnd::List(false) => "\\end{itemize}\n\n",
            TagEnd::List(true) => "\\end{enumerate}\n\n",
            TagEnd::Item => "\n",
            TagEnd::Emphasis | TagEnd::Strong => "}",
            TagEnd::Table => "\\end{tabular}\n\n",
            TagEnd::TableHead | TagEnd::TableRow => {
                self.has_cell = false;
                " \\\\\n"
            }
            _ => "",
        }
    }
}

fn escape_latex(text: &str) -> String {
    const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
    const SYMBOLS: [(char, &str); 11] = [
        ('\\', "\\textbackslash{}"),
        ('^', "\\textasciicircum{}"),
        ('~', "\\textasciitilde{}"),
        ('<', "$<$"),
        ('>', "$>$"),
        ('≤', "$\\le$"),
        ('≥', "$\\ge$"),
        ('≠', "$\\ne$"),
        ('−', "$-$"),
        ('×', "$\\times$"),
        ('·', "$\\cdot$"),
    ];
    let mut latex = String::new();
    for character in text.chars() {
        if let Some((_, command)) = SYMBOLS.iter().find(|(symbol, _)| *symbol == character) {
            latex += command;
        } else if let Some(digit) = SUPERSCRIPTS.chars().position(|own| own == character) {
            latex += &format!("\\textsuperscript{{{digit}}}");
        } else {
            latex.extend("#$%&_{}".contains(character).then_some('\\'));
            latex.push(character);
        }
    }
    latex
}
