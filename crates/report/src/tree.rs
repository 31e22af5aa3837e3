//! An input's tree as JSON.

use engine::input::tree::Node;
use serde_json::Value;
use support::stack;

/// Hands `write` the JSON of `node` piece by piece, since it is many times the size of the input.
pub fn write_json<E>(
    node: Node<'_>,
    write: &mut impl FnMut(&str) -> Result<(), E>,
) -> Result<(), E> {
    // A rule's name has nothing to escape.
    let rule = node.rule();
    let line = node.line();
    let column = node.column();
    write(&format!(
        r#"{{"rule":"{rule}","line":{line},"column":{column},"#
    ))?;

    let mut children = node.children();
    let Some(first) = children.next() else {
        return write(&format!(r#""text":{}}}"#, Value::from(node.text())));
    };
    write(r#""children":["#)?;
    stack::deeper(|| write_json(first, write))?;
    for child in children {
        write(",")?;
        stack::deeper(|| write_json(child, write))?;
    }
    write("]}")
}
