// An array that grows, with its count. A zeroed one is empty, and its owner frees `items`.
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include "memory.h"

#include <stdlib.h>

#define LIST_OF(type)                                                                                        \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count;                                                                                        \
    }

// The item must not depend on the list itself.
#define APPEND(list, ...)                                                                                    \
    ((list).items = with_room((list).items, (list).count, sizeof *(list).items),                             \
     (list).items[(list).count++] = (__VA_ARGS__))

typedef LIST_OF(char *) text_list;
typedef LIST_OF(double) number_list;

static inline void free_texts(text_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
}

#endif
