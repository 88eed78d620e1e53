/* A radix sort from the highest bits down, which stops at small groups; one insertion sort over the
 * whole then finishes them. */
#include "support/sort.h"

#include <string.h>

enum {
    FEW = 24,            /* entries in a group that is left to the insertion sort */
    MAX_DIGIT_BITS = 11, /* the places of the groups fill half of the first cache */
    LONG_SORT = 1 << 14, /* worth a poll for cancellation */
};

static void insertion_sort(Entry* entries, int64_t count) {
    for (int64_t i = 1; i < count; i++) {
        if (entries[i - 1].key <= entries[i].key) continue;
        Entry entry = entries[i];
        int64_t place = i;
        for (; place > 0 && entries[place - 1].key > entry.key; place--)
            entries[place] = entries[place - 1];
        entries[place] = entry;
    }
}

/* Groups the entries by the highest bits in which they differ. Returns the number of bits below
 * those, or -1 if no group needs another pass. Apart from recursion, to keep the stack small. */
static int distribute(Job* job, Entry* entries, Entry* spare, int64_t count) {
    uint64_t differing = 0;
    for (int64_t i = 0; i < count; i++) differing |= entries[i].key ^ entries[0].key;
    if (!differing) return -1;
    int bits = MIN(MIN(bit_width((uint64_t)count), MAX_DIGIT_BITS), bit_width(differing));
    int shift = bit_width(differing) - bits;
    uint64_t mask = ((uint64_t)1 << bits) - 1;

    int64_t place[1 << MAX_DIGIT_BITS], start = 0, largest = 0;
    memset(place, 0, sizeof place[0] << bits);
    for (int64_t i = 0; i < count; i++) {
        spare[i] = entries[i];
        place[entries[i].key >> shift & mask]++;
    }
    if (count > LONG_SORT && nm_should_stop(job)) return -1;
    for (uint64_t digit = 0; digit <= mask; digit++) {
        int64_t size = place[digit];
        largest = MAX(largest, size);
        place[digit] = start;
        start += size;
    }
    for (int64_t i = 0; i < count; i++) entries[place[spare[i].key >> shift & mask]++] = spare[i];
    return shift > 0 && largest > FEW ? shift : -1;
}

/* Leaves each entry within FEW places of where it belongs. */
static void sort_roughly(Job* job, Entry* entries, Entry* spare, int64_t count) {
    if (count <= FEW || job->status) return;
    int shift = distribute(job, entries, spare, count);
    if (shift < 0) return;
    for (int64_t start = 0, end; start + FEW < count; start = end) {
        uint64_t group = entries[start].key >> shift;
        end = start + 1;
        if (entries[start + FEW].key >> shift != group) continue;
        while (end < count && entries[end].key >> shift == group) end++;
        sort_roughly(job, entries + start, spare, end - start);
    }
}

void nm_sort(Job* job, Entry* entries, Entry* spare, int64_t count) {
    sort_roughly(job, entries, spare, count);
    if (!job->status) insertion_sort(entries, count);
}

int64_t nm_add_equal_keys(Entry* entries, int64_t count) {
    int64_t kept = 0, total = 0;
    for (int64_t i = 0; i < count; i++) {
        uint64_t key = entries[i].key;
        int64_t is_last = i + 1 == count || entries[i + 1].key != key;
        total += entries[i].value;
        entries[kept] = (Entry){key, total};
        kept += is_last & (total != 0);
        total &= is_last - 1;
    }
    return kept;
}
