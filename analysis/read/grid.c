#include "read/grid.h"

#include "core/memory.h"
#include "read/headings.h"
#include "read/values.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_LINES_ABOVE = 1000, MOST_CELLS_IN_ALL = 1 << 24 };

typedef struct {
    Cells heading;
    Cells row;
    const char *count_name;
    const Line *units; /* a second row of the heading; if there is one, `row` holds its cells */
    bool any_names;    /* a last resort, for a table whose count we cannot tell */
} Search;

static bool by_spaces(char delimiter)
{
    return delimiter == ANY_SPACE || delimiter == WIDE_SPACE;
}

/* Markdown's outer pipes, emphasis and code marks. */
static void strip_markup(Cells *cells, const char *line)
{
    if (line[strspn(line, " \t")] == '|') {
        memmove(cells->cell, cells->cell + 1, --cells->count * sizeof *cells->cell);
        cells->filled -= cells->filled > 0;
    }
    for (char **cell = cells->cell; cell < cells->cell + cells->count; cell++) {
        const size_t marks = strspn(*cell, "*`");
        const size_t length = strlen(*cell);
        if (length > 2 * marks && strspn(*cell + length - marks, "*`") == marks) {
            (*cell)[length - marks] = '\0';
            *cell += marks;
        }
    }
}

/* Drops a comment at the end, and keeps "9.59 s" together. */
static void tidy_words(Cells *cells)
{
    size_t kept = 0;
    for (size_t i = 0; i < cells->filled; i++) {
        char *word = cells->cell[i];
        if (kept > 0 && *word == '#' && is_number(cells->cell[0]))
            break;
        if (kept > 0 && unit_seconds(word, strlen(word)) > 0 && is_number(cells->cell[kept - 1]))
            word[-1] = ' ';
        else
            cells->cell[kept++] = word;
    }
    cells->count = cells->filled = kept;
}

static Status split(Cells *cells, const char *line, char delimiter)
{
    TRY(cells_split(cells, line, delimiter));
    if (delimiter == '|')
        strip_markup(cells, line);
    if (by_spaces(delimiter))
        tidy_words(cells);
    return STATUS_OK;
}

/* Leaves the reason as the failure's text. */
static const Line *find_too_wide(Cells *cells, const Line *lines, size_t count)
{
    for (const Line *line = lines; line < lines + count; line++)
        for (const char *delimiter = ",;\t| "; strlen(line->text) >= MOST_CELLS && *delimiter;
             delimiter++)
            if (cells_split(cells, line->text, *delimiter) != STATUS_OK)
                return line;
    return NULL;
}

/* Under a heading whose names hold spaces, the numbers may stand closer. */
static Status split_row(Cells *cells, const char *line, char delimiter, size_t columns)
{
    TRY(split(cells, line, delimiter));
    if (delimiter == WIDE_SPACE && cells->filled != columns)
        TRY(split(cells, line, ANY_SPACE));
    return STATUS_OK;
}

static bool names_count(const Search *search, const char *name)
{
    return search->any_names || read_heading(name, false).counts ||
           strcasecmp(name, "AllocTRES") == 0 ||
           (search->count_name && heading_is_called(name, search->count_name));
}

static bool heads(Search *search, const char *heading, const char *row, char delimiter)
{
    const Cells *names = &search->heading;
    const Cells *values = &search->row;
    if (split(&search->heading, heading, delimiter) != STATUS_OK || names->filled < 2 ||
        split_row(&search->row, row, delimiter, names->filled) != STATUS_OK || values->filled < 1)
        return false;
    if (by_spaces(delimiter) ? values->filled != names->filled
                             : delimiter == '\t' && values->filled > names->filled)
        return false;
    bool found = false;
    for (size_t i = 0; i < names->filled; i++) {
        if (is_number(names->cell[i]))
            return false;
        found |= i < values->filled && names_count(search, names->cell[i]) &&
                 (is_number(values->cell[i]) || strstr(values->cell[i], "node="));
    }
    return found;
}

/* A remark such as "# 4 nodes, 2 runs" heads nothing. */
static bool is_remark(const Search *search)
{
    for (size_t i = 0; i < search->heading.filled; i++)
        if (isdigit((unsigned char)*search->heading.cell[i]))
            return true;
    return search->heading.filled < search->row.filled;
}

/* 0 if the first line is no heading for the second. */
static char find_delimiter(Search *search, const char *heading, const char *row)
{
    static const char delimiters[] = {'\t', '|', ';', ',', WIDE_SPACE, ANY_SPACE};
    const char *comment = comment_text(heading);
    for (size_t i = 0; i < LENGTH(delimiters); i++)
        if (heads(search, comment ? comment : heading, row, delimiters[i]) &&
            !(comment && is_remark(search)))
            return delimiters[i];
    return 0;
}

/* The cell as a unit, such as ms, [s] or GB/s, without its brackets; else NULL. */
static const char *as_unit(char *cell)
{
    cell += strspn(cell, "([");
    cell[strcspn(cell, ")]")] = '\0';
    return unit_seconds(cell, strlen(cell)) > 0 || strpbrk(cell, "/%") ? cell : NULL;
}

static bool is_row_of_units(Search *search, const char *line, char delimiter)
{
    Cells *units = &search->row;
    if (split_row(units, line, delimiter, search->heading.filled) != STATUS_OK ||
        (by_spaces(delimiter) && units->filled != search->heading.filled))
        return false;
    bool found = false;
    for (size_t i = 0; i < units->filled; i++) {
        if (strpbrk(units->cell[i], "0123456789"))
            return false;
        found |= as_unit(units->cell[i]) != NULL;
    }
    return found;
}

/* A heading may be a comment, as gnuplot's are, but a plain line comes first. */
static const Line *find_heading(Search *search, const Line *lines, size_t count, char *delimiter)
{
    const Line *plain = NULL;
    const Line *earlier = NULL;
    for (const Line *row = lines; row < lines + count && row < lines + MOST_LINES_ABOVE; row++) {
        if (comment_text(row->text))
            continue;
        if (earlier && (*delimiter = find_delimiter(search, earlier->text, row->text)) &&
            is_row_of_units(search, plain->text, *delimiter)) {
            search->units = plain;
            return earlier;
        }
        if (plain && (*delimiter = find_delimiter(search, plain->text, row->text)))
            return plain;
        for (const Line *above = row; above > (plain ? plain + 1 : lines); above--)
            if ((*delimiter = find_delimiter(search, above[-1].text, row->text)))
                return above - 1;
        earlier = plain;
        plain = row;
    }
    return NULL;
}

static Row make_row(const Grid *grid, const Cells *cells, long line)
{
    Row row = {.line = line,
               .fits = by_spaces(grid->delimiter) ? cells->filled == grid->columns
                                                  : cells->filled <= grid->columns,
               .cell = allocate_zeroed(grid->columns, sizeof *row.cell)};
    for (size_t i = 0; i < grid->columns; i++)
        row.cell[i] = allocate_text("%s", i < cells->filled ? cells->cell[i] : "");
    return row;
}

static void add_units(Grid *grid, Cells *units)
{
    for (size_t i = 0; i < units->filled && i < grid->columns; i++) {
        char *name = grid->heading.cell[i];
        if (as_unit(units->cell[i])) {
            grid->heading.cell[i] = allocate_text("%s (%s)", name, as_unit(units->cell[i]));
            free(name);
        }
    }
}

static bool repeats_heading(const Grid *grid, const Row *row)
{
    for (size_t i = 0; i < grid->columns; i++)
        if (strcasecmp(row->cell[i], grid->heading.cell[i]) != 0)
            return false;
    return true;
}

static Status add_rows(Grid *grid, Cells *cells, const Line *line, const Line *end)
{
    for (; line < end; line++) {
        if (comment_text(line->text))
            continue;
        if (grid->row_count * grid->columns > MOST_CELLS_IN_ALL)
            return FAIL_AT(grid, &grid->heading, "the table has over %d cells; split it",
                           MOST_CELLS_IN_ALL);
        if (split_row(cells, line->text, grid->delimiter, grid->columns) != STATUS_OK)
            return FAIL(STATUS_BAD_INPUT, "%s:%ld: %s", grid->path, line->number, failure_text());
        grid->rows = grow_by_one(grid->rows, grid->row_count, sizeof(Row));
        Row *row = &grid->rows[grid->row_count++];
        *row = make_row(grid, cells, line->number);
        if (repeats_heading(grid, row))
            grid_drop_row(grid, row);
    }
    grid_compact(grid);
    return STATUS_OK;
}

Status grid_make(Grid *grid, const char *path, const Line *lines, size_t count,
                 const char *count_name)
{
    *grid = (Grid){.path = path, .titled_weak = heading_has_word(basename(path), "weak")};
    Search *search = allocate_zeroed(1, sizeof *search);
    search->count_name = count_name;
    const Line *heading = find_heading(search, lines, count, &grid->delimiter);
    search->any_names = true;
    heading = heading ? heading : find_heading(search, lines, count, &grid->delimiter);
    const Line *wide = heading ? NULL : find_too_wide(&search->row, lines, count);
    Status status = STATUS_OK;
    if (heading) {
        for (const Line *title = lines; title < heading; title++)
            grid->titled_weak |= heading_has_word(title->text, "weak");
        grid->columns = search->heading.filled;
        grid->heading = make_row(grid, &search->heading, heading->number);
        if (search->units)
            add_units(grid, &search->row);
        status = add_rows(grid, &search->row, (search->units ? search->units : heading) + 1,
                          lines + count);
    } else if (wide) {
        status = FAIL(STATUS_BAD_INPUT, "%s:%ld: %s", grid->path, wide->number, failure_text());
    } else {
        status = FAIL(STATUS_BAD_INPUT,
                      "%s:%ld: neither a vecscale record nor a table; a table needs one heading "
                      "such as nodes,seconds right above its numbers, with a name for each column",
                      path, count ? lines->number : 1);
    }
    free(search);
    return status;
}

void grid_drop_row(Grid *grid, Row *row)
{
    for (size_t i = 0; row->cell && i < grid->columns; i++)
        free(row->cell[i]);
    free(row->cell);
    row->cell = NULL;
}

void grid_compact(Grid *grid)
{
    size_t kept = 0;
    FOR_EACH_ROW (row, grid)
        if (row->cell)
            grid->rows[kept++] = *row;
    grid->row_count = kept;
}

void grid_free(Grid *grid)
{
    grid_drop_row(grid, &grid->heading);
    FOR_EACH_ROW (row, grid)
        grid_drop_row(grid, row);
    free(grid->rows);
}

int grid_column(const Grid *grid, const char *name)
{
    int found = -1;
    for (size_t i = grid->columns; i-- > 0;)
        if (strcasecmp(grid->heading.cell[i], name) == 0 ||
            (heading_is_called(grid->heading.cell[i], name) &&
             (found < 0 || strcasecmp(grid->heading.cell[found], name) != 0)))
            found = (int)i;
    double number;
    if (found < 0 && read_number(name, '.', &number) && number >= 1 &&
        number <= (double)grid->columns)
        return (int)number - 1;
    return found;
}

const char *grid_column_names(const Grid *grid)
{
    static char names[400];
    *names = '\0';
    for (size_t i = 0; i < grid->columns; i++) {
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "", grid->heading.cell[i]);
    }
    return names;
}
