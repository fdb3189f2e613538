//! What `-E` prints.

use oxfort_source::{SourceMap, Span};

use super::Preprocessed;

/// A gap of up to this many lines is filled with blank lines rather than a marker.
const LONGEST_FILLED_GAP: u32 = 8;

impl Preprocessed {
    /// The expanded text. With `markers`, lines of the form `# 12 "file"` keep each line's place.
    pub fn to_source(&self, map: &SourceMap, markers: bool) -> Vec<u8> {
        if !markers {
            return self.text.bytes.clone();
        }
        let mut out = Vec::with_capacity(self.text.len());
        let (mut start, mut expected) = (0, ("", 0));
        for line in self.text.bytes.split_inclusive(|&byte| byte == b'\n') {
            let offset = self.text.offsets[start];
            let (file, number, _) = map.location(Span::new(offset, offset + 1));
            match number.checked_sub(expected.1).filter(|&gap| file == expected.0 && gap <= LONGEST_FILLED_GAP) {
                Some(gap) => out.extend((0..gap).map(|_| b'\n')),
                None => {
                    let file = file.replace('\\', "\\\\").replace('"', "\\\"");
                    out.extend(format!("# {number} \"{file}\"\n").bytes());
                }
            }
            out.extend(line);
            (start, expected) = (start + line.len(), (file, number.saturating_add(1)));
        }
        out
    }

    /// A `#define` line for each macro that is defined at the end of the file.
    pub fn definitions(&self) -> Vec<u8> {
        self.macros.definitions()
    }
}
