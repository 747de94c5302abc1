# The grammars are their makers' npm packages, pinned by grammars/package-lock.json. Only their C
# sources are used, so npm is needed to build dibs and not to run it.
set(grammars ${PROJECT_BINARY_DIR}/grammars)
dibs_npm_install(grammars ${grammars})

# Each includes its own tree_sitter/parser.h, from beside it; the system's does not fit them.
set(packages ${grammars}/node_modules/tree-sitter)
file(GLOB sources ${packages}-*/src/*.c ${packages}-typescript/*/src/*.c)
add_library(dibs_grammars STATIC ${sources})
target_include_directories(dibs_grammars PRIVATE ${packages}-typescript/typescript/src)
target_compile_options(dibs_grammars PRIVATE -w)

# The queries, as string constants.
file(GLOB queries CONFIGURE_DEPENDS analysis/languages/*.scm)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${queries})
set(constants "")
foreach(query IN LISTS queries)
  get_filename_component(name ${query} NAME_WE)
  file(READ ${query} text)
  string(APPEND constants "inline constexpr const char* ${name} = R\"query(${text})query\";\n")
endforeach()
file(CONFIGURE OUTPUT generated/analysis/languages/queries.hpp @ONLY
     CONTENT "#pragma once\nnamespace dibs::analysis::queries {\n@constants@}\n")
