//! What callers may rely on that no signature shows. These fail by not compiling.

use std::panic::{RefUnwindSafe, UnwindSafe};

use gabarito::{Diagnostic, Error, Report, Spec, Tree};

const fn crosses_threads_and_panics<T: Clone + Send + Sync + UnwindSafe + RefUnwindSafe>() {}

const _: () = {
    crosses_threads_and_panics::<Spec>();
    crosses_threads_and_panics::<Report>();
    crosses_threads_and_panics::<Error>();
    crosses_threads_and_panics::<Diagnostic>();
    crosses_threads_and_panics::<Tree>();
    #[cfg(feature = "proptest")]
    crosses_threads_and_panics::<gabarito::Inputs>();
};
