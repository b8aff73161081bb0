/* From one student's file to its verdict. */
#pragma once

#include "lab/check/workshop.h"

typedef enum { MARK_RIGHT, MARK_WRONG, MARK_RACE, MARK_CRASH, MARK_HANG, MARK_UNUSABLE } Mark;

enum { TIMED_SIZE = 1 << 26, TIMED_REPETITIONS = 21 };

typedef struct {
    Workshop shop;
    const CardLimits *card; /* NULL in the emulator */
    KernelChoice launch;    /* as the user gave it; the tuned kernel stands for none */
    uint64_t timeout;
} Examiner;

typedef struct {
    Submission submission;
    Mark mark;
    char *message;  /* to be freed; NULL if it is right */
    bool sanitized; /* compute-sanitizer has looked at it */
    double seconds; /* for TIMED_SIZE elements, if it is right on a GPU; else NaN */
} Grade;

/* Fails only for what is not the student's fault. */
Status grade_file(const Examiner *examiner, const char *path, Grade *grade);

/* Times the tuned kernel as a student's is timed. This process then holds the GPU, so grade all
 * the files first. */
Status time_tuned_kernel(Operation op, ElementType type, double *seconds);
