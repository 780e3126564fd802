# SPDX-License-Identifier: GPL-2.0
# Unlike the rest of the runtime, this is compiled as the kernel's own code is.
obj-y := selfcheck.o
