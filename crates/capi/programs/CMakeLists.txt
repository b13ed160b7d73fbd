cmake_minimum_required(VERSION 3.16)
project(vkprim_threads C CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(Threads REQUIRED)
find_package(Vulkan REQUIRED)
find_package(vkprim 0.1 REQUIRED)

add_executable(threads_shared threads.cpp app.c)
target_link_libraries(threads_shared vkprim::vkprim Vulkan::Vulkan Threads::Threads)

add_executable(threads_static threads.cpp app.c)
target_link_libraries(threads_static vkprim::static Vulkan::Vulkan Threads::Threads)
