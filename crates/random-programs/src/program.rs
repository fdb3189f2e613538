//! One program, and the file that holds several.

use crate::choices::{Choices, Parts};
use crate::support;
use crate::topics::{self, Topic};

/// A module whose subroutine `run` prints what it computes.
#[derive(Clone)]
pub struct Program {
    pub seed: u64,
    pub(crate) topic: &'static Topic,
    text: String,
    parts: Parts,
}

impl Program {
    /// The seed chooses the topic too.
    pub fn new(seed: u64) -> Program {
        Program::with(topics::of(seed), seed, Parts::default())
    }

    /// `None` if there is no such topic.
    pub fn on_topic(name: &str, seed: u64) -> Option<Program> {
        Some(Program::with(topics::named(name)?, seed, Parts::default()))
    }

    fn with(topic: &'static Topic, seed: u64, parts: Parts) -> Program {
        let text = (topic.write)(&Choices::new(seed, &parts));
        Program { seed, topic, text, parts }
    }

    pub fn topic(&self) -> &'static str {
        self.topic.name
    }

    /// Leaves out each part without which the program `still_fails`.
    pub(crate) fn shrink(&self, still_fails: impl Fn(&Program) -> bool) -> Program {
        let (mut best, mut needed) = (self.clone(), Vec::new());
        while let Some(part) = best.parts.made.clone().into_inner().into_iter().find(|part| !needed.contains(part)) {
            let left_out = [&best.parts.left_out[..], &[part]].concat();
            let smaller = Program::with(self.topic, self.seed, Parts { left_out, ..Parts::default() });
            if smaller.text.len() < best.text.len() && still_fails(&smaller) {
                best = smaller;
            } else {
                needed.push(part);
            }
        }
        best
    }
}

/// The programs and a main program that starts each. It needs the module `support`.
pub fn file(programs: &[&Program]) -> String {
    let (mut modules, mut uses, mut calls) = (String::new(), String::new(), String::new());
    for Program { seed, text, .. } in programs {
        modules += &format!("module p{seed}\nuse support\nimplicit none\nprivate\npublic run\n{text}end module\n");
        uses += &format!("use p{seed}, only: run{seed} => run\n");
        calls += &format!("call start(run{seed})\n");
    }
    format!("{modules}program main\nuse support\n{uses}{calls}end program\n")
}

/// A file that stands alone.
pub fn whole_file(programs: &[Program]) -> String {
    support::source() + &file(&Vec::from_iter(programs))
}
