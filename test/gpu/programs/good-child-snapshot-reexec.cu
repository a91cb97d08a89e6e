// RUN: %compile
// RUN: %unchanged 0 0 %t
// The program closes its inherited files and restarts itself with a setting. During a download it
// forks a snapshot writer and runs shell commands.
#include "waiting.h"
#include <sys/wait.h>

int main(int argc, char **argv) {
  if (argc == 1) {
    for (int fd = 3; fd < 256; fd++)
      close(fd);
    setenv("CUDA_MODULE_LOADING", "EAGER", 1);
    execl("/proc/self/exe", argv[0], "again", (char *)0);
    return 5;
  }
  int *d = varied<int>(65536), *h = pinned<int>(65536), st;
  std::vector<int> state(1000, 4);
  cudaStream_t s = stream();
  CHECK(cudaMemcpyAsync(h, d, 262144, cudaMemcpyDefault, s));
  fflush(stdout);
  pid_t pid = fork();
  if (!pid)
    _exit(hashOf(state.data(), 4000) & 63);
  CHECK(waitpid(pid, &st, 0) != pid);
  printf("snapshot %d\n", st);
  fflush(stdout);
  clearenv();
  setenv("PATH", "/usr/bin:/bin", 1);
  printf("%d\n", system("echo \"$0\" 'a b' $#; exit 3"));
  fflush(stdout);
  printf("%d\n", system("kill -TERM $$"));
  char command[64], line[64];
  snprintf(command, sizeof command, "test $PPID = %d && echo mine", getpid());
  FILE *f = popen(command, "r");
  while (fgets(line, sizeof line, f))
    fputs(line, stdout);
  printf("%d\n", pclose(f));
  CHECK(cudaStreamSynchronize(s));
  show("h", h, 262144);
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFreeHost(h));
  release(d);
}
