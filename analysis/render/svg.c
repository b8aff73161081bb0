/* Draws a plot. It is narrow, so that its text stays legible on a phone and in a paper's column. */
#include "render/escape.h"
#include "render/scale.h"

#include <math.h>

enum {
    WIDTH = 400,
    TOP = 52,
    LEFT = 58,
    RIGHT = WIDTH - 16,
    PLOT_HEIGHT = 210,
    AXIS_HEIGHT = 46,
    LINE = 18,
    ROW_LABELS = 190,
    CHARACTER = 7, /* a wide estimate, at the font's size */
};

/* Okabe and Ito's colours, without the yellow. The symbols repeat the distinction. */
static const struct {
    const char *colour;
    const char *symbol;
} styles[PLOT_STYLES] = {
    {"#0072B2", "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0"},
    {"#D55E00", "m-3.5-3.5h7v7h-7z"},
    {"#009E73", "m0-5l4.5 8h-9z"},
    {"#CC79A7", "m0-5l5 5l-5 5l-5-5z"},
    {"#000000", "m0 5l4.5-8h-9z"},
    {"#E69F00", "m-1.5-4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z"},
    {"#56B4E9", "m5 0l-8 4.5v-9z"},
};

/* Cuts the middle out of a text that is longer than `room`. */
static void put_text(FILE *out, double x, double y, const char *attributes, const char *text,
                     int room)
{
    const size_t most = (size_t)(room / CHARACTER);
    const size_t length = strlen(text);
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, attributes);
    if (length > most) {
        size_t head = most / 2;
        const char *tail = text + length - (most / 2 - 1);
        while (head > 0 && (text[head] & 0xc0) == 0x80)
            head--;
        while ((*tail & 0xc0) == 0x80)
            tail++;
        char start[WIDTH];
        snprintf(start, sizeof start, "%.*s\xe2\x80\xa6", (int)head, text);
        put_xml(out, start);
        text = tail;
    }
    put_xml(out, text);
    fputs("</text>\n", out);
}

static void put_line(FILE *out, double x0, double y0, double x1, double y1, const char *colour)
{
    fprintf(out, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\"/>\n", x0, y0, x1, y1, colour);
}

static void put_symbol(FILE *out, const Curve *curve, double x, double y, const Mark *mark)
{
    fprintf(out, "<path d=\"M%.1f %.1f%s\" fill=\"%s\">", x, y, styles[curve->style].symbol,
            styles[curve->style].colour);
    if (mark) {
        fputs("<title>", out);
        put_xml(out, curve->label);
        fprintf(out, ": %.4g</title>", mark->y);
    }
    fputs("</path>\n", out);
}

static void put_bar(FILE *out, const Curve *curve, bool across, double at, double low, double high)
{
    fprintf(out,
            across ? "<path d=\"M%.1f %.1fv6m0-3H%.1fm0-3v6\""
                   : "<path d=\"M%.1f %.1fh6m-3 0V%.1fm-3 0h6\"",
            across ? low : at - 3, across ? at - 3 : low, high);
    fprintf(out, " class=\"error\" fill=\"none\" stroke=\"%s\"/>\n", styles[curve->style].colour);
}

static void end_stroke(FILE *out, const Curve *curve)
{
    fprintf(out, "\" fill=\"none\" stroke-width=\"1.6\" stroke=\"%s\"%s/>\n",
            curve->is_guide ? "#666666" : styles[curve->style].colour,
            curve->is_guide ? " stroke-dasharray=\"5 4\"" : "");
}

static Scale scale_for(const Plot *plot, Axis axis, bool of_x, double from, double to)
{
    double least = INFINITY;
    double most = 0;
    for (const Curve *curve = plot->curves; curve < plot->curves + plot->count; curve++)
        for (const Mark *mark = curve->marks; mark < curve->marks + curve->count; mark++) {
            /* One stray repetition must not flatten the whole plot. */
            least = fmin(least, of_x ? mark->x : fmax(fmin(mark->y, mark->low), mark->y / 2));
            most = fmax(most, of_x ? mark->x : fmin(fmax(mark->y, mark->high), 2 * mark->y));
        }
    return most > 0 ? scale_make(axis, least, most, from, to) : scale_make(axis, 1, 1, from, to);
}

static void put_axis_label(FILE *out, const Scale *scale, double x, double y,
                           const char *attributes)
{
    char label[WIDTH];
    if (scale->unit_name)
        snprintf(label, sizeof label, "%s (%s)", scale->axis.label, scale->unit_name);
    else
        snprintf(label, sizeof label, "%s", scale->axis.label);
    put_text(out, x, y, attributes, label, PLOT_HEIGHT);
}

static void put_x_axis(FILE *out, const Scale *x, double bottom)
{
    double free_from = 0;
    for (size_t i = 0; i < x->tick_count; i++) {
        const double at = scale_position(x, x->ticks[i]);
        const NumberText label = scale_label(x, x->ticks[i]);
        const double half = (double)(strlen(label.text) * CHARACTER) / 2 + 3;
        put_line(out, at, TOP, at, bottom + 4, "#dddddd");
        if (at - half < free_from || at + half > WIDTH)
            continue;
        put_text(out, at, bottom + LINE, "text-anchor=\"middle\"", label.text, WIDTH);
        free_from = at + half;
    }
    put_line(out, x->from, bottom, x->to, bottom, "#444444");
    put_axis_label(out, x, (x->from + x->to) / 2, bottom + 2 * LINE, "text-anchor=\"middle\"");
}

static void put_y_axis(FILE *out, const Scale *y)
{
    for (size_t i = 0; i < y->tick_count; i++) {
        const double at = scale_position(y, y->ticks[i]);
        put_line(out, LEFT - 4, at, RIGHT, at, "#dddddd");
        put_text(out, LEFT - 6, at + 4, "text-anchor=\"end\"", scale_label(y, y->ticks[i]).text,
                 WIDTH);
    }
    put_line(out, LEFT, y->from, LEFT, y->to, "#444444");
    put_axis_label(out, y, -(y->from + y->to) / 2, 12,
                   "text-anchor=\"middle\" transform=\"rotate(-90)\"");
}

static void put_curve(FILE *out, const Curve *curve, const Scale *x, const Scale *y)
{
    const Mark *end = curve->marks + curve->count;
    fputs("<path d=\"", out);
    for (const Mark *mark = curve->marks; mark < end; mark++)
        fprintf(out, "%c%.1f %.1f", mark == curve->marks ? 'M' : 'L', scale_position(x, mark->x),
                scale_position(y, mark->y));
    end_stroke(out, curve);
    for (const Mark *mark = curve->marks; mark < end && !curve->is_guide; mark++) {
        const double at = scale_position(x, mark->x);
        if (isfinite(mark->low + mark->high))
            put_bar(out, curve, false, at, scale_position(y, mark->low),
                    scale_position(y, mark->high));
        put_symbol(out, curve, at, scale_position(y, mark->y), mark);
    }
}

/* Returns the legend's height. With no `out`, it only measures. */
static int put_legend(FILE *out, const Plot *plot, int top)
{
    enum { MARGIN = 10, KEY = 26 };
    int x = MARGIN;
    int y = top + LINE / 2;
    for (const Curve *curve = plot->curves; curve < plot->curves + plot->count; curve++) {
        const int width = KEY + CHARACTER * (int)strnlen(curve->label, WIDTH) + 2 * MARGIN;
        if (x > MARGIN && x + width > WIDTH) {
            x = MARGIN;
            y += LINE;
        }
        if (out) {
            fprintf(out, "<path d=\"M%d %dh%d", x, y, KEY - 4);
            end_stroke(out, curve);
            if (!curve->is_guide)
                put_symbol(out, curve, x + (KEY - 4) / 2.0, y, NULL);
            put_text(out, x + KEY, y + 4, "", curve->label, WIDTH - KEY - 2 * MARGIN);
        }
        x += width;
    }
    return y + LINE - top;
}

static void put_curves(FILE *out, const Plot *plot)
{
    const Scale x = scale_for(plot, plot->x, true, LEFT, RIGHT);
    const Scale y = scale_for(plot, plot->y, false, TOP + PLOT_HEIGHT, TOP);
    put_x_axis(out, &x, TOP + PLOT_HEIGHT);
    put_y_axis(out, &y);
    for (size_t i = 0; i < plot->count; i++)
        put_curve(out, &plot->curves[i], &x, &y);
    put_legend(out, plot, TOP + PLOT_HEIGHT + AXIS_HEIGHT);
}

static void put_rows(FILE *out, const Plot *plot)
{
    int labels = 0;
    for (size_t i = 0; i < plot->count; i++)
        labels = (int)fmax(
            labels, CHARACTER * (double)strnlen(plot->curves[i].label, ROW_LABELS / CHARACTER));
    const Scale x = scale_for(plot, plot->x, false, labels + 12, WIDTH - 48);
    put_x_axis(out, &x, TOP + LINE * (double)plot->count);
    for (size_t i = 0; i < plot->count; i++) {
        const Curve *curve = &plot->curves[i];
        const Mark *mark = curve->marks;
        const double y = TOP + LINE * ((double)i + 0.5);
        char value[64];
        snprintf(value, sizeof value, mark->y < 100 ? "%.3g" : "%.0f", mark->y);
        put_line(out, x.from, y, x.to, y, "#eeeeee");
        put_text(out, labels + 4, y + 4, "text-anchor=\"end\"", curve->label, labels);
        put_text(out, WIDTH - 4, y + 4, "text-anchor=\"end\"", value, WIDTH);
        if (isfinite(mark->low + mark->high))
            put_bar(out, curve, true, y, scale_position(&x, mark->low),
                    scale_position(&x, mark->high));
        put_symbol(out, curve, scale_position(&x, mark->y), y, mark);
    }
}

void plot_draw(const Plot *plot, FILE *out)
{
    const int height =
        TOP + AXIS_HEIGHT +
        (plot->in_rows ? LINE * (int)plot->count : PLOT_HEIGHT + put_legend(NULL, plot, 0));
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d "
            "%d\" "
            "role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" "
            "fill=\"#222222\">\n<title>",
            WIDTH, height, WIDTH, height);
    put_xml(out, plot->title);
    fputs(". ", out);
    put_xml(out, plot->subject);
    fputs("</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n", out);
    put_text(out, 10, 20, "font-size=\"15\" font-weight=\"bold\"", plot->title, WIDTH);
    put_text(out, 10, 38, "font-size=\"11\" fill=\"#555555\"", plot->subject, WIDTH + 2 * LINE);
    if (plot->in_rows)
        put_rows(out, plot);
    else
        put_curves(out, plot);
    fputs("</svg>\n", out);
}
