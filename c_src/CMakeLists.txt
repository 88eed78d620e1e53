cmake_minimum_required(VERSION 3.20)
file(STRINGS api/version.c version REGEX "^#define VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(n4m_metrics VERSION ${version} LANGUAGES C)

option(N4M_METRICS_DEVELOPMENT "Build the C tests, assert invariants, make warnings errors" OFF)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

get_filename_component(root "${PROJECT_SOURCE_DIR}" DIRECTORY)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS
  api/*.c compare/*.c count/*.c measures/*.c table/*.c support/*.c)

if(MSVC)
  add_compile_options(/experimental:c11atomics)
else()
  # Without contraction, every instruction set gives the same bits.
  add_compile_options(-ffp-contract=off -fno-trapping-math -fno-math-errno)
  if(N4M_METRICS_DEVELOPMENT)
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wvla -Wstrict-prototypes -Werror)
  endif()
endif()

if(N4M_METRICS_DEVELOPMENT)
  add_compile_definitions(N4M_METRICS_DEVELOPMENT)
  # An optimised build defines NDEBUG, which would turn assert() off.
  add_compile_options(-UNDEBUG)
endif()

set(system_libraries "")
if(NOT WIN32 AND NOT EMSCRIPTEN)
  set(system_libraries -pthread m)
endif()

function(add_core target kind)
  add_library(${target} ${kind} ${sources})
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${root}/include> PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE ${system_libraries})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME n4m_metrics)
endfunction()

if(NOT EMSCRIPTEN)
  add_core(n4m_metrics SHARED)
  target_compile_definitions(n4m_metrics PRIVATE N4M_BUILDING)
  if(UNIX AND NOT APPLE)
    # libn4m exports the same names. These keep the two apart in one process.
    target_link_options(n4m_metrics PRIVATE
      LINKER:-Bsymbolic-functions LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
  elseif(MINGW)
    # Otherwise the DLL needs one of GCC's beside it.
    target_link_options(n4m_metrics PRIVATE -static-libgcc)
  endif()
endif()

if(SKBUILD)
  include(cmake/wheel.cmake)
else()
  add_core(n4m_metrics_static STATIC)
  target_compile_definitions(n4m_metrics_static PUBLIC N4M_STATIC)
  if(NOT EMSCRIPTEN)
    include(cmake/install.cmake)
  endif()
endif()

if(N4M_METRICS_DEVELOPMENT AND EXISTS ${root}/tests/c/CMakeLists.txt)
  enable_testing()
  add_subdirectory(${root}/tests/c tests)
endif()
