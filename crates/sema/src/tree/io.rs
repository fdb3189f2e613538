//! Input/output statements.

use super::Visitor;

#[derive(Clone, Debug)]
pub enum IoStmt {}

impl IoStmt {
    pub fn walk(&self, _: &mut impl Visitor) {
        match *self {}
    }
}
