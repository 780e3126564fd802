/* SPDX-License-Identifier: GPL-2.0 */
#include_next <asm/cmpxchg.h>

#if !defined(OZZ_ASM_CMPXCHG_H) && !defined(__ASSEMBLER__)
#define OZZ_ASM_CMPXCHG_H

#include <ozz/mark.h>

/*
 * x86 maps every weaker form to the fully ordered instruction. The atomic_t
 * forms are functions, which the pass knows by name; these macros need a mark.
 */
#define __ozz_xchg(order, p, new) __xchg_op((p), (new), xchg, OZZ_MARK(order))
#define __ozz_cmpxchg(order, p, old, new) \
	__raw_cmpxchg((p), (old), (new), sizeof(*(p)), OZZ_MARK(order) LOCK_PREFIX)
#define __ozz_try_cmpxchg(order, p, old, new) \
	__raw_try_cmpxchg((p), (old), (new), sizeof(*(p)), OZZ_MARK(order) LOCK_PREFIX)

#define arch_xchg_relaxed(...) __ozz_xchg(relaxed, __VA_ARGS__)
#define arch_xchg_acquire(...) __ozz_xchg(acquire, __VA_ARGS__)
#define arch_xchg_release(...) __ozz_xchg(release, __VA_ARGS__)

#define arch_cmpxchg_relaxed(...) __ozz_cmpxchg(relaxed, __VA_ARGS__)
#define arch_cmpxchg_acquire(...) __ozz_cmpxchg(acquire, __VA_ARGS__)
#define arch_cmpxchg_release(...) __ozz_cmpxchg(release, __VA_ARGS__)

#define arch_cmpxchg64_relaxed(...) __ozz_cmpxchg(relaxed, __VA_ARGS__)
#define arch_cmpxchg64_acquire(...) __ozz_cmpxchg(acquire, __VA_ARGS__)
#define arch_cmpxchg64_release(...) __ozz_cmpxchg(release, __VA_ARGS__)

#define arch_try_cmpxchg_relaxed(...) __ozz_try_cmpxchg(relaxed, __VA_ARGS__)
#define arch_try_cmpxchg_acquire(...) __ozz_try_cmpxchg(acquire, __VA_ARGS__)
#define arch_try_cmpxchg_release(...) __ozz_try_cmpxchg(release, __VA_ARGS__)

#define arch_try_cmpxchg64_relaxed(...) __ozz_try_cmpxchg(relaxed, __VA_ARGS__)
#define arch_try_cmpxchg64_acquire(...) __ozz_try_cmpxchg(acquire, __VA_ARGS__)
#define arch_try_cmpxchg64_release(...) __ozz_try_cmpxchg(release, __VA_ARGS__)

#endif
