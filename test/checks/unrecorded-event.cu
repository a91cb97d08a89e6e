// RUN: %verify %kernels/unrecorded-event
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch

void never(cudaStream_t stream) {
  cudaEvent_t ready;
  cudaEventCreate(&ready);
  cudaStreamWaitEvent(stream, ready); // expect: unrecorded-event
}
void tooLate(cudaStream_t first, cudaStream_t second) {
  cudaEvent_t ready;
  cudaEventCreate(&ready);
  cudaStreamWaitEvent(second, ready); // expect: unrecorded-event
  cudaEventRecord(ready, first); // note: recorded only here
}
void timed(float *milliseconds) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(stop);
  cudaEventElapsedTime(milliseconds, start, stop); // expect: unrecorded-event: 'start'
}

// Silent: a pipeline's first pass, and a record out of sight.
void pipeline(cudaStream_t stream, int passes) {
  cudaEvent_t done;
  cudaEventCreate(&done);
  for (int pass = 0; pass < passes; ++pass) {
    cudaEventSynchronize(done);
    cudaEventRecord(done, stream);
  }
}
void submit(cudaEvent_t);
void elsewhere() {
  cudaEvent_t done;
  cudaEventCreate(&done);
  submit(done);
  cudaEventSynchronize(done);
}
