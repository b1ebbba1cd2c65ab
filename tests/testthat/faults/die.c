/* Preloaded, this kills a process at the worst moments of writing under the folder $DIE_IN. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int is_fatal(const char *path) {
  const char *folder = getenv("DIE_IN");
  return folder != NULL && strncmp(path, folder, strlen(folder)) == 0;
}

/* Leaves what a writer that got halfway would. */
int rename(const char *from, const char *to) {
  struct stat status;
  if (is_fatal(to) && stat(from, &status) == 0 && truncate(from, status.st_size / 2) == 0) {
    raise(SIGKILL);
  }
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int mkdir(const char *path, mode_t mode) {
  const int result = mkdirat(AT_FDCWD, path, mode);
  if (result == 0 && is_fatal(path)) raise(SIGKILL);
  return result;
}
