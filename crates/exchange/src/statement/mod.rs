//! A spec's statement, in the forms that platforms take.

mod latex;
mod markup;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use engine::spec::Package;
use latex::{LatexWriter, escape_latex};
use markup::HtmlPiece;
use percent_encoding::percent_decode_str;
use pulldown_cmark::Event;
use support::error::Result;
use support::files;
use support::lang::Lang;
use support::text::escape_markup;

use crate::has_extension_among;

const LATEX_PARTS: [&str; 7] = ["png", "jpg", "jpeg", "pdf", "svg", "eps", "tex"];
/// The extension of each kind of picture that a browser shows, and its media type.
const PICTURES: [(&str, &str); 6] = [
    ("png", "png"),
    ("jpg", "jpeg"),
    ("jpeg", "jpeg"),
    ("gif", "gif"),
    ("webp", "webp"),
    ("svg", "svg+xml"),
];

pub(super) struct Statement {
    pub text: StatementText,
    /// The spec's own title, or else the statement's heading, or else the spec's name.
    pub title: String,
    pictures: Pictures,
}

pub(super) enum StatementText {
    Markdown(String),
    Html(String),
    Plain(String),
    /// The source, and its file, beside which its parts and pictures lie.
    Latex(String, PathBuf),
    Pdf(PathBuf),
}

/// A statement in another form.
#[derive(Default)]
pub(super) struct RenderedStatement {
    pub text: String,
    /// The files that go beside it, by their names there.
    pub files: Vec<(PathBuf, PathBuf)>,
    /// The pictures and linked files that it had to do without.
    pub lost: Vec<String>,
}

impl Statement {
    /// Reads the statement, which is empty if the spec has none.
    pub(super) fn of(spec: &Package) -> Result<Self> {
        let text = spec.statement()?.unwrap_or_default();
        let path = spec.statement_file().unwrap_or_default();
        let is = |extension| files::has_extension(&path, extension);
        let form = match () {
            _ if is("pdf") => StatementText::Pdf(path.clone()),
            _ if is("tex") => StatementText::Latex(text, path.clone()),
            _ if is("html") || is("htm") => {
                StatementText::Html(markup::escaping(&text, markup::stray_brackets(&text)))
            }
            _ if is("txt") => StatementText::Plain(text),
            _ => StatementText::Markdown(text),
        };
        let heading = match &form {
            StatementText::Markdown(text) => markup::split_title(text).0,
            _ => None,
        };
        let title = spec.manifest.title.clone().or(heading);
        let title = title.as_ref().unwrap_or(&spec.name);
        Ok(Self {
            title: title.replace(char::is_control, " "),
            text: form,
            pictures: Pictures {
                spec: spec.folder().map(|folder| folder.join(".")),
                statement: path,
            },
        })
    }

    /// Leaves out a heading that is only the title, since each platform shows that itself.
    fn body<'a>(&self, text: &'a str) -> Vec<Event<'a>> {
        match markup::split_title(text) {
            (Some(heading), _) if heading != self.title => markup::events(text),
            (_, body) => body,
        }
    }

    /// Gives the statement as HTML with no title, which has its pictures inside it.
    pub(super) fn html(&self) -> Result<RenderedStatement> {
        let html = match &self.text {
            StatementText::Markdown(text) => {
                // Not every site sets formulas, so they stay as they were written.
                let events = self.body(text).into_iter().map(|event| match event {
                    Event::InlineMath(math) => Event::Text(format!("${math}$").into()),
                    Event::DisplayMath(math) => Event::Text(format!("$${math}$$").into()),
                    other => other,
                });
                let mut html = String::new();
                pulldown_cmark::html::push_html(&mut html, events);
                html
            }
            StatementText::Html(html) => html.clone(),
            StatementText::Plain(text) | StatementText::Latex(text, _) => {
                format!("<pre>{}</pre>\n", escape_markup(text))
            }
            StatementText::Pdf(_) => String::new(),
        };
        self.pictures.embedded_in(&html)
    }

    /// Puts a whole page around this `body`.
    pub(super) fn page(&self, body: &str, lang: Lang) -> String {
        let title = escape_markup(&self.title);
        let head = format!(
            "<!DOCTYPE html>\n<html lang=\"{}\">\n<meta charset=\"utf-8\">",
            lang.page_language()
        );
        format!("{head}\n<title>{title}</title>\n<h1>{title}</h1>\n{body}</html>\n")
    }

    /// Gives the statement in LaTeX, as a problem package has it.
    pub(super) fn latex(&self) -> Result<RenderedStatement> {
        let mut latex = LatexWriter::new(&self.pictures);
        match &self.text {
            StatementText::Markdown(text) => {
                for event in self.body(text) {
                    latex.add_markdown(event);
                }
            }
            StatementText::Html(html) => latex.add_html(html),
            StatementText::Plain(text) => {
                latex.add_html(&format!("<pre>{}</pre>", escape_markup(text)))
            }
            StatementText::Latex(text, path) => {
                latex.rendered.text = text.clone();
                latex.rendered.files = parts_of(text, path)?;
            }
            StatementText::Pdf(_) => {}
        }
        let mut rendered = latex.rendered;
        if !rendered.text.contains("\\problemname") {
            let title = escape_latex(&self.title);
            let text = format!("\\problemname{{{title}}}\n\n{}", rendered.text.trim());
            rendered.text = text.trim_end().to_owned() + "\n";
        }
        Ok(rendered)
    }
}

/// The pictures and parts that the LaTeX `text` at `path` mentions, each with its path from there.
fn parts_of(text: &str, path: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
    let home = path.with_file_name(".");
    let mut others = files::files_under(&home)?;
    others.retain(|file| has_extension_among(file, &LATEX_PARTS));
    let mut text = text.to_owned();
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

/// Finds the files that a statement's addresses lead to.
struct Pictures {
    /// The spec's folder, outside of which nothing is taken. A built-in has none.
    spec: Option<PathBuf>,
    statement: PathBuf,
}

impl Pictures {
    fn file(&self, address: &str) -> Option<PathBuf> {
        let folder = self.spec.as_ref()?.canonicalize().ok()?;
        let file = self
            .statement
            .with_file_name(&*percent_decode_str(address).decode_utf8_lossy());
        let file = file.canonicalize().ok()?;
        (file.starts_with(folder) && file.is_file()).then_some(file)
    }

    fn embedded_in(&self, html: &str) -> Result<RenderedStatement> {
        let mut rendered = RenderedStatement::default();
        for (_, piece) in markup::pieces(html) {
            let tag = match piece {
                HtmlPiece::Tag(tag) => tag,
                HtmlPiece::Text(source) | HtmlPiece::Unseen(source) => {
                    rendered.text += source;
                    continue;
                }
            };
            let mut source = tag.source.to_owned();
            let written = tag.attribute("src").or(tag.attribute("href"));
            if let Some(written) = written.filter(|address| !is_remote(address)) {
                let address = markup::decoded(written);
                match self.data_address(&address)? {
                    Some(data) if tag.name == "img" => {
                        let start = written.as_ptr().addr() - tag.source.as_ptr().addr();
                        source.replace_range(start..start + written.len(), &data);
                    }
                    _ => rendered.lost.push(address),
                }
            }
            rendered.text += &source;
        }
        Ok(rendered)
    }

    fn data_address(&self, address: &str) -> Result<Option<String>> {
        let Some(file) = self.file(address) else {
            return Ok(None);
        };
        let mut kinds = PICTURES.into_iter();
        let Some((_, kind)) = kinds.find(|(extension, _)| files::has_extension(&file, extension))
        else {
            return Ok(None);
        };
        let data = BASE64_STANDARD.encode(files::read(&file)?);
        Ok(Some(format!("data:image/{kind};base64,{data}")))
    }
}

/// Whether the address works from anywhere.
fn is_remote(address: &str) -> bool {
    address.contains(':') || address.starts_with('#') || address.starts_with("//")
}
