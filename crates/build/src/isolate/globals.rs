//! Finds the global declarations of preprocessed GLSL, and renames what they declare.
//!
//! Locals that share a global's name are renamed with it, which changes nothing. Members never
//! are: `.x` could as well be a swizzle.

use std::collections::BTreeSet;
use std::ops::Range;

use super::built_in::is_built_in;
use crate::tokens::Token;

/// A declaration, a function's definition, or a directive between them.
pub(super) struct Global<'a> {
    pub tokens: Range<usize>,
    pub names: Vec<&'a str>,
    pub is_function: bool,
}

/// What an open bracket holds.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Members,
    Other,
}

pub(super) fn rename<'a>(tokens: &mut [Token<'a>]) -> Vec<Global<'a>> {
    let starting = |at| Global { tokens: at..at, names: Vec::new(), is_function: false };
    let (mut globals, mut global) = (Vec::new(), starting(0));
    let (mut open, mut in_initializer) = (Vec::new(), false);
    // A name is the user's only from its declaration on. Before that, it may be a built-in's.
    let mut visible = BTreeSet::new();
    for at in 0..tokens.len() {
        let back = |by: usize| at.checked_sub(by).map_or("", |at| tokens[at].text);
        let (text, before) = (tokens[at].text, [back(2), back(1)]);
        match text {
            "{" if before.contains(&"struct") || before[0] == "buffer" => open.push(Scope::Members),
            "{" | "(" | "[" => open.push(Scope::Other),
            "}" | ")" | "]" => drop(open.pop()),
            "=" if open.is_empty() => in_initializer = true,
            "," | ";" if open.is_empty() => {
                in_initializer = false;
                if !global.is_function {
                    visible.extend(&global.names);
                }
            }
            _ if !tokens[at].is_name() || before[1] == "." || before == ["[", "["] => {}
            _ if open.last() == Some(&Scope::Members) && is_declarator(tokens, at) => {}
            _ if open.is_empty() && !in_initializer && is_declarator(tokens, at) => {
                let next = tokens[at + 1].text;
                global.names.push(text);
                global.is_function |= next == "(";
                // Only types could tell a call of an overload from a call of the built-in.
                tokens[at].renamed = !(next == "(" && is_built_in(text));
                // A variable is not visible in its own initializer.
                if tokens[at].renamed && matches!(next, "(" | "{") {
                    visible.insert(text);
                }
            }
            _ => tokens[at].renamed = visible.contains(text),
        }
        let is_alone = tokens[at].is_directive() && global.tokens.start == at;
        let ends = open.is_empty() && (text == ";" || text == "}" && global.is_function);
        if is_alone || ends || at + 1 == tokens.len() {
            global.tokens.end = at + 1;
            globals.push(std::mem::replace(&mut global, starting(at + 1)));
        }
    }
    globals
}

/// Whether the name at `at`, in a list of declarations, is one that they declare.
fn is_declarator(tokens: &[Token], at: usize) -> bool {
    let Some(before) = at.checked_sub(1).map(|at| &tokens[at]) else { return false };
    let follows_type = before.is_name() || matches!(before.text, "]" | "}" | ",");
    let is_keyword = matches!(tokens[at].text, "struct" | "layout")
        || at >= 2 && tokens[at - 2].text == "precision";
    // Sizes follow both types and names: `const float[2] pair[3]`.
    let mut depth = 0;
    let after_sizes = tokens[at + 1..].iter().find(|token| {
        depth += i32::from(token.text == "[");
        let is_outside = depth == 0;
        depth -= i32::from(token.text == "]");
        is_outside
    });
    follows_type
        && !is_keyword
        && after_sizes.is_some_and(|token| matches!(token.text, "(" | "{" | "=" | "," | ";"))
}
