//! Folders with work that is done once for many programs, and only once several have wanted it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use support::cleanup::Scratch;

const LEAST_USES: usize = 3;

type Slot = Arc<OnceLock<Option<Scratch>>>;

/// For each piece of work, how often it was wanted, and the folder with its result.
#[derive(Debug, Default)]
pub(super) struct SharedWork(Mutex<HashMap<&'static str, (usize, Slot)>>);

impl SharedWork {
    /// `None` if it is too soon to pay, or if `make` failed.
    pub(super) fn folder(
        &self,
        name: &'static str,
        make: impl FnOnce(&Scratch) -> Option<()>,
    ) -> Option<PathBuf> {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (uses, slot) = slots.entry(name).or_default();
        *uses += 1;
        let slot = (*uses >= LEAST_USES).then(|| slot.clone())?;
        drop(slots);
        let folder =
            slot.get_or_init(|| Scratch::new().ok().filter(|folder| make(folder).is_some()));
        Some(folder.as_ref()?.path().to_owned())
    }
}
