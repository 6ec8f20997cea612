static __global__ void answer(int *out) { *out = 42; }

void launch(int *out) { answer<<<1, 1>>>(out); }
