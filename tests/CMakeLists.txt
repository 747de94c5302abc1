find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS engine/*.cpp model/*.cpp support/*.cpp unit/*.cpp)
# Linked first, so that their optimised copies of the standard library are the ones used.
set(hot model/naive_intents.cpp model/naive_plans.cpp model/lockstep.cpp model/simulation.cpp
        support/simulated_disk.cpp)
add_executable(dibs-tests EXCLUDE_FROM_ALL ${hot} ${sources})
# Test code takes far longer to optimise than to run, but for the model, which runs for as long as it may.
target_compile_options(dibs-tests PRIVATE -O0)
if(NOT DIBS_SANITIZE)
  set_source_files_properties(${hot} PROPERTIES COMPILE_OPTIONS -O2)
endif()
target_link_libraries(dibs-tests PRIVATE dibs::engine Catch2::Catch2WithMain caf PkgConfig::RocksDB)
add_test(NAME model COMMAND dibs-tests [model])
add_test(NAME crashes COMMAND dibs-tests [crashes])
add_test(NAME simulation COMMAND dibs-tests [simulation])
add_test(NAME power COMMAND dibs-tests [power])
add_test(NAME units COMMAND dibs-tests ~[model]~[crashes]~[simulation]~[power])

# `./dev fuzz` builds it with Clang. It has its own copy of the parsers, to instrument them alone.
set(top ${PROJECT_SOURCE_DIR})
file(GLOB parsers ${top}/messages/*.cpp ${top}/messages/tools/*.cpp ${top}/transports/mcp/*.cpp)
foreach(name rules/paths/pattern rules/paths/sections rules/paths/spelling persistence/files
        analysis/git/repository analysis/git/git analysis/crypto/crypto analysis/receipts/receipt
        transports/hooks/payload transports/version)
  list(APPEND parsers ${top}/${name}.cpp)
endforeach()
add_executable(dibs-fuzz EXCLUDE_FROM_ALL fuzz/targets.cpp)
target_include_directories(dibs-fuzz PRIVATE ${top})
target_link_libraries(dibs-fuzz PRIVATE Boost::json Boost::url fmt::fmt utf8proc xxhash OpenSSL::Crypto)
if(DIBS_SANITIZE MATCHES fuzzer)
  target_sources(dibs-fuzz PRIVATE ${parsers})
  target_compile_definitions(dibs-fuzz PRIVATE DIBS_VERSION="${PROJECT_VERSION}")
  target_link_options(dibs-fuzz PRIVATE -fsanitize=fuzzer)
endif()

add_executable(dibs-examples EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/embed.cpp)
target_link_libraries(dibs-examples PRIVATE dibs::engine)
add_test(NAME example COMMAND sh -c [[d=$(mktemp -d) && cd "$d" && "$0"; cd / && rm -r "$d"]]
                              $<TARGET_FILE:dibs-examples>)
set_tests_properties(example PROPERTIES PASS_REGULAR_EXPRESSION
                     "^ann is active, bob is queued\nann is done, bob is active\n$")

add_test(NAME tool-reference COMMAND sh -c [["$0" tools | diff docs/tools.md -]] $<TARGET_FILE:dibs>
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(model crashes simulation power units example tool-reference PROPERTIES TIMEOUT 300)
