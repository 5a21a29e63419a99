//! The BXP app: one workspace, shared by the window, every browser tab and every agent.

pub mod access;
pub mod activity;
pub mod app;
pub mod approvals;
pub mod bridge;
pub mod command;
pub mod discovery;
pub mod events;
pub mod example;
pub mod http;
pub mod imports;
pub mod launch;
pub mod pages;
pub mod preferences;
pub mod preview;
pub mod private;
pub mod screen;
pub mod workspace;

pub use app::App;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
