//! The options that say how to run, none of which changes a result.

use std::num::NonZeroUsize;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lifeloom::{InstructionSet, Memory, Method, Settings, Threads};

use crate::values;

#[derive(Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineOptions {
    /// How to compute. Every engine gives the same cells
    #[arg(long, default_value_t, ignore_case = true, value_parser = methods())]
    engine: Method,

    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = values::threads)]
    threads: Option<NonZeroUsize>,

    /// The most memory for the pattern, such as 500M [default: half of what is free]
    #[arg(long, value_name = "SIZE", value_parser = values::memory)]
    memory: Option<Memory>,

    /// The vector instructions, such as avx2 [default: the best that the processor has]
    #[arg(long, value_name = "SET", env = "LIFELOOM_SIMD", hide_short_help = true)]
    simd: Option<InstructionSet>,
}

fn methods() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(Method::ALL.map(Method::name)).try_map(|name| name.parse::<Method>())
}

impl EngineOptions {
    pub fn settings(&self) -> Settings {
        Settings {
            method: self.engine,
            threads: self.threads.map(Threads::at_most).unwrap_or_default(),
            memory: self.memory.unwrap_or_else(|| Memory::new(free_memory() / 2)),
            instructions: self.simd.unwrap_or_default(),
            ..Settings::default()
        }
    }
}

/// What this process could get before the machine, its container or its `ulimit` would stop it.
pub fn free_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    // A container's page cache counts as used but gives way, so only its programs' memory is taken off.
    let container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    #[cfg(unix)]
    let ulimits = [rlimit::Resource::DATA, rlimit::Resource::AS].map(|resource| resource.get_soft().ok());
    #[cfg(not(unix))]
    let ulimits = [];
    [machine, container].into_iter().chain(ulimits).flatten().min().unwrap_or(u64::MAX)
}
