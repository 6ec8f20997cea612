package dev.cudafit.result;

/**
 * How many pieces of GPU code of one kind a file holds for one architecture.
 *
 * @param arch nvcc's name, such as {@code sm_90} or {@code sm_90a}; written with {@code sm_} for PTX too
 */
public record CodeCount(CodeKind kind, String arch, int count) {}
