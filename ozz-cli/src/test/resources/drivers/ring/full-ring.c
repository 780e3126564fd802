/* A writer waits on a full ring until a reader makes room. */
#include <fcntl.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include "module/rq_uapi.h"

static int fd;

static void *submit(void *unused)
{
	__u64 tag = 1;

	write(fd, &tag, sizeof(tag));
	return unused;
}

int main(void)
{
	struct rq_params params = { .entries = 1 };
	pthread_t writer;
	__u64 reply[2];

	fd = open("/dev/rq", O_RDWR);
	ioctl(fd, RQ_IOC_SETUP, &params);
	submit(NULL);
	ioctl(fd, RQ_IOC_KICK);
	pthread_create(&writer, NULL, submit, NULL);
	usleep(10000);
	read(fd, reply, sizeof(reply));
	return pthread_join(writer, NULL);
}
