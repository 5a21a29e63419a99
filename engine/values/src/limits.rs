//! Bounds on what the engine accepts. Input past one gets a clear refusal.

const MIB: usize = 1 << 20;

pub const CONFIG_BYTES: usize = 16 * MIB;
/// Objects and arrays within one another in a config.
pub const CONFIG_DEPTH: usize = 64;
/// Parentheses and arguments within one expression.
pub const EXPRESSION_DEPTH: usize = 256;
/// The same, counted through the `$variables` that an expression reads.
pub const EXPANDED_DEPTH: usize = 512;
/// All the text that one record's expressions build.
pub const BUILT_TEXT_BYTES: usize = 64 * MIB;
pub const PATTERN_BYTES: usize = 256 << 10;
pub const COMPILED_PATTERN_BYTES: usize = 4 * MIB;
pub const PATTERN_GROUPS: usize = 63;
pub const RECORD_BYTES: usize = 16 * MIB;
/// What the records of one block may write, all of which is in memory at once.
pub const BLOCK_OUTPUT_BYTES: usize = 512 * MIB;
pub const COLUMNS: usize = 16_384;
/// Non-empty lines in which a header with the required `columns` is looked for.
pub const LINES_ABOVE_HEADER: usize = 5_000;
/// Levels of objects that a column such as `[a.b.c]` reaches into.
pub const JSON_PATH_DEPTH: usize = 32;
/// An XML, OFX or MT940 file, which is held in memory.
pub const TREE_BYTES: usize = 256 * MIB;
pub const TREE_ELEMENTS: usize = 25_000_000;
pub const TREE_DEPTH: usize = 64;
pub const TREE_NAME_BYTES: usize = 256;
/// Its records as rows, each with its parents' fields.
pub const TREE_TABLE_BYTES: usize = 1024 * MIB;
pub const THREADS: usize = 32;
/// Enough for the deepest expression that is accepted.
pub const STACK_BYTES: usize = 8 * MIB;
pub const MAP_FILE_BYTES: usize = 256 * MIB;
/// All members of one archive or workbook together, unpacked.
pub const UNPACKED_BYTES: u64 = 64 << 30;
/// A workbook's table of distinct texts, which is held in memory.
pub const SHARED_STRING_BYTES: usize = 1024 * MIB;
/// An XLS, XLSB or ODS workbook, unpacked, which is held in memory.
pub const LOADED_WORKBOOK_BYTES: u64 = 512 << 20;
/// Sixteen times what Excel allows.
pub const SHEET_ROWS: u32 = 1 << 24;
