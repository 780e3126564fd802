// SPDX-License-Identifier: GPL-2.0 OR Apache-2.0
/* Offers the functions of publish.rs as routines. */
#include <linux/module.h>
#include <ozz/module.h>

long rust_reset(long, long, long);
long rust_publish(long, long, long);
long rust_consume(long, long, long);
void __noreturn rust_assertion_failed(void);

void rust_assertion_failed(void)
{
	panic("Rust assertion failed");
}

static int __init start(void)
{
	ozz_register_routine("reset", rust_reset);
	ozz_register_routine("publish", rust_publish);
	return ozz_register_routine("consume", rust_consume);
}
module_init(start);

MODULE_DESCRIPTION("Rust atomics under ozz");
MODULE_LICENSE("GPL");
