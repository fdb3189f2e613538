//! Schedules and outlines OpenACC regions for a target.
