#include "cut_short.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PROPERTIES = 256 };

typedef struct property {
    double rows;            // Above -1 for the first of an element.
    int count_bytes, bytes; // The first is 0 unless it is a list.
} property;

static int bytes_of(const char *type) {
    return strstr(type, "char") || strstr(type, "int8")   ? 1
           : strstr(type, "short") || strstr(type, "16")  ? 2
           : strstr(type, "double") || strstr(type, "64") ? 8
                                                          : 4;
}

// The next value as a count, or -1 at the end of the file. The encoding is the format's first letter that
// differs.
static double next_value(FILE *file, char encoding, int bytes) {
    char word[64];
    if (encoding == 'a') {
        return fscanf(file, "%63s", word) == 1 ? (double)strtoul(word, NULL, 10) : -1;
    }
    double value = 0;
    double place = 1;
    for (int i = 0; i < bytes; i++) {
        int byte = getc_unlocked(file);
        if (byte == EOF) {
            return -1;
        }
        value = encoding == 'b' ? 256 * value + byte : value + place * byte;
        place *= 256;
    }
    return value;
}

static bool has_rows(FILE *file, char encoding, const property *first, const property *end) {
    bool whole = true;
    for (size_t row = 0; (double)row < first->rows && whole; row++) {
        for (const property *p = first; p < end && (p == first || p->rows < 0) && whole; p++) {
            double count = p->count_bytes ? next_value(file, encoding, p->count_bytes) : 1;
            whole = count >= 0;
            for (size_t i = 0; (double)i < count && whole; i++) {
                whole = next_value(file, encoding, p->bytes) >= 0;
            }
        }
    }
    return whole;
}

bool is_whole_ply(FILE *file) {
    property properties[MOST_PROPERTIES];
    property *end = properties;
    char encoding = 'a';
    double rows = -1;
    char line[1024];
    bool has_header = false;
    while (!has_header && fgets(line, sizeof line, file)) {
        char words[4][64] = {""};
        sscanf(line, "%63s %63s %63s %63s", words[0], words[1], words[2], words[3]);
        has_header = strcmp(words[0], "end_header") == 0;
        bool is_list = strcmp(words[1], "list") == 0;
        if (strcmp(words[0], "format") == 0 && strncmp(words[1], "binary_", 7) == 0) {
            encoding = words[1][7];
        } else if (strcmp(words[0], "element") == 0) {
            rows = strtod(words[2], NULL);
        } else if (strcmp(words[0], "property") == 0 && end < properties + MOST_PROPERTIES) {
            *end++ = (property){rows, is_list ? bytes_of(words[2]) : 0, bytes_of(words[is_list ? 3 : 1])};
            rows = -1;
        }
    }
    bool whole = has_header;
    for (const property *p = properties; p < end && whole; p++) {
        whole = has_rows(file, encoding, p, end);
    }
    return whole;
}

bool ends_in_mid_line(FILE *file) {
    return fseek(file, -1, SEEK_END) == 0 && !strchr("\r\n", getc(file));
}
