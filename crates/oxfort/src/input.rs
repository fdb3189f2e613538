//! Input files, and what their names say about them.

use std::path::{Path, PathBuf};

use oxfort_syntax::SourceForm;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Fortran {
        form: SourceForm,
        preprocess: bool,
    },
    /// Oxfort's IR, as text.
    Ir,
    /// C, C++ or assembly, which `cc` compiles.
    Foreign,
    /// An object or library.
    Linkable,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub path: PathBuf,
    pub language: Language,
}

impl Language {
    pub fn of(path: &Path) -> Language {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let preprocess = extension.starts_with('F') || extension == "fpp";
        match extension.to_ascii_lowercase().as_str() {
            other if let Some(form) = SourceForm::of_extension(other) => Language::Fortran { form, preprocess },
            "oxir" => Language::Ir,
            "c" | "i" | "cc" | "cpp" | "cxx" | "s" => Language::Foreign,
            _ if path == Path::new("-") => Language::Fortran { form: SourceForm::Free, preprocess: true },
            _ => Language::Linkable,
        }
    }
}

impl Input {
    pub fn is_standard_input(&self) -> bool {
        self.path == Path::new("-")
    }

    /// The file of this name and `extension` in the current folder.
    pub fn product(&self, extension: &str) -> PathBuf {
        Path::new(self.path.file_name().unwrap_or_default()).with_extension(extension)
    }
}
