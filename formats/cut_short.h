// Signs that a mesh file was cut short, which Assimp misses: it never returns from half a PLY header, and it
// reads half a PLY or OBJ file as a whole mesh.
#ifndef FORMATS_CUT_SHORT_H
#define FORMATS_CUT_SHORT_H

#include <stdbool.h>
#include <stdio.h>

// Whether the file holds all that its header promises.
bool is_whole_ply(FILE *file);

// Leaves the file at its end.
bool ends_in_mid_line(FILE *file);

#endif
