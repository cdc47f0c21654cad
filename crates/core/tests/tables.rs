//! Rule files: a compiled table does what reading its lines one by one would do.

use lifeloom_core::{Law, Rule, Table};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const MOORE: &[(i64, i64)] = &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
const VON_NEUMANN: &[(i64, i64)] = &[(0, -1), (1, 0), (0, 1), (-1, 0)];
const HEXAGONAL: &[(i64, i64)] = &[(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)];
/// What may stand in a transition, and the states that it matches. `a` is bound: it is the same state throughout.
const ENTRIES: [(&str, &[u8]); 7] = [
    ("0", &[0]),
    ("1", &[1]),
    ("2", &[2]),
    ("a", &[1, 2]),
    ("{0,1}", &[0, 1]),
    ("{0,1,2}", &[0, 1, 2]),
    ("{a,0}", &[0, 1, 2]),
];

fn file(neighbourhood: &str, symmetry: &str, lines: &str) -> String {
    format!("@RULE Test\n@TABLE\nn_states:3\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n{lines}")
}

/// Each order in which a symmetry reads the neighbours.
fn orders(symmetry: &str, size: usize) -> Vec<Vec<usize>> {
    if symmetry == "permute" {
        let longer = |order: &Vec<usize>| {
            let unused = (0..size).filter(|next| !order.contains(next));
            Vec::from_iter(unused.map(|next| [order, &[next][..]].concat()))
        };
        return (0..size).fold(vec![vec![]], |orders, _| orders.iter().flat_map(longer).collect());
    }
    let turns = symmetry.chars().find_map(|mark| mark.to_digit(10)).unwrap_or(1) as usize;
    let directions = if symmetry.contains("reflect") { vec![1, size - 1] } else { vec![1] };
    let order =
        |turn: usize, step: usize| (0..size).map(|at| (turn * size / turns + at * step) % size).collect();
    (0..turns).flat_map(|turn| directions.iter().map(move |&step| order(turn, step))).collect()
}

fn matches(entries: &[usize], cells: &[u8]) -> bool {
    let pairs = || entries.iter().map(|&entry| ENTRIES[entry]).zip(cells);
    let bound = Vec::from_iter(pairs().filter(|pair| pair.0.0 == "a").map(|pair| pair.1));
    pairs().all(|(entry, cell)| entry.1.contains(cell)) && bound.iter().all(|&cell| cell == bound[0])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_first_line_that_matches_counts(
        (name, ring, symmetry) in select(vec![
            ("Moore", MOORE, "none"), ("Moore", MOORE, "rotate4"), ("Moore", MOORE, "rotate8reflect"),
            ("Moore", MOORE, "reflect_horizontal"), ("vonNeumann", VON_NEUMANN, "rotate4reflect"),
            ("vonNeumann", VON_NEUMANN, "permute"), ("hexagonal", HEXAGONAL, "rotate3"),
            ("hexagonal", HEXAGONAL, "rotate6reflect"), ("hexagonal", HEXAGONAL, "permute"),
        ]),
        rows in prop::collection::vec((prop::array::uniform9(0..7usize), 0..3u8), 1..12),
        squares in prop::collection::vec(prop::array::uniform9(0..3u8), 60),
    ) {
        let size = ring.len();
        let mut rows = Vec::from_iter(rows.iter().map(|(entries, next)| (&entries[..=size], *next)));
        rows.insert(0, (&[0; 9][..=size], 0));
        let line = |(entries, next): &(&[usize], u8)| {
            format!("{},{next}\n", Vec::from_iter(entries.iter().map(|&entry| ENTRIES[entry].0)).join(","))
        };
        let source = file(name, symmetry, &format!("var a={{1,2}}\n{}", String::from_iter(rows.iter().map(line))));
        let rule = Rule::Table(Table::parse(&source).unwrap().into());
        let orders = orders(symmetry, size);
        for square in squares {
            let seen = |dx: i64, dy: i64| square[(3 * dy + dx + 4) as usize];
            let in_order = |order: &Vec<usize>| {
                Vec::from_iter([square[4]].into_iter().chain(order.iter().map(|&at| seen(ring[at].0, ring[at].1))))
            };
            let first = rows.iter().find(|row| orders.iter().any(|order| matches(row.0, &in_order(order))));
            prop_assert_eq!(rule.next_state((0, 0), false, &seen), first.map_or(square[4], |row| row.1), "{}", source);
        }
    }
}

#[test]
fn a_fault_is_reported_with_its_line() {
    let table = |lines| file("vonNeumann", "none", lines);
    for (source, line, says) in [
        ("@TABLE".into(), 1, "no name"),
        ("@RULE Test\n@COLORS".into(), 1, "no @TABLE"),
        (file("triangular", "none", ""), 4, "not a neighbourhood"),
        (file("Moore", "rotate3", ""), 5, "not a symmetry"),
        (table("\n0,1,0,0,1"), 7, "5 entries, not 6"),
        (table("0,1,0,0,3,1"), 6, "no state 3"),
        (table("0,1,0,0,b,1"), 6, "neither a state nor a variable"),
        (table("var a={1,2}\n0,1,0,0,0,a"), 7, "several values"),
        (table("0,0,0,0,0,1"), 2, "does not stay empty"),
    ] {
        let error = Table::parse(&source).unwrap_err();
        assert!(error.line == line && error.problem.contains(says), "{source}: {error}");
    }
}

#[test]
fn a_table_that_spells_out_too_much_is_refused() {
    let all = Vec::from_iter((0..256).map(|state| state.to_string())).join(",");
    let variables = String::from_iter(["a", "b", "c", "d"].map(|name| format!("var {name}={{{all}}}\n")));
    let source = file("Moore", "none", &format!("{variables}1,a,b,c,d,a,b,c,d,2")).replace(":3", ":256");
    assert!(Table::parse(&source).unwrap_err().problem.contains("too large"));
}

#[test]
fn a_law_in_full_needs_no_file() {
    let table =
        Table::parse(&format!("# The @RULE follows.\n{}", file("vonNeumann", "rotate4", "010002"))).unwrap();
    let law = Law::on_board_in("Test:T9,8", Rule::Table(table.into())).unwrap();
    assert_eq!(law.in_full().parse(), Ok(law));
}
