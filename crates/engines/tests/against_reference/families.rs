//! The other families of rules, on every kind of board, against their plain definitions.

use lifeloom_core::{Binary, Neighbourhood, PatternBuilder};

use super::*;

/// From no further states to all eight planes.
fn states() -> impl Strategy<Value = u16> + Clone {
    prop_oneof![4 => 3..10u16, 1 => 10..=256u16]
}

fn counts(most: usize, letters: bool) -> impl Strategy<Value = String> {
    let count = move |(count, form): (usize, u8)| match form {
        0..3 => String::new(),
        3 if letters && (1..8).contains(&count) => format!("{count}c"),
        4 if letters && (2..7).contains(&count) => format!("{count}-ak"),
        _ => count.to_string(),
    };
    prop::collection::vec(0..6u8, most + 1)
        .prop_map(move |forms| forms.into_iter().enumerate().map(count).collect())
}

fn two_states() -> impl Strategy<Value = Binary> {
    let spelt = select(vec![(8, "", false), (8, "", true), (6, "H", false), (4, "V", false)])
        .prop_flat_map(|(most, end, letters)| (counts(most, letters), counts(most, letters), Just(end)))
        .prop_map(|(birth, survival, end)| format!("B{birth}/S{survival}{end}"));
    let wolfram = (0..128).prop_map(|half| format!("W{}", 2 * half));
    let parsed = prop_oneof![6 => spelt, 1 => wolfram]
        .prop_map(|text| text.parse::<Rule>().unwrap().binary().unwrap());
    let map = any::<[u64; 8]>().prop_map(|bits| {
        Binary::from_fn(Neighbourhood::Moore, |square| {
            bits[usize::from(square / 64)] >> (square % 64) & 1 == 1
        })
    });
    prop_oneof![3 => parsed, 1 => map]
}

fn table() -> impl Strategy<Value = Rule> {
    let shape = select(vec![
        ("Moore", 8, "none"),
        ("Moore", 8, "permute"),
        ("vonNeumann", 4, "rotate4reflect"),
        ("vonNeumann", 4, "none"),
        ("hexagonal", 6, "rotate6"),
        ("oneDimensional", 2, "none"),
    ]);
    let rows = prop::collection::vec(any::<[u8; 10]>(), 1..12);
    (shape, prop_oneof![2..6u8, 6..40u8], rows).prop_map(|((name, size, symmetry), states, rows)| {
        let states = if symmetry == "permute" { states.min(7) } else { states };
        let all = Vec::from_iter((0..states).map(|state| state.to_string())).join(",");
        // Mostly wild cards, or hardly any square would match.
        let entry = |&byte: &u8| if byte < 70 { (byte % states).to_string() } else { format!("{{{all}}}") };
        let line = |row: &[u8; 10]| {
            format!("{},{}\n", Vec::from_iter(row[..=size].iter().map(entry)).join(","), row[9] % states)
        };
        let (at_rest, lines) = (line(&[0; 10]), String::from_iter(rows.iter().map(line)));
        let settings = format!("n_states:{states}\nneighborhood:{name}\nsymmetries:{symmetry}");
        format!("Test\n@RULE Test\n@TABLE\n{settings}\n{at_rest}{lines}").parse::<Law>().unwrap().rule
    })
}

fn short_range() -> impl Strategy<Value = Rule> {
    let quiet = || two_states().prop_filter("B0", |live| !live.lives(0));
    prop_oneof![
        4 => two_states().prop_map(Rule::from),
        2 => (quiet(), states()).prop_map(|(live, states)| Rule::Generations(live, states)),
        1 => quiet().prop_map(Rule::History),
        3 => table(),
        1 => select(vec!["WireWorld", "Langtons-Ant", "LifeHistory", "/2/3"]).prop_map(|name| name.parse().unwrap()),
    ]
}

fn long_range() -> impl Strategy<Value = Rule> {
    let digits = prop::collection::vec(0..16u32, 81);
    let states = prop_oneof![Just(2), states()];
    (1..5usize, states, select(Vec::from_iter("MNC2+X*#HBDA3LG@W".chars())), digits, any::<[u8; 4]>())
        .prop_filter_map("too many", |(range, states, letter, digits, shares)| {
            let cells = (2 * range + 1).pow(2);
            let length =
                [('@', cells / 4), ('W', cells)].iter().find(|own| own.0 == letter).map_or(0, |own| own.1);
            let digits =
                String::from_iter(digits[..length].iter().filter_map(|&digit| char::from_digit(digit, 16)));
            let [s, more_s, b, more_b] = shares.map(|share| usize::from(share) * cells / 900);
            let (survival, birth) = (format!("{s}-{}", s + more_s), format!("{b}-{}", b + more_b));
            format!("R{range},C{states},S{survival},B{birth},N{letter}{digits}").parse().ok()
        })
}

fn board() -> impl Strategy<Value = String> {
    let side = || prop_oneof![1..12u32, 12..75u32];
    (0..14, side(), side(), -40..40).prop_map(|(kind, w, h, shift)| match kind {
        0 => format!(":P{w},{h}"),
        1 => format!(":T{w},{h}"),
        2 => format!(":T0,{h}"),
        3 => format!(":T{w}{shift:+},{h}"),
        4 => format!(":T{w},{h}{shift:+}"),
        5 => format!(":K{w}*,{h}"),
        6 => format!(":K{w},{}*+1", 2 * h),
        7 => format!(":C{w},{h}"),
        8 => format!(":S{w}"),
        _ => String::new(),
    })
}

/// A patch of all the rule's states that wraps round the board's corner, in an even or an odd generation.
fn soup(rule: impl Strategy<Value = Rule>) -> impl Strategy<Value = Universe> {
    let law = (rule, board()).prop_filter_map("narrow", |(rule, board)| Law::on_board_in(&board, rule).ok());
    (law, prop::collection::vec(any::<u8>(), 1..500), 0..2u32).prop_map(|(law, bytes, generation)| {
        let (board, states) = (law.topology, law.rule.states());
        let corner =
            (board.width().map_or(0, |_| board.area().left), board.height().map_or(0, |_| board.area().top));
        let cell = |(index, byte): (i64, u8)| {
            let state = if byte < 200 { byte % 2 } else { (u16::from(byte) * 7 % states) as u8 };
            Some((board.locate((corner.0 + index % 23 - 9, corner.1 + index / 23 - 5))?, state))
        };
        let cells = std::collections::BTreeMap::from_iter((0..).zip(bytes).filter_map(cell));
        let mut builder = PatternBuilder::new(states, Memory::UNLIMITED);
        cells.into_iter().for_each(|((x, y), state)| builder.add_row(x, y, &[state]).unwrap());
        Universe::new(builder.finish(), law, generation.into()).unwrap()
    })
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn every_short_range_on_every_board(start in soup(short_range()), steps in prop::collection::vec(0..12u64, 1..4)) {
        assert_same_future(&start, reference(&start), &steps, 1);
    }

    #[test]
    fn every_long_range_on_every_board(start in soup(long_range()), steps in prop::collection::vec(0..3u64, 1..3)) {
        assert_same_future(&start, reference(&start), &steps, 2);
    }

    #[test]
    fn totalistic_rules_on_every_board(start in soup(rule()), steps in prop::collection::vec(0..12u64, 1..3)) {
        assert_same_future(&start, reference(&start), &steps, 1);
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn any_state_can_be_drawn_and_seen(
        start in soup(prop_oneof![3 => short_range(), 1 => long_range()]),
        (x, y, mask, state) in (-40..10i64, -40..10i64, any::<[u32; 32]>(), any::<u16>()),
    ) {
        let law = start.law();
        let (mask, state) = (Block(mask) & Block::filled(law.topology.area().shifted(-x, -y)), state % law.rule.states());
        let planes = Vec::from_iter((0..law.rule.planes()).map(|plane| if state >> plane & 1 == 1 { mask } else { Block::EMPTY }));
        let viewport = Viewport { corner: Point::new(-45, -45), shrink: 0, width: 90, height: 90 };
        let edit = |engine: &mut dyn Engine| {
            engine.advance(1).unwrap();
            engine.write(&Point::new(x, y), &mask, &planes).unwrap();
            engine.advance(2).unwrap();
            engine.render(&viewport).pixels
        };
        let mut oracle = reference(&start);
        let pixels = edit(oracle.as_mut());
        for (label, mut engine) in tuned(&start, 1) {
            prop_assert_eq!(&edit(engine.as_mut()), &pixels, "{}, {}", label, law);
            assert_same(&label, engine.as_ref(), &oracle.snapshot());
        }
    }

    /// Long enough for tiles to sleep and for HashLife to leap, which is past what the reference can follow quickly.
    #[test]
    fn long_runs_agree(start in soup(short_range()), steps in prop::collection::vec(30..90u64, 2)) {
        let dense = Settings { method: Method::Dense, ..Settings::default() }.start(&start).unwrap();
        assert_same_future(&start, dense, &steps, 2);
    }
}
