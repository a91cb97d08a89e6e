__global__ void k(int *p) {
  register int i = 0;
  *p = i;
}
