// Embree, with each shape as the one primitive of a scene: a point sphere, a triangle, and a round or a cone
// linear curve of constant radius for the capsule and the cylinder. Batches go through 16-ray packets.
#include "last_shape.h"

#include <math.h>
#include <raygauge/plugin.h>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#define INTERSECT1(scene, ray) rtcIntersect1(scene, ray, NULL)
#define INTERSECT16(valid, scene, rays) rtcIntersect16(valid, scene, rays, NULL)
#else
#include <embree3/rtcore.h>
static struct RTCIntersectContext context;
#define INTERSECT1(scene, ray) rtcIntersect1(scene, &context, ray)
#define INTERSECT16(valid, scene, rays) rtcIntersect16(valid, scene, &context, rays)
#endif

const char raygauge_conventions[] = "any-direction";

enum { PACKET = 16 };

static RTCScene build_scene(enum RTCGeometryType type, const float *vertices) {
    static RTCDevice device;
    if (!device) {
        device = rtcNewDevice("threads=1");
#if RTC_VERSION_MAJOR < 4
        rtcInitIntersectContext(&context);
#endif
    }
    RTCGeometry geometry = rtcNewGeometry(device, type);
    bool triangle = type == RTC_GEOMETRY_TYPE_TRIANGLE;
    size_t count = triangle ? 3 : type == RTC_GEOMETRY_TYPE_SPHERE_POINT ? 1 : 2;
    size_t stride = (triangle ? 3 : 4) * sizeof(float);
    memcpy(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0,
                                   triangle ? RTC_FORMAT_FLOAT3 : RTC_FORMAT_FLOAT4, stride, count),
           vertices, stride * count);
    if (count > 1) {
        size_t size = (triangle ? 3 : 1) * sizeof(unsigned);
        memcpy(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0,
                                       triangle ? RTC_FORMAT_UINT3 : RTC_FORMAT_UINT, size, 1),
               (unsigned[]){0, 1, 2}, size);
    }
    rtcCommitGeometry(geometry);
    RTCScene scene = rtcNewScene(device);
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
        scene = build_scene(type, curve ? (float[]){n[0], n[1], n[2], n[6], n[3], n[4], n[5], n[6]} : n);
    }
    return scene;
}

// Embree's interval is closed, and ours open. Its t_min may not be negative.
static inline float just_after(float t_min) {
    return t_min > 0 ? nextafterf(t_min, INFINITY) : 0x1p-126F;
}

static inline float trace(RTCScene scene, RAYGAUGE_RAY) {
    struct RTCRayHit query = {.ray = {origin[0], origin[1], origin[2], just_after(t_min), direction[0],
                                      direction[1], direction[2], 0, t_max, ~0U, 0, 0},
                              .hit.geomID = RTC_INVALID_GEOMETRY_ID};
    INTERSECT1(scene, &query);
    return query.ray.tfar;
}

static void trace_batch(RTCScene scene, const raygauge_rays *rays, float *t) {
    for (size_t at = 0; at < rays->count; at += PACKET) {
        size_t count = rays->count - at < PACKET ? rays->count - at : PACKET;
        struct RTCRayHit16 query;
        _Alignas(64) int valid[PACKET];
        for (size_t i = 0; i < PACKET; i++) {
            size_t from = at + (i < count ? i : 0);
            valid[i] = i < count ? -1 : 0;
            query.ray.org_x[i] = rays->ox[from];
            query.ray.org_y[i] = rays->oy[from];
            query.ray.org_z[i] = rays->oz[from];
            query.ray.dir_x[i] = rays->dx[from];
            query.ray.dir_y[i] = rays->dy[from];
            query.ray.dir_z[i] = rays->dz[from];
            query.ray.tnear[i] = just_after(rays->t_min[from]);
            query.ray.tfar[i] = rays->t_max[from];
            query.ray.time[i] = 0;
            query.ray.mask[i] = ~0U;
            query.ray.flags[i] = 0;
            query.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
        }
        INTERSECT16(valid, scene, &query);
        memcpy(t + at, query.ray.tfar, count * sizeof *t);
    }
}

#define DEFINE_SHAPE(shape, type, key, ...)                                                                  \
    float raygauge_##shape##_hit(__VA_ARGS__, RAYGAUGE_RAY) {                                                \
        return trace(scene_for(type, key), origin, direction, t_min, t_max);                                 \
    }                                                                                                        \
    void raygauge_##shape##_hit_batch(__VA_ARGS__, const raygauge_rays *rays, float *t) {                    \
        trace_batch(scene_for(type, key), rays, t);                                                          \
    }

DEFINE_SHAPE(sphere, RTC_GEOMETRY_TYPE_SPHERE_POINT, ball_key(centre, radius), const float centre[3],
             float radius)
DEFINE_SHAPE(cylinder, RTC_GEOMETRY_TYPE_CONE_LINEAR_CURVE, pair_key(a, b, radius), const float a[3],
             const float b[3], float radius)
DEFINE_SHAPE(capsule, RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE, pair_key(a, b, radius), const float a[3],
             const float b[3], float radius)
DEFINE_SHAPE(triangle, RTC_GEOMETRY_TYPE_TRIANGLE, triangle_key(a, b, c), const float a[3], const float b[3],
             const float c[3])
