//! A scratch folder to run commands in.

use std::process::Command;

pub struct Folder(tempfile::TempDir);

pub struct Answer {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Answer {
    fn of(command: &mut Command) -> Answer {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Answer { status: output.status.code(), out, err }
    }
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = tempfile::tempdir().unwrap();
        let folder = Folder(folder);
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    /// `source` is a folder of the repository.
    pub fn copy_of(source: &str) -> Folder {
        let folder = Folder::with(&[]);
        folder.shell(&format!("cp -R '{}/../../{source}/.' .", env!("CARGO_MANIFEST_DIR")));
        folder
    }

    /// The standard output of a script that must succeed, in which `$FC` is the compiler.
    #[track_caller]
    pub fn shell(&self, script: &str) -> String {
        let mut command = Command::new("sh");
        let answer =
            Answer::of(command.args(["-c", script]).env("FC", env!("CARGO_BIN_EXE_oxfort")).current_dir(&self.0));
        assert_eq!(answer.status, Some(0), "{script}\n{}{}", answer.out, answer.err);
        answer.out
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn execute(&self, program: &str, arguments: &str) -> Answer {
        Answer::of(Command::new(program).args(arguments.split_whitespace()).current_dir(&self.0))
    }

    pub fn oxfort(&self, arguments: &str) -> Answer {
        self.execute(env!("CARGO_BIN_EXE_oxfort"), arguments)
    }

    #[track_caller]
    pub fn build(&self, arguments: &str) -> String {
        let answer = self.oxfort(arguments);
        assert_eq!(answer.status, Some(0), "{}", answer.err);
        answer.out
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, reason: &str) {
        let answer = self.oxfort(arguments);
        assert_eq!(answer.status, Some(1), "{}", answer.err);
        assert!(answer.err.contains(reason), "{}", answer.err);
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}
