//! The templates are compiled in, so a change to them must rebuild this crate.

fn main() {
    println!("cargo::rerun-if-changed=../../projects");
}
