// A libFuzzer target for the parsing that is raygauge's own. An input's first byte picks the reader.
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "formats/decimal.h"
#include "formats/meshes/readers.h"
#include "formats/ray_files.h"
#include "formats/results/bench.h"
#include "formats/scene.h"
#include "reports/text/disputes.h"
#include "reports/text/overview.h"
#include "reports/text/verdict.h"
#include "suites/results/storage.h"
#include "suites/verify/judging.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void read_table(const char *path, bool has_rays) {
    problem why;
    table *t = has_rays ? open_rays(path, &why) : open_answers(path, &why);
    while (t &&
           (has_rays ? read_ray(t, &(rg_ray){0}, &why) : read_answer(t, &(answer){0}, &why)) == READ_ROW) {
    }
    close_table(t);
}

static void read_and_trace_scene(const char *path) {
    rg_shape shape = {0};
    if (read_scene(path, &shape, &(problem){""})) {
        rg_ray ray = rg_make_ray((rg_vec3){-3, 0.1F, 0.2F}, (rg_vec3){1, 0, 0});
        rg_first_hit(&shape, &ray);
        rg_march(&shape, &ray, nullptr);
        rg_free_shape(&shape);
    }
}

static void read_mesh_with(mesh_reader *read_format, const char *path) {
    problem why;
    mesh_source source;
    polygon_mesh polygons = {&source};
    rg_shape shape = {0};
    if (load_source(path, &source, &why) && read_format(&polygons) &&
        shape_from_polygons(&polygons, &shape)) {
        rg_free_shape(&shape);
    }
    free_polygon_mesh(&polygons);
    free(source.bytes);
}

static void read_and_print_results(const char *path) {
    results *r = read_results(path, &(problem){""});
    if (r) {
        write_overview(stdout, r, true);
        write_disputes(stdout, r);
        write_verdict(stdout, r);
        write_results("-", r, &(problem){""});
    }
    free_results(r);
}

static void read_timings(const char *path) {
    problem why;
    json_t *document = read_json(path, 0, nullptr, &why);
    bench_file file = {0};
    if (is_bench_document(document) && read_bench_document(document, path, false, &file, &why)) {
        free(describe_machine(&file.context));
    }
    free_bench_file(&file);
    json_decref(document);
}

static void read_words(const char *text) {
    declare_conventions(&(conventions){0}, RG_BOX, text, &(problem){""});
    float quick = 0;
    char *end = nullptr;
    if (read_plain_decimal(text, &quick) && (bits_of(quick) != bits_of(strtof(text, &end)) || *end)) {
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    FILE *file = must_have(fdopen(memfd_create("input", 0), "w+"));
    char *path = formatted("/proc/self/fd/%d", fileno(file));
    char *text = formatted("%.*s", size > 0 ? (int)size - 1 : 0, (const char *)bytes + (size > 0));
    fwrite(bytes + (size > 0), 1, size - (size > 0), file);
    fseek(file, 0, SEEK_SET);
    int reader = size > 0 ? *bytes : 0;
    if (reader == 'r' || reader == 'a') {
        read_table(path, reader == 'r');
    } else if (reader == 's') {
        read_and_trace_scene(path);
    } else if (reader == 'j') {
        read_and_print_results(path);
        read_timings(path);
    } else if (reader == 'p') {
        read_mesh_with(read_ply, path);
    } else if (reader == 'o') {
        read_mesh_with(read_obj, path);
    } else if (reader == 't') {
        read_mesh_with(read_stl, path);
    } else if (reader == 'g') {
        read_mesh_with(read_gltf, path);
    } else {
        read_words(text);
    }
    fclose(file);
    free(path);
    free(text);
    return 0;
}
