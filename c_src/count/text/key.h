/* Hashing and comparing strings by whole words, without reading a byte outside them.
 *
 * Four words that may overlap cover any string of up to 32 bytes, so two such strings are equal if
 * their sizes and words are. From 8 to 32 bytes, where most labels lie, finding them takes no
 * branch.
 */
#ifndef NM_KEY_H
#define NM_KEY_H

#include <string.h>

#include "count/hash.h"
#include "count/text/text.h"

enum { WORD = 8, KEY_WORDS = 4, KEY_BYTES = KEY_WORDS * WORD };

/* Of a longer string, the words cover the first 24 bytes and the last 8. */
typedef struct {
    uint64_t word[KEY_WORDS];
} Key;

/* Unrelated values, or swapping two words would give the same product under every seed. */
typedef Key Salt;

static inline Salt salt_from(uint64_t seed) {
    Salt salt;
    for (int i = 0; i < KEY_WORDS; i++) salt.word[i] = hash_integer(i + 1, seed);
    return salt;
}

SPECIALISED uint64_t read_word(const uint8_t* bytes, size_t size) {
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

SPECIALISED Key key_of(Text text) {
    const uint8_t* bytes = text.bytes;
    size_t size = text.size;
    if (size >= WORD) {
        size_t last = size - WORD;
        return (Key){{read_word(bytes, WORD), read_word(bytes + MIN(last, 8), WORD),
                      read_word(bytes + MIN(last, 16), WORD), read_word(bytes + last, WORD)}};
    }
    if (size >= 4) return (Key){{read_word(bytes, 4), read_word(bytes + size - 4, 4)}};
    if (size > 0) return (Key){{bytes[0], bytes[size / 2], bytes[size - 1]}};
    return (Key){{0}};
}

SPECIALISED uint64_t mix(uint64_t a, uint64_t b) {
    U128 product = wide_product(a, b);
    return product.low ^ product.high;
}

/* The rest of a longer string is read in steps of two words, of which the last may overlap. */
enum { REST_START = 3 * WORD, REST_STEP = 2 * WORD };

SPECIALISED uint64_t hash_text(Text text, const Key* key, const Salt* salt) {
    uint64_t hash = mix(key->word[0] ^ salt->word[0], key->word[1] ^ salt->word[1]) +
                    mix(key->word[2] ^ salt->word[2], key->word[3] ^ salt->word[3]) + text.size;
    if (RARELY(text.size > KEY_BYTES))
        for (size_t at = REST_START; at < text.size - WORD; at += REST_STEP) {
            const uint8_t* bytes = (const uint8_t*)text.bytes + MIN(at, text.size - REST_STEP);
            hash += mix(read_word(bytes, WORD) ^ salt->word[0],
                        read_word(bytes + WORD, WORD) ^ (salt->word[1] + at));
        }
    return hash * GOLDEN;
}

SPECIALISED bool is_same_text(Text a, const Key* a_key, Text b, const Key* b_key) {
    uint64_t difference = a.size ^ b.size;
    for (int i = 0; i < KEY_WORDS; i++) difference |= a_key->word[i] ^ b_key->word[i];
    if (RARELY(difference)) return false;
    return !RARELY(a.size > KEY_BYTES) ||
           memcmp((const uint8_t*)a.bytes + REST_START, (const uint8_t*)b.bytes + REST_START,
                  a.size - KEY_BYTES) == 0;
}

#endif
