// Reading an option's value into a variable.
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "base/problem.h"

#include <raygauge/ray.h>

typedef enum path_role { NO_PATH, INPUT_PATH, OUTPUT_PATH } path_role;

typedef struct value_reader value_reader;
struct value_reader {
    bool (*read)(const value_reader *, const char *text, problem *why);
    void *target;
    double least, most;
    const char *const *choices;
    unsigned choice_count;
    path_role role; // No output may replace an input or another output.
};

value_reader as_switch(bool *target);
value_reader as_text(const char **target);
value_reader as_text_or_nothing(const char **target);
value_reader as_input(const char **target);
value_reader as_output(const char **target);
value_reader as_number(double *target, double least, double most);
value_reader as_float(float *target, double least, double most);
value_reader as_point(rg_vec3 *target);

// Whole numbers, which may be written as 1e7.
value_reader as_count(uint64_t *target, double least, double most);
value_reader as_positive(int *target, int most);

// The index of a name, in any letter case; and a bit for each of several between commas.
value_reader as_choice(unsigned *target, const char *const *names, unsigned count);
value_reader as_choices(unsigned *target, const char *const *names, unsigned count);

// For readers of other kinds.
bool read_value(value_reader reader, const char *text, problem *why);

// Reads the parts of the text between separators, each with its own reader. There must be that many.
bool read_parts(const char *text, const char *separators, const value_reader *readers, size_t count);

// Reads each of the parts between commas.
bool read_each(value_reader reader, const char *text, problem *why);

#endif
