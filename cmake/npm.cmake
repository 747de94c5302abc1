# Installs the packages that the lock file in `folder` pins, under `destination`, unless they are there.
function(dibs_npm_install folder destination)
  set(source ${PROJECT_SOURCE_DIR}/${folder})
  file(SHA256 ${source}/package-lock.json lock_digest)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source}/package-lock.json)
  if(NOT EXISTS ${destination}/${lock_digest})
    find_program(NPM npm REQUIRED)
    file(COPY ${source}/package.json ${source}/package-lock.json ${source}/.npmrc
         DESTINATION ${destination})
    execute_process(COMMAND ${NPM} ci --silent WORKING_DIRECTORY ${destination}
                    COMMAND_ERROR_IS_FATAL ANY)
    file(TOUCH ${destination}/${lock_digest})
  endif()
endfunction()
