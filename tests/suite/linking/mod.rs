//! Linked sources: what artists save in other programs comes in, and what the designer has added stays.

mod journeys;
mod merging;
mod sharing;
mod sources;
pub mod studio;
