//! The files of the specs that are embedded in the binary.

#[derive(Debug)]
pub(crate) struct BuiltIn {
    pub name: &'static str,
    pub manifest: &'static str,
    pub grammar: &'static str,
    pub statement: &'static str,
}

macro_rules! embed {
    ($name:literal) => {
        BuiltIn {
            name: $name,
            manifest: include_str!(concat!("../../spec/", $name, "/spec.toml")),
            grammar: include_str!(concat!("../../grammar/", $name, ".pest")),
            statement: include_str!(concat!("../../spec/", $name, "/statement.md")),
        }
    };
}

static BUILT_INS: [BuiltIn; 3] = [embed!("final-grade"), embed!("optical-mark"), embed!("resit")];

impl BuiltIn {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        BUILT_INS.iter().find(|built_in| built_in.name == name)
    }

    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        BUILT_INS.iter().map(|built_in| built_in.name)
    }
}
