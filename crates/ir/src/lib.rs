//! The intermediate representation, its text form and its verifier.
