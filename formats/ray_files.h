// Rays and answers as CSV. Numbers are written so that they read back to the same binary32.
#ifndef FORMATS_RAY_FILES_H
#define FORMATS_RAY_FILES_H

#include "base/answer.h"
#include "table.h"

#include <stdio.h>

table *open_rays(const char *path, problem *why);
read_status read_ray(table *rays, rg_ray *ray, problem *why);

table *open_answers(const char *path, problem *why);
read_status read_answer(table *answers, answer *given, problem *why);

bool is_ray_column(const char *name);
bool is_answer_column(const char *name);

void write_ray_header(FILE *file);
void write_ray(FILE *file, const rg_ray *ray, bool in_hex);

// What a kernel does not report is left empty.
void write_answer_header(FILE *file, bool with_faces);
void write_answer(FILE *file, const answer *given, bool with_faces);

const char *status_name(rg_status status);

#endif
