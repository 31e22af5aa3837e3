//! A package's title and statement.

use std::path::{Path, PathBuf};

use support::error::Result;
use support::files;

use super::Package;
use crate::icpc::yaml;

impl Package<'_> {
    pub(super) fn add_statement(&mut self) -> Result<()> {
        let folders = ["statement", "problem_statement"].map(|name| self.root.join(name));
        let folder = folders.iter().find(|folder| folder.is_dir());
        let found = folder
            .map(PathBuf::as_path)
            .into_iter()
            .chain([self.root])
            .find_map(statement_in);
        let text = found
            .as_ref()
            .and_then(|path| files::read_source(path).ok());
        let in_latex = text.and_then(|source| {
            Some(
                source
                    .text
                    .split_once("\\problemname{")?
                    .1
                    .split_once('}')?
                    .0
                    .to_owned(),
            )
        });

        let name = &self.problem["name"];
        let in_any_language = name
            .as_hash()
            .and_then(|names| names.values().next())
            .and_then(yaml::text);
        let title = yaml::text(name)
            .or(yaml::text(&name["en"]))
            .or(in_any_language);
        if let Some(title) = title
            .or(self.ini.get("name").cloned())
            .or(in_latex)
            .filter(|title| !title.is_empty())
        {
            self.exercise.set("title", &title);
        }
        if let Some(folder) = folder {
            self.exercise.copy("statement", folder)?;
        }
        let attachments = self.root.join("attachments");
        if attachments.is_dir() {
            self.exercise.copy("attachments", &attachments)?;
        }
        if let Some(original) = found {
            let name = files::name_of(&original);
            let path = format!("statement/{name}");
            self.exercise.copy(&path, &original)?;
            self.exercise.set("statement", &path);
            if name.starts_with("problem.pt") {
                self.exercise.set("lang", "pt");
            }
        }
        Ok(())
    }
}

/// In English, in Portuguese, or else in any language.
fn statement_in(folder: &Path) -> Option<PathBuf> {
    let rank = |path: &PathBuf| {
        let name = files::name_of(path);
        let (language, kind) = name.strip_prefix("problem")?.rsplit_once('.')?;
        let kind = ["md", "tex", "html", "txt", "pdf"]
            .iter()
            .position(|own| *own == kind)?;
        let language = [".en", "", ".pt-BR", ".pt"]
            .iter()
            .position(|own| *own == language);
        Some((language.unwrap_or(usize::MAX), kind))
    };
    let statements = files::entries(folder)
        .ok()?
        .into_iter()
        .filter(|path| rank(path).is_some());
    statements.min_by_key(rank)
}
