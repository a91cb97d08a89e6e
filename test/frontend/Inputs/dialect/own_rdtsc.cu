// gcc leaves this name to programs.
static inline unsigned long long __rdtsc() { return 0; }
unsigned long long now() { return __rdtsc(); }
