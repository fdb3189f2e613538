//! OpenACC directives and constructs.

use super::Visitor;

#[derive(Clone, Debug)]
pub enum AccStmt {}

impl AccStmt {
    pub fn walk(&self, _: &mut impl Visitor) {
        match *self {}
    }
}
