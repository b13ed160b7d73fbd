# Runs Cargo as a part of the build, and defines the same targets as an installed vkprim does.

set(VKPRIM_CARGO_PROFILE release CACHE STRING "Cargo's profile for vkprim: release or dev")
set(VKPRIM_CARGO_TARGET "" CACHE STRING "Rust's target triple, when cross-compiling")
set(VKPRIM_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds vkprim")
set(VKPRIM_GLSL_INCLUDE_DIR "${PROJECT_SOURCE_DIR}/glsl/include"
    CACHE INTERNAL "The folder with vkprim/*.glsl")

set(cargo_command "${VKPRIM_CARGO}" build --locked --package vkprim-capi
                  --profile "${VKPRIM_CARGO_PROFILE}" --target-dir "${VKPRIM_CARGO_TARGET_DIR}")
if(VKPRIM_CARGO_TARGET)
  list(APPEND cargo_command --target "${VKPRIM_CARGO_TARGET}")
elseif(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "To cross-compile vkprim, set VKPRIM_CARGO_TARGET to Rust's target triple.")
endif()
string(REGEX REPLACE "^dev$" debug profile_dir "${VKPRIM_CARGO_PROFILE}")
set(built "${VKPRIM_CARGO_TARGET_DIR}/${VKPRIM_CARGO_TARGET}/${profile_dir}")

# An IDE may build in another environment than it configured in. Make's job server does not reach
# Cargo, which would warn of that.
set(cargo_environment --unset=MAKEFLAGS)
foreach(name SHADERC_LIB_DIR VULKAN_SDK)
  if(DEFINED ENV{${name}})
    list(APPEND cargo_environment "${name}=$ENV{${name}}")
  endif()
endforeach()

# Each library as Cargo names it, then as programs do. crates/capi/build.rs sets the latter.
if(WIN32)
  set(system_libraries ntdll userenv ws2_32 bcrypt)
  set(shared_names vkprim_capi.dll vkprim_capi.dll)
elseif(APPLE)
  set(system_libraries m)
  set(shared_names libvkprim_capi.dylib libvkprim.dylib)
elseif(ANDROID)
  set(system_libraries dl m)
  set(shared_names libvkprim_capi.so libvkprim_capi.so)
else()
  file(STRINGS "${PROJECT_SOURCE_DIR}/Cargo.toml" version REGEX "^version =")
  string(REGEX MATCH "[0-9]+" major "${version}")
  set(system_libraries pthread ${CMAKE_DL_LIBS} m)
  set(shared_names libvkprim_capi.so libvkprim.so.${major})
endif()
if(MSVC)
  set(static_library "${built}/vkprim_capi.lib")
  set(import_library "${built}/vkprim_capi.dll.lib")
else()
  set(static_library "${built}/libvkprim_capi.a")
  if(WIN32)
    set(import_library "${built}/libvkprim_capi.dll.a")
  else()
    set(import_library)
  endif()
endif()
list(GET shared_names 0 cargo_name)
list(GET shared_names 1 shared_name)
set(shared_library "${PROJECT_BINARY_DIR}/${shared_name}")

# It runs in every build, since only Cargo knows what is out of date.
add_custom_target(
  vkprim_cargo
  COMMAND "${CMAKE_COMMAND}" -E env ${cargo_environment} ${cargo_command}
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}/${cargo_name}" "${shared_library}"
  BYPRODUCTS "${shared_library}" "${static_library}" ${import_library}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Building vkprim with Cargo"
  USES_TERMINAL VERBATIM)

add_library(vkprim::vkprim SHARED IMPORTED GLOBAL)
set_target_properties(vkprim::vkprim PROPERTIES IMPORTED_LOCATION "${shared_library}"
                                                IMPORTED_IMPLIB "${import_library}")
add_library(vkprim::static STATIC IMPORTED GLOBAL)
set_target_properties(vkprim::static PROPERTIES IMPORTED_LOCATION "${static_library}"
                                                INTERFACE_LINK_LIBRARIES "${system_libraries}")
foreach(library vkprim::vkprim vkprim::static)
  target_include_directories(${library} INTERFACE "${PROJECT_SOURCE_DIR}/crates/capi/include")
  add_dependencies(${library} vkprim_cargo)
endforeach()
