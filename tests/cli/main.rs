//! `bxp-cli`, as a user runs it.

mod book;
mod cases;
mod containers;
mod convert;
#[cfg(unix)]
mod faults;
mod flags;
mod inspect;
mod keeping;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod reading;
mod reports;
mod rules;
mod support;
mod writing;
