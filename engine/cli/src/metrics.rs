//! The line that `BXP_METRICS` asks for.

use std::time::Duration;

pub fn line(elapsed: Duration) -> Option<String> {
    std::env::var_os("BXP_METRICS").filter(|value| !value.is_empty())?;
    Some(format!("bxp-metrics wall_ms={} peak_rss_kb={}", elapsed.as_millis(), peak_kilobytes()))
}

#[cfg(unix)]
fn peak_kilobytes() -> impl std::fmt::Display {
    use nix::sys::resource::{UsageWho, getrusage};
    let per_kilobyte = if cfg!(target_vendor = "apple") { 1024 } else { 1 };
    getrusage(UsageWho::RUSAGE_SELF).map_or(0, |usage| usage.max_rss() / per_kilobyte)
}

#[cfg(not(unix))]
fn peak_kilobytes() -> impl std::fmt::Display {
    0
}
