//! The workspace's integration tests, in one binary so that they link once.

mod commands;
mod drawing;
mod editing;
mod gameplay;
mod importing;
mod interface;
mod layers;
mod linking;
mod logic;
mod menus;
mod reference;
mod shipping;
mod storage;
mod support;
mod tools;
