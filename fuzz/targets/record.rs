//! Any bytes are refused as a census or a trace record, or are one that reads back the same.

#![no_main]

use lifeloom::census::Census;
use lifeloom::{Memory, Settings, Trace};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(mut census) = Census::from_json(bytes) {
        assert_eq!(Census::from_json(census.to_json().as_bytes()).as_ref(), Ok(&census));
        let _ = census.merge(census.clone());
    }
    let settings = Settings { memory: Memory::new(8 << 20), ..Settings::default() };
    if let Ok(trace) = Trace::read_record(bytes, &settings) {
        let mut saved = Vec::new();
        trace.write_record(&mut saved).unwrap();
        assert_eq!(Trace::read_record(saved.as_slice(), &settings).unwrap(), trace);
    }
});
