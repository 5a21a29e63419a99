//! Any file, as the IMPORT tab takes it: recognised and written for a tracker, or given a draft template.

#![no_main]

use bxp_engine::config;
use bxp_engine::ledger::Target;
use bxp_engine::library::{self, Options, Tailoring};
use bxp_engine::source::Input;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (inputs, options) = ([Input::in_memory("a.csv", bytes.to_vec().into())], Options::default());
    let import = library::import(&inputs, &options);
    import.write(Target::ALL[bytes.len() % Target::ALL.len()]);
    if import.failed()
        && let Ok(draft) = library::draft(&inputs[0], &options, Tailoring::default())
    {
        let loaded = config::load(&draft);
        assert!(!loaded.has_errors(), "{draft}\n{:?}", loaded.diagnostics);
    }
});
