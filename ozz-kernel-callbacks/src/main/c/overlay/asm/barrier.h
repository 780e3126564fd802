/* SPDX-License-Identifier: GPL-2.0 */
#include_next <asm/barrier.h>

#if !defined(OZZ_ASM_BARRIER_H) && !defined(__ASSEMBLER__)
#define OZZ_ASM_BARRIER_H

#include <ozz/mark.h>

/* Each primitive is exactly one site, so dropping that site drops it whole. */
#undef __mb
#undef __rmb
#undef __wmb
#undef __dma_rmb
#undef __dma_wmb
#undef __smp_mb
#undef __smp_rmb
#undef __smp_wmb
#undef __smp_store_mb
#undef __smp_store_release
#undef __smp_load_acquire
#undef __smp_mb__before_atomic
#undef __smp_mb__after_atomic

#define __mb() ozz_barrier(mb, "mfence")
#define __rmb() ozz_barrier(rmb, "lfence")
#define __wmb() ozz_barrier(wmb, "sfence")
#define __dma_rmb() ozz_barrier(rmb, "")
#define __dma_wmb() ozz_barrier(wmb, "")
#define __smp_mb() ozz_barrier(mb, "lock addl $0,-4(%%rsp)")
#define __smp_rmb() ozz_barrier(rmb, "")
#define __smp_wmb() ozz_barrier(wmb, "")
#define __smp_mb__before_atomic() ozz_barrier(before_atomic, "")
#define __smp_mb__after_atomic() ozz_barrier(after_atomic, "")
#define smp_mb__after_spinlock() ozz_barrier(mb, "")

#define __smp_store_mb(var, value)      \
	do {                            \
		WRITE_ONCE(var, value); \
		__smp_mb();             \
	} while (0)

/*
 * Releases and acquires become LLVM's own, which no optimisation weakens. They
 * go through an integer because the type may be a struct of one word.
 */
#define __ozz_bits(x)                                                    \
	typeof(__builtin_choose_expr(                                    \
		sizeof(x) == 1, (unsigned char)0,                        \
		__builtin_choose_expr(sizeof(x) == 2, (unsigned short)0, \
				      __builtin_choose_expr(sizeof(x) == 4, 0U, 0UL))))

/* Through an integer, or a packed struct would make this a library call. */
#define __ozz_address(x) ((volatile __ozz_bits(x) *)(unsigned long)&(x))

#define __ozz_word(x)                            \
	union {                                  \
		__unqual_scalar_typeof(x) value; \
		__ozz_bits(x) bits;              \
	}

#define __smp_store_release(p, v)                                                         \
	do {                                                                              \
		__ozz_word(*p) __ozz_stored = { .value = (v) };                           \
		compiletime_assert_atomic_type(*p);                                       \
		ozz_keep();                                                               \
		__atomic_store_n(__ozz_address(*p), __ozz_stored.bits, __ATOMIC_RELEASE); \
		ozz_keep();                                                               \
	} while (0)

#define __smp_load_acquire(p)                                                                \
	({                                                                                   \
		ozz_keep();                                                                  \
		__ozz_word(*p) __ozz_loaded = { .bits = __atomic_load_n(__ozz_address(*p),   \
									__ATOMIC_ACQUIRE) }; \
		compiletime_assert_atomic_type(*p);                                          \
		ozz_keep();                                                                  \
		(typeof(*p))__ozz_loaded.value;                                              \
	})

#endif
