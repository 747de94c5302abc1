# What the `dibs` command needs is linked statically: it runs before every edit, and loading shared
# libraries would take longer than its work.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 REQUIRED COMPONENTS json url)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(RocksDB REQUIRED IMPORTED_TARGET rocksdb)
pkg_check_modules(Toml REQUIRED IMPORTED_TARGET tomlplusplus)

# These ship no usable CMake or pkg-config file.
function(dibs_import target file)
  if(TARGET ${target})
    return()
  endif()
  find_library(${target}_file ${file} REQUIRED)
  add_library(${target} UNKNOWN IMPORTED)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${${target}_file})
endfunction()
dibs_import(caf caf_core)
dibs_import(tree_sitter libtree-sitter.a)
dibs_import(utf8proc libutf8proc.a)
dibs_import(xxhash libxxhash.a)
