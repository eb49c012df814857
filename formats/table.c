#include "table.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"
#include "decimal.h"

#include <csv.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_ROW_BYTES = 1 << 16, MAX_CELLS = 1024, MAX_TITLE_LINES = 100 };

struct table {
    FILE *file;
    const char *name;
    const table_layout *layout;
    struct csv_parser parser;
    char separator;
    long line_number;
    int position[MAX_COLUMNS]; // Of each column in a row, or -1.
    int width;                 // Cells in the header.
    bool row_waiting;          // The first row of a file with no header has been read already.

    char line[MAX_ROW_BYTES + 2];
    char text[2 * MAX_ROW_BYTES]; // The cells, one after another.
    size_t text_used;
    char *cells[MAX_CELLS];
    int cell_count;
    bool row_ended, overflowed;
    char **others; // The names that are no column's.
    size_t other_count;
};

static void on_cell(void *text, size_t length, void *context) {
    table *t = context;
    if (length == 0 && t->separator == ' ') {
        return;
    }
    if (t->cell_count == MAX_CELLS || t->text_used + length + 1 > sizeof t->text) {
        t->overflowed = true;
        return;
    }
    char *cell = t->cells[t->cell_count++] = t->text + t->text_used;
    if (length > 0) {
        memcpy(cell, text, length);
    }
    cell[length] = '\0';
    t->text_used += length + 1;
}

static void on_row_end(int terminator, void *context) {
    (void)terminator;
    ((table *)context)->row_ended = true;
}

// A line may end in LF, CR LF or CR. It is stored with LF.
static read_status read_line(table *t, problem *why) {
    size_t length = 0;
    int c = getc_unlocked(t->file);
    t->line_number++;
    for (; c != EOF && c != '\n' && c != '\r'; c = getc_unlocked(t->file)) {
        if (c == '\0' || length == MAX_ROW_BYTES) {
            describe_problem(why, "%s:%ld: %s", t->name, t->line_number,
                             c == '\0' ? "not plain text: save the file as UTF-8"
                                       : "a line may be at most 65,536 bytes");
            return READ_FAILED;
        }
        t->line[length++] = (char)c;
    }
    int after = c == '\r' ? getc_unlocked(t->file) : '\n';
    if (after != '\n') {
        ungetc(after, t->file);
    }
    if (ferror(t->file)) {
        describe_problem(why, "%s: %s", t->name, strerror(errno));
        return READ_FAILED;
    }
    memcpy(t->line + length, "\n", 2);
    return c == EOF && length == 0 ? READ_END : READ_ROW;
}

static void split_more(table *t, const char *text) {
    csv_parse(&t->parser, text, strlen(text), on_cell, on_row_end, t);
}

static void split_row(table *t, const char *text) {
    csv_fini(&t->parser, nullptr, nullptr, nullptr);
    csv_set_delim(&t->parser, (unsigned char)t->separator);
    t->cell_count = 0;
    t->text_used = 0;
    t->row_ended = t->overflowed = false;
    split_more(t, text);
}

// Cells up to the last one that is not empty.
static int filled_width(const table *t) {
    int width = t->cell_count;
    while (width > 0 && *t->cells[width - 1] == '\0') {
        width--;
    }
    return width;
}

static bool parse_number(char *text, char separator, float *number) {
    char *comma = separator == ',' ? nullptr : strchr(text, ',');
    if (comma) {
        *comma = '.';
    }
    bool read = read_plain_decimal(text, number);
    if (!read) {
        char *end = nullptr;
        errno = 0;
        *number = strtof(text, &end);
        read = end != text && end[strspn(end, " \t")] == '\0' && !(errno == ERANGE && isinf(*number));
    }
    if (comma) {
        *comma = ',';
    }
    return read;
}

// In any letter case, and whatever joins its words: T_Min is tmin. The name ends at a bar.
static bool spells(const char *cell, const char *name) {
    for (; *cell && (isalnum((unsigned char)*cell) || strchr("_-. ", *cell)); cell++) {
        if (isalnum((unsigned char)*cell) && tolower((unsigned char)*cell) != *name++) {
            return false;
        }
    }
    return *cell == '\0' && (*name == '\0' || *name == '|');
}

static const char *next_name(const char *names) {
    const char *bar = strchr(names, '|');
    return bar ? bar + 1 : nullptr;
}

static int own_name_length(const table *t, int column) {
    return (int)strcspn(t->layout->columns[column], "|");
}

bool has_column(const table_layout *layout, const char *cell) {
    bool found = false;
    for (int column = 0; column < MAX_COLUMNS; column++) {
        for (const char *name = layout->columns[column]; name; name = next_name(name)) {
            found |= spells(cell, name);
        }
    }
    return found;
}

// Returns how many of the required columns the row names, and which cell repeats a name.
static int match_header(table *t, const char **repeated) {
    int found = 0;
    *repeated = nullptr;
    for (int column = 0; column < MAX_COLUMNS; column++) {
        t->position[column] = -1;
        for (const char *name = t->layout->columns[column]; name && t->position[column] < 0;
             name = next_name(name)) {
            for (int i = 0; i < t->cell_count; i++) {
                if (spells(t->cells[i], name)) {
                    *repeated = t->position[column] >= 0 ? t->cells[t->position[column]] : *repeated;
                    t->position[column] = i;
                }
            }
        }
        found += column < t->layout->required && t->position[column] >= 0;
    }
    t->width = t->cell_count;
    return found;
}

static void note_other_columns(table *t) {
    for (int i = 0; i < t->cell_count; i++) {
        bool is_known = *t->cells[i] == '\0';
        for (int column = 0; column < MAX_COLUMNS; column++) {
            is_known |= t->position[column] == i;
        }
        if (!is_known) {
            t->others = with_room(t->others, t->other_count, sizeof *t->others);
            t->others[t->other_count++] = formatted("%.60s", t->cells[i]);
        }
    }
}

const char *other_column(const table *t, size_t which) {
    return which < t->other_count ? t->others[which] : nullptr;
}

static bool match_bare_row(table *t) {
    t->width = filled_width(t);
    if (t->width > MAX_COLUMNS || !(t->layout->bare_widths >> t->width & 1)) {
        return false;
    }
    for (int i = 0; i < MAX_COLUMNS; i++) {
        float unused = 0;
        if (i < t->width && !parse_number(t->cells[i], t->separator, &unused)) {
            return false;
        }
        t->position[i] = i < t->width ? i : -1;
    }
    return true;
}

// What has been seen above the header.
typedef struct preamble {
    int most_found;      // Required columns in the line that came closest to being it.
    bool may_hold_names; // Some line could be a header with other names, so bare numbers are ambiguous.
    problem closest;
} preamble;

static void note_near_miss(const table *t, int found, preamble *seen) {
    for (int column = 0; found > seen->most_found; column++) {
        if (t->position[column] < 0) {
            seen->most_found = found;
            describe_problem(&seen->closest, "%s:%ld: the header has no column \"%.*s\"", t->name,
                             t->line_number, own_name_length(t, column), t->layout->columns[column]);
        }
    }
}

// READ_ROW if the line is the header or a first row of bare numbers; READ_END if it is neither.
static read_status try_first_line(table *t, preamble *seen, problem *why) {
    char *line = after_byte_order_mark(t->line);
    bool comment = *line == '#';
    line += strspn(line, "# ");
    bool wide = false;
    for (const char *separator = ",;\t "; *separator; separator++) {
        t->separator = *separator;
        split_row(t, line);
        const char *repeated = nullptr;
        int found = match_header(t, &repeated);
        // A title that happens to hold the one required word is no header.
        bool prose = (*separator == ' ' || comment) && t->layout->required == 1 && t->cell_count > 1 &&
                     t->position[0] > 1;
        if (found == t->layout->required && !prose) {
            if (repeated) {
                describe_problem(why, "%s:%ld: the column \"%s\" is there twice", t->name, t->line_number,
                                 repeated);
            }
            note_other_columns(t);
            return repeated ? READ_FAILED : READ_ROW;
        }
        note_near_miss(t, prose ? 0 : found, seen);
        wide |= filled_width(t) >= t->layout->required && (!comment || found > 0);
        if (!comment && !seen->may_hold_names && match_bare_row(t)) {
            t->row_waiting = true;
            return READ_ROW;
        }
    }
    seen->may_hold_names |= wide || (!comment && (isdigit((unsigned char)*line) || *line == '-'));
    return READ_END;
}

static bool find_header(table *t, problem *why) {
    char names[128] = "";
    for (int i = 0; i < t->layout->required; i++) {
        append_text(names, sizeof names, "%s%.*s", i ? "," : "", own_name_length(t, i),
                    t->layout->columns[i]);
    }
    preamble seen = {0};
    describe_problem(&seen.closest, "%s:1: found no header with the column%s %s", t->name,
                     t->layout->required > 1 ? "s" : "", names);
    read_status line = READ_ROW;
    while (t->line_number < MAX_TITLE_LINES && (line = read_line(t, why)) == READ_ROW) {
        read_status header = try_first_line(t, &seen, why);
        if (header != READ_END) {
            return header == READ_ROW;
        }
    }
    if (line != READ_FAILED) {
        *why = seen.closest;
    }
    return false;
}

table *open_table(const char *path, const table_layout *layout, problem *why) {
    table *t = zeroed(1, sizeof *t);
    t->name = input_name(path);
    t->layout = layout;
    csv_init(&t->parser, CSV_REPALL_NL);
    t->file = open_input(path, why);
    if (!t->file || !find_header(t, why)) {
        close_table(t);
        return nullptr;
    }
    return t;
}

void close_table(table *t) {
    if (t) {
        close_input(t->file);
        csv_free(&t->parser);
        for (size_t i = 0; i < t->other_count; i++) {
            free(t->others[i]);
        }
        free(t->others);
        free(t);
    }
}

// A quoted cell may run over several lines.
static bool finish_row(table *t, problem *why) {
    long first_line = t->line_number;
    while (!t->row_ended && csv_get_buffer_size(&t->parser) <= MAX_ROW_BYTES &&
           read_line(t, why) == READ_ROW) {
        split_more(t, t->line);
    }
    if (!t->row_ended || t->overflowed) {
        return FAIL(why, "%s:%ld: %s", t->name, first_line,
                    t->row_ended ? "a row may have at most 1,024 cells" : "a quotation mark is never closed");
    }
    int width = filled_width(t);
    if (width > t->width || (width > 0 && t->cell_count < t->width && t->separator == ' ')) {
        return FAIL(why, "%s:%ld: the row has %d cells, not %d%s", t->name, first_line, width, t->width,
                    t->separator == ',' ? "; decimal commas need semicolons between the cells" : "");
    }
    return true;
}

read_status next_row(table *t, problem *why) {
    if (t->row_waiting) {
        t->row_waiting = false;
        return READ_ROW;
    }
    read_status status = READ_ROW;
    while ((status = read_line(t, why)) == READ_ROW) {
        const char *line = t->line + strspn(t->line, t->separator == '\t' ? " " : " \t");
        if (*line == '#' && (line[1] == ' ' || line[1] == '\n' || t->separator == ' ')) {
            continue;
        }
        split_row(t, line);
        if (!finish_row(t, why)) {
            return READ_FAILED;
        }
        if (filled_width(t) > 0) {
            break;
        }
    }
    return status;
}

const char *cell_text(const table *t, int column) {
    int position = t->position[column];
    return position >= 0 && position < t->cell_count ? t->cells[position] : "";
}

bool cell_problem(const table *t, int column, const char *complaint, problem *why) {
    return FAIL(why, "%s:%ld: %.*s: \"%.60s\" %s", t->name, t->line_number, own_name_length(t, column),
                t->layout->columns[column], cell_text(t, column), complaint);
}

bool cell_number(table *t, int column, float *number, problem *why) {
    if (*cell_text(t, column) == '\0') {
        return FAIL(why, "%s:%ld: %.*s has no value", t->name, t->line_number, own_name_length(t, column),
                    t->layout->columns[column]);
    }
    return parse_number(t->cells[t->position[column]], t->separator, number) ||
           cell_problem(t, column, "is not a binary32 number", why);
}

void write_quoted_cell(FILE *file, const char *text) {
    csv_fwrite(file, text, strlen(text));
}
