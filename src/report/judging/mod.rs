//! What `check`, `judge` and `test` found, in words and tables.
