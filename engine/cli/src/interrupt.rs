//! Ctrl+C stops a run through its control, so that it removes what it had begun to write.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use bxp_engine::run::Control;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// The signal that came, or 0.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// A handler that cannot be installed leaves the signal's usual effect, which is safe too.
pub fn cancel_on_signals(control: &Control) {
    // A person's second Ctrl+C ends a run that is stuck. Tools such as `timeout` send one signal twice.
    if io::stdin().is_terminal() {
        _ = flag::register_conditional_default(SIGINT, control.cancel_flag());
    }
    for signal in [SIGINT, SIGTERM] {
        _ = flag::register_usize(signal, Arc::clone(&RECEIVED), signal as usize);
        _ = flag::register(signal, control.cancel_flag());
    }
}

/// Past a limit on file size, a write then fails as it does on a full disk.
pub fn survive_size_limit() {
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

/// Ends the process by the signal that came, if one did. Only that tells a calling script to stop too.
pub fn pass_on_signal() {
    if let signal @ 1.. = RECEIVED.load(Ordering::Relaxed) {
        _ = low_level::emulate_default_handler(signal as i32);
    }
}
