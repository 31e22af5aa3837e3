//! The platforms that can be exported to, and where an export is written.

use std::path::{self, Path};

use run::LoadedSpec;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::files;
use support::output::{KeptCopy, Outputs};

use super::icpc::{self, Version};
use super::material::{Export, Material};
use super::{boca, coderunner, gradescope, vpl};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    Icpc,
    Domjudge,
    Vpl,
    CodeRunner,
    Gradescope,
    Boca,
}

impl Platform {
    pub fn name(self) -> &'static str {
        match self {
            Self::Icpc => "ICPC",
            Self::Domjudge => "DOMjudge",
            Self::Vpl => "VPL",
            Self::CodeRunner => "CodeRunner",
            Self::Gradescope => "Gradescope",
            Self::Boca => "BOCA",
        }
    }

    pub fn most_generated_tests(self) -> u64 {
        match self {
            Self::Vpl => vpl::MOST_GENERATED_TESTS,
            Self::CodeRunner => coderunner::MOST_GENERATED_TESTS,
            _ => u64::MAX,
        }
    }

    /// The key of `spec` that it has nothing for.
    fn lacks(self, spec: &LoadedSpec) -> Option<&'static str> {
        let manifest = spec.manifest();
        let is_package = matches!(self, Self::Icpc | Self::Domjudge);
        let takes_checker = is_package
            || self == Self::Gradescope
            || (self == Self::Vpl && vpl::has_own_checker(spec));
        let keys = [
            ("`driver`", !manifest.drivers.is_empty()),
            ("`interactor`", manifest.interactor.is_some() && !is_package),
            (
                "`checker`",
                manifest.output.checker.is_some() && !takes_checker,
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

pub struct Target<'a> {
    pub platform: Platform,
    pub out: &'a Path,
    /// BOCA's.
    pub template: Option<&'a Path>,
    /// CodeRunner's.
    pub question_type: Option<&'a str>,
}

impl Target<'_> {
    /// Refuses what can be known before the search for tests.
    pub fn prepare(&self, spec: &LoadedSpec) -> Result<Outputs> {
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
        let mut inputs = spec.own_files(&["zip", "cases", "xml"]);
        inputs.extend(self.template);
        let mut outputs = Outputs::sparing(inputs);
        if self.is_folder() {
            outputs.new_folder(self.out)?;
        } else {
            outputs.file(self.out)?;
        }
        Ok(outputs)
    }

    fn is_folder(&self) -> bool {
        self.out.is_dir()
            || self.out.to_string_lossy().ends_with(path::is_separator)
            || (self.platform == Platform::Icpc && !files::has_extension(self.out, "zip"))
    }

    pub fn export(&self, material: &mut Material<'_>) -> Result<Export> {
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

    /// Writes `export` to the `outputs` that [`Self::prepare`] gave.
    pub fn write(&self, export: &Export, outputs: Outputs) -> Result<Vec<KeptCopy>> {
        let mut writer = outputs.open()?;
        match self.platform {
            _ if self.is_folder() => export.files.write_folder(self.out, &mut writer)?,
            Platform::Vpl | Platform::CodeRunner => {
                export.files.write_one(export.main, self.out, &mut writer)?
            }
            _ => export.files.write_zip(self.out, &mut writer)?,
        }
        writer.commit()
    }
}
