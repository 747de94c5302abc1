# What `find_package(dibs)` reads. It gives the target `dibs::engine`.
if(NOT TARGET dibs::engine)
  # The block keeps our settings for finding libraries out of the caller's scope.
  block()
    include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
  endblock()
  include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)
endif()
