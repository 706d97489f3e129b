/* Checks the support library's hand-made primitives against plain references. */
#include "lib/support/buf.h"
#include "lib/support/map.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) ((condition) ? (void)0 : fatal("line %d: %s", __LINE__, #condition))

static uint64_t next_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return *state ^ *state >> 29;
}

static void check_number(Buf *buf, uint64_t value)
{
    char expected[48];
    snprintf(expected, sizeof(expected), "%" PRIu64 " %" PRId64, value, (int64_t)value);
    buf->len = 0;
    buf_u64(buf, value);
    buf_char(buf, ' ');
    buf_i64(buf, (int64_t)value);
    EXPECT(str_is(buf_view(buf), expected));

    Str text = buf_view(buf);
    uint64_t as_unsigned;
    int64_t as_signed;
    EXPECT(str_to_u64(str_split(&text, ' '), &as_unsigned) && as_unsigned == value);
    EXPECT(str_to_i64(text, &as_signed) && as_signed == (int64_t)value);
}

static void test_numbers()
{
    Buf buf = {};
    uint64_t state = 1;
    for (uint64_t value = 0; value < 110000; value++) {
        check_number(&buf, value);
        check_number(&buf, next_random(&state) >> value % 64);
    }
    for (uint64_t power = 1, digits = 1; digits <= 20; power *= 10, digits++) {
        check_number(&buf, power);
        check_number(&buf, power - 1);
    }
    check_number(&buf, UINT64_MAX);
    check_number(&buf, (uint64_t)INT64_MIN);
    EXPECT(!str_to_u64(STR("18446744073709551616"), &state));
    buf_free(&buf);
}

static void test_short_strings()
{
    char text[] = "abcdefghijklmnopqrstuvwxyz";
    for (size_t len = 0; len <= 24; len++) {
        char copy[32] = {};
        bytes_copy(copy, text, len);
        EXPECT(!memcmp(copy, text, len) && !copy[len] && bytes_equal(copy, text, len));
        for (size_t at = 0; at < len; at++) {
            copy[at] ^= 1;
            EXPECT(!bytes_equal(copy, text, len));
            copy[at] ^= 1;
        }
    }
}

static void test_int_map()
{
    enum {
        KEYS = 300,
    };
    Arena arena = {};
    IntMap map = {};
    uint64_t expected[KEYS] = {}, state = 2;
    for (uint64_t step = 1; step < 100000; step++) {
        uint64_t key = next_random(&state) % KEYS;
        const MapValue *found = int_map_find(&map, key);
        EXPECT((found ? found->number : 0) == expected[key]);
        expected[key] = next_random(&state) % 3 ? step : 0;
        if (expected[key])
            int_map_insert(&arena, &map, key, nullptr)->number = step;
        else
            int_map_remove(&map, key);
        if (step % 20000 == 0) {
            int_map_clear(&map);
            memset(expected, 0, sizeof(expected));
        }
    }
    arena_free(&arena);
}

int main()
{
    test_numbers();
    test_short_strings();
    test_int_map();
    puts("support: ok");
    return EXIT_SUCCESS;
}
