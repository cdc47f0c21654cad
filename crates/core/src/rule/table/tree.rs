//! A rule as a decision tree, and the `@TREE` section that spells one out.

use super::{Section, TableError};
use crate::rule::quoted;

const HELP: &str = "a tree is made by a program; it may have been cut short or changed since";

/// The order in which a `@TREE` asks for cells. One of four neighbours leaves out the corners.
const ORDER: [(i64, i64); 9] = [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];

/// Asks for the state of one cell after another, and ends at the middle cell's next state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleTree {
    pub(super) states: u16,
    pub(super) cells: Vec<(i64, i64)>,
    pub(super) levels: Vec<Vec<u32>>,
}

impl RuleTree {
    /// The number of states.
    pub fn states(&self) -> u16 {
        self.states
    }

    /// The (dx, dy) of the cell that each level asks for.
    pub fn cells(&self) -> &[(i64, i64)] {
        &self.cells
    }

    /// For each level, the children of each node, one for each state. The first level has one node, and the
    /// children of the last are states.
    pub fn levels(&self) -> &[Vec<u32>] {
        &self.levels
    }

    /// The next state of a cell that has `seen` around it.
    pub fn next_state(&self, seen: &dyn Fn(i64, i64) -> u8) -> u8 {
        let child = |node: u32, (level, &(dx, dy)): (&Vec<u32>, _)| {
            level[node as usize * usize::from(self.states) + usize::from(seen(dx, dy))]
        };
        self.levels.iter().zip(&self.cells).fold(0, child) as u8
    }

    pub(super) fn parse(section: &Section) -> Result<Self, TableError> {
        let (settings, lines) =
            section.lines.split_at(section.lines.iter().take_while(|line| line.1.contains('=')).count());
        let setting = |key: &str, what: &str, allowed: &dyn Fn(usize) -> bool| {
            let mut values =
                settings.iter().filter_map(|&(number, line)| Some((number, line.split_once('=')?)));
            let found = values.find(|(_, (name, _))| name.trim().eq_ignore_ascii_case(key));
            let value =
                found.and_then(|(_, (_, value))| value.trim().parse().ok()).filter(|&value| allowed(value));
            value.ok_or_else(|| {
                TableError::new(
                    found.map_or(section.start, |line| line.0),
                    format!("{key} has to be {what}"),
                    HELP,
                )
            })
        };
        let states = setting("num_states", "from 2 to 256", &|states| (2..=256).contains(&states))?;
        let depth = 1 + setting("num_neighbors", "4 or 8", &|count| count == 4 || count == 8)?;
        setting("num_nodes", &format!("the number of nodes, which is {}", lines.len()), &|count| {
            count == lines.len()
        })?;

        // For each node, its height and its number among those of that height.
        let (mut nodes, mut levels) = (Vec::<(usize, u32)>::new(), vec![Vec::new(); depth]);
        for &(number, line) in lines {
            let refuse =
                |why: String| TableError::new(number, format!("the node {} {why}", quoted(line)), HELP);
            let numbers: Option<Vec<usize>> = line.split_whitespace().map(|word| word.parse().ok()).collect();
            let numbers =
                numbers.filter(|numbers| numbers.len() == states + 1 && (1..=depth).contains(&numbers[0]));
            let numbers = numbers
                .ok_or_else(|| refuse(format!("is not a depth from 1 to {depth} and {states} children")))?;
            let (height, level) = (numbers[0], &mut levels[depth - numbers[0]]);
            for &child in &numbers[1..] {
                level.push(match nodes.get(child) {
                    _ if height == 1 && child < states => child as u32,
                    _ if height == 1 => {
                        return Err(refuse(format!(
                            "leads to the state {child}, which the rule does not have"
                        )));
                    }
                    Some(&(below, index)) if below + 1 == height => index,
                    _ => {
                        return Err(refuse(format!(
                            "leads to {child}, which is not an earlier node one level down"
                        )));
                    }
                });
            }
            nodes.push((height, (level.len() / states - 1) as u32));
        }
        if nodes.last() != Some(&(depth, 0)) {
            let end = lines.last().map_or(section.start, |line| line.0);
            return Err(TableError::new(
                end,
                format!("the last node has to be the only one of depth {depth}"),
                HELP,
            ));
        }
        Ok(Self { states: states as u16, cells: ORDER[ORDER.len() - depth..].into(), levels })
    }
}
