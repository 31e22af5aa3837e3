//! What `grade` and `mark` found, in words and tables.
