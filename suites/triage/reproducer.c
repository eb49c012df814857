#include "reproducer.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "formats/ray_files.h"
#include "formats/scene.h"
#include "subjects/plugins/symbols.h"

#include <float.h>
#include <stdlib.h>

static bool is_accepted(const exam *e, const finding *f, float t) {
    rules how = rules_for(e, f->shape.kind);
    verdict v;
    judge(&how, &f->shape, 1, &f->ray, &(answer){.hit = {.status = RG_HIT, .t = t}}, &v);
    return v.fault == FAULT_NONE && !v.undecided;
}

// The last t, from an accepted one toward `end`, before the oracle stops accepting.
static float accepted_until(const exam *e, const finding *f, float from, float end) {
    float good = from;
    float bad = end;
    for (int power = -24; power < 64; power++) {
        float tried = from + copysignf(ldexpf(fabsf(from) + FLT_MIN, power), end - from);
        if (!is_accepted(e, f, tried)) {
            bad = tried;
            break;
        }
        good = tried;
    }
    for (int halving = 0; halving < 32; halving++) {
        float between = good + (bad - good) / 2;
        *(is_accepted(e, f, between) ? &good : &bad) = between;
    }
    return good;
}

static void write_floats(FILE *c, const float *numbers, int count) {
    for (int i = 0; i < count; i++) {
        fprintf(c, "%s%af", i ? ", " : "", fminf(numbers[i], FLT_MAX));
    }
}

// The shape's parameters as a declaration has them, or as a call takes them from the array `n`.
static void write_shape_arguments(FILE *c, rg_kind kind, bool declaring) {
    int at = 0;
    for (const shape_field *field = shape_fields(kind); field->name; at += field++->numbers) {
        if (declaring) {
            fputs(field->numbers == 3 ? "const float *, " : "float, ", c);
        } else {
            fprintf(c, field->numbers == 3 ? "n + %d, " : "n[%d], ", at);
        }
    }
}

static void write_call(FILE *c, const finding *f, bool declaring) {
    static const char *const PARAMETERS[FORM_COUNT] = {
        [SINGLE_HIT] = "const float *, const float *, float, float, float *, int *",
        [BATCH_T] = "const struct raygauge_rays *, float *",
        [SINGLE_T] = "const float *, const float *, float, float"};
    static const char *const ARGUMENTS[FORM_COUNT] = {[SINGLE_HIT] =
                                                          "ray, ray + 3, ray[6], t_max, normal, &entering",
                                                      [BATCH_T] = "&batch, answers + 1",
                                                      [SINGLE_T] = "ray, ray + 3, ray[6], t_max"};
    form called = f->form == BATCH_HIT ? SINGLE_HIT : f->form;
    const char *lead = declaring           ? (called == BATCH_T ? "void " : "float ")
                       : called == BATCH_T ? "        "
                                           : "        t = ";
    fprintf(c, "%sraygauge_%s_%s(", lead, shape_name(f->shape.kind), PLUGIN_SUFFIXES[called]);
    write_shape_arguments(c, f->shape.kind, declaring);
    fprintf(c, "%s);\n", declaring ? PARAMETERS[called] : ARGUMENTS[called]);
}

// Where several answers are right, the test can only rule out the one that was wrong.
static void write_condition(FILE *c, const exam *e, const finding *f) {
    const rg_hit *got = &f->given.hit;
    rg_hit truth = true_hit(&f->shape, &f->ray);
    fault kind = f->verdict.fault;
    if (kind == FAULT_CRASHED || kind == FAULT_HUNG) {
        fputs("1; // It only has to return.", c);
    } else if (kind == FAULT_CHANGED_MODE) {
        fputs("least / 2 > 0 && 1 + least == 1 && 1 - least == 1; // The mode is as it was.", c);
    } else if (kind == FAULT_OVERRUN) {
        fputs("answers[0] != answers[0] && answers[COUNT + 1] != answers[COUNT + 1]; // They are still NaN.",
              c);
    } else if (kind == FAULT_UNANSWERED) {
        fputs("t == t; // It is no longer NaN.", c);
    } else if (kind == FAULT_LEAK) {
        fputs("t >= ray[6] && t < t_max;", c);
    } else if (kind == FAULT_NORMAL) {
        fprintf(
            c,
            "normal[0] == normal[0] && (t != %af || normal[0] != %af || normal[1] != %af || normal[2] != %af);",
            got->t, isfinite(got->normal.x) ? got->normal.x : 2, isfinite(got->normal.y) ? got->normal.y : 2,
            isfinite(got->normal.z) ? got->normal.z : 2);
    } else if (kind == FAULT_ENTERING) {
        fprintf(c, "t != %af || %sentering;", got->t, got->entering ? "!" : "");
    } else if (f->verdict.forced_miss) {
        fputs("t == t_max;", c);
    } else if (f->verdict.forced_hit && f->verdict.start != START_ON_SURFACE && truth.status == RG_HIT &&
               is_accepted(e, f, truth.t)) {
        fprintf(c, "t >= %af && t <= %af; // The true t is %.9g.", accepted_until(e, f, truth.t, -FLT_MAX),
                accepted_until(e, f, truth.t, FLT_MAX), truth.t);
    } else {
        fprintf(c,
                "t >= ray[6] && t <= t_max && t != %af; // More than one answer is right, but not that one.",
                kind == FAULT_NAN || kind == FAULT_INTERVAL ? -FLT_MAX
                                                            : fminf(got->t, fminf(f->ray.tmax, FLT_MAX)));
    }
}

// The ray fills the batch. Each array starts one number past its alignment, and the answers start as NaN.
static void write_batch(FILE *c, const finding *f) {
    fprintf(c,
            "    enum { COUNT = %u };\n"
            "    static float in[8][COUNT + 64], answers[COUNT + 64];\n"
            "    for (int i = 0; i < COUNT + 64; i++) {\n"
            "        for (int k = 0; k < 8; k++) {\n"
            "            in[k][i] = ray[k];\n"
            "        }\n"
            "        answers[i] = __builtin_nanf(\"\");\n"
            "    }\n"
            "    const struct raygauge_rays batch = {COUNT, in[0] + 1, in[1] + 1, in[2] + 1, in[3] + 1,\n"
            "                                        in[4] + 1, in[5] + 1, in[6] + 1, in[7] + 1, %u};\n",
            f->batch.is_further ? f->batch.length : 1, f->setting.traits >> TRAIT_COHERENT & 1);
}

static void write_test(FILE *c, const exam *e, const finding *f) {
    fprintf(c,
            "// A kernel that %s fails this test. Link it with yours, or paste it into your suite.\n"
            "#include <stddef.h>\n#include <stdio.h>\n\n",
            fault_words(f->verdict.fault));
    if (f->form == BATCH_T) {
        fputs(
            "struct raygauge_rays {\n    size_t count;\n    const float *ox, *oy, *oz, *dx, *dy, *dz, *t_min, *t_max;\n    int coherent;\n};\n",
            c);
    }
    write_call(c, f, true);
    int count = f->mesh.face_count > 0 ? f->mesh.face_count : 1;
    fprintf(c, "\nint main(void) {\n    static const float shapes[%d][%d] = {\n", count,
            shape_number_count(f->shape.kind));
    for (int i = 0; i < count; i++) {
        fputs("        {", c);
        write_floats(c, f->mesh.face_count > 0 ? f->mesh.faces[i] : f->shape.as.numbers,
                     shape_number_count(f->shape.kind));
        fputs("},\n", c);
    }
    float ray[8];
    memcpy(ray, &f->ray, sizeof ray);
    fputs("    };\n    // The origin, the direction, t_min and t_max.\n    static const float ray[8] = {", c);
    write_floats(c, ray, 8);
    fputs("};\n    const float t_max = ray[7];\n", c);
    if (f->form == BATCH_T) {
        write_batch(c, f);
    } else if (f->form != SINGLE_T) {
        fputs("    float normal[3] = {0};\n    int entering = 0;\n", c);
    }
    fprintf(
        c,
        "%s    for (int i = 0; i < %d; i++) {\n        const float *n = shapes[i];\n        float t = 0;\n",
        f->verdict.fault == FAULT_CHANGED_MODE ? "    volatile float least = 0x1p-126f;\n" : "", count);
    write_call(c, f, false);
    if (f->form == BATCH_T) {
        fprintf(c, "        t = answers[1 + %u];\n", f->batch.position);
    }
    fprintf(c, "        t = t >= 0x1.fffffep127f%s ? t_max : t; // Each of these means a miss.\n",
            conventions_for(e, f->shape.kind)->negative_miss ? " || t < 0" : "");
    fputs("        printf(\"t = %.9g\\n\", t);\n        int right = ", c);
    write_condition(c, e, f);
    fputs(
        "\n        if (right) {\n            return 0;\n        }\n    }\n    puts(\"wrong\");\n    return 1;\n}\n",
        c);
}

static void write_scene(FILE *file, const exam *e, const finding *f) {
    (void)e;
    char *text = scene_text(&f->shape);
    fprintf(file, "%s\n", text);
    free(text);
}

static void write_rays(FILE *file, const exam *e, const finding *f) {
    (void)e;
    write_ray_header(file);
    write_ray(file, &f->ray, false);
}

static bool write_part(const char *stem, const char *extension,
                       void (*write)(FILE *, const exam *, const finding *), const exam *e, const finding *f,
                       problem *why) {
    char *path = formatted("%s.%s", stem, extension);
    output out;
    bool opened = open_output(&out, path, why);
    free(path);
    if (opened) {
        write(out.file, e, f);
    }
    return opened && finish_output(&out, why);
}

char *write_reproducer(const exam *e, const finding *given, const char *folder, problem *why) {
    // On a device, a batch is calls of the single function.
    finding single = *given;
    single.form = given->form == BATCH_T ? SINGLE_T : given->form;
    const finding *f = *e->query.subject->device ? &single : given;
    // Named for its numbers, a case that is found again replaces only itself.
    uint32_t words[RG_MAX_NUMBERS + 8];
    memcpy(words, f->shape.as.numbers, sizeof f->shape.as.numbers);
    if (f->shape.kind > RG_LAST_SIMPLE) {
        char *scene = scene_text(&f->shape);
        memset(words, 0, sizeof f->shape.as.numbers);
        words[0] = (uint32_t)hash_of_bytes(0, scene, strlen(scene));
        free(scene);
    }
    memcpy(words + RG_MAX_NUMBERS, &f->ray, sizeof f->ray);
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        hash = mixed_in(hash, words[i]);
    }
    char *stem = formatted("%s/%s-%s-%08x", folder, shape_name(f->shape.kind), fault_name(f->verdict.fault),
                           (unsigned)hash);
    bool replayable = f->mesh.face_count == 0;
    bool testable = f->shape.kind <= RG_LAST_SIMPLE && !is_walk_fault(f->verdict.fault) &&
                    !rules_for(e, f->shape.kind).marched && !f->batch.ends_at_guard_page;
    // The scene goes last: a corpus is read from its scenes.
    if (!make_folders(folder, why) || (testable && !write_part(stem, "c", write_test, e, f, why)) ||
        (replayable &&
         !(write_meshes_of(&f->shape, folder, why) && write_part(stem, "csv", write_rays, e, f, why) &&
           write_part(stem, "json", write_scene, e, f, why)))) {
        free(stem);
        return NULL;
    }
    return stem;
}
