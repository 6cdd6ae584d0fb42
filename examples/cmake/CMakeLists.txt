# A project that builds a builtin library with clcforge, packs it and installs it.
cmake_minimum_required(VERSION 3.20)
project(kernels LANGUAGES NONE)

find_package(clcforge REQUIRED)
clcforge_add_library(builtins SOURCE builtins TARGETS gpu)

# Stands for whatever needs the library. It runs again only when the library's bytes change.
add_custom_command(
  OUTPUT builtins.tar
  COMMAND "${CMAKE_COMMAND}" -E tar cf builtins.tar ${builtins_FILES}
  DEPENDS builtins ${builtins_FILES}
  VERBATIM)
add_custom_target(bundle ALL DEPENDS builtins.tar)

install(FILES ${builtins_FILES} DESTINATION share/kernels)
