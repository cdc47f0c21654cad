//! A small pattern as text that fits in a link: the version, and then its RLE, deflated and in URL-safe base 64.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use lifeloom_core::Universe;

use crate::{Document, Format};

const VERSION: char = '1';
/// Browsers, chats and proxies all take a link of this length.
pub const MAX_CHARACTERS: usize = 8000;
/// More cells than this do not fit even if they are regular, so they are not written out to try.
const MAX_CELLS: u32 = 200_000;

/// The text for a universe, unless it is too large.
pub fn encode(universe: &Universe) -> Option<String> {
    let (mut rle, document) = (Vec::new(), Document { universe: universe.clone(), ..Document::default() });
    (universe.pattern().population() <= MAX_CELLS.into())
        .then(|| crate::write(&document, Format::Rle, &mut rle))?
        .ok()?;
    let mut deflater = DeflateEncoder::new(Vec::new(), Compression::best());
    let packed = deflater.write_all(&rle).and_then(|()| deflater.finish()).ok()?;
    Some(format!("{VERSION}{}", URL_SAFE_NO_PAD.encode(packed))).filter(|text| text.len() <= MAX_CHARACTERS)
}

/// The RLE in such a text.
pub fn decode(text: &str) -> Result<Vec<u8>, &'static str> {
    const DAMAGED: &str = "this link is cut short or damaged";
    let body =
        text.strip_prefix(VERSION).ok_or("this link is from a later release of lifeloom, or is damaged")?;
    let packed = URL_SAFE_NO_PAD.decode(body).ok().filter(|_| text.len() <= MAX_CHARACTERS).ok_or(DAMAGED)?;
    let mut rle = Vec::new();
    DeflateDecoder::new(packed.as_slice()).read_to_end(&mut rle).or(Err(DAMAGED))?;
    Ok(rle)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_holds_the_cells_and_rule_and_no_part_of_one_opens() {
        let read = |rle: &[u8]| crate::read(rle, &crate::ReadOptions::default()).unwrap().universe;
        let glider = read(b"#CXRLE Pos=-4,9 Gen=2\nx = 3, y = 3, rule = B36/S23:T40,30\nbo$2bo$3o!");
        let text = encode(&glider).unwrap();
        assert_eq!(read(&decode(&text).unwrap()), glider);
        assert_eq!((0..text.len()).find(|&end| decode(&text[..end]).is_ok()), None);
        assert_eq!(decode("1S8pXMUrKVzHOVwQA").unwrap(), b"bo$2bo$3o!");
        assert!(decode("2S8pXMUrKVzHOVwQA").unwrap_err().contains("later release"));
    }
}
