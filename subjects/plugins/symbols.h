// The names that a plug-in may define. One that is misspelt or mangled would otherwise go unjudged.
#ifndef SUBJECTS_SYMBOLS_H
#define SUBJECTS_SYMBOLS_H

#include "subjects/subject.h"

enum { SYMBOL_SIZE = 64 };

typedef struct symbol {
    char name[SYMBOL_SIZE]; // "" if a plug-in has no such function.
} symbol;

// What follows raygauge_SHAPE_ in the name of each form that a plug-in can have.
extern const char *const PLUGIN_SUFFIXES[FORM_COUNT];

symbol function_symbol(rg_kind kind, form f);
symbol transformed_symbol(rg_kind kind, form f); // The same for the shape under a matrix.

// False, with a suggestion, if the name begins with raygauge_ or is nearly one of ours, and is not one.
bool check_symbol_name(const char *name, problem *why);

// For the shared object that is open as this file.
bool check_symbols(int file, problem *why);

#endif
