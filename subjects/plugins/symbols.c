#include "symbols.h"

#include "base/memory.h"
#include "base/spelling.h"
#include "formats/scene.h"

#include <ctype.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char PREFIX[] = "raygauge_";
static const char *const OTHER_NAMES[] = {"raygauge_mesh_build",   "raygauge_mesh_free", "raygauge_restart",
                                          "raygauge_conventions",  "raygauge_value",     "raygauge_value_box",
                                          "raygauge_value_quality"};

const char *const PLUGIN_SUFFIXES[FORM_COUNT] = {[SINGLE_HIT] = "full_hit",     [FACE_HIT] = "face_hit",
                                                 [BATCH_T] = "hit_batch",       [SINGLE_T] = "hit",
                                                 [BATCH_ANY] = "any_hit_batch", [SINGLE_ANY] = "any_hit"};

symbol function_symbol(rg_kind kind, form f) {
    symbol made = {""};
    bool is_offered = f == FACE_HIT ? kind == RG_TRIANGLE : f < BATCH_ANY && kind != RG_COMPOSITION;
    if (PLUGIN_SUFFIXES[f] && (is_offered || kind == RG_MESH)) {
        snprintf(made.name, sizeof made.name, "%s%s_%s", PREFIX, shape_name(kind), PLUGIN_SUFFIXES[f]);
    }
    return made;
}

symbol transformed_symbol(rg_kind kind, form f) {
    symbol made = {""};
    if (kind != RG_COMPOSITION && (f == SINGLE_HIT || f == SINGLE_T)) {
        snprintf(made.name, sizeof made.name, "%stransformed_%s_%s", PREFIX, shape_name(kind),
                 PLUGIN_SUFFIXES[f]);
    }
    return made;
}

typedef struct suggestion {
    symbol known;
    size_t edits; // 0 if the name is that one.
} suggestion;

static void consider(suggestion *best, const char *name, const char *known) {
    size_t edits = strcmp(name, known) == 0 ? 0 : 1 + edits_between(name, known);
    if (*known && edits < best->edits) {
        snprintf(best->known.name, sizeof best->known.name, "%s", known);
        best->edits = edits;
    }
}

static suggestion nearest_known(const char *name) {
    suggestion best = {.edits = SIZE_MAX};
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        for (form f = 0; f < FORM_COUNT; f++) {
            symbol known = function_symbol(kind, f);
            consider(&best, name, known.name);
            known = transformed_symbol(kind, f);
            consider(&best, name, known.name);
        }
    }
    for (size_t i = 0; i < COUNT_OF(OTHER_NAMES); i++) {
        consider(&best, name, OTHER_NAMES[i]);
    }
    return best;
}

static bool has_prefix(const char *name) {
    return strncasecmp(name, PREFIX, strlen(PREFIX)) == 0;
}

// Within two slips of the keyboard, apart from letter case.
static bool is_near_miss(suggestion s) {
    return s.edits <= 3;
}

static bool may_be_ours(const char *name) {
    return strlen(name) > strlen(PREFIX) && tolower((unsigned char)*name) == *PREFIX;
}

bool check_symbol_name(const char *name, problem *why) {
    if (!may_be_ours(name)) {
        return true;
    }
    suggestion nearest = nearest_known(name);
    return nearest.edits == 0 || !(has_prefix(name) || is_near_miss(nearest)) ||
           FAIL(why, "it defines %.80s, which <raygauge/plugin.h> does not have; did you mean %s?", name,
                nearest.known.name);
}

// The last part of a mangled name, as the Itanium C++ ABI spells it: _Z, then N if it is nested, then each
// part's length and letters. "" for a thing that is local to a function, or that the compiler made.
static symbol unmangled(const char *name) {
    symbol last = {""};
    bool nested = name[2] == 'N';
    for (name += 2 + nested; isdigit((unsigned char)name[*name == 'L']);) {
        char *letters = nullptr;
        size_t length = strtoul(name + (*name == 'L'), &letters, 10);
        length = strnlen(letters, length);
        snprintf(last.name, sizeof last.name, "%.*s", (int)length, letters);
        name = nested ? letters + length : "";
    }
    return last;
}

static bool check_symbol(const char *name, bool is_exported, problem *why) {
    bool is_mangled = strncmp(name, "_Z", 2) == 0;
    symbol plain = is_mangled ? unmangled(name) : (symbol){""};
    name = is_mangled ? plain.name : name;
    // A dot marks a piece that the compiler split off. What is not exported is the user's own affair, unless
    // it looks meant for us.
    if (!may_be_ours(name) || strchr(name, '.') || (!is_exported && !is_near_miss(nearest_known(name)))) {
        return true;
    }
    if (!check_symbol_name(name, why)) {
        return false;
    }
    if (nearest_known(name).edits > 0) {
        return true;
    }
    if (is_mangled) {
        return FAIL(
            why,
            "its %s has C++ linkage, and so cannot be found. Define it outside any namespace, with exactly the parameters that <raygauge/plugin.h> declares, const and all",
            name);
    }
    return is_exported ||
           FAIL(why,
                "its %s is static or hidden, and so cannot be found; include <raygauge/plugin.h> before it",
                name);
}

static bool check_table(Elf *object, Elf_Scn *section, const GElf_Shdr *header, problem *why) {
    Elf_Data *table = elf_getdata(section, nullptr);
    GElf_Sym entry;
    bool fine = true;
    for (int i = 0; fine && table && gelf_getsym(table, i, &entry); i++) {
        const char *name = elf_strptr(object, header->sh_link, entry.st_name);
        if (name && entry.st_shndx != SHN_UNDEF && GELF_ST_TYPE(entry.st_info) != STT_FILE) {
            fine = check_symbol(name, GELF_ST_BIND(entry.st_info) != STB_LOCAL, why);
        }
    }
    return fine;
}

// A file that is no shared object is left for the loader to refuse.
bool check_symbols(int file, problem *why) {
    elf_version(EV_CURRENT);
    Elf *object = elf_begin(file, ELF_C_READ, nullptr);
    bool fine = true;
    for (Elf_Scn *section = nullptr; fine && (section = elf_nextscn(object, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) &&
            (header.sh_type == SHT_DYNSYM || header.sh_type == SHT_SYMTAB)) {
            fine = check_table(object, section, &header, why);
        }
    }
    elf_end(object);
    return fine;
}
