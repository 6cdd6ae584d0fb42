# How CMake starts clcforge. A command is kept as CMake code, each word a bracket argument: a list would split a
# word at a semicolon, and a build file would hand a dollar sign to Make.

get_filename_component(_clcforge_program "${CMAKE_CURRENT_LIST_DIR}/../dist/clcforge.js" ABSOLUTE)
set_property(GLOBAL PROPERTY _clcforge_program "${_clcforge_program}")

# The PATH first and no sysroot: under a cross toolchain, node still runs on this machine.
find_program(CLCFORGE_NODE NAMES node nodejs PATHS ENV PATH NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
  DOC "Node.js, which runs clcforge")
set(CLCFORGE_CACHE_DIR "$ENV{CLCFORGE_CACHE_DIR}" CACHE PATH "clcforge's cache; one in the build folder if empty")

set(_clcforge_problem "")
if(NOT EXISTS "${_clcforge_program}")
  set(_clcforge_problem "there is no '${_clcforge_program}'; run 'npm ci' in a checkout of clcforge")
elseif(NOT CLCFORGE_NODE)
  set(_clcforge_problem "'node' is not on the PATH; name it with -DCLCFORGE_NODE")
endif()

# Adds each further argument to the command in the variable `command`, as one word.
function(_clcforge_append command)
  set(code "${${command}}")
  set(index 1)
  while(index LESS ARGC)
    set(word "${ARGV${index}}")
    set(level "=")
    while("${word}]" MATCHES "]${level}]")
      string(APPEND level "=")
    endwhile()
    string(APPEND code " [${level}[${word}]${level}]")
    math(EXPR index "${index} + 1")
  endwhile()
  set(${command} "${code}" PARENT_SCOPE)
endfunction()

# Sets `command` to the start of a command line.
function(_clcforge_command command subcommand)
  get_property(program GLOBAL PROPERTY _clcforge_program)
  set(cache "${CLCFORGE_CACHE_DIR}")
  if(cache STREQUAL "")
    set(cache "${CMAKE_BINARY_DIR}/clcforge-cache")
  endif()
  set(_words "")
  _clcforge_append(_words "${CLCFORGE_NODE}" "${program}" "${subcommand}" "--cache-dir=${cache}")
  set(${command} "${_words}" PARENT_SCOPE)
endfunction()

# Has CMake run again when this file changes, if CMake can write its name into a build file.
function(_clcforge_watch path)
  if(NOT (CMAKE_GENERATOR MATCHES "Makefiles" AND path MATCHES "[\"\\\\]"))
    string(REPLACE ";" "\\;" path "${path}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  endif()
endfunction()

# Runs a command now, and sets `result` to what it prints.
function(_clcforge_ask result command)
  cmake_language(EVAL CODE "execute_process(COMMAND ${command} WORKING_DIRECTORY \"\${CMAKE_CURRENT_BINARY_DIR}\"
    RESULT_VARIABLE status OUTPUT_VARIABLE answer ERROR_VARIABLE complaint)")
  if(NOT status EQUAL 0)
    message(FATAL_ERROR " ${complaint}")
  endif()
  set(${result} "${answer}" PARENT_SCOPE)
endfunction()

# Sets `result` to what `clcforge targets --json` says. CMake runs again when a description changes.
function(_clcforge_list_targets result arguments)
  _clcforge_command(listing targets)
  _clcforge_ask(json "${listing} --json ${arguments}")
  _clcforge_json_list(descriptions "${json}" descriptions)
  foreach(description IN LISTS descriptions)
    _clcforge_watch("${description}")
  endforeach()
  set(${result} "${json}" PARENT_SCOPE)
endfunction()

# Sets `result` to the items of the JSON array at the path that the further arguments give.
function(_clcforge_json_list result json)
  set(items "")
  string(JSON count LENGTH "${json}" ${ARGN})
  set(index 0)
  while(index LESS count)
    string(JSON item GET "${json}" ${ARGN} ${index})
    string(REPLACE ";" "\\;" item "${item}")
    list(APPEND items "${item}")
    math(EXPR index "${index} + 1")
  endwhile()
  set(${result} "${items}" PARENT_SCOPE)
endfunction()

# Sets `result` to a script that runs steps/STEP.cmake with this command.
function(_clcforge_script result name step command)
  set(script "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/clcforge-${name}-${step}.cmake")
  set(code "cmake_policy(VERSION 3.20)\nset(clcforge_command")
  _clcforge_append(code "${command}")
  string(APPEND code ")\nset(clcforge_configured_jobs")
  _clcforge_append(code "${CMAKE_BUILD_PARALLEL_LEVEL}")
  string(APPEND code ")\ninclude(")
  _clcforge_append(code "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/steps/${step}.cmake")
  file(WRITE "${script}" "${code})\n")
  set(${result} "${script}" PARENT_SCOPE)
endfunction()

# Adds the target `name`, and sets `files` to what it makes. It runs in every build, since clcforge alone knows what
# a library was made from. A file that is already right keeps its time, so what depends on it stays.
# `deferred` holds -D options for the script. CMake evaluates their generator expressions, and builds what those name first.
function(_clcforge_add_build name files json folder arguments deferred)
  if(folder MATCHES "[;\\\\|]")
    message(FATAL_ERROR " CMake cannot name files in '${folder}'; choose a folder with no ; | or backslash")
  endif()
  set(libraries "")
  string(JSON count LENGTH "${json}" targets)
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    _clcforge_json_list(own "${json}" targets ${index} files)
    if(own MATCHES "[\\\\|]")
      message(FATAL_ERROR " CMake cannot name the files '${own}'; give each an output with no ; | or backslash")
    endif()
    list(TRANSFORM own PREPEND "${folder}/")
    list(APPEND libraries ${own})
  endforeach()
  _clcforge_command(building build)
  _clcforge_append(building "--output=${folder}")
  _clcforge_script(script ${name} build "${building} ${arguments}")
  # Relative, so that the build folder's own name stays out of the build file.
  file(RELATIVE_PATH script "${CMAKE_CURRENT_BINARY_DIR}" "${script}")
  # make shares its jobserver's descriptors only with a command that mentions $(MAKE).
  set(recursive "")
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    set(recursive "-Dclcforge_make=$(MAKE)")
  endif()
  add_custom_target(${name} ${ARGN} COMMAND "${CMAKE_COMMAND}" ${recursive} ${deferred} -P "${script}"
    BYPRODUCTS ${libraries} COMMENT "Building ${name} with clcforge" USES_TERMINAL VERBATIM)
  set(${files} "${libraries}" PARENT_SCOPE)
endfunction()
