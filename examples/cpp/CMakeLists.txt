# cmake -S . -B build -DCMAKE_PREFIX_PATH=<prefix> && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(stream LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 11)

find_package(n4m_metrics REQUIRED)

add_executable(stream stream.cpp)
target_link_libraries(stream PRIVATE n4m_metrics::n4m_metrics)

add_executable(stream_static stream.cpp)
target_link_libraries(stream_static PRIVATE n4m_metrics::n4m_metrics_static)
