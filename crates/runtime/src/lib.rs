//! The run-time library: I/O, strings and the system.
