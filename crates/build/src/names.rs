//! GLSL's names as Rust identifiers.

/// `name`, with underscores after it while it is taken or cannot be a raw identifier.
pub(crate) fn rust_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = name.to_owned();
    while is_taken(&name) || ["_", "crate", "self", "Self", "super"].contains(&&*name) {
        name.push('_');
    }
    name
}
