//! The bundled example: a config, and made-up exports for it.

pub const CONFIG: &str = include_str!("../example/bxp-cli.json");

/// By path from the config's folder. The folders are named so that a copy never lands among real exports.
pub const EXPORTS: [(&str, &str); 2] = [
    ("example-broker/activity.csv", include_str!("../example/example-broker/activity.csv")),
    ("example-bank/statement.csv", include_str!("../example/example-bank/statement.csv")),
];
