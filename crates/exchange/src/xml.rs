//! An XML file's elements, with the few ways of looking into them that the importers need.

use roxmltree::{Document, Node};
use support::error::Result;

use crate::refusal;

pub(super) fn parse(text: &str) -> Result<Document<'_>> {
    Document::parse(text.trim_start())
        .map_err(|cause| refusal(format!("this is not well-formed XML: {cause}")))
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct XmlElement<'a>(Node<'a, 'a>);

impl<'a> XmlElement<'a> {
    /// Gives an element whose child is the `document`'s root.
    pub(super) fn around(document: &'a Document<'a>) -> Self {
        Self(document.root())
    }

    pub(super) fn name(self) -> &'a str {
        self.0.tag_name().name()
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        self.0.children().filter(Node::is_element).map(Self)
    }

    /// The elements at a `path` of names such as `tests/test`.
    pub(super) fn at(self, path: &str) -> std::vec::IntoIter<Self> {
        let mut found = vec![self];
        for name in path.split('/') {
            found = found.into_iter().flat_map(Self::children).collect();
            found.retain(|child| child.name() == name);
        }
        found.into_iter()
    }

    /// The value of the attribute, which is empty if the element has none.
    pub(super) fn attribute(self, name: &str) -> &'a str {
        self.0.attribute(name).unwrap_or_default()
    }

    pub(super) fn content(self) -> &'a str {
        self.0.text().unwrap_or_default()
    }

    /// The text of the child of this `name`, which Moodle may wrap in `<text>`, or else an empty text.
    pub(super) fn text(self, name: &str) -> &'a str {
        let child = self.at(name).next();
        child.map_or("", |child| {
            child.at("text").next().unwrap_or(child).content()
        })
    }
}
