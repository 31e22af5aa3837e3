//! The `--lang` argument.

use support::lang::Lang;

#[derive(clap::Args)]
pub(super) struct LangArgument {
    /// The language of what students read [default: `lang` of the spec or policy, or en]
    #[arg(long, value_name = "LANG", value_parser = Lang::CODES.map(|(code, _)| code))]
    lang: Option<String>,
}

impl LangArgument {
    pub(super) fn or(&self, default: Lang) -> Lang {
        let chosen = Lang::CODES
            .iter()
            .find(|(code, _)| self.lang.as_deref() == Some(code));
        chosen.map_or(default, |&(_, lang)| lang)
    }
}
