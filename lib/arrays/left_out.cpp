// Stands in for the files that need a library, when STIMFORGE_MATLAB_FILES is off.
#include "stimforge/core/left_out.hpp"

#include "stimforge/arrays/formats.hpp"
#include "stimforge/arrays/matlab_value.hpp"
#include "stimforge/arrays/nwb.hpp"

namespace stimforge::analysis {
namespace {

[[noreturn]] void refuse() {
  fail_left_out("MATLAB, HDF5, netCDF-4 and NWB files", "STIMFORGE_MATLAB_FILES");
}

}  // namespace

std::shared_ptr<void> hold_hdf5() { refuse(); }
Array read_hdf5(const Path& /*path*/, const std::string& /*variable*/) { refuse(); }
MatlabValue open_matlab5(const Path& /*path*/) { refuse(); }
MatlabValue open_matlab73(const Path& /*path*/) { refuse(); }

/// It is then refused as any other HDF5 file is.
bool is_nwb_file(const Path& /*path*/) { return false; }
std::vector<Coordinate> read_nwb_trials(const Path& /*path*/, const std::string& /*table*/) { refuse(); }
Array read_nwb_spikes(const Path& /*path*/, const SpikeBinning& /*binning*/, const Progress& /*progress*/) {
  refuse();
}

}  // namespace stimforge::analysis
