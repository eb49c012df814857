// From what lies before and behind each fragment: which bodies are cavities, and where the solid's surface
// is.
#include "fragments.h"

#include "oracle/oracle.h"

#include <fenv.h>
#include <stdlib.h>

typedef struct sounding {
    const mesh_index *index;
    mesh_solid *solid;
    fragment *fragments;
    size_t fragment_count;
    residues around; // The last point that was looked at.
} sounding;

// In long double: a point may be as near to a facet as 2^-40 of its size.
static int sign_of_volume(v3 a, v3 b, v3 c) {
    long double volume = a.x * ((long double)b.y * c.z - (long double)b.z * c.y) +
                         a.y * ((long double)b.z * c.x - (long double)b.x * c.z) +
                         a.z * ((long double)b.x * c.y - (long double)b.y * c.x);
    return (volume > 0) - (volume < 0);
}

// 1 if the probe from the point goes through the facet along its normal, -1 if against it, and otherwise 0.
static int probe_through(const facet *f, v3 point) {
    v3 to[] = {v3_sub(v3_from(f->corners[0]), point), v3_sub(v3_from(f->corners[1]), point),
               v3_sub(v3_from(f->corners[2]), point)};
    int sense = sign_of_volume(to[0], to[1], to[2]);
    for (int i = 0; i < 3 && sense != 0; i++) {
        sense = sign_of_volume(v3_from(PROBE), to[i], to[(i + 1) % 3]) == sense ? sense : 0;
    }
    return sense;
}

// One step before the fragment (side 1), or behind it (-1). Returns the weight there. A body of one patch is
// taken to be just behind its own facets, as a step may be longer than it is thick.
static int64_t look_at(sounding *s, const fragment *c, int side) {
    const shell_facet *facets = s->solid->facets;
    uint32_t own = facets[c->facet].body;
    v3 p = v3_along(c->point, c->step, side);
    size_t count = 0;
    const uint32_t *near = facets_near(
        s->index, &(stretch){{p.x, p.y, p.z}, {PROBE.x, PROBE.y, PROBE.z}, 0, 0x1p300}, 0, &count);
    s->around.count = 0;
    for (const uint32_t *at = near; at < near + count; at++) {
        if (facets[*at].body != own || facets[own].has_many_patches) {
            add_residue(&s->around, facets[*at].body,
                        facets[*at].coefficient * probe_through(&s->index->facets[*at], p));
        }
    }
    add_residue(&s->around, own, !facets[own].has_many_patches && side * facets[c->facet].coefficient < 0);
    return sum_windings(s->solid, &s->around);
}

static int64_t turns_of(const sounding *s, uint32_t body) {
    for (size_t i = 0; i < s->around.count; i++) {
        if (s->around.list[i].key == body) {
            return s->around.list[i].value;
        }
    }
    return 0;
}

// A body's fragments lie together, from `first` on. Returns the end of them.
static size_t end_of_body(const sounding *s, size_t first) {
    const shell_facet *facets = s->solid->facets;
    size_t end = first;
    while (end < s->fragment_count &&
           facets[s->fragments[end].facet].body == facets[s->fragments[first].facet].body) {
        end++;
    }
    return end;
}

// Whether, as it is wound, every fragment has some of the body beside it, and the body is all wound one way.
static bool is_well_wound(sounding *s, uint32_t body, size_t first, size_t end) {
    bool well = s->solid->facets[body].has_many_patches && !s->solid->facets[body].is_unbalanced;
    int64_t least = 0;
    int64_t most = 0;
    for (size_t i = first; i < end && well; i++) {
        look_at(s, &s->fragments[i], 1);
        int64_t before = turns_of(s, body);
        look_at(s, &s->fragments[i], -1);
        int64_t sum = before + turns_of(s, body);
        least = sum < least ? sum : least;
        most = sum > most ? sum : most;
        well = sum != 0 && (least == 0 || most == 0);
    }
    return well;
}

// What holds it has been weighed already, and it has not.
static void weigh_body(sounding *s, uint32_t body, size_t first, size_t end) {
    residues holders = {0};
    look_at(s, &s->fragments[first], 1);
    for (size_t k = 0; k < s->around.count; k++) {
        add_residue(&holders, s->around.list[k].key, s->solid->facets[s->around.list[k].key].weight != 0);
    }
    int64_t weight = sum_windings(s->solid, &holders);
    for (size_t i = 2 * first; i < 2 * end && holders.count > 0; i++) {
        look_at(s, &s->fragments[i / 2], i % 2 ? 1 : -1);
        for (size_t k = 0; k < holders.count; k++) {
            holders.list[k].value = turns_of(s, holders.list[k].key);
        }
        weight = sum_windings(s->solid, &holders);
    }
    s->solid->facets[body].weight = (int)(weight > 0 ? -weight : 1 - weight);
    free(holders.list);
}

typedef struct measures {
    v3 lower, upper;
    double area, volume, volume_rounding; // Twice, six times and eight times as much.
} measures;

static measures *measure_bodies(const sounding *s) {
    measures *all = zeroed(s->index->count, sizeof *all);
    for (size_t i = 0; i < s->index->count; i++) {
        all[i].lower = all[i].upper = v3_from(s->index->facets[i].corners[0]);
    }
    for (uint32_t i = 0; i < s->index->count; i++) {
        const shell_facet *role = &s->solid->facets[i];
        const facet *f = &s->index->facets[i];
        measures *m = &all[role->body];
        for (const rg_vec3 *c = f->corners; c < f->corners + 3; c++) {
            m->lower = (v3){fmin(m->lower.x, c->x), fmin(m->lower.y, c->y), fmin(m->lower.z, c->z)};
            m->upper = (v3){fmax(m->upper.x, c->x), fmax(m->upper.y, c->y), fmax(m->upper.z, c->z)};
        }
        v3 normal = role->first_copy == i ? area_normal(f) : (v3){0};
        v3 apex = v3_from(s->index->facets[role->body].corners[0]);
        m->area += v3_length(normal);
        m->volume += role->turn * v3_dot(normal, v3_sub(v3_from(f->corners[0]), apex));
        m->volume_rounding += rounding_along(f, normal);
    }
    return all;
}

// In a body of one patch, a facet's coefficient becomes its `outward`.
static void orient_by_volume(sounding *s, const measures *bodies) {
    for (shell_facet *f = s->solid->facets; f < s->solid->facets + s->index->count; f++) {
        const measures *m = &bodies[f->body];
        if (!s->solid->facets[f->body].has_many_patches) {
            bool is_flat =
                fabs(m->volume) <= m->volume_rounding || s->solid->facets[f->first_copy].coefficient == 0;
            int with_patch = m->volume > 0 ? 1 : -1;
            f->outward = is_flat ? 0 : f->turn * with_patch;
            f->coefficient = f->coefficient != 0 ? f->outward : 0;
            s->solid->thinnest = fmin(s->solid->thinnest, is_flat ? 0 : fabs(m->volume) / m->area);
        }
    }
}

typedef struct ordering {
    const shell_facet *facets;
    const measures *bodies;
} ordering;

// Bodies with larger boxes come first.
static int by_body_size(const void *a, const void *b, void *context) {
    const ordering *o = context;
    uint32_t first = o->facets[((const fragment *)a)->facet].body;
    uint32_t second = o->facets[((const fragment *)b)->facet].body;
    double excess = v3_length(v3_sub(o->bodies[second].upper, o->bodies[second].lower)) -
                    v3_length(v3_sub(o->bodies[first].upper, o->bodies[first].lower));
    return excess != 0 ? (excess > 0) - (excess < 0) : (int)first - (int)second;
}

// What a facet's fragments were found to be.
typedef struct findings {
    bool faces_out, faces_in, is_thin, is_inner;
} findings;

static void find_sides(sounding *s) {
    shell_facet *facets = s->solid->facets;
    findings *found = zeroed(s->index->count, sizeof *found);
    for (fragment *c = s->fragments; c < s->fragments + s->fragment_count; c++) {
        int solid_sides = (look_at(s, c, 1) > 0) + 2 * (look_at(s, c, -1) > 0);
        bool is_inner = solid_sides == 3 || (solid_sides == 0 && facets[facets[c->facet].body].weight < 0);
        findings *f = &found[c->facet];
        f->faces_in |= solid_sides == 1;
        f->faces_out |= solid_sides == 2;
        f->is_thin |= solid_sides == 0 && !is_inner;
        f->is_inner |= is_inner;
        facets[facets[c->facet].patch].is_exposed |= !is_inner;
        c->is_inner = is_inner;
    }
    for (shell_facet *f = facets; f < facets + s->index->count; f++) {
        findings own = found[f->first_copy];
        f->outward = own.is_thin ? 0 : (own.faces_out - own.faces_in) * f->turn * facets[f->first_copy].turn;
        f->has_inner_part = own.is_inner;
        s->solid->thinnest = own.is_thin ? 0 : s->solid->thinnest;
    }
    free(found);
}

static bool may_have_crack(const sounding *s, uint32_t number) {
    v3 normal = area_normal(&s->index->facets[number]);
    return s->solid->facets[number].is_overlaid && (normal.x != 0) + (normal.y != 0) + (normal.z != 0) > 1;
}

// null if no fragment is inner, or all are.
static mesh_index *boundary_of(const sounding *s, bool with_cracks) {
    rg_vec3 *vertices = zeroed(3 * s->fragment_count, sizeof *vertices);
    uint32_t *corners = zeroed(3 * s->fragment_count, sizeof *corners);
    uint32_t count = 0;
    size_t inner = 0;
    for (const fragment *c = s->fragments; c < s->fragments + s->fragment_count; c++) {
        inner += c->is_inner;
        for (int i = 0; i < 3 && (!c->is_inner || (with_cracks && may_have_crack(s, c->facet)));
             i++, count++) {
            vertices[corners[count] = count] = c->corners[i];
        }
    }
    mesh_index *boundary = inner > 0 && inner < s->fragment_count
                               ? make_index(&(rg_mesh_arrays){vertices, count, corners, count / 3})
                               : nullptr;
    free(vertices);
    free(corners);
    return boundary;
}

static void sound(sounding *s, measures *bodies) {
    shell_facet *facets = s->solid->facets;
    if (!s->solid->is_one_patch) {
        s->fragments = cut_fragments(s->index, s->solid, &s->fragment_count);
    }
    if (s->fragment_count > 0) {
        qsort_r(s->fragments, s->fragment_count, sizeof *s->fragments, by_body_size,
                &(ordering){facets, bodies});
    }
    for (size_t first = 0, end = 0; first < s->fragment_count; first = end) {
        uint32_t body = facets[s->fragments[first].facet].body;
        facets[body].keeps_winding = is_well_wound(s, body, first, end = end_of_body(s, first));
    }
    draw_chain(s->index, facets);
    orient_by_volume(s, bodies);
    if (s->solid->is_one_patch) {
        facets[facets[0].body].weight = 1;
        return;
    }
    for (size_t first = 0, end = 0; first < s->fragment_count; first = end) {
        weigh_body(s, facets[s->fragments[first].facet].body, first, end = end_of_body(s, first));
    }
    find_sides(s);
    s->solid->boundary = boundary_of(s, false);
    s->solid->cracked_boundary = boundary_of(s, true);
}

mesh_solid *find_solid(const mesh_index *index) {
    // The filter may be running, with a rounding mode and exception flags of its own.
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    mesh_solid *solid = zeroed(1, sizeof *solid);
    *solid = (mesh_solid){zeroed(index->count, sizeof *solid->facets), .is_one_patch = true,
                          .faces_outward = true, .thinnest = INFINITY};
    link_shells(index, solid->facets);
    for (size_t i = 0; i < index->count; i++) {
        solid->is_one_patch &= solid->facets[i].patch == 0;
    }
    sounding s = {index, solid};
    measures *bodies = measure_bodies(&s);
    sound(&s, bodies);
    for (const shell_facet *f = solid->facets; f < solid->facets + index->count; f++) {
        solid->has_contacts |= f->has_copies || solid->thinnest == 0;
        solid->faces_outward &= f->outward > 0 && !f->has_copies;
    }
    free(bodies);
    free(s.fragments);
    free(s.around.list);
    fesetenv(&callers);
    return solid;
}

bool faces_outward(const rg_mesh *mesh) {
    const mesh_solid *solid = index_of(mesh)->solid;
    return solid && solid->faces_outward;
}
