//! The BXP app: one workspace, shared by the window, every browser tab and every agent.

#![cfg_attr(not(feature = "window"), allow(dead_code, reason = "some events and requests are the window's"))]

mod access;
mod activity;
mod app;
mod approvals;
mod atomic;
pub mod bridge;
mod command;
mod discovery;
mod events;
mod example;
mod http;
mod imports;
pub mod launch;
mod pages;
mod preferences;
mod preview;
mod private;
mod screen;
mod workspace;

use app::App;

const VERSION: &str = env!("CARGO_PKG_VERSION");
