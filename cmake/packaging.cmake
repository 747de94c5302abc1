# `cmake --install` and `cpack`. The programs are one component, and the library another.
set(documents share/doc/dibs)
install(TARGETS dibs dibs-server dibs-receipts dibs-remote dibs-setup COMPONENT programs)

# The command describes itself.
set(described ${PROJECT_BINARY_DIR}/package)
add_custom_command(TARGET dibs POST_BUILD WORKING_DIRECTORY ${described}
                   COMMAND $<TARGET_FILE:dibs> manual > dibs.1
                   COMMAND $<TARGET_FILE:dibs> completion bash > dibs
                   COMMAND $<TARGET_FILE:dibs> completion zsh > _dibs
                   COMMAND $<TARGET_FILE:dibs> completion fish > dibs.fish)
install(FILES ${described}/dibs.1 DESTINATION share/man/man1 COMPONENT programs)
install(FILES ${described}/dibs DESTINATION share/bash-completion/completions COMPONENT programs)
install(FILES ${described}/_dibs DESTINATION share/zsh/vendor-completions COMPONENT programs)
install(FILES ${described}/dibs.fish DESTINATION share/fish/vendor_completions.d COMPONENT programs)

install(FILES LICENSE NOTICE.md CHANGELOG.md README.md DESTINATION ${documents} COMPONENT programs)
install(DIRECTORY docs DESTINATION ${documents} COMPONENT programs)

# The licences of what is compiled in. NOTICE.md lists them.
file(GLOB grammar_packages RELATIVE ${grammars}/node_modules ${packages}-*)
foreach(package IN LISTS grammar_packages)
  install(FILES ${grammars}/node_modules/${package}/LICENSE RENAME ${package}
          DESTINATION ${documents}/licenses COMPONENT programs)
endforeach()
install(FILES ${board}/node_modules/@dagrejs/dagre/LICENSE RENAME dagre
        DESTINATION ${documents}/licenses COMPONENT programs)
foreach(package boost1.81 cli11 howardhinnant-date protozero tree-sitter utf8proc xxhash)
  file(REAL_PATH /usr/share/doc/lib${package}-dev/copyright copyright)
  install(FILES ${copyright} RENAME ${package} DESTINATION ${documents}/licenses COMPONENT programs
          OPTIONAL)
endforeach()

set_target_properties(dibs_actors PROPERTIES EXPORT_NAME engine)
install(TARGETS dibs_actors dibs_analysis dibs_grammars dibs_persistence dibs_rules dibs_messages
        EXPORT dibs ARCHIVE DESTINATION lib/dibs COMPONENT library)
install(DIRECTORY messages DESTINATION include/dibs COMPONENT library FILES_MATCHING PATTERN *.hpp)
install(FILES actors/engine.hpp actors/engine_options.hpp actors/clock.hpp
        DESTINATION include/dibs/actors COMPONENT library)
install(EXPORT dibs NAMESPACE dibs:: FILE targets.cmake DESTINATION lib/cmake/dibs COMPONENT library)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(package/dibs-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/dibs-config.cmake cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/package/dibs-config-version.cmake
        DESTINATION lib/cmake/dibs COMPONENT library)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The dibs project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "coordinates coding agents that share a git repository")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_NAME dibs)
set(CPACK_DEBIAN_PROGRAMS_DESCRIPTION "The dibs command, with its MCP server.")
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_DEPENDS "git (>= 1:2.36)")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libdibs-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The engine as a C++ library, with its CMake package.")
string(JOIN ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS
       "dibs (= ${PROJECT_VERSION})" pkg-config libboost1.81-dev libboost-json1.81-dev
       libboost-url1.81-dev libcaf-dev libfmt-dev librocksdb-dev libssl-dev libtomlplusplus-dev
       libtree-sitter-dev libutf8proc-dev libxxhash-dev)
include(CPack)
