//! Builds and runs programs in one way.

use std::io;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::program::{self, Program};
use crate::support;

/// What a program printed, or why it could not be built.
pub type Outcome = Result<String, String>;

/// A compiler's command line, and the module `support` as it compiles that.
pub struct Compiler {
    pub command: String,
    folder: TempDir,
}

#[derive(Clone, Copy, Default)]
pub struct Way {
    pub flags: &'static str,
    /// The stage at which the IR is printed and read back.
    pub through_text: Option<&'static str>,
}

impl Compiler {
    pub fn new(command: &str) -> io::Result<Compiler> {
        let compiler = Compiler { command: command.to_owned(), folder: tempfile::tempdir()? };
        std::fs::write(compiler.folder.path().join("support.f90"), support::source())?;
        execute(&format!("{command} -c support.f90"), compiler.folder.path()).map_err(io::Error::other)?;
        Ok(compiler)
    }

    /// The programs share one file, unless that cannot be built.
    pub fn outcomes(&self, way: Way, programs: &[&Program]) -> Vec<Outcome> {
        if programs.is_empty() {
            return Vec::new();
        }
        match self.output(way, programs) {
            Ok(output) if output.matches(support::END).count() == programs.len() => {
                output.split_terminator(support::END).map(|it| Ok(it.to_owned())).collect()
            }
            failure if programs.len() == 1 => vec![failure],
            _ => programs.chunks(programs.len().div_ceil(4)).flat_map(|some| self.outcomes(way, some)).collect(),
        }
    }

    fn output(&self, way: Way, programs: &[&Program]) -> Outcome {
        let folder = tempfile::tempdir_in(&self.folder).map_err(|error| error.to_string())?;
        let folder = folder.path();
        std::fs::write(folder.join("p.f90"), program::file(programs)).map_err(|error| error.to_string())?;
        let compile = format!("{} -w -I.. {}", self.command, way.flags);
        let mut source = "p.f90";
        if let Some(stage) = way.through_text {
            execute(&format!("{compile} --emit=ir={stage} p.f90 -o p.oxir"), folder)?;
            source = "p.oxir";
        }
        execute(&format!("{compile} {source} ../support.o"), folder)?;
        // The allocator spoils what is new or freed, so that a use of either shows.
        execute("prlimit --cpu=10 env MALLOC_PERTURB_=165 ACC_NUM_CORES=3 ./a.out", folder)
    }
}

/// A command that loops or waits for ever fails too.
fn execute(command: &str, folder: &Path) -> Outcome {
    let mut limited = Command::new("timeout");
    limited.args(["3600", "prlimit", "--cpu=300", "--core=0"]).args(command.split_whitespace());
    let output = limited.current_dir(folder).output().map_err(|error| format!("cannot run `timeout`: {error}"))?;
    if !output.status.success() {
        return Err(format!("`{command}`: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
