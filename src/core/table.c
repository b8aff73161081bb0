#include "core/table.h"

#include "core/memory.h"
#include "core/utf8.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void table_cell(Table *table, const char *text)
{
    table->cells = grow_by_one(table->cells, table->count, sizeof *table->cells);
    table->cells[table->count++] = allocate_text("%s", text ? text : "");
}

void table_cells(Table *table, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        table_cell(table, texts[i]);
}

void table_number(Table *table, double value, int decimals, const char *suffix)
{
    char text[64] = "";
    if (isfinite(value))
        snprintf(text, sizeof text, "%.*f%s", decimals, value, suffix);
    table_cell(table, text);
}

void put_printable(FILE *out, const char *text)
{
    while (*text) {
        if (iscntrl((unsigned char)*text)) {
            fputc('?', out);
            text++;
        } else {
            text += utf8_put(out, text);
        }
    }
}

static int characters_in(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

static int column_width(const Table *table, size_t column, size_t columns)
{
    int widest = 0;
    for (size_t i = column + columns; i < table->count; i += columns)
        if (characters_in(table->cells[i]) > widest)
            widest = characters_in(table->cells[i]);
    const int heading = characters_in(table->cells[column]);
    return widest > 0 && heading > widest ? heading : widest;
}

static void print_row(FILE *out, char *const *cells, const char *layout, const int *widths)
{
    int pending = 0; /* spaces wait for text, so that no line ends in them */
    for (size_t column = 0; layout[column]; column++) {
        if (widths[column] == 0)
            continue;
        const int padding = widths[column] - characters_in(cells[column]);
        pending += layout[column] == 'r' ? padding : 0;
        if (*cells[column]) {
            fprintf(out, "%*s", pending, "");
            put_printable(out, cells[column]);
            pending = 0;
        }
        pending += 2 + (layout[column] == 'r' ? 0 : padding);
    }
    fputc('\n', out);
}

void table_print(Table *table, FILE *out)
{
    const size_t columns = strlen(table->layout);
    int *widths = allocate_zeroed(columns, sizeof *widths);
    for (size_t column = 0; column < columns; column++)
        widths[column] = column_width(table, column, columns);
    for (size_t first = 0; first + columns <= table->count; first += columns)
        print_row(out, table->cells + first, table->layout, widths);
    for (size_t i = 0; i < table->count; i++)
        free(table->cells[i]);
    free(table->cells);
    free(widths);
    *table = (Table){0};
}
