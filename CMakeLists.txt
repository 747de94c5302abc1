cmake_minimum_required(VERSION 3.25)
project(dibs VERSION 0.2.1 LANGUAGES C CXX)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/npm.cmake)
include(cmake/grammars.cmake)

# One library for each layer. Each may use only those before it.
function(dibs_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(dibs_${name} STATIC ${sources})
  target_link_libraries(dibs_${name} ${ARGN})
endfunction()

dibs_layer(messages PUBLIC Boost::json fmt::fmt PRIVATE utf8proc xxhash)
target_include_directories(dibs_messages PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                                                $<INSTALL_INTERFACE:include/dibs>)
target_compile_features(dibs_messages PUBLIC cxx_std_20)
# Every path goes through its loops, which -O2 does not vectorise.
set_source_files_properties(messages/text.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
dibs_layer(rules PUBLIC dibs_messages PRIVATE xxhash)
dibs_layer(persistence PUBLIC dibs_rules PRIVATE PkgConfig::RocksDB Threads::Threads)
dibs_layer(analysis PUBLIC dibs_persistence PRIVATE Boost::url dibs_grammars tree_sitter OpenSSL::Crypto
                                                    PkgConfig::Toml)
target_include_directories(dibs_analysis PRIVATE ${PROJECT_BINARY_DIR}/generated)
dibs_layer(actors PUBLIC dibs_analysis PRIVATE caf)
add_library(dibs::engine ALIAS dibs_actors)

# A project that embeds dibs gets the engine alone.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)
dibs_import(mimalloc mimalloc)
if(NOT DIBS_SANITIZE)
  set(allocator mimalloc)
endif()
pkg_check_modules(JsonCpp REQUIRED IMPORTED_TARGET jsoncpp)

# What the command and its server share.
file(GLOB sources CONFIGURE_DEPENDS transports/*.cpp transports/mcp/*.cpp transports/client/*.cpp
     transports/hooks/*.cpp)
add_library(dibs_transports STATIC ${sources})
target_link_libraries(dibs_transports PUBLIC dibs_analysis PRIVATE Boost::url)
set_source_files_properties(transports/version.cpp PROPERTIES COMPILE_DEFINITIONS
                            DIBS_VERSION="${PROJECT_VERSION}")

file(GLOB sources CONFIGURE_DEPENDS transports/server/*.cpp)
include(cmake/board.cmake)
add_executable(dibs-server ${sources} transports/board/assets.cpp)
target_include_directories(dibs-server PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(dibs-server PRIVATE ${allocator} dibs_transports dibs::engine caf Boost::url OpenSSL::SSL
                                          spdlog::spdlog)

add_executable(dibs-receipts transports/receipts/main.cpp)
target_link_libraries(dibs-receipts PRIVATE dibs_analysis)

file(GLOB sources CONFIGURE_DEPENDS transports/remote/*.cpp)
add_executable(dibs-remote ${sources})
target_link_libraries(dibs-remote PRIVATE dibs_transports Boost::url OpenSSL::SSL)

file(GLOB sources CONFIGURE_DEPENDS transports/setup/*.cpp)
add_executable(dibs-setup ${sources})
target_link_libraries(dibs-setup PRIVATE dibs_transports PkgConfig::JsonCpp PkgConfig::Toml)

file(GLOB sources CONFIGURE_DEPENDS transports/cli/*.cpp)
add_executable(dibs ${sources})
target_link_libraries(dibs PRIVATE dibs_transports CLI11::CLI11)
# They use nothing of RocksDB, and must not load it.
foreach(program dibs dibs-receipts dibs-remote dibs-setup)
  target_link_options(${program} PRIVATE LINKER:--as-needed)
endforeach()
add_dependencies(dibs dibs-server dibs-remote dibs-receipts dibs-setup)

include(cmake/packaging.cmake)

enable_testing()
add_subdirectory(bench EXCLUDE_FROM_ALL)
add_subdirectory(tests)
