/* A cache in front of a dictionary, which finds a short string's code with vector instructions.
 * It may miss any string, so it changes no result. */
#ifndef NM_SHORT_CACHE_H
#define NM_SHORT_CACHE_H

#include "count/text/text.h"

typedef struct ShortCache ShortCache;

/* Free it with nm_free. NULL also if the CPU lacks the instructions. */
ShortCache* nm_short_cache(Job* job);

/* False if the text is too long, or there is no place for it. */
bool nm_remember_short(ShortCache* cache, Text text, int32_t code);

/* Writes the codes of a block of items. Returns how many it missed, and lists those items. */
int nm_look_up_short(const ShortCache* cache, const TextColumn* column, int64_t start, int count,
                     int32_t* codes, int64_t* missed);

#endif
