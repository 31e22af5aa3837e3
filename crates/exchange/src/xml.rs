//! An XML file as a tree of elements.
//!
//! The tree is built from a stream of events, so that nesting can be refused before it fills the stack.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};
use support::error::{Error, Result};

use crate::refusal;

const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub(super) struct XmlElement {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<XmlElement>,
    pub content: String,
}

impl XmlElement {
    /// Gives an element whose child is the file's root.
    pub(super) fn parse(text: &str) -> Result<Self> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let mut outer = Vec::new();
        let mut element = Self::default();
        loop {
            let fault =
                |position: u64, cause: &dyn std::fmt::Display| malformed(text, position, cause);
            let event = reader
                .read_event()
                .map_err(|cause| fault(reader.error_position(), &cause))?;
            let position = reader.buffer_position();
            match event {
                Event::Start(_) if outer.len() == MAX_DEPTH => {
                    return Err(fault(position, &"it is nested too deeply"));
                }
                Event::Start(start) => {
                    outer.push(std::mem::replace(&mut element, Self::opened(&start)))
                }
                Event::End(_) => {
                    let child = std::mem::replace(&mut element, outer.pop().unwrap_or_default());
                    element.children.push(child);
                }
                Event::Text(text) => element.content += &text.xml10_content(),
                Event::CData(data) => element.content += &data.xml10_content(),
                Event::GeneralRef(name) => {
                    let reference = format!("&{};", name.xml10_content());
                    element.content +=
                        &escape::unescape(&reference).map_err(|cause| fault(position, &cause))?;
                }
                Event::Eof if outer.is_empty() => return Ok(element),
                Event::Eof => {
                    return Err(fault(
                        position,
                        &format!("it ends inside `<{}>`", element.name),
                    ));
                }
                _ => {}
            }
        }
    }

    fn opened(start: &BytesStart<'_>) -> Self {
        let attributes = start.attributes().flatten();
        Self {
            name: start.name().as_ref().to_owned(),
            attributes: attributes
                .map(|own| {
                    let value = escape::unescape(&own.value).unwrap_or(own.value.clone());
                    (own.key.as_ref().to_owned(), value.into_owned())
                })
                .collect(),
            ..Self::default()
        }
    }

    pub(super) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The elements at a `path` of names such as `tests/test`.
    pub(super) fn at(&self, path: &str) -> impl Iterator<Item = &Self> + use<'_> {
        let mut found = vec![self];
        for name in path.split('/') {
            found = found
                .into_iter()
                .flat_map(|parent| &parent.children)
                .collect();
            found.retain(|child| child.name == name);
        }
        found.into_iter()
    }

    /// The value of the attribute, which is empty if the element has none.
    pub(super) fn attribute(&self, name: &str) -> &str {
        let attribute = self.attributes.iter().find(|(own, _)| own == name);
        attribute.map_or("", |(_, value)| value)
    }

    /// The text of the child of this `name`, which Moodle may wrap in `<text>`, or else an empty text.
    pub(super) fn text(&self, name: &str) -> &str {
        let Some(child) = self.children.iter().find(|child| child.name == name) else {
            return "";
        };
        &child.all("text").next().unwrap_or(child).content
    }
}

fn malformed(text: &str, position: u64, cause: &dyn std::fmt::Display) -> Error {
    let before = text.bytes().take(position as usize);
    let line = 1 + before.filter(|&byte| byte == b'\n').count();
    refusal(format!(
        "this is not well-formed XML, on line {line}: {cause}"
    ))
}
