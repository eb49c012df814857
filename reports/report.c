#include "report.h"

#include "formats/files.h"
#include "page.h"

#include <stdlib.h>

void add_figure(page *p, chart *c, const char *script, const char *caption) {
    if (!is_empty_chart(c) && !p->failed) {
        char *name = formatted("%02d-%s", ++p->figures, script);
        p->failed = !draw_chart(c, script, p->folder, name, p->why);
        fputs("<figure><figcaption>", p->html);
        write_escaped(p->html, caption);
        fprintf(
            p->html,
            " <a href=\"%s.dat\">data</a> <a href=\"%s.gp\">script</a></figcaption><img src=\"%s.svg\" alt=\"",
            name, name, name);
        write_escaped(p->html, caption);
        fputs("\"></figure>\n", p->html);
        free(name);
    }
    json_decref(c);
}

void add_text_cell(page *p, const char *text) {
    fputs("<td class=\"text\">", p->html);
    write_escaped(p->html, text);
    fputs("</td>", p->html);
}

static bool write_page(const collection *results, const char *folder, problem *why) {
    char *path = formatted("%s/index.html", folder);
    output out;
    bool opened = open_output(&out, path, why);
    free(path);
    if (!opened) {
        return false;
    }
    page p = {out.file, folder, results, .why = why};
    fputs(asset("head.html"), p.html);
    if (json_array_size(results->verifications) > 0) {
        add_verdicts(&p);
        add_peers(&p);
        add_accuracy_plots(&p);
    }
    if (json_object_size(results->timings) > 0) {
        add_speed(&p);
        add_grazing_cost(&p);
    }
    fputs("</body>\n</html>\n", p.html);
    if (p.failed) {
        abandon_output(&out);
        return false;
    }
    return finish_output(&out, why);
}

bool write_report(const char *const *paths, size_t count, const char *folder, problem *why) {
    collection results;
    bool written = collect_results(paths, count, &results, why) && make_folders(folder, why) &&
                   write_page(&results, folder, why);
    free_collection(&results);
    return written;
}
