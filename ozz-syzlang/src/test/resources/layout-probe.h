/* Prints the size and alignment of a struct, and the first bit of each field.
 */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

static size_t first_bit(const void *object) {
  const unsigned char *bytes = object;
  size_t bit = 0;
  while (!(bytes[bit / 8] >> bit % 8 & 1))
    bit++;
  return bit;
}

#define SHAPE(s) printf(#s " %zu %zu\n", sizeof(struct s), _Alignof(struct s))
#define PLAIN(s, f) printf(#f " %zu\n", 8 * offsetof(struct s, f))
#define BITS(s, f)                                                             \
  do {                                                                         \
    static struct s object = {.f = -1};                                        \
    printf(#f " %zu\n", first_bit(&object));                                   \
  } while (0)
