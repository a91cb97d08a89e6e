// The ranks of an MPI job report together.
// REQUIRES: mpirun
// RUN: %nvcc
// RUN: not env OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_plm_rsh_agent=false \
// RUN:   %cuvet run -- mpirun -n 2 %t 2>&1 | FileCheck %s --implicit-check-not=error:
int main() {
  int *buffer = nullptr;
  cudaMalloc(&buffer, 100);
  // CHECK: ranks.cu:[[@LINE+3]]: error: cudaMemset {{.*}} (2 times)
  // CHECK-DAG: rank 0
  // CHECK-DAG: rank 1
  cudaMemset(buffer, 0, 101);
}
