/* Turns the fuzzer's bytes into choices and labels. */
#ifndef FUZZ_INPUT_H
#define FUZZ_INPUT_H

#include "support/vector.h"

typedef struct {
    const uint8_t* next;
    size_t left;
} Input;

/* A number below `limit`, which is at most 256. It is 0 once the bytes run out. */
int choose(Input* input, int limit);
int64_t choose_length(Input* input);

/* The same labels as plain numbers, and as the library gets them. */
typedef struct {
    int64_t* values;
    Vector stored;
} Labels;

Labels choose_labels(Input* input, int64_t n);
/* Each is 0 or more, and they total at most 2^53. */
Labels choose_counts(Input* input, int64_t n);
void labels_destroy(Labels* labels);

#endif
