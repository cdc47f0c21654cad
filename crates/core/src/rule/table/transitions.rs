//! The `@TABLE` section: three settings, variables, and transitions of which the first that matches counts.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::{Section, TableError};
use crate::rule::{Lattice, quoted};

/// After each variable that occurs twice in a line has been given each of its values.
const MAX_TRANSITIONS: usize = 1_000_000;

/// A neighbourhood's name, its cells clockwise from the north, and its symmetries beside `none` and `permute`.
type Ring = (&'static str, &'static [(i64, i64)], &'static [&'static str]);

#[rustfmt::skip]
const RINGS: [Ring; 4] = [
    ("Moore", &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
        &["rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal"]),
    ("vonNeumann", &[(0, -1), (1, 0), (0, 1), (-1, 0)], &["rotate4", "rotate4reflect", "reflect_horizontal"]),
    ("hexagonal", &[(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)], &["rotate2", "rotate3", "rotate6", "rotate6reflect"]),
    ("oneDimensional", &[(-1, 0), (1, 0)], &["reflect"]),
];

/// Some states, a bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct States([u64; 4]);

impl States {
    pub fn contains(&self, state: usize) -> bool {
        self.0[state / 64] >> (state % 64) & 1 == 1
    }

    fn iter(self) -> impl Iterator<Item = usize> {
        (0..256).filter(move |&state| self.contains(state))
    }
}

impl FromIterator<usize> for States {
    fn from_iter<I: IntoIterator<Item = usize>>(states: I) -> Self {
        let mut set = Self::default();
        states.into_iter().for_each(|state| set.0[state / 64] |= 1 << (state % 64));
        set
    }
}

/// An index into [`Transitions::sets`].
pub(super) type Set = u32;

/// The other orders in which a transition's neighbours match.
#[derive(Clone, Copy)]
pub(super) enum Symmetry {
    /// This many turns make the full circle.
    Turns {
        count: usize,
        mirrored: bool,
    },
    Permute,
}

pub(super) struct Transitions {
    pub states: usize,
    pub ring: &'static [(i64, i64)],
    pub lattice: Lattice,
    pub symmetry: Symmetry,
    /// The first are the single states, in their order, and the next has them all.
    pub sets: IndexSet<States, RandomState>,
    /// The middle cell, each neighbour, and the next state.
    pub rows: Vec<Vec<Set>>,
}

/// What is wrong with a line, and what to do.
type Fault = (String, String);

pub(super) fn parse(section: &Section) -> Result<Transitions, TableError> {
    let (settings, lines) =
        section.lines.split_at(section.lines.iter().take_while(|line| line.1.contains(':')).count());
    let setting = |keys: &[&str]| {
        let mut values = settings.iter().filter_map(|&(number, line)| Some((number, line.split_once(':')?)));
        let found =
            values.rfind(|(_, (name, _))| keys.iter().any(|key| name.trim().eq_ignore_ascii_case(key)));
        let help = "start the table with n_states:, neighborhood: and symmetries:, each on a line";
        let missing =
            || TableError::new(section.start, format!("the table does not give its {}", keys[0]), help);
        found.map(|(number, (_, value))| (number, value.trim())).ok_or_else(missing)
    };
    let unknown = |(number, value), what: &str, known: &str| {
        TableError::new(number, format!("{} is not {what}", quoted(value)), format!("write {known}"))
    };
    let given = setting(&["n_states"])?;
    let states = given.1.parse().ok().filter(|states| (2..=256).contains(states));
    let states = states.ok_or_else(|| unknown(given, "a number of states", "2 to 256"))?;
    let given = setting(&["neighborhood", "neighbourhood"])?;
    let ring = RINGS.into_iter().find(|ring| ring.0.eq_ignore_ascii_case(&given.1.replace(' ', "")));
    let (name, ring, symmetries) =
        ring.ok_or_else(|| unknown(given, "a neighbourhood", &RINGS.map(|ring| ring.0).join(" or ")))?;
    let given = setting(&["symmetries"])?;
    let symmetry = match given.1.to_ascii_lowercase().as_str() {
        "none" => Symmetry::Turns { count: 1, mirrored: false },
        "permute" => Symmetry::Permute,
        "reflect" if ring.len() == 2 => Symmetry::Permute,
        known if symmetries.contains(&known) => {
            let count = known.chars().find_map(|mark| mark.to_digit(10)).unwrap_or(1);
            Symmetry::Turns { count: count as usize, mirrored: known.contains("reflect") }
        }
        _ => {
            return Err(unknown(
                given,
                &format!("a symmetry of {name}"),
                &format!("none, {} or permute", symmetries.join(", ")),
            ));
        }
    };

    let lattice = if ring.len() == 6 { Lattice::Hexagonal } else { Lattice::Square };
    let sets = (0..states).map(|state| States::from_iter([state])).chain([(0..states).collect()]).collect();
    let mut reader = Reader {
        table: Transitions { states, ring, lattice, symmetry, sets, rows: Vec::new() },
        variables: HashMap::default(),
    };
    for &(number, line) in lines {
        let definition =
            line.split_once(char::is_whitespace).filter(|parts| parts.0.eq_ignore_ascii_case("var"));
        match definition {
            Some((_, definition)) => reader.define(definition),
            None => reader.add(line),
        }
        .map_err(|(problem, help)| TableError::new(number, problem, help))?;
    }
    Ok(reader.table)
}

impl Transitions {
    pub fn is_isotropic(&self) -> bool {
        self.ring.len().is_multiple_of(4)
            && matches!(self.symmetry, Symmetry::Permute | Symmetry::Turns { count: 4 | 8, mirrored: true })
    }
}

struct Reader<'a> {
    table: Transitions,
    variables: HashMap<&'a str, Set>,
}

impl<'a> Reader<'a> {
    /// Takes in `a={0,1,b}`.
    fn define(&mut self, definition: &'a str) -> Result<(), Fault> {
        let wrong = || {
            (
                format!("the variable {} has no values", quoted(definition)),
                "write it like: var a={0,1,2}".into(),
            )
        };
        let (name, values) =
            definition.split_once('=').filter(|parts| words(parts.1).next().is_some()).ok_or_else(wrong)?;
        let set = self.union(values)?;
        self.variables.insert(name.trim(), set);
        Ok(())
    }

    fn union(&mut self, values: &str) -> Result<Set, Fault> {
        let sets = words(values).map(|word| self.value(word)).collect::<Result<Vec<_>, _>>()?;
        let states = sets.iter().flat_map(|&set| self.table.sets[set as usize].iter()).collect();
        Ok(self.table.sets.insert_full(states).0 as Set)
    }

    /// A state or a variable.
    fn value(&self, word: &str) -> Result<Set, Fault> {
        let states = self.table.states;
        match (self.variables.get(word), word.parse::<usize>()) {
            (Some(&set), _) => Ok(set),
            (_, Ok(state)) if state < states => Ok(state as Set),
            (_, Ok(state)) => {
                Err((format!("there is no state {state}"), format!("the states are 0 to {}", states - 1)))
            }
            _ => Err((
                format!("{} is neither a state nor a variable", quoted(word)),
                "define it above, like: var a={0,1,2}".into(),
            )),
        }
    }

    /// Takes in a transition.
    fn add(&mut self, line: &str) -> Result<(), Fault> {
        let (wanted, mut in_braces) = (self.table.ring.len() + 2, false);
        let mut entries: Vec<_> = line
            .split(|mark: char| {
                in_braces = (in_braces || mark == '{') && mark != '}';
                !in_braces && (mark == ',' || mark.is_whitespace())
            })
            .filter(|entry| !entry.is_empty())
            .collect();
        // Where each is one character, they need no commas.
        if entries.len() == 1 && self.table.states <= 10 {
            entries = line.matches(|_| true).collect();
        }
        if entries.len() != wanted {
            let problem =
                format!("the transition {} has {} entries, not {wanted}", quoted(line), entries.len());
            return Err((
                problem,
                "give the cell, each neighbour clockwise from the north, and the next state".into(),
            ));
        }
        let sets = entries
            .iter()
            .map(|entry| if entry.starts_with('{') { self.union(entry) } else { self.value(entry) });
        let mut rows = vec![sets.collect::<Result<Vec<_>, _>>()?];

        // A variable that occurs twice stands for the same state in both places.
        for (first, name) in
            entries.iter().enumerate().filter(|(_, name)| self.variables.contains_key(**name))
        {
            let places: Vec<_> = (0..wanted).filter(|&place| entries[place] == *name).collect();
            if places.len() > 1 && places[0] == first {
                let values: Vec<_> = self.table.sets[self.variables[name] as usize].iter().collect();
                if self.table.rows.len() + rows.len() * values.len() > MAX_TRANSITIONS {
                    let problem = "the table is too large: its variables spell out more than the limit of a million transitions";
                    return Err((
                        problem.into(),
                        "give variables different names where they need not be equal".into(),
                    ));
                }
                let bound = |row: &Vec<Set>, state: usize| {
                    (0..wanted)
                        .map(|place| if places.contains(&place) { state as Set } else { row[place] })
                        .collect()
                };
                rows = rows.iter().flat_map(|row| values.iter().map(|&state| bound(row, state))).collect();
            }
        }
        if rows[0][wanted - 1] as usize >= self.table.states {
            let problem = format!(
                "the next state {} has several values, and is not among the cells",
                quoted(entries[wanted - 1])
            );
            return Err((problem, "end with a state, or a variable that occurs earlier in the line".into()));
        }
        self.table.rows.append(&mut rows);
        Ok(())
    }
}

fn words(values: &str) -> impl Iterator<Item = &str> {
    values.split(|mark: char| "{,}".contains(mark) || mark.is_whitespace()).filter(|word| !word.is_empty())
}
