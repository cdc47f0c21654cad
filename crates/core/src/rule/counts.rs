//! Rules that are written as lists of counts: `B3/S23`, `B2-a/S12`, `B2/S34H`, `345/2/4` and `B2/S/C3`.

use std::ops::Range;

use super::{Binary, Neighbourhood, RuleError, Square, hensel, quoted};

const HELP: &str = "write the neighbour counts for birth and survival, as in B3/S23, B2-a/S12 or B2/S/C3, or a name \
                    such as HighLife";

/// A number of neighbours, and what follows it.
#[derive(Clone)]
struct Term {
    count: u32,
    is_negated: bool,
    letters: String,
    span: Range<usize>,
}

impl Term {
    fn admits(&self, square: Square) -> bool {
        let has_letter = || hensel::letter(square).is_some_and(|letter| self.letters.contains(letter));
        (square & !Binary::MIDDLE).count_ones() == self.count
            && (self.letters.is_empty() || has_letter() != self.is_negated)
    }
}

/// One of a rule's two lists.
#[derive(Clone, Default)]
struct Half {
    /// `b` or `s`, if the text says which list this is.
    letter: Option<char>,
    terms: Vec<Term>,
}

/// The rule for live cells, and the number of states if the text gives one.
pub(super) fn parse(text: &str) -> Result<(Binary, Option<u32>), RuleError> {
    let refuse = |why: String, span| RuleError {
        problem: format!("the rule {} {why}", quoted(text)),
        help: HELP.into(),
        span,
    };
    let (mut halves, mut part) = ([Half::default(), Half::default()], 0);
    let (mut neighbourhood, mut states) = (Neighbourhood::Moore, None::<u32>);
    // lifelib and Catagolue put the states first: g4b2s345.
    let mut in_prefix = text.trim_start().starts_with(['g', 'G']);
    for (at, mark) in text.char_indices() {
        let (here, mark) = (at..at + mark.len_utf8(), mark.to_ascii_lowercase());
        in_prefix &= !matches!(mark, 'b' | 's');
        let (in_states, has_ended) = (part == 2 || in_prefix, neighbourhood != Neighbourhood::Moore);
        let (first_letter, half) = (halves[0].letter, &mut halves[part.min(1)]);
        let has_begun = half.letter.is_some() || !half.terms.is_empty();
        match (mark, mark.to_digit(10), half.terms.last_mut()) {
            (' ' | '\t' | ',', ..) => {}
            ('/' | '_', ..) if part == 0 || (part == 1 && states.is_none()) => part += 1,
            ('h', ..) if !has_ended => neighbourhood = Neighbourhood::Hexagonal,
            ('v', ..) if !has_ended => neighbourhood = Neighbourhood::VonNeumann,
            ('c' | 'g', ..) if in_states && states.is_none() => {}
            (_, Some(digit), _) if in_states => states = Some(states.unwrap_or(0).min(999) * 10 + digit),
            ('b' | 's', ..) if !in_states && first_letter != Some(mark) && !(has_begun && part == 1) => {
                part += usize::from(has_begun);
                halves[part].letter = Some(mark);
            }
            (_, Some(count), _) if !has_ended => {
                half.terms.push(Term { count, is_negated: false, letters: String::new(), span: here })
            }
            ('-', _, Some(term)) if !in_states && !term.is_negated && term.letters.is_empty() => {
                term.is_negated = true
            }
            ('a' | 'c'..='r' | 't'..='z', _, Some(term)) if !in_states && !has_ended => {
                term.letters.push(mark);
                term.span.end = here.end;
            }
            _ => return Err(refuse(format!("has {:?} out of place", &text[here.clone()]), here)),
        }
    }

    for Term { count, letters, span, .. } in halves.iter().flat_map(|half| half.terms.clone()) {
        let size = neighbourhood.size();
        if count > size {
            return Err(refuse(format!("counts {count} neighbours, but a cell has {size}"), span));
        }
        if !letters.is_empty() && neighbourhood != Neighbourhood::Moore {
            return Err(refuse("has letters, which only the Moore neighbourhood has".into(), span));
        }
        let known = if letters.is_empty() { String::new() } else { hensel::letters(count) };
        if let Some(wrong) = letters.chars().find(|&letter| !known.contains(letter)) {
            let help =
                format!("the letters for {count} are: {}", if known.is_empty() { "none" } else { &known });
            return Err(RuleError {
                help,
                ..refuse(format!("has {count}{wrong}, but there is no such letter"), span)
            });
        }
    }
    let [first, second] = &halves;
    if part == 0 && first.letter.is_none() {
        return Err(refuse("does not say which counts are for birth".into(), 0..text.len()));
    }
    if part == 2 && states.is_none() {
        return Err(refuse("ends without its number of states".into(), text.len() - 1..text.len()));
    }
    // Without letters, survival comes first: 23/3 is Life.
    let is_birth_first = first.letter == Some('b') || second.letter == Some('s');
    let lives = |square: Square| {
        let half = if (square & Binary::MIDDLE == 0) == is_birth_first { first } else { second };
        half.terms.iter().any(|term| term.admits(square))
    };
    Ok((Binary::from_fn(neighbourhood, lives), states))
}

impl Binary {
    /// The shortest lists for birth and for survival, if the rule can be written in counts and letters.
    pub fn counts(&self) -> Option<[String; 2]> {
        if let Some(fates) = self.fates() {
            let digits =
                |was_live| ('0'..).zip(&fates).filter(move |pair| pair.1.lives(was_live)).map(|pair| pair.0);
            return Some([false, true].map(|was_live| digits(was_live).collect()));
        }
        let term = |count: u32, middle: Square| {
            let lives =
                |letter| hensel::arrangement(count, letter).is_some_and(|square| self.lives(square | middle));
            let (with, without): (String, String) =
                hensel::letters(count).chars().partition(|&letter| lives(Some(letter)));
            match (with.len(), without.len()) {
                (0, _) if !lives(None) => String::new(),
                (_, 0) => count.to_string(),
                (some, others) if some <= others + 1 => format!("{count}{with}"),
                _ => format!("{count}-{without}"),
            }
        };
        (self.neighbourhood() == Neighbourhood::Moore && self.is_isotropic())
            .then(|| [0, Self::MIDDLE].map(|middle| (0..=8).map(|count| term(count, middle)).collect()))
    }
}
