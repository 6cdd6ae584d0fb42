# Runs within cmake_install.cmake, whose prefix has lost its final slash, and so is empty for the root.
cmake_language(EVAL CODE "execute_process(COMMAND ${clcforge_command} \"--prefix=\${CMAKE_INSTALL_PREFIX}/\"
  RESULT_VARIABLE clcforge_status OUTPUT_VARIABLE clcforge_files)")
if(NOT clcforge_status EQUAL 0)
  message(FATAL_ERROR "clcforge install failed")
endif()

# install_manifest.txt leaves DESTDIR out.
set(clcforge_skip 0)
if(NOT "$ENV{DESTDIR}" STREQUAL "")
  get_filename_component(clcforge_root "$ENV{DESTDIR}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  string(REGEX REPLACE "/$" "" clcforge_root "${clcforge_root}")
  string(LENGTH "${clcforge_root}" clcforge_skip)
endif()
string(REPLACE ";" "\\;" clcforge_files "${clcforge_files}")
string(STRIP "${clcforge_files}" clcforge_files)
string(REPLACE "\n" ";" clcforge_files "${clcforge_files}")
foreach(clcforge_file IN LISTS clcforge_files)
  message(STATUS "Installing: ${clcforge_file}")
  string(SUBSTRING "${clcforge_file}" ${clcforge_skip} -1 clcforge_file)
  string(REPLACE ";" "\\;" clcforge_file "${clcforge_file}")
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${clcforge_file}")
endforeach()
