//! A Jupyter notebook as a Python file: its code cells, from top to bottom.
//!
//! Each cell follows a line such as `# In[3]:`, which counts the cells of code. That is how a line of
//! the file is found again in the notebook. What only Jupyter understands is made a comment, so that
//! every line keeps its place.

use std::path::Path;

use engine::spec::languages::Languages;
use serde::Deserialize;
use serde_json::Value;
use support::files;

/// The magics that run the Python that follows them.
const WRAPPERS: [&str; 6] = ["time", "timeit", "capture", "prun", "python", "python3"];
/// The magics that save their cell as a file.
const SAVERS: [&str; 2] = ["writefile", "file"];
const HEADING: &str = "# In[";

#[derive(Deserialize)]
struct Notebook {
    cells: Option<Vec<Cell>>,
    /// Until 2015 the cells were in these.
    worksheets: Option<Vec<Notebook>>,
    #[serde(default)]
    metadata: Value,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    #[serde(alias = "input")]
    source: Option<CellText>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum CellText {
    Whole(String),
    Lines(Vec<String>),
}

/// Whether the file at `path` is a notebook, and the spec has no command of its own to run one.
pub(crate) fn is_read_as_python(path: &Path, languages: &Languages) -> bool {
    files::has_extension(path, "ipynb") && languages.of(path).is_none()
}

/// The Python of the notebook with this `content`, or `None` if it has none or is damaged.
pub(crate) fn python_of(content: &[u8]) -> Option<String> {
    let text = files::decode(content);
    let notebook: Notebook = serde_json::from_str(&text).ok()?;
    let places = [
        "/kernelspec/language",
        "/language_info/name",
        "/kernelspec/name",
    ];
    let mut languages = places
        .iter()
        .filter_map(|own| notebook.metadata.pointer(own)?.as_str());
    let is_python = |name: &str| name.to_lowercase().contains("python");
    let is_python = languages
        .find(|name| !name.is_empty())
        .is_none_or(is_python);
    let in_sheets = |sheets: Vec<Notebook>| {
        sheets
            .into_iter()
            .flat_map(|own| own.cells)
            .flatten()
            .collect()
    };
    let cells: Vec<Cell> = notebook.cells.or(notebook.worksheets.map(in_sheets))?;

    let (mut python, mut has_code) = (String::new(), false);
    for (number, cell) in (1..).zip(cells.into_iter().filter(|own| own.cell_type == "code")) {
        let source = match cell.source {
            Some(CellText::Whole(text)) => text,
            Some(CellText::Lines(lines)) => lines.concat(),
            None => String::new(),
        };
        has_code |= !source.trim().is_empty();
        python += &format!("{HEADING}{number}]:\n");
        add_cell(
            &source.replace("\r\n", "\n").replace('\r', "\n"),
            &mut python,
        );
    }
    (is_python && has_code).then_some(python)
}

fn add_cell(source: &str, python: &mut String) {
    let first = source
        .lines()
        .find(|line| !line.trim().is_empty())
        .unwrap_or_default();
    // Jupyter forgives a cell that is indented as a whole.
    let margin = &first[..first.len() - first.trim_start().len()];
    let magic = first.trim().strip_prefix("%%");
    let is_python = magic.is_none_or(|line| {
        let name = line.split_whitespace().next().unwrap_or_default();
        WRAPPERS.contains(&name) || (SAVERS.contains(&name) && line.ends_with(".py"))
    });
    let mut statement = OpenStatement::default();
    let mut is_continued = false;
    for line in source.lines() {
        let line = line.strip_prefix(margin).unwrap_or(line);
        let code = line.trim_start();
        let indent = &line[..line.len() - code.len()];
        let timed = code.strip_prefix("%time ").map(str::trim_start);
        let is_start = !statement.is_open();
        let plain = if !is_python || is_continued {
            format!("# {line}")
        } else if let Some(timed) = timed.filter(|_| is_start) {
            format!("{indent}{timed}")
        } else if is_start && is_for_jupyter(code) {
            let pass = if indent.is_empty() { "" } else { "pass  " };
            format!("{indent}{pass}# {code}")
        } else if let Some(name) = assigned_by_jupyter(code).filter(|_| is_start) {
            format!("{indent}{name}= None  # {code}")
        } else {
            line.to_owned()
        };
        is_continued = plain != line && timed.is_none() && line.ends_with('\\');
        statement.read(&plain);
        // No line of the student's own may pass for a heading.
        let is_like_heading = is_start && plain.starts_with(HEADING);
        *python += &format!("{}{plain}\n", if is_like_heading { "#" } else { "" });
    }
}

/// Whether a line is a magic, a shell's command or a request for help, such as `len?`.
fn is_for_jupyter(code: &str) -> bool {
    let is_in_name = |own: char| own.is_alphanumeric() || "_.*".contains(own);
    let asked = code.trim_end().strip_suffix('?');
    code.starts_with(['%', '!', '?'])
        || code.starts_with("pip install ")
        || asked.is_some_and(|name| name.trim_end_matches('?').chars().all(is_in_name))
}

/// What is before the `=` of a line such as `files = !ls`.
fn assigned_by_jupyter(code: &str) -> Option<&str> {
    let (name, value) = code.split_once('=')?;
    let is_name = name
        .trim()
        .chars()
        .all(|own| own.is_alphanumeric() || own == '_');
    (is_name && value.trim_start().starts_with(['%', '!'])).then_some(name)
}

/// What the lines so far leave open. Inside a bracket or a string, a line may well begin with `%`.
#[derive(Default)]
struct OpenStatement {
    brackets: usize,
    quote: Option<&'static str>,
    has_backslash: bool,
}

impl OpenStatement {
    fn is_open(&self) -> bool {
        self.brackets > 0 || self.quote.is_some() || self.has_backslash
    }

    fn read(&mut self, line: &str) {
        self.has_backslash = false;
        let mut rest = line.as_bytes();
        while let [first, ..] = rest {
            let is_next = |quote: &&str| rest.starts_with(quote.as_bytes());
            let mut length = 1;
            match (first, self.quote) {
                (b'\\', _) => (length, self.has_backslash) = (2, rest.len() == 1),
                (_, Some(quote)) if is_next(&quote) => (length, self.quote) = (quote.len(), None),
                (_, Some(_)) => {}
                (b'#', None) => break,
                (b'(' | b'[' | b'{', None) => self.brackets += 1,
                (b')' | b']' | b'}', None) => self.brackets = self.brackets.saturating_sub(1),
                (_, None) => {
                    self.quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(is_next);
                    length = self.quote.map_or(1, str::len);
                }
            }
            rest = rest.get(length..).unwrap_or_default();
        }
        self.quote
            .take_if(|quote| quote.len() == 1 && !self.has_backslash);
    }
}

/// The numbers of the lines of a notebook's `python` that its cells follow.
pub(super) fn headings(python: &str) -> Vec<usize> {
    let mut found = Vec::new();
    for (number, line) in (1..).zip(python.lines()) {
        if line.starts_with(HEADING) && line == format!("{HEADING}{}]:", found.len() + 1) {
            found.push(number);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn python(cell: &str) -> String {
        let notebook = json!({"cells": [{"cell_type": "code", "source": cell}]});
        let python = python_of(notebook.to_string().as_bytes()).unwrap();
        python
            .strip_prefix("# In[1]:\n")
            .unwrap()
            .trim_end()
            .to_owned()
    }

    #[test]
    fn what_only_jupyter_understands_is_a_comment() {
        for (cell, plain) in [
            ("%matplotlib inline\nx = 1", "# %matplotlib inline\nx = 1"),
            (
                "!pip install \\\n  numpy\nx = 1",
                "# !pip install \\\n#   numpy\nx = 1",
            ),
            (
                "if x:\n    !echo (it's\ny = 1",
                "if x:\n    pass  # !echo (it's\ny = 1",
            ),
            ("found = !ls", "found = None  # found = !ls"),
            ("%time print(f(\n1))", "print(f(\n1))"),
            ("%%time\nprint(1)", "# %%time\nprint(1)"),
            ("%%writefile a.py\nprint(1)", "# %%writefile a.py\nprint(1)"),
            ("%%bash\nls -l", "# %%bash\n# ls -l"),
            ("str.split??", "# str.split??"),
            ("  x = 1\r\n  y = 2", "x = 1\ny = 2"),
            ("# In[2]:\nx = 1", "## In[2]:\nx = 1"),
        ] {
            assert_eq!(python(cell), plain);
        }
    }

    #[test]
    fn python_is_left_as_it_is() {
        for cell in [
            "x = ('%d'\n     % 3)",
            "x = (1\n!= 2)",
            "x = 7 \\\n% 2",
            "x = '''\n%d\n!\nwhy?\n'''",
            "x = 1  # why?\ny = '=%d'\nprint('=!')",
            "x = '\\'' + \"(\"  # (",
        ] {
            assert_eq!(python(&format!("{cell}\n%pwd")), format!("{cell}\n# %pwd"));
        }
    }

    #[test]
    fn only_the_code_cells_of_a_python_kernel_count() {
        let cells = json!([
            {"cell_type": "markdown", "source": ["# Title\n", "x = 0"]},
            {"cell_type": "code", "source": ["x = 1\n", "x"], "outputs": [{"text": ["1"]}]},
            {"cell_type": "code", "source": []},
            {"cell_type": "code", "input": "y = 2"},
        ]);
        let read = |notebook: Value| python_of(notebook.to_string().as_bytes());
        let wanted = "# In[1]:\nx = 1\nx\n# In[2]:\n# In[3]:\ny = 2\n";
        assert_eq!(read(json!({"cells": cells})), Some(wanted.into()));
        assert_eq!(
            read(json!({"worksheets": [{"cells": cells}]})),
            Some(wanted.into())
        );
        assert_eq!(headings(wanted), [1, 4, 5]);
        let in_r = json!({"kernelspec": {"language": "R", "name": "ir"}});
        assert_eq!(read(json!({"cells": cells, "metadata": in_r})), None);
        assert_eq!(read(json!({"cells": [cells[0], cells[2]]})), None);
        assert!(read(json!({"metadata": {}})).is_none() && python_of(b"{\"cells\": [").is_none());
    }
}
