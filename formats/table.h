// Reads a table of named columns, one row at a time, as people save it: with commas, semicolons, tabs or
// spaces, in any letter case and column order, with a title, comments, empty rows or extra columns.
#ifndef FORMATS_TABLE_H
#define FORMATS_TABLE_H

#include "base/problem.h"

#include <stdio.h>

enum { MAX_COLUMNS = 12 };

typedef struct table_layout {
    // The first `required` must be there. Other names for a column may follow its own, after bars.
    const char *columns[MAX_COLUMNS];
    int required;
    unsigned bare_widths; // Bit n: a file of n numbers a row, with no header, has the first n columns.
} table_layout;

typedef enum read_status { READ_ROW, READ_END, READ_FAILED } read_status;

typedef struct table table;

table *open_table(const char *path, const table_layout *layout, problem *why);
void close_table(table *t);
read_status next_row(table *t, problem *why);

// The names in the header that are no column's, in turn. null after the last.
const char *other_column(const table *t, size_t which);

// Whether the name is one of the layout's.
bool has_column(const table_layout *layout, const char *cell);

// The current row's text in a column: "" if that is empty or absent.
const char *cell_text(const table *t, int column);

// Decimal or hex. A decimal comma is read where commas do not separate the cells.
bool cell_number(table *t, int column, float *number, problem *why);

// Describes a problem with a cell of the current row, with its file and line, and returns false.
bool cell_problem(const table *t, int column, const char *complaint, problem *why);

void write_quoted_cell(FILE *file, const char *text);

#endif
