//! Any bytes are refused or read, and what is read survives being saved, run and drawn.

#![no_main]

use lifeloom::picture::Layout;
use lifeloom::{Format, Memory, ReadOptions, Settings, apgcode, link, read, write};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = str::from_utf8(bytes) {
        let _ = (apgcode::decode(text), link::decode(text), lifeloom::named_cells(text));
    }
    let options = |bytes| ReadOptions { memory: Memory::new(bytes), ..ReadOptions::default() };
    let Ok(document) = read(bytes, &options(1 << 20)) else { return };
    let is_small = document.universe.pattern().population() < 10_000u32.into();
    for format in
        [Format::Macrocell, Format::Rle, Format::Life106].into_iter().take(if is_small { 3 } else { 1 })
    {
        let mut saved = Vec::new();
        if write(&document, format, &mut saved).is_ok() {
            let again = read(saved.as_slice(), &options(1 << 28)).map(|again| again.universe);
            assert_eq!(again.as_ref(), Ok(&document.universe), "{format:?}");
        }
    }
    let settings = Settings { memory: Memory::new(8 << 20), ..Settings::default() };
    if let Ok(mut engine) = settings.start(&document.universe) {
        let _ = engine.advance(2);
        let mut view = Layout::fitting(engine.bounds(), engine.law(), true).viewport;
        (view.width, view.height) = (view.width.min(40), view.height.min(40));
        engine.render(&view);
        assert_eq!(engine.population(), engine.snapshot().pattern().population());
    }
});
