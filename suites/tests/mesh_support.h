// What the tests of mesh files share.
#ifndef SUITES_TESTS_MESH_SUPPORT_H
#define SUITES_TESTS_MESH_SUPPORT_H

#include "formats/mesh_file.h"
#include "support.h"

void put_bytes(const char *path, const void *bytes, size_t size);

// The mesh of a file that must be readable. The caller releases it.
rg_shape mesh_in(const char *path);

// The file's triangles must be these, each written as "face: x y z, x y z, x y z;".
void expect_triangles(const char *path, const char *wanted);

// Where a ray that comes straight down from (x, y, 10) meets the file's mesh.
float t_from_above(const char *path, double x, double y);

// The message must name the file and hold the words.
void expect_refused(const char *path, const char *words);

// The file must be refused when it is cut to any length under `needed`.
void expect_every_cut_refused(const char *path, size_t needed);

#endif
