//! The names that reach C source and file names.

use vkprim::{Error, Result};

/// With its endings, a name still fits any file system.
const LONGEST: usize = 100;

/// Of C23 and C++23. Those that start with an underscore are left to the rule for reserved names.
const KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch \
    char char8_t char16_t char32_t class co_await co_return co_yield compl concept const \
    const_cast consteval constexpr constinit continue decltype default delete do double \
    dynamic_cast else enum explicit export extern false float for friend goto if inline int long \
    mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public \
    register reinterpret_cast requires restrict return short signed sizeof static static_assert \
    static_cast struct switch template this thread_local throw true try typedef typeid typename \
    typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq";

/// Macros of common compilers and system headers, which a struct's member cannot be called.
const MACROS: &str = "errno far linux near stderr stdin stdout unix";
/// Those that a generated header includes, or that those do. A file of such a name would hide one.
const INCLUDED: &str = "alloca features stdarg stddef stdint stdio string strings vk_platform";

/// Whether C cannot be relied on to take it as a member's name.
pub(crate) fn is_reserved(name: &str) -> bool {
    is_keyword(name) || MACROS.split(' ').any(|taken| taken == name)
}

/// As [`check_identifier`], for the name that an export's files get.
pub(crate) fn check_export_name(name: &str) -> Result<()> {
    if INCLUDED.split(' ').any(|header| header.eq_ignore_ascii_case(name)) {
        let why = format!("the export's {name}.h would hide a standard header; use another name");
        return Err(Error::InvalidArgument(why));
    }
    check_identifier("the export", name)
}

fn is_keyword(name: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == name)
}

/// Refuses the name of `what` unless C and C++ both take it as an identifier.
pub(crate) fn check_identifier(what: &str, name: &str) -> Result<()> {
    let why = match name.as_bytes() {
        [] | [b'0'..=b'9', ..] => "start it with a letter",
        _ if !name.chars().all(is_identifier_part) => "use only ASCII letters, digits and _",
        [b'_', b'_' | b'A'..=b'Z', ..] => "the compiler owns names that start so",
        _ if is_keyword(name) => "it is a keyword of C or C++",
        _ if name.len() > LONGEST => &format!("use at most {LONGEST} characters"),
        _ => return Ok(()),
    };
    Err(Error::InvalidArgument(format!("the name {name:?} of {what} is no C identifier: {why}")))
}

/// A kernel's name may be any text. This keeps what is safe in a file name and in a C string.
pub(crate) fn tamed(name: &str) -> String {
    name.chars().take(LONGEST).map(|c| if is_identifier_part(c) { c } else { '_' }).collect()
}

fn is_identifier_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
