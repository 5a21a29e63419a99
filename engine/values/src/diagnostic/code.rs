//! Every kind of finding. Scripts and agents match on the dotted names, so those never change.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};

macro_rules! codes {
    ($($code:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            /// An expression is mistaken, or failed on a record.
            Expr(ErrorKind),
            $($code,)*
        }

        impl Code {
            pub const fn as_str(self) -> &'static str {
                match self {
                    Self::Expr(kind) => kind.code_name(),
                    $(Self::$code => $name,)*
                }
            }
        }
    };
}

codes! {
    ActivityAmended "activity.amended",
    ActivityArrivedTwice "activity.arrived_twice",
    ActivityBalanceDrift "activity.balance_drift",
    ActivityBalanceMismatch "activity.balance_mismatch",
    ActivityCostMismatch "activity.cost_mismatch",
    ActivityEarlierHoldings "activity.earlier_holdings",
    ActivityFailed "activity.failed",
    ActivityGap "activity.gap",
    ActivityIncomplete "activity.incomplete",
    ActivityMerged "activity.merged",
    ActivityNoAccount "activity.no_account",
    ActivityNoCost "activity.no_cost",
    ActivityNoCurrency "activity.no_currency",
    ActivityNotHeld "activity.not_held",
    ActivityOpenHold "activity.open_hold",
    ActivityOverlap "activity.overlap",
    ActivityPositionMismatch "activity.position_mismatch",
    ActivityRemovedTwice "activity.removed_twice",
    ActivityRepeated "activity.repeated",
    ActivityReversal "activity.reversal",
    ActivityRoundedId "activity.rounded_id",
    ActivitySharedTicker "activity.shared_ticker",
    ActivityShort "activity.short",
    ActivitySplitRatio "activity.split_ratio",
    ActivityTickerNotUsed "activity.ticker_not_used",
    ActivityTokenSwap "activity.token_swap",
    ActivityTooLarge "activity.too_large",
    ActivityUnchecked "activity.unchecked",
    ActivityUnmapped "activity.unmapped",
    ActivityUnreadable "activity.unreadable",
    ActivityUnvaluedSwap "activity.unvalued_swap",
    ActivityWrongSign "activity.wrong_sign",

    BookAccountInDoubt "book.account_in_doubt",
    BookChanged "book.changed",
    BookDamaged "book.damaged",
    BookExportMissing "book.export_missing",
    BookFirstSync "book.first_sync",
    BookKnownWarnings "book.known_warnings",
    BookMissing "book.missing",
    BookReadOnly "book.read_only",
    BookStrayFile "book.stray_file",
    BookUnknownExport "book.unknown_export",

    ConfigConflict "config.conflict",
    ConfigEmptyValue "config.empty_value",
    ConfigInvalidName "config.invalid_name",
    ConfigInvalidPrePassName "config.invalid_pre_pass_name",
    ConfigInvalidValue "config.invalid_value",
    ConfigMissingField "config.missing_field",
    ConfigMoreFindings "config.more_findings",
    ConfigNoTemplates "config.no_templates",
    ConfigPatternCollision "config.pattern_collision",
    ConfigUnknownKey "config.unknown_key",
    ConfigUnknownKind "config.unknown_kind",
    ConfigUnreadable "config.unreadable",
    ConfigUnsetOutput "config.unset_output",
    ConfigUnusedInputVar "config.unused_input_var",
    ConfigUnusedOverride "config.unused_override",
    ConfigUnusedPrePass "config.unused_pre_pass",
    ConfigWrongType "config.wrong_type",

    ExprLookupTooEarly "expr.LookupTooEarly",
    ExprLookupUnknownField "expr.LookupUnknownField",
    ExprLookupWithoutPrePass "expr.LookupWithoutPrePass",
    ExprMissingColumn "expr.MissingColumn",
    ExprUnknownField "expr.UnknownField",
    ExprVariableAsColumn "expr.VariableAsColumn",
    ExprVariableCycle "expr.VariableCycle",

    FsDirNotFound "fs.dir_not_found",
    FsDirUnreadable "fs.dir_unreadable",
    FsMapNotFound "fs.map_not_found",
    FsNeedsApproval "fs.needs_approval",
    FsNoInputFiles "fs.no_input_files",
    FsPrivateFolder "fs.private_folder",
    FsTimeout "fs.timeout",
    FsXlsxSheetNotFound "fs.xlsx_sheet_not_found",

    ImportSymbols "import.symbols",

    InputChanged "input.changed",
    InputCutShort "input.cut_short",
    InputDataBelowFooter "input.data_below_footer",
    InputEncoding "input.encoding",
    InputErrorCell "input.error_cell",
    InputExtraFields "input.extra_fields",
    InputFooter "input.footer",
    InputHeaderMoved "input.header_moved",
    InputLeftOver "input.left_over",
    InputMalformed "input.malformed",
    InputMalformedJson "input.malformed_json",
    InputMissingColumn "input.missing_column",
    InputNestedValue "input.nested_value",
    InputNoDateRange "input.no_date_range",
    InputNoHeader "input.no_header",
    InputNoRecords "input.no_records",
    InputNoSheet "input.no_sheet",
    InputNotAnObject "input.not_an_object",
    InputOtherCase "input.other_case",
    InputOtherDecimalSeparator "input.other_decimal_separator",
    InputOtherDelimiter "input.other_delimiter",
    InputOtherName "input.other_name",
    InputOtherFormat "input.other_format",
    InputRecordTooLong "input.record_too_long",
    InputRepeatedHeader "input.repeated_header",
    InputRespelledDates "input.respelled_dates",
    InputRowInOneCell "input.row_in_one_cell",
    InputSecondHeader "input.second_header",
    InputSheetNotRead "input.sheet_not_read",
    InputSpansLines "input.spans_lines",
    InputStrayQuote "input.stray_quote",
    InputSwappedDates "input.swapped_dates",
    InputTextAfterArray "input.text_after_array",
    InputTooLarge "input.too_large",
    InputTooManyColumns "input.too_many_columns",
    InputUnclearDecimalSeparator "input.unclear_decimal_separator",
    InputUnknownColumn "input.unknown_column",
    InputUnreadable "input.unreadable",

    Json5DuplicateKey "json5.duplicate_key",
    Json5ParseError "json5.parse_error",

    LibraryAmbiguous "library.ambiguous",
    LibraryDateOrder "library.date_order",
    LibraryNoActivities "library.no_activities",
    LibraryNoTable "library.no_table",
    LibrarySheetNotRead "library.sheet_not_read",
    LibraryUnknownCurrency "library.unknown_currency",
    LibraryUnknownFile "library.unknown_file",
    LibraryUnknownSource "library.unknown_source",
    LibraryUnreadableMember "library.unreadable_member",

    MapUnreadable "map.unreadable",

    OutputCombinedNotWritten "output.combined_not_written",
    OutputEncoding "output.encoding",
    OutputExtension "output.extension",
    OutputIsExport "output.is_export",
    OutputIsInput "output.is_input",
    OutputIsJournal "output.is_journal",
    OutputNoRows "output.no_rows",
    OutputRemoved "output.removed",
    OutputReplaced "output.replaced",
    OutputSecondFile "output.second_file",
    OutputTooLarge "output.too_large",
    OutputUnwritable "output.unwritable",

    PrePassRepeatedKey "pre_pass.repeated_key",
    PrePassTooLarge "pre_pass.too_large",

    RowsDateNotIso "rows.date_not_iso",
    RowsFilter "rows.filter",
    RowsGuessed "rows.guessed",
    RowsMergedCashLost "rows.merged_cash_lost",
    RowsRuleWarning "rows.rule_warning",
    RowsSkipped "rows.skipped",
    RowsUnmatched "rows.unmatched",

    RunCancelled "run.cancelled",
    RunUnknownTemplate "run.unknown_template",

    TargetByHand "target.by_hand",
    TargetDuplicate "target.duplicate",
    TargetLeftOut "target.left_out",
    TargetSecurity "target.security",
    TargetShort "target.short",

    TraceUnwritable "trace.unwritable",

    XlsxOtherFormat "xlsx.other_format",
    XlsxUnreadable "xlsx.unreadable",

    ZipBadMemberName "zip.bad_member_name",
    ZipDuplicateMember "zip.duplicate_member",
    ZipEncrypted "zip.encrypted",
    ZipTooLarge "zip.too_large",
    ZipUnreadable "zip.unreadable",
    ZipUnsupportedMethod "zip.unsupported_method",
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl JsonSchema for Code {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Code".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

macro_rules! error_kinds {
    ($($(#[$meta:meta])* $kind:ident,)*) => {
        /// The name of what went wrong. Agents and scripts match on these.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
        pub enum ErrorKind { $($(#[$meta])* $kind,)* }

        impl ErrorKind {
            const fn code_name(self) -> &'static str {
                match self { $(Self::$kind => concat!("expr.", stringify!($kind)),)* }
            }
        }
    };
}

error_kinds! {
    UnexpectedChar,
    UnexpectedToken,
    UnexpectedKeyword,
    UnexpectedEof,
    ExpectedLParen,
    ExpectedRParen,
    ExpectedComma,
    MalformedNumber,
    ExpressionTooDeep,
    UnknownFunction,
    WrongArgCount,
    BadRegexPattern,
    BadDateUnit,
    /// An argument that is none of the words that the function offers.
    BadChoice,
    UnknownZone,
    LookupRequiresName,
    LookupUnknownPrePass,
    MapUnknownName,
    TooManyTokens,
    TextTooLong,
    SplitPartBadIndex,
    DateFormatBadToken,
    ConcatPrecedence,
    NotANumber,
    NumberOutOfRange,
    NumberOverflow,
    InvalidDate,
    StringComparisonUnsupported,
    /// A division by zero, or an argument for which a function has no result.
    NoResult,
}

impl ErrorKind {
    /// Whether the row is at fault, and not the expression. `IFERROR` catches these.
    pub fn is_data(self) -> bool {
        use ErrorKind::*;
        matches!(
            self,
            NotANumber
                | NumberOutOfRange
                | NumberOverflow
                | InvalidDate
                | StringComparisonUnsupported
                | NoResult
        )
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
