//! Writes Markdown and HTML as LaTeX.

use std::path::PathBuf;

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};
use support::files;

use super::markup::{self, HtmlPiece};
use super::{Pictures, RenderedStatement, is_remote};

/// LaTeX can show only these kinds of picture.
const PICTURES: [&str; 4] = ["png", "jpg", "jpeg", "pdf"];

pub(super) struct LatexWriter<'a> {
    pictures: &'a Pictures,
    pub rendered: RenderedStatement,
    is_verbatim: bool,
    /// Whether the row of a table has a cell already.
    has_cell: bool,
    /// Where the open link leads, unless its text says so.
    link: Option<String>,
}

impl<'a> LatexWriter<'a> {
    pub(super) fn new(pictures: &'a Pictures) -> Self {
        Self {
            pictures,
            rendered: RenderedStatement::default(),
            is_verbatim: false,
            has_cell: false,
            link: None,
        }
    }

    pub(super) fn add_markdown(&mut self, event: Event<'_>) {
        let piece = match event {
            Event::Start(tag) => self.start(&tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) if self.is_verbatim => text.to_string(),
            Event::Text(text) => escape_latex(&text),
            Event::Html(html) | Event::InlineHtml(html) => return self.add_html(&html),
            Event::Code(code) => format!("\\texttt{{{}}}", escape_latex(&code)),
            Event::InlineMath(math) => format!("${math}$"),
            Event::DisplayMath(math) => format!("\\[{math}\\]"),
            Event::HardBreak => "\\newline\n".to_owned(),
            _ => "\n".to_owned(),
        };
        self.rendered.text += &piece;
    }

    /// Adds HTML that has no stray `<`. It keeps the words and the lines, and not the styles.
    pub(super) fn add_html(&mut self, html: &str) {
        for (_, piece) in markup::pieces(html) {
            let piece = match piece {
                HtmlPiece::Text(text) if self.is_verbatim => markup::decoded(text),
                HtmlPiece::Text(text) => escape_latex(&markup::decoded(text)),
                HtmlPiece::Tag(tag) => self.tag(&tag),
                HtmlPiece::Unseen(_) => continue,
            };
            self.rendered.text += &piece;
        }
    }

    fn tag(&mut self, tag: &markup::HtmlTag<'_>) -> String {
        let address = |name| tag.attribute(name).map(markup::decoded);
        let piece = match (&*tag.name, tag.is_closing) {
            ("pre", true) => return self.end(TagEnd::CodeBlock),
            ("br", _) if self.is_verbatim => "\n",
            _ if self.is_verbatim => "",
            ("img", false) => return self.picture(&address("src").unwrap_or_default()),
            ("br", _) => "\n\n",
            _ if tag.is_empty => "",
            ("pre", false) => {
                self.is_verbatim = true;
                "\n\\begin{verbatim}\n"
            }
            ("a", false) => {
                self.link = address("href");
                ""
            }
            ("a", true) => return self.end(TagEnd::Link),
            ("sup", false) => "\\textsuperscript{",
            ("sub", false) => "\\textsubscript{",
            ("sup" | "sub", true) => "}",
            ("li", false) => "\n\n\\textbullet{} ",
            ("td" | "th", false) => "\\quad ",
            ("p" | "div" | "tr" | "dt" | "dd" | "ul" | "ol" | "table" | "title", _) => "\n\n",
            ("h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "hr", _) => "\n\n",
            _ => "",
        };
        piece.to_owned()
    }

    fn picture(&mut self, address: &str) -> String {
        let file = self.pictures.file(address);
        let kind = |file: &PathBuf| {
            PICTURES
                .into_iter()
                .find(|kind| files::has_extension(file, kind))
        };
        let Some((kind, file)) = file.and_then(|file| Some((kind(&file)?, file))) else {
            self.rendered.lost.push(address.to_owned());
            return String::new();
        };
        let name = format!("picture{}.{kind}", self.rendered.files.len() + 1);
        self.rendered.files.push((name.clone().into(), file));
        format!("\\includegraphics[width=0.6\\textwidth]{{{name}}} ")
    }

    fn start(&mut self, tag: &Tag<'_>) -> String {
        self.is_verbatim |= matches!(tag, Tag::CodeBlock(_));
        let start = match tag {
            Tag::Heading { .. } => "\\section*{",
            Tag::CodeBlock(_) => "\\begin{verbatim}\n",
            Tag::List(None) => "\\begin{itemize}\n",
            Tag::List(Some(1)) => "\\begin{enumerate}\n",
            Tag::List(Some(first)) => {
                let before = *first as i64 - 1;
                return format!("\\begin{{enumerate}}\\setcounter{{enumi}}{{{before}}}\n");
            }
            Tag::Item => "\\item{} ",
            Tag::Emphasis => "\\emph{",
            Tag::Strong => "\\textbf{",
            Tag::Table(columns) => {
                return format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len()));
            }
            Tag::TableCell if std::mem::replace(&mut self.has_cell, true) => " & ",
            Tag::Image { dest_url, .. } => return self.picture(dest_url),
            Tag::Link {
                link_type,
                dest_url,
                ..
            } if *link_type != LinkType::Autolink => {
                self.link = Some(dest_url.to_string());
                ""
            }
            _ => "",
        };
        start.to_owned()
    }

    fn end(&mut self, tag: TagEnd) -> String {
        let end = match tag {
            TagEnd::Paragraph => "\n\n",
            TagEnd::Heading(_) => "}\n\n",
            TagEnd::CodeBlock => {
                self.is_verbatim = false;
                "\\end{verbatim}\n\n"
            }
            TagEnd::List(false) => "\\end{itemize}\n\n",
            TagEnd::List(true) => "\\end{enumerate}\n\n",
            TagEnd::Item => "\n",
            TagEnd::Emphasis | TagEnd::Strong => "}",
            TagEnd::Table => "\\end{tabular}\n\n",
            TagEnd::TableHead | TagEnd::TableRow => {
                self.has_cell = false;
                " \\\\\n"
            }
            TagEnd::Link => match self.link.take().filter(|address| !address.starts_with('#')) {
                Some(address) => {
                    if !is_remote(&address) {
                        self.rendered.lost.push(address.clone());
                    }
                    return format!(" (\\texttt{{{}}})", escape_latex(&address));
                }
                None => "",
            },
            _ => "",
        };
        end.to_owned()
    }
}

pub(super) fn escape_latex(text: &str) -> String {
    const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
    const SYMBOLS: [(char, &str); 13] = [
        ('|', "\\textbar{}"),
        ('\u{a0}', "~"),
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
