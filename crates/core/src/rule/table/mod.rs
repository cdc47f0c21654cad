//! Golly's `.rule` files. This reads their sections; `transitions` reads a `@TABLE`, and `compile` makes a `tree` of it.

mod compile;
mod transitions;
mod tree;

use std::sync::{Arc, LazyLock};

pub use self::tree::RuleTree;
use super::palette::gradient;
use super::{Colour, Lattice, quoted};

/// The rules that need no file.
pub(super) static BUILT_IN: [(&str, LazyLock<Arc<Table>>); 2] = [
    ("WireWorld", LazyLock::new(|| built_in(include_str!("WireWorld.rule")))),
    ("Langtons-Ant", LazyLock::new(|| built_in(include_str!("Langtons-Ant.rule")))),
];

fn built_in(source: &str) -> Arc<Table> {
    Arc::new(Table { origin: Origin::BuiltIn, ..Table::parse(source).expect("it is valid") })
}

/// A rule that is given as a file.
#[derive(Clone, Debug)]
pub struct Table {
    name: String,
    source: String,
    origin: Origin,
    tree: RuleTree,
    lattice: Lattice,
    is_isotropic: bool,
    colours: Vec<Option<Colour>>,
    state_names: Vec<Option<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Origin {
    BuiltIn,
    File,
    Pattern,
}

/// A rule file that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line} of the rule file: {problem}")]
pub struct TableError {
    /// Where it is wrong, counting from 1.
    pub line: usize,
    /// What is wrong.
    pub problem: String,
    /// What to do.
    pub help: String,
}

impl TableError {
    fn new(line: usize, problem: impl Into<String>, help: impl Into<String>) -> Self {
        Self { line, problem: problem.into(), help: help.into() }
    }
}

/// A line's number, and its text less any comment. It is not blank.
type Line<'a> = (usize, &'a str);

/// The lines of a file from one that starts with `@`.
struct Section<'a> {
    start: usize,
    /// Its first word, in capitals.
    title: String,
    lines: Vec<Line<'a>>,
}

fn sections(source: &str) -> Vec<Section<'_>> {
    let mut sections: Vec<Section> = Vec::new();
    for (number, line) in (1..).zip(source.lines()) {
        let line = line.split('#').next().unwrap_or(line).trim();
        if line.starts_with('@') {
            let (title, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            let lines = Vec::from_iter((!rest.is_empty()).then_some((number, rest.trim())));
            sections.push(Section { start: number, title: title.to_ascii_uppercase(), lines });
        } else if let Some(section) = sections.last_mut().filter(|_| !line.is_empty()) {
            section.lines.push((number, line));
        }
    }
    sections
}

impl Table {
    /// The largest rule file.
    pub const MAX_BYTES: usize = 32 << 20;

    /// Whether a text starts as a rule file does.
    pub fn starts(text: &str) -> bool {
        text.trim_start().get(..5).is_some_and(|start| start.eq_ignore_ascii_case("@RULE"))
    }

    /// What a rule file calls itself, without compiling it.
    pub fn name_in(source: &str) -> Option<&str> {
        let line = source.lines().find(|line| line.trim_start().starts_with('@'))?;
        let mut words = line.split('#').next()?.split_whitespace();
        words.next().filter(|title| title.eq_ignore_ascii_case("@RULE")).and(words.next())
    }

    /// Reads the text of a rule file.
    pub fn parse(source: &str) -> Result<Self, TableError> {
        if source.len() > Self::MAX_BYTES {
            return Err(TableError::new(
                1,
                "it is larger than the limit of 32 MiB",
                "use variables and symmetries",
            ));
        }
        let sections = sections(source);
        let first =
            |titles: &[&str]| sections.iter().find(|section| titles.contains(&section.title.as_str()));
        let (line, help) = (
            sections.first().map_or(1, |section| section.start),
            "start it with @RULE and a name, such as: @RULE MyRule",
        );
        let name =
            Self::name_in(source).ok_or_else(|| TableError::new(line, "the rule has no name", help))?;
        if name.len() > 250 || name.contains(|mark: char| mark.is_control() || ":=$!,".contains(mark)) {
            let problem = format!("{} cannot be the name of a rule", quoted(name));
            return Err(TableError::new(
                line,
                problem,
                "use up to 250 letters, digits, hyphens and underscores",
            ));
        }

        let missing = || TableError::new(line, "the rule has no @TABLE and no @TREE", "add one of them");
        let body = first(&["@TABLE", "@TREE"]).ok_or_else(missing)?;
        let (tree, lattice, is_isotropic) = if body.title == "@TREE" {
            (RuleTree::parse(body)?, Lattice::Square, false)
        } else {
            let table = transitions::parse(body)?;
            let too_large =
                "the table is too large: it passes the limit on the time and memory for compiling it";
            let help = "use fewer variables that occur twice in a line, or fewer states";
            let tree =
                compile::compile(&table).ok_or_else(|| TableError::new(body.start, too_large, help))?;
            (tree, table.lattice, table.is_isotropic())
        };
        if tree.next_state(&|_, _| 0) != 0 {
            let problem = "an empty cell in empty space does not stay empty, so the whole plane would change";
            return Err(TableError::new(
                body.start,
                problem,
                "keep state 0 as it is among neighbours in state 0",
            ));
        }

        let (states, lines) =
            (usize::from(tree.states()), |title| first(&[title]).map_or(&[][..], |section| &section.lines));
        let (colours, state_names) =
            (colours(lines("@COLORS"), states), state_names(lines("@NAMES"), states));
        // After a pattern, anything above the first section would be taken for cells or comments.
        let (name, source) = (name.into(), source.split_inclusive('\n').skip(line - 1).collect());
        Ok(Self { name, source, origin: Origin::File, tree, lattice, is_isotropic, colours, state_names })
    }

    /// The same rule, to be written after the cells whenever a pattern is saved.
    pub fn travelling(self) -> Self {
        Self { origin: Origin::Pattern, ..self }
    }

    /// Whether it is saved with its pattern.
    pub fn travels(&self) -> bool {
        self.origin == Origin::Pattern
    }

    /// Whether its name is enough for any lifeloom to run it.
    pub fn is_built_in(&self) -> bool {
        self.origin == Origin::BuiltIn
    }

    /// What it is called.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file, from its `@RULE` on.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// What it does.
    pub fn tree(&self) -> &RuleTree {
        &self.tree
    }

    pub(super) fn lattice(&self) -> Lattice {
        self.lattice
    }

    pub(super) fn is_isotropic(&self) -> bool {
        self.is_isotropic
    }

    pub(super) fn colour(&self, state: usize) -> Option<Colour> {
        *self.colours.get(state)?
    }

    pub(super) fn state_name(&self, state: usize) -> Option<&str> {
        self.state_names.get(state)?.as_deref()
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.tree == other.tree
    }
}

impl Eq for Table {}

/// A line is a state and its colour, or two colours between which the live states run. Golly passes over any other.
fn colours(lines: &[Line], states: usize) -> Vec<Option<Colour>> {
    let mut colours = vec![None; states];
    for (_, line) in lines {
        let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        match words.map_while(|word| word.parse().ok()).collect::<Vec<u8>>()[..] {
            [a, b, c, d, e, f, ..] => (1..states).for_each(|state| {
                colours[state] = Some(gradient([[a, b, c], [d, e, f]], state - 1, states - 1))
            }),
            [state, red, green, blue, ..] if usize::from(state) < states => {
                colours[usize::from(state)] = Some([red, green, blue])
            }
            _ => {}
        }
    }
    colours
}

fn state_names(lines: &[Line], states: usize) -> Vec<Option<String>> {
    let mut names = vec![None; states];
    for (state, name) in lines.iter().filter_map(|line| line.1.split_once(char::is_whitespace)) {
        if let Some(slot) = state.parse().ok().and_then(|state: usize| names.get_mut(state)) {
            *slot = Some(name.trim().chars().take(60).collect());
        }
    }
    names
}
