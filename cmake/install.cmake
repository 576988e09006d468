# What `cmake --install` copies, and the Debian package of it. Scenes, shaders and fonts are inside
# the program, so it needs none of the other files to run.
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

function(install_compressed name destination)
  set(source ${PROJECT_SOURCE_DIR}/assets/package/${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  # Debian wants no time stamp, which CMake's own gzip would write.
  execute_process(COMMAND gzip -9n INPUT_FILE ${source} OUTPUT_FILE ${PROJECT_BINARY_DIR}/${name}.gz
    COMMAND_ERROR_IS_FATAL ANY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.gz DESTINATION ${destination})
endfunction()

install(TARGETS lockstep)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Lockstep)
install(TARGETS library EXPORT Lockstep INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY engine/include/lockstep TYPE INCLUDE)
install(EXPORT Lockstep NAMESPACE lockstep:: FILE LockstepConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(LockstepConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/LockstepConfigVersion.cmake DESTINATION ${package_folder})

install(FILES README.md CHANGELOG.md CONTRIBUTING.md assets/package/copyright TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install_compressed(changelog ${CMAKE_INSTALL_DOCDIR})
install_compressed(lockstep.1 ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Lockstep authors <lockstep@example.org>" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "N-body gravity and frictional contact, on the GPU or the CPU")
set(CPACK_PACKAGE_DESCRIPTION [[
Lockstep simulates gravitating bodies, and rigid bodies in frictional contact.
It compares force kernels, synchronization strategies and contact solvers for
speed and accuracy, and reads Gadget, Tipsy, LAMMPS, FCLIB and mesh files.]])
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(LOCKSTEP_WITH_CUDA)
  # The CUDA runtime is linked statically, and without a driver the program runs on the CPU.
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "nvidia-driver (>= 525)")
  else()
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "nvidia-driver (>= 580)")
  endif()
endif()

if(LOCKSTEP_WINDOW)
  install(FILES assets/desktop/lockstep.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
  install(FILES assets/desktop/lockstep.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
  # Loaded or started while it runs, so dpkg-shlibdeps cannot see them.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1-mesa-dri, libegl-mesa0, libglx-mesa0")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, g++, hicolor-icon-theme")
else()
  # The same package to dpkg, in a file that says what it lacks.
  set(CPACK_DEBIAN_PACKAGE_VERSION ${PROJECT_VERSION}+nowindow)
endif()

include(CPack)
