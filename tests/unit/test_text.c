/* Whatever a host or a file is called, it stays text in CSV and JSON. */
#include "../support/unit.h"
#include "core/csv.h"
#include "core/json.h"

TEST(csv_text_survives_a_round_trip_and_is_never_a_formula)
{
    static const char *const texts[] = {
        "plain", "",   "a,b", "say \"hi\"", "\"", "two\r\nlines", "=cmd|' /C calc'!A0",
        "+1",    "-x", "@y",  "'quoted",    "İğ"};
    static CsvReader reader;
    reader.in = tmpfile();
    for (size_t i = 0; i < LENGTH(texts); i++) {
        csv_put_text(reader.in, texts[i]);
        fputs(i + 1 < LENGTH(texts) ? "," : "\r\n\r\nnext,\"open", reader.in);
    }
    rewind(reader.in);
    assert_int_equal(csv_read_row(&reader), STATUS_OK);
    assert_int_equal(reader.count, LENGTH(texts));
    for (size_t i = 0; i < LENGTH(texts); i++) {
        assert_string_equal(csv_text_of(reader.cells[i]), texts[i]);
        assert_int_equal(strspn(reader.cells[i], "=+-@"), 0);
    }
    assert_fails_with(csv_read_row(&reader), STATUS_BAD_INPUT, "never closed");
    assert_int_equal(reader.line, 4);
    fclose(reader.in);
}

TEST(json_escapes_text_and_replaces_what_is_not_utf8)
{
    char *text;
    size_t length;
    Json json = {.out = open_memstream(&text, &length)};
    json_string(&json, NULL, "\"\\\n ş \xff \xc0\xaf \xed\xa0\x80 \xe2\x82");
    fclose(json.out);
    assert_string_equal(
        text, "\"\\\"\\\\\\u000a ş \uFFFD \uFFFD\uFFFD \uFFFD\uFFFD\uFFFD \uFFFD\uFFFD\"");
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(csv_text_survives_a_round_trip_and_is_never_a_formula),
        cmocka_unit_test(json_escapes_text_and_replaces_what_is_not_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
