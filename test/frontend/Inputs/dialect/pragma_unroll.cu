template<int U> __global__ void k(int n){
#pragma unroll
for(int i=0;i<4;i++);
#pragma unroll(U)
for(int i=0;i<4;i++);
#pragma unroll 0
while(n--);
#pragma unroll 4
do{}while(0);
#pragma unroll
int z=0;
#pragma unroll
{ }
#pragma unroll (-1)
for(;;);
#pragma unroll 2
#pragma unroll 4
for(;;);
}
#pragma nv_diag_suppress 177
#pragma nv_exec_check_disable
template<class T> __host__ __device__ void e(){}
void f(){k<0><<<1,1>>>(1); k<2><<<1,1>>>(1);}
