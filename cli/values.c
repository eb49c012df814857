#include "values.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool read_value(value_reader reader, const char *text, problem *why) {
    return reader.read(&reader, text, why);
}

bool read_parts(const char *text, const char *separators, const value_reader *readers, size_t count) {
    char *copy = formatted("%s", text);
    char *rest = copy;
    bool read = true;
    for (size_t i = 0; i < count && read; i++) {
        read = rest && read_value(readers[i], strsep(&rest, separators), &(problem){""});
    }
    read &= !rest;
    free(copy);
    return read;
}

bool read_each(value_reader reader, const char *text, problem *why) {
    char *copy = formatted("%s", text);
    bool read = true;
    for (char *rest = copy; rest && read;) {
        read = read_value(reader, strsep(&rest, ","), why);
    }
    free(copy);
    return read;
}

static bool read_switch(const value_reader *reader, const char *text, problem *why) {
    (void)text;
    (void)why;
    return *(bool *)reader->target = true;
}

value_reader as_switch(bool *target) {
    return (value_reader){read_switch, target};
}

static bool read_text(const value_reader *reader, const char *text, problem *why) {
    *(const char **)reader->target = text;
    return (double)strlen(text) >= reader->least || FAIL(why, "expected a value");
}

value_reader as_text(const char **target) {
    return (value_reader){read_text, target, .least = 1};
}

value_reader as_text_or_nothing(const char **target) {
    return (value_reader){read_text, target};
}

value_reader as_input(const char **target) {
    return (value_reader){read_text, target, .least = 1, .role = INPUT_PATH};
}

value_reader as_output(const char **target) {
    return (value_reader){read_text, target, .least = 1, .role = OUTPUT_PATH};
}

// NaN if the text is no number within the reader's limits.
static double number_in(const value_reader *reader, const char *text, problem *why) {
    char *end = nullptr;
    double number = strtod(text, &end);
    if (end != text && *end == '\0' && number >= reader->least && number <= reader->most) {
        return number;
    }
    describe_problem(why, "expected a number from %.10g to %.10g", reader->least, reader->most);
    return NAN;
}

static bool read_number(const value_reader *reader, const char *text, problem *why) {
    return !isnan(*(double *)reader->target = number_in(reader, text, why));
}

value_reader as_number(double *target, double least, double most) {
    return (value_reader){read_number, target, least, most};
}

static bool read_float(const value_reader *reader, const char *text, problem *why) {
    return !isnan(*(float *)reader->target = (float)number_in(reader, text, why));
}

value_reader as_float(float *target, double least, double most) {
    return (value_reader){read_float, target, least, most};
}

static bool read_point(const value_reader *reader, const char *text, problem *why) {
    rg_vec3 *point = reader->target;
    const double most = 1e18;
    const value_reader parts[] = {as_float(&point->x, -most, most), as_float(&point->y, -most, most),
                                  as_float(&point->z, -most, most)};
    return read_parts(text, ",", parts, COUNT_OF(parts)) ||
           FAIL(why, "expected three numbers between commas");
}

value_reader as_point(rg_vec3 *target) {
    return (value_reader){read_point, target};
}

static bool read_count(const value_reader *reader, const char *text, problem *why) {
    double number = number_in(reader, text, why);
    if (number != floor(number)) {
        return FAIL(why, "expected a whole number from %.0f to %.0f", reader->least, reader->most);
    }
    *(uint64_t *)reader->target = (uint64_t)number;
    return true;
}

value_reader as_count(uint64_t *target, double least, double most) {
    return (value_reader){read_count, target, least, most};
}

static bool read_positive(const value_reader *reader, const char *text, problem *why) {
    uint64_t count = 0;
    bool read = read_value(as_count(&count, 1, reader->most), text, why);
    *(int *)reader->target = (int)count;
    return read;
}

value_reader as_positive(int *target, int most) {
    return (value_reader){read_positive, target, .most = most};
}

static bool read_choice(const value_reader *reader, const char *text, problem *why) {
    char known[sizeof why->text] = "";
    for (unsigned i = 0; i < reader->choice_count; i++) {
        if (strcasecmp(text, reader->choices[i]) == 0) {
            *(unsigned *)reader->target = i;
            return true;
        }
        const char *joint = i + 1 < reader->choice_count ? ", " : " or ";
        append_text(known, sizeof known, "%s%s", i > 0 ? joint : "", reader->choices[i]);
    }
    return FAIL(why, "expected %s", known);
}

value_reader as_choice(unsigned *target, const char *const *names, unsigned count) {
    return (value_reader){read_choice, target, .choices = names, .choice_count = count};
}

static bool add_choice(const value_reader *reader, const char *text, problem *why) {
    unsigned choice = 0;
    bool read = read_value(as_choice(&choice, reader->choices, reader->choice_count), text, why);
    *(unsigned *)reader->target |= 1U << choice;
    return read;
}

static bool read_choices(const value_reader *reader, const char *text, problem *why) {
    value_reader each = *reader;
    each.read = add_choice;
    return read_each(each, text, why);
}

value_reader as_choices(unsigned *target, const char *const *names, unsigned count) {
    return (value_reader){read_choices, target, .choices = names, .choice_count = count};
}
