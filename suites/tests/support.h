// What the tests share.
#ifndef SUITES_TESTS_SUPPORT_H
#define SUITES_TESTS_SUPPORT_H

#include "formats/scene.h"
#include "suites/verify/verify.h"

#include <criterion/criterion.h>

#define U 0x1p-24

// The sanitizers slow the oracle too much for every case of a long test.
#ifdef __SANITIZE_ADDRESS__
#define SANITIZED true
#else
#define SANITIZED false
#endif

static inline rg_vec3 at(double x, double y, double z) {
    return (rg_vec3){(float)x, (float)y, (float)z};
}

static inline answer hit_at(double t) {
    return (answer){.hit = {.status = RG_HIT, .t = (float)t}};
}

static inline answer no_hit(void) {
    return (answer){.hit = {.status = RG_MISS, .t = INFINITY}};
}

static inline answer full_hit(double t, rg_vec3 normal, bool entering) {
    return (answer){{.status = RG_HIT, .t = (float)t, .normal = normal, .entering = entering},
                    HAS_NORMAL | HAS_ENTERING};
}

// Open for the rest of the test.
oracle *test_oracle(void);

// Judges with the filter and with MPFR alone, and requires them to agree.
verdict verdict_on(rules how, rg_shape shape, rg_ray ray, answer given);

bool same_bits(float a, float b);

rg_march_options plain_march(void);

// The caller releases these shapes. The JSON has single quotes in place of double.
rg_shape example(const char *name);
__attribute__((format(printf, 1, 2))) rg_shape scene(const char *format, ...);

// A plan for a quick run on one thread. The kernel stays open for the rest of the test.
verify_plan quick_plan(const char *kernel, uint64_t rays);

// The totals of a run that must be possible.
cell verify_total(const verify_plan *plan, bool *passed);

// Each test works in an empty folder of its own. Use these as a suite's .init and .fini.
void enter_scratch_folder(void);
void leave_scratch_folder(void);

// For commands that load PoCL, which leaks and also crashes LeakSanitizer.
void ignore_leaks_in_commands(void);

void put_file(const char *path, const char *text);

#define EXAMPLE_SPHERE SOURCE_FOLDER "/examples/sphere.c"

// Writes the source file with the first `old` in it, which must be there, replaced.
void put_edited(const char *path, const char *source, const char *old, const char *replacement);

// The path, without its ending, of the first file that matches. There must be one. Valid until the next call.
const char *first_match(const char *pattern);

// The file's text, valid until the next call.
const char *file_text(const char *path);

typedef struct outcome {
    int status;
    char command[4096], out[1 << 16], err[1 << 14];
} outcome;

// Runs a shell command in which `raygauge` is the command just built, and $SOURCE is the source folder. The
// result is valid until the next call.
__attribute__((format(printf, 1, 2))) const outcome *shell(const char *format, ...);

// The same for a command that must succeed if the test is to go on.
#define step(...) require_success_of(shell(__VA_ARGS__))
const outcome *require_success_of(const outcome *run);

// Shows the command and its output if the status is another. Returns the outcome.
const outcome *expect_status(int status, const outcome *run);

double number_member(const json_t *object, const char *key);

void expect_in(const char *text, const char *wanted);

#endif
