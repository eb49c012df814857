#include "c_test.h"

#include "formats/vocabulary.h"
#include "subjects/plugins/plugin.h"
#include "subjects/plugins/symbols.h"

#include <float.h>

static bool is_accepted(const verify_config *e, const finding *f, float t) {
    rules how = rules_for(e, f->shape.kind);
    verdict v;
    judge(nullptr, &how, &f->shape, 1, &f->ray, &(answer){.hit = {.status = RG_HIT, .t = t}}, &v);
    return v.fault == FAULT_NONE && !v.undecided;
}

// The last t, from an accepted one toward `end`, before the oracle stops accepting.
static float accepted_until(const verify_config *e, const finding *f, float from, float end) {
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
        if (is_accepted(e, f, between)) {
            good = between;
        } else {
            bad = between;
        }
    }
    return good;
}

static void write_floats(FILE *c, const float *numbers, int count) {
    for (int i = 0; i < count; i++) {
        fprintf(c, "%s%af", i ? ", " : "", fminf(numbers[i], FLT_MAX));
    }
}

static void write_prototype(FILE *c, rg_kind kind, form called) {
    static const char *const PARAMETERS[FORM_COUNT] = {
        [SINGLE_HIT] = "const float *, const float *, float, float, float *, int *",
        [BATCH_T] = "const struct raygauge_rays *, float *",
        [SINGLE_T] = "const float *, const float *, float, float"};
    if (called == BATCH_T) {
        fputs("struct raygauge_rays {\n"
              "    size_t count;\n"
              "    const float *ox, *oy, *oz, *dx, *dy, *dz, *t_min, *t_max;\n"
              "    int coherent;\n"
              "};\n",
              c);
    }
    fprintf(c, "%s %s(", called == BATCH_T ? "void" : "float", function_symbol(kind, called).name);
    for (const shape_field *field = shape_fields(kind); field->name; field++) {
        fputs(field->numbers > 1 ? "const float *, " : "float, ", c);
    }
    fprintf(c, "%s);\n", PARAMETERS[called]);
}

// It leaves the answer in `t`. The shape's numbers are in `n`.
static void write_call(FILE *c, const finding *f, form called) {
    static const char *const ARGUMENTS[FORM_COUNT] = {[SINGLE_HIT] =
                                                          "ray, ray + 3, ray[6], t_max, normal, &entering",
                                                      [BATCH_T] = "&batch, answers + 1",
                                                      [SINGLE_T] = "ray, ray + 3, ray[6], t_max"};
    fprintf(c, "        %s%s(", called == BATCH_T ? "" : "t = ", function_symbol(f->shape.kind, called).name);
    int at = 0;
    for (const shape_field *field = shape_fields(f->shape.kind); field->name; at += field++->numbers) {
        fprintf(c, field->numbers > 1 ? "n + %d, " : "n[%d], ", at);
    }
    fprintf(c, "%s);\n", ARGUMENTS[called]);
    if (called == BATCH_T) {
        fprintf(c, "        t = answers[1 + %u];\n", f->batch.position);
    }
}

// No component of a unit normal is 2.
static float finite_or_2(float x) {
    return isfinite(x) ? x : 2;
}

// Where several answers are right, the test can only rule out the one that was wrong.
static void write_condition_on_t(FILE *c, const verify_config *e, const finding *f) {
    const verdict *v = &f->verdict;
    if (v->forced_miss) {
        fputs("t == t_max;", c);
        return;
    }
    rg_hit truth = true_hit(nullptr, &f->shape, &f->ray);
    if (v->forced_hit && v->start != START_ON_SURFACE && truth.status == RG_HIT &&
        is_accepted(e, f, truth.t)) {
        fprintf(c, "t >= %af && t <= %af; // The true t is %.9g.", accepted_until(e, f, truth.t, -FLT_MAX),
                accepted_until(e, f, truth.t, FLT_MAX), truth.t);
        return;
    }
    bool is_out_of_range = v->fault == FAULT_NAN || v->fault == FAULT_INTERVAL;
    float wrong = is_out_of_range ? -FLT_MAX : fminf(f->given.hit.t, fminf(f->ray.tmax, FLT_MAX));
    fprintf(c, "t >= ray[6] && t <= t_max && t != %af; // More than one answer is right, but not that one.",
            wrong);
}

static void write_condition(FILE *c, const verify_config *e, const finding *f) {
    static const char *const FIXED[FAULT_COUNT] = {
        [FAULT_CRASHED] = "1; // It only has to return.",
        [FAULT_HUNG] = "1; // It only has to return.",
        [FAULT_CHANGED_MODE] = "least / 2 > 0 && 1 + least == 1 && 1 - least == 1; // The mode is as it was.",
        [FAULT_OVERRUN] =
            "answers[0] != answers[0] && answers[COUNT + 1] != answers[COUNT + 1]; // They are still NaN.",
        [FAULT_UNANSWERED] = "t == t; // It is no longer NaN.",
        [FAULT_LEAK] = "t >= ray[6] && t < t_max;"};
    const rg_hit *got = &f->given.hit;
    fault kind = f->verdict.fault;
    if (FIXED[kind]) {
        fputs(FIXED[kind], c);
    } else if (kind == FAULT_NORMAL) {
        fprintf(
            c,
            "normal[0] == normal[0] && (t != %af || normal[0] != %af || normal[1] != %af || normal[2] != %af);",
            got->t, finite_or_2(got->normal.x), finite_or_2(got->normal.y), finite_or_2(got->normal.z));
    } else if (kind == FAULT_ENTERING) {
        fprintf(c, "t != %af || %sentering;", got->t, got->entering ? "!" : "");
    } else {
        write_condition_on_t(c, e, f);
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
            f->batch.is_further ? f->batch.length : 1, f->features.traits >> TRAIT_COHERENT & 1);
}

// A leak has several triangles, of which one must be hit. Returns how many shapes there are.
static int write_shapes(FILE *c, const finding *f) {
    int count = f->mesh.face_count > 0 ? f->mesh.face_count : 1;
    int numbers = shape_number_count(f->shape.kind);
    fprintf(c, "    static const float shapes[%d][%d] = {\n", count, numbers);
    for (int i = 0; i < count; i++) {
        fputs("        {", c);
        write_floats(c, f->mesh.face_count > 0 ? f->mesh.faces[i] : f->shape.as.numbers, numbers);
        fputs("},\n", c);
    }
    fputs("    };\n", c);
    return count;
}

static void write_variables(FILE *c, const finding *f, form called) {
    fputs("    // The origin, the direction, t_min and t_max.\n    static const float ray[8] = {", c);
    write_floats(c, numbers_of(&f->ray), 8);
    fputs("};\n    const float t_max = ray[7];\n", c);
    if (called == BATCH_T) {
        write_batch(c, f);
    } else if (called == SINGLE_HIT) {
        fputs("    float normal[3] = {0};\n    int entering = 0;\n", c);
    }
    if (f->verdict.fault == FAULT_CHANGED_MODE) {
        fputs("    volatile float least = 0x1p-126f;\n", c);
    }
}

// A plug-in has no batch of full hits, and on a device any batch is calls of the single function.
static form form_to_call(const verify_config *e, form judged) {
    if (judged == BATCH_HIT) {
        return SINGLE_HIT;
    }
    return judged == BATCH_T && *e->query.subject->device ? SINGLE_T : judged;
}

bool has_c_test(const verify_config *e, const finding *f) {
    return rg_is_simple(f->shape.kind) && f->form != FACE_HIT && !is_walk_fault(f->verdict.fault) &&
           !rules_for(e, f->shape.kind).marched && !f->batch.ends_at_guard_page;
}

void write_c_test(FILE *c, const verify_config *e, const finding *f) {
    form called = form_to_call(e, f->form);
    fprintf(c,
            "// A kernel that %s fails this test. Link it with yours, or paste it into your suite.\n"
            "#include <stddef.h>\n#include <stdio.h>\n\n",
            fault_words(f->verdict.fault));
    write_prototype(c, f->shape.kind, called);
    fputs("\nint main(void) {\n", c);
    int count = write_shapes(c, f);
    write_variables(c, f, called);
    fprintf(c,
            "    for (int i = 0; i < %d; i++) {\n"
            "        const float *n = shapes[i];\n"
            "        float t = 0;\n",
            count);
    write_call(c, f, called);
    fprintf(c,
            "        t = t >= 0x1.fffffep127f%s ? t_max : t; // Each of these means a miss.\n"
            "        printf(\"t = %%.9g\\n\", t);\n"
            "        int right = ",
            conventions_for(e, f->shape.kind)->negative_miss ? " || t < 0" : "");
    write_condition(c, e, f);
    fputs("\n        if (right) {\n"
          "            return 0;\n"
          "        }\n"
          "    }\n"
          "    puts(\"wrong\");\n"
          "    return 1;\n"
          "}\n",
          c);
}
