//! Where this program is installed.

use std::path::PathBuf;
use std::sync::LazyLock;

/// Asked for at the start: once an upgrade has replaced the file, Linux calls it `bxp-gui (deleted)`.
pub static PROGRAM: LazyLock<PathBuf> =
    LazyLock::new(|| std::env::current_exe().unwrap_or_else(|_| "bxp-gui".into()));
