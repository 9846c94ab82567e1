// Stands in for the files that need a library, when STIMFORGE_RENDERING is off.
#include "stimforge/core/left_out.hpp"

#include "stimforge/render/tracer.hpp"

namespace stimforge {
namespace {

[[noreturn]] void refuse() { fail_left_out("rendering in 3D", "STIMFORGE_RENDERING"); }

}  // namespace

std::shared_ptr<const Mesh> load_mesh(const Path& /*path*/, const Path& /*collection*/) { refuse(); }

struct Tracer::Embree {};

Tracer::Tracer(const Mesh& /*mesh*/) { refuse(); }
Tracer::~Tracer() = default;

Hits Tracer::first_hits(const cv::Vec3f& /*origin*/, const Packet<cv::Vec3f>& /*directions*/) const {
  refuse();
}

std::vector<Crossing> Tracer::all_crossings(const cv::Vec3f& /*origin*/,
                                            const Packet<cv::Vec3f>& /*directions*/,
                                            RaySet /*wanted*/) const {
  refuse();
}

RaySet Tracer::blocked(const Packet<cv::Vec3f>& /*origins*/, const cv::Vec3f& /*direction*/, float /*reach*/,
                       RaySet /*wanted*/) const {
  refuse();
}

}  // namespace stimforge
