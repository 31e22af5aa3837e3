//! Reads a statement's Markdown and HTML so that what a programmer writes in a sentence stays there.
//! `vector<int>` and `a<b and b>c` only look like tags, and `2*n*m` only looks like emphasis.

use std::collections::HashMap;
use std::sync::LazyLock;

use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};
use regex::{Captures, Regex};

const ATTRIBUTE: &str = r#"\s+([^\s"'<>/=]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s"'<>]+))?"#;
/// A browser shows nothing of these.
const UNSEEN: &str =
    r"<!--.*?-->|<!doctype[^<>]*>|<\?xml[^<>]*>|<script\b.*?</script>|<style\b.*?</style>";
/// These elements need no closing tag.
const UNCLOSED: [&str; 18] = [
    "br", "hr", "img", "wbr", "meta", "link", "col", "source", "p", "li", "dt", "dd", "tr", "td",
    "th", "html", "head", "body",
];
/// These attributes need no value.
const BARE: [&str; 11] = [
    "open",
    "nowrap",
    "hidden",
    "noshade",
    "reversed",
    "controls",
    "download",
    "border",
    "alt",
    "compact",
    "allowfullscreen",
];

static ATTRIBUTES: LazyLock<Regex> = LazyLock::new(|| regex(ATTRIBUTE));
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    regex(&format!(
        r"(?is){UNSEEN}|<(?<closing>/)?(?<name>[a-z][a-z0-9:-]*)(?:{ATTRIBUTE})*\s*(?<empty>/)?>|<"
    ))
});
static ENTITY: LazyLock<Regex> = LazyLock::new(|| regex("&#?[0-9A-Za-z]+;"));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is fixed")
}

pub(super) enum HtmlPiece<'a> {
    /// Text whose entities are still to be decoded.
    Text(&'a str),
    Tag(HtmlTag<'a>),
    /// A comment, a script or a style.
    Unseen(&'a str),
}

pub(super) struct HtmlTag<'a> {
    pub source: &'a str,
    /// The name is in lower case.
    pub name: String,
    pub is_closing: bool,
    /// Whether it closes itself, as `<br/>` does.
    pub is_empty: bool,
}

impl<'a> HtmlTag<'a> {
    /// The value of the attribute as it is written, without its quotes.
    pub(super) fn attribute(&self, name: &str) -> Option<&'a str> {
        let mut attributes = ATTRIBUTES.captures_iter(self.source);
        let found = attributes.find(|parts| parts[1].eq_ignore_ascii_case(name))?;
        Some(found.get(2)?.as_str().trim_matches(['"', '\'']))
    }

    fn has_stray_word(&self) -> bool {
        let is_stray = |parts: Captures<'_>| {
            parts.get(2).is_none() && !BARE.contains(&&*parts[1].to_lowercase())
        };
        ATTRIBUTES.captures_iter(self.source).any(is_stray)
    }
}

/// Cuts `html` into pieces, each with its offset. All that has the form of a tag is taken for one.
pub(super) fn pieces(html: &str) -> Vec<(usize, HtmlPiece<'_>)> {
    let mut pieces = Vec::new();
    let mut end = 0;
    for parts in MARKUP.captures_iter(html) {
        let whole = parts.get_match();
        let source = whole.as_str();
        let piece = match parts.name("name") {
            Some(name) => HtmlPiece::Tag(HtmlTag {
                source,
                name: name.as_str().to_lowercase(),
                is_closing: parts.name("closing").is_some(),
                is_empty: parts.name("empty").is_some(),
            }),
            None if source == "<" => HtmlPiece::Text(source),
            None => HtmlPiece::Unseen(source),
        };
        pieces.push((end, HtmlPiece::Text(&html[end..whole.start()])));
        pieces.push((whole.start(), piece));
        end = whole.end();
    }
    pieces.push((end, HtmlPiece::Text(&html[end..])));
    pieces
}

/// The offsets, in order, of each `<` that is text. An element is one only if it is closed.
pub(super) fn stray_brackets(html: &str) -> Vec<usize> {
    let mut strays = Vec::new();
    let mut open: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, piece) in pieces(html) {
        match piece {
            HtmlPiece::Text("<") => strays.push(at),
            HtmlPiece::Tag(tag) if tag.has_stray_word() => strays.push(at),
            HtmlPiece::Tag(tag) if tag.is_closing => {
                let opening = open.get_mut(&tag.name).and_then(Vec::pop);
                if opening.is_none() && !UNCLOSED.contains(&&*tag.name) {
                    strays.push(at);
                }
            }
            HtmlPiece::Tag(tag) if !tag.is_empty => open.entry(tag.name).or_default().push(at),
            _ => {}
        }
    }
    let has_list = ["ul", "ol", "dl", "table"]
        .iter()
        .any(|list| open.contains_key(*list));
    for (name, unclosed) in open {
        // As in `vector<P>`. A break, a picture or the next item of a list does follow a word.
        let may_follow_word =
            ["br", "wbr", "hr", "img"].contains(&&*name) || (has_list && name != "p");
        let is_type = |at: usize| !may_follow_word && html[..at].ends_with(char::is_alphanumeric);
        let is_text = |&at: &usize| !UNCLOSED.contains(&&*name) || is_type(at);
        strays.extend(unclosed.into_iter().filter(is_text));
    }
    strays.sort_unstable();
    strays
}

/// Escapes the `<` at each of these offsets, which are in order.
pub(super) fn escaping(html: &str, brackets: impl IntoIterator<Item = usize>) -> String {
    let mut escaped = String::new();
    let mut end = 0;
    for at in brackets {
        escaped.extend([&html[end..at], "&lt;"]);
        end = at + 1;
    }
    escaped + &html[end..]
}

/// Decodes the entities of `text`, all of which Markdown's parser knows.
pub(super) fn decoded(text: &str) -> String {
    let meaning = |entity: &Captures<'_>| {
        let texts = Parser::new(&entity[0]).filter_map(|event| match event {
            Event::Text(text) => Some(text.into_string()),
            _ => None,
        });
        texts.collect::<String>()
    };
    ENTITY.replace_all(text, meaning).into_owned()
}

/// The heading that the statement starts with, as plain text, and the events of all that follows.
pub(super) fn split_title(markdown: &str) -> (Option<String>, Vec<Event<'_>>) {
    let mut events = events(markdown);
    let Some(Event::Start(Tag::Heading {
        level: HeadingLevel::H1,
        ..
    })) = events.first()
    else {
        return (None, events);
    };
    let is_end = |event: &Event<'_>| matches!(event, Event::End(TagEnd::Heading(_)));
    let end = events.iter().position(is_end).unwrap_or_default();
    let words = events.drain(..=end).filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => Some(text.into_string()),
        _ => None,
    });
    (Some(words.collect()), events)
}

pub(super) fn events(markdown: &str) -> Vec<Event<'_>> {
    let parser = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_MATH);
    let mut events = Vec::new();
    for (event, span) in parser.into_offset_iter() {
        let source = &markdown[span.clone()];
        let (before, after) = (&markdown[..span.start], &markdown[span.end..]);
        // As in `2*n*m`, `(a+b)*-1*c` and `int *p = n*(m+1)`.
        let is_product = source.starts_with('*')
            && (before.ends_with(|last: char| last.is_alphanumeric() || "])".contains(last))
                || after.starts_with(|next: char| next.is_alphanumeric() || next == '('));
        // As in `__init__`.
        let is_name = source.starts_with("__") && !source.contains(char::is_whitespace);
        // As in `from R$10 to R$20`.
        let is_price = before.ends_with(['R', 'S']);
        // As in `vector<std::string>`.
        let is_type = source.starts_with('<') && source.contains("::") && !source.contains("://");
        events.push(match event {
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) if is_product => {
                Event::Text("*".into())
            }
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if is_product => {
                Event::Text("**".into())
            }
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if is_name => {
                Event::Text("__".into())
            }
            Event::InlineMath(_) if is_price => Event::Text(source.into()),
            Event::Start(Tag::Link {
                link_type: LinkType::Autolink,
                ..
            }) if is_type => Event::Text("<".into()),
            Event::End(TagEnd::Link) if is_type => Event::Text(">".into()),
            other => other,
        });
    }
    escape_stray_brackets(&mut events);
    events
}

/// Makes text of each `<` that is no tag. All the HTML is read as one, since a tag closes in another event.
fn escape_stray_brackets(events: &mut [Event<'_>]) {
    let mut html = String::new();
    let mut parts = Vec::new();
    for event in events {
        let source = match &*event {
            Event::Html(source) => source,
            Event::InlineHtml(source) => {
                html += "text";
                source
            }
            _ => continue,
        };
        let start = html.len();
        html += source;
        parts.push((start..html.len(), event));
    }
    let mut strays = stray_brackets(&html).into_iter().peekable();
    for (span, event) in parts {
        let own = std::iter::from_fn(|| strays.next_if(|at| *at < span.end));
        let own: Vec<usize> = own.map(|at| at - span.start).collect();
        let source = &html[span];
        match event {
            _ if own.is_empty() => {}
            Event::InlineHtml(_) => *event = Event::Text(source.to_owned().into()),
            _ => *event = Event::Html(escaping(source, own).into()),
        }
    }
}
