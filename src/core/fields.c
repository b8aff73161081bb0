#include "core/fields.h"

#include "core/csv.h"
#include "core/number.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

const char *field_text(const Field *field, const void *object, NumberText *number)
{
    const void *member = (const char *)object + field->offset;
    switch (field->kind) {
    case FIELD_COUNT:
        *number = format_integer(*(const int64_t *)member);
        return *(const int64_t *)member == NO_COUNT ? "" : number->text;
    case FIELD_REAL:
        *number = format_double(*(const double *)member);
        return isfinite(*(const double *)member) ? number->text : "";
    case FIELD_FLAG:
        return *(const bool *)member ? "true" : "false";
    default:
        return *(const char *const *)member ? *(const char *const *)member : "";
    }
}

void fields_put_csv_names(FILE *out, const Field *fields)
{
    for (const Field *field = fields; field->name; field++)
        fprintf(out, "%s%s", field == fields ? "" : ",", field->name);
}

void fields_put_csv(FILE *out, const Field *fields, const void *object)
{
    for (const Field *field = fields; field->name; field++) {
        NumberText number;
        const char *text = field_text(field, object, &number);
        if (field != fields)
            fputc(',', out);
        if (field->kind == FIELD_TEXT)
            csv_put_text(out, text);
        else
            fputs(text, out);
    }
}

void fields_put_json(Json *json, const Field *fields, const void *object)
{
    for (const Field *field = fields; field->name; field++) {
        NumberText number;
        const char *text = field_text(field, object, &number);
        if (!*text)
            continue;
        if (field->kind == FIELD_TEXT || field->kind == FIELD_NUMERAL)
            json_string(json, field->name, text);
        else
            json_literal(json, field->name, text);
    }
}

Status field_parse(const Field *field, const char *cell, void *object)
{
    void *member = (char *)object + field->offset;
    const char *wanted = NULL;
    if (field->kind == FIELD_COUNT) {
        uint64_t count = 0;
        if (*cell && !parse_count(cell, &count))
            wanted = "a whole number";
        *(int64_t *)member = *cell ? (int64_t)count : NO_COUNT;
    } else if (field->kind == FIELD_REAL) {
        char *end;
        const double value = strtod(cell, &end);
        if (*end || !isfinite(value))
            wanted = "a number with a decimal point";
        *(double *)member = *cell ? value : NAN;
    } else if (field->kind == FIELD_FLAG) {
        *(bool *)member = strcasecmp(cell, "true") == 0;
        if (*cell && !*(bool *)member && strcasecmp(cell, "false") != 0)
            wanted = "true or false";
    } else {
        *(const char **)member = csv_text_of(cell);
    }
    if (wanted)
        return FAIL(STATUS_BAD_INPUT, "column %s holds '%.60s'; it must be %s", field->name, cell,
                    wanted);
    return STATUS_OK;
}

void fields_clear(const Field *fields, void *object)
{
    for (const Field *field = fields; field->name; field++)
        field_parse(field, "", object);
}
