//! The input, as `grammar/optical-mark.pest` names its parts.

use serde::Deserialize;

#[derive(Deserialize)]
pub(crate) struct Sheet {
    #[serde(rename = "row")]
    pub questions: Vec<Question>,
}

/// The boxes A to E.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Question(pub [Gray; 5]);

/// From 0, black, to 255, white.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(crate) struct Gray(pub u8);
