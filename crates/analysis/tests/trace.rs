//! The glider's trace, and its record.

use lifeloom_analysis::{Motion, Trace, TraceError, catalogue};
use lifeloom_engines::Settings;

/// A record as version 1 writes it. Every later release has to open it.
const VERSION_1: &str = r#"{"format":"lifeloom-trace","version":1,"rule":"B3/S23","steps":[{"generation":"0","population":3,"survived":0,"born":0,"died":0,"cells":[[0,0],[1,0],[2,0]]},{"generation":"1","population":3,"survived":1,"born":2,"died":2,"cells":[[1,-1],[1,0],[1,1]]}],"always_live":[[1,0]],"returned":[],"recurrences":[]}
"#;

fn trace(name: &str, generations: u64) -> Result<Trace, TraceError> {
    Trace::new(&catalogue::find(name).unwrap().document().universe, generations, &Settings::default())
}

fn open(record: &str) -> Result<Trace, String> {
    Trace::read_record(record.as_bytes(), &Settings::default()).map_err(|error| error.to_string())
}

#[test]
fn the_gliders_first_four_steps() {
    let trace = trace("glider", 4).unwrap();
    assert_eq!(trace.steps[0].cells.cells(), [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
    assert!(trace.steps[1..].iter().all(|step| (step.survived, step.died, step.born) == (3, 2, 2)));
    assert!(trace.always_live.is_empty());
    assert_eq!(trace.returned.cells(), [(2, 1)]);
}

#[test]
fn the_glider_returns_every_four_generations_one_cell_further() {
    let expected = (1..=10).map(|n| Motion { period: 4 * n as u64, displacement: (n, n) });
    assert_eq!(trace("glider", 40).unwrap().recurrences, Vec::from_iter(expected));
}

#[test]
fn a_record_is_written_and_opened_whole() {
    let (blinker, mut record) = (trace("blinker", 1).unwrap(), Vec::new());
    blinker.write_record(&mut record).unwrap();
    assert_eq!(String::from_utf8(record).unwrap(), VERSION_1);
    assert_eq!(open(VERSION_1).unwrap(), blinker);
    assert_eq!(open(&VERSION_1.replace(r#""0""#, "0")).unwrap(), blinker);
}

#[test]
fn a_wrong_record_is_refused_with_the_cause() {
    for (from, to, says) in [
        (r#""version":1,"rule""#, r#""version":2,"law""#, "version 2"),
        ("[1,-1]", "[1,-2]", "step 1 does not follow"),
        ("B3/S23", "B9", "rule is wrong"),
        ("[0,0]", "[-9223372036854775808,0]", "2^50"),
        ("]}", "", "line 2 column"),
    ] {
        let error = open(&VERSION_1.replacen(from, to, 1)).unwrap_err();
        assert!(error.contains(says), "{error}");
    }
}

#[test]
fn traces_have_limits() {
    assert_eq!(trace("glider", 100_001), Err(TraceError::TooLong));
    assert_eq!(trace("puffer train", 5000), Err(TraceError::TooLong));
}
