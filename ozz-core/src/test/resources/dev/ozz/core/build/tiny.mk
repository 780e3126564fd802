# Stands in for Kbuild: "compiles" by copying, and notes each object in $(LOG).
VERSION = 6
PATCHLEVEL = 12

objects := $(patsubst %.c,%.o,$(wildcard fs/*.c kernel/ozz/*.c))

tinyconfig:
	echo CONFIG_TINY=y > $(KCONFIG_CONFIG)

olddefconfig:
	! grep -q CONFIG_KCSAN=y $(KCONFIG_CONFIG) || sed -i /CONFIG_KASAN=/d $(KCONFIG_CONFIG)
	grep -q CONFIG_NET=y $(KCONFIG_CONFIG) || sed -i /CONFIG_TLS=/d $(KCONFIG_CONFIG)
	sed -i /CONFIG_TSL=/d $(KCONFIG_CONFIG)

%.o: %.c
	! grep error: $<
	echo $@ >> $(LOG)
	cp $< $@
	! grep -q sited $< || printf 'U\t$<\nF\t$<\tf\t1\t-1\nS\t%x0003\t0\t0\n' $$(echo $< | cksum | cut -d' ' -f1) > $@.sites
	touch $(@D)/.$(@F).cmd

vmlinux: $(objects) .config
	cat $(objects) > $@
	rm -f $@.a && ar crT $@.a $(objects)

modules:
