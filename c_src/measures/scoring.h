/* What the measures read: the parts that several of them share, and a table with its roles applied.
 * Each part is computed from the table on first use. A caller that has the parts from elsewhere
 * supplies those that its measures need, and no table. */
#ifndef NM_SCORING_H
#define NM_SCORING_H

#include "measures/options.h"
#include "support/assert.h"
#include "support/memory.h"
#include "support/sort.h"
#include "support/wide.h"
#include "table/tally.h"

/* Numbers of pairs of items. */
typedef struct {
    U128 together; /* T: in one cluster on both sides */
    U128 side[2];  /* A and B: in one cluster on that side */
    U128 all;      /* N */
} Pairs;

/* The counts of the cells, or the sizes of one side's clusters without its noise. */
typedef struct {
    bool of_cells;
    const void* first;
    int64_t count;
} Sizes;

static inline Sizes cell_sizes(const Table* table) {
    return (Sizes){true, table->cells, table->cell_count};
}

static inline Sizes cluster_sizes(const Axis* axis) {
    return (Sizes){false, axis->size, axis->named};
}

static inline int64_t size_at(Sizes sizes, int64_t i) {
    return sizes.of_cells ? ((const Cell*)sizes.first)[i].count : ((const int64_t*)sizes.first)[i];
}

/* In nats. */
typedef struct {
    Precise side[2], joint, mutual;
} Information;

/* Logarithms of n / size, for a caller that scores many small tables. All zero is empty. */
enum { LOG_CACHE_BITS = 12 };
typedef struct {
    struct {
        int64_t n, size;
        Precise log;
    } known[1 << LOG_CACHE_BITS];
} LogCache;

typedef struct {
    Job* job;
    Table* table; /* NULL if the parts are supplied */
    const Options* options;
    Scratch scratch;
    LogCache* logs; /* may be NULL */
    /* Clusters and cells that hold an item. Each noise item is one of each. */
    int64_t n, clusters[2], cells;

    bool has_pairs, has_information;
    /* Set where the clusterings are so nearly independent that, without a table, the mutual
     * information is right only to 2^-56 of the joint entropy, not to its own last digits. */
    bool lacked_cells;
    Pairs pairs;
    Information information;
    Tally sizes[2], counts; /* of each side's clusters, and of the cells */
    /* These are 0 until known. */
    int64_t majority[2], matched;
    int64_t exact; /* clusters that are wholly right */
    double bcubed[2];
    const Cell* partners; /* of the one-to-one matching; see partners.h */
} Scoring;

/* How many cells there are, counting repeats. */
int64_t nm_distinct_cells(const Table* table);

static inline Scoring scoring_of_sums(Job* job, const Options* options, int64_t n, int64_t rows,
                                      int64_t cols, int64_t cells) {
    return (Scoring){
        .job = job, .options = options, .n = n, .clusters = {rows, cols}, .cells = cells};
}

/* After a failure, `table` is NULL. Close it either way. */
static inline Scoring scoring_open(Job* job, Table* raw, const Options* options) {
    Table* table = nm_apply_roles(job, raw, &options->roles);
    if (!table) return (Scoring){.job = job, .options = options};
    Scoring scoring = scoring_of_sums(job, options, table->n, table->axis[ROW].clusters,
                                      table->axis[COL].clusters, nm_distinct_cells(table));
    scoring.table = table;
    return scoring;
}

static inline void scoring_close(Scoring* scoring) {
    nm_scratch_free(&scoring->scratch);
    nm_table_release(scoring->table);
}

const Pairs* nm_pairs(Scoring* scoring);
const Information* nm_information(Scoring* scoring);
Tally nm_tally_sizes(Scoring* scoring, int side);
Tally nm_tally_cells(Scoring* scoring);

static inline U128 pairs_among(int64_t items) {
    return wide_half(wide_product((uint64_t)items, (uint64_t)items - 1));
}

static inline void supply_pairs(Scoring* scoring, U128 together, U128 in_rows, U128 in_cols) {
    scoring->pairs = (Pairs){together, {in_rows, in_cols}, pairs_among(scoring->n)};
    scoring->has_pairs = true;
}

/* In nats. The mutual information follows from them. */
void nm_supply_entropies(Scoring* scoring, Precise of_rows, Precise of_cols, Precise joint);

/* Rounding may carry a score just past its range. NaN stays NaN. */
static inline double clamp(double x, double low, double high) {
    return x < low ? low : x > high ? high : x;
}

#endif
