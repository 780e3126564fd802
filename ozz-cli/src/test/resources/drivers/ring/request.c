/* Submits one request and reaps it, without waiting. */
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include "module/rq_uapi.h"

int main(void)
{
	struct rq_params params = { .entries = 1 };
	int fd = open("/dev/rq", O_RDWR | O_NONBLOCK);
	__u64 tag = 1, reply[2];

	ioctl(fd, RQ_IOC_SETUP, &params);
	write(fd, &tag, sizeof(tag));
	read(fd, reply, sizeof(reply));
	return 0;
}
