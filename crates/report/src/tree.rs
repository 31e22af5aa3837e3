//! An input's tree as JSON.

use engine::input::tree::{Node, Tree};
use serde_json::Value;
use support::stack;
use support::text::is_continuation;

/// About how much is handed over at a time.
const PIECE_BYTES: usize = 64 << 10;

/// Hands `write` the JSON of a `tree` piece by piece, since it is many times the size of the input.
pub fn write_json<E>(tree: &Tree, write: impl FnMut(&str) -> Result<(), E>) -> Result<(), E> {
    let mut writer = TreeWriter {
        text: tree.bytes(),
        offset: 0,
        line: 1,
        column: 1,
        json: String::new(),
        write,
    };
    writer.node(tree.root())?;
    (writer.write)(&writer.json)
}

struct TreeWriter<'t, W> {
    text: &'t [u8],
    /// Where the latest node starts. Nodes come in the order of the text, so it is counted only once.
    offset: usize,
    line: u64,
    column: u64,
    json: String,
    write: W,
}

impl<E, W: FnMut(&str) -> Result<(), E>> TreeWriter<'_, W> {
    fn node(&mut self, node: Node<'_>) -> Result<(), E> {
        if self.json.len() >= PIECE_BYTES {
            (self.write)(&self.json)?;
            self.json.clear();
        }
        self.move_to(node.offset());
        let mut digits = itoa::Buffer::new();
        // A rule's name has nothing to escape.
        self.json += r#"{"rule":""#;
        self.json += node.rule();
        self.json += r#"","line":"#;
        self.json += digits.format(self.line);
        self.json += r#","column":"#;
        self.json += digits.format(self.column);

        let mut children = node.children().peekable();
        if children.peek().is_none() {
            self.leaf(node.text());
            return Ok(());
        }
        stack::deeper(|| {
            let mut before = r#","children":["#;
            children.try_for_each(|child| {
                self.json += std::mem::replace(&mut before, ",");
                self.node(child)
            })
        })?;
        self.json += "]}";
        Ok(())
    }

    fn leaf(&mut self, text: &str) {
        self.json += r#","text":"#;
        if text
            .bytes()
            .all(|byte| byte >= b' ' && !matches!(byte, b'"' | b'\\'))
        {
            self.json.extend(["\"", text, "\""]);
        } else {
            self.json += &Value::from(text).to_string();
        }
        self.json.push('}');
    }

    fn move_to(&mut self, offset: usize) {
        for &byte in &self.text[self.offset..offset] {
            match byte {
                b'\n' => (self.line, self.column) = (self.line + 1, 1),
                _ => self.column += u64::from(!is_continuation(byte)),
            }
        }
        self.offset = offset;
    }
}
