//! A pattern file from a player, with the rule file that it needs.

use std::sync::Arc;

use bytes::Bytes;
use lifeloom_core::{Law, Memory, Rule, Table, Universe};
use lifeloom_formats::{Document, ReadOptions, RuleFolders, read_rule_file};

use crate::Config;
use crate::refusal::Refusal;

/// Files, each with the name that messages give it.
pub(crate) struct Upload(pub Vec<(String, Bytes)>);

impl Upload {
    /// A rule file alone gives an empty plane under its rule. `rule` takes the place of the pattern's own.
    pub fn read(&self, rule: Option<String>, config: &Config) -> Result<Document, Refusal> {
        let is_rule = |(name, bytes): &&(String, Bytes)| {
            name.to_ascii_lowercase().ends_with(".rule")
                || Table::starts(&String::from_utf8_lossy(&bytes[..bytes.len().min(64)]))
        };
        let (tables, patterns): (Vec<_>, Vec<_>) = self.0.iter().partition(is_rule);
        let read_table = |(name, bytes): &&(String, Bytes)| {
            read_rule_file(name, &bytes[..]).map(|table| Arc::new(table.travelling()))
        };
        match (&patterns[..], tables.first().map(read_table).transpose()?) {
            ([(name, bytes)], given) if tables.len() <= 1 => {
                let folders = RuleFolders { given, ..config.rule_folders.clone() };
                let options = ReadOptions { rule, folders, memory: Memory::new(config.room_memory) };
                lifeloom_formats::read(&bytes[..], &options).map_err(|error| {
                    Refusal::invalid(format_args!("{}; {}", error.in_file(name), error.help))
                })
            }
            ([], Some(table)) if tables.len() == 1 => {
                let law = Law { rule: Rule::Table(table), ..Law::default() };
                Ok(Document {
                    universe: Universe::default().under(law).expect("it has no cells"),
                    ..Document::default()
                })
            }
            _ => Err(Refusal::invalid("send one pattern at a time, with at most one .rule file")),
        }
    }
}
