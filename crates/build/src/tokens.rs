//! Preprocessed GLSL as tokens that remember where they were written.

#[derive(Clone, Debug)]
pub(crate) struct Token<'a> {
    /// A word, a string, one other character, or a whole directive.
    pub text: &'a str,
    /// Whether space came before it. `+=` is two tokens with none between.
    spaced: bool,
    /// In quotes, as `#line` has it.
    file: &'a str,
    pub line: u32,
    pub renamed: bool,
}

impl Token<'_> {
    pub fn is_name(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    }

    pub fn is_directive(&self) -> bool {
        self.text.starts_with('#')
    }

    pub fn file(&self) -> &str {
        self.file.trim_matches('"')
    }

    /// With the space before it.
    pub fn spelling(&self) -> String {
        let text = if self.renamed { &crate::isolate::renamed(self.text) } else { self.text };
        format!("{}{text}", if self.spaced { " " } else { "" })
    }
}

/// Leaves out `#version` and `#line`.
pub(crate) fn split(preprocessed: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut file, mut line) = (Vec::new(), "\"\"", 1);
    for text in preprocessed.lines() {
        let mut rest = text.trim();
        if let Some(place) = rest.strip_prefix("#line ") {
            let (number, name) = place.split_once(' ').unwrap_or((place, file));
            // The number of a source string is of no use in a message.
            file = if name.starts_with('"') { name } else { file };
            line = number.parse().unwrap_or(line);
            continue;
        }
        let mut spaced = true;
        while !rest.is_empty() && !rest.starts_with("#version") {
            let (text, after) = rest.split_at(first_len(rest));
            tokens.push(Token { text, spaced, file, line, renamed: false });
            rest = after.trim_start();
            spaced = rest.len() < after.len();
        }
        line = line.saturating_add(1);
    }
    tokens
}

fn first_len(text: &str) -> usize {
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let end = match text.chars().next() {
        Some('#') | None => None,
        Some('"') => text[1..].find('"').map(|at| at + 2),
        Some(c) if in_word(c) => text.find(|c| !in_word(c)),
        Some(c) => Some(c.len_utf8()),
    };
    end.unwrap_or(text.len())
}

/// GLSL in which each token has its own file and line again.
pub(crate) fn join<'a>(tokens: impl IntoIterator<Item = &'a Token<'a>>) -> String {
    let (mut glsl, mut place) = (String::new(), None);
    for token in tokens {
        if place != Some((token.file, token.line)) {
            glsl += &format!("\n#line {} {}\n", token.line, token.file);
        }
        glsl += &token.spelling();
        place = (!token.is_directive()).then_some((token.file, token.line));
    }
    glsl + "\n"
}
