// Scenes that need no file: "example:NAME" wherever a SCENE is asked for.
#ifndef SUITES_SCENES_EXAMPLES_H
#define SUITES_SCENES_EXAMPLES_H

#include "formats/scene.h"

// Those that benchmarks time. It ends with null. There are also balls-N, with N balls, mesh-N, with N
// triangles or a few more, and random-N, from seed N.
extern const char *const EXAMPLE_NAMES[];

bool make_example(const char *name, rg_shape *shape, problem *why);

// An example or a file. The caller releases the shape with rg_free_shape.
bool load_scene(const char *argument, rg_shape *shape, problem *why);

// The example's name, or the file's stem. The caller frees it.
char *scene_name(const char *argument);

#endif
