/* One of each thing that a recording must carry over. */
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

static int ends[2];

static void *receive(void *unused)
{
	char bytes[16];

	read(ends[0], bytes, sizeof(bytes));
	return unused;
}

int main(void)
{
	struct iovec parts[] = { { "abc", 3 }, { "defg", 4 } };
	struct epoll_event event = { .events = EPOLLOUT };
	int watcher = epoll_create1(0);
	pthread_t thread;

	pipe(ends);
	epoll_ctl(watcher, EPOLL_CTL_ADD, ends[1], &event);
	if (!fork())
		return writev(ends[1], parts, 2) != 7;
	wait(NULL);
	pthread_create(&thread, NULL, receive, NULL);
	pthread_join(thread, NULL);
	epoll_wait(watcher, &event, 1, 0);
	execl("/nothing", "nothing", NULL);
	write(2, "giving up\n", 10);
	return 4;
}
