//! The kinds of program.

mod array_values;
mod arrays;
mod calls;
mod finalisers;
mod formats;
mod loop_bodies;
mod loops;
mod neighbours;
mod objects;
mod scalars;
mod schedules;
mod sharing;
mod strings;
mod sweeps;

use crate::choices::Choices;

pub struct Topic {
    pub name: &'static str,
    /// Gives the specifications and procedures of a module.
    pub write: fn(&Choices) -> String,
    pub is_parallel: bool,
    /// Its share of the seeds, where no topic is named.
    weight: usize,
}

static TOPICS: [Topic; 18] = [
    Topic { name: "arrays", write: arrays::serial, is_parallel: false, weight: 5 },
    Topic { name: "array-kernels", write: arrays::kernels, is_parallel: true, weight: 1 },
    Topic { name: "loops", write: loops::serial, is_parallel: false, weight: 3 },
    Topic { name: "lanes", write: loops::lanes, is_parallel: false, weight: 2 },
    Topic { name: "parallel", write: loops::parallel, is_parallel: true, weight: 2 },
    Topic { name: "kernels", write: loops::kernels, is_parallel: true, weight: 1 },
    Topic { name: "neighbours", write: neighbours::serial, is_parallel: false, weight: 1 },
    Topic { name: "neighbour-regions", write: neighbours::parallel, is_parallel: true, weight: 1 },
    Topic { name: "sweeps", write: sweeps::write, is_parallel: false, weight: 1 },
    Topic { name: "scalars", write: scalars::write, is_parallel: false, weight: 1 },
    Topic { name: "calls", write: calls::write, is_parallel: false, weight: 1 },
    Topic { name: "strings", write: strings::write, is_parallel: false, weight: 1 },
    Topic { name: "objects", write: objects::write, is_parallel: false, weight: 1 },
    Topic { name: "finalisers", write: finalisers::write, is_parallel: false, weight: 1 },
    Topic { name: "formats", write: formats::write, is_parallel: false, weight: 1 },
    Topic { name: "sharing", write: sharing::serial, is_parallel: false, weight: 1 },
    Topic { name: "sharing-regions", write: sharing::parallel, is_parallel: true, weight: 1 },
    Topic { name: "schedules", write: schedules::write, is_parallel: true, weight: 0 },
];

pub fn of(seed: u64) -> &'static Topic {
    let shares = Vec::from_iter(TOPICS.iter().flat_map(|topic| std::iter::repeat_n(topic, topic.weight)));
    shares[seed as usize % shares.len()]
}

pub fn named(name: &str) -> Option<&'static Topic> {
    TOPICS.iter().find(|topic| topic.name == name)
}
