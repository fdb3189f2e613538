//! Finds the programs whose output depends on how they are built.

use std::collections::HashMap;
use std::fmt;
use std::io;

use crate::build::{Compiler, Outcome, Way};
use crate::program::Program;

const PLAIN: Way = way("-O0");
const SERIAL: [Way; 1] = [way("-O3 -march=native")];
const PARALLEL: [Way; 5] = [
    way("-O3 -march=native -acc=multicore -stdpar"),
    way("-acc=multicore,separate"),
    way("-O2 -acc=host"),
    way("-acc=gpu-sim -stdpar"),
    way("-acc=check"),
];
const STAGES: [&str; 3] = ["high", "scalar", "outlined"];

const fn way(flags: &'static str) -> Way {
    Way { flags, through_text: None }
}

pub struct Comparison {
    oxfort: Compiler,
    /// Each is asked only about the programs on which all before it disagree with Oxfort.
    peers: Vec<Compiler>,
}

pub struct Difference {
    pub program: Program,
    /// The way that differs from `-O0`. With none, `-O0` fails or differs from every peer.
    way: Option<Way>,
    expected: Outcome,
    found: Outcome,
}

impl Comparison {
    /// The arguments are command lines.
    pub fn new(oxfort: &str, peers: &[String]) -> io::Result<Comparison> {
        let peers = peers.iter().map(|peer| Compiler::new(peer)).collect::<io::Result<_>>()?;
        Ok(Comparison { oxfort: Compiler::new(oxfort)?, peers })
    }

    /// At most one for each program.
    pub fn differences(&self, programs: &[Program]) -> Vec<Difference> {
        let programs = Vec::from_iter(programs);
        let plain = self.oxfort.outcomes(PLAIN, &programs);
        let mut found = self.against_peers(&programs, &plain);
        let through_text = programs.first().map(|first| STAGES[first.seed as usize % STAGES.len()]);
        for (is_parallel, ways, flags) in [(false, &SERIAL[..], "-O0"), (true, &PARALLEL[..], "-acc=multicore")] {
            for &way in ways.iter().chain([&Way { flags, through_text }]) {
                let is_open = |program: &Program| found.iter().all(|it| it.program.seed != program.seed);
                let (chosen, expected): (Vec<_>, Vec<_>) = (programs.iter().copied().zip(plain.iter().cloned()))
                    .filter(|(program, _)| program.topic.is_parallel == is_parallel && is_open(program))
                    .unzip();
                found.extend(self.against_plain(way, &chosen, expected));
            }
        }
        found
    }

    fn against_plain(&self, way: Way, programs: &[&Program], plain: Vec<Outcome>) -> Vec<Difference> {
        let outcomes = plain.into_iter().zip(self.oxfort.outcomes(way, programs));
        (programs.iter().zip(outcomes).filter(|(_, (expected, found))| expected != found))
            .map(|(&it, (expected, found))| Difference { program: it.clone(), way: Some(way), expected, found })
            .collect()
    }

    fn against_peers(&self, programs: &[&Program], plain: &[Outcome]) -> Vec<Difference> {
        let mut open: Vec<_> = (programs.iter().zip(plain))
            .filter(|(_, found)| !self.peers.is_empty() || !succeeded(found))
            .map(|(&it, found)| Difference {
                program: it.clone(),
                way: None,
                expected: Err("no peer ran it".into()),
                found: found.clone(),
            })
            .collect();
        let mut heard: HashMap<u64, Vec<String>> = HashMap::new();
        for (index, peer) in self.peers.iter().enumerate() {
            let outcomes = peer.outcomes(Way::default(), &Vec::from_iter(open.iter().map(|it| &it.program)));
            for (difference, outcome) in open.iter_mut().zip(outcomes) {
                if succeeded(&outcome) {
                    heard.entry(difference.program.seed).or_default().extend(outcome.clone());
                }
                if index == 0 || (succeeded(&outcome) && !succeeded(&difference.expected)) {
                    difference.expected = outcome;
                }
            }
            open.retain(|it| !heard.get(&it.program.seed).is_some_and(|outputs| is_confirmed(&it.found, outputs)));
        }
        open
    }

    /// The same difference, in as small a program as still has it.
    pub fn shrink(&self, difference: Difference) -> Difference {
        let again = |program: &Program| {
            let plain = self.oxfort.outcomes(PLAIN, &[program]);
            let mut found = match difference.way {
                Some(way) => self.against_plain(way, &[program], plain),
                None => self.against_peers(&[program], &plain),
            };
            found.pop().filter(|it| succeeded(&it.found) == succeeded(&difference.found))
        };
        again(&difference.program.shrink(|program| again(program).is_some())).unwrap_or(difference)
    }
}

fn succeeded(outcome: &Outcome) -> bool {
    outcome.as_ref().is_ok_and(|output| !output.contains("crashed with status"))
}

/// Peers have faults too, so it is enough that for each line one of them agrees.
fn is_confirmed(found: &Outcome, peers: &[String]) -> bool {
    let Ok(found) = found else { return false };
    let peers = peers.iter().map(|output| Vec::from_iter(output.lines()));
    let peers = Vec::from_iter(peers.filter(|lines| lines.len() == found.lines().count()));
    !peers.is_empty() && found.lines().enumerate().all(|(at, line)| peers.iter().any(|lines| lines[at] == line))
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "seed {} ({}): ", self.program.seed, self.program.topic())?;
        match self.way {
            Some(Way { flags, through_text: Some(stage) }) => {
                writeln!(f, "`{flags}` from {stage} IR text, against -O0")?
            }
            Some(Way { flags, .. }) => writeln!(f, "`{flags}` against -O0")?,
            None => writeln!(f, "-O0 against the peers")?,
        }
        let [expected, found] = [&self.expected, &self.found].map(|it| it.as_ref().unwrap_or_else(|error| error));
        let same = expected.lines().zip(found.lines()).take_while(|(a, b)| a == b).count();
        for (name, text) in [("expected", expected), ("found", found)] {
            for line in text.lines().skip(same).take(4) {
                writeln!(f, "  {name:8} {line:.200}")?;
            }
        }
        Ok(())
    }
}
