//! Short stand-ins for values. They are SipHash-1-3, so they do not change with Rust's release.

use std::hash::{Hash, Hasher};

use siphasher::sip128::Hasher128;
use siphasher::{sip, sip128};

/// Tells values apart where a rare mix-up would cost nothing but a test.
pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = sip::SipHasher13::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Tells values apart where a mix-up would give one program another's result.
pub fn fingerprint(value: impl Hash) -> u128 {
    let mut hasher = sip128::SipHasher13::new();
    value.hash(&mut hasher);
    hasher.finish128().as_u128()
}
