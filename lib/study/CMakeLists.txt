stimforge_module(study HEADERS light
  PUBLIC stimforge::behavior stimforge::report stimforge::features stimforge::imageset
  PRIVATE JPEG::JPEG OpenSSL::Crypto OpenCV::imgproc)
