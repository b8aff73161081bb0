#include "core/csv.h"

#include "core/utf8.h"

#include <errno.h>
#include <string.h>

/* The apostrophe is in the set so that guarding can be undone. */
static bool needs_guard(const char *text)
{
    return *text && strchr("=+-@\t\r'", *text);
}

void csv_put_text(FILE *out, const char *text)
{
    const bool quoted = strpbrk(text, ",;\t\"\r\n") != NULL;
    if (quoted)
        fputc('"', out);
    if (needs_guard(text))
        fputc('\'', out);
    while (*text) {
        if (*text == '"')
            fputc('"', out);
        text += utf8_put(out, text);
    }
    if (quoted)
        fputc('"', out);
}

const char *csv_text_of(const char *cell)
{
    return cell[0] == '\'' && needs_guard(cell + 1) ? cell + 1 : cell;
}

static int next_character(CsvReader *reader)
{
    const int c = getc_unlocked(reader->in);
    reader->lines_read += c == '\n';
    return c;
}

Status csv_read_row(CsvReader *reader)
{
    int c;
    do
        c = next_character(reader);
    while (c == '\r' || c == '\n');
    reader->line = reader->lines_read + 1;
    reader->count = c != EOF;
    reader->cells[0] = reader->text;

    size_t used = 0;
    bool quoted = false;
    int previous = 0;
    for (; c != EOF && (quoted || (c != '\r' && c != '\n'));
         previous = c, c = next_character(reader)) {
        if (c == '\0')
            return FAIL(STATUS_BAD_INPUT, "not UTF-8 text; save it as CSV in UTF-8");
        if (used + 1 == CSV_LONGEST_ROW || reader->count == CSV_MOST_CELLS)
            return FAIL(STATUS_BAD_INPUT,
                        "a row reaches %d bytes or %d columns; look for an unclosed quote",
                        CSV_LONGEST_ROW, CSV_MOST_CELLS);
        if (c == '"') {
            quoted = !quoted;
            if (quoted && previous == '"')
                reader->text[used++] = '"';
        } else if (c == ',' && !quoted) {
            reader->text[used++] = '\0';
            reader->cells[reader->count++] = reader->text + used;
        } else {
            reader->text[used++] = (char)c;
        }
    }
    reader->text[used] = '\0';
    if (ferror(reader->in))
        return FAIL(STATUS_CANNOT_RUN, "cannot read: %s", strerror(errno));
    if (quoted)
        return FAIL(STATUS_BAD_INPUT, "a quote is never closed; the file may be cut short");
    return STATUS_OK;
}
