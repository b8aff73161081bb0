/* RFC 4180 cells, written and read. */
#ifndef VECSCALE_CORE_CSV_H
#define VECSCALE_CORE_CSV_H

#include "core/status.h"

#include <stdbool.h>
#include <stdio.h>

/* Quotes as needed. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
void csv_put_text(FILE *out, const char *text);

/* The text that csv_put_text was given for this cell. */
const char *csv_text_of(const char *cell);

enum { CSV_LONGEST_ROW = 1 << 16, CSV_MOST_CELLS = 1024 };

typedef struct {
    FILE *in;
    long lines_read;
    long line; /* where the current row starts */
    size_t count;
    const char *cells[CSV_MOST_CELLS];
    char text[CSV_LONGEST_ROW];
} CsvReader;

/* Reads the next row that is not blank. At the end of the file, count is 0. */
Status csv_read_row(CsvReader *reader);

#endif
