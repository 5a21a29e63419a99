//! The BXP app: one workspace, shared by the window, every browser tab and every agent.

#![cfg_attr(not(feature = "window"), allow(dead_code, reason = "some events and requests are the window's"))]

mod access;
mod activity;
mod answers;
mod app;
mod approvals;
mod atomic;
pub mod bridge;
mod caller;
mod command;
mod discovery;
mod events;
mod example;
mod http;
mod imports;
pub mod launch;
mod listener;
mod origin;
mod pages;
mod preferences;
mod preview;
mod private;
pub mod program;
mod refusal;
mod screen;
mod secrets;
mod sessions;
mod workspace;

use app::App;

const VERSION: &str = env!("CARGO_PKG_VERSION");
