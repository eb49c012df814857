#include "support.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/text.h"
#include "subjects/back_ends.h"
#include "suites/scenes/examples.h"

#include <glob.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

oracle *test_oracle(void) {
    static oracle *kept;
    kept = kept ? kept : open_oracle();
    return kept;
}

verdict verdict_on(rules how, rg_shape shape, rg_ray ray, answer given) {
    cr_assert_null(shape.problem, "%s", shape.problem);
    verdict filtered;
    verdict precise;
    judge(test_oracle(), &how, &shape, 1, &ray, &given, &filtered);
    how.mpfr_only = true;
    judge(test_oracle(), &how, &shape, 1, &ray, &given, &precise);
    cr_assert(!filtered.undecided && !precise.undecided);
    cr_assert_eq(filtered.fault == FAULT_NONE, precise.fault == FAULT_NONE);
    return precise;
}

bool same_bits(float a, float b) {
    uint32_t bits[2];
    memcpy(bits, (float[]){a, b}, sizeof bits);
    return bits[0] == bits[1];
}

rg_march_options plain_march(void) {
    return with_method(rg_default_march_options(), METHOD_MARCH_PLAIN);
}

rg_shape example(const char *name) {
    rg_shape shape;
    problem why;
    cr_assert(make_example(name, &shape, &why), "%s", why.text);
    return shape;
}

rg_shape scene(const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    json_t *parsed = json_loads(text, JSON_DECODE_INT_AS_REAL, nullptr);
    rg_shape shape;
    problem why;
    cr_assert(scene_from_json(parsed, text, &shape, &why), "%s", why.text);
    json_decref(parsed);
    return shape;
}

verify_plan quick_plan(const char *kernel, uint64_t rays) {
    static subject *opened[64];
    static size_t count;
    problem why;
    cr_assert(count < COUNT_OF(opened));
    opened[count] = open_subject(kernel, nullptr, &why);
    cr_assert_not_null(opened[count], "%s", why.text);
    verify_plan plan = default_verify_plan(opened[count++]);
    plan.rays = rays;
    plan.jobs = 1;
    return plan;
}

cell verify_total(const verify_plan *plan, bool *passed) {
    problem why;
    results *r = verify(plan, &why);
    cr_assert_not_null(r, "%s", why.text);
    cell total = total_of(r, RG_NO_SHAPE);
    *passed = results_pass(r);
    free_results(r);
    return total;
}

static char scratch[] = "/tmp/raygauge-test-XXXXXX";

void enter_scratch_folder(void) {
    cr_assert(mkdtemp(scratch) && chdir(scratch) == 0);
}

void leave_scratch_folder(void) {
    problem why;
    cr_assert(run_program((const char *[]){"rm", "-rf", scratch, nullptr}, "/", &why));
}

void ignore_leaks_in_commands(void) {
    setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
}

void put_file(const char *path, const char *text) {
    problem why;
    cr_assert(write_text_file(path, text, &why), "%s", why.text);
}

static void read_into(char *text, size_t size, const char *path) {
    FILE *file = fopen(path, "re");
    cr_assert_not_null(file, "no file %s", path);
    text[fread(text, 1, size - 1, file)] = '\0';
    fclose(file);
}

const char *file_text(const char *path) {
    static char text[1 << 20];
    read_into(text, sizeof text, path);
    return text;
}

void put_edited(const char *path, const char *source, const char *old, const char *replacement) {
    const char *text = file_text(source);
    const char *found = strstr(text, old);
    cr_assert_not_null(found, "no \"%s\" in %s", old, source);
    char *edited = formatted("%.*s%s%s", (int)(found - text), text, replacement, found + strlen(old));
    put_file(path, edited);
    free(edited);
}

const char *first_match(const char *pattern) {
    static char stem[PATH_MAX];
    glob_t found;
    cr_assert_eq(glob(pattern, 0, nullptr, &found), 0, "no file matches %s", pattern);
    snprintf(stem, sizeof stem, "%s", found.gl_pathv[0]);
    globfree(&found);
    *strrchr(stem, '.') = '\0';
    return stem;
}

const outcome *shell(const char *format, ...) {
    static outcome result;
    char *command = result.command;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof result.command, format, arguments);
    va_end(arguments);
    problem why;
    const char *script =
        "export PATH=\"$1:$PATH\" SOURCE=\"$2\"; (eval \"$3\") >.out 2>.err; echo $? >.status";
    cr_assert(
        run_program((const char *[]){"sh", "-c", script, "sh", BUILD_FOLDER, SOURCE_FOLDER, command, nullptr},
                    nullptr, &why));
    read_into(result.out, sizeof result.out, ".out");
    read_into(result.err, sizeof result.err, ".err");
    result.status = (int)strtol(file_text(".status"), nullptr, 10);
    // A sanitizer's report must not pass for an expected exit status.
    cr_assert(!strstr(result.err, "Sanitizer") && !strstr(result.err, "runtime error:"), "%s", result.err);
    return &result;
}

const outcome *require_success_of(const outcome *run) {
    cr_assert_eq(run->status, 0, "status %d from: %s\n%s%s", run->status, run->command, run->err, run->out);
    return run;
}

const outcome *expect_status(int status, const outcome *run) {
    cr_expect_eq(run->status, status, "status %d from: %s\n%s%s", run->status, run->command, run->err,
                 run->out);
    return run;
}

double number_member(const json_t *object, const char *key) {
    return number_from_json(json_object_get(object, key));
}

void expect_in(const char *text, const char *wanted) {
    cr_expect_not_null(strstr(text, wanted), "no \"%s\" in: %s", wanted, text);
}
