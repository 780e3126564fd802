/* Fails this thread's fault point of that number. The file stays open, since a close has points too. */
void fail_at(int point)
{
	static _Thread_local int file;
	int error = errno;

	if (!file)
		file = open("/proc/thread-self/fail-nth", O_WRONLY);
	dprintf(file, "%d", point);
	errno = error;
}
