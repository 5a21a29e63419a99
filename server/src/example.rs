//! The bundled example: a config, and made-up exports for it.

pub const CONFIG: &str = include_str!("../example/bxp-cli.json");

/// By path from the config's folder.
pub const EXPORTS: [(&str, &str); 2] = [
    ("broker/activity.csv", include_str!("../example/broker/activity.csv")),
    ("bank/statement.csv", include_str!("../example/bank/statement.csv")),
];
