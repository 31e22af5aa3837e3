//! Reads Markdown so that what a programmer writes in a sentence stays there.

use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

use super::markup;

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

/// A tag and the one that closes it are in different events, so all the HTML is read as one text.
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
    let mut strays = markup::stray_brackets(&html).into_iter().peekable();
    for (span, event) in parts {
        let own = std::iter::from_fn(|| strays.next_if(|at| *at < span.end));
        let own: Vec<usize> = own.map(|at| at - span.start).collect();
        let source = &html[span];
        match event {
            _ if own.is_empty() => {}
            Event::InlineHtml(_) => *event = Event::Text(source.to_owned().into()),
            _ => *event = Event::Html(markup::escaping(source, own).into()),
        }
    }
}
