//! Any text is refused with a place in it, or is a rule that reads back the same. A rule file may follow its first line.

#![no_main]

use lifeloom::Law;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.parse::<Law>() {
        Ok(law) => assert_eq!(law.in_full().parse().as_ref(), Ok(&law)),
        Err(error) => assert!(text.get(error.span).is_some()),
    }
});
