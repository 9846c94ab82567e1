#include "stimforge/render/tracer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#if STIMFORGE_EMBREE == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif
#include <tbb/task_arena.h>

#include "stimforge/core/error.hpp"

namespace stimforge {
namespace {

template <typename Item>
using Owned = std::unique_ptr<Item, void (*)(Item*)>;

void check(RTCDevice device) {
  const RTCError code = rtcGetDeviceError(device);
  if (code != RTC_ERROR_NONE) fail("the ray tracer failed with Embree error {}", static_cast<int>(code));
}

template <typename Item>
Item* new_buffer(RTCDevice device, RTCGeometry geometry, RTCBufferType type, RTCFormat format,
                 std::size_t count) {
  void* buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(Item), count);
  check(device);
  return static_cast<Item*>(buffer);
}

void attach(const Mesh& mesh, RTCDevice device, RTCScene scene) {
  const Owned<RTCGeometryTy> geometry(rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE), rtcReleaseGeometry);
  std::ranges::transform(mesh.vertices,
                         new_buffer<cv::Vec3f>(device, geometry.get(), RTC_BUFFER_TYPE_VERTEX,
                                               RTC_FORMAT_FLOAT3, mesh.vertices.size()),
                         &Vertex::position);
  std::ranges::transform(
      mesh.triangles,
      new_buffer<decltype(Triangle::corners)>(device, geometry.get(), RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3,
                                              mesh.triangles.size()),
      &Triangle::corners);
  rtcSetGeometryBuildQuality(geometry.get(), RTC_BUILD_QUALITY_LOW);
  rtcCommitGeometry(geometry.get());
  rtcAttachGeometry(scene, geometry.get());
}

void aim(RTCRay16& rays, int lane, const cv::Vec3f& origin, const cv::Vec3f& direction, float reach) {
  rays.org_x[lane] = origin[0];
  rays.org_y[lane] = origin[1];
  rays.org_z[lane] = origin[2];
  rays.dir_x[lane] = direction[0];
  rays.dir_y[lane] = direction[1];
  rays.dir_z[lane] = direction[2];
  rays.tnear[lane] = rays.time[lane] = 0;
  rays.tfar[lane] = reach;
  rays.mask[lane] = ~0U;
  rays.id[lane] = lane;
  rays.flags[lane] = 0;
}

// Embree 4 moved a query's flags and filter out of its context. Debian 12 has only Embree 3.
#if STIMFORGE_EMBREE == 3
constexpr RTCSceneFlags filter_by_query = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;

struct Query : RTCIntersectContext {
  Query() : RTCIntersectContext() {
    rtcInitIntersectContext(this);
    flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  }
  void intersect(const int* valid, RTCScene scene, RTCRayHit16& rays) {
    rtcIntersect16(valid, scene, this, &rays);
  }
  void occlude(const int* valid, RTCScene scene, RTCRay16& rays) { rtcOccluded16(valid, scene, this, &rays); }
};
#else
constexpr RTCSceneFlags filter_by_query = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;

struct Query : RTCRayQueryContext {
  Query() : RTCRayQueryContext() { rtcInitRayQueryContext(this); }
  void intersect(const int* valid, RTCScene scene, RTCRayHit16& rays) {
    auto given = arguments(rtcInitIntersectArguments);
    rtcIntersect16(valid, scene, &rays, &given);
  }
  void occlude(const int* valid, RTCScene scene, RTCRay16& rays) {
    auto given = arguments(rtcInitOccludedArguments);
    rtcOccluded16(valid, scene, &rays, &given);
  }

  template <typename Arguments>
  Arguments arguments(void (*initialise)(Arguments*)) {
    Arguments given;
    initialise(&given);
    given.flags = static_cast<RTCRayQueryFlags>(
        RTC_RAY_QUERY_FLAG_COHERENT | (filter == nullptr ? 0 : RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER));
    given.context = this;
    given.filter = filter;
    return given;
  }

  RTCFilterFunctionN filter = nullptr;
};
#endif

/// A query in which rays pass on through every crossing that `stops` rejects.
template <typename Test>
struct Filtered : Query {
  explicit Filtered(Test test) : stops(std::move(test)) {
    filter = [](const RTCFilterFunctionNArguments* found) {
      const Filtered& self = *static_cast<const Filtered*>(found->context);
      const unsigned count = found->N;
      for (unsigned i = 0; i < count; ++i) {
        if (found->valid[i] == 0) continue;
        const Crossing crossing{static_cast<int>(RTCRayN_id(found->ray, count, i)),
                                RTCHitN_primID(found->hit, count, i),
                                {RTCHitN_u(found->hit, count, i), RTCHitN_v(found->hit, count, i)},
                                RTCRayN_tfar(found->ray, count, i)};
        if (!self.stops(crossing)) found->valid[i] = 0;
      }
    };
  }

  Test stops;
};

/// Sends the `wanted` rays from one origin.
RTCRayHit16 intersect(RTCScene scene, Query& query, const cv::Vec3f& origin,
                      const Packet<cv::Vec3f>& directions, RaySet wanted) {
  alignas(64) Packet<int> valid;
  RTCRayHit16 rays;
  for (int lane = 0; lane < packet_size; ++lane) {
    aim(rays.ray, lane, origin, directions[lane], std::numeric_limits<float>::infinity());
    rays.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
    valid[lane] = -static_cast<int>(wanted[lane]);
  }
  query.intersect(valid.data(), scene, rays);
  return rays;
}

bool lets_light_through(const Material& material) {
  return material.cover != Cover::solid || !material.casts_shadow;
}

}  // namespace

struct Tracer::Embree {
  Owned<RTCDeviceTy> device{nullptr, rtcReleaseDevice};
  Owned<RTCSceneTy> scene{nullptr, rtcReleaseScene};
};

Tracer::Tracer(const Mesh& mesh) : embree_(std::make_unique<Embree>()), bounds_(bounds_of(mesh)) {
  if (std::ranges::any_of(mesh.materials, lets_light_through)) see_through_ = mesh;
  // The tree's order decides between coincident triangles, and a parallel build does not keep it. Embree's
  // own "threads=1" would throttle all of TBB, so it is given an arena of one thread instead.
  tbb::task_arena(1).execute([&] {
    embree_->device.reset(rtcNewDevice(nullptr));
    RTCDevice device = embree_->device.get();
    check(device);
    embree_->scene.reset(rtcNewScene(device));
    RTCScene scene = embree_->scene.get();
    // No ray may slip between two triangles and leave a pinhole in the mask.
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST | filter_by_query);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_LOW);
    attach(mesh, device, scene);
    rtcCommitScene(scene);
    check(device);
  });
}

Tracer::~Tracer() = default;

Hits Tracer::first_hits(const cv::Vec3f& origin, const Packet<cv::Vec3f>& directions) const {
  Query query;
  const RTCRayHit16 rays = intersect(embree_->scene.get(), query, origin, directions, ~RaySet());
  Hits hits;
  for (int lane = 0; lane < packet_size; ++lane) {
    if (rays.hit.geomID[lane] == RTC_INVALID_GEOMETRY_ID) continue;
    hits.found[lane] = true;
    hits.triangle[lane] = rays.hit.primID[lane];
    hits.shares[lane] = {rays.hit.u[lane], rays.hit.v[lane]};
  }
  return hits;
}

std::vector<Crossing> Tracer::all_crossings(const cv::Vec3f& origin, const Packet<cv::Vec3f>& directions,
                                            RaySet wanted) const {
  std::vector<Crossing> crossings;
  Filtered query([&](const Crossing& crossing) {
    crossings.push_back(crossing);
    return false;
  });
  intersect(embree_->scene.get(), query, origin, directions, wanted);
  return crossings;
}

RaySet Tracer::blocked(const Packet<cv::Vec3f>& origins, const cv::Vec3f& direction, float reach,
                       RaySet wanted) const {
  alignas(64) Packet<int> valid;
  RTCRay16 rays;
  for (int lane = 0; lane < packet_size; ++lane) {
    aim(rays, lane, origins[lane], direction, reach);
    valid[lane] = -static_cast<int>(wanted[lane]);
  }
  // Neighbouring pixels pool their rays, and their directions' low digits are as good as random.
  const float least_opacity = see_through_ ? std::fmod(std::abs(direction[0]) * 1000, 1.0F) : 0;
  Filtered query([&](const Crossing& crossing) {
    const Triangle& triangle = see_through_->triangles[crossing.triangle];
    return see_through_->materials[triangle.material].casts_shadow &&
           see_through_->opacity_at(triangle, crossing.shares) > least_opacity;
  });
  if (!see_through_) query.filter = nullptr;
  query.occlude(valid.data(), embree_->scene.get(), rays);

  unsigned bits = 0;
  for (int lane = 0; lane < packet_size; ++lane) bits |= static_cast<unsigned>(rays.tfar[lane] < 0) << lane;
  return bits;
}

}  // namespace stimforge
