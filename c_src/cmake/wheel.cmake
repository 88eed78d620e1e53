# A wheel holds no links, so the library goes in once, under the name that programs load.
if(UNIX AND NOT APPLE)
  set_target_properties(n4m_metrics PROPERTIES SUFFIX .so.2)
endif()
install(TARGETS n4m_metrics LIBRARY DESTINATION n4m_metrics/lib RUNTIME DESTINATION n4m_metrics/lib)
install(DIRECTORY ${root}/include/ DESTINATION n4m_metrics/include)

find_package(Python REQUIRED COMPONENTS Interpreter)
# The other headers use the types of these two.
set(first_headers ${root}/include/n4m/n4m.h ${root}/include/n4m/metrics.h)
file(GLOB headers CONFIGURE_DEPENDS ${root}/include/n4m/*.h)
list(PREPEND headers ${first_headers})
list(REMOVE_DUPLICATES headers)
set(generator ${CMAKE_CURRENT_LIST_DIR}/generate_ffi.py)
add_custom_command(OUTPUT _ffi.py DEPENDS ${generator} ${headers}
  COMMAND Python::Interpreter ${generator} _ffi.py $<TARGET_FILE_NAME:n4m_metrics> ${headers})
add_custom_target(ffi ALL DEPENDS _ffi.py)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_ffi.py DESTINATION n4m_metrics)
