# A wheel holds no links, so the library goes in once, under the name that programs load.
if(UNIX AND NOT APPLE)
  set_target_properties(n4m_metrics PROPERTIES SUFFIX .so.2)
endif()
install(TARGETS n4m_metrics LIBRARY DESTINATION n4m_metrics/lib RUNTIME DESTINATION n4m_metrics/lib)
install(DIRECTORY ${root}/include/ DESTINATION n4m_metrics/include)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule NumPy)
# The other headers use the types of these two.
set(first_headers ${root}/include/n4m/n4m.h ${root}/include/n4m/metrics.h)
file(GLOB headers CONFIGURE_DEPENDS ${root}/include/n4m/*.h)
list(PREPEND headers ${first_headers})
list(REMOVE_DUPLICATES headers)
list(APPEND headers ${PROJECT_SOURCE_DIR}/python/context.h
  ${PROJECT_SOURCE_DIR}/python/arrow_abi.h)
set(generator ${CMAKE_CURRENT_LIST_DIR}/generate_ffi.py)
add_custom_command(OUTPUT wrappers.c DEPENDS ${generator} ${headers}
  COMMAND Python::Interpreter ${generator} wrappers.c ${headers})

file(GLOB helpers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/*.c)
Python_add_library(_extension MODULE USE_SABI 3.11 WITH_SOABI wrappers.c ${helpers})
target_include_directories(_extension PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(_extension SYSTEM PRIVATE ${Python_NumPy_INCLUDE_DIRS})
target_compile_definitions(_extension PRIVATE NM_LIBRARY_NAME="$<TARGET_FILE_NAME:n4m_metrics>")
if(NOT MSVC)
  # The limited API includes few of the C library's headers.
  target_compile_options(_extension PRIVATE -Werror=implicit-function-declaration)
endif()
target_link_libraries(_extension PRIVATE n4m_metrics)
# Windows has no such path, so _native/library.py names the folder there.
if(APPLE)
  set_target_properties(_extension PROPERTIES INSTALL_RPATH @loader_path/../lib)
elseif(UNIX)
  set_target_properties(_extension PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
  # Walking a list is mostly calls into Python, and this spares each a jump.
  target_compile_options(_extension PRIVATE -fno-plt)
  # The older kind of path comes before LD_LIBRARY_PATH, which may hold another release.
  target_link_options(_extension PRIVATE LINKER:--disable-new-dtags)
endif()
install(TARGETS _extension LIBRARY DESTINATION n4m_metrics/_native)
