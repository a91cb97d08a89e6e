"""Prints a function whose conditions pair up in the worst order, and one with too many steps."""

PAIRS = 40
print("int ask();\nvoid tangled(float *buffer) {")
print("".join(f"  bool {side}{index} = ask();\n" for side in "ab" for index in range(PAIRS)))
print("  if (", " || ".join(f"(a{index} && b{index})" for index in range(PAIRS)), ")")
print("    cudaMemset(buffer, 0, 4);\n}")
print("void twice(float *buffer) {\n  cudaFree(buffer);\n  cudaFree(buffer);\n}")
print("void endless(char *buffer) {")
print("".join(f"  cudaMemset(buffer + {index}, 0, 1);\n" for index in range(2000)), "}")
print("int main(int, char **argv) { endless(argv[0]); }")
