option(N4M_METRICS_FUZZ "Build the libFuzzer target" OFF)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC . ${root}/include)
target_compile_definitions(test_support PUBLIC _DEFAULT_SOURCE)
target_link_libraries(test_support PUBLIC -pthread m)
if(MINGW)
  target_sources(test_support PRIVATE windows/posix.c)
  target_include_directories(test_support PUBLIC windows)
  target_compile_options(test_support PUBLIC -include ${CMAKE_CURRENT_SOURCE_DIR}/windows/posix.h)
  # Without dllimport, the support code links with either library.
  target_compile_definitions(test_support PRIVATE N4M_STATIC)
  target_link_options(test_support PUBLIC -static)
  # Windows looks for a DLL beside the program.
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

# Declared in every build, so that clang-tidy knows how to compile these too.
file(GLOB fuzzer CONFIGURE_DEPENDS fuzz/*.c)
add_library(fuzz_steps OBJECT EXCLUDE_FROM_ALL ${fuzzer})
target_link_libraries(fuzz_steps PRIVATE test_support)

if(N4M_METRICS_FUZZ)
  # Only the library guides the fuzzer; the naive code around it would add noise.
  target_compile_options(n4m_metrics_static PRIVATE -fsanitize=fuzzer-no-link)
  add_executable(fuzz_calls $<TARGET_OBJECTS:fuzz_steps>)
  target_link_libraries(fuzz_calls test_support n4m_metrics_static -fsanitize=fuzzer)
  return()
endif()

# A test that cannot run on this machine exits with 77.
function(add_run name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# Each test_*.c is a program of its own.
add_custom_target(c_tests)
function(add_tests pattern)
  file(GLOB programs CONFIGURE_DEPENDS ${pattern})
  foreach(source ${programs})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} test_support ${ARGN})
    add_dependencies(c_tests ${name})
    add_run(${name} ${name})
  endforeach()
endfunction()

add_tests(test_*.c n4m_metrics)
# Without an argument, these two use the baseline kernels.
foreach(name test_dtypes test_strategies)
  foreach(isa avx2 avx512)
    add_run(${name}_${isa} ${name} ${isa})
  endforeach()
endforeach()
if(CMAKE_C_FLAGS MATCHES "sanitize=thread")
  set_tests_properties(test_changing_input PROPERTIES DISABLED ON) # it races on purpose
endif()

# The static library, with the headers that are not installed.
add_library(internals INTERFACE)
target_include_directories(internals INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(internals INTERFACE n4m_metrics_static)
add_tests(internal/test_*.c internals)

# These need the GNU linker's --wrap, and ELF symbols.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(faults OBJECT faults/faults.c)
  target_link_libraries(faults PRIVATE test_support)
  foreach(name malloc calloc free pthread_create pthread_join clock_gettime)
    target_link_options(faults INTERFACE LINKER:--wrap=${name})
  endforeach()
  add_tests(faults/test_*.c faults n4m_metrics_static)

  add_test(NAME test_symbols COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM}
    -DLIBRARY=$<TARGET_FILE:n4m_metrics> -DHEADERS=${root}/include/n4m -DASSERTS=ON
    -P ${CMAKE_CURRENT_SOURCE_DIR}/test_symbols.cmake)
endif()
