// Embree 4 as the peer of `cargo xtask bench sight`. One command a line on standard input:
//
//   box X0 Y0 Z0 X1 Y1 Z1    adds a box to the scene; a flat one is a single quad
//   build                    builds the tree, at high quality
//   ray SET X Y Z X Y Z      adds a ray to a set, by its two ends
//   first SET NUMBER         prints how far along that ray its first hit is, from 0 to 1, or -1
//   time SET NEAREST WIDTH COHERENT
//                            prints the nanoseconds for each ray of one pass over a set: for the nearest hit or for
//                            any, in packets of WIDTH rays, with or without the hint that they are coherent

#include <array>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include <embree4/rtcore.h>
#if defined(__SSE3__) || defined(__x86_64__)
#include <pmmintrin.h>
#endif

namespace {

using Vector = std::array<float, 3>;
using Rays = std::vector<RTCRayHit>;

void require(bool holds, const char* what) {
    if (!holds) {
        std::cerr << "embree: cannot " << what << "\n";
        std::exit(1);
    }
}

Vector readPoint() {
    Vector point;
    require(bool(std::cin >> point[0] >> point[1] >> point[2]), "read a point");
    return point;
}

void addBox(std::vector<Vector>& corners, Vector min, Vector max) {
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3, v = (axis + 2) % 3;
        if (min[u] == max[u] || min[v] == max[v]) continue;
        for (int side = 0; side < (min[axis] == max[axis] ? 1 : 2); side++) {
            for (int corner : {0, 1, 3, 2}) {
                Vector at;
                at[axis] = (side ? max : min)[axis];
                at[u] = (corner & 1 ? max : min)[u];
                at[v] = (corner & 2 ? max : min)[v];
                corners.push_back(at);
            }
        }
    }
}

RTCScene build(RTCDevice device, const std::vector<Vector>& corners) {
    RTCGeometry quads = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_QUAD);
    void* vertices = rtcSetNewGeometryBuffer(quads, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vector),
                                             corners.size());
    auto* indices = static_cast<unsigned*>(rtcSetNewGeometryBuffer(quads, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4,
                                                                   4 * sizeof(unsigned), corners.size() / 4));
    require(vertices && indices, "make the quads");
    std::memcpy(vertices, corners.data(), corners.size() * sizeof(Vector));
    for (unsigned index = 0; index < corners.size(); index++) indices[index] = index;
    rtcSetGeometryBuildQuality(quads, RTC_BUILD_QUALITY_HIGH);
    rtcCommitGeometry(quads);
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
    rtcAttachGeometry(scene, quads);
    rtcReleaseGeometry(quads);
    rtcCommitScene(scene);
    require(rtcGetDeviceError(device) == RTC_ERROR_NONE, "build the scene");
    return scene;
}

RTCRayHit between(Vector from, Vector to) {
    RTCRayHit one{};
    one.ray = {from[0], from[1], from[2], 0, to[0] - from[0], to[1] - from[1], to[2] - from[2], 0, 1, ~0u, 0, 0};
    one.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    return one;
}

template <typename Packet, int WIDTH> std::vector<Packet> pack(const Rays& rays) {
    std::vector<Packet> packets(rays.size() / WIDTH);
    for (size_t index = 0; index < packets.size() * WIDTH; index++) {
        auto& [ray, hit] = packets[index / WIDTH];
        const RTCRay& one = rays[index].ray;
        const size_t lane = index % WIDTH;
        ray.org_x[lane] = one.org_x, ray.org_y[lane] = one.org_y, ray.org_z[lane] = one.org_z;
        ray.dir_x[lane] = one.dir_x, ray.dir_y[lane] = one.dir_y, ray.dir_z[lane] = one.dir_z;
        ray.tfar[lane] = one.tfar, ray.mask[lane] = one.mask, hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
    }
    return packets;
}

// Embree writes its answers over the rays, so it gets a copy, which is made and packed outside the time.
template <typename Packet, typename Cast> double pass(std::vector<Packet> packets, int width, Cast cast) {
    const auto start = std::chrono::steady_clock::now();
    for (Packet& packet : packets) cast(packet);
    const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
    return took.count() / double(packets.size() * width);
}

double timed(RTCScene scene, const Rays& rays, bool nearest, int width, bool coherent) {
    RTCIntersectArguments first;
    RTCOccludedArguments any;
    rtcInitIntersectArguments(&first);
    rtcInitOccludedArguments(&any);
    first.flags = any.flags = coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
    alignas(64) int valid[16];
    std::fill_n(valid, 16, -1);
    const auto inPackets = [&](auto packets, auto intersect, auto occluded) {
        return pass(std::move(packets), width, [&](auto& packet) {
            nearest ? intersect(valid, scene, &packet, &first) : occluded(valid, scene, &packet.ray, &any);
        });
    };
    switch (width) {
    case 4: return inPackets(pack<RTCRayHit4, 4>(rays), rtcIntersect4, rtcOccluded4);
    case 8: return inPackets(pack<RTCRayHit8, 8>(rays), rtcIntersect8, rtcOccluded8);
    case 16: return inPackets(pack<RTCRayHit16, 16>(rays), rtcIntersect16, rtcOccluded16);
    default:
        return pass(rays, 1, [&](RTCRayHit& one) {
            nearest ? rtcIntersect1(scene, &one, &first) : rtcOccluded1(scene, &one.ray, &any);
        });
    }
}

}  // namespace

int main() {
#if defined(__SSE3__) || defined(__x86_64__)
    // As Embree's manual advises, for speed.
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
    RTCDevice device = rtcNewDevice("threads=1");
    require(device, "start");
    RTCScene scene = nullptr;
    std::vector<Vector> corners;
    std::map<int, Rays> sets;
    for (std::string command; std::cin >> command;) {
        int set = 0;
        if (command == "box") {
            const Vector min = readPoint();
            addBox(corners, min, readPoint());
        } else if (command == "build") {
            scene = build(device, corners);
        } else if (command == "ray") {
            std::cin >> set;
            const Vector from = readPoint();
            sets[set].push_back(between(from, readPoint()));
        } else if (command == "first") {
            size_t number = 0;
            std::cin >> set >> number;
            RTCRayHit one = sets.at(set).at(number);
            RTCRay any = one.ray;
            rtcIntersect1(scene, &one);
            rtcOccluded1(scene, &any);
            const bool hits = one.hit.geomID != RTC_INVALID_GEOMETRY_ID;
            require(hits == (any.tfar < 0), "agree with itself");
            std::cout << (hits ? one.ray.tfar : -1) << std::endl;
        } else {
            require(command == "time", "follow the command");
            int nearest = 0, width = 0, coherent = 0;
            std::cin >> set >> nearest >> width >> coherent;
            std::cout << timed(scene, sets.at(set), nearest, width, coherent) << std::endl;
        }
    }
}
