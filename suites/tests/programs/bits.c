// Prints a hash of the library's answers for each shape and method, to compare between compilers and
// processors. It fails if a query allocates, or if threads change an answer. Link with -Wl,--wrap=malloc and
// likewise for calloc and aligned_alloc.
#include <math.h>
#include <pthread.h>
#include <raygauge/raygauge.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { RAYS = 4000, BALLS = 100 };

static atomic_int allocations;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-use-internal-linkage): the linker
// chooses these names.
#define COUNTED(name, parameters, arguments)                                                                 \
    void *__real_##name parameters;                                                                          \
    void *__wrap_##name parameters;                                                                          \
    void *__wrap_##name parameters {                                                                         \
        allocations++;                                                                                       \
        return __real_##name arguments;                                                                      \
    }
COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-use-internal-linkage)

static float columns[6][RAYS];

// From -1 to 1, and exact in binary32.
static float draw(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (float)(state >> 40) * 0x1p-23F - 1;
}

static uint64_t mixed_in(uint64_t hash, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
    }
    return hash;
}

typedef struct trial {
    const rg_shape *shape;
    rg_march_options options;
    uint64_t hash;
} trial;

static void *run_trial(void *context) {
    trial *t = context;
    float batch[4][RAYS];
    rg_march_batch(t->shape,
                   &(rg_rays){RAYS, columns[0], columns[1], columns[2], columns[3], columns[4], columns[5]},
                   &t->options, &(rg_hits){nullptr, batch[0], batch[1], batch[2], batch[3]});
    t->hash = mixed_in(1, batch, sizeof batch);
    for (int i = 0; i < RAYS; i++) {
        rg_ray ray = rg_make_ray((rg_vec3){columns[0][i], columns[1][i], columns[2][i]},
                                 (rg_vec3){columns[3][i], columns[4][i], columns[5][i]});
        rg_hit hit = rg_march(t->shape, &ray, &t->options);
        t->hash = mixed_in(t->hash, &hit, offsetof(rg_hit, exact) + sizeof hit.exact);
    }
    return nullptr;
}

static bool report(const char *name, rg_shape shape) {
    bool sound = !shape.problem;
    for (rg_method method = RG_MARCH; method <= RG_EXACT; method++) {
        trial alone = {&shape, rg_default_march_options()};
        alone.options.method = method;
        trial together[2] = {alone, alone};
        int before = allocations;
        run_trial(&alone);
        sound &= allocations == before;
        pthread_t other;
        sound &= pthread_create(&other, nullptr, run_trial, &together[1]) == 0;
        run_trial(&together[0]);
        pthread_join(other, nullptr);
        sound &= together[0].hash == alone.hash && together[1].hash == alone.hash;
        printf("%s, method %d: %016llx\n", name, method, (unsigned long long)alone.hash);
    }
    rg_free_shape(&shape);
    return sound;
}

static bool report_simple_shapes(void) {
    static const rg_definition USUAL = {{-0.7F, -0.6F, -0.5F, 0.6F, 0.4F, 0.7F, 0.3F, 0.1F, -0.9F}};
    bool sound = true;
#define REPORT(kind, name) sound &= report(#name, rg_make_shape(kind, &USUAL));
    RG_SHAPES(REPORT)
    return sound;
}

static bool report_scenes(void) {
    rg_vec3 vertices[] = {{-1, -1, -1}, {1.1F, 1, -1}, {1, -1.2F, 1}, {-1, 1, 0.9F}};
    uint32_t corners[] = {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2};
    rg_node balls[BALLS];
    for (int i = 0; i < BALLS; i++) {
        rg_vec3 centre;
        centre.x = draw();
        centre.y = draw();
        centre.z = draw();
        balls[i] = rg_leaf(rg_make_sphere(centre, 0.2F));
    }
    rg_node box = rg_leaf(rg_make_box(vertices[0], (rg_vec3){1, 1, 1}));
    rg_node parts[] = {{RG_ROTATE, .parts = &box, 1, .as.rotate = {{1, 2, 3}, 25}},
                       {RG_UNION, .parts = balls, BALLS}};
    bool sound = report("mesh", rg_make_mesh(&(rg_mesh_arrays){vertices, 4, corners, 4}, 1));
    sound &= report("difference", rg_compose(&(rg_node){RG_DIFFERENCE, .parts = parts, 2}));
    sound &= report("blend", rg_compose(&(rg_node){RG_SMOOTH_UNION, .parts = balls, 8, .as.smooth = {0.3F}}));
    sound &= report("noise",
                    rg_compose(&(rg_node){RG_DISPLACE, .parts = &box, 1, .as.displace = {0.5F, 0.1F, 2}}));
    return sound && allocations > 0;
}

int main(void) {
    // Some rays are parallel to a face, and some are invalid.
    for (int i = 0; i < 3 * RAYS; i++) {
        float from = columns[i % 3][i / 3] = i % 997 == 0 ? NAN : 4 * draw();
        columns[3 + i % 3][i / 3] = i % 31 == 0 ? 0 : draw() - from;
    }
    bool sound = report_simple_shapes();
    return report_scenes() && sound ? 0 : 1;
}
