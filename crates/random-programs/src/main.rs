//! The command line.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use lexopt::prelude::*;
use oxfort_random_programs::{Comparison, Program, whole_file};

const USAGE: &str = "\
Usage: oxfort-random-programs [OPTION]... COMPILER FIRST..END

Compares the ways of building the programs with these seeds. COMPILER is Oxfort's absolute path, or its name.

  --peer COMMAND   also compare with this compiler; a later one is asked if the earlier ones disagree with Oxfort
  --topic NAME     make each seed's program on this topic
  --batch COUNT    put so many programs in one file (default 200)
  --out FOLDER     write each program that differs there (default .)
  --no-shrink      write it whole
  --print          print the programs as one file, and compare nothing";

fn usage() -> ExitCode {
    eprintln!("{USAGE}");
    ExitCode::from(2)
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let (mut peers, mut topic, mut batch, mut out, mut shrinks) = (Vec::new(), None, 200, PathBuf::from("."), true);
    let (mut parser, mut operands, mut prints) = (lexopt::Parser::from_env(), Vec::new(), false);
    while let Some(argument) = parser.next()? {
        match argument {
            Long("peer") => peers.push(parser.value()?.string()?),
            Long("topic") => topic = Some(parser.value()?.string()?),
            Long("batch") => batch = parser.value()?.parse::<std::num::NonZeroUsize>()?.get(),
            Long("out") => out = parser.value()?.into(),
            Long("no-shrink") => shrinks = false,
            Long("print") => prints = true,
            Value(operand) => operands.push(operand.string()?),
            _ => return Ok(usage()),
        }
    }
    let [compiler, seeds] = &operands[..] else { return Ok(usage()) };
    let (first, end) = seeds.split_once("..").ok_or("seeds are given as FIRST..END")?;
    let seeds = first.parse()?..end.parse()?;
    if let Some(name) = topic.as_ref().filter(|name| Program::on_topic(name, 0).is_none()) {
        return Err(format!("there is no topic `{name}`").into());
    }
    let mut programs = seeds.filter_map(|seed| match &topic {
        Some(name) => Program::on_topic(name, seed),
        None => Some(Program::new(seed)),
    });

    if prints {
        print!("{}", whole_file(&Vec::from_iter(programs)));
        return Ok(ExitCode::SUCCESS);
    }
    let comparison = Comparison::new(compiler, &peers)?;
    let (mut count, mut differing) = (0, 0);
    while let programs @ [.., last] = &Vec::from_iter(programs.by_ref().take(batch))[..] {
        for difference in comparison.differences(programs) {
            let difference = if shrinks { comparison.shrink(difference) } else { difference };
            print!("{difference}");
            std::fs::write(
                out.join(format!("p{}.f90", difference.program.seed)),
                whole_file(std::slice::from_ref(&difference.program)),
            )?;
            differing += 1;
        }
        count += programs.len();
        println!("up to seed {}: {differing} of {count} programs differ", last.seed);
    }
    Ok(if differing == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
