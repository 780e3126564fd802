obj-$(CONFIG_TRAY) += tray.o
ccflags-y += -I$(PWD)/include $(TRAY_FLAGS)

ifeq ($(KERNELRELEASE),)
export TRAY_FLAGS := -DTRAY_NAME=\"tray\"

all: include/answer.h
	make -C /lib/modules/$(shell uname -r)/build M=$(PWD) CONFIG_TRAY=m modules

include/answer.h:
	mkdir -p include && echo '#define TRAY_ANSWER 42' >$@
endif
