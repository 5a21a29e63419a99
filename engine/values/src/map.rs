//! The named maps that `REMAP` and `REPLACE` read.

use std::sync::Arc;

use indexmap::IndexMap;

/// Pairs in the order in which they were written, which matters to `REPLACE`.
pub type Map = IndexMap<String, String, foldhash::fast::RandomState>;

pub type Maps = IndexMap<String, Arc<Map>>;
