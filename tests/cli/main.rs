//! `bxp-cli`, as a user runs it.

mod book;
mod cases;
mod containers;
mod convert;
#[cfg(unix)]
mod faults;
mod flags;
#[cfg(target_os = "linux")]
mod inspect;
mod keeping;
mod limits;
mod manual;
mod reading;
mod reports;
mod rules;
mod support;
mod writing;
