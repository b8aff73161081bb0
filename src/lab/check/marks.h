/* The verdicts on students' files, as the student or the instructor gets them. */
#pragma once

#include "lab/check/grade.h"
#include "text/format.h"

typedef struct {
    char *path;
    Grade grade;
} MarkedFile;

typedef struct {
    MarkedFile *items;
    size_t count;
    bool is_class;                              /* a folder, or several files */
    const char *gpu_model;                      /* NULL in the emulator */
    double tuned_seconds[OP_COUNT][TYPE_COUNT]; /* for each kind of kernel that was timed */
} Marks;

/* Fails unless every file is right. */
Status marks_print(const Marks *marks, Format format);
