# The library exports what the headers declare, and imports nothing that ends or prints.
# Run with -DNM=<nm> -DLIBRARY=<shared library> -DHEADERS=<folder>, and for a development build
# -DASSERTS=ON, which allows the one import that assert() needs.
cmake_minimum_required(VERSION 3.20)

function(read_symbols variable which)
  execute_process(COMMAND ${NM} --dynamic --format=posix ${which} ${LIBRARY}
    OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  # Version nodes are listed as absolute symbols.
  string(REGEX REPLACE "[^\n]+ A [^\n]*\n" "" listing "${listing}")
  string(REGEX REPLACE "[@ ][^\n]*\n" ";" names "${listing}")
  set(${variable} ${names} PARENT_SCOPE)
endfunction()

function(require_none what)
  if(ARGN)
    message(SEND_ERROR "${what}: ${ARGN}")
  endif()
endfunction()

file(GLOB headers ${HEADERS}/*.h)
foreach(header ${headers})
  file(READ ${header} text)
  string(REGEX MATCHALL "n4m_[a-z0-9_]+\\(" names "${text}")
  string(REPLACE "(" "" names "${names}")
  list(APPEND declared ${names})
endforeach()
read_symbols(exported --defined-only)
read_symbols(imported --undefined-only)
if(NOT "n4m_context_create" IN_LIST exported OR NOT "free" IN_LIST imported)
  message(FATAL_ERROR "Could not read the symbols of ${LIBRARY}")
endif()

set(missing ${declared})
list(REMOVE_ITEM missing ${exported})
require_none("Declared but not exported" ${missing})
list(REMOVE_ITEM exported ${declared})
require_none("Exported but not declared" ${exported})

if(ASSERTS)
  list(REMOVE_ITEM imported __assert_fail)
endif()
set(ending "abort|(quick_)?exit|Exit|assert.*|raise|kill|v?errx?|error")
set(printing "v?[fd]?w?printf|f?putw?[cs]|putchar|f?write|perror|v?warnx?|syslog|stdout|stderr")
list(FILTER imported INCLUDE REGEX "^_*(${ending}|${printing})(_chk|_unlocked)?$")
require_none("Imports that end the process or print" ${imported})
