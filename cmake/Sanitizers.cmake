# ./dev sanitize sets this, in a build folder of its own.
set(STIMFORGE_SANITIZE "" CACHE STRING "address (with undefined behaviour), thread, or empty for neither")

if(STIMFORGE_SANITIZE STREQUAL address)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
elseif(STIMFORGE_SANITIZE STREQUAL thread)
  set(sanitizers -fsanitize=thread)
  include_directories(BEFORE "${PROJECT_SOURCE_DIR}/tests/sanitizers/include")
elseif(STIMFORGE_SANITIZE)
  message(FATAL_ERROR "STIMFORGE_SANITIZE is '${STIMFORGE_SANITIZE}', but must be address or thread.")
endif()

if(STIMFORGE_SANITIZE)
  # Enough for the image loops to run in time, and for a report to name its lines.
  add_compile_options(${sanitizers} -O1 -g1 -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
endif()
