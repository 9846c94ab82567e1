include(CMakePackageConfigHelpers)

install(TARGETS stimforge)
install(TARGETS stimforge_library EXPORT stimforge INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES LICENSE TYPE DOC RENAME copyright)

foreach(name file IN ZIP_LISTS public_headers public_files)
  cmake_path(GET name PARENT_PATH folder)
  install(FILES "${file}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/${folder}")
endforeach()

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/stimforge")
set(version_file "${PROJECT_BINARY_DIR}/stimforge-config-version.cmake")
write_basic_package_version_file("${version_file}" COMPATIBILITY SameMinorVersion)
install(EXPORT stimforge NAMESPACE stimforge:: FILE stimforge-targets.cmake DESTINATION "${package_folder}")
install(FILES cmake/stimforge-config.cmake cmake/OpenCV.cmake "${version_file}" DESTINATION "${package_folder}")
