// Prints the first CUDA error, or 0 if the kernel ran and gave the right value.
#include <cstdio>

void launch(int *out);

int main() {
  int *device = nullptr, value = 0;
  cudaError_t error = cudaMalloc(&device, sizeof value);
  if (error == cudaSuccess) {
    launch(device);
    error = cudaGetLastError();
  }
  if (error == cudaSuccess) error = cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
  printf("%d\n", error != cudaSuccess ? error : value == 42 ? 0 : -1);
}
