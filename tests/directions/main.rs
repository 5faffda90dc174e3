//! The directions job, from a table to its sentences.

mod accuracy;
mod awkward;
mod evidence;
mod examples;
mod functions;
mod jobs;
mod models;
