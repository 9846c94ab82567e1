include(CMakePackageConfigHelpers)

install(TARGETS stimforge)
install(TARGETS stimforge_library EXPORT stimforge INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES LICENSE TYPE DOC RENAME copyright)

get_property(modules GLOBAL PROPERTY STIMFORGE_MODULES)
foreach(module IN LISTS modules)
  get_target_property(folder stimforge_${module} SOURCE_DIR)
  install(DIRECTORY "${folder}/" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/stimforge/${module}"
    FILES_MATCHING PATTERN "*.hpp"
    # These readers' own headers need simdjson, TBB, HDF5 or assimp, which a user's build does not have.
    REGEX "/(coco/json_file|coco/records|hdf5_calls|import/paint|import/pose)\\.hpp$" EXCLUDE)
endforeach()

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/stimforge")
set(version_file "${PROJECT_BINARY_DIR}/stimforge-config-version.cmake")
write_basic_package_version_file("${version_file}" COMPATIBILITY SameMinorVersion)
install(EXPORT stimforge NAMESPACE stimforge:: FILE stimforge-targets.cmake DESTINATION "${package_folder}")
install(FILES cmake/stimforge-config.cmake cmake/OpenCV.cmake "${version_file}" DESTINATION "${package_folder}")
