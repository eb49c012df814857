#include "page.h"

#include "base/hash.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool open_page(page *p, site *s, char *stem, const char *title) {
    *p = (page){s, s->collected, .stem = stem};
    char *path = formatted("%s/%s.html", s->folder, stem);
    s->failed = s->failed || !open_output(&p->out, path, s->why);
    free(path);
    if (s->failed) {
        free(stem);
        return false;
    }
    p->html = p->out.file;
    put_text(
        p,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>",
        title,
        "</title>\n<link rel=\"icon\" href=\"data:,\">\n<link rel=\"stylesheet\" href=\"style.css\">\n</head>\n<body>\n<nav><a href=\"index.html\">verdict</a>");
    const text_list *shapes = &s->collected->shapes.names;
    for (size_t i = 0; i < shapes->count; i++) {
        const char *shape = shapes->items[i];
        char *target = stem_for_shape(shape);
        fprintf(p->html, " <a href=\"%s.html\"", target);
        put_text(p, ">", shape, "</a>");
        free(target);
    }
    fputs(s->collected->studies.count > 0 ? " <a href=\"studies.html\">studies</a>" : "", p->html);
    fputs(s->collected->history.trend_count > 0 ? " <a href=\"trends.html\">trends</a>" : "", p->html);
    put_text(p, "</nav>\n<h1>", title, "</h1>\n");
    return true;
}

void close_page(page *p) {
    fputs("</body>\n</html>\n", p->html);
    if (p->site->failed) {
        abandon_output(&p->out);
    } else {
        p->site->failed = !finish_output(&p->out, p->site->why);
    }
    free(p->stem);
}

char *stem_for_shape(const char *name) {
    enum { MOST_KEPT = 40 };
    size_t safe = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-");
    if (safe <= MOST_KEPT && name[safe] == '\0') {
        return formatted("shape-%s", name);
    }
    int kept = safe < MOST_KEPT ? (int)safe : MOST_KEPT;
    return formatted("scene-%.*s%08x", kept, name, (unsigned)hash_of_bytes(0, name, strlen(name)));
}

void put_text(page *p, const char *before, const char *text, const char *after) {
    fputs(before, p->html);
    write_escaped(p->html, text);
    fputs(after, p->html);
}

void add_text_cell(page *p, const char *text) {
    put_text(p, "<td class=\"text\">", text, "</td>");
}

void add_number_cell(page *p, double x, bool failing) {
    fputs(failing ? "<td class=\"fail\">" : "<td>", p->html);
    if (!isnan(x)) {
        fprintf(p->html, fabs(x) >= 100 && fabs(x) < 1e10 ? "%.0f" : "%.3g", x);
    }
    fputs("</td>", p->html);
}

void put_failure(page *p, const stored_failure *failure) {
    write_escaped(p->html, failure->words);
    fprintf(p->html, " (%.0f ray%s)", failure->rays, failure->rays == 1 ? "" : "s");
}

void begin_table(page *p, const char *headings) {
    fputs("<div class=\"wide\"><table>\n<tr>", p->html);
    while (*headings) {
        bool text = *headings == '<';
        int length = (int)strcspn(headings += text, "|");
        fprintf(p->html, "<th%s>%.*s</th>", text ? " class=\"text\"" : "", length, headings);
        headings += length + (headings[length] != '\0');
    }
    fputs("</tr>\n", p->html);
}

void end_table(page *p) {
    fputs("</table></div>\n", p->html);
}

void add_figure(page *p, chart *c, const char *script, const char *caption) {
    site *s = p->site;
    if (!is_empty_chart(c) && !s->failed) {
        char *name = formatted("%s-%d-%s", p->stem, ++p->figures, script);
        s->failed = !draw_chart(c, script, s->folder, name, s->formats, s->why);
        put_text(p, "<figure><figcaption>", caption, "");
        for (int format = 0; format < PLOT_FORMAT_COUNT; format++) {
            if (s->formats >> format & 1) {
                fprintf(p->html, " <a href=\"%s.%s\">%s</a>", name, PLOT_FORMATS[format],
                        PLOT_FORMATS[format]);
            }
        }
        fprintf(
            p->html,
            " <a href=\"%s.dat\">data</a> <a href=\"%s.gp\">script</a></figcaption><div class=\"wide\"><img class=\"plot\" src=\"%s.svg\"",
            name, name, name);
        put_text(p, " alt=\"", caption, "\"></div></figure>\n");
        free(name);
    }
    free_chart(c);
}
