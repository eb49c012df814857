// Names in the order of their first coming, each found in constant time. A zeroed set is empty.
#ifndef FORMATS_NAME_SET_H
#define FORMATS_NAME_SET_H

#include "base/list.h"

#include <jansson.h>

typedef struct name_set {
    text_list names;
    json_t *places; // Only as a hash table.
} name_set;

// Returns its place among the names, which for a new one is the last.
size_t add_name(name_set *set, const char *name);

// Its place, or SIZE_MAX.
size_t find_name(const name_set *set, const char *name);
bool has_name(const name_set *set, const char *name);

void free_name_set(name_set *set);

#endif
