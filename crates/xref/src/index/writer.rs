//! Hands documents to the search library, and commits them.

use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

use tantivy::IndexWriter;
use tantivy::indexer::{LogMergePolicy, UserOperation};

use crate::Result;

const MEMORY_BYTES: usize = 256 << 20;
/// One thread of the search library keeps up with this many that analyse.
const READERS_PER_THREAD: usize = 6;
const MOST_THREADS: usize = 8;
/// A commit leaves most cores idle, and waits for the disk. So of this much text or more, all but the last part is
/// committed while that is still being analysed.
const BIG_UPDATE_BYTES: u64 = 16 << 20;
const PARTS: u64 = 5;

pub struct Writer {
    batches: Sender<(Vec<UserOperation>, u64)>,
    thread: JoinHandle<tantivy::Result<()>>,
}

impl Writer {
    /// About `bytes` of text will come, from `readers` threads.
    pub fn new(index: &tantivy::Index, readers: usize, bytes: u64) -> Result<Writer> {
        let threads = readers.div_ceil(READERS_PER_THREAD).min(MOST_THREADS);
        let mut writer: IndexWriter = index.writer_with_num_threads(threads, MEMORY_BYTES)?;
        // Each thread makes a segment for each commit, and those of one update are not worth merging.
        let mut merging = LogMergePolicy::default();
        merging.set_min_num_segments(2 * threads + MOST_THREADS);
        writer.set_merge_policy(Box::new(merging));
        let (batches, pending) = channel();
        let thread = std::thread::Builder::new().spawn(move || {
            let (mut early, mut written) = ((bytes >= BIG_UPDATE_BYTES).then_some(bytes - bytes / PARTS), 0);
            for (operations, bytes) in pending {
                writer.run(operations)?;
                written += bytes;
                if early.take_if(|early| written >= *early).is_some() {
                    writer.commit()?;
                }
            }
            writer.commit().and_then(|_| writer.wait_merging_threads())
        })?;
        Ok(Writer { batches, thread })
    }

    /// The operations stand for `bytes` of text. A failure shows in [`Writer::finish`].
    pub fn send(&self, operations: Vec<UserOperation>, bytes: u64) {
        drop(self.batches.send((operations, bytes)));
    }

    pub fn finish(self) -> Result {
        drop(self.batches);
        Ok(self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?)
    }
}
