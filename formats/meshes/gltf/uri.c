#include "uri.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <nettle/base64.h>
#include <stdlib.h>
#include <string.h>

static bool decode_data(const char *uri, gltf_bytes *bytes, problem *why) {
    static const char MARK[] = ";base64,";
    const char *mark = strcasestr(uri, MARK);
    if (!mark) {
        return FAIL(why, "a data URI must be in base64");
    }
    const char *text = mark + strlen(MARK);
    size_t length = strlen(text);
    bytes->start = zeroed(BASE64_DECODE_LENGTH(length), 1);
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    return base64_decode_update(&decoder, &bytes->size, (uint8_t *)bytes->start, length, text) ||
           FAIL(why, "its data URI is not valid base64");
}

static void decode_percent_escapes(char *text) {
    char *decoded = text;
    for (; *text; text++, decoded++) {
        if (text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            *decoded = (char)strtol((char[]){text[1], text[2], '\0'}, nullptr, 16);
            text += 2;
        } else {
            *decoded = *text;
        }
    }
    *decoded = '\0';
}

static bool load_file(const char *uri, const char *gltf_path, gltf_bytes *bytes, problem *why) {
    // With a folder before it, the name "-" is not standard input.
    const char *folder = strchr(gltf_path, '/') ? gltf_path : "./";
    int folder_length = *uri == '/' ? 0 : (int)(basename(folder) - folder);
    char *path = formatted("%.*s%s", folder_length, folder, uri);
    decode_percent_escapes(path + folder_length);
    mesh_source file;
    bool loaded = load_source(path, &file, why);
    *bytes = (gltf_bytes){file.bytes, file.size};
    free(path);
    return loaded;
}

bool load_uri(const char *uri, const char *gltf_path, gltf_bytes *bytes, problem *why) {
    if (strncasecmp(uri, "data:", strlen("data:")) == 0) {
        return decode_data(uri, bytes, why);
    }
    if (strstr(uri, "://")) {
        return FAIL(why, "%.200s is not fetched; give the path of a file", uri);
    }
    return load_file(uri, gltf_path, bytes, why);
}
