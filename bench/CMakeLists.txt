file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(dibs-bench ${sources})
target_link_libraries(dibs-bench PRIVATE mimalloc dibs::engine CLI11::CLI11 OpenSSL::Crypto)
add_dependencies(dibs-bench dibs)
