//! Files, spans, provenance and diagnostics.
