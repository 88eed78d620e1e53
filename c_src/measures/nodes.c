/* A few weighted sizes in place of many.
 *
 * What a cluster adds to the entropy expected by chance is smooth in its size, except near 0 and n.
 * So within an octave of sizes, the polynomial through its values at Chebyshev's nodes follows it
 * closely, and each further node divides the error by 3 + sqrt(8). That polynomial's value at any
 * size is a weighted sum of the values at the nodes, by Lagrange's formula. Adding up those weights
 * over the octave's clusters gives each node one weight, which serves whatever the function is.
 * The nodes are whole numbers, because the function is defined only for those. */
#include "measures/nodes.h"

#include "support/assert.h"

enum {
    NODES = 14,
    /* Sizes above n over this are too near n, and stay as they are. There are fewer than this. */
    LARGE_SHARE = 16,
    MAX_NODES = 50 * NODES + LARGE_SHARE,
};

/* sin^2(k pi / 26): where the first half of the nodes lie between the ends. The rest mirror them.
 */
static const double PLACES[NODES / 2] = {0.0, 0.0145, 0.0573, 0.1257, 0.216, 0.3227, 0.4397};

/* In a narrow range, rounding would merge the nodes near its ends; they are kept 1 apart. */
static void place_nodes(int64_t lowest, int64_t highest, Node* nodes) {
    for (int k = 0; k < NODES / 2; k++) {
        int64_t inward = MAX(k, (int64_t)(PLACES[k] * (double)(highest - lowest) + 0.5));
        nodes[k] = (Node){lowest + inward, 0};
        nodes[NODES - 1 - k] = (Node){highest - inward, 0};
    }
    for (int k = 1; k < NODES; k++) ASSERT(nodes[k - 1].size < nodes[k].size);
}

/* Node k's Lagrange polynomial at x is the product of x - node j over the other nodes. Here it is
 * not yet divided by its own value at node k. */
static void lagrange_products(const Node* nodes, int64_t x, double products[NODES]) {
    double below = 1, above = 1;
    for (int k = 0; k < NODES; k++) {
        products[k] = below;
        below *= (double)(x - nodes[k].size);
    }
    for (int k = NODES - 1; k >= 0; k--) {
        products[k] *= above;
        above *= (double)(x - nodes[k].size);
    }
}

static void stand_in(Job* job, const Entry* sizes, int64_t count, Node* nodes) {
    place_nodes((int64_t)sizes[0].key, (int64_t)sizes[count - 1].key, nodes);
    double products[NODES];
    for (int64_t i = 0; i < count && !should_stop_at(job, i); i++) {
        lagrange_products(nodes, (int64_t)sizes[i].key, products);
        for (int k = 0; k < NODES; k++) nodes[k].weight += (double)sizes[i].value * products[k];
    }
    for (int k = 0; k < NODES; k++) {
        lagrange_products(nodes, nodes[k].size, products);
        nodes[k].weight /= products[k];
    }
}

Nodes nm_size_nodes(Scoring* s, int side) {
    Tally tally = nm_tally_sizes(s, side);
    Node* nodes = nm_scratch(s->job, &s->scratch, MIN(tally.length, MAX_NODES), sizeof *nodes);
    int64_t count = 0;
    for (int64_t start = 0, end; nodes && start < tally.length; start = end) {
        uint64_t highest = MIN(2 * tally.entries[start].key - 1, (uint64_t)s->n / LARGE_SHARE);
        end = start + 1;
        while (end < tally.length && tally.entries[end].key <= highest) end++;
        if (end - start > NODES) {
            stand_in(s->job, tally.entries + start, end - start, nodes + count);
            count += NODES;
        } else {
            for (int64_t i = start; i < end; i++)
                nodes[count++] =
                    (Node){(int64_t)tally.entries[i].key, (double)tally.entries[i].value};
        }
    }
    ASSERT(count <= MAX_NODES);
    return (Nodes){nodes, count};
}
