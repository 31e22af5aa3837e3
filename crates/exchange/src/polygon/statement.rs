//! A Polygon package's title and statement.

use std::path::Path;

use support::error::Result;
use support::files;

use super::Package;
use crate::xml::Element;

/// Each part's file, and its heading in English and in Portuguese.
const SECTIONS: [(&str, [&str; 2]); 6] = [
    ("legend", ["", ""]),
    ("input", ["Input", "Entrada"]),
    ("output", ["Output", "Saída"]),
    ("interaction", ["Interaction", "Interação"]),
    ("scoring", ["Scoring", "Pontuação"]),
    ("notes", ["Notes", "Observações"]),
];
const PORTUGUESE: &str = "portuguese";
const PICTURES: [&str; 7] = ["png", "jpg", "jpeg", "gif", "svg", "eps", "pdf"];

/// English comes first, then Portuguese, then any other language.
fn rank(language: &str) -> usize {
    ["english", PORTUGUESE]
        .iter()
        .position(|own| *own == language)
        .unwrap_or(usize::MAX)
}

impl Package<'_> {
    pub(super) fn add_statement(&mut self) -> Result<()> {
        let names = self.problem.at("names/name");
        let name = names.min_by_key(|name| rank(name.attribute("language")));
        let title = name.map_or(self.problem.attribute("short-name"), |name| {
            name.attribute("value")
        });
        if !title.is_empty() {
            self.exercise.set("title", title);
        }
        let sections = self.root.join("statement-sections");
        let folders = if sections.is_dir() {
            files::entries(&sections)?
        } else {
            Vec::new()
        };
        let folders = folders.into_iter().filter(|folder| folder.is_dir());
        let language = match folders.min_by_key(|folder| rank(&files::name_of(folder))) {
            Some(folder) => self.add_sections(&folder)?,
            None => self.add_whole_statement()?,
        };
        if language == PORTUGUESE {
            self.exercise.set("lang", "pt");
        }
        Ok(())
    }

    /// Joins the parts, since the package's whole LaTeX needs Polygon's own style. Gives the language.
    fn add_sections(&mut self, folder: &Path) -> Result<String> {
        let language = files::name_of(folder);
        let mut text = String::new();
        for (name, headings) in SECTIONS {
            let path = folder.join(name).with_extension("tex");
            if !path.is_file() {
                continue;
            }
            self.exercise.ledger.take(&path);
            let part = files::read_source(&path)?.text;
            let heading = headings[usize::from(language == PORTUGUESE)];
            if !heading.is_empty() && !part.trim().is_empty() {
                text += &format!("\\section*{{{heading}}}\n\n");
            }
            text += &format!("{}\n\n", part.trim());
        }
        self.exercise.ledger.take(&folder.join("name.tex"));
        self.exercise
            .files
            .add("statement/problem.tex", text.trim().to_owned() + "\n");
        self.exercise.set("statement", "statement/problem.tex");
        self.add_pictures(folder)?;
        Ok(language)
    }

    /// Gives the language.
    fn add_whole_statement(&mut self) -> Result<String> {
        let mut statements = Vec::new();
        for statement in self.problem.at("statements/statement") {
            let path = self.path(statement.attribute("path"))?;
            let kind = ["html", "md", "pdf", "tex"]
                .iter()
                .position(|kind| files::has_extension(&path, kind));
            statements.extend(
                kind.filter(|_| path.is_file())
                    .map(|kind| (statement, kind, path)),
            );
        }
        let order = |(statement, kind, _): &(&Element, usize, _)| {
            (rank(statement.attribute("language")), *kind)
        };
        let Some((statement, _, path)) = statements.into_iter().min_by_key(order) else {
            return Ok(String::new());
        };
        let name = format!("statement/{}", files::name_of(&path));
        self.exercise.copy(&name, &path)?;
        self.exercise.set("statement", &name);
        self.add_pictures(&path.with_file_name(""))?;
        Ok(statement.attribute("language").to_owned())
    }

    fn add_pictures(&mut self, folder: &Path) -> Result<()> {
        for file in files::entries(folder)? {
            let name = files::name_of(&file);
            // The tutorial gives the solution away.
            if PICTURES
                .iter()
                .any(|kind| files::has_extension(&file, kind))
                && !name.starts_with("tutorial.")
            {
                self.exercise.copy(&format!("statement/{name}"), &file)?;
            }
        }
        Ok(())
    }
}
