// Embree, with each shape as the one primitive of a scene: a point sphere, a triangle, and a round or a cone
// linear curve of constant radius for the capsule and the cylinder. A mesh is one triangle geometry, built at
// the default quality. Batches go through 16-ray packets.
#include "last_shape.h"

#include <math.h>
#include <raygauge/plugin.h>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#define QUERY(call, ...) call(__VA_ARGS__, nullptr)
#define QUERY16(call, Arguments, valid, scene, rays, coherent)                                               \
    do {                                                                                                     \
        struct RTC##Arguments arguments;                                                                     \
        rtcInit##Arguments(&arguments);                                                                      \
        arguments.flags = (coherent) ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;          \
        call(valid, scene, rays, &arguments);                                                                \
    } while (0)
#else
#include <embree3/rtcore.h>
static struct RTCIntersectContext contexts[2];
#define QUERY(call, scene, ray) call(scene, contexts, ray)
#define QUERY16(call, Arguments, valid, scene, rays, coherent)                                               \
    call(valid, scene, &contexts[(coherent) != 0], rays)
#endif

const char raygauge_conventions[] = "any-direction forward-intervals";

enum { PACKET = 16 };

static RTCDevice the_device(void) {
    static RTCDevice device;
    if (!device) {
        device = rtcNewDevice("threads=1");
#if RTC_VERSION_MAJOR < 4
        rtcInitIntersectContext(&contexts[0]);
        rtcInitIntersectContext(&contexts[1]);
        contexts[1].flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
#endif
    }
    return device;
}

static RTCScene build_scene(enum RTCGeometryType type, const float *vertices, size_t vertex_count,
                            const uint32_t *indices, size_t count) {
    RTCGeometry geometry = rtcNewGeometry(the_device(), type);
    bool triangle = type == RTC_GEOMETRY_TYPE_TRIANGLE;
    size_t stride = (triangle ? 3 : 4) * sizeof(float);
    memcpy(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0,
                                   triangle ? RTC_FORMAT_FLOAT3 : RTC_FORMAT_FLOAT4, stride, vertex_count),
           vertices, stride * vertex_count);
    if (type != RTC_GEOMETRY_TYPE_SPHERE_POINT) {
        size_t size = (triangle ? 3 : 1) * sizeof(unsigned);
        memcpy(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0,
                                       triangle ? RTC_FORMAT_UINT3 : RTC_FORMAT_UINT, size, count),
               indices, size * count);
    }
    rtcCommitGeometry(geometry);
    RTCScene scene = rtcNewScene(the_device());
    rtcSetSceneFlags(scene, ROBUST ? RTC_SCENE_FLAG_ROBUST : RTC_SCENE_FLAG_NONE);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    return scene;
}

static inline RTCScene scene_for(enum RTCGeometryType type, shape_key key) {
    static RTCScene scene;
    if (is_new_shape((int)type, &key)) {
        if (scene) {
            rtcReleaseScene(scene);
        }
        const float *n = key.numbers;
        bool curve =
            type == RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE || type == RTC_GEOMETRY_TYPE_CONE_LINEAR_CURVE;
        unsigned corners = type == RTC_GEOMETRY_TYPE_TRIANGLE ? 3 : 1;
        scene = build_scene(type, curve ? (float[]){n[0], n[1], n[2], n[6], n[3], n[4], n[5], n[6]} : n,
                            curve ? 2 : corners, (uint32_t[]){0, 1, 2}, 1);
    }
    return scene;
}

// Embree's interval is closed, and ours open. Its t_min may not be negative.
static inline float just_after(float t_min) {
    uint32_t bits = 0;
    memcpy(&bits, &t_min, sizeof bits);
    bits = t_min > 0 ? bits + 1 : 0x00800000;
    memcpy(&t_min, &bits, sizeof bits);
    return t_min;
}

static inline struct RTCRay their_ray(RAYGAUGE_RAY) {
    return (struct RTCRay){origin[0],
                           origin[1],
                           origin[2],
                           just_after(t_min),
                           direction[0],
                           direction[1],
                           direction[2],
                           0,
                           t_max,
                           ~0U,
                           0,
                           0};
}

static inline float trace(RTCScene scene, RAYGAUGE_RAY) {
    struct RTCRayHit query = {.ray = their_ray(origin, direction, t_min, t_max),
                              .hit.geomID = RTC_INVALID_GEOMETRY_ID};
    QUERY(rtcIntersect1, scene, &query);
    return query.ray.tfar;
}

// Returns how many rays the packet has.
static inline size_t fill_packet(struct RTCRay16 *packet, int valid[PACKET], const raygauge_rays *rays,
                                 size_t at) {
    size_t count = rays->count - at < PACKET ? rays->count - at : PACKET;
    float *const to[] = {packet->org_x, packet->org_y, packet->org_z, packet->dir_x,
                         packet->dir_y, packet->dir_z, packet->tnear, packet->tfar};
    const float *const from[] = {rays->ox, rays->oy, rays->oz,    rays->dx,
                                 rays->dy, rays->dz, rays->t_min, rays->t_max};
#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof to / sizeof *to; i++) {
        if (count == PACKET) {
            memcpy(to[i], from[i] + at, PACKET * sizeof(float));
        } else {
            memcpy(memset(to[i], 0, PACKET * sizeof(float)), from[i] + at, count * sizeof(float));
        }
    }
    for (int i = 0; i < PACKET; i++) {
        valid[i] = i < (int)count ? -1 : 0;
        packet->tnear[i] = just_after(packet->tnear[i]);
        packet->time[i] = 0;
        packet->mask[i] = ~0U;
        packet->flags[i] = 0;
    }
    return count;
}

static void trace_batch(RTCScene scene, const raygauge_rays *rays, float *t) {
    for (size_t at = 0; at < rays->count; at += PACKET) {
        struct RTCRayHit16 query;
        alignas(64) int valid[PACKET];
        size_t count = fill_packet(&query.ray, valid, rays, at);
        memset(query.hit.geomID, 0xff, sizeof query.hit.geomID);
        QUERY16(rtcIntersect16, IntersectArguments, valid, scene, &query, rays->coherent);
        memcpy(t + at, query.ray.tfar, count * sizeof *t);
    }
}

void *raygauge_mesh_build(const float *vertices, size_t vertex_count, const uint32_t *corners,
                          size_t triangle_count) {
    return build_scene(RTC_GEOMETRY_TYPE_TRIANGLE, vertices, vertex_count, corners, triangle_count);
}

void raygauge_mesh_free(void *mesh) {
    rtcReleaseScene(mesh);
}

// An occluded ray comes back with a tfar of minus infinity.
int raygauge_mesh_any_hit(void *mesh, RAYGAUGE_RAY) {
    struct RTCRay ray = their_ray(origin, direction, t_min, t_max);
    QUERY(rtcOccluded1, mesh, &ray);
    return ray.tfar == -INFINITY;
}

void raygauge_mesh_any_hit_batch(void *mesh, const raygauge_rays *rays, uint8_t *hit) {
    for (size_t at = 0; at < rays->count; at += PACKET) {
        struct RTCRay16 packet;
        alignas(64) int valid[PACKET];
        size_t count = fill_packet(&packet, valid, rays, at);
        QUERY16(rtcOccluded16, OccludedArguments, valid, mesh, &packet, rays->coherent);
        for (size_t i = 0; i < count; i++) {
            hit[at + i] = packet.tfar[i] == -INFINITY;
        }
    }
}

#define DEFINE_SHAPE(shape, scene, ...)                                                                      \
    float raygauge_##shape##_hit(__VA_ARGS__, RAYGAUGE_RAY) {                                                \
        return trace(scene, origin, direction, t_min, t_max);                                                \
    }                                                                                                        \
    void raygauge_##shape##_hit_batch(__VA_ARGS__, const raygauge_rays *rays, float *t) {                    \
        trace_batch(scene, rays, t);                                                                         \
    }

DEFINE_SHAPE(sphere, scene_for(RTC_GEOMETRY_TYPE_SPHERE_POINT, ball_key(centre, radius)),
             const float centre[3], float radius)
DEFINE_SHAPE(cylinder, scene_for(RTC_GEOMETRY_TYPE_CONE_LINEAR_CURVE, pair_key(a, b, radius)),
             const float a[3], const float b[3], float radius)
DEFINE_SHAPE(capsule, scene_for(RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE, pair_key(a, b, radius)),
             const float a[3], const float b[3], float radius)
DEFINE_SHAPE(triangle, scene_for(RTC_GEOMETRY_TYPE_TRIANGLE, triangle_key(a, b, c)), const float a[3],
             const float b[3], const float c[3])
DEFINE_SHAPE(mesh, mesh, void *mesh)
