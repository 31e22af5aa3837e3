//! The steps of an export: refusing it early, putting it together for its platform, and writing it.

use std::path::{self, Path};

use judge::{Scheme, Suite};
use run::LoadedSpec;
use support::error::Result;
use support::files;
use support::lang::Lang;
use support::output::{KeptCopy, Outputs};

use crate::coderunner::ANY_LANGUAGE;
use crate::export::Export;
use crate::icpc::{self, PackageVersion};
use crate::platform::ExportPlatform::{Boca, CodeRunner, Domjudge, Gradescope, Icpc, Vpl};
use crate::platform::{self, ExportPlatform};
use crate::{boca, coderunner, gradescope, refusal, vpl};

/// Where an export goes, and the options of that platform.
pub struct ExportTarget<'a> {
    pub platform: ExportPlatform,
    pub out: &'a Path,
    /// A package of the BOCA site, which has its scripts that compile and run.
    pub template: Option<&'a Path>,
    /// The type of the CodeRunner question.
    pub question_type: Option<&'a str>,
    /// The Gabarito that the Gradescope autograder runs, if it is not this one.
    pub binary: Option<&'a Path>,
    /// Whether the export is written even if the platform would grade differently.
    pub allows_differences: bool,
}

impl ExportTarget<'_> {
    /// Refuses what can be known before the search for tests.
    pub fn prepare(&self, spec: &LoadedSpec) -> Result<Outputs> {
        platform::require_support(self.platform, spec)?;
        for (is_given, flag, platform) in [
            (self.template.is_some(), "template", Boca),
            (self.question_type.is_some(), "question-type", CodeRunner),
            (self.binary.is_some(), "binary", Gradescope),
        ] {
            if is_given && platform != self.platform {
                let name = platform.to_string().to_lowercase();
                return Err(refusal(format!("`--{flag}` is only for `--to {name}`")));
            }
        }
        if self.platform == Gradescope {
            gradescope::binary_files(self.binary)?;
        }
        if self.platform == CodeRunner {
            coderunner::require_question_type(spec, self.question_type.unwrap_or(ANY_LANGUAGE))?;
        }
        let mut inputs = spec.own_files(&["zip", "cases", "xml"]);
        inputs.extend(self.template.into_iter().chain(self.binary));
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
            || (self.platform == Icpc && !files::has_extension(self.out, "zip"))
    }

    /// Puts the export together, with any words for students in `lang`.
    pub fn export<'a>(
        &self,
        spec: &'a LoadedSpec,
        suite: &'a Suite,
        scheme: Option<&'a Scheme>,
        lang: Lang,
    ) -> Result<Export<'a>> {
        let mut export = Export::new(self.platform, spec, suite, scheme, lang)?;
        match self.platform {
            Vpl => vpl::keep_what_fits(&mut export)?,
            CodeRunner => coderunner::keep_what_fits(&mut export)?,
            _ => {}
        }
        let question_type = self.question_type.unwrap_or(ANY_LANGUAGE);
        platform::record_losses(&mut export, question_type != ANY_LANGUAGE);
        let short_name = self.out.file_stem().unwrap_or_default().to_string_lossy();
        match self.platform {
            Icpc => icpc::export(&mut export, PackageVersion::Current, &short_name),
            Domjudge => icpc::export(&mut export, PackageVersion::Legacy, &short_name),
            Gradescope => gradescope::export(&mut export, self.binary),
            Boca => boca::export(&mut export, self.template),
            Vpl => vpl::export(&mut export),
            CodeRunner => coderunner::export(&mut export, question_type),
        }?;
        export.settle_differences(self.allows_differences)?;
        Ok(export)
    }

    /// Writes `export` to the `outputs` that [`Self::prepare`] gave.
    pub fn write(&self, export: &Export<'_>, outputs: Outputs) -> Result<Vec<KeptCopy>> {
        let (files, mut writer) = (&export.files, outputs.open()?);
        match self.platform {
            _ if self.is_folder() => files.write_folder(self.out, &mut writer),
            Vpl => files.write_one(vpl::FILE, self.out, &mut writer),
            CodeRunner => files.write_one(coderunner::FILE, self.out, &mut writer),
            _ => files.write_zip(self.out, &mut writer),
        }?;
        writer.commit()
    }
}
