stimforge_module(study HEADERS matrices
  PUBLIC stimforge::behavior stimforge::report stimforge::features stimforge::imageset
  PRIVATE JPEG::JPEG OpenSSL::Crypto OpenCV::imgproc)
stimforge_optimise_lightly(stimforge_study)
