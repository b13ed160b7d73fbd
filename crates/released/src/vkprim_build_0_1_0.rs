// Written by use_api.py. Do not edit.

const _: () = { use vkprim_build::Defines; };
const _: () = { fn f(a: &vkprim_build::Defines) { match a { vkprim_build::Defines { .. } => { } } } };
const _: () = { fn f(a0: &vkprim_build::Defines, a1: &str) -> u32 { <vkprim_build::Defines>::get(a0, a1) } };
const _: () = { fn f(a: vkprim_build::Defines) -> impl std::marker::Send { a } };
const _: () = { fn f(a: vkprim_build::Defines) -> impl std::marker::Sync { a } };
const _: () = { fn f(a: vkprim_build::Defines) -> impl std::clone::Clone { a } };
const _: () = { fn f(a: vkprim_build::Defines) -> impl std::fmt::Debug { a } };
const _: () = { fn f(a: vkprim_build::Defines) -> impl std::default::Default { a } };

const _: () = { use vkprim_build::Error; };
const _: () = { fn f(a: &vkprim_build::Error) { match a { vkprim_build::Error::Compile { 0: x0 } => { let _: &std::string::String = x0; }, vkprim_build::Error::Interface { 0: x0 } => { let _: &std::string::String = x0; }, vkprim_build::Error::Io { 0: x0 } => { let _: &std::string::String = x0; }, _ => {} } } };
const _: () = { fn f(a: vkprim_build::Error) -> impl std::marker::Send { a } };
const _: () = { fn f(a: vkprim_build::Error) -> impl std::marker::Sync { a } };
const _: () = { fn f(a: vkprim_build::Error) -> impl std::error::Error { a } };
const _: () = { fn f(a: vkprim_build::Error) -> impl std::fmt::Display { a } };
const _: () = { fn f(a: vkprim_build::Error) -> impl std::fmt::Debug { a } };

const _: () = { use vkprim_build::Kernel; };
const _: () = { fn f(a: &vkprim_build::Kernel) { match a { vkprim_build::Kernel { .. } => { } } } };
const _: () = { fn f(a0: &str, a1: impl std::convert::Into<std::path::PathBuf>) -> vkprim_build::Kernel { <vkprim_build::Kernel>::new(a0, a1) } };
const _: () = { fn f(a0: vkprim_build::Kernel, a1: &str, a2: &str) -> vkprim_build::Kernel { <vkprim_build::Kernel>::define(a0, a1, a2) } };
const _: () = { fn f(a0: vkprim_build::Kernel, a1: &str) -> vkprim_build::Kernel { <vkprim_build::Kernel>::flag(a0, a1) } };
const _: () = { fn f(a0: vkprim_build::Kernel, a1: &str, a2: &[u32]) -> vkprim_build::Kernel { <vkprim_build::Kernel>::choice(a0, a1, a2) } };
const _: () = { fn f(a0: vkprim_build::Kernel) -> vkprim_build::Kernel { <vkprim_build::Kernel>::subgroups(a0) } };
const _: () = { fn f(a0: vkprim_build::Kernel, a1: fn(&vkprim_build::Defines) -> bool) -> vkprim_build::Kernel { <vkprim_build::Kernel>::only(a0, a1) } };
const _: () = { fn f(a: vkprim_build::Kernel) -> impl std::marker::Send { a } };
const _: () = { fn f(a: vkprim_build::Kernel) -> impl std::marker::Sync { a } };

const _: () = { use vkprim_build::Operators; };
const _: () = { fn f(a: &vkprim_build::Operators) { match a { vkprim_build::Operators { .. } => { } } } };
const _: () = { fn f() -> vkprim_build::Operators { <vkprim_build::Operators>::new() } };
const _: () = { fn f(a0: vkprim_build::Operators, a1: impl std::convert::Into<std::path::PathBuf>) -> vkprim_build::Operators { <vkprim_build::Operators>::include_dir(a0, a1) } };
const _: () = { fn f(a0: vkprim_build::Operators, a1: impl std::convert::Into<std::path::PathBuf>) -> vkprim_build::Operators { <vkprim_build::Operators>::out_dir(a0, a1) } };
const _: () = { fn f(a0: vkprim_build::Operators, a1: &str, a2: impl std::convert::Into<std::path::PathBuf>) -> vkprim_build::Operators { <vkprim_build::Operators>::buffer(a0, a1, a2) } };
const _: () = { fn f(a0: vkprim_build::Operators, a1: &str, a2: impl std::convert::Into<std::path::PathBuf>, a3: vkprim_build::Texel) -> vkprim_build::Operators { <vkprim_build::Operators>::texture(a0, a1, a2, a3) } };
const _: () = { fn f(a0: vkprim_build::Operators, a1: &str, a2: impl std::convert::Into<std::path::PathBuf>, a3: vkprim_build::Texel) -> vkprim_build::Operators { <vkprim_build::Operators>::texel_map(a0, a1, a2, a3) } };
const _: () = { fn f(a0: vkprim_build::Operators, a1: &str, a2: impl std::convert::Into<std::path::PathBuf>) -> vkprim_build::Operators { <vkprim_build::Operators>::ordering(a0, a1, a2) } };
const _: () = { fn f(a0: vkprim_build::Operators, a1: &str) -> std::result::Result<(), vkprim_build::Error> { <vkprim_build::Operators>::write(a0, a1) } };
const _: () = { fn f(a: vkprim_build::Operators) -> impl std::marker::Send { a } };
const _: () = { fn f(a: vkprim_build::Operators) -> impl std::marker::Sync { a } };
const _: () = { fn f(a: vkprim_build::Operators) -> impl std::fmt::Debug { a } };
const _: () = { fn f(a: vkprim_build::Operators) -> impl std::default::Default { a } };

const _: () = { use vkprim_build::Shaders; };
const _: () = { fn f(a: &vkprim_build::Shaders) { match a { vkprim_build::Shaders { .. } => { } } } };
const _: () = { fn f() -> vkprim_build::Shaders { <vkprim_build::Shaders>::new() } };
const _: () = { fn f(a0: vkprim_build::Shaders, a1: impl std::convert::Into<std::path::PathBuf>) -> vkprim_build::Shaders { <vkprim_build::Shaders>::include_dir(a0, a1) } };
const _: () = { fn f(a0: vkprim_build::Shaders, a1: vkprim_build::Kernel) -> vkprim_build::Shaders { <vkprim_build::Shaders>::kernel(a0, a1) } };
const _: () = { fn f(a0: vkprim_build::Shaders, a1: impl std::convert::Into<std::path::PathBuf>) -> vkprim_build::Shaders { <vkprim_build::Shaders>::out_dir(a0, a1) } };
const _: () = { fn f(a0: vkprim_build::Shaders, a1: &str) -> std::result::Result<(), vkprim_build::Error> { <vkprim_build::Shaders>::write(a0, a1) } };
const _: () = { fn f(a: vkprim_build::Shaders) -> impl std::marker::Send { a } };
const _: () = { fn f(a: vkprim_build::Shaders) -> impl std::marker::Sync { a } };
const _: () = { fn f(a: vkprim_build::Shaders) -> impl std::default::Default { a } };

const _: () = { use vkprim_build::Texel; };
const _: () = { fn f(a: &vkprim_build::Texel) { match a { vkprim_build::Texel::Unsigned {  } => { }, vkprim_build::Texel::Signed {  } => { }, vkprim_build::Texel::Float {  } => { }, _ => {} } } };
const _: () = { fn f(a: vkprim_build::Texel) -> impl std::marker::Send { a } };
const _: () = { fn f(a: vkprim_build::Texel) -> impl std::marker::Sync { a } };
const _: () = { fn f(a: vkprim_build::Texel) -> impl std::clone::Clone { a } };
const _: () = { fn f(a: vkprim_build::Texel) -> impl std::marker::Copy { a } };
const _: () = { fn f(a: vkprim_build::Texel) -> impl std::fmt::Debug { a } };
const _: () = { fn f(a: vkprim_build::Texel) -> impl std::cmp::PartialEq { a } };
const _: () = { fn f(a: vkprim_build::Texel) -> impl std::cmp::Eq { a } };
