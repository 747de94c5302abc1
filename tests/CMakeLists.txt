find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(dibs-tests EXCLUDE_FROM_ALL ${sources})
# Test code takes far longer to optimise than to run.
target_compile_options(dibs-tests PRIVATE -O0)
target_link_libraries(dibs-tests PRIVATE dibs::engine Catch2::Catch2WithMain caf PkgConfig::RocksDB)
add_test(NAME model COMMAND dibs-tests [model])
add_test(NAME crashes COMMAND dibs-tests [crashes])
add_test(NAME units COMMAND dibs-tests ~[model]~[crashes])

add_executable(dibs-examples EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/embed.cpp)
target_link_libraries(dibs-examples PRIVATE dibs::engine)
add_test(NAME example COMMAND sh -c [[d=$(mktemp -d) && cd "$d" && "$0"; cd / && rm -r "$d"]]
                              $<TARGET_FILE:dibs-examples>)
set_tests_properties(example PROPERTIES PASS_REGULAR_EXPRESSION
                     "^ann is active, bob is queued\nann is done, bob is active\n$")

add_test(NAME tool-reference COMMAND sh -c [["$0" tools | diff docs/tools.md -]] $<TARGET_FILE:dibs>
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(model crashes units example tool-reference PROPERTIES TIMEOUT 300)
