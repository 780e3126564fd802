ozz_word swap(int size, ozz_word value)
{
	return __builtin_bswap64(value) >> (64 - 8 * size);
}

ozz_word with_bits(ozz_word unit, int offset, int length, ozz_word value)
{
	ozz_word bits = ~0ULL >> (64 - length) << offset;

	return (unit & ~bits) | (value << offset & bits);
}

void put_text(char *to, const char *format, ozz_word value)
{
	char text[24];

	memcpy(to, text, sprintf(text, format, value));
}

/* The Internet checksum, of the bytes that were added since the last one. */
static ozz_word sum, summed;

void add_to_sum(const void *bytes, int size)
{
	for (int i = 0; i < size; i++)
		sum += ((const unsigned char *)bytes)[i] << (summed++ % 2 * 8);
}

void put_sum(char *to)
{
	while (sum >> 16)
		sum = (sum & 0xffff) + (sum >> 16);
	put(to, 2, ~sum);
	sum = summed = 0;
}
