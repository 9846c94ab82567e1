# CMake stops at the first library that it lacks, and by its own name for it. This names them all at once, as apt
# does. It only warns, since the libraries may be installed elsewhere.
function(stimforge_name_missing_packages)
  find_program(DPKG_QUERY dpkg-query)
  if(NOT DPKG_QUERY OR uses_conda_compiler)
    return()
  endif()
  file(STRINGS "${PROJECT_SOURCE_DIR}/tools/packages.txt" lines REGEX "^build ")
  string(REGEX MATCHALL "[^ ;]+-dev|pkg-config" missing "${lines}")
  execute_process(COMMAND "${DPKG_QUERY}" --show "--showformat=\${Package}=\${db:Status-Status} " ${missing}
    OUTPUT_VARIABLE states ERROR_QUIET)
  string(REGEX MATCHALL "[^ ]+=installed" installed "${states}")
  list(TRANSFORM installed REPLACE "=installed" "")
  list(REMOVE_ITEM missing ${installed})
  if(missing)
    list(JOIN missing " " missing)
    message(WARNING "stimforge needs packages that are not installed. To install them:\n  sudo apt-get install ${missing}\n")
  endif()
endfunction()

stimforge_name_missing_packages()
