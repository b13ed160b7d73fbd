# For FetchContent and add_subdirectory. It defines vkprim::vkprim and vkprim::static, which Cargo
# builds; docs/c.md lists the options.
cmake_minimum_required(VERSION 3.20)
project(vkprim LANGUAGES NONE)

include(crates/capi/package/find-tools.cmake)
include(crates/capi/package/cargo-targets.cmake)
