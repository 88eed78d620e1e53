#include "count/text/text.h"
#include "support/memory.h"

Encoding nm_encode_text(Job* job, const TextColumn* column) {
    Encoding out = {.codes = nm_allocate(job, column->n, sizeof(int32_t))};
    if (!job->status && !nm_encode_by_dictionary(job, column, &out) && !job->status)
        nm_encode_by_partition(job, column, &out);
    return out;
}
