//! Files and folders, with errors that name the path and say what was being done.

mod identity;
mod paths;
mod read;
mod write;

pub(crate) use identity::{FileId, is_own_folder, leads_to};
pub use identity::{identity, is_same};
pub use paths::{
    create_folder, entries, files_under, has_extension, is_kept_copy, name_of, real_path, relative,
    safe_name,
};
pub(crate) use paths::{kept_copy_of, page_names};
pub use read::{
    announced_encoding, decode, open, read, read_at_most, read_source, with_plain_line_ends,
};
pub(crate) use write::create_private_folder;
pub use write::write;

/// The largest spec, grammar, policy or key.
pub(crate) const MAX_SOURCE_BYTES: u64 = 1 << 20;
