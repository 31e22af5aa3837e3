//! The platforms that can be exported to, and where an export is written.

use std::path::{Path, PathBuf};

use super::icpc::{self, Version};
use super::material::{Export, Material};
use super::{boca, coderunner, gradescope, vpl};
use crate::engine::Spec;
use crate::support::bundle::Bundle;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, Result};
use crate::support::files::{self, PendingFile};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Platform {
    Icpc,
    Domjudge,
    Vpl,
    CodeRunner,
    Gradescope,
    Boca,
}

impl Platform {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Icpc => "ICPC",
            Self::Domjudge => "DOMjudge",
            Self::Vpl => "VPL",
            Self::CodeRunner => "CodeRunner",
            Self::Gradescope => "Gradescope",
            Self::Boca => "BOCA",
        }
    }

    pub(crate) fn most_generated_tests(self) -> u64 {
        match self {
            Self::Vpl => vpl::MOST_GENERATED_TESTS,
            Self::CodeRunner => coderunner::MOST_GENERATED_TESTS,
            _ => u64::MAX,
        }
    }

    /// The key of `spec` that it has nothing for.
    fn lacks(self, spec: &Spec) -> Option<&'static str> {
        let manifest = spec.manifest();
        let is_package = matches!(self, Self::Icpc | Self::Domjudge);
        let keys = [
            ("`driver`", !manifest.drivers.is_empty()),
            ("`interactor`", manifest.interactor.is_some() && !is_package),
            (
                "`checker`",
                manifest.output.checker.is_some() && !is_package && self != Self::Gradescope,
            ),
            (
                "tolerance",
                manifest.output.has_tolerance() && self == Self::CodeRunner,
            ),
        ];
        keys.into_iter()
            .find_map(|(key, is_lacking)| is_lacking.then_some(key))
    }
}

pub(crate) struct Target<'a> {
    pub platform: Platform,
    pub out: &'a Path,
    /// BOCA's.
    pub template: Option<&'a Path>,
    /// CodeRunner's.
    pub question_type: Option<&'a str>,
}

pub(crate) enum Destination {
    Folder(PathBuf),
    Zip(PendingFile),
    /// Only the export's main file is written.
    File(PendingFile),
}

impl Target<'_> {
    /// Refuses what can be known before the search for tests.
    pub(crate) fn prepare(&self, spec: &Spec) -> Result<Destination> {
        let refuse = |message: String| Err(Error::usage(Diagnostic::error(message)));
        let platform = self.platform;
        if let Some(key) = platform.lacks(spec) {
            return refuse(format!(
                "an export to {} cannot have this spec's {key}, and would grade wrongly without it",
                platform.name()
            ));
        }
        if self.template.is_some() && platform != Platform::Boca {
            return refuse("`--template` is only for `--to boca`".to_owned());
        }
        if self.question_type.is_some() && platform != Platform::CodeRunner {
            return refuse("`--question-type` is only for `--to coderunner`".to_owned());
        }
        if self
            .template
            .is_some_and(|template| files::is_same(template, self.out))
        {
            return refuse("`--out` names the template itself".to_owned());
        }
        spec.refuse_to_replace(self.out, &["zip", "cases", "xml"])?;
        let names_folder = self.out.is_dir()
            || self
                .out
                .to_string_lossy()
                .ends_with(std::path::is_separator);
        if names_folder || (platform == Platform::Icpc && !files::has_extension(self.out, "zip")) {
            Bundle::require_room(self.out)?;
            return Ok(Destination::Folder(self.out.to_owned()));
        }
        let file = PendingFile::new(self.out)?;
        Ok(match platform {
            Platform::Vpl | Platform::CodeRunner => Destination::File(file),
            _ => Destination::Zip(file),
        })
    }

    pub(crate) fn export(&self, material: &mut Material<'_>) -> Result<Export> {
        let short_name = self.out.file_stem().unwrap_or_default().to_string_lossy();
        match self.platform {
            Platform::Icpc => icpc::export(material, Version::Current, &short_name),
            Platform::Domjudge => icpc::export(material, Version::Legacy, &short_name),
            Platform::Vpl => vpl::export(material),
            Platform::CodeRunner => coderunner::export(material, self.question_type),
            Platform::Gradescope => gradescope::export(material),
            Platform::Boca => boca::export(material, self.template),
        }
    }
}

impl Destination {
    pub(crate) fn write(self, export: Export) -> Result<()> {
        match self {
            Self::Folder(folder) => export.files.write_folder(&folder),
            Self::Zip(file) => export.files.write_zip(file),
            Self::File(file) => export.files.write_one(export.main, file),
        }
    }
}
