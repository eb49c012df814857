#include "chart.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct asset_row {
    const char *name, *text;
} asset_row;

const char *const PLOT_FORMATS[PLOT_FORMAT_COUNT] = {"svg", "png", "pdf"};

static const asset_row ASSETS[] = {
#include "assets.inc"
};

const char *asset(const char *name) {
    for (size_t i = 0; i < COUNT_OF(ASSETS); i++) {
        if (strcmp(ASSETS[i].name, name) == 0) {
            return ASSETS[i].text;
        }
    }
    return "";
}

chart *new_chart(void) {
    return json_object();
}

void free_chart(chart *c) {
    json_decref(c);
}

void add_series(chart *c, const char *series) {
    if (!json_object_get(c, series)) {
        json_object_set_new(c, series, json_object());
    }
}

void add_bar(chart *c, const char *series, const char *category, double y) {
    if (!isfinite(y)) {
        return;
    }
    add_series(c, series);
    json_t *points = json_object_get(c, series);
    json_t *before = json_object_get(points, category);
    json_object_set_new(points, category, json_real(before ? fmax(json_real_value(before), y) : y));
}

void add_point(chart *c, const char *series, double x, double y) {
    char key[32];
    snprintf(key, sizeof key, "%.6g", x);
    add_bar(c, series, key, y);
}

static bool is_law(const char *series) {
    return strncmp(series, LAW_PREFIX, strlen(LAW_PREFIX)) == 0;
}

// What stands for a byte within gnuplot's double quotes.
static int quotable(unsigned char byte) {
    switch (byte) {
    case '"':
        return '\'';
    case '\\':
        return '/';
    default:
        return byte < ' ' ? ' ' : byte;
    }
}

// A long label would crowd out the plot, and is cut short between two characters.
static void write_label(FILE *file, const char *text) {
    enum { MOST_CHARACTERS = 44 };
    text += is_law(text) ? strlen(LAW_PREFIX) : 0;
    fputc('"', file);
    for (int count = 0; *text; text++) {
        bool begins_character = (*text & 0xc0) != 0x80;
        count += begins_character;
        if (count > MOST_CHARACTERS) {
            break;
        }
        fputc(quotable((unsigned char)*text), file);
    }
    fputs(*text ? "...\"" : "\"", file);
}

static int by_number(const void *a, const void *b) {
    double x = strtod(*(const char *const *)a, nullptr);
    double y = strtod(*(const char *const *)b, nullptr);
    return (x > y) - (x < y);
}

// One row for each x and one column for each series.
static void write_table(FILE *file, chart *c, bool categories) {
    json_t *rows = json_object();
    const char *name = nullptr;
    json_t *points = nullptr;
    fputs("x", file);
    json_object_foreach(c, name, points) {
        fputc(' ', file);
        write_label(file, name);
        json_object_update(rows, points);
    }
    const char **keys = zeroed(json_object_size(rows), sizeof *keys);
    size_t count = 0;
    json_object_foreach(rows, name, points) {
        keys[count++] = name;
    }
    if (!categories) {
        qsort(keys, count, sizeof *keys, by_number);
    }
    for (size_t i = 0; i < count; i++) {
        fputc('\n', file);
        if (categories) {
            write_label(file, keys[i]);
        } else {
            fputs(keys[i], file);
        }
        json_object_foreach(c, name, points) {
            json_t *y = json_object_get(points, keys[i]);
            fprintf(file, y ? " %.6g" : " ?", json_real_value(y));
        }
    }
    fputc('\n', file);
    free(keys);
    json_decref(rows);
}

// The variables that a script begins with. Empty series are dropped here, and keep their place in the styles.
static char *preamble(chart *c, const char *name) {
    char styles[1024] = "";
    int style = 0;
    int laws = 0;
    double top = 0;
    double bottom = 1e300;
    json_t *rows = json_object();
    const char *series = nullptr;
    json_t *points = nullptr;
    void *next = nullptr;
    json_object_foreach_safe(c, next, series, points) {
        style++;
        const char *x = nullptr;
        json_t *y = nullptr;
        json_object_foreach(points, x, y) {
            top = fmax(top, json_real_value(y));
            bottom = json_real_value(y) > 0 ? fmin(bottom, json_real_value(y)) : bottom;
        }
        json_object_update(rows, points);
        if (json_object_size(points) == 0) {
            json_object_del(c, series);
        } else {
            laws += is_law(series);
            append_text(styles, sizeof styles, " %d", (style - 1) % 42 + 1);
        }
    }
    size_t row_count = json_object_size(rows);
    json_decref(rows);
    return formatted(
        "name = '%s'\nseries = %zu\nrows = %zu\nlaws = %d\nstyles = '%s'\nbottom = %e\ntop = %e\n", name,
        json_object_size(c), row_count, laws, styles, bottom, top);
}

bool is_empty_chart(chart *c) {
    size_t count = 0;
    const char *series = nullptr;
    json_t *points = nullptr;
    json_object_foreach(c, series, points) {
        count += json_object_size(points);
    }
    return count == 0;
}

bool draw_chart(chart *c, const char *script, const char *folder, const char *name, unsigned formats,
                problem *why) {
    char *data_path = formatted("%s/%s.dat", folder, name);
    char *script_path = formatted("%s/%s.gp", folder, name);
    char *script_name = formatted("%s.gp", script);
    char *variables = preamble(c, name);
    char *text = formatted("%s%s\n%s", variables, asset("style.gp"), asset(script_name));
    free(variables);
    output data;
    bool drawn = open_output(&data, data_path, why);
    if (drawn) {
        write_table(data.file, c, strstr(text, "tic(1)") != nullptr);
        drawn = finish_output(&data, why) && write_text_file(script_path, text, why);
    }
    for (int format = 0; format < PLOT_FORMAT_COUNT && drawn; format++) {
        char *choice = formatted("format='%s'", PLOT_FORMATS[format]);
        drawn = !(formats >> format & 1) ||
                run_program((const char *[]){"gnuplot", "-d", "-e", choice, basename(script_path), nullptr},
                            folder, why);
        free(choice);
    }
    free(data_path);
    free(script_path);
    free(script_name);
    free(text);
    return drawn;
}
