cmake_minimum_required(VERSION 3.20)
project(vkprim_programs C CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(Threads REQUIRED)
find_package(Vulkan REQUIRED COMPONENTS glslc)
if(VKPRIM_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(vkprim GIT_REPOSITORY "${VKPRIM_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(vkprim)
else()
  find_package(vkprim 0.1 REQUIRED)
endif()

add_executable(threads threads.cpp app.c)
target_link_libraries(threads vkprim::vkprim Vulkan::Vulkan Threads::Threads)

add_executable(frame_shared frame.cpp app.c)
target_link_libraries(frame_shared vkprim::vkprim Vulkan::Vulkan)

add_executable(frame_static frame.cpp app.c)
target_link_libraries(frame_static vkprim::static Vulkan::Vulkan)

# Designated initializers, which leave the other members zero.
set_target_properties(frame_shared frame_static PROPERTIES CXX_STANDARD 20)
set_source_files_properties(frame.cpp PROPERTIES COMPILE_OPTIONS -Wno-missing-field-initializers)

add_custom_target(
  shaders ALL
  Vulkan::glslc --target-env=vulkan1.1 -DVKP_EMULATED=0 -I "${VKPRIM_GLSL_INCLUDE_DIR}"
  "${PROJECT_SOURCE_DIR}/includes.comp" -o includes.spv
  COMMENT "Compiling a shader with vkprim's includes"
  VERBATIM)
