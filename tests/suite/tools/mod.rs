//! The viewport's tools, by gestures, in an editor without a window.

mod automatic;
mod drawings;
mod ground;
mod handles;
mod measuring;
mod objects;
mod painting;
mod paths;
mod spatial;
