#include "scanner.h"

#include "base/files.h"
#include "base/text.h"
#include "formats/decimal.h"

#include <stdlib.h>
#include <string.h>

#define NOT_PLAIN_TEXT "not plain text: it holds NUL bytes; save the file as UTF-8"

scanner start_scanning(const mesh_source *source) {
    char *start = after_byte_order_mark(source->bytes);
    return (scanner){source, start, start, 1};
}

bool has_utf16_mark(const mesh_source *source) {
    return strncmp(source->bytes, "\xFF\xFE", 2) == 0 || strncmp(source->bytes, "\xFE\xFF", 2) == 0;
}

bool is_plain_text(const mesh_source *source) {
    // Some exporters write their string's last NUL too.
    return strlen(source->bytes) + 1 >= source->size;
}

bool check_plain_text(const mesh_source *source) {
    if (is_plain_text(source)) {
        return true;
    }
    scanner s = start_scanning(source);
    while (next_word(&s)) {
    }
    return FAIL_AT(source, s.line, NOT_PLAIN_TEXT);
}

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

// Ctrl-Z ends a DOS file.
static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\v' || c == '\f' || c == '\x1A';
}

static char *after_blanks(char *text) {
    while (is_blank(*text)) {
        text++;
    }
    return text;
}

static bool is_continuation(char *text) {
    return *text == '\\' && is_line_end(*after_blanks(text + 1));
}

static void pass_line_end(scanner *s) {
    s->at += s->at[0] == '\r' && s->at[1] == '\n' ? 2 : 1;
    s->line++;
}

void skip_rest_of_line(scanner *s) {
    s->at += strcspn(s->at, "\r\n");
    s->word = s->at;
}

static bool ends_word(char *text) {
    if ((unsigned char)*text <= ' ') {
        return is_blank(*text) || is_line_end(*text) || *text == '\0';
    }
    // Microsoft's printf writes 1.#INF and 1.#QNAN, which must not pass for 1 and a comment.
    return (*text == '#' && text[-1] != '.') || is_continuation(text);
}

bool next_word_in_line(scanner *s) {
    for (s->at = after_blanks(s->at); is_continuation(s->at); s->at = after_blanks(s->at)) {
        skip_rest_of_line(s);
        pass_line_end(s);
    }
    if (*s->at == '#') {
        skip_rest_of_line(s);
    }
    s->word = s->at;
    while (!ends_word(s->at)) {
        s->at++;
    }
    return s->at > s->word;
}

bool next_word(scanner *s) {
    while (!next_word_in_line(s)) {
        if (is_at_end_of_file(s)) {
            return false;
        }
        pass_line_end(s);
    }
    return true;
}

bool is_at_end_of_file(const scanner *s) {
    return *s->at == '\0';
}

bool is_line_unended(const scanner *s) {
    const char *end = s->at;
    while (end > s->source->bytes && is_blank(end[-1])) {
        end--;
    }
    return end > s->source->bytes && !is_line_end(end[-1]);
}

static size_t word_length(const scanner *s) {
    return (size_t)(s->at - s->word);
}

bool word_is(const scanner *s, const char *keyword) {
    return word_length(s) == strlen(keyword) && strncasecmp(s->word, keyword, word_length(s)) == 0;
}

static bool text_as_float(const char *text, float *number) {
    if (read_plain_decimal(text, number)) {
        return true;
    }
    char *end = nullptr;
    *number = strtof(text, &end);
    return end > text && *end == '\0';
}

bool word_as_float(const scanner *s, float *number) {
    char after_word = *s->at;
    *s->at = '\0';
    bool read = text_as_float(s->word, number);
    char *comma = read ? nullptr : strchr(s->word, ',');
    if (comma && comma > s->word && comma[1] != '\0') {
        *comma = '.';
        read = text_as_float(s->word, number);
        *comma = ',';
    }
    *s->at = after_word;
    return read;
}

const char *read_integer(const char *text, int64_t *number) {
    const int64_t most = (int64_t)1 << 40;
    const char *digits = text + (*text == '-' || *text == '+');
    const char *end = digits;
    int64_t size = 0;
    for (; *end >= '0' && *end <= '9'; end++) {
        size = 10 * size + (*end - '0');
        size = size < most ? size : most;
    }
    *number = *text == '-' ? -size : size;
    return end > digits ? end : nullptr;
}

bool word_as_integer(const scanner *s, int64_t *number) {
    return read_integer(s->word, number) == s->at;
}

enum { MOST_BYTES_QUOTED = 40 };

void describe_expected(const scanner *s, const char *wanted) {
    // Escapes show what would be invisible, such as a no-break space.
    char found[4 * MOST_BYTES_QUOTED + 1] = "";
    for (size_t i = 0; i < word_length(s) && i < MOST_BYTES_QUOTED; i++) {
        unsigned char c = (unsigned char)s->word[i];
        append_text(found, sizeof found, c < ' ' || c > '~' ? "\\x%02X" : "%c", c);
    }
    if (is_at_end_of_file(s) && !is_plain_text(s->source)) {
        describe_at(s->source, s->line, NOT_PLAIN_TEXT);
    } else if (*found) {
        describe_at(s->source, s->line, "expected %s, not \"%s\"%s", wanted, found,
                    is_at_end_of_file(s) ? "; is the file cut short?" : "");
    } else if (is_at_end_of_file(s)) {
        describe_at(s->source, s->line, "the file is cut short: expected %s", wanted);
    } else {
        describe_at(s->source, s->line, "expected %s before the end of the line", wanted);
    }
}
