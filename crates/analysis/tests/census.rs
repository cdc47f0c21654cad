//! A census counts what `identify` finds, soup by soup.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::{ControlFlow, Range};

use lifeloom_analysis::census::{Census, Search, UNSETTLED, sample_soup};
use lifeloom_analysis::{Identity, Limit, identify};
use lifeloom_core::Universe;
use lifeloom_engines::{InstructionSet, Settings, Threads};

fn census(rule: &str, symmetry: &str, soups: Range<u64>, settings: &Settings) -> Census {
    let search = Search::new(rule.parse().unwrap(), symmetry.parse().unwrap(), "seedA_").unwrap();
    let mut census = search.empty_census();
    search.run(&mut census, soups, settings, &mut |_| ControlFlow::Continue(())).unwrap();
    census
}

fn counts(census: &Census) -> BTreeMap<String, u64> {
    census.objects().into_iter().map(|(code, finds)| (code.into(), finds.count)).collect()
}

#[test]
fn each_soup_leaves_what_identify_finds() {
    for (rule, symmetry, soups) in [
        ("Life", "C1", 300),
        ("Life", "D8_1", 40),
        ("Life", "1x256", 15),
        ("HighLife", "C2_4", 25),
        // These three often leave objects that do not sleep in the dish.
        ("tlife", "C1", 100),
        ("B3678/S34678", "C1", 150),
        ("B2-a/S12", "C1", 60),
    ] {
        let mut expected = BTreeMap::new();
        for soup in 0..soups {
            let cells = sample_soup(&format!("{symmetry}/seedA_{soup}")).unwrap().pattern();
            let start = Universe::new(cells, rule.parse().unwrap(), 0u32.into()).unwrap();
            let identity = identify(&start, Limit::generations(50_000), &Settings::default(), &mut |_| {
                ControlFlow::Continue(())
            });
            let Ok(Identity::Settled(settled)) = identity else {
                panic!("{rule} {symmetry} {soup}: {identity:?}")
            };
            settled
                .objects
                .into_iter()
                .flatten()
                .for_each(|tally| *expected.entry(tally.apgcode).or_default() += tally.count);
        }
        for instructions in InstructionSet::available() {
            let settings = Settings { instructions, ..Settings::default() };
            assert_eq!(
                counts(&census(rule, symmetry, 0..soups, &settings)),
                expected,
                "{rule} {symmetry} {instructions}"
            );
        }
    }
}

#[test]
fn neither_threads_nor_cuts_nor_saving_change_a_census() {
    let on = |threads| Settings {
        threads: Threads::at_most(NonZeroUsize::new(threads).unwrap()),
        ..Settings::default()
    };
    let (whole, mut parts) =
        (census("Life", "C1", 0..4000, &on(1)), census("Life", "C1", 1777..4000, &on(3)));
    parts
        .merge(Census::from_json(census("Life", "C1", 0..1777, &on(2)).to_json().as_bytes()).unwrap())
        .unwrap();
    assert_eq!(parts, whole);
    assert!(parts.merge(census("Life", "C1", 5..6, &on(1))).is_err() && parts == whole);
}

#[test]
fn a_soup_that_grows_counts_once_and_one_that_explodes_is_listed() {
    assert_eq!(
        counts(&census("Life", "C1", 27_715..27_716, &Settings::default())),
        [("yl288_32".into(), 1)].into()
    );
    assert_eq!(counts(&census("Seeds", "C1", 0..2, &Settings::default())), [(UNSETTLED.into(), 2)].into());
}

/// The figures are those of lifelib's soups.
#[test]
fn each_symmetry_gives_catagolues_soup() {
    for (symmetry, cells, checksum) in [
        ("C1", 126, 1006078),
        ("8x32", 126, 510558),
        ("4x64", 126, 380490),
        ("2x128", 126, 758656),
        ("1x256", 126, 2792566),
        ("C2_1", 252, 3927556),
        ("C2_2", 252, 3937296),
        ("C2_4", 252, 4065213),
        ("C4_1", 488, 7579400),
        ("C4_4", 504, 8098586),
        ("D2_+1", 247, 3752082),
        ("D2_+2", 252, 3955208),
        ("D2_x", 122, 962917),
        ("D4_+1", 478, 7423494),
        ("D4_+2", 494, 7685774),
        ("D4_+4", 504, 8097498),
        ("D4_x1", 488, 7579036),
        ("D4_x4", 504, 8098120),
        ("D8_1", 468, 7268714),
        ("D8_4", 488, 7841502),
    ] {
        let soup = sample_soup(&format!("{symmetry}/a_1")).unwrap().at_origin();
        assert_eq!(
            (soup.len(), soup.iter().map(|(x, y)| x * x + 1000 * y + x * y).sum()),
            (cells, checksum),
            "{symmetry}"
        );
    }
}

#[test]
fn version_1_opens_and_a_later_one_is_refused() {
    let saved = r#"{"format":"lifeloom-census","version":1,"rule":"B3/S23","symmetry":"C1","soups":2,"ranges":{"a_":[[3,5]]},"objects":[{"apgcode":"xs4_33","count":7,"name":"block","samples":["C1/a_3"]}],"long_lived":[{"soup":"C1/a_4","settled_by":96}]}"#;
    assert_eq!(Census::from_json(saved.as_bytes()).unwrap().to_json(), saved);
    let refusal = Census::from_json(saved.replace(":1,", ":2,").as_bytes()).unwrap_err();
    assert!(refusal.to_string().contains("version 2"));
}

/// apgsearch counts a glider here, yet Golly shows that no cell ever leaves.
#[test]
fn a_boat_is_never_taken_for_a_glider() {
    let expected = [("xp2_7", 4), ("xs4_33", 1), ("xs5_253", 2), ("xs6_696", 4)];
    let found = counts(&census("Life", "C1", 1009..1010, &Settings::default()));
    assert_eq!(found, expected.map(|(code, count)| (code.into(), count)).into());
}
