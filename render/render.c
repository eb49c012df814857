#include "render.h"

#include "base/memory.h"
#include "subjects/runner.h"

#include <omp.h>
#include <stdlib.h>

const char *const SHOWING_NAMES[SHOWING_COUNT] = {"shaded", "depth", "steps", "error"};

enum { CHUNK = RUNNER_BLOCKS * BLOCK_RAYS, MOST_STEPS_SHOWN = 128 };

// A picture is made a strip of pixels at a time. The raster method visits every primitive for each.
enum { STRIP = 1 << 16, RASTER_STRIP = 1 << 20 };

typedef struct render_thread {
    runner *kernel;
    oracle *oracle;
} render_thread;

// Rays from one point, with their answers.
typedef struct pass {
    render_thread *threads;
    size_t first;        // Its first pixel.
    const rg_view *view; // If they are all of its rays, as they stand.
    size_t count;
    rg_ray *rays;
    answer *answers;
    verdict *verdicts; // Or null.
} pass;

static bool answer_chunk(const render_plan *plan, runner *kernel, const pass *p, size_t first, size_t count) {
    const query *q = &plan->config.query;
    block *blocks = runner_blocks(kernel);
    size_t used = (count + BLOCK_RAYS - 1) / BLOCK_RAYS;
    for (size_t i = 0; i < used; i++) {
        blocks[i].shape = plan->scene.shape;
        blocks[i].count = i + 1 < used ? BLOCK_RAYS : count - i * BLOCK_RAYS;
        memcpy(blocks[i].rays, p->rays + first + i * BLOCK_RAYS, blocks[i].count * sizeof(rg_ray));
    }
    incident what;
    size_t answered = run_blocks(kernel, used, &what);
    for (size_t i = 0; i < answered; i++) {
        read_block_answers(q, &blocks[i], richest_form(q, plan->scene.shape.kind),
                           p->answers + first + i * BLOCK_RAYS);
    }
    if (answered < used) {
        report_incident(q->subject, &what, &blocks[answered].rays[what.ray]);
    }
    return answered == used;
}

// The raster method takes all of a pass at once.
static void answer_by_raster(const render_plan *plan, const pass *p) {
    const query *q = &plan->config.query;
    call c = {q->subject,         &plan->scene.shape, nullptr, p->rays, columns_of(p->rays, p->count),
              new_hits(p->count), .view = p->view};
    c.columns.threads = plan->jobs;
    find_routine(q->subject, q->method, c.shape->kind)->forms[BATCH_HIT](&c);
    for (size_t i = 0; i < p->count; i++) {
        p->answers[i] = (answer){hit_at_index(&c.out, i), HAS_RG_HIT};
    }
    free((void *)c.columns.ox);
    free(c.out.t);
}

// The rays become those that the kernel takes.
static bool answer_pass(const render_plan *plan, const pass *p) {
    const rg_shape *shape = &plan->scene.shape;
    bool rastered = plan->config.query.method == METHOD_RASTER;
#pragma omp parallel for num_threads(plan->jobs)
    for (size_t i = 0; i < p->count; i++) {
        adapt_ray(conventions_for(&plan->config, shape->kind), &p->rays[i]);
    }
    if (rastered) {
        answer_by_raster(plan, p);
    }
    bool sound = true;
    rules how = rules_for(&plan->config, shape->kind);
#pragma omp parallel num_threads(plan->jobs) reduction(&& : sound)
    {
        const render_thread *own = &p->threads[omp_get_thread_num()];
#pragma omp for schedule(dynamic)
        for (size_t first = 0; first < p->count; first += CHUNK) {
            size_t count = p->count - first < CHUNK ? p->count - first : CHUNK;
            sound = sound && (rastered || answer_chunk(plan, own->kernel, p, first, count));
            if (sound && p->verdicts) {
                judge(own->oracle, &how, shape, count, p->rays + first, p->answers + first,
                      p->verdicts + first);
            }
        }
    }
    return sound;
}

// On the same pixels as another. With no view, the rays are left to be filled in.
static pass open_pass(const render_plan *plan, const pass *like, const rg_view *view, bool judged) {
    size_t count = like->count;
    pass p = {like->threads,
              like->first,
              view && count == (size_t)view->width * view->height ? view : nullptr,
              count,
              must_have(malloc(count * sizeof(rg_ray))),
              must_have(malloc(count * sizeof(answer))),
              judged ? zeroed(count, sizeof(verdict)) : nullptr};
#pragma omp parallel for num_threads(plan->jobs)
    for (size_t i = 0; i < (view ? count : 0); i++) {
        p.rays[i] =
            rg_view_ray(view, (uint32_t)(p.first + i) % view->width, (uint32_t)(p.first + i) / view->width);
    }
    return p;
}

static void close_pass(pass *p) {
    free(p->rays);
    free(p->answers);
    free(p->verdicts);
}

static v3 point_of(const pass *p, size_t i) {
    return v3_along(v3_from(p->rays[i].origin), v3_from(p->rays[i].direction), p->answers[i].hit.t);
}

static bool is_hit(const pass *p, size_t i) {
    return p->answers[i].hit.status == RG_HIT && isfinite(p->answers[i].hit.t);
}

static double floor_height(const render_plan *plan) {
    const shape_info *s = &plan->scene;
    double depth = 0;
    for (int i = 0; i < 3; i++) {
        depth += fabs(s->axes[i].y) * v3_at(s->half, i);
    }
    return s->centre.y - depth - s->size / 256;
}

// Where a ray that goes downward meets the mirror; otherwise infinity.
static double mirror_t(const render_plan *plan, const rg_ray *ray) {
    double t = (floor_height(plan) - ray->origin.y) / ray->direction.y;
    return plan->has_mirror && t > 0 ? t : INFINITY;
}

// A kernel that gives only t is shaded with the library's normal.
static v3 facing_normal(const render_plan *plan, const pass *p, size_t i) {
    v3 n = v3_from(p->answers[i].has & HAS_NORMAL ? p->answers[i].hit.normal
                                                  : rg_first_hit(&plan->scene.shape, &p->rays[i]).normal);
    return v3_scaled(v3_unit(n), v3_dot(n, v3_from(p->rays[i].direction)) > 0 ? -1 : 1);
}

// Lights what each ray meets first, and leaves the other colours alone. Shadows are segments from the light,
// each to a point lifted clear of the band in which a march would stop.
static bool light_pass(const render_plan *plan, const pass *p, bool sees_mirror, v3 *colours) {
    const shape_info *s = &plan->scene;
    double lift = s->size * fmax(0x1p-12, 6 * plan->config.query.march.tolerance);
    pass shadows = open_pass(plan, p, nullptr, false);
    v3 *normals = zeroed(p->count, sizeof *normals);
#pragma omp parallel for num_threads(plan->jobs)
    for (size_t i = 0; i < p->count; i++) {
        double on_mirror = sees_mirror ? mirror_t(plan, &p->rays[i]) : INFINITY;
        bool hit = is_hit(p, i) && p->answers[i].hit.t < on_mirror;
        normals[i] = hit ? facing_normal(plan, p, i) : isfinite(on_mirror) ? v3_axis(1) : (v3){0};
        v3 point = hit ? point_of(p, i)
                       : v3_along(v3_from(p->rays[i].origin), v3_from(p->rays[i].direction),
                                  isfinite(on_mirror) ? on_mirror : 0);
        shadows.rays[i] =
            rg_make_segment(v3_rounded(plan->light), v3_rounded(v3_along(point, normals[i], lift)));
        p->answers[i].hit.status = hit ? RG_HIT : RG_MISS;
    }
    bool sound = answer_pass(plan, &shadows);
    size_t answered = sound ? p->count : 0;
#pragma omp parallel for num_threads(plan->jobs)
    for (size_t i = 0; i < answered; i++) {
        v3 to_light = v3_scaled(v3_unit(v3_from(shadows.rays[i].direction)), -1);
        double lit = shadows.answers[i].hit.status == RG_MISS ? fmax(v3_dot(normals[i], to_light), 0) : 0;
        double gleam =
            lit > 0
                ? 0.35 * pow(fmax(v3_dot(normals[i],
                                         v3_unit(v3_sub(to_light, v3_unit(v3_from(p->rays[i].direction))))),
                                  0),
                             48)
                : 0;
        if (is_hit(p, i)) {
            colours[i] = v3_along(
                v3_along(v3_scaled((v3){0.07, 0.1, 0.16}, 1 + 0.6 * normals[i].y), (v3){0.85, 0.5, 0.2}, lit),
                (v3){1, 1, 1}, gleam);
        } else if (normals[i].y > 0 && lit == 0) {
            colours[i] = v3_scaled(colours[i], 0.55);
        }
    }
    close_pass(&shadows);
    free(normals);
    return sound;
}

static bool shade(const render_plan *plan, const pass *seen, v3 *colours) {
    const v3 sky = {0.82, 0.86, 0.9};
    for (size_t i = 0; i < seen->count; i++) {
        colours[i] = sky;
    }
    bool sound = true;
    if (plan->has_mirror) {
        rg_view image =
            rg_mirror_view(&plan->view, (rg_vec3){0, (float)floor_height(plan), 0}, (rg_vec3){0, 1, 0});
        pass mirrored = open_pass(plan, seen, &image, false);
        // The mirror lies under the whole box, so nothing can be met before it.
        sound = answer_pass(plan, &mirrored) && light_pass(plan, &mirrored, false, colours);
        for (size_t i = 0; i < seen->count; i++) {
            colours[i] = v3_between(sky, colours[i], isfinite(mirror_t(plan, &seen->rays[i])) ? 0.5 : 0);
        }
        close_pass(&mirrored);
    }
    return sound && light_pass(plan, seen, true, colours);
}

// From dark blue through green to yellow, brighter all the way.
static v3 on_scale(double share) {
    static const v3 STOPS[] = {{0.01, 0.01, 0.1}, {0.02, 0.15, 0.27}, {0.04, 0.42, 0.2}, {0.98, 0.8, 0.02}};
    double at = 2.999 * fmin(fmax(share, 0), 1);
    return v3_between(STOPS[(int)at], STOPS[(int)at + 1], at - floor(at));
}

// Colours wait here until the whole picture is known.
typedef struct canvas {
    colour *pixels;
    float *distances; // For depth: NaN where nothing was hit.
    bool *leaks;      // For errors.
} canvas;

// The encoding is tabled by the square root, in which its steps are about even.
enum { LEVELS = 2048 };
static uint8_t encodings[LEVELS + 1];

static uint8_t encoded(double light) {
    return encodings[light > 0 ? (int)(sqrt(light < 1 ? light : 1) * LEVELS + 0.5) : 0];
}

static colour encoded_colour(v3 light) {
    return (colour){encoded(light.x), encoded(light.y), encoded(light.z)};
}

static const v3 RED = {1, 0.02, 0};

static void show_figures(const render_plan *plan, const pass *p, v3 *colours, const canvas *c,
                         render_totals *totals) {
    for (size_t i = 0; i < p->count; i++) {
        const rg_hit *hit = &p->answers[i].hit;
        if (c->distances) {
            c->distances[p->first + i] =
                is_hit(p, i) ? (float)v3_length(v3_sub(point_of(p, i), v3_from(plan->view.eye))) : NAN;
        } else if (c->leaks) {
            const verdict *v = &p->verdicts[i];
            bool is_fault = v->fault != FAULT_NONE || v->undecided;
            totals->faults += is_fault;
            totals->leaks += c->leaks[p->first + i] = v->fault == FAULT_LEAK;
            totals->worst = fmax(totals->worst, v->error);
            colours[i] = is_fault ? RED : on_scale(sqrt(v->error / ERROR_LIMIT));
        } else {
            colours[i] =
                hit->status == RG_UNRESOLVED ? RED : on_scale(log1p(hit->steps) / log1p(MOST_STEPS_SHOWN));
        }
    }
}

static void show_depths(const canvas *c, size_t count) {
    double nearest = INFINITY;
    double farthest = 0;
    for (size_t i = 0; i < count; i++) {
        nearest = fmin(nearest, c->distances[i]);
        farthest = fmax(farthest, c->distances[i]);
    }
    double per_power = 0.8 / (log(farthest / nearest) + 1e-9);
    for (size_t i = 0; i < count; i++) {
        double dimmed = 1 - log(c->distances[i] / nearest) * per_power;
        c->pixels[i] = encoded_colour(v3_scaled((v3){1, 1, 1}, dimmed * dimmed));
    }
}

// A leak is one pixel, and is marked by a cross that can be seen.
static void mark_leaks(const canvas *c, long width, long count) {
    const colour magenta = {255, 0, 255};
    for (long i = 0; i < count; i++) {
        for (long arm = -4; arm <= 4 && c->leaks[i]; arm++) {
            c->pixels[i % width + arm >= 0 && i % width + arm < width ? i + arm : i] = magenta;
            c->pixels[i + arm * width >= 0 && i + arm * width < count ? i + arm * width : i] = magenta;
        }
    }
}

static bool render_strip(const render_plan *plan, const pass *strip, const canvas *c, render_totals *totals) {
    pass seen = open_pass(plan, strip, &plan->view, plan->shown == SHOW_ERROR);
    v3 *colours = zeroed(seen.count, sizeof *colours);
    bool sound = answer_pass(plan, &seen);
    for (size_t i = 0; i < seen.count && sound; i++) {
        totals->hits += is_hit(&seen, i);
        totals->unresolved += seen.answers[i].hit.status == RG_UNRESOLVED;
    }
    if (sound && plan->shown == SHOW_SHADED) {
        sound = shade(plan, &seen, colours);
    } else if (sound) {
        show_figures(plan, &seen, colours, c, totals);
    }
#pragma omp parallel for num_threads(plan->jobs)
    for (size_t i = 0; i < seen.count; i++) {
        c->pixels[seen.first + i] = encoded_colour(colours[i]);
    }
    free(colours);
    close_pass(&seen);
    return sound;
}

bool render(const render_plan *plan, colour *pixels, render_totals *totals) {
    for (int i = 0; i <= LEVELS; i++) {
        encodings[i] = (uint8_t)lround(255 * pow((double)i / LEVELS, 2 / 2.2));
    }
    size_t count = (size_t)plan->view.width * plan->view.height;
    size_t most = plan->config.query.method == METHOD_RASTER ? RASTER_STRIP : STRIP;
    canvas c = {pixels, plan->shown == SHOW_DEPTH ? zeroed(count, sizeof(float)) : nullptr,
                plan->shown == SHOW_ERROR ? zeroed(count, sizeof(bool)) : nullptr};
    render_thread *threads = zeroed((size_t)plan->jobs, sizeof *threads);
    for (int i = 0; i < plan->jobs; i++) {
        threads[i] = (render_thread){open_runner(&plan->config.query), open_oracle()};
    }
    bool sound = true;
    for (size_t first = 0; first < count && sound; first += most) {
        sound = render_strip(
            plan, &(pass){threads, first, .count = count - first < most ? count - first : most}, &c, totals);
    }
    if (c.distances) {
        show_depths(&c, count);
    }
    if (c.leaks) {
        mark_leaks(&c, plan->view.width, (long)count);
    }
#pragma omp parallel for num_threads(plan->jobs) schedule(static, 1)
    for (int i = 0; i < plan->jobs; i++) {
        close_runner(threads[i].kernel);
        close_oracle(threads[i].oracle);
    }
    free(threads);
    free(c.distances);
    free(c.leaks);
    return sound;
}
