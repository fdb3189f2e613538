//! The OpenACC run-time library.
