#include "ray_files.h"

#include "base/memory.h"
#include "decimal.h"

#include <string.h>
#include <strings.h>

enum { OX, OY, OZ, DX, DY, DZ, TMIN, TMAX };
static const table_layout RAYS = {{"ox|originx|orgx", "oy|originy|orgy", "oz|originz|orgz",
                                   "dx|directionx|dirx", "dy|directiony|diry", "dz|directionz|dirz",
                                   "tmin|tnear", "tmax|tfar"},
                                  6,
                                  1 << 6 | 1 << 8};

enum { T, STATUS, NX, NY, NZ, ENTERING, PRIMITIVE, STEPS, EXACT, U, V, FACE };
static const table_layout ANSWERS = {{"t", "status", "nx|normalx|normx|ngx", "ny|normaly|normy|ngy",
                                      "nz|normalz|normz|ngz", "entering|frontface",
                                      "primitive|primitiveid|primid", "steps", "exact", "u|baryu", "v|baryv",
                                      "face|faceid|faceindex"},
                                     1,
                                     1 << 1};

bool is_ray_column(const char *name) {
    return has_column(&RAYS, name);
}

bool is_answer_column(const char *name) {
    return has_column(&ANSWERS, name);
}

const char *status_name(rg_status status) {
    static const char *const NAMES[] = {"miss", "hit", "unresolved", "invalid"};
    return NAMES[status];
}

table *open_rays(const char *path, problem *why) {
    return open_table(path, &RAYS, why);
}

table *open_answers(const char *path, problem *why) {
    return open_table(path, &ANSWERS, why);
}

static bool is_given(const table *t, int column) {
    return *cell_text(t, column) != '\0';
}

static bool read_if_given(table *t, int column, float *number, problem *why) {
    return !is_given(t, column) || cell_number(t, column, number, why);
}

static bool read_vector(table *t, int first, rg_vec3 *v, problem *why) {
    return cell_number(t, first, &v->x, why) && cell_number(t, first + 1, &v->y, why) &&
           cell_number(t, first + 2, &v->z, why);
}

read_status read_ray(table *rays, rg_ray *ray, problem *why) {
    read_status status = next_row(rays, why);
    if (status != READ_ROW) {
        return status;
    }
    *ray = (rg_ray){.tmin = 0, .tmax = INFINITY};
    bool read = read_vector(rays, OX, &ray->origin, why) && read_vector(rays, DX, &ray->direction, why) &&
                read_if_given(rays, TMIN, &ray->tmin, why) && read_if_given(rays, TMAX, &ray->tmax, why);
    return read ? READ_ROW : READ_FAILED;
}

static bool read_status_and_t(table *t, rg_hit *hit, problem *why) {
    if (!is_given(t, STATUS)) {
        bool read = cell_number(t, T, &hit->t, why);
        hit->status = status_of_t(hit->t);
        return read;
    }
    for (hit->status = RG_MISS; hit->status <= RG_INVALID; hit->status++) {
        if (strcasecmp(cell_text(t, STATUS), status_name(hit->status)) == 0) {
            hit->t = hit->status == RG_MISS ? INFINITY : NAN;
            return hit->status == RG_MISS || hit->status == RG_INVALID || cell_number(t, T, &hit->t, why);
        }
    }
    return cell_problem(t, STATUS, "is not hit, miss, unresolved or invalid", why);
}

static bool read_whole_number(table *t, int column, float most, uint32_t *number, problem *why) {
    const char *text = cell_text(t, column);
    float value = strcasecmp(text, "true") == 0 ? 1.0F : 0.0F;
    if (value == 0 && strcasecmp(text, "false") != 0 && !cell_number(t, column, &value, why)) {
        return false;
    }
    if (!(value >= 0 && value <= most && value == floorf(value))) {
        return cell_problem(t, column, most == 1 ? "is not 0 or 1" : "is not a whole number from 0 to 2^24",
                            why);
    }
    *number = (uint32_t)value;
    return true;
}

read_status read_answer(table *answers, answer *given, problem *why) {
    read_status status = next_row(answers, why);
    *given = (answer){.hit = {.u = NAN, .v = NAN}};
    rg_hit *hit = &given->hit;
    if (status != READ_ROW || !read_status_and_t(answers, hit, why)) {
        return status == READ_END ? READ_END : READ_FAILED;
    }
    given->has = is_given(answers, STEPS) ? HAS_STEPS : 0;
    if (hit->status == RG_HIT) {
        given->has |=
            (is_given(answers, NX) || is_given(answers, NY) || is_given(answers, NZ) ? HAS_NORMAL : 0U) |
            (is_given(answers, ENTERING) ? HAS_ENTERING : 0U) |
            (is_given(answers, PRIMITIVE) ? HAS_PRIMITIVE : 0U) |
            (is_given(answers, U) || is_given(answers, V) ? HAS_BARYCENTRICS : 0U) |
            (is_given(answers, FACE) ? HAS_FACE : 0U);
    }
    uint32_t entering = 0;
    uint32_t exact = 1;
    bool read = (!(given->has & HAS_NORMAL) || read_vector(answers, NX, &hit->normal, why)) &&
                (!(given->has & HAS_ENTERING) || read_whole_number(answers, ENTERING, 1, &entering, why)) &&
                (!(given->has & HAS_PRIMITIVE) ||
                 read_whole_number(answers, PRIMITIVE, 0x1p24F, &hit->primitive, why)) &&
                read_if_given(answers, U, &hit->u, why) && read_if_given(answers, V, &hit->v, why) &&
                (!(given->has & HAS_FACE) || read_whole_number(answers, FACE, 0x1p24F, &hit->face, why)) &&
                (!is_given(answers, EXACT) || read_whole_number(answers, EXACT, 1, &exact, why)) &&
                (!(given->has & HAS_STEPS) || read_whole_number(answers, STEPS, 0x1p24F, &hit->steps, why));
    hit->entering = entering == 1;
    given->marches_parts = hit->steps > 0 || (hit->status == RG_HIT && !exact);
    return read ? READ_ROW : READ_FAILED;
}

void write_ray_header(FILE *file) {
    fputs("ox,oy,oz,dx,dy,dz,tmin,tmax\n", file);
}

void write_ray(FILE *file, const rg_ray *ray, bool in_hex) {
    float numbers[8];
    memcpy(numbers, ray, sizeof numbers);
    char line[COUNT_OF(numbers) * MOST_DECIMAL_BYTES];
    char *end = line;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        end = in_hex ? end + snprintf(end, MOST_DECIMAL_BYTES, "%a", numbers[i])
                     : write_decimal(end, numbers[i]);
        *end++ = i + 1 < COUNT_OF(numbers) ? ',' : '\n';
    }
    fwrite(line, 1, (size_t)(end - line), file);
}

void write_answer_header(FILE *file, bool with_faces) {
    fprintf(file, "status,t,nx,ny,nz,entering,primitive,exact,steps%s\n", with_faces ? ",face,u,v" : "");
}

// After a comma, and empty if it is not known.
static char *write_cell(char *text, bool known, float number) {
    *text = ',';
    // Adding zero turns -0 into 0.
    return known ? write_decimal(text + 1, number + 0.0F) : text + 1;
}

static char *write_count(char *text, bool known, uint32_t count) {
    *text = ',';
    text[1] = (char)('0' + count % 10);
    if (!known) {
        return text + 1;
    }
    return text + 1 + (count < 10 ? 1 : snprintf(text + 1, MOST_DECIMAL_BYTES, "%u", count));
}

void write_answer(FILE *file, const answer *given, bool with_faces) {
    const rg_hit *hit = &given->hit;
    rg_vec3 normal = hit->status == RG_HIT ? hit->normal : (rg_vec3){0};
    char line[13 * MOST_DECIMAL_BYTES];
    char *end = write_cell(stpcpy(line, status_name(hit->status)), true, isnan(hit->t) ? NAN : hit->t);
    end = write_cell(end, given->has & HAS_NORMAL, normal.x);
    end = write_cell(end, given->has & HAS_NORMAL, normal.y);
    end = write_cell(end, given->has & HAS_NORMAL, normal.z);
    end = write_count(end, given->has & HAS_ENTERING, hit->entering);
    end = write_count(end, true, hit->primitive);
    end = write_count(end, true, hit->exact);
    end = write_count(end, given->has & HAS_STEPS, hit->steps);
    if (with_faces) {
        bool is_hit = hit->status == RG_HIT;
        end = write_count(end, is_hit && (given->has & HAS_FACE), hit->face);
        end = write_cell(end, is_hit && (given->has & HAS_BARYCENTRICS), hit->u);
        end = write_cell(end, is_hit && (given->has & HAS_BARYCENTRICS), hit->v);
    }
    *end++ = '\n';
    fwrite(line, 1, (size_t)(end - line), file);
}
