//! The input, as `grammar/final-grade.pest` names its parts.

use serde::Deserialize;

use crate::exercise::grade::Grade;

#[derive(Deserialize)]
pub(crate) struct Class {
    #[serde(rename = "student")]
    pub students: Vec<Student>,
}

#[derive(Deserialize)]
pub(crate) struct Student {
    pub ra: u32,
    #[serde(rename = "grade")]
    pub grades: [Grade; 9],
}
