//! Runs jobs on all cores, each after those that it needs.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::workers;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// At the end, this means that the job needs itself, or needs one that does.
    Waiting,
    Running,
    Done,
    Failed,
    /// It needs a job that failed.
    Skipped,
}

struct Board {
    status: Vec<Status>,
    /// How many of the jobs that each needs are not done.
    missing: Vec<usize>,
    ready: Vec<usize>,
    running: usize,
}

/// `job` says whether it succeeded.
pub fn run(needs: &[&[usize]], job: impl Fn(usize) -> bool + Sync) -> Vec<Status> {
    let mut users = vec![Vec::new(); needs.len()];
    (0..).zip(needs).for_each(|(user, needed)| needed.iter().for_each(|&other| users[other].push(user)));
    let missing: Vec<_> = needs.iter().map(|needed| needed.len()).collect();
    let ready = (0..needs.len()).rev().filter(|&position| missing[position] == 0).collect();
    let board = Mutex::new(Board { status: vec![Status::Waiting; needs.len()], missing, ready, running: 0 });
    let changed = Condvar::new();
    let lock = || board.lock().unwrap_or_else(PoisonError::into_inner);
    let take = |board: MutexGuard<Board>| {
        let is_idle = |board: &mut Board| board.ready.is_empty() && board.running > 0;
        let mut board = changed.wait_while(board, is_idle).unwrap_or_else(PoisonError::into_inner);
        let position = board.ready.pop()?;
        (board.status[position], board.running) = (Status::Running, board.running + 1);
        Some(position)
    };
    workers::together(needs.len(), || {
        while let Some(position) = take(lock()) {
            let succeeded = job(position);
            lock().finish(position, succeeded, &users);
            changed.notify_all();
        }
    });
    board.into_inner().unwrap_or_else(PoisonError::into_inner).status
}

impl Board {
    fn finish(&mut self, position: usize, succeeded: bool, users: &[Vec<usize>]) {
        self.running -= 1;
        self.status[position] = if succeeded { Status::Done } else { Status::Failed };
        let mut affected = users[position].clone();
        while let Some(user) = affected.pop() {
            if succeeded {
                self.missing[user] -= 1;
                self.ready.extend((self.missing[user] == 0).then_some(user));
            } else if std::mem::replace(&mut self.status[user], Status::Skipped) == Status::Waiting {
                affected.extend(&users[user]);
            }
        }
    }
}
