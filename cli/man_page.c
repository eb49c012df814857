#include "man_page.h"

#include <stdio.h>

static void put_roff(const char *before, const char *text) {
    fputs(before, stdout);
    for (; *text; text++) {
        // A bare - would be set as a hyphen, which cannot be pasted into a shell.
        if (*text == '-') {
            putchar('\\');
        }
        printf(*text == '\n' ? "%c\\&" : "%c", *text);
    }
}

static void print_command(const command *c) {
    put_roff("\n.SS ", c->name);
    put_roff(" ", c->arguments);
    put_roff("\n", c->purpose);
    command_line line = {c};
    c->run(&line, &(problem){""});
    for (const cli_option *o = line.options; o < line.options + line.option_count; o++) {
        if (o->name && o->help) {
            put_roff("\n.TP\n\\fB\\-\\-", o->name);
            put_roff("\\fR ", o->value ? o->value : "");
            put_roff("\n", o->help);
        }
    }
    free_command_line(&line);
}

void print_man_page(const command *const *commands) {
    puts(
        ".TH RAYGAUGE 1 \"\" \"raygauge " RAYGAUGE_VERSION
        "\"\n.nh\n.ad l\n.SH NAME\nraygauge \\- check and time ray queries\n"
        ".SH SYNOPSIS\n.B raygauge\n.I COMMAND\n[arguments] [options]\n.SH DESCRIPTION\n"
        "raygauge judges binary32 ray kernels, yours or its own, against an MPFR oracle, times them and plots the results.");
    put_roff(".PP\n", COMMON_NOTES);
    fputs("\n.SH COMMANDS", stdout);
    for (; *commands; commands++) {
        print_command(*commands);
    }
    puts(
        "\n.SH SEE ALSO\nThe manual, with the credits for the methods, is in share/doc/raygauge under the installation's prefix.");
}
