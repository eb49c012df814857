// A first pass that settles a sphere's clearly right answers, several rays at a time.
//
// A sphere's lowest value on a stretch is at its closest approach, so rules 1 to 3 need no search and no
// branch. Whatever is not a clear pass here is left to the full rules.
#include "oracle/internal.h"
#include "shapes/sphere.c" // NOLINT(bugprone-suspicious-include): the same geometry, on lanes.

#include <float.h>

enum { OX, OY, OZ, DX, DY, DZ, TMIN, TMAX, T, NX, NY, NZ, FACING, COLUMNS };
enum { MOST_RAYS = 64 };

typedef struct columns {
    double at[COLUMNS][MOST_RAYS];
    uint64_t plain, hits, has_normal; // One bit for each ray.
} columns;

// A miss takes tmax for its t. NaN in a ray raises the floating-point flag that voids the pass.
static void gather(const judge_batch *cases, size_t first, size_t count, columns *c) {
    static const rg_ray HARMLESS = {{1, 1, 1}, {1, 0, 0}, 0, 1};
    static const answer MISS = {.hit.status = RG_MISS};
    c->plain = c->hits = c->has_normal = 0;
    for (size_t i = 0; i < (count + LANES - 1) / LANES * LANES; i++) {
        const rg_ray *ray = i < count ? &cases->rays[first + i] : &HARMLESS;
        const answer *given = i < count ? &cases->answers[first + i] : &MISS;
        const rg_hit *h = &given->hit;
        bool hit = (h->status == RG_HIT) & (ray->tmin < h->t) & (h->t < ray->tmax) & (h->primitive == 0);
        bool plain = (i < count) & (hit | (h->status == RG_MISS)) & (ray->tmin <= ray->tmax);
        c->plain |= (uint64_t)plain << i;
        c->hits |= (uint64_t)hit << i;
        c->has_normal |= (uint64_t)(hit & ((given->has & HAS_NORMAL) != 0)) << i;
        const float ends[] = {ray->tmax, h->t};
        const rg_vec3 *normals[] = {&HARMLESS.direction, &h->normal};
        rg_vec3 normal = *normals[c->has_normal >> i & 1];
        const float numbers[COLUMNS] = {ray->origin.x,
                                        ray->origin.y,
                                        ray->origin.z,
                                        ray->direction.x,
                                        ray->direction.y,
                                        ray->direction.z,
                                        ray->tmin,
                                        ray->tmax,
                                        ends[hit],
                                        normal.x,
                                        normal.y,
                                        normal.z,
                                        (float)((given->has & HAS_ENTERING) != 0) *
                                            (float)(1 - 2 * h->entering)};
#pragma GCC unroll 16
        for (int column = 0; column < COLUMNS; column++) {
            c->at[column][i] = numbers[column];
        }
    }
}

NUMBER_OP num column(const columns *c, int which, size_t at) {
    return exact_lanes(INTRINSIC(loadu)(&c->at[which][at]));
}

NUMBER_OP vec column3(const columns *c, int which, size_t at) {
    return (vec){column(c, which, at), column(c, which + 1, at), column(c, which + 2, at)};
}

NUMBER_OP num t_column(const columns *c, int which, size_t at) {
    return clamped(column(c, which, at), exact(-FLT_MAX), exact(FLT_MAX));
}

NUMBER_OP num value_at(const body *b, const line *ray, num t) {
    vec point = point_at(ray, t);
    return value(b, &point);
}

// The lanes whose normal and facing surely fit the nearest surface point, or one within reach of it.
NUMBER_OP unsigned claims_fit(const body *b, const line *ray, const columns *c, size_t at, const face *f,
                              num reach) {
    const double slack = ERROR_LIMIT * unit_roundoff();
    num curvature = divide(exact(1), b->radius);
    vec normal = column3(c, NX, at);
    num length2 = norm2(normal);
    unsigned normal_fits =
        lanes_within(sub(norm2(minus(normal, f->normal)), square(mul(reach, curvature))), 0) &
        lanes_within(length2, 1 + 2 * slack) & lanes_exceeding(length2, 1 - 1.99 * slack);
    num turn = mul(root(sub(square(reach), square(f->distance))), curvature);
    num against = neg(mul(column(c, FACING, at), dot(f->normal, ray->direction)));
    return (normal_fits | ~(unsigned)(c->has_normal >> at)) &
           lanes_within(sub(against, mul(turn, ray->speed)), 0);
}

static __attribute__((flatten)) void screen_lanes(const body *b, const columns *c, size_t at,
                                                  verdict *verdicts) {
    vec direction = column3(c, DX, at);
    line ray = {minus(column3(c, OX, at), b->anchor), direction, norm(direction)};
    num unit = scaled(far_side(b, &ray.origin), unit_roundoff());
    num per_unit = divide(exact(1), unit);
    num tmin = t_column(c, TMIN, at);
    num tmax = t_column(c, TMAX, at);
    num t = t_column(c, T, at);
    num closest = most(nearest(b, &ray), tmin);
    num first = value_at(b, &ray, tmin);

    // Rule 2 is broken by as much as the ray is both outside and inside; below zero, it keeps to one side.
    num whole = mul(least(most(first, value_at(b, &ray, tmax)), neg(value_at(b, &ray, least(closest, tmax)))),
                    per_unit);
    vec point = point_at(&ray, t);
    face f = only_face(b, &point, 0);
    num skipped = least(most(first, value(b, &point)), neg(value_at(b, &ray, least(closest, t))));
    num errors[] = {positive_part(whole), mul(most(f.distance, skipped), per_unit)};

    unsigned hits = (unsigned)(c->hits >> at);
    unsigned passes = (~hits & lanes_within(errors[0], ERROR_LIMIT)) |
                      (hits & lanes_within(errors[1], ERROR_LIMIT) &
                       claims_fit(b, &ray, c, at, &f, scaled(unit, ERROR_LIMIT)));
    unsigned forced_hit = lanes_exceeding(whole, ERROR_LIMIT);
    unsigned forced_miss = lanes_exceeding(neg(whole), ERROR_LIMIT);
    unsigned sure = forced_hit | forced_miss | lanes_within(absolute(whole), ERROR_LIMIT);
    unsigned outside = lanes_exceeding(mul(first, per_unit), ERROR_LIMIT);
    unsigned inside = lanes_exceeding(neg(mul(first, per_unit)), ERROR_LIMIT);
    unsigned settled = has_given_up() ? 0 : (unsigned)(c->plain >> at) & passes & sure & EVERY_LANE;
    for (; settled; settled &= settled - 1) {
        int lane = __builtin_ctz(settled);
        verdicts[lane] =
            (verdict){.error = fabs(errors[hits >> lane & 1].minus_low[lane]),
                      .forced_hit = forced_hit >> lane & 1,
                      .forced_miss = forced_miss >> lane & 1,
                      .start = (start_side)(START_ON_SURFACE + (inside >> lane & 1) - (outside >> lane & 1)),
                      .bits = FILTER_BITS};
    }
}

void TYPED(screen_sphere)(const judge_batch *cases) {
    body b = {0};
    prepare(&b, &cases->shape->as);
    for (size_t first = 0; first < cases->count; first += MOST_RAYS) {
        size_t count = cases->count - first < MOST_RAYS ? cases->count - first : MOST_RAYS;
        columns c;
        gather(cases, first, count, &c);
        for (size_t at = 0; at < count; at += LANES) {
            screen_lanes(&b, &c, at, &cases->verdicts[first + at]);
        }
    }
}
