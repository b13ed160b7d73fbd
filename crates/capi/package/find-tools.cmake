# Finds Cargo and shaderc, or stops with what to install.

option(VKPRIM_BUILD_SHADERC "Build shaderc from source if it is not installed" OFF)
set(help "Or use a prebuilt archive: see docs/c.md in ${PROJECT_SOURCE_DIR}.")

file(STRINGS "${PROJECT_SOURCE_DIR}/Cargo.toml" rust_minimum REGEX "^rust-version =")
string(REGEX MATCH "[0-9.]+" rust_minimum "${rust_minimum}")
# rustup's comes first, since a distribution's is often too old.
find_program(
  VKPRIM_CARGO cargo
  HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin"
  DOC "The cargo that builds vkprim"
  NO_CMAKE_FIND_ROOT_PATH)
execute_process(
  COMMAND "${VKPRIM_CARGO}" --version
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  OUTPUT_VARIABLE cargo_version
  ERROR_QUIET)
string(REGEX MATCH "[0-9]+\\.[0-9]+" cargo_version "${cargo_version}")
if(NOT cargo_version)
  message(FATAL_ERROR "vkprim needs Rust ${rust_minimum} or later, and found no working cargo. "
                      "Install it from https://rustup.rs, or set VKPRIM_CARGO. ${help}")
elseif(cargo_version VERSION_LESS rust_minimum)
  message(FATAL_ERROR "vkprim needs Rust ${rust_minimum} or later, but ${VKPRIM_CARGO} is "
                      "${cargo_version}. Run `rustup update`, or set VKPRIM_CARGO. ${help}")
endif()

# Where the crate shaderc-sys looks, in its order.
if(DEFINED ENV{SHADERC_LIB_DIR})
  set(shaderc_dirs "$ENV{SHADERC_LIB_DIR}")
elseif(DEFINED ENV{VULKAN_SDK})
  set(shaderc_dirs "$ENV{VULKAN_SDK}/lib")
else()
  set(shaderc_dirs "/usr/lib/${CMAKE_HOST_SYSTEM_PROCESSOR}-linux-gnu" /usr/lib64 /usr/lib
                   /usr/local/lib)
endif()
set(shaderc_files)
foreach(dir IN LISTS shaderc_dirs)
  file(TO_CMAKE_PATH "${dir}" dir)
  file(GLOB found "${dir}/*shaderc_combined.*" "${dir}/*shaderc_shared.*" "${dir}/libshaderc.so")
  list(APPEND shaderc_files ${found})
endforeach()
if(NOT shaderc_files AND NOT VKPRIM_BUILD_SHADERC)
  message(FATAL_ERROR "vkprim needs shaderc to compile its kernels, and found none in "
                      "${shaderc_dirs}. Install the Vulkan SDK, or on Debian and Ubuntu "
                      "libshaderc-dev glslang-dev spirv-tools, or name its folder in the "
                      "environment variable SHADERC_LIB_DIR. With -DVKPRIM_BUILD_SHADERC=ON Cargo "
                      "builds it, which takes over ten minutes. ${help}")
endif()
