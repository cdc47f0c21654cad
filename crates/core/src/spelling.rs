//! Names as people type them.

/// A name less its capitals, spaces and punctuation, which people write in many ways.
pub fn simplified_name(name: &str) -> String {
    name.chars().filter(|mark| mark.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The one of `names` that `typed` is most likely a misspelling of, if any is close.
pub fn closest_name<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed = simplified_name(typed);
    let slips = 1 + typed.len().min(10) / 5;
    let candidates = names.filter(|name| name.len() + slips >= typed.len());
    let distances =
        candidates.map(|name| (strsim::damerau_levenshtein(&simplified_name(name), &typed), name));
    distances.min_by_key(|pair| pair.0).filter(|pair| pair.0 <= slips).map(|pair| pair.1)
}
