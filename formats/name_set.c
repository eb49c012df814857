#include "name_set.h"

#include <stdint.h>
#include <string.h>

size_t find_name(const name_set *set, const char *name) {
    const json_t *place = json_object_get(set->places, name);
    return place ? (size_t)json_integer_value(place) : SIZE_MAX;
}

bool has_name(const name_set *set, const char *name) {
    return find_name(set, name) != SIZE_MAX;
}

size_t add_name(name_set *set, const char *name) {
    size_t place = find_name(set, name);
    if (place != SIZE_MAX) {
        return place;
    }
    if (!set->places) {
        set->places = json_object();
    }
    json_object_set_new_nocheck(set->places, name, json_integer((json_int_t)set->names.count));
    APPEND(set->names, must_have(strdup(name)));
    return set->names.count - 1;
}

void free_name_set(name_set *set) {
    free_texts(&set->names);
    json_decref(set->places);
}
