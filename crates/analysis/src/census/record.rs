//! A census as JSON. It is the report, the state to resume from, and what is merged.

use std::collections::BTreeMap;
use std::io::{BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Census, CensusError, Finds, Sample, check_seed};

const FORMAT: &str = "lifeloom-census";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
struct Record {
    format: String,
    version: u32,
    rule: String,
    symmetry: String,
    soups: u64,
    /// For each seed, the first soup and the one after the last of each run.
    ranges: BTreeMap<String, Vec<[u64; 2]>>,
    objects: Vec<Object>,
    long_lived: Vec<LongLived>,
}

#[derive(Serialize, Deserialize)]
struct Object {
    apgcode: String,
    count: u64,
    name: Option<String>,
    samples: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct LongLived {
    soup: String,
    settled_by: u64,
}

impl Census {
    /// All of it as JSON.
    pub fn to_json(&self) -> String {
        let object = |(apgcode, finds): (&str, &Finds)| Object {
            apgcode: apgcode.into(),
            count: finds.count,
            name: self.name(apgcode).map(String::from),
            samples: finds.samples.iter().map(|sample| self.sample_name(sample)).collect(),
        };
        let record = Record {
            format: FORMAT.into(),
            version: VERSION,
            rule: self.rule.clone(),
            symmetry: self.symmetry.to_string(),
            soups: self.soups(),
            ranges: self
                .counted
                .iter()
                .map(|(seed, soups)| (seed.clone(), soups.iter().map(|run| [run.start, run.end]).collect()))
                .collect(),
            objects: self.objects().into_iter().map(object).collect(),
            long_lived: self
                .long_lived()
                .map(|(settled_by, sample)| LongLived { soup: self.sample_name(sample), settled_by })
                .collect(),
        };
        serde_json::to_string(&record).expect("it is plain data")
    }

    /// Reads what [`Self::to_json`] gave.
    pub fn from_json(input: impl Read) -> Result<Self, CensusError> {
        let wrong =
            |why: &dyn std::fmt::Display| CensusError::Unreadable(format!("it is not a census: {why}"));
        let mut input = input.take(MAX_BYTES);
        let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(&mut input);
        let value: Value =
            serde_json::from_reader(BufReader::new(text)).map_err(|error| match input.limit() {
                0 => {
                    CensusError::Unreadable(format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20))
                }
                _ => wrong(&error),
            })?;
        if value["format"] == FORMAT && value["version"] != VERSION {
            return Err(CensusError::Unreadable(format!(
                "it is a census of version {}, and this release reads {VERSION}",
                value["version"]
            )));
        }
        let record = Record::deserialize(value).map_err(|error| wrong(&error))?;
        let sample = |name: &String| {
            let text = name.split_once('/').map_or("", |parts| parts.1);
            let (seed, number) =
                text.split_at(text.trim_end_matches(|mark: char| mark.is_ascii_digit()).len());
            check_seed(seed)?;
            Ok::<_, CensusError>(Sample {
                seed: seed.into(),
                number: number.parse().map_err(|_| wrong(&"a sample is not a soup"))?,
            })
        };
        let mut census = Self::new(record.rule, record.symmetry.parse().map_err(|error| wrong(&error))?);
        for (seed, runs) in record.ranges {
            check_seed(&seed)?;
            runs.into_iter().for_each(|[start, end]| census.mark_counted(&seed, start..end));
        }
        for Object { apgcode, count, samples, .. } in record.objects {
            // So it is safe as it is in a terminal, a page or a spreadsheet.
            if !apgcode.bytes().all(|mark| mark.is_ascii_alphanumeric() || mark == b'_') {
                return Err(wrong(&"an object's code is not an apgcode"));
            }
            census.objects.insert(
                apgcode,
                Finds { count, samples: samples.iter().map(sample).collect::<Result<_, _>>()? },
            );
        }
        for LongLived { soup, settled_by } in record.long_lived {
            census.add_long_lived(settled_by, sample(&soup)?);
        }
        Ok(census)
    }
}
