//! How a template says that its files are read and written.

use bxp_values::number::DecimalMark;
use encoding_rs::Encoding;

use crate::tree::{FORMATS, TreeFormat};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FileType {
    #[default]
    Csv,
    Json,
    /// These are only read.
    Tree(&'static TreeFormat),
}

impl FileType {
    /// The values of `file_type_in`.
    pub const INPUT_NAMES: [&str; 2 + FORMATS.len()] = {
        let (mut names, mut index) = (["csv"; _], 0);
        names[1] = "json";
        while index < FORMATS.len() {
            names[2 + index] = FORMATS[index].name;
            index += 1;
        }
        names
    };

    pub fn named(name: &str) -> Option<Self> {
        match name {
            "csv" => Some(Self::Csv),
            "json" => Some(Self::Json),
            _ => FORMATS.iter().find(|format| format.name == name).map(|format| Self::Tree(format)),
        }
    }
}

#[derive(Clone, Debug)]
pub struct InputFormat {
    pub file_type: FileType,
    /// The key of the outer object under which the records are.
    pub json_records: Option<String>,
    /// In a tree, the paths of the elements that are records. With none, the format's usual ones are.
    pub records: Vec<String>,
    /// Counts non-empty lines from 1. 0 is no header.
    pub header_line: u32,
    /// ASCII, and neither a line end nor the quote.
    pub delimiter: u8,
    pub decimal_mark: DecimalMark,
    pub quote: Option<u8>,
    pub encoding: &'static Encoding,
}

impl Default for InputFormat {
    fn default() -> Self {
        Self {
            file_type: FileType::Csv,
            json_records: None,
            records: Vec::new(),
            header_line: 1,
            delimiter: b',',
            decimal_mark: DecimalMark::POINT,
            quote: Some(b'"'),
            encoding: encoding_rs::UTF_8,
        }
    }
}

#[derive(Clone, Debug)]
pub struct OutputFormat {
    pub file_type: FileType,
    pub delimiter: u8,
    pub decimal_mark: DecimalMark,
    pub quoting: Quoting,
    /// The value of the `'''` token: the quote that `csv_text_quote_out` names, if it is written.
    pub quote_token: &'static str,
    pub encoding: &'static Encoding,
}

impl Default for OutputFormat {
    fn default() -> Self {
        Self {
            file_type: FileType::Csv,
            delimiter: b',',
            decimal_mark: DecimalMark::POINT,
            quoting: Quoting::Double,
            quote_token: "",
            encoding: encoding_rs::UTF_8,
        }
    }
}

/// `csv_text_quote_out`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    None,
    Single,
    Double,
}

impl Quoting {
    pub fn quote(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Single => "'",
            Self::Double => "\"",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ZipInput {
    pub entry_pattern: String,
    /// `dir_mode: "keep_path"`: what takes the place of each `/`. `None` keeps the last segment only.
    pub path_separator: Option<String>,
}
