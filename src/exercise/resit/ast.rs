//! The input, as `grammar/resit.pest` names its parts.

use serde::Deserialize;

use crate::exercise::grade::Grade;

#[derive(Deserialize)]
pub(crate) struct Class {
    #[serde(rename = "row")]
    pub students: Vec<Student>,
}

#[derive(Deserialize)]
pub(crate) struct Student {
    #[serde(rename = "grade")]
    pub activities: [Grade; 12],
}
