set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The stimforge project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Imagesets for vision experiments, and their analysis")
set(CPACK_PACKAGE_DESCRIPTION "The stimforge program, with its C++ library, headers and CMake package.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded on first use, so the line above cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libcurl4, libembree3-3, libssl3, libtiff6, libwebpdemux2, libyaml-0-2")
# Only a project that compiles against the headers needs these.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libopencv-core-dev, libopencv-imgproc-dev, libfmt-dev, libeigen3-dev")
include(CPack)
