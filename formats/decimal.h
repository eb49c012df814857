// strtof and %.9g at ten times their speed, for files of millions of rays.
#ifndef FORMATS_DECIMAL_H
#define FORMATS_DECIMAL_H

// Reads a plain decimal number that fills the text, to the binary32 that strtof gives. Returns false for
// anything else, and where it cannot be sure: then ask strtof.
bool read_plain_decimal(const char *text, float *number);

enum { MOST_DECIMAL_BYTES = 24 };

// Nine digits, which read back to the same binary32. Returns the end of the text, and writes no NUL.
char *write_decimal(char *text, float number);

#endif
