#include "help.h"

static const char NOTES[] =
    "A SCENE is a JSON file, a mesh file (OBJ, STL, PLY or glTF), or one of example:csg, drilled, balls,\n"
    "blend, noisy, balls-N, mesh-N and random-N.\n"
    "Exit status: 0 passed, 1 a fault was found, 2 bad usage or input. The file - is standard input or output.";

void print_usage(FILE *file, const command *const *commands) {
    fputs("usage: raygauge COMMAND [arguments] [options]\n\n", file);
    for (const command *const *c = commands; *c; c++) {
        fprintf(file, "  %-8s %.*s\n", (*c)->name, (int)strcspn((*c)->purpose, "\n"), (*c)->purpose);
    }
    fputs("\n`raygauge COMMAND --help` lists a command's options.\n", file);
}

void print_help(const command *c) {
    printf("usage: raygauge %s %s [options]\n\n%s\n\n", c->name, c->arguments, c->purpose);
    for (const option_row *row = OPTIONS; row->name; row++) {
        if (takes(c, row) && row->help) {
            printf("  --%s %-*s %s\n", row->name, 23 - (int)strlen(row->name), row->value ? row->value : "",
                   row->help);
        }
    }
    printf("\n%s\n", NOTES);
}

// A bare - would be set as a hyphen, which cannot be pasted into a shell.
static void put_roff(const char *before, const char *text) {
    fputs(before, stdout);
    for (; *text; text++) {
        printf(*text == '-' ? "\\%c" : *text == '\n' ? "%c\\&" : "%c", *text);
    }
}

void print_man_page(const command *const *commands) {
    puts(
        ".TH RAYGAUGE 1 \"\" \"raygauge " RAYGAUGE_VERSION
        "\"\n.nh\n.ad l\n.SH NAME\nraygauge \\- check and time ray queries\n"
        ".SH SYNOPSIS\n.B raygauge\n.I COMMAND\n[arguments] [options]\n.SH DESCRIPTION\n"
        "raygauge judges binary32 ray kernels, yours or its own, against an MPFR oracle, times them and plots the results.");
    put_roff(".PP\n", NOTES);
    fputs("\n.SH COMMANDS", stdout);
    for (const command *const *c = commands; *c; c++) {
        put_roff("\n.TP\n\\fB", (*c)->name);
        put_roff("\\fR ", (*c)->arguments);
        put_roff("\n", (*c)->purpose);
        const char *before = "\n.br\nOptions: \\-\\-";
        for (const option_row *row = OPTIONS; row->name; row++) {
            if (takes(*c, row) && row->help) {
                put_roff(before, row->name);
                before = " \\-\\-";
            }
        }
    }
    fputs("\n.SH OPTIONS", stdout);
    for (const option_row *row = OPTIONS; row->name; row++) {
        if (row->help) {
            put_roff("\n.TP\n\\fB\\-\\-", row->name);
            put_roff("\\fR ", row->value ? row->value : "");
            put_roff("\n", row->help);
        }
    }
    puts(
        "\n.SH SEE ALSO\nThe manual, with the credits for the methods, is in share/doc/raygauge under the installation's prefix.");
}
