//! An operator's types as C declares them, in their std430 layout with the padding spelled out.

use vkprim_build::Layout;

use crate::names::is_reserved;

/// A typedef `PREFIX_NAME` for each of the `types`.
pub(super) fn declarations(prefix: &str, types: &[(&str, Layout)]) -> String {
    let mut structs = Structs { prefix, declared: Vec::new() };
    let aliases = Vec::from_iter(types.iter().map(|(name, layout)| {
        format!("typedef {};\n", structs.variable(layout, format!("{prefix}_{name}")))
    }));
    match aliases.is_empty() {
        true => String::new(),
        false => {
            format!("\n// The operator's types.\n{}{}", structs.declared.concat(), aliases.concat())
        }
    }
}

/// The structs that the types need, each after those that it holds.
struct Structs<'a> {
    prefix: &'a str,
    declared: Vec<String>,
}

impl Structs<'_> {
    /// The declaration of `name`, without its semicolon.
    fn variable(&mut self, layout: &Layout, name: String) -> String {
        match layout {
            Layout::Number { rust, .. } => format!("{} {name}", number(rust)),
            Layout::Array { item, count } => self.variable(item, format!("{name}[{count}]")),
            Layout::Struct { name: own, size, members } => {
                let tag = format!("struct {}_struct_{own}", self.prefix);
                let declaration = format!("{tag} {{\n{}}};\n", self.members(members, *size));
                if !self.declared.contains(&declaration) {
                    self.declared.push(declaration);
                }
                format!("{tag} {name}")
            }
        }
    }

    fn members(&mut self, members: &[(String, u32, Layout)], size: u32) -> String {
        let is_taken =
            |name: &str| is_reserved(name) || members.iter().any(|member| member.0 == name);
        let free = |mut name: String| {
            while is_taken(&name) {
                name.push('_');
            }
            name
        };
        let padding = |from: u32, to: u32| match to - from {
            0 => String::new(),
            bytes => format!("    uint8_t {}[{bytes}];\n", free(format!("padding_{from}"))),
        };
        let (mut text, mut end) = (String::new(), 0);
        for (name, offset, layout) in members {
            let name = if is_reserved(name) { free(name.clone()) } else { name.clone() };
            text += &format!("{}    {};\n", padding(end, *offset), self.variable(layout, name));
            end = offset + layout.size();
        }
        text + &padding(end, size)
    }
}

fn number(rust: &str) -> String {
    match rust.split_at(1) {
        ("f", "32") => "float".into(),
        ("f", "64") => "double".into(),
        ("i", bits) => format!("int{bits}_t"),
        ("u", bits) => format!("uint{bits}_t"),
        // A 16-bit float, as its bits.
        _ => "uint16_t".into(),
    }
}
